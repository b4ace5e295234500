"""The online softmax, which takes a query's keys a tile at a time."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from wavesmith.formats.unpack.operands import OPERAND_BYTES
from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import F32, Value
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.attention.work import Query, Work
from wavesmith.planning.attention.layouts import Orders
from wavesmith.planning.attention.view import Attention

# This is the maximum of no scores. It is finite, so that a query that sees no key never subtracts infinities.
LOWEST = float(np.finfo(np.float32).min)
_LOG2_E = math.log2(math.e)
# In f16 the largest probability is two to this power and not 1, so that those far below it are not subnormal.
_F16_OCTAVES = {"eager": 14, "lazy": 11}
# Lazy rescaling lets a probability rise so many octaves above that before it moves the reference.
_SLACK_OCTAVES = {"f16": 4, "bf16": 8}
# Beyond this, an f32 score is too coarse for those octaves to be subtracted from it.
_COARSE_SCORE = 2.0**20


def larger(a: Value, b: Value) -> Value:
    return a.apply("maxnumf", b)


def weight(lane: Lane, attention: Attention, value: Value, top: Value) -> Value:
    """Computes exp(value - top). Plain scores are already in base 2; others are not, as a mask could then overflow."""
    return lane.approximate("exp2", value - top if attention.has_plain_scores else (value - top) * _LOG2_E)


@dataclass(frozen=True)
class Weighed:
    top: Value
    total: Value
    """This lane's part of the sum of the weights."""
    shrinkage: Value
    """The factor by which the results so far must be rescaled."""
    words: list[Value]
    """The weights, packed as operands or, in a ring, still in f32."""


@dataclass(frozen=True)
class Softmax:
    work: Work
    orders: Orders
    part: Value
    """The lane's index among those that share a query."""

    def over_parts(self, value: Value, combine: Callable[[Value, Value], Value]) -> Value:
        return self.work.lane.combine(value, self.orders.distances, combine)

    def mask(self, query: Query, tile: Value, count: int, *, guarded: bool) -> list[Value]:
        """Loads the additive mask for the lane's scores, if the kernel has one."""
        work, mask, run = self.work, self.work.attention.given.mask, self.orders.run
        if mask is None:
            return []
        row = work.at(mask, *(work.batch, query.head, query.place)[4 - len(mask.type.shape) :])
        type, size, own = mask.type.element, OPERAND_BYTES[mask.type.element], tile + self.part * run
        if guarded:
            keys = ((own + self.orders.key(score)).at_most(work.last_key) + work.first_slot for score in range(count))
            return [numbers.widen(row.at(key, size).read(size), type)[0] for key in keys]
        runs = (
            row.at(own + work.first_slot, size).plus(self.orders.key(first) * size) for first in range(0, count, run)
        )
        return [value for start in runs for value in numbers.widen(start.read(run * size), type)]

    def shaped(self, scores: Sequence[Value], mask: Sequence[Value]) -> Sequence[Value]:
        attention, lane = self.work.attention, self.work.lane
        if attention.has_plain_scores:
            return scores
        factor = attention.scale
        if cap := attention.options.softcap:
            capped = (numbers.tanh(lane, score * (factor / cap)) for score in scores)
            scores, factor = [numbers.nan_unless_finite(*each) for each in zip(capped, scores, strict=True)], cap
        if not mask:
            return [score * factor for score in scores]
        return [score.fma(score.like(factor), added) for score, added in zip(scores, mask, strict=True)]

    def seen(self, scores: Sequence[Value], query: Query, tile: Value) -> list[Value]:
        """Sets the scores to minus infinity for the keys that the query does not see."""
        own, seen = tile + self.part * self.orders.run, []
        first, end = query.first_key - own, query.end_key - own
        for number, score in enumerate(scores):
            key = end.like(self.orders.key(number))
            sees = (key < end) & (key >= first) if self.work.attention.options.window else key < end
            seen.append(sees.select(score, -math.inf).named("score"))
        return seen

    def _reference(self, highest: Value, factor: Value) -> Value:
        """Returns the number to subtract from scores whose largest is `highest`."""
        attention, octaves = self.work.attention, _F16_OCTAVES[self.work.plan.rescale]
        if attention.operand != "f16":
            return highest * factor if attention.has_plain_scores else highest
        if attention.has_plain_scores:
            return highest.fma(factor, -octaves)
        return (highest.math("absf") < _COARSE_SCORE).select(highest - octaves / _LOG2_E, highest)

    def _highest(self, scores: Sequence[Value]) -> Value:
        if self.work.plan.rescale == "eager":
            return self.over_parts(functools.reduce(larger, scores), larger)
        # A maximum of three takes one instruction, and one of two takes more to quiet its NaNs.
        lowest = scores[0].like(LOWEST)
        own = functools.reduce(larger, [*scores, lowest])
        return self.over_parts(own, lambda a, b: larger(larger(a, b), lowest))

    def _raised(self, top: Value, reference: Value) -> Value:
        """Returns a query's next reference. It depends on that query's scores alone, whatever the others' are."""
        attention = self.work.attention
        if self.work.plan.rescale == "eager":
            return larger(top, reference)
        slack = _SLACK_OCTAVES[attention.operand] / (1 if attention.has_plain_scores else _LOG2_E)
        return (reference - top > slack).select(reference, top)

    def weigh(self, scores: Sequence[Value], top: Value, total: Value) -> Weighed:
        attention, lane = self.work.attention, self.work.lane
        factor = lane.constant(attention.scale * _LOG2_E, F32)
        highest = self._highest(scores)
        new_top = self._raised(top, self._reference(highest, factor)).named("top")
        shrinkage = weight(lane, attention, top, new_top).named("shrinkage")
        total, words = total * shrinkage, []
        for pair in zip(scores[::2], scores[1::2], strict=True):
            if attention.has_plain_scores:
                weights = [lane.approximate("exp2", score.fma(factor, -new_top)).named("weight") for score in pair]
            else:
                weights = [weight(lane, attention, score, new_top).named("weight") for score in pair]
            total = total + weights[0] + weights[1]
            packed = weights if self.work.plan.producers else numbers.narrow_quickly(lane, weights, attention.operand)
            words += [word.named("weights") for word in packed]
        return Weighed(new_top, total.named("total"), shrinkage, words)
