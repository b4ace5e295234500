"""What follows from the unpacking that was chosen for a matmul."""

from __future__ import annotations

from dataclasses import dataclass

from wavesmith.formats.unpack.bit_patterns import SPLICE, PatternUnpack
from wavesmith.formats.unpack.chunks import ELEMENTWISE, NATURAL_ORDER, Chunking
from wavesmith.formats.unpack.costs import cost_of, general_cost, is_mixed
from wavesmith.formats.unpack.dense_codes import gives_levels
from wavesmith.formats.unpack.in_place import activation_order
from wavesmith.formats.unpack.operands import FIXED_POINT, PER_WORD
from wavesmith.formats.unpack.patterns import patterns_of
from wavesmith.formats.unpack.plan import GENERAL, UnpackPlan
from wavesmith.formats.unpack.program import Program
from wavesmith.formats.unpack.scales import Scales, scales_of
from wavesmith.formats.unpack.search import CODES, fits_scale_groups, matrices_for, operand_for, program_of
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.ir.graph.module import error_at
from wavesmith.ir.graph.sharing import choice_sum
from wavesmith.planning.matmul.decode_slice import FusedStage
from wavesmith.planning.matmul.ring_operands import require_ring_of_codes, ring_matrix, ring_program
from wavesmith.planning.matmul.scaling import Scaling
from wavesmith.planning.matmul.view import Matmul
from wavesmith.planning.plans import StageLayout
from wavesmith.planning.problem import Problem


@dataclass(frozen=True)
class Unpacked:
    """A matmul with an unpack plan. `of` checks that the plan suits it, even if the plan was edited."""

    matmul: Matmul
    plan: UnpackPlan
    program: Program | None
    pattern_unpack: PatternUnpack | None = None
    scaling: Scaling | None = None

    @staticmethod
    def of(matmul: Matmul, plan: UnpackPlan | None = None) -> Unpacked:
        plan = plan or matmul.launch.require("unpack", UnpackPlan)
        if plan.codes_in_place:
            try:
                return Unpacked.with_codes_in_place(matmul, plan)
            except IrregularError as reason:
                raise error_at(matmul.launch, f"this matmul cannot have codes_in_place: {reason}") from None
        if plan.regime == "ring" and plan.strategy != SPLICE:
            return Unpacked(matmul, plan, ring_program(matmul, plan))
        program, operand = None, matmul.general_operand(plan.regime)
        pattern_unpack = None
        if plan.strategy == SPLICE:
            try:
                pattern_unpack, operand = matmul.pattern_unpack(plan.regime), pattern_operand(matmul, plan.regime)
                if pattern_unpack.chunking.strides != plan.strides:
                    raise IrregularError(f"its chunks here have the strides {list(pattern_unpack.chunking.strides)}")
            except IrregularError as reason:
                raise error_at(matmul.launch, f"{matmul.format.name} cannot be unpacked so: {reason}") from None
        elif plan.strategy != GENERAL:
            try:
                program = program_of(matmul.format, plan, matmul.target.selector_bits)
                if matmul.k % program.structure.span or (program.chunking.size < 8 and matmul.activations != CODES):
                    raise IrregularError("its rows are not whole chunks")
            except IrregularError as reason:
                raise error_at(matmul.launch, f"{matmul.format.name} cannot be unpacked so: {reason}") from None
            use = matmul.use(plan.regime, matmul.tokens, fuse_stage=bool(plan.fuse_stage), quads=bool(plan.quads))
            operand = operand_for(program.operands, use, matmul.target)
            scaled = plan.operand in matmul.target.only_scaled
            operand = None if scaled and not program.has_exponent_scale else operand
        if plan.regime not in ("decode", "prefill", "ring") or plan.operand != operand:
            message = f"{plan.strategy} gives no {plan.operand} operands for the regime '{plan.regime}' here"
            raise error_at(matmul.launch, message)
        return Unpacked(matmul, plan, program, pattern_unpack)

    @staticmethod
    def with_codes_in_place(matmul: Matmul, plan: UnpackPlan) -> Unpacked:
        """Raises IrregularError if the plan does not suit the matmul."""
        program = program_of(matmul.format, plan, matmul.target.selector_bits)
        is_in_order = plan.strides in (NATURAL_ORDER[:-1], NATURAL_ORDER) and matmul.k % program.structure.span == 0
        if not (is_in_order and gives_levels(program) and program.operands.type == plan.operand):
            raise IrregularError(f"{plan.strategy} does not give whole rows of {plan.operand} in order")
        scaling = Scaling.of(matmul, program)
        if plan.regime == "ring":
            require_ring_of_codes(matmul, scaling)
        elif plan.regime != "prefill" or not scaling.matrices(matmul.target, program.chunking):
            raise IrregularError(f"no matrix instruction multiplies {plan.operand} in the regime '{plan.regime}'")
        return Unpacked(matmul, plan, program, scaling=scaling)

    @property
    def chunking(self) -> Chunking:
        return found.chunking if (found := self.program or self.pattern_unpack) else ELEMENTWISE

    @property
    def is_fixed_point(self) -> bool:
        """Whether its fused stage turns float activations into integers."""
        return bool(self.plan.fuse_stage) and self.plan.operand == "i8" and self.matmul.activations != CODES

    @property
    def layout(self) -> StageLayout:
        """The layout in which the matmul reads its activations."""
        chunking = self.chunking
        if self.scaling:
            return StageLayout(self.plan.operand, NATURAL_ORDER, 0)
        if (self.matmul.activations == CODES and self.program) or self.plan.fuse_stage:
            group_size = chunking.lane_group_size if self.plan.regime == "decode" else chunking.group_size
            return StageLayout(FIXED_POINT if self.is_fixed_point else self.plan.operand, chunking.order, group_size)
        order = chunking.order
        if self.plan.regime == "ring":
            order = activation_order(ring_matrix(self.matmul), chunking) if self.program else NATURAL_ORDER
        flushes = any(matrix.flushes for matrix in matrices_for(self.matmul.target, self.plan.operand, None))
        needs_gain = flushes and (self.plan.regime, self.plan.operand) == ("prefill", "f16")
        return StageLayout(self.matmul.x.element, order, 0, needs_gain or None)

    @property
    def codebook_bytes(self) -> int:
        return self.program.codebook_bytes if self.program else 0

    @property
    def row_scales(self) -> Scales | None:
        """The weights' scale, if it serves a whole row and multiplies the results, so as not to be rounded to f16."""
        program, format = self.program, self.matmul.format
        if not program or self.scaling or not format.tensors or self.plan.regime == "decode":
            return None
        is_f16 = program.operands.type == self.plan.operand == "f16" and not is_mixed(
            program, "f16", self.matmul.target
        )
        if not (is_f16 and gives_levels(program)) or self.layout.run or self.layout.gain:
            return None
        try:
            scales = scales_of(format)
        except IrregularError:
            return None
        return scales if scales.sources and not scales.group else None

    @property
    def has_escapes(self) -> bool:
        """Whether unpacking has branches, for groups that lie in a side table."""
        return bool(self.pattern_unpack and self.pattern_unpack.groups)

    @property
    def needs_stage(self) -> bool:
        """Whether an earlier launch must lay the activations out."""
        if self.scaling:
            return False
        if self.plan.fuse_stage:
            return self.matmul.x.format is not None and not self.plan.quantizes
        return self.matmul.x.format is not None or self.layout.order != NATURAL_ORDER or bool(self.layout.gain)

    @property
    def fused_stage(self) -> FusedStage | None:
        if not self.plan.fuse_stage:
            return None
        x, layout, quads = self.matmul.x, self.layout, bool(self.plan.quads)
        if self.needs_stage:
            return FusedStage.of_codes(layout, quads)
        if x.format and (quantize := self.matmul.quantize):
            stage = FusedStage.quantizing(layout, quads, quantize.operands[0].type.element, x.format)
        else:
            stage = FusedStage.of_floats(layout, quads, x.element, self.matmul.target)
        norm = self.matmul.norm if self.plan.normalizes else []
        return stage.after_norm(*(each.type.element for each in norm[0].operands)) if norm else stage

    @property
    def _has_exponents(self) -> bool:
        if self.scaling:
            return self.scaling.by_mma
        matrices = matrices_for(self.matmul.target, self.plan.operand, None)
        fits = any(each.scaled and fits_scale_groups(each, self.chunking) for each in matrices)
        is_staged = self.layout.run > 0 and self.plan.operand in self.matmul.exponent_types
        return fits and is_staged and self.program is not None and self.program.has_exponent_scale

    @property
    def _can_interleave(self) -> bool:
        """An interleaved loop has no branch, and has no room to rescale the sums of short scale groups."""
        is_rescaled = self.layout.run and not self._has_exponents
        is_straight = self.program is not None and not is_rescaled and not self.layout.gain
        return is_straight and self.plan.regime == "prefill" and self.matmul.target.main_loop is not None

    @property
    def problem(self) -> Problem:
        matmul, operand, program = self.matmul, self.plan.operand, self.program
        program = program.unscaled if program and self.scaling else program
        cost = (
            cost_of(program, operand, matmul.target, self.plan.regime)
            if program
            else general_cost(matmul.format, operand)
        )
        return Problem(
            target=matmul.target,
            tokens=matmul.tokens,
            groups=matmul.groups,
            experts_per_workgroup=matmul.experts_per_workgroup if choice_sum(matmul.launch.nodes) else None,
            n=matmul.n,
            k=matmul.k,
            weights=len(matmul.launch.matmuls),
            operand=operand,
            activation_bytes=4 / PER_WORD[self.layout.type],
            chunking=self.chunking,
            cost=self.pattern_unpack.cost(operand) if self.pattern_unpack else cost,
            has_scales=self.layout.run > 0,
            has_offset=program is not None and program.offset is not None,
            accumulate=matmul.node.accumulate,
            most_resident=int(pin.value) if (pin := matmul.pins.get("resident")) else None,
            can_stream_k=matmul.has_one_matrix and not matmul.node.is_batch_invariant,
            can_interleave=self._can_interleave,
            is_routed=not matmul.has_one_matrix,
            can_prefetch=matmul.can_prefetch,
            fused_stage=self.fused_stage,
            has_exponents=self._has_exponents,
            scaling=self.scaling,
        )


def pattern_operand(matmul: Matmul, regime: str) -> str | None:
    if regime == "ring":
        return ring_matrix(matmul).operand
    dot = matmul.target.instructions.get(f"dot_{matmul.activations}")
    has_dot = matmul.activations == patterns_of(matmul.format).type and dot is not None and not dot.flushes
    return matmul.activations if has_dot and regime == "decode" else matmul.general_operand(regime)
