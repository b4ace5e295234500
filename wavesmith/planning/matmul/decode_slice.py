"""The slice of activations that a decode workgroup stages in LDS for one loop iteration."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass, replace

from wavesmith.formats.encoding.shared_blocks import can_share_blocks
from wavesmith.formats.format import Format
from wavesmith.formats.unpack.chunks import Chunking
from wavesmith.formats.unpack.operands import bytes_of
from wavesmith.formats.unpack.structure import MAX_GROUP
from wavesmith.planning.plans import ENTRY_BYTES, DecodePlan, StageLayout
from wavesmith.targets.target import Target

STAGES = 2
_WIDEST, _PIECE = 16, 8
# The vector operations that stage one activation, with its share of the addresses and of the writes to LDS.
_QUANTIZING, _AMPLIFYING, _SUMMING, _COPYING = 16.0, 6.5, 3.0, 1.0
_NORMALIZING = 7.0


@dataclass(frozen=True)
class FusedStage:
    """How a decode matmul brings its activations into LDS."""

    layout: StageLayout
    quads: bool
    source: str | None
    """The float type in memory, or None if they lie there as codes in the layout already."""
    piece: int
    """The consecutive elements that one thread stages at a time."""
    operations: float
    """The vector operations that stage one element."""
    format: Format | None = None
    """The format that they are quantized to on the way."""
    has_gain: bool = False
    """Whether they are multiplied by a power of two, to fit f16 or to keep them from being flushed."""
    norm: tuple[str, str] | None = None
    """The types of the row and the weights of an rms_norm that comes first. `source` is then that of its result."""

    @staticmethod
    def of_floats(layout: StageLayout, quads: bool, source: str, target: Target) -> FusedStage:
        dot = target.dot(layout.type, quads=quads)
        has_gain, piece = (
            source != layout.type or bool(dot and dot.flushes),
            _PIECE if layout.suits_pieces else MAX_GROUP,
        )
        return FusedStage(layout, quads, source, piece, _AMPLIFYING if has_gain else _SUMMING, has_gain=has_gain)

    @staticmethod
    def quantizing(layout: StageLayout, quads: bool, source: str, format: Format) -> FusedStage:
        piece = _PIECE if layout.suits_pieces and can_share_blocks(format) else MAX_GROUP
        return FusedStage(layout, quads, source, piece, _QUANTIZING, format)

    @staticmethod
    def of_codes(layout: StageLayout, quads: bool) -> FusedStage:
        return FusedStage(layout, quads, None, min(layout.run, _WIDEST // bytes_of(layout.type, 1)), _COPYING)

    def after_norm(self, row: str, weights: str) -> FusedStage:
        return replace(self, norm=(row, weights), operations=self.operations + _NORMALIZING)

    @property
    def piece_bytes(self) -> int:
        """The bytes of a piece's elements in memory."""
        return bytes_of(self.norm[0] if self.norm else self.source or self.layout.type, self.piece)

    @property
    def loaded_bytes(self) -> int:
        """Those with the norm's weights."""
        return self.piece_bytes + (bytes_of(self.norm[1], self.piece) if self.norm else 0)


@dataclass(frozen=True)
class DecodeSlice:
    """Whole spans of each token. LDS is a table with a column for each chunk, so that a wave reads along a line.

    A token's first lines hold its elements, a cell at a time, and the others hold the entries of its scale groups.
    """

    stage: FusedStage
    chunking: Chunking
    plan: DecodePlan
    threads: int
    banks: int
    experts: int = 1
    """The experts that share the workgroup, each with `threads` and a slice of its own."""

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
        """The lanes of a quad read four tokens at once, so their tables start a quarter of the banks apart."""
        size = self.entries_offset + self.chunking.size // self.chunking.lane_group_size * self.entry_pitch
        return size + ((self.banks - size) % (4 * self.banks) if self.stage.quads else -size % _WIDEST)

    @property
    def own_bytes(self) -> int:
        return math.ceil(self.steps * self.threads / self.pieces) * self.token_bytes

    @property
    def stage_bytes(self) -> int:
        return self.experts * self.own_bytes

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
