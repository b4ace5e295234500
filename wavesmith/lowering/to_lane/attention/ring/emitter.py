"""Lowers the tile ops of warp-specialized attention. Both matmuls are async, and the first reads Q from LDS too."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import Any

from mlir import ir

from wavesmith.ir.lane.value import F32, Value
from wavesmith.ir.tile.program import TileOp
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.attention.fused import SIDES, Ended, Finish
from wavesmith.lowering.to_lane.attention.ring.producer import Producer
from wavesmith.lowering.to_lane.attention.ring.ramp import start_ramp
from wavesmith.lowering.to_lane.attention.staged import ThroughLds
from wavesmith.lowering.to_lane.attention.steps import ByQuery
from wavesmith.lowering.to_lane.attention.work import Query, Work
from wavesmith.lowering.to_lane.emitter import Iteration, Registers, Segment, Stage
from wavesmith.planning.attention.layouts import PANEL_BYTES
from wavesmith.planning.attention.ring import RingTile


class RingAttention(ThroughLds):
    """Every work item has at least one iteration, so that the first can be peeled."""

    def __init__(self, work: Work, tile: RingTile, finish: Finish, maps: Mapping[str, Value]) -> None:
        super().__init__(work, tile, finish)
        self._ring, self._producer = tile, Producer(work, tile, maps)
        self._group = self.lane.exchange(self.lane.wave, "first") // tile.matrix.waves

    @property
    def iterations(self) -> Value:
        return iterations_of(self.work)

    def segments(self, depth: int) -> list[Segment]:
        edges = self.iterations - self.work.inner
        return [Segment("edge", edges), Segment("iteration", self.work.inner, edges, guarded=False)]

    def _first_key(self, op: TileOp, index: Iteration) -> Value:
        return self.work.tile(index.number)

    def begin(self, iteration: Iteration) -> None:
        """A whole wave looks a masked tile up, even where only one of its lanes then asks TMA for it."""
        if self.work.attention.types.mask:
            self.work.tile(iteration.number)

    def copy(self, op: TileOp, source: str, index: Iteration, to: Stage, mbarrier: Stage | None = None) -> None:
        if source == "queries":
            self._producer.copy_queries(to.address)
        elif mbarrier:
            self._producer.load_cache(source, self._first_key(op, index), to.address, mbarrier.address)
        else:
            own, guarded = self.sources[SIDES.index(source)], index.segment.guarded
            self._producer.copy_cache(own, self._first_key(op, index), to.address, guarded=guarded)

    def initial(self, op: TileOp) -> Registers:
        if op.require("name", str) == "total" and not self.work.attention.narrows_queries:
            return Registers("total", [self.lane.constant(0, F32)] * len(self.queries))
        return super().initial(op)

    @property
    def _tests_last(self) -> bool:
        return False

    def mma(self, op: TileOp, own: Any, cache: Any, sums: Registers | None = None) -> Registers:
        """Starts the matmul of probabilities and V into `sums`, or with no sums that of the queries and K."""
        lane, matrix, plan = self.lane, self.tile.matrix, self.tile.plan
        attributes: dict[str, Any] = {"form": matrix.name, "panel": plan.tile_n * PANEL_BYTES}
        if sums is None:
            return Registers("scores", [self._scores(own, cache, attributes)])
        attributes["steps"] = ir.DenseI32ArrayAttr.get([key * PANEL_BYTES for key in range(0, plan.tile_n, matrix.k)])
        # These values start a panel, so each earlier column has all its keys' bytes before them.
        first = self._first_column + (self.work.attention.latent_start or 0)
        (total,), given = sums.values, (lane.vector(own.values), cache.address.at(first, 2 * plan.tile_n).pointer)
        started = lane.effect("lane.warpgroup_mma", total.type, *given, total, transposed=1, **attributes)
        return Registers(sums.name, [started])

    def _scores(self, own: Stage | ByQuery, keys: Stage, attributes: dict[str, Any]) -> Value:
        lane, matrix, plan = self.lane, self.tile.matrix, self.tile.plan
        places = [divmod(2 * first, PANEL_BYTES) for first in range(0, self.tile.depth, matrix.k)]

        def steps(rows: int) -> Any:
            return ir.DenseI32ArrayAttr.get([panel * rows * PANEL_BYTES + at for panel, at in places])

        attributes["steps"] = steps(plan.tile_n)
        if isinstance(own, Stage):
            attributes["a_steps"] = steps(plan.tile_m)
            queries = own.address.at(self._group, matrix.waves * matrix.rows * (plan.slices == 1) * PANEL_BYTES).pointer
        else:
            queries = lane.vector(self.steps.operand(own))
        type, given = F32.times(matrix.rows * plan.tile_n // lane.wave_size), (queries, keys.address.pointer)
        return lane.effect("lane.warpgroup_mma", type, *given, *self._ramp(), transposed=0, **attributes)

    def _ramp(self) -> list[Value]:
        """Starts the sums that the scores are added to, if there are any."""
        pairs = zip(self._alibis, self._operands, strict=True)
        slopes = [alibi.step(operand.gain) for alibi, operand in pairs if alibi and self._ring.ramp]
        return [start_ramp(self.steps, self._ring, slopes)] if slopes else []

    @property
    def _first_column(self) -> Value:
        """The start of this group's slice of V's head."""
        slices = self.tile.plan.slices
        return self._group % slices * (self.tile.breadth // slices)

    def softmax(  # type: ignore[override]
        self, op: TileOp, scores: Registers, tops: Registers, totals: Registers, index: Iteration, masks: ByQuery = ()
    ) -> tuple[ByQuery, Registers, Registers, list[Value]]:
        return super().softmax(op, self.steps.by_query(scores.values), tops, totals, index, masks)

    def narrow(self, op: TileOp, weights: ByQuery) -> Registers:
        words = [numbers.narrow(self.lane, own, self.work.attention.operand) for own in weights]
        return Registers("weights", self.steps.operand(words))

    def normalize(self, op: TileOp, results: Registers, tops: Registers, totals: Registers) -> Ended:
        """A query that holds an infinity can pass for one that is fully masked, so only such a one is tested."""
        if self.work.attention.narrows_queries:
            return super().normalize(op, results, tops, totals)
        own = [
            self.lane.seldom(self._is_suspect(query, total), functools.partial(self._tested, query), [total], "total")[
                0
            ]
            for query, total in zip(self.queries, totals.values, strict=True)
        ]
        return super().normalize(op, results, tops, Registers(totals.name, own))

    def _is_suspect(self, query: Query, total: Value) -> Value:
        has_keys = (
            query.first_key < query.end_key if self.work.attention.types.mask else self.work.edges + self.work.inner > 0
        )
        return self._softmax.over_parts(total, Value.__add__).compare("==", 0) & has_keys

    def _tested(self, query: Query) -> list[Value]:
        return [self._first_total(query, self._loader.stored(query))]

    def store(self, op: TileOp, ended: Ended, work: object) -> None:
        """Neighbouring lanes first trade their sums, so that the lanes of a query store whole sectors of memory."""
        lane, width, step = self.lane, self.tile.orders.result_width, self.tile.matrix.tokens
        size, part = self.work.attention.value_size, lane.id % self.tile.orders.parts
        if size % (2 * step):
            return super().store(op, ended, work)
        first = part % 2 * step + part // 2 * (2 * width) + self._first_column
        for query, (own, top, total) in zip(self.queries, ended, strict=True):
            groups = [
                self._traded(own[at : at + width], own[at + width :][:width]) for at in range(0, len(own), 2 * width)
            ]
            with lane.when(query.exists):
                self._finish(query, top, total, [(first + 2 * step * at, each) for at, each in enumerate(groups)])
        return None

    def _traded(self, low: Sequence[Value], high: Sequence[Value]) -> list[Value]:
        """Of two lanes, the first gets both lanes' `low` and the second their `high`."""
        is_first = (self.lane.id & 1).compare("==", 0)
        others = [self.lane.across(is_first.select(b, a), 1) for a, b in zip(low, high, strict=True)]
        return [
            *(is_first.select(own, other) for own, other in zip(low, others, strict=True)),
            *(is_first.select(other, own) for own, other in zip(high, others, strict=True)),
        ]


def iterations_of(work: Work) -> Value:
    return (work.edges + work.inner).at_least(1).named("iterations")
