"""Puts the runtime's expressions in place of sizes such as `S + T`, which lowerings take for dimensions."""

from __future__ import annotations

import dataclasses
import functools
import typing
from typing import Any, TypeVar

from wavesmith.ir.graph.sizes import as_expression
from wavesmith.runtime.expression import Operation

Record = TypeVar("Record")


def expanded(record: Record) -> Record:
    """Returns a record of the manifest with each formula written out. A record with no formula is not copied."""
    result: Record = _expanded(record, is_size=False)
    return result


def _expanded(value: Any, *, is_size: bool) -> Any:
    if isinstance(value, tuple):
        items = tuple(_expanded(each, is_size=is_size) for each in value)
        return value if all(new is old for new, old in zip(items, value, strict=True)) else items
    if dataclasses.is_dataclass(value):
        fields = {name: _expanded(getattr(value, name), is_size=holds) for name, holds in _fields(value.__class__)}
        changed = {name: new for name, new in fields.items() if new is not getattr(value, name)}
        return dataclasses.replace(typing.cast(Any, value), **changed) if changed else value
    return as_expression(value) if is_size and isinstance(value, str) else value


@functools.cache
def _fields(record: Any) -> list[tuple[str, bool]]:
    """Lists a record's fields, each with whether it holds expressions. The strings of any other field are names."""
    hints = typing.get_type_hints(record)
    return [(field.name, _holds_expressions(hints[field.name])) for field in dataclasses.fields(record)]


def _holds_expressions(hint: object) -> bool:
    return hint is Operation or any(map(_holds_expressions, typing.get_args(hint)))
