"""Functions of single elements. One definition gives both the float64 reference and a lane's f32 code."""

from __future__ import annotations

import enum
import inspect
import math
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple, Protocol, TypeAlias

from wavesmith.errors import suggestion
from wavesmith.ir.graph import sizes
from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import Op, Trait
from wavesmith.ir.graph.functions import Argument, Definition, Function, declare
from wavesmith.ir.graph.ops.constant import ConstantOp, DimensionOp, IntegerOp, constant, whole_of
from wavesmith.ir.graph.ops.conversions import CastOp
from wavesmith.ir.graph.ops.views import ReshapeOp, reshaped
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.types import IDS, Shape, TensorType, require_floats
from wavesmith.lazy import np

Number: TypeAlias = Any
"""A NumPy array or a lane's value. It has `+ - * /`, unary `-` and `< <= > >=`, also with Python's numbers."""


class Arithmetic(Protocol):
    """What a formula may use besides the operators. NumPy and the lane lowering each provide it."""

    def exp(self, x: Number, /) -> Number: ...
    def log(self, x: Number, /) -> Number: ...
    def tanh(self, x: Number, /) -> Number: ...
    def erf(self, x: Number, /) -> Number: ...
    def erfc(self, x: Number, /) -> Number: ...
    def sin(self, x: Number, /) -> Number: ...
    def cos(self, x: Number, /) -> Number: ...
    def sqrt(self, x: Number, /) -> Number: ...
    def rsqrt(self, x: Number, /) -> Number: ...
    def floor(self, x: Number, /) -> Number: ...
    def absolute(self, x: Number, /) -> Number: ...
    def reciprocal(self, x: Number, /) -> Number: ...
    def power(self, x: Number, exponent: Number, /) -> Number: ...
    def fma(self, x: Number, factor: Number, addend: Number, /) -> Number: ...
    def equal(self, a: Number, b: Number, /) -> Number: ...
    def where(self, condition: Number, then: Number, otherwise: Number, /) -> Number: ...

    def log1p(self, x: Number, /) -> Number:
        """Returns log(1 + x), for x from 0 to 1."""

    def divide(self, a: Number, b: Number, /) -> Number:
        """Divides floats, or integers rounding down. An integer over 0 is 0."""

    def remainder(self, a: Number, b: Number, /) -> Number:
        """Returns what `divide` leaves of an integer, which has the sign of b."""

    def right_shift(self, a: Number, count: Number, /) -> Number:
        """Shifts an integer and keeps its sign."""


class _Float64:
    def __getattr__(self, name: str) -> Any:
        return getattr(np, name)

    def fma(self, x: Number, factor: Number, addend: Number) -> Number:
        return x * factor + addend

    def rsqrt(self, x: Number) -> Number:
        return 1 / np.sqrt(x)

    def erf(self, x: Number) -> Number:
        return np.vectorize(math.erf, otypes=[float])(x)

    def erfc(self, x: Number) -> Number:
        return np.vectorize(math.erfc, otypes=[float])(x)

    def divide(self, a: Number, b: Number) -> Number:
        return a // b if isinstance(a, np.ndarray) and a.dtype.kind == "i" else a / b


class Takes(enum.Enum):
    """The types that a formula works on."""

    FLOATS = enum.auto()
    INTEGERS = enum.auto()
    EITHER = enum.auto()
    """All its operands are floats, or all are i32, and so is its result."""
    COMPARED = enum.auto()
    """All its operands are floats, or all are i32. Its result is an f32 that is 1 or 0."""
    CHOICE = enum.auto()
    """The first operand is a float, and the others are as for EITHER."""


class _Formula(NamedTuple):
    op: type[Elementwise]
    compute: Callable[..., Number]
    takes: Takes


class Elementwise(Op):
    """Applies the formula `fn` to each element of its operands, which broadcast as in NumPy."""

    traits = Trait.ELEMENTWISE | Trait.ANY_LENGTH

    fn: str

    def __post_init__(self) -> None:
        known = [name for name, formula in _FORMULAS.items() if formula.op is type(self)]
        if self.fn not in known:
            raise RuleError(f"unknown function '{self.fn}'{suggestion(self.fn, known)}")

    @property
    def formula(self) -> Callable[..., Number]:
        return _FORMULAS[self.fn].compute

    def infer(self, **operands: TensorType) -> TensorType:
        takes, types = _FORMULAS[self.fn].takes, list(operands.values())
        conditions, numbers = (types[:1], types[1:]) if takes is Takes.CHOICE else ([], types)
        are_integers = takes is not Takes.FLOATS and all(type.holds_ids for type in numbers)
        if takes is Takes.INTEGERS and not are_integers:
            other = next(type for type in numbers if not type.holds_ids)
            raise RuleError(f"a kernel cannot compute this from {other}, but only from i32", "i32(...) converts floats")
        require_floats(conditions if are_integers else types)
        return TensorType(IDS if are_integers and takes is not Takes.COMPARED else "f32", broadcast(types))

    def reference(self, **operands: Array) -> Array:
        wide = (each.astype(np.int64) if each.dtype.kind == "i" else each for each in operands.values())
        return np.asarray(self.formula(_Float64(), *wide)).astype(np.int32 if self.result.holds_ids else np.float64)

    def describe(self) -> str:
        return self.fn


class UnaryOp(Elementwise):
    operands = ("x",)


class BinaryOp(Elementwise):
    operands = ("a", "b")


class TernaryOp(Elementwise):
    operands = ("a", "b", "c")


_FORMULAS: dict[str, _Formula] = {}
# Python's own numbers fold these, so that checking most programs does not import NumPy.
_PLAIN_ARITHMETIC = ("neg", "add", "sub", "mul")
_OF_SIZES: dict[str, Callable[..., sizes.Size]] = {
    "neg": lambda x: sizes.subtract(0, x),
    "add": sizes.add,
    "sub": sizes.subtract,
    "mul": sizes.multiply,
    "div": sizes.divide,
}


def broadcast(operands: Sequence[TensorType]) -> Shape:
    """Returns the shape of an elementwise result."""
    shape: list[int | str] = []
    for lengths in zip_longest(*(operand.shape[::-1] for operand in operands), fillvalue=1):
        distinct = [size for size in dict.fromkeys(lengths) if size != 1]
        if len(distinct) > 1:
            message = f"{' and '.join(map(str, operands))} do not broadcast: {distinct[0]} is not {distinct[1]}"
            raise RuleError(message, "from the last dimension back, sizes must be the same or 1")
        shape.insert(0, distinct[0] if distinct else 1)
    return tuple(shape)


def apply(builder: Builder, fn: str, *operands: Value) -> Value:
    """Adds a formula's op to a kernel, or its value if all operands are constants."""
    op, formula, takes = _FORMULAS[fn]
    tensors = [operand for operand in operands if operand.type.shape]
    if tensors and all(_dropped_its_axis(each) and each.type.shape == tensors[0].type.shape for each in tensors):
        # Before the view, the op can join the launch that reduces the rows.
        columns = (operand.operands[0] if operand.type.shape else operand for operand in operands)
        return reshaped(builder, apply(builder, fn, *columns), tensors[0].type.shape)
    first = int(takes is Takes.CHOICE)
    if takes is Takes.INTEGERS or (takes is not Takes.FLOATS and any(each.type.holds_ids for each in operands[first:])):
        operands = (*operands[:first], *(as_integer(builder, each) or each for each in operands[first:]))
    if takes is Takes.INTEGERS or any(operand.kind != ConstantOp.kind for operand in operands):
        return builder.op(op, *operands, fn=fn)
    numbers, wholes = [operand.attributes["value"] for operand in operands], list(map(whole_of, operands))
    if fn in _PLAIN_ARITHMETIC:
        exact = formula(_Float64(), *numbers)
    elif fn == "div" and numbers[1]:
        exact = numbers[0] / numbers[1]
    else:
        with np.errstate(all="ignore"):
            exact = formula(_Float64(), *map(np.asarray, numbers))
    whole = formula(_Float64(), *wholes) if fn in _PLAIN_ARITHMETIC and None not in wholes else None
    return constant(builder, float(exact), whole=whole, is_infinite=any(map(math.isinf, numbers)))


def _dropped_its_axis(value: Value) -> bool:
    """Whether it is a computed value of one element a row, viewed without that last axis."""
    if value.kind != ReshapeOp.kind or value.operands[0].type.shape != (*value.type.shape, 1):
        return False
    return value.operands[0].has(Trait.REDUCES | Trait.ELEMENTWISE)


def is_truth(value: Value) -> bool:
    """Whether it comes from a comparison, and so holds only 1 and 0."""
    formula = _FORMULAS.get(value.source.attributes.get("fn", ""))
    return formula is not None and formula.takes is Takes.COMPARED


def as_integer(builder: Builder, value: Value) -> Value | None:
    """Returns the i32 that a value is exactly: a comparison, a whole number, a dimension, or arithmetic on those."""
    if value.type.holds_ids:
        return value
    if is_truth(value):
        return builder.op(CastOp, value, result=TensorType(IDS, ()))
    if value.type.shape:
        return None
    found: dict[Value, tuple[Value, sizes.Size | None]] = {}
    for step in (step for step in value.history if all(operand in found for operand in step.operands)):
        fn, result = step.attributes.get("fn", ""), TensorType(IDS, ())
        operands, known = [found[each][0] for each in step.operands], [found[each][1] for each in step.operands]
        with builder.checking():
            size = _OF_SIZES[fn](*known) if fn in _OF_SIZES and None not in known else None
        if (whole := whole_of(step)) is not None and -(2**31) <= whole < 2**31:
            found[step] = builder.op(IntegerOp, value=whole), whole
        elif step.kind == DimensionOp.kind:
            found[step] = builder.op(DimensionOp, size=step.attributes["size"], result=result), step.attributes["size"]
        elif fn == "div" and size is not None:
            # This is specialised, and must come out whole, as any size must.
            found[step] = builder.op(DimensionOp, size=size, result=result), size
        elif fn and fn != "div" and _FORMULAS[fn].takes is Takes.EITHER:
            found[step] = builder.op(_FORMULAS[fn].op, *operands, fn=fn), size
    return found[value][0] if value in found else None


def operator(takes: Takes = Takes.FLOATS) -> Callable[[Definition], Definition]:
    """Defines a formula that kernels reach by a symbol, or through other functions."""

    def define(formula: Definition) -> Definition:
        op = next(op for op in Elementwise.__subclasses__() if len(op.operands) == len(_parameters(formula)))
        _FORMULAS[_name(formula)] = _Formula(op, formula, takes)
        return formula

    return define


def elementwise(formula: Definition) -> Definition:
    """Defines a formula that kernels call by its name, with its parameters after the first.

    It takes floats, unless `operator` has said otherwise.
    """

    def build(builder: Builder, /, **given: Argument) -> Value:
        return apply(builder, _name(formula), *(given[name].value() for name in _parameters(formula)))

    declare(_name(formula), Function(build, _parameters(formula)))
    return formula if _name(formula) in _FORMULAS else operator()(formula)


def _name(formula: Callable[..., Number]) -> str:
    return formula.__name__.removesuffix("_")


def _parameters(formula: Callable[..., Number]) -> tuple[str, ...]:
    return tuple(inspect.signature(formula).parameters)[1:]
