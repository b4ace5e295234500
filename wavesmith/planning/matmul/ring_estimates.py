"""Estimates the registers and the cycles of a ring's tile."""

from __future__ import annotations

import math
from typing import NamedTuple

from wavesmith.planning.matmul.ring import OPERAND_REGISTERS, refuse_malformed
from wavesmith.planning.matmul.ring_tile import RingTile, RingWeights, StreamK
from wavesmith.planning.plans import RingPlan
from wavesmith.planning.problem import Problem
from wavesmith.planning.verdicts import Estimate, Refusal

# Registers for addresses and counters, and for each row's scales and codes in flight.
_OTHER_REGISTERS, _ROW_REGISTERS = 20, 6
_OTHER_CODE_REGISTERS = 10
# The rest were fitted to timings on Hopper (docs/reference/performance.md).
# The vector operations besides unpacking, for each weight.
_SCALING = 2.5
# The slowdown of all work when threads copy in place of TMA.
_COPYING = 0.25
# What a wave waits for a side table, for each element of k. The waves of a workgroup hold each other up, as they
# share its stages. Every bit-pattern format is charged, so that those of one geometry get one tile.
_ESCAPE_CYCLES = 1.5
# Each row's part of an iteration costs memory this many extra bytes.
_SHORT_BURST = 5
# With 8-bit operands: the cycles between a warpgroup's batches of MMAs, those to add one of their sums to another, and
# the share of both that other warpgroups do not hide.
_BATCH_CYCLES, _ADDING_CYCLES, _EXPOSED_WAITING = 120, 1.5, 0.15
# This is their `cache_rate`.
_PANELS_CACHE_RATE = 3
_FIXUP_CYCLES, _FIXUP_BYTES_PER_CYCLE = 1500, 56


class _Fit(NamedTuple):
    slice_operations: int
    operation_cycles: float
    exposed: float
    """The share of the lesser of unpacking and multiplying that the greater does not hide."""
    lone_wave: float
    """The slowdown of unpacking with no other wave on its SIMD."""
    cache_rate: float
    """TMA reads from L2 this many times as fast as loads do."""
    filling: float
    """The first stage arrives among all that were asked for with it, after about this share of them."""
    start_cycles: int
    part_cycles: int
    combining_cycles: int
    store_bytes_per_cycle: int
    partial_bytes_per_cycle: int
    least_tokens: int
    """A warpgroup MMA of fewer tokens than this is no quicker."""


# This fit is to one matrix of 4-bit weights. Its tiles take up to 1.5 times as long as those of the second on
# bit-pattern formats, which move more bytes, and 1.13 times as long on experts.
_ONE_MATRIX = _Fit(8, 0.35, 0.98, 0.9, 7, 0.43, 2400, 100, 300, 75, 1550, 24)
_PATTERNS_OR_EXPERTS = _Fit(15, 0.55, 0.65, 0.45, 2.8, 0.22, 2750, 550, 1600, 24, 2100, 0)


class _Load(NamedTuple):
    """The workgroups of a launch, and the iterations of each. `per_cu` workgroups are on the busiest SM."""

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
    if weights.in_panels:
        operands = OPERAND_REGISTERS // 2 * (tile.summed_panels if tile.promotes else 2)
        registers = tile.held_registers + operands + _OTHER_CODE_REGISTERS
    if not weights.staged:
        registers += weights.count * tile.iteration_k // weights.span * problem.cost.registers_for(tile.rows_per_lane)
    load = _load(problem, tile)
    fit = _PATTERNS_OR_EXPERTS if weights.rows_per_block > 1 or problem.is_routed else _ONE_MATRIX
    together, slices = min(load.per_cu, plan.resident), load.iterations * plan.unroll
    slice_bytes = tile.stage_bytes + tile.weight_stage_bytes / plan.unroll
    cache_rate = (
        (_PANELS_CACHE_RATE if weights.in_panels else fit.cache_rate) * rates.cache_bytes_per_cycle * rates.cu_count
    )
    limits = {
        "matrix and vector": load.per_cu * slices * _slice_cycles(problem, tile, together, fit),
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
    storing = load.stores * (
        fit.part_cycles + together * results * (4 if has_launch else 2) / fit.store_bytes_per_cycle
    )
    stages = min(tile.weight_stages, load.iterations)
    first = min(load.workgroups, tile.most_workgroups) * stages * tile.weight_stage_bytes
    others = fit.start_cycles + fit.filling * first / rates.memory_bytes_per_cycle + storing
    if has_launch:
        partial_bytes = 4 * load.parts * problem.groups * problem.tokens * weights.count * problem.n
        others += fit.combining_cycles + partial_bytes / fit.partial_bytes_per_cycle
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


def _slice_cycles(problem: Problem, tile: RingTile, together: int, fit: _Fit) -> float:
    """Returns the cycles that one workgroup's slice takes on an SM that holds `together` workgroups."""
    plan, matrix, steps = tile.plan, tile.matrix, tile.weights.count * tile.row_steps
    groups = plan.waves // matrix.waves
    step_cycles = tile.instruction.cycles * max(plan.tile_m, fit.least_tokens * tile.is_async) / matrix.tokens
    multiplying = steps * plan.tile_k / matrix.k * step_cycles
    operations = steps * plan.tile_k * matrix.rows / problem.target.wave_size * (problem.cost.total + _SCALING)
    company = together * groups
    if tile.weights.in_panels:
        # While a warpgroup waits for its sums and adds them up, only others keep the matrix unit busy.
        adding = _BATCH_CYCLES + tile.accumulators * (1 + tile.weights.has_token_scales) * _ADDING_CYCLES
        batches = steps * tile.panels // tile.summed_panels
        waiting = batches * (adding if tile.promotes else _BATCH_CYCLES / 2)
        return groups * (max(multiplying, (multiplying + waiting) / company) + _EXPOSED_WAITING * waiting)
    unpacking = (operations + fit.slice_operations) * fit.operation_cycles * (1 + fit.lone_wave / company)
    stalls = 1 + _COPYING * tile.copies_weights
    return groups * (max(multiplying, unpacking) + fit.exposed * min(multiplying, unpacking)) * stalls
