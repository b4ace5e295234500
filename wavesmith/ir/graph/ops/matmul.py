"""Matmuls: the plain one, the batched one, and the grouped one of a mixture of experts (MoE)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import Op, Trait
from wavesmith.ir.graph.functions import Argument, function
from wavesmith.ir.graph.ops.column_order import as_stored
from wavesmith.ir.graph.ops.elementwise import broadcast
from wavesmith.ir.graph.ops.views import reshaped
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.schedule import ACCUMULATORS, fields_of
from wavesmith.ir.graph.types import Shape, TensorType, require_floats, require_numbers
from wavesmith.lazy import np
from wavesmith.runtime.expression import Expression

if TYPE_CHECKING:
    from wavesmith.ir.graph.stored import Stored

MOST_LOW_RANK = 64
# The reference widens this many weights at a time, since a large matrix in float64 takes gigabytes.
_SLAB = 1 << 22
# Somewhere among these token counts, it starts to pay to decode lossless weights first.
_DECODING_BREAKS = (3073, 6145, 12289)


class Matmul(Op):
    """What the matmuls share. `accumulate` is the narrowest type that their sums may have."""

    traits = Trait.CONTRACTION | Trait.READS_MEMORY
    schedule = fields_of("matmul")
    stacked = ("x", "w")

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


class MatmulOp(Matmul):
    """Multiplies x by w transposed."""

    operands = ("x", "w")
    takes_column_order = True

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


class BatchedMatmulOp(Matmul):
    """Multiplies each matrix of x by its own of w, transposed. Their leading axes broadcast as in NumPy."""

    operands = ("x", "w")

    def infer(self, x: TensorType, w: TensorType) -> TensorType:
        self._check_elements(x, w)
        if len(x.shape) < 2 or len(w.shape) < 3:
            raise RuleError(f"a batched matmul takes x [..., M, K] and w [..., N, K], not {x} and {w}")
        self._check_rows(x, w, "matmul(x, w) is x times w transposed, w being [..., N, K]")
        try:
            batch = broadcast([replace(each, shape=each.shape[:-2]) for each in (x, w)])
        except RuleError as error:
            message = f"the batch axes of {x} and {w} do not broadcast"
            raise RuleError(message, "they are all but the last two", *error.args[1:]) from None
        return TensorType("f32", (*batch, x.shape[-2], w.shape[-2]))

    def evaluate(self, x: Stored, w: Stored) -> Array:
        weights = np.stack([each.values() for each in w.matrices()])
        return np.asarray(x.values() @ weights.swapaxes(-1, -2))

    def specialised(self) -> Shape:
        return self.types["w"].shape[-2:]

    def variant_breaks(self, usual: Sequence[int]) -> list[tuple[Shape, Sequence[int]]]:
        return [(self.result.shape[-2:-1], usual)]

    def describe(self) -> str:
        return "matmul"


class AnySizeMatmulOp(Op):
    """A matmul, plain or batched, whose N and K may be run-time dimensions. It multiplies and sums in f32."""

    operands = ("x", "w")
    traits = Trait.READS_MEMORY | Trait.ANY_LENGTH | Trait.WALKS_TOKENS
    run_time_rows = ("x", "w")

    def infer(self, x: TensorType, w: TensorType) -> TensorType:
        if x.format or w.has_tensors:
            raise RuleError(f"specialise = false takes x of floats and w of one tensor, not {x} and {w}")
        return (MatmulOp() if len(w.shape) <= 2 else BatchedMatmulOp()).infer(x, w)

    def reference(self, x: Array, w: Array) -> Array:
        return np.asarray(x @ w.swapaxes(-1, -2))

    def describe(self) -> str:
        return "matmul of any size"


@function
def matmul(
    builder: Builder,
    x: Argument,
    w: Argument,
    *,
    accumulate: Argument | None = None,
    specialise: Argument | None = None,
) -> Value:
    tokens, weights, sums = x.value(), w.value(), accumulate and accumulate.word(ACCUMULATORS)
    if specialise and not specialise.truth():
        return builder.op(AnySizeMatmulOp, tokens, weights)
    if len(weights.type.shape) <= 2:
        return builder.op(MatmulOp, as_stored(builder, tokens, weights), weights, accumulate=sums)
    if len(tokens.type.shape) != 1:
        return builder.op(BatchedMatmulOp, tokens, weights, accumulate=sums)
    product = builder.op(BatchedMatmulOp, reshaped(builder, tokens, (1, *tokens.type.shape)), weights, accumulate=sums)
    return reshaped(builder, product, weights.type.shape[:-1])


class LowRankOp(Op):
    """A matmul of floats over so few elements that the lane which needs a result computes it. `fuse` makes these."""

    operands = ("x", "w")
    traits = Trait.ELEMENTWISE | Trait.READS_MEMORY

    def infer(self, x: TensorType, w: TensorType) -> TensorType:
        require_floats([x, w])
        if isinstance(rank := (0, *w.shape)[-1], int) and rank > MOST_LOW_RANK:
            raise RuleError(f"a low_rank sums over at most {MOST_LOW_RANK} elements, not {rank}")
        return MatmulOp().infer(x, w)

    def reference(self, x: Array, w: Array) -> Array:
        return np.asarray(x @ w.T)

    def specialised(self) -> Shape:
        return self.types["w"].shape

    def describe(self) -> str:
        return f"matmul of rank {self.types['w'].shape[-1]}"


class GroupedMatmulOp(Matmul):
    """Multiplies each id's row of x by the transposed expert that it names. An id out of range gives zeros."""

    operands = ("x", "w", "ids")
    takes_column_order = True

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


@function
def grouped_matmul(
    builder: Builder, x: Argument, w: Argument, ids: Argument, *, accumulate: Argument | None = None
) -> Value:
    tokens, weights, chosen = x.value(), w.value(), ids.value()
    sums = accumulate and accumulate.word(ACCUMULATORS)
    with builder.checking():
        GroupedMatmulOp().infer(tokens.type, weights.type, chosen.type)
    return builder.op(GroupedMatmulOp, as_stored(builder, tokens, weights, chosen), weights, chosen, accumulate=sums)
