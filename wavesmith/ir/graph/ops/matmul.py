"""Matmuls: the plain one, and the grouped one of a mixture of experts (MoE)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal

from wavesmith.ir.graph.definition import Op, Trait
from wavesmith.ir.graph.functions import function
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.schedule import fields_of
from wavesmith.ir.graph.types import Shape, TensorType, require_numbers
from wavesmith.lazy import np
from wavesmith.runtime.expression import Expression

if TYPE_CHECKING:
    from wavesmith.ir.graph.stored import Stored

# The reference widens this many weights at a time, since a large matrix in float64 takes gigabytes.
_SLAB = 1 << 22
# Somewhere among these token counts, it starts to pay to decode lossless weights first.
_DECODING_BREAKS = (3073, 6145, 12289)


class Matmul(Op):
    """What both matmuls share. `accumulate` is the narrowest type that their sums may have."""

    traits = Trait.CONTRACTION | Trait.READS_MEMORY
    schedule = fields_of("matmul")

    accumulate: Literal["f32", "f16"] = "f32"

    def _check_elements(self, x: TensorType, w: TensorType) -> None:
        require_numbers([x, w])
        if self.accumulate == "f16" and (x.format or x.element != "f16"):
            raise RuleError(f"accumulate = f16 needs f16 activations, not {x}")

    def _check_rows(self, x: TensorType, w: TensorType, *notes: str) -> None:
        if x.shape[-1] != w.shape[-1]:
            message = f"the rows of x and w differ in length: {x.shape[-1]} and {w.shape[-1]}"
            raise RuleError(message, f"x is {x} and w is {w}", *notes)

    def specialised(self) -> Shape:
        return self.types["w"].shape


@function
class MatmulOp(Matmul):
    """Multiplies x by w transposed."""

    operands = ("x", "w")

    def infer(self, x: TensorType, w: TensorType) -> TensorType:
        self._check_elements(x, w)
        if not x.shape or len(w.shape) != 2:
            raise RuleError(f"matmul takes x [..., K] and w [N, K], not {x} and {w}")
        self._check_rows(x, w, "matmul(x, w) is x times w transposed, w being [N, K]")
        return TensorType("f32", (*x.shape[:-1], w.shape[0]))

    def evaluate(self, x: Stored, w: Stored) -> Array:
        tokens = x.values()
        step = max(_SLAB // tokens.shape[-1], 1)
        slabs = [tokens @ w.values(slice(start, start + step)).T for start in range(0, len(w.data), step)]
        return np.concatenate(slabs, axis=-1)

    def variant_breaks(self, usual: Sequence[int]) -> list[tuple[Shape, Sequence[int]]]:
        from wavesmith.formats.unpack.patterns import has_patterns

        is_lossless = usual and has_patterns(self.types["w"].format)
        return [(self.result.shape[:-1], (*usual, *_DECODING_BREAKS) if is_lossless else usual)]


@function
class GroupedMatmulOp(Matmul):
    """Multiplies each id's row of x by the transposed expert that it names. An id out of range gives zeros."""

    operands = ("x", "w", "ids")
    expert_weights = ("w",)

    def infer(self, x: TensorType, w: TensorType, ids: TensorType) -> TensorType:
        self._check_elements(x, w)
        has_rows = x.shape and x.shape[:-1] in (ids.shape, ids.shape[:-1], (*ids.shape[:-1], 1))
        if not (ids.holds_ids and ids.shape and len(w.shape) == 3 and has_rows):
            message = "grouped_matmul takes x [M, K] or [M, TOPK, K], w [E, N, K] and ids i32[M, TOPK]"
            raise RuleError(f"{message}, not {x}, {w} and {ids}")
        self._check_rows(x, w)
        return TensorType("f32", (*ids.shape, w.shape[1]))

    def evaluate(self, x: Stored, w: Stored, ids: Stored) -> Array:
        tokens, experts, chosen = x.values(), w.matrices(), ids.values()
        tokens = tokens if tokens.ndim > chosen.ndim else tokens[..., None, :]
        tokens = np.broadcast_to(tokens, (*chosen.shape, tokens.shape[-1]))
        result = np.zeros((*chosen.shape, int(w.type.shape[1])))
        for expert in np.unique(chosen[(chosen >= 0) & (chosen < len(experts))]):
            result[chosen == expert] = tokens[chosen == expert] @ experts[expert].values().T
        return result

    def specialised(self) -> Shape:
        return (*super().specialised(), *self.types["ids"].shape[1:][-1:])

    def variant_breaks(self, usual: Sequence[int]) -> list[tuple[Shape, Sequence[int]]]:
        return [(self.result.shape[:-2] or self.result.shape[:-1], usual)]

    def id_limits(self) -> Iterator[tuple[str, str, Expression]]:
        yield "ids", "expert", self.types["w"].shape[0]
