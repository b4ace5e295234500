"""Finds the formats whose blocks several lanes can encode together, each with a few of the elements."""

from __future__ import annotations

import functools

from wavesmith.formats.expr import Expr, Input, Load, Reduce, Var, children, walk
from wavesmith.formats.format import Format


@functools.cache
def can_share_blocks(format: Format) -> bool:
    """Whether all elements are treated alike, and meet only in reductions whose order does not matter."""
    if format.encode is None or any(field.count not in (1, format.block) for field in format.fields):
        return False
    exprs = [format.value, *(encoding.value for encoding in format.encode)]
    return all(treats_alike(expr, format.block) for expr in exprs)


def treats_alike(expr: Expr, block: int) -> bool:
    return not isinstance(expr, Var) and all(_is_alike(part, block) for part in walk(expr))


def _is_alike(expr: Expr, block: int) -> bool:
    if isinstance(expr, Input) or (isinstance(expr, Load) and expr.field.count > 1):
        return isinstance(expr.index, Var)
    if isinstance(expr, Reduce):
        is_unordered = expr.op in ("min", "max") or (expr.op == "sum" and not expr.is_float)
        return expr.count == block and is_unordered and not isinstance(expr.body, Var)
    return not any(isinstance(child, Var) for child in children(expr))
