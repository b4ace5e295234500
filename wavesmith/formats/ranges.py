"""Interval analysis: the range of an integer expression, and the proof that an expression is safe."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from wavesmith.formats.expr import (
    COMPARISONS,
    ILOGB_RANGE,
    INT32_RANGE,
    SMALL_FLOAT_BITS,
    Binary,
    Call,
    Const,
    Expr,
    Input,
    Load,
    Lookup,
    Reduce,
    Select,
    SideLoad,
    Unary,
    Var,
    walk,
)

Interval: TypeAlias = tuple[int, int]

MAX_STEPS = 600_000
_LIMIT = 2**63 - 1
_SHIFTS = (0, 63)
_ZERO = Const(0, is_float=False)
# Floats are not tracked. Wherever one becomes an integer, that integer gets its widest range.
_FLOAT = (-1, 1)
_NEGATED = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_MIRRORED = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_CORNERS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "/": operator.floordiv,
    "min": min,
    "max": max,
}


def bounds(expr: Expr, env: Mapping[str, int | Interval]) -> Interval:
    """Bounds an integer expression, whatever the block's bytes. The bounds need not be tight.

    `env` gives each free index, by name, its value or its range.
    """
    ranges = {name: value if isinstance(value, tuple) else (value, value) for name, value in env.items()}
    return Analysis().visit(expr, Scope(ranges))


class UnsafeError(Exception):
    """Evaluating `expr` can go wrong. `indices` holds the values at which it does."""

    def __init__(self, expr: Expr, message: str, indices: Mapping[str, Interval]) -> None:
        super().__init__(message)
        self.expr, self.indices = expr, indices


class TooMuchWorkError(Exception):
    """The proof took more than MAX_STEPS."""


@dataclass(frozen=True)
class Scope:
    indices: Mapping[str, Interval]
    facts: tuple[tuple[Expr, str, Interval], ...] = ()
    """Comparisons that hold here because of the enclosing selections."""
    known: dict[int, Interval] = field(default_factory=dict)


class Analysis:
    """Finds ranges, taking it that every index, shift and divisor is safe."""

    def __init__(self) -> None:
        self._reductions: dict[object, Interval] = {}
        self._free_indices: dict[int, frozenset[str]] = {}

    def fault(self, expr: Expr, message: str, scope: Scope) -> None:
        """Is called where an index, a shift or a divisor may be unsafe."""

    def visit(self, expr: Expr, scope: Scope) -> Interval:
        if (found := scope.known.get(id(expr))) is None:
            found = self.range_of(expr, scope)
            if expr.is_float:
                found = _FLOAT
            for subject, op, other in scope.facts:
                if subject == expr:
                    found = _narrowed(found, op, other)
            if found[0] < -_LIMIT or found[1] > _LIMIT:
                self.fault(
                    expr, f"this integer can need {max(map(abs, found)).bit_length()} bits; the limit is 63", scope
                )
            scope.known[id(expr)] = found
        return found

    def range_of(self, expr: Expr, scope: Scope) -> Interval:
        match expr:
            case Const():
                return _FLOAT if expr.is_float else (int(expr.value), int(expr.value))
            case Var():
                return scope.indices[expr.name]
            case Binary():
                return self._binary(expr, scope)
            case Load(part, index) | SideLoad(part, _, index):
                self.within(expr, index, (0, part.count - 1), f"the index of '{part.name}'", scope)
                values = 1 << 8 * part.scalar.size
                return (-values // 2, values // 2 - 1) if part.scalar.signed else (0, values - 1)
            case Lookup(table, index):
                low, high = self.within(expr, index, (0, len(table.values) - 1), f"the index of '{table.name}'", scope)
                entries = _FLOAT if table.is_float else table.values[low : high + 1]
                return int(min(entries)), int(max(entries))
            case Input(index):
                return self.visit(index, scope)
            case Unary(op, operand):
                low, high = self.visit(operand, scope)
                return {"-": (-high, -low), "~": (~high, ~low), "!": _compared("==", (low, high), (0, 0))}[op]
            case Select():
                return self._select(expr, scope)
            case Call():
                return self._call(expr, scope)
            case Reduce():
                return self._reduce(expr, scope)

    def within(self, expr: Expr, operand: Expr, allowed: Interval, what: str, scope: Scope) -> Interval:
        """Returns the range of an operand of `expr` that has to stay within `allowed`."""
        low, high = self.visit(operand, scope)
        if allowed[0] <= low and high <= allowed[1]:
            return low, high
        reached = f"is {low}" if low == high else f"can be {high if high > allowed[1] else low}"
        self.fault(expr, f"{what} {reached}, outside {allowed[0]} to {allowed[1]}", scope)
        return min(max(low, allowed[0]), allowed[1]), max(min(high, allowed[1]), allowed[0])

    def _binary(self, expr: Binary, scope: Scope) -> Interval:
        op, left, right = expr.op, self.visit(expr.left, scope), self.visit(expr.right, scope)
        if expr.left.is_float:
            if op == "/" and isinstance(expr.right, Const) and expr.right.value == 0:
                self.fault(expr, "this divides by zero", scope)
            return 0, 1
        if op in COMPARISONS:
            return _compared(op, left, right)
        if op in ("&", "|", "^"):
            return _bitwise(op, left, right)
        if op in ("<<", ">>"):
            right = self.within(expr, expr.right, _SHIFTS, "the shift", scope)
        elif op in ("/", "%"):
            is_excluded = (expr.right, "!=", (0, 0)) in scope.facts
            if right[0] <= 0 <= right[1] and not is_excluded:
                self.fault(expr, "this divides by zero" if right == (0, 0) else "this can divide by zero", scope)
            return _divided(op, left, right)
        return _corners(op, left, right)

    def _select(self, expr: Select, scope: Scope) -> Interval:
        low, high = self.visit(expr.condition, scope)
        if (low, high) == (0, 0):
            return self.visit(expr.otherwise, scope)
        if low > 0 or high < 0:
            return self.visit(expr.then, scope)
        then = self.visit(expr.then, self.assuming(expr.condition, True, scope))
        otherwise = self.visit(expr.otherwise, self.assuming(expr.condition, False, scope))
        return _hull([then, otherwise])

    def assuming(self, condition: Expr, holds: bool, scope: Scope) -> Scope:
        """Returns the scope of an arm that the data selects. Both arms may be computed, so nothing is assumed."""
        return scope

    def _call(self, expr: Call, scope: Scope) -> Interval:
        first, *others = (self.visit(argument, scope) for argument in expr.arguments)
        match expr.function:
            case "bits":
                position = self.within(expr, expr.arguments[1], _SHIFTS, "the position of the bits", scope)
                count = self.within(expr, expr.arguments[2], _SHIFTS, "the number of bits", scope)
                return _bitwise("&", _corners(">>", first, position), ((1 << count[0]) - 1, (1 << count[1]) - 1))
            case "min" | "max":
                return _corners(expr.function, first, others[0])
            case "abs":
                return max(first[0], -first[1], 0), max(map(abs, first))
            case "int":
                return INT32_RANGE
            case "ilogb":
                return ILOGB_RANGE
            case name if name in SMALL_FLOAT_BITS:
                codes = 2 << sum(SMALL_FLOAT_BITS[name])
                self.within(expr, expr.arguments[0], (0, codes - 1), f"the {name} code", scope)
        return _FLOAT

    def _reduce(self, expr: Reduce, scope: Scope) -> Interval:
        if id(expr) not in self._free_indices:
            self._free_indices[id(expr)] = frozenset(part.name for part in walk(expr) if isinstance(part, Var))
        outer = {name: value for name, value in scope.indices.items() if name in self._free_indices[id(expr)]}
        key = (id(expr), tuple(outer.items()), scope.facts)
        if key not in self._reductions:
            scopes = (Scope({**outer, expr.index.name: (step, step)}, scope.facts) for step in range(expr.count))
            terms = [self.visit(expr.body, inner) for inner in scopes]
            total = sum(low for low, _ in terms), sum(high for _, high in terms)
            self._reductions[key] = total if expr.op == "sum" else _hull(terms)
        return self._reductions[key]


def _hull(intervals: list[Interval]) -> Interval:
    return min(low for low, _ in intervals), max(high for _, high in intervals)


def _corners(op: str, left: Interval, right: Interval) -> Interval:
    values = [_CORNERS[op](a, b) for a in left for b in right]
    return min(values), max(values)


def _divided(op: str, left: Interval, right: Interval) -> Interval:
    sides = [(right[0], min(right[1], -1)), (max(right[0], 1), right[1])]
    quotient = _hull([_corners("/", left, side) for side in sides if side[0] <= side[1]] or [(0, 0)])
    if op == "/":
        return quotient
    if right[0] == right[1] != 0 and quotient[0] == quotient[1]:
        return left[0] % right[0], left[1] % right[0]
    return min(right[0] + 1, 0), max(right[1] - 1, 0)


def _bitwise(op: str, left: Interval, right: Interval) -> Interval:
    if left[0] == left[1] and right[0] == right[1]:
        value = {"&": left[0] & right[0], "|": left[0] | right[0], "^": left[0] ^ right[0]}[op]
        return value, value
    masks = [high for low, high in (left, right) if low >= 0]
    if op == "&" and masks:
        return 0, min(masks)
    ones = (1 << max((end if end >= 0 else ~end).bit_length() for end in (*left, *right))) - 1
    return (0, min(ones, sum(masks))) if len(masks) == 2 else (~ones, ones)


def _compared(op: str, left: Interval, right: Interval) -> Interval:
    low, high = _corners("-", left, right)
    possible = {"==": low <= 0 <= high, "!=": low != 0 or high != 0, "<": low < 0, "<=": low <= 0}
    possible |= {">": high > 0, ">=": high >= 0}
    return int(not possible[_NEGATED[op]]), int(possible[op])


def _narrowed(value: Interval, op: str, other: Interval) -> Interval:
    """Returns what is left of the interval `value` where `value op other` holds."""
    low, high = value
    if op in ("==", "<", "<="):
        high = min(high, other[1] - (op == "<"))
    if op in ("==", ">", ">="):
        low = max(low, other[0] + (op == ">"))
    if op == "!=" and other[0] == other[1]:
        low, high = low + (low == other[0]), high - (high == other[0])
    return (low, high) if low <= high else value


class Proof(Analysis):
    """Raises UnsafeError unless expressions are safe for every index and whatever the block's bytes."""

    def __init__(self, block: int) -> None:
        super().__init__()
        self._block = block
        self._steps = 0

    def prove(self, expr: Expr, index: Var, count: int) -> None:
        for step in range(count):
            self.visit(expr, Scope({index.name: (step, step)}))

    def fault(self, expr: Expr, message: str, scope: Scope) -> None:
        raise UnsafeError(expr, message, scope.indices)

    def range_of(self, expr: Expr, scope: Scope) -> Interval:
        self._steps += 1 + len(scope.facts)
        if self._steps > MAX_STEPS:
            raise TooMuchWorkError
        if isinstance(expr, Input):
            self.within(expr, expr.index, (0, self._block - 1), "the index of 'x'", scope)
        return super().range_of(expr, scope)

    def assuming(self, condition: Expr, holds: bool, scope: Scope) -> Scope:
        match condition:
            case Select(first, second, Const(0)) if holds:
                return self.assuming(second, True, self.assuming(first, True, scope))
            case Select(first, Const(1), second) if not holds:
                return self.assuming(second, False, self.assuming(first, False, scope))
            case Unary("!", operand):
                return self.assuming(operand, not holds, scope)
            case Binary(op, left, right) if op in COMPARISONS:
                pass
            case _:
                op, left, right = "!=", condition, _ZERO
        if left.is_float:
            return scope
        op = op if holds else _NEGATED[op]
        facts = (left, op, self.visit(right, scope)), (right, _MIRRORED[op], self.visit(left, scope))
        return Scope(scope.indices, (*scope.facts, *facts))


def is_safe_constant(expr: Expr) -> bool:
    try:
        Proof(block=0).visit(expr, Scope({}))
    except UnsafeError:
        return False
    return True
