"""What the chunked form of linear_attention keeps: records and summaries in scratch, and a chunk's operands in LDS."""

from __future__ import annotations

import functools
import itertools
import math
from dataclasses import dataclass

from wavesmith.ir.graph.types import COPY_BYTES

SIDE = 16
"""The side of each matrix instruction's tile."""
BLOCKS = 2
CHUNK = BLOCKS * SIDE
"""The tokens of a chunk. A block is those of one tile."""
TILE_BYTES = 2 * SIDE * SIDE
TRIANGLE = tuple((later, earlier) for later in range(BLOCKS) for earlier in range(later + 1))
"""The tiles of a causal matrix, by their blocks of rows and of columns."""
PREPARED = ("queries", "keys", "transposed_keys")
FACTORS = (*PREPARED, "scores", "inverse")
"""The matrices that the state and the values are multiplied by."""
PIECE = COPY_BYTES // 2
"""The 16-bit elements of one copy."""


@dataclass(frozen=True)
class Record:
    """What the first launch leaves for one chunk of one head.

    Each factor is some tiles of 16-bit floats, lane by lane. The decays and each factor's unit are f32.
    """

    key_size: int
    decays: int
    has_beta: bool
    prepared: bool
    """Whether it holds the queries and keys too."""

    @property
    def key_tiles(self) -> int:
        return math.ceil(self.key_size / SIDE)

    @property
    def decays_rows(self) -> bool:
        """Whether each row of the state has its own decay, which then goes into the queries and keys."""
        return self.decays > 1

    @property
    def has_remains(self) -> bool:
        """Whether it holds the decay from each token to the chunk's end by itself, since no factor takes that in."""
        return not self.has_beta and not self.decays_rows

    def tiles(self, factor: str) -> int:
        is_needed = self.has_beta or factor not in ("keys", "inverse")
        return is_needed * (self.prepared * self.key_tiles * BLOCKS if factor in PREPARED else len(TRIANGLE))

    @functools.cached_property
    def _offsets(self) -> dict[str, int]:
        sizes = {factor: self.tiles(factor) * TILE_BYTES for factor in FACTORS}
        sizes["decays"] = 4 * (self.key_tiles * SIDE if self.decays_rows else CHUNK * self.decays)
        sizes |= {"remains": 4 * CHUNK * self.has_remains, "units": 2 * COPY_BYTES}
        return dict(zip([*sizes, "end"], itertools.accumulate(sizes.values(), initial=0), strict=True))

    def offset(self, part: str) -> int:
        return self._offsets[part]

    def unit_offset(self, factor: str) -> int:
        return self._offsets["units"] + 4 * FACTORS.index(factor)

    @property
    def overshoot_offset(self) -> int:
        """With beta, a word after the units is 1 if any token of the chunk overshoots, and else 0."""
        return self._offsets["units"] + 4 * len(FACTORS)

    @property
    def bytes(self) -> int:
        return self._offsets["end"]


@dataclass(frozen=True)
class Summary:
    """What one split of a sequence does to a head's state: f32 sums wave by wave, a matrix, its units, and a decay."""

    key_tiles: int
    value_waves: int
    has_beta: bool

    @property
    def wave_bytes(self) -> int:
        return self.key_tiles * 2 * TILE_BYTES

    @property
    def matrix_offset(self) -> int:
        return self.value_waves * self.wave_bytes

    @property
    def units_offset(self) -> int:
        return self.matrix_offset + self.has_beta * self.key_tiles**2 * TILE_BYTES

    @property
    def decay_offset(self) -> int:
        return self.units_offset + 4 * self.key_tiles

    @property
    def bytes(self) -> int:
        return self.units_offset + TILE_BYTES


@dataclass(frozen=True)
class KeyRows:
    """A chunk's queries in LDS, then its keys, and then those again with a row for each of DK.

    Rows are padded so that a wave's reads fall in different banks.
    """

    key_size: int
    padding: int
    has_queries: bool
    has_transposed: bool
    """This is false where an instruction transposes the keys as it reads them."""

    @property
    def pitch(self) -> int:
        return 2 * self.key_size + self.padding

    def offset(self, factor: str) -> int:
        return (PREPARED.index(factor) - (not self.has_queries)) * CHUNK * self.pitch

    @property
    def piece_pitch(self) -> int:
        """Transposed, the bytes from a row to the one `PIECE` later, which the next thread writes at the same time."""
        return 2 * CHUNK + self.padding

    @property
    def element_pitch(self) -> int:
        """Transposed, the bytes from a row to the next of the same piece."""
        return self.key_size // PIECE * self.piece_pitch + COPY_BYTES

    @property
    def bytes(self) -> int:
        return self.offset("transposed_keys") + self.has_transposed * PIECE * self.element_pitch


@dataclass(frozen=True)
class ValueRows:
    """A workgroup's columns of a chunk's values in LDS. Those that cannot be copied as they lie become f32."""

    columns: int
    element_bytes: int

    @property
    def pitch(self) -> int:
        return self.columns * self.element_bytes + COPY_BYTES

    @property
    def bytes(self) -> int:
        return CHUNK * self.pitch
