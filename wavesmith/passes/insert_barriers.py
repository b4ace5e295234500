"""Orders a program's accesses to LDS, from the effects that its ops declare."""

from __future__ import annotations

from dataclasses import dataclass
from typing import ClassVar

from wavesmith.ir.tile.program import Program, Roles
from wavesmith.lowering.scheduling.barriers import insert_barriers
from wavesmith.lowering.scheduling.chain_mbarriers import has_own_mbarriers, insert_chain_mbarriers
from wavesmith.lowering.scheduling.mbarriers import insert_mbarriers
from wavesmith.passes import TilePass
from wavesmith.targets.target import Target


@dataclass(frozen=True)
class InsertBarriers(TilePass):
    """Adds workgroup barriers and waits for copies or, between producer and consumer waves, mbarriers."""

    name: ClassVar[str] = "insert-barriers"

    def rewrite(self, program: Program, target: Target) -> list[str]:
        roles = program.get("tile.roles", Roles)
        if roles and has_own_mbarriers(program):
            return insert_chain_mbarriers(program, roles, target.wave_size)
        return insert_mbarriers(program, roles, target.wave_size) if roles else insert_barriers(program)
