"""What select-unpack does alike for weights and for caches: pins, the check of a choice, and its reasons."""

from __future__ import annotations

from collections.abc import Sequence

from wavesmith.errors import CompileError, suggestion
from wavesmith.formats.format import Format
from wavesmith.formats.unpack.bit_patterns import SPLICE
from wavesmith.formats.unpack.check import disagreement
from wavesmith.formats.unpack.plan import GENERAL
from wavesmith.formats.unpack.search import Candidate, Ranking
from wavesmith.formats.unpack.strategies import STRATEGIES
from wavesmith.ir.graph.module import error_at
from wavesmith.planning.attention.view import Attention
from wavesmith.planning.matmul.view import Matmul

SLOW = f"{GENERAL}: each element is evaluated from the declaration, which is slow"


class RefusedPinError(CompileError):
    """A pin that cannot be kept, with values that might do. The pass tries them before it advises one."""

    def __init__(self, contraction: Matmul | Attention, field: str, message: str, others: Sequence[str]) -> None:
        super().__init__(str(error_at(contraction.pins[field], message)))
        self.contraction, self.field, self.message, self.others = contraction, field, message, others


def check_pins(contraction: Matmul | Attention) -> None:
    matrices = *contraction.target.matrices, *contraction.target.warpgroup_matrices
    choices = {
        "unpack": [*STRATEGIES, *[SPLICE] * isinstance(contraction, Matmul), GENERAL],
        "matrix": [matrix.name for matrix in matrices],
    }
    for field, known in choices.items():
        if (pin := contraction.pins.get(field)) and pin.value not in known:
            message = f"{contraction.target.name} has no {field} named '{pin.value}'{suggestion(str(pin.value), known)}"
            raise error_at(pin, message, f"there are {', '.join(known)}")


def is_allowed(contraction: Matmul | Attention, strategy: str) -> bool:
    return "unpack" not in contraction.pins or contraction.pins["unpack"].value == strategy


def verify(contraction: Matmul | Attention, format: Format, candidate: Candidate) -> None:
    if fault := disagreement(format, candidate.program, contraction.target.selector_bits):
        raise own_fault(contraction, candidate.plan.strategy, format, fault)


def own_fault(contraction: Matmul | Attention, strategy: str, format: Format, fault: str) -> CompileError:
    message = f"the {strategy} unpacking of {format.name} differs from its declaration: {fault}"
    return error_at(contraction.node, message, "this is a fault in Wavesmith", f"unpack = {GENERAL} avoids it")


def comparison(chosen: Candidate | None, ranking: Ranking) -> list[str]:
    lines = []
    for candidate in sorted(ranking.candidates, key=lambda candidate: candidate is not chosen):
        plan, cost = candidate.plan, candidate.cost
        lines.append(
            f"{'chose' if candidate is chosen else 'rejected'} {plan.strategy} to {plan.operand}, "
            f"{candidate.program.chunking.size} weights at a time: "
            f"{cost.unpack:.2f} operations a weight for codes and {cost.scales:.2f} for scales"
        )
        if candidate is chosen and (reads := candidate.program.reads):
            lines += ["the codebook is in registers, an entry a lane"] * any(table.in_registers for table in reads)
            lines += [f"its tables take {cost.codebook_bytes:,} bytes of LDS"] * bool(cost.codebook_bytes)
    by_reason: dict[str, list[str]] = {}
    for strategy, reason in ranking.refusals.items():
        by_reason.setdefault(reason, []).append(strategy)
    return lines + [f"not {' or '.join(strategies)}: {reason}" for reason, strategies in by_reason.items()]
