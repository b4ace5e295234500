"""Compiles the best tile to learn its true registers, and repairs a spill or a lost wave."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from mlir import ir

from wavesmith.emit.llvm import to_llvm
from wavesmith.ir.plans import REGISTER_LIMIT
from wavesmith.lowering.launches import lower_launch
from wavesmith.lowering.storage import buffers_of
from wavesmith.passes.interleave import interleave
from wavesmith.targets import toolchain
from wavesmith.targets.resources import registers_in, spills_in
from wavesmith.tiling.problem import Estimate, differences, ranked, register_limit
from wavesmith.tiling.spaces import Space

_LEANER, _MOST_TRIALS = 0.9, 8
# A lost wave is worth further compilations if it costs this share of the time, and then so many of other tiles.
_NOTICEABLE, _MOST_RIVALS = 0.03, 2
# LLVM spends registers that it does not need, but seldom more than this share.
_SLACK = 0.15


@dataclass(frozen=True)
class Trial:
    expected: Estimate
    found: Estimate
    """The same with the registers of the compiled code."""
    spills: int
    register_limit: int | None = None

    @property
    def lost_a_wave(self) -> bool:
        return self.found.cycles > self.expected.cycles * (1 + _NOTICEABLE)


@dataclass(frozen=True)
class Outcome:
    estimates: list[Estimate]
    """The chosen tile, and then those that were not compiled."""
    reasons: list[str]
    register_limit: int | None = None


def repaired(space: Space, estimates: Sequence[Estimate]) -> Outcome:
    """Where the driver assigns the registers there is nothing to read back, so the estimate has to do."""
    if not space.product.target.registers.readable:
        return Outcome(list(estimates), [])
    trials = _until_no_spill(space, estimates)
    best = min(trials, key=lambda each: each.spills)
    for _ in range(_MOST_RIVALS + 1):
        if best.spills or not best.lost_a_wave:
            break
        if (held := _held(space, best)) and not held.spills:
            trials[trials.index(best)] = held
        elif (rival := _rival(space, best, estimates, trials)) is not None:
            trials.append(trial(space, rival))
        else:
            break
        sound = {id(each.found): each for each in trials if not each.spills}
        best = sound[id(ranked([each.found for each in sound.values()], space.doubt)[0])]
    reasons = [_verdict(each, best) for each in trials if each is not best]
    if best.register_limit:
        reasons.append(f"as first compiled it lost a wave, so it is held to {best.register_limit} registers")
    elif best.lost_a_wave:
        reasons.append(f"it takes more than the {best.expected.registers} registers expected, and still ranks first")
    return Outcome([best.found, *_untried(estimates, trials)], reasons, best.register_limit)


def trial(space: Space, estimate: Estimate, limit: int | None = None) -> Trial:
    launch, target = space.product.launch, space.product.target
    if not target.registers.readable:
        return Trial(estimate, estimate, 0)
    launch.set("tile", estimate.plan)
    launch.set(REGISTER_LIMIT, limit)
    with launch.op.context, launch.location:
        scratch = ir.Operation.parse("gpu.module @trial {}").operation
        with ir.InsertionPoint(scratch.regions[0].blocks[0]):
            lowered, *_ = lower_launch(launch, target, buffers_of(launch.function))
    interleave(lowered.function, target)
    assembly = toolchain.llvm_to_assembly(to_llvm(lowered.function, target), target.name)
    return Trial(estimate, space.with_registers(estimate, registers_in(assembly)), spills_in(assembly), limit)


def _until_no_spill(space: Space, estimates: Sequence[Estimate]) -> list[Trial]:
    """Compiles the best tile and, while that spills, another: if it can, a clearly leaner one."""
    trials: list[Trial] = []
    left = estimates
    while left and len(trials) < _MOST_TRIALS and all(each.spills for each in trials):
        trials.append(trial(space, tried := left[0]))
        left = [each for each in left if each.registers <= _LEANER * tried.registers] or _untried(estimates, trials)
    return trials


def _held(space: Space, lost: Trial) -> Trial | None:
    """The same tile with no more registers than keep one more workgroup, if that is not far off."""
    target, waves = space.product.target, lost.found.plan.waves
    limit = register_limit(target, (lost.found.resident_workgroups + 1) * waves)
    if lost.register_limit or lost.found.registers > math.ceil(limit * (1 + _SLACK)):
        return None
    return trial(space, lost.expected, limit)


def _rival(space: Space, lost: Trial, estimates: Sequence[Estimate], trials: Sequence[Trial]) -> Estimate | None:
    first = ranked([lost.found, *_untried(estimates, trials)], space.doubt)[0]
    return first if first.cycles * (1 + _NOTICEABLE) < lost.found.cycles else None


def _untried(estimates: Sequence[Estimate], trials: Sequence[Trial]) -> list[Estimate]:
    return [each for each in estimates if all(each is not done.expected for done in trials)]


def _verdict(aside: Trial, best: Trial) -> str:
    why = f"spills {aside.spills} registers"
    if not aside.spills:
        why = f"takes {aside.found.registers} registers, so that a unit holds {aside.found.resident_workgroups}"
    return f"compiled and set aside, as it {why}: {differences(aside.found, best.found)}"
