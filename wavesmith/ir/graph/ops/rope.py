"""Rotary position embeddings (RoPE)."""

from __future__ import annotations

import math
import typing
from typing import Literal

from wavesmith.ir.graph import sizes
from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import Op, Trait
from wavesmith.ir.graph.functions import Argument, function
from wavesmith.ir.graph.ops.views import ids_for_rows
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.sizes import Size
from wavesmith.ir.graph.types import Shape, TensorType, float_rows, require_floats, require_row_ids
from wavesmith.lazy import np

Pairing = Literal["halves", "adjacent"]


class RopeOp(Op):
    """Rotates pairs of each row's first `size` elements, or of all of them, by the row's position."""

    operands = ("x", "positions")
    from_memory = ("positions", "freqs")
    traits = Trait.ONCE_A_LAUNCH | Trait.REREADS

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

    def reference(self, x: Array, positions: Array, freqs: Array | None = None, scale: Array | float = 1) -> Array:
        size, result = self.rotated, x.copy()
        angles = positions[..., None] * (self.base ** (-np.arange(0, size, 2) / size) if freqs is None else freqs)
        halves, adjacent = (slice(0, size // 2), slice(size // 2, size)), (slice(0, size, 2), slice(1, size, 2))
        a, b = halves if self.pairing == "halves" else adjacent
        result[..., a] = x[..., a] * np.cos(angles) - x[..., b] * np.sin(angles)
        result[..., b] = x[..., b] * np.cos(angles) + x[..., a] * np.sin(angles)
        result[..., :size] *= scale
        return result

    def specialised(self) -> Shape:
        return (self.size or 1,)

    def lane_multiple(self, length: int) -> int:
        return 2 if self.pairing == "adjacent" else 1


class RescaledRopeOp(RopeOp):
    """Takes `freqs`, each pair's radians a position, in place of `base`, or a `scale` for what it rotates."""

    optional_operands = ("freqs", "scale")

    def infer(self, x: TensorType, positions: TensorType, **options: TensorType) -> TensorType:
        result, freqs, scale = super().infer(x, positions), options.get("freqs"), options.get("scale")
        require_floats(list(options.values()))
        pairs = sizes.divide(x.shape[-1] if self.size is None else self.size, 2)
        are_known = freqs and freqs.shape and isinstance(pairs, int) and isinstance(freqs.shape[0], int)
        if freqs and (len(freqs.shape) != 1 or (are_known and freqs.shape[0] != pairs)):
            message = f"freqs must be f32[{pairs}], one for each pair, not {freqs}"
            raise RuleError(message, "size says how many elements of a row rotate")
        if scale and scale.shape:
            raise RuleError(f"scale must be a number or a scalar, not {scale}")
        return result

    def describe(self) -> str:
        return "rope"


@function
def rope(
    builder: Builder,
    x: Argument,
    positions: Argument,
    base: Argument | None = None,
    *,
    pairing: Argument | None = None,
    size: Argument | None = None,
    freqs: Argument | None = None,
    scale: Argument | None = None,
) -> Value:
    if base and freqs:
        raise base.span.error("freqs takes the place of base, so give only one of them")
    value, options = x.value(), [each.value() if each else None for each in (freqs, scale)]
    return builder.op(
        RescaledRopeOp if any(options) else RopeOp,
        value,
        ids_for_rows(builder, positions, value),
        *options,
        base=base and base.number(),
        pairing=pairing and pairing.word(typing.get_args(Pairing)),
        size=size and size.size(),
    )
