"""A typed view of a matmul launch, and of what follows from the unpacking that was chosen for it."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass

import numpy as np

from wavesmith.formats import codec
from wavesmith.formats.builtins import plain
from wavesmith.formats.format import INDEX, Format
from wavesmith.ir.graph import Launch, Node, Pin, Tensor, TensorType, error_at
from wavesmith.ir.placement import Placement, placements
from wavesmith.ir.plans import GENERAL, LOW_BIT, PER_WORD, StageLayout, UnpackPlan
from wavesmith.ir.ring_tile import LONGEST_TURN, PANEL_K, RingWeights
from wavesmith.ir.sharing import choice_sum
from wavesmith.ir.tiles import COPY_BYTES
from wavesmith.targets.instruction import Matrix
from wavesmith.targets.target import Target
from wavesmith.tiling.problem import Problem
from wavesmith.unpack.chunks import ELEMENTWISE, NATURAL_ORDER, Chunking
from wavesmith.unpack.costs import cost_of, general_cost
from wavesmith.unpack.in_place import lane_strides, strides_for
from wavesmith.unpack.patterns import has_patterns, patterns_of
from wavesmith.unpack.pieces import gives_values
from wavesmith.unpack.program import Program, activation_programs
from wavesmith.unpack.search import CODES, INT8_CODES, Use, matrices_for, operand_for, program_of
from wavesmith.unpack.splices import SPLICE, Splice, chunk_for, splice_of
from wavesmith.unpack.structure import structure_of
from wavesmith.unpack.symbolic import IrregularError

# Beyond this many, the best tile no longer changes.
_ENDLESS_TOKENS = 4096
_TYPICAL_TOKENS = 128


@dataclass(frozen=True)
class Matmul:
    launch: Launch
    target: Target
    is_typical: bool = False
    """Whether it is planned for one count of tokens whatever its variant, so that all variants decide alike."""

    @functools.cached_property
    def node(self) -> Node:
        return self.launch.matmuls[0]

    @functools.cached_property
    def pins(self) -> dict[str, Pin]:
        return self.node.pins

    @functools.cached_property
    def x(self) -> TensorType:
        return self.node.operands[0].type

    @functools.cached_property
    def w(self) -> TensorType:
        return self.node.operands[1].type

    @property
    def format(self) -> Format:
        return self.w.format or plain(self.w.element)

    @property
    def n(self) -> int:
        return int(self.w.shape[-2])

    @property
    def k(self) -> int:
        return int(self.w.shape[-1])

    @property
    def ids(self) -> Tensor | None:
        """Those of a grouped_matmul."""
        return self.node.operands[2] if self.node.kind == "grouped_matmul" else None

    @property
    def experts(self) -> int:
        return int(self.w.shape[0]) if self.ids else 1

    @functools.cached_property
    def crews(self) -> int:
        """The experts that share a workgroup, each with the plan's waves, because the launch sums over them."""
        return int(self.node.type.shape[-2]) if choice_sum(self.launch.nodes) else 1

    @functools.cached_property
    def rows(self) -> int:
        """The result's, at the count of tokens to be fastest at."""
        type = self.node.type
        choices = type.shape[-2] if self.ids and len(type.shape) > 2 else 1
        _, most = self.launch.function.rows_range(type)
        if self.is_typical and any(isinstance(size, str) for size in type.shape):
            return _TYPICAL_TOKENS * self.experts
        return min(most or _ENDLESS_TOKENS * int(choices), _ENDLESS_TOKENS * int(choices))

    @functools.cached_property
    def wants_route(self) -> bool:
        """Whether tokens should share an expert's weights, which takes a launch that sorts them."""
        if not self.ids:
            return False
        if self.node.is_batch_invariant:
            return True
        pinned = {field: pin.value for field, pin in self.pins.items()}
        if pinned.get("regime") in ("prefill", "ring") or pinned.get("tile_m", 1) != 1:
            return True
        is_one_token = len(self.node.type.shape) > 2 and self.rows == self.node.type.shape[-2]
        return not is_one_token and self.crews == 1 and self.rows > max(1, self.experts // 2)

    @property
    def has_route(self) -> bool:
        return bool(self.ids and self.ids.producer and self.ids.producer.kind == "route")

    @functools.cached_property
    def tokens(self) -> int:
        """The count that share a weight. For an expert's, their mean and one standard deviation."""
        if not self.ids:
            return self.rows
        mean = self.rows / self.experts
        return min(math.ceil(mean + math.sqrt(mean)), self.rows) if self.wants_route else 1

    @property
    def groups(self) -> int:
        """How many of the weights' matrices are read."""
        return min(self.experts, self.rows) if self.wants_route or not self.ids else self.rows

    @functools.cached_property
    def code_types(self) -> frozenset[str]:
        """The types in which activations in blocks can be staged exactly, beside their scales."""
        found = activation_programs(self.x.format, NATURAL_ORDER, self.target.selector_bits) if self.x.format else {}
        if "i8" not in found and "f16" not in found:
            return frozenset()
        scaled = {matrix.operand for matrix in self.target.matrices if matrix.scaled}
        narrow = (type for type in LOW_BIT if type in found and (type not in scaled or found[type].has_exponent_scale))
        return frozenset([*narrow, *(INT8_CODES if "i8" in found else ("f16", "f32"))])

    @functools.cached_property
    def weight_alignment(self) -> int:
        """Of each row, where the weights are one tensor."""
        placed, weights = placements(self.launch.function), (node.operands[1] for node in self.launch.matmuls)
        return min((placed.get(each) or Placement.whole(each)).alignment for each in weights)

    @property
    def can_prefetch(self) -> bool:
        """Which expert's rows a workgroup wants is not known until the launch before it has ended."""
        is_known = self.target.has("prefetch") and not self.ids and not self.format.tensors
        return is_known and self.weight_alignment == COPY_BYTES

    @property
    def activations(self) -> str:
        """A float type, or CODES. Blocks that are not codes with a scale for each 32 are decoded to f32."""
        return CODES if self.code_types else self.x.element

    def use(self, regime: str, tokens: int, matrix: str | None = None) -> Use:
        return Use(regime, self.activations, tokens, matrix, self.code_types)

    def general_operand(self, regime: str) -> str | None:
        """What elements that are evaluated one by one are multiplied in, if the regime can take them."""
        if regime == "decode":
            return "f32"
        return self.activations if matrices_for(self.target, self.activations, None) else None

    def splice(self, regime: str) -> Splice:
        """Raises IrregularError if the weights are not bit patterns that can be spliced."""
        matrices = matrices_for(self.target, self.activations, None) if regime == "prefill" else []
        return splice_of(self.format, chunk_for(self.format, matrices), self.target.selector_bits)

    def splice_operand(self, regime: str) -> str | None:
        if regime == "ring":
            return ring_matrix(self).operand
        has_dot = self.activations == patterns_of(self.format).type and self.target.has(f"dot_{self.activations}")
        return self.activations if has_dot and regime == "decode" else self.general_operand(regime)


def ring_matrix(matmul: Matmul) -> Matrix:
    """The instruction for a ring. Raises IrregularError if this matmul cannot go through one."""
    fitting = [each for each in matmul.target.group_matrices if each.operand == matmul.x.element]
    if matmul.x.format or not fitting:
        raise IrregularError(f"{matmul.target.name} has no matrix instruction that reads these activations from LDS")
    if has_patterns(matmul.format) and matmul.target.has("copy_run"):
        _require_bands(matmul.splice("ring"), fitting[0])
    if choice_sum(matmul.launch.nodes):
        raise IrregularError("this launch sums over a token's experts")
    weights = ring_weights(matmul)
    if matmul.k % (step := weights.span if weights.has_finite_zeros else max(weights.span, PANEL_K)):
        raise IrregularError(f"a row of {matmul.k:,} elements is not a multiple of {step}")
    if weights.span > LONGEST_TURN:
        raise IrregularError(f"its blocks are longer than {LONGEST_TURN:,} elements")
    return fitting[0]


def _require_bands(splice: Splice, matrix: Matrix) -> None:
    format, (field, *others) = splice.patterns.format, splice.patterns.fields
    if others or field.size % COPY_BYTES or field.size > 2 * format.rows * format.block or format.rows != matrix.rows:
        raise IrregularError(f"its blocks are not {matrix.rows} rows in one aligned piece")
    if splice.chunking.strides != lane_strides(matrix, format.block) or splice.members > matrix.rows_per_lane:
        raise IrregularError(f"its loads do not hold the elements that {matrix.name} takes from a lane")


def ring_weights(matmul: Matmul) -> RingWeights:
    format, placed, can_box = matmul.format, placements(matmul.launch.function), matmul.target.has("copy_box")
    x, weights = matmul.node.operands[0], [node.operands[1] for node in matmul.launch.matmuls]
    boxes_x = can_box and not matmul.ids and len(x.type.shape) == 2 and x not in placed
    _, most_tokens = matmul.launch.function.rows_range(x.type)
    streams_from = None if matmul.ids or matmul.node.is_batch_invariant else most_tokens
    if has_patterns(format):
        # Stages have room for the patterns stored whole, so that formats of one geometry get one tile.
        sizes = len(weights), format.block, 2 * format.block, COPY_BYTES
        return RingWeights(*sizes, True, True, boxes_x, streams_from, format.rows)
    structure = structure_of(format)
    if format.tensors or (alignment := matmul.weight_alignment) < 4:
        sizes = len(weights), structure.span, math.ceil(structure.span * structure.bytes_per_weight), 1
        return RingWeights(*sizes, True, False, boxes_x, streams_from, staged=False)
    zeros = codec.Blocks(np.zeros((1, format.block_bytes), np.uint8), {INDEX.name: np.arange(format.block)[:, None]})
    with np.errstate(all="ignore"):
        has_finite_zeros = bool(np.isfinite(codec.evaluate(format.value, zeros)).all())
    return RingWeights(
        count=len(weights),
        span=structure.span,
        span_bytes=structure.span_bytes,
        alignment=alignment,
        has_finite_zeros=has_finite_zeros,
        can_box_weights=can_box and not matmul.ids and alignment == COPY_BYTES and placed.keys().isdisjoint(weights),
        can_box_activations=boxes_x,
        streams_from=streams_from,
    )


def _ring_program(matmul: Matmul, plan: UnpackPlan) -> Program:
    try:
        matrix = ring_matrix(matmul)
        if (plan.strides, plan.operand) != (strides_for(matrix, matmul.format), matrix.operand):
            raise IrregularError(f"these are not the elements that {matrix.name} takes from a lane")
        if not gives_values(program := program_of(matmul.format, plan, matmul.target.selector_bits)):
            raise IrregularError(f"{plan.strategy} gives no whole values")
    except IrregularError as reason:
        raise error_at(matmul.launch, f"{matmul.format.name} cannot be unpacked so: {reason}") from None
    return program


@dataclass(frozen=True)
class Unpacked:
    """A matmul with an unpack plan. Making one proves that the plan suits it, whoever wrote the plan."""

    matmul: Matmul
    plan: UnpackPlan
    program: Program | None
    splice: Splice | None = None

    @staticmethod
    def of(matmul: Matmul, plan: UnpackPlan | None = None) -> Unpacked:
        plan = plan or matmul.launch.require("unpack", UnpackPlan)
        if plan.regime == "ring" and plan.strategy != SPLICE:
            return Unpacked(matmul, plan, _ring_program(matmul, plan))
        program, operand = None, matmul.general_operand(plan.regime)
        splice = None
        if plan.strategy == SPLICE:
            try:
                splice, operand = matmul.splice(plan.regime), matmul.splice_operand(plan.regime)
                if splice.chunking.strides != plan.strides:
                    raise IrregularError(f"its chunks here have the strides {list(splice.chunking.strides)}")
            except IrregularError as reason:
                raise error_at(matmul.launch, f"{matmul.format.name} cannot be unpacked so: {reason}") from None
        elif plan.strategy != GENERAL:
            try:
                program = program_of(matmul.format, plan, matmul.target.selector_bits)
                if matmul.k % program.structure.span or (program.chunking.size < 8 and matmul.activations != CODES):
                    raise IrregularError("its rows are not whole chunks")
            except IrregularError as reason:
                raise error_at(matmul.launch, f"{matmul.format.name} cannot be unpacked so: {reason}") from None
            operand = operand_for(program.operands, matmul.use(plan.regime, matmul.tokens), matmul.target)
            scaled = any(matrix.scaled for matrix in matrices_for(matmul.target, plan.operand, None))
            operand = None if scaled and not program.has_exponent_scale else operand
        if plan.regime not in ("decode", "prefill", "ring") or plan.operand != operand:
            message = f"{plan.strategy} gives no {plan.operand} operands for the regime '{plan.regime}' here"
            raise error_at(matmul.launch, message)
        return Unpacked(matmul, plan, program, splice)

    @property
    def chunking(self) -> Chunking:
        return found.chunking if (found := self.program or self.splice) else ELEMENTWISE

    @property
    def layout(self) -> StageLayout:
        """Of the activations as the matmul reads them."""
        chunking = self.chunking
        if self.matmul.activations == CODES and self.program:
            run = chunking.run_size if self.plan.regime == "decode" else chunking.run
            return StageLayout(self.plan.operand, chunking.order, run)
        return StageLayout(self.matmul.x.element, NATURAL_ORDER if self.plan.regime == "ring" else chunking.order, 0)

    @property
    def needs_stage(self) -> bool:
        return self.matmul.x.format is not None or self.layout.order != NATURAL_ORDER

    @property
    def problem(self) -> Problem:
        matmul, operand, program = self.matmul, self.plan.operand, self.program
        cost = cost_of(program, operand, matmul.target) if program else general_cost(matmul.format, operand)
        return Problem(
            target=matmul.target,
            tokens=matmul.tokens,
            groups=matmul.groups,
            crews=matmul.crews if choice_sum(matmul.launch.nodes) else None,
            n=matmul.n,
            k=matmul.k,
            weights=len(matmul.launch.matmuls),
            operand=operand,
            activation_bytes=4 / PER_WORD[self.layout.type],
            chunking=self.chunking,
            cost=self.splice.cost(operand) if self.splice else cost,
            has_scales=self.layout.run > 0,
            has_offset=program is not None and program.offset is not None,
            accumulate=matmul.node.accumulate,
            most_resident=int(pin.value) if (pin := matmul.pins.get("resident")) else None,
            can_prefetch=matmul.can_prefetch,
        )
