"""Converts tensor types to MLIR and back. It stands apart so that checking a program imports no MLIR."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from mlir import ir

from wavesmith.errors import suggestion
from wavesmith.formats.format import Format
from wavesmith.ir.attributes import from_attribute, to_attribute
from wavesmith.ir.graph import sizes
from wavesmith.ir.graph.rules import RuleError
from wavesmith.ir.graph.types import ELEMENTS, TensorType
from wavesmith.runtime.records import MismatchError, conform


@dataclass(frozen=True)
class _Encoding:
    dims: tuple[str, ...] | None = None
    format: str | None = None


def to_mlir(type: TensorType) -> ir.Type:
    """Converts a type, in the current context and location."""
    shape = [ir.ShapedType.get_dynamic_size() if isinstance(size, str) else size for size in type.shape]
    encoding = _Encoding(
        tuple(size for size in type.shape if isinstance(size, str)) or None, type.format.name if type.format else None
    )
    attribute = None if encoding == _Encoding() else to_attribute(encoding)
    return ir.RankedTensorType.get(shape, ir.Type.parse(type.element), attribute)


def from_mlir(type: ir.Type, formats: Mapping[str, Format]) -> TensorType:
    if not isinstance(type, ir.RankedTensorType) or str(type.element_type) not in ELEMENTS:
        raise MismatchError(f"{type} is not a tensor of {', '.join(ELEMENTS)}")
    data = {} if type.encoding is None else from_attribute(type.encoding)
    encoding = conform(data, _Encoding, "a tensor's encoding")
    names = list(encoding.dims or ())
    if len(names) != sum(size < 0 for size in type.shape):
        raise MismatchError(f"{type} needs one name in 'dims' for each '?'")
    if encoding.format is not None and encoding.format not in formats:
        hint = suggestion(encoding.format, formats)
        raise MismatchError(f"no ws.format declares '{encoding.format}'{hint}")
    try:
        names = [str(sizes.add(name, 0)) if sizes.is_formula(name) else name for name in names]
    except RuleError as error:
        raise MismatchError(error.args[0]) from None
    shape = tuple(names.pop(0) if size < 0 else size for size in type.shape)
    return TensorType(str(type.element_type), shape, None if encoding.format is None else formats[encoding.format])
