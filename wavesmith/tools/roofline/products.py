"""The arithmetic of multiplying tokens with weights, from the compiler's own estimate of unpacking them."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from wavesmith.formats.format import Format
from wavesmith.formats.unpack.bit_patterns import SPLICE, pattern_unpack_of, usual_pattern_unpack
from wavesmith.formats.unpack.chunks import ELEMENTWISE
from wavesmith.formats.unpack.costs import cost_of, general_cost, multiply_cost
from wavesmith.formats.unpack.plan import GENERAL, UnpackPlan
from wavesmith.formats.unpack.search import CODES, Use, program_of, rank
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.planning.matmul.view import MOST_DECODE_TOKENS
from wavesmith.targets.target import Target
from wavesmith.tools.roofline.work import Work

_SHARING_TOKENS = 128


@dataclass(frozen=True)
class Method:
    """How weights are multiplied. The costs are vector instructions for each weight."""

    matrix_operand: str | None
    unpack: float
    multiply: float = 0
    """For each token, where no matrix instruction does it."""

    def work(self, weights: float, tokens: float) -> Work:
        """Dot products unpack a weight again for every few tokens. Matrix instructions need it only once."""
        unpackings = 1 if self.matrix_operand else math.ceil(tokens / MOST_DECODE_TOKENS)
        vector = weights * (unpackings * self.unpack + tokens * self.multiply)
        return Work("", 0, 0, 2 * weights * tokens, self.matrix_operand, vector)


def planned(format: Format, plan: UnpackPlan, chip: Target) -> Method:
    if plan.strategy == SPLICE:
        pattern_unpack = pattern_unpack_of(format, plan.strides, chip.selector_bits)
        cost, group, has_offset = (
            replace(pattern_unpack.cost(plan.operand), unpack=pattern_unpack.operations_to(plan.operand)),
            format.block,
            False,
        )
    elif plan.strategy == GENERAL:
        cost, group, has_offset = general_cost(format, plan.operand), ELEMENTWISE.size, False
    else:
        program = program_of(format, plan, chip.selector_bits)
        cost, group, has_offset = (
            cost_of(program, plan.operand, chip, plan.regime),
            program.chunking.lane_group_size,
            bool(program.offset),
        )
    if plan.regime != "decode":
        return Method(plan.operand, cost.operations)
    return Method(None, cost.operations, multiply_cost(plan.operand, group, has_offset=has_offset))


def usual(format: Format | None, chip: Target, regime: str) -> Method:
    """Blocks meet 8-bit activations where they can, and floats their own type. An unknown format unpacks for free."""
    if format is None:
        return Method("i8", 0)
    if pattern_unpack := usual_pattern_unpack(format, chip.selector_bits):
        type = pattern_unpack.patterns.type
        operand = type if regime == "prefill" or chip.has(f"dot_{type}") else "f32"
        return planned(format, UnpackPlan(regime, operand, SPLICE, 0, pattern_unpack.chunking.strides), chip)
    choices = [format.name] if format.block == 1 else [CODES, "f16"]
    for activations in choices:
        try:
            use = Use(regime, activations, 1 if regime == "decode" else _SHARING_TOKENS)
            if candidates := rank(format, chip, use).candidates:
                return planned(format, candidates[0].plan, chip)
        except IrregularError:
            break
    if regime == "prefill" and choices[-1] == "f32":
        return usual(format, chip, "decode")
    operand = "f32" if regime == "decode" else choices[-1]
    return planned(format, UnpackPlan(regime, operand, GENERAL, 0, ELEMENTWISE.strides), chip)
