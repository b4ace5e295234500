"""Rotary position embeddings (RoPE)."""

from __future__ import annotations

import math
import typing
from typing import Literal

from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import Op, Trait
from wavesmith.ir.graph.functions import Argument, function
from wavesmith.ir.graph.ops.views import ids_for_rows
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.sizes import Size
from wavesmith.ir.graph.types import Shape, TensorType, float_rows, require_row_ids
from wavesmith.lazy import np

Pairing = Literal["halves", "adjacent"]


class RopeOp(Op):
    """Rotates pairs of each row's first `size` elements, or of all of them, by the row's position."""

    operands = ("x", "positions")
    traits = Trait.ONCE_A_LAUNCH

    base: float = 10000.0
    pairing: Pairing = "halves"
    size: Size | None = None

    @property
    def rotated(self) -> int:
        """The count of each row's elements that are rotated."""
        return int(self.result.shape[-1] if self.size is None else self.size)

    def infer(self, x: TensorType, positions: TensorType) -> TensorType:
        if not 1 <= self.base < math.inf:
            raise RuleError(f"base must be at least 1, not {self.base:g}")
        length, size = float_rows("rope", x).shape[-1], self.size
        require_row_ids("positions", positions, x)
        if isinstance(length, int) and length % 2:
            raise RuleError(f"rope rotates pairs of elements, so the rows of {x} cannot have {length}")
        if isinstance(size, int) and (size < 2 or size % 2 or (isinstance(length, int) and size > length)):
            raise RuleError(f"size must be even, and from 2 to the {length} elements of a row, not {size}")
        return TensorType("f32", x.shape)

    def reference(self, x: Array, positions: Array) -> Array:
        size, result = self.rotated, x.copy()
        angles = positions[..., None] * self.base ** (-np.arange(0, size, 2) / size)
        halves, adjacent = (slice(0, size // 2), slice(size // 2, size)), (slice(0, size, 2), slice(1, size, 2))
        a, b = halves if self.pairing == "halves" else adjacent
        result[..., a] = x[..., a] * np.cos(angles) - x[..., b] * np.sin(angles)
        result[..., b] = x[..., b] * np.cos(angles) + x[..., a] * np.sin(angles)
        return result

    def specialised(self) -> Shape:
        return (self.size or 1,)

    def lane_multiple(self, length: int) -> int:
        return 2 if self.pairing == "adjacent" else 1


@function
def rope(
    builder: Builder,
    x: Argument,
    positions: Argument,
    base: Argument | None = None,
    *,
    pairing: Argument | None = None,
    size: Argument | None = None,
) -> Value:
    value = x.value()
    return builder.op(
        RopeOp,
        value,
        ids_for_rows(builder, positions, value),
        base=base and base.number(),
        pairing=pairing and pairing.word(typing.get_args(Pairing)),
        size=size and size.size(),
    )
