"""The estimates of decode tiles that stage their own activations. The constants were set against the simulator."""

from __future__ import annotations

import math

from wavesmith.formats.unpack.costs import QUAD, multiply_cost, quad_cost
from wavesmith.formats.unpack.operands import PER_WORD, bytes_of
from wavesmith.planning.matmul.decode_slice import STAGES, DecodeSlice
from wavesmith.planning.plans import ENTRY_BYTES, DecodePlan
from wavesmith.planning.problem import Problem, refuse_registers, register_limit
from wavesmith.planning.verdicts import Estimate, Refusal

# The vector operations of a wave before its loop, in each iteration whatever it multiplies, and for each result.
_PROLOGUE, _ITERATION, _EPILOGUE = 20, 5, 10
# A stream of loads reaches this share of the memory's peak.
_STREAMING = 0.8
# Memory is up to this much slower for reads of less than a burst of a row.
_SHORT_BURST = 0.02
# In memory latencies: the wait for the arguments and the first loads, and what an iteration cannot hide.
_START, _EXPOSED = 0.7, 0.05
# A wave that has its SIMD to itself takes this many turns for each vector operation, with its waits and loads.
_ALONE = 1.3
# This share of the vector work delays the loads, or lowers the clock.
_INTERFERENCE = 0.25
# A byte of activations, which comes from L2, delays the weights by this share of a byte of theirs.
_CROWDING = 0.2
_READ_AHEAD, _LOAD_BYTES = 3, 16


def staged_estimate(problem: Problem, slice: DecodeSlice) -> Estimate | Refusal:
    target, chunking, cost, plan, stage = problem.target, problem.chunking, problem.cost, slice.plan, slice.stage
    rates, own_rows = target.rates, plan.rows_per_lane(target.wave_size)
    rows, lds_bytes = own_rows * problem.weights, STAGES * slice.stage_bytes + cost.codebook_bytes
    iterations, waves = math.ceil(problem.chunks / (slice.per_iteration * plan.splits)), plan.waves * slice.experts
    loaded = min(STAGES, iterations) * plan.unroll * problem.weights * cost.registers_for(own_rows)
    if refusal := refuse_registers(target, waves, {"sums": rows * plan.tile_m, "weights in flight": loaded}):
        return refusal
    pieces, passes = slice.steps * stage.loaded_bytes // 4, math.ceil(plan.tile_m / (QUAD if stage.quads else 1))
    # LLVM reads the activations of several tokens from LDS well ahead.
    operands = min(passes * plan.unroll, _READ_AHEAD) * chunking.size // PER_WORD[problem.operand] + 4 * plan.tile_m
    registers = problem.registers or loaded + pieces + operands + rows * (plan.tile_m + 4) + 16

    multiply = plan.tile_m * multiply_cost(problem.operand, chunking.lane_group_size, has_offset=problem.has_offset)
    if stage.quads:
        multiply = quad_cost(problem.operand, chunking.lane_group_size, plan.tile_m, target)
    per_iteration = plan.unroll * chunking.size * rows * (cost.operations + multiply)
    per_iteration += slice.steps * stage.piece * stage.operations + _ITERATION
    ending = rows * plan.tile_m * (plan.lanes_per_row.bit_length() + _EPILOGUE)
    wave_cycles = (_PROLOGUE + iterations * per_iteration + ending) * rates.vector_cycles
    resident = problem.resident(plan.waves, registers, lds_bytes)
    per_cu, own_per_simd = math.ceil(problem.workgroups(plan) / rates.cu_count), plan.waves / target.simds_per_cu
    steps, start = per_cu * plan.waves * iterations * plan.unroll, _START * rates.memory_latency_cycles

    burst = slice.per_iteration * cost.chunk_bytes / rates.burst_bytes if cost.rows_per_load == 1 else 1
    waste = 1 + _SHORT_BURST * max(0.0, 1 - burst)
    activations = per_cu * (iterations * 4 * pieces * slice.threads + cost.codebook_bytes)
    waste += _CROWDING * activations * rates.cu_count / problem.weight_bytes
    streaming = problem.memory_cycles / _STREAMING * waste * math.ceil(problem.tokens / plan.tile_m) ** 0.5
    # When the last weights arrive, their iteration is still to be multiplied.
    tail = math.ceil(own_per_simd) * (per_iteration + ending) * rates.vector_cycles
    alone = start + iterations * _EXPOSED * rates.memory_latency_cycles + max(_ALONE, own_per_simd) * wave_cycles
    vector = max(_ALONE, math.ceil(per_cu * own_per_simd)) * wave_cycles
    read = passes * bytes_of(problem.operand, chunking.size)
    read += plan.tile_m * ENTRY_BYTES * chunking.size // chunking.lane_group_size
    # A line holds its place in the cache while it is on its way, and each workgroup asks for the activations anew.
    fetched = _weight_lines(problem, plan, per_cu) + activations
    # Where bytes run along N, each of a row's lanes asks for a line of its own, which takes a cycle.
    lines = steps * problem.weights * cost.loads_for(own_rows) * plan.lanes_per_row * (cost.rows_per_load > 1)
    limits = {
        "memory": start + streaming + tail + _INTERFERENCE * vector,
        "vector": start + vector,
        "LDS": steps * read * target.wave_size / target.lds.bytes_per_cycle
        + problem.lookup_cycles(steps * rows * chunking.size),
        "first-level cache": max(lines, fetched / (1024 * rates.first_cache_kib) * rates.memory_latency_cycles),
        "latency": max(1, per_cu / resident) * alone,
    }
    may_spill, combining = registers > register_limit(target, waves), problem.combining_cycles(plan.splits)
    return Estimate(plan, registers, lds_bytes, resident, may_spill, False, limits, afterwards=combining)


def _weight_lines(problem: Problem, plan: DecodePlan, per_cu: int) -> float:
    """Returns the bytes of the lines of weights that a CU fetches. If bytes run along N, a tile uses part of each."""
    rates, rows_per_load = problem.target.rates, problem.cost.rows_per_load
    if rows_per_load == 1:
        return problem.weight_bytes / rates.cu_count
    own = per_cu * problem.weight_bytes * math.ceil(problem.tokens / plan.tile_m) / problem.workgroups(plan)
    return own * max(1.0, rates.line_bytes * rows_per_load / (plan.tile_n * _LOAD_BYTES))
