"""How many workgroups a CU holds, what limits that, and what must shrink for it to hold more."""

from __future__ import annotations

import math
from dataclasses import dataclass

from wavesmith.runtime.manifest import Launch, Resources
from wavesmith.targets.target import Target


@dataclass(frozen=True)
class Step:
    """With no more than this, a CU holds `workgroups`."""

    workgroups: int
    registers: int
    lds_bytes: int


@dataclass(frozen=True)
class Occupancy:
    """Unlike LLVM's figure, this counts only whole workgroups, and LDS in whole allocation steps."""

    target: Target
    waves: int
    registers: int
    lds_bytes: int
    scalars: int = 0

    @staticmethod
    def of(target: Target, launch: Launch, used: Resources) -> Occupancy:
        waves, lds_bytes = math.ceil(math.prod(launch.block) / target.wave_size), used.lds_bytes + target.lds.reserved
        return Occupancy(target, waves, used.vgprs + used.agprs, lds_bytes + launch.dynamic_lds_bytes, used.sgprs)

    @property
    def limits(self) -> dict[str, int]:
        return self.target.residency_limits(self.waves, self.registers, self.lds_bytes, self.scalars)

    @property
    def workgroups(self) -> int:
        return min(self.limits.values())

    @property
    def waves_per_simd(self) -> int:
        return math.ceil(self.workgroups * self.waves / self.target.simds_per_cu)

    @property
    def limited_by(self) -> list[str]:
        return [name for name, limit in self.limits.items() if limit == self.workgroups]

    @property
    def excess(self) -> dict[str, tuple[int, int]]:
        """For each resource that must shrink to give a SIMD one more wave: what is used, and what may be."""
        if (step := self.next_wave) is None:
            return {}
        each = math.ceil(step.workgroups * self.waves / self.target.simds_per_cu)
        uses = {
            "registers": (self.registers, step.registers),
            "scalar registers": (self.scalars, self.target.registers.scalars_per_simd // each or self.scalars),
            "bytes of LDS": (self.lds_bytes, step.lds_bytes),
        }
        return {name: (used, most) for name, (used, most) in uses.items() if used > most}

    @property
    def next_wave(self) -> Step | None:
        return next_step(self.target, self.waves, self.waves_per_simd * self.target.simds_per_cu // self.waves)

    def __str__(self) -> str:
        held = f"a CU holds {self.workgroups} x {self.waves} waves, {self.waves_per_simd} a SIMD"
        text = f"{held}, limited by {' and '.join(self.limited_by)}"
        if (step := self.next_wave) is None:
            return text
        less = (f"{used - most:,} fewer {name} ({used:,} to {most:,})" for name, (used, most) in self.excess.items())
        more = math.ceil(step.workgroups * self.waves / self.target.simds_per_cu)
        return f"{text}; {more} a SIMD would take {' and '.join(less)}"


def next_step(target: Target, waves: int, workgroups: int) -> Step | None:
    """Finds what lets a CU hold one more workgroup of `waves` waves, or None if nothing makes room for it."""
    wanted = workgroups + 1
    if target.resident_workgroups(waves, 1, 0) < wanted:
        return None
    registers = target.registers.per_simd // math.ceil(wanted * waves / target.simds_per_cu)
    lds_bytes = target.lds.per_cu // wanted
    return Step(wanted, registers - registers % target.registers.granule, lds_bytes - lds_bytes % target.lds.granule)


def least_cap(target: Target) -> int:
    """Returns how many workgroups a CU holds even if each takes all the LDS that it may."""
    return target.lds.per_cu // (target.lds.per_workgroup + target.lds.reserved)


def lds_for_cap(target: Target, workgroups: int) -> int:
    """Returns the least LDS that a workgroup must ask for, so that a CU holds at most `workgroups` of them."""
    lds = target.lds
    return max(0, (lds.per_cu // (workgroups + 1) // lds.granule + 1) * lds.granule - lds.reserved)
