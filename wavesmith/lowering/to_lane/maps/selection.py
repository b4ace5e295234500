"""Lowers a top_k that is too long for a lane to hold, and fits in LDS.

A workgroup takes a row. It finds the key of the k-th greatest element by a radix search, gathers the elements that
this admits in LDS, and sorts them there with a bitonic network.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Mapping, Sequence

from wavesmith.ir.graph.module import Launch, Tensor
from wavesmith.ir.lane.value import I32, Value
from wavesmith.lowering.to_lane.kernel import Buffer, Kernel, Lowered
from wavesmith.lowering.to_lane.maps import keys
from wavesmith.lowering.to_lane.maps.bitonic import ENTRY_BYTES, for_each, sort_entries
from wavesmith.lowering.to_lane.maps.elementwise import Elements, Elementwise
from wavesmith.lowering.to_lane.maps.reductions import Sweep
from wavesmith.lowering.to_lane.memory import WIDEST, Address
from wavesmith.lowering.to_lane.reduction_groups import ReductionGroup
from wavesmith.runtime import expression

_BITS_A_PASS = 2


def lower_selection(kernel: Kernel, launch: Launch, buffers: Mapping[Tensor, Buffer], width: int) -> Lowered:
    lane, ops, (x,) = kernel.lane, Elementwise(kernel, launch, buffers), launch.nodes[0].operands
    k = int(launch.nodes[0].type.shape[-1])
    sweep = Sweep(ops, ReductionGroup(lane, kernel.threads), lane.workgroup, ops.shape[-1], width)
    slots, kept = 1 << (k - 1).bit_length(), kernel.size(ops.shape[-1]).at_most(k).named("kept")
    entries = Address(lane, lane.shared(slots * ENTRY_BYTES, "entries"), WIDEST)

    def pad(slot: Value) -> None:
        with lane.when(slot >= kept):
            entries.at(slot, ENTRY_BYTES).write([lane.constant(keys.LEAST), lane.constant(-1)])

    def write(slot: Value) -> None:
        key, column = entries.at(slot, ENTRY_BYTES).read(ENTRY_BYTES)
        write_ranked(ops, sweep.row, slot, (slot < kept).select(keys.to_float(key), -math.inf), column)

    for_each(kernel, slots, pad)
    _gather(sweep, x, _least_kept(sweep, x, kept), kept, entries)
    lane.barrier()
    sort_entries(kernel, entries, slots)
    for_each(kernel, k, write)
    return kernel.finish(expression.mul(*ops.shape[:-1]))


def write_ranked(ops: Elementwise, row: Value, rank: Value, value: Value, column: Value) -> None:
    """Stores one element of a row of the results, and its column."""
    for _, output in ops.outputs:
        start = Elements(ops, ops.kernel.lane, row, rank, 1, {}, {}).address(output)
        start.at(rank, 4).write([column if output.type.holds_ids else value.bitcast(I32)])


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
                entries.at(is_above.select(high, tied), ENTRY_BYTES).write([key, piece.column + element])
            high, tied = high + is_above.to(I32), tied + is_tied.to(I32)
        piece.carry = [first + total for first, (_, total) in zip(piece.carry, scanned, strict=True)]
