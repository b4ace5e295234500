"""Lowers a top_k whose rows are shared among workgroups, as a stable merge sort of several launches.

The first launch sorts each tile of a row in LDS, which gives a run. Each later one merges neighbouring runs: a lane
takes one entry, counts by binary search the entries of the other runs that precede it, and writes it at that rank.
A run keeps its first k entries only. The last merge leaves one run, and writes the results.
"""

from __future__ import annotations

import itertools
import math
import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from wavesmith.ir.graph.module import Launch, Tensor
from wavesmith.ir.graph.ops.top_k import MOST_IN_LDS
from wavesmith.ir.lane.value import F32, I32, I64, Value
from wavesmith.lowering.to_lane.kernel import Buffer, Kernel, Lowered
from wavesmith.lowering.to_lane.maps import keys
from wavesmith.lowering.to_lane.maps.bitonic import ENTRY_BYTES, for_each, sort_entries
from wavesmith.lowering.to_lane.maps.elementwise import Elementwise
from wavesmith.lowering.to_lane.maps.selection import write_ranked
from wavesmith.lowering.to_lane.memory import WIDEST, Address
from wavesmith.planning.sorting import fan_ins
from wavesmith.runtime import expression
from wavesmith.runtime.expression import Expression
from wavesmith.targets.target import Target


@dataclass(frozen=True)
class _Runs:
    """Sorted runs in scratch. Each holds the `kept` greatest of `span` consecutive elements, or all that there are."""

    buffer: Buffer
    span: int
    kept: int
    count: Expression
    """The runs of a row."""
    slots: Expression
    """The entries of a row, over all its runs."""

    def row(self, kernel: Kernel, row: Value) -> Address:
        slots = kernel.computed(self.slots, f"slots_of_{self.span}")
        return kernel.start(self.buffer).at(row.to(I64) * slots.to(I64), ENTRY_BYTES)


class MergeSort:
    def __init__(self, launch: Launch, target: Target, waves: int, buffers: Mapping[Tensor, Buffer]) -> None:
        self.launch, self.target, self.waves, self.buffers = launch, target, waves, buffers
        (self.x,), self.k = launch.nodes[0].operands, int(launch.nodes[0].type.shape[-1])
        self.rows, self.length = expression.mul(*self.x.type.shape[:-1]), self.x.type.shape[-1]

    def lower(self) -> list[Lowered]:
        fans = fan_ins(self.launch)
        levels = [self._runs(span) for span in itertools.accumulate(fans[:-1], operator.mul, initial=MOST_IN_LDS)]
        passes = itertools.zip_longest(fans, levels, levels[1:])
        return [self._sort_tiles(levels[0]), *(self._merge(number, *each) for number, each in enumerate(passes, 1))]

    def _runs(self, span: int) -> _Runs:
        kept, count = min(self.k, span), expression.ceildiv(self.length, span)
        last = expression.sub(count, 1)
        in_last = expression.minimum(expression.sub(self.length, expression.mul(last, span)), kept)
        slots = self.length if kept == span else expression.add(expression.mul(last, kept), in_last)
        size = expression.mul(self.rows, slots, ENTRY_BYTES)
        buffer = Buffer(f"{self.launch.name}.runs_of_{span}", (), ENTRY_BYTES, is_scratch=True, size=size)
        return _Runs(buffer, span, kept, count, slots)

    def _kernel(self, suffix: str, read: Buffer, written: Sequence[Buffer]) -> Kernel:
        return Kernel(self.launch.name + suffix, self.target, self.waves, [read], written, self.launch.function.guards)

    def _sort_tiles(self, runs: _Runs) -> Lowered:
        kernel = self._kernel("", self.buffers[self.x], [runs.buffer])
        lane, ops = kernel.lane, Elementwise(kernel, self.launch, self.buffers)
        row, tile = _row_and_part(kernel, runs.count)
        first = tile * runs.span
        left = (kernel.size(self.length) - first).named("left")
        entries = Address(lane, lane.shared(runs.span * ENTRY_BYTES, "entries"), WIDEST)

        def load(slot: Value) -> None:
            column = (first + slot.at_most(left - 1)).named("column")
            (value,) = ops.values(self.x, row, column, 1)
            entries.at(slot, ENTRY_BYTES).write([(slot < left).select(keys.of_float(value), keys.LEAST), column])

        def store(slot: Value) -> None:
            with lane.when(slot < left):
                place = runs.row(kernel, row).at((tile * runs.kept + slot).to(I64), ENTRY_BYTES)
                place.write(entries.at(slot, ENTRY_BYTES).read(ENTRY_BYTES))

        for_each(kernel, runs.span, load)
        lane.barrier()
        sort_entries(kernel, entries, runs.span)
        for_each(kernel, runs.kept, store)
        return kernel.finish(expression.mul(self.rows, runs.count))

    def _merge(self, number: int, fan_in: int, runs: _Runs, merged: _Runs | None) -> Lowered:
        written = [merged.buffer] if merged else [self.buffers[output] for output in self.launch.outputs]
        kernel = self._kernel(f"_merge{number}", runs.buffer, written)
        lane, ops = kernel.lane, Elementwise(kernel, self.launch, self.buffers)
        may_pad = not merged and isinstance(self.length, str)
        parts = expression.ceildiv(expression.maximum(runs.slots, self.k) if may_pad else runs.slots, kernel.threads)
        row, part = _row_and_part(kernel, parts)
        slot, entries = (part * kernel.threads + lane.thread).named("slot"), runs.row(kernel, row)
        slots = kernel.computed(runs.slots, f"slots_of_{runs.span}")
        with lane.when(slot < slots):
            key, column = entries.at(slot.to(I64), ENTRY_BYTES).read(ENTRY_BYTES)
            rank = _rank(entries, slots, runs.kept, fan_in, slot, key)
            with lane.when(rank < self.k):
                if merged:
                    place = slot // runs.kept // fan_in * merged.kept + rank
                    merged.row(kernel, row).at(place.to(I64), ENTRY_BYTES).write([key, column])
                else:
                    write_ranked(ops, row, rank, keys.to_float(key), column)
        if may_pad:
            with lane.when((slot >= kernel.size(self.length)) & (slot < self.k)):
                write_ranked(ops, row, slot, lane.constant(-math.inf, F32), lane.constant(-1))
        return kernel.finish(expression.mul(self.rows, parts))


def _row_and_part(kernel: Kernel, parts: Expression) -> tuple[Value, Value]:
    """Returns this workgroup's row, and which of the row's `parts` it takes."""
    count, workgroup = kernel.computed(parts, "parts"), kernel.lane.workgroup
    return (workgroup // count).named("row"), (workgroup % count).named("part")


def _rank(entries: Address, slots: Value, kept: int, fan_in: int, slot: Value, key: Value) -> Value:
    """Returns an entry's place in the merge of its run with the others. Of equal keys, an earlier run's come first."""
    lane, run = entries.lane, (slot // kept).named("run")
    own = run % fan_in
    others = [run - own + (own + shift) % fan_in for shift in range(1, fan_in)]
    # A run past the end of the row is empty.
    last = (slots - 1) // kept
    starts = [other.at_most(last) * kept for other in others]
    counts = [(other <= last).select((slots - at).at_most(kept), 0) for other, at in zip(others, starts, strict=True)]
    bounds = [key - (other < run).to(I32) for other in others]
    steps = kept.bit_length()
    with lane.loop("step", steps, [lane.constant(0)] * len(others), ["ahead"] * len(others)) as search:
        stride, found = lane.constant(1 << steps - 1) >> search.index, []
        for ahead, start, count, bound in zip(search.carry, starts, counts, bounds, strict=True):
            is_inside = (guess := ahead + stride) <= count
            (probed,) = entries.at(is_inside.select(start + guess - 1, slot).to(I64), ENTRY_BYTES).read(4)
            found.append((is_inside & (probed > bound)).select(guess, ahead))
        search.carry = found
    return sum(search.results, slot % kept).named("rank")
