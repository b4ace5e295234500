"""Reads the operands of one head of a linear_attention, and writes its results and its state."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence

from wavesmith.ir.lane.value import F32, I1, I32, Value
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.maps.elementwise import Elements, Elementwise
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.lowering.to_lane.sequences import Sequences, Span
from wavesmith.planning.recurrence import Recurrence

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
        self._ops, self._given = ops, recurrence.node.named_operands
        self.threads = ops.kernel.threads
        self.has_spare_rows = covered[0] > recurrence.key_size
        self._has_spare_columns = covered[1] > recurrence.value_size

    def has_row(self, row: Value) -> Value:
        return row < self.recurrence.key_size if self.has_spare_rows else self.lane.constant(1, I1)

    def has_column(self, column: Value) -> Value:
        return column < self.recurrence.value_size if self._has_spare_columns else self.lane.constant(1, I1)

    @property
    def state_stride(self) -> Value:
        return self._ops.kernel.stride(self._ops.buffers[self._given["state"]], 2)

    def state_row(self, slot: Value, row: Value) -> Address:
        return self._ops.kernel.row_at(self._ops.buffers[self._given["state"]], [slot, self.number, row])

    def fetch(self, name: str, token: Value, first: Value, count: int) -> list[Value]:
        """Loads a run of a token's elements as they are stored. A gate with one element a token gives that."""
        tensor = self._given[name]
        head = self.number // (self.recurrence.heads // int(tensor.type.shape[1]))
        place = [self.span.batch, head, token]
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
        return Elements(self._ops, self.lane, self.lane.constant(0), column, width, {}, {})

    def emit(self, token: Value, column: Value, results: Sequence[Value]) -> None:
        """Applies the launch's epilogue to a token's results, and stores them."""
        ops, span = self._ops, self.span
        ops.statistics[self.recurrence.node.result] = [span.is_sequence.select(each, 0) for each in results]
        ops.compute(ops.kernel.row_number([span.batch, self.number, token], ops.shape[:-1]), column, len(results))


class State:
    """A lane's part of a head's state in memory: `width` columns, of the rows at `offsets` from `first`."""

    def __init__(
        self, head: Head, sequences: Sequences, first: Value, offsets: Sequence[int], column: Value, width: int
    ) -> None:
        self._head, self._first, self._offsets, self._column, self._width = head, first, offsets, column, width
        self._slot, exists = sequences.slot(head.span)
        self._exists = exists & head.has_column(column)

    def load(self) -> list[Value]:
        """Returns the elements row by row, and zeros for those that do not exist."""
        head, lane, rows = self._head, self._head.lane, [self._first + offset for offset in self._offsets]

        def loaded() -> list[Value]:
            inside = (row.at_most(head.recurrence.key_size - 1) if head.has_spare_rows else row for row in rows)
            return [word.bitcast(F32) for row in inside for word in self._address(row).read(4 * self._width)]

        zeros = [lane.constant(0, F32)] * (len(rows) * self._width)
        values = loaded() if self._exists.constant else lane.seldom(self._exists, loaded, zeros, "state")
        return [head.has_row(rows[at // self._width]).select(value, 0) for at, value in enumerate(values)]

    def store(self, values: Sequence[Value]) -> None:
        """Finds its addresses afresh, since LLVM would keep those of `load` in registers all through the loop."""
        head, lane, width = self._head, self._head.lane, self._width
        with lane.when(self._exists):
            address = self._address(lane.optimization_barrier(self._first.bitcast(F32)).bitcast(I32))
            for at, (before, offset) in enumerate(itertools.pairwise([0, *self._offsets])):
                address = address.plus(head.state_stride * (offset - before), address.alignment)
                with lane.when(head.has_row(self._first + offset)):
                    address.write([each.bitcast(I32) for each in values[at * width : (at + 1) * width]])

    def _address(self, row: Value) -> Address:
        return self._head.state_row(self._slot, row).at(self._column // self._width, 4 * self._width)
