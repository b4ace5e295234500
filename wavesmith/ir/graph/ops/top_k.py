"""The greatest elements of each row, and their columns."""

from __future__ import annotations

from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import Op, Trait
from wavesmith.ir.graph.functions import Argument, function
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.types import IDS, MOST_HELD, Shape, TensorType, float_rows
from wavesmith.lazy import np


class Search(Op):
    """Finds as many elements as the result has, greatest first. NaN is the greatest, and ties go to the first."""

    traits = Trait.REDUCES | Trait.SHARES_SEARCH

    def _shape(self, x: TensorType) -> Shape:
        (*leading, length), k = float_rows("top_k", x).shape, self.result.shape[-1] if self.result.shape else 0
        most = min(length, MOST_HELD) if isinstance(length, int) else MOST_HELD
        if isinstance(k, int) and not 1 <= k <= most:
            raise RuleError(f"top_k takes from 1 to {most} elements of each row of {x}, not {k}")
        return (*leading, k)

    def _columns(self, x: Array) -> Array:
        return np.lexsort((-x, ~np.isnan(x)))[..., : int(self.result.shape[-1])].astype(np.int32)

    def lane_multiple(self, length: int) -> int:
        """A lane holds the result whole, which matters where that is as long as the launch's rows."""
        return length if self.result.shape[-1] == length else 1


class TopKOp(Search):
    """Yields the elements."""

    def infer(self, x: TensorType) -> TensorType:
        return TensorType("f32", self._shape(x))

    def reference(self, x: Array) -> Array:
        return np.take_along_axis(x, self._columns(x), axis=-1)


class TopIdsOp(Search):
    """Yields their columns."""

    def infer(self, x: TensorType) -> TensorType:
        return TensorType(IDS, self._shape(x))

    def reference(self, x: Array) -> Array:
        return self._columns(x)

    def specialised(self) -> Shape:
        return self.result.shape[-1:]


@function
def top_k(builder: Builder, x: Argument, k: Argument) -> tuple[Value, ...]:
    value, result = x.value(), TensorType("f32", (k.size(),))
    return tuple(builder.op(op, value, result=result) for op in (TopKOp, TopIdsOp))
