"""Checks what is particular to a format made of several tensors: their shapes, and the use of `row`."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace
from fractions import Fraction

from lark import Token

from wavesmith.formats.expr import Binary, Const, Expr, Field, Input, Load, Scalar, children, walk
from wavesmith.formats.parser.expressions import MAX_COUNT, ExpressionChecker, Scope
from wavesmith.formats.parser.parameters import WHOLE
from wavesmith.formats.parser.syntax import Syntax, whole_number
from wavesmith.runtime.parts import COLUMNS, ROWS, Axis, GroupIndex, Part

ROW = "row"
MAX_AXES = 4
MAX_PERIOD = 32


class TensorChecker:
    def __init__(self, expressions: ExpressionChecker, scope: Scope, block: int, rows: int) -> None:
        self.expressions, self.scope, self.block, self.rows = expressions, scope, block, rows
        self.error = expressions.error

    def dims_in(self, node: Syntax) -> list[str]:
        """Returns the weights' dimensions that a shape names. A format may use their names for something else."""
        names = [str(variable.children[0]) for variable in node.find_data("variable")]
        return [name for name in names if name in (ROWS, COLUMNS) and name not in self.scope]

    def part(self, name: Token, scalar: Scalar, shape: Syntax | None) -> Part:
        if shape is None:
            return Part(str(name), scalar.name, (Axis(1),))
        if len(shape.children) > MAX_AXES:
            raise self.error(shape, f"'{name}' has {len(shape.children)} axes; the limit is {MAX_AXES}")
        dims = self.dims_in(shape)
        if len(set(dims)) < len(dims):
            raise self.error(shape, f"the shape of '{name}' names {max(dims, key=dims.count)} twice")
        axes = tuple(map(self._axis, shape.children))
        if sum(axis.entries > 1 for axis in axes) > 1:
            counts = " by ".join(str(axis.entries) for axis in axes)
            message = f"a block would have {counts} entries of '{name}', and they must lie along one axis"
            raise self.error(shape, message, "a smaller block has fewer")
        return Part(str(name), scalar.name, axes)

    def bounded(self, part: Part, scalar: Scalar, most: Token) -> Part:
        if part.axes != (Axis(1),) or scalar.is_float or scalar.signed:
            raise self.error(
                most, "only an unsigned value for the whole tensor can have a bound", "as in: base: u8 <= 120"
            )
        return replace(
            part, most=whole_number(self.expressions.source, most, "the bound", 0, (1 << 8 * scalar.size) - 1)
        )

    def _axis(self, node: Syntax) -> Axis:
        if not (dims := self.dims_in(node)):
            return Axis(self.expressions.count(node, self.scope, "the length of an axis"))
        if node.data == "binary" and node.children[1] == "/" and self._is_whole(node.children[2]):
            return Axis(1)
        ratio, step = self._ratio(node), self.block if dims == [COLUMNS] else 1
        entries, steps = (ratio * step).as_integer_ratio()
        if dims == [COLUMNS] and entries > 1 and steps > 1:
            message = f"a block of {self.block} would have {entries}/{steps} entries along this axis"
            raise self.error(node, message, "a block has whole entries, or shares one with other blocks")
        if max(entries, steps) > MAX_COUNT:
            raise self.error(node, f"this axis has {entries:,} entries to {steps:,}; the limit is {MAX_COUNT:,}")
        return Axis(entries, dims[0], steps * step)

    def _is_whole(self, node: Syntax) -> bool:
        """Whether it is a parameter that was given N or K."""
        return node.data == "variable" and self.scope.get(node.children[0]) == Const(WHOLE, is_float=False)

    def _ratio(self, node: Syntax) -> Fraction:
        """Returns an axis's entries for each element of the one dimension that the node names."""
        match node.data, node.children:
            case "variable", _:
                return Fraction(1)
            case "binary", [left, "*" | "/" as op, right] if self.dims_in(left):
                factor = self.expressions.count(right, self.scope, "the factor of a dimension")
                return self._ratio(left) * (factor if op == "*" else Fraction(1, factor))
            case "binary", [left, "*", right]:
                return self._ratio(right) * self.expressions.count(left, self.scope, "the factor of a dimension")
        raise self.error(node, "an axis is a number, or N or K times or over numbers, as in K / 8")

    def group_index(self, node: Syntax) -> GroupIndex:
        name, index, body = node.children
        if name in self.scope:
            raise self.error(name, f"'{name}' is already declared")
        match body.data, body.children:
            case "binary", [left, "/", right] if left.children == [index]:
                size = (
                    WHOLE if self._is_whole(right) else self.expressions.count(right, self.scope, "the size of a group")
                )
                return GroupIndex(str(name), size)
        raise self.error(body, f"only groups of one size can be assumed, as in {name}[{index}] = {index} / 128")

    def check_encodable(self, name: Token, part: Part, scalar: Scalar, value: Expr) -> None:
        """Refuses an entry that blocks would have to agree on, since each is encoded alone.

        A float gets the greatest that its blocks give it, and in an integer each row may set its own bits. Blocks
        agree on such bits if they depend on the row alone.
        """
        rows, columns = part.along(ROWS), part.along(COLUMNS)
        if scalar.is_float and self.rows == 1:
            return
        read = (each for each in walk(value) if isinstance(each, Input | Load))
        is_fixed = all(isinstance(each, Load) and each.field.name == ROW for each in read)
        if rows and rows.per > 1 and not scalar.is_float and is_fixed:
            return
        if rows is None or columns is None or columns.per > self.block or (rows.per > 1 and scalar.is_float):
            raise self.error(name, f"several blocks share an entry of '{name}', so no block can encode it")

    def period(self, row: Field, exprs: Iterable[Expr]) -> int:
        """Returns the number of rows after which the expressions repeat."""
        period, pending, seen = self.rows, list(exprs), set()
        while pending:
            if id(expr := pending.pop()) in seen:
                continue
            seen.add(id(expr))
            if isinstance(expr, Load) and expr.field == row:
                message = f"'{ROW}' can be used only as in {ROW} % 8 or {ROW} / 2 % 4, so that the format repeats"
                raise self.error(self.expressions.origin(expr), message)
            if (own := _own_period(expr, row)) is None:
                pending += children(expr)
            elif (period := math.lcm(period, own)) > MAX_PERIOD:
                message = f"this makes the format repeat only every {period:,} rows; the limit is {MAX_PERIOD}"
                raise self.error(self.expressions.origin(expr), message)
        return period


def _own_period(expr: Expr, row: Field) -> int | None:
    match expr:
        case Binary("%", Load(field), Const(modulus)) if field == row and modulus > 0:
            return int(modulus)
        case Binary("%", Binary("/", Load(field), Const(step)), Const(modulus)) if field == row:
            return int(step * modulus) if min(step, modulus) > 0 else None
    return None
