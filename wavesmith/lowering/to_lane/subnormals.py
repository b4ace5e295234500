"""Keeps small f16 values from a matrix or dot instruction that reads subnormal operands as zero.

An operand is multiplied by a power of two, its gain, which the f32 sums then lose again. A gain of 2^10 makes every
f16 normal. A smaller one is taken only beside a value so large that what still flushes is under 2^-28 of it.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from wavesmith.formats.unpack.levels import Codebook, Floats, Vectors
from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import F16, F32, I32, Value
from wavesmith.lowering.to_lane.unpack.weights import Chunk, PackedChunk

FULL_GAIN = 2.0**10
_PAIR = F16.times(2)
_EXPONENTS, _SIGNS = 0x7C007C00, 0x80008000
_LARGEST_INTEGER_LEVEL = 256


def gain_for(square: Value) -> Value:
    """Returns the largest gain up to FULL_GAIN that keeps within 2^15 any value whose square is at most `square`."""
    exponent = (127 + 29 - square.bitcast(I32).bits(23, 8)).apply("shrsi", 1).clamp(0, int(math.log2(FULL_GAIN)))
    return ((exponent + 127) << 23).bitcast(F32).named("gain")


def gain_into_f16(peak: Value) -> Value:
    """Returns the gain that brings a magnitude, given as the bits of an f32, to at least 2^14 and under 2^15.

    A magnitude under 2^-112 gets the gain of that.
    """
    return ((2 * 127 + 14 << 23) - (peak & 0x7F800000).at_least(15 << 23)).bitcast(F32).named("gain")


def inverse(gain: Value) -> Value:
    """Returns the reciprocal of a power of two, by arithmetic on its exponent."""
    return ((254 << 23) - gain.bitcast(I32)).bitcast(F32)


def sum_of_squares(lane: Lane, words: Sequence[Value]) -> Value:
    return functools.reduce(lambda total, word: lane.dot("f16", word, word, total), words, lane.constant(0, F32))


def times(lane: Lane, words: Sequence[Value], gain: Value | float) -> list[Value]:
    """Multiplies words of two f16 values by a power of two."""
    pair = lane.vector([gain.to(F16)] * 2) if isinstance(gain, Value) else lane.constant(gain, _PAIR)
    return [(word.bitcast(_PAIR) * pair).bitcast(I32) for word in words]


def flushed_part(lane: Lane, words: Sequence[Value]) -> list[Value]:
    """Returns the subnormal halves of words times FULL_GAIN, with zeros in place of the other halves."""
    flags = [((word & _EXPONENTS) + _EXPONENTS) & _SIGNS for word in words]
    kept = [word & ((normal - (normal >> 15)) ^ -1) for word, normal in zip(words, flags, strict=True)]
    return times(lane, kept, FULL_GAIN)


def square_bound(lane: Lane, chunk: Chunk, size: int, piece: int) -> Value:
    """Bounds the squares of a chunk's `size` values. If the chunk has scales, only they are looked at."""
    if isinstance(chunk, PackedChunk) and (level := _largest_level(chunk)):
        peaks = []
        for first in range(0, size, chunk.program.chunking.lane_group_size):
            scale, offset = (each.math("absf") if each else None for each in (chunk.scale(first), chunk.offset(first)))
            assert scale is not None
            peaks.append(scale.fma(scale.like(level), offset) if offset else scale * level)
        peak = functools.reduce(lambda a, b: a.apply("maxnumf", b), peaks)
        return peak * peak
    return sum_of_squares(lane, [word for first in range(0, size, piece) for word in chunk.values(first, piece, "f16")])


def with_gain(lane: Lane, chunk: Chunk, gain: Value) -> Chunk:
    """Multiplies a chunk by a gain. One with scales takes the gain into those, at no cost for each weight."""
    if isinstance(chunk, PackedChunk) and _largest_level(chunk):
        return replace(chunk, gain=gain)
    return _Amplified(lane, chunk, gain)


def _largest_level(chunk: PackedChunk) -> float | None:
    """Bounds the levels that the chunk's scales multiply. Returns None if the scales do not tell its range."""
    program, levels = chunk.program, chunk.program.structure.levels
    if program.scale is None or isinstance(levels, Floats):
        return None
    if isinstance(levels, Vectors):
        return max(1.0, float(abs(levels.entries).max()) / program.operands.unit)
    if not isinstance(levels, Codebook):
        return _LARGEST_INTEGER_LEVEL
    return max(1.0, *(abs(level) / program.operands.unit for level in levels.values if math.isfinite(level)))


@dataclass(frozen=True)
class _Amplified:
    lane: Lane
    chunk: Chunk
    gain: Value

    def values(self, first: int, count: int, type: str) -> list[Value]:
        return times(self.lane, self.chunk.values(first, count, type), self.gain)

    operands = values

    def scale(self, element: int) -> Value | None:
        return None

    offset = scale
