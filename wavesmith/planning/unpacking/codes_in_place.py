"""Has a matmul read its activations' codes where they lie, and multiply codes by codes until a scale changes."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from wavesmith.formats.unpack.chunks import NATURAL_ORDER
from wavesmith.formats.unpack.costs import cost_of
from wavesmith.formats.unpack.dense_codes import conversions, gives_levels
from wavesmith.formats.unpack.plan import UnpackPlan
from wavesmith.formats.unpack.program import programs
from wavesmith.formats.unpack.scales import Scales
from wavesmith.formats.unpack.search import Candidate
from wavesmith.formats.unpack.strategies import STRATEGIES
from wavesmith.formats.unpack.structure import structure_of
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.planning.matmul import ring
from wavesmith.planning.matmul.ring_operands import ring_weights
from wavesmith.planning.matmul.unpacked import Unpacked
from wavesmith.planning.matmul.view import Matmul
from wavesmith.planning.unpacking.choice import is_allowed, verify


def choose(matmul: Matmul) -> tuple[Unpacked, list[str]] | None:
    """Plans such a matmul for any count of tokens, if its formats, its target and its pins allow one."""
    if not matmul.x.format or not conversions(matmul.x.format, matmul.target.selector_bits):
        return None
    pins = {field: pin.value for field, pin in matmul.pins.items()}
    if pins.get("fuse_stage") == "true":
        return None
    for regime in (each for each in ("ring", "prefill") if pins.get("regime", each) == each):
        for candidate in sorted(_candidates(matmul, regime), key=lambda each: each.score):
            try:
                unpacked = Unpacked.with_codes_in_place(matmul, candidate.plan)
            except IrregularError:
                continue
            may_be_other = regime == "ring" and "regime" not in pins
            if may_be_other and not ring.suits(unpacked.problem, ring_weights(matmul), pins):
                continue
            verify(matmul, matmul.format, candidate)
            plan, size = candidate.plan, candidate.program.chunking.size
            return unpacked, [
                f"{regime}: both sides are {plan.operand} codes that its MMAs take, whatever the count of tokens",
                f"chose {plan.strategy} to {plan.operand}, {size} weights at a time: "
                f"{candidate.cost.unpack:.2f} operations a weight for codes",
            ]
    return None


def consequences(unpacked: Unpacked) -> list[str]:
    """Says when each side's scale is applied."""
    assert unpacked.scaling is not None
    scaling = unpacked.scaling

    def when(side: str, scales: Scales) -> list[str]:
        what = f"the sums of each {scaling.group}" if scales.group else "the results"
        return [f"the {side}' scales multiply {what}"] * (scales.expr is not None)

    if scaling.by_mma:
        return ["the activations' codes are read where they lie, and the MMAs apply the scales of both sides"]
    converted = f", and take {scaling.conversion.operations} operations a word to become {unpacked.plan.operand}"
    return [
        f"the activations' codes are read where they lie{converted * bool(scaling.conversion.operations)}",
        *when("activations", scaling.activations),
        *when("weights", scaling.weights),
    ]


def _candidates(matmul: Matmul, regime: str) -> Iterator[Candidate]:
    """A chunk has its elements in order, as the activations do, and 16 bytes of codes if a scale group has as many."""
    format, target = matmul.format, matmul.target
    operands = {matrix.operand for matrix in (target.warpgroup_matrices if regime == "ring" else target.matrices)}
    for strategy in (each for each in STRATEGIES if is_allowed(matmul, each)):
        with contextlib.suppress(IrregularError):
            strides = NATURAL_ORDER[:-1] if len(structure_of(format).codes[0]) == 8 else NATURAL_ORDER
            for alternative, program in enumerate(programs(format, strategy, strides, target.selector_bits)):
                if gives_levels(program) and (operand := program.operands.type) in operands:
                    plan = UnpackPlan(regime, operand, strategy, alternative, strides, codes_in_place=True)
                    cost = cost_of(program, operand, target)
                    yield Candidate(plan, program, cost, cost.unpack)
