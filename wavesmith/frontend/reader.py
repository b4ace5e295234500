"""Reads the expressions of a kernel, a function or a constant: as values or as sizes."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from lark import Token

from wavesmith.errors import ArgumentError, CompileError, suggestion
from wavesmith.formats.format import Format, Setting
from wavesmith.formats.instances import instance
from wavesmith.formats.parser.source import Source, Span
from wavesmith.formats.parser.syntax import MAX_NESTING, Syntax, number, span_of, whole_number
from wavesmith.frontend import bodies
from wavesmith.frontend.arguments import matched
from wavesmith.frontend.declarations import Declarations
from wavesmith.frontend.diagnostics import Diagnostics
from wavesmith.frontend.names import Named
from wavesmith.frontend.subscripts import subscript
from wavesmith.ir.graph import sizes
from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.ops import FUNCTIONS, operators
from wavesmith.ir.graph.ops.constant import ConstantOp, constant, dimension
from wavesmith.ir.graph.ops.conversions import conversion_to
from wavesmith.ir.graph.sizes import Size
from wavesmith.ir.graph.types import MAX_DIMENSION, TensorType

_SIZE_OPERATORS: Mapping[str, Callable[[Size, Size], Size]] = {
    "+": sizes.add,
    "-": sizes.subtract,
    "*": sizes.multiply,
    "/": sizes.divide,
}
INFINITY = "inf"


@dataclass
class Context:
    """What a kernel shares with the functions that it calls."""

    declarations: Declarations
    diagnostics: Diagnostics
    builder: Builder
    types: Mapping[str, TensorType] = field(default_factory=dict)
    """The element type or the format that each type parameter stands for."""
    dims: list[str] = field(default_factory=list)
    constants: dict[str, Named] = field(default_factory=dict)
    """The constants that have been named so far."""
    calls: int = 0
    depth: int = 0


@dataclass(eq=False)
class Reader:
    """One scope: a kernel, a call of a function, or the expression of a constant."""

    context: Context
    source: Source
    caller: Span | None = None
    inside: tuple[str, ...] = ()
    """The functions whose calls lead here, outermost first."""
    is_constant: bool = False
    names: dict[str, Named] = field(default_factory=dict)

    @property
    def dims(self) -> list[str]:
        return [] if self.is_constant else self.context.dims

    def span(self, node: Syntax | Token) -> Span:
        return replace(span_of(self.source, node), caller=self.caller)

    def at(self, node: Syntax | Token) -> Builder:
        """Returns a builder whose ops and errors have this place."""
        return self.context.builder.at(self.span(node))

    def error(self, node: Syntax | Token, message: str, *notes: str) -> CompileError:
        return self.span(node).error(message, *notes)

    def value(self, node: Syntax) -> Value:
        match self.several(node):
            case (only,):
                return only
            case ():
                raise self.error(node, "this yields no value")
            case values:
                message = f"this yields {bodies.counted(len(values))}"
                raise self.error(
                    node, message, f"name {'both' if len(values) == 2 else 'each'}, as in weights, ids = top_k(x, 2)"
                )

    def several(self, node: Syntax) -> tuple[Value, ...]:
        with self.nested(node):
            found = self._values(node)
        return found if isinstance(found, tuple) else (found,)

    def size(self, node: Syntax) -> Size:
        with self.nested(node), self.at(node).checking():
            match node.data, node.children:
                case "number", [token]:
                    return whole_number(self.source, token, "a size", 0, MAX_DIMENSION)
                case "variable", [name] if name in self.dims and not (self.inside and name in self.names):
                    return str(name)
                case "variable", [name] if (named := self.named(name)) and named.can_be_size:
                    return named.size()
                case "variable", [name]:
                    message = f"no parameter has a dimension '{name}'{suggestion(name, self.dims)}"
                    raise self.error(name, message, "a size is made of numbers and the parameters' dimensions")
                case "unary", ["-", operand]:
                    return sizes.subtract(0, self.size(operand))
                case "binary", [left, op, right] if op in _SIZE_OPERATORS:
                    found = _SIZE_OPERATORS[op](self.size(left), self.size(right))
                    if any(abs(factor) > MAX_DIMENSION for factor in sizes.terms_of(found).values()):
                        raise self.error(node, f"a size is at most {MAX_DIMENSION:,}")
                    return found
        raise self.error(node, "expected a size", "a size is made of numbers and dimensions with + - * /")

    def format(self, name: Token, what: str, others: tuple[str, ...] = (), options: Sequence[Syntax] = ()) -> Format:
        """Finds a format, with the values that `options` give its parameters."""
        given: dict[str, Setting] = {}
        for option in options:
            if option.data != "option" or option.children[0] in given:
                raise self.error(option, "a format's parameters are given by name, each once", "as in gptq(bits = 3)")
            given[str(option.children[0])] = self._setting(option.children[1])
        try:
            return instance(self.context.declarations.format(name, what, others), given)
        except ArgumentError as error:
            raise self.error(name, str(error)) from None

    def _setting(self, node: Syntax) -> Setting:
        """A word that is no constant of the program goes to the format as it is: N, K or a field type."""
        if node.data == "variable" and (word := str(node.children[0])) not in self.context.declarations.constants:
            return self.context.types[word].name if word in self.context.types else word
        return size if isinstance(size := self.size(node), int) else str(size)

    def named(self, name: str) -> Named | None:
        """Finds a name of this scope, or else a constant, and counts it as used."""
        found, constants = self.names.get(name), self.context.constants
        if found is None and (declared := self.context.declarations.constants.get(name)):
            scope = Reader(self.context, declared.source, is_constant=True)
            found = constants.setdefault(name, Named(scope, *declared.node.children))
        if found:
            found.is_used = True
        return found

    def has_value(self, name: str) -> bool:
        """Whether a bare name is a value, and not a word such as `true` or `q8_1`."""
        if named := self.named(name):
            return named.is_value
        return name in self.dims or name == INFINITY

    @contextlib.contextmanager
    def nested(self, node: Syntax) -> Iterator[None]:
        if self.context.depth >= MAX_NESTING:
            raise self.error(node, f"this expression nests more than {MAX_NESTING} deep")
        self.context.depth += 1
        try:
            yield
        finally:
            self.context.depth -= 1

    def _variable(self, name: Token) -> Value:
        if named := self.named(name):
            return named.value()
        if name in self.dims:
            return dimension(self.at(name), str(name))
        if name == INFINITY:
            return self.at(name).op(ConstantOp, value=math.inf)
        known = [*self.names, *self.context.declarations.constants, *self.dims]
        notes = ["a function sees its parameters, and not the values of its caller"] * bool(self.inside)
        raise self.error(name, f"unknown value '{name}'{suggestion(name, known)}", *notes)

    def _values(self, node: Syntax) -> Value | tuple[Value, ...]:
        match node.data, node.children:
            case "number", [token]:
                return constant(self.at(node), number(self.source, token))
            case "variable", [name]:
                return self._variable(name)
            case "entry", [name, *indices]:
                return subscript(self, node, self._variable(name), indices)
            case "subscript", [x, *indices]:
                return subscript(self, node, self.value(x), indices)
            case "unary", [symbol, operand]:
                return operators.unary(self.at(node), symbol, self.value(operand))
            case "binary", [left, symbol, right]:
                return operators.binary(self.at(node), symbol, self.value(left), self.value(right))
            case "select", operands:
                return operators.chosen(self.at(node), *map(self.value, operands))
            case "call", [name, *_]:
                return self._call(node, name)
            case "list", _:
                raise self.error(node, "expected a value, but this is a list")
        raise self.error(node, "a kernel cannot compute this", "it has operators, and calls of ops such as matmul")

    def _call(self, node: Syntax, name: Token) -> Value | tuple[Value, ...]:
        """A program's own function hides an op, so that a new op never changes a program."""
        functions, types = self.context.declarations.functions, self.context.types
        if name in functions:
            source, declaration = functions[name]
            scope = Reader(self.context, source, self.span(node), (*self.inside, str(name)), self.is_constant)
            return bodies.inlined(self, node, scope, declaration)
        if function := (conversion_to(types[name]) if name in types else FUNCTIONS.get(name.lower())):
            return function.build(self.at(node), **matched(self, node, function))
        raise self.unknown_op(name)

    def unknown_op(self, name: Token) -> CompileError:
        message = f"unknown op '{name}'{suggestion(name, [*FUNCTIONS, *self.context.declarations.functions])}"
        return self.error(name, message, f"the ops are {', '.join(sorted(FUNCTIONS))}")
