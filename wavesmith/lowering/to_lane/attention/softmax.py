"""The online softmax, which takes a query's keys a tile at a time."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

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
# Lazy rescaling lets a probability rise this many octaves above that before it moves the reference.
_SLACK_OCTAVES = {"f16": 4, "bf16": 8}
# Beyond this, an f32 score is too coarse for those octaves to be subtracted from it.
_COARSE_SCORE = 2.0**20
_WHOLE_SCORE = 2.0**24


def larger(a: Value, b: Value) -> Value:
    return a.apply("maxnumf", b)


def weight(lane: Lane, attention: Attention, value: Value, top: Value) -> Value:
    """Computes the weight of one logit beside that of another, which is 1."""
    difference = value - top
    return lane.approximate("exp2", difference if attention.has_plain_scores else difference * _octaves(attention))


def _octaves(attention: Attention) -> float:
    """Returns the octaves by which a weight grows when its logit rises by 1."""
    return 1 if attention.has_plain_scores else attention.unit * _LOG2_E


@dataclass(frozen=True)
class Bias:
    """What is still to be added to each of some equal runs of logits. It rises linearly from run to run."""

    slope: Value
    step: Value
    """The slope over the logits' factor, which is what it adds to their values."""
    last: Value
    """The distance of the last run, whose MMAs end last."""
    runs: int
    apart: int
    """The distance from each run to the next."""


@dataclass(frozen=True)
class Logits:
    """A lane's logits for one query, in the attention's `unit`. Each is a value times `factor`, plus any bias.

    The factor and the bias cost no operation for each value, since they join those of the exponential.
    """

    values: Sequence[Value]
    factor: Value | None = None
    """What multiplies the values. It is positive, and a power of two unless the scores are plain."""
    bias: Bias | None = None

    @property
    def runs(self) -> list[Sequence[Value]]:
        size = len(self.values) // (self.bias.runs if self.bias else 1)
        return [self.values[first : first + size] for first in range(0, len(self.values), size)]

    def scaled(self, value: Value) -> Value:
        return value * self.factor if self.factor else value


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

    def shaped(self, scores: Sequence[Value], loss: Value | None, mask: Sequence[Value]) -> Logits:
        """Scales, caps and masks scores. `loss` undoes their query's gain, and `mask` is the words that were loaded."""
        attention, lane = self.work.attention, self.work.lane
        mask = numbers.widen(mask, attention.types.mask.element) if attention.types.mask else ()
        if cap := attention.options.softcap:
            inner = loss * (attention.scale / cap) if loss else attention.scale / cap
            capped = (numbers.tanh(lane, score * inner) for score in scores)
            scores = [numbers.nan_unless_finite(*each) for each in zip(capped, scores, strict=True)]
            pairs = zip(scores, mask, strict=False)
            return Logits([a.fma(a.like(cap), b) for a, b in pairs] if mask else [score * cap for score in scores])
        factor = lane.constant(self.factor, F32)
        factor = loss * factor if loss else factor
        if mask:
            pairs = zip(scores, mask, strict=True)
            if attention.unit == 1:
                return Logits([score.fma(factor, added) for score, added in pairs])
            return Logits([added.fma(added.like(1 / attention.unit), score * factor) for score, added in pairs])
        return Logits(scores, factor) if attention.scale > 0 else Logits([score * factor for score in scores])

    @property
    def factor(self) -> float:
        """What turns a dot product into a logit."""
        attention = self.work.attention
        return attention.scale * _LOG2_E if attention.has_plain_scores else attention.scale / attention.unit

    def keys(self, tile: Value) -> list[Value]:
        """Returns the keys of the lane's scores or, with `indices`, their entries in the list."""
        own = tile + self.part * self.orders.run
        return [own + self.orders.key(score) for score in range(self.work.plan.tile_n // self.orders.parts)]

    @property
    def _compares_keys(self) -> bool:
        """If only the keys past a sequence's end are unseen, a mask can hide them, at no cost to the other tiles."""
        attention = self.work.attention
        return bool(attention.options.causal or attention.reach or not attention.types.mask)

    def mask(self, queries: Sequence[Query], tile: Value) -> list[list[Value]]:
        """Loads the words of the additive mask for each query's scores."""
        work, run, reader = self.work, self.orders.run, self.work.mask_reader
        rows = [work.mask_row(query.head, query.place) for query in queries]
        if work.chosen:
            columns = [work.first_slot + work.nearest_seen(entry) for entry in self.keys(tile)]
            return [reader.gathered([(row, column) for column in columns]) for row in rows]
        first, count = work.first_slot + tile, work.plan.tile_n // self.orders.parts
        runs = [(row, first + self.part * run, self.orders.key(n)) for row in rows for n in range(0, count, run)]
        words = replace(reader, hides=not self._compares_keys).words(runs, run, first + work.plan.tile_n <= reader.end)
        return [words[at : at + len(words) // len(rows)] for at in range(0, len(words), len(words) // len(rows))]

    def seen(self, scores: Sequence[Value], query: Query, tile: Value) -> Sequence[Value]:
        """Sets the scores to minus infinity for the keys that the query does not see."""
        attention, chosen = self.work.attention, self.work.chosen
        if chosen:
            pairs = zip(self.keys(tile), scores, strict=True)
            return [chosen.key(entry)[1].select(score, -math.inf).named("score") for entry, score in pairs]
        if not self._compares_keys:
            return scores
        own, seen = tile + self.part * self.orders.run, []
        first, end = query.first_key - own, query.end_key - own
        for number, score in enumerate(scores):
            key = end.like(self.orders.key(number))
            sees = (key < end) & (key >= first) if attention.reach else key < end
            seen.append(sees.select(score, -math.inf).named("score"))
        return seen

    def _reference(self, logits: Logits) -> Value:
        """Returns the number to subtract from the logits."""
        attention, octaves = self.work.attention, _F16_OCTAVES[self.work.plan.rescale]
        is_f16 = attention.operand == "f16"
        highest = self._highest(logits, octaves * (is_f16 and attention.has_plain_scores))
        if attention.has_plain_scores and is_f16:
            assert logits.factor is not None
            return highest if logits.bias else highest.fma(logits.factor, -octaves)
        highest = highest if logits.bias else logits.scaled(highest)
        if not is_f16:
            return highest
        return (highest.math("absf") < _COARSE_SCORE).select(highest - octaves / _octaves(attention), highest)

    def _highest(self, logits: Logits, less: float) -> Value:
        """Returns the largest value or, where there is a bias, the largest logit less a constant."""
        # A maximum of three takes one instruction, and one of two takes more to quiet its NaNs.
        lowest = [logits.values[0].like(LOWEST)] * (self.work.plan.rescale == "lazy")
        (first, *later), bias = logits.runs, logits.bias
        peak = functools.reduce(larger, [*first, *lowest])
        if bias:
            for run in later:
                peak = functools.reduce(larger, [*run, bias.step.fma(peak.like(-bias.apart), peak)])
            peak = bias.slope.fma(bias.last, peak.fma(logits.factor, -less) if logits.factor else peak - less)
        return self.over_parts(peak, lambda a, b: functools.reduce(larger, [a, b, *lowest]))

    def _raised(self, top: Value, reference: Value) -> Value:
        """Returns a query's next reference. It depends on that query's scores alone, whatever the others' are."""
        attention = self.work.attention
        if self.work.plan.rescale == "eager":
            return larger(top, reference)
        slack = _SLACK_OCTAVES[attention.operand] / _octaves(attention)
        return (reference - top > slack).select(reference, top)

    def _exponents(self, logits: Logits, top: Value) -> Iterator[Value]:
        """Yields each logit less `top`, in octaves, by one multiply-add.

        Its constant is rounded, and for a huge `top` by so much that a weight could overflow. Such logits have no
        fraction left, so their unit is taken for an octave, which makes the constant exact.
        """
        attention, factor, octaves = self.work.attention, logits.factor, None
        if not attention.has_plain_scores:
            octaves = (top.math("absf") < _WHOLE_SCORE).select(top.like(_octaves(attention)), 1).named("octaves")
            factor = logits.scaled(octaves)
        assert factor is not None
        bias = logits.bias
        for number, run in enumerate(logits.runs):
            addend = bias.slope.fma(bias.last, -top) if bias else -top
            if bias and (behind := bias.runs - 1 - number):
                addend = bias.slope.fma(top.like(-behind * bias.apart), addend)
            yield from (value.fma(factor, addend * octaves if octaves else addend) for value in run)

    def weigh(self, logits: Logits, top: Value, total: Value) -> Weighed:
        attention, lane = self.work.attention, self.work.lane
        new_top = self._raised(top, self._reference(logits)).named("top")
        shrinkage = weight(lane, attention, top, new_top).named("shrinkage")
        total, words, exponents = total * shrinkage, [], self._exponents(logits, new_top)
        for _ in logits.values[::2]:
            weights = [lane.approximate("exp2", next(exponents)).named("weight") for _ in range(2)]
            total = total + weights[0] + weights[1]
            packed = weights if self.work.plan.producers else numbers.narrow_quickly(lane, weights, attention.operand)
            words += [word.named("weights") for word in packed]
        return Weighed(new_top, total.named("total"), shrinkage, words)
