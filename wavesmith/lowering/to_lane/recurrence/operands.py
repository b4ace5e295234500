"""Reads the operands of one head of a linear_attention, and writes its results and its state."""

from __future__ import annotations

import math
from collections.abc import Sequence

from wavesmith.ir.lane.value import F32, I1, I32, I64, Value
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.maps.elementwise import Elements, Elementwise
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.lowering.to_lane.sequences import Sequences, Span
from wavesmith.planning.recurrence.view import Recurrence

_MOST_IN_A_LOAD = 8


class Head:
    """Loads are split from the conversion to f32, so that nothing waits for one that is issued early.

    Runs of `count` elements start at multiples of that. Past the end of a row, the last ones are loaded again.
    """

    def __init__(
        self, recurrence: Recurrence, ops: Elementwise, span: Span, number: Value, covered: tuple[int, int]
    ) -> None:
        """`covered` are the rows and the columns of the state that lanes take, which may be more than there are."""
        self.recurrence, self.span, self.number, self.lane = recurrence, span, number, ops.kernel.lane
        self.ops, self._given = ops, recurrence.node.named_operands
        self.threads = ops.kernel.threads
        self.has_spare_rows = covered[0] > recurrence.key_size
        self._has_spare_columns = covered[1] > recurrence.value_size

    def has_row(self, row: Value) -> Value:
        return row < self.recurrence.key_size if self.has_spare_rows else self.lane.constant(1, I1)

    def has_column(self, column: Value) -> Value:
        return column < self.recurrence.value_size if self._has_spare_columns else self.lane.constant(1, I1)

    def fetch(self, name: str, token: Value, first: Value, count: int) -> list[Value]:
        """Loads a run of a token's elements as they are stored. A gate with one element a token gives that."""
        tensor, place = self._given[name], self._place(name, token)
        if len(tensor.type.shape) == 3:
            here = self._at(token, 1)
            return here.stored(tensor, here.row_at(tensor, place[:2]))
        length = int(tensor.type.shape[3])
        piece = math.gcd(length, count, _MOST_IN_A_LOAD)
        starts = [first + at for at in range(0, count, piece)]
        if self._has_spare_columns if name == "v" else self.has_spare_rows:
            starts = [start.at_most(length - piece) for start in starts]
        pieces = (self._at(start, piece) for start in starts)
        return [word for here in pieces for word in here.stored(tensor, here.row_at(tensor, place))]

    def row(self, name: str, token: Value) -> Address:
        return self.ops.kernel.row_at(self.ops.buffers[self._given[name]], self._place(name, token))

    def _place(self, name: str, token: Value) -> list[Value]:
        sharers = self.recurrence.heads // int(self._given[name].type.shape[1])
        return [self.span.batch, self.number // sharers, token]

    def floats(self, name: str, words: Sequence[Value], count: int) -> list[Value]:
        """Converts what `fetch` gave."""
        type = self._given[name].type
        if len(type.shape) == 3:
            return numbers.widen(words, type.element)[:1] * count
        return [value for word in words for value in numbers.widen([word], type.element)[: count // len(words)]]

    def within_rows(self, values: Sequence[Value], first: Value) -> list[Value]:
        """Puts zeros for the elements of a query or a key that lie past its end."""
        piece = math.gcd(self.recurrence.key_size, len(values))
        return [self.has_row(first + at // piece * piece).select(value, 0) for at, value in enumerate(values)]

    def _at(self, column: Value, width: int) -> Elements:
        return Elements(self.ops, self.lane, self.lane.constant(0), column, width, {}, {})

    def emit(self, token: Value, column: Value, results: Sequence[Value]) -> None:
        """Applies the launch's epilogue to a token's results, and stores them."""
        ops, span = self.ops, self.span
        ops.statistics[self.recurrence.node.result] = [span.is_sequence.select(each, 0) for each in results]
        ops.compute(ops.kernel.row_number([span.batch, self.number, token], ops.shape[:-1]), column, len(results))


def shares(head: Head, rows: int, across: int) -> list[tuple[Value, Value, Value]]:
    """Deals a grid to the threads. Returns the row and the column of each of this one's cells, and if that exists."""
    lane, threads, cells = head.lane, head.threads, []
    for first in range(0, rows * across, threads):
        is_even, is_whole = threads % across == 0, first + threads <= rows * across
        cell, skipped = (lane.thread, first // across) if is_even else (lane.thread + first, 0)
        row = cell // across + skipped
        exists = lane.constant(1, I1) if is_whole else row < rows
        cells.append((row if is_whole else row.at_most(rows - 1), cell % across, exists))
    return cells


def state_line(recurrence: Recurrence, ops: Elementwise, slot: Value, head: Value, line: Value) -> Address:
    """Returns the address of a row of the state or, if that lies transposed, of a column."""
    start = ops.kernel.row_at(ops.buffers[recurrence.node.named_operands["state"]], [slot, head])
    return Address(start.lane, start.pointer + line.to(I64) * _line_stride(recurrence, ops), recurrence.state_alignment)


def _line_stride(recurrence: Recurrence, ops: Elementwise) -> Value:
    buffer = ops.buffers[recurrence.node.named_operands["state"]]
    column = buffer.view.column if buffer.view else None
    return ops.kernel.step(buffer.owner, column) if column else ops.kernel.stride(buffer, 2)


class State:
    """A lane's part of a head's state in memory: `width` columns, of the rows at `offsets` from `first`.

    The rows come in aligned runs of `run`, which a transposed state moves at once.
    """

    def __init__(
        self,
        head: Head,
        sequences: Sequences,
        first: Value,
        offsets: Sequence[int],
        run: int,
        column: Value,
        width: int,
    ) -> None:
        self._head, self._first, self._offsets, self._column, self._width = head, first, offsets, column, width
        self._slot, exists = sequences.slot(head.span)
        self._exists, self._is_transposed = exists & head.has_column(column), head.recurrence.is_transposed
        self._run = math.gcd(run, head.recurrence.key_size) if self._is_transposed else 1

    @property
    def _accesses(self) -> list[tuple[int, int, list[int]]]:
        """Each has the offsets of its first row and column, and the places of its elements among the lane's."""
        width, starts = self._width, list(enumerate(self._offsets))[:: self._run]
        if not self._is_transposed:
            return [(offset, 0, list(range(at * width, (at + 1) * width))) for at, offset in starts]
        rows = range(self._run)
        return [
            (offset, own, [(at + row) * width + own for row in rows]) for own in range(width) for at, offset in starts
        ]

    def load(self, is_wanted: Value | int = 1) -> list[Value]:
        """Returns the elements row by row, and zeros for those that do not exist or are not wanted."""
        head, lane, rows = self._head, self._head.lane, [self._first + offset for offset in self._offsets]

        def loaded() -> list[Value]:
            found: dict[int, Value] = {}
            for offset, column, places in self._accesses:
                row = self._first + offset
                row = row.at_most(head.recurrence.key_size - self._run) if head.has_spare_rows else row
                found.update(zip(places, self._address(row, column).read(4 * len(places)), strict=True))
            return [found[place].bitcast(F32) for place in sorted(found)]

        zeros, exists = [lane.constant(0, F32)] * (len(rows) * self._width), self._exists & is_wanted
        values = loaded() if exists.constant else lane.seldom(exists, loaded, zeros, "state")
        return [head.has_row(rows[at // self._width]).select(value, 0) for at, value in enumerate(values)]

    def store(self, values: Sequence[Value]) -> None:
        """Finds its addresses afresh, since LLVM would keep those of `load` in registers all through the loop."""
        head, lane, stride = self._head, self._head.lane, _line_stride(self._head.recurrence, self._head.ops)
        with lane.when(self._exists):
            address, line = self._address(lane.optimization_barrier(self._first.bitcast(F32)).bitcast(I32), 0), 0
            for offset, column, places in self._accesses:
                own, within = (column, 4 * offset) if self._is_transposed else (offset, 0)
                address, line = address.plus(stride * (own - line), address.alignment), own
                with lane.when(head.has_row(self._first + offset)):
                    address.plus(within).write([values[place].bitcast(I32) for place in places])

    def _address(self, row: Value, column: int) -> Address:
        head, own = self._head, self._column + column
        line = state_line(head.recurrence, head.ops, self._slot, head.number, own if self._is_transposed else row)
        return (
            line.plus(row * 4, 4 * self._run) if self._is_transposed else line.at(own // self._width, 4 * self._width)
        )
