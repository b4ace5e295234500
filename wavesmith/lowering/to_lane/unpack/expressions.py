"""Lowers the expressions of a format declaration."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from wavesmith.formats import ranges
from wavesmith.formats.expr import (
    COMPARISONS,
    INT32_RANGE,
    PATTERN_FUNCTIONS,
    Binary,
    Call,
    Const,
    Expr,
    Field,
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
from wavesmith.ir.lane.ops import Lane, distances_within
from wavesmith.ir.lane.value import F32, I32, I64, Type, Value
from wavesmith.lowering.to_lane import numbers

ReadField = Callable[[Field, Value], Value]
"""Reads the zero-extended bits of an entry of a field."""

_INTEGER_OPS = {"+": "addi", "-": "subi", "*": "muli", "&": "andi", "|": "ori", "^": "xori"}
_FLOAT_OPS = {"+": "addf", "-": "subf", "*": "mulf", "/": "divf"}
_ROUNDINGS = {"rint": "roundeven", "trunc": "trunc", "floor": "floor"}


@dataclass
class Scope:
    indices: Mapping[str, Value]
    ranges: ranges.Scope
    values: dict[int, Value] = field(default_factory=dict)


class Expressions:
    """Evaluates expressions in lane IR. An integer is held signed, in 32 bits where its range allows and else in 64.

    Both arms of a selection are computed, so indices, shifts and divisors are kept harmless in either.
    """

    longest_in_registers = 16
    """A table in registers costs a select for each entry, so longer ones go to memory."""

    def __init__(self, lane: Lane, read: ReadField, inputs: Sequence[Value] = (), sharers: int = 1) -> None:
        """`sharers` neighbouring lanes share each reduction, and each holds its part as the first terms."""
        self.lane, self.read, self.inputs, self.sharers = lane, read, inputs, sharers
        self._analysis = ranges.Analysis()
        self._reductions: dict[object, Value] = {}

    def evaluate(self, expr: Expr, index: tuple[str, Value, int] | None = None) -> Value:
        """Computes an expression. `index` gives the name of its free index, its value, and how many values it has."""
        if index is None:
            return self._visit(expr, Scope({}, ranges.Scope({})))
        name, value, count = index
        span = (0, count - 1) if value.constant is None else (value.constant, value.constant)
        return self._visit(expr, Scope({name: value}, ranges.Scope({name: span})))

    def _bounds(self, expr: Expr, scope: Scope) -> ranges.Interval:
        return self._analysis.visit(expr, scope.ranges)

    def _type(self, scope: Scope, *exprs: Expr) -> Type:
        bounds = [bound for expr in exprs for bound in self._bounds(expr, scope)]
        return I32 if INT32_RANGE[0] <= min(bounds) and max(bounds) <= INT32_RANGE[1] else I64

    def _visit(self, expr: Expr, scope: Scope) -> Value:
        if id(expr) not in scope.values:
            if expr.is_float:
                value = self._compute(expr, scope)
            else:
                (low, high), type = self._bounds(expr, scope), self._type(scope, expr)
                value = self.lane.constant(low, type) if low == high else self._compute(expr, scope)
                value = value.to(type, signed=value.type.bits > 1)
            scope.values[id(expr)] = value
        return scope.values[id(expr)]

    def _alike(self, scope: Scope, result: Expr, *operands: Expr) -> list[Value]:
        """Evaluates the operands in one type, which also holds the result."""
        values = [self._visit(operand, scope) for operand in operands]
        if operands[0].is_float:
            return values
        return [value.to(self._type(scope, result, *operands), signed=True) for value in values]

    def _within(self, expr: Expr, scope: Scope, count: int) -> Value:
        (low, high), value = self._bounds(expr, scope), self._visit(expr, scope).to(I32)
        return value if low >= 0 and high < count else value.at_most(count - 1)

    def _truth(self, expr: Expr, scope: Scope) -> Value:
        if isinstance(expr, Binary) and expr.op in COMPARISONS and self._bounds(expr, scope) == (0, 1):
            return self._binary(expr, scope)
        return self._visit(expr, scope).compare("!=", 0)

    def _compute(self, expr: Expr, scope: Scope) -> Value:
        match expr:
            case Const(number):
                return self.lane.constant(number, F32)
            case Var(name):
                return scope.indices[name]
            case Load(part, index):
                value = numbers.from_bits(part.scalar, self.read(part, self._within(index, scope, part.count)))
                return value if expr.is_float else value.to(self._type(scope, expr), signed=part.scalar.signed)
            case SideLoad(part, row, slot):
                entry = self._visit(row, scope).to(I64) * part.count + self._within(slot, scope, part.count).to(I64)
                value = numbers.from_bits(part.scalar, self.read(part, entry))
                return value if expr.is_float else value.to(self._type(scope, expr), signed=part.scalar.signed)
            case Input(index):
                return pick(self.inputs, self._within(index, scope, len(self.inputs)))
            case Lookup():
                return self._lookup(expr, scope)
            case Unary("!", operand):
                return self._truth(operand, scope) ^ 1
            case Unary(op, operand):
                (value,) = self._alike(scope, expr, operand)
                return -value if op == "-" else value ^ -1
            case Binary():
                return self._binary(expr, scope)
            case Select(condition, then, otherwise):
                if (truth := self._truth(condition, scope)).constant is not None:
                    return self._visit(then if truth.constant else otherwise, scope)
                if any(isinstance(part, SideLoad) for part in walk(then)):
                    return self._escape(expr, truth, scope)
                return truth.select(*self._alike(scope, expr, then, otherwise))
            case Call():
                return self._call(expr, scope)
            case Reduce():
                return self._reduce(expr, scope)
        raise AssertionError(expr)

    def _escape(self, expr: Select, truth: Value, scope: Scope) -> Value:
        """Lowers a selection that reads the side table. The table may have no rows, so the read needs a branch."""
        type, inner = F32 if expr.is_float else self._type(scope, expr), replace(scope, values=dict(scope.values))
        usual = self._visit(expr.otherwise, scope).to(type, signed=True)
        (value,) = self.lane.seldom(
            truth, lambda: [self._visit(expr.then, inner).to(type, signed=True)], [usual], "value"
        )
        return value

    def _lookup(self, expr: Lookup, scope: Scope) -> Value:
        table, index = expr.table, self._within(expr.index, scope, len(expr.table.values))
        is_long = len(table.values) > self.longest_in_registers and index.constant is None
        look_up = self.lane.read_table if is_long else self.lane.lookup
        if table.is_float:
            return look_up(np.array(table.values, np.float32).view(np.uint32).tolist(), index).bitcast(F32)
        low, high = (look_up([(int(v) >> shift) % 2**32 for v in table.values], index) for shift in (0, 32))
        return low if self._type(scope, expr) == I32 else high.to(I64) << 32 | low.to(I64)

    def _binary(self, expr: Binary, scope: Scope) -> Value:
        if expr.op in ("&&", "||"):
            left, right = self._truth(expr.left, scope), self._truth(expr.right, scope)
            return left & right if expr.op == "&&" else left | right
        left, right = self._alike(scope, expr, expr.left, expr.right)
        if expr.op in COMPARISONS:
            return left.compare(expr.op, right)
        if expr.is_float:
            return left.apply(_FLOAT_OPS[expr.op], right)
        if expr.op in _INTEGER_OPS:
            return left.apply(_INTEGER_OPS[expr.op], right)
        is_natural = self._bounds(expr.left, scope)[0] >= 0
        if expr.op in ("<<", ">>"):
            amount = self._within(expr.right, scope, left.type.bits).to(left.type)
            return left.apply("shli" if expr.op == "<<" else "shrui" if is_natural else "shrsi", amount)
        low, high = self._bounds(expr.right, scope)
        if is_natural and low > 0:
            return left // right if expr.op == "/" else left % right
        left, right = left.to(I64, signed=True), right.to(I64, signed=True)
        if low <= 0 <= high:
            right = right.compare("==", 0).select(right.like(1), right)
        quotient = left.apply("divsi", right)
        rest = left - quotient * right
        rounded_up = rest.compare("!=", 0) & ((rest ^ right) < 0)
        return quotient - rounded_up.to(I64) if expr.op == "/" else rest + rounded_up.select(right, 0)

    def _call(self, expr: Call, scope: Scope) -> Value:
        first, *others = expr.arguments
        value = self._visit(first, scope)
        match expr.function:
            case "bits":
                (value,) = self._alike(scope, expr, first)
                position = self._within(others[0], scope, value.type.bits).to(value.type)
                mask = (self.lane.constant(1, I64) << self._within(others[1], scope, 64).to(I64)) - 1
                shift = "shrui" if self._bounds(first, scope)[0] >= 0 else "shrsi"
                return value.apply(shift, position) & mask.to(value.type)
            case "float":
                return value.to(F32, signed=first.is_float or self._bounds(first, scope)[0] < 0)
            case "int" if isinstance(first, Call) and first.function == "round":
                return numbers.truncate(self.lane, numbers.half_away(self._visit(first.arguments[0], scope)))
            case "int":
                return numbers.truncate(self.lane, value) if first.is_float else _clamp(value, *INT32_RANGE)
            case name if name in PATTERN_FUNCTIONS:
                return numbers.from_bits(PATTERN_FUNCTIONS[name], value.to(I32))
            case "ilogb":
                return numbers.ilogb(value)
            case "ldexp":
                reach, exponent = max(map(abs, self._bounds(others[0], scope))), self._visit(others[0], scope)
                return numbers.ldexp(self.lane, value, _clamp(exponent, -512, 512) if reach > 512 else exponent, reach)
            case "round":
                return numbers.half_away(value).math("trunc")
            case "rint" | "trunc" | "floor":
                return value.math(_ROUNDINGS[expr.function])
            case "abs":
                (value,) = self._alike(scope, expr, first)
                return _magnitude(value)
            case "min" | "max":
                return _fold(expr.function, *self._alike(scope, expr, first, others[0]))
        return numbers.small_float(expr.function, value.to(I32))

    def _reduce(self, expr: Reduce, scope: Scope) -> Value:
        free = {part.name for part in walk(expr) if isinstance(part, Var)} - {expr.index.name}
        key = (id(expr), *(value for name, value in scope.indices.items() if name in free))
        if key not in self._reductions:
            terms = []
            for step in range(expr.count // self.sharers):
                indices = {**scope.indices, expr.index.name: self.lane.constant(step)}
                spans = ranges.Scope({**scope.ranges.indices, expr.index.name: (step, step)})
                terms.append(self._visit(expr.body, Scope(indices, spans)))
            if not expr.is_float:
                type = max(self._type(scope, expr), *(term.type for term in terms), key=lambda type: type.bits)
                terms = [term.to(type, signed=True) for term in terms]
            fold = functools.partial(_fold, expr.op)
            total = functools.reduce(fold, terms)
            for distance in distances_within(self.sharers):
                total = fold(total, self._across(total, distance))
            self._reductions[key] = total
        return self._reductions[key]

    def _across(self, value: Value, distance: int) -> Value:
        if value.type != I64:
            return self.lane.across(value, distance)
        low, high = (self.lane.across(half.to(I32), distance).to(I64) for half in (value, value >> 32))
        return high << 32 | low


class SharedExpressions(Expressions):
    """Evaluates an encode clause in lanes that can all read the whole block. `member` is a lane's place among them."""

    def __init__(
        self, lane: Lane, read: ReadField, input: Callable[[Value], Value], block: int, member: Value, members: int
    ) -> None:
        super().__init__(lane, read)
        self._input, self._block, self._member, self._members = input, block, member, members

    def _compute(self, expr: Expr, scope: Scope) -> Value:
        if isinstance(expr, Input):
            return self._input(self._within(expr.index, scope, self._block))
        return super()._compute(expr, scope)

    def reduce_together(self, expr: Expr) -> None:
        """Divides among the lanes each reduction that is the same for all entries, and that may be regrouped."""
        for part in reversed([part for part in walk(expr) if isinstance(part, Reduce)]):
            is_closed = all(each.name == part.index.name for each in walk(part) if isinstance(each, Var))
            is_associative = part.op != "sum" or not part.is_float
            if is_closed and is_associative and part.count % self._members == 0 and (id(part),) not in self._reductions:
                self._reductions[id(part),] = self._together(part)

    def _together(self, expr: Reduce) -> Value:
        each, fold = expr.count // self._members, functools.partial(_fold, expr.op)
        indices = ((expr.index.name, self._member * each + step, expr.count) for step in range(each))
        terms = [self.evaluate(expr.body, index) for index in indices]
        if not expr.is_float:
            type = max(self._type(Scope({}, ranges.Scope({})), expr), terms[0].type, key=lambda type: type.bits)
            terms = [term.to(type, signed=True) for term in terms]
        total = functools.reduce(fold, terms)
        for distance in distances_within(self._members):
            # The earlier half goes first, since `extreme` keeps the first of equals.
            other, is_later = self._across(total, distance), (self._member & distance).compare("!=", 0)
            total = fold(is_later.select(other, total), is_later.select(total, other))
        return total

    def _reduce(self, expr: Reduce, scope: Scope) -> Value:
        """Keeps nothing else that it computes, since that lies in the branch of one field."""
        known = dict(self._reductions)
        value = super()._reduce(expr, scope)
        self._reductions = known
        return value


def pick(values: Sequence[Value], index: Value) -> Value:
    """Selects one of some values in registers by an index."""
    if index.constant is not None or len(values) == 1:
        return values[index.constant or 0]
    half = len(values) // 2
    return (index < half).select(pick(values[:half], index), pick(values[half:], index - half))


def _clamp(value: Value, low: int, high: int) -> Value:
    return value.clamp(low, high).to(I32)


def _magnitude(value: Value) -> Value:
    return value.math("absf") if value.type.is_float else value.at_least(-value)


def _fold(op: str, total: Value, term: Value) -> Value:
    if op == "sum":
        return total + term
    if op == "extreme":
        return (_magnitude(total) < _magnitude(term)).select(term, total)
    return total.apply(op + ("numf" if total.type.is_float else "si"), term)
