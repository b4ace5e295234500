"""Stream-K with its fixup in the same launch.

The workgroups take whole rounds of tiles, and then equal shares of the iterations of the tiles that are left. A share
touches two tiles at most. A workgroup leaves its sums of the later one in scratch, and then finishes the earlier one
with the sums of the workgroups before it. So it waits only for workgroups that started earlier, and never in a chain.

Scratch is never cleared. A flag counts as set only while it holds one value of 64 bits, and its reader takes that away.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from wavesmith.ir.lane.value import F32, I32, I64, Value
from wavesmith.lowering.to_lane.kernel import Buffer, Kernel
from wavesmith.lowering.to_lane.memory import WIDEST, Address
from wavesmith.lowering.to_lane.tile_scheduler import Assignment, TileScheduler
from wavesmith.planning.matmul.ring_tile import RingTile
from wavesmith.runtime import expression

# Each half is a NaN with a payload that no arithmetic makes.
_READY = 0x7FA5C3E1_FF96D2B7
_FLAG_BYTES = 128
_LOADED_AT_ONCE = 64


@dataclass(frozen=True)
class FixupScheduler(TileScheduler):
    least_gain: int = 0
    """The iterations that sharing the last tiles must save, to make up for the fixup."""

    @property
    def most_workgroups(self) -> int | None:
        return self.schedule.workgroups

    @property
    def _tiles(self) -> Value:
        return self.token_tiles * self.row_tiles

    def _per_workgroup(self) -> Value:
        even = (self._tiles % self._workgroups * self.iterations + (self._workgroups - 1)) // self._workgroups
        share = even.at_least(math.ceil(self.iterations / (self.schedule.splits - 1)))
        return (share + self.least_gain < self.iterations).select(share, self.iterations).named("per_workgroup")

    def _own_range(self) -> tuple[Value, Value]:
        start = self.lane.workgroup * self._per_workgroup()
        return start, (start + self._per_workgroup()).at_most(self._tiles % self._workgroups * self.iterations)

    def _count(self) -> Value:
        (start, end), whole = self._own_range(), self.iterations
        return self._tiles // self._workgroups + (start < end).select((end - 1) // whole - start // whole + 1, 0)

    def assignment(self, item: Value) -> Assignment:
        lane, whole, rounds, (start, end) = (
            self.lane,
            self.iterations,
            self._tiles // self._workgroups,
            self._own_range(),
        )
        is_shared, left = item >= rounds, (end - 1) // whole - (item - rounds)
        origin = left * whole
        first = is_shared.select(start.at_least(origin) - origin, 0)
        count = is_shared.select((end - origin).at_most(whole), whole) - first
        split = is_shared.select(lane.workgroup - origin // self._per_workgroup(), 0)
        tile = is_shared.select(rounds * self._workgroups + left, item * self._workgroups + lane.workgroup)
        return Assignment(*self.tile_at(tile), split, first, count)


def fixup_buffer(name: str, tile: RingTile, workgroups: expression.Expression) -> Buffer:
    """Describes the scratch that has a flag and a place for the sums of each consumer wave."""
    size = expression.mul(workgroups, tile.plan.waves * _wave_bytes(tile))
    return Buffer(f"{name}.parts", (), WIDEST, is_scratch=True, size=size)


def _wave_bytes(tile: RingTile) -> int:
    return _FLAG_BYTES + 4 * tile.target.wave_size * tile.weights.count * tile.row_steps * tile.accumulators


@dataclass(frozen=True)
class Fixup:
    """Each wave hands its sums to the same wave of the finishing workgroup, so no other wave waits."""

    kernel: Kernel
    buffer: Buffer
    tile: RingTile
    assignment: Assignment
    iterations: int

    @property
    def finishes(self) -> Value:
        return (self.assignment.first + self.assignment.iterations >= self.iterations).named("finishes")

    def totals(self, sums: Sequence[Value]) -> list[Value]:
        """Leaves the sums in scratch, or in the finishing workgroup adds the others' to them in order."""
        lane, entries = self.kernel.lane, [entry for each in sums for entry in each.entries()]
        with lane.when(self.finishes ^ 1):
            for place, first in zip(self._places(lane.workgroup, len(entries)), range(0, len(entries), 4), strict=True):
                place.write([entry.bitcast(I32) for entry in entries[first : first + 4]])
            lane.wave_barrier()
            lane.emit("lane.store_release", [], self._flag(lane.workgroup).pointer, self._ready, lane.id < 1)
        others = self.finishes.select(self.assignment.split, 0).named("others")
        with lane.when(others > 0):
            flag = self._flag(lane.workgroup - 1 - lane.id.at_most(others - 1))
            lane.emit("lane.await_flag", [], flag.pointer, self._ready)
            lane.wave_barrier()
            flag.write([lane.constant(0)] * 2)
        totals, size = self._added(entries, others), sums[0].type.length
        return [lane.vector(totals[first : first + size]) for first in range(0, len(totals), size)]

    def _added(self, entries: Sequence[Value], others: Value) -> list[Value]:
        """Few sums are loaded from several workgroups at once. One that is not there is read again, as zeros."""
        lane = self.kernel.lane
        at_once = max(1, min(self.tile.plan.splits - 1, _LOADED_AT_ONCE // len(entries), 8))
        with lane.loop("part", (others + (at_once - 1)) // at_once, entries, ["total"] * len(entries)) as loop:
            for step in range(at_once):
                part = loop.index * at_once + step
                places = self._places(
                    lane.workgroup - others + (part.at_most(others - 1) if step else part), len(entries)
                )
                terms = (term for place in places for term in lane.load(place.pointer, F32.times(4), WIDEST).entries())
                loop.carry = [
                    total + ((part < others).select(term, 0) if step else term)
                    for total, term in zip(loop.carry, terms, strict=True)
                ]
        return loop.results

    @property
    def _ready(self) -> Value:
        return self.kernel.lane.constant(_READY, I64)

    def _flag(self, workgroup: Value) -> Address:
        wave = workgroup * self.tile.plan.waves + self.kernel.lane.wave
        return self.kernel.start(self.buffer).at(wave, _wave_bytes(self.tile))

    def _places(self, workgroup: Value, count: int) -> list[Address]:
        lane = self.kernel.lane
        own = self._flag(workgroup).plus(_FLAG_BYTES).at(lane.id, WIDEST)
        return [own.plus(step * lane.wave_size * WIDEST) for step in range(count // 4)]
