"""The formulas that kernels reach by a symbol: arithmetic, comparisons, logic and the bits of an i32."""

from __future__ import annotations

from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.functions import Argument, function
from wavesmith.ir.graph.ops.constant import constant
from wavesmith.ir.graph.ops.elementwise import Arithmetic, Number, Takes, apply, is_truth, operator

_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "div", "%": "mod", "<<": "shift_left", ">>": "shift_right"}
_COMPARISONS = {"==": "equal", "!=": "unequal", "<": "less", "<=": "at_most", ">": "greater", ">=": "at_least"}
_BITS = {"&": "bit_and", "|": "bit_or", "^": "bit_xor"}
_LOGIC = {"&": "both", "&&": "both", "|": "either", "||": "either", "^": "unequal"}


def unary(builder: Builder, symbol: str, x: Value) -> Value:
    if symbol == "-":
        return apply(builder, "neg", x)
    if symbol == "!" or is_truth(x):
        return apply(builder, "equal", x, constant(builder, 0))
    return apply(builder, "bit_xor", x, constant(builder, -1))


def binary(builder: Builder, symbol: str, a: Value, b: Value) -> Value:
    """Between comparisons, `&`, `|` and `^` are logic, as in NumPy."""
    if symbol in ("&&", "||") or (symbol in _BITS and is_truth(a) and is_truth(b)):
        return apply(builder, _LOGIC[symbol], _condition(builder, a), _condition(builder, b))
    return apply(builder, (_ARITHMETIC | _COMPARISONS | _BITS)[symbol], a, b)


def chosen(builder: Builder, condition: Value, a: Value, b: Value) -> Value:
    return apply(builder, "select", _condition(builder, condition), a, b)


@function
def where(builder: Builder, condition: Argument, a: Argument, b: Argument) -> Value:
    return chosen(builder, condition.value(), a.value(), b.value())


def _condition(builder: Builder, x: Value) -> Value:
    """Returns floats that are 0 just where x is."""
    return apply(builder, "unequal", x, constant(builder, 0)) if x.type.holds_ids else x


@operator(Takes.CHOICE)
def select(m: Arithmetic, condition: Number, a: Number, b: Number) -> Number:
    return m.where(m.equal(condition, 0), b, a)


@operator(Takes.EITHER)
def neg(m: Arithmetic, x: Number) -> Number:
    return -x


@operator(Takes.EITHER)
def add(m: Arithmetic, a: Number, b: Number) -> Number:
    return a + b


@operator(Takes.EITHER)
def sub(m: Arithmetic, a: Number, b: Number) -> Number:
    return a - b


@operator(Takes.EITHER)
def mul(m: Arithmetic, a: Number, b: Number) -> Number:
    return a * b


@operator(Takes.EITHER)
def div(m: Arithmetic, a: Number, b: Number) -> Number:
    return m.divide(a, b)


@operator(Takes.INTEGERS)
def mod(m: Arithmetic, a: Number, b: Number) -> Number:
    return m.remainder(a, b)


@operator(Takes.INTEGERS)
def bit_and(m: Arithmetic, a: Number, b: Number) -> Number:
    return a & b


@operator(Takes.INTEGERS)
def bit_or(m: Arithmetic, a: Number, b: Number) -> Number:
    return a | b


@operator(Takes.INTEGERS)
def bit_xor(m: Arithmetic, a: Number, b: Number) -> Number:
    return a ^ b


@operator(Takes.INTEGERS)
def shift_left(m: Arithmetic, a: Number, b: Number) -> Number:
    return a << (b & 31)


@operator(Takes.INTEGERS)
def shift_right(m: Arithmetic, a: Number, b: Number) -> Number:
    return m.right_shift(a, b & 31)


@operator(Takes.COMPARED)
def equal(m: Arithmetic, a: Number, b: Number) -> Number:
    return m.where(m.equal(a, b), 1, 0)


@operator(Takes.COMPARED)
def unequal(m: Arithmetic, a: Number, b: Number) -> Number:
    return m.where(m.equal(a, b), 0, 1)


@operator(Takes.COMPARED)
def less(m: Arithmetic, a: Number, b: Number) -> Number:
    return m.where(a < b, 1, 0)


@operator(Takes.COMPARED)
def at_most(m: Arithmetic, a: Number, b: Number) -> Number:
    return m.where(a <= b, 1, 0)


@operator(Takes.COMPARED)
def greater(m: Arithmetic, a: Number, b: Number) -> Number:
    return m.where(a > b, 1, 0)


@operator(Takes.COMPARED)
def at_least(m: Arithmetic, a: Number, b: Number) -> Number:
    return m.where(a >= b, 1, 0)


@operator(Takes.COMPARED)
def both(m: Arithmetic, a: Number, b: Number) -> Number:
    return m.where(m.equal(a, 0) | m.equal(b, 0), 0, 1)


@operator(Takes.COMPARED)
def either(m: Arithmetic, a: Number, b: Number) -> Number:
    return m.where(m.equal(a, 0) & m.equal(b, 0), 0, 1)
