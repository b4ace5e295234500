"""The parts that split keys leave in scratch (split-KV), and the kernel that combines them in a fixed order."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping, Sequence

from wavesmith.ir.graph.module import Tensor
from wavesmith.ir.lane.ops import distances_within
from wavesmith.ir.lane.value import F32, I32, I64, Value
from wavesmith.lowering.to_lane.attention.ending import Ending
from wavesmith.lowering.to_lane.attention.softmax import LOWEST, larger, weight
from wavesmith.lowering.to_lane.kernel import Buffer, Kernel, Lowered
from wavesmith.lowering.to_lane.maps.elementwise import Elementwise
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.planning.attention.splits import splits_of_call
from wavesmith.planning.attention.view import Attention, AttentionPlan
from wavesmith.runtime import expression
from wavesmith.runtime.expression import Expression

HEADER_BYTES = 16
"""A split's part of a row is its largest score, the sum of its weights, padding, and then its weighted sums."""
_COMBINED_WIDTH = 8
_SPLITS_A_LANE = {False: 4, True: 12}


def parts_of(attention: Attention, plan: AttentionPlan) -> Buffer | None:
    """Returns the scratch for the parts, if any call splits its keys."""
    if (splits := splits_of_call(attention, plan)) == 1:
        return None
    part_bytes = HEADER_BYTES + 4 * attention.value_size
    size = expression.mul(_split_rows(attention, splits), splits, part_bytes)
    return Buffer(f"{attention.launch.name}.parts", (), part_bytes, is_scratch=True, size=size)


def part_at(kernel: Kernel, parts: Buffer, row: Value, splits: Value, split: Value) -> Address:
    return kernel.start(parts).at(row.to(I64) * splits.to(I64) + split.to(I64), parts.row_bytes)


def _read_part(part: Address, column: Value) -> list[Value]:
    sums = part.plus(column * 4, 4 * _COMBINED_WIDTH).plus(HEADER_BYTES)
    return [*part.read(8), *sums.read(4 * _COMBINED_WIDTH)]


def _split_rows(attention: Attention, splits: Expression) -> Expression:
    """Counts the rows to combine. A call with one split has none, and so no second launch."""
    return expression.mul(*attention.types.q.shape[:3], expression.minimum(expression.sub(splits, 1), 1))


def combine(
    attention: Attention,
    plan: AttentionPlan,
    read: Sequence[Buffer],
    written: Sequence[Buffer],
    buffers: Mapping[Tensor, Buffer],
) -> Lowered:
    """Builds the kernel that merges the splits.

    Lanes share a few columns' splits, so all loads are in flight at once.
    """
    launch, target, parts = attention.launch, attention.target, read[0]
    kernel = Kernel(f"{launch.name}_combine", target, target.simds_per_cu, read, written, launch.function.guards)
    lane, per_row = kernel.lane, attention.value_size // _COMBINED_WIDTH
    # A wide head fills the chip with fewer lanes for each column, and those skip the loads that a call does not need.
    is_sparing = attention.is_wide and plan.split_until > 0
    lanes = min(target.wave_size, 1 << (math.ceil(plan.splits / _SPLITS_A_LANE[is_sparing]) - 1).bit_length())
    item, member = lane.workgroup * (kernel.threads // lanes) + lane.thread // lanes, lane.thread % lanes
    wanted, column = item // per_row, (item % per_row * _COMBINED_WIDTH).named("column")
    row = wanted.at_most(kernel.rows(attention.types.q.shape[:3]) - 1).named("row")
    splits = kernel.computed(count := splits_of_call(attention, plan), "splits")

    ending, coordinates = Ending(kernel, attention, buffers), kernel.coordinates(row, attention.types.q.shape[:3])
    sink = ending.sink(coordinates[1])
    tops, entries = [], []
    for first in range(0, plan.splits, lanes):
        is_whole = isinstance(count, int) and first + lanes <= count
        part = part_at(kernel, parts, row, splits, member + first if is_whole else (member + first).at_most(splits - 1))
        load = functools.partial(_read_part, part, column)
        unread = [lane.constant(LOWEST, F32).bitcast(I32), *[lane.constant(0)] * (1 + _COMBINED_WIDTH)]
        words = lane.seldom(splits > first, load, unread, "part") if is_sparing and first else load()
        top, *rest = (word.bitcast(F32) for word in words)
        tops.append(top)
        entries.append((rest, None if is_whole else member + first < splits))
    # Without this barrier the compiler issues the loads one after another, to save registers.
    lane.sched_barrier(whole=True)
    if sink:
        lane.optimization_barrier(sink)
    highest = lane.combine(functools.reduce(larger, tops, lane.constant(LOWEST, F32)), distances_within(lanes), larger)
    sums = [lane.constant(0, F32)] * (1 + _COMBINED_WIDTH)
    for top, (values, exists) in zip(tops, entries, strict=True):
        share = weight(lane, attention, top, highest).named("share")
        # A lane with no split of its own has the last one again. If that is not finite, nor is the result.
        share = share if exists is None else exists.select(share, 0)
        sums = [value.fma(share, total) for value, total in zip(values, sums, strict=True)]
    total, *sums = (lane.group_sum(each, lanes) for each in sums)
    with lane.when(member.compare("==", lanes - 1) & wanted.compare("==", row)):
        factor = ending.factor(coordinates, highest, total, column < 1)
        results = [each * factor for each in sums]
        Elementwise(kernel, launch, buffers).compute(row, column, _COMBINED_WIDTH, [results])
    return kernel.finish(
        expression.ceildiv(expression.mul(_split_rows(attention, count), per_row * lanes), kernel.threads)
    )
