"""Estimates a prefill tile whose main loop is interleaved. Its constants are fitted to the simulator and to LLVM."""

from __future__ import annotations

import math

from wavesmith.formats.unpack.operands import PER_WORD
from wavesmith.planning import launch_costs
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
    tail_of,
)
from wavesmith.planning.matmul.prefill_tile import PrefillTile
from wavesmith.planning.problem import Problem, register_limit
from wavesmith.planning.verdicts import Estimate
from wavesmith.targets.target import MainLoop

# Vector operations for a thread's copy of 16 bytes: its address, and the mask where K is ragged.
_COPYING, _MASKING = 3, 4
# Unless they were prefetched, activations take so much longer to arrive for the first tile of tokens that reads them.
_COLD = 0.3
# Weights that have less than a slice to arrive hold up the loads behind them by so much.
_HURRIED = 0.15
# However few lines a load touches, it holds the address unit as if they were this many.
_LEAST_LINES = 12
# The share of an iteration's time that its first loads add.
_FILLING = 0.7
# L1 keeps some of the lines that several slices share, so their fetches grow only by this power of their count.
_REFETCHED = 0.5
# Vector instructions that read the sums of MMAs fill the gaps less well than others, by this factor.
_AWAITING_SUMS = 1.25
# Codes in place take so few cycles that a slice of few tokens waits this share of memory's latency for the next.
_ARRIVING = 0.8
# About the model's error. Within it, the tile that unpacks least draws the least power, and so has the highest clock.
_TOLERANCE = 0.1


def registers_of(problem: Problem, tile: PrefillTile) -> int:
    """Adds to the held registers the weights that overlap the next ones, operands, scales and addresses."""
    held, matrix = held_registers(problem, tile), tile.matrix
    rows, words = tile.rows_per_lane * problem.weights, tile.step // PER_WORD[problem.operand]
    lead = tile.read_ahead(problem.target.rates, problem.weights)
    reads = 1 + lead / (rows // matrix.rows_per_lane * tile.step / matrix.k_per_lane)
    operands = 0.7 * rows * words * (1 + tile.swaps) + 1.2 * reads * words
    scales = group_registers(problem, tile) if problem.scaling else 8 * rows * (problem.cost.operations > 0)
    addresses = (3 if problem.scaling else 5) * tile.token_parts * tile.copies_per_thread + swizzled_addresses(tile)
    return round(sum(held.values()) + 0.45 * _copied_registers(problem, tile) + operands + scales + addresses + 17)


def _copied_registers(problem: Problem, tile: PrefillTile) -> int:
    """Counts the weights that are loaded while those before them are in use."""
    return held_registers(problem, tile)["weights"] * (tile.plan.bursts == 1 or _has_no_spare_weights(problem, tile))


def _has_no_spare_weights(problem: Problem, tile: PrefillTile) -> bool:
    """Whether the registers that an iteration loads are operands until it ends."""
    return tile.holds_weights and tile.slices == 1 and not problem.cost.operations


def estimate(problem: Problem, tile: PrefillTile) -> Estimate:
    target, rates, plan, costs = problem.target, problem.target.rates, tile.plan, problem.target.main_loop
    assert costs is not None
    registers = problem.registers or registers_of(problem, tile)
    resident = problem.resident(plan.waves, registers, tile.lds_bytes)
    per_cu, slices = math.ceil(grid(problem, plan) / rates.cu_count), float(slices_of(problem, tile))
    partials = (plan.splits > 1) * plan.splits * problem.groups * problem.tokens * problem.n
    if plan.split_tail and plan.resident:
        whole, tiles, parts = tail_of(problem, plan)
        if tiles:
            # The last round's workgroups are shorter, which counts here as if all were a little shorter.
            per_cu = whole // rates.cu_count + plan.resident
            slices *= 1 - (1 - 1 / parts) * plan.resident / per_cu
        partials = tiles * parts * plan.tile_m * plan.tile_n
    rounds, waves = math.ceil(per_cu / resident), per_cu * plan.waves / target.simds_per_cu
    mmas, vector = plan.tile_k * mma_count(problem, tile), _vector_cycles(problem, tile)
    matrix, (lds, conflicts) = mmas * tile.matrix.cycles, lds_cycles(problem, tile)
    # Registers are copied all at once, at the end of an iteration, where no MMA hides them.
    matrix += _copied_registers(problem, tile) / tile.slices * rates.vector_cycles
    waiting = _AWAITING_SUMS if tile.rescaled_k else 1
    units = {"matrix": matrix, "vector": (vector + mmas * rates.matrix_issue_cycles) * waiting}
    units = units if rates.matrix_overlap else {"matrix and vector": matrix + vector}
    barriers = tile.token_parts * costs.slice_cycles
    arriving = _ARRIVING * rates.memory_latency_cycles * (problem.scaling is not None)
    streamed = 2 * problem.groups * problem.tokens * (problem.k + problem.n)
    limits = {
        **{name: waves * slices * cycles for name, cycles in units.items()},
        "LDS": per_cu * slices * (lds * costs.lds_factor + lookup_cycles(problem, tile)),
        "cache": per_cu * slices * _cache_cycles(problem, tile, costs),
        "memory": memory_cycles(problem, plan) + streamed / rates.memory_bytes_per_cycle,
        "latency": rounds * slices * max(arriving, barriers + costs.lone_wave_factor * (matrix + vector)),
    }
    filling = 1 + _FILLING * rounds / per_cu * tile.slices / min(plan.bursts, tile.slices) / slices
    storing = waves * held_registers(problem, tile)["accumulators"] * costs.store_operations * rates.vector_cycles
    return Estimate(
        plan,
        registers,
        tile.lds_bytes,
        resident,
        registers > register_limit(target, plan.waves),
        conflicts,
        {name: cycles * filling for name, cycles in limits.items()},
        unpackings=1 if problem.scaling else math.ceil(problem.tokens / plan.tile_m) * plan.waves_along_m,
        afterwards=rounds * costs.round_cycles + storing + _launch_cycles(problem, partials, costs),
        overlap=costs.overlap,
        tolerance=_TOLERANCE,
    )


def _vector_cycles(problem: Problem, tile: PrefillTile) -> float:
    """Returns the cycles of a wave's vector instructions in a slice."""
    plan = tile.plan
    is_ragged = problem.k % (tile.iteration_k * (1 if plan.has_uneven_parts else plan.splits)) != 0
    copying = tile.token_parts * tile.copies_per_thread * (_COPYING + _MASKING * is_ragged)
    return (plan.tile_k * operations(problem, tile) + copying) * problem.target.rates.vector_cycles


def _cache_cycles(problem: Problem, tile: PrefillTile, costs: MainLoop) -> float:
    """Returns the cycles of L1 and the address unit in a workgroup's slice. A burst fetches whole lines of each row."""
    plan, chunks, bursts = tile.plan, tile.chunks_per_iteration, min(tile.plan.bursts, tile.slices)
    cold = _COLD * (not plan.l2_prefetch) / math.ceil(problem.tokens / plan.tile_m)
    # A slice that ends within a line may find the rest of it gone.
    row = plan.tile_k * problem.activation_bytes
    activations = plan.tile_m * (row + problem.fetched(row)) / 2 * (1 + cold)
    if problem.cost.lookup_bytes:
        # A codebook's chunks are in one piece, so a slice takes only part of a line for each of a row's lanes.
        activations *= (
            max(1.0, problem.target.rates.line_bytes / (tile.lane_k * problem.activation_bytes)) ** _REFETCHED
        )
    rows, run = plan.tile_n * problem.weights * plan.waves_along_m, chunks * tile.sharers * problem.cost.chunk_bytes
    weights = rows * (bursts * problem.fetched(run / bursts) if problem.cost.rows_per_load == 1 else run) / tile.slices
    loads = chunks * problem.cost.loads_for(tile.rows_per_lane) * problem.weights * plan.waves / tile.slices
    touched = loads * max(_LEAST_LINES, tile.matrix.rows / problem.cost.rows_per_load)
    fetched = costs.activations_factor * activations + costs.weights_factor * weights
    fetched += _scale_lines(problem, tile) * problem.target.rates.line_bytes / tile.slices
    cycles = fetched / problem.target.rates.cache_bytes_per_cycle + costs.line_cycles * touched
    return cycles * (1 + _HURRIED * ((tile.slices == plan.bursts == 1) + 2 * _has_no_spare_weights(problem, tile)))


def _scale_lines(problem: Problem, tile: PrefillTile) -> float:
    """Counts the lines that an iteration fetches for the few bytes of scales that codes in place have in each row."""
    if not (scaling := problem.scaling):
        return 0
    sides = (scaling.activations, tile.plan.tile_m), (scaling.weights, tile.plan.tile_n * problem.weights)
    return sum(rows / scales.rows for scales, rows in sides if scales.group and scales.rows)


def _launch_cycles(problem: Problem, partials: int, costs: MainLoop) -> float:
    """Returns the cycles to launch, and to write and read back the split-K `partials` of each weight matrix."""
    rates = problem.target.rates
    launches = launch_costs.of_interleaved_matmul(rates, costs, 1 + bool(partials))
    return launches + 2 * 4 * problem.weights * partials / rates.memory_bytes_per_cycle
