"""Traces the start of the first rounds of a launch, and has core/sharing.c play their reads through the caches."""

from __future__ import annotations

import ctypes
from math import prod

import numpy as np

from wavesmith.emulator.faults import Array
from wavesmith.simulator import native
from wavesmith.simulator.dispatch import Queue
from wavesmith.simulator.hardware import Hardware
from wavesmith.simulator.probes import ARRAY_SHIFT
from wavesmith.simulator.slicing import Detail
from wavesmith.simulator.trace import Trace
from wavesmith.simulator.tracing import Tracer

_STUDIED_LANES = 1 << 18
_STUDIED_LINES = 1_000_000
_STUDIED_ADDRESSES = 12_000_000
# Lanes times the instructions that are emulated for them.
_STUDIED_EFFORT = 1e9
_REAL_SHARE, _STRETCH = 0.1, 4
_LOOK_AHEAD = 16


def array_shift(hardware: Hardware) -> int:
    """A line's number shifted by this is the index of its array."""
    return ARRAY_SHIFT - (hardware.line_bytes.bit_length() - 1)


def later_novelty(timed: Trace, stop: int, arrays: int, hardware: Hardware) -> Array:
    """For each array, the share of new lines among those read for a while after the study stops, over that before.

    A row that is read a few bytes an iteration is all new lines at first, and mostly old ones from then on.
    """

    def novelty(until: int) -> Array:
        reads = (each for each in timed.accesses if each.entered < until and Detail.GLOBAL_READS.covers(each.effects))
        lines = np.sort(np.concatenate([[-1], *(each.lines for each in reads if each.lines is not None)]))
        array = np.clip(lines >> array_shift(hardware), 0, arrays - 1)[1:]
        new, read = np.bincount(array, np.diff(lines) > 0, arrays), np.bincount(array, None, arrays)
        return np.asarray(np.maximum(new, 1) / np.maximum(read, 1))

    return np.minimum(1, novelty(_LOOK_AHEAD * stop) / novelty(stop))


def studied_groups(tracer: Tracer, hardware: Hardware, queue: Queue, timed: Trace) -> int:
    """Whole rounds, and at least one."""
    per_round, lanes = queue.resident * hardware.units, timed.batch.waves_per_group * timed.batch.wave_size
    return min(prod(tracer.launch.grid), max(1, _STUDIED_LANES // (lanes * per_round)) * per_round)


def tally_of(
    tracer: Tracer, hardware: Hardware, queue: Queue, groups: int, stop: int | None, all_lines: float
) -> Array:
    """What becomes of each array's reads, with the later rounds weighted to stand for all that were not traced."""
    total, per_round = prod(tracer.launch.grid), queue.resident * hardware.units
    traces = tracer.reads(range(groups), stop)
    reads, lines = _reads(traces, per_round)

    arrays, line = len(tracer.array_bytes), hardware.line_bytes
    rounds = np.bincount(np.arange(groups) // per_round)
    traced = np.bincount(reads["round"], reads["lines"], len(rounds))
    l1_lines = max(1, hardware.l1_bytes * hardware.compute_units // (line * queue.resident))
    table_size = 1 + 3 * min(len(lines), _count_distinct(lines)) // 2
    tallies = native.table("Tally", 2, arrays)
    study = native.struct(
        "Study",
        reads=len(reads),
        read=reads,
        lines=lines,
        array_shift=array_shift(hardware),
        arrays=arrays,
        dies=hardware.dies,
        l1_lines=l1_lines,
        l2_lines=hardware.l2_bytes // line,
        last_cache_lines=hardware.last_cache_bytes // line,
        lines_in_flight=int(hardware.dram_gigabytes_per_second * hardware.dram_nanoseconds / line / hardware.dies),
        untraced=np.maximum(0, all_lines * rounds / total / np.maximum(traced, 1) - 1),
        l1_tags=np.full(groups * l1_lines, -1, np.int64),
        table_size=table_size,
        table=np.zeros(table_size * native.library().sharing_entry_bytes(), np.uint8),
        tallies=tallies,
    )
    native.library().study_sharing(ctypes.byref(study))
    first, later = tallies.view(np.float64).reshape(2, -1)
    weight = max(0, total - per_round) / max(1, groups - per_round)
    return np.asarray(first + later * weight).view(tallies.dtype)


def _count_distinct(lines: Array) -> int:
    return int(np.count_nonzero(np.diff(np.sort(lines)))) + 1


def prefix_of(timed: Trace, groups: int, hardware: Hardware, lines_read: Array) -> int | None:
    """Returns the instructions after which `groups` workgroups have read as much as the study can take.

    It takes several times as much, if need be, to reach every array that has a real share of the reads.
    """
    scale, length = groups / timed.batch.groups, timed.first_skip or int(timed.instructions.max())
    effort = scale * timed.batch.rows * timed.batch.wave_size * timed.effort
    longest = timed.first_skip if effort < _STUDIED_EFFORT else int(length * _STUDIED_EFFORT / effort) + 1
    spent, unseen = 0.0, set(np.flatnonzero(lines_read > _REAL_SHARE * lines_read.sum()).tolist())
    for access in timed.accesses:
        if longest and access.time > longest:
            break
        if access.lines is None or not access.lines.size or not Detail.GLOBAL_READS.covers(access.effects):
            continue
        if (array := int(access.lines[0]) >> array_shift(hardware)) in unseen:
            unseen.remove(array)
            spent = spent if unseen else min(spent, 0.5)
        lanes = timed.batch.wave_size if access.effects.space == "global" else 1
        addresses = int(np.count_nonzero(access.costs)) * lanes
        spent += scale * max(access.lines.size / _STUDIED_LINES, addresses / _STUDIED_ADDRESSES)
        if spent > (_STRETCH if unseen else 1):
            return access.time + 1
    return longest


def _reads(traces: list[Trace], per_round: int) -> tuple[Array, Array]:
    """Every wave's reads in the order of time, with the workgroups of a round in step, and the lines of them all."""
    columns: list[Array] = [np.zeros((3, 0), np.int32)]
    pools: list[Array] = [np.zeros(0, np.int64)]
    for trace in traces:
        accesses = [access for access in trace.accesses if access.lines is not None]
        if accesses:
            costs = np.array([access.costs for access in accesses])
            index, row = np.nonzero(costs)
            times = np.array([access.time for access in accesses])
            columns.append(np.array([times[index], trace.batch.group_of_row[row, 0], costs[index, row]], np.int32))
            pools += [access.lines for access in accesses if access.lines is not None]
    time, group, counts = np.concatenate(columns, axis=1)
    reads = native.table("Read", len(time))
    reads["round"], reads["group"] = group // per_round, group
    reads["time"] = time + reads["round"] * (time.max(initial=0) + 1)
    reads["first_line"], reads["lines"] = np.cumsum(counts) - counts, counts
    return reads[np.argsort(reads["time"], kind="stable")], np.concatenate(pools)
