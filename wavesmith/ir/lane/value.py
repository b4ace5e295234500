"""Values of lane IR, with Python's operators standing for `arith` ops."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from wavesmith.ir.lane.builder import Builder


class Type(NamedTuple):
    scalar: str
    length: int = 1

    def __str__(self) -> str:
        return self.scalar if self.length == 1 else f"vector<{self.length}x{self.scalar}>"

    @property
    def is_float(self) -> bool:
        return self.scalar in ("f16", "bf16", "f32")

    @property
    def bits(self) -> int:
        return int(self.scalar.lstrip("ibf")) * self.length

    @property
    def element(self) -> Type:
        return Type(self.scalar)

    def times(self, length: int) -> Type:
        return Type(self.scalar, length)


I1, I16, I32, I64 = (Type(f"i{bits}") for bits in (1, 16, 32, 64))
F16, BF16, F32 = Type("f16"), Type("bf16"), Type("f32")
GENERIC, GLOBAL, SHARED = Type("!llvm.ptr"), Type("!llvm.ptr<1>"), Type("!llvm.ptr<3>")

INTEGER_PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")
FLOAT_PREDICATES = {"oeq": 1, "ogt": 2, "oge": 3, "olt": 4, "ole": 5, "une": 13}
_COMPARISONS: dict[str, tuple[str, str, Callable[[Any, Any], bool]]] = {
    "==": ("eq", "oeq", operator.eq),
    "!=": ("ne", "une", operator.ne),
    "<": ("slt", "olt", operator.lt),
    "<=": ("sle", "ole", operator.le),
    ">": ("sgt", "ogt", operator.gt),
    ">=": ("sge", "oge", operator.ge),
}
# These fold constants, which are taken as unsigned.
_FOLDS: dict[str, Callable[[int, int], int]] = {
    "addi": operator.add,
    "subi": operator.sub,
    "muli": operator.mul,
    "divui": operator.floordiv,
    "remui": operator.mod,
    "andi": operator.and_,
    "ori": operator.or_,
    "xori": operator.xor,
    "shli": operator.lshift,
    "shrui": operator.rshift,
    "minui": min,
}
_COMMUTATIVE = ("addi", "muli", "andi", "ori", "xori")
_NEUTRAL = {"addi": 0, "subi": 0, "ori": 0, "xori": 0, "shli": 0, "shrui": 0, "shrsi": 0, "muli": 1, "divui": 1}


class Value:
    """An SSA value. Integer `//`, `%` and `>>` are unsigned, comparisons signed; `pointer + n` counts bytes.

    Integer constants fold, so a lowering can treat a size alike whether it is fixed or given at run time.
    """

    __slots__ = ("builder", "constant", "handle", "type")

    def __init__(self, builder: Builder, handle: Any, type: Type, constant: int | None = None) -> None:
        self.builder = builder
        self.handle = handle
        self.type = type
        self.constant = constant
        """The unsigned value, if it is an integer that is known at compile time."""

    def named(self, name: str) -> Value:
        self.builder.name(self, name)
        return self

    def like(self, other: Operand) -> Value:
        return other if isinstance(other, Value) else self.builder.constant(other, self.type)

    def apply(self, op: str, other: Operand) -> Value:
        """Applies a binary `arith` op, and folds it if it can."""
        left, right = self, self.like(other)
        if left.constant is not None and right.constant is not None and op in _FOLDS:
            return self.like(_FOLDS[op](left.constant, right.constant))
        if left.constant is not None and op in _COMMUTATIVE:
            left, right = right, left
        if (known := right.constant) is not None:
            if known == _NEUTRAL.get(op) or (op == "andi" and known == (1 << self.type.bits) - 1):
                return left
            if (op, known) in (("muli", 0), ("andi", 0), ("remui", 1)):
                return self.like(0)
        return self.builder.pure(f"arith.{op}", self.type, left, right)

    def compare(self, relation: str, other: Operand) -> Value:
        right = self.like(other)
        integer, floating, holds = _COMPARISONS[relation]
        if self.constant is not None and right.constant is not None:
            return self.builder.constant(holds(self.signed, right.signed), I1)
        if self.type.is_float:
            return self.builder.pure("arith.cmpf", I1, self, right, predicate=FLOAT_PREDICATES[floating])
        return self.builder.pure("arith.cmpi", I1, self, right, predicate=INTEGER_PREDICATES.index(integer))

    @property
    def signed(self) -> int:
        assert self.constant is not None
        return self.constant - (self.constant >> (self.type.bits - 1) << self.type.bits)

    def select(self, then: Value, otherwise: Operand) -> Value:
        otherwise = then.like(otherwise)
        if self.constant is not None or then is otherwise:
            return then if self.constant else otherwise
        return self.builder.pure("arith.select", then.type, self, then, otherwise)

    def at_most(self, limit: Operand) -> Value:
        """Returns the smaller of two integers that are not negative."""
        return self.apply("minui", limit)

    def at_least(self, limit: Operand) -> Value:
        """Returns the larger of two signed integers."""
        return self.apply("maxsi", limit)

    def clamp(self, low: Operand, high: Operand) -> Value:
        """Clamps a signed integer. If the bounds cross, `high` wins."""
        return self.at_least(low).apply("minsi", high)

    def fma(self, factor: Value, addend: Operand) -> Value:
        return self.builder.pure("math.fma", self.type, self, factor, self.like(addend))

    def math(self, function: str, *others: Value) -> Value:
        return self.builder.pure(f"math.{function}", self.type, self, *others)

    def to(self, type: Type, *, signed: bool = False) -> Value:
        """Converts the number to another type. `signed` says how an integer on either side is read."""
        if type == self.type:
            return self
        if self.constant is not None:
            return self.builder.constant(self.signed if signed else self.constant, type)
        if self.type.is_float and type.is_float:
            op = "extf" if type.bits > self.type.bits else "truncf"
        elif type.is_float:
            op = "sitofp" if signed else "uitofp"
        elif self.type.is_float:
            op = "fptosi" if signed else "fptoui"
        else:
            op = "trunci" if type.bits < self.type.bits else "extsi" if signed else "extui"
        return self.builder.pure(f"arith.{op}", type, self)

    def bitcast(self, type: Type) -> Value:
        return self.builder.bitcast(self, type)

    def bits(self, position: Operand, count: int, *, signed: bool = False) -> Value:
        if not signed:
            return self >> position & (1 << count) - 1
        spare = self.type.bits - count
        return (self << spare - self.like(position)).apply("shrsi", spare)

    def entries(self) -> list[Value]:
        return self.builder.entries(self)

    def __add__(self, other: Operand) -> Value:
        if self.type in (GLOBAL, SHARED):
            return self.builder.advance(self, other)
        return self.apply("addf" if self.type.is_float else "addi", other)

    def __sub__(self, other: Operand) -> Value:
        return self.apply("subf" if self.type.is_float else "subi", other)

    def __radd__(self, other: float) -> Value:
        return self + other

    def __rmul__(self, other: float) -> Value:
        return self * other

    def __rtruediv__(self, other: float) -> Value:
        return self.like(other) / self

    def __rsub__(self, other: float) -> Value:
        return self.like(other) - self

    def __mul__(self, other: Operand) -> Value:
        return self.apply("mulf" if self.type.is_float else "muli", other)

    def __neg__(self) -> Value:
        return self.builder.pure("arith.negf", self.type, self) if self.type.is_float else 0 - self

    def __truediv__(self, other: Operand) -> Value:
        return self.apply("divf", other)

    def __floordiv__(self, other: Operand) -> Value:
        return self.apply("divui", other)

    def __mod__(self, other: Operand) -> Value:
        return self.apply("remui", other)

    def __and__(self, other: Operand) -> Value:
        return self.apply("andi", other)

    def __or__(self, other: Operand) -> Value:
        return self.apply("ori", other)

    def __xor__(self, other: Operand) -> Value:
        return self.apply("xori", other)

    def __lshift__(self, other: Operand) -> Value:
        return self.apply("shli", other)

    def __rshift__(self, other: Operand) -> Value:
        return self.apply("shrui", other)

    def __lt__(self, other: Operand) -> Value:
        return self.compare("<", other)

    def __gt__(self, other: Operand) -> Value:
        return self.like(other) < self

    def __le__(self, other: Operand) -> Value:
        return self.like(other) >= self

    def __ge__(self, other: Operand) -> Value:
        return self.compare(">=", other)


Operand = Value | int | float
