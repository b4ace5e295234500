"""The cycles of a call of attention, on a chip whose launches and issue of instructions are modelled.

The constants follow the simulator. A tile serves a whole variant, so it is ranked on a spread of that one's calls.
"""

from __future__ import annotations

import math
import statistics
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from wavesmith.ir.graph.types import product_range
from wavesmith.planning import launch_costs
from wavesmith.planning.attention.splits import splits_for, within_variant
from wavesmith.planning.attention.tile import Tile, keys_of
from wavesmith.planning.attention.view import Attention
from wavesmith.planning.verdicts import Estimate
from wavesmith.runtime.expression import evaluate

# Of the shorter of matrix and vector work, interleaving leaves this share in the open.
_EXPOSED = 0.13
# A wave issues about this many LDS reads, waits and scalar instructions for each MMA.
_BESIDE_AN_MMA = 2.5
# The cycles for which a barrier holds up its own wave, and a SIMD that has other waves.
_BARRIER_CYCLES, _BARRIER_STALL = 150, 30
# Workgroups with fewer waves than there are SIMDs load those unevenly, by this factor.
_UNEVEN = 1.25
# A workgroup waits for memory this many times before and after its loop.
_FIXED_LATENCIES = 3
# The shares of the peak that DRAM delivers, and of L1's rate that is left when its lines come from there.
_MEMORY_SHARE, _MISSING_SHARE = 0.8, 0.45
_NORM = 6
_SHORT_CONTEXT, _USUAL_CONTEXT, _LONG_CONTEXT = 256, 4096, 32768
_MANY_QUERIES = 8192
# A variant with no upper limit is taken to reach this many times its lower one.
_OPEN_RANGE = 32
# Prefill comes as one prompt, as a chunk of a longer one, and as a batch with this many heads in all.
_BATCHED_HEADS = 128


class Call(NamedTuple):
    sequences: int
    queries: int
    keys: int


@dataclass(frozen=True)
class Iteration:
    """What one wave does with one tile of keys."""

    mmas: float
    operations: float
    """The count of vector instructions."""
    lds_cycles: float
    lines: float
    """The cache lines that its loads look up."""


@dataclass(frozen=True)
class Timed(Estimate):
    over_variant: float | None = None
    """The geometric mean of the cycles of a variant's calls, if this estimate is not of one call."""

    @property
    def cycles(self) -> float:
        return self.over_variant or total(self.limits, self.afterwards)


def total(limits: Mapping[str, float], fixed: float) -> float:
    return math.pow(sum(each**_NORM for each in limits.values()), 1 / _NORM) + fixed


def over_variant(tile: Tile, iteration: Iteration, resident: int) -> float:
    calls = _calls(tile.attention)
    return statistics.geometric_mean(total(*of_call(tile, iteration, resident, call)) for call in calls)


def waves_to_fill(tile: Tile, iteration: Iteration) -> float:
    """Returns the waves that a CU needs in decode, so that twice its share of the memory's rate is asked for."""
    rates = tile.attention.target.rates
    wave_bytes = tile_bytes(tile) / (tile.plan.slices if tile.is_direct else tile.plan.waves)
    return 2 * rates.memory_bytes_per_cycle / rates.cu_count * _alone(tile, iteration) / wave_bytes


def of_call(tile: Tile, iteration: Iteration, resident: int, call: Call) -> tuple[dict[str, float], float]:
    """Returns the cycles that each resource would take by itself, and those that nothing overlaps."""
    attention, plan, target = tile.attention, tile.plan, tile.attention.target
    rates, rows, key_bytes = target.rates, call.queries * attention.sharing, attention.key_bytes
    tiles = call.sequences * attention.groups * math.ceil(rows / plan.tile_m)
    splits = evaluate(splits_for(attention, plan, tiles, call.keys), {})
    mean, longest = (math.ceil(each / plan.tile_n / splits / plan.key_groups) for each in _keys_seen(tile, call))
    share = tiles * splits / rates.cu_count
    together = min(math.ceil(share), resident)
    # Workgroups of unequal length even out, unless all start at once.
    iterations: float = math.ceil(share) * mean + (longest - mean) * (share <= resident)
    if longest > mean and share > resident:
        iterations = max((share + 0.3) * mean, longest)
    rounds = iterations / mean / together
    simds = min(together * plan.waves, target.simds_per_cu)
    has_reuse = rows > plan.tile_m
    row_bytes, part_bytes = 2 * sum(attention.head_sizes), 4 * attention.value_size * (splits > 1)
    loaded = tile_bytes(tile) * (plan.waves // plan.slices if tile.is_direct else 1)
    parts = call.sequences * attention.groups * rows * splits * part_bytes
    moved = call.sequences * attention.groups * (_keys_seen(tile, call)[1] * key_bytes + rows * row_bytes)
    memory_rate = rates.memory_bytes_per_cycle * _MEMORY_SHARE
    limits = {
        "matrix and vector": iterations * plan.waves / simds * _busy(tile, iteration, together > 1),
        "LDS": iterations * plan.waves * iteration.lds_cycles,
        "loads": iterations * plan.waves * iteration.lines,
        "cache": iterations * loaded / rates.cache_bytes_per_cycle / (1 if has_reuse else _MISSING_SHARE),
        "memory": (moved + parts) / memory_rate,
        "latency": max(longest, rounds * mean) * _alone(tile, iteration),
    }
    own_bytes = min(rows, plan.tile_m) * (row_bytes + part_bytes / 2)
    ends = _FIXED_LATENCIES * rates.memory_latency_cycles + _from_memory(tile, own_bytes)
    # A pipeline takes an iteration to fill. Past its last tile, a loop loads one more.
    ends += _alone(tile, iteration) * (plan.interleave != "none") + _from_memory(tile, loaded) + _merging(tile)
    combining = launch_costs.of_combining_keys(rates) + parts / memory_rate
    return limits, launch_costs.of_attention(rates) + ends * max(1, share / resident) + combining * (splits > 1)


def _from_memory(tile: Tile, size: float) -> float:
    """Returns the cycles in which `size` bytes pass through one CU's L1 to or from DRAM."""
    return size / tile.attention.target.rates.cache_bytes_per_cycle / _MISSING_SHARE


def tile_bytes(tile: Tile) -> float:
    """Returns the bytes that are loaded for one tile of keys."""
    return tile.plan.tile_n * (tile.attention.key_bytes if tile.shares_cache else sum(tile.attention.row_bytes))


def _keys_seen(tile: Tile, call: Call) -> tuple[float, float]:
    """Returns the keys that a tile of queries visits: on average, and at most."""
    attention, positions = tile.attention, min(call.queries, tile.plan.tile_m / tile.attention.sharing)
    most = min(call.keys, attention.reach + positions - 1) if attention.reach else call.keys
    mean = call.keys - (min(call.queries, call.keys) - positions) / 2 if attention.is_triangular else call.keys
    return min(mean, most), most


def _pipes(tile: Tile, iteration: Iteration) -> tuple[float, float]:
    rates = tile.attention.target.rates
    vector = iteration.operations * rates.vector_cycles + iteration.mmas * rates.matrix_issue_cycles
    return iteration.mmas * tile.matrix.cycles, vector


def _busy(tile: Tile, iteration: Iteration, has_company: bool) -> float:
    """Returns the cycles for which a wave's iteration holds its SIMD. Barriers keep one workgroup's waves in step."""
    overlap, pipes = tile.attention.target.rates.matrix_overlap, _pipes(tile, iteration)
    is_free = has_company or tile.is_direct
    hidden = (1 - _EXPOSED) * bool(overlap) if tile.plan.interleave != "none" else overlap * is_free
    busy = sum(pipes) - hidden * min(pipes)
    if tile.is_direct:
        return busy + _BARRIER_STALL * (tile.depth_slices > 1)
    # A loop that is left as lowered reads each operand just before its MMA.
    busy += iteration.lds_cycles * (not overlap)
    is_narrow = tile.plan.waves < tile.attention.target.simds_per_cu
    return (busy + _BARRIER_STALL * _barriers(tile)) * (_UNEVEN if is_narrow else 1)


def _barriers(tile: Tile) -> int:
    return 2 if tile.plan.stages == 1 else 1


def _alone(tile: Tile, iteration: Iteration) -> float:
    """Returns the cycles of an iteration for a wave that has its SIMD to itself."""
    rates, (matrix, vector) = tile.attention.target.rates, _pipes(tile, iteration)
    if tile.is_direct:
        adding = (_BARRIER_CYCLES + 2 * rates.lds_latency_cycles) * (tile.depth_slices > 1)
        return matrix + vector + adding + rates.memory_latency_cycles / 2
    issuing = vector + _BESIDE_AN_MMA * iteration.mmas * rates.vector_cycles
    work = matrix + issuing + 4 * rates.lds_latency_cycles if tile.plan.interleave == "none" else max(matrix, issuing)
    # With few queries, tiles come from DRAM, and all the waves wait for the last of each.
    is_cold = tile.attention.has_few_queries or tile.plan.tile_m <= tile.matrix.rows
    arriving = _from_memory(tile, tile_bytes(tile)) * is_cold
    return max(work, rates.memory_latency_cycles) + arriving + _BARRIER_CYCLES * _barriers(tile)


def _merging(tile: Tile) -> float:
    """Returns the cycles to merge the key groups. One wave reads and scales each word, with a cold code cache."""
    target = tile.attention.target
    return tile.merged_bytes / (4 * target.wave_size) * 5 * target.rates.vector_cycles


def _calls(attention: Attention) -> list[Call]:
    """Spreads calls over a variant: over its counts of queries, and over contexts."""
    guards, types = attention.launch.function.guards, attention.types
    fewest, most = (_MANY_QUERIES, None) if attention.is_typical else product_range(guards, types.q.shape[0:3:2])
    least_queries, most_queries = (1, None) if attention.is_typical else product_range(guards, types.q.shape[2:3])
    growth = most / fewest if most else _OPEN_RANGE
    calls = []
    for tokens in sorted({round(fewest * growth**power) for power in (0.2, 0.5, 0.9)}):
        if types.indices:
            shapes = [(1, keys_of(attention))]
        elif attention.has_few_queries:
            shapes = [(least_queries, keys) for keys in (_SHORT_CONTEXT, _USUAL_CONTEXT, _LONG_CONTEXT)]
        else:
            whole = min(tokens, most_queries or _MANY_QUERIES)
            short = min(whole, max(least_queries, tokens * int(types.q.shape[1]) // _BATCHED_HEADS))
            shapes = [(whole, whole), (whole, max(whole, _USUAL_CONTEXT)), (short, short)]
        calls += [
            Call(math.ceil(tokens / queries), queries, within_variant(attention, keys)) for queries, keys in shapes
        ]
    return calls
