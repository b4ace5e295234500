"""Scalar functions and the bit patterns of float types, from the operations that every target has."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from wavesmith.formats import arithmetic
from wavesmith.formats.expr import Scalar
from wavesmith.ir.lane.ops import Lane, distances_within
from wavesmith.ir.lane.value import BF16, F16, F32, I16, I32, Value

_SMALL_FLOATS = {"e2m1": "float4_e2m1fn", "e2m3": "float6_e2m3fn", "e3m2": "float6_e3m2fn"}
RAISED_BY = 2**15 + 128
BEFORE_TRUNCATION = 1 + 23 / 2**13
"""Truncating to bf16 after a multiplication by this has no bias, and errs by at most 0.72 of a last place.

Values that bf16 holds come out as they are.
"""
_MAGNITUDE = 0x7FFFFFFF
_CHAINS = 4
_HALF_TYPES = {"f16": F16, "bf16": BF16}


def widen(words: Sequence[Value], type: str) -> list[Value]:
    """Converts words of packed operands to f32 values."""
    if type == "i8":
        return [word.bits(8 * byte, 8, signed=True).to(F32, signed=True) for word in words for byte in range(4)]
    if type == "f32":
        return [word.bitcast(F32) for word in words]
    if type == "bf16":
        return [half for word in words for half in word.builder.halves(word)]
    return [half.to(F32) for word in words for half in word.bitcast(F16.times(2)).entries()]


def dot(lane: Lane, operand: str, left: Sequence[Value], right: Sequence[Value], total: Value) -> Value:
    """Adds the dot product of two runs of packed words to `total`."""
    for a, b in zip(left, right, strict=True):
        total = lane.dot(operand, a, b, total)
    return total


def raised(lane: Lane, words: Sequence[Value]) -> list[Value]:
    """Returns signed bytes plus RAISED_BY as f32, with no conversion: each goes into the mantissa of a power of two."""
    power, choices = lane.constant(0x47000000), [lane.selectors([4, byte, 4, 7]) for byte in range(4)]
    return [lane.permute(word ^ 0x80808080, power, each).bitcast(F32) for word in words for each in choices]


def narrow(lane: Lane, values: Sequence[Value], type: str) -> list[Value]:
    """Rounds floats to nearest even and packs them. If the count is odd, the last word's upper half is zero."""
    if type == "f32":
        return [value.bitcast(I32) for value in values]
    half = _HALF_TYPES[type]
    pairs = list(zip(values[::2], values[1::2], strict=False))
    odd = [values[-1].to(half).bitcast(I16).to(I32)] if len(values) % 2 else []
    known = lane.halved if type == "bf16" else {}
    return [known.get(pair) or lane.vector(pair).to(half.times(2)).bitcast(I32) for pair in pairs] + odd


def narrow_quickly(lane: Lane, values: Sequence[Value], type: str) -> list[Value]:
    """Packs pairs like `narrow`, but ties may round away from zero, and a NaN whose upper half is all ones is lost."""
    if type != "bf16" or lane.target.converts_bf16:
        return narrow(lane, values, type)
    return truncated(lane, [value.bitcast(I32) + 0x8000 for value in values])


def narrow_singly(lane: Lane, values: Sequence[Value], type: str) -> list[Value]:
    """Packs pairs like `narrow`, but rounds each f16 by itself, so that the FMA that makes it can do that too."""
    lane.keep_scalar()
    if type != "f16":
        return narrow(lane, values, type)
    halves = [value.to(F16) for value in values]
    return [lane.vector(pair).bitcast(I32) for pair in zip(halves[::2], halves[1::2], strict=True)]


def truncated(lane: Lane, values: Sequence[Value]) -> list[Value]:
    """Packs the upper halves of pairs of words, which rounds f32 to bf16 toward zero."""
    words, upper_halves = [value.bitcast(I32) for value in values], lane.selectors([2, 3, 6, 7])
    return [lane.permute(low, high, upper_halves) for low, high in zip(words[::2], words[1::2], strict=True)]


def from_bits(scalar: Scalar, bits: Value) -> Value:
    """Decodes a field's entry from its zero-extended bits, to an f32 or to 32 bits of an integer."""
    if not scalar.is_float:
        return bits.bits(0, 8 * scalar.size, signed=True) if scalar.signed else bits
    if scalar.name == "f16":
        return bits.to(I16).bitcast(F16).to(F32)
    if scalar.size > 1:
        return widen([bits], scalar.name)[0]
    if scalar.name == "e8m0":
        value = bits.compare("==", 0).select(bits.like(1 << 22), bits << 23).bitcast(F32)
    else:
        value = _small_float(arithmetic.DTYPES[scalar.name], bits)
    for code, special in enumerate(arithmetic.scalar_value(scalar, np.arange(256)).tolist()):
        if not math.isfinite(special):
            value = bits.compare("==", code).select(value.like(special), value)
    return value


def small_float(name: str, code: Value) -> Value:
    return _small_float(_SMALL_FLOATS[name], code)


def _small_float(dtype: Any, code: Value) -> Value:
    """Decodes a small float. Placed in an f32's low exponent bits, even a subnormal is only off by a power of two."""
    info = arithmetic.float_info(dtype)
    top = info.nexp + info.nmant
    bits: Value = code.bits(top, 1) << 31 | code.bits(0, top) << 23 - info.nmant
    return bits.bitcast(F32) * math.ldexp(1, 126 + info.minexp)


def to_bits(lane: Lane, scalar: Scalar, value: Value) -> Value:
    """Encodes a value as the zero-extended bits of a field's entry."""
    if not scalar.is_float:
        return value.to(I32) & (1 << 8 * scalar.size) - 1
    if scalar.name == "f16":
        # LLVM merges a product and its narrowing into a multiply-add with +0, which loses the sign of a zero.
        return narrow(lane, [value], "f16")[0] | value.bitcast(I32) >> 16 & 0x8000
    if scalar.size > 1:
        return narrow(lane, [value], scalar.name)[0]
    info, bits = arithmetic.float_info(arithmetic.DTYPES[scalar.name]), value.bitcast(I32)
    largest, overflow, nan, minus_zero = (
        int(arithmetic.scalar_bits(scalar, special)) for special in (float(info.max), math.inf, math.nan, -0.0)
    )
    magnitude, dropped = bits & _MAGNITUDE, 23 - info.nmant
    if scalar.name == "e8m0":
        # Ties go up. Code 0 stands for a subnormal, so the tie above it is not where a shift would put it.
        code = (magnitude >= 3 << 21).select((magnitude + (1 << 22)) >> 23, 0)
        return value.compare(">", 0).select(code.at_most(nan), nan)
    normal = ((magnitude + (1 << dropped - 1) - 1 + magnitude.bits(dropped, 1)) >> dropped) - (
        126 + info.minexp << info.nmant
    )
    size = value.math("absf")
    subnormal = (size * 2.0 ** (info.nmant - info.minexp)).math("roundeven").to(I32, signed=True)
    code = (size < 2.0**info.minexp).select(subnormal, normal)
    code = code.compare(">", largest).select(code.like(overflow), code)
    code = value.compare("!=", value).select(code.like(nan), code)
    sign = bits >> 24 & 0x80
    return code | (sign if minus_zero else code.compare("==", 0).select(sign.like(0), sign))


def truncate(lane: Lane, value: Value) -> Value:
    """Returns the integer part, saturated to 32 bits, and 0 for NaN."""
    if lane.target.has("truncate"):
        return lane.pure("lane.truncate", I32, value)
    beyond = (value < 0).select(lane.constant(-(2**31)), value.compare(">", 0).select(lane.constant(2**31 - 1), 0))
    return (value.math("absf") < 2.0**31).select(value.to(I32, signed=True), beyond)


def half_away(value: Value) -> Value:
    """Returns a number whose integer part is the nearest integer, with ties away from zero.

    Adding just under a half never tips a value that is no tie.
    """
    return value + value.like(0.5 - 2**-25).math("copysign", value)


def ldexp(lane: Lane, value: Value, exponent: Value, reach: int) -> Value:
    """Multiplies by two to the power of `exponent`, whose magnitude is at most `reach`."""
    if lane.target.has("ldexp"):
        return lane.pure("lane.ldexp", F32, value, exponent)
    steps = []
    for _ in range(min(3, max(1, math.ceil(reach / 126)))):
        steps.append(exponent.clamp(-126, 127))
        exponent -= steps[-1]
    # The largest step comes last, so that no earlier product is rounded as a subnormal.
    for step in reversed(steps):
        value *= ((step + 127) << 23).bitcast(F32)
    return value


def ilogb(value: Value) -> Value:
    tiny = value.math("absf") < 2.0**-126
    exponent = tiny.select(value * 2.0**23, value).bitcast(I32).bits(23, 8)
    return exponent - tiny.select(exponent.like(127 + 23), 127)


def nan_unless_finite(value: Value, *tested: Value) -> Value:
    """Returns `value`, or NaN if any of `tested` is a NaN or an infinity, since zero times those is NaN."""
    for each in tested:
        value = each.fma(each.like(0), value)
    return value


def any_non_finite(lane: Lane, values: Sequence[Value], sharers: int = 1) -> Value:
    """Tests for a NaN or an infinity, among the values of `sharers` neighbouring lanes.

    Several short chains run side by side, since encoding has little else to overlap.
    """
    zero = values[0].like(0)
    chains = [nan_unless_finite(zero, *values[first::_CHAINS]) for first in range(min(_CHAINS, len(values)))]
    total = lane.combine(functools.reduce(Value.__add__, chains), distances_within(sharers), Value.__add__)
    return total.compare("!=", total).named("non_finite")


def exponent(power_of_two: Value) -> Value:
    """Returns a power of two as an E8M0 scale."""
    return power_of_two.bitcast(I32) >> 23


def exp(lane: Lane, value: Value) -> Value:
    return lane.approximate("exp2", value * math.log2(math.e))


def sigmoid(lane: Lane, value: Value) -> Value:
    return lane.approximate("reciprocal", exp(lane, -value) + 1)


def tanh(lane: Lane, value: Value) -> Value:
    """Computes tanh as 2 * sigmoid(2x) - 1, and near zero, where that cancels, by the Taylor series."""
    square, series = value * value, value.like(62 / 2835)
    for coefficient in (-17 / 315, 2 / 15, -1 / 3, 1):
        series = series.fma(square, coefficient)
    return (square < 0.09).select(value * series, sigmoid(lane, value * 2).fma(value.like(2), -1))


def polynomial(x: Value, coefficients: Sequence[float]) -> Value:
    """Evaluates by Horner's rule. The coefficients start with that of the lowest power."""
    total = x.like(coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        total = total.fma(x, coefficient)
    return total
