"""Graph IR to tile IR. Each lowering writes the plain loop of one tile, with no stage index, wait or barrier."""

from __future__ import annotations

from wavesmith.ir.graph.module import Launch
from wavesmith.ir.tile.program import Program
from wavesmith.lowering.to_tile.attention import lower_attention
from wavesmith.lowering.to_tile.matmul import lower_matmul
from wavesmith.lowering.to_tile.recurrence import lower_recurrence
from wavesmith.planning.attention.view import Attention
from wavesmith.planning.matmul.view import Matmul
from wavesmith.planning.recurrence.view import Recurrence
from wavesmith.targets.target import Target


def to_tile(launch: Launch, target: Target) -> Program:
    """Builds the program of a launch that has tiles, at the current insertion point."""
    with launch.location:
        if launch.is_recurrence:
            return lower_recurrence(Recurrence(launch, target))
        if Attention.is_in(launch):
            return lower_attention(Attention(launch, target))
        return lower_matmul(Matmul(launch, target))
