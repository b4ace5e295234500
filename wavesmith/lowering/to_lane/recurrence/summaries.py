"""Splits of a sequence, which run side by side where too few sequences and heads would leave a chip idle.

A run of tokens takes a state S to decay S + N S + L. A launch of its own works out that summary for every split but the
last: L by starting from zeros, and N by starting from the identity with values of zero. Without beta, N is zero. The
first split starts from the true state, so its L is all that counts. Only N and the S that it multiplies are rounded,
so what a state keeps for long stays in f32.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wavesmith.ir.lane.value import F32, I32, Value
from wavesmith.lowering.to_lane.memory import WIDEST, Address
from wavesmith.lowering.to_lane.recurrence.fragments import Fragments, Tile, each, flat, largest, times, write_unit
from wavesmith.planning.recurrence.layouts import TILE_BYTES, Summary

_OTHER_REGISTERS = 110


@dataclass(frozen=True)
class Split:
    number: Value
    count: Value
    """The splits of this sequence."""
    summaries: Address
    """One for each split of this sequence and head. The last holds the first state, which that split overwrites."""


class Summaries:
    """One wave's part. The waves of a head are numbered through the state's columns, and then those of N."""

    def __init__(self, tiles: Fragments, layout: Summary, split: Split, wave: Value) -> None:
        self._tiles, self._lane, self._layout, self.split, self._wave = tiles, tiles.lane, layout, split, wave
        self.has_values = wave < layout.value_waves

    def _at(self, number: Value) -> Address:
        return self.split.summaries.at(number, self._layout.bytes)

    def _pieces(self, number: Value) -> list[Address]:
        size, at_once = self._layout.wave_bytes, WIDEST * self._lane.wave_size
        own = self._at(number).at(self._wave, size).at(self._lane.id, WIDEST)
        return [own.plus(offset) for offset in range(0, size, at_once)]

    def _write(self, number: Value, entries: Sequence[Value]) -> None:
        for at, piece in enumerate(self._pieces(number)):
            piece.write([entry.bitcast(I32) for entry in entries[4 * at : 4 * at + 4]])

    def _identity(self, value: Value) -> list[Tile]:
        own, tiles = self._wave - self._layout.value_waves, self._tiles
        return [tiles.diagonal(own.compare("==", at).select(value, 0)) for at in range(self._layout.key_tiles)]

    def start(self, state: Sequence[Value]) -> list[Value]:
        """Takes the true state in the first split, and zeros elsewhere. Returns what the summary starts from."""
        with self._lane.when((self.split.number < 1) & self.has_values):
            self._write(self.split.count - 1, state)
        if not self._layout.has_beta:
            return list(state)
        return list(map(Value.__add__, state, flat(*self._identity(self._lane.constant(1, F32)))))

    def leave(self, state: Sequence[Tile], decay: Value) -> None:
        lane, tiles, layout, to = self._lane, self._tiles, self._layout, self._at(self.split.number)
        with lane.when(self.has_values):
            self._write(self.split.number, flat(*state))
            with lane.when((self._wave < 1) & (lane.id < 1)):
                to.plus(layout.decay_offset).write([decay.bitcast(I32)])
        if not layout.has_beta:
            return
        own = self._wave - layout.value_waves
        with lane.when((own >= 0) & (own < layout.key_tiles)):
            rest = [each(Value.__sub__, *pair) for pair in zip(state, self._identity(decay), strict=True)]
            gain, start = tiles.gain(flat(*rest)), to.plus(layout.matrix_offset).at(own, TILE_BYTES)
            for at, tile in enumerate(rest):
                tiles.write(tiles.transposed(times(tile, gain)), start.plus(at * layout.key_tiles * TILE_BYTES))
            write_unit(tiles, gain, to.plus(layout.units_offset).at(own, 4), lane.id < 1)

    def resume(self, state: Sequence[Value]) -> list[Value]:
        """Returns the state before this split. `state` is the true one if the sequence has no other split."""
        lane, split = self._lane, self.split
        first = (split.number < 1).select(split.count - 1, 0)
        state = lane.seldom(split.count > 1, lambda: _read(self._pieces(first)), state, "state")
        with lane.loop("split", (split.number - 1).at_least(0), state, ["state"] * len(state)) as loop:
            loop.carry = self._through(loop.index + 1, loop.carry)
        return loop.results

    def _through(self, number: Value, state: Sequence[Value]) -> list[Value]:
        tiles, layout, summary = self._tiles, self._layout, self._at(number)
        decay = summary.plus(layout.decay_offset).read(4)[0].bitcast(F32)
        if not layout.has_beta:
            return [old.fma(decay, added) for old, added in zip(state, _read(self._pieces(number)), strict=True)]
        olds, units = tiles.split(state), [decay.like(1)] * layout.key_tiles
        if tiles.has_gains:
            units = [word.bitcast(F32) for word in summary.plus(layout.units_offset).read(4 * layout.key_tiles)]
        gain = tiles.gain([largest(flat(old)) * unit for old, unit in zip(olds, units, strict=True)])
        operands = [tiles.operand(times(old, unit * gain)) for old, unit in zip(olds, units, strict=True)]
        unit, new = tiles.inverse(gain), list[Value]()
        spare = (self._lane.target.registers.per_wave - _OTHER_REGISTERS - len(state) - len(flat(*operands))) // 2
        reads = tiles.read_ahead(self._by_row(number), spare)
        for old in olds:
            added, moved = next(reads), tiles.zeros()
            for first in range(0, len(operands), tiles.depth):
                own = operands[first : first + tiles.depth]
                moved = tiles.accumulate(own, list(itertools.islice(reads, len(own))), moved)
            entries = flat(each(lambda a, b, c: a.fma(unit, b.fma(decay, c)), moved, old, added))
            new += map(self._lane.computed_here, entries)
        return new

    def _by_row(self, number: Value) -> Iterator[Tile]:
        """Reads each tile of L, followed by that row of N's tiles."""
        layout, pieces = self._layout, self._pieces(number)
        each_tile, matrix = len(pieces) // layout.key_tiles, self._at(number).plus(layout.matrix_offset)
        for row in range(layout.key_tiles):
            yield from self._tiles.split(_read(pieces[row * each_tile : (row + 1) * each_tile]))
            for column in range(layout.key_tiles):
                yield self._tiles.read(matrix.plus((row * layout.key_tiles + column) * TILE_BYTES))


def _read(pieces: Sequence[Address]) -> list[Value]:
    return [word.bitcast(F32) for piece in pieces for word in piece.read(WIDEST)]
