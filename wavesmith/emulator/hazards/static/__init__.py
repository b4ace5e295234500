"""Checks AMD assembly, on every path through it, for what a card would run wrongly. See docs/inspect/hazards.md."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial

from wavesmith.emulator.assembly import Statement
from wavesmith.emulator.faults import StoppedError
from wavesmith.emulator.hazards.static import barriers, errata, lds_loads, mfma, rdna, sgpr_reads, wait_states
from wavesmith.emulator.hazards.static.code import Code, Hazard
from wavesmith.emulator.hazards.static.listing import compiled_lines, read_listing
from wavesmith.emulator.program import load_program
from wavesmith.errors import EmulatorError

__all__ = ["Finding", "check", "find"]

Rule = Callable[[Code], Iterator[Hazard]]

_CDNA: Sequence[Rule] = (
    partial(barriers.stores_in_flight, is_rdna=False),
    lds_loads.waits_past_direct_loads,
    wait_states.scalar_results,
    wait_states.dpp,
    wait_states.m0,
    wait_states.hardware_registers,
    wait_states.dot_products,
)
_CDNA3: Sequence[Rule] = (
    *_CDNA,
    partial(wait_states.store_data, extra=1),
    wait_states.scalar_forwarding,
    wait_states.transcendentals,
    wait_states.partial_results,
)
_RDNA: Sequence[Rule] = (
    partial(barriers.stores_in_flight, is_rdna=True),
    rdna.wmma_overlaps,
    rdna.permlanes_after_cmpx,
    rdna.early_releases,
)
# A chip takes the rules whose key its name starts with.
_RULES: dict[str, Sequence[Rule]] = {
    "gfx90a": (
        *_CDNA,
        partial(mfma.mfmas, generation=2),
        partial(wait_states.store_data, extra=0),
        errata.wide_shift_amount,
    ),
    "gfx942": (*_CDNA3, partial(mfma.mfmas, generation=3)),
    "gfx950": (*_CDNA3, partial(mfma.mfmas, generation=4), wait_states.permlane_swaps, errata.packed_f32_op_sel),
    "gfx110": (*_RDNA, errata.vopd_source_parity, rdna.transcendental_uses, errata.wide_multiply_overlap),
    "gfx115": (*_RDNA, errata.vopd_source_parity),
    "gfx120": (*_RDNA, sgpr_reads.sgpr_reads, errata.scalar_f16_constants),
}


@dataclass(frozen=True)
class Finding:
    rule: str
    problem: str
    first: Statement
    second: Statement
    """The instruction that goes wrong. It is `first` where one breaks the rule alone."""
    missing_wait_states: int = 0
    """The wait states that are missing, where `s_nop`s before `second` would mend it."""
    cure: str = ""
    """The instruction to put before `second`, where that would mend it."""

    def __str__(self) -> str:
        return "\n  ".join([f"{self.rule}: {self.problem}", *map(str, dict.fromkeys((self.first, self.second)))])


# Results are kept, since the compiler asks once to mend and once to refuse, and the emulator for every launch.
@lru_cache(maxsize=64)
def find(code: str | bytes, kernel: str | None = None) -> tuple[Finding, ...]:
    """Finds every hazard in assembly or a code object, or in what its `kernel` can reach, in the order of the code."""
    if isinstance(code, bytes):
        return _find_as_assembled(code, kernel)
    chip, texts, lines, labels = read_listing(code)
    hazards = _hazards(chip, texts, labels, kernel)
    compiled = compiled_lines(code) if hazards else set()
    binding = (each for each in hazards if not each.is_margin or lines[each.second] in compiled)
    return tuple(_finding(each, lambda at: Statement(lines[at], texts[at])) for each in binding)


def check(code: str | bytes, kernel: str) -> None:
    """Raises EmulatorError for the kernel's first hazard, naming the rule and both instructions."""
    assembly = load_program(code, kernel).assembly
    if not (findings := (_find_as_assembled if assembly.respelled else find)(code, kernel)):
        return
    first, others = findings[0], len({each.second for each in findings}) - 1
    lines = [f"{kernel} on {assembly.chip.name}: {first}"]
    origins = (each.origin for each in assembly.statements if each.line == first.second.line)
    lines += [f"compiled from {origin}" for origin in origins if origin]
    lines += [f"{others:,} more {'instructions have' if others > 1 else 'instruction has'} a hazard"] * bool(others)
    error = StoppedError("\n  ".join(lines))
    error.line = first.second.line
    raise error


@lru_cache(maxsize=64)
def _find_as_assembled(code: str | bytes, kernel: str | None) -> tuple[Finding, ...]:
    """Checks a code object, or text with macros or symbols, whose instructions only the assembler can tell."""
    assembly = load_program(code, kernel).assembly
    hazards = _hazards(assembly.chip.name, [each.text for each in assembly.statements], assembly.labels, kernel)
    return tuple(_finding(each, assembly.statements.__getitem__) for each in hazards if not each.is_margin)


def _hazards(chip: str, texts: Sequence[str], labels: Mapping[str, int], kernel: str | None) -> list[Hazard]:
    if chip[:6] not in _RULES:
        raise EmulatorError(f"the hazards of {chip} are not known, so its code cannot be checked")
    code = Code(texts, labels, is_rdna=chip.startswith("gfx1"))
    hazards = {hazard for rule in _RULES[chip[:6]] for hazard in rule(code)} if texts else set()
    if hazards and kernel is not None and kernel in labels:
        reachable = code.reachable(labels[kernel])
        hazards = {hazard for hazard in hazards if hazard.second in reachable}
    return sorted(hazards, key=lambda each: (each.second, -each.missing_wait_states, each))


def _finding(hazard: Hazard, statement: Callable[[int], Statement]) -> Finding:
    first, second = statement(hazard.first), statement(hazard.second)
    return Finding(hazard.rule, hazard.problem, first, second, hazard.missing_wait_states, hazard.cure)
