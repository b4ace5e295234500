"""Finds the tokens and the state of a sequence, for the ops that take `ends` and `slots`."""

from __future__ import annotations

from dataclasses import dataclass

from wavesmith.ir.graph.module import Node, Tensor
from wavesmith.ir.lane.value import F32, I1, I32, Value
from wavesmith.lowering.to_lane.maps.elementwise import Elements, Elementwise
from wavesmith.runtime import expression
from wavesmith.runtime.expression import Expression


@dataclass(frozen=True)
class Span:
    """The tokens of one sequence, from `start` to before `end`."""

    sequence: Value
    batch: Value
    start: Value
    end: Value
    is_sequence: Value
    """This is false for the tokens after the last of some packed sequences."""


class Sequences:
    """The tokens after the last packed sequence count as one more. A strip is `length` tokens of one sequence."""

    def __init__(self, ops: Elementwise, node: Node, length: int = 1) -> None:
        self._ops, self._kernel, self._lane, self._length = ops, ops.kernel, ops.kernel.lane, length
        self._given, self._batch, self._tokens = node.named_operands, node.type.shape[0], node.type.shape[-2]
        self._ends = self._given.get("ends")

    @property
    def count(self) -> Expression:
        return expression.add(self._ends.type.shape[0], 1) if self._ends else self._batch

    @property
    def strips(self) -> Expression:
        return strips_of(self._given.get("ends"), self._batch, self._tokens, self._length)

    def has_strip(self, number: Value) -> Value:
        if self._ends:
            return number < self._strips_each + self._packed + 1
        return number < self._strips_each * self._kernel.size(self._batch)

    def span(self, sequence: Value) -> Span:
        lane = self._lane
        if not self._ends:
            return Span(sequence, sequence, lane.constant(0), self._kernel.size(self._tokens), lane.constant(1, I1))
        return Span(
            sequence, lane.constant(0), self._start(sequence), self._start(sequence + 1), sequence < self._packed
        )

    def first_strip(self, span: Span) -> Value:
        """Returns a sequence's first strip. For packed sequence n, that is n plus the whole strips before its start."""
        return span.start // self._length + span.sequence if self._ends else span.sequence * self._strips_each

    def strip(self, number: Value) -> tuple[Span, Value]:
        """Returns a strip's sequence and its first token, which may be past the end."""
        span = self.span(self._bisect(number) if self._ends else (number // self._strips_each).named("sequence"))
        return span, span.start + (number - self.first_strip(span)) * self._length

    def slot(self, span: Span) -> tuple[Value, Value]:
        """Returns the sequence's row of the state, and whether there is one."""
        size = self._kernel.size
        if (slots := self._given.get("slots")) is None:
            return span.sequence, span.is_sequence
        slot = self._entry(slots, span.sequence.at_most(size(slots.type.shape[0]) - 1)).named("slot")
        return slot, span.is_sequence & (slot >= 0) & (slot < size(self._given["state"].type.shape[0]))

    @property
    def _packed(self) -> Value:
        return self._kernel.size(self._given["ends"].type.shape[0])

    @property
    def _strips_each(self) -> Value:
        return ((self._kernel.size(self._tokens) + (self._length - 1)) // self._length).named("strips")

    def _start(self, sequence: Value) -> Value:
        tokens = self._kernel.size(self._tokens)
        end = self._entry(self._given["ends"], (sequence - 1).clamp(0, self._packed - 1)).clamp(0, tokens)
        return (sequence > self._packed).select(tokens, (sequence > 0).select(end, 0))

    def _bisect(self, number: Value) -> Value:
        lane = self._lane
        with lane.loop("bit", bits := _bit_length(self._packed), [lane.constant(0)], ["sequence"]) as search:
            guess = (search.carry[0] + (lane.constant(1) << bits - 1 - search.index)).at_most(self._packed)
            search.carry = [(number < self.first_strip(self.span(guess))).select(search.carry[0], guess)]
        return search.results[0]

    def _entry(self, ids: Tensor, index: Value) -> Value:
        here = Elements(self._ops, self._lane, self._lane.constant(0), index, 1, {}, {})
        return here.load(ids, here.row_at(ids, []))[0]


def strips_of(ends: Tensor | None, batch: Expression, tokens: Expression, length: int) -> Expression:
    """Counts the strips of a call. Some of those between packed sequences have no token."""
    each = expression.ceildiv(tokens, length)
    return expression.add(each, ends.type.shape[0], 1) if ends else expression.mul(batch, each)


def _bit_length(count: Value) -> Value:
    return count.like(count.constant.bit_length()) if count.constant else (count.to(F32).bitcast(I32) >> 23) - 126
