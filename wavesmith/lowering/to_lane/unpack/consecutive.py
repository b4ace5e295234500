"""Evaluates consecutive elements of a block as the format declares them, with no search for an unpack program.

An index such as `i / 32` or `i % 16` is computed for the first element only, since the others' lie at known distances
from it. So the elements share their scales, and entries that lie side by side are loaded at once.
"""

from __future__ import annotations

import functools

import numpy as np
from numpy.typing import NDArray

from wavesmith.formats import codec
from wavesmith.formats.expr import Binary, Call, Const, Expr, Load, Var, walk
from wavesmith.formats.format import INDEX, Format
from wavesmith.ir.lane.value import I32, Value
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.memory import Address, extract
from wavesmith.lowering.to_lane.unpack.expressions import Expressions, Scope
from wavesmith.lowering.to_lane.unpack.rows import block_entry

Table = NDArray[np.int64]
"""The values of an index, with a row for each chunk of the block and a column for each element of a chunk."""


class Consecutive(Expressions):
    """The elements of chunk number `chunk` in a row of blocks. A chunk has `count` elements, which divides a block."""

    # In a matmul's loop, the selects of a 16-entry codebook take twice as long as reading it from the cache.
    longest_in_registers = 8

    def __init__(self, row: Address, format: Format, chunk: Value, count: int) -> None:
        chunks = format.block // count
        self._block, self._format, self._count = row.at(chunk // chunks, format.block_bytes), format, count
        super().__init__(row.lane, functools.partial(block_entry, self._block))
        self._first, self._element = chunk % chunks * count, 0
        self._tables: dict[int, Table | None] = {}
        self._of_first: dict[int, Value] = {}

    def values(self) -> list[Value]:
        values = []
        for element in range(self._count):
            self._element = element
            values.append(self.evaluate(self._format.value, (INDEX.name, self._first + element, self._format.block)))
        return values

    def _compute(self, expr: Expr, scope: Scope) -> Value:
        match expr:
            case Binary() if (table := self._table(expr)) is not None:
                return self._at_first(expr) + int(table[0, self._element] - table[0, 0])
            case Load(field) if loaded := self._loaded(expr):
                value = numbers.from_bits(field.scalar, extract(*loaded, field.scalar.size))
                return value if expr.is_float else value.to(self._type(scope, expr), signed=field.scalar.signed)
            case Call("bits", (Load(field) as load, position, Const(int(count)))) if field.scalar.size == 1:
                # One shift of a whole word serves its four entries.
                shifts, loaded = self._table(position), self._loaded(load)
                if loaded and shifts is not None and not np.ptp(shifts[0]) and count and shifts.max() + count <= 8:
                    words, offset = loaded
                    return (words[offset // 4] >> self._at_first(position)).bits(8 * (offset % 4), count)
        return super()._compute(expr, scope)

    def _at_first(self, index: Expr) -> Value:
        if id(index) not in self._of_first:
            plain = Expressions(self.lane, self.read)
            self._of_first[id(index)] = plain.evaluate(index, (INDEX.name, self._first, self._format.block)).to(I32)
        return self._of_first[id(index)]

    def _loaded(self, load: Load) -> tuple[list[Value], int] | None:
        """Loads the entries of all elements, if they rise and lie close. Returns the words and this one's offset."""
        field, table = load.field, self._table(load.index)
        if table is None or table.max() >= field.count or table[0].min() < table[0, 0]:
            return None
        size, entries = field.scalar.size, int(np.ptp(table[0])) + 1
        if not 1 < entries <= self._count:
            return None
        multiple = int(np.gcd.reduce(table[:, 0])) * size
        start = self._block.plus(field.offset).plus(self._at_first(load.index) * size, multiple)
        return start.read(entries * size), int(table[0, self._element] - table[0, 0]) * size

    def _table(self, index: Expr) -> Table | None:
        """Tabulates an index, if it is never negative and its distances from the first are the same in all chunks."""
        if id(index) not in self._tables:
            self._tables[id(index)] = None
            if all(map(_is_plain, walk(index))):
                places = np.arange(self._format.block).reshape(-1, self._count)
                values = codec.evaluate(index, codec.Blocks(np.empty((0, 0), np.uint8), {INDEX.name: places}))
                table = np.broadcast_to(np.asarray(values, np.int64), places.shape)
                if table.min() >= 0 and table.max() < 2**31 and not np.ptp(table - table[:, :1], axis=0).any():
                    self._tables[id(index)] = table
        return self._tables[id(index)]


def _is_plain(part: Expr) -> bool:
    """Whether a part of an index has a value for every element, even in an arm of a selection that is not taken."""
    match part:
        case Var(INDEX.name) | Const(int(), is_float=False) | Binary("+" | "-" | "*" | "&" | "|" | "^"):
            return True
        case Binary("/" | "%" | "<<" | ">>", _, Const(right)):
            return right > 0
    return False
