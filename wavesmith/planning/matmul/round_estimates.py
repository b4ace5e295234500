"""The estimates of decode tiles that stage their activations on a target that overlaps launches.

The constants were fitted to about 250 timings of q4_k tiles in fixed point on an H100, at one token and 15 shapes. What
counts most there is how often a CU starts a new round of workgroups, since memory idles each time.
"""

from __future__ import annotations

import math

from wavesmith.formats.unpack.costs import multiply_cost
from wavesmith.planning.matmul.decode_slice import STAGES, DecodeSlice
from wavesmith.planning.problem import Problem, refuse_registers, register_limit
from wavesmith.planning.verdicts import Estimate, Refusal

# The registers beside the weights in flight, and those of each further token.
_OTHER_REGISTERS, _TOKEN_REGISTERS = 56, 24
# The cycles of one vector operation of a wave, and those that it adds in the last iteration, when no load overlaps it.
_OPERATION_CYCLES, _TAIL_CYCLES = 1.14, 0.69
# Most of the staging is hidden behind the wait for the weights.
_STAGING_CYCLES = 0.15
# Memory is up to this much slower if an iteration reads less than a burst of each row, and again if one load does.
_SHORT_BURST, _SHORT_LOAD = 0.26, 0.05
# In memory latencies: what an iteration cannot hide, and the start of a round of workgroups.
_ITERATION, _ROUND = 0.43, 0.87


def round_estimate(problem: Problem, slice: DecodeSlice) -> Estimate | Refusal:
    target, chunking, cost, plan = problem.target, problem.chunking, problem.cost, slice.plan
    rates, own_rows, waves = target.rates, plan.rows_per_lane(target.wave_size), plan.waves * slice.experts
    rows, lds_bytes = own_rows * problem.weights, STAGES * slice.stage_bytes + cost.codebook_bytes
    steps = math.ceil(problem.chunks / (plan.lanes_per_row * plan.splits))
    iterations = math.ceil(steps / plan.unroll)
    loaded = min(STAGES, iterations) * plan.unroll * problem.weights * cost.registers_for(own_rows)
    if refusal := refuse_registers(target, waves, {"sums": rows * plan.tile_m, "weights in flight": loaded}):
        return refusal
    registers = problem.registers or loaded + _OTHER_REGISTERS + (plan.tile_m - 1) * (_TOKEN_REGISTERS + rows)
    resident = max(1, problem.resident(waves, registers, lds_bytes))
    per_cu = math.ceil(problem.workgroups(plan) / slice.experts / rates.cu_count)
    rounds = max(1, per_cu / resident)

    operand = slice.stage.layout.type
    multiply = plan.tile_m * multiply_cost(operand, chunking.lane_group_size, has_offset=problem.has_offset)
    per_step = waves / target.simds_per_cu * rows * chunking.size * (cost.operations + cost.lookups + multiply)
    burst = slice.per_iteration * cost.chunk_bytes / rates.burst_bytes
    waste = 1 + _SHORT_BURST * max(0.0, 1 - burst) + _SHORT_LOAD * max(0.0, 1 - burst / plan.unroll)
    staging = waves / target.simds_per_cu * iterations * slice.steps * slice.stage.piece * slice.stage.operations
    limits = {
        "memory": problem.memory_cycles * waste * math.ceil(problem.tokens / plan.tile_m) ** 0.5,
        "vector": per_step * (per_cu * steps * _OPERATION_CYCLES + min(per_cu, resident) * plan.unroll * _TAIL_CYCLES),
        "staging": per_cu * staging * _STAGING_CYCLES,
        "latency": (math.ceil(rounds) * iterations * _ITERATION + rounds * _ROUND) * rates.memory_latency_cycles,
    }
    may_spill, combining = registers > register_limit(target, waves), problem.combining_cycles(plan.splits)
    return Estimate(plan, registers, lds_bytes, resident, may_spill, False, limits, afterwards=combining, overlap=1)
