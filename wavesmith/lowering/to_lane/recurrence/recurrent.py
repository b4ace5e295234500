"""The recurrent form: one token in each iteration, in f32 on the vector unit."""

from __future__ import annotations

from wavesmith.ir.lane.ops import distances_within
from wavesmith.ir.lane.value import Value
from wavesmith.ir.tile.program import TileOp
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.emitter import Emitter, Iteration, Registers
from wavesmith.lowering.to_lane.recurrence.operands import Head, State
from wavesmith.lowering.to_lane.sequences import Sequences
from wavesmith.lowering.to_tile.recurrence import OPERANDS
from wavesmith.planning.recurrence import COLUMN_LANES


class Recurrent(Emitter):
    """A lane holds consecutive rows of `width` columns of the state. A wave starts at `first_column`."""

    def __init__(self, head: Head, sequences: Sequences, first_column: Value, width: int) -> None:
        self._head, self._lane, self._width = head, head.lane, width
        self._count = head.recurrence.rows_per_lane
        self._row = (head.lane.id // COLUMN_LANES * self._count).named("first_row")
        self._column = (first_column + head.lane.id % COLUMN_LANES * width).named("column")
        self._state = State(head, sequences, self._row, range(self._count), self._column, width)

    @property
    def iterations(self) -> Value:
        return self._head.span.end - self._head.span.start

    def load(self, op: TileOp, source: str, index: Iteration | None = None) -> Registers:
        if index is None:
            return Registers(source, self._state.load())
        span = self._head.span
        token = (span.start + index.number + op.number("ahead")).at_most(span.end - 1).named("token")
        run = (self._column, self._width) if source == "values" else (self._row, self._count)
        return Registers(source, self._head.fetch(OPERANDS[source], token, *run))

    def decay(self, op: TileOp, state: Registers, by: Registers) -> Registers:
        factors = [numbers.exp(self._lane, each).named("decay") for each in self._floats(by)]
        return Registers(state.name, [value * factors[at // self._width] for at, value in enumerate(state.values)])

    def recall(self, op: TileOp, state: Registers, by: Registers) -> Registers:
        (first, *rest), width = self._floats(by), self._width
        sums = [value * first for value in state.values[:width]]
        for at, value in enumerate(state.values[width:]):
            sums[at % width] = value.fma(rest[at // width], sums[at % width])
        return Registers("sums", sums)

    def reduce(self, op: TileOp, sums: Registers) -> Registers:
        distances = [each for each in distances_within(self._lane.wave_size) if each >= COLUMN_LANES]
        return Registers("sums", [self._lane.combine(each, distances, Value.__add__) for each in sums.values])

    def delta(self, op: TileOp, values: Registers, recalled: Registers, betas: Registers) -> Registers:
        beta, pairs = self._floats(betas)[0], zip(self._floats(values), recalled.values, strict=True)
        return Registers("deltas", [((value - old) * beta).named("delta") for value, old in pairs])

    def outer(self, op: TileOp, keys: Registers, values: Registers, state: Registers) -> Registers:
        rows, columns, width = self._floats(keys), self._floats(values), self._width
        new = [rows[at // width].fma(columns[at % width], old) for at, old in enumerate(state.values)]
        return Registers(state.name, new)

    def emit(self, op: TileOp, results: Registers, index: Iteration) -> None:
        with self._lane.when((self._lane.id < COLUMN_LANES) & self._head.has_column(self._column)):
            self._head.emit(self._head.span.start + index.number, self._column, results.values)

    def update(self, op: TileOp, state: Registers, to: str) -> None:
        self._state.store(state.values)

    def _floats(self, tile: Registers) -> list[Value]:
        if tile.name not in OPERANDS:
            return list(tile.values)
        count = self._width if tile.name == "values" else self._count
        values = self._head.floats(OPERANDS[tile.name], tile.values, count)
        return self._head.within_rows(values, self._row) if tile.name in ("queries", "keys") else values
