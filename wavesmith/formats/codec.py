"""Decodes and encodes any format in NumPy, straight from its declaration."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wavesmith.errors import ArgumentError
from wavesmith.formats import arithmetic
from wavesmith.formats.arithmetic import Number
from wavesmith.formats.expr import Binary, Call, Const, Expr, Input, Load, Lookup, Reduce, Select, SideLoad, Unary, Var
from wavesmith.formats.format import INDEX, Format
from wavesmith.formats.sampling import Sampler

# This many elements are evaluated at once, few enough that the intermediate arrays stay in the cache.
_CHUNK = 1 << 16


@dataclass(frozen=True)
class Blocks:
    """What an expression is evaluated over. The last axis of every value counts blocks.

    Each index has an axis of its own before that one, an inner reduction's leftmost.
    """

    data: NDArray[np.uint8]
    """The stored bytes, as [blocks, bytes]."""
    indices: Mapping[str, Number]
    inputs: NDArray[np.float32] | None = None
    """The values that are being encoded, as [blocks, elements]."""
    side: NDArray[Any] | None = None
    """The bits of a side table, [rows, width]."""
    known: dict[int, Number] = field(default_factory=dict)


def evaluate(expr: Expr, blocks: Blocks) -> Number:
    if id(expr) not in blocks.known:
        blocks.known[id(expr)] = _evaluate(expr, blocks)
    return blocks.known[id(expr)]


def _evaluate(expr: Expr, blocks: Blocks) -> Number:
    match expr:
        case Const(value):
            return arithmetic.number(value)
        case Var(name):
            return blocks.indices[name]
        case Load(part, index):
            raw = _pick(arithmetic.entries(blocks.data, part), evaluate(index, blocks))
            return arithmetic.scalar_value(part.scalar, raw)
        case SideLoad(part, row, slot):
            if blocks.side is None or not blocks.side.size:
                return arithmetic.scalar_value(part.scalar, 0)
            entry = evaluate(row, blocks) * part.count + evaluate(slot, blocks)
            return arithmetic.scalar_value(part.scalar, blocks.side.take(entry, mode="clip"))
        case Lookup(table, index):
            return arithmetic.number(table.values).take(evaluate(index, blocks), mode="clip")
        case Input(index):
            assert blocks.inputs is not None
            return _pick(blocks.inputs, evaluate(index, blocks))
        case Unary(op, operand):
            return arithmetic.unary(op, evaluate(operand, blocks))
        case Binary(op, left, right):
            return arithmetic.binary(op, evaluate(left, blocks), evaluate(right, blocks))
        case Select(condition, then, otherwise):
            return np.where(evaluate(condition, blocks), evaluate(then, blocks), evaluate(otherwise, blocks))
        case Call(function, arguments):
            return arithmetic.call(function, [evaluate(argument, blocks) for argument in arguments])
        case Reduce(op, index, count, body):
            axes = max([1, *map(np.ndim, blocks.indices.values())])
            steps = np.arange(count).reshape(count, *[1] * axes)
            terms = evaluate(body, replace(blocks, indices={**blocks.indices, index.name: steps}, known={}))
            terms = np.broadcast_to(terms, np.broadcast_shapes(np.shape(terms), steps.shape))
            return functools.reduce(functools.partial(arithmetic.fold, op), terms)


def _pick(rows: NDArray[Any], index: Number) -> Number:
    """Returns entry `index` of each block's row. Only an arm that is not taken can be out of range."""
    index = np.clip(index, 0, rows.shape[1] - 1)
    if np.shape(index)[-1:] == (1,):
        return rows.T[index[..., 0]]
    return rows[np.arange(len(rows)), index]


def _chunks(format: Format, blocks: int) -> Iterator[slice]:
    step = max(_CHUNK // format.block, 1)
    return (slice(start, start + step) for start in range(0, blocks, step))


def _whole_blocks(format: Format, shape: Sequence[int], size: int, unit: str) -> int:
    if not shape or shape[-1] % size:
        found = f"a row of {shape[-1]:,} {unit}" if shape else "a scalar"
        raise ArgumentError(f"{found} is not a whole number of {format.name} blocks, which have {size} {unit}")
    return shape[-1] // size


def stored_shape(format: Format, shape: Sequence[int]) -> tuple[int, ...]:
    """Returns the shape of the bytes of a tensor of `shape` elements."""
    return (*shape[:-1], _whole_blocks(format, shape, format.block, "elements") * format.block_bytes)


def decode(format: Format, data: NDArray[np.uint8], side: NDArray[Any] | None = None) -> NDArray[np.float32]:
    """Decodes uint8 [..., bytes a row] to float32 [..., elements a row]."""
    data = np.asarray(data)
    if data.dtype != np.uint8:
        raise ArgumentError(f"{format.name} data must be uint8, not {data.dtype}")
    row_blocks = _whole_blocks(format, data.shape, format.block_bytes, "bytes")
    blocks = np.ascontiguousarray(data).reshape(-1, format.block_bytes)
    values = np.empty((len(blocks), format.block), np.float32)
    indices = {INDEX.name: np.arange(format.block)[:, None]}
    for chunk in _chunks(format, len(blocks)):
        values[chunk].T[...] = evaluate(format.value, Blocks(blocks[chunk], indices, side=side))
    return values.reshape(*data.shape[:-1], row_blocks * format.block)


def encode(format: Format, array: ArrayLike, begun: NDArray[np.uint8] | None = None) -> NDArray[np.uint8]:
    """Encodes numbers [..., elements a row], rounded to f32, to uint8 [..., bytes a row].

    `begun` is [blocks, bytes], with the fields that the clause reads and does not give.
    """
    if format.encode is None:
        raise ArgumentError(f"format '{format.name}' has no encode clause, so values cannot be quantized to it")
    array = np.asarray(array)
    if not np.can_cast(array.dtype, np.float64, "same_kind"):
        raise ArgumentError(f"only real numbers can be quantized, not {array.dtype}")
    row_blocks = _whole_blocks(format, array.shape, format.block, "elements")
    with np.errstate(over="ignore"):
        inputs = array.astype(np.float32, copy=False).reshape(-1, format.block)
    data = np.zeros((len(inputs), format.block_bytes), np.uint8)
    reach = max(format.block_bytes, *(each.field.offset + each.field.size for each in format.encode))
    for chunk in _chunks(format, len(inputs)):
        work = np.zeros((len(data[chunk]), reach), np.uint8)
        if begun is not None:
            work[:, : format.block_bytes] = begun[chunk]
        for encoding in format.encode:
            part = encoding.field
            blocks = Blocks(work, {INDEX.name: np.arange(part.count)[:, None]}, inputs[chunk])
            bits = arithmetic.scalar_bits(part.scalar, evaluate(encoding.value, blocks))
            arithmetic.entries(work, part).T[...] = bits
        data[chunk] = work[:, : format.block_bytes]
    return data.reshape(*array.shape[:-1], row_blocks * format.block_bytes)


def random_blocks(format: Format, shape: Sequence[int], rng: np.random.Generator) -> NDArray[np.uint8]:
    """Draws bytes for a tensor of `shape` elements, with scales that put each block's peak between 0.01 and 1.

    Where a format cannot reach that range, the peaks are as near to it as a search finds.
    """
    row_blocks = _whole_blocks(format, shape, format.block, "elements")
    sampler = Sampler(format, functools.partial(decode, format), rng)
    return sampler.draw(math.prod(shape[:-1]) * row_blocks).reshape(*shape[:-1], row_blocks * format.block_bytes)
