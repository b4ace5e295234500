"""Lays a slice of the activations out in LDS so that neither its reads nor its writes have bank conflicts."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass
from typing import NamedTuple

from wavesmith.ir.graph.types import COPY_BYTES
from wavesmith.planning.matmul.prefill_tile import SPREAD_OVER, spread_tokens, swizzled
from wavesmith.targets.target import Lds

SPREADS = (1, 2, 4, 8)


class Cycles(NamedTuple):
    """The LDS cycles of one wave's read of a piece, and of its write of 16 bytes a lane."""

    read: int
    write: int
    conflicts: bool


@dataclass(frozen=True)
class Accesses:
    lds: Lds
    row_bytes: int
    piece_bytes: int
    readers: tuple[tuple[int, ...], tuple[int, ...]]
    """For each lane, the token and the piece that it reads."""


@functools.cache
def best_layout(accesses: Accesses, step: int) -> tuple[int, int]:
    """Returns the pitch, a multiple of `step`, and the spread with the fewest cycles, then the least padding."""
    pitches = range(accesses.row_bytes, accesses.row_bytes + 4 * accesses.lds.banks, step)
    fewest = min(_read(accesses, pitch) for pitch in pitches)
    layouts = [(pitch, spread) for pitch in pitches if _read(accesses, pitch) == fewest for spread in SPREADS]
    return min(layouts, key=lambda layout: cycles(accesses, *layout))


@functools.cache
def swizzles(row_bytes: int) -> list[int]:
    """Returns the XOR swizzles that keep each 16 bytes within their row, narrowest first."""
    bits = range(1, min(row_bytes // COPY_BYTES, SPREAD_OVER).bit_length())
    return [(1 << count) - 1 << shift for count in bits for shift in range(SPREAD_OVER.bit_length() - count)]


@functools.cache
def best_swizzle(accesses: Accesses) -> int:
    """Chooses a swizzle for unpadded rows: by fewest cycles, and then by fewest bits, as each doubles the addresses."""
    return min(swizzles(accesses.row_bytes), key=lambda each: cycles(accesses, accesses.row_bytes, 1, each), default=0)


@functools.cache
def cycles(accesses: Accesses, pitch: int, spread: int, swizzle: int = 0) -> Cycles:
    order, width = spread_tokens(spread), math.gcd(pitch, COPY_BYTES)
    copies = (divmod(lane * COPY_BYTES, accesses.row_bytes) for lane in range(len(accesses.readers[0])))
    places = ((row - row % SPREAD_OVER + order[row % SPREAD_OVER], offset) for row, offset in copies)
    addresses = [token * pitch + (offset ^ swizzled(swizzle, token)) for token, offset in places]
    read, least_read = _read(accesses, pitch, swizzle)
    write, least_write = accesses.lds.cycles(addresses, width, write=True)
    return Cycles(read, write * COPY_BYTES // width, (read, write) != (least_read, least_write))


@functools.cache
def _read(accesses: Accesses, pitch: int, swizzle: int = 0) -> tuple[int, int]:
    places = zip(*accesses.readers, strict=True)
    addresses = [token * pitch + (part * accesses.piece_bytes ^ swizzled(swizzle, token)) for token, part in places]
    return accesses.lds.cycles(addresses, accesses.piece_bytes)


@functools.cache
def sums_pitch(lds: Lds, row_bytes: int, size: int, writers: tuple[tuple[int, int], ...]) -> int:
    """Returns the pitch at which lanes write `size` bytes of sums in the fewest cycles, each at its token and piece."""

    def writing(pitch: int) -> int:
        return lds.cycles([token * pitch + piece * size for token, piece in writers], size, write=True)[0]

    return min(range(row_bytes, row_bytes + 4 * lds.banks, COPY_BYTES), key=writing)
