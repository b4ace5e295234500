"""Estimates the registers and the cycles of a ring's tile."""

from __future__ import annotations

import math
from typing import NamedTuple

from wavesmith.planning.matmul.ring import OPERAND_REGISTERS, refuse_malformed
from wavesmith.planning.matmul.ring_tile import RingTile, RingWeights, StreamK
from wavesmith.planning.plans import RingPlan
from wavesmith.planning.problem import Estimate, Problem, Refusal

# Registers for addresses and counters, and for each row's scales and codes in flight.
_OTHER_REGISTERS, _ROW_REGISTERS = 20, 6
# The rest were fitted to timings on Hopper (docs/performance.md).
# The vector operations besides unpacking, for each weight and for each slice.
_SCALING, _SLICE_OPERATIONS = 2.5, 8
_OPERATION_CYCLES = 0.35
# The share of the lesser of unpacking and multiplying that the greater does not hide.
_EXPOSED = 0.98
# The slowdown of unpacking with no other wave on its SIMD, and that of all work when threads copy in place of TMA.
_LONE_WAVE, _COPYING = 0.9, 0.25
# What a wave waits for a side table, for each element of k. The waves of a workgroup hold each other up, as they
# share its stages. Every bit-pattern format is charged, so that those of one geometry get one tile.
_ESCAPE_CYCLES = 1.5
# TMA reads from L2 this many times as fast as loads do.
_CACHE_RATE = 7
# Each row's part of an iteration costs memory this many extra bytes.
_SHORT_BURST = 5
# The first stage arrives among all that were asked for with it, after about this share of them.
_FILLING = 0.43
_START_CYCLES, _PART_CYCLES, _COMBINING_CYCLES = 2400, 100, 300
_STORE_BYTES_PER_CYCLE, _PARTIAL_BYTES_PER_CYCLE = 75, 1550
_FIXUP_CYCLES, _FIXUP_BYTES_PER_CYCLE = 1500, 56
# A warpgroup MMA takes at least as long as one of so many tokens.
_LEAST_TOKENS = 24


class _Load(NamedTuple):
    """The work of a launch, as so many workgroups of so many iterations each. `per_cu` are on the busiest SM."""

    workgroups: int
    iterations: int
    per_cu: int
    rounds: int
    stores: int
    """How many times a workgroup of the busiest SM stores a tile."""
    parts: float
    """The mean count of a split tile's parts."""


def estimate(problem: Problem, weights: RingWeights, plan: RingPlan) -> Estimate | Refusal:
    if refusal := refuse_malformed(problem, weights, plan):
        return refusal
    tile, rates = RingTile(plan, problem.target, weights), problem.target.rates
    steps = weights.count * tile.row_steps
    registers = steps * (tile.accumulators + 2 * _ROW_REGISTERS) + OPERAND_REGISTERS + _OTHER_REGISTERS
    if not weights.staged:
        registers += weights.count * tile.iteration_k // weights.span * problem.cost.registers_for(tile.rows_per_lane)
    load = _load(problem, tile)
    together, slices = min(load.per_cu, plan.resident), load.iterations * plan.unroll
    slice_bytes = tile.stage_bytes + tile.weight_stage_bytes / plan.unroll
    cache_rate = _CACHE_RATE * rates.cache_bytes_per_cycle * rates.cu_count
    limits = {
        "matrix and vector": load.per_cu * slices * _slice_cycles(problem, tile, together),
        "cache": load.workgroups * slices * slice_bytes / cache_rate,
        "memory": problem.memory_cycles * (1 + _SHORT_BURST / (tile.iteration_bytes * weights.rows_per_block)),
        "latency": load.rounds * slices * rates.memory_latency_cycles / (plan.stages - 1),
    }
    if not weights.staged:
        limits["latency"] += load.rounds * load.iterations * rates.memory_latency_cycles
    if weights.rows_per_block > 1:
        limits["escapes"] = load.rounds * slices * steps * plan.tile_k * _ESCAPE_CYCLES * math.sqrt(plan.waves)
    results = weights.count * min(plan.tile_m, problem.tokens) * plan.tile_n
    has_launch = plan.splits > 1 and not plan.fixup
    storing = load.stores * (_PART_CYCLES + together * results * (4 if has_launch else 2) / _STORE_BYTES_PER_CYCLE)
    stages = min(tile.weight_stages, load.iterations)
    first = min(load.workgroups, tile.most_workgroups) * stages * tile.weight_stage_bytes
    others = _START_CYCLES + _FILLING * first / rates.memory_bytes_per_cycle + storing
    if has_launch:
        partial_bytes = 4 * load.parts * problem.groups * problem.tokens * weights.count * problem.n
        others += _COMBINING_CYCLES + partial_bytes / _PARTIAL_BYTES_PER_CYCLE
    elif load.parts > 1:
        others += _FIXUP_CYCLES + 4 * together * results * load.parts / _FIXUP_BYTES_PER_CYCLE
    may_spill = registers > tile.registers
    return Estimate(plan, registers, tile.lds_bytes, plan.resident, may_spill, False, limits, afterwards=others)


def _load(problem: Problem, tile: RingTile) -> _Load:
    plan, cu_count, stream_k = tile.plan, problem.target.rates.cu_count, tile.stream_k(problem.n, problem.k)
    workgroups, whole, parts = problem.workgroups(plan), stream_k.iterations, float(plan.splits)
    iterations, stores = math.ceil(whole / plan.splits), 1
    if plan.fixup:
        rounds, left = divmod(workgroups // plan.splits, tile.most_workgroups)
        share = max(math.ceil(left * whole / tile.most_workgroups), math.ceil(whole / (plan.splits - 1)))
        last = StreamK(left, whole, share if share + tile.fixup_iterations < whole else whole)
        workgroups, parts = tile.most_workgroups if rounds else last.workgroups, last.mean_parts if left else 1
        iterations, stores = rounds * whole + bool(left) * last.per_workgroup, rounds + bool(left)
    elif plan.streamed:
        workgroups, iterations, parts = stream_k.workgroups, stream_k.per_workgroup, stream_k.mean_parts
        stores += whole % iterations > 0
    per_cu = math.ceil(workgroups / cu_count)
    rounds = math.ceil(per_cu / plan.resident)
    return _Load(workgroups, iterations, per_cu, rounds, rounds * stores, parts)


def _slice_cycles(problem: Problem, tile: RingTile, together: int) -> float:
    """Returns the cycles of an SM that one workgroup's slice takes, with so many workgroups on it."""
    plan, matrix, steps = tile.plan, tile.matrix, tile.weights.count * tile.row_steps
    groups = plan.waves // matrix.waves
    step_cycles = tile.instruction.cycles * max(plan.tile_m, _LEAST_TOKENS * tile.is_async) / matrix.tokens
    multiplying = steps * plan.tile_k / matrix.k * step_cycles
    operations = steps * plan.tile_k * matrix.rows / problem.target.wave_size * (problem.cost.total + _SCALING)
    company = together * groups
    unpacking = (operations + _SLICE_OPERATIONS) * _OPERATION_CYCLES * (1 + _LONE_WAVE / company)
    stalls = 1 + _COPYING * tile.copies_weights
    return groups * (max(multiplying, unpacking) + _EXPOSED * min(multiplying, unpacking)) * stalls
