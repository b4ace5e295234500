"""The slice of activations that a decode workgroup stages in LDS for one loop iteration."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass

from wavesmith.formats.unpack.chunks import Chunking
from wavesmith.formats.unpack.operands import bytes_of
from wavesmith.planning.plans import ENTRY_BYTES, DecodePlan, StageLayout

STAGES = 2
_WIDEST = 16


@dataclass(frozen=True)
class FusedStage:
    """How a decode matmul stages its own activations."""

    layout: StageLayout
    piece: int
    """The consecutive elements that one thread stages at a time."""
    source_bytes: int
    """The size of an element in memory."""
    operations: float
    """The vector operations that stage one element."""


@dataclass(frozen=True)
class DecodeSlice:
    """Whole spans of each token. LDS is a table with a column for each chunk, so that a wave reads along a line.

    A token's first lines hold its elements, a cell at a time, and the others hold the entries of its scale groups.
    """

    stage: FusedStage
    chunking: Chunking
    plan: DecodePlan
    threads: int

    @property
    def per_iteration(self) -> int:
        return self.plan.lanes_per_row * self.plan.unroll

    @property
    def spans(self) -> int:
        """The most spans that an iteration's chunks touch."""
        count = self.chunking.count
        return math.ceil((self.per_iteration + count - math.gcd(self.per_iteration, count)) / count)

    @property
    def pieces(self) -> int:
        """The pieces of one token."""
        return self.spans * self.chunking.span // self.stage.piece

    @property
    def steps(self) -> int:
        """The pieces that each thread stages. Those left over in the last step go to tokens that nothing reads."""
        return math.ceil(self.plan.tile_m * self.pieces / self.threads)

    @property
    def cell_bytes(self) -> int:
        return min(_WIDEST, bytes_of(self.stage.layout.type, self.chunking.lane_group_size))

    @property
    def cell_elements(self) -> int:
        return self.cell_bytes // bytes_of(self.stage.layout.type, 1)

    @property
    def pitch(self) -> int:
        """The bytes of a line of cells. Padding spreads the lines that neighbouring threads write over the banks."""
        return self.spans * self.chunking.count * self.cell_bytes + _WIDEST * self.chunking.count

    @property
    def entry_pitch(self) -> int:
        return self.spans * self.chunking.count * ENTRY_BYTES

    @property
    def entries_offset(self) -> int:
        return self.chunking.size // self.cell_elements * self.pitch

    @property
    def token_bytes(self) -> int:
        groups = self.chunking.size // self.chunking.lane_group_size
        return _WIDEST * math.ceil((self.entries_offset + groups * self.entry_pitch) / _WIDEST)

    @property
    def stage_bytes(self) -> int:
        return math.ceil(self.steps * self.threads / self.pieces) * self.token_bytes

    def cell(self, position: int) -> int:
        """Returns where an element of the first span lies in a token's table, given its position in the layout."""
        chunk, element = self._owners[position]
        line, inside = divmod(element, self.cell_elements)
        return line * self.pitch + chunk * self.cell_bytes + bytes_of(self.stage.layout.type, inside)

    def entry(self, position: int) -> int:
        """Returns where its scale group's entry lies, counted from the first entry."""
        chunk, element = self._owners[position]
        return element // self.chunking.lane_group_size * self.entry_pitch + chunk * ENTRY_BYTES

    @functools.cached_property
    def _owners(self) -> dict[int, tuple[int, int]]:
        chunking = self.chunking
        return {
            chunking.position(first + element): (chunk, at)
            for chunk, first in enumerate(chunking.firsts)
            for at, element in enumerate(chunking.elements)
        }
