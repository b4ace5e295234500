"""The prefill tiles with an interleaved main loop that are worth estimating."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterator
from dataclasses import replace

from wavesmith.formats.unpack.operands import PER_WORD
from wavesmith.ir.graph.schedule import shapes_loop
from wavesmith.planning.matmul import banks
from wavesmith.planning.matmul.prefill_counts import (
    LONGEST_ITERATION,
    accumulators,
    band_of,
    iteration_length,
    mma_count,
)
from wavesmith.planning.matmul.prefill_limits import (
    can_sum_in_f16,
    lane_counts,
    matrices,
    refuse_sizes,
    row_bytes_of,
    tile_of,
)
from wavesmith.planning.matmul.prefill_tile import PrefillTile
from wavesmith.planning.plans import PrefillPlan
from wavesmith.planning.problem import Pins, Problem, options, powers_of_two
from wavesmith.targets.instruction import Matrix, ranks

_MOST_TOKENS, _MOST_ACCUMULATORS, _MOST_COPIES = 256, 128, 8
# Fewer MMAs than this between two barriers leave no room for an LDS read to arrive.
_FEWEST_MMAS = 4
# The loads of a burst cover at least this much of a row, so that few of the lines that they fetch go unused.
_BURST_BYTES = 64
_LONGEST_BURST = 1.6
# A lane's bytes of one token in a slice.
_LANE_BYTES = (32, 64, 128)
_MOST_SLICES, _MOST_SPLITS, _MOST_TOUCHES = 4, 16, 4


def shapes(problem: Problem, pins: Pins) -> Iterator[PrefillPlan]:
    """Yields the ways to divide a tile among waves. Without pins, only those that may be fast."""
    is_pinned, stages, direct = shapes_loop(pins), int(pins.get("stages", 2)), pins.get("staging") == "direct"
    # Where one word holds several rows, a lane that takes few of them loads and shifts for little.
    row_steps = (1, 2, 4, 8) if problem.cost.rows_per_word > 1 else (1, 2)
    lane_ks = [size // 4 * PER_WORD[problem.operand] for size in _LANE_BYTES]
    for matrix in _matrices(problem, pins):
        sums = problem.accumulate if can_sum_in_f16(problem, matrix) else "f32"
        for waves, along_m, along_k, tile_m, lanes in itertools.product(
            options(pins, "waves", [8, 4]),
            (1, 2) if "tile_n" in pins else (1,),
            options(pins, "waves_along_k", [1, 2, 4]),
            options(pins, "tile_m", powers_of_two(matrix.tokens, min(problem.tokens, _MOST_TOKENS))[-3:]),
            options(pins, "lanes_per_row", lane_counts(problem, matrix)),
        ):
            along_n = max(1, waves // along_m // along_k)
            for tile_n, tile_k in itertools.product(
                options(pins, "tile_n", [along_n * matrix.rows * steps for steps in row_steps]),
                options(pins, "tile_k", [lanes * along_k * each for each in lane_ks]),
            ):
                sizes = waves, tile_m, tile_n, tile_k, stages, along_m, lanes, row_bytes_of(problem, tile_k)
                plan = PrefillPlan(
                    matrix.name,
                    *sizes,
                    spread=1,
                    direct=direct,
                    accumulate=sums,
                    interleaved=True,
                    waves_along_k=along_k,
                )
                plan = replace(plan, sums_pitch=_sums_pitch(problem, tile_of(problem, plan).matrix, tile_n, along_n))
                yield from (each for each in _parted(problem, plan) if is_pinned or _may_be_fast(problem, each))


def _parted(problem: Problem, plan: PrefillPlan) -> Iterator[PrefillPlan]:
    """Yields a plan and, if a stage of one scale group outgrows LDS, the plan with half the tokens in a stage."""
    yield plan
    is_one_group = problem.scaling is not None and problem.scaling.group >= plan.tile_k
    is_buildable = is_one_group and not refuse_sizes(problem, parted := replace(plan, token_parts=2))
    if is_buildable and tile_of(problem, plan).lds_bytes > problem.target.lds.per_workgroup:
        yield parted


def _matrices(problem: Problem, pins: Pins) -> list[Matrix]:
    """Lists the MMAs to try. A larger one reads less LDS, so a smaller is only for tiles with no room for it.

    That may be room in the registers, where scales are staged or each scale group has sums of its own.
    """
    if "matrix" in pins:
        return [each for each in matrices(problem) if each.name == pins["matrix"]]
    deepest = {each.tokens: each for each in sorted(matrices(problem), key=lambda each: each.k)}
    is_roomy = problem.tokens > 2 * max(deepest) and not shapes_loop(pins)
    if is_roomy and (problem.has_scales or (problem.scaling and problem.scaling.group)):
        return list(deepest.values())
    return [deepest[max(deepest)]] if is_roomy else matrices(problem)


def _sums_pitch(problem: Problem, matrix: Matrix, tile_n: int, along_n: int) -> int:
    rows = max(1, tile_n // along_n // matrix.rows * matrix.summed_rows)
    size, apart = (16, rows // 4) if matrix.is_transposed and rows >= 4 else (4 * min(2, rows), 1)
    return banks.sums_pitch(problem.target.lds, 4 * problem.weights * tile_n, size, _writers(matrix, apart))


@functools.cache
def _writers(matrix: Matrix, apart: int) -> tuple[tuple[int, int], ...]:
    """Returns each lane's first token among the accumulators, and its first piece, if those lie so far apart."""
    by_lane = matrix.accumulator.by_lane
    pieces = (rank * apart for rank in ranks(by_lane(matrix.weight_axis)))
    return tuple(zip(by_lane(matrix.token_axis), pieces, strict=True))


def _may_be_fast(problem: Problem, plan: PrefillPlan) -> bool:
    """Whether a tile is worth estimating. Waves along k should each have few rows, and a long part of each."""
    tile = tile_of(problem, plan)
    most_rows = 4 * tile.matrix.rows * problem.cost.rows_per_word
    if plan.waves_along_k > 1 and (tile.lane_k < 32 or tile.wave_rows * plan.waves_along_k > most_rows):
        return False
    is_too_short = plan.tile_k < 32 or mma_count(problem, tile) * plan.tile_k < _FEWEST_MMAS
    is_too_large = accumulators(problem, tile) * tile.halves_per_sum > 2 * _MOST_ACCUMULATORS
    return not (is_too_short or is_too_large or tile.copies_per_thread > _MOST_COPIES or refuse_sizes(problem, plan))


def completed(problem: Problem, shape: PrefillPlan, pins: Pins) -> Iterator[PrefillPlan]:
    """Yields a shape with each length of its loop iteration and each split of k."""
    longest = LONGEST_ITERATION * problem.loop_allowance
    for number, (slices, bursts) in enumerate(_iterations(problem, tile_of(problem, shape))):
        tile = tile_of(problem, plan := replace(shape, slices=slices, bursts=bursts, band=band_of(problem, shape)))
        if iteration_length(problem, tile) <= longest or (number == 0 and shapes_loop(pins)):
            for splits in _splits(problem, tile, pins):
                split = tile_of(problem, replace(plan, splits=splits))
                yield replace(split.plan, l2_prefetch=pins.get("streamed") != "true" and _prefetches(problem, split))


def _iterations(problem: Problem, tile: PrefillTile) -> Iterator[tuple[int, int]]:
    """Yields slices and bursts, the shortest first. Two bursts take more registers, but none has to be copied."""
    plan, rates = tile.plan, problem.target.rates
    rows, first_cache = plan.tile_n * problem.weights * plan.waves_along_m, 1024 * rates.first_cache_kib
    per_chunk = problem.cost.chunk_bytes * tile.sharers
    chunks = 1 if problem.cost.rows_per_load > 1 else powers_of_two(1, math.ceil(_BURST_BYTES / per_chunk))[-1]
    slices = chunks * tile.chunking.size / tile.lane_k
    if slices < 1:
        # A line then serves several loads, so L1 must keep it. Half of the waves run ahead of the others.
        sharing = max(1, 2 * problem.target.simds_per_cu // plan.waves) if problem.scaling else 1
        is_kept = sharing * (rows + plan.tile_m) // 2 * rates.line_bytes <= first_cache
        yield 1, tile.chunks_per_iteration if is_kept else 1
        yield from [(2, 2)] * (not plan.token_parts)
        return
    yield int(slices), 1
    if 2 * slices <= _MOST_SLICES:
        yield int(2 * slices), 2
        # A longer burst meets DRAM's latency less often, but blocks the waves if it is far larger than L1.
        if rows * problem.fetched(2 * chunks * per_chunk) <= _LONGEST_BURST * first_cache:
            yield int(2 * slices), 1


def _splits(problem: Problem, tile: PrefillTile, pins: Pins) -> list[int]:
    """Returns no split, and those that give each CU one workgroup or two."""
    if "true" in (pins.get("streamed"), pins.get("split_tail")):
        return [1]
    most = min(_MOST_SPLITS, problem.k // (2 * tile.iteration_k))
    filling = (each * problem.target.rates.cu_count // problem.workgroups(tile.plan) for each in (1, 2))
    return list(options(pins, "splits", sorted({1, *(max(1, min(most, each)) for each in filling)})))


def _prefetches(problem: Problem, tile: PrefillTile) -> bool:
    """Whether to prefetch activations into L2. That helps if all workgroups start at once and fetch few lines each."""
    shares = tile.prefetch_shares(problem.target.rates, problem.n, problem.k)
    is_one_band = problem.tokens <= tile.plan.band * tile.plan.tile_m
    return is_one_band and shares.workgroups >= _MOST_TOUCHES and shares.lines <= _MOST_TOUCHES * tile.threads
