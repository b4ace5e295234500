"""The loop of a tile of queries over its keys: scores, an online softmax, and the matmul with the values."""

from __future__ import annotations

from typing import Any

from mlir import ir

from wavesmith.ir.tile import building as tile
from wavesmith.ir.tile.program import Distribution, Program, Roles
from wavesmith.planning.attention.layouts import PANEL_BYTES, SWIZZLED_ROWS
from wavesmith.planning.attention.ring import RingTile
from wavesmith.planning.attention.tile import Tile
from wavesmith.planning.attention.view import Attention
from wavesmith.planning.checks import checked_tile

_SIDES = ("keys", "values")


def lower_attention(attention: Attention) -> Program:
    sizes, types, size = checked_tile(attention), attention.types, attention.head_size
    plan, operand = sizes.plan, attention.operand
    stored = [each.format.name if each.format else each.element for each in (types.k, types.v)]

    def registers(element: str, *shape: int) -> ir.Type:
        return tile.tile_type("registers", element, plan.tile_m, *shape)

    with tile.program(attention.launch.name, **_wishes(sizes)) as program:
        (work,), buffers, partial_scores = program.block.arguments, _buffers(sizes), _partial_scores(sizes)

        def given(name: str, element: str, *shape: int | str) -> ir.Value:
            return tile.value("operand", tile.tile_type("global", element, *shape), work, name=name)

        queries = _queries(sizes, given("queries", types.q.element, plan.tile_m, size))
        sides = list(zip(_SIDES, stored, attention.head_sizes, strict=True))[: 1 if sizes.shares_cache else 2]
        caches = [given(name, element, "keys", length) for name, element, length in sides]
        masks = types.mask and given("mask", types.mask.element, plan.tile_m, "keys")
        transposed = tile.tile_type("registers", operand, plan.tile_n, attention.value_size)
        shapes = {"results": [attention.value_size], "top": [], "total": []}
        state = [tile.value("initial", registers("f32", *shape), name=name) for name, shape in shapes.items()]
        with tile.loop(tile.value("iterations", "i32", work), *state) as loop:
            tiles = (
                _through_lds(sizes, caches, buffers, loop.index)
                if buffers
                else _loaded(sizes, caches, stored, loop.index)
            )
            keys, values = tiles[0], tiles[-1]
            mask = masks and tile.value("load", registers("f32", plan.tile_n), masks, loop.index)
            results, top, total = loop.carry
            scores = tile.value("mma", registers("f32", plan.tile_n), queries, keys, async_=sizes.is_async)
            if sizes.shares_cache and sizes.is_direct:
                # This comes early, so that the next keys can be on their way during the softmax.
                values = tile.value("transpose", transposed, keys)
            if partial_scores:
                tile.create("write", scores, stage := tile.stage(partial_scores, loop.index, 1, 0))
                scores = tile.value("reduce", scores.type, stage)
            made = [registers("f32" if plan.producers else operand, plan.tile_n), *[top.type] * 3]
            step = tile.create("softmax", scores, top, total, loop.index, mask, results=made)
            weights, top, total, shrinkage = step.op.results
            results = tile.value("scale", results.type, results, shrinkage)
            if plan.producers:
                weights = tile.value("narrow", registers(operand, plan.tile_n), weights)
            loop.carry = [tile.value("mma", results.type, weights, values, results, async_=sizes.is_async), top, total]
        tile.create("store", tile.value("normalize", state[0].type, *loop.results), work)
    return program


def _wishes(sizes: Tile) -> dict[str, Any]:
    """Returns what the plan asks of the passes."""
    plan = sizes.plan
    if not isinstance(sizes, RingTile):
        barriers = "whole" if plan.barriers or sizes.is_async else None
        return {"distribution": Distribution(plan.splits), "sched_barriers": barriers}
    waves, registers = (sizes.matrix.waves, plan.waves), (sizes.producer_registers, sizes.registers)
    roles = Roles(*waves, *registers, plan.interleave != "none" or None, sizes.matrix.waves * plan.barriers or None)
    return {"distribution": Distribution(plan.splits, resident=1), "roles": roles}


def _queries(sizes: Tile, source: ir.Value) -> ir.Value:
    if not isinstance(sizes, RingTile) or not sizes.query_bytes:
        return tile.value("load", tile.moved_to("registers", source), source)
    shape = {"stages": sizes.query_stages, "bytes": sizes.query_bytes, "alignment": SWIZZLED_ROWS * PANEL_BYTES}
    buffer = tile.value("alloc", tile.moved_to("lds", source), name="queries", **shape)
    tile.create("copy", source, tile.constant(0), buffer, via="async")
    return buffer


def _buffers(sizes: Tile) -> list[ir.Value]:
    buffers = []
    for which, staged in enumerate(sizes.staged[: 1 if sizes.shares_cache else 2]):
        type = tile.tile_type("lds", sizes.attention.operand, staged.keys, staged.size)
        shape = {"stages": sizes.plan.stages, "bytes": sizes.stage_bytes(which)}
        alignment = SWIZZLED_ROWS * PANEL_BYTES * staged.swizzled
        buffers.append(tile.value("alloc", type, name=_SIDES[which], alignment=alignment, **shape))
    return buffers


def _partial_scores(sizes: Tile) -> ir.Value | None:
    """Two stages let the waves that divide the head of K meet at one barrier an iteration."""
    if not sizes.score_bytes:
        return None
    type = tile.tile_type("lds", "f32", sizes.depth_slices, sizes.plan.tile_m, sizes.plan.tile_n)
    return tile.value("alloc", type, name="scores", stages=2, bytes=sizes.score_bytes)


def _through_lds(sizes: Tile, caches: list[ir.Value], buffers: list[ir.Value], index: ir.Value) -> list[ir.Value]:
    """A quantized cache is unpacked on its way, once for the workgroup."""
    for which, (cache, buffer) in enumerate(zip(caches, buffers, strict=True)):
        expected = sizes.copied_bytes(which) if isinstance(sizes, RingTile) and sizes.has_tma else 0
        tile.create("copy", cache, index, buffer, via=sizes.route(which), bytes=expected)
    return buffers


def _loaded(sizes: Tile, caches: list[ir.Value], stored: list[str], index: ir.Value) -> list[ir.Value]:
    """With no LDS, each wave takes K and V from memory into its operands."""
    unpacked = []
    for cache, element, size in zip(caches, stored, sizes.attention.head_sizes, strict=False):
        shape = sizes.plan.tile_n, size
        loaded = tile.value("load", tile.tile_type("registers", element, *shape), cache, index, stages=1)
        unpacked.append(
            tile.value("unpack", tile.tile_type("registers", sizes.attention.operand, *shape), loaded, index)
        )
    return unpacked
