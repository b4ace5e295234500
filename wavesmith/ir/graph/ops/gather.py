"""The lookup of rows, as in an embedding."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import Application, Op, Trait
from wavesmith.ir.graph.functions import Argument, function
from wavesmith.ir.graph.ops.column_order import as_meant
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.types import TensorType
from wavesmith.lazy import np
from wavesmith.runtime.expression import Expression

if TYPE_CHECKING:
    from wavesmith.ir.graph.stored import Stored


class GatherOp(Op):
    """Takes the rows of w that the ids name. An id out of range gives zeros."""

    operands = ("w", "ids")
    traits = Trait.READS_MEMORY
    takes_column_order = True

    @classmethod
    def traits_of(cls, node: Application) -> Trait:
        return cls.traits if node.operand_types[0].format else cls.traits | Trait.LOOKS_UP

    def infer(self, w: TensorType, ids: TensorType) -> TensorType:
        if len(w.shape) != 2 or w.holds_ids or not ids.holds_ids or not ids.shape:
            raise RuleError(f"gather takes w [N, K] of floats or blocks and ids of i32, not {w} and {ids}")
        return TensorType("f32", (*ids.shape, w.shape[1]))

    def evaluate(self, w: Stored, ids: Stored) -> Array:
        chosen = ids.values()
        exists = (chosen >= 0) & (chosen < len(w.data))
        rows = np.zeros((*chosen.shape, int(w.type.shape[-1])))
        rows[exists] = w.values(chosen[exists])
        return rows

    def id_limits(self) -> Iterator[tuple[str, str, Expression]]:
        yield "ids", "row", self.types["w"].shape[0]


@function
def gather(builder: Builder, w: Argument, ids: Argument) -> Value:
    return as_meant(builder, builder.op(GatherOp, weights := w.value(), ids.value()), weights)
