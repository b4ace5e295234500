"""Sorts entries in LDS with a bitonic network. An entry is the key of an element and its column.

A lane holds a few consecutive entries. The network's steps compare within a lane or within a wave where they can, since
LDS would set the pace if all went through it.
"""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Sequence

from wavesmith.ir.lane.ops import Lane, distances_within
from wavesmith.ir.lane.value import Value
from wavesmith.lowering.to_lane.kernel import Kernel
from wavesmith.lowering.to_lane.memory import Address

ENTRY_BYTES = 8
_LEAST_HELD = 4

Words = Sequence[Value]
"""A lane's entries: a key, its column, the next key, and so on."""


def sort_entries(kernel: Kernel, entries: Address, slots: int) -> None:
    """Sorts a power of two of entries by falling key, and equal keys by rising column. It ends with a barrier."""
    lane, count = kernel.lane, max(slots // kernel.threads, _LEAST_HELD)
    holders, size, thread = slots // count, count * ENTRY_BYTES, kernel.lane.thread
    holds, wave_holds = thread < holders, thread < max(holders, lane.wave_size)
    in_wave, unused = distances_within(min(holders, lane.wave_size)), [lane.constant(0)] * (2 * count)

    def read(owner: Value) -> Words:
        return lane.seldom(holds, lambda: entries.at(owner, size).read(size), unused, "entry")

    def write(words: Words) -> None:
        with lane.when(holds):
            entries.at(thread, size).write(words)

    with lane.loop("stage", slots.bit_length() - 1, read(thread), ["entry"] * len(unused)) as stage:
        run, words = (lane.constant(2) << stage.index).named("run"), stage.carry
        is_reversed = (thread * count & run).compare("!=", 0)
        if holders > lane.wave_size:
            steps = (stage.index - ((count * lane.wave_size).bit_length() - 2)).at_least(0)
            with lane.loop("step", steps, words, ["entry"] * len(words)) as step:
                distance = run // (2 * count) >> step.index
                write(step.carry)
                lane.barrier()
                step.carry = _kept(lane, step.carry, read(thread ^ distance), distance, is_reversed)
                lane.barrier()
            words = step.results
        for apart in reversed(in_wave):
            traded = functools.partial(_traded, lane, words, apart, is_reversed)
            words = lane.seldom(wave_holds & (run > apart * count), traded, words, "entry")
        stage.carry = lane.seldom(wave_holds, lambda: _within_lane(words, thread * count, run), words, "entry")
    write(stage.results)
    lane.barrier()


def _traded(lane: Lane, words: Words, distance: int, is_reversed: Value) -> Words:
    return _kept(lane, words, [lane.across(word, distance) for word in words], distance, is_reversed)


def _kept(lane: Lane, own: Words, others: Words, distance: Value | int, is_reversed: Value) -> list[Value]:
    """Returns what this lane keeps of its entries and of those of the lane at a distance."""
    keeps_later, kept = (lane.thread & distance).compare("!=", 0) ^ is_reversed, list[Value]()
    for at in range(0, len(own), 2):
        takes = _is_ahead(others[at : at + 2], own[at : at + 2]) ^ keeps_later
        kept += [takes.select(others[word], own[word]) for word in (at, at + 1)]
    return kept


def _within_lane(words: Words, first: Value, run: Value) -> Words:
    """Takes the last steps of a stage. `first` is the slot of the lane's first entry."""
    held = [words[at : at + 2] for at in range(0, len(words), 2)]
    for distance in reversed(distances_within(len(held))):
        for low in (each for each in range(len(held)) if not each & distance):
            pair = held[low], held[low + distance]
            swaps = (_is_ahead(pair[1], pair[0]) ^ (first + low & run).compare("!=", 0)) & (run > distance)
            held[low] = [swaps.select(later, earlier) for earlier, later in zip(*pair, strict=True)]
            held[low + distance] = [swaps.select(earlier, later) for earlier, later in zip(*pair, strict=True)]
    return [word for entry in held for word in entry]


def _is_ahead(entry: Words, other: Words) -> Value:
    return (entry[0] > other[0]) | (entry[0].compare("==", other[0]) & (entry[1] < other[1]))


def for_each(kernel: Kernel, count: int, body: Callable[[Value], None]) -> None:
    """Spreads the numbers below `count` over the workgroup's threads."""
    for first in range(0, count, kernel.threads):
        number = kernel.lane.thread + first
        with kernel.lane.when(number < count) if first + kernel.threads > count else contextlib.nullcontext():
            body(number)
