"""Field quantizers. Each has the values that one of a block's numbers can take, and picks the nearest."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from wavesmith.formats import arithmetic
from wavesmith.formats.encoding.terms import Term, call, look_up, term
from wavesmith.formats.expr import SCALARS, Scalar
from wavesmith.formats.unpack.symbolic import IrregularError

# A field whose largest value is this many times its smallest has range to spare, and is used around 1.
_AMPLE_RANGE = 2.0**20


class Quantizer(Protocol):
    @property
    def scalar(self) -> Scalar:
        """The type of a setting. Its low bits are what the block stores."""

    @property
    def values(self) -> Sequence[float]:
        """The values that are worth aiming at, in rising order."""

    def setting(self, wanted: Term, slack: float = math.inf) -> Term:
        """Returns the nearest setting, but the next one out if `wanted` is over (1 + slack) times that one's value."""

    def value(self, setting: Term) -> Term: ...


@dataclass(frozen=True)
class FloatQuantizer:
    """Rounds to a float of a field's type, as such fields are rounded."""

    scalar: Scalar

    @property
    def values(self) -> Sequence[float]:
        info = arithmetic.float_info(arithmetic.DTYPES[self.scalar.name])
        top = 1.0 if float(info.max) > _AMPLE_RANGE * float(info.smallest_subnormal) else float(info.max)
        below = top * (1 - float(info.eps) / 2)
        return -top, -below, below, top

    def setting(self, wanted: Term, slack: float = math.inf) -> Term:
        largest = float(arithmetic.float_info(arithmetic.DTYPES[self.scalar.name]).max)
        # NaN and -0 become 0.
        return (call("abs", wanted) > 0.0).select(wanted.clamped(-largest, largest), 0.0)

    def value(self, setting: Term) -> Term:
        return setting


class TableQuantizer:
    """Rounds to a field of up to eight bits, given the value of each setting."""

    scalar = SCALARS["u8"]

    def __init__(self, table: Sequence[float]) -> None:
        finite = {value: code for code, value in reversed(list(enumerate(table))) if math.isfinite(value)}
        if len(finite) < 2:
            raise IrregularError("some of its bits do not change a finite value")
        self._table = [float(value) if math.isfinite(value) else 0.0 for value in table]
        self.sorted = sorted(map(float, finite))
        self.codes = [finite[value] for value in self.sorted]
        self.step = _even_step(self.sorted)

    @property
    def values(self) -> Sequence[float]:
        sizes = [abs(value) for value in self.sorted if value]
        moderate = [value for value in self.sorted if abs(value) <= 1]
        return moderate if max(sizes) > _AMPLE_RANGE * min(sizes) and len(moderate) > 2 else self.sorted

    def setting(self, wanted: Term, slack: float = math.inf) -> Term:
        if self.step is None:
            return self._search(wanted, slack, 0, len(self.sorted))
        return _code_of(self.codes, self._round(wanted, self.step, slack))

    def value(self, setting: Term) -> Term:
        if step := _even_step(self._table):
            return call("float", setting) * step + self._table[0]
        return look_up(self._table, setting)

    def _round(self, wanted: Term, step: float, slack: float) -> Term:
        if math.isfinite(slack):
            push = call("max", term(step / 2) - call("abs", wanted) * (slack / (1 + slack)), 0.0)
            wanted += (wanted > 0.0).select(push, (wanted < 0.0).select(push * -1.0, 0.0))
        steps = (wanted - self.sorted[0]) * (1 / step)
        return call("int", call("rint", steps.clamped(0.0, len(self.sorted) - 1.0)))

    def _search(self, wanted: Term, slack: float, first: int, end: int) -> Term:
        """Searches the values from `first` up to `end` by bisection."""
        if end - first == 1:
            return term(self.codes[first])
        middle = (first + end) // 2
        is_above = wanted > _edge(self.sorted[middle - 1], self.sorted[middle], slack)
        return is_above.select(self._search(wanted, slack, middle, end), self._search(wanted, slack, first, middle))


def tabulated(quantizer: Quantizer) -> TableQuantizer:
    """Lists the values of a quantizer of up to eight bits."""
    if isinstance(quantizer, TableQuantizer):
        return quantizer
    return TableQuantizer(arithmetic.scalar_value(quantizer.scalar, np.arange(256)).tolist())


def quantizer_for_codes(table: Sequence[float]) -> tuple[Quantizer, float, float]:
    """Returns a quantizer, and the unit and rest that turn its values into the table's. An fp8 needs no search."""
    for scalar in (each for each in SCALARS.values() if each.is_float and each.size == 1 and len(table) == 256):
        values = arithmetic.scalar_value(scalar, np.arange(256)).astype(np.float64)
        one, rest = int(arithmetic.scalar_bits(scalar, 1.0)), table[0]
        unit = table[one] - rest
        if np.nanmin(values) < 0 < abs(unit) and np.allclose(unit * values + rest, table, 1e-6, 0, equal_nan=True):
            return FloatQuantizer(scalar), unit, rest
    return TableQuantizer(table), 1.0, 0.0


def _edge(low: float, high: float, slack: float) -> float:
    """Returns the last number that rounds to `low`. A tie goes to the value nearer to zero."""
    edge = low / 2 + high / 2
    if high <= 0:
        edge = edge if math.isinf(slack) else max(edge, high * (1 + slack))
        return float(np.nextafter(np.float32(edge), np.float32(-np.inf)))
    return edge if math.isinf(slack) or low < 0 else min(edge, low * (1 + slack))


def _even_step(values: Sequence[float]) -> float | None:
    steps = {later - earlier for earlier, later in itertools.pairwise(values)}
    return steps.pop() if len(steps) == 1 else None


def _code_of(codes: list[int], rank: Term) -> Term:
    """Computes `codes[rank]`, by arithmetic where the codes only count up or down with some bits inverted."""
    if all(code == place ^ codes[0] for place, code in enumerate(codes)):
        return rank ^ codes[0]
    return look_up(codes, rank)
