"""Sets the numbers that a block stores for its scales and offsets, and then improves them one at a time."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wavesmith.formats import arithmetic
from wavesmith.formats.encoding.form import Factor
from wavesmith.formats.encoding.quantizers import TableQuantizer
from wavesmith.formats.encoding.search.cells import Cells, Moments, Sharing, ratio
from wavesmith.formats.encoding.search.lines import Line
from wavesmith.runtime.views import Array

_LARGEST = float(np.finfo(np.float32).max)
# This many times its block's peak is as wrong as any scale or offset can be, and its square still fits f32.
_FAR = 1e15


class StoredFactor:
    """A factor of a scale or an offset. Its arrays of values are float64 [instances, blocks]."""

    def __init__(self, factor: Factor, groups_in_cell: int) -> None:
        self.quantizer = factor.quantizer
        self.sharing = Sharing(factor.bits[::groups_in_cell])
        self.table = np.array(self.quantizer.sorted) if isinstance(self.quantizer, TableQuantizer) else None
        self.low, self.high = self.quantizer.values[0], self.quantizer.values[-1]

    def nearest(self, wanted: Array) -> Array:
        if self.table is not None:
            return self.table[self._ranks(wanted)]
        largest = float(arithmetic.float_info(dtype := arithmetic.DTYPES[self.quantizer.scalar.name]).max)
        # Adding 0 turns -0 into 0.
        return np.asarray(wanted.clip(-largest, largest).astype(np.float32).astype(dtype).astype(np.float64) + 0)

    def covering(self, wanted: Array) -> Array:
        """Rounds away from zero, unless it is a float, whose error is small."""
        if self.table is None:
            return self.nearest(wanted)
        values = self.nearest(wanted)
        return np.where(np.abs(values) < 0.97 * np.abs(wanted), self.stepped(values, np.sign(wanted)), values)

    def stepped(self, values: Array, steps: Array | int) -> Array:
        assert self.table is not None
        return self.table.take(self._ranks(values) + np.asarray(steps, np.intp), mode="clip")

    def neighbours(self, values: Array) -> list[Array]:
        """Returns the next values up and down, or the other value if there are just two."""
        assert self.table is not None
        return [self.stepped(values, step) for step in (1, -1)] if len(self.table) > 2 else [self.table.sum() - values]

    def bits(self, values: Array) -> Array:
        if isinstance(self.quantizer, TableQuantizer):
            return np.array(self.quantizer.codes, np.uint8)[self._ranks(values)]
        return np.asarray(arithmetic.scalar_bits(self.quantizer.scalar, values.astype(np.float32)))

    def _ranks(self, wanted: Array) -> Array:
        assert self.table is not None and isinstance(self.quantizer, TableQuantizer)
        if step := self.quantizer.step:
            return np.asarray(np.rint((wanted - self.table[0]) / step).clip(0, len(self.table) - 1), np.intp)
        return np.searchsorted((self.table[1:] + self.table[:-1]) / 2, wanted)


@dataclass(frozen=True)
class Factors:
    """A value is `unit * product(scale) * level + constant * product(offset)`. A zero point has the scale in it too."""

    unit: float
    scale: tuple[StoredFactor, ...]
    constant: float
    offset: tuple[StoredFactor, ...]
    is_zero_point: bool


class Settings:
    """The values of the factors for some blocks, with the levels and the error that they give."""

    def __init__(self, factors: Factors, cells: Cells, line: Line) -> None:
        self.factors, self.cells, self._peak = factors, cells, cells.peak.astype(np.float64)
        self._largest_scale = _narrow(_LARGEST / np.abs(cells.rounder.values).max() / self._peak)
        self.values = _approach(factors.scale, line.scale * self._peak / factors.unit)
        if factors.offset:
            self.values |= _approach(factors.offset, self._wanted_offset(self.values, line.moments))
        self.moments, self.error = self._measured(self.values)

    def line(self, values: dict[StoredFactor, Array]) -> tuple[Array, Array | None]:
        """Returns each cell's scale and offset, over its block's peak."""
        factors, scale = self.factors, self._scale(values)
        if not factors.offset:
            return _narrow(scale), None
        return _narrow(scale), _narrow(self._offset_unit(values) * self._product(factors.offset, values))

    def improve(self) -> None:
        """Tries the neighbours of each group's own settings, and then fits the floats to the codes."""
        scale, offset = self.factors.scale, self.factors.offset
        for stored in (each for each in (*scale[-1:], *offset[-1:]) if each.table is not None):
            for neighbours in stored.neighbours(self.values[stored]):
                self._try(stored, neighbours)
        for stored in (each for each in (*scale, *offset) if each.table is None):
            self._fit(stored)

    def _try(self, stored: StoredFactor, own: Array) -> None:
        """Keeps the new value for each instance whose cells it serves better."""
        values, changed = self.values | {stored: own}, [stored]
        # An offset that is no coarser than the scale follows it.
        for follower in self.factors.offset[-1:] if stored in self.factors.scale else ():
            if follower.sharing.is_own and follower.table is not None and len(follower.table) > 2:
                others = self._product(self.factors.offset[:-1], values)
                values[follower] = follower.nearest(ratio(self._wanted_offset(values, self.moments), others))
                changed.append(follower)
        moments, error = self._measured(values)
        by_instance = stored.sharing.sum(error - self.error + 1e-7 * moments.xx) < 0
        wins = stored.sharing.spread(by_instance)
        for each in changed:
            self.values[each] = np.where(by_instance if each is stored else wins, values[each], self.values[each])
        self.moments, self.error = self.moments.where(wins, moments), np.where(wins, error, self.error)

    def _fit(self, stored: StoredFactor) -> None:
        """With the codes fixed, the error is a parabola in one factor."""
        sums, old = self.moments, self.values[stored]
        scale, offset = self.line(self.values)
        moved_scale, moved_offset = self.line(self.values | {stored: 2 * old})
        slope = moved_scale - scale
        pull, stiffness = slope * (sums.xl - scale * sums.ll), slope * slope * sums.ll
        if offset is not None and moved_offset is not None:
            shift = moved_offset - offset
            pull += shift * (sums.x - scale * sums.l - offset * sums.weight) - slope * offset * sums.l
            stiffness += shift * (shift * sums.weight + 2 * slope * sums.l)
        new = stored.nearest(old * (1 + ratio(stored.sharing.sum(pull), stored.sharing.sum(stiffness))))
        error = self._error(*self.line(self.values | {stored: new}), sums)
        wins = stored.sharing.sum(error - self.error + 1e-7 * sums.xx) < 0
        self.values[stored] = np.where(wins, new, old)
        self.error = np.where(stored.sharing.spread(wins), error, self.error)

    def _measured(self, values: dict[StoredFactor, Array]) -> tuple[Moments, Array]:
        scale, offset = self.line(values)
        return (moments := self.cells.moments(scale, offset)), self._error(scale, offset, moments)

    def _error(self, scale: Array, offset: Array | None, moments: Moments) -> Array:
        """A scale under which a level would overflow counts as far worse than any other."""
        return np.asarray(np.where(np.abs(scale) > self._largest_scale, _FAR, moments.error(scale, offset)))

    def _wanted_offset(self, values: dict[StoredFactor, Array], moments: Moments) -> Array:
        """Returns the product of the offset's factors that suits the scale and these levels best."""
        scale, finest = self._scale(values), self.factors.offset[-1]
        missing, count = (finest.sharing.sum(each) for each in (moments.x - scale * moments.l, moments.weight))
        wanted = ratio(finest.sharing.spread(missing / count), self._offset_unit(values))
        if finest.low < 0:
            return wanted
        # The finest factor has one sign, so all offsets keep to one side, which is below zero if it can be.
        is_negative = self.factors.constant > 0 and any(each.low < 0 for each in self.factors.offset)
        return np.minimum(wanted, 0) if is_negative else np.maximum(wanted, 0)

    def _scale(self, values: dict[StoredFactor, Array]) -> Array:
        return np.asarray(self._product(self.factors.scale, values) * (self.factors.unit / self._peak))

    def _offset_unit(self, values: dict[StoredFactor, Array]) -> Array:
        unit = self.factors.constant / self._peak
        return np.asarray(unit * self._product(self.factors.scale if self.factors.is_zero_point else (), values))

    def _product(self, factors: Sequence[StoredFactor], values: dict[StoredFactor, Array]) -> Array:
        spread = [stored.sharing.spread(values[stored]) for stored in factors]
        return np.asarray(math.prod(spread[1:], start=spread[0]) if spread else np.ones(self.cells.least.shape))


def _narrow(values: Array) -> Array:
    return np.asarray(values.clip(-_FAR, _FAR), np.float32)


def _approach(factors: Sequence[StoredFactor], wanted: Array) -> dict[StoredFactor, Array]:
    """Sets the factors from the coarsest on, each so that its most demanding cell uses the finer ones to the full."""
    values = {}
    for index, stored in enumerate(factors):
        finer, least, most = factors[index + 1 :], stored.sharing.least(wanted), stored.sharing.most(wanted)
        demand = np.where(most >= -least, most, least)
        demand = demand / math.prod(min(-each.low, each.high) if each.low < 0 else each.high for each in finer)
        demand = np.abs(demand) if any(each.low < 0 for each in finer) else demand
        values[stored] = stored.covering(demand) if finer else stored.nearest(demand)
        wanted = ratio(wanted, stored.sharing.spread(values[stored]))
    return values
