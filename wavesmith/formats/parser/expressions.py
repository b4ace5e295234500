"""Checks the expressions of a format: resolves names, inlines `let`s and makes conversions explicit."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias, cast

from lark import Token

from wavesmith.errors import CompileError, suggestion
from wavesmith.formats.expr import (
    COMPARISONS,
    FLOAT_FUNCTIONS,
    LARGEST,
    PATTERN_FUNCTIONS,
    SCALARS,
    SMALL_FLOAT_BITS,
    Binary,
    Call,
    Const,
    Expr,
    Field,
    Input,
    Load,
    Lookup,
    Reduce,
    Scalar,
    Select,
    Side,
    SideLoad,
    Table,
    Unary,
    Var,
    children,
)
from wavesmith.formats.parser.source import Source
from wavesmith.formats.parser.syntax import MAX_NESTING, Syntax, as_f32, number, span_of
from wavesmith.formats.ranges import bounds, is_safe_constant

MAX_TERMS = 10_000
MAX_COUNT = 16_384
REDUCTIONS = ("sum", "min", "max", "extreme")
# Each parameter is an integer, a float, or "any" as long as all of those agree.
SIGNATURES = {
    "bits": ("int", "int", "int"),
    "ldexp": ("float", "int"),
    "abs": ("any",),
    "min": ("any", "any"),
    "max": ("any", "any"),
    "float": ("int",),
    **dict.fromkeys((*SMALL_FLOAT_BITS, *PATTERN_FUNCTIONS), ("int",)),
    **dict.fromkeys(("int", "ilogb", "round", "rint", "trunc", "floor"), ("float",)),
}


@dataclass(frozen=True, eq=False)
class Let:
    name: Token
    parameters: tuple[Token, ...]
    body: Syntax
    scope: Scope


class Inputs:
    """What `x` stands for in an encode clause."""


Meaning: TypeAlias = Expr | Field | Table | Let | Inputs | Scalar
Scope: TypeAlias = Mapping[str, Meaning]


class ExpressionChecker:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._origins: dict[int, tuple[Expr, Syntax]] = {}
        self._extents: dict[int, tuple[int, int]] = {}
        self._shared: dict[object, Expr] = {}
        self._reduction_indices: dict[int, Var] = {}
        self._expanding: list[Let] = []
        self._depth = 0
        self._checked = 0

    def error(self, node: Syntax | Token, message: str, *notes: str) -> CompileError:
        return span_of(self.source, node).error(message, *notes)

    def origin(self, expr: Expr) -> Syntax:
        return self._origins[id(expr)][1]

    def check(self, node: Syntax, scope: Scope) -> Expr:
        self._depth += 1
        self._checked += 1
        if self._depth > MAX_NESTING:
            raise self.error(node, f"this expression nests more than {MAX_NESTING} deep")
        if self._checked > 10 * MAX_TERMS:
            raise self.error(node, f"this format has over {10 * MAX_TERMS:,} terms once its lets are written out")
        has_indices = node.data == "entry" and node.children[2:] and not isinstance(scope.get(node.children[0]), Side)
        if node.data in ("subscript", "range", "ellipsis", "list") or has_indices:
            raise self.error(node, "only a kernel has slices and lists", "a field or a table takes one index")
        expr: Expr = getattr(self, f"_{node.data}")(node, scope)
        self._depth -= 1
        return self._note(expr, node)

    def constant(self, node: Syntax, scope: Scope, what: str) -> Const:
        expr = self.check(node, scope)
        if not isinstance(expr, Const):
            raise self.error(node, f"{what} must be a finite constant")
        return expr

    def count(self, node: Syntax, scope: Scope, what: str, most: int = MAX_COUNT) -> int:
        expr = self.constant(node, scope, what)
        if expr.is_float or not 1 <= expr.value <= most:
            raise self.error(node, f"{what} must be a whole number from 1 to {most:,}, not {expr.value:,}")
        return int(expr.value)

    def as_float(self, expr: Expr, node: Syntax) -> Expr:
        return expr if expr.is_float else self._note(_folded(Call("float", (expr,), is_float=True)), node)

    def integer(self, node: Syntax, scope: Scope, what: str) -> Expr:
        expr = self.check(node, scope)
        if expr.is_float:
            raise self.error(node, f"{what} must be an integer, but this is a float", "int(...) truncates a float")
        return expr

    def expand(self, let: Let, arguments: list[Expr], use: Syntax | Token) -> Expr:
        if let in self._expanding:
            chain = " -> ".join(step.name for step in [*self._expanding[self._expanding.index(let) :], let])
            raise self.error(use, f"'{let.name}' is defined in terms of itself", chain)
        key = (id(let), *map(id, arguments))
        if key not in self._shared:
            self._expanding.append(let)
            bound = dict(zip(let.parameters, arguments, strict=True))
            self._shared[key] = self.check(let.body, {**let.scope, **{str(name): bound[name] for name in bound}})
            self._expanding.pop()
        return self._shared[key]

    def _note(self, expr: Expr, node: Syntax) -> Expr:
        """Remembers where an expression was written, and refuses one too large for later stages."""
        if id(expr) not in self._origins:
            parts = [self._extents[id(self._note(child, node))] for child in children(expr)]
            terms, depth = 1 + sum(terms for terms, _ in parts), 1 + max((depth for _, depth in parts), default=0)
            if terms > MAX_TERMS:
                raise self.error(node, f"this expression has over {MAX_TERMS:,} terms once its lets are written out")
            if depth > MAX_NESTING:
                raise self.error(node, f"this expression nests more than {MAX_NESTING} deep")
            self._origins[id(expr)], self._extents[id(expr)] = (expr, node), (terms, depth)
        return expr

    def _resolve(self, name: Token, scope: Scope) -> Meaning:
        if name not in scope:
            raise self.error(name, f"unknown name '{name}'{suggestion(name, scope)}")
        return scope[name]

    def _agreeing(self, operands: list[Expr], node: Syntax) -> list[Expr]:
        has_float = any(operand.is_float for operand in operands)
        return [self.as_float(operand, node) for operand in operands] if has_float else operands

    def _condition(self, node: Syntax, scope: Scope) -> Expr:
        """Checks an expression, and converts it to 0 or 1."""
        expr = self.check(node, scope)
        is_logical = node.data in ("binary", "unary") and node.children[-2] in (*COMPARISONS, "&&", "||", "!")
        zero = Const(0.0 if expr.is_float else 0, expr.is_float)
        return expr if is_logical else self._note(_folded(Binary("!=", expr, zero, is_float=False)), node)

    def _number(self, node: Syntax, scope: Scope) -> Expr:
        value = number(self.source, node.children[0])
        return Const(value, isinstance(value, float))

    def _variable(self, node: Syntax, scope: Scope) -> Expr:
        name: Token = node.children[0]
        match meaning := self._resolve(name, scope):
            case Side():
                raise self.error(node, f"'{name}' is a side table; pick an entry with {name}[row, place]")
            case Scalar():
                raise self.error(node, f"'{name}' is a type, so it has no value")
            case Field(count=1):
                return Load(meaning, Const(0, is_float=False))
            case Field() | Table() | Inputs():
                raise self.error(node, f"'{name}' has several entries; pick one with {name}[...]")
            case Let():
                self._check_arity(node, name, len(meaning.parameters), 0)
                return self.expand(meaning, [], node)
        return meaning

    def _entry(self, node: Syntax, scope: Scope) -> Expr:
        name, *index_nodes = node.children
        meaning = self._resolve(name, scope)
        index, *others = (self.integer(each, scope, "an index") for each in index_nodes)
        match meaning:
            case Side():
                if len(others) != 1:
                    raise self.error(node, f"'{name}' is a side table, so it takes two indices: {name}[row, place]")
                return SideLoad(meaning, index, others[0])
            case Field():
                return Load(meaning, index)
            case Table():
                return Lookup(meaning, index)
            case Inputs():
                return Input(index)
        raise self.error(name, f"'{name}' is not a field or a table, so it cannot be indexed")

    def _unary(self, node: Syntax, scope: Scope) -> Expr:
        op, operand_node = str(node.children[0]), node.children[1]
        if op == "!":
            operand = self._condition(operand_node, scope)
        elif op == "~":
            operand = self.integer(operand_node, scope, "the operand of '~'")
        else:
            operand = self.check(operand_node, scope)
        return _folded(Unary(op, operand, operand.is_float))

    def _binary(self, node: Syntax, scope: Scope) -> Expr:
        op, sides = str(node.children[1]), node.children[::2]
        if op in ("==", "!=") and all(types := [_type_named(side, scope) for side in sides]):
            return Const(int((types[0] == types[1]) == (op == "==")), is_float=False)
        if op in ("&&", "||"):
            left, right = (self._condition(side, scope) for side in sides)
            then, otherwise = (right, Const(0, is_float=False)) if op == "&&" else (Const(1, is_float=False), right)
            return _folded(Select(left, then, otherwise, is_float=False))
        if op in ("%", "&", "|", "^", "<<", ">>"):
            left, right = (self.integer(side, scope, f"an operand of '{op}'") for side in sides)
        else:
            left, right = self._agreeing([self.check(side, scope) for side in sides], node)
        return _folded(Binary(op, left, right, left.is_float and op not in COMPARISONS))

    def _select(self, node: Syntax, scope: Scope) -> Expr:
        condition = self._condition(node.children[0], scope)
        then, otherwise = self._agreeing([self.check(arm, scope) for arm in node.children[1:]], node)
        return _folded(Select(condition, then, otherwise, then.is_float))

    def _option(self, node: Syntax, scope: Scope) -> Expr:
        raise self.error(node, "a function of a format takes no named arguments")

    def _call(self, node: Syntax, scope: Scope) -> Expr:
        name, *argument_nodes = node.children
        if isinstance(let := scope.get(name), Let) and (let.parameters or name not in SIGNATURES):
            self._check_arity(node, name, len(let.parameters), len(argument_nodes))
            return self.expand(let, [self.check(argument, scope) for argument in argument_nodes], node)
        if name == "largest":
            return self._largest(node, scope)
        if name not in SIGNATURES:
            if name in REDUCTIONS:
                raise self.error(node, f"'{name}' is a reduction", f"write it as {name}(x[j] for j < 32)")
            if name in scope:
                raise self.error(name, f"'{name}' is not a function", f"an entry of a field or table is {name}[...]")
            known = [*SIGNATURES, *(key for key, meaning in scope.items() if isinstance(meaning, Let))]
            raise self.error(name, f"unknown function '{name}'{suggestion(name, known)}")
        self._check_arity(node, name, len(SIGNATURES[name]), len(argument_nodes))
        return self._builtin_call(str(name), node, scope)

    def _largest(self, node: Syntax, scope: Scope) -> Expr:
        self._check_arity(node, "largest", 1, len(node.children) - 1)
        if not (scalar := _type_named(node.children[1], scope)) or scalar.name not in LARGEST:
            raise self.error(node.children[1], f"largest takes one of the types {' '.join(LARGEST)}")
        return Const(LARGEST[scalar.name], is_float=True)

    def _builtin_call(self, name: str, node: Syntax, scope: Scope) -> Expr:
        if name in ("int", "float"):
            operand = self.check(node.children[1], scope)
            is_done = operand.is_float == (name == "float")
            return operand if is_done else _folded(Call(name, (operand,), name == "float"))
        arguments = [
            self.integer(argument, scope, f"this argument of {name}") if kind == "int" else self.check(argument, scope)
            for kind, argument in zip(SIGNATURES[name], node.children[1:], strict=True)
        ]
        if SIGNATURES[name][0] == "any":
            arguments = self._agreeing(arguments, node)
            return _folded(Call(name, tuple(arguments), arguments[0].is_float))
        if SIGNATURES[name][0] == "float":
            arguments[0] = self.as_float(arguments[0], node)
        return _folded(Call(name, tuple(arguments), name in FLOAT_FUNCTIONS))

    def _check_arity(self, node: Syntax, name: str, expected: int, given: int) -> None:
        if expected != given:
            raise self.error(node, f"'{name}' takes {expected} argument{'s' * (expected != 1)}, not {given}")

    def _reduction(self, node: Syntax, scope: Scope) -> Expr:
        op, body_node, index_name, count_node = node.children
        if op not in REDUCTIONS:
            raise self.error(op, f"unknown reduction '{op}'{suggestion(op, REDUCTIONS)}")
        # Each reduction in the text gets an index name of its own, so that inlining captures none.
        index = self._reduction_indices.setdefault(id(node), Var(f"{index_name}.{len(self._reduction_indices)}"))
        count = self.count(count_node, scope, "the length of a reduction")
        body = self.check(body_node, {**scope, str(index_name): index})
        return Reduce(str(op), index, count, body, body.is_float)


def _type_named(node: Syntax, scope: Scope) -> Scalar | None:
    """Returns the field type that a bare word or a parameter stands for."""
    meaning = scope.get(word := node.children[0], SCALARS.get(word)) if node.data == "variable" else None
    return meaning if isinstance(meaning, Scalar) else None


def _folded(expr: Unary | Binary | Select | Call) -> Expr:
    """Folds an operation on constants. One that is unsafe stays, for the proof to judge."""
    if isinstance(expr, Select) and isinstance(expr.condition, Const):
        return expr.then if expr.condition.value else expr.otherwise
    operands = [part.value for part in children(expr) if isinstance(part, Const)]
    if isinstance(expr, Select) or len(operands) < len(children(expr)) or not is_safe_constant(expr):
        return expr
    value = _value_of(expr, operands)
    return Const(value, expr.is_float) if math.isfinite(value) else expr


def _value_of(expr: Unary | Binary | Call, operands: list[int | float]) -> int | float:
    """The usual cases come first, so that checking most formats imports no NumPy."""
    if not any(part.is_float for part in (expr, *children(expr))) and len(set(known := bounds(expr, {}))) == 1:
        return known[0]
    match expr:
        case Unary("-"):
            return -operands[0]
        case Call("float") if abs(operands[0]) <= 2**24:
            return float(operands[0])
        case Call("ldexp") if abs(operands[1]) <= 512:
            return as_f32(math.ldexp(operands[0], int(operands[1])))
    from wavesmith.formats import arithmetic

    if isinstance(expr, Unary):
        value = arithmetic.unary(expr.op, *operands)
    elif isinstance(expr, Binary):
        value = arithmetic.binary(expr.op, *operands)
    else:
        value = arithmetic.call(expr.function, operands)
    return cast(int | float, value.item())
