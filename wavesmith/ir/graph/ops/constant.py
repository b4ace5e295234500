"""Numbers in a kernel."""

from __future__ import annotations

from typing import Any

from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import Op, Trait
from wavesmith.ir.graph.rules import Array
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


def dtype_of(element: str) -> Any:
    """Returns NumPy's type for floats. Only bf16 needs ml_dtypes, which is slow to import."""
    if element != "bf16":
        return {"f16": np.float16, "f32": np.float32}[element]
    import ml_dtypes

    return ml_dtypes.bfloat16


def constant(builder: Builder, exact: float, element: str = "f32") -> Value:
    """Adds a number, rounded to an element type in which it must be finite."""
    with np.errstate(all="ignore"):
        rounded = float(np.asarray(exact).astype(dtype_of(element)))
    if not np.isfinite(rounded):
        raise builder.error(f"this constant is {rounded} as an {element}")
    return builder.op(ConstantOp, value=rounded)
