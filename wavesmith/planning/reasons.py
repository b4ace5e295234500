"""The reasons of legalize-tiles: what a tile is estimated to take in one call, and why the next best lost."""

from __future__ import annotations

import re
from collections.abc import Sequence

from wavesmith.planning.spaces import Space
from wavesmith.planning.verdicts import Estimate, differences

_RUNNERS_UP = 2
_FOOTPRINT = re.compile(r"(?<= CUs that hold )\d+ each: [\d,]+ registers as compiled, [\d,]+ bytes of LDS$")


def cost(call: Space, estimate: Estimate) -> str:
    return f"at {call.workload}: about {estimate.cycles:,.0f} cycles (estimated), bound by {estimate.bound}"


def footprint(call: Space, estimate: Estimate) -> str:
    target, resident = call.contraction.target, estimate.resident_workgroups
    if cap := call.contraction.pins.get("resident"):
        resident = min(resident, int(cap.value))
    held = _compiled(resident, estimate.registers, estimate.lds_bytes)
    if not target.registers.readable:
        registers = f"about {estimate.registers} registers{', which may spill' * estimate.may_spill}"
        held = f"{resident} each: {registers}, {estimate.lds_bytes:,} bytes of LDS"
    return f"{call.grid(estimate):,} workgroups over {target.rates.cu_count} CUs that hold {held}"


def with_footprint(reasons: Sequence[str], resident: int, registers: int, lds_bytes: int) -> list[str]:
    """Restates the footprint for code that the pass did not compile: it came through HIP, or from edited lane IR."""
    return [_FOOTPRINT.sub(_compiled(resident, registers, lds_bytes), reason) for reason in reasons]


def _compiled(resident: int, registers: int, lds_bytes: int) -> str:
    return f"{resident} each: {registers} registers as compiled, {lds_bytes:,} bytes of LDS"


def runners_up(call: Space, estimates: Sequence[Estimate]) -> list[str]:
    """Describes the next best tiles, given the estimates that they were ranked by, best first."""
    best, lines = estimates[0], []
    cycles = call.as_compiled(best).cycles
    for other in estimates[1 : 1 + _RUNNERS_UP]:
        gap = round(call.again(other).cycles / cycles - 1, 2) or 0.0
        lines.append(f"runner-up, {gap:+.0%} cycles: {differences(other, best)}; {_why_it_lost(other, best, gap)}")
    return lines


def _why_it_lost(other: Estimate, best: Estimate, gap: float) -> str:
    if other.may_spill > best.may_spill:
        return f"it may spill, with about {other.registers} registers"
    if other.is_fallback > best.is_fallback:
        return "its main loop is not interleaved"
    if other.has_conflicts > best.has_conflicts:
        return "it has LDS bank conflicts"
    if gap > 0:
        return "it is slower"
    if round(other.cycles / best.cycles - 1, 2) > 0:
        return "it is slower at the size that stands for the whole variant"
    if other.unpackings > best.unpackings:
        return "it unpacks each weight more often, and the gap is within the cost model's tolerance"
    if round(other.cycles / best.cycles - 1, 2) == 0:
        return "a tie at the size that stands for the whole variant" if gap else "a tie, which goes to the first found"
    return f"it was not compiled, so its {other.registers} registers are a guess, and the winner's are known"
