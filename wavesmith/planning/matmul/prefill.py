"""The tiles of the prefill regime (GEMM) that legalize-tiles chooses among."""

from __future__ import annotations

import dataclasses
import itertools
from collections.abc import Iterator

from wavesmith.ir.graph.schedule import shapes_loop
from wavesmith.ir.graph.types import COPY_BYTES
from wavesmith.planning.matmul import banks, prefill_interleaved, prefill_plain, prefill_shapes
from wavesmith.planning.matmul.prefill_counts import (
    LONGEST_ITERATION,
    accesses_of,
    band_of,
    held_registers,
    iteration_length,
    stream_k,
    tail_of,
)
from wavesmith.planning.matmul.prefill_limits import (
    can_sum_in_f16,
    lane_counts,
    matrices,
    refuse_malformed,
    refuse_sizes,
    row_bytes_of,
    tile_of,
)
from wavesmith.planning.matmul.prefill_tile import PrefillTile
from wavesmith.planning.plans import PrefillPlan
from wavesmith.planning.problem import Pins, Problem, options, powers_of_two, refuse_registers
from wavesmith.planning.verdicts import Estimate, Refusal

_MOST_TOKENS = 128
# The most workgroups on a CU under stream-K. Each further one cuts the tiles into more parts.
_MOST_STREAMING = 2
_MOST_TAIL_PARTS = 4
# With this many results for each CU, the largest plain tiles fill the chip several times over.
_AMPLE_RESULTS = 16 * 128 * 256


def plans(problem: Problem, pins: Pins) -> Iterator[PrefillPlan]:
    """Yields the tiles to try. Where the loop can be interleaved, a plain one serves only pins that rule that out."""
    wanted = pins.get("main_loop") or ("plain" if _wants_registers(problem, pins) else None)
    is_interleaved = wanted == "interleaved" or (problem.can_interleave and not wanted)
    is_plain = wanted == "plain" or (not wanted and (not problem.can_interleave or shapes_loop(pins)))
    found = itertools.chain(
        _interleaved_plans(problem, pins) if is_interleaved else (), _plain_plans(problem, pins) if is_plain else ()
    )
    for plan in found:
        if not (_is_streamed(pins) or _may_split_tail(problem, plan, pins)) or refuse_sizes(problem, plan):
            yield plan
        else:
            yield from _with_tails(problem, _streamed(problem, plan, pins) if _is_streamed(pins) else plan, pins)


def estimate(problem: Problem, plan: PrefillPlan) -> Estimate | Refusal:
    if refusal := refuse_malformed(problem, plan):
        return refusal
    tile = tile_of(problem, plan)
    if refusal := refuse_registers(problem.target, plan.waves, held_registers(problem, tile)):
        return refusal
    return (prefill_interleaved.estimate if plan.interleaved else prefill_plain.estimate)(problem, tile)


def _wants_registers(problem: Problem, pins: Pins) -> bool:
    """Whether the plain loop is better: with doubled operands, the fastest tile has no registers to read ahead."""
    is_doubled = any(matrix.repeat_distance for matrix in matrices(problem))
    is_large = problem.groups * problem.tokens * problem.n >= _AMPLE_RESULTS * problem.target.rates.cu_count
    return is_doubled and is_large and problem.cost.operations > 0 and pins.get("waves_along_k", 1) == 1


def _is_streamed(pins: Pins) -> bool:
    return pins.get("streamed") == "true"


def _registers(problem: Problem, tile: PrefillTile) -> int:
    return (prefill_interleaved.registers_of if tile.plan.interleaved else prefill_plain.registers_of)(problem, tile)


def _interleaved_plans(problem: Problem, pins: Pins) -> Iterator[PrefillPlan]:
    for shape in prefill_shapes.shapes(problem, pins):
        if refuse_sizes(problem, shape):
            yield shape
            continue
        for plan in _laid_out(problem, tile_of(problem, shape), pins.get("layout")):
            yield from prefill_shapes.completed(problem, plan, pins)


def _plain_plans(problem: Problem, pins: Pins) -> Iterator[PrefillPlan]:
    can_copy, splits = _can_copy(problem), 1 if _is_streamed(pins) else int(pins.get("splits", 1))
    longest = LONGEST_ITERATION * problem.loop_allowance
    along_k = int(pins.get("waves_along_k", 1))
    stagings = (
        ["direct", "registers"] if can_copy else ["registers", "direct"][: 1 + bool(problem.target.direct_load_bytes)]
    )
    for matrix in (each for each in matrices(problem) if pins.get("matrix", each.name) == each.name):
        least, sums = max(matrix.tokens, 16), problem.accumulate if can_sum_in_f16(problem, matrix) else "f32"
        for waves, along_m, tile_m, tile_k, stages, lanes, staging in itertools.product(
            options(pins, "waves", [4, 8, 2]),
            (1, 2),
            options(pins, "tile_m", powers_of_two(least, min(problem.tokens, _MOST_TOKENS))),
            options(pins, "tile_k", [128, 256] if matrix.scaled or problem.scaling else [64, 128, 32]),
            options(pins, "stages", [2, 3, 4] if can_copy else [2, 1]),
            options(pins, "lanes_per_row", lane_counts(problem, matrix)),
            options(pins, "staging", stagings),
        ):
            direct, pitch = staging == "direct", row_bytes_of(problem, tile_k)
            if "staging" not in pins and (direct != (stages > 1) if can_copy else direct and stages != 2):
                continue
            for tile_n in options(pins, "tile_n", [waves // along_m * matrix.rows * steps for steps in (1, 2, 4)]):
                sizes = waves, tile_m, tile_n, tile_k, stages, along_m, lanes, pitch
                plan = PrefillPlan(matrix.name, *sizes, 1, direct, splits, accumulate=sums, waves_along_k=along_k)
                plan = dataclasses.replace(plan, band=band_of(problem, plan) * (problem.target.rates.dies > 1))
                if refuse_sizes(problem, plan):
                    yield plan
                elif iteration_length(problem, tile := tile_of(problem, plan)) <= longest or shapes_loop(pins):
                    yield from _laid_out(problem, tile, pins.get("layout"))


def _may_split_tail(problem: Problem, plan: PrefillPlan, pins: Pins) -> bool:
    """Whether to try a split tail: by default, if the tiles fill the chip and are so large that a CU holds few."""
    if "split_tail" in pins or "splits" in pins:
        return pins.get("split_tail") == "true"
    is_whole = plan.interleaved and plan.splits == 1 and problem.can_stream_k
    if not is_whole or problem.workgroups(plan) <= problem.target.rates.cu_count or refuse_sizes(problem, plan):
        return False
    return _resident(problem, plan, _MOST_STREAMING + 1) <= _MOST_STREAMING


def _with_tails(problem: Problem, plan: PrefillPlan, pins: Pins) -> Iterator[PrefillPlan]:
    """Yields a plan with a split tail, if it would have one, and without, unless a pin decides."""
    if pins.get("split_tail") != "true":
        yield plan
    if _may_split_tail(problem, plan, pins):
        splits, resident = int(pins.get("splits", _MOST_TAIL_PARTS)), _resident(problem, plan)
        plan = dataclasses.replace(plan, split_tail=True, splits=splits, resident=resident, l2_prefetch=False)
        if "split_tail" in pins or all(tail_of(problem, plan)):
            yield plan


def _resident(problem: Problem, plan: PrefillPlan, most: int = _MOST_STREAMING) -> int:
    tile = tile_of(problem, plan)
    return max(1, min(problem.resident(plan.waves, _registers(problem, tile), tile.lds_bytes), most))


def _streamed(problem: Problem, plan: PrefillPlan, pins: Pins) -> PrefillPlan:
    plan = dataclasses.replace(plan, streamed=True, resident=_resident(problem, plan))
    return dataclasses.replace(plan, splits=int(pins.get("splits", max(2, stream_k(problem, plan, None).most_parts))))


def _laid_out(problem: Problem, tile: PrefillTile, pinned: object) -> Iterator[PrefillPlan]:
    """Yields LDS layouts. A swizzle takes registers, so it is tried only if padding conflicts or costs occupancy."""
    plan, accesses = tile.plan, accesses_of(problem, tile)
    if pinned == "swizzled" or (tile.direct_load_bytes and not pinned):
        yield dataclasses.replace(plan, swizzle=banks.best_swizzle(accesses) or int(bool(pinned)))
        return
    pitch, spread = banks.best_layout(accesses, COPY_BYTES if plan.direct else tile.piece_bytes)
    yield (padded := dataclasses.replace(plan, pitch=pitch, spread=spread))
    if not pinned and banks.swizzles(accesses.row_bytes):
        sizes, registers = (tile.lds_bytes, tile_of(problem, padded).lds_bytes), _registers(problem, tile)
        unpadded, left = (problem.resident(plan.waves, registers, size) for size in sizes)
        is_tight = left < unpadded or sizes[1] > problem.target.lds.per_workgroup
        if is_tight or banks.cycles(accesses, pitch, spread).conflicts:
            yield dataclasses.replace(plan, swizzle=banks.best_swizzle(accesses))


def _can_copy(problem: Problem) -> bool:
    return problem.target.has("async_copy") and problem.k % problem.chunking.span == 0
