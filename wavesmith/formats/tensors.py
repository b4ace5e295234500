"""The codec of formats made of several tensors. It moves bytes between the tensors and whole blocks."""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from wavesmith.errors import ArgumentError
from wavesmith.formats import codec
from wavesmith.formats.arithmetic import entries, scalar_bits
from wavesmith.formats.expr import Field
from wavesmith.formats.format import Format
from wavesmith.runtime import contents, dicts
from wavesmith.runtime.parts import COLUMNS, ROWS, Part
from wavesmith.runtime.tensors import to_numpy
from wavesmith.runtime.views import Array, numpy_dtype, view_of

# This many elements are moved at once. A block holds each entry that it shares with other rows, so it can be large.
_SLAB = 1 << 20
_POOL_BLOCKS = 4096


class Tensors:
    """Weights [n, k]. Indexing gives rows as uint8 [..., bytes a row], as if the format were of one tensor.

    For weights [e, n, k], each array is a stack, and only its `matrices` can be indexed.
    """

    def __init__(self, format: Format, arrays: Sequence[Array], shape: Sequence[int]) -> None:
        self.format, self.shape = format, tuple(shape)
        *self.experts, self.n, self.k = shape
        assert format.tensors is not None
        self.storage = format.tensors
        self.arrays = dict(zip(self.storage.arrays(stacked=bool(self.experts)), arrays, strict=True))

    @staticmethod
    def of(format: Format, value: object, label: str) -> Tensors:
        """Checks a dict of arrays, and wraps it."""
        assert format.tensors is not None
        given = dicts.arrays_of(value, format.tensors, format.name, label)
        names = format.tensors.arrays(stacked=True)
        arrays = [to_numpy(each, f"{label}.{name}") for name, each in zip(names, given, strict=False)]
        views = [view_of(array, label) for array in arrays]
        return Tensors(format, arrays, dicts.element_shape(format.tensors, views, format.name, label))

    @staticmethod
    def zeros(format: Format, shape: Sequence[int]) -> Tensors:
        """Returns tensors of zeros for weights of this shape. A side table gets no rows."""
        if not format.holds(shape):
            rows = f" and N of {format.rows}" * (format.rows > 1)
            raise ArgumentError(
                f"{format.name} holds [N, K] or [E, N, K] with K a multiple of {format.block}{rows}, not {list(shape)}"
            )
        assert format.tensors is not None
        shapes, entries = format.tensors.shapes(shape, side_rows=0), format.tensors.arrays(stacked=len(shape) > 2)
        arrays = [np.zeros(shapes[name], numpy_dtype(entry.dtypes[0])) for name, entry in entries.items()]
        if format.tensors.column_order:
            arrays[-1][...] = np.arange(shape[-1])
        return Tensors(format, arrays, shape)

    def matrices(self) -> list[Tensors]:
        """Returns each expert's matrix, on the same memory, or else just this one."""
        if not self.experts:
            return [self]
        stacks = [list(self.arrays[part.name]) for part in self.storage.parts]
        if side := self.storage.side:
            stacks.append([self.arrays[side.name][a:b] for a, b in itertools.pairwise(self.arrays[side.offsets])])
        return [Tensors(self.format, arrays, self.shape[1:]) for arrays in zip(*stacks, strict=True)]

    def paired_with(self, values: Array) -> Iterator[tuple[Tensors, Array]]:
        """Yields each matrix with its part of `values`, an array of this shape. Both are views."""
        return zip(self.matrices(), values if self.experts else [values], strict=True)

    @property
    def side(self) -> Array | None:
        """The bits of the side table."""
        return self.arrays[side.name].view(f"<u{side.entry.size}") if (side := self.storage.side) else None

    @property
    def column_order(self) -> Array | None:
        return self.arrays[name] if (name := self.storage.column_order) else None

    def blocks_of(self, field: Field) -> NDArray[np.uint8]:
        """Returns a tensor that holds block after block as [blocks, bytes]."""
        return np.ascontiguousarray(self.arrays[field.name]).view(np.uint8).reshape(-1, field.size)

    def values(self, which: slice | Array) -> NDArray[np.float32]:
        """Decodes some rows, with their columns in the stored order."""
        return codec.decode(self.format, self[which], self.side)

    def __len__(self) -> int:
        return self.n

    def __getitem__(self, which: slice | Array) -> NDArray[np.uint8]:
        rows = np.arange(self.n)[which]
        data = self.blocks(rows.ravel(), self.format.fields)
        return data.reshape(*rows.shape, self.k // self.format.block * self.format.block_bytes)

    def blocks(self, rows: Array, fields: Collection[Field]) -> NDArray[np.uint8]:
        """Returns the blocks of some rows as [blocks, bytes], with just these fields and the phase of their row."""
        format, row_blocks = self.format, self.k // self.format.block
        data = np.zeros((len(rows) * row_blocks, format.block_bytes), np.uint8)
        if format.row:
            entries(data, format.row)[:, 0] = np.repeat(rows % format.period, row_blocks)
        for field, part in zip(format.fields, format.parts, strict=False):
            if field in fields:
                entries(data, field)[...] = self._bits(part)[self._index(part, rows)].reshape(-1, field.count)
        return data

    def set_greatest(self, field: Field, offers: Iterable[tuple[Array, Array]]) -> None:
        """Gives each entry of a field the greatest of its blocks' values, which come with their rows. NaN wins."""
        part = self.format.parts[self.format.fields.index(field)]
        greatest = np.full(part.shape(self.n, self.k), -np.inf, np.float32)
        for rows, values in offers:
            with np.errstate(invalid="ignore"):
                np.maximum.at(greatest, self._index(part, rows), values.reshape(len(rows), -1, field.count))
        self._bits(part)[...] = scalar_bits(field.scalar, greatest)

    def store(self, rows: Array, data: NDArray[np.uint8], *, merge: bool) -> None:
        """Writes rows of blocks.

        An integer entry that rows share gets the bits of them all if `merge`, and else those of one.
        """
        for field, part in zip(self.format.fields, self.format.parts, strict=False):
            values = entries(data, field).reshape(len(rows), self.k // self.format.block, field.count)
            merges = merge and not field.scalar.is_float
            bits, sharing = self._bits(part), axis.per if merges and (axis := part.along(ROWS)) else 1
            for first in range(sharing):
                index = self._index(part, rows[first::sharing])
                bits[index] = bits[index] | values[first::sharing] if merges else values

    def slabs(self) -> Iterator[Array]:
        step = max(_SLAB // max(self.k * self.format.rows, 1), 1)
        return (np.arange(start, min(start + step, self.n)) for start in range(0, self.n, step))

    def _bits(self, part: Part) -> Array:
        return self.arrays[part.name].view(f"<u{part.entry.size}").reshape(part.shape(self.n, self.k))

    def _index(self, part: Part, rows: Array) -> tuple[Array, ...]:
        """Returns the index of each block's slice of a tensor, as [rows, blocks, entries]."""
        columns = np.arange(0, self.k, self.format.block)
        firsts = {ROWS: rows[:, None, None], COLUMNS: columns[:, None], None: np.array(0)}
        indices = [firsts[axis.dim] // axis.per * axis.entries + np.arange(axis.entries) for axis in part.axes]
        shape = (len(rows), self.k // self.format.block, math.prod(axis.entries for axis in part.axes))
        return tuple(np.broadcast_to(index, shape) for index in indices)


def decode(tensors: Tensors) -> NDArray[np.float32]:
    values = np.empty(tensors.shape, np.float32)
    for matrix, own in tensors.paired_with(values):
        for rows in matrix.slabs():
            stored, order = matrix.values(rows), matrix.column_order
            own[rows] = stored if order is None else stored.take(order[1], axis=-1)
    return values


def random_tensors(format: Format, shape: Sequence[int], rng: np.random.Generator) -> dict[str, Array]:
    """Draws the tensors of random weights, with scales as `codec.random_blocks` finds them."""
    tensors = Tensors.zeros(format, shape)
    pool = codec.random_blocks(format, (_POOL_BLOCKS, format.block), rng)
    for matrix in tensors.matrices():
        for rows in matrix.slabs():
            matrix.store(rows, pool[rng.integers(len(pool), size=len(rows) * matrix.k // format.block)], merge=False)
    contents.make_sound(tensors.storage, tensors.arrays, rng)
    return tensors.arrays
