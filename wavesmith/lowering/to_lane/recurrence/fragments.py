"""Tiles of 16 x 16 in the layout of a matrix instruction's sums, in which a product is also the next one's operand.

A lane holds one or two rows of a tile, and the same few entries of each. The order along k is free, as long as both
operands have the same, so packing a row's entries in pairs makes an operand for either side.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence

from wavesmith.ir.lane.ops import Lane, distances_within
from wavesmith.ir.lane.value import F32, I1, I32, Value
from wavesmith.lowering.to_lane import numbers, subnormals
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.planning.recurrence.layouts import SIDE, TILE_BYTES
from wavesmith.targets.instruction import Matrix, ranks

Tile = Sequence[Sequence[Value]]
"""For each of a lane's rows, its entries as f32, or its words as an operand."""
# A gain is at most 2^40, so that the product of two, times an operand's range, stays within f32.
_LEAST_PEAK = 2.0**-26
_CHAINS = 4


def each(function: Callable[..., Value], *tiles: Tile) -> Tile:
    """Applies a function to the entries that several tiles have in the same place."""
    return [[function(*entries) for entries in zip(*rows, strict=True)] for rows in zip(*tiles, strict=True)]


class Fragments:
    def __init__(self, lane: Lane, matrix: Matrix) -> None:
        self.lane, self._matrix = lane, matrix
        layout, down, along = matrix.accumulator, matrix.weight_axis, matrix.token_axis
        self._row_offsets = sorted(set(layout.by_element(down)))
        self.rows = [lane.lookup(layout.by_lane(down), lane.id) + offset for offset in self._row_offsets]
        """The number of each of this lane's rows."""
        own = sorted(set(layout.by_element(along)))
        self.offsets = [first + offset for first in range(0, SIDE, matrix.tokens) for offset in own]
        self._starts, self.start = layout.by_lane(along), lane.lookup(layout.by_lane(along), lane.id)
        self.positions = [self.start + offset for offset in self.offsets]
        """The column of each of a row's entries."""
        self.count = len(self.offsets)
        self.first = lane.lookup(ranks(self._starts), lane.id) * self.count
        """Where the order of columns is free, as along DK, a lane's entries stand for consecutive ones from this."""
        in_turn = [start + offset for start in sorted(set(self._starts)) for offset in self.offsets]
        self._slots = [in_turn.index(position) for position in range(SIDE)]
        self._lanes = list(zip(layout.by_lane(down), self._starts, strict=True))
        self._down = {int(step[1:]): 1 << bit for bit, step in enumerate(layout.lane) if step[0] == down}
        self._places = list(zip(ranks(layout.by_element(down)), ranks(layout.by_element(along)), strict=True))
        self.depth = matrix.k // SIDE
        """The tiles along k that one instruction takes."""
        self.operand_words = matrix.weights.elements // 2 // self.depth
        self.has_gains = matrix.operand == "f16"
        """Whether operands are scaled by powers of two, since f16 lacks the range of f32."""

    def tile(self, entry: Callable[[Value, Value], Value]) -> Tile:
        """Makes a tile from a function of the row and the column."""
        return [[entry(row, column) for column in self.positions] for row in self.rows]

    def zeros(self) -> Tile:
        return self.tile(lambda *_: self.lane.constant(0, F32))

    def diagonal(self, value: Value) -> Tile:
        return self.tile(lambda row, column: row.compare("==", column).select(value, 0))

    def transposed(self, tile: Tile) -> Tile:
        """Rounds a tile, and transposes it by a product with the identity."""
        return self.accumulate([self.operand(self.diagonal(self.lane.constant(1, F32)))], [self.operand(tile)])

    def split(self, values: Sequence[Value]) -> list[Tile]:
        """Groups a flat list into tiles."""
        rows = [values[first : first + self.count] for first in range(0, len(values), self.count)]
        return [rows[first : first + len(self.rows)] for first in range(0, len(rows), len(self.rows))]

    def slot(self, position: Value) -> Value:
        """Returns which of 16 consecutive elements a position stands for, if a lane's entries are to be consecutive."""
        return self.lane.lookup(self._slots, position)

    def position(self, slot: Value) -> Value:
        return self.lane.lookup([self._slots.index(each) for each in range(SIDE)], slot)

    def across_rows(self, tile: Tile, distance: int) -> Tile:
        """Gives each row the entries of the one whose number differs in the bit `distance`."""
        if distance in self._down:
            return each(lambda entry: self.lane.across(entry, self._down[distance]), tile)
        return [tile[self._row_offsets.index(offset ^ distance)] for offset in self._row_offsets]

    def where_bit(self, distance: int, then: Tile, otherwise: Tile) -> Tile:
        """Takes from `then` the rows whose number has the bit `distance`."""
        bits = [(row & distance).compare("!=", 0) for row in self.rows]
        if distance not in self._down:
            bits = [self.lane.constant(bool(offset & distance), I1) for offset in self._row_offsets]
        return each(Value.select, [[bit] * len(row) for bit, row in zip(bits, then, strict=True)], then, otherwise)

    def gain(self, entries: Sequence[Value], unit: Value | float = 1, lanes: int | None = None) -> Value:
        """Returns one gain for the entries, times `unit`, of all the lanes or of each group of `lanes`."""
        if not self.has_gains:
            return self.lane.constant(1, F32)
        distances = distances_within(lanes or self.lane.wave_size)
        peak = self.lane.combine(largest(entries), distances, lambda a, b: a.apply("maxnumf", b)) * unit
        return subnormals.gain_into_f16((peak + _LEAST_PEAK).bitcast(I32))

    def inverse(self, gain: Value) -> Value:
        return subnormals.inverse(gain) if self.has_gains else gain

    def packed(self, tile: Tile) -> Tile:
        narrow = numbers.narrow_singly if self.has_gains and self.lane.target.mixes_f16 else numbers.narrow_quickly
        return [narrow(self.lane, row, self._matrix.operand) for row in tile]

    def operand(self, tile: Tile) -> Tile:
        return self.completed(self.packed(tile))

    def completed(self, words: Tile) -> Tile:
        """Where both halves of a wave must hold whole rows of an operand, they trade their words."""
        if not (distance := self._matrix.repeat_distance):
            return words
        forms = [f"{half}_{distance}" for half in ("lower", "upper")]
        return [[self.lane.exchange(word, form) for form in forms for word in row] for row in words]

    def write(self, tile: Tile, to: Address) -> None:
        words = [word for row in self.packed(tile) for word in row]
        to.at(self.lane.id, 4 * len(words)).write(words)

    def write_row(self, row: Value, entries: Sequence[Value], to: Address) -> None:
        """Writes a whole row that one lane holds, where `write` would leave it."""
        size, part = TILE_BYTES // self.lane.wave_size, 2 * self.count
        places = {
            first + offset: size * number + part * rank
            for number, (first, start) in enumerate(self._lanes)
            for rank, offset in enumerate(self._row_offsets)
            if start == 0
        }
        own = to.plus(self.lane.lookup([places[each] for each in range(SIDE)], row), part)
        for start in sorted(set(self._starts)):
            (words,) = self.packed([[entries[start + offset] for offset in self.offsets]])
            own.plus(size * self._lanes.index((0, start))).write(words)

    def read_rows(self, rows: Sequence[Address]) -> Tile:
        """Reads as an operand 16 consecutive elements from the start of each of this lane's rows."""
        if self._matrix.repeat_distance:
            return [row.read(2 * SIDE) for row in rows]
        return [row.plus(self.first * 2, 2 * self.count).read(2 * self.count) for row in rows]

    def read(self, source: Address) -> Tile:
        """Reads as an operand what `write` left."""
        lane, size, distance = self.lane, TILE_BYTES // self.lane.wave_size, self._matrix.repeat_distance
        writers = [lane.id % distance, lane.id % distance + distance] if distance else [lane.id]
        words = [word for writer in writers for word in source.at(writer, size).read(size)]
        length = len(words) // len(self.rows)
        return [words[first : first + length] for first in range(0, len(words), length)]

    def read_ahead(self, reads: Iterator[Tile], words: int) -> Iterator[Tile]:
        """Keeps about `words` words of operands in flight. LLVM would read each just before its MMA, or all first."""
        earlier: list[Tile] = []
        while later := list(itertools.islice(reads, max(words // self.operand_words, 1))):
            self.lane.sched_barrier()
            yield from earlier
            earlier = later
        yield from earlier

    def multiply(self, a: Tile, b: Tile, sums: Tile) -> Tile:
        """Adds a bᵀ to the sums. Operands may be up to `depth` tiles side by side, and are filled up with zeros."""
        spare = [self.lane.constant(0)] * (self._matrix.k_per_lane // 2 - len(a[0]))
        a, b = ([[*row, *spare] for row in side] for side in (a, b))
        matrix, new, width = self._matrix, [list(row) for row in sums], self.count * self._matrix.tokens // SIDE
        own = [a[row][k // 2] for row, k in matrix.weight_sources[::2]]
        for step, other in enumerate(b):
            places = [(row, step * width + entry) for row, entry in self._places]
            before = self.lane.vector([sums[row][entry] for row, entry in places])
            for (row, entry), value in zip(places, self.lane.mma(matrix, own, other, before).entries(), strict=True):
                new[row][entry] = value
        return new

    def accumulate(self, a: Sequence[Tile], b: Sequence[Tile], sums: Tile | None = None) -> Tile:
        """Adds the products of pairs of operands, as many at once as the instruction takes."""
        sums = sums or self.zeros()
        for first in range(0, len(a), self.depth):
            left, right = (side_by_side(side[first : first + self.depth]) for side in (a, b))
            sums = self.multiply(left, right, sums)
        return sums


def write_unit(tiles: Fragments, gain: Value, to: Address, is_writer: Value) -> None:
    if tiles.has_gains:
        with tiles.lane.when(is_writer):
            to.write([tiles.inverse(gain).bitcast(I32)])


def largest(entries: Sequence[Value]) -> Value:
    """Several short chains run side by side."""

    def of(sizes: Sequence[Value]) -> Value:
        return functools.reduce(lambda a, b: a.apply("maxnumf", b), sizes)

    return of([of([entry.math("absf") for entry in entries[at::_CHAINS]]) for at in range(min(_CHAINS, len(entries)))])


def side_by_side(tiles: Iterable[Tile]) -> Tile:
    return [[entry for row in rows for entry in row] for rows in zip(*tiles, strict=True)]


def flat(*tiles: Tile) -> list[Value]:
    return [entry for tile in tiles for row in tile for entry in row]


def by_row(tile: Tile, factors: Sequence[Value]) -> Tile:
    return [[entry * factor for entry in row] for row, factor in zip(tile, factors, strict=True)]


def times(tile: Tile, factor: Value) -> Tile:
    return by_row(tile, [factor] * len(tile))


def by_column(tile: Tile, factors: Sequence[Value]) -> Tile:
    return each(Value.__mul__, tile, [factors] * len(tile))
