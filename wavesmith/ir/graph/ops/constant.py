"""Numbers in a kernel."""

from __future__ import annotations

import math
from typing import Any

from wavesmith.formats.parser.syntax import as_f32
from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import Op, Trait
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.sizes import Size
from wavesmith.ir.graph.types import NUMBER, TensorType
from wavesmith.lazy import np


class ConstantOp(Op):
    """An f32 number, as a tensor of rank 0. Each launch that uses it gets a copy."""

    operands = ()
    traits = Trait.INTERNAL

    value: float

    def infer(self) -> TensorType:
        return NUMBER

    def reference(self) -> Array:
        return np.asarray(self.value, np.float32)


class DimensionOp(Op):
    """A dimension as a number. Its `size` is still a name in the code if the dimension is a run-time one."""

    operands = ()
    traits = Trait.INTERNAL

    size: Size | None = None

    def infer(self) -> TensorType:
        if self.size is None:
            raise RuleError("a dimension needs its size")
        return NUMBER

    def reference(self) -> Array:
        return np.asarray(self.size, np.float32)


def dimension(builder: Builder, size: Size) -> Value:
    return constant(builder, size) if isinstance(size, int) else builder.op(DimensionOp, size=size)


def dtype_of(element: str) -> Any:
    """Returns NumPy's type for floats. Only bf16 needs ml_dtypes, which is slow to import."""
    if element != "bf16":
        return {"f16": np.float16, "f32": np.float32}[element]
    import ml_dtypes

    return ml_dtypes.bfloat16


def constant(builder: Builder, exact: float, element: str = "f32", *, is_infinite: bool = False) -> Value:
    """Adds a number, rounded to an element type. It must be finite there, unless it comes from an infinity."""
    if element == "f32":
        rounded = as_f32(exact)
    else:
        with np.errstate(all="ignore"):
            rounded = float(np.asarray(exact).astype(dtype_of(element)))
    if math.isnan(rounded) or (math.isinf(rounded) and not is_infinite):
        raise builder.error(f"this constant is {rounded} as an {element}")
    return builder.op(ConstantOp, value=rounded)
