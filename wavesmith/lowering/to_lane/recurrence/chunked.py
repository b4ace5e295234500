"""The second launch of the chunked form: a chunk in each iteration, on matrix instructions.

A wave holds 16 columns of the state, transposed, as its sums. So a row of a tile is a column of the state or of the
values. Only the results have a row for each token, so that a lane stores consecutive columns.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from wavesmith.ir.lane.value import F32, I1, Value
from wavesmith.ir.tile.program import TileOp
from wavesmith.lowering.to_lane.emitter import Emitter, Iteration, Registers, Stage
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.lowering.to_lane.recurrence.fragments import Fragments, Tile, by_column, by_row, each, flat, times
from wavesmith.lowering.to_lane.recurrence.operands import Head, State
from wavesmith.lowering.to_lane.recurrence.staging import Factors, QueriesAndKeys, Staging, Values
from wavesmith.lowering.to_lane.recurrence.summaries import Split, Summaries
from wavesmith.lowering.to_lane.sequences import Sequences
from wavesmith.planning.plans import RecurrencePlan
from wavesmith.planning.recurrence.layouts import BLOCKS, CHUNK, SIDE, TRIANGLE
from wavesmith.planning.recurrence.view import SUMMARIES

# The sums of the state take the gain of the values that are added to them, which is at most this many times their own.
_MOST_GAIN_RATIO = 2.0**20
# This brings a sum of a chunk's products of two operands, each under 2^15, back under that.
_PRODUCT_GAIN = 2.0**-15 / CHUNK
_WORDS_AT_ONCE = 16


@dataclass(frozen=True)
class _Sums:
    """Tiles of f32, whose entries are yet to be multiplied by `unit`."""

    tiles: Sequence[Tile]
    unit: Value
    is_product: bool = False
    """Whether they are the product of two operands, and so have a bound."""
    decay: Value | None = None
    """Of a state, the product of all the decays that it has had."""


@dataclass(frozen=True)
class _Operand:
    tile: Callable[[int], Tile]
    """Rounds a tile where it is first used, so that the registers need not hold all of them."""
    unit: Value


@dataclass(frozen=True)
class _Recalled:
    """The state times each block's queries and keys, with what each token's are yet to be multiplied by."""

    results: Sequence[Tile]
    result_units: Sequence[Sequence[Value]]
    values: Sequence[Tile]
    value_units: Sequence[Sequence[Value]]


class Chunked(Emitter):
    """The workgroup's columns start at `first`. The state is carried as its entries, its decay so far and its unit."""

    part: ClassVar[str | None] = None

    def __init__(
        self,
        head: Head,
        sequences: Sequences,
        first: Value,
        plan: RecurrencePlan,
        tiles: Fragments,
        records: Address,
        split: Split | None,
    ) -> None:
        lane, recurrence = head.lane, head.recurrence
        self._head, self._lane, self._tiles, self._record = head, lane, tiles, recurrence.record(plan)
        self._own = [lane.wave * SIDE + tiles.slot(row) for row in tiles.rows]
        self._column = (first + lane.wave * SIDE + tiles.first).named("column")
        self._one = lane.constant(1, F32)

        wave = first // SIDE + lane.wave
        self._summaries = Summaries(tiles, recurrence.summary(plan), split, wave) if split else None
        self._factors, rows = Factors(head, tiles, self._record, records), recurrence.key_rows(plan, self.part)
        self._values = Values(head, tiles, recurrence.value_rows(plan), first)
        self._keys = self._factors if plan.prepared else QueriesAndKeys(head, tiles, rows)
        self._stagings: dict[str, Staging] = {
            "factors": self._factors,
            "values": self._values,
            "queries_and_keys": self._keys,
        }

        # An instruction that reads whole matrices leaves DK in the order of the entries' positions.
        is_natural = not plan.prepared and not rows.has_transposed
        start, offsets = (tiles.start, tiles.offsets) if is_natural else (tiles.first, list(range(tiles.count)))
        run = sum(offset == at for at, offset in enumerate(offsets))
        offsets = [SIDE * tile + offset for tile in range(self._record.key_tiles) for offset in offsets]
        self._states = [State(head, sequences, start, offsets, run, first + column, 1) for column in self._own]

    @property
    def iterations(self) -> Value:
        return ((self._head.span.end - self._head.span.start + (CHUNK - 1)) // CHUNK).named("chunks")

    def _chunk(self, op: TileOp, index: Iteration) -> Value:
        return (index.number + op.number("ahead")).at_most(self.iterations - 1).named("chunk")

    def load(self, op: TileOp, source: str | Stage, index: Iteration | None = None) -> Registers | _Sums:
        if isinstance(source, Stage):
            return _Sums(self._values.read(source.address, self._own), self._one)
        if index is not None:
            return Registers(source, self._stagings[source].load(self._chunk(op, index)))
        return Registers(source, [*self._first_state(), self._one, self._one])

    def _first_state(self) -> list[Value]:
        return self._stored_state(self._summaries.split.count < 2 if self._summaries else 1)

    def _stored_state(self, is_wanted: Value | int) -> list[Value]:
        columns, count = [state.load(is_wanted) for state in self._states], self._tiles.count
        return flat(*([own[first : first + count] for own in columns] for first in range(0, len(columns[0]), count)))

    def resume(self, op: TileOp, state: Registers, summaries: str) -> Registers:
        assert self._summaries is not None
        return Registers(state.name, [*self._summaries.resume(state.values[:-2]), *state.values[-2:]])

    def write(self, op: TileOp, words: Registers, to: Stage) -> None:
        self._stagings[words.name].write(words.values, to.address)

    def copy(self, op: TileOp, source: str, index: Iteration, to: Stage) -> None:
        self._stagings[source].copy(self._chunk(op, index), to.address)

    def narrow(self, op: TileOp, value: Registers | _Sums, beside: _Operand | None = None) -> _Operand:
        tiles, sums = self._tiles, self._sums(value)
        gain = tiles.gain(flat(*sums.tiles), sums.unit) if not sums.is_product else self._one
        if beside and tiles.has_gains:
            gain = gain.apply("minnumf", tiles.inverse(beside.unit) * _MOST_GAIN_RATIO)
        factor, unit = sums.unit * gain, tiles.inverse(gain)
        if sums.is_product and tiles.has_gains:
            factor, unit = gain.like(_PRODUCT_GAIN), sums.unit * (1 / _PRODUCT_GAIN)
        return _Operand(functools.cache(lambda number: tiles.operand(times(sums.tiles[number], factor))), unit)

    def recall(self, op: TileOp, state: _Operand, by: Stage) -> _Recalled:
        tiles, count, has_beta = self._tiles, self._record.key_tiles, self._record.has_beta
        steps = [range(first, min(first + tiles.depth, count)) for first in range(0, count, tiles.depth)]
        factors = ["keys"] * has_beta + ["queries"] * (self.part != SUMMARIES)
        parts = [(factor, block) for factor in factors for block in range(BLOCKS)]
        order = [(factor, at * BLOCKS + block) for step in steps for factor, block in parts for at in step]
        operands, sums = self._read_ahead(by, order), dict.fromkeys(parts, tiles.zeros())
        for step, part in itertools.product(steps, parts):
            others, own = list(itertools.islice(operands, len(step))), [state.tile(at) for at in step]
            a, b = (own, others) if part[0] == "keys" else (others, own)
            sums[part] = tiles.accumulate(a, b, sums[part])
        q_unit, k_unit = (state.unit * self._factors.unit(by.address, factor) for factor in ("queries", "keys"))
        results, values = ([sums[part] for part in parts if part[0] == factor] for factor in ("queries", "keys"))
        return _Recalled(results, [[q_unit] * len(tiles.rows)] * BLOCKS, values, [[k_unit] * tiles.count] * BLOCKS)

    def _read_ahead(self, stage: Stage, order: Sequence[tuple[str, int]]) -> Iterator[Tile]:
        return self._tiles.read_ahead((self._keys.tile(stage.address, *which) for which in order), _WORDS_AT_ONCE)

    def decay(self, op: TileOp, value: Registers | _Sums | _Recalled, by: Stage) -> _Sums | _Recalled:
        factors, stage = self._factors, by.address
        if isinstance(value, _Recalled):
            rows = [[factors.decay_until(stage, block, row) for row in self._tiles.rows] for block in range(BLOCKS)]
            entries = [factors.by_entry(stage, "decays", block) for block in range(BLOCKS)]
            units = each(Value.__mul__, value.result_units, rows), each(Value.__mul__, value.value_units, entries)
            return replace(value, result_units=units[0], value_units=units[1])
        sums, part = self._sums(value), "remains" if op.get("over", str) == "after" else "decays"
        if part == "decays" and not self._record.decays_rows:
            whole = factors.decay_until(stage, BLOCKS - 1, self._lane.constant(SIDE - 1))
            return replace(sums, unit=sums.unit * whole, decay=sums.decay and sums.decay * whole)
        decayed = [by_column(tile, factors.by_entry(stage, part, at)) for at, tile in enumerate(sums.tiles)]
        return replace(sums, tiles=decayed)

    def delta(self, op: TileOp, values: _Sums, recalled: _Recalled) -> _Sums:
        missed = [
            each(lambda value, old, unit: (-old).fma(unit, value), given, known, [units] * len(given))
            for given, known, units in zip(values.tiles, recalled.values, recalled.value_units, strict=True)
        ]
        return replace(values, tiles=missed)

    def mma(
        self, op: TileOp, a: _Operand, b: Stage, sums: Registers | _Sums | _Recalled | None = None
    ) -> Registers | _Sums:
        """Multiplies a chunk's values by a `factor`."""
        tiles, factor = self._tiles, op.require("factor", str)
        own, unit = [a.tile(block) for block in range(BLOCKS)], a.unit * self._factors.unit(b.address, factor)
        if isinstance(sums, Registers | _Sums):
            return self._add_to_state(own, unit, b, self._sums(sums))
        rows = [
            [self._factors.tile(b.address, factor, TRIANGLE.index((later, earlier))) for earlier in range(later + 1)]
            for later in range(BLOCKS)
        ]
        if sums is None:
            return _Sums([tiles.accumulate(own[: len(row)], row) for row in rows], unit, is_product=True)
        recalled = (by_row(tile, units) for tile, units in zip(sums.results, sums.result_units, strict=True))
        if not tiles.has_gains:
            pairs = zip(rows, recalled, strict=True)
            return _Sums([tiles.accumulate(row, own[: len(row)], old) for row, old in pairs], unit)
        added = (tiles.accumulate(row, own[: len(row)]) for row in rows)
        both = zip(added, recalled, strict=True)
        return _Sums([each(lambda new, old: new.fma(unit, old), *pair) for pair in both], self._one)

    def _add_to_state(self, values: Sequence[Tile], unit: Value, stage: Stage, state: _Sums) -> Registers:
        """The sums first take the unit of the product, in the multiplication that also decays them."""
        tiles, ratio = self._tiles, state.unit * self._tiles.inverse(unit)
        keys = self._read_ahead(stage, [("transposed_keys", number) for number in range(BLOCKS * len(state.tiles))])
        new = [tiles.accumulate(values, list(itertools.islice(keys, BLOCKS)), times(old, ratio)) for old in state.tiles]
        for rows in new:
            # LLVM would sink these MMAs past the branches that store the results, and hold all their operands.
            self._lane.optimization_barrier(rows[0][0])
        return Registers("state", [*flat(*new), state.decay or self._one, unit if tiles.has_gains else self._one])

    def emit(self, op: TileOp, results: _Sums, index: Iteration) -> None:
        head, tiles = self._head, self._tiles
        width = math.gcd(tiles.count, head.recurrence.value_size)
        for block, tile in enumerate(results.tiles):
            for row, entries in zip(tiles.rows, times(tile, results.unit), strict=True):
                token = (head.span.start + index.number * CHUNK + block * SIDE + row).named("token")
                for first in range(0, tiles.count, width):
                    with self._lane.when((token < head.span.end) & head.has_column(self._column + first)):
                        head.emit(token, self._column + first, entries[first : first + width])

    def update(self, op: TileOp, state: Registers, to: str) -> None:
        sums, split = self._sums(state), self._summaries.split if self._summaries else None
        with self._lane.when(split.number + 1 >= split.count if split else self._lane.constant(1, I1)):
            for row, own in enumerate(self._states):
                own.store([entry * sums.unit for tile in sums.tiles for entry in tile[row]])

    def _sums(self, value: Registers | _Sums) -> _Sums:
        if isinstance(value, _Sums):
            return value
        *entries, decay, unit = value.values
        return _Sums(self._tiles.split(entries), unit, decay=decay)


class Summarizing(Chunked):
    """Takes a split's chunks with no queries and no results, for its summary."""

    part = SUMMARIES
    _summaries: Summaries

    def _first_state(self) -> list[Value]:
        return self._summaries.start(self._stored_state(self._summaries.split.number < 1))

    def delta(self, op: TileOp, values: _Sums, recalled: _Recalled) -> _Sums:
        own = [each(lambda value: self._summaries.has_values.select(value, 0), tile) for tile in values.tiles]
        return super().delta(op, replace(values, tiles=own), recalled)

    def update(self, op: TileOp, state: Registers, to: str) -> None:
        sums = self._sums(state)
        self._summaries.leave([times(tile, sums.unit) for tile in sums.tiles], sums.decay or self._one)
