"""The recurrent form: one token in each iteration, in f32 on the vector unit."""

from __future__ import annotations

import math
from collections.abc import Sequence

from wavesmith.ir.lane.ops import distances_within
from wavesmith.ir.lane.value import Value
from wavesmith.ir.tile.program import TileOp
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.emitter import Emitter, Iteration, Registers
from wavesmith.lowering.to_lane.memory import WIDEST
from wavesmith.lowering.to_lane.recurrence.operands import Head, State
from wavesmith.lowering.to_lane.sequences import Sequences
from wavesmith.planning.plans import RecurrencePlan
from wavesmith.planning.recurrence.view import OPERANDS


class Recurrent(Emitter):
    """A lane holds some rows of `width` columns of the state. The workgroup starts at column `first`.

    The rows are consecutive, and neighbouring lanes take adjacent columns. If the state lies transposed, neighbouring
    lanes share their columns instead, and take short runs of rows in turn. Either way, their accesses coalesce.
    """

    def __init__(self, head: Head, sequences: Sequences, first: Value, plan: RecurrencePlan) -> None:
        lane, recurrence, across = head.lane, head.recurrence, plan.column_lanes
        self._head, self._lane, self._width, self._sharers = head, lane, plan.width, lane.wave_size // across
        self._count = self._run = recurrence.rows_per_lane(plan)
        if recurrence.is_transposed:
            self._run = math.gcd(self._count, WIDEST // 4)
        self._share, own, step = lane.id // across, lane.id % across, across
        if recurrence.is_transposed or plan.staged_tokens:
            self._share, own, step = lane.id % self._sharers, lane.id // self._sharers, 1
        self._distances = [step * each for each in distances_within(self._sharers)]
        self._own = lane.wave * across + own
        self._column, row = (
            (first + self._own * plan.width).named("column"),
            (self._share * self._run).named("first_row"),
        )
        starts = range(0, self._count * self._sharers, self._run * self._sharers)
        self._rows, offsets = (
            [row + start for start in starts],
            [start + at for start in starts for at in range(self._run)],
        )
        self._state = State(head, sequences, row, offsets, self._run, self._column, plan.width)

    @property
    def iterations(self) -> Value:
        return self._head.span.end - self._head.span.start

    def load(self, op: TileOp, source: str, index: Iteration | None = None) -> Registers:
        if index is None:
            return Registers(source, self._state.load())
        span = self._head.span
        token = (span.start + index.number + op.number("ahead")).at_most(span.end - 1).named("token")
        runs = [(self._column, self._width)] if source == "values" else [(row, self._run) for row in self._rows]
        is_single = source == "betas" or (source == "decays" and self._head.recurrence.decays == 1)
        fetched = (self._head.fetch(OPERANDS[source], token, *run) for run in runs[: 1 if is_single else None])
        return Registers(source, [word for words in fetched for word in words])

    def decay(self, op: TileOp, state: Registers, by: Registers) -> Registers:
        return self._decayed(state, [numbers.exp(self._lane, each).named("decay") for each in self._floats(by)])

    def _decayed(self, state: Registers, factors: Sequence[Value]) -> Registers:
        return Registers(state.name, [value * factors[at // self._width] for at, value in enumerate(state.values)])

    def recall(self, op: TileOp, state: Registers, by: Registers) -> Registers:
        (first, *rest), width = self._floats(by), self._width
        sums = [value * first for value in state.values[:width]]
        for at, value in enumerate(state.values[width:]):
            sums[at % width] = value.fma(rest[at // width], sums[at % width])
        return Registers("sums", sums)

    def reduce(self, op: TileOp, sums: Registers) -> Registers:
        return Registers("sums", [self._lane.combine(each, self._distances, Value.__add__) for each in sums.values])

    def delta(self, op: TileOp, values: Registers, recalled: Registers, betas: Registers) -> Registers:
        beta, pairs = self._floats(betas)[0], zip(self._floats(values), recalled.values, strict=True)
        return Registers("deltas", [((value - old) * beta).named("delta") for value, old in pairs])

    def outer(self, op: TileOp, keys: Registers, values: Registers, state: Registers) -> Registers:
        rows, columns, width = self._floats(keys), self._floats(values), self._width
        new = [rows[at // width].fma(columns[at % width], old) for at, old in enumerate(state.values)]
        return Registers(state.name, new)

    def emit(self, op: TileOp, results: Registers, index: Iteration) -> None:
        with self._lane.when((self._share < 1) & self._head.has_column(self._column)):
            self._head.emit(self._head.span.start + index.number, self._column, results.values)

    def update(self, op: TileOp, state: Registers, to: str) -> None:
        self._state.store(state.values)

    def _floats(self, tile: Registers) -> list[Value]:
        if tile.name not in OPERANDS:
            return list(tile.values)
        count = self._width if tile.name == "values" else self._count
        values = self._head.floats(OPERANDS[tile.name], tile.values, count)
        if tile.name not in ("queries", "keys"):
            return values
        runs = ((values[at * self._run : (at + 1) * self._run], row) for at, row in enumerate(self._rows))
        return [value for run in runs for value in self._head.within_rows(*run)]
