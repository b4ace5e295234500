"""The tiles of the decode regime (GEMV), and their estimates."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator

from wavesmith.formats.unpack.costs import QUAD, multiply_cost
from wavesmith.formats.unpack.operands import PER_WORD
from wavesmith.ir.graph.schedule import shapes_loop
from wavesmith.planning.matmul.decode_slice import STAGES, DecodeSlice
from wavesmith.planning.matmul.round_estimates import round_estimate
from wavesmith.planning.matmul.staged_estimates import staged_estimate
from wavesmith.planning.plans import DecodePlan
from wavesmith.planning.problem import (
    Pins,
    Problem,
    options,
    powers_of_two,
    refuse_registers,
    refuse_rows,
    refuse_shape,
    register_limit,
)
from wavesmith.planning.verdicts import LDS, TOO_SMALL, Estimate, Refusal

_MOST_TOKENS = 8
# A workgroup that several experts share has at most this many threads, so that each has enough registers.
_SHARED_THREADS = 512
# The vector operations that compute one gain, which keeps subnormals from being flushed.
_GAIN = 6
# Vector operations of a wave before its loop, and for each result after it.
_PROLOGUE, _EPILOGUE = 40, 8
# With more multiplications than this in one loop iteration, compile time grows and speed does not.
_LONGEST_ITERATION, _LONGEST_IN_ROUNDS = 640, 256
# These were fitted to timings on Hopper (docs/reference/performance.md).
_LINE_BYTES, _LINES_PER_CYCLE = 128, 4
# Memory is up to this much slower for lanes that read less than a burst of one row at a time.
_SHORT_BURST = 0.4
# Each load in flight adds this share to the wait for them all.
_QUEUEING = 0.02
# Memory is up to _SPARSE slower when a SIMD holds fewer than _ENOUGH_WAVES.
_SPARSE, _ENOUGH_WAVES = 0.5, 5
# The bytes of each row to prefetch. More would delay the previous launch, whose loads queue behind them.
_PREFETCH, _ROUND_PREFETCH = 384, 1152
# From this many bytes on, it may pay for twice as many waves to share a codebook.
_LARGE_CODEBOOK = 8192
# The LDS through which each wave hands on its part of a norm's sum.
_NORM_BYTES = 8
# Of an SGEMM: its chunk, the fewest lanes along a row, and the most sums times `unroll` in an unrolled iteration.
_GEMM_CHUNK, _GEMM_LANES, _GEMM_UNROLLED_SUMS = 8, 16, 8


def plans(problem: Problem, pins: Pins) -> Iterator[DecodePlan]:
    usual_prefetch = (_ROUND_PREFETCH if problem.stages_in_rounds else _PREFETCH) * problem.can_prefetch
    wave_size, prefetch = problem.target.wave_size, int(pins.get("prefetch", usual_prefetch))
    most_waves = min(4, powers_of_two(1, _SHARED_THREADS // (wave_size * (problem.experts_per_workgroup or 1)) + 1)[-2])
    fills_codebook = problem.cost.codebook_bytes >= _LARGE_CODEBOOK and not problem.experts_per_workgroup
    usual_waves = [most_waves, 2 * most_waves] if problem.fused_stage or fills_codebook else [most_waves]
    usual_waves += [most_waves // 2] * (_together(problem) > 1 and most_waves > 1)
    longest = (_LONGEST_IN_ROUNDS if problem.stages_in_rounds else _LONGEST_ITERATION) * problem.loop_allowance
    for waves, tile_m, lanes, unroll in itertools.product(
        options(pins, "waves", [4, 2, 1] if "tile_n" in pins else usual_waves),
        options(pins, "tile_m", powers_of_two(1, min(problem.tokens, _MOST_TOKENS))),
        options(pins, "lanes_per_row", powers_of_two(2, wave_size // _together(problem))),
        options(pins, "unroll", [1, 2] if problem.stages_in_rounds else [1, 2, 4]),
    ):
        if "unroll" not in pins and unroll // 2 * lanes >= problem.chunks:
            # Half of it already covers a row, and gives the same code.
            continue
        groups = max(1, waves * wave_size // lanes)
        for tile_n in options(pins, "tile_n", [groups * rows for rows in (1, 2, 4, 8)]):
            plan = DecodePlan(waves, tile_m, tile_n, lanes, unroll, int(pins.get("splits", 1)), prefetch)
            if shapes_loop(pins) or (_iteration_length(problem, plan) <= longest and _suits_gemm(problem, plan)):
                yield plan


def _suits_gemm(problem: Problem, plan: DecodePlan) -> bool:
    """Many f32 tokens make an SGEMM from the first-level cache, whose loads must be coalesced and in flight together.

    LLVM issues the loads of an unrolled iteration with many sums one at a time, to save registers.
    """
    if problem.activation_bytes < 4 or problem.tokens <= QUAD or problem.chunking.size > _GEMM_CHUNK:
        return True
    sums = plan.tile_m * plan.rows_per_lane(problem.target.wave_size)
    is_coalesced = plan.lanes_per_row >= min(_GEMM_LANES, problem.chunks // 2)
    return is_coalesced and (plan.unroll == 1 or sums * plan.unroll <= _GEMM_UNROLLED_SUMS)


def _together(problem: Problem) -> int:
    """Returns the tokens that one instruction multiplies."""
    return QUAD if problem.fused_stage and problem.fused_stage.quads else 1


def least_cycles(problem: Problem, pins: Pins) -> float:
    """Returns the estimate of the best tile, which is infinite if none fits."""
    verdicts = (estimate(problem, plan) for plan in plans(problem, pins))
    return min((each.cycles for each in verdicts if isinstance(each, Estimate)), default=math.inf)


def slice_of(problem: Problem, plan: DecodePlan) -> DecodeSlice | None:
    stage, threads = problem.fused_stage, plan.waves * problem.target.wave_size
    experts = problem.experts_per_workgroup or 1
    return DecodeSlice(stage, problem.chunking, plan, threads, problem.target.lds.banks, experts) if stage else None


def _iteration_length(problem: Problem, plan: DecodePlan) -> int:
    rows = plan.rows_per_lane(problem.target.wave_size) * problem.weights
    steps = math.ceil(plan.tile_m / _together(problem)) + 1
    return rows * plan.unroll * steps * problem.chunking.size // PER_WORD[problem.operand]


def refuse_malformed(problem: Problem, plan: DecodePlan) -> Refusal | None:
    target, lanes = problem.target, plan.lanes_per_row
    if refusal := refuse_shape(target, plan.waves, tile_n=plan.tile_n, lanes_per_row=lanes):
        return refusal
    if plan.tile_m < 1 or plan.unroll < 1 or plan.splits < 1:
        return Refusal("tile_m, unroll and splits must be at least 1")
    if plan.prefetch and not problem.can_prefetch:
        return Refusal("prefetch needs the instruction, and weights with no experts in rows that are 16-byte aligned")
    if problem.experts_per_workgroup and (
        plan.splits > 1 or problem.experts_per_workgroup * plan.waves * target.wave_size > _SHARED_THREADS
    ):
        return Refusal(f"a launch that sums over experts has no splits, and at most {_SHARED_THREADS} threads")
    if lanes > target.wave_size:
        return Refusal(f"lanes_per_row is {lanes}, but a wave of {target.name} has {target.wave_size} lanes")
    if lanes * _together(problem) > target.wave_size:
        return Refusal(f"lanes_per_row is {lanes}, but quads leave a row at most {target.wave_size // QUAD} lanes")
    if plan.rows_per_lane(target.wave_size) < 1:
        groups = plan.waves * target.wave_size // lanes
        return Refusal(
            f"{plan.waves} waves with {lanes} lanes a row take {groups} rows, more than tile_n = {plan.tile_n}",
            (TOO_SMALL, groups),
        )
    size = problem.cost.codebook_bytes + (STAGES * slice.stage_bytes if (slice := slice_of(problem, plan)) else 0)
    if slice and slice.stage.norm:
        if plan.tile_m > 1:
            return Refusal("a matmul that normalizes its activations takes one token a tile")
        size += _NORM_BYTES * plan.waves
    if size > (most := target.lds.per_workgroup):
        message = f"this tile needs {size:,} bytes of LDS; {target.name} allows a workgroup {most:,}"
        return Refusal(message, (LDS, size / most))
    return refuse_rows(problem.cost, plan.tile_n, plan.rows_per_lane(target.wave_size))


def _weight_traffic(problem: Problem, plan: DecodePlan) -> tuple[float, float]:
    """Returns the cache lines that a wave's loads touch in one step, and the share of a burst read at a time."""
    cost, wave_size, lanes = problem.cost, problem.target.wave_size, plan.lanes_per_row
    loads = problem.weights * cost.loads_for(plan.rows_per_lane(wave_size))
    if cost.rows_per_load == 1:
        return (
            loads * wave_size * cost.chunk_bytes / _LINE_BYTES,
            lanes * cost.chunk_bytes / problem.target.rates.burst_bytes,
        )
    # Bytes run along N, so each of the lanes that share a row reads a line of its own. The next
    # workgroup reads on at the same time, so a whole line is as good as a burst.
    across = plan.tile_n * 16 / cost.rows_per_load
    return loads * lanes * math.ceil(across / plan.waves / _LINE_BYTES), across / _LINE_BYTES


def estimate(problem: Problem, plan: DecodePlan) -> Estimate | Refusal:
    if refusal := refuse_malformed(problem, plan):
        return refusal
    if slice := slice_of(problem, plan):
        return (round_estimate if problem.stages_in_rounds else staged_estimate)(problem, slice)
    target, chunking, cost, lanes = problem.target, problem.chunking, problem.cost, plan.lanes_per_row
    rows = plan.rows_per_lane(target.wave_size) * problem.weights
    steps = math.ceil(problem.chunks / lanes)
    if plan.splits > 1:
        steps = math.ceil(steps / (plan.unroll * plan.splits)) * plan.unroll
    in_flight, own_rows = problem.weights * min(plan.unroll, steps), plan.rows_per_lane(target.wave_size)
    loaded = in_flight * cost.registers_for(own_rows)
    activations = plan.tile_m * (chunking.lane_group_size // PER_WORD[problem.operand] + 4)
    if plan.tile_m > 1 and not target.registers.readable:
        # The assembler also loads later chunks' activations early, and on this target no trial shows the cost.
        activations *= min(plan.unroll, steps)
    registers = problem.registers or loaded + 2 * activations + rows * (plan.tile_m + 4) + 16
    if refusal := refuse_registers(target, plan.waves, {"sums": rows * plan.tile_m, "weights in flight": loaded}):
        return refusal

    multiply = multiply_cost(problem.operand, chunking.lane_group_size, has_offset=problem.has_offset)
    per_step = chunking.size * (rows * (cost.operations + plan.tile_m * multiply) + plan.tile_m / 8)
    if problem.operand == "f16" and not problem.has_scales and target.instructions["dot_f16"].flushes:
        # Each word of activations is squared and multiplied by the gain of its scale group.
        per_step += chunking.size * plan.tile_m * (1 + _GAIN / chunking.lane_group_size)
    operations = _PROLOGUE + steps * per_step + rows * plan.tile_m * (lanes.bit_length() + _EPILOGUE)
    workgroups = problem.workgroups(plan)
    resident = problem.resident(plan.waves, registers, cost.codebook_bytes)
    per_cu, rates = math.ceil(workgroups / target.rates.cu_count), target.rates
    waves_per_simd = math.ceil(per_cu * plan.waves / target.simds_per_cu)
    activation_bytes = plan.tile_m * chunking.size * problem.activation_bytes
    weight_lines, burst = _weight_traffic(problem, plan)
    activation_lines = (
        (activation_bytes / 16 + plan.tile_m) * lanes * chunking.size * problem.activation_bytes / _LINE_BYTES
    )
    waste = 1 + _SHORT_BURST * max(0.0, 1 - burst)
    iteration_cycles = rates.memory_latency_cycles * (1 + _QUEUEING * in_flight * cost.loads_for(own_rows))
    # With few waves resident, memory idles while they work on what they have loaded.
    waste += _SPARSE * max(0.0, 1 - resident * plan.waves / (target.simds_per_cu * _ENOUGH_WAVES))
    limits = {
        "memory": problem.memory_cycles * waste * math.ceil(problem.tokens / plan.tile_m) ** 0.5,
        "vector": waves_per_simd * operations * rates.vector_cycles,
        "first-level cache": per_cu * plan.waves * steps * (weight_lines + 2 * activation_lines) / _LINES_PER_CYCLE,
        "latency": max(1, per_cu / resident) * math.ceil(steps / plan.unroll) * iteration_cycles,
    }
    if cost.lookup_bytes:
        cycles = problem.lookup_cycles(rows * chunking.size)
        if not target.fuses_stages:
            # Loads share the path of the lookups. Each line takes a cycle of it, even if other lanes read it too.
            cycles += weight_lines + cost.loads_for(rows) + activation_lines * target.wave_size / lanes
            cycles *= 1 + _SPARSE * max(0.0, 1 - waves_per_simd / _ENOUGH_WAVES)
        limits["LDS"] = per_cu * plan.waves * steps * cycles
        limits["memory"] += per_cu * cost.codebook_bytes / rates.cache_bytes_per_cycle
    may_spill, combining = registers > register_limit(target, plan.waves), problem.combining_cycles(plan.splits)
    return Estimate(plan, registers, cost.codebook_bytes, resident, may_spill, False, limits, afterwards=combining)
