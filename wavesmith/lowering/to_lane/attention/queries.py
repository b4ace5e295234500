"""Loads a lane's part of its queries as MMA operands, rounding those that come as f32."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass

from wavesmith.ir.lane.value import F32, I32, Value
from wavesmith.lowering.to_lane import numbers, subnormals
from wavesmith.lowering.to_lane.attention.chunks import by_lane
from wavesmith.lowering.to_lane.attention.softmax import Softmax, larger
from wavesmith.lowering.to_lane.attention.work import Query

# A query whose scaled elements are all below this gets the gain of one that reaches it, so its loss stays a normal f32.
_LEAST_PEAK = 2.0**-50


@dataclass(frozen=True)
class Operand:
    words: list[Value]
    gain: Value | None = None
    """The power of two by which the query was multiplied, to suit the range of f16."""


@dataclass(frozen=True)
class QueryLoader:
    softmax: Softmax
    length: int
    """The count of consecutive head elements that a lane takes together."""
    runs: Sequence[Sequence[int]]
    """For each such run, where it starts for each of the lanes that share a query."""
    sharer: Value

    def stored(self, query: Query) -> list[Value]:
        """Loads the lane's words of a query, with zeros past the end of the head."""
        work, length = self.softmax.work, self.length
        size, run_bytes = work.attention.head_size, work.attention.types.q.bytes_of(length)
        row, words = work.at(work.attention.given.q, work.batch, query.head, query.place), []
        for starts in self.runs:
            varying, fixed = by_lane(work.lane, [min(start, size - length) // length for start in starts], self.sharer)
            loaded = row.at(varying, run_bytes).plus(fixed * run_bytes).read(run_bytes)
            inside = sum(start < size for start in starts)
            words += loaded if inside == len(starts) else [(self.sharer < inside).select(word, 0) for word in loaded]
        return [word.named("query") for word in words]

    def operand(self, stored: list[Value], *, flushes: bool) -> Operand:
        """If the MMA `flushes` subnormal values, a gain keeps a query from having any that matter."""
        softmax, lane, attention = self.softmax, self.softmax.work.lane, self.softmax.work.attention
        if attention.narrows_queries:
            return self._narrowed(numbers.widen(stored, "f32"))
        if not flushes:
            return Operand(stored)
        gain = subnormals.gain_for(softmax.over_parts(subnormals.sum_of_squares(lane, stored), Value.__add__))
        return Operand(subnormals.times(lane, stored, gain), gain)

    def _narrowed(self, values: list[Value]) -> Operand:
        lane, operand = self.softmax.work.lane, self.softmax.work.attention.operand
        if operand != "f16":
            return Operand(numbers.narrow(lane, values, operand))
        least = lane.constant(min(_LEAST_PEAK / (abs(self.softmax.factor) or 1), 1 / _LEAST_PEAK), F32)
        peak = self.softmax.over_parts(
            functools.reduce(larger, (value.math("absf") for value in values), least), larger
        )
        gain = subnormals.gain_into_f16(peak.bitcast(I32))
        return Operand(numbers.narrow(lane, [value * gain for value in values], operand), gain)

    def nan_or_zero(self, words: Sequence[Value]) -> Value:
        """Returns NaN if these words of an operand hold a NaN or an infinity."""
        lane, operand = self.softmax.work.lane, self.softmax.work.attention.operand
        zero = lane.constant(0, F32)
        if lane.target.has(f"dot_{operand}"):
            tested = functools.reduce(lambda rest, word: lane.dot(operand, word, lane.constant(0), rest), words, zero)
        else:
            tested = numbers.nan_unless_finite(zero, *numbers.widen(words, operand))
        return tested.named("nan_or_zero")
