"""Decides whether a matmul can run as a ring, and how its operands would be loaded."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from wavesmith.formats import codec
from wavesmith.formats.format import INDEX
from wavesmith.formats.unpack.bit_patterns import PatternUnpack
from wavesmith.formats.unpack.dense_codes import conversions
from wavesmith.formats.unpack.in_place import lane_strides, strides_for
from wavesmith.formats.unpack.patterns import has_patterns
from wavesmith.formats.unpack.pieces import gives_bf16_pairs, gives_values
from wavesmith.formats.unpack.plan import UnpackPlan
from wavesmith.formats.unpack.program import Program
from wavesmith.formats.unpack.scales import scales_of
from wavesmith.formats.unpack.search import program_of
from wavesmith.formats.unpack.structure import structure_of
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.ir.graph.module import error_at
from wavesmith.ir.graph.placement import placements
from wavesmith.ir.graph.sharing import choice_sum
from wavesmith.ir.graph.types import COPY_BYTES
from wavesmith.planning.matmul.ring_tile import LONGEST_ITERATION, RingWeights, panel_k
from wavesmith.planning.matmul.scaling import Scaling
from wavesmith.planning.matmul.view import Matmul
from wavesmith.targets.instruction import Matrix


def ring_matrix(matmul: Matmul) -> Matrix:
    """Returns the warpgroup MMA for a ring. Raises IrregularError if this matmul cannot run as one."""
    fitting = [each for each in matmul.target.warpgroup_matrices if each.operand == matmul.x.element]
    if matmul.x.format or not fitting:
        raise IrregularError(f"{matmul.target.name} has no matrix instruction that reads these activations from LDS")
    if has_patterns(matmul.format) and matmul.target.has("bulk_copy"):
        _require_block_rows(matmul.pattern_unpack("ring"), fitting[0])
    if choice_sum(matmul.launch.nodes):
        raise IrregularError("this launch sums over a token's experts")
    weights = ring_weights(matmul)
    if matmul.k % (step := weights.span if weights.has_finite_zeros else max(weights.span, panel_k(matmul.x.element))):
        raise IrregularError(f"a row of {matmul.k:,} elements is not a multiple of {step}")
    if weights.span > LONGEST_ITERATION:
        raise IrregularError(f"its blocks are longer than {LONGEST_ITERATION:,} elements")
    return fitting[0]


def require_ring_of_codes(matmul: Matmul, scaling: Scaling) -> None:
    """Raises IrregularError unless TMA can bring the weights, and both sides are operands as they are stored."""
    target, operand, sources = matmul.target, scaling.conversion.program.operands.type, scaling.activations.sources
    if not target.has("tma_load") or all(each.operand != operand for each in target.warpgroup_matrices):
        raise IrregularError(f"{target.name} has no matrix instruction that reads {operand} from LDS")
    own = conversions(matmul.format, target.selector_bits).get(operand)
    if own is None or own.operations or scaling.conversion.operations:
        raise IrregularError(f"its codes are not stored as rows of {operand}")
    is_placed = any(node.operands[1] in placements(matmul.launch.function) for node in matmul.launch.matmuls)
    if is_placed or not (matmul.has_one_matrix or matmul.format.tensors):
        raise IrregularError("the rows of its weights are not evenly spaced")
    if scaling.activations.group and [source.field.scalar.size for source in sources] != [4]:
        raise IrregularError("a scale of its activations is not one word, which a copy could bring")


def _require_block_rows(pattern_unpack: PatternUnpack, matrix: Matrix) -> None:
    format, (field, *others) = pattern_unpack.patterns.format, pattern_unpack.patterns.fields
    if others or field.size % COPY_BYTES or field.size > 2 * format.rows * format.block or format.rows != matrix.rows:
        raise IrregularError(f"its blocks are not {matrix.rows} rows in one aligned piece")
    if (
        pattern_unpack.chunking.strides != lane_strides(matrix, format.block)
        or pattern_unpack.members > matrix.rows_per_lane
    ):
        raise IrregularError(f"its loads do not hold the elements that {matrix.name} takes from a lane")


def ring_weights(matmul: Matmul, program: Program | None = None) -> RingWeights:
    """Describes the weights. Only with their unpack `program` does that include the LDS of a codebook."""
    may_share = matmul.has_one_matrix and not matmul.node.is_batch_invariant
    return replace(_as_stored(matmul), may_share=may_share, codebook_bytes=program.codebook_bytes if program else 0)


def _as_stored(matmul: Matmul) -> RingWeights:
    format, placed, has_tma = matmul.format, placements(matmul.launch.function), matmul.target.has("tma_load")
    x, weights = matmul.node.operands[0], [node.operands[1] for node in matmul.launch.matmuls]
    is_dense = len(x.type.shape) == 2 or x.type.has_tensors
    tma_takes_x = has_tma and matmul.has_one_matrix and is_dense and x not in placed
    most_tokens = (
        None
        if not matmul.has_one_matrix or matmul.node.is_batch_invariant
        else matmul.launch.function.rows_range(x.type)[1]
    )
    if x.type.format:
        of_x, of_w = (scales_of(each).in_rows_of(matmul.k).group > 0 for each in (x.type.format, format))
        sizes = len(weights), COPY_BYTES, COPY_BYTES, COPY_BYTES
        codes = RingWeights(*sizes, True, True, tma_takes_x, most_tokens, in_panels=True)
        return replace(codes, has_groups=of_x or of_w, has_token_scales=of_x)
    if has_patterns(format):
        # Stages have room for the patterns stored whole, so that formats of one geometry get one tile.
        sizes = len(weights), format.block, 2 * format.block, COPY_BYTES
        return RingWeights(*sizes, True, True, tma_takes_x, most_tokens, format.rows)
    structure = structure_of(format)
    if format.tensors or (alignment := matmul.weight_alignment) < 4:
        sizes = len(weights), structure.span, math.ceil(structure.span * structure.bytes_per_weight), 1
        return RingWeights(*sizes, True, False, tma_takes_x, most_tokens, staged=False)
    zeros = codec.Blocks(np.zeros((1, format.block_bytes), np.uint8), {INDEX.name: np.arange(format.block)[:, None]})
    with np.errstate(all="ignore"):
        has_finite_zeros = bool(np.isfinite(codec.evaluate(format.value, zeros)).all())
    return RingWeights(
        count=len(weights),
        span=structure.span,
        span_bytes=structure.span_bytes,
        alignment=alignment,
        has_finite_zeros=has_finite_zeros,
        tma_takes_weights=has_tma
        and matmul.has_one_matrix
        and alignment == COPY_BYTES
        and placed.keys().isdisjoint(weights),
        tma_takes_activations=tma_takes_x,
        most_tokens=most_tokens,
    )


def ring_program(matmul: Matmul, plan: UnpackPlan) -> Program:
    try:
        matrix = ring_matrix(matmul)
        if (plan.strides, plan.operand) != (strides_for(matrix, matmul.format), matrix.operand):
            raise IrregularError(f"these are not the elements that {matrix.name} takes from a lane")
        program = program_of(matmul.format, plan, matmul.target.selector_bits)
        if not (gives_values(program) or gives_bf16_pairs(program, plan, matmul.target)):
            raise IrregularError(f"{plan.strategy} gives no whole values")
    except IrregularError as reason:
        raise error_at(matmul.launch, f"{matmul.format.name} cannot be unpacked so: {reason}") from None
    return program
