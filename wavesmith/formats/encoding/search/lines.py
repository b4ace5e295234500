"""Finds each group's best scale and offset as if they could be any numbers.

The error has many local minima, one for each way to round the group. So it starts from several lines, rounds the values
under each, fits the line again by least squares, and keeps the best.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wavesmith.formats.encoding.search.cells import Cells, Moments, Sharing, ratio
from wavesmith.formats.encoding.search.levels import VectorRounder
from wavesmith.runtime.views import Array


class _Starts(NamedTuple):
    """Starting lines, by the steps that they put a group's extreme values beyond the last level, or short of it."""

    one_end: tuple[float, ...]
    flipped: tuple[float, ...]
    """The starting lines whose scale has the other sign."""
    both_ends: tuple[tuple[float, float], ...]
    """The starting lines for a format with an offset, which places both extremes."""


_PLAIN = _Starts((0, 0.45, -0.45, 0.9), (0,), ((0, 0), (0.4, 0.4), (0.4, -0.1), (-0.1, 0.4)))
# Where a few columns matter most, the minima are narrower and lie further apart.
_WEIGHTED = _Starts(
    (0, 0.25, -0.25, 0.5, -0.5, 0.8, -0.8, 1.1, -1.1, 1.5, 2),
    (0, 0.5, -0.5),
    (*_PLAIN.both_ends, (-0.25, -0.25), (0.1, -0.4), (-0.4, 0.1), (0.8, 0.15), (0.15, 0.8), (0.15, 0.15), (-0.6, -0.6)),
)
# For a codebook of vectors, they have these multiples of the scale that gives its entries the values' mean square.
_SPREADS = (0.85, 1.1)


class Line(NamedTuple):
    """Its arrays are [cells, blocks]. `moments` are those of the levels that it was fitted to."""

    scale: Array
    offset: Array | None
    moments: Moments
    error: Array


@dataclass(frozen=True)
class Freedom:
    """What a format lets a group choose."""

    groups: Sharing
    """The cells that get one line."""
    has_scale: bool
    has_sign: bool
    """Whether a group's scale may be negative."""
    side: int | None
    """The sign that offsets keep to, or 0 if they have either. It is None if there are none."""
    zero_points: Array | None
    """If an offset is one of a few multiples of the scale, those multiples in rising order."""


def best_line(cells: Cells, freedom: Freedom, fixed_scale: Array) -> Line:
    """`fixed_scale` is that of a format that stores none."""
    starts = _starts(cells, freedom, fixed_scale)
    best = _fitted(cells, freedom, *next(starts))
    for start in starts:
        best = _better(best, _fitted(cells, freedom, *start))
    return best


def _better(old: Line, new: Line) -> Line:
    # A tie within rounding goes to the earlier line, so that values which the format holds exactly get their own back.
    wins = new.error < old.error - 1e-6 * old.moments.xx
    scale, error = np.where(wins, new.scale, old.scale), np.where(wins, new.error, old.error)
    if old.offset is None or new.offset is None:
        return Line(scale, None, old.moments, error)
    return Line(
        scale,
        np.where(wins, new.offset, old.offset),
        old.moments._replace(l=np.where(wins, new.moments.l, old.moments.l)),
        error,
    )


def _fitted(cells: Cells, freedom: Freedom, scale: Array, offset: Array | None) -> Line:
    zero = None
    if (zeros := freedom.zero_points) is not None and offset is not None:
        zero = zeros[np.searchsorted((zeros[1:] + zeros[:-1]) / 2, ratio(offset, scale))]
        offset = zero * scale
    own, groups = cells.moments(scale, offset), freedom.groups
    sums = own if groups.is_own else Moments(*(groups.spread(groups.sum(each)) for each in own))
    if offset is None:
        scale = _allowed(ratio(sums.xl, sums.ll), scale, freedom)
    elif zero is not None:
        scale = _allowed(
            ratio(sums.xl + zero * sums.x, sums.ll + zero * (2 * sums.l + zero * sums.weight)), scale, freedom
        )
        offset = zero * scale
    else:
        level, value = sums.l / sums.weight, sums.x / sums.weight
        variance = sums.ll - level * sums.l
        slope = np.where(variance > 1e-5 * sums.ll, (sums.xl - level * sums.x) / variance, scale)
        scale = _allowed(slope, scale, freedom)
        offset = value - scale * level
        if freedom.side and (is_across := offset * freedom.side < 0).any():
            scale = np.where(is_across, _allowed(ratio(sums.xl, sums.ll), scale, freedom), scale)
            offset = np.where(is_across, 0, offset)
    return Line(scale, offset, own, sums.error(scale, offset))


def _allowed(fitted: Array, start: Array, freedom: Freedom) -> Array:
    return start if not freedom.has_scale else fitted if freedom.has_sign else np.maximum(fitted, 0)


def _starts(cells: Cells, freedom: Freedom, fixed_scale: Array) -> Iterator[tuple[Array, Array | None]]:
    groups, levels = freedom.groups, cells.rounder.values.tolist()
    least, most = groups.spread(groups.least(cells.least)), groups.spread(groups.most(cells.most))
    low, high, low_step, high_step = levels[0], levels[-1], levels[1] - levels[0], levels[-1] - levels[-2]
    starts = _PLAIN if cells.weights is None else _WEIGHTED
    if not freedom.has_scale:
        scale = np.broadcast_to(fixed_scale, least.shape)
        for shift in (0.0, 0.3, -0.3) if freedom.side is not None else (0.0,):
            yield scale, None if freedom.side is None else (least + most - scale * (low + high + shift * low_step)) / 2
    elif isinstance(cells.rounder, VectorRounder):
        yield from _vector_starts(cells, freedom, cells.rounder)
    elif freedom.side is not None:
        for below, above in starts.both_ends:
            first, last = low - below * low_step, high + above * high_step
            scale = (most - least) / (last - first)
            if freedom.side < 0 < last:
                scale = np.maximum(scale, most / last)
            elif first < 0 < freedom.side:
                scale = np.maximum(scale, least / first)
            offset = (least + most - scale * (first + last)) / 2
            yield scale, np.where(offset * freedom.side < 0, 0, offset)
    else:
        upright, flipped = _cover(least, most, low, high), _cover(-most, -least, low, high)
        scale, other = upright, None
        if freedom.has_sign and not np.allclose(levels, np.negative(levels[::-1])):
            # Levels of one sign cannot cover both, so they serve the larger side.
            flips = flipped < upright if low < 0 < high else flipped > upright
            scale, other = np.where(flips, -flipped, upright), np.where(flips, upright, -flipped)
        # The more values a group has, the further its extreme lies from the others, and the more it pays to clip it.
        step = min((high_step if high >= -low else low_step) / max(high, -low), 0.6)
        reach = max(1.0, math.log2(len(cells.values) * len(groups.owners) / (groups.owners.max() + 1)) - 4)
        for start, steps in ((scale, starts.one_end), (other, starts.flipped)):
            if start is not None:
                yield from ((start / (1 + step * each * (reach if each > 0 else 1)), None) for each in steps)


def _cover(least: Array, most: Array, low: float, high: float) -> Array:
    """Returns the smallest positive scale that clips nothing which the levels can reach."""
    return np.maximum(least / low if low < 0 else 0, most / high if high > 0 else 0).clip(0)


def _vector_starts(cells: Cells, freedom: Freedom, rounder: VectorRounder) -> Iterator[tuple[Array, Array | None]]:
    groups, count = freedom.groups, freedom.groups.sum(np.ones_like(cells.least))
    offset = None if freedom.side is None else groups.spread(groups.sum(cells.mean) / count)
    centred = cells.values if offset is None else cells.values - offset
    spread = groups.spread(np.sqrt(groups.sum(np.square(centred).mean(axis=0)) / count)) / rounder.spread
    for factor in _SPREADS:
        yield spread * factor, offset
    yield groups.spread(groups.most(np.abs(centred).max(axis=0))) / float(np.abs(rounder.values).max()), offset
    if freedom.has_sign and rounder.values[0] < 0:
        yield -spread, offset
