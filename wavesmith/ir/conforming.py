"""Checks the plain data of attributes against Python types, and makes dataclasses of it."""

from __future__ import annotations

import dataclasses
import enum
import functools
import types
import typing
from collections.abc import Mapping
from typing import Any, Literal, TypeVar, cast

from wavesmith.errors import suggestion

T = TypeVar("T")

_hints = functools.cache(typing.get_type_hints)
_KINDS = {int: "an integer", float: "a number", bool: "true or false", str: "a string"}


class AttributeMismatchError(ValueError):
    """An attribute is not of the expected form. Whoever knows its op turns this into a located error."""


def conform(data: object, kind: type[T], path: str) -> T:
    """Plain data as a `kind`: a dataclass, or any type that its fields have. `path` names it in errors."""
    return cast(T, _conform(data, kind, path))


def _conform(data: Any, kind: Any, path: str) -> Any:
    origin, arguments = typing.get_origin(kind) or kind, typing.get_args(kind)
    if kind is Any or kind is object:
        return data
    if origin in (typing.Union, types.UnionType):
        return _one_of(data, [choice for choice in arguments if choice is not types.NoneType], path)
    if origin is Literal:
        _require(data in arguments, path, "one of " + ", ".join(map(repr, arguments)), data)
        return data
    if issubclass(origin, enum.Enum):
        return kind(_conform(data, Literal[tuple(member.value for member in kind)], path))
    if dataclasses.is_dataclass(kind):
        return _record(data, kind, path)
    if issubclass(origin, Mapping):
        _require(isinstance(data, dict), path, "a dictionary", data)
        return {key: _conform(item, arguments[1] if arguments else Any, f"{path}.{key}") for key, item in data.items()}
    if origin in (list, tuple):
        _require(isinstance(data, list | tuple), path, "a list", data)
        is_fixed = origin is tuple and bool(arguments) and arguments[-1] is not Ellipsis
        kinds = arguments if is_fixed else (arguments or (Any,))[:1] * len(data)
        _require(len(data) == len(kinds), path, f"a list of {len(kinds)}", data)
        return origin(_conform(item, kinds[position], f"{path}[{position}]") for position, item in enumerate(data))
    if kind is str and isinstance(data, str):
        return data
    _require(type(data) is kind or (kind is float and type(data) is int), path, _KINDS[kind], data)
    return kind(data)


def _require(holds: bool, path: str, expected: str, data: object) -> None:
    if not holds:
        raise AttributeMismatchError(f"{path} must be {expected}, not {data!r}")


def _one_of(data: object, choices: list[Any], path: str) -> Any:
    for choice in choices[:-1]:
        try:
            return _conform(data, choice, path)
        except AttributeMismatchError:
            continue
    return _conform(data, choices[-1], path)


def _record(data: Any, kind: Any, path: str) -> Any:
    _require(isinstance(data, dict), path, "a dictionary", data)
    hints = _hints(kind)
    fields = {field.name: field for field in dataclasses.fields(kind) if field.init}
    for key in data:
        if key not in fields:
            raise AttributeMismatchError(f"{path} has no field '{key}'{suggestion(key, fields)}")
    values = {key: _conform(item, hints[key], f"{path}.{key}") for key, item in data.items()}
    for name, field in fields.items():
        has_default = field.default is not dataclasses.MISSING or field.default_factory is not dataclasses.MISSING
        if name not in values and types.NoneType in typing.get_args(hints[name]):
            values[name] = None
        elif name not in values and not has_default:
            raise AttributeMismatchError(f"{path} lacks the field '{name}'")
    try:
        return kind(**values)
    except ValueError as error:
        raise AttributeMismatchError(f"{path}: {error}") from None
