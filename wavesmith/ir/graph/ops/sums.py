"""Sums along an axis."""

from __future__ import annotations

from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import Op, Trait
from wavesmith.ir.graph.functions import Argument, function
from wavesmith.ir.graph.ops.views import reshaped
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.types import TensorType, float_rows
from wavesmith.lazy import np


class RowSumOp(Op):
    """Sums each row to a row of one element."""

    traits = Trait.REDUCES

    def infer(self, x: TensorType) -> TensorType:
        return TensorType("f32", (*float_rows("sum", x).shape[:-1], 1))

    def reference(self, x: Array) -> Array:
        return np.asarray(x.sum(axis=-1, keepdims=True))


class SumOp(Op):
    """Sums along an axis before the last. The result lacks that axis."""

    traits = Trait.READS_MEMORY

    axis: int

    def infer(self, x: TensorType) -> TensorType:
        shape = float_rows("sum", x).shape
        if not 0 <= self.axis < len(shape) - 1:
            raise RuleError(f"this sum takes an axis of {x} before the last, not {self.axis}")
        return TensorType("f32", shape[: self.axis] + shape[self.axis + 1 :])

    def reference(self, x: Array) -> Array:
        return np.asarray(x.sum(axis=self.axis))


@function
def sum_(builder: Builder, v: Argument, axis: Argument, *, keepdims: Argument | None = None) -> Value:
    value = v.value()
    shape, along = value.type.shape, axis.axis(value)
    left = (*shape[:along], *[1] * (keepdims is not None and keepdims.truth()), *shape[along + 1 :])
    if not left:
        raise builder.error("this sum leaves no axis", "keepdims = true keeps one")
    summed = builder.op(RowSumOp, value) if along == len(shape) - 1 else builder.op(SumOp, value, axis=along)
    return reshaped(builder, summed, left)
