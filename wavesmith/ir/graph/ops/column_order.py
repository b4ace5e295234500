"""Weights whose columns are stored in another order than they are meant, as GPTQ's act-order needs them to be.

Every op of the graph sees such weights in their stored order. The language's functions put this op beside it.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import OPS, Op, Trait
from wavesmith.ir.graph.ops.views import reshaped
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.types import TensorType, require_floats
from wavesmith.lazy import np

if TYPE_CHECKING:
    from wavesmith.ir.graph.stored import Stored


class ReorderOp(Op):
    """Puts the columns of x into the order in which w stores its own, or from that order `back`.

    For a stack of experts, each of the `ids` gets its row of x in the order of the expert that it names.
    """

    operands = ("x", "w")
    optional_operands = ("ids",)
    stacked = ("w",)
    traits = Trait.READS_MEMORY | Trait.EXACT
    takes_column_order = True

    back: bool = False

    def infer(self, x: TensorType, w: TensorType, ids: TensorType | None = None) -> TensorType:
        require_floats([x])
        if not w.has_column_order:
            raise RuleError(f"{w} has no order of columns")
        if x.shape[-1:] != w.shape[-1:]:
            raise RuleError(f"the rows of x and w differ in length: x is {x} and w is {w}")
        if len(w.shape) != (2 if ids is None else 3):
            raise RuleError(f"reorder takes w [N, K], or w [E, N, K] and ids, not {w}")
        if ids is None:
            return x
        if not (ids.holds_ids and ids.shape and x.shape[:-1] in (ids.shape, (*ids.shape[:-1], 1))):
            raise RuleError(f"reorder takes x [M, 1, K] or [M, TOPK, K] and ids i32[M, TOPK], not {x} and {ids}")
        return replace(x, shape=(*ids.shape, x.shape[-1]))

    def evaluate(self, x: Stored, w: Stored, ids: Stored | None = None) -> Array:
        order: Array = w.data.column_order[..., int(self.back), :]
        if ids is None:
            return x.values().take(order, axis=-1)
        experts = np.minimum(ids.values().astype(np.uint32), len(order) - 1)
        return np.take_along_axis(x.values(), order[experts].astype(np.int64), -1)

    def describe(self) -> str:
        return "reorder columns"


def as_stored(builder: Builder, x: Value, w: Value, ids: Value | None = None) -> Value:
    """Reorders activations to suit the weights. Those that the kernel quantizes are reordered before that."""
    if x.kind == "quantize" and w.type.has_column_order:
        from wavesmith.ir.graph.ops.conversions import converted

        return converted(builder, as_stored(builder, x.operands[0], w, ids), x.type)
    if x.type.has_column_order or (x.type.format and w.type.has_column_order):
        x = as_meant(builder, builder.op(OPS["dequantize"], x), x)
    if not w.type.has_column_order:
        return x
    if ids is not None and len(x.type.shape) == len(ids.type.shape):
        x = reshaped(builder, x, (*x.type.shape[:-1], 1, x.type.shape[-1]))
    return builder.op(ReorderOp, x, w, ids)


def as_meant(builder: Builder, rows: Value, w: Value) -> Value:
    """Reorders rows that were decoded from the weights."""
    return builder.op(ReorderOp, rows, w, back=True) if w.type.has_column_order else rows
