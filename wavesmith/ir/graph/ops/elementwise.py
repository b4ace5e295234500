"""Functions of single elements. One definition gives both the float64 reference and a lane's f32 code."""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any, Protocol, TypeAlias

from wavesmith.errors import suggestion
from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import Op, Trait
from wavesmith.ir.graph.functions import Argument, Definition, Function, declare
from wavesmith.ir.graph.ops.constant import ConstantOp, constant
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.types import TensorType, require_floats
from wavesmith.lazy import np

Number: TypeAlias = Any
"""A NumPy array or a lane's value. It has `+ - * /`, unary `-` and `< <= > >=`, also with Python's numbers."""


class Arithmetic(Protocol):
    """What a formula may use besides the operators. NumPy and the lane lowering each provide it."""

    def exp(self, x: Number, /) -> Number: ...
    def tanh(self, x: Number, /) -> Number: ...
    def reciprocal(self, x: Number, /) -> Number: ...
    def fma(self, x: Number, factor: Number, addend: Number, /) -> Number: ...
    def where(self, condition: Number, then: Number, otherwise: Number, /) -> Number: ...


class _Float64:
    def __getattr__(self, name: str) -> Any:
        return getattr(np, name)

    def fma(self, x: Number, factor: Number, addend: Number) -> Number:
        return x * factor + addend


class Elementwise(Op):
    """Applies the formula `fn` to each element of its operands, which broadcast as in NumPy."""

    traits = Trait.ELEMENTWISE

    fn: str

    def __post_init__(self) -> None:
        known = [name for name, (op, _) in _FORMULAS.items() if op is type(self)]
        if self.fn not in known:
            raise RuleError(f"unknown function '{self.fn}'{suggestion(self.fn, known)}")

    @property
    def formula(self) -> Callable[..., Number]:
        return _FORMULAS[self.fn][1]

    def infer(self, **operands: TensorType) -> TensorType:
        return broadcast(list(operands.values()))

    def reference(self, **operands: Array) -> Array:
        return np.asarray(self.formula(_Float64(), *operands.values()))

    def describe(self) -> str:
        return self.fn


class UnaryOp(Elementwise):
    operands = ("x",)


class BinaryOp(Elementwise):
    operands = ("a", "b")


_FORMULAS: dict[str, tuple[type[Elementwise], Callable[..., Number]]] = {}
# Python's own numbers fold these, so that checking most programs does not import NumPy.
_PLAIN_ARITHMETIC = ("neg", "add", "sub", "mul", "div")


def broadcast(operands: Sequence[TensorType]) -> TensorType:
    """Returns the type of an elementwise result."""
    require_floats(operands)
    shape: list[int | str] = []
    for sizes in zip_longest(*(operand.shape[::-1] for operand in operands), fillvalue=1):
        distinct = [size for size in dict.fromkeys(sizes) if size != 1]
        if len(distinct) > 1:
            message = f"{' and '.join(map(str, operands))} do not broadcast: {distinct[0]} is not {distinct[1]}"
            raise RuleError(message, "from the last dimension back, sizes must be the same or 1")
        shape.insert(0, distinct[0] if distinct else 1)
    return TensorType("f32", tuple(shape))


def apply(builder: Builder, fn: str, *operands: Value) -> Value:
    """Adds a formula's op to a kernel, or its value if all operands are constants."""
    op, formula = _FORMULAS[fn]
    if any(operand.kind != ConstantOp.kind for operand in operands):
        return builder.op(op, *operands, fn=fn)
    numbers = [operand.attributes["value"] for operand in operands]
    if fn in _PLAIN_ARITHMETIC and all(numbers):
        exact = formula(_Float64(), *numbers)
    else:
        with np.errstate(all="ignore"):
            exact = formula(_Float64(), *map(np.asarray, numbers))
    return constant(builder, float(exact), is_infinite=any(map(math.isinf, numbers)))


def operator(formula: Definition) -> Definition:
    """Defines a formula that kernels reach by a symbol, or through other functions."""
    op = next(op for op in Elementwise.__subclasses__() if len(op.operands) == len(_parameters(formula)))
    _FORMULAS[_name(formula)] = op, formula
    return formula


def elementwise(formula: Definition) -> Definition:
    """Defines a formula that kernels call by its name, with its parameters after the first."""

    def build(builder: Builder, /, **given: Argument) -> Value:
        return apply(builder, _name(formula), *(given[name].value() for name in _parameters(formula)))

    declare(_name(formula), Function(build, _parameters(formula)))
    return operator(formula)


def _name(formula: Callable[..., Number]) -> str:
    return formula.__name__.removesuffix("_")


def _parameters(formula: Callable[..., Number]) -> tuple[str, ...]:
    return tuple(inspect.signature(formula).parameters)[1:]
