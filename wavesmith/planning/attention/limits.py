"""The limits that an attention plan must keep, whether a pass chose it or someone edited it."""

from __future__ import annotations

import dataclasses

from wavesmith.planning.attention.banks import ACROSS, SPREADS
from wavesmith.planning.attention.layouts import PIECE_BYTES, Staged
from wavesmith.planning.attention.ring import RingTile, refuse_ring
from wavesmith.planning.attention.tile import Tile, matrices
from wavesmith.planning.attention.view import MODES, PRESETS, WIDE_HEAD, Attention, AttentionPlan
from wavesmith.planning.verdicts import LDS, TOO_SMALL, Refusal
from wavesmith.targets.instruction import Matrix

MOST_SPLITS, SLICES = 256, (1, 2, 4, 8, 16)
_MOST_KEYS, _FEWEST_REGISTERS = 256, 32


def can_stagger(matrix: Matrix, waves: int, stages: int) -> bool:
    return waves > matrix.waves and stages == 3


def refuse_malformed(attention: Attention, plan: AttentionPlan) -> Refusal | None:
    if plan.matrix not in (usable := [matrix.name for matrix in matrices(attention)]):
        return Refusal(f"this attention can use the matrix instruction {' or '.join(usable)}, not {plan.matrix}")
    if not 1 <= plan.splits <= MOST_SPLITS:
        return Refusal(f"splits must be from 1 to {MOST_SPLITS}, not {plan.splits}")
    if plan.split_until < 0:
        return Refusal(f"split_until cannot be {plan.split_until}")
    if max(plan.splits, plan.key_groups) > 1 and attention.node.is_batch_invariant:
        return Refusal("where keys are split depends on the other queries, so batch_invariant allows no splits")
    if plan.registers is not None and not _FEWEST_REGISTERS <= plan.registers <= attention.target.registers.per_wave:
        return Refusal(f"a lane cannot be held to {plan.registers} registers")
    if plan.producers:
        return refuse_ring(RingTile(attention, plan))
    tile = Tile(attention, plan)
    return _refuse_mode(tile) or refuse_shape(tile) or _refuse_layout(tile)


def _refuse_mode(tile: Tile) -> Refusal | None:
    plan, target, matrix = tile.plan, tile.attention.target, tile.matrix
    if plan.interleave not in MODES or (plan.interleave in PRESETS and not target.has(f"preset_{plan.interleave}")):
        return Refusal(f"{target.name} has no interleave named '{plan.interleave}'")
    if plan.rescale not in ("eager", "lazy"):
        return Refusal(f"rescale is eager or lazy, not '{plan.rescale}'")
    if plan.rescale == "lazy" and not (target.rescales_lazily and target.has("ballot")):
        return Refusal(f"{target.name} rescales its sums only eagerly")
    if plan.barriers and plan.interleave in PRESETS:
        return Refusal(f"the preset {plan.interleave} and scheduling barriers exclude each other")
    if plan.direct and not (target.direct_load_bytes or target.has("async_copy")):
        return Refusal(f"{target.name} cannot load straight into LDS")
    if plan.direct and tile.is_direct:
        return Refusal("staging = direct needs at least one stage of LDS")
    if tile.is_direct and plan.interleave != "none":
        return Refusal(f"interleave = {plan.interleave} needs at least one stage of LDS")
    if plan.barriers and tile.is_async and not can_stagger(matrix, plan.waves, plan.stages):
        return Refusal(f"barriers make groups of {matrix.waves} waves alternate, which needs two groups and 3 stages")
    return None


def refuse_shape(tile: Tile) -> Refusal | None:
    plan, matrix, target = tile.plan, tile.matrix, tile.attention.target
    if (threads := plan.waves * target.wave_size) > target.workgroup_size:
        message = f"{plan.waves} waves are {threads:,} threads; {target.name} allows a workgroup"
        return Refusal(f"{message} {target.workgroup_size:,}")
    if plan.waves < 1 or plan.waves % matrix.waves or (not tile.is_async and plan.waves.bit_count() != 1):
        wanted = f"a multiple of {matrix.waves}" if tile.is_async else "a power of two"
        return Refusal(f"waves must be {wanted} for {matrix.name}, not {plan.waves}")
    if plan.slices not in SLICES[: 1 if tile.is_async or plan.key_groups > 1 else None] or plan.waves % plan.slices:
        return Refusal(f"{plan.waves} waves cannot take a head in {plan.slices} slices here")
    if plan.key_groups not in (1, plan.waves if tile.is_direct else 1):
        return Refusal(f"key_groups must be 1 or, with stages = 0, the count of waves; not {plan.key_groups}")
    rows = plan.waves // plan.key_groups * matrix.rows
    is_short = tile.is_direct and plan.tile_m * plan.slices * matrix.rows_per_lane == rows
    if not is_short and (plan.tile_m < 1 or plan.tile_m * plan.slices % rows):
        message = f"each of {plan.waves} waves takes a multiple of {matrix.rows} queries, and tile_m is {plan.tile_m}"
        return Refusal(message, (TOO_SMALL, 0))
    if not 0 < plan.tile_n <= _MOST_KEYS or plan.tile_n % tile.orders.key_step:
        wanted = f"a multiple of {tile.orders.key_step} up to {_MOST_KEYS}"
        return Refusal(f"tile_n must be {wanted} for {matrix.name}, not {plan.tile_n}", (TOO_SMALL, 0))
    if tile.is_async and tile.breadth > WIDE_HEAD:
        return Refusal(f"outside a ring, {matrix.name} takes values of up to {WIDE_HEAD} elements")
    if not 2 * tile.is_async <= plan.stages <= 3:
        return Refusal(f"stages must be from {2 * tile.is_async} to 3 for {matrix.name}, not {plan.stages}")
    return None


def _refuse_layout(tile: Tile) -> Refusal | None:
    plan, target = tile.plan, tile.attention.target
    if not all(map(_is_sound, tile.staged)):
        return Refusal(f"{plan.waves} waves cannot share the loads of {plan.tile_n} keys evenly", (TOO_SMALL, 0))
    if tile.lds_bytes > (limit := target.lds.per_workgroup):
        message = f"this tile needs {tile.lds_bytes:,} bytes of LDS; {target.name} allows a workgroup {limit:,}"
        if tile.is_direct:
            return Refusal(message, (LDS, tile.lds_bytes / limit))
        keys, values = (f"{plan.stages} x {tile.stage_bytes(which):,}" for which in (0, 1))
        return Refusal(message, (LDS, tile.lds_bytes / limit), (f"keys {keys}, values {values}",))
    return None


def _is_sound(staged: Staged) -> bool:
    pitch, skew, bundle, across, rest, spread = dataclasses.astuple(staged.staging)
    is_shared = bundle in ((2, 4) if staged.transposed else (1,)) and {across, rest} <= {*ACROSS} and staged.rounds
    if not is_shared or pitch < staged.least_pitch or pitch % PIECE_BYTES or skew % PIECE_BYTES or skew < 0:
        return False
    if staged.swizzled:
        return (pitch, skew, spread) == (staged.least_pitch, 0, 1)
    return spread == 1 if staged.transposed else not skew and spread in SPREADS and spread <= staged.orders.key_step
