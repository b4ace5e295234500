"""What attention's two regimes share, as they take a tile of queries through its keys. `Orders` gives the layouts."""

from __future__ import annotations

import functools
from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from wavesmith.ir.attributes import to_attribute
from wavesmith.ir.lane.builder import MOST_REGISTERS
from wavesmith.ir.lane.value import F32, Value
from wavesmith.ir.tile.program import TileOp
from wavesmith.lowering.interleaving.loops import request
from wavesmith.lowering.to_lane import numbers, subnormals
from wavesmith.lowering.to_lane.attention.chunks import Source, by_lane
from wavesmith.lowering.to_lane.attention.pages import Pages
from wavesmith.lowering.to_lane.attention.softmax import LOWEST, Softmax
from wavesmith.lowering.to_lane.attention.steps import ByQuery, InLds, Steps, Words
from wavesmith.lowering.to_lane.attention.work import Query, Work
from wavesmith.lowering.to_lane.emitter import Emitter, Iteration, Registers, Segment
from wavesmith.planning.attention.tile import Tile
from wavesmith.targets.instruction import ranks

Results = list[tuple[Value, list[Value]]]
"""Groups of neighbouring head elements, each with the first one's column."""
Ended = list[tuple[list[Value], Value, Value]]
"""For each query, its weighted sums of the values, its largest score and the sum of its weights."""
SIDES = ("keys", "values")
Finish = Callable[[Query, Value, Value, Results], None]
"""A callback that stores a query's result, given its largest score, the sum of its weights and its weighted sums."""


@dataclass(frozen=True)
class Columns:
    """Says where in the head a query's sums belong: at the lane's `first` plus an offset each, in groups of `width`."""

    first: Value
    offsets: list[int]
    width: int


class Fused(Emitter):
    """Lowers attention's tile ops.

    The loop carries the accumulators, and each query's largest score and total weight.
    """

    def __init__(self, work: Work, tile: Tile, finish: Finish) -> None:
        lane, matrix, attention = work.lane, tile.matrix, work.attention
        self.work, self.tile, self.lane, self._finish = work, tile, lane, finish
        if tile.plan.registers:
            work.kernel.function.attributes[MOST_REGISTERS] = to_attribute(tile.plan.registers)
        given = attention.given
        self._pages = Pages(work, given.block_table) if given.block_table else None
        self.sources = [
            Source(work, self._pages, *each) for each in zip((given.k, given.v), attention.caches, strict=True)
        ]
        self.steps = Steps(lane, tile.orders, tile.row_steps, tile.lane_queries)
        self._softmax = Softmax(work, tile.orders, lane.lookup(ranks(tile.orders.line_of_lane), lane.id).named("part"))
        first = lane.wave // (tile.plan.slices * tile.plan.key_groups) * tile.wave_queries
        first += lane.lookup(matrix.weights.by_lane(matrix.weight_axis), lane.id)
        offsets = sorted(set(matrix.weights.by_element(matrix.weight_axis)))
        rows = (step * matrix.rows + offset for step in range(tile.row_steps) for offset in offsets)
        self.queries = [work.query(first + row) for row in rows][: tile.lane_queries]
        self._operands: list[list[Value]] = []
        self._gains: list[Value] = []

    @abstractmethod
    def _elements(self) -> tuple[int, list[list[int]]]:
        """Returns the length of the consecutive head elements of K that a lane holds, and their starts by part of k."""

    @abstractmethod
    def _columns(self) -> Columns: ...

    @abstractmethod
    def _load_cache(self, which: int, tile: Value, *, guarded: bool) -> object: ...

    @abstractmethod
    def _operands_of(self, cache: Any) -> Words | InLds:
        """Returns the MMA operands of a tile of K or V."""

    @property
    def iterations(self) -> Value:
        return self.work.edges + self.work.inner

    def segments(self, depth: int) -> list[Segment]:
        """The tiles at the edges of what the queries see come first, in a loop that masks and clamps."""
        work, plan = self.work, self.tile.plan
        is_reordered, follows = plan.interleave != "none", self.tile.pipelines_edges
        attributes = request(plan, depth, follows=follows) if depth else {}
        return [
            Segment("edge", work.edges, is_reordered=follows),
            Segment("iteration", work.inner, work.edges, False, attributes, is_reordered),
        ]

    def _first_key(self, op: TileOp, index: Iteration) -> Value:
        own = index.local + op.number("ahead")
        return self.work.tile(own) if index.segment.guarded else self.work.inner_tile(own)

    def initial(self, op: TileOp) -> Registers:
        if (name := op.require("name", str)) == "results":
            return Registers(name, self.steps.no_results(self.tile.breadth // self.tile.plan.slices))
        if name == "total":
            return Registers(name, list(map(self._first_total, self.queries, self._operands)))
        return Registers(name, [self.lane.constant({"top": LOWEST}[name], F32)] * len(self.queries))

    def load(self, op: TileOp, source: str, index: Iteration | None = None) -> object:
        if index is None:
            assert source == "queries"
            return self._load_queries()
        tile, guarded = self._first_key(op, index), index.segment.guarded
        if source != "mask":
            return self._load_cache(SIDES.index(source), tile, guarded=guarded)
        count = self.tile.plan.tile_n // self.tile.orders.parts
        return [self._softmax.mask(query, tile, count, guarded=guarded) for query in self.queries]

    def _load_queries(self) -> ByQuery:
        self._operands = [self._words(query) for query in self.queries]
        if self.steps.flushes:
            self._gains = [self._gain(words) for words in self._operands]
            self._operands = [
                subnormals.times(self.lane, *each) for each in zip(self._operands, self._gains, strict=True)
            ]
        return self._operands

    def mma(self, op: TileOp, own: ByQuery, cache: object, sums: Registers | None = None) -> ByQuery | Registers:
        """Multiplies probabilities by V into `sums`, or with no sums queries by K, which gives the scores."""
        if sums is not None:
            return Registers(sums.name, self.steps.results(own, self._operands_of(cache), sums.values))
        scores = self.steps.scores(own, self._operands_of(cache), self.tile.plan.tile_n)
        for each, gain in zip(scores, self._gains, strict=False):
            each[:] = [score * subnormals.inverse(gain) for score in each]
        return scores

    def softmax(
        self, op: TileOp, scores: ByQuery, tops: Registers, totals: Registers, index: Iteration, masks: ByQuery = ()
    ) -> tuple[ByQuery, Registers, Registers, list[Value]]:
        softmax, weighed = self._softmax, []
        for query, own, mask, top, total in zip(
            self.queries, scores, masks or [()] * len(scores), tops.values, totals.values, strict=True
        ):
            shaped = softmax.shaped(own, mask)
            seen = softmax.seen(shaped, query, self._first_key(op, index)) if index.segment.guarded else shaped
            weighed.append(softmax.weigh(seen, top, total))
        state = (
            Registers(tops.name, [each.top for each in weighed]),
            Registers(totals.name, [each.total for each in weighed]),
        )
        return [each.words for each in weighed], *state, [each.shrinkage for each in weighed]

    def scale(self, op: TileOp, results: Registers, by: Sequence[Value]) -> Registers:
        scaled = functools.partial(self.steps.scaled, results.values, by)
        if self.tile.plan.rescale == "eager":
            return Registers(results.name, scaled())
        has_risen = functools.reduce(Value.__or__, (each.compare("!=", 1) for each in by)).named("has_risen")
        sums = self.lane.seldom(self.lane.in_any_lane(has_risen), scaled, results.values, "rescaled", out_of_line=True)
        return Registers(results.name, sums)

    def normalize(self, op: TileOp, results: Registers, tops: Registers, totals: Registers) -> Ended:
        """Totals each query's weights. The store divides by them, since with split keys the next launch must."""
        own = map(self._pages.spoil, self.queries, totals.values) if self._pages else totals.values
        whole = [self._softmax.over_parts(total, Value.__add__) for total in own]
        return list(zip(self.steps.by_query(results.values), tops.values, whole, strict=True))

    def store(self, op: TileOp, ended: Ended, work: object) -> None:
        columns = self._columns()
        for query, (own, top, total) in zip(self.queries, ended, strict=True):
            at = dict(zip(columns.offsets, own, strict=True))
            firsts = (first for first in sorted(at)[:: columns.width] if first < self.work.attention.head_size)
            with self.lane.when(query.exists):
                groups = [(columns.first + first, [at[first + n] for n in range(columns.width)]) for first in firsts]
                self._finish(query, top, total, groups)

    def _gain(self, words: Sequence[Value]) -> Value:
        return subnormals.gain_for(self._softmax.over_parts(subnormals.sum_of_squares(self.lane, words), Value.__add__))

    def _first_total(self, query: Query, words: Sequence[Value]) -> Value:
        """Returns zero, or NaN if the query holds an infinity, which could otherwise pass for a full mask."""
        lane, operand, zero = self.lane, self.work.attention.operand, self.lane.constant(0, F32)
        if lane.target.has(f"dot_{operand}"):
            tested = functools.reduce(lambda rest, word: lane.dot(operand, word, lane.constant(0), rest), words, zero)
        else:
            tested = numbers.nan_unless_finite(zero, *numbers.widen(words, operand))
        return (query.first_key < query.end_key).select(tested.named("nan_or_zero"), zero)

    def _words(self, query: Query) -> list[Value]:
        """Loads the lane's part of a query, with zeros past the end of the head."""
        work, size, (length, runs) = self.work, self.work.attention.head_size, self._elements()
        row = work.at(work.attention.given.q, work.batch, query.head, query.place)
        own, words = self.lane.lookup(ranks(self.tile.matrix.weights.by_lane("k")), self.lane.id), []
        for starts in runs:
            varying, fixed = by_lane(self.lane, [min(start, size - length) // length for start in starts], own)
            loaded = row.at(varying, 2 * length).plus(fixed * 2 * length).read(2 * length)
            inside = sum(start < size for start in starts)
            words += loaded if inside == len(starts) else [(own < inside).select(word, 0) for word in loaded]
        return [word.named("query") for word in words]
