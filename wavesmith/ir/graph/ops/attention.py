"""Fused attention: causal, windowed, masked, sparse, paged or packed, with grouped-query heads (GQA)."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from typing import Generic, TypeVar

from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import Op, Trait
from wavesmith.ir.graph.functions import Argument, declare, function_of
from wavesmith.ir.graph.rules import Array, Attributes, RuleError
from wavesmith.ir.graph.schedule import fields_of
from wavesmith.ir.graph.types import MAX_DIMENSION, Shape, TensorType, shape_text
from wavesmith.lazy import np
from wavesmith.runtime import expression
from wavesmith.runtime.expression import Expression

T = TypeVar("T")

HEAD_STEP, LARGEST_HEAD = 8, 576
MOST_DECODE_QUERIES = 8
BATCH_BREAKS = (2, 9, 129)
"""A new variant starts at these counts of all sequences' queries, since fewer splits of the keys then fill a chip."""
# Another starts beyond this many queries of all heads, which fill a chip even in the largest tiles.
_MANY_ROWS = 1 << 15
_HALF_TYPES = ("f16", "bf16")
# The reference holds this many scores at a time.
_SLAB = 1 << 22


@dataclass(frozen=True)
class Operands(Generic[T]):
    """The operands of attention by name: their types, their values, or their buffers."""

    q: T
    k: T
    v: T
    mask: T | None = None
    kv_lengths: T | None = None
    block_table: T | None = None
    q_ends: T | None = None
    kv_ends: T | None = None
    sinks: T | None = None
    alibi: T | None = None
    indices: T | None = None

    @staticmethod
    def of(operands: Sequence[T], attributes: Attributes) -> Operands[T]:
        return Operands(**AttentionOp.named(operands, attributes))


class AttentionOp(Op):
    """Computes softmax(q k^T) v for each head."""

    operands = ("q", "k", "v")
    optional_operands = tuple(field.name for field in fields(Operands) if field.default is None)
    run_time_rows = ("mask",)
    traits = Trait.CONTRACTION | Trait.READS_MEMORY
    schedule = fields_of("attention")

    causal: bool = False
    window: int | None = None
    scale: float | None = None
    softcap: float | None = None
    chunk: int | None = None

    @classmethod
    def multiplied_type(cls, operands: Sequence[TensorType]) -> TensorType:
        """Queries of f32 are rounded to the type of the cache, or to f16 if that is quantized."""
        element = next((each.element for each in operands[:3] if _is_half(each)), "f16")
        return TensorType(element, operands[0].shape)

    def scale_for(self, head_size: int) -> float:
        return head_size**-0.5 if self.scale is None else self.scale

    def infer(self, **operands: TensorType) -> TensorType:
        given = Operands(**operands)
        self._check_options()
        _check_heads(given.q, given.k, given.v)
        _check_sequences(given)
        if given.mask:
            _check_mask(given, given.mask)
        _check_by_head(given)
        if given.indices:
            _check_indices(given.q, given.indices)
        return TensorType("f32", (*given.q.shape[:3], given.v.shape[3]))

    def _check_options(self) -> None:
        for name, count in (("window", self.window), ("chunk", self.chunk)):
            if count is not None and not 1 <= count <= MAX_DIMENSION:
                raise RuleError(f"{name} must be from 1 to {MAX_DIMENSION:,}, not {count}")
        if self.window is not None and not self.causal:
            raise RuleError("a window ends at the query's own key, so it needs causal = true")
        if self.softcap is not None and not 0 < self.softcap < math.inf:
            raise RuleError(f"softcap must be above 0, not {self.softcap:g}", "leave it out for no cap")
        if self.scale is not None and not math.isfinite(self.scale):
            raise RuleError(f"scale must be finite, not {self.scale:g}")

    def reference(self, **operands: Array) -> Array:
        return _attend(Operands(**operands), self)[0]

    def by_product(self, **operands: Array) -> Array:
        return _attend(Operands(**operands), self)[1]

    def specialised(self) -> Shape:
        """The code knows the counts of heads and the size of a page."""
        given = Operands(**self.types)
        return given.q.shape[1], *given.k.shape[1 : 3 if given.block_table else 2]

    def variant_breaks(self, usual: Sequence[int]) -> list[tuple[Shape, Sequence[int]]]:
        shape = self.result.shape
        in_all = [*BATCH_BREAKS, max(BATCH_BREAKS[-1], _MANY_ROWS // int(shape[1]) + 1)]
        return [(shape[2:3], [MOST_DECODE_QUERIES + 1]), (shape[0:3:2], in_all)] if usual else []

    def id_limits(self) -> Iterator[tuple[str, str, Expression]]:
        given = Operands(**self.types)
        pages, _, keys, _ = given.k.shape
        longest = expression.mul(given.block_table.shape[1] if given.block_table else 1, keys)
        if given.block_table:
            yield "block_table", "page", pages
        if given.kv_lengths:
            yield "kv_lengths", "length", longest
        if given.indices:
            yield "indices", "key", longest
        if given.q_ends:
            yield "q_ends", "end", given.q.shape[2]
        if given.kv_ends:
            yield "kv_ends", "end", keys


class LogSumExpOp(Op):
    """The second result of an attention: the natural logarithm of each softmax's denominator."""

    traits = Trait.BY_PRODUCT | Trait.ANY_LENGTH

    def infer(self, x: TensorType) -> TensorType:
        return TensorType("f32", x.shape[:3])


_FUNCTION = function_of(AttentionOp, defaults=lambda given: {"causal": "window" in given})


def _attention(builder: Builder, /, lse: Argument | None = None, **given: Argument) -> Value | tuple[Value, ...]:
    result = _FUNCTION.build(builder, **given)
    assert isinstance(result, Value)
    return (result, builder.op(LogSumExpOp, result)) if lse and lse.truth() else result


declare("attention", replace(_FUNCTION, build=_attention, options=(*_FUNCTION.options, "lse")))


def _is_half(type: TensorType) -> bool:
    return not type.format and type.element in _HALF_TYPES


def _check_heads(q: TensorType, k: TensorType, v: TensorType) -> None:
    if {len(q.shape), len(k.shape), len(v.shape)} != {4} or k.shape[:3] != v.shape[:3] or q.shape[3] != k.shape[3]:
        raise RuleError(f"attention takes q [B, H, S, D], k [B, G, T, D] and v [B, G, T, DV], not {q}, {k} and {v}")
    if q.format or q.element not in (*_HALF_TYPES, "f32"):
        raise RuleError(f"attention takes queries of f16, bf16 or f32, not {q}")
    element = AttentionOp.multiplied_type((q, k, v)).element
    for name, type in (("k", k), ("v", v)):
        if not type.format and type.element != element:
            wanted = f"{element}, as {'q' if _is_half(q) else 'k'} is," if any(map(_is_half, (q, k))) else "f16, bf16"
            message = f"{name} must be {wanted} or in a block format, not {type}"
            raise RuleError(message, f"{element}(...) converts floats")
    heads, groups = q.shape[1], k.shape[1]
    if isinstance(heads, int) and isinstance(groups, int) and heads % groups:
        raise RuleError(f"{heads} query heads cannot share {groups} heads of keys evenly")
    for size in (k.shape[3], v.shape[3]):
        if isinstance(size, int) and (size % HEAD_STEP or size > LARGEST_HEAD):
            raise RuleError(f"a head's size must be a multiple of {HEAD_STEP} up to {LARGEST_HEAD}, not {size}")


def _check_by_head(given: Operands[TensorType]) -> None:
    wanted = TensorType("f32", given.q.shape[1:2])
    for name, type in (("sinks", given.sinks), ("alibi", given.alibi)):
        if type and type != wanted:
            converts = ["f32(...) converts floats"] * (type.shape == wanted.shape and not type.holds_ids)
            raise RuleError(f"{name} must be {wanted}, with one number for each head of q, not {type}", *converts)


def _check_indices(q: TensorType, indices: TensorType) -> None:
    if not indices.holds_ids or len(indices.shape) != 3 or indices.shape[:2] != q.shape[0:3:2]:
        wanted = shape_text((*q.shape[0:3:2], "P"))
        raise RuleError(f"indices must be i32{wanted}, with P keys for each query, not {indices}")


def _check_sequences(given: Operands[TensorType]) -> None:
    if given.kv_ends and (given.kv_lengths or given.block_table):
        raise RuleError("kv_ends says where packed keys lie, so it goes with neither kv_lengths nor block_table")
    counts = {}
    for name, rank in (("q_ends", 1), ("kv_ends", 1), ("kv_lengths", 1), ("block_table", 2)):
        if type := getattr(given, name):
            if not type.holds_ids or len(type.shape) != rank:
                raise RuleError(f"{name} must be i32{shape_text(('B', 'P')[:rank])}, not {type}")
            counts[name] = type.shape[0]
    for name, type, ends in (("q", given.q, given.q_ends), ("k", given.k, given.kv_ends)):
        if ends and type.shape[0] != 1:
            raise RuleError(f"packed sequences lie along the third dimension of {name}, so its first is 1, not {type}")
        if not ends and (name == "q" or not given.block_table):
            counts[name] = type.shape[0]
    if len(set(counts.values())) > 1:
        listed = ", ".join(f"{name} has {count}" for name, count in counts.items())
        raise RuleError(f"the operands of attention differ in their number of sequences: {listed}")


def _check_mask(given: Operands[TensorType], mask: TensorType) -> None:
    keys = mask.shape[-1:] if given.block_table else given.k.shape[2:3]
    whole = (*given.q.shape[:3], *keys)
    fits = 2 <= len(mask.shape) <= 4 and mask.shape[-1:] == keys
    if not fits or any(size not in (1, full) for size, full in zip(mask.shape[::-1], whole[::-1], strict=False)):
        raise RuleError(f"mask must be {shape_text(whole[2:])} or broadcast to {shape_text(whole)}, not {mask}")
    if mask.format or mask.holds_ids:
        raise RuleError(f"mask is added to the scores, so it holds floats, not {mask}")


def _attend(given: Operands[Array], options: AttentionOp) -> tuple[Array, Array]:
    """Computes the reference and its log-sum-exp, a sequence and a head at a time."""
    q = given.q
    result, sharing = np.zeros((*q.shape[:3], given.v.shape[3])), q.shape[1] // given.k.shape[1]
    sinks = np.full(q.shape[1], -np.inf) if given.sinks is None else given.sinks
    lse = np.broadcast_to(sinks[:, None], q.shape[:3]).copy()
    for sequence in range(len(q if given.q_ends is None else given.q_ends)):
        batch, queries = _span(given.q_ends, sequence, q.shape[2])
        pages, slots, columns = _keys(given, sequence)
        if not len(slots):
            continue
        is_lost = np.broadcast_to((pages < 0) | (pages >= len(given.k)), slots.shape)
        pages = np.where(is_lost, 0, pages)
        step, keys = max(1, _SLAB // len(slots)), np.arange(len(slots))
        for head in range(q.shape[1]):
            k, v = (each[pages, head // sharing, slots] for each in (given.k, given.v))
            k[is_lost], v[is_lost] = np.nan, 0
            for first in range(0, len(queries), step):
                rows = queries[first : first + step]
                positions = (rows - queries[-1] + len(slots) - 1)[:, None]
                scores = q[batch, head, rows] @ k.T * options.scale_for(q.shape[3])
                scores[~np.isfinite(q[batch, head, rows]).all(axis=1)] = np.nan
                if options.softcap:
                    scores = np.where(np.isfinite(scores), options.softcap * np.tanh(scores / options.softcap), np.nan)
                if given.mask is not None:
                    mask = np.broadcast_to(given.mask, (*q.shape[:3], given.mask.shape[-1]))
                    scores += mask[batch, head, rows][:, columns]
                if given.alibi is not None:
                    scores += given.alibi[head] * (keys - positions)
                counts = _is_seen(options, positions, keys) * 1
                if given.indices is not None:
                    counts *= _times_chosen(given.indices[batch, rows], len(keys))
                result[batch, head, rows], lse[batch, head, rows] = _weighted(scores, counts, v, sinks[head])
    return result, lse


def _is_seen(options: AttentionOp, positions: Array, keys: Array) -> Array:
    behind = positions - keys
    is_seen = (behind >= 0 if options.causal else True) & (behind < (options.window or np.inf))
    return np.asarray(is_seen & (keys // options.chunk == positions // options.chunk if options.chunk else True))


def _times_chosen(indices: Array, keys: int) -> Array:
    return np.array([np.bincount(row[(row >= 0) & (row < keys)], minlength=keys) for row in indices])


def _span(ends: Array | None, sequence: int, size: int) -> tuple[int, Array]:
    """Returns a sequence's index along the first dimension, and its indices along the third."""
    if ends is None:
        return sequence, np.arange(size)
    start, end = np.clip([ends[sequence - 1] if sequence else 0, ends[sequence]], 0, size)
    return 0, np.arange(start, end)


def _keys(given: Operands[Array], sequence: int) -> tuple[Array | int, Array, Array]:
    """Returns, for each key of a sequence, its first and third index into k and its column of the mask."""
    size = given.k.shape[2]
    length = None if given.kv_lengths is None else max(int(given.kv_lengths[sequence]), 0)
    if given.block_table is None:
        batch, slots = _span(given.kv_ends, sequence, size)
        return batch, slots[:length], slots[:length]
    table = given.block_table[sequence]
    keys = np.arange(len(table) * size)[:length][: None if given.mask is None else given.mask.shape[-1]]
    return table[keys // size], keys % size, keys


def _weighted(scores: Array, counts: Array, v: Array, sink: float) -> tuple[Array, Array]:
    """Returns the softmax's sum of the values and its log-sum-exp. `counts` says how often each key counts."""
    scores = np.where(counts > 0, scores, -np.inf)
    top = np.maximum(scores.max(axis=1, keepdims=True), sink)
    top = np.where(top == -np.inf, 0, top)
    weights = counts * np.exp(scores - top)
    total, used = weights.sum(axis=1, keepdims=True) + np.exp(sink - top), counts.any(axis=0)
    return weights[:, used] @ v[used] / np.where(total == 0, 1, total), (top + np.log(total))[:, 0]
