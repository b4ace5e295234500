"""Codes that are packed into 32-bit words as one stream of bits, the lowest first."""

from __future__ import annotations

import math

import numpy as np

from wavesmith.runtime.views import Array

WORD_BITS = 32


def unpacked(words: Array, bits: int) -> Array:
    """Turns words [rows, count] into uint8 codes [rows, codes]."""
    data = np.ascontiguousarray(words).view(np.uint8)
    size, count = _unit(bits)
    units = np.pad(data, ((0, 0), (0, -data.shape[1] % size))).reshape(len(data), -1, size)
    codes = np.empty((*units.shape[:2], count), np.uint8)
    for place in range(count):
        byte, shift = divmod(place * bits, 8)
        spill = units[..., byte + 1] << 8 - shift if shift + bits > 8 else 0
        codes[..., place] = (units[..., byte] >> shift | spill) & (1 << bits) - 1
    return codes.reshape(len(data), -1)[:, : 8 * data.shape[1] // bits]


def packed(codes: Array, bits: int) -> Array:
    """Turns codes [rows, count] into int32 words. The last word of a row is filled with zeros."""
    size, count = _unit(bits)
    units = np.pad(codes.astype(np.uint8), ((0, 0), (0, -codes.shape[1] % WORD_BITS))).reshape(len(codes), -1, count)
    data = np.zeros((*units.shape[:2], size), np.uint8)
    for place in range(count):
        byte, shift = divmod(place * bits, 8)
        data[..., byte] |= units[..., place] << shift
        if shift + bits > 8:
            data[..., byte + 1] |= units[..., place] >> 8 - shift
    words = data.reshape(len(codes), -1).view(np.int32)
    return np.ascontiguousarray(words[:, : -(-codes.shape[1] * bits // WORD_BITS)])


def _unit(bits: int) -> tuple[int, int]:
    """Returns the fewest bytes that hold whole codes, and how many they hold."""
    return math.lcm(bits, 8) // 8, math.lcm(bits, 8) // bits
