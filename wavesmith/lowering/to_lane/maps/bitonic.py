"""Sorts entries in LDS with a bitonic network. An entry is the key of an element and its column."""

from __future__ import annotations

import contextlib
from collections.abc import Callable

from wavesmith.ir.lane.value import Value
from wavesmith.lowering.to_lane.kernel import Kernel
from wavesmith.lowering.to_lane.memory import Address

ENTRY_BYTES = 8


def sort_entries(kernel: Kernel, entries: Address, slots: int) -> None:
    """Sorts by falling key, and equal keys by rising column."""
    lane = kernel.lane
    with lane.loop("stage", slots.bit_length() - 1) as stage, lane.loop("step", stage.index + 1) as step:
        distance, run = lane.constant(1) << stage.index - step.index, lane.constant(2) << stage.index

        def exchange(pair: Value) -> None:
            slot = (pair * 2 - (pair & distance - 1)).named("slot")
            places = [entries.at(each, ENTRY_BYTES) for each in (slot, slot + distance)]
            first, second = (place.read(ENTRY_BYTES) for place in places)
            is_ahead = (second[0] > first[0]) | (second[0].compare("==", first[0]) & (second[1] < first[1]))
            with lane.when(is_ahead ^ (slot & run).compare("!=", 0)):
                places[0].write(second)
                places[1].write(first)

        for_each(kernel, slots // 2, exchange)
        lane.barrier()


def for_each(kernel: Kernel, count: int, body: Callable[[Value], None]) -> None:
    """Spreads the numbers below `count` over the workgroup's threads."""
    for first in range(0, count, kernel.threads):
        number = kernel.lane.thread + first
        with kernel.lane.when(number < count) if first + kernel.threads > count else contextlib.nullcontext():
            body(number)
