"""Overlaps a loop's loads and copies with its arithmetic, by multi-buffering or by warp specialization."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from wavesmith.ir.tile.program import Program, Roles
from wavesmith.lowering.scheduling.multibuffering import multibuffer
from wavesmith.lowering.scheduling.specialization import specialize
from wavesmith.lowering.scheduling.staging import alternate_stages
from wavesmith.passes import TilePass
from wavesmith.targets.target import Target


@dataclass(frozen=True)
class Pipeline(TilePass):
    """Gives each access to LDS its stage. A program with `tile.roles` gets producer and consumer waves."""

    name: ClassVar[str] = "pipeline"

    def rewrite(self, program: Program, target: Target) -> list[str]:
        roles, barriers = program.get("tile.roles", Roles), program.get("tile.sched_barriers", str)
        program.set("tile.sched_barriers", None)
        if roles:
            return specialize(program, roles, target.wave_size)
        alternate_stages(program)
        return [reason for loop in list(program.walk("scf.for")) for reason in multibuffer(loop, barriers)]
