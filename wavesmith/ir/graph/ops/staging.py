"""The ops that passes insert to lay a tensor out for its reader. None does more to a value than round it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wavesmith.ir.graph.definition import Application, Op, Trait
from wavesmith.ir.graph.ops.constant import dtype_of
from wavesmith.ir.graph.ops.matmul import GroupedMatmulOp, Matmul
from wavesmith.ir.graph.ops.views import whole
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.types import TensorType
from wavesmith.lazy import np

if TYPE_CHECKING:
    from wavesmith.ir.graph.stored import Stored


class CopyOp(Op):
    """Puts blocks or ids in memory of their own. A cast does that for floats."""

    traits = Trait.READS_MEMORY | Trait.OWN_LAUNCH | Trait.EXACT | Trait.ANY_LENGTH

    def infer(self, x: TensorType) -> TensorType:
        return whole(x)

    def evaluate(self, x: Stored) -> Array:
        return np.array(x.data)


class ExpandOp(Op):
    """Rounds the values of quantized activations to a 16-bit float type. A finite value stays finite."""

    traits = Trait.INTERNAL
    stacked = ("x",)

    def infer(self, x: TensorType) -> TensorType:
        if x.format is None or self.result.element not in ("f16", "bf16"):
            raise RuleError(f"expand takes a block format to f16 or bf16, not {x} to {self.result}")
        return TensorType(self.result.element, x.shape)

    @property
    def largest(self) -> float:
        """The largest finite value of the result's type."""
        return 65504.0 if self.result.element == "f16" else float.fromhex("0x1.fep127")

    def reference(self, x: Array) -> Array:
        bounded = np.where(np.isfinite(x), np.clip(x, -self.largest, self.largest), x)
        return np.asarray(bounded.astype(np.float32).astype(dtype_of(self.result.element)))

    def describe(self) -> str:
        return f"expand to {self.result.element}"


class RouteOp(Op):
    """Sorts ids by expert, for a grouped_matmul. `experts` is their count."""

    operands = ("ids",)
    traits = Trait.OWN_LAUNCH | Trait.EXACT | Trait.INTERNAL

    experts: int

    def infer(self, ids: TensorType) -> TensorType:
        return ids

    def reference(self, ids: Array) -> Array:
        return ids

    def check_use(self, user: Op, operand: str) -> None:
        if not isinstance(user, GroupedMatmulOp) or operand != "ids" or user.types["w"].shape[0] != self.experts:
            raise RuleError("a route can be read only as the ids of a grouped_matmul with as many experts")


class StageOp(Op):
    """Writes activations in the `layout` that a matmul reads."""

    traits = Trait.INTERNAL
    stacked = ("x",)

    layout: dict[str, object]

    @classmethod
    def traits_of(cls, node: Application) -> Trait:
        """A stage with a gain takes it from the whole row."""
        return cls.traits | Trait.REDUCES if node.attributes["layout"].get("gain") else cls.traits

    def infer(self, x: TensorType) -> TensorType:
        return x

    def evaluate(self, x: Stored) -> Array:
        return np.array(x.data)

    def check_use(self, user: Op, operand: str) -> None:
        if not isinstance(user, Matmul) or operand != "x":
            raise RuleError("a stage can be read only as the activations of a matmul")
