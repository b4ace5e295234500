"""Lists the plans of warp-specialized attention, and estimates their cycles."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace

from wavesmith.planning.attention.ring import (
    MBARRIER_BYTES,
    MOST_STAGES,
    RingTile,
    refuse_ring,
    slices_in_ring,
    why_no_ring,
)
from wavesmith.planning.attention.view import Attention, AttentionPlan
from wavesmith.planning.problem import Pins, options
from wavesmith.planning.verdicts import Estimate

# This many bytes of K and V in LDS keep the memory busy. With few queries, a stage of either has no more than a sixth.
_STAGED_BYTES = 96 << 10
_KEYS, _WIDE_KEYS = [128, 96, 64], [64, 32]
# The rest were fitted to timings on Hopper. A group's softmax holds its SIMDs for _SOFTMAX_CYCLES a key, and lasts
# _SOFTMAX_LATENCY times as long.
_SOFTMAX_CYCLES, _SOFTMAX_LATENCY = 4, 3
# The share of the lesser of softmax and MMAs that the greater does not hide.
_EXPOSED = 0.6
_ITERATION_CYCLES, _ITEM_CYCLES = 60, 3500


def suits_ring(attention: Attention, pins: Pins) -> bool:
    """Whether attention takes a ring, as it does wherever one is possible and the pins allow it."""
    if "staging" in pins or why_no_ring(attention):
        return pins.get("staging") == "ring"
    if pins.get("matrix") not in (None, *(each.name for each in attention.target.warpgroup_matrices)):
        return False
    return any(refuse_ring(RingTile(attention, plan)) is None for plan in ring_plans(attention, pins))


def ring_plans(attention: Attention, pins: Pins) -> Iterator[AttentionPlan]:
    """Yields the plans before their keys are split. A target with no warpgroup MMA gets some to refuse."""
    target, sizes, slices = attention.target, _KEYS, slices_in_ring(attention)
    matrix = next(each for each in (*target.warpgroup_matrices, *target.matrices) if each.operand == attention.operand)
    if attention.is_wide:
        sizes = _WIDE_KEYS
    elif attention.has_few_queries:
        sizes = [
            next((each for each in _KEYS[::2] if 6 * each * sum(attention.head_sizes) <= _STAGED_BYTES), _KEYS[-1])
        ]
    for waves, tile_n, mode in itertools.product(
        options(pins, "waves", [matrix.waves * groups for groups in ((1, 2, 3) if slices == 1 else (slices,))]),
        options(pins, "tile_n", sizes),
        # Interleaved, a latent stage would be held for two iterations, which leaves the other none to be filled in.
        options(pins, "interleave", ["none" if attention.is_wide and attention.is_latent else "groups"]),
    ):
        alternate = pins["barriers"] == "true" if "barriers" in pins else waves > matrix.waves and mode != "none"
        shape = (
            waves,
            int(pins.get("tile_m", waves * matrix.rows // slices)),
            tile_n,
            2,
            slices,
            int(pins.get("splits", 1)),
        )
        plan = AttentionPlan(matrix.name, *shape, mode, alternate, None, None, None, True, producers=matrix.waves)
        tile = RingTile(attention, plan)
        plan = replace(plan, stages=int(pins.get("stages", _stages(tile))), registers=tile.launch_registers)
        plan = replace(plan, matrix=str(pins.get("matrix", plan.matrix)), key_groups=int(pins.get("key_groups", 1)))
        yield replace(plan, rescale=str(pins.get("rescale", plan.rescale)))


def _stages(tile: RingTile) -> int:
    """Each group can be at another stage. A second stage for the queries is worth more than a third for the keys."""
    if tile.attention.is_wide:
        room = tile.attention.target.lds.per_workgroup - tile.query_bytes - MBARRIER_BYTES
        return min(max(2, room // tile.key_and_value_bytes), MOST_STAGES)
    wanted = min(max(tile.groups, _STAGED_BYTES // max(1, tile.key_and_value_bytes)), MOST_STAGES)
    deeper = (RingTile(tile.attention, replace(tile.plan, stages=stages)) for stages in range(wanted, 2, -1))
    return next((each.plan.stages for each in deeper if each.query_stages > 1), 2)


def estimate_ring(tile: RingTile) -> Estimate:
    attention, plan, matrix, rates = tile.attention, tile.plan, tile.matrix, tile.attention.target.rates
    multiplying = matrix.cycles * plan.tile_n * (tile.depth + tile.breadth / plan.slices) / (matrix.tokens * matrix.k)
    softmax = _SOFTMAX_CYCLES * plan.tile_n
    shared = tile.groups * (max(multiplying, softmax) + _EXPOSED * min(multiplying, softmax) + _ITERATION_CYCLES)
    alone = multiplying + _SOFTMAX_LATENCY * softmax + _ITERATION_CYCLES
    splits = tile.splits
    rounds = tile.workgroups * splits / rates.cu_count
    # A variant for many queries serves all counts of them, so how full its last round is says nothing.
    rounds = rounds if rounds > 2 else math.ceil(rounds)
    iterations = max(1, tile.keys / splits / plan.tile_n)
    size = attention.workload[0] * attention.groups * tile.keys * attention.key_bytes
    limits = {
        "matrix and vector": rounds * (iterations * max(shared, alone) + _ITEM_CYCLES),
        "memory": size / rates.memory_bytes_per_cycle,
    }
    may_spill = tile.wanted_registers > tile.registers
    return Estimate(plan, tile.wanted_registers, tile.lds_bytes, 1, may_spill, False, limits)
