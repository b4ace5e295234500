"""Blocks cut into cells, which are the runs of elements that share every scale and offset, and their squared error."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from wavesmith.formats.encoding.search.levels import Rounder
from wavesmith.runtime.views import Array

# A column that the calibration never saw active still counts for this much of its block's most important one.
_LEAST_WEIGHT = 1e-6
_LARGEST_INVERSE = 1e18


class Moments(NamedTuple):
    """Each cell's weighted sums, [cells, blocks], of its values x and the levels l that they were rounded to."""

    weight: Array
    x: Array
    xx: Array
    l: Array  # noqa: E741
    ll: Array
    xl: Array

    def error(self, scale: Array, offset: Array | None) -> Array:
        """Returns the squared error if the levels stay and the values are `scale * l + offset`."""
        error = self.xx + scale * (scale * self.ll - 2 * self.xl)
        return np.asarray(
            error if offset is None else error + offset * (offset * self.weight + 2 * (scale * self.l - self.x))
        )

    def where(self, is_better: Array, other: Moments) -> Moments:
        return Moments(
            *self[:3], *(np.where(is_better, new, old) for new, old in zip(other[3:], self[3:], strict=True))
        )


class Sharing:
    """Which cells of a block share each instance of a number. Its arrays are [cells or instances, blocks]."""

    def __init__(self, keys: Sequence[Hashable]) -> None:
        instances = list(dict.fromkeys(keys))
        self.owners, self.is_own = np.array([instances.index(key) for key in keys]), len(instances) == len(keys)
        served = [np.flatnonzero(self.owners == instance) for instance in range(len(instances))]
        self._members = np.array([np.resize(each, max(map(len, served))) for each in served])
        self._sums = (self.owners == np.arange(len(instances))[:, None]).astype(np.float32)

    def spread(self, by_instance: Array) -> Array:
        return by_instance if self.is_own else by_instance.take(self.owners, axis=0)

    def sum(self, by_cell: Array) -> Array:
        return by_cell if self.is_own else np.asarray(self._sums @ by_cell)

    def least(self, by_cell: Array) -> Array:
        return by_cell if self.is_own else np.asarray(by_cell[self._members].min(axis=1))

    def most(self, by_cell: Array) -> Array:
        return by_cell if self.is_own else np.asarray(by_cell[self._members].max(axis=1))


class Cells:
    """Values as [a cell's elements, cells, blocks], so that a sum over a cell adds whole rows.

    Each block is divided by its `peak`, which keeps every square within f32.
    """

    def __init__(
        self, blocks: Array, importance: Array | None, size: int, rounder: Rounder, *, has_offset: bool
    ) -> None:
        self.rounder, self.has_offset, self.values = rounder, has_offset, _by_cell(blocks, size)
        least, most = self.values.min(axis=0), self.values.max(axis=0)
        self.peak = np.maximum(np.maximum(most.max(axis=0), -least.min(axis=0)), np.finfo(np.float32).tiny)
        self.values /= self.peak
        self.least, self.most = least / self.peak, most / self.peak
        self.weights, self._weighted, count = None, self.values, np.full(least.shape, size, np.float32)
        if importance is not None:
            self.weights = _by_cell(importance, size)
            self.weights /= np.maximum(self.weights.max(axis=0).max(axis=0), np.finfo(np.float32).tiny)
            self.weights += _LEAST_WEIGHT
            self._weighted, count = self.values * self.weights, self.weights.sum(axis=0)
        self._fixed = count, self._weighted.sum(axis=0), _dot(self._weighted, self.values)
        self._work = np.empty_like(self.values)

    @property
    def mean(self) -> Array:
        return np.asarray(self._fixed[1] / self._fixed[0])

    def moments(self, scale: Array, offset: Array | None) -> Moments:
        """Rounds every value to its nearest level."""
        levels = self.rounder.nearest(self._wanted(scale, offset), self.weights)
        weighted = levels if self.weights is None else levels * self.weights
        total = weighted.sum(axis=0) if self.has_offset else self._fixed[1]
        return Moments(*self._fixed, total, _dot(weighted, levels), _dot(self._weighted, levels))

    def codes(self, scale: Array, offset: Array | None) -> Array:
        """Returns [a block's elements, blocks]."""
        codes = self.rounder.codes(self._wanted(scale, offset), self.weights)
        return codes.transpose(1, 0, 2).reshape(-1, codes.shape[-1])

    def _wanted(self, scale: Array, offset: Array | None) -> Array:
        inverse = (1 / scale).clip(-_LARGEST_INVERSE, _LARGEST_INVERSE)
        values, work = _flat(self.values), _flat(self._work)
        if offset is not None:
            values = np.subtract(values, offset.reshape(-1), out=work)
        np.multiply(values, inverse.reshape(-1), out=work)
        return self._work


def ratio(top: Array, bottom: Array) -> Array:
    """Divides, and gives 0 where the divisor is 0."""
    return np.where(bottom != 0, top / bottom, 0)


def _by_cell(blocks: Array, size: int) -> Array:
    return np.array(blocks.reshape(len(blocks), -1, size).T, np.float32, order="C")


def _dot(left: Array, right: Array) -> Array:
    return np.asarray(np.einsum("ij,ij->j", _flat(left), _flat(right))).reshape(left.shape[1:])


def _flat(values: Array) -> Array:
    """NumPy's loops are faster along one long axis than along two."""
    return values.reshape(len(values), -1)
