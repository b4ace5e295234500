"""Puts the runtime's expressions in place of sizes such as `S + T`, which lowerings take for dimensions."""

from __future__ import annotations

import dataclasses
from typing import Any, TypeVar

from wavesmith.ir.graph.sizes import as_expression

Record = TypeVar("Record")


def expanded(record: Record) -> Record:
    """Returns a record of the manifest with each formula in its expressions written out."""
    result: Record = _expanded(record, is_size=False)
    return result


def _expanded(value: Any, *, is_size: bool) -> Any:
    if isinstance(value, tuple):
        return tuple(_expanded(each, is_size=is_size) for each in value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = ((field.name, "Expression" in str(field.type)) for field in dataclasses.fields(value))
        return dataclasses.replace(
            value, **{name: _expanded(getattr(value, name), is_size=is_size) for name, is_size in fields}
        )
    return as_expression(value) if is_size and isinstance(value, str) else value
