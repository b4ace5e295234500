"""The tiles of the ring regime (warp specialization), and their hard limits."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import replace

from wavesmith.formats.unpack.operands import INTEGERS
from wavesmith.planning.matmul.ring_tile import LONGEST_ITERATION, RingTile, RingWeights, panel_k
from wavesmith.planning.plans import RingPlan
from wavesmith.planning.problem import Pins, Problem, options
from wavesmith.planning.verdicts import LDS, REGISTERS, TOO_SMALL, Refusal

# The most tokens of one MMA. A TMA tile has at most as many rows, and as many words in each.
_MOST = 256
_TOKENS = (8, 16, 32, 64, 128, 256)
# Up to this many tokens, a wave's own MMAs are quicker than a warpgroup's.
_FEW_TOKENS = 8
# Under _FIXUP_TOKENS a tile, a second launch adds the parts as quickly. Where a variant has many tiles of tokens,
# a tile has at most _FIXUP_PARTS parts.
_FIXUP_TOKENS, _FIXUP_PARTS = 64, 4
_SPLITS = (1, 2, 3, 4, 6, 8)
_MOST_STAGES, _WEIGHTS_IN_FLIGHT = 8, 96 << 10
# To read whole cache lines, an iteration grows until it has this many bytes of each row, or this many elements.
_ITERATION_BYTES, _ITERATION_K = 128, 256
# The bytes of each row to prefetch. Memory idles while the splits are added, so the next call can start loading.
_PREFETCH = 128
OPERAND_REGISTERS = 32
"""The registers of two sets of operands: one that MMAs are reading, and one that is being unpacked."""


def plans(problem: Problem, weights: RingWeights, pins: Pins) -> Iterator[RingPlan]:
    tokens = [each for each in _TOKENS if each < 2 * problem.tokens or each == _TOKENS[0]]
    by_tma = weights.tma_takes_activations, weights.tma_takes_weights
    for matrix in (each for each in problem.target.warpgroup_matrices if each.operand == problem.operand):
        for name, waves, tile_m, tile_k, resident in itertools.product(
            options(pins, "matrix", _instructions(problem)),
            options(pins, "waves", [matrix.waves * groups for groups in (2, 1, 3, 4)]),
            options(pins, "tile_m", tokens[-3:]),
            options(pins, "tile_k", [size for size in (64, 128, 256) if size >= panel_k(matrix.operand)]),
            options(pins, "resident", [1, 2, 3, 4]),
        ):
            if name != matrix.name and problem.tokens > _FEW_TOKENS and "matrix" not in pins:
                continue
            unroll = int(pins.get("unroll", _slices(problem, weights, tile_k)))
            for tile_n in options(pins, "tile_n", [waves * matrix.rows * steps for steps in (1, 2)]):
                plan = RingPlan(
                    name, waves, tile_m, tile_n, tile_k, int(pins.get("stages", 2)), unroll, resident, *by_tma
                )
                if not _is_well_formed(problem, weights, plan):
                    yield plan
                    continue
                tile = RingTile(plan, problem.target, weights)
                for split in _splits(problem, tile if "stages" in pins else _deepened(tile), pins):
                    usual = _PREFETCH * (split.splits > 1 and not split.fixup and _can_prefetch(problem, tile))
                    yield replace(split, prefetch=int(pins.get("prefetch", usual)))


def _instructions(problem: Problem) -> list[str]:
    """Lists the warpgroup MMAs, and a wave's MMAs of the same layouts, which take less time over a few tokens."""
    target = problem.target
    groups = [each for each in target.warpgroup_matrices if each.operand == problem.operand]
    layouts = {(each.operand, each.a, each.b, each.accumulator) for each in groups if target.has("load_matrices")}
    waves = [each for each in target.matrices if (each.operand, each.a, each.b, each.accumulator) in layouts]
    return [each.name for each in (*groups, *waves * (problem.scaling is None))]


def _can_prefetch(problem: Problem, tile: RingTile) -> bool:
    """An expert's weights cannot be prefetched, since its id comes from the previous launch."""
    return tile.has_weight_maps and not problem.is_routed


def _deepened(tile: RingTile) -> RingTile:
    """Adds stages while they fit, but stops before so many weights are in flight that the first arrive late."""
    deeper = replace(tile, plan=replace(tile.plan, stages=tile.plan.stages + 1))
    in_flight = tile.plan.resident * deeper.weight_stages * deeper.weight_stage_bytes
    is_streaming = tile.weight_stages > 2 and (tile.holds_all_tokens or not tile.weights.in_panels)
    has_enough = tile.plan.stages >= _MOST_STAGES or (is_streaming and in_flight > _WEIGHTS_IN_FLIGHT)
    return tile if has_enough or _refuse_lds(deeper) else _deepened(deeper)


def _splits(problem: Problem, tile: RingTile, pins: Pins) -> Iterator[RingPlan]:
    streamed, stream_k = pins.get("streamed"), tile.stream_k(problem.n, problem.k)
    parts = max(2, stream_k.most_parts)
    if _takes_fixup(tile, stream_k.iterations, pins):
        most = min(parts + 1, tile.target.wave_size) if tile.holds_all_tokens else _FIXUP_PARTS
        splits = int(pins.get("splits", max(2, min(most, stream_k.iterations))))
        yield replace(tile.plan, splits=splits, streamed=streamed != "false", fixup=True)
        # With several tiles of tokens, each call then splits as suits it, which no fixed count of splits can.
        if "fixup" in pins or not tile.holds_all_tokens:
            return
    if streamed != "true":
        yield from (replace(tile.plan, splits=splits) for splits in options(pins, "splits", _SPLITS))
    if streamed == "true" or (streamed is None and "splits" not in pins):
        yield replace(tile.plan, splits=int(pins.get("splits", parts)), streamed=True)


def _takes_fixup(tile: RingTile, iterations: int, pins: Pins) -> bool:
    """Whether a plan has a fixup. Pins that split K and do not mention one get a second launch where possible."""
    if "fixup" in pins:
        return pins["fixup"] == "true"
    if "streamed" in pins or "splits" in pins:
        return pins.get("streamed") == "true" and tile.weights.may_share and not tile.holds_all_tokens
    return tile.weights.may_share and tile.plan.tile_m >= _FIXUP_TOKENS and iterations > 2 * tile.fixup_iterations + 1


def suits(problem: Problem, weights: RingWeights, pins: Pins) -> bool:
    """Whether the pins describe a ring at all, even one that is too large. A wave's MMA alone asks for prefill."""
    if pins.get("matrix") in [each.name for each in problem.target.matrices]:
        return False
    return any(_is_well_formed(problem, weights, plan) for plan in plans(problem, weights, pins))


def _is_well_formed(problem: Problem, weights: RingWeights, plan: RingPlan) -> bool:
    refusal = refuse_malformed(problem, weights, plan)
    return refusal is None or refusal.distance[0] in (LDS, REGISTERS)


def _slices(problem: Problem, weights: RingWeights, tile_k: int) -> int:
    iteration_k = max(tile_k, weights.span)
    while (
        iteration_k < (_ITERATION_K if weights.staged else _ITERATION_K // 2)
        and iteration_k // weights.span * weights.span_bytes < _ITERATION_BYTES
    ):
        if problem.k % (2 * iteration_k) and not weights.has_finite_zeros:
            break
        iteration_k *= 2
    return iteration_k // max(1, tile_k)


def refuse_malformed(problem: Problem, weights: RingWeights, plan: RingPlan) -> Refusal | None:
    target = problem.target
    if plan.matrix not in (usable := _instructions(problem)):
        return Refusal(f"this matmul can use the matrix instruction {' or '.join(usable)}, not {plan.matrix}")
    tile = RingTile(plan, target, weights)
    matrix, most_tokens = tile.matrix, _MOST if plan.boxed_activations else _MOST // 2
    for field, step, most in (
        ("waves", matrix.waves, target.workgroup_size // target.wave_size - matrix.waves),
        ("tile_m", matrix.tokens, most_tokens),
        ("tile_n", plan.waves * matrix.rows, _MOST),
        ("tile_k", tile.panel_k, _MOST),
        ("resident", 1, target.waves_per_simd * target.simds_per_cu // tile.all_waves),
        ("unroll", 1, _MOST),
    ):
        if (value := getattr(plan, field)) < 1 or value % step or value > most:
            multiple = f"a multiple of {step}, " * (step > 1)
            return Refusal(f"{field} must be {multiple}from {step} to {most}, not {value}", (TOO_SMALL, 1))
    if problem.operand in INTEGERS and plan.tile_m > 24 and plan.tile_m % 16:
        return Refusal(f"past 24, tile_m must be a multiple of 16 for {plan.matrix}", (TOO_SMALL, 1))
    if tile.rows_per_lane not in (2, 4, 8) or tile.pitch > 4 * _MOST:
        return Refusal("a lane takes 2, 4 or 8 rows, and an iteration at most 1,024 bytes of each", (TOO_SMALL, 1))
    if tile.iteration_k > LONGEST_ITERATION:
        return Refusal(
            f"an iteration has at most {LONGEST_ITERATION:,} elements, not {tile.iteration_k:,}", (TOO_SMALL, 1)
        )
    if tile.iteration_k % weights.span or (problem.k % tile.iteration_k and not weights.has_finite_zeros):
        return Refusal(
            f"an iteration of {tile.iteration_k} elements does not divide these rows into whole blocks", (TOO_SMALL, 1)
        )
    if message := _why_not_split(problem, tile):
        return Refusal(message, (TOO_SMALL, 0))
    if plan.prefetch and not _can_prefetch(problem, tile):
        return Refusal("a ring can prefetch only one matrix of weights that come through a tensor map", (TOO_SMALL, 0))
    if plan.stages < 2:
        return Refusal("a ring has at least 2 stages", (TOO_SMALL, 0))
    if plan.boxed_weights > weights.tma_takes_weights or plan.boxed_activations > weights.tma_takes_activations:
        return Refusal("only rows that are 16-byte aligned and evenly spaced can be copied by TMA")
    if (weights.rows_per_block > 1 or weights.in_panels) and not plan.boxed_weights:
        return Refusal("blocks that span rows, and rows of 8-bit operands, are copied by TMA")
    if refusal := _refuse_lds(tile):
        return refusal
    if (held := tile.held_registers + OPERAND_REGISTERS // (1 + tile.promotes)) + 8 > tile.registers:
        message = f"this tile needs over {held + 8} registers a lane; with {plan.waves} waves and"
        message += f" resident = {plan.resident}, {target.name} allows {tile.registers}"
        return Refusal(message, (REGISTERS, held / tile.registers))
    # ptxas checks one MMA against the registers that a wave starts with, not those that it claims later.
    if (step := tile.accumulators + OPERAND_REGISTERS) > tile.launch_registers:
        message = f"an MMA of {plan.tile_m} tokens needs {step} registers a lane; with {plan.waves} waves and"
        message += f" resident = {plan.resident}, a wave starts with {tile.launch_registers}"
        return Refusal(message, (REGISTERS, step / tile.launch_registers))
    return None


def _why_not_split(problem: Problem, tile: RingTile) -> str | None:
    plan, stream_k = tile.plan, tile.stream_k(problem.n, problem.k)
    if plan.fixup and not (plan.streamed and tile.weights.may_share):
        return "a fixup needs stream-K, with no experts and no batch_invariant"
    if plan.fixup:
        # A wave's lanes each wait for one other part.
        most = tile.target.wave_size
        return None if 2 <= plan.splits <= most else f"with a fixup, splits must be from 2 to {most}"
    if plan.streamed and not tile.holds_all_tokens:
        return "without a fixup, stream-K needs one tile to hold all tokens, with no experts and no batch_invariant"
    least, most = max(2, stream_k.most_parts) if plan.streamed else 1, stream_k.iterations
    return (
        None
        if least <= plan.splits <= most
        else f"splits must be from {least} to {most}, the iterations that a row has"
    )


def _refuse_lds(tile: RingTile) -> Refusal | None:
    plan, target = tile.plan, tile.target
    limit = min(target.lds.per_workgroup, target.lds.per_cu // max(1, plan.resident) - target.lds.reserved)
    if tile.lds_bytes <= limit:
        return None
    sharing = f"each of {plan.resident} workgroups" if plan.resident > 1 else "a workgroup"
    uses = f"activations {plan.stages} x {tile.stage_bytes:,}, "
    uses += f"weights {tile.weight_stages} x {tile.weight_stage_bytes:,}"
    uses += f", tables {tile.weights.codebook_bytes:,}" * bool(tile.weights.codebook_bytes)
    message = f"this tile needs {tile.lds_bytes:,} bytes of LDS; {target.name} allows {sharing} {limit:,}"
    return Refusal(message, (LDS, tile.lds_bytes / limit), (uses,))
