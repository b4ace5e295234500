"""The tile scheduler: which tiles a workgroup takes, and which of their iterations, under split-K or stream-K."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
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
    tail_part: Value | None = None
    """With a split tail, which of all its parts this is: negative for a whole tile, and too high for no work."""


@dataclass(frozen=True)
class Tail:
    """A split tail: `whole` tiles are not split, and each of the `tiles` after them is split `parts` ways."""

    whole: Value
    tiles: Value
    parts: Value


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
        if self.schedule.kind == "split_tail":
            return None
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
            first = start.at_least(origin) - origin
            row_tile, token_tile = (
                (tile, tile.like(0))
                if self.token_tiles.constant == 1
                else (tile % self.row_tiles, tile // self.row_tiles)
            )
            split = lane.workgroup - origin // self._per_workgroup()
            return Assignment(row_tile, token_tile, split, first, (end - origin).at_most(whole) - first)
        if self.schedule.kind == "split_tail":
            return self._with_tail()
        number = item * (self.schedule.workgroups or 0) + lane.workgroup
        across = self.row_tiles * splits
        within, token_tile = self._in_bands(self._by_die(number, lambda: self.token_tiles * across), across)
        split = within // self.row_tiles % splits
        first, end = ((split + next) * whole // splits for next in (0, 1))
        count = end - first if whole % splits else lane.constant(whole // splits)
        return Assignment(within % self.row_tiles, token_tile, split, first, count)

    @property
    def tail(self) -> Tail:
        """A last round is split if that can at least halve it."""
        tiles, most = self.token_tiles * self.row_tiles, min(self.schedule.splits, self.iterations)
        rest = tiles % self._workgroups
        rest = (rest <= self._workgroups // 2).select(rest, 0).named("tail_tiles")
        parts = (rest.like(self._workgroups) // rest.at_least(1)).at_most(most).named("tail_parts")
        return Tail(tiles - rest, rest, parts)

    def tile_at(self, number: Value) -> tuple[Value, Value]:
        """Returns the row tile and the tile of tokens that has a number, where numbers do not count splits."""
        within, token_tile = self._in_bands(number, self.row_tiles)
        return within % self.row_tiles, token_tile

    def _with_tail(self) -> Assignment:
        tail, workgroup = self.tail, self.lane.workgroup
        is_whole, beyond, count = workgroup < tail.whole, workgroup - tail.whole, tail.tiles * tail.parts
        own = self._by_die(is_whole.select(workgroup, beyond), lambda: is_whole.select(tail.whole, count))
        has_part, tiles = (workgroup >= tail.whole) & (beyond < count), tail.tiles.at_least(1)
        split, parts = has_part.select(own // tiles, 0), has_part.select(tail.parts, 1)
        first, end = ((split + next) * self.iterations // parts for next in (0, 1))
        number = has_part.select(tail.whole + own % tiles, is_whole.select(own, 0))
        return Assignment(*self.tile_at(number), split, first, end - first, has_part.select(own, beyond))

    def _by_die(self, number: Value, count: Callable[[], Value]) -> Value:
        """Renumbers the work items, which go to the XCDs in turn, so that each XCD has consecutive ones."""
        if not (dies := self.schedule.dies):
            return number
        items, die = count(), number % dies
        return die * (items // dies) + die.at_most(items % dies) + number // dies

    def _in_bands(self, number: Value, across: int) -> tuple[Value, Value]:
        """Returns a number whose remainder by `across` is the item's place along the rows, and its tile of tokens."""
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
        if self.schedule.kind in ("grid", "split_tail"):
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
        return even.at_least(math.ceil(self.iterations / (self.schedule.splits - 1))).named("per_workgroup")

    def _own_range(self) -> tuple[Value, Value]:
        """Returns the workgroup's first iteration among those of all tiles, and the one after its last."""
        start = self.lane.workgroup * self._per_workgroup()
        return start, (start + self._per_workgroup()).at_most(self.token_tiles * (self.row_tiles * self.iterations))
