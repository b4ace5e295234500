"""Weights whose columns are stored in another order than they are meant, as GPTQ's act-order needs them to be.

Every op of the graph sees such weights in their stored order. The language's functions put this op beside it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import OPS, Op, Trait
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.types import TensorType, require_floats

if TYPE_CHECKING:
    from wavesmith.ir.graph.stored import Stored


class ReorderOp(Op):
    """Puts the columns of x into the order in which w stores its own, or from that order `back`."""

    operands = ("x", "w")
    traits = Trait.READS_MEMORY | Trait.EXACT
    takes_column_order = True

    back: bool = False

    def infer(self, x: TensorType, w: TensorType) -> TensorType:
        require_floats([x])
        if not w.has_column_order:
            raise RuleError(f"{w} has no order of columns")
        if x.shape[-1:] != w.shape[-1:]:
            raise RuleError(f"the rows of x and w differ in length: x is {x} and w is {w}")
        return x

    def evaluate(self, x: Stored, w: Stored) -> Array:
        order: Array = w.data.column_order[int(self.back)]
        return x.values().take(order, axis=-1)

    def describe(self) -> str:
        return "reorder columns"


def as_stored(builder: Builder, x: Value, w: Value) -> Value:
    """Reorders activations to suit the weights. Those that the kernel quantizes are reordered before that."""
    if x.kind == "quantize" and w.type.has_column_order:
        return builder.op(OPS[x.kind], as_stored(builder, x.operands[0], w), result=x.type)
    if x.type.has_column_order or (x.type.format and w.type.has_column_order):
        x = as_meant(builder, builder.op(OPS["dequantize"], x), x)
    return builder.op(ReorderOp, x, w) if w.type.has_column_order else x


def as_meant(builder: Builder, rows: Value, w: Value) -> Value:
    """Reorders rows that were decoded from the weights."""
    return builder.op(ReorderOp, rows, w, back=True) if w.type.has_column_order else rows
