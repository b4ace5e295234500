"""Lists the attention plans that the pins allow."""

from __future__ import annotations

import dataclasses
import itertools
import math
from collections.abc import Iterator

from wavesmith.ir.graph.types import MAX_DIMENSION
from wavesmith.planning.attention import banks
from wavesmith.planning.attention.estimates import iteration_of, resident_of
from wavesmith.planning.attention.limits import MOST_SPLITS, SLICES, can_stagger, refuse_shape
from wavesmith.planning.attention.ring import RingTile
from wavesmith.planning.attention.ring_plans import ring_plans, suits_ring
from wavesmith.planning.attention.splits import splits_for, within_variant
from wavesmith.planning.attention.tile import Tile, matrices
from wavesmith.planning.attention.timing import waves_to_fill
from wavesmith.planning.attention.view import PRESETS, Attention, AttentionPlan
from wavesmith.planning.problem import Pins, options, register_limit
from wavesmith.runtime.expression import evaluate
from wavesmith.targets.instruction import Matrix

_NARROW_HEAD, _MOST_STAGED_SLICES, _INVARIANT_SLICES = 128, 4, 8
# Where waves slice a head, this many keys keep enough loads in flight. More only lengthen a split's end tiles.
_MOST_SLICED_KEYS = 32
# With fewer tiles of keys than this, a split costs more in partial results than it gains.
_LEAST_TILES = 4
_MOST_PREFILL_SPLITS = 32
# Decode takes at least this share of the waves that prefill does.
_LEAST_SHARE = 0.75
# Contexts tend to be powers of two, which other counts divide unevenly.
_SPLITS = [count for power in range(9) for count in (1 << power, 3 << power) if count <= MOST_SPLITS]


def plans(attention: Attention, regime: str, pins: Pins) -> Iterator[AttentionPlan]:
    if suits_ring(attention, pins):
        yield from (_split(RingTile(attention, plan), 1, pins) for plan in ring_plans(attention, pins))
        return
    is_decode = regime == "decode"
    for matrix in (each for each in matrices(attention) if pins.get("matrix", each.name) == each.name):
        is_async = matrix.waves > 1
        if is_async and is_decode and attention.is_latent and not pins:
            continue
        direct = pins["staging"] == "direct" if "staging" in pins else is_async
        rescale = str(pins.get("rescale", "lazy" if _rescales_lazily(attention, matrix, is_decode) else "eager"))
        # LLVM waits for every direct load into an LDS region before any read of it, so a second stage gains nothing.
        depths = [3, 2] if is_async else [1] if direct else _depths(attention, is_decode, pins)
        for (waves, slices, groups, tile_m), tile_n, stages, mode in itertools.product(
            _teams(attention, matrix, is_decode, pins),
            options(pins, "tile_n", [64, 128, 96, 48, 32] if is_async else [64, 32, 16]),
            options(pins, "stages", depths),
            options(pins, "interleave", _modes(attention, matrix, is_decode)),
        ):
            if groups > 1 and stages and "key_groups" not in pins:
                continue
            if not _suits_slices(attention, slices, stages, tile_n, pins):
                continue
            holds = can_stagger(matrix, waves, stages) if is_async else mode not in PRESETS
            barriers = pins["barriers"] == "true" if "barriers" in pins else holds
            sizes = waves, tile_m, tile_n, stages, slices, int(pins.get("splits", 1))
            plan = AttentionPlan(matrix.name, *sizes, mode, barriers, None, None, None, direct, rescale)
            tile = Tile(attention, dataclasses.replace(plan, key_groups=groups))
            yield tile.plan if refuse_shape(tile) else _completed(tile, pins)


def _suits_slices(attention: Attention, slices: int, stages: int, tile_n: int, pins: Pins) -> bool:
    """With no stages, slices add up their scores, so their count decides the bits and may not differ by variant."""
    if stages:
        return slices <= _MOST_STAGED_SLICES
    if attention.node.is_batch_invariant and slices != (_INVARIANT_SLICES if attention.is_wide else 1):
        return False
    is_large = attention.is_wide or (attention.is_latent and attention.head_size > _NARROW_HEAD)
    return slices == 1 or (is_large and (tile_n <= _MOST_SLICED_KEYS or "tile_n" in pins))


def _depths(attention: Attention, is_decode: bool, pins: Pins) -> list[int]:
    """Lists the stage counts to try. With none, a latent cache is read once, and a wide head needs no LDS."""
    if is_decode and attention.is_latent and pins.get("interleave", "none") == "none":
        return [0]
    return [0, 2, 1] if is_decode or attention.is_wide else [2, 1]


def _teams(attention: Attention, matrix: Matrix, is_decode: bool, pins: Pins) -> Iterator[tuple[int, int, int, int]]:
    """Yields waves, slices, key_groups and tile_m. Slices repeat their scores, so are tried only where that can pay."""
    rows, is_async = attention.workload[1] * attention.sharing, matrix.waves > 1
    may_share = not is_async and (is_decode or max(attention.head_sizes) > _NARROW_HEAD or "tile_m" in pins)
    may_divide = is_decode and attention.target.rates.launch_cycles > 0 and not attention.node.is_batch_invariant
    counts = [4, 8, 12, 16] if is_async else [1, 4, 2, *[8] * attention.is_wide] if is_decode else [4, 8, 2, 1]
    # Where lanes repeat the operands, even an eighth of a wide head can be too much for a wave.
    counts += [16] * (attention.is_wide and bool(matrix.repeat_distance))
    for waves in options(pins, "waves", counts):
        for groups in options(pins, "key_groups", sorted({1, waves if may_divide else 1})):
            for slices in (each for each in SLICES[: None if may_share and groups == 1 else 1] if waves % each == 0):
                least = max(1, waves // slices // groups) * matrix.rows
                for tile_m in options(pins, "tile_m", sorted({least // matrix.rows_per_lane, least, 2 * least})):
                    # A batch-invariant variant must take the keys of another, which can be too many for one wave.
                    is_fewest = waves == slices * groups * matrix.waves or attention.node.is_batch_invariant
                    is_least = is_fewest and tile_m <= least
                    if tile_m < 2 * rows or is_least or pins.keys() & {"waves", "tile_m"}:
                        yield waves, slices, groups, tile_m


def _rescales_lazily(attention: Attention, matrix: Matrix, is_decode: bool) -> bool:
    """Whether lazy rescaling is the default. In decode it saves time only if the cache must be unpacked.

    An MMA that flushes subnormal probabilities cannot spare the octaves of f16 that lazy rescaling takes.
    """
    is_busy = not is_decode or any(cache.format for cache in attention.caches)
    is_possible = attention.target.rescales_lazily and attention.target.has("ballot")
    return is_possible and is_busy and not (matrix.flushes and matrix.operand == "f16")


def _modes(attention: Attention, matrix: Matrix, is_decode: bool) -> list[str]:
    can_overlap = matrix.waves > 1 or (attention.target.rates.matrix_overlap and attention.target.has("preset_iglp0"))
    return ["none", "groups"] if can_overlap and not is_decode else ["none"]


def _completed(tile: Tile, pins: Pins) -> AttentionPlan:
    """Gives a plan its LDS layout, a register cap that keeps its occupancy, and the splits that fill the chip."""
    attention, plan, target = tile.attention, tile.plan, tile.attention.target
    if tile.staged:
        keys, values = (banks.best_staging(target.lds, staged) for staged in tile.staged)
        if keys is None or values is None:
            return plan
        tile = Tile(attention, dataclasses.replace(plan, keys=keys, values=values))
    resident = resident_of(tile)
    registers = None if target.registers.readable else register_limit(target, max(resident, 1) * plan.waves)
    return dataclasses.replace(_split(tile, resident, pins), registers=registers)


def _workgroups_to_fill(tile: Tile, resident: int) -> int:
    """Decode needs enough loads in flight. Prefill needs a wave on each SIMD, or two where none hides its own work."""
    target, types = tile.attention.target, tile.attention.types
    if tile.plan.producers:
        return target.rates.cu_count
    waves: float = target.simds_per_cu * (1 if target.rates.matrix_overlap else 2)
    if tile.attention.has_few_queries:
        waves = max(waves_to_fill(tile, iteration_of(tile)), _LEAST_SHARE * waves)
        # Where lengths differ, the longest sequences end alone.
        waves *= 2 if types.kv_lengths or types.kv_ends else 1
    per_cu = min(max(waves / tile.plan.waves, 1), resident)
    return round(target.rates.cu_count * (math.ceil(4 * per_cu) / 4 if per_cu < 2 else math.floor(per_cu)))


def _split(tile: Tile, resident: int, pins: Pins) -> AttentionPlan:
    """Chooses the splits that fill the chip. Pinned ones hold for every call."""
    attention, plan, rates = tile.attention, tile.plan, tile.attention.target.rates
    by_call = (rates.launch_cycles > 0 or bool(plan.producers)) and "splits" not in pins
    until = int(pins.get("split_until", _workgroups_to_fill(tile, resident) if by_call else 0))
    if "splits" in pins:
        splits = plan.splits
    elif until:
        most = MOST_SPLITS if attention.has_few_queries else _MOST_PREFILL_SPLITS
        free, keys = dataclasses.replace(plan, splits=most, split_until=until), within_variant(attention, MAX_DIMENSION)
        splits = evaluate(splits_for(attention, free, tile.fewest_workgroups, keys), {})
    else:
        most = min(rates.cu_count * resident // tile.workgroups, tile.keys // (_LEAST_TILES * plan.tile_n))
        splits = max(count for count in _SPLITS if count <= max(1, most))
    return dataclasses.replace(plan, splits=splits, split_until=until * (splits > 1 or "split_until" in pins))
