"""What formulas compute with, from the few operations that every target has. Each is within a few roundings."""

from __future__ import annotations

import math
from dataclasses import dataclass

from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import F32, I32, Operand, Value
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.maps import angles

# erfc(x) is exp(-x^2) times t times this polynomial in t = 1 / (1 + x / 2). It is a least-squares fit of the relative
# error for x from 0 to 10, which it keeps below 2e-7.
_ERFC = (
    0.282082359,
    0.282453802,
    0.242479771,
    0.205358408,
    -0.0333929985,
    0.28850441,
    -0.496818301,
    0.28943968,
    -0.0601071805,
)
_ERF = [2 / math.sqrt(math.pi) * (-1) ** n / (math.factorial(n) * (2 * n + 1)) for n in range(8)]
_ERF_SERIES_BELOW = 0.75
# The approximate instructions read a subnormal as zero, so what is below this is first multiplied by 2^64.
_TINY = 2.0**-96
_ROOT_OF_HALF_BITS = 0x3F3504F3
# 2 to a greater power than this is 0 or infinite as an f32.
_MOST_EXPONENT = 160


@dataclass(frozen=True)
class LaneArithmetic:
    lane: Lane

    def exp(self, x: Value) -> Value:
        return numbers.exp(self.lane, x)

    def tanh(self, x: Value) -> Value:
        return numbers.tanh(self.lane, x)

    def reciprocal(self, x: Value) -> Value:
        return self.lane.approximate("reciprocal", x)

    def fma(self, x: Value, factor: Operand, addend: Operand) -> Value:
        return x.fma(x.like(factor), addend)

    def equal(self, a: Value, b: Operand) -> Value:
        return a.compare("==", b)

    def where(self, condition: Value, then: Operand, otherwise: Operand) -> Value:
        return condition.select(then if isinstance(then, Value) else self.lane.constant(then, F32), otherwise)

    def floor(self, x: Value) -> Value:
        return x.math("floor")

    def absolute(self, x: Value) -> Value:
        return x.math("absf") if x.type.is_float else (x < 0).select(-x, x)

    def right_shift(self, a: Value, count: Value) -> Value:
        return a.apply("shrsi", count)

    def divide(self, a: Value, b: Value) -> Value:
        if a.type.is_float:
            return a / b
        is_zero, size = b.compare("==", 0), self.absolute(b)
        # With unlike signs, rounding down is rounding the quotient of the sizes up.
        is_negative = (a ^ b) < 0
        quotient = (self.absolute(a) + is_negative.select(size - 1, 0)) // is_zero.select(b.like(1), size)
        return is_zero.select(a.like(0), is_negative.select(-quotient, quotient))

    def remainder(self, a: Value, b: Value) -> Value:
        return b.compare("==", 0).select(a.like(0), a - self.divide(a, b) * b)

    def rsqrt(self, x: Value) -> Value:
        root = self.lane.approximate("rsqrt", _raised(x))
        return (x < _TINY).select(root * 2.0**32, root)

    def sqrt(self, x: Value) -> Value:
        """One step of Newton's method makes the root of a square exact."""
        inverse = self.lane.approximate("rsqrt", raised := _raised(x))
        guess = raised * inverse
        root = (-guess).fma(guess, raised).fma(inverse * 0.5, guess)
        return (x.compare("==", 0) | x.compare("==", math.inf)).select(x, (x < _TINY).select(root * 2.0**-32, root))

    def log(self, x: Value) -> Value:
        exponent, rest = self._log_parts(x)
        return _log_at_ends(x, exponent.fma(x.like(math.log(2)), rest))

    def log1p(self, x: Value) -> Value:
        return self._twice_atanh(x * self.reciprocal(x + 2), terms=8)

    def power(self, x: Value, exponent: Value) -> Value:
        """Takes the whole part out of exponent * log2(x) before it is rounded, and has C's special cases."""
        size = x.math("absf")
        whole, rest = self._log_parts(size)
        fraction = rest * math.log2(math.e)
        rough = exponent * _log_at_ends(size, whole + fraction)
        is_finite = rough.math("absf") < _MOST_EXPONENT
        shift = is_finite.select(rough.math("roundeven"), 0)
        left = is_finite.select(exponent.fma(fraction, exponent.fma(whole, -shift)), rough)
        result = numbers.ldexp(
            self.lane, self.lane.approximate("exp2", left), shift.to(I32, signed=True), _MOST_EXPONENT
        )
        result = (exponent.compare("==", 0) | size.compare("==", 1) & exponent.compare("==", exponent)).select(
            x.like(1), result
        )
        is_whole, is_even = (each.math("floor").compare("==", each) for each in (exponent, exponent * 0.5))
        signed = is_even.select(result, result.math("copysign", x))
        result = is_whole.select(signed, ((x < 0) & (size < math.inf)).select(x.like(math.nan), result))
        return x.compare("==", 1).select(x, result)

    def sin(self, x: Value) -> Value:
        return angles.cosine_and_sine_of_product(self.lane, x)[1]

    def cos(self, x: Value) -> Value:
        return angles.cosine_and_sine_of_product(self.lane, x)[0]

    def erf(self, x: Value) -> Value:
        far = (1 - self._tail(size := x.math("absf"))).math("copysign", x)
        return (size < _ERF_SERIES_BELOW).select(x * numbers.polynomial(x * x, _ERF), far)

    def erfc(self, x: Value) -> Value:
        tail = self._tail(x.math("absf"))
        return (x < 0).select(2 - tail, tail)

    def _tail(self, x: Value) -> Value:
        """Returns erfc of what is not negative."""
        t = self.reciprocal(x.fma(x.like(0.5), 1))
        return self.exp(-x * x) * t * numbers.polynomial(t, _ERFC)

    def _log_parts(self, x: Value) -> tuple[Value, Value]:
        """Splits a positive x into 2^e * m with m near 1, and returns e as a float and log(m)."""
        bits = _raised(x).bitcast(I32)
        exponent = (bits - _ROOT_OF_HALF_BITS).apply("shrsi", 23)
        near_one = (bits - (exponent << 23)).bitcast(F32)
        exponent = (x < _TINY).select(exponent - 64, exponent).to(F32, signed=True)
        return exponent, self._twice_atanh((near_one - 1) * self.reciprocal(near_one + 1), terms=5)

    def _twice_atanh(self, s: Value, terms: int) -> Value:
        """Returns log((1 + s) / (1 - s)) by its series."""
        return s * numbers.polynomial(s * s, [2 / (2 * n + 1) for n in range(terms)])


def _raised(x: Value) -> Value:
    return (x < _TINY).select(x * 2.0**64, x)


def _log_at_ends(x: Value, usual: Value) -> Value:
    """Returns a logarithm that is right for 0, infinity, NaN and what is negative too."""
    beyond = x.compare("==", 0).select(x.like(-math.inf), (x < 0).select(x.like(math.nan), x))
    return ((x > 0) & (x < math.inf)).select(usual, beyond)
