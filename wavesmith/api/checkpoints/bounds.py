"""Bounds the error of a converted matrix. Each format's bound follows from its error on normal values."""

from __future__ import annotations

import contextlib
import functools
import math
from dataclasses import dataclass

import numpy as np

from wavesmith.api.codec import dequantize, quantize
from wavesmith.errors import ArgumentError
from wavesmith.formats.format import Format
from wavesmith.runtime.views import Array

_PROBED_DEVIATIONS = (1.0, 2.0**-4, 2.0**4, 2.0**-8)
_ROWS, _COLUMNS, _SLAB = 32, 512, 1 << 20
# A block with one outlier, and all else as badly placed as can be, has about four times the usual error.
_MOST_TIMES_USUAL, _MOST_LOST_TO_RANGE = 4, 1.5


@dataclass(frozen=True)
class Bound:
    format: Format
    usual: float
    """The relative error of normally distributed values, at the `deviation` that suits the format best."""
    deviation: float

    @property
    def limit(self) -> float:
        """The limit has two digits, and stays below 1, which is the error of a matrix of zeros."""
        return float(f"{min(_MOST_TIMES_USUAL * self.usual, (1 + self.usual) / 2, 0.95):.2g}")

    def fault(self, matrix: Array, error: float) -> str | None:
        """Says why this error is too large for the matrix, if it is."""
        if error > _MOST_LOST_TO_RANGE * self.usual and (reason := self._beyond_range(matrix)):
            return reason
        return f"and the bound for {self.format.name} is {self.limit:g}" if error > self.limit else None

    def _beyond_range(self, matrix: Array) -> str | None:
        """An outlier costs the same at any scale. Values that are too small for the format do better when scaled up."""
        blocks = matrix.reshape(-1, self.format.rows, matrix.shape[-1])
        sample = blocks[:: max(matrix.size // _SLAB, 1)].reshape(-1, matrix.shape[-1]).astype(np.float64)
        deviation = math.sqrt(np.square(sample).mean())
        if not 0 < deviation < math.inf:
            return None
        scaled = _error_in(self.format, sample * 2.0 ** round(math.log2(self.deviation / deviation)))
        if _error_in(self.format, sample) <= _MOST_LOST_TO_RANGE * max(scaled, self.usual):
            return None
        size = "small" if deviation < self.deviation else "large"
        return f"as values of about {deviation:.1e} are too {size} for it: at a scale that suits it, it is {scaled:.2e}"


@functools.cache
def bound_for(format: Format) -> Bound:
    shape = math.lcm(_ROWS, format.rows), math.ceil(_COLUMNS / format.block) * format.block
    values = np.random.default_rng(0).standard_normal(shape, np.float32)
    errors = {deviation: _error_in(format, values * deviation) for deviation in _PROBED_DEVIATIONS}
    # The first that is about the best, so that rounding does not choose among equals.
    deviation = next(each for each, error in errors.items() if error <= 1.05 * min(errors.values()))
    return Bound(format, errors[deviation], deviation)


def relative_error(new: Array, old: Array, importance: Array | None = None) -> float:
    """Returns the error over the finite values. It is infinite unless the same values are finite in both."""
    if importance is not None and importance.any():
        new, old = (each * np.sqrt(importance / importance.max()) for each in (new, old))
    squares = np.zeros(2)
    for start in range(0, old.size, _SLAB):
        with np.errstate(all="ignore"):
            ours, theirs = (each.reshape(-1)[start : start + _SLAB].astype(np.float64) for each in (new, old))
        is_finite = np.isfinite(theirs)
        if not np.array_equal(np.isfinite(ours), is_finite):
            return math.inf
        squares += np.square(ours[is_finite] - theirs[is_finite]).sum(), np.square(theirs[is_finite]).sum()
    if not squares[0]:
        return 0.0
    return math.sqrt(squares[0] / squares[1]) if squares[1] else math.inf


def _error_in(format: Format, values: Array) -> float:
    with contextlib.suppress(ArgumentError), np.errstate(all="ignore"):
        values = values.astype(np.float32)
        return relative_error(dequantize(quantize(values, format), format), values)
    return math.inf
