"""Converts between MLIR attributes and Python's plain data. A dataclass becomes a dictionary."""

from __future__ import annotations

import dataclasses
import enum
from collections.abc import Mapping
from typing import Any

from mlir import ir

from wavesmith.ir.context import new_context
from wavesmith.runtime.records import MismatchError


def to_attribute(data: object) -> ir.Attribute:
    """Converts data or a dataclass to an attribute. An entry that is None is left out."""
    context = new_context()
    match data:
        case enum.Enum():
            return to_attribute(data.value)
        case bool():
            return ir.BoolAttr.get(data, context)
        case int():
            return ir.IntegerAttr.get(ir.IntegerType.get_signless(64, context), data)
        case float():
            return ir.FloatAttr.get_f64(data, context)
        case str():
            return ir.StringAttr.get(data, context)
        case list() | tuple():
            return ir.ArrayAttr.get([to_attribute(item) for item in data], context)
        case Mapping():
            entries = {key: to_attribute(item) for key, item in data.items() if item is not None}
            return ir.DictAttr.get(entries, context)
        case _ if dataclasses.is_dataclass(data):
            return to_attribute({field.name: getattr(data, field.name) for field in dataclasses.fields(data)})
    raise TypeError(f"{type(data).__name__} cannot be an attribute")


def from_attribute(attribute: ir.Attribute) -> Any:
    match attribute:
        case ir.BoolAttr() | ir.IntegerAttr() | ir.FloatAttr():
            return attribute.value
        case ir.StringAttr():
            return attribute.value_bytes.decode(errors="replace")
        case ir.ArrayAttr():
            return [from_attribute(attribute[position]) for position in range(len(attribute))]
        case ir.DenseI32ArrayAttr():
            return list(attribute)
        case ir.DictAttr():
            entries = (attribute[position] for position in range(len(attribute)))
            return {entry.name: from_attribute(entry.attr) for entry in entries}
    raise MismatchError(f"{attribute} is not a number, a string, a list or a dictionary")
