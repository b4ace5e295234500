"""The checked expressions of a format declaration.

Every `let` is inlined and every implicit conversion is an explicit `float` or `int` call, so the
operands of an operator, and the arms of a selection, are of one kind. Integers never overflow;
floats are f32. Comparisons and logical operators yield the integers 0 and 1.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True)
class Scalar:
    """A type that a field may have."""

    name: str
    size: int
    is_float: bool = False
    signed: bool = False


SCALARS = {
    scalar.name: scalar
    for scalar in (
        Scalar("u8", 1),
        Scalar("i8", 1, signed=True),
        Scalar("u16", 2),
        Scalar("i16", 2, signed=True),
        Scalar("u32", 4),
        Scalar("f16", 2, is_float=True),
        Scalar("bf16", 2, is_float=True),
        Scalar("f32", 4, is_float=True),
        *(Scalar(name, 1, is_float=True) for name in ("e4m3", "e4m3fnuz", "e5m2", "e5m2fnuz", "e8m0")),
    )
}
LARGEST = {"e4m3": 448.0, "e4m3fnuz": 240.0, "e5m2": 57344.0, "e5m2fnuz": 57344.0, "f16": 65504.0}
"""The largest finite value of each float type that a value may have to be clamped to."""

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
# These functions give one kind whatever their arguments. `abs`, `min` and `max` keep their arguments' kind.
INT_FUNCTIONS = ("bits", "int", "ilogb")
PATTERN_FUNCTIONS = {f"as_{name}": SCALARS[name] for name in ("f16", "bf16", "f32")}
"""Each of these functions gives the float whose bits are the low bits of an integer."""
SMALL_FLOAT_BITS = {"e2m1": (2, 1), "e2m3": (2, 3), "e3m2": (3, 2)}
"""The bits of exponent and of mantissa in each small float, by the function that decodes it."""
FLOAT_FUNCTIONS = ("float", "ldexp", *SMALL_FLOAT_BITS, "round", "rint", "trunc", "floor", *PATTERN_FUNCTIONS)
ILOGB_RANGE = (-150, 128)
INT32_RANGE = (-(2**31), 2**31 - 1)


@dataclass(frozen=True)
class Field:
    """`count` scalars, starting `offset` bytes into the block. A lone scalar has a count of 1."""

    name: str
    scalar: Scalar
    count: int
    offset: int

    @property
    def size(self) -> int:
        return self.scalar.size * self.count


@dataclass(frozen=True)
class Side(Field):
    """A side table: any number of rows of `count` scalars, which lie in no block."""


@dataclass(frozen=True)
class Table:
    name: str
    values: tuple[int, ...] | tuple[float, ...]
    is_float: bool


@dataclass(frozen=True)
class Const:
    value: int | float
    is_float: bool


@dataclass(frozen=True)
class Var:
    """An index: of the element, of the field entry being encoded, or of a reduction."""

    name: str
    is_float = False


@dataclass(frozen=True)
class Load:
    field: Field
    index: Expr

    @property
    def is_float(self) -> bool:
        return self.field.scalar.is_float


@dataclass(frozen=True)
class SideLoad:
    """An entry of the side table. Its row exists only where the selection around it takes this arm."""

    field: Side
    row: Expr
    slot: Expr

    @property
    def is_float(self) -> bool:
        return self.field.scalar.is_float


@dataclass(frozen=True)
class Lookup:
    table: Table
    index: Expr

    @property
    def is_float(self) -> bool:
        return self.table.is_float


@dataclass(frozen=True)
class Input:
    """In an encode clause, one of the block's values."""

    index: Expr
    is_float = True


@dataclass(frozen=True)
class Unary:
    """One of the operators `-`, `~` and `!`."""

    op: str
    operand: Expr
    is_float: bool


@dataclass(frozen=True)
class Binary:
    """One of C's binary operators; `/` and `%` on integers round down."""

    op: str
    left: Expr
    right: Expr
    is_float: bool


@dataclass(frozen=True)
class Select:
    """`condition ? then : otherwise`. The arm that is not taken may be out of range, or divide by zero."""

    condition: Expr
    then: Expr
    otherwise: Expr
    is_float: bool


@dataclass(frozen=True)
class Call:
    """A function of INT_FUNCTIONS or FLOAT_FUNCTIONS, or `abs`, `min` or `max`.

    `int` truncates, saturates to 32 bits and takes NaN to 0. `round` takes ties away from zero and
    `rint` to even. `ilogb` is floor(log2(|x|)), subnormals included: -150 for zero, 128 if not finite. `min` and
    `max` pass over a NaN.
    """

    function: str
    arguments: tuple[Expr, ...]
    is_float: bool


@dataclass(frozen=True)
class Reduce:
    """`body` for `index` from 0 up to `count`, folded in that order.

    `op` is `sum`, `min`, `max` or `extreme`: the first value of the largest magnitude, with its sign.
    """

    op: str
    index: Var
    count: int
    body: Expr
    is_float: bool


Expr = Const | Var | Load | SideLoad | Lookup | Input | Unary | Binary | Select | Call | Reduce


def children(expr: Expr) -> tuple[Expr, ...]:
    match expr:
        case Load() | Lookup() | Input():
            return (expr.index,)
        case SideLoad():
            return (expr.row, expr.slot)
        case Unary():
            return (expr.operand,)
        case Binary():
            return (expr.left, expr.right)
        case Select():
            return (expr.condition, expr.then, expr.otherwise)
        case Call():
            return expr.arguments
        case Reduce():
            return (expr.body,)
    return ()


def walk(expr: Expr) -> Iterator[Expr]:
    """An expression and everything in it. A part that is shared comes once."""
    seen, pending = set(), [expr]
    while pending:
        part = pending.pop()
        if id(part) not in seen:
            seen.add(id(part))
            yield part
            pending += reversed(children(part))
