"""Reductions and prefix sums among a group of lanes, which is part of a wave or a whole workgroup."""

from __future__ import annotations

import functools
from collections.abc import Callable

from wavesmith.ir.lane.ops import Lane, distances_within
from wavesmith.ir.lane.value import I32, Value
from wavesmith.lowering.to_lane.memory import WIDEST, Address


class ReductionGroup:
    """A group of `size` neighbouring threads. Every thread of the workgroup must make the same calls."""

    def __init__(self, lane: Lane, size: int) -> None:
        self.lane, self.size, self.waves = lane, size, size // lane.wave_size
        self.member = (lane.thread % size).named("member")
        self._distances = distances_within(min(size, lane.wave_size))
        self._exchanges = 0
        if self.waves > 1:
            self._lds = Address(lane, lane.shared(2 * 4 * self.waves), WIDEST)

    def combine(self, value: Value, function: Callable[[Value, Value], Value]) -> Value:
        """Reduces all members' values by a commutative function. Each member gets the same bits."""
        return functools.reduce(function, self._by_wave(self.lane.combine(value, self._distances, function)))

    def sum_before(self, count: Value) -> Value:
        """Returns the exclusive prefix sum of the members' counts."""
        return self.scan(count)[0]

    def scan(self, term: Value) -> tuple[Value, Value]:
        """Returns the sum of the terms of the members before this one, and that of all."""
        lane, before = self.lane, term.like(0)
        for distance in self._distances:
            other = lane.across(term, distance)
            before, term = before + (lane.id & distance).compare("!=", 0).select(other, 0), term + other
        totals = self._by_wave(term)
        for wave, total in enumerate(totals[:-1]):
            before += lane.wave.compare(">", wave).select(total, 0)
        return before, functools.reduce(Value.__add__, totals)

    def settle(self) -> None:
        """Must follow the exchanges in a loop, whose next iteration may write where they read."""
        if self.waves > 1:
            self.lane.barrier()

    def _by_wave(self, value: Value) -> list[Value]:
        if self.waves <= 1:
            return [value]
        # Two places alternate, so a wave that writes one has passed a barrier since the last reads of it.
        place = self._lds.plus(self._exchanges % 2 * 4 * self.waves)
        self._exchanges += 1
        with self.lane.when(self.lane.id.compare("==", 0)):
            place.at(self.lane.wave, 4).write([value.bitcast(I32)])
        self.lane.barrier()
        return [word.bitcast(value.type) for word in place.read(4 * self.waves)]
