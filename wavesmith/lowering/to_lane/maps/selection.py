"""Lowers a top_k that is too long for a lane to hold.

A workgroup takes a row. It finds the key of the k-th greatest element by a radix search, gathers the elements that
this admits in LDS, and sorts them there with a bitonic network.
"""

from __future__ import annotations

import contextlib
import functools
import math
from collections.abc import Callable, Mapping, Sequence

from wavesmith.ir.graph.module import Launch, Tensor
from wavesmith.ir.lane.value import I32, Value
from wavesmith.lowering.to_lane.kernel import Buffer, Kernel, Lowered
from wavesmith.lowering.to_lane.maps import keys
from wavesmith.lowering.to_lane.maps.elementwise import Elements, Elementwise
from wavesmith.lowering.to_lane.maps.reductions import Sweep
from wavesmith.lowering.to_lane.memory import WIDEST, Address
from wavesmith.lowering.to_lane.reduction_groups import ReductionGroup
from wavesmith.runtime import expression

_BITS_A_PASS = 2
# An entry in LDS is a key and its column.
_ENTRY_BYTES = 8


def lower_selection(kernel: Kernel, launch: Launch, buffers: Mapping[Tensor, Buffer], width: int) -> Lowered:
    lane, ops, (x,) = kernel.lane, Elementwise(kernel, launch, buffers), launch.nodes[0].operands
    k = int(launch.nodes[0].type.shape[-1])
    sweep = Sweep(ops, ReductionGroup(lane, kernel.threads), lane.workgroup, ops.shape[-1], width)
    slots, kept = 1 << (k - 1).bit_length(), kernel.size(ops.shape[-1]).at_most(k).named("kept")
    entries = Address(lane, lane.shared(slots * _ENTRY_BYTES, "entries"), WIDEST)

    def pad(slot: Value) -> None:
        with lane.when(slot >= kept):
            entries.at(slot, _ENTRY_BYTES).write([lane.constant(keys.LEAST), lane.constant(-1)])

    def write(slot: Value) -> None:
        key, column = entries.at(slot, _ENTRY_BYTES).read(_ENTRY_BYTES)
        value = (slot < kept).select(keys.to_float(key), -math.inf)
        for output in launch.outputs:
            row = Elements(ops, lane, sweep.row, slot, 1, {}, {}).address(output)
            row.at(slot, 4).write([column if output.type.holds_ids else value.bitcast(I32)])

    _for_each(kernel, slots, pad)
    _gather(sweep, x, _least_kept(sweep, x, kept), kept, entries)
    lane.barrier()
    _sort(kernel, entries, slots)
    _for_each(kernel, k, write)
    return kernel.finish(expression.mul(*ops.shape[:-1]))


def _least_kept(sweep: Sweep, x: Tensor, kept: Value) -> Value:
    """Returns the greatest key that at least `kept` elements reach. Each pass settles a few bits, from the top."""
    lane = sweep.lane
    if sweep.iterations == 1:
        # Computed here, the keys stay in registers for all passes.
        for value in sweep.ops.values(x, sweep.row, sweep.place(lane.constant(0))[0], sweep.width):
            keys.of_float(value)
    with lane.loop("digit", 32 // _BITS_A_PASS, [lane.constant(keys.LEAST)], ["threshold"]) as search:
        unit, (found,) = lane.constant(1 << 32 - _BITS_A_PASS) >> search.index * _BITS_A_PASS, search.carry
        guesses = [found + unit * digit for digit in range(1, 1 << _BITS_A_PASS)]
        tests = [functools.partial(Value.__le__, guess) for guess in guesses]
        for guess, count in zip(guesses, _counts(sweep, x, tests), strict=True):
            found = (count >= kept).select(guess, found)
        sweep.reducers.settle()
        search.carry = [found]
    return search.results[0]


def _counts(sweep: Sweep, x: Tensor, tests: Sequence[Callable[[Value], Value]]) -> list[Value]:
    """Counts the elements of the row whose keys pass each test."""

    def step(counts: Sequence[Value], value: Value, column: Value) -> list[Value]:
        return [test(keys.of_float(value)).select(count + 1, count) for test, count in zip(tests, counts, strict=True)]

    own = sweep.fold(x, [sweep.lane.constant(0)] * len(tests), step)
    return [sweep.reducers.combine(count, Value.__add__).named("count") for count in own]


def _gather(sweep: Sweep, x: Tensor, least: Value, kept: Value, entries: Address) -> None:
    """Writes the elements above the least key to keep, and after them the first of those that have that key."""
    lane, (above,) = sweep.lane, _counts(sweep, x, [least.__lt__])
    with sweep.pieces([lane.constant(0), above]) as piece:
        own = [keys.of_float(value) for value in sweep.ops.values(x, sweep.row, piece.column, sweep.width)]
        kinds = [[piece.is_valid & key.compare(relation, least) for key in own] for relation in (">", "==")]
        counts = [functools.reduce(Value.__add__, (each.to(I32) for each in kind)) for kind in kinds]
        scanned = [sweep.reducers.scan(count) for count in counts]
        sweep.reducers.settle()
        high, tied = (first + before for first, (before, _) in zip(piece.carry, scanned, strict=True))
        for element, (key, is_above, is_tied) in enumerate(zip(own, *kinds, strict=True)):
            with lane.when(is_above | (is_tied & (tied < kept))):
                entries.at(is_above.select(high, tied), _ENTRY_BYTES).write([key, piece.column + element])
            high, tied = high + is_above.to(I32), tied + is_tied.to(I32)
        piece.carry = [first + total for first, (_, total) in zip(piece.carry, scanned, strict=True)]


def _sort(kernel: Kernel, entries: Address, slots: int) -> None:
    """Sorts by falling key, and equal keys by rising column."""
    lane = kernel.lane
    with lane.loop("stage", slots.bit_length() - 1) as stage, lane.loop("step", stage.index + 1) as step:
        distance, run = lane.constant(1) << stage.index - step.index, lane.constant(2) << stage.index

        def exchange(pair: Value) -> None:
            slot = (pair * 2 - (pair & distance - 1)).named("slot")
            places = [entries.at(each, _ENTRY_BYTES) for each in (slot, slot + distance)]
            first, second = (place.read(_ENTRY_BYTES) for place in places)
            is_ahead = (second[0] > first[0]) | (second[0].compare("==", first[0]) & (second[1] < first[1]))
            with lane.when(is_ahead ^ (slot & run).compare("!=", 0)):
                places[0].write(second)
                places[1].write(first)

        _for_each(kernel, slots // 2, exchange)
        lane.barrier()


def _for_each(kernel: Kernel, count: int, body: Callable[[Value], None]) -> None:
    """Spreads the numbers below `count` over the workgroup's threads."""
    for first in range(0, count, kernel.threads):
        number = kernel.lane.thread + first
        with kernel.lane.when(number < count) if first + kernel.threads > count else contextlib.nullcontext():
            body(number)
