"""The verdicts on a tile: why it cannot be built, or how long it would take, and how it differs from another."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from wavesmith.planning.attention.view import AttentionPlan
from wavesmith.planning.plans import DecodePlan, PrefillPlan, RingPlan

Plan = DecodePlan | PrefillPlan | RingPlan | AttentionPlan
GRID, REGISTERS, LDS, UNSUITED, TOO_SMALL, MALFORMED = range(6)
"""The checks of a tile, from the last that is made to the first."""


@dataclass(frozen=True)
class Refusal:
    """Why a tile cannot be built. Of two refusals, the one with the lesser `distance` is nearer to fitting."""

    message: str
    distance: tuple[int, float] = (MALFORMED, 0.0)
    """The first check that it failed, and by what factor."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Estimate:
    plan: Plan
    registers: int
    lds_bytes: int
    resident_workgroups: int
    may_spill: bool
    has_conflicts: bool
    limits: Mapping[str, float]
    """For each resource, the cycles that the launch would take if only that one limited it."""
    unpackings: int = 1
    """How many times each weight is unpacked for a matrix instruction."""
    afterwards: float = 0.0
    """The cycles of a launch that has to follow, and any others that overlap with nothing."""
    _: dataclasses.KW_ONLY
    overlap: float = 2
    """The order of the norm that combines the limits. The higher, the better they overlap."""
    tolerance: float = math.inf
    """Its own model's tolerance, if that is finer than the target's."""
    is_fallback: bool = False
    """Whether it stands behind every tile of another kind, whose estimates it cannot be compared with."""

    @property
    def bound(self) -> str:
        return max(self.limits, key=self.limits.__getitem__)

    @property
    def cycles(self) -> float:
        """The estimated time. The limits overlap imperfectly: on Hopper, their Euclidean norm predicts it best."""
        return math.pow(sum(each**self.overlap for each in self.limits.values()), 1 / self.overlap) + self.afterwards


def ranked(estimates: Sequence[Estimate], tolerance: float) -> list[Estimate]:
    """Sorts tiles best first. Counts are exact and times are not, so among equally fast tiles the leanest wins."""

    def flaws(estimate: Estimate) -> tuple[bool, bool, bool]:
        return estimate.may_spill, estimate.is_fallback, estimate.has_conflicts

    # Rounded, so that the last bit of a float cannot reorder two tiles from one machine to another.
    order = sorted(estimates, key=lambda each: (flaws(each), round(each.cycles)))
    most = order[0].cycles * (1 + min(tolerance, order[0].tolerance)) if order else 0
    close = [each for each in order if flaws(each) == flaws(order[0]) and each.cycles <= most]
    return [*sorted(close, key=lambda each: each.unpackings), *order[len(close) :]]


def setting(estimate: Estimate, field: str) -> str:
    return f"{field} = {str(getattr(estimate.plan, field)).lower()}"


def differences(other: Estimate, best: Estimate) -> str:
    """Lists the fields in which two tiles differ, leaving out the parts of an LDS layout that follow from the rest."""
    return changed_fields(other.plan, best.plan, nested=False)


def edit_of(plan: object, chosen: object) -> str:
    """Returns the reason for a dump's plan that is not the one its pass chooses."""
    return f"edited to {changed_fields(plan, chosen)}, where this pass chooses {changed_fields(chosen, plan)}"


def changed_fields(plan: Any, base: Any, *, nested: bool = True, prefix: str = "") -> str:
    """Lists the fields in which a plan differs from another of its kind, with its values."""
    changes = []
    for name in (field.name for field in dataclasses.fields(plan)):
        value, other = getattr(plan, name), getattr(base, name)
        if value == other or not (nested or isinstance(value, int | str)):
            continue
        if dataclasses.is_dataclass(value) and dataclasses.is_dataclass(other):
            changes.append(changed_fields(value, other, prefix=f"{name}."))
        else:
            changes.append(f"{prefix}{name} = {str(list(value) if isinstance(value, tuple) else value).lower()}")
    return ", ".join(changes)
