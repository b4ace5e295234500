"""Rounds arrays of values to a format's levels: evenly spaced ones, a table, or a codebook of vectors."""

from __future__ import annotations

from dataclasses import replace
from typing import Protocol

import numpy as np

from wavesmith.formats.encoding.form import Form
from wavesmith.formats.encoding.quantizers import tabulated
from wavesmith.formats.unpack.levels import OCTET, Vectors
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.runtime.views import Array

_BINS = 4096
# This many distances are computed at once, which keeps them in the cache.
_DISTANCES = 1 << 17
_MOST_PATTERNS_TRIED = 16


class Rounder(Protocol):
    """Its arrays are [a cell's elements, cells]. It may overwrite `wanted`."""

    values: Array
    """The distinct levels, in rising order."""

    def nearest(self, wanted: Array, weights: Array | None) -> Array: ...

    def codes(self, wanted: Array, weights: Array | None) -> Array: ...


def rounder_of(form: Form) -> tuple[Rounder, float]:
    """Returns a rounder, and the factor that turns its levels into the form's."""
    if isinstance(form.levels, Vectors):
        if form.rest and form.levels.sign_bits:
            raise IrregularError("it adds a constant to vectors after their signs")
        return VectorRounder(replace(form.levels, entries=form.levels.entries * form.unit + form.rest)), 1.0
    table = tabulated(form.levels)
    levels = np.array(table.sorted) * form.unit + form.rest
    order = np.argsort(levels)
    levels, codes = levels[order], np.array(table.codes, np.uint8)[order]
    steps = np.diff(levels)
    if np.allclose(steps, steps[0], rtol=1e-6, atol=0):
        return EvenRounder(levels[0] / steps[0], codes), steps[0]
    return TableRounder(levels / (largest := np.abs(levels).max()), codes), largest


class EvenRounder:
    def __init__(self, first: float, codes: Array) -> None:
        self.values, self._codes = first + np.arange(len(codes)), codes
        self._fraction, self._ends = np.float32(first - round(first)), self.values[[0, -1]].astype(np.float32)

    def nearest(self, wanted: Array, weights: Array | None) -> Array:
        if self._fraction:
            wanted -= self._fraction
        np.rint(wanted, out=wanted)
        if self._fraction:
            wanted += self._fraction
        wanted.clip(*self._ends, out=wanted)
        return wanted

    def codes(self, wanted: Array, weights: Array | None) -> Array:
        ranks = (self.nearest(wanted, weights) - (self._ends[0] - np.float32(0.5))).astype(np.uint8)
        is_in_order = (self._codes == np.arange(len(self._codes))).all()
        return np.asarray(ranks if is_in_order else self._codes.take(ranks, mode="clip"))


class TableRounder:
    """The levels lie within 1 of zero. A search looks a value's level up by its bin, which is nearly always right."""

    def __init__(self, levels: Array, codes: Array) -> None:
        self.values, self._codes, self._levels = levels, codes, levels.astype(np.float32)
        self._edges = np.append((levels[1:] + levels[:-1]) / 2, np.inf).astype(np.float32)
        starts = np.arange(2 * _BINS + 1) / _BINS - 1
        self._first_ranks = np.searchsorted(self._edges, starts).astype(np.uint8)
        self._by_bin = self._levels[np.searchsorted(self._edges, starts + 0.5 / _BINS)]
        self._has_bins = np.diff(levels).min() > 8 / _BINS

    def nearest(self, wanted: Array, weights: Array | None) -> Array:
        if self._has_bins:
            return self._by_bin.take(self._bins(wanted), mode="clip", out=wanted)
        return self._levels[np.searchsorted(self._edges, wanted)]

    def codes(self, wanted: Array, weights: Array | None) -> Array:
        if not self._has_bins:
            return self._codes.take(np.searchsorted(self._edges, wanted), mode="clip")
        ranks = self._first_ranks.take(self._bins(wanted.copy()), mode="clip")
        return self._codes.take(ranks + (wanted > self._edges.take(ranks)), mode="clip")

    def _bins(self, wanted: Array) -> Array:
        wanted *= _BINS
        wanted += _BINS
        return wanted.clip(0, 2 * _BINS, out=wanted).astype(np.intp)


class VectorRounder:
    """Measures every vector's distance from every entry, as one matrix product."""

    def __init__(self, vectors: Vectors) -> None:
        self._entries, self._index_bits = vectors.entries.astype(np.float32), vectors.index_bits
        self._signs = (1 - 2 * vectors.negated).astype(np.float32)
        self.values = np.unique(vectors.entries[..., None] * np.unique(self._signs))
        self.spread = float(np.sqrt(np.square(vectors.entries).mean()))
        """The root of the mean square of the entries."""

    def nearest(self, wanted: Array, weights: Array | None) -> Array:
        indices, signs = self._search(wanted, weights)
        return _as_cells(self._octets(indices, signs), wanted.shape)

    def codes(self, wanted: Array, weights: Array | None) -> Array:
        indices, signs = self._search(wanted, weights)
        codes = (indices | signs[:, None] << self._index_bits).astype(np.uint32)
        return _as_cells(codes.repeat(self._entries.shape[1], axis=1), wanted.shape)

    def _octets(self, indices: Array, signs: Array) -> Array:
        return np.asarray(self._entries.take(indices, axis=0).reshape(-1, OCTET) * self._signs.take(signs, axis=0))

    def _search(self, cells: Array, by_cell: Array | None) -> tuple[Array, Array]:
        """Returns the indices of each octet's vectors, and its sign bits."""
        wanted, weights = _as_octets(cells), None if by_cell is None else _as_octets(by_cell)
        pull = wanted if weights is None else wanted * weights
        if len(self._signs) == 1:
            return _nearest(wanted, weights, self._entries), np.zeros(len(wanted), np.intp)
        if len(self._signs) <= _MOST_PATTERNS_TRIED:
            tried = np.array([_nearest(wanted * each, weights, self._entries) for each in self._signs])
            misses = self._entries[tried].reshape(len(tried), -1, OCTET) * self._signs[:, None] - wanted
            signs = (misses * misses * (1 if weights is None else weights)).sum(axis=2).argmin(axis=0)
            return tried[signs, np.arange(len(signs))], signs
        if self._entries.min() < 0:
            indices = _nearest(np.abs(wanted), weights, np.abs(self._entries))
            return indices, _best(pull * self._entries[indices].reshape(-1, OCTET), self._signs)
        # Where not every pattern of signs exists, a wrong sign costs in proportion to the level that the value gets.
        signs = _best(pull * np.maximum(np.abs(wanted), self._entries.min()), self._signs)
        return _nearest(wanted * self._signs.take(signs, axis=0), weights, self._entries), signs


def _nearest(octets: Array, weights: Array | None, entries: Array) -> Array:
    vectors, squares = octets.reshape(-1, entries.shape[1]), -0.5 * np.square(entries)
    if weights is None:
        own, squares = np.ones((len(vectors), 1), np.float32), squares.sum(axis=1, keepdims=True)
    else:
        vectors = vectors * (own := weights.reshape(vectors.shape))
    return _best(np.hstack([vectors, own]), np.hstack([entries, squares])).reshape(len(octets), -1)


def _best(rows: Array, choices: Array) -> Array:
    """Returns for each row the choice that has the greatest product with it."""
    step, columns = max(_DISTANCES // len(choices), 1), np.ascontiguousarray(choices.T)
    return np.concatenate([(rows[at : at + step] @ columns).argmax(axis=1) for at in range(0, len(rows), step)])


def _as_octets(cells: Array) -> Array:
    return np.ascontiguousarray(cells.reshape(len(cells), -1).T).reshape(-1, OCTET)


def _as_cells(octets: Array, shape: tuple[int, ...]) -> Array:
    return np.ascontiguousarray(octets.reshape(-1, shape[0]).T).reshape(shape)
