"""Deals a launch's workgroups to the chip's units, to find the unit that finishes last and what it runs."""

from __future__ import annotations

import heapq
from dataclasses import dataclass
from math import prod

import numpy as np

from wavesmith.emulator.faults import Array
from wavesmith.emulator.launch import Launch
from wavesmith.errors import EmulatorError
from wavesmith.simulator.hardware import SIMDS, Hardware
from wavesmith.simulator.tracing import Tracer

_PILOT_GROUPS = 64
_DEALT_GROUPS = 8192
_RIVALS, _RIVAL_INSTRUCTIONS, _ABOUT_AS_LATE = 8, 2000, 0.9
# Lanes times instructions that the survey may emulate.
_SURVEY_EFFORT = 3e8
# Even a workgroup that ends at once waits for its arguments, for about as long as this many instructions take.
_LEAST_WORK = 100


@dataclass(frozen=True)
class Queue:
    """What the unit that finishes last runs, in order. Work is counted in instructions of a workgroup's first wave."""

    groups: Array
    work: Array
    sharers: Array
    """For each workgroup, how many units like this one draw on the chip's memory while it runs."""
    total_work: float
    """Of this unit. In a very large grid it includes workgroups that were not dealt one by one."""
    chip_work: float
    resident: int
    """How many workgroups a unit has room for."""
    simds_of_group: int = SIMDS


def simds_of_group(launch: Launch, hardware: Hardware) -> int:
    """How many SIMDs a workgroup spreads over. In RDNA's CU mode it keeps to one CU of the WGP."""
    return SIMDS if launch.kernel.setting("workgroup_processor_mode", 1) else SIMDS // hardware.compute_units


def resident_groups(launch: Launch, hardware: Hardware) -> int:
    waves, simds = -(-prod(launch.block) // launch.chip.wave_size), simds_of_group(launch, hardware)
    registers = _rounded(launch.kernel.setting("next_free_vgpr", 1), hardware.register_granule)
    slots, parts = simds * min(hardware.waves_per_simd, hardware.registers // registers), SIMDS // simds
    if slots < waves:
        raise EmulatorError(
            f"{launch.kernel.name} cannot be launched: with {registers} registers a lane, "
            f"a workgroup on {launch.chip.name} has room for {slots} waves, not {waves}"
        )
    by_lds = hardware.lds_bytes // parts // _rounded(launch.lds_bytes, hardware.lds_granule)
    return parts * min(slots // waves, by_lds, hardware.groups_per_unit // parts if waves > 1 else slots)


def _rounded(size: int, granule: int) -> int:
    return max(1, -(-size // granule)) * granule


def last_unit(tracer: Tracer, hardware: Hardware) -> Queue:
    total, resident = prod(tracer.launch.grid), resident_groups(tracer.launch, hardware)
    # Leaving out the same number of workgroups for each unit keeps the last round as it is.
    left_out = max(0, total - max(_DEALT_GROUPS, 3 * resident * hardware.units)) // hardware.units
    numbers = _spread(total, total - left_out * hardware.units, hardware.dies)
    work = _survey(tracer, numbers, hardware.dies)
    units, starts, ends = np.zeros((3, len(numbers)))
    for die in range(min(hardware.dies, len(numbers))):
        own = slice(die, None, hardware.dies)
        units[own], starts[own], ends[own] = _deal(
            (work[own] + _LEAST_WORK).tolist(), hardware.units // hardware.dies, resident
        )
        units[own] = units[own] * hardware.dies + die
    last = _slowest(tracer, numbers, units, ends)
    mine = np.flatnonzero(units == last)
    # The chip counts as this unit times the ratio of the chip's running workgroups to this unit's.
    sharers = _crowd(starts, ends, starts[mine], ends[mine])
    sharers /= _crowd(starts[mine], ends[mine], starts[mine], ends[mine])
    extra = left_out * work[last % hardware.dies :: hardware.dies].mean()
    return Queue(
        numbers[mine],
        work[mine],
        np.clip(sharers, 1, hardware.units),
        float(work[mine].sum() + extra),
        float(work.mean() * total),
        resident,
        simds_of_group(tracer.launch, hardware),
    )


def _slowest(tracer: Tracer, numbers: Array, units: Array, ends: Array) -> int:
    """The unit that ends last, unless one that ends about as late reads clearly more.

    A tile at the edge of a matrix executes as many instructions as a whole one, or a few more, but waits for less.
    """
    late = np.flatnonzero(ends >= _ABOUT_AS_LATE * ends.max())
    rivals = np.union1d(late[_spread(len(late), _RIVALS, 1)], [np.argmax(ends)])
    lines = np.zeros(len(rivals))
    if len(rivals) > 1:
        (trace,) = tracer.reads(numbers[rivals].tolist(), _RIVAL_INSTRUCTIONS)
        lines += sum(access.costs.reshape(len(rivals), -1).sum(axis=1) for access in trace.accesses)
    heavy = rivals[lines >= 0.9 * lines.max()]
    return int(units[heavy[np.argmax(ends[heavy])]])


def _crowd(starts: Array, ends: Array, froms: Array, tos: Array) -> Array:
    """For each interval, how many workgroups run in it on average."""
    overlaps = [
        np.clip(np.minimum(ends, to) - np.maximum(starts, at), 0, None).sum() for at, to in zip(froms, tos, strict=True)
    ]
    return np.asarray(overlaps / (tos - froms))


def _spread(total: int, count: int, dies: int) -> Array:
    """`count` of the numbers below `total`, in order. Number i is on the same die as workgroup i."""
    if count >= total:
        return np.arange(total)
    rows, chosen = total // dies, -(-count // dies)
    # Each comes from a place of its own within its stretch, so that no period of the grid is hit in step.
    row, die = np.divmod(np.arange(count), dies)
    first, following = row * rows // chosen, (row + 1) * rows // chosen
    within = (np.arange(count) * 0.6180339887 % 1 * (following - first)).astype(np.int64)
    return np.asarray((first + within) * dies + die)


def _survey(tracer: Tracer, numbers: Array, dies: int) -> Array:
    """The work of each workgroup. One that is not traced takes that of the nearest that is, on its own die."""
    picks = np.union1d(_spread(len(numbers), _PILOT_GROUPS, dies), [0, len(numbers) - 1])
    traces = tracer.paths(numbers[picks].tolist())
    work = np.concatenate([trace.work for trace in traces])
    # Where data steers the work, a few workgroups that the pilot missed can be the longest.
    if len(picks) < len(numbers) and (work.max() > 1.02 * work.min() or tracer.probe.is_steered):
        batch = traces[0].batch
        affordable = _SURVEY_EFFORT / ((traces[0].effort + 100) * batch.waves_per_group * batch.wave_size)
        if affordable > len(picks):
            picks = _spread(len(numbers), int(affordable), dies)
            traces = tracer.paths(numbers[picks].tolist())
            work = np.concatenate([trace.work for trace in traces])
    filled = np.zeros(len(numbers))
    for die in range(min(dies, len(numbers))):
        known = picks[picks % dies == die]
        nearest = np.searchsorted((known[1:] + known[:-1]) / 2, np.arange(die, len(numbers), dies))
        filled[die::dies] = work[picks % dies == die][nearest]
    return filled


def _deal(work: list[float], units: int, resident: int) -> tuple[list[int], list[float], list[float]]:
    """The unit, start and end of each workgroup of one die.

    Each goes, in order, to the first unit with room. The workgroups on a unit share it equally.
    """
    owners, starts, ends = [0] * len(work), [0.0] * len(work), [0.0] * len(work)
    running: list[list[tuple[float, int]]] = [[] for _ in range(units)]
    """For each unit a heap of its workgroups, by how much service each of them must have had for it to end."""
    first_round = min(len(work), units * resident)
    for index in range(first_round):
        owners[index] = index % units
        heapq.heappush(running[index % units], (work[index], index))
    # The count of events breaks ties, so that units that finish together take turns.
    events = [(groups[0][0] * len(groups), unit, unit) for unit, groups in enumerate(running) if groups]
    heapq.heapify(events)
    following, count = first_round, units
    while events:
        now, _, unit = heapq.heappop(events)
        served, index = heapq.heappop(groups := running[unit])
        ends[index] = now
        if following < len(work):
            owners[following], starts[following] = unit, now
            heapq.heappush(groups, (served + work[following], following))
            following += 1
        if groups:
            heapq.heappush(events, (now + (groups[0][0] - served) * len(groups), count := count + 1, unit))
    return owners, starts, ends
