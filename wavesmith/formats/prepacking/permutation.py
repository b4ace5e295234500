"""Moves the bits of every block of a weight."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from wavesmith.formats.unpack.levels import Bits

# This many bytes are moved at once, few enough to stay in the cache.
_SLAB = 1 << 17


def permuted(data: NDArray[np.uint8], sources: Bits) -> NDArray[np.uint8]:
    """Permutes bits: bit n of each block of the result is bit `sources[n]` of that block of `data`."""
    blocks = data.reshape(-1, len(sources) // 8)
    moved, rounds = np.empty(blocks.shape, np.uint8), _rounds(sources)
    step = max(_SLAB // blocks.shape[1], 1)
    for start in range(0, len(blocks), step):
        # With the blocks along the fast axis, each byte's shift and mask are those of a whole row.
        slab = np.ascontiguousarray(blocks[start : start + step].T)
        total = np.zeros_like(slab)
        for byte, right, left, mask in rounds:
            total |= slab[byte] >> right << left & mask
        moved[start : start + step] = total.T
    return moved.reshape(data.shape)


def _rounds(sources: Bits) -> list[tuple[NDArray[np.intp], NDArray[np.uint8], NDArray[np.uint8], NDArray[np.uint8]]]:
    """Plans the moves. In a round, each byte takes those of its bits that come from one byte and move one distance."""
    moves: list[dict[tuple[int, int], int]] = [{} for _ in range(len(sources) // 8)]
    for place, source in enumerate(sources):
        own, key = moves[place // 8], (source // 8, place % 8 - source % 8)
        own[key] = own.get(key, 0) | 1 << place % 8
    table = np.zeros((max(map(len, moves)), 4, len(moves)), np.intp)
    for byte, own in enumerate(moves):
        for round, ((source, distance), mask) in enumerate(own.items()):
            table[round, :, byte] = source, max(-distance, 0), max(distance, 0), mask
    amounts = table[:, 1:, :, None].astype(np.uint8)
    return [(byte, right, left, mask) for byte, (right, left, mask) in zip(table[:, 0], amounts, strict=True)]
