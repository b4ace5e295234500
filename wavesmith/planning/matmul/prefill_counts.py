"""What a prefill tile executes and holds, whichever way its main loop is ordered."""

from __future__ import annotations

import math

from wavesmith.formats.unpack.operands import INTEGERS, PER_WORD
from wavesmith.ir.graph.types import COPY_BYTES
from wavesmith.planning.matmul import banks
from wavesmith.planning.matmul.prefill_limits import (
    row_bytes_of,
    tile_of,
)
from wavesmith.planning.matmul.prefill_tile import PrefillTile
from wavesmith.planning.matmul.ring_tile import StreamK
from wavesmith.planning.plans import PrefillPlan
from wavesmith.planning.problem import Problem

# With more instructions than this in one loop iteration, compile time grows and speed does not.
LONGEST_ITERATION = 1400
# Vector operations to apply its scale to a weight.
_SCALING = 0.5
_BAND = 4


def accesses_of(problem: Problem, tile: PrefillTile) -> banks.Accesses:
    return banks.Accesses(problem.target.lds, row_bytes_of(problem, tile.plan.tile_k), tile.piece_bytes, tile.readers)


def stream_k(problem: Problem, plan: PrefillPlan, splits: int | None) -> StreamK:
    tiles = math.ceil(problem.tokens / plan.tile_m) * math.ceil(problem.n / plan.tile_n)
    workgroups = (plan.resident or 1) * problem.target.rates.cu_count
    return StreamK.of(tiles, math.ceil(problem.k / tile_of(problem, plan).iteration_k), workgroups, splits)


def grid(problem: Problem, plan: PrefillPlan) -> int:
    """Counts the workgroups that have work."""
    if plan.split_tail:
        whole, tiles, parts = tail_of(problem, plan)
        return whole + tiles * parts
    return stream_k(problem, plan, plan.splits).workgroups if plan.streamed else problem.workgroups(plan)


def tail_of(problem: Problem, plan: PrefillPlan) -> tuple[int, int, int]:
    """Returns the tiles that stay whole under a split tail, the others, and the parts of each of those."""
    tiles, workgroups = problem.workgroups(plan) // plan.splits, (plan.resident or 1) * problem.target.rates.cu_count
    rest = tiles % workgroups * (tiles % workgroups <= workgroups // 2)
    return tiles - rest, rest, min(plan.splits, workgroups // max(1, rest))


def band_of(problem: Problem, plan: PrefillPlan) -> int:
    """Counts the tiles of tokens that should run side by side. Those of different experts share no weights."""
    return 0 if problem.is_routed else min(_BAND, math.ceil(problem.tokens / plan.tile_m))


def operations(problem: Problem, tile: PrefillTile) -> float:
    """Counts a wave's vector instructions for each element along k."""
    rows = tile.rows_per_lane * problem.weights
    per_weight = problem.cost.operations + (0 if problem.has_scales or problem.scaling else _SCALING)
    rescaling = accumulators(problem, tile) * (3 + tile.has_offset) / tile.chunking.group_size if tile.rescales else 0
    if scaling := problem.scaling:
        converted = tile.token_parts * tile.copies_per_thread * COPY_BYTES // 4 * scaling.conversion.operations
        rescaling = converted / tile.plan.tile_k + _group_operations(problem, tile)
    return rows * per_weight / tile.sharers + rescaling


def _group_operations(problem: Problem, tile: PrefillTile) -> float:
    """Counts those that add a long scale group's sums: a conversion of integers, a product of scales, and an FMA."""
    if not problem.scaling or not tile.rescaled_k:
        return 0
    has_both = bool(problem.scaling.activations.group and problem.scaling.weights.group)
    each = 1 + (problem.operand in INTEGERS) + has_both / tile.matrix.summed_rows
    return accumulators(problem, tile) * each / (tile.rescaled_k * tile.sharers)


def group_registers(problem: Problem, tile: PrefillTile) -> int:
    """Counts the sums of two long scale groups, one being made while the other is added, and a group's operands."""
    converted = tile.rows_per_lane * problem.weights * (problem.cost.operations > 0)
    return (2 * tile.matrix.accumulator.elements + converted * tile.rescaled_k // 4) * bool(tile.rescaled_k)


def accumulators(problem: Problem, tile: PrefillTile) -> int:
    return tile.wave_rows * problem.weights * tile.wave_tokens // tile.wave_size


def mma_count(problem: Problem, tile: PrefillTile) -> float:
    """Counts a wave's MMAs for each element along k."""
    return (
        tile.wave_rows
        // tile.matrix.rows
        * problem.weights
        * tile.token_steps
        / tile.matrix.k
        / tile.plan.waves_along_k
    )


def iteration_length(problem: Problem, tile: PrefillTile) -> float:
    return tile.slices * tile.plan.tile_k * (operations(problem, tile) + mma_count(problem, tile))


def held_registers(problem: Problem, tile: PrefillTile) -> dict[str, int]:
    return {
        "accumulators": accumulators(problem, tile) * tile.halves_per_sum // 2,
        "weights": problem.weights * tile.chunks_per_iteration * problem.cost.registers_for(tile.rows_per_lane),
        "activations": 0 if tile.plan.direct else 4 * tile.copies_per_thread,
    }


def swizzled_addresses(tile: PrefillTile) -> int:
    """Counts a swizzle's address registers. An immediate offset cannot undo an XOR, so pieces need their own."""
    reach = COPY_BYTES << tile.plan.swizzle.bit_count()
    return reach // (tile.piece_bytes * len(set(tile.readers[1]))) if tile.plan.swizzle else 0


def memory_cycles(problem: Problem, plan: PrefillPlan) -> float:
    """Returns the cycles to read the weights. Each tile of tokens reads them again, unless they fit the last cache."""
    missed = max(0.0, 1 - (problem.target.rates.cache_mib << 20) * problem.groups / problem.weight_bytes)
    return problem.memory_cycles * (1 + missed * (math.ceil(problem.tokens / plan.tile_m) - 1))


def slices_of(problem: Problem, tile: PrefillTile) -> int:
    """Counts the slices that one workgroup multiplies. Those of a split tail have fewer."""
    plan = tile.plan
    if plan.streamed:
        return stream_k(problem, plan, plan.splits).per_workgroup * tile.slices
    return math.ceil(problem.k / (tile.iteration_k * (1 if plan.split_tail else plan.splits))) * tile.slices


def lds_cycles(problem: Problem, tile: PrefillTile) -> tuple[float, bool]:
    """Returns the LDS cycles of a workgroup's slice, and whether some of them are bank conflicts."""
    plan, lds = tile.plan, problem.target.lds
    read, write, conflicts = banks.cycles(accesses_of(problem, tile), plan.pitch, plan.spread, plan.swizzle)
    reads = tile.token_steps * tile.lane_k // tile.piece * (1 + tile.swaps) * read
    reads += 2 * tile.swaps * tile.rows_per_lane * problem.weights * tile.lane_k // PER_WORD[problem.operand]
    accesses = plan.waves * (reads + tile.token_parts * tile.copies_per_thread * tile.copiers / tile.threads * write)
    return accesses * 4 * lds.banks / lds.bytes_per_cycle, conflicts


def lookup_cycles(problem: Problem, tile: PrefillTile) -> float:
    """Returns the LDS cycles in which a workgroup's slice reads the weights' codebook."""
    return problem.lookup_cycles(tile.plan.waves * tile.rows_per_lane * problem.weights * tile.lane_k)
