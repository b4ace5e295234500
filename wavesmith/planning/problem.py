"""A matmul launch as the choice of its tile sees it, and the limits that every tile must keep."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from wavesmith.formats.unpack.chunks import Chunking
from wavesmith.formats.unpack.costs import Cost
from wavesmith.formats.unpack.operands import FIXED_POINT
from wavesmith.planning import launch_costs
from wavesmith.planning.matmul.decode_slice import FusedStage
from wavesmith.planning.matmul.scaling import Scaling
from wavesmith.planning.plans import DecodePlan, PrefillPlan, RingPlan
from wavesmith.planning.verdicts import REGISTERS, TOO_SMALL, Refusal
from wavesmith.targets.target import Target

Pins = Mapping[str, int | str]
T = TypeVar("T", int, str)


@dataclass(frozen=True, eq=False)
class Problem:
    target: Target
    tokens: int
    """The count of tokens to be fastest at."""
    groups: int
    """The count of experts, each of which has `tokens` tokens."""
    experts_per_workgroup: int | None
    """The count of a token's experts, if the launch sums over them. Each has the plan's waves in every workgroup."""
    n: int
    k: int
    weights: int
    """The count of weight matrices that share the activations."""
    operand: str
    activation_bytes: float
    chunking: Chunking
    cost: Cost
    has_scales: bool
    """Whether the activations are codes with scales."""
    has_offset: bool
    accumulate: str = "f32"
    """The narrowest type that the source lets it sum in."""
    most_resident: int | None = None
    """A schedule's cap on the workgroups that a CU holds."""
    registers: int | None = None
    """The registers of the compiled code, when one tile is estimated again with them."""
    can_prefetch: bool = False
    can_stream_k: bool = False
    fused_stage: FusedStage | None = None
    has_exponents: bool = False
    """Whether the MMAs apply the scales of both sides."""
    scaling: Scaling | None = None
    """Set if the activations are codes that are read in place. Only staged ones count for `has_scales`."""
    can_interleave: bool = False
    is_routed: bool = False
    """Whether each tile of tokens may have other weights, as with experts or a batch."""
    loop_allowance: float = 1
    """How many times the usual limit on a loop iteration's length a tile may reach."""

    @property
    def chunks(self) -> int:
        return math.ceil(self.k / self.chunking.size)

    @property
    def stages_in_rounds(self) -> bool:
        """Whether decode stages its activations on a target that overlaps launches, where its rounds count most."""
        stage = self.fused_stage
        return stage is not None and (stage.layout.type == FIXED_POINT or not self.target.fuses_stages)

    @property
    def memory_cycles(self) -> float:
        """The cycles to read the weights once."""
        return self.weight_bytes / self.target.rates.memory_bytes_per_cycle

    @property
    def weight_bytes(self) -> float:
        """The bytes of weights that are fetched. A cache line that two rows share is fetched once for each."""
        row = self.chunks * self.cost.chunk_bytes
        return self.groups * self.weights * self.n * (self.fetched(row) if self.cost.rows_per_load == 1 else row)

    def fetched(self, run_bytes: float) -> float:
        """Returns the mean bytes of the cache lines that a stretch of bytes touches, if many lie back to back."""
        line = self.target.rates.line_bytes
        return run_bytes + line - math.gcd(math.ceil(run_bytes), line)

    def lookup_cycles(self, weights: float) -> float:
        """Returns the LDS cycles in which a wave looks up `weights` weights a lane in their codebook."""
        return weights * self.target.wave_size * self.cost.lookup_bytes / self.target.lds.bytes_per_cycle

    def resident(self, waves: int, registers: int, lds_bytes: int) -> int:
        room = resident_workgroups(self.target, waves, registers, lds_bytes)
        return min(room, self.most_resident or room)

    def workgroups(self, plan: DecodePlan | PrefillPlan | RingPlan) -> int:
        return self.groups * math.ceil(self.tokens / plan.tile_m) * math.ceil(self.n / plan.tile_n) * plan.splits

    def combining_cycles(self, splits: int) -> float:
        """Returns the cycles to write split-K partials and to read them again in a second launch."""
        rates, size = self.target.rates, 4 * splits * self.groups * self.tokens * self.weights * self.n
        return (splits > 1) * (launch_costs.of_one_pass(rates) + 2 * size / rates.memory_bytes_per_cycle)


def options(pins: Pins, field: str, free: Sequence[T]) -> Sequence[T]:
    """Returns a field's pinned value, or else those that it may take."""
    return [type(free[0])(pins[field])] if field in pins else free


def powers_of_two(least: int, most: int) -> list[int]:
    """Doubles `least` until it reaches `most`, and returns every value on the way."""
    return [least << step for step in range(max(1, (math.ceil(most / least) - 1).bit_length() + 1))]


def refuse_shape(target: Target, waves: int, **sizes: int) -> Refusal | None:
    for field, size in {"waves": waves, **sizes}.items():
        if size < 1 or size.bit_count() != 1:
            return Refusal(f"{field} must be a power of two, not {size}")
    if (threads := waves * target.wave_size) > target.workgroup_size:
        return Refusal(
            f"{waves} waves are {threads:,} threads; {target.name} allows a workgroup {target.workgroup_size:,}"
        )
    return None


def refuse_rows(cost: Cost, tile_n: int, rows_per_lane: int) -> Refusal | None:
    if tile_n < cost.rows_per_block:
        return Refusal(
            f"a block of these weights spans {cost.rows_per_block} rows, more than tile_n = {tile_n}", (TOO_SMALL, 0)
        )
    if rows_per_lane < cost.team:
        message = f"{cost.team} rows of these weights are unpacked together, and this tile gives a lane {rows_per_lane}"
        return Refusal(message, (TOO_SMALL, 0))
    return None


def register_limit(target: Target, waves: int) -> int:
    """Returns the most registers that a lane may use, if a workgroup of this many waves is to fit a CU."""
    granule, per_simd = target.registers.granule, math.ceil(waves / target.simds_per_cu)
    return min(target.registers.per_wave, target.registers.per_simd // per_simd // granule * granule)


def refuse_registers(target: Target, waves: int, held: Mapping[str, int]) -> Refusal | None:
    """Refuses a tile if `held`, which must be in registers at once however the code is scheduled, does not fit."""
    registers, limit = sum(held.values()), register_limit(target, waves)
    if registers <= limit:
        return None
    message = f"this tile needs over {registers} registers a lane; with {waves} waves {target.name} allows {limit}"
    return Refusal(
        message, (REGISTERS, registers / limit), (", ".join(f"{use} {count}" for use, count in held.items()),)
    )


def resident_workgroups(target: Target, waves: int, registers: int, lds_bytes: int) -> int:
    return target.resident_workgroups(waves, min(registers, register_limit(target, waves)), lds_bytes)
