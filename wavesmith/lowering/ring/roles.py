"""Parts a workgroup's waves into those that fill and those that multiply, and takes both through its tiles."""

from __future__ import annotations

from collections.abc import Sequence

from wavesmith.ir.attention_tile import PANEL_BYTES
from wavesmith.ir.attributes import to_attribute
from wavesmith.ir.lane_builder import MOST_REGISTERS
from wavesmith.ir.lane_value import I1
from wavesmith.ir.ring_tile import RingTile
from wavesmith.lowering.kernel import Buffer, Kernel
from wavesmith.lowering.ring.filling import Filler, Maps, prefetch_boxes
from wavesmith.lowering.ring.multiplying import Multiplier
from wavesmith.lowering.ring.shares import Tiles, each_part, first_part
from wavesmith.lowering.ring.stages import Ring
from wavesmith.unpack.program import Program


def lower_ring(
    kernel: Kernel, tile: RingTile, program: Program | None, tiles: Tiles, x: Buffer, weights: Sequence[Buffer]
) -> None:
    """Weights that are spliced have no program."""
    lane, plan = kernel.lane, tile.plan
    kernel.function.attributes[MOST_REGISTERS] = to_attribute(tile.launch_registers)
    maps = Maps(
        kernel.tensor_map(x, plan.tile_m, PANEL_BYTES, swizzled=True) if plan.boxed_activations else None,
        [kernel.tensor_map(w, plan.tile_n, tile.pitch, tile.rows_per_lane) for w in weights if tile.has_weight_maps],
    )
    ring = Ring(lane, tile)
    if plan.prefetch:
        with lane.when(lane.thread.compare("==", 0)):
            prefetch_boxes(ring, maps, first_part(lane, tile, tiles))
    lane.await_earlier()
    # Read from one lane, the role is known to be the same in all, so what follows may use the wave's own registers.
    fills, multiplies = lane.either(lane.exchange(lane.wave, "first") >= plan.waves)
    with fills:
        lane.emit("lane.release_registers", [], lane.constant(tile.filler_registers))
        is_busy = lane.constant(1, I1) if tile.copies else (lane.thread % tile.fillers).compare("==", 0)
        with lane.when(is_busy), each_part(lane, tile, tiles) as work, lane.when(work.product.has_work):
            filler = Filler(ring, work.product, maps)
            with lane.loop("turn", work.turns) as loop:
                filler.fill(work.done + loop.index, work.first + loop.index)
        if tile.copies:
            # A thread's signal is sent only while it lives.
            lane.emit("lane.end_copies", [])
            lane.emit("lane.await_copies", [], lane.constant(0))
    with multiplies:
        lane.emit("lane.claim_registers", [], lane.constant(tile.registers))
        multiplier = Multiplier(ring, program)
        with each_part(lane, tile, tiles) as work:
            zeros = multiplier.zeros()
            with lane.loop("turn", work.turns, zeros, ["sums"] * len(zeros)) as loop:
                turn, is_first = loop.index, loop.index.compare("==", 0)
                loop.carry = multiplier.multiply(
                    work.product, work.done + turn, work.first + turn, is_first, loop.carry
                )
            multiplier.finish(work.product, work.done + work.turns, loop.results)
