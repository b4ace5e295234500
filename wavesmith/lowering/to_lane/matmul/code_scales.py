"""The scales that a matmul applies to its sums, and not to its operands."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wavesmith.formats.unpack.scales import Scales
from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import F32, Value
from wavesmith.lowering.to_lane.unpack.parts import PartRow
from wavesmith.lowering.to_lane.unpack.rows import Rows
from wavesmith.lowering.to_lane.unpack.scales import load_scale, scale_from
from wavesmith.lowering.to_lane.unpack.words import Words
from wavesmith.planning.matmul.scaling import Scaling


@dataclass(frozen=True)
class CodeScales:
    """The scales of both sides of a matmul that reads its activations' codes in place."""

    lane: Lane
    scaling: Scaling
    token_row: Callable[[Value], PartRow]
    """Gives a token's row of activations, if those have scales."""

    def operands(self, word: Value) -> Value:
        """Converts a word of the activations' codes."""
        conversion = self.scaling.conversion
        return Words(self.lane, self.lane.constant(0), {conversion.stored: word})[conversion.word]

    def of_token(self, token: Value) -> list[Value]:
        """Returns the token's scale, if there is one for its whole row."""
        lane, scales = self.lane, self.scaling.activations
        if not scales.expr or scales.group:
            return []
        loaded = load_scale(lane, scales, self.token_row(token), lane.constant(0)) if scales.sources else []
        return [scale_from(lane, scales, loaded)]

    def add_group(self, total: Value, dot: Value, factors: Sequence[Value]) -> Value:
        """Adds a scale group's sum, times its factors. Their product comes first, since many sums share it."""
        dot = dot.to(F32, signed=True)
        return dot.fma(product(factors), total) if factors else dot + total


@dataclass(frozen=True)
class ResultScales:
    """The factors that a main loop leaves out, since they are the same all along k."""

    lane: Lane
    unit: float
    weights: Scales
    stored: Sequence[Rows]
    first_row: Value
    codes: CodeScales | None

    def factors(self, token: Value, column: Value, width: int) -> list[list[list[Value]]]:
        """Returns the factors of a token's results, for each weight matrix and each of `width` columns."""
        lane, w, start = self.lane, self.weights, self.lane.constant(0)
        own = [lane.constant(self.unit, F32)] * (self.unit != 1) + (self.codes.of_token(token) if self.codes else [])
        own = [product(own)] if own else []
        if not w.expr or w.group:
            return [[own] * width] * len(self.stored)
        groups = (stored.group(column - self.first_row, width) for stored in self.stored)
        return [[[scale_from(lane, w, load_scale(lane, w, row, start)), *own] for row in rows] for rows in groups]

    def applied(self, token: Value, column: Value, sums: Sequence[Sequence[Value]]) -> list[list[Value]]:
        """Scales sums here and now. In a branch, each wait for a scale would wait for the store before it too."""
        factors, held = self.factors(token, column, len(sums[0])), self.lane.optimization_barrier
        return [
            [held(product([total, *by])) for total, by in zip(own, of_weight, strict=True)]
            for own, of_weight in zip(sums, factors, strict=True)
        ]


def product(factors: Sequence[Value]) -> Value:
    return functools.reduce(Value.__mul__, factors)
