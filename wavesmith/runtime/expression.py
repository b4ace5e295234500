"""Sizes that depend on run-time dimensions: small trees that C can evaluate as easily as Python.

An expression is a non-negative integer, the name of a dimension, or an operation on two
expressions. The functions here fold constants, so build expressions with them.
"""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass

OPERATORS: Mapping[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "sub": lambda left, right: max(left - right, 0),
    "mul": operator.mul,
    "ceildiv": lambda dividend, divisor: -(-dividend // divisor),
    "div": lambda dividend, divisor: dividend // max(divisor, 1),
    "max": max,
    "min": min,
}


@dataclass(frozen=True)
class Operation:
    op: str
    left: Expression
    right: Expression

    def __post_init__(self) -> None:
        if self.op not in OPERATORS:
            raise ValueError(f"'{self.op}' is not one of the operations {', '.join(OPERATORS)}")
        if self.op == "ceildiv" and not (isinstance(self.right, int) and self.right > 0):
            raise ValueError("the divisor of ceildiv must be a positive integer")

    def __str__(self) -> str:
        """Spells the operation as arithmetic, such as `ceil(M / 16) * 512`."""
        left, right = self.left, self.right
        if self.op == "sub" and isinstance(right, Operation) and (right.op, right.left) == ("sub", left):
            return f"min({right.right}, {left})"
        match self.op:
            case "add":
                return f"{left} + {right}"
            case "sub":
                return f"max({left} - {_factor(right)}, 0)"
            case "mul":
                return f"{_factor(left)} * {_factor(right)}"
            case "ceildiv":
                return f"ceil({_factor(left)} / {right})"
            case "div":
                return f"floor({_factor(left)} / {f'({right})' if isinstance(right, Operation) else right})"
        return f"{self.op}({', '.join(map(str, self._terms))})"

    @property
    def _terms(self) -> list[Expression]:
        """The operands, with those of the same operation on the left taken in."""
        left = self.left
        return [*(left._terms if isinstance(left, Operation) and left.op == self.op else [left]), self.right]


Expression = int | str | Operation


def add(*terms: Expression) -> Expression:
    return _fold("add", 0, terms)


def sub(left: Expression, right: Expression) -> Expression:
    """Never below 0."""
    if isinstance(left, int) and isinstance(right, int):
        return OPERATORS["sub"](left, right)
    return left if right == 0 else Operation("sub", left, right)


def mul(*factors: Expression) -> Expression:
    return _fold("mul", 1, factors)


def maximum(*values: Expression) -> Expression:
    return _fold("max", 0, values)


def minimum(*values: Expression) -> Expression:
    constants = [each for each in values if isinstance(each, int)]
    kept: list[Expression] = [*(each for each in values if not isinstance(each, int)), *sorted(constants)[:1]]
    return 0 if 0 in constants else functools.reduce(lambda left, right: Operation("min", left, right), kept)


def div(dividend: Expression, divisor: Expression) -> Expression:
    """Rounds down. A divisor of 0 counts as 1."""
    if isinstance(dividend, int) and isinstance(divisor, int):
        return OPERATORS["div"](dividend, divisor)
    return Operation("div", dividend, divisor)


def at_most(value: Expression, limit: int) -> Expression:
    return min(value, limit) if isinstance(value, int) else sub(limit, sub(limit, value))


def ceildiv(dividend: Expression, divisor: int) -> Expression:
    if isinstance(dividend, int):
        return OPERATORS["ceildiv"](dividend, divisor)
    return dividend if divisor == 1 else Operation("ceildiv", dividend, divisor)


def round_up(value: Expression, multiple: int) -> Expression:
    return mul(ceildiv(value, multiple), multiple)


def evaluate(expression: Expression, dims: Mapping[str, int]) -> int:
    if isinstance(expression, int):
        return expression
    if isinstance(expression, str):
        return dims[expression]
    return OPERATORS[expression.op](evaluate(expression.left, dims), evaluate(expression.right, dims))


def dims_in(expression: Expression) -> set[str]:
    if isinstance(expression, Operation):
        return dims_in(expression.left) | dims_in(expression.right)
    return {expression} if isinstance(expression, str) else set()


def _factor(expression: Expression) -> str:
    return f"({expression})" if isinstance(expression, Operation) and expression.op == "add" else str(expression)


def _fold(op: str, identity: int, operands: tuple[Expression, ...]) -> Expression:
    constant = functools.reduce(OPERATORS[op], [each for each in operands if isinstance(each, int)], identity)
    kept: list[Expression] = [each for each in operands if not isinstance(each, int)]
    if constant != identity or not kept:
        kept.append(constant)
    return functools.reduce(lambda left, right: Operation(op, left, right), kept)
