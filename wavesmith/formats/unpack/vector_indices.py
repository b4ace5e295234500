"""Turns the indices of a chunk's vectors into the addresses of their entries."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from wavesmith.formats.unpack.codes import Codes
from wavesmith.formats.unpack.words import Word, apply, operations

# This byte selector picks a zero. A nibble selector with this bit set picks a byte's sign.
_ZERO, _SIGN_OF = 12, 8


@functools.lru_cache(maxsize=16)
def addresses(codes: Codes, firsts: range, width: int, shift: int) -> list[Word]:
    """Returns the indices of `width` bits of the vectors that start at `firsts`, each shifted left."""
    apart = [codes.gather(first, {shift + bit: bit for bit in range(width)}, count=1) for first in firsts]
    if width <= 8:
        return apart
    return min(apart, [apply("shl", each, shift) for each in _joined(codes, firsts, width)], key=operations)


def _joined(codes: Codes, firsts: Sequence[int], width: int) -> list[Word]:
    """Joins each index's low byte and its upper bits by a permute. One shift and mask give several their upper bits."""
    sharing: dict[tuple[int, int], list[int]] = {}
    for first in firsts:
        start, place = codes.stored_at(first, 8)
        sharing.setdefault((start, place % 8), []).append(first)
    joined = {}
    for group in sharing.values():
        upper_bytes = {first: codes.stored_at(first, 8)[1] // 8 for first in group}
        moves = {8 * byte + bit - 8: (first, bit) for first, byte in upper_bytes.items() for bit in range(8, width)}
        upper = codes.gather_bits(moves)
        for first, byte in upper_bytes.items():
            own = codes.stored_at(first, 0)[1] // 8
            lower = codes.gather_bits({8 * own + bit: (first, bit) for bit in range(8)}, cared_for=0xFF << 8 * own)
            zero = _ZERO if codes.selector_bits == 8 else _SIGN_OF | byte + 4
            joined[first] = apply("permute", lower, upper, codes.selectors([own, byte + 4, zero, zero]))
    return [joined[first] for first in firsts]
