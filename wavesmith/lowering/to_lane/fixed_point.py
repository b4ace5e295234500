"""Float activations as 16-bit integers, for a chip whose only packed dot product is of int8.

A scale group shares a power of two, which brings its largest magnitude to about 2^14 or more. So no value moves by more
than 2^-15 of that magnitude. Each integer is 256 times a signed high byte plus a signed low byte, and takes a dot
product for each.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence

from wavesmith.formats.unpack.words import EVERY_BYTE
from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import I32, Value
from wavesmith.lowering.to_lane import numbers, subnormals

_MAGNITUDE, _INFINITY, _SIGNS = 0x7FFFFFFF, 0x7F800000, 0x80808080
# Two signed bytes reach 2^15 - 129. Added to a magnitude's bits, this halves the gain of one that would pass that.
_HEADROOM = 1 << 16
# Added to a number, this leaves the nearest integer plus 128 in the low bits of the mantissa.
_ROUNDING = 1.5 * 2**23 + 128


def encode(lane: Lane, values: Sequence[Value], sharers: Sequence[int]) -> tuple[list[Value], list[Value]]:
    """Returns the words of a lane's part of a scale group, and the group's entry: its scale and its integers' sum.

    `sharers` are the distances to the lanes with the other parts. A NaN or an infinity makes the scale NaN.
    """
    peak = functools.reduce(Value.at_least, (value.bitcast(I32) & _MAGNITUDE for value in values))
    peak = lane.combine(peak, sharers, Value.at_least)
    gain = subnormals.gain_into_f16(peak + _HEADROOM)
    rounded, words = [value.fma(gain, _ROUNDING).bitcast(I32) for value in values], []
    for first in range(0, len(values), 4):
        a, b = (lane.permute(rounded[at], rounded[at + 1], lane.selectors([1, 5, 0, 4])) for at in (first, first + 2))
        high, low = (lane.permute(a, b, lane.selectors([at, at + 1, at + 4, at + 5])) for at in (0, 2))
        words += [high, low ^ _SIGNS]
    ones = [lane.constant(EVERY_BYTE)] * (len(words) // 2)
    total = numbers.dot(lane, "i8", ones, words[1::2], high_part(lane, ones, words))
    total = lane.combine(total, sharers, Value.__add__)
    scale = (peak < _INFINITY).select(subnormals.inverse(gain), gain.like(math.nan))
    return words, [scale.bitcast(I32), total.named("sum")]


def high_part(lane: Lane, codes: Sequence[Value], words: Sequence[Value]) -> Value:
    """Returns what the high bytes of `words` add to their dot product with int8 codes."""
    return numbers.dot(lane, "i8", codes, words[::2], lane.constant(0)) << 8
