"""Lowers an attention launch. With split keys (split-KV), a second kernel combines the parts in a fixed order."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from wavesmith.ir.graph.module import Tensor, error_at
from wavesmith.ir.lane.value import I1, I32, Value
from wavesmith.ir.tile.program import Schedule
from wavesmith.lowering.to_lane.attention.direct import Direct
from wavesmith.lowering.to_lane.attention.ending import Ending
from wavesmith.lowering.to_lane.attention.fused import SIDES, Finish, Results
from wavesmith.lowering.to_lane.attention.mask_summary import MaskSummary
from wavesmith.lowering.to_lane.attention.parts import HEADER_BYTES, combine, part_at, parts_of
from wavesmith.lowering.to_lane.attention.ring.emitter import RingAttention, iterations_of
from wavesmith.lowering.to_lane.attention.ring.items import PersistentWork, rounds
from wavesmith.lowering.to_lane.attention.ring.ramp import write_table
from wavesmith.lowering.to_lane.attention.staged import ThroughLds
from wavesmith.lowering.to_lane.attention.work import Query, Work, workgroups
from wavesmith.lowering.to_lane.emitter import Workgroup, WorkItem
from wavesmith.lowering.to_lane.kernel import Buffer, Kernel, Lowered
from wavesmith.lowering.to_lane.maps.elementwise import Elementwise
from wavesmith.lowering.to_lane.synchronization import Synchronization
from wavesmith.planning.attention.layouts import PANEL_BYTES
from wavesmith.planning.attention.ring import RingTile
from wavesmith.planning.attention.tile import Tile
from wavesmith.planning.attention.view import Attention
from wavesmith.planning.checks import checked_tile
from wavesmith.runtime import expression


class AttentionWorkgroup(Workgroup):
    def __init__(self, attention: Attention, buffers: Mapping[Tensor, Buffer], schedule: Schedule) -> None:
        self._attention = attention
        self._buffers = buffers
        self._tile = checked_tile(attention)
        launch = attention.launch
        self._plan = plan = self._tile.plan
        self._workgroups = schedule.workgroups
        if (schedule.kind, schedule.splits) != (kind := "persistent" if plan.producers else "grid", plan.splits):
            raise error_at(launch, f"this attention takes a {kind} schedule, with the splits of its plan")
        read, self._written = ([buffers[tensor] for tensor in tensors] for tensors in (launch.inputs, launch.outputs))
        self._parts, operands = parts_of(attention, plan), [buffers[tensor] for tensor in attention.node.operands]
        sides = (read, self._written)
        if self._parts:
            may_finish = plan.split_until > 0
            sides = read if may_finish else operands, [self._parts, *self._written * may_finish]
        self._summary = MaskSummary.of(attention, plan)
        sides = [*sides[0], *([self._summary.buffer] if self._summary else [])], sides[1]
        waves = plan.waves + (plan.producers or 0)
        self.kernel = Kernel(
            f"{launch.name}_{plan.interleave}", attention.target, waves, *sides, launch.function.guards
        )
        self.synchronization = Synchronization(self.kernel.lane)
        if isinstance(self._tile, RingTile) and self._tile.ramp:
            write_table(self.kernel.lane, self._tile)

    @property
    def stage_bytes(self) -> Mapping[str, int]:
        caches = {name: self._tile.stage_bytes(which) for which, name in enumerate(SIDES) if self._tile.staged}
        caches["scores"] = self._tile.score_bytes
        return caches | {"queries": self._tile.query_bytes} if isinstance(self._tile, RingTile) else caches

    @contextmanager
    def work_items(self) -> Iterator[WorkItem]:
        lane, tile, given = self.kernel.lane, self._tile, (self.kernel, self._attention, self._plan)
        if not isinstance(tile, RingTile):
            work, emitter = Work(*given, self._buffers), Direct if tile.is_direct else ThroughLds
            yield WorkItem(lane.constant(1, I1), lane.constant(0), lambda: emitter(work, tile, self._finishing(work)))
            return
        assert self._workgroups is not None
        caches = dict(zip(SIDES, (self._attention.given.k, self._attention.given.v), strict=True))
        maps = {
            name: self.kernel.batched_tensor_map(self._buffers[cache], self._plan.tile_n, PANEL_BYTES)
            for name, cache in list(caches.items())[: 1 if tile.shares_cache else 2]
            if tile.has_tma
        }
        with rounds(*given, self._workgroups) as (round, item, before):
            work = PersistentWork(*given, self._buffers, item, self._workgroups)
            ring = functools.partial(RingAttention, work, tile, self._finishing(work), maps)
            yield WorkItem(lane.constant(1, I1), before[0], ring, round)
            before[0] += iterations_of(work)

    def _finishing(self, work: Work) -> Finish:
        epilogue = Elementwise(self.kernel, self._attention.launch, self._buffers)
        whole = functools.partial(_finish, work, epilogue, self._tile)
        if self._parts is None:
            return whole
        part = functools.partial(_leave_part, work, self._parts, self._tile)

        def either(query: Query, top: Value, total: Value, sums: Results) -> None:
            for arm, finish in zip(work.lane.either(work.splits > 1), (part, whole), strict=True):
                with arm:
                    finish(query, top, total, sums)

        return either if self._plan.split_until else part

    def prefetch(self) -> None:
        raise error_at(self._attention.launch, "attention has no weights to prefetch")

    def finish(self) -> list[Lowered]:
        count = workgroups(self._attention, self._plan)
        first = self.kernel.finish(expression.at_most(count, self._workgroups) if self._workgroups else count)
        given = self._attention.given
        before = [self._summary.lower(self._buffers[given.mask])] if self._summary and given.mask else []
        if self._parts is None:
            return [*before, first]
        inputs = [*self._attention.launch.epilogue_inputs, *filter(None, [given.sinks])]
        read = [self._parts, *map(self._buffers.__getitem__, inputs)]
        return [*before, first, combine(self._attention, self._plan, read, self._written, self._buffers)]


def _row(work: Work, query: Query) -> Value:
    _, heads, queries, _ = map(work.kernel.size, work.attention.types.q.shape)
    return ((work.batch * heads + query.head) * queries + query.place).named("row")


def _is_inside(work: Work, tile: Tile, column: Value) -> Value:
    size = work.attention.value_size
    if size == tile.breadth:
        return work.lane.constant(1, I1)
    return (column < size) & (column >= 0) if work.attention.latent_start else column < size


def _is_first(work: Work, tile: Tile) -> Value:
    """Whether this is the first of the lanes that share a query."""
    return work.lane.lookup(tile.orders.line_of_lane, work.lane.id) + work.slice < 1


def _finish(
    work: Work, epilogue: Elementwise, tile: Tile, query: Query, top: Value, total: Value, sums: Results
) -> None:
    row, ending = _row(work, query), Ending(work.kernel, work.attention, work.buffers)
    factor = ending.factor((work.batch, query.head, query.place), top, total, _is_first(work, tile))
    for column, values in sums:
        with work.lane.when(_is_inside(work, tile, column)):
            epilogue.compute(row, column, len(values), [[value * factor for value in values]])


def _leave_part(work: Work, parts: Buffer, tile: Tile, query: Query, top: Value, total: Value, sums: Results) -> None:
    lane = work.lane
    part = part_at(work.kernel, parts, _row(work, query), work.splits, work.split)
    with lane.when(_is_first(work, tile)):
        part.write([top.bitcast(I32), total.bitcast(I32)])
    for column, values in sums:
        with lane.when(_is_inside(work, tile, column)):
            to = part.plus(column * 4, 4 * len(values)).plus(HEADER_BYTES)
            to.write([value.bitcast(I32) for value in values])
