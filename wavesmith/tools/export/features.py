"""What of a manifest the C launcher implements. Anything else is refused, so that none is dropped in silence."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping

from wavesmith.errors import CompileError

# Each record's fields, including those that make no difference to a launch.
KNOWN: Mapping[str, str] = {
    "Manifest": "target platform kernels",
    "Kernel": "name arguments results variants fixed_dims error_bound id_uses fixed_types bounds",
    "Bound": "least most",
    "IdUse": "argument role limit",
    "Tensor": "name type shape format written_if",
    "BlockFormat": "block block_bytes gguf_type",
    "PartsFormat": "block parts group_index rows side column_order",
    "Part": "name type axes most",
    "SideTable": "name type width offsets mark marks indices",
    "Numbers": "part size offsets",
    "Axis": "entries dim per",
    "GroupIndex": "name group",
    "Variant": "guards launches layouts scratch scratch_bytes",
    "Guard": "dims min max",
    "Layout": "tensor alignment",
    "ScratchBuffer": "name size offset",
    "Launch": "symbol grid block parameters dynamic_lds_bytes resources starts_early",
    "Resources": "vgprs agprs sgprs lds_bytes spills scratch_bytes waves_per_simd",
    "Pointer": "buffer",
    "Stride": "tensor axis max",
    "Scalar": "value",
    "Number": "argument",
    "TensorMap": "buffer rows row_bytes stride box_rows box_bytes row_step swizzled",
    "BatchedTensorMap": (
        "buffer rows row_bytes stride box_rows box_bytes row_step swizzled heads batch head_stride batch_stride"
    ),
    "Operation": "op left right",
}


def require_known(value: object, place: str = "manifest") -> None:
    """A field that is not known may only have its default, which means what a manifest without it meant."""
    if isinstance(value, tuple):
        for index, item in enumerate(value):
            require_known(item, f"{place}[{index}]")
    elif dataclasses.is_dataclass(value):
        record = type(value).__name__
        if record not in KNOWN:
            raise CompileError(f"cannot export {place}: the C launcher knows no {record}")
        for field in dataclasses.fields(value):
            item = getattr(value, field.name)
            if field.name in KNOWN[record].split():
                require_known(item, f"{place}.{field.name}")
            elif item != field.default:
                raise CompileError(f"cannot export {place}: the C launcher does not know its '{field.name}'")
