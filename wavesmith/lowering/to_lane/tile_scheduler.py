"""The tile scheduler: which tiles a workgroup takes, and which of their iterations, under split-K or stream-K."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import Value
from wavesmith.ir.tile.program import Schedule
from wavesmith.planning.matmul.ring_tile import StreamK


@dataclass(frozen=True)
class Assignment:
    """A workgroup's part of one tile. Tiles are numbered along the rows of weights first, and then along the tokens."""

    row_tile: Value
    token_tile: Value
    split: Value
    first: Value
    iterations: Value


@dataclass(frozen=True)
class TileScheduler:
    lane: Lane
    schedule: Schedule
    row_tiles: int
    token_tiles: Value
    iterations: int
    """The iterations of a whole tile."""

    @property
    def _workgroups(self) -> int:
        assert self.schedule.workgroups is not None
        return self.schedule.workgroups

    @property
    def most_workgroups(self) -> int | None:
        """The most workgroups that are launched, or None if there is one for each work item."""
        if self.schedule.kind != "stream_k" or (tiles := self.token_tiles.constant) is None:
            return self.schedule.workgroups
        return self._stream_k(tiles).workgroups

    @contextmanager
    def assignments(self) -> Iterator[tuple[Assignment, list[Value]]]:
        """Opens a loop over the assignments.

        Each comes with a running count of iterations, which the caller advances.
        """
        lane = self.lane
        with lane.loop("item", self._count(), [lane.constant(0)], ["iterations_before"]) as loop:
            yield self.assignment(loop.index), loop.carry

    def assignment(self, item: Value) -> Assignment:
        lane, whole, splits = self.lane, self.iterations, self.schedule.splits
        if self.schedule.kind == "stream_k":
            start, end = self._own_range()
            tile = start // whole + item
            origin = tile * whole
            first = start.apply("maxsi", origin) - origin
            row_tile, token_tile = (
                (tile, tile.like(0))
                if self.token_tiles.constant == 1
                else (tile % self.row_tiles, tile // self.row_tiles)
            )
            split = lane.workgroup - origin // self._per_workgroup()
            return Assignment(row_tile, token_tile, split, first, (end - origin).at_most(whole) - first)
        number = self._by_die(item * (self.schedule.workgroups or 0) + lane.workgroup)
        across, token_tile = self._in_bands(number)
        split = across // self.row_tiles % splits
        first, end = ((split + next) * whole // splits for next in (0, 1))
        count = end - first if whole % splits else lane.constant(whole // splits)
        return Assignment(across % self.row_tiles, token_tile, split, first, count)

    def _by_die(self, number: Value) -> Value:
        """Renumbers the work items, which go to the XCDs in turn, so that each XCD has consecutive ones."""
        if not (dies := self.schedule.dies):
            return number
        items, die = self.token_tiles * (self.row_tiles * self.schedule.splits), number % dies
        return die * (items // dies) + die.at_most(items % dies) + number // dies

    def _in_bands(self, number: Value) -> tuple[Value, Value]:
        """Returns a number that gives the row tile and the split by its remainders, and the tile of tokens."""
        across = self.row_tiles * self.schedule.splits
        if (band := self.schedule.band or 1) == 1:
            return number, number // across
        first, within = number // (band * across) * band, number % (band * across)
        height = (self.token_tiles - first).at_most(band)
        return within // height, first + within % height

    def splits_of(self, row_tile: Value, token_tile: Value) -> Value:
        """Counts the workgroups that share a tile under stream-K."""
        tile = row_tile if self.token_tiles.constant == 1 else token_tile * self.row_tiles + row_tile
        return StreamK.parts_of(tile, self.iterations, self._per_workgroup())

    def _count(self) -> int | Value:
        if self.schedule.kind == "grid":
            return 1
        if self.schedule.kind == "persistent":
            items = self.token_tiles * (self.row_tiles * self.schedule.splits)
            return (items - self.lane.workgroup + (self._workgroups - 1)) // self._workgroups
        start, end = self._own_range()
        count = (end - 1) // self.iterations - start // self.iterations + 1
        return count if self.token_tiles.constant else (start < end).select(count, 0)

    def _stream_k(self, token_tiles: int) -> StreamK:
        return StreamK.of(token_tiles * self.row_tiles, self.iterations, self._workgroups, self.schedule.splits)

    def _per_workgroup(self) -> Value:
        """Counts a workgroup's iterations, which are never so few that a tile would have more than `splits` parts."""
        if self.token_tiles.constant:
            return self.lane.constant(self._stream_k(self.token_tiles.constant).per_workgroup)
        even = (self.token_tiles * (self.row_tiles * self.iterations) + (self._workgroups - 1)) // self._workgroups
        return even.apply("maxsi", math.ceil(self.iterations / (self.schedule.splits - 1))).named("per_workgroup")

    def _own_range(self) -> tuple[Value, Value]:
        """Returns the workgroup's first iteration among those of all tiles, and the one after its last."""
        start = self.lane.workgroup * self._per_workgroup()
        return start, (start + self._per_workgroup()).at_most(self.token_tiles * (self.row_tiles * self.iterations))
