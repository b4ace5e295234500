"""The error that a broken rule raises, and the reading of attributes."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from typing import Any, TypeAlias, TypeVar

from wavesmith.lazy import Array
from wavesmith.runtime.records import MismatchError, conform

__all__ = ["Array", "Attributes", "RuleError", "options_of"]

T = TypeVar("T")
Attributes: TypeAlias = Mapping[str, Any]
"""An op's attributes as plain data."""


class RuleError(Exception):
    """A rule is broken. The arguments are a message and its notes; the caller knows the place."""


def options_of(kind: type[T], attributes: Attributes, op: str) -> T:
    """Makes a dataclass from the attributes that are its fields. Errors name `op`."""
    assert dataclasses.is_dataclass(kind)
    names = [field.name for field in dataclasses.fields(kind) if field.name in attributes]
    try:
        return conform({name: attributes[name] for name in names}, kind, op)
    except MismatchError as error:
        raise RuleError(str(error)) from None
