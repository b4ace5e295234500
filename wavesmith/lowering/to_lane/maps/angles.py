"""Sines and cosines, with angles in fixed point.

An f32 angle near 100,000 is off by up to 0.004. Here a frequency is a 64-bit fraction of a revolution, so its product
with any position wraps to the right angle.
"""

from __future__ import annotations

import functools
import math

from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import F32, I32, I64, Value
from wavesmith.lowering.to_lane.numbers import nan_unless_finite, polynomial

_WORDS = 3
# An f32 with the exponent field e is its 24-bit significand times 2 ^ (e - this).
_BIAS = 150
_PI_BITS = 320


def phase(low: Value, high: Value, position: Value) -> Value:
    """Returns the angle at a position, in units of 2^-32 of a revolution, given the words of a frequency."""
    return (position * high + (position.to(I64, signed=True) * low.to(I64) >> 32).to(I32)).named("phase")


def cosine_and_sine(phase: Value, small: Value | None = None) -> tuple[Value, Value]:
    """Computes both by their Taylor series about the nearest right angle.

    `small` is the same angle in radians, which is closer if it is near 0.
    """
    quarter = (phase + 2**29) >> 30
    angle = (phase - (quarter << 30)).to(F32, signed=True) * (math.tau / 2**32)
    if small:
        angle = (small.math("absf") < 0.75).select(small, angle)
    cosine, sine = _series(angle * angle, 8), angle * _series(angle * angle, 9)
    is_odd, is_late = ((quarter & bit).compare("!=", 0) for bit in (1, 2))
    cosine, sine = is_odd.select(-sine, cosine), is_odd.select(cosine, sine)
    return is_late.select(-cosine, cosine).named("cosine"), is_late.select(-sine, sine).named("sine")


def cosine_and_sine_of_product(lane: Lane, radians: Value, count: Value | None = None) -> tuple[Value, Value]:
    """Takes any f32, times an i32 if there is one. It is reduced exactly, by Payne and Hanek's method."""
    bits = radians.bitcast(I32)
    significand, first = bits.bits(0, 23) | 1 << 23, bits.bits(23, 8) * _WORDS
    lowest, low, high = (lane.read_table(_revolutions(), first + word) for word in range(_WORDS))
    wide = significand.to(I64) * low.to(I64) + (significand.to(I64) * lowest.to(I64) >> 32)
    low, high = wide.to(I32), significand * high + (wide >> 32).to(I32)
    turned = phase(low, high, count) if count else high
    cosine, sine = cosine_and_sine((bits < 0).select(-turned, turned), None if count else radians)
    return nan_unless_finite(cosine, radians), nan_unless_finite(sine, radians)


@functools.cache
def _revolutions() -> list[int]:
    """For each exponent field, the words of the fraction of a revolution that a significand of 1 stands for."""
    # This is Machin's formula.
    tau = 32 * _arctangent_of_inverse(5) - 8 * _arctangent_of_inverse(239)
    fractions = ((1 << _PI_BITS + 32 * _WORDS + exponent - _BIAS) // tau for exponent in range(256))
    return [fraction >> 32 * word & 0xFFFFFFFF for fraction in fractions for word in range(_WORDS)]


def _arctangent_of_inverse(n: int) -> int:
    """Returns atan(1 / n) in units of 2^-_PI_BITS."""
    return sum(
        (-1) ** term * ((1 << _PI_BITS) // (n ** (2 * term + 1) * (2 * term + 1))) for term in range(_PI_BITS // 4)
    )


def _series(square: Value, degree: int) -> Value:
    return polynomial(
        square, [(-1) ** (power // 2) / math.factorial(power) for power in range(degree % 2, degree + 1, 2)]
    )
