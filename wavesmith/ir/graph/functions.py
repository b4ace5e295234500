"""How an op's file declares the functions that a kernel can call."""

from __future__ import annotations

import inspect
import typing
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeVar

from wavesmith.formats.parser.source import Span
from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import Op
from wavesmith.ir.graph.sizes import Size
from wavesmith.ir.graph.types import TensorType

Definition = TypeVar("Definition", bound=Callable[..., Any])


class Argument(Protocol):
    """An argument of a call, as it was written. Each method reads it as one kind of thing, or reports an error."""

    @property
    def span(self) -> Span: ...
    def value(self) -> Value: ...
    def size(self) -> Size: ...
    def number(self) -> float: ...
    def truth(self) -> bool: ...
    def word(self, choices: tuple[str, ...]) -> str: ...

    def format(self) -> TensorType:
        """Reads a format, as a type with no shape. A type parameter may stand for a float type too."""

    def whole(self) -> int:
        """Reads a positive integer."""

    def axis(self, x: Value) -> int:
        """Reads an axis of `x`. A negative one counts from the end."""

    def items(self, example: str) -> list[Argument]:
        """Reads a list. The error shows `example`."""


@dataclass(frozen=True)
class Function:
    """A function of the language. `build` takes a builder, and the arguments by name."""

    build: Callable[..., Value | tuple[Value, ...]]
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    """The parameters that may be left out, and may be given by position."""
    options: tuple[str, ...] = ()
    """The parameters that may be left out, and must be given by name."""


FUNCTIONS: dict[str, Function] = {}


def declare(name: str, declared: Function) -> None:
    if FUNCTIONS.setdefault(name, declared) is not declared:
        raise TypeError(f"the function '{name}' is defined twice")


def function(definition: Definition) -> Definition:
    """Makes an op, or a Python function that builds ops, a function of the language.

    A Python function takes a Builder and then Arguments, and its signature is the one that kernels see. An underscore
    at the end of its name is dropped.
    """
    written: Any = definition
    if isinstance(written, type):
        assert issubclass(written, Op)
        declare(written.kind, function_of(written))
    else:
        declare(written.__name__.removesuffix("_"), _from_signature(written))
    return definition


def _from_signature(build: Callable[..., Any]) -> Function:
    _, *parameters = inspect.signature(build).parameters.values()
    positional = [each for each in parameters if each.kind is not each.KEYWORD_ONLY]
    required = tuple(each.name for each in positional if each.default is each.empty)
    optional = tuple(each.name for each in positional if each.default is not each.empty)
    options = tuple(each.name for each in parameters if each.kind is each.KEYWORD_ONLY)
    return Function(build, required, optional, options)


def function_of(op: type[Op], defaults: Callable[[dict[str, Argument]], dict[str, Any]] = lambda given: {}) -> Function:
    """Derives a function that takes an op's operands and required attributes, and all the rest as options."""
    attributes = op.declared_attributes()

    def build(builder: Builder, /, **given: Argument) -> Value:
        operands = [given[name].value() if name in given else None for name in op.operands + op.optional_operands]
        read = {name: _read(given[name], annotation) for name, (annotation, _) in attributes.items() if name in given}
        return builder.op(op, *operands, **defaults(given) | read)

    required = tuple(name for name, (_, is_required) in attributes.items() if is_required)
    options = tuple(name for name in attributes if name not in required)
    return Function(build, op.operands + required, options=options + op.optional_operands)


def _read(argument: Argument, annotation: Any) -> Any:
    if typing.get_origin(annotation) is Literal:
        return argument.word(typing.get_args(annotation))
    readers: dict[Any, Callable[[], object]] = {
        bool: argument.truth,
        int: argument.whole,
        float: argument.number,
        Size: argument.size,
    }
    return next(read for kind, read in readers.items() if annotation in (kind, kind | None))()
