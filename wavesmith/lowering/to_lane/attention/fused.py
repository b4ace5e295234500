"""What attention's two regimes share, as they take a tile of queries through its keys. `Orders` gives the layouts."""

from __future__ import annotations

import functools
from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from wavesmith.ir.attributes import to_attribute
from wavesmith.ir.lane.builder import MOST_REGISTERS
from wavesmith.ir.lane.value import F32, I32, Value
from wavesmith.ir.tile.program import TileOp
from wavesmith.lowering.interleaving.loops import request
from wavesmith.lowering.to_lane import numbers, subnormals
from wavesmith.lowering.to_lane.attention.alibi import Alibi
from wavesmith.lowering.to_lane.attention.chunks import Source
from wavesmith.lowering.to_lane.attention.ending import Ending
from wavesmith.lowering.to_lane.attention.pages import BlockTable
from wavesmith.lowering.to_lane.attention.queries import Operand, QueryLoader
from wavesmith.lowering.to_lane.attention.softmax import LOWEST, Logits, Softmax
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
        lane, attention = work.lane, work.attention
        self.work, self.tile, self.lane, self._finish = work, tile, lane, finish
        if tile.plan.registers:
            work.kernel.function.attributes[MOST_REGISTERS] = to_attribute(tile.plan.registers)
        given = attention.given
        self._pages = BlockTable.of(work)
        self.sources = [
            Source(work, self._pages, *each)
            for each in zip((given.k, given.v), attention.caches, attention.head_sizes, strict=True)
        ]
        self.steps = Steps(lane, tile.orders, tile.row_steps, tile.lane_queries)
        self._softmax = Softmax(work, tile.orders, lane.lookup(ranks(tile.orders.line_of_lane), lane.id).named("part"))
        self.queries = self._queries_of(lane.id)
        self._operands = [Operand([])] * len(self.queries)
        self._sinks: list[Value] = []
        slopes = given.alibi
        self._alibis = [Alibi(self._softmax, tile, slopes, query) if slopes else None for query in self.queries]

    def _queries_of(self, lane_id: Value) -> list[Query]:
        lane, tile, matrix = self.lane, self.tile, self.tile.matrix
        team = tile.plan.slices * tile.plan.key_groups
        # The waves that issue one MMA together have different queries, and so are in the same slice.
        first = (lane.wave % matrix.waves if tile.is_async and team > 1 else lane.wave // team) * tile.wave_queries
        first += lane.lookup(matrix.weights.by_lane(matrix.weight_axis), lane_id)
        offsets = sorted(set(matrix.weights.by_element(matrix.weight_axis)))
        rows = (step * matrix.rows + offset for step in range(tile.row_steps) for offset in offsets)
        return [self.work.query(first + row) for row in rows][: tile.lane_queries]

    @abstractmethod
    def _elements(self) -> tuple[int, list[list[int]]]:
        """Returns the length of the consecutive head elements of K that a lane holds, and their starts by sharer."""

    @property
    def _loader(self) -> QueryLoader:
        sharer = self.lane.lookup(ranks(self.tile.matrix.weights.by_lane("k")), self.lane.id)
        sharer += self.work.slice * self.tile.orders.k_parts if self.tile.depth_slices > 1 else 0
        return QueryLoader(self._softmax, *self._elements(), sharer)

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
        if work.chosen:
            return [
                Segment("edge", work.edges, attributes=request(plan, depth) if depth else {}, is_reordered=is_reordered)
            ]
        return [
            Segment("edge", work.edges, is_reordered=follows),
            Segment("iteration", work.inner, work.edges, False, attributes, is_reordered),
        ]

    def begin(self, iteration: Iteration) -> None:
        """Decode would notice the latency of loading the sinks at its end, which is where LLVM moves an unused load."""
        for sink in self._sinks if iteration.segment.guarded else ():
            self.lane.optimization_barrier(sink)

    def _first_key(self, op: TileOp, index: Iteration) -> Value:
        own = index.local + op.number("ahead")
        return self.work.tile(own) if index.segment.guarded else self.work.inner_tile(own)

    def initial(self, op: TileOp) -> Registers:
        if (name := op.require("name", str)) == "results":
            return Registers(name, self.steps.no_results(self.tile.breadth // self.tile.plan.slices))
        if name == "total" and not self._tests_last:
            return Registers(name, self._tests())
        return Registers(name, [self.lane.constant({"top": LOWEST, "total": 0}[name], F32)] * len(self.queries))

    @property
    def _tests_last(self) -> bool:
        """Whether `_tests` come after the loop. A slope is then loaded with its query, and neither is awaited early."""
        return bool(self.work.attention.types.alibi)

    def _tests(self) -> list[Value]:
        return [self._first_total(query, each.words) for query, each in zip(self.queries, self._operands, strict=True)]

    def load(self, op: TileOp, source: str, index: Iteration | None = None) -> object:
        if index is None:
            assert source == "queries"
            return self._load_queries()
        tile, guarded = self._first_key(op, index), index.segment.guarded
        if source != "mask":
            return self._load_cache(SIDES.index(source), tile, guarded=guarded)
        return self._softmax.mask(self.queries, tile) if guarded else ()

    def _load_queries(self) -> ByQuery:
        loader = self._loader
        stored = [loader.stored(query) for query in self.queries]
        if self.work.attention.has_few_queries:
            ending = Ending(self.work.kernel, self.work.attention, self.work.buffers)
            self._sinks = list(filter(None, (ending.sink(query.head) for query in self.queries)))
        self._operands = [loader.operand(words, flushes=self.steps.flushes) for words in stored]
        return [each.words for each in self._operands]

    def mma(self, op: TileOp, own: ByQuery, cache: object, sums: Registers | None = None) -> ByQuery | Registers:
        """Multiplies probabilities by V into `sums`, or with no sums queries by K, which gives the scores."""
        if sums is not None:
            return Registers(sums.name, self.steps.results(own, self._operands_of(cache), sums.values))
        pairs = zip(self._alibis, self._operands, strict=True)
        ramps = [alibi.ramp(operand.gain) for alibi, operand in pairs if alibi and self.tile.ramp]
        scores = self.steps.scores(own, self._operands_of(cache), self.tile.plan.tile_n, ramps)
        for each, operand in zip(scores, self._operands, strict=True):
            if operand.gain and not self._defers_loss:
                each[:] = [score * subnormals.inverse(operand.gain) for score in each]
        return scores

    @property
    def _defers_loss(self) -> bool:
        """Whether the softmax undoes a query's gain along with its scale. Slices of a query differ in their gains."""
        return self.work.attention.narrows_queries and self.tile.depth_slices == 1

    def _logits(
        self, op: TileOp, index: Iteration, number: int, scores: Sequence[Value], mask: Sequence[Value]
    ) -> Logits:
        softmax, alibi, chosen = self._softmax, self._alibis[number], self.work.chosen
        gain = self._operands[number].gain if self._defers_loss else None
        logits = softmax.shaped(scores, gain and subnormals.inverse(gain), mask)
        if alibi and chosen:
            keys = [chosen.key(entry)[0] for entry in softmax.keys(self._first_key(op, index))]
            logits = alibi.at_keys(logits, gain, keys)
        elif alibi:
            logits = alibi.in_tile(logits, gain, self._first_key(op, index))
        if not index.segment.guarded:
            return logits
        return replace(logits, values=softmax.seen(logits.values, self.queries[number], self._first_key(op, index)))

    def softmax(
        self, op: TileOp, scores: ByQuery, tops: Registers, totals: Registers, index: Iteration, masks: ByQuery = ()
    ) -> tuple[ByQuery, Registers, Registers, list[Value]]:
        by_query = zip(scores, masks or [()] * len(scores), tops.values, totals.values, strict=True)
        weighed = [
            self._softmax.weigh(self._logits(op, index, number, own, mask), top, total)
            for number, (own, mask, top, total) in enumerate(by_query)
        ]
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
        own: Iterable[Value] = map(Value.__add__, totals.values, self._tests()) if self._tests_last else totals.values
        own = map(self._pages.spoil, self.queries, own) if self._pages else own
        whole = [self._softmax.over_parts(total, Value.__add__) for total in own]
        highest = [alibi.completed(top) if alibi else top for alibi, top in zip(self._alibis, tops.values, strict=True)]
        return list(zip(self.steps.by_query(results.values), highest, whole, strict=True))

    def store(self, op: TileOp, ended: Ended, work: object) -> None:
        columns, queries, types = self._columns(), self.queries, self.work.attention.types
        if self.tile.pipelines_edges and (types.mask or types.alibi):
            # That loop has no register to spare, so the queries' places are computed again and not kept.
            queries = self._queries_of(self.lane.optimization_barrier(self.lane.id.bitcast(F32)).bitcast(I32))
        for query, (own, top, total) in zip(queries, ended, strict=True):
            at = dict(zip(columns.offsets, own, strict=True))
            firsts = (first for first in sorted(at)[:: columns.width] if first < self.work.attention.value_size)
            with self.lane.when(query.exists):
                groups = [(columns.first + first, [at[first + n] for n in range(columns.width)]) for first in firsts]
                self._finish(query, top, total, groups)

    def _first_total(self, query: Query, words: Sequence[Value]) -> Value:
        """Returns zero, or NaN if the query or its slope is not finite, which could pass for a full mask."""
        tested = self._loader.nan_or_zero(words)
        if slopes := self.work.attention.given.alibi:
            tested = numbers.nan_unless_finite(tested, self.work.of_head(slopes, query.head))
        sees_any = self.work.chosen.has_any if self.work.chosen else query.first_key < query.end_key
        return sees_any.select(tested, 0)
