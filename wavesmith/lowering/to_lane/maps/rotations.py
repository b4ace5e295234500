"""Rotary position embedding (RoPE), with angles in fixed point."""

from __future__ import annotations

import decimal
import functools
import math
from collections.abc import Callable, Sequence

from wavesmith.ir.graph.ops.rope import RopeOp
from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import I1, Value
from wavesmith.lowering.to_lane.maps.angles import phase

_REVOLUTION = decimal.Decimal("6.2831853071795864769252867665590058")
Read = Callable[[Value, int], Sequence[Value]]
"""Reads elements of the row, given a first column and a count that divides it."""


def rotate(
    lane: Lane, options: RopeOp, turn: Callable[[Value], Sequence[Value]], column: Value, width: int, x: Read
) -> list[Value]:
    """Rotates `width` elements of a row. `turn` gives the cosine and the sine for the number of a pair.

    If pairs are adjacent, `width` must be even.
    """
    size, length = options.rotated, int(options.result.shape[-1])
    half, own = size // 2, x(column, width)
    piece, results = math.gcd(width, half) if options.pairing == "halves" else 2, []
    for first in range(0, width, piece):
        values, start = own[first : first + piece], column + first
        is_rotary = start < size if size < length else lane.constant(1, I1)
        start = is_rotary.select(start, 0)
        if options.pairing == "halves":
            is_first = start < half
            pair = is_first.select(start, start - half)
            partners = x(is_first.select(start + half, pair), piece)
            pairs, signs = [pair + element for element in range(piece)], [is_first] * piece
        else:
            partners, pairs, signs = values[::-1], [start // 2] * 2, [lane.constant(each, I1) for each in (1, 0)]
        for value, partner, pair, is_first in zip(values, partners, pairs, signs, strict=True):
            cosine, sine = turn(pair)
            results.append(is_rotary.select(partner.fma(is_first.select(-sine, sine), value * cosine), value))
    return results


def phase_from_base(lane: Lane, base: float, size: int, pair: Value, position: Value) -> Value:
    table = _frequencies(base, size)
    low, high = (lane.read_table(table, pair * 2 + word) for word in range(2))
    return phase(low, high, position)


@functools.cache
def _frequencies(base: float, size: int) -> list[int]:
    """Returns each frequency's low and high word. Unlike the C library, `decimal` gives the same digits everywhere."""
    with decimal.localcontext(decimal.Context(prec=32)):
        powers = (decimal.Decimal(base) ** (decimal.Decimal(-element) / size) for element in range(0, size, 2))
        return [word for power in powers for word in divmod(int(power / _REVOLUTION * 2**64), 2**32)[::-1]]
