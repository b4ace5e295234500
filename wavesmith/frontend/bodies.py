"""The statements of a kernel or a function, and the inlining of a call."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from lark import Token

from wavesmith.errors import suggestion
from wavesmith.formats.parser.syntax import Syntax
from wavesmith.frontend.arguments import matched
from wavesmith.frontend.diagnostics import ReportedError
from wavesmith.frontend.names import Named
from wavesmith.ir.graph.building import TooLargeError, Value
from wavesmith.ir.graph.functions import Function
from wavesmith.ir.graph.ops import FUNCTIONS

if TYPE_CHECKING:
    from wavesmith.frontend.reader import Reader

MAX_CALLS, MAX_CALL_DEPTH = 1024, 16
_DISCARDED = "_"


def read_body(reader: Reader, body: Syntax) -> None:
    """Reads each statement. One that has an error leaves its names without values, and their users are passed over."""
    for node in body.children:
        with reader.context.diagnostics.step(passing=TooLargeError):
            _statement(reader, node)
        for name in _assigned(node):
            reader.names.setdefault(str(name), Named(reader, name))


def define(reader: Reader, name: Token, named: Named) -> None:
    if name in reader.names and name != _DISCARDED:
        raise reader.error(name, f"'{name}' is already defined", "a name is given one value; choose another")
    reader.names[str(name)] = named


def warn_of_unused(reader: Reader, body: Syntax) -> None:
    """Warns of each statement of which no name is read. An op that yields two values is often wanted for one."""
    for names in filter(None, map(_assigned, body.children)):
        if not any(reader.names[name].is_used or name.startswith(_DISCARDED) for name in names):
            advice = f"remove it, or name it '{_DISCARDED}{names[0]}' if that is meant"
            reader.context.diagnostics.warn(reader.span(names[0]).warning(f"'{names[0]}' is never used", advice))


def inlined(caller: Reader, call: Syntax, scope: Reader, declaration: Syntax) -> tuple[Value, ...]:
    """Reads a function's body for one call. Its arguments are computed first, and so before any store in it."""
    context, (name, parameters, body, returned) = caller.context, declaration.children
    if name in caller.inside:
        chain = " -> ".join(scope.inside[scope.inside.index(name) :])
        raise caller.error(call, f"'{name}' calls itself: {chain}", "a function is inlined, so it cannot be recursive")
    if len(scope.inside) > MAX_CALL_DEPTH:
        raise caller.error(call, f"calls of functions nest more than {MAX_CALL_DEPTH} deep")
    context.calls += 1
    if context.calls > MAX_CALLS:
        raise TooLargeError(str(caller.error(call, f"a kernel may call functions at most {MAX_CALLS:,} times")))
    names: Sequence[Token] = parameters.children if parameters else ()
    given = matched(caller, call, Function(lambda: (), tuple(dict.fromkeys(map(str, names)))))
    for parameter, argument in given.items():
        if (named := Named(caller, names[names.index(parameter)], argument.node)).is_value:
            named.value()
        scope.names[parameter] = named
    context.declarations.called.add(str(name))
    failures = context.diagnostics.failures
    read_body(scope, body)
    results = tuple(value for node in (returned.children if returned else ()) for value in scope.several(node))
    if context.diagnostics.failures > failures:
        raise ReportedError
    warn_of_unused(scope, body)
    return results


def check_parameters(reader: Reader, declaration: Syntax) -> None:
    for name in declaration.children[1].children if declaration.children[1] else ():
        define(reader, name, Named(reader, name))


def check_uncalled(reader: Reader, declaration: Syntax) -> None:
    """Checks the names in a function that no kernel calls. One with a capital may be a kernel's dimension or type."""
    _, _, body, returned = declaration.children
    diagnostics, functions = reader.context.diagnostics, reader.context.declarations.functions
    for statement in (*body.children, *(returned.children if returned else ())):
        expression = statement.children[-1] if statement.data == "assignment" else statement
        for name in (node.children[0] for node in expression.find_data("call")):
            if name not in functions and name.lower() not in FUNCTIONS and not name[0].isupper():
                diagnostics.add(reader.unknown_op(name))
        for name in _operands(expression):
            if not (reader.named(name) or reader.has_value(name) or name[0].isupper()):
                diagnostics.add(reader.error(name, f"unknown value '{name}'{suggestion(name, reader.names)}"))
        for name in _assigned(statement):
            with diagnostics.step():
                define(reader, name, Named(reader, name))


def counted(count: int) -> str:
    return {0: "no value", 1: "one value", 2: "two values"}.get(count, f"{count} values")


def _assigned(statement: Syntax) -> list[Token]:
    return statement.children[:-1] if statement.data == "assignment" else []


def _operands(expression: Syntax) -> Iterator[Token]:
    """Yields the names that must be values. An argument of a call may be a word."""
    operators = (node for node in expression.iter_subtrees() if node.data in ("unary", "binary"))
    for node in (expression, *(child for operator in operators for child in operator.children)):
        if isinstance(node, Syntax) and node.data in ("variable", "entry"):
            yield node.children[0]


def _statement(reader: Reader, node: Syntax) -> None:
    names, updates = _assigned(node), reader.context.builder.updates
    expression, before = node.children[-1] if names else node, updates.total()
    values = reader.several(expression)
    if not names and updates.total() == before:
        raise reader.error(node, "this value is not used", "only a store stands alone; give anything else a name")
    if names and len(names) != len(values):
        message = f"this yields {counted(len(values))}, for {len(names)} name{'s' * (len(names) > 1)}"
        raise reader.error(expression, message)
    for name, value in zip(names, values, strict=False):
        define(reader, name, Named(reader, name, expression if len(names) == 1 else None, value))
