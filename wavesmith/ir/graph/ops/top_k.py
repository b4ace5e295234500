"""The greatest elements of each row, and their columns."""

from __future__ import annotations

from collections.abc import Sequence

from wavesmith.ir.graph import sizes
from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import Application, Op, Trait
from wavesmith.ir.graph.functions import Argument, function
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.types import IDS, MAX_DIMENSION, MOST_HELD, Shape, TensorType, float_rows
from wavesmith.lazy import np

MOST_IN_LDS = 2048
"""The most elements that one workgroup sorts."""
_LONG_ROW = 8192
# A search that stays in its neighbours' launch reads the row once for each element that it finds. That beats a radix
# search up to the first count, and a merge sort of a few rows up to the second.
_MOST_PASSES, _MOST_PASSES_OF_FEW_ROWS = 16, 2


def most_shared_rows(x: TensorType, k: int) -> int:
    """Returns the count of rows up to which it pays to share each among workgroups, although one could rank it."""
    if not isinstance(length := x.shape[-1], int) or length < _LONG_ROW:
        return 0
    return 64 if k <= 256 else 16


def _is_sorted(x: TensorType, result: TensorType) -> bool:
    """Whether a search sorts, as it must if a lane cannot hold its result."""
    if not isinstance(k := result.shape[-1], int):
        return False
    if not (most := most_shared_rows(x, k)):
        return k > MOST_HELD
    has_few_rows = isinstance(rows := sizes.multiply(*x.shape[:-1]), int) and rows <= most
    return k > (_MOST_PASSES_OF_FEW_ROWS if has_few_rows else _MOST_PASSES)


class Search(Op):
    """Finds as many elements as the result has, greatest first. NaN is the greatest, and ties go to the first.

    A row of run-time length may have fewer. The rest are then -inf, in the column -1.
    """

    traits = Trait.REDUCES | Trait.SHARES_SEARCH | Trait.ANY_LENGTH

    @classmethod
    def traits_of(cls, node: Application) -> Trait:
        is_sorted = _is_sorted(node.operand_types[0], node.type)
        return cls.traits | Trait.READS_MEMORY | Trait.OWN_LAUNCH if is_sorted else cls.traits

    def _shape(self, x: TensorType) -> Shape:
        (*leading, length), k = float_rows("top_k", x).shape, self.result.shape[-1] if self.result.shape else 0
        most = length if isinstance(length, int) else MAX_DIMENSION
        if isinstance(k, int) and not 1 <= k <= most:
            raise RuleError(f"top_k takes from 1 to {most:,} elements of each row of {x}, not {k}")
        return (*leading, k)

    def _columns(self, x: Array) -> Array:
        columns = np.full((*x.shape[:-1], k := int(self.result.shape[-1])), -1, np.int32)
        columns[..., : x.shape[-1]] = np.lexsort((-x, ~np.isnan(x)))[..., :k]
        return columns

    def specialised(self) -> Shape:
        return self.result.shape[-1:]

    def variant_breaks(self, usual: Sequence[int]) -> list[tuple[Shape, Sequence[int]]]:
        x, k = self.types["x"], int(self.result.shape[-1])
        has_choice = usual and k <= MOST_IN_LDS and _is_sorted(x, self.result)
        return [(x.shape[:-1], [most + 1])] if has_choice and (most := most_shared_rows(x, k)) else []

    def lane_multiple(self, length: int) -> int:
        """A lane holds the result whole, which matters where that is as long as the launch's rows."""
        return length if self.result.shape[-1] == length <= MOST_HELD else 1


class TopKOp(Search):
    """Yields the elements."""

    def infer(self, x: TensorType) -> TensorType:
        return TensorType("f32", self._shape(x))

    def reference(self, x: Array) -> Array:
        columns = self._columns(x)
        return np.where(columns < 0, -np.inf, np.take_along_axis(x, columns, axis=-1))


class TopIdsOp(Search):
    """Yields their columns."""

    def infer(self, x: TensorType) -> TensorType:
        return TensorType(IDS, self._shape(x))

    def reference(self, x: Array) -> Array:
        return self._columns(x)


@function
def top_k(builder: Builder, x: Argument, k: Argument) -> tuple[Value, ...]:
    value, result = x.value(), TensorType("f32", (k.size(),))
    return tuple(builder.op(op, value, result=result) for op in (TopKOp, TopIdsOp))
