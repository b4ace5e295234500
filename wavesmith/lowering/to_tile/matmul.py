"""The loop of a matmul's tile along k, on matrix instructions."""

from __future__ import annotations

import math
from typing import Any

from wavesmith.ir.tile import building as tile
from wavesmith.ir.tile.program import Distribution, Program, Roles
from wavesmith.lowering.to_tile.decode import lower_decode
from wavesmith.lowering.to_tile.operands import Tiles
from wavesmith.planning.attention.layouts import PANEL_BYTES, SWIZZLED_ROWS
from wavesmith.planning.checks import checked_plan
from wavesmith.planning.matmul.prefill_limits import tile_of
from wavesmith.planning.matmul.ring_operands import ring_weights
from wavesmith.planning.matmul.ring_tile import RingTile
from wavesmith.planning.matmul.unpacked import Unpacked
from wavesmith.planning.matmul.view import Matmul
from wavesmith.planning.plans import DecodePlan, PrefillPlan, RingPlan


def lower_matmul(matmul: Matmul) -> Program:
    unpacked = Unpacked.of(matmul)
    plan = checked_plan(unpacked)
    if isinstance(plan, RingPlan):
        return _ring(unpacked, RingTile(plan, matmul.target, ring_weights(matmul, unpacked.program)))
    return lower_decode(unpacked, plan) if isinstance(plan, DecodePlan) else _prefill(unpacked, plan)


def _prefill(unpacked: Unpacked, plan: PrefillPlan) -> Program:
    matmul, sizes = unpacked.matmul, tile_of(unpacked.problem, plan)
    k = sizes.iteration_k
    copying: dict[str, Any] = {
        "via": sizes.route,
        "scales": sizes.groups > 0 and plan.direct,
        "stages": int(plan.interleaved),
    }
    wanted = Distribution(
        plan.splits,
        plan.resident or 0,
        plan.streamed,
        may_be_idle=matmul.has_route,
        band=plan.band,
        split_tail=plan.split_tail,
    )
    barriers = None if plan.interleaved else "loads"
    with tile.program(matmul.launch.name, distribution=wanted, sched_barriers=barriers) as program:
        tiles = Tiles(unpacked, plan, program.block.arguments[0])
        type = tile.tile_type("lds", unpacked.layout.type, sizes.stage_tokens, plan.tile_k)
        lds = tile.value("alloc", type, name="activations", stages=plan.stages, bytes=sizes.stage_bytes)
        if plan.sums_pitch:
            type = tile.tile_type("lds", "f32", plan.waves_along_k * sizes.step_tokens, tiles.rows)
            staged = tile.value("alloc", type, name="sums", stages=sizes.sums_stages, bytes=sizes.sums_bytes)
        x, w, count, *state = tiles.start(plan.accumulate)
        if unpacked.layout.gain:
            state.append(tile.value("initial", tile.tile_type("registers", "f32", tiles.rows), name="gain"))
        lines = plan.l2_prefetch and tile.value("touch", tile.tile_type("registers", "i32", plan.tile_m), x)
        with tile.loop(count, *state) as loop:
            stored = tile.value("load", tiles.weights("registers", k), w, loop.index, stages=2)
            weights, (sums, *gains) = tiles.unpack(stored, loop.index, k), loop.carry
            if gains:
                types = [each.type for each in (weights, *loop.carry)]
                weights, sums, *gains = tile.create("amplify", weights, *loop.carry, results=types).op.results
            for slice in range(sizes.stagings):
                tile.create("copy", x, loop.index, lds, slice=slice, **copying)
                sums = tile.value("mma", sums.type, weights, lds, sums, slice=slice)
            loop.carry = [sums, *gains]
        sums, *gains = loop.results
        if lines:
            tile.create("discard", lines)
        sums = tile.value("scale", sums.type, sums, *gains, inverse=True) if gains else sums
        for step in range(sizes.token_steps if plan.sums_pitch else 0):
            tile.create("write", sums, staged, slice=step)
            tile.create("store", staged, tiles.work, slice=step)
        if not plan.sums_pitch:
            tile.create("store", sums, tiles.work)
    return program


def _ring(unpacked: Unpacked, sizes: RingTile) -> Program:
    matmul, plan, k = unpacked.matmul, sizes.plan, sizes.iteration_k
    dealing = plan.splits, plan.resident, plan.streamed
    wanted = Distribution(*dealing, bool(plan.prefetch), matmul.has_route, sizes.band, fixup=plan.fixup or None)
    roles = Roles(sizes.matrix.waves, plan.waves, sizes.producer_registers, sizes.registers)
    with tile.program(matmul.launch.name, distribution=wanted, roles=roles) as program:
        tiles, type = Tiles(unpacked, plan, program.block.arguments[0]), None
        shape = {"stages": plan.stages, "bytes": sizes.stage_bytes, "alignment": SWIZZLED_ROWS * PANEL_BYTES}
        lds = tile.value("alloc", tiles.activations("lds", plan.tile_k), name="activations", **shape)
        if sizes.weights.staged:
            type, size = tiles.weights("lds", k), sizes.weight_stage_bytes
            aligned = {"alignment": shape["alignment"]} if sizes.weights.in_panels else {}
            staged = tile.value("alloc", type, name="weights", stages=sizes.weight_stages, bytes=size, **aligned)
        if sizes.scales_bytes:
            groups = tile.tile_type("lds", "f32", plan.tile_m, sizes.panels)
            scales = tile.value("alloc", groups, name="scales", stages=plan.stages, bytes=sizes.scales_bytes)
            whole = tile.tile_type("global", "f32", plan.tile_m, math.ceil(matmul.k / sizes.panel_k))
            stored_scales = tile.value("operand", whole, tiles.work, name="scales")
        x, w, count, zeros = tiles.start()
        with tile.loop(count, zeros) as loop:
            if type is not None:
                tile.create("copy", w, loop.index, staged, **_route(plan.boxed_weights, _tma_bytes(unpacked, sizes)))
            (sums,) = loop.carry
            for slice in range(plan.unroll):
                tile.create(
                    "copy", x, loop.index, lds, slice=slice, **_route(plan.boxed_activations, sizes.stage_bytes)
                )
                if sizes.scales_bytes:
                    tile.create("copy", stored_scales, loop.index, scales, slice=slice, via="async")
                if slice == 0:
                    stored = tile.value(
                        "load", tiles.weights("registers", k), w if type is None else staged, loop.index
                    )
                    weights = tiles.unpack(stored, loop.index, k)
                own = (
                    tile.value("attach", weights.type, weights, scales, slice=slice) if sizes.scales_bytes else weights
                )
                waiting = {"async_": sizes.is_async, "awaited": sizes.promotes}
                sums = tile.value("mma", sums.type, own, lds, sums, slice=slice, **waiting)
            loop.carry = [sums]
        tile.create("store", *loop.results, tiles.work)
    return program


def _route(has_tma: bool, size: int) -> dict[str, Any]:
    return {"via": "tma", "bytes": size} if has_tma else {"via": "async"}


def _tma_bytes(unpacked: Unpacked, sizes: RingTile) -> int:
    """Counts an iteration's bytes of weights. Multi-row blocks come as stored, and so do not fill their stage."""
    if unpacked.pattern_unpack is None:
        return sizes.weight_stage_bytes
    blocks = (
        sizes.weights.count
        * sizes.plan.tile_n
        // sizes.weights.rows_per_block
        * sizes.iteration_k
        // sizes.weights.span
    )
    return blocks * unpacked.pattern_unpack.patterns.fields[0].size
