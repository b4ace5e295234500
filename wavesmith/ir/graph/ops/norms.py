"""The ops that normalize each row."""

from __future__ import annotations

import math

from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import Op, Trait
from wavesmith.ir.graph.functions import Argument, function
from wavesmith.ir.graph.ops.views import along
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
        return _normalized("rms_norm", self.eps, x, weight=weight)

    def reference(self, x: Array, weight: Array) -> Array:
        mean = np.mean(x * x, axis=-1, keepdims=True)
        return np.asarray(x / np.sqrt(np.where(np.isfinite(mean), mean, np.nan) + self.eps) * weight)


@function
class LayerNormOp(Op):
    """Takes each row's mean from it, divides by the root of its variance plus `eps`, and applies weight and bias."""

    operands = ("x", "weight", "bias")
    traits = Trait.REDUCES

    eps: float

    def infer(self, x: TensorType, weight: TensorType, bias: TensorType) -> TensorType:
        return _normalized("layer_norm", self.eps, x, weight=weight, bias=bias)

    def reference(self, x: Array, weight: Array, bias: Array) -> Array:
        centered = x - x.mean(axis=-1, keepdims=True)
        return np.asarray(centered / np.sqrt(np.mean(centered**2, axis=-1, keepdims=True) + self.eps) * weight + bias)


def _normalized(op: str, eps: float, x: TensorType, **others: TensorType) -> TensorType:
    if not 0 <= eps < math.inf:
        raise RuleError(f"eps cannot be {eps:g}")
    for name, type in others.items():
        require_floats([type])
        if x.shape and not broadcasts(type.shape, x.shape):
            raise RuleError(f"the {name} must be {shape_text(x.shape[-1:])} or broadcast to {x}, not {type}")
    return float_rows(op, x)


class SoftmaxOp(Op):
    """Takes the softmax of each row."""

    traits = Trait.REDUCES | Trait.ANY_LENGTH

    def infer(self, x: TensorType) -> TensorType:
        return float_rows("softmax", x)

    def reference(self, x: Array) -> Array:
        powers = np.exp(x - x.max(axis=-1, keepdims=True))
        return np.asarray(powers / powers.sum(axis=-1, keepdims=True))


@function
def softmax(builder: Builder, x: Argument, axis: Argument | None = None) -> Value:
    return along(builder, SoftmaxOp, x.value(), axis)
