"""What a prefill tile must satisfy, whether legalize-tiles chose it or someone edited it."""

from __future__ import annotations

import functools
import math
from dataclasses import replace

from wavesmith.formats.unpack.operands import bytes_of
from wavesmith.formats.unpack.search import fits_scale_groups, matrices_for
from wavesmith.ir.graph.types import COPY_BYTES
from wavesmith.planning.matmul import banks
from wavesmith.planning.matmul.prefill_tile import PrefillTile
from wavesmith.planning.matmul.scaling import LONG_GROUP
from wavesmith.planning.plans import PrefillPlan
from wavesmith.planning.problem import Problem, refuse_rows, refuse_shape
from wavesmith.planning.verdicts import LDS, TOO_SMALL, UNSUITED, Refusal
from wavesmith.targets.instruction import Matrix

_POWERS_OF_TWO = ("tile_m", "tile_n", "tile_k", "waves_along_m", "waves_along_k", "lanes_per_row", "slices", "bursts")


@functools.lru_cache(maxsize=8)
def tile_of(problem: Problem, plan: PrefillPlan) -> PrefillTile:
    matrix, wave_size = problem.target.matrix(plan.matrix), problem.target.wave_size
    tile = PrefillTile(
        plan,
        matrix,
        problem.chunking,
        problem.operand,
        wave_size,
        problem.has_scales and not matrix.scaled,
        problem.has_offset,
        problem.target.direct_load_bytes * plan.direct,
        problem.cost.codebook_bytes,
        scaling := problem.scaling,
    )
    # With one token's sums of many rows in a lane, all of them take the same factor, and they are written together.
    is_transposed = scaling and scaling.is_shared_by(max(1, tile.wave_rows))
    return replace(tile, matrix=matrix.transposed) if is_transposed else tile


@functools.lru_cache(maxsize=8)
def matrices(problem: Problem) -> list[Matrix]:
    if problem.scaling:
        return problem.scaling.matrices(problem.target, problem.chunking)
    fitting = [
        each for each in matrices_for(problem.target, problem.operand, None) if each.scaled == problem.has_exponents
    ]
    return [matrix for matrix in fitting if not problem.has_scales or fits_scale_groups(matrix, problem.chunking)]


def lane_counts(problem: Problem, matrix: Matrix) -> list[int]:
    is_rescaled = problem.has_scales or (problem.scaling and problem.scaling.group)
    return [1, 2] if matrix.repeat_distance and not is_rescaled else [matrix.k // matrix.k_per_lane]


def can_sum_in_f16(problem: Problem, matrix: Matrix) -> bool:
    return bool(matrix.halves_per_sum) and not problem.has_scales


def row_bytes_of(problem: Problem, tile_k: int) -> int:
    return bytes_of(problem.operand, tile_k)


def refuse_malformed(problem: Problem, plan: PrefillPlan) -> Refusal | None:
    return refuse_sizes(problem, plan) or _refuse_layout(problem, tile_of(problem, plan))


def refuse_sizes(problem: Problem, plan: PrefillPlan) -> Refusal | None:
    if refusal := refuse_shape(problem.target, plan.waves, **{field: getattr(plan, field) for field in _POWERS_OF_TWO}):
        return refusal
    if plan.matrix not in (usable := [matrix.name for matrix in matrices(problem)]):
        return Refusal(f"this matmul can use the matrix instruction {' or '.join(usable)}, not {plan.matrix}")
    tile = tile_of(problem, plan)
    if plan.lanes_per_row not in (counts := lane_counts(problem, tile.matrix)):
        return Refusal(
            f"{plan.matrix} takes a row from {' or '.join(map(str, counts))} lanes, not {plan.lanes_per_row}"
        )
    if (
        plan.waves_along_m * plan.waves_along_k > plan.waves
        or tile.wave_tokens < tile.matrix.tokens
        or tile.wave_rows < tile.matrix.rows
    ):
        shape = f"{tile.matrix.tokens} tokens by {tile.matrix.rows} rows"
        return Refusal(
            f"each of {plan.waves} waves takes at least {shape}, and this tile is {plan.tile_m} by {plan.tile_n}",
            (TOO_SMALL, 0),
        )
    if refusal := refuse_rows(problem.cost, plan.tile_n, tile.rows_per_lane):
        return refusal
    if tile.lane_k < tile.step:
        return Refusal(
            f"tile_k must be at least {tile.step * tile.sharers} for {plan.matrix}, not {plan.tile_k}",
            (TOO_SMALL, 0),
        )
    if problem.scaling and 0 < (group := problem.scaling.group) < tile.sharers * max(tile.step, tile.chunking.size):
        return Refusal(f"{plan.waves_along_k} waves along k take more than a scale group of {group}", (UNSUITED, 0))
    if problem.scaling and problem.scaling.by_mma and not tile.groups:
        return Refusal(f"tile_k must be at least {LONG_GROUP}, for a whole word of scales", (TOO_SMALL, 0))
    if tile.copies_per_token > tile.copiers:
        return Refusal(
            f"tile_k = {plan.tile_k} is more than {plan.waves} waves load of one token at a time", (TOO_SMALL, 0)
        )
    if plan.stages < 1 or plan.splits < 1:
        return Refusal("stages and splits must be at least 1")
    if plan.streamed and plan.split_tail:
        return Refusal("stream-K leaves no tail to split", (UNSUITED, 0))
    is_uneven = plan.has_uneven_parts
    if is_uneven != bool(plan.resident) or (is_uneven and (plan.splits < 2 or not problem.can_stream_k)):
        needs = "needs at least 2 splits and a count of resident workgroups, and no experts and no batch invariance"
        return Refusal(f"{'a split tail' if plan.split_tail else 'stream-K'} {needs}", (UNSUITED, 0))
    if plan.accumulate not in ("f32", problem.accumulate if can_sum_in_f16(problem, tile.matrix) else "f32"):
        return Refusal(f"the source and {plan.matrix} must both allow sums in {plan.accumulate}")
    return _refuse_loop(problem, tile) or (_refuse_direct(problem, tile) if plan.direct else None)


def _refuse_loop(problem: Problem, tile: PrefillTile) -> Refusal | None:
    plan = tile.plan
    is_divisible = plan.interleaved and plan.waves_along_m == 1 and tile.rescaled_k and tile.token_steps > 1
    if plan.token_parts not in (None, 2 if is_divisible else None):
        return Refusal("only an interleaved loop over long scale groups can have token_parts, and then 2")
    if not plan.interleaved:
        if plan.waves_along_k > 1 or plan.sums_pitch or plan.l2_prefetch or plan.split_tail:
            message = "only an interleaved main loop has waves along k, sums in LDS, a prefetch or a split tail"
            return Refusal(message, (UNSUITED, 3))
        return None
    if not problem.can_interleave:
        notes = ("that takes an AMD chip, sums that are seldom rescaled, and weights that unpack with no branch",)
        return Refusal("this matmul's main loop cannot be interleaved", (UNSUITED, 3), notes)
    if plan.direct or plan.stages != 2:
        return Refusal("an interleaved main loop fills 2 stages through registers", (UNSUITED, 3))
    if plan.waves_along_k > 1 and not plan.sums_pitch:
        return Refusal("waves along k add their sums through LDS, which takes a sums_pitch")
    if plan.sums_pitch and (plan.sums_pitch % COPY_BYTES or plan.sums_pitch < 4 * problem.weights * plan.tile_n):
        return Refusal(f"sums_pitch must be a multiple of {COPY_BYTES} that holds a token's sums")
    if plan.sums_pitch and not 1 <= tile.stored_width * tile.threads // plan.tile_n <= tile.step_tokens:
        return Refusal(f"{plan.waves} waves cannot share out the sums of {tile.step_tokens} tokens", (TOO_SMALL, 0))
    return None


def _refuse_direct(problem: Problem, tile: PrefillTile) -> Refusal | None:
    plan, target = tile.plan, problem.target
    if not tile.direct_load_bytes and not target.has("async_copy"):
        return Refusal(f"{target.name} cannot load straight into LDS", (UNSUITED, 2))
    if problem.scaling and problem.scaling.conversion.operations:
        return Refusal(f"these activations become {problem.operand} on their way through registers", (UNSUITED, 2))
    if plan.stages < 2 or (tile.direct_load_bytes and plan.stages > 2):
        return Refusal(
            f"loads straight into LDS take {'' if tile.direct_load_bytes else 'at least '}2 stages here", (UNSUITED, 1)
        )
    # A direct-to-LDS load cannot put zeros in place of what lies past the row.
    whole = problem.chunking.span
    if tile.direct_load_bytes:
        whole = math.lcm(whole, tile.iteration_k * (1 if plan.has_uneven_parts else plan.splits))
    if problem.k % whole:
        return Refusal(f"to load this tile straight into LDS, K must be a multiple of {whole:,}", (UNSUITED, 0))
    return None


def _refuse_layout(problem: Problem, tile: PrefillTile) -> Refusal | None:
    plan, row_bytes = tile.plan, row_bytes_of(problem, tile.plan.tile_k)
    step = COPY_BYTES if plan.direct else tile.piece_bytes
    if plan.pitch < row_bytes or plan.pitch % step:
        return Refusal(f"pitch must be a multiple of {step} that holds tile_k elements")
    if plan.spread not in banks.SPREADS:
        return Refusal(f"spread must be one of {banks.SPREADS}")
    if plan.swizzle and plan.swizzle not in banks.swizzles(row_bytes):
        return Refusal(f"rows of {row_bytes} bytes have the swizzles {[0, *banks.swizzles(row_bytes)]}", (UNSUITED, 0))
    if (plan.swizzle or tile.direct_load_bytes) and (plan.pitch, plan.spread) != (row_bytes, 1):
        how = "swizzled" if plan.swizzle else f"loaded straight into LDS on {problem.target.name}"
        return Refusal(f"rows that are {how} cannot be padded", (UNSUITED, 0))
    if tile.lds_bytes > (limit := problem.target.lds.per_workgroup):
        message = f"this tile needs {tile.lds_bytes:,} bytes of LDS; {problem.target.name} allows a workgroup {limit:,}"
        sums = [f"or sums {tile.sums_bytes:,}"] * (tile.sums_bytes > plan.stages * tile.stage_bytes)
        sums += [f"tables {tile.codebook_bytes:,}"] * bool(tile.codebook_bytes)
        return Refusal(
            message, (LDS, tile.lds_bytes / limit), (f"activations {plan.stages} x {tile.stage_bytes:,}", *sums)
        )
    return None
