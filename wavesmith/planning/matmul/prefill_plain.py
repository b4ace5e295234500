"""Estimates a prefill tile whose main loop loads, and then multiplies. Only other workgroups fill its stalls."""

from __future__ import annotations

import math

from wavesmith.formats.unpack.operands import PER_WORD
from wavesmith.planning.matmul.prefill_counts import (
    grid,
    group_registers,
    held_registers,
    lds_cycles,
    lookup_cycles,
    memory_cycles,
    mma_count,
    operations,
    slices_of,
    swizzled_addresses,
)
from wavesmith.planning.matmul.prefill_tile import PrefillTile
from wavesmith.planning.problem import Problem, register_limit
from wavesmith.planning.verdicts import Estimate

_BARRIER_CYCLES = 40


def registers_of(problem: Problem, tile: PrefillTile) -> int:
    """Adds to the held registers the weights still live when the next are loaded, the operands and the addresses."""
    held = held_registers(problem, tile)
    rows, words = tile.rows_per_lane * problem.weights, tile.step // PER_WORD[problem.operand]
    steps = rows // tile.matrix.rows_per_lane
    left = held["weights"] // min(tile.slices, 4)
    operands = rows * words * (1 + tile.swaps) + 2 * words
    rescaling = (steps + 2) * tile.matrix.accumulator.elements + 2 * rows if tile.rescales else 0
    rescaling += group_registers(problem, tile)
    # Words that lie a whole row of a tensor apart are too far for an instruction's offset: each load has an address.
    loads = problem.weights * tile.chunks_per_iteration * problem.cost.loads_for(tile.rows_per_lane)
    addresses = 2 * loads if problem.cost.rows_per_load > 1 else 0
    addresses += swizzled_addresses(tile)
    return sum(held.values()) + left + addresses + operands + rescaling + 3 * rows + 2 * tile.copies_per_thread + 28


def _slice_operations(tile: PrefillTile) -> int:
    """Counts a wave's instructions to load a slice, and to address a stage that changes between iterations."""
    moving = tile.slices % tile.plan.stages != 0
    return tile.copies_per_thread * (2 if tile.plan.direct else 3) + moving * swizzled_addresses(tile)


def _weight_traffic(problem: Problem, tile: PrefillTile, together: int) -> float:
    """Returns the bytes that a workgroup reads from L2 for each element along k.

    An iteration reads a short part of each row. The rest of those lines serves the next iteration, if L1 keeps them.
    """
    plan, rows = tile.plan, tile.plan.tile_n * problem.weights
    run = tile.chunks_per_iteration * plan.lanes_per_row * problem.cost.chunk_bytes
    lines = problem.fetched(run) if problem.cost.rows_per_load == 1 else run
    kept = min(1.0, 1024 * problem.target.rates.first_cache_kib / (together * rows * lines))
    return rows * plan.waves_along_m * (kept * run + (1 - kept) * lines) / (tile.slices * plan.tile_k)


def estimate(problem: Problem, tile: PrefillTile) -> Estimate:
    target, rates, plan = problem.target, problem.target.rates, tile.plan
    registers = problem.registers or registers_of(problem, tile)
    resident = problem.resident(plan.waves, registers, tile.lds_bytes)
    per_cu = math.ceil(grid(problem, plan) / rates.cu_count)
    waves_per_simd = math.ceil(per_cu * plan.waves / target.simds_per_cu)
    slices = slices_of(problem, tile)
    k = slices * plan.tile_k
    matrix = waves_per_simd * k * mma_count(problem, tile) * tile.matrix.cycles
    vector = waves_per_simd * (k * operations(problem, tile) + slices * _slice_operations(tile)) * rates.vector_cycles
    # Barriers keep one workgroup's waves in step, so only another workgroup's waves can fill their stalls.
    has_company = min(per_cu, resident) > 1 and min(per_cu, resident) * plan.waves > target.simds_per_cu
    hidden = min(matrix, vector) * rates.matrix_overlap * has_company
    together = math.ceil(min(per_cu, resident) * plan.waves / target.simds_per_cu)
    stalls = 1 + tile.rescales * rates.rescaling_stalls / max(1, together)

    lds, conflicts = lds_cycles(problem, tile)
    weight_bytes = _weight_traffic(problem, tile, min(per_cu, resident))
    # A wave waits for the weights once an iteration, and for cached activations once in as many slices as are ahead.
    waiting = rates.memory_latency_cycles * (1 / tile.slices + 1 / 2 / max(1, plan.stages - 1)) / 2
    limits = {
        "matrix and vector": (matrix + vector - hidden) * stalls,
        "LDS": per_cu * slices * (lds + lookup_cycles(problem, tile)),
        "cache": per_cu * k * (plan.tile_m * problem.activation_bytes + weight_bytes) / rates.cache_bytes_per_cycle,
        "memory": memory_cycles(problem, plan),
        "latency": math.ceil(per_cu / resident) * slices * (waiting + _BARRIER_CYCLES * (3 - min(plan.stages, 2))),
    }
    may_spill = registers > register_limit(target, plan.waves)
    repeats = 2 if tile.matrix.repeat_distance and not tile.swaps else 1
    unpackings = math.ceil(problem.tokens / plan.tile_m) * plan.waves_along_m * repeats
    combining = problem.combining_cycles(plan.splits)
    return Estimate(
        plan,
        registers,
        tile.lds_bytes,
        resident,
        may_spill,
        conflicts,
        limits,
        unpackings,
        combining,
        is_fallback=problem.can_interleave,
    )
