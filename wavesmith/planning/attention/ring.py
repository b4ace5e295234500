"""Warp-specialized attention (`staging = ring`): where it is possible, its sizes, and its hard limits."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass

from wavesmith.ir.graph.placement import Placement, placements
from wavesmith.planning.attention.layouts import PANEL_BYTES, PIECE_BYTES, SWIZZLED_ROWS, round_up
from wavesmith.planning.attention.tile import Tile
from wavesmith.planning.attention.view import WIDE_HEAD, Attention, AttentionPlan
from wavesmith.planning.problem import register_limit
from wavesmith.planning.verdicts import LDS, REGISTERS, TOO_SMALL, Refusal

# There is room for the mbarriers of this many stages of each of Q, K and V.
MOST_STAGES = 8
MBARRIER_BYTES = 3 * MOST_STAGES * 2 * 8
RAMP_OPERAND = "bf16"
"""The type of the MMA that adds ALiBi's ramp. It has the range of f32, and holds a key's place in its tile exactly."""
_MOST_KEYS, _MOST_GROUPS = 256, 3
_PRODUCER_REGISTERS = 32
_OTHER_REGISTERS = 30


def why_no_ring(attention: Attention) -> str | None:
    target, types = attention.target, attention.types
    if not any(matrix.operand == attention.operand for matrix in target.warpgroup_matrices):
        return f"{target.name} has no matrix instruction that reads these operands from LDS"
    if types.k.format or types.v.format:
        return "producer waves cannot unpack a quantized cache"
    queries = placements(attention.launch.function).get(attention.given.q) or Placement.whole(attention.given.q)
    if {queries.alignment, *attention.alignments} != {PIECE_BYTES}:
        return f"the rows of q, k and v must be aligned to {PIECE_BYTES} bytes"
    if attention.node.is_batch_invariant:
        return "batch_invariant takes the kernel in which every wave copies"
    return None


def slices_in_ring(attention: Attention) -> int:
    """Returns the count of warpgroups that must share V's head, since one MMA has a limited width."""
    return math.ceil(attention.value_size / WIDE_HEAD)


def tile_of(attention: Attention, plan: AttentionPlan) -> Tile:
    return RingTile(attention, plan) if plan.producers else Tile(attention, plan)


@dataclass(frozen=True)
class RingTile(Tile):
    """Each group of consumer waves takes the queries of one MMA, or a slice of V's head for the same queries.

    Q, K and V lie in LDS in swizzled panels. Queries of f32 stay in registers instead, where they were rounded.
    """

    @property
    def groups(self) -> int:
        return self.plan.waves // self.matrix.waves

    @property
    def producer_threads(self) -> int:
        return self.matrix.waves * self.attention.target.wave_size

    @property
    def shares_cache(self) -> bool:
        return self.attention.is_latent

    @functools.cached_property
    def breadth(self) -> int:
        """Each slice of V starts a panel."""
        size, slices = self.attention.value_size, self.plan.slices
        return round_up(size, slices * PANEL_BYTES // 2) if slices > 1 else self.orders.breadth(size)

    @property
    def ramp(self) -> int:
        """One more MMA adds a whole tile's ramp, except where the other MMAs or the loads hide the softmax."""
        attention = self.attention
        is_possible = any(matrix.operand == RAMP_OPERAND for matrix in attention.target.warpgroup_matrices)
        is_wanted = (
            attention.has_linear_bias and max(attention.head_sizes) < WIDE_HEAD and not attention.has_few_queries
        )
        return self.plan.tile_n // self.orders.parts * (is_possible and is_wanted)

    @property
    def ramp_bytes(self) -> int:
        return self.plan.tile_n * PANEL_BYTES * bool(self.ramp)

    def panels(self, cache: int) -> int:
        return math.ceil(2 * self.attention.head_sizes[cache] / PANEL_BYTES)

    @functools.cached_property
    def has_tma(self) -> bool:
        """TMA copies whole tiles, so no slot of K or V may be one that a call leaves unused, which could hold a NaN."""
        attention, given = self.attention, self.attention.given
        is_whole = not (given.block_table or given.kv_lengths or given.kv_ends or given.indices or attention.reach)
        copied = (given.k, given.v)[: 1 if self.shares_cache else 2]
        is_plain = placements(attention.launch.function).keys().isdisjoint(copied)
        return is_whole and is_plain and attention.target.has("tma_load_batched")

    def route(self, cache: int) -> str:
        return "tma" if self.has_tma else "async"

    def copied_bytes(self, cache: int) -> int:
        return self.panels(cache) * self.plan.tile_n * PANEL_BYTES

    def stage_bytes(self, cache: int) -> int:
        """A stage has room for all that the MMAs read. What they yield past the end of V is not used."""
        end = (self.attention.latent_start or 0) + self.breadth
        values = self.plan.tile_n * round_up(2 * end, PANEL_BYTES)
        if self.shares_cache:
            return 0 if cache else max(self.copied_bytes(0), values)
        return values if cache else self.copied_bytes(0)

    @property
    def key_and_value_bytes(self) -> int:
        return self.stage_bytes(0) + self.stage_bytes(1)

    @property
    def query_bytes(self) -> int:
        return 0 if self.attention.narrows_queries else self.panels(0) * self.plan.tile_m * PANEL_BYTES

    @property
    def query_stages(self) -> int:
        """With a second stage, the next work item's queries arrive during this one."""
        return 2 if self._lds_bytes(2) <= self.attention.target.lds.per_workgroup else 1

    @property
    def lds_bytes(self) -> int:
        return self._lds_bytes(self.query_stages)

    @property
    def _other_bytes(self) -> int:
        """The ramp's table starts at a whole swizzle pattern."""
        return self.ramp_bytes + round_up(MBARRIER_BYTES, SWIZZLED_ROWS * PANEL_BYTES if self.ramp else 1)

    def _lds_bytes(self, query_stages: int) -> int:
        return self.plan.stages * self.key_and_value_bytes + query_stages * self.query_bytes + self._other_bytes

    @property
    def launch_registers(self) -> int:
        """The registers that every wave starts with. A lone group leaves room for the next launch to start."""
        return register_limit(self.attention.target, max(3, self.groups + 1) * self.matrix.waves)

    @property
    def registers(self) -> int:
        """The registers of a consumer wave."""
        limits, spare = self.attention.target.registers, self.launch_registers - _PRODUCER_REGISTERS
        most = min(self.launch_registers + spare // self.groups, limits.per_wave)
        return most - most % limits.granule

    @property
    def producer_registers(self) -> int:
        return self.launch_registers - self.groups * (self.registers - self.launch_registers)

    @property
    def held_registers(self) -> int:
        """The registers of the results, the scores and the probabilities, which are all needed at once."""
        mask = self.attention.types.mask
        scores = self.plan.tile_n * (1 + (self.plan.interleave != "none") / 2 + (mask.bytes_of(1) / 4 if mask else 0))
        words = self.breadth // self.plan.slices + scores + self.depth // 2 * self.attention.narrows_queries
        return math.ceil(self.matrix.rows * words / self.attention.target.wave_size)

    @property
    def wanted_registers(self) -> int:
        return self.held_registers + _OTHER_REGISTERS


def refuse_ring(tile: RingTile) -> Refusal | None:
    plan, matrix, target = tile.plan, tile.matrix, tile.attention.target
    if why := why_no_ring(tile.attention):
        return Refusal(f"this attention cannot use a ring: {why}")
    if not tile.is_async or plan.producers != matrix.waves:
        return Refusal(f"a ring needs a warpgroup MMA and as many producer waves as issue one, not {matrix.name}")
    if plan.key_groups != 1:
        return Refusal("the waves of a ring do not divide the keys")
    if plan.slices != (slices := slices_in_ring(tile.attention)) or (slices > 1 and tile.groups != slices):
        needs = f"{slices * matrix.waves} waves, in {slices} slices" if slices > 1 else "one slice"
        return Refusal(f"in a ring, values of {tile.attention.value_size} elements take {needs}")
    for field, step, least, most in (
        ("waves", matrix.waves, matrix.waves, _MOST_GROUPS * matrix.waves),
        ("tile_n", matrix.k, matrix.k, _MOST_KEYS),
        ("stages", 1, 2, MOST_STAGES),
    ):
        if not least <= (value := getattr(plan, field)) <= most or value % step:
            multiple = f"a multiple of {step}, " * (step > 1)
            return Refusal(f"in a ring, {field} must be {multiple}from {least} to {most}, not {value}", (TOO_SMALL, 1))
    if plan.tile_m * plan.slices != plan.waves * matrix.rows:
        message = f"in a ring, each of {plan.waves} waves takes {matrix.rows} queries, and tile_m is {plan.tile_m}"
        return Refusal(message, (TOO_SMALL, 0))
    if plan.interleave not in ("none", "groups") or plan.rescale != "eager":
        return Refusal("a ring rescales eagerly, and its interleave is none or groups")
    if plan.barriers and (tile.groups < 2 or plan.interleave == "none"):
        return Refusal(
            f"barriers make groups of {matrix.waves} waves alternate, which needs two and interleave = groups"
        )
    if plan.registers != tile.launch_registers:
        return Refusal(f"a wave of this ring starts with {tile.launch_registers} registers, not {plan.registers}")
    if tile.lds_bytes > (limit := target.lds.per_workgroup):
        message = f"this tile needs {tile.lds_bytes:,} bytes of LDS; {target.name} allows a workgroup {limit:,}"
        uses = f"queries {tile.query_bytes:,}, keys and values {plan.stages} x {tile.key_and_value_bytes:,}"
        return Refusal(message, (LDS, tile.lds_bytes / limit), (uses,))
    # ptxas checks one MMA against the registers that a wave starts with, not those that it claims later.
    step = matrix.rows * (tile.breadth // plan.slices + plan.tile_n // 2) // target.wave_size
    for needed, limit in ((tile.held_registers + 8, tile.registers), (step + 8, tile.launch_registers)):
        if needed > limit:
            message = f"this tile needs over {needed} registers a lane; with {plan.waves} waves a ring allows {limit}"
            return Refusal(message, (REGISTERS, needed / limit))
    return None
