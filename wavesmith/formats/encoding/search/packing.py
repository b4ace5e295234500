"""Places the bits of codes and of stored factors in blocks."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from wavesmith.formats.encoding.scratch import pieces_of
from wavesmith.formats.expr import SCALARS, Field
from wavesmith.formats.unpack.levels import Bits
from wavesmith.runtime.views import Array


class Placement:
    """Where the bits of each of some numbers go. It moves at once all the pieces that are shifted alike."""

    def __init__(self, bits: Sequence[Bits], block_bytes: int) -> None:
        moves: dict[tuple[int, int, int], dict[int, int]] = defaultdict(dict)
        for byte, pieces in enumerate(pieces_of(Field("", SCALARS["u8"], block_bytes, 0), bits)):
            for piece in pieces:
                moves[piece.position, piece.count, piece.place][byte] = piece.entry
        self._moves = [(*move, np.array([*own]), np.array([*own.values()])) for move, own in moves.items()]

    def place(self, numbers: Array, data: Array) -> None:
        """Sets the bits of `numbers` [numbers, blocks] in `data` [bytes, blocks]."""
        for position, count, place, bytes, entries in self._moves:
            data[bytes] |= (numbers[entries] >> position & (1 << count) - 1).astype(np.uint8, copy=False) << place
