"""Estimates the registers and the cycles of an attention plan."""

from __future__ import annotations

import math

from wavesmith.planning.attention import banks, timing
from wavesmith.planning.attention.limits import refuse_malformed
from wavesmith.planning.attention.ring import RingTile
from wavesmith.planning.attention.ring_plans import estimate_ring
from wavesmith.planning.attention.tile import Tile
from wavesmith.planning.attention.view import Attention, AttentionPlan
from wavesmith.planning.calls import AttentionCall
from wavesmith.planning.problem import refuse_registers, register_limit, resident_workgroups
from wavesmith.planning.verdicts import Estimate, Refusal

_BARRIER_CYCLES = 60
# Vector operations for a score's maximum, scaling and sum, for its exponential, mask and cap, and for each query.
_PER_SCORE, _EXPONENTIAL, _MASKING, _CAPPING, _PER_QUERY = 2.5, 3, 2, 14, 12
# The share of the shorter of matrix and vector work that an interleaved loop hides.
_HIDDEN = 0.9
_CONFLICT_SHARE = 0.04
# Where times are modelled, a tile with bank conflicts is chosen only if it is faster by this factor.
_CONFLICT_HANDICAP = 1.1
_LINE_BYTES = 128
# The registers of operands that are read ahead, and of the edge tiles' addresses.
_PIPELINED = 28
# The registers in which waves that divide the head of K read each other's scores.
_ADDING = 32
# Extra registers where the assembler unpacks early. bf16 needs more, since it is unpacked through f32.
_UNPACKING = {"f16": 32, "bf16": 88}


def _held_registers(tile: Tile) -> dict[str, int]:
    wave_size, queries = tile.attention.target.wave_size, tile.wave_queries
    scores, repeats = queries * tile.plan.tile_n // wave_size, 2 if tile.matrix.repeat_distance else 1
    loaded = (count * cache.cost.registers for count, cache in zip(tile.chunks, tile.attention.caches, strict=True))
    return {
        "results": queries * tile.breadth // tile.plan.slices // wave_size,
        "queries": queries * tile.depth // tile.depth_slices // wave_size // 2 * repeats,
        "scores": scores + (0 if tile.plan.interleave == "none" else scores // 2 * repeats),
        "keys and values": sum(count for which, count in enumerate(loaded) if not tile.copies(which)),
    }


def registers_of(tile: Tile) -> int:
    """Adds to the held registers those for MMA operands, each query's softmax state, masks and addresses."""
    held = _held_registers(tile)
    operands = 0 if tile.is_async else 3 * max(4, tile.matrix.k_per_lane // 2)
    operands += _PIPELINED * tile.pipelines_edges
    if tile.shares_cache:
        # Transposed, V stays in registers while the next keys arrive.
        operands += (
            tile.plan.tile_n * tile.breadth // tile.plan.slices // tile.matrix.tokens // tile.orders.k_parts // 2
        )
    operands += min(held["scores"] * (tile.depth_slices - 1), _ADDING)
    operands += (tile.ramp + 2) * tile.lane_queries * bool(tile.attention.types.alibi)
    masks = held["scores"] // 2 if tile.attention.types.mask else 0
    if (
        tile.is_direct
        and tile.attention.target.registers.unpacks_early
        and any(c.format for c in tile.attention.caches)
    ):
        operands += _UNPACKING[tile.attention.operand]
    return sum(held.values()) + operands + masks + 6 * tile.lane_queries + 20


def resident_of(tile: Tile) -> int:
    """Returns the workgroups that a CU is expected to hold."""
    return resident_workgroups(tile.attention.target, tile.plan.waves, registers_of(tile), tile.lds_bytes)


def _operations(tile: Tile) -> float:
    """Counts a wave's vector instructions for one tile of keys."""
    attention, target = tile.attention, tile.attention.target
    exponential = target.rates.transcendental_cycles / target.rates.vector_cycles or _EXPONENTIAL
    per_score = _PER_SCORE + exponential + (0.5 if target.converts_bf16 else 1.5)
    per_score += _MASKING * bool(attention.types.mask) + _CAPPING * bool(attention.options.softcap)
    per_score += bool(attention.types.alibi) and not tile.ramp
    softmax = tile.wave_queries * tile.plan.tile_n / target.wave_size * per_score
    rescaling = tile.wave_queries * tile.breadth / tile.plan.slices / target.wave_size * (tile.plan.rescale == "eager")
    softmax += _PER_QUERY * tile.lane_queries + rescaling
    softmax += tile.wave_queries * tile.plan.tile_n / target.wave_size * (tile.depth_slices - 1)
    softmax += tile.transposes_by_mma * tile.plan.tile_n * tile.breadth / tile.plan.slices / target.wave_size / 2
    sides = zip(
        tile.chunks, attention.caches, (0, 0.5 * (tile.transposes_values and not tile.transposes_by_mma)), strict=True
    )
    return softmax + sum(
        count * (2 + cache.chunking.size * (cache.cost.operations + bool(cache.format) + transposing))
        for count, cache, transposing in sides
    )


def _lines(tile: Tile) -> float:
    """Counts the cache lines that a wave's loads of one tile look up. Each takes a cycle."""
    across = [each.staging.across for each in tile.staged] or [tile.sharers(0), tile.sharers(1)]
    return sum(
        count * cache.cost.loads * tile.attention.target.wave_size / min(lanes, _LINE_BYTES / cache.cost.chunk_bytes)
        for count, cache, lanes in zip(tile.chunks, tile.attention.caches, across, strict=True)
    )


def _lds_cycles(tile: Tile) -> tuple[float, bool]:
    """Returns a wave's LDS cycles for one tile, and whether bank conflicts take much of them."""
    lds = tile.attention.target.lds
    if tile.is_direct:
        return tile.score_bytes / tile.plan.waves * (1 + tile.depth_slices) / lds.bytes_per_cycle, False
    keys, values = (banks.cycles(lds, staged) for staged in tile.staged)
    cycles = keys.read + keys.write + values.read / tile.plan.slices + values.write
    return cycles * 4 * lds.banks / lds.bytes_per_cycle, keys.lost + values.lost > _CONFLICT_SHARE * cycles


def _mmas(tile: Tile) -> float:
    plan, matrix = tile.plan, tile.matrix
    elements = tile.row_steps * tile.depth / tile.depth_slices
    elements += (tile.row_steps + tile.transposes_by_mma) * tile.breadth / plan.slices
    return plan.tile_n * elements / (matrix.tokens * matrix.k)


def iteration_of(tile: Tile) -> timing.Iteration:
    return timing.Iteration(_mmas(tile), _operations(tile), _lds_cycles(tile)[0], _lines(tile))


def estimate(attention: Attention, plan: AttentionPlan) -> Estimate | Refusal:
    if plan.producers:
        return refuse_malformed(attention, plan) or estimate_ring(RingTile(attention, plan))
    target, rates, tile = attention.target, attention.target.rates, Tile(attention, plan)
    if refusal := refuse_malformed(attention, plan) or refuse_registers(target, plan.waves, _held_registers(tile)):
        return refusal
    registers, matrix, (sequences, queries) = registers_of(tile), tile.matrix, attention.workload
    resident = resident_workgroups(target, plan.waves, registers, tile.lds_bytes)
    may_spill, (lds_cycles, has_conflicts) = registers > register_limit(target, plan.waves), _lds_cycles(tile)
    if rates.launch_cycles:
        iteration, call = iteration_of(tile), timing.Call(sequences, queries, tile.keys)
        limits, fixed = timing.of_call(tile, iteration, resident, call)
        handicap = _CONFLICT_HANDICAP if has_conflicts else 1
        is_call = isinstance(attention, AttentionCall)
        mean = None if is_call else handicap * timing.over_variant(tile, iteration, resident)
        return timing.Timed(plan, registers, tile.lds_bytes, resident, may_spill, False, limits, 1, fixed, mean)
    per_cu = math.ceil(tile.workgroups * tile.splits / rates.cu_count)
    together, iterations = min(per_cu, resident), math.ceil(tile.keys / tile.splits / plan.tile_n)
    waves_per_simd = math.ceil(per_cu * plan.waves / target.simds_per_cu)

    steps = _mmas(tile)
    # Even where MMAs overlap with vector work, each takes an issue slot of the vector ALU.
    issuing = steps if rates.matrix_overlap and not tile.is_async else 0
    multiplying, vector = steps * matrix.cycles, (_operations(tile) + issuing) * rates.vector_cycles
    # Barriers keep one workgroup's waves in step, so only another workgroup's waves can fill their stalls.
    has_company = together > 1 and together * plan.waves > target.simds_per_cu
    hidden = _HIDDEN * bool(rates.matrix_overlap) if plan.interleave != "none" else rates.matrix_overlap * has_company
    # Partial results are written and read again.
    partial_bytes = 8 * attention.value_size * attention.sharing * queries * tile.splits * (tile.splits > 1)
    moved = sequences * attention.groups * (tile.keys * attention.key_bytes + partial_bytes)
    barriers = 0 if tile.is_direct else _BARRIER_CYCLES * (4 - plan.stages)
    waiting = max(0.0, rates.memory_latency_cycles - multiplying - vector) + barriers
    limits = {
        "matrix and vector": waves_per_simd * iterations * (multiplying + vector - hidden * min(multiplying, vector)),
        "LDS": per_cu * iterations * plan.waves * lds_cycles,
        "loads": per_cu * iterations * plan.waves * _lines(tile),
        "cache": per_cu * iterations * timing.tile_bytes(tile) / rates.cache_bytes_per_cycle,
        "memory": moved / rates.memory_bytes_per_cycle,
        "latency": math.ceil(per_cu / resident) * (iterations * waiting + 2 * rates.memory_latency_cycles),
    }
    return Estimate(plan, registers, tile.lds_bytes, resident, may_spill, has_conflicts, limits)
