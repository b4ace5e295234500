"""Decides which tiles to compile on trial, and chooses another where the best spills or loses a wave of occupancy."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wavesmith.planning.spaces import Space
from wavesmith.planning.verdicts import Estimate, differences, ranked

_LEANER, _MOST_TRIALS = 0.9, 8
# After a loss of occupancy, up to _MOST_RIVALS other tiles are compiled, if they promise to save this share of time.
_NOTICEABLE, _MOST_RIVALS = 0.03, 3


@dataclass(frozen=True)
class Trial:
    expected: Estimate
    found: Estimate
    """The estimate again, with the registers of the compiled code."""
    spills: int
    spills_only_scalars: bool = False

    @property
    def lost_a_wave(self) -> bool:
        """Whether the code's registers cost occupancy that the launch has enough workgroups to use."""
        expected, found = self.expected, self.found
        return found.resident_workgroups < expected.resident_workgroups and found.cycles > expected.cycles


Compiler = Callable[[Space, Estimate], Trial]


def repaired(space: Space, estimates: Sequence[Estimate], trial: Compiler) -> tuple[list[Estimate], list[str]]:
    """Returns the chosen tile followed by those that were not compiled, and why each other one was set aside."""
    trials = _until_no_spill(space, estimates, trial)
    best = min(trials, key=lambda each: each.spills)
    for _ in range(_MOST_RIVALS):
        if best.spills or not best.lost_a_wave or (rival := _rival(space, best, estimates, trials)) is None:
            break
        trials.append(tried := trial(space, rival))
        if not tried.spills and ranked([best.found, tried.found], space.tolerance)[0] is tried.found:
            best = tried
    reasons = [_verdict(each, best) for each in trials if each is not best]
    if best.lost_a_wave:
        reasons.append(f"it takes more than the {best.expected.registers} registers expected, but none did better")
    return [best.found, *_untried(estimates, trials)], reasons


def _until_no_spill(space: Space, estimates: Sequence[Estimate], trial: Compiler) -> list[Trial]:
    """Compiles the best tile and, while that spills, another: a clearly leaner one, if vector registers ran out."""
    trials: list[Trial] = []
    left = estimates
    while left and len(trials) < _MOST_TRIALS and all(each.spills for each in trials):
        trials.append(trial(space, tried := left[0]))
        if trials[-1].spills_only_scalars:
            left = [each for each in left if _shape(each) != _shape(tried)]
        else:
            left = [each for each in left if _is_leaner(each, trials[-1])]
        left = left or _untried(estimates, trials)
    return trials


def _is_leaner(other: Estimate, spilt: Trial) -> bool:
    """Estimates of one shape err alike, so there it is enough to save about what was spilt."""
    registers = spilt.expected.registers
    saves_the_spills = _shape(other) == _shape(spilt.expected) and other.registers < registers - spilt.spills / 2
    return saves_the_spills or other.registers <= _LEANER * registers


def _shape(estimate: Estimate) -> tuple[int, ...]:
    return estimate.plan.waves, estimate.plan.tile_m, estimate.plan.tile_n


def _rival(space: Space, lost: Trial, estimates: Sequence[Estimate], trials: Sequence[Trial]) -> Estimate | None:
    first = ranked([lost.found, *_untried(estimates, trials)], space.tolerance)[0]
    return first if first.cycles * (1 + _NOTICEABLE) < lost.found.cycles else None


def _untried(estimates: Sequence[Estimate], trials: Sequence[Trial]) -> list[Estimate]:
    return [each for each in estimates if all(each is not done.expected for done in trials)]


def _verdict(aside: Trial, best: Trial) -> str:
    why = f"spills {aside.spills} registers"
    if not aside.spills:
        why = f"takes {aside.found.registers} registers, so that a CU holds {aside.found.resident_workgroups}"
    return f"compiled and set aside, as it {why}: {differences(aside.found, best.found)}"
