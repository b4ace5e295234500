"""The ops that normalize each row."""

from __future__ import annotations

import math

from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import Op, Trait
from wavesmith.ir.graph.functions import Argument, function
from wavesmith.ir.graph.ops.views import swapped
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.types import TensorType, broadcasts, float_rows, require_floats, shape_text
from wavesmith.lazy import np


@function
class RmsNormOp(Op):
    """Divides each row by the root of its mean square plus `eps`, and multiplies it by the weight."""

    operands = ("x", "weight")
    traits = Trait.REDUCES

    eps: float

    def infer(self, x: TensorType, weight: TensorType) -> TensorType:
        if not 0 <= self.eps < math.inf:
            raise RuleError(f"eps cannot be {self.eps:g}")
        require_floats([weight])
        if x.shape and not broadcasts(weight.shape, x.shape):
            raise RuleError(f"the weight must be {shape_text(x.shape[-1:])} or broadcast to {x}, not {weight}")
        return float_rows("rms_norm", x)

    def reference(self, x: Array, weight: Array) -> Array:
        mean = np.mean(x * x, axis=-1, keepdims=True)
        return np.asarray(x / np.sqrt(np.where(np.isfinite(mean), mean, np.nan) + self.eps) * weight)


class SoftmaxOp(Op):
    """Takes the softmax of each row."""

    traits = Trait.REDUCES

    def infer(self, x: TensorType) -> TensorType:
        return float_rows("softmax", x)

    def reference(self, x: Array) -> Array:
        powers = np.exp(x - x.max(axis=-1, keepdims=True))
        return np.asarray(powers / powers.sum(axis=-1, keepdims=True))


@function
def softmax(builder: Builder, x: Argument, axis: Argument | None = None) -> Value:
    """Any axis but the last is swapped with the last, and back again."""
    value = x.value()
    last = len(value.type.shape) - 1
    axes = axis.axis(value) if axis else last, last
    return swapped(builder, builder.op(SoftmaxOp, swapped(builder, value, *axes)), *axes)
