"""Sparse attention (`indices`): a workgroup has one query, and goes through that query's list of keys."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from wavesmith.ir.graph.module import Tensor
from wavesmith.ir.lane.ops import distances_within
from wavesmith.ir.lane.value import Value

if TYPE_CHECKING:
    from wavesmith.lowering.to_lane.attention.work import Query, Work

_LOADS_AT_ONCE = 8


class ChosenKeys:
    """The workgroup takes the entries of the list from `first` to `end`."""

    def __init__(self, work: Work, indices: Tensor, query: Query, first: Value, end: Value) -> None:
        self._work, self._indices, self._query, self._first, self._end = work, indices, query, first, end
        spare = self.largest(lambda key, is_seen: is_seen.select(key, -1))
        self.has_any, self._spare = spare >= 0, spare.at_least(0).named("spare_key")

    def key(self, entry: Value) -> tuple[Value, Value]:
        """Returns the key that an entry names, and whether the query sees it."""
        work, query = self._work, self._query
        last = work.kernel.size(self._indices.type.shape[2]) - 1
        (key,) = work.at(self._indices, work.batch, query.place, entry.at_most(last)).read(4)
        return key.named("chosen"), (entry < self._end) & (key >= query.first_key) & (key < query.end_key)

    def nearest_seen(self, entry: Value) -> Value:
        """Another chosen key stands in for one that the query does not see, whose slot could hold a NaN."""
        key, is_seen = self.key(entry)
        return is_seen.select(key, self._spare)

    def largest(self, rate: Callable[[Value, Value], Value]) -> Value:
        """Returns the largest number that `rate` gives for what `key` returns, or -1 if there are no entries."""
        lane = self._work.lane
        step = lane.wave_size * _LOADS_AT_ONCE
        count = lane.uniform((self._end - self._first + (step - 1)) // step)
        with lane.loop("entries", count, [lane.constant(-1)], ["largest"]) as loop:
            for first in range(0, step, lane.wave_size):
                rated = rate(*self.key(self._first + loop.index * step + lane.id + first))
                loop.carry = [loop.carry[0].at_least(rated)]
        (own,) = loop.results
        return lane.uniform(lane.combine(own, distances_within(lane.wave_size), Value.at_least))
