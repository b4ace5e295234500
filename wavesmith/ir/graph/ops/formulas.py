"""The functions of single numbers that kernels call by name."""

from __future__ import annotations

import math

from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.functions import Argument, function
from wavesmith.ir.graph.ops.constant import whole_of
from wavesmith.ir.graph.ops.elementwise import Arithmetic, Number, Takes, apply, elementwise, operator
from wavesmith.ir.graph.types import require_floats

_MOST_MULTIPLIED_POWER = 16


@elementwise
def log(m: Arithmetic, x: Number) -> Number:
    return m.log(x)


@elementwise
def sqrt(m: Arithmetic, x: Number) -> Number:
    return m.sqrt(x)


@elementwise
def rsqrt(m: Arithmetic, x: Number) -> Number:
    return m.rsqrt(x)


@elementwise
def erf(m: Arithmetic, x: Number) -> Number:
    return m.erf(x)


@elementwise
def sin(m: Arithmetic, x: Number) -> Number:
    return m.sin(x)


@elementwise
def cos(m: Arithmetic, x: Number) -> Number:
    return m.cos(x)


@elementwise
def floor(m: Arithmetic, x: Number) -> Number:
    return m.floor(x)


@elementwise
def exp(m: Arithmetic, x: Number) -> Number:
    return m.exp(x)


@elementwise
def tanh(m: Arithmetic, x: Number) -> Number:
    return m.tanh(x)


@elementwise
def sigmoid(m: Arithmetic, x: Number) -> Number:
    return m.reciprocal(m.exp(-x) + 1)


@elementwise
def relu(m: Arithmetic, x: Number) -> Number:
    # A maximum would turn a NaN into zero.
    return m.where(x < 0, 0, x)


@elementwise
def silu(m: Arithmetic, x: Number) -> Number:
    return x * sigmoid(m, x)


@elementwise
def softplus(m: Arithmetic, x: Number) -> Number:
    return relu(m, x) + m.log1p(m.exp(-m.absolute(x)))


@elementwise
@operator(Takes.EITHER)
def abs_(m: Arithmetic, x: Number) -> Number:
    return m.absolute(x)


@elementwise
@operator(Takes.EITHER)
def max_(m: Arithmetic, a: Number, b: Number) -> Number:
    """A NaN on either side gives NaN, which the instruction for a maximum would drop."""
    return m.where(m.equal(b, b), m.where(a < b, b, a), b)


@elementwise
@operator(Takes.EITHER)
def min_(m: Arithmetic, a: Number, b: Number) -> Number:
    return m.where(m.equal(b, b), m.where(a > b, b, a), b)


@function
def clamp(builder: Builder, x: Argument, low: Argument, high: Argument) -> Value:
    return apply(builder, "min", apply(builder, "max", x.value(), low.value()), high.value())


@operator()
def gelu(m: Arithmetic, x: Number) -> Number:
    """The tanh form, written with (1 + tanh(y)) / 2 = sigmoid(2y)."""
    slope = 2 * math.sqrt(2 / math.pi)
    return x * sigmoid(m, x * m.fma(x * x, 0.044715 * slope, slope))


@operator()
def exact_gelu(m: Arithmetic, x: Number) -> Number:
    return x * 0.5 * m.erfc(x * -math.sqrt(0.5))


@function
def gelu_(builder: Builder, x: Argument, *, exact: Argument | None = None) -> Value:
    return apply(builder, "exact_gelu" if exact and exact.truth() else "gelu", x.value())


@operator()
def power(m: Arithmetic, x: Number, exponent: Number) -> Number:
    return m.power(x, exponent)


@function
def pow_(builder: Builder, x: Argument, exponent: Argument) -> Value:
    """A small whole power is multiplied out, which is quicker and closer."""
    base, count = x.value(), whole_of(given := exponent.value())
    if count is None or not 2 <= count <= _MOST_MULTIPLIED_POWER:
        return apply(builder, "power", base, given)
    with builder.checking():
        require_floats([base.type])
    result = base
    for bit in f"{count:b}"[1:]:
        result = apply(builder, "mul", result, result)
        result = apply(builder, "mul", result, base) if bit == "1" else result
    return result
