"""Multiplies a chunk's queries, and with beta its keys, by its keys. A product is the tiles of `TRIANGLE`."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wavesmith.ir.lane.ops import distances_within
from wavesmith.ir.lane.value import F32, I32, Value
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.memory import WIDEST, Address
from wavesmith.lowering.to_lane.recurrence.fragments import Fragments, Tile, each, flat, largest, times, write_unit
from wavesmith.lowering.to_lane.recurrence.operands import Head
from wavesmith.planning.recurrence.layouts import BLOCKS, PIECE, SIDE, TILE_BYTES, TRIANGLE, Record

_MOST_AT_ONCE = 64
"""The elements of each row that are loaded before any is multiplied."""


def _grouped(tiles: Fragments, values: Sequence[Value]) -> list[list[Tile]]:
    split = tiles.split(values)
    return [split[first : first + len(TRIANGLE)] for first in range(0, len(split), len(TRIANGLE))]


def products_in_place(head: Head, tiles: Fragments, first: Value) -> list[list[Tile]]:
    """Loads q and k straight into operands. Past the end of the sequence, its last token is taken again."""
    lane, size, sides = head.lane, head.recurrence.key_size, "qk"[: 1 + head.recurrence.has_beta]
    step, words, each_load = math.gcd(size, _MOST_AT_ONCE), tiles.count // 2, SIDE * PIECE // tiles.count

    def operands(name: str, block: int, start: Value) -> list[Tile]:
        tokens = ((first + block * SIDE + row).at_most(head.span.end - 1) for row in tiles.rows)
        own = [head.row(name, token).at(start, 2 * step).at(tiles.first // tiles.count, WIDEST) for token in tokens]
        rows = [[word for at in range(0, step, each_load) for word in row.plus(2 * at).read(WIDEST)] for row in own]
        return [tiles.completed([row[at : at + words] for row in rows]) for at in range(0, len(rows[0]), words)]

    with lane.loop("part", size // step, flat(*[tiles.zeros()] * (len(sides) * len(TRIANGLE)))) as loop:
        loaded = {name: [operands(name, block, loop.index) for block in range(BLOCKS)] for name in "qk"}
        loop.carry = [
            entry
            for name, sums in zip(sides, _grouped(tiles, loop.carry), strict=True)
            for (later, earlier), old in zip(TRIANGLE, sums, strict=True)
            for entry in flat(tiles.accumulate(loaded[name][later], loaded["k"][earlier], old))
        ]
    return _grouped(tiles, loop.results)


@dataclass(frozen=True)
class _Scan:
    """Sums of log decays over a block's tokens: up to each with itself, after each, and of all."""

    until: Tile
    after: Tile
    total: Tile


class Preparation:
    """Also leaves q and k in the record, as operands with gains. A decay for each of DK goes into those:

    queries, keys       q[t] and k[t], decayed from the chunk's start
    transposed_keys     k[s], decayed to the chunk's end
    """

    def __init__(self, head: Head, tiles: Fragments, record: Record, first: Value, to: Address) -> None:
        self._head, self._tiles, self._lane, self._record = head, tiles, head.lane, record
        self._first, self._to = first, to

    def write(self) -> list[list[Tile]]:
        lane, tiles, record, gains = self._lane, self._tiles, self._record, self._gains()
        zeros = flat(*[tiles.zeros()] * ((1 + record.has_beta) * len(TRIANGLE)))
        with lane.loop("tile", record.key_tiles, zeros) as loop:
            loop.carry = self._take_tile(loop.index, gains, _grouped(tiles, loop.carry))
        for factor, gain in (("queries", gains[0]), ("keys", gains[1]), ("transposed_keys", gains[1])):
            write_unit(tiles, gain, self._to.plus(record.unit_offset(factor)), lane.id < 1)
        units = [tiles.inverse(gain) * tiles.inverse(gains[1]) for gain in gains]
        pairs = zip(_grouped(tiles, loop.results), units, strict=False)
        return [[times(tile, unit) for tile in product] for product, unit in pairs]

    def _take_tile(self, index: Value, gains: Sequence[Value], sums: list[list[Tile]]) -> list[Value]:
        """Takes 16 of DK, and returns the sums."""
        tiles, column = self._tiles, index * SIDE + self._tiles.first
        logs = [self._log_decays(block, column) for block in range(BLOCKS)]
        earlier, later = (self._total(each) for each in logs)
        for block, (before, beyond) in enumerate([(tiles.zeros(), later), (earlier, tiles.zeros())]):
            sides = [times(self._load(name, block, column), gain) for name, gain in zip("qk", gains, strict=True)]
            scan = self._add_within(sides, logs[block], sums, TRIANGLE.index((block, block)))
            self._write_operands(sides, each(Value.__add__, scan.until, before), index * BLOCKS + block)
            at_end = self._decayed(sides[1], each(Value.__add__, scan.after, beyond))
            self._write("transposed_keys", tiles.transposed(at_end), index * BLOCKS + block)
            if block == 0:
                keys = tiles.operand(self._decayed(sides[1], scan.after))
                continue
            for side, product in zip(sides, sums, strict=False):
                own = tiles.operand(self._decayed(side, scan.until))
                product[TRIANGLE.index((1, 0))] = tiles.multiply(own, keys, product[TRIANGLE.index((1, 0))])
        if self._record.decays_rows:
            decays = [numbers.exp(self._lane, log).bitcast(I32) for log in each(Value.__add__, earlier, later)[0]]
            with self._lane.when(tiles.rows[0] < 1):
                self._to.plus(self._record.offset("decays")).plus(column * 4, 4 * len(decays)).write(decays)
        return [entry for product in sums for entry in flat(*product)]

    def _load(self, name: str, block: int, column: Value) -> Tile:
        """Loads a tile with a row for each token, and zeros past the end of the sequence or of DK."""
        head, count, rows = self._head, self._tiles.count, []
        for token in ((self._first + block * SIDE + row).named("token") for row in self._tiles.rows):
            values = head.floats(name, head.fetch(name, token.at_most(head.span.end - 1), column, count), count)
            values = head.within_rows(values, column) if name in ("q", "k") else values
            rows.append([(token < head.span.end).select(value, 0) for value in values])
        return rows

    def _log_decays(self, block: int, column: Value) -> Tile:
        return self._load("log_decay", block, column) if self._record.decays_rows else self._tiles.zeros()

    def _decayed(self, tile: Tile, logs: Tile) -> Tile:
        if not self._record.decays_rows:
            return tile
        return each(lambda entry, log: entry * numbers.exp(self._lane, log), tile, logs)

    def _total(self, terms: Tile) -> Tile:
        for distance in distances_within(SIDE):
            terms = each(Value.__add__, terms, self._tiles.across_rows(terms, distance))
        return terms

    def _add_within(self, sides: Sequence[Tile], logs: Tile, sums: Sequence[list[Tile]], place: int) -> _Scan:
        """Adds the products within a block, as it scans down the rows by a butterfly.

        Two tokens lie in different halves of just one aligned run of tokens. So each length of run takes a product in
        which both are decayed to its middle.
        """
        tiles, scan = self._tiles, _Scan(logs, self._tiles.zeros(), logs)

        def add(operands: Sequence[Tile], keeps: Callable[[Value, Value], Value]) -> None:
            narrowed, mask = [tiles.operand(side) for side in operands], tiles.tile(keeps)
            for side, product in zip(narrowed, sums, strict=False):
                new = tiles.multiply(side, narrowed[1], product[place])
                # LLVM would otherwise hold the products of all the lengths, and select from them at the end.
                product[place] = each(self._lane.computed_here, each(Value.select, mask, new, product[place]))

        if not self._record.decays_rows:
            add(sides, Value.__ge__)
            return scan
        add(sides, lambda row, column: row.compare("==", column))
        for distance in distances_within(SIDE):
            to_middle = tiles.where_bit(distance, scan.until, scan.after)
            add([self._decayed(side, to_middle) for side in sides], _parted_at(distance))
            other = tiles.across_rows(scan.total, distance)
            scan = _Scan(
                tiles.where_bit(distance, each(Value.__add__, scan.until, other), scan.until),
                tiles.where_bit(distance, scan.after, each(Value.__add__, scan.after, other)),
                each(Value.__add__, scan.total, other),
            )
        return scan

    def _gains(self) -> list[Value]:
        """Returns the gains of q and k. They leave room for all that positive log decays can make them grow."""
        lane, tiles, zero = self._lane, self._tiles, self._lane.constant(0, F32)
        if not tiles.has_gains:
            return [zero.like(1)] * 2
        with lane.loop("tile", self._record.key_tiles, [zero, zero], ["q_peak", "k_peak"]) as loop:
            column, blocks = loop.index * SIDE + tiles.first, range(BLOCKS)
            logs = (self._log_decays(block, column) for block in blocks)
            growth = self._total(each(lambda *terms: sum((term.apply("maxnumf", 0) for term in terms), zero), *logs))
            grown = [[self._decayed(self._load(name, block, column), growth) for block in blocks] for name in "qk"]
            loop.carry = [largest([peak, *flat(*own)]) for peak, own in zip(loop.carry, grown, strict=True)]
        return [tiles.gain([peak]) for peak in loop.results]

    def _write_operands(self, sides: Sequence[Tile], logs: Tile, number: Value) -> None:
        for factor, side in zip(filter(self._record.tiles, ("queries", "keys")), sides, strict=False):
            self._write(factor, self._decayed(side, logs), number)

    def _write(self, factor: str, tile: Tile, number: Value) -> None:
        self._tiles.write(tile, self._to.plus(self._record.offset(factor)).at(number, TILE_BYTES))


def _parted_at(distance: int) -> Callable[[Value, Value], Value]:
    """Tests whether a later and an earlier token lie in the two halves of one run of twice `distance` tokens."""
    return lambda row, column: (row > column) & ((row ^ column) // distance).compare("==", 1)
