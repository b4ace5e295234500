"""Attention's two matmuls in an iteration: queries with keys, and probabilities with values."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from mlir import ir

from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import F32, Value
from wavesmith.lowering.to_lane import subnormals
from wavesmith.planning.attention.layouts import PANEL_BYTES, Orders, Staged
from wavesmith.targets.instruction import ranks

ByQuery = Sequence[Sequence[Value]]
"""For each of a lane's queries, the words of its operand along k, or its sums along the line."""
Words = Callable[[int, int], Value]
"""Takes an MMA's index along the line and an even element along k, and gives the lane's word of K or V there."""


@dataclass(frozen=True)
class InLds:
    """A tile that a warpgroup MMA reads from LDS itself."""

    pointer: Value
    staged: Staged


def _entry(values: ByQuery, query: int, rank: int, otherwise: Value) -> Value:
    return values[query][rank] if query < len(values) else otherwise


@dataclass(frozen=True)
class Steps:
    """Issues the MMAs. Accumulators are in a flat list: by step of queries, and then along the line.

    A lane may have one query where an MMA gives it several rows. In the matmul with K, the other rows are then empty.
    In that with V, each row serves an MMA of its own and is zero in the others, so that those MMAs share registers.
    """

    lane: Lane
    orders: Orders
    row_steps: int
    queries: int

    @property
    def _folds(self) -> int:
        return self.row_steps * self.orders.matrix.rows_per_lane // self.queries

    @property
    def flushes(self) -> bool:
        """Whether the MMA flushes subnormal values of K and V to zero, so that a second MMA must add them."""
        return self.orders.matrix.flushes and self.orders.matrix.operand == "f16"

    def no_results(self, lines: int) -> list[Value]:
        return self._zeros(lines // self._folds)

    def _zeros(self, lines: int) -> list[Value]:
        matrix = self.orders.matrix
        steps, size = lines // matrix.tokens, matrix.accumulator.elements
        steps, size = (1, steps * size) if matrix.waves > 1 else (steps, size)
        return [self.lane.constant(0, F32.times(size))] * (self.row_steps * steps)

    def _places(self, sums: Sequence[Value], folds: int) -> list[tuple[int, int]]:
        """Returns, for each entry of the accumulators, its query and its rank among that query's entries."""
        matrix, layout, width = self.orders.matrix, self.orders.matrix.accumulator, len(self.orders.lines_of_elements)
        rows, lines = (ranks(layout.by_element(axis)) for axis in (matrix.weight_axis, matrix.token_axis))
        steps = sum(each.type.length for each in sums) // layout.elements // self.row_steps
        return [
            ((row_step * matrix.rows_per_lane + row) // folds, (step * folds + row % folds) * width + line)
            for row_step in range(self.row_steps)
            for step in range(steps)
            for row, line in zip(rows, lines, strict=True)
        ]

    def _by_query(self, sums: Sequence[Value], folds: int) -> list[list[Value]]:
        entries = zip(self._places(sums, folds), (entry for each in sums for entry in each.entries()), strict=True)
        ordered = sorted(entries, key=lambda pair: pair[0])
        return [[entry for (own, _), entry in ordered if own == query] for query in range(self.queries)]

    def by_query(self, results: Sequence[Value]) -> list[list[Value]]:
        return self._by_query(results, self._folds)

    def operand(self, words: ByQuery) -> list[Value]:
        """Arranges the words of a wave with one step of queries as a warpgroup MMA takes them."""
        return [word for (step,) in self._operands(words) for word in step]

    def scaled(self, results: Sequence[Value], factors: Sequence[Value]) -> list[Value]:
        queries = (query for query, _ in self._places(results, self._folds))
        return [self.lane.vector([entry * factors[next(queries)] for entry in each.entries()]) for each in results]

    def scores(self, queries: ByQuery, keys: Words | InLds, count: int, start: ByQuery = ()) -> list[list[Value]]:
        """Computes each query's scores, plus `start` if that is given.

        Keys are finished a step at a time, so that the maxima overlap later MMAs.
        """
        matrix, sums = self.orders.matrix, self._zeros(count)
        if start:
            places = iter(self._places(sums, 1))
            sums = [self.lane.vector([_entry(start, *next(places), each) for each in own.entries()]) for own in sums]
        if isinstance(keys, InLds):
            offsets = [keys.staged.offset(first) for first in range(0, keys.staged.size, matrix.k)]
            return self._by_query(self._together(queries, keys, offsets, sums, transposed=False), 1)
        operands = self._operands(queries)
        for step, k_step in itertools.product(range(count // matrix.tokens), range(len(operands))):
            self._step(operands[k_step], self._words(keys, step, k_step), sums, step)
        return self._by_query(sums, 1)

    def results(self, weights: ByQuery, values: Words | InLds, sums: Sequence[Value]) -> list[Value]:
        """Adds the weighted values to `sums`. The first keys go first, to free their probabilities' registers early."""
        matrix, folds = self.orders.matrix, self._folds
        if isinstance(values, InLds):
            offsets = [first * PANEL_BYTES for first in range(0, values.staged.keys, matrix.k)]
            return self._together(weights, values, offsets, sums, transposed=True)
        sums, weights = list(sums), self.traded(weights)
        operands = [self._operands(weights, row) for row in range(folds)]
        for k_step, step in itertools.product(range(len(operands[0])), range(len(sums) * folds // self.row_steps)):
            self._step(operands[step % folds][k_step], self._words(values, step, k_step), sums, step // folds)
        return sums

    def traded(self, weights: ByQuery) -> ByQuery:
        """Where both halves of a wave need the whole operand, alternates the lower half's words with the upper's."""
        if not self.orders.matrix.repeat_distance:
            return weights
        size = self.orders.run // 2
        forms = [f"{half}_{self.orders.matrix.repeat_distance}" for half in ("lower", "upper")]
        runs = ([words[first : first + size] for first in range(0, len(words), size)] for words in weights)
        return [[self.lane.exchange(word, form) for run in each for form in forms for word in run] for each in runs]

    def _operands(self, words: ByQuery, row: int = 0) -> list[list[list[Value]]]:
        """Arranges MMA operands by step along k and by step of queries. A lone query goes in the given row."""
        matrix = self.orders.matrix
        empty = [self.lane.constant(0)] * len(words[0])
        words = [*[empty] * row, *words, *[empty] * (self._folds - 1 - row)]
        return [
            [
                [words[first_row + row][first + k // 2] for row, k in matrix.weight_sources[::2]]
                for first_row in range(0, len(words), matrix.rows_per_lane)
            ]
            for first in range(0, len(words[0]), matrix.k_per_lane // 2)
        ]

    def _words(self, other: Words, step: int, k_step: int) -> list[Value]:
        size = self.orders.matrix.k_per_lane
        return [other(step, element) for element in range(k_step * size, (k_step + 1) * size, 2)]

    def _step(self, operands: ByQuery, words: Sequence[Value], sums: list[Value], step: int) -> None:
        for at, own in zip(range(step, len(sums), len(sums) // self.row_steps), operands, strict=True):
            sums[at] = self.lane.mma(self.orders.matrix, own, words, sums[at]).named("sums")
            if self.flushes:
                # The queries and the probabilities have a gain, so they can give up the one that K or V takes here.
                less = subnormals.times(self.lane, own, 1 / subnormals.FULL_GAIN)
                rest = subnormals.flushed_part(self.lane, words)
                sums[at] = self.lane.mma(self.orders.matrix, less, rest, sums[at]).named("sums")

    def _together(
        self, words: ByQuery, tile: InLds, offsets: list[int], sums: Sequence[Value], *, transposed: bool
    ) -> list[Value]:
        lane, operands, results = self.lane, self._operands(words), []
        attributes = {
            "form": self.orders.matrix.name,
            "steps": ir.DenseI32ArrayAttr.get(offsets),
            "panel": tile.staged.keys * PANEL_BYTES,
            "transposed": int(transposed),
        }
        for row_step, total in enumerate(sums):
            a = lane.vector([word for step in operands for word in step[row_step]])
            given = a, tile.pointer, *[total] * transposed
            in_flight = lane.effect("lane.warpgroup_mma", total.type, *given, **attributes)
            results.append(lane.effect("lane.warpgroup_result", total.type, in_flight, pending=0))
        return results
