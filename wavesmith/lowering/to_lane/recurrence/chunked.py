"""The second launch of the chunked form: a chunk in each iteration, on matrix instructions.

A wave holds 16 columns of the state, transposed, as its sums. So a row of a tile is a column of the state, of the
values or of the results. Every tile in registers ends with a unit for each row, by which its entries are multiplied.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wavesmith.ir.lane.value import F32, I64, Value
from wavesmith.ir.tile.program import TileOp
from wavesmith.lowering.to_lane.emitter import Emitter, Iteration, Registers, Stage
from wavesmith.lowering.to_lane.memory import WIDEST, Address
from wavesmith.lowering.to_lane.recurrence.fragments import Fragments, Tile, by_row, each, flat, side_by_side
from wavesmith.lowering.to_lane.recurrence.operands import Head, State
from wavesmith.lowering.to_lane.sequences import Sequences
from wavesmith.planning.chunks import CHUNK, TILE_BYTES

# The sums of the state take the gain of the values that are added to them, which is at most so many times their own.
_MOST_GAIN_RATIO = 2.0**20
_WORDS_AT_ONCE = 32


@dataclass(frozen=True)
class _Operand:
    tiles: Sequence[Tile]
    gains: Sequence[Value]


class Chunked(Emitter):
    def __init__(self, head: Head, sequences: Sequences, first_column: Value, tiles: Fragments, records: Address):
        self._head, self._lane, self._tiles, self._record = head, head.lane, tiles, head.recurrence.record
        self._columns = [(first_column + row).named("column") for row in tiles.rows]
        first = sequences.first_strip(head.span).to(I64) * head.recurrence.heads + head.number.to(I64)
        self._records = records.at(first, self._record.bytes)
        rows = [CHUNK * tile + at for tile in range(self._record.key_tiles) for at in range(tiles.count)]
        self._states = [State(head, sequences, tiles.first, rows, column, 1) for column in self._columns]
        self._ones = [self._lane.constant(1, F32)] * len(tiles.rows)

    @property
    def iterations(self) -> Value:
        return ((self._head.span.end - self._head.span.start + (CHUNK - 1)) // CHUNK).named("chunks")

    def load(self, op: TileOp, source: str, index: Iteration | None = None) -> Registers:
        head, count = self._head, self._tiles.count
        if index is None:
            columns = [state.load() for state in self._states]
            tiles = [[own[first : first + count] for own in columns] for first in range(0, len(columns[0]), count)]
            return _registers(source, tiles, self._ones)
        chunk = (index.number + op.number("ahead")).at_most(self.iterations - 1).named("chunk")
        if source == "values":
            tokens = [token.at_most(head.span.end - 1) for token in self._tokens(chunk)]
            return Registers(source, [head.fetch("v", token, own, 1)[0] for own in self._columns for token in tokens])
        record = self._records.at(chunk.to(I64), head.recurrence.heads * self._record.bytes)
        pieces = (record.at(piece.at_most(self._record.bytes // WIDEST - 1), WIDEST) for piece in self._pieces)
        return Registers(source, [word for piece in pieces for word in piece.read(WIDEST)])

    def write(self, op: TileOp, words: Registers, to: Stage) -> None:
        for number, piece in enumerate(self._pieces):
            to.address.at(piece, WIDEST).write(words.values[4 * number : 4 * number + 4])

    @property
    def _pieces(self) -> list[Value]:
        """The pieces of a record that this thread copies. The last may lie past its end."""
        return [self._lane.thread + first for first in range(0, self._record.bytes // WIDEST, self._head.threads)]

    def narrow(self, op: TileOp, value: Registers, beside: _Operand | None = None) -> _Operand:
        fragments, (tiles, units), gains = self._tiles, self._parts(value), []
        for row, unit in enumerate(units):
            gain = fragments.row_gain([entry for tile in tiles for entry in tile[row]], unit)
            gains.append(
                gain.apply("minnumf", beside.gains[row] * _MOST_GAIN_RATIO) if beside and fragments.has_gains else gain
            )
        factors = [unit * gain for unit, gain in zip(units, gains, strict=True)]
        return _Operand([fragments.operand(by_row(tile, factors)) for tile in tiles], gains)

    def mma(self, op: TileOp, a: _Operand, b: Stage, sums: Registers | None = None) -> Registers:
        """Multiplies by the record's `factor`, whose tiles lie along k if `a` has as many, and else along the sums."""
        fragments, factor = self._tiles, op.require("factor", str)
        count, start = self._record.tiles(factor), b.address.plus(self._record.offset(factor))
        unit = b.address.plus(self._record.unit_offset(factor)).read(4)[0].bitcast(F32) if fragments.has_gains else 1
        units = [fragments.inverse(gain) * unit for gain in a.gains] if fragments.has_gains else self._ones
        tiles = [fragments.zeros()]
        if sums:
            tiles, old = self._parts(sums)
            factors = [before * fragments.inverse(after) for before, after in zip(old, units, strict=True)]
            tiles = [by_row(tile, factors) for tile in tiles]
        assert count == len(a.tiles) * len(tiles)
        others = self._read_ahead(start, count)
        for at in range(len(tiles)):
            for first in range(0, len(a.tiles), fragments.depth):
                own = a.tiles[first : first + fragments.depth]
                other = side_by_side(itertools.islice(others, len(own)))
                tiles[at] = fragments.multiply(side_by_side(own), other, tiles[at])
        return _registers(sums.name if sums else "sums", tiles, units)

    def _read_ahead(self, start: Address, count: int) -> Iterator[Tile]:
        """Reads several tiles at once. LLVM would read each just before its MMA, and a lone wave then waits for it."""
        at_once = _WORDS_AT_ONCE // self._tiles.operand_words
        for first in range(0, count, at_once):
            numbers = range(first, min(count, first + at_once))
            tiles = [self._tiles.read(start.plus(number * TILE_BYTES)) for number in numbers]
            self._lane.sched_barrier()
            yield from tiles

    def decay(self, op: TileOp, state: Registers, by: Stage) -> Registers:
        fragments, (tiles, units), start = (
            self._tiles,
            self._parts(state),
            by.address.plus(self._record.offset("decays")),
        )
        if self._record.decays == 1:
            factor = start.read(4)[0].bitcast(F32)
            return _registers(state.name, tiles, [unit * factor for unit in units])
        size, decayed = 4 * fragments.count, []
        for number, tile in enumerate(tiles):
            words = start.plus(4 * CHUNK * number).plus(fragments.first * 4, size).read(size)
            decayed.append(each(Value.__mul__, tile, [[word.bitcast(F32) for word in words]] * len(tile)))
        return _registers(state.name, decayed, units)

    def delta(self, op: TileOp, values: Registers, recalled: Registers) -> Registers:
        return _registers("deltas", [each(Value.__sub__, *self._plain(values), *self._plain(recalled))], self._ones)

    def emit(self, op: TileOp, results: Registers, index: Iteration) -> None:
        head, (tile,) = self._head, self._plain(results)
        for entry, token in enumerate(self._tokens(index.number)):
            for column, row in zip(self._columns, tile, strict=True):
                with self._lane.when((token < head.span.end) & head.has_column(column)):
                    head.emit(token, column, [row[entry]])

    def update(self, op: TileOp, state: Registers, to: str) -> None:
        tiles = self._plain(state)
        for row, own in enumerate(self._states):
            own.store([entry for tile in tiles for entry in tile[row]])

    def _tokens(self, chunk: Value) -> list[Value]:
        return [(self._head.span.start + chunk * CHUNK + position).named("token") for position in self._tiles.positions]

    def _parts(self, registers: Registers) -> tuple[list[Tile], Sequence[Value]]:
        """Returns the tiles and the units."""
        values, rows = registers.values, len(self._ones)
        if registers.name == "values":
            return self._tiles.split([self._head.floats("v", [word], 1)[0] for word in values]), self._ones
        return self._tiles.split(values[:-rows]), values[-rows:]

    def _plain(self, registers: Registers) -> list[Tile]:
        tiles, units = self._parts(registers)
        return [by_row(tile, units) for tile in tiles]


def _registers(name: str, tiles: Sequence[Tile], units: Sequence[Value]) -> Registers:
    return Registers(name, [*flat(*tiles), *units])
