"""Numbers in a kernel."""

from __future__ import annotations

import math
from typing import Any

from wavesmith.formats.parser.syntax import as_f32
from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import Op, Trait
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.sizes import Size, is_whole
from wavesmith.ir.graph.types import IDS, MAX_DIMENSION, NUMBER, Shape, TensorType
from wavesmith.lazy import np


class ConstantOp(Op):
    """An f32 number, as a tensor of rank 0. Each launch that uses it gets a copy."""

    operands = ()
    traits = Trait.INTERNAL

    value: float
    whole: int | None = None
    """The integer that was written, if f32 rounds it."""

    def infer(self) -> TensorType:
        return NUMBER

    def reference(self) -> Array:
        return np.asarray(self.value, np.float32)


class IntegerOp(Op):
    """An i32 number."""

    operands = ()
    traits = Trait.INTERNAL

    value: int

    def infer(self) -> TensorType:
        if not -MAX_DIMENSION - 1 <= self.value <= MAX_DIMENSION:
            raise RuleError(f"{self.value:,} does not fit an i32")
        return TensorType(IDS, ())

    def reference(self) -> Array:
        return np.asarray(self.value, np.int32)


class DimensionOp(Op):
    """A dimension as an f32 or an i32. Its `size` is still a name in the code if the dimension is a run-time one."""

    operands = ()
    traits = Trait.INTERNAL

    size: Size | None = None

    def infer(self) -> TensorType:
        if self.size is None:
            raise RuleError("a dimension needs its size")
        return TensorType(IDS, ()) if self.result.holds_ids else NUMBER

    def reference(self) -> Array:
        return np.asarray(self.size, np.int32 if self.result.holds_ids else np.float32)

    def specialised(self) -> Shape:
        return () if self.size is None or is_whole(self.size) else (self.size,)


def dimension(builder: Builder, size: Size) -> Value:
    return constant(builder, size) if isinstance(size, int) else builder.op(DimensionOp, size=size)


def dtype_of(element: str) -> Any:
    """Returns NumPy's type for floats. Only bf16 needs ml_dtypes, which is slow to import."""
    if element != "bf16":
        return {"f16": np.float16, "f32": np.float32}[element]
    import ml_dtypes

    return ml_dtypes.bfloat16


def constant(
    builder: Builder, exact: float, element: str = "f32", *, whole: int | None = None, is_infinite: bool = False
) -> Value:
    """Adds a number, rounded to an element type. It must be finite there, unless it comes from an infinity.

    `whole` is what it would be in integer arithmetic.
    """
    if element == "f32":
        rounded = as_f32(exact)
    else:
        with np.errstate(all="ignore"):
            rounded = float(np.asarray(exact).astype(dtype_of(element)))
    if math.isnan(rounded) or (math.isinf(rounded) and not is_infinite):
        raise builder.error(f"this constant is {rounded} as an {element}")
    whole = exact if isinstance(exact, int) else whole
    is_lost = whole is not None and whole != rounded and abs(whole) < 2**62
    return builder.op(ConstantOp, value=rounded, whole=whole if is_lost else None)


def whole_of(value: Value) -> int | None:
    """Returns the integer that a constant is, if it is one."""
    if value.kind != ConstantOp.kind or not value.attributes["value"].is_integer():
        return None
    return int(value.attributes.get("whole", value.attributes["value"]))
