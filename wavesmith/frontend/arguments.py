"""The arguments of a call: matched to a function's parameters, and read as whatever that function asks for."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from lark import Token

from wavesmith.errors import CompileError, suggestion
from wavesmith.formats.parser.source import Span
from wavesmith.formats.parser.syntax import Syntax, whole_number
from wavesmith.ir.graph.building import Deferred, Value
from wavesmith.ir.graph.functions import Argument, Function
from wavesmith.ir.graph.ops.constant import ConstantOp
from wavesmith.ir.graph.sizes import Size
from wavesmith.ir.graph.types import ELEMENTS, MAX_DIMENSION, TensorType

if TYPE_CHECKING:
    from wavesmith.frontend.reader import Reader


@dataclass(frozen=True)
class Written:
    """An `Argument` in a kernel's source. Errors call it `name`."""

    reader: Reader
    node: Syntax
    name: str

    @property
    def span(self) -> Span:
        return self.reader.at(self.node).span

    def value(self) -> Value:
        return self.reader.value(self.node)

    def size(self) -> Size:
        return self.reader.size(self.node)

    def number(self) -> float:
        if (value := self.value()).kind == ConstantOp.kind:
            return ConstantOp.of(value).value
        if value.type.shape:
            raise self.span.error(f"{self.name} must be a number, not {value.type}")
        if not value.is_fixed:
            raise self.span.error(f"{self.name} is compiled into the code, so it cannot depend on a scalar parameter")
        return Deferred.of(value)

    def truth(self) -> bool:
        return self.word(("true", "false")) == "true"

    def word(self, choices: tuple[str, ...]) -> str:
        if (word := self._meant._word.lower()) not in choices:
            raise self.span.error(f"{self.name} is {' or '.join(choices)}")
        return word

    def format(self) -> TensorType:
        meant = self._meant
        if type := self.reader.context.types.get(meant._word):
            return type
        if meant.node.data == "call":
            name, *options = meant.node.children
            if options and all(option.data == "option" for option in options):
                return TensorType("f32", (), meant.reader.format(name, "format", options=options))
        if meant._word.lower() in ("", *ELEMENTS):
            raise self.span.error("expected the name of a block format, such as q8_1")
        return TensorType("f32", (), meant.reader.format(meant.node.children[0], "format"))

    def whole(self) -> int:
        if self.node.data == "number":
            return whole_number(self.reader.source, self.node.children[0], self.name, 1, MAX_DIMENSION)
        with contextlib.suppress(CompileError):
            if isinstance(size := self.size(), int) and size >= 1:
                return size
        raise self.span.error(f"{self.name} must be a whole number from 1 to {MAX_DIMENSION:,}")

    def axis(self, x: Value) -> int:
        axis, rank = self.size(), len(x.type.shape)
        if isinstance(axis, str) or not -rank <= axis < rank:
            raise self.span.error(f"{x.type} has no axis {axis}", f"its {rank} axes are counted from 0")
        return axis % rank

    def items(self, example: str) -> list[Argument]:
        if (meant := self._meant).node.data != "list":
            raise self.span.error(f"expected a list, such as {example}")
        return [Written(meant.reader, item, self.name) for item in meant.node.children]

    @property
    def _word(self) -> str:
        return str(self.node.children[0]) if self.node.data == "variable" else ""

    @property
    def _meant(self) -> Written:
        """The list or the word that a constant or a function's parameter stands for, or else this argument itself."""
        if (named := self.reader.named(self._word)) and named.node and not named.is_value:
            return Written(named.reader, named.node, self.name)._meant
        return self


def matched(reader: Reader, call: Syntax, function: Function) -> dict[str, Written]:
    """Returns a call's arguments by the names of the function's parameters."""
    name: Token = call.children[0]
    arguments: Sequence[Syntax] = call.children[1:]
    positional, options = function.required + function.optional, function.optional + function.options
    known, usage = positional + function.options, f"it is {name}({', '.join(function.required)})"
    usage += f", with the options {', '.join(options)}" if options else ""
    given: dict[str, Written] = {}
    for position, argument in enumerate(arguments):
        if argument.data == "option":
            key, value = argument.children
            if key not in known:
                raise reader.error(key, f"{name} has no option '{key}'{suggestion(key, known)}", usage)
        elif position < len(positional):
            key, value = positional[position], argument
        else:
            raise reader.error(argument, f"{name} is given too many arguments", usage)
        if key in given:
            raise reader.error(argument, f"{name} is given '{key}' twice", usage)
        given[str(key)] = Written(reader, value, str(key))
    if missing := [parameter for parameter in function.required if parameter not in given]:
        raise reader.error(call, f"{name} lacks its argument '{missing[0]}'", usage)
    return given
