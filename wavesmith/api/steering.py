"""Realistic values for the tensors that steer a kernel: ids, lengths, page tables and routes.

Timing depends on these and on hardly any other value. Sequences are as long as their tensors allow, packed ones are
of one length, pages are scattered, and each token takes different experts at random.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from wavesmith import targets
from wavesmith.ir.graph.module import Function, Node, Tensor
from wavesmith.ir.graph.ops.attention import Operands
from wavesmith.ir.graph.ops.sequences import Stateful
from wavesmith.ir.graph.sizes import bound
from wavesmith.lowering.to_lane.attention.mask_summary import MaskSummary
from wavesmith.lowering.to_lane.storage import buffers_of
from wavesmith.planning.attention.view import Attention, AttentionPlan
from wavesmith.runtime.views import Array

Shape = tuple[int, ...]
_Maker = Callable[[Shape], Array]


def steering_values(variant: Function, sizes: Mapping[str, int]) -> dict[str, Array]:
    """By the name of the argument or the scratch buffer. The variant is planned, and not yet lowered."""

    def shape_of(tensor: Tensor) -> Shape:
        return tuple(map(int, tensor.type.bound(sizes).shape))

    buffers, values = buffers_of(variant), dict[str, Array]()
    for node in variant.nodes:
        for tensor, make in _steered(node, shape_of):
            if tensor in buffers:
                owner = buffers[tensor].owner
                shape = tuple(int(bound(size, sizes)) for size in owner.leading)
                values.setdefault(owner.name, np.ascontiguousarray(make(shape), np.int32))
    return values | dict(_mask_flags(variant, sizes))


def _mask_flags(variant: Function, sizes: Mapping[str, int]) -> Iterator[tuple[str, Array]]:
    """A mask steers attention through the flags of its blocks, and is taken for a causal one."""
    for launch in filter(Attention.is_in, variant.launches):
        attention, plan = Attention(launch, targets.load(variant.graph.target)), launch.get("tile", AttentionPlan)
        if plan and attention.types.mask and (summary := MaskSummary.of(attention, plan)):
            shape = (1, 1, *map(int, attention.types.mask.bound(sizes).shape))[-4:]
            yield summary.buffer.name, summary.of_causal_mask(*shape)


def route_of(ids: Array, experts: int) -> Array:
    """Returns what a route launch writes: where each expert's choices start, the end, then the choices' numbers."""
    chosen = np.minimum(ids.reshape(-1).astype(np.uint32), experts)
    starts = np.cumsum([0, *np.bincount(chosen, minlength=experts + 1)])
    return np.concatenate([starts, np.argsort(chosen, kind="stable")]).astype(np.int32)


def _steered(node: Node, shape_of: Callable[[Tensor], Shape]) -> Iterator[tuple[Tensor, _Maker]]:
    operands, rng = node.operands, np.random.default_rng(0)
    if node.kind == "attention":
        yield from _of_attention(Operands.of(operands, node.attributes), shape_of)
    elif node.kind == "gather":
        yield operands[1], lambda shape: rng.integers(shape_of(operands[0])[0], size=shape)
    elif node.kind == "store":
        yield operands[1], lambda shape: _slots(shape, node, shape_of)
    elif isinstance(op := node.definition, Stateful):
        if ends := node.named_operands.get("ends"):
            yield ends, lambda shape: _ends(shape, shape_of(operands[0])[op.token_axis])
        if slots := node.named_operands.get("slots"):
            yield slots, lambda shape: np.resize(rng.permutation(shape_of(node.named_operands["state"])[0]), shape)
    elif node.kind == "grouped_matmul":
        yield operands[2], lambda shape: _choices(shape, shape_of(operands[1])[0])
    elif node.kind == "route" and node.launch:
        experts = node.require("experts", int)
        yield operands[0], lambda shape: _choices(shape, experts)
        yield node.launch.outputs[0], lambda shape: route_of(_choices(shape, experts), experts)


def _of_attention(given: Operands[Tensor], shape_of: Callable[[Tensor], Shape]) -> Iterator[tuple[Tensor, _Maker]]:
    (_, _, queries, _), (pages, _, keys, _) = shape_of(given.q), shape_of(given.k)
    longest = keys * (shape_of(given.block_table)[1] if given.block_table else 1)
    if given.kv_lengths:
        yield given.kv_lengths, lambda shape: np.full(shape, longest)
    if given.block_table:
        yield given.block_table, lambda shape: np.resize(np.random.default_rng(0).permutation(pages), shape)
    if given.indices:
        yield given.indices, lambda shape: _choices(shape, longest)
    if given.q_ends:
        yield given.q_ends, lambda shape: _ends(shape, queries)
    if given.kv_ends:
        yield given.kv_ends, lambda shape: _ends(shape, keys)


def _ends(shape: Shape, total: int) -> Array:
    count = math.prod(shape)
    return (np.arange(1, count + 1) * total // count).reshape(shape)


def _choices(shape: Shape, experts: int) -> Array:
    """Along the last of several axes, steps that add up to less than the count of experts keep them apart."""
    rng, each = np.random.default_rng(0), shape[-1] if len(shape) > 1 else 1
    tokens = math.prod(shape) // each
    steps = rng.integers(1, max(1, experts // each) + 1, (tokens, each))
    return np.asarray((rng.integers(experts, size=(tokens, 1)) + steps.cumsum(axis=1)) % experts).reshape(shape)


def _slots(shape: Shape, store: Node, shape_of: Callable[[Tensor], Shape]) -> Array:
    """New rows go to the end of their sequence. In a paged cache, each sequence has an equal share of the pages."""
    cache, rows = shape_of(store.operands[0]), shape_of(store.result)
    sequences, room = (rows[0], cache[0] * cache[-2]) if store.get("paged", bool) else (1, cache[-2])
    ends = _ends((sequences, 1), room)
    return np.resize((ends - rows[-2] + np.arange(rows[-2])) % room, shape)
