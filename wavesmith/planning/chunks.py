"""The record that linear_attention's first launch leaves for each chunk of each head, and its second multiplies by."""

from __future__ import annotations

import functools
import itertools
import math
from dataclasses import dataclass

CHUNK = 16
"""The tokens of a chunk, which is also the side of each matrix instruction's tile."""
TILE_BYTES = 2 * CHUNK * CHUNK
FACTORS = ("queries", "keys", "transposed_keys", "scores", "inverse")
"""The matrices of a record, which the state and the values are multiplied by."""


@dataclass(frozen=True)
class Record:
    """Each factor is some tiles of 16-bit floats, lane by lane. The chunk's decays and each factor's unit are f32."""

    key_size: int
    decays: int
    has_beta: bool

    @property
    def key_tiles(self) -> int:
        return math.ceil(self.key_size / CHUNK)

    def tiles(self, factor: str) -> int:
        is_needed = self.has_beta or factor not in ("keys", "inverse")
        return is_needed * (1 if factor in ("scores", "inverse") else self.key_tiles)

    @functools.cached_property
    def _offsets(self) -> dict[str, int]:
        sizes = {factor: self.tiles(factor) * TILE_BYTES for factor in FACTORS}
        sizes |= {"decays": 4 * CHUNK * math.ceil(self.decays / CHUNK), "units": 4 * CHUNK}
        return dict(zip([*sizes, "end"], itertools.accumulate(sizes.values(), initial=0), strict=True))

    def offset(self, part: str) -> int:
        return self._offsets[part]

    def unit_offset(self, factor: str) -> int:
        return self._offsets["units"] + 4 * FACTORS.index(factor)

    @property
    def bytes(self) -> int:
        return self._offsets["end"]
