"""Paged KV cache. A page id out of range gives NaN to the queries that see it, and reaches no other result."""

from __future__ import annotations

import functools
import math
from abc import ABC, abstractmethod

from wavesmith.ir.graph.module import Tensor
from wavesmith.ir.lane.ops import distances_within
from wavesmith.ir.lane.value import Value
from wavesmith.lowering.to_lane.attention.chosen import ChosenKeys
from wavesmith.lowering.to_lane.attention.work import Query, Work


class BlockTable(ABC):
    def __init__(self, work: Work, table: Tensor) -> None:
        self.work, self.lane, self._table = work, work.lane, table
        pages, _, size, _ = work.attention.types.k.shape
        self._size, self._last_page = int(size), work.kernel.size(pages) - 1

    @staticmethod
    def of(work: Work) -> BlockTable | None:
        if (table := work.attention.given.block_table) is None:
            return None
        return ChosenPages(work, table, work.chosen) if work.chosen else Pages(work, table)

    @abstractmethod
    def place(self, key: Value) -> tuple[Value, Value]:
        """Returns the page and the slot of a key."""

    @abstractmethod
    def spoil(self, query: Query, total: Value) -> Value:
        """Returns `total`, or NaN if the query sees a key on a bad page."""

    def _id(self, index: Value) -> tuple[Value, Value]:
        """Loads a page id, and says whether it is in range. A negative id, taken as unsigned, is past the end."""
        (page,) = self.work.at(self._table, self.work.sequence, index).read(4)
        return page.named("page"), page.at_most(self._last_page).compare("==", page)


class ChosenPages(BlockTable):
    """The pages of chosen keys. All of a workgroup's rows see the same keys, so one bad page spoils every row."""

    def __init__(self, work: Work, table: Tensor, chosen: ChosenKeys) -> None:
        super().__init__(work, table)
        self._has_bad = (chosen.largest(self._badness) > 0).named("has_bad_page")

    def _badness(self, key: Value, is_seen: Value) -> Value:
        _, is_good = self._id(is_seen.select(key, 0) // self._size)
        return (is_seen & (is_good ^ 1)).select(key.like(1), 0)

    def place(self, key: Value) -> tuple[Value, Value]:
        return self._id(key // self._size)[0].at_most(self._last_page), key % self._size

    def spoil(self, query: Query, total: Value) -> Value:
        return self._has_bad.select(total.like(math.nan), total)


class Pages(BlockTable):
    """Each wave first checks the workgroup's page ids, and takes a slow path only if one is bad."""

    def __init__(self, work: Work, table: Tensor) -> None:
        super().__init__(work, table)
        self._first = work.first_own_key // self._size
        end = (work.end_own_key + (self._size - 1)) // self._size
        self._count = (work.first_own_key < work.end_own_key).select(end - self._first, 0).named("pages")
        self._has_bad = self._any_bad().named("has_bad_page")
        zero = self.lane.constant(0)
        self._spare = [
            self.lane.uniform(each) for each in self.lane.seldom(self._has_bad, self._good_key, [zero] * 2, "spare")
        ]

    def place(self, key: Value) -> tuple[Value, Value]:
        """One of the sequence's own stands in for a key on a bad page."""
        page, is_good = self._id(key // self._size)
        return is_good.select(page, self._spare[0]), is_good.select(key % self._size, self._spare[1])

    def spoil(self, query: Query, total: Value) -> Value:
        return self.lane.seldom(self._has_bad, functools.partial(self._spoiled, query, total), [total], "total")[0]

    def _any_bad(self) -> Value:
        lane, size = self.lane, self.lane.wave_size
        with lane.loop("id", lane.uniform((self._count + (size - 1)) // size), [lane.constant(0)], ["bad"]) as loop:
            _, is_good = self._id(self._first + (loop.index * size + lane.id).at_most(self._count - 1))
            loop.carry = [is_good.select(loop.carry[0], 1)]
        return lane.uniform(lane.combine(loop.results[0], distances_within(size), Value.__or__)).compare("!=", 0)

    def _good_key(self) -> list[Value]:
        """Finds the page and slot of a valid key that the workgroup sees. If there is none, all its queries get NaN."""
        with self.lane.loop("id", self._count, [self.lane.constant(0)] * 2, ["page", "slot"]) as loop:
            index = self._first + loop.index
            page, is_good = self._id(index)
            slot = (self.work.first_own_key - index * self._size).at_least(0)
            loop.carry = [is_good.select(new, old) for new, old in zip((page, slot), loop.carry, strict=True)]
        return loop.results

    def _spoiled(self, query: Query, total: Value) -> list[Value]:
        with self.lane.loop("id", self._count, [total], ["total"]) as loop:
            start = (self._first + loop.index) * self._size
            _, is_good = self._id(self._first + loop.index)
            sees = start.at_least(query.first_key) < (start + self._size).apply("minsi", query.end_key)
            loop.carry = [(sees & (is_good ^ 1)).select(total.like(math.nan), loop.carry[0])]
        return loop.results
