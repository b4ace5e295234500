"""The loop of a matmul's tile along k, on dot products."""

from __future__ import annotations

from wavesmith.ir.graph.sharing import choice_sum
from wavesmith.ir.tile import building as tile
from wavesmith.ir.tile.program import Distribution, Program
from wavesmith.lowering.to_tile.operands import Tiles
from wavesmith.planning.matmul.decode import slice_of
from wavesmith.planning.matmul.decode_slice import STAGES
from wavesmith.planning.matmul.unpacked import Unpacked
from wavesmith.planning.plans import DecodePlan


def lower_decode(unpacked: Unpacked, plan: DecodePlan) -> Program:
    matmul, k = unpacked.matmul, plan.lanes_per_row * plan.unroll * unpacked.chunking.size
    wanted = Distribution(plan.splits, prefetches=bool(plan.prefetch), may_be_idle=matmul.has_route)
    with tile.program(matmul.launch.name, distribution=wanted, sched_barriers="loads") as program:
        tiles, terms = Tiles(unpacked, plan, program.block.arguments[0]), None
        if choice_sum(matmul.launch.nodes):
            type, size = (
                tile.tile_type("lds", "f32", matmul.experts_per_workgroup, plan.tile_n),
                4 * matmul.experts_per_workgroup * plan.tile_n,
            )
            terms = tile.value("alloc", type, name="terms", stages=1, bytes=size)
        if slice := slice_of(unpacked.problem, plan):
            lds = tile.value(
                "alloc", tiles.activations("lds", k), name="activations", stages=STAGES, bytes=slice.stage_bytes
            )
        x, w, count, zeros = tiles.start()
        with tile.loop(count, zeros) as loop:
            stored = tile.value("load", tiles.weights("registers", k), w, loop.index, stages=slice and STAGES)
            if slice:
                tile.create("copy", x, loop.index, lds, slice=0, via="registers")
                x = lds
            elif unpacked.has_escapes and plan.tile_m == 1:
                # No load moves up past the branch of an escape, so these would each be waited for.
                x = tile.value("load", tiles.activations("registers", k), x, loop.index)
            weights = tiles.unpack(stored, loop.index, k)
            loop.carry = [tile.value("dot", zeros.type, weights, x, loop.index, *loop.carry)]
        totals = tile.value("reduce", zeros.type, *loop.results)
        if terms is not None:
            tile.create("write", totals, terms)
        tile.create("store", totals if terms is None else terms, tiles.work)
    return program
