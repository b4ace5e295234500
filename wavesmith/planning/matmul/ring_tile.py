"""The sizes that follow from a ring plan. legalize-tiles costs them and the lowering builds them."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass

from wavesmith.formats.unpack.operands import bytes_of
from wavesmith.ir.graph.types import COPY_BYTES
from wavesmith.planning.attention.layouts import PANEL_BYTES
from wavesmith.planning.matmul.prefill_tile import Number
from wavesmith.planning.plans import RingPlan
from wavesmith.targets.instruction import Matrix
from wavesmith.targets.target import Target

LONGEST_ITERATION = 1024
"""An iteration is unrolled, so it has at most this many elements."""
MBARRIER_BYTES = 8
# A producer's registers if it only issues TMA copies, and if each thread needs addresses for its own copies.
_TMA_REGISTERS, _COPY_REGISTERS = 32, 56
# A fixup takes as long as this many elements of k.
_FIXUP_K = 512
# With this many tiles of tokens side by side, a round reads about as many bytes of activations as of 4-bit weights.
_BAND = 4


def panel_k(operand: str) -> int:
    """Counts a token's elements in one panel of a stage."""
    return PANEL_BYTES // bytes_of(operand, 1)


@dataclass(frozen=True)
class RingWeights:
    """How a ring's weights lie in memory, and which of its operands a tensor map can describe."""

    count: int
    span: int
    span_bytes: int
    alignment: int
    """The alignment of each row, in bytes."""
    has_finite_zeros: bool
    """Whether bytes of zero stand for finite values, so that they can pad a row."""
    tma_takes_weights: bool
    tma_takes_activations: bool
    most_tokens: int | None
    """The most tokens of a call. None if they have no bound, are spread over experts, or must not affect the bits."""
    rows_per_block: int = 1
    """The rows that a block spans. Multi-row blocks come by bulk copies of bytes, which need no tensor map."""
    staged: bool = True
    """Whether they pass through LDS. A row that is not in one piece of whole words goes straight to registers."""
    may_share: bool = False
    """Whether workgroups may share a tile as the call's tokens require: there are no experts and no batch_invariant."""
    codebook_bytes: int = 0
    """The LDS that their vector codebook takes."""
    in_panels: bool = False
    """Whether they are 8-bit operands as they are stored, and so lie in swizzled panels as the activations do."""
    has_groups: bool = False
    has_token_scales: bool = False
    """Whether some scale of such codes changes along k, and whether that of the activations does."""


@dataclass(frozen=True)
class StreamK:
    """Stream-K: the iterations of all the tiles, one tile after another, cut into equal shares."""

    tiles: int
    iterations: int
    """The iterations of one tile."""
    per_workgroup: int

    @staticmethod
    def of(tiles: int, iterations: int, workgroups: int, splits: int | None = None) -> StreamK:
        """Shares the work among `workgroups`, or among fewer if a tile would have over `splits` parts."""
        even = StreamK(tiles, iterations, math.ceil(tiles * iterations / workgroups))
        return (
            even
            if splits is None or even.most_parts <= splits
            else StreamK(tiles, iterations, math.ceil(iterations / (splits - 1)))
        )

    @property
    def workgroups(self) -> int:
        return math.ceil(self.tiles * self.iterations / self.per_workgroup)

    @staticmethod
    def parts_of(tile: Number, iterations: int, per_workgroup: Number) -> Number:
        """Counts the workgroups that share a tile."""
        return ((tile + 1) * iterations - 1) // per_workgroup - tile * iterations // per_workgroup + 1

    @property
    def mean_parts(self) -> float:
        return 1 + (self.iterations - math.gcd(self.iterations, self.per_workgroup)) / self.per_workgroup

    @property
    def most_parts(self) -> int:
        return math.ceil((self.iterations - math.gcd(self.iterations, self.per_workgroup)) / self.per_workgroup) + 1


@dataclass(frozen=True)
class RingTile:
    """A ring's tile. One warpgroup of producers loads the stages, and the consumers multiply what those hold.

    A stage holds a slice of the activations, in swizzled panels. The weights have stages of their own, and are loaded
    an iteration at a time, with that iteration's first slice.
    """

    plan: RingPlan
    target: Target
    weights: RingWeights

    @functools.cached_property
    def matrix(self) -> Matrix:
        """The warpgroup MMA, which gives the tile its geometry even if each wave issues MMAs of the same layout."""
        return next(each for each in self.target.warpgroup_matrices if each.operand == self.instruction.operand)

    @functools.cached_property
    def instruction(self) -> Matrix:
        return self.target.matrix(self.plan.matrix)

    @property
    def is_async(self) -> bool:
        return self.instruction.waves > 1

    @property
    def all_waves(self) -> int:
        return self.plan.waves + self.matrix.waves

    @property
    def most_workgroups(self) -> int:
        return self.plan.resident * self.target.rates.cu_count

    @property
    def producer_threads(self) -> int:
        return self.matrix.waves * self.target.wave_size

    @property
    def row_steps(self) -> int:
        return self.plan.tile_n // (self.plan.waves * self.matrix.rows)

    @property
    def rows_per_lane(self) -> int:
        return self.row_steps * self.matrix.rows_per_lane

    @property
    def accumulators(self) -> int:
        """A lane's accumulator registers for the rows of one MMA."""
        return self.matrix.rows * self.plan.tile_m // self.target.wave_size

    @property
    def iteration_k(self) -> int:
        return self.plan.unroll * self.plan.tile_k

    @property
    def iteration_bytes(self) -> int:
        """The bytes of one row of weights in one iteration."""
        return self.iteration_k // self.weights.span * self.weights.span_bytes

    @property
    def skew_step(self) -> int:
        """Copies start at aligned addresses, so an iteration's bytes start a multiple of this far into them."""
        return math.gcd(self.weights.alignment, self.iteration_bytes)

    @property
    def copied_bytes(self) -> int:
        """The bytes that are copied for one row in one iteration, with those that alignment adds."""
        alignment = self.weights.alignment
        return alignment * math.ceil((self.iteration_bytes + alignment - self.skew_step) / alignment)

    @property
    def pitch(self) -> int:
        """The bytes between rows in LDS. An odd multiple of 16 puts eight neighbouring rows in different banks."""
        if self.weights.in_panels:
            return self.iteration_bytes
        return COPY_BYTES * (math.ceil(self.copied_bytes / COPY_BYTES) | 1)

    @property
    def box_bytes(self) -> int:
        """The bytes of each row of weights that one TMA copy brings."""
        return PANEL_BYTES if self.weights.in_panels else self.pitch

    @property
    def panel_k(self) -> int:
        return panel_k(self.matrix.operand)

    @property
    def panels(self) -> int:
        return self.plan.tile_k // self.panel_k

    @property
    def promotes(self) -> bool:
        """Whether MMAs start from zero, and their sums are then added to others in f32."""
        return self.weights.has_groups or self.matrix.truncates_sums

    @property
    def summed_panels(self) -> int:
        """The panels whose MMAs a warpgroup starts together. With no scale between them, it promotes once a slice."""
        return self.panels if self.promotes and not self.weights.has_groups else 1

    @property
    def held_registers(self) -> int:
        """The registers of a lane's sums."""
        return (self.weights.count * self.row_steps + self.promotes) * self.accumulators

    @property
    def scales_bytes(self) -> int:
        """The bytes of a stage of the activations' scales, which has one for each panel and token."""
        return self.weights.has_token_scales * 4 * self.plan.tile_m * self.panels

    @property
    def panel_bytes(self) -> int:
        return self.plan.tile_m * PANEL_BYTES

    @property
    def stage_bytes(self) -> int:
        return self.panels * self.panel_bytes

    @property
    def weight_stage_bytes(self) -> int:
        return self.weights.staged * self.weights.count * self.plan.tile_n * self.pitch

    @property
    def weight_stages(self) -> int:
        """The weights have enough stages that an iteration's is free whenever its first slice's stage is."""
        return 1 + math.ceil((self.plan.stages - 1) / self.plan.unroll)

    @property
    def lds_bytes(self) -> int:
        stages = self.plan.stages * (self.stage_bytes + self.scales_bytes + 2 * MBARRIER_BYTES)
        return stages + self.weight_stages * self.weight_stage_bytes + self.weights.codebook_bytes

    @property
    def copies(self) -> bool:
        """Whether the producers copy anything 16 bytes at a time, in place of TMA."""
        return self.copies_weights or not self.plan.boxed_activations or self.weights.has_token_scales

    @property
    def copies_weights(self) -> bool:
        return self.weights.staged and not self.plan.boxed_weights

    @property
    def has_weight_maps(self) -> bool:
        return self.plan.boxed_weights and self.weights.rows_per_block == 1

    @property
    def holds_all_tokens(self) -> bool:
        """Whether one tile holds all tokens, so that each weight is read once."""
        return self.weights.most_tokens is not None and self.weights.most_tokens <= self.plan.tile_m

    @property
    def launch_registers(self) -> int:
        """The registers that every wave starts with. The producers then hand most of theirs to the consumers."""
        waves_per_simd = self.plan.resident * self.all_waves // self.target.simds_per_cu
        return self._whole(self.target.registers.per_simd // waves_per_simd)

    @property
    def producer_registers(self) -> int:
        return min(_COPY_REGISTERS if self.copies else _TMA_REGISTERS, self.launch_registers)

    @property
    def registers(self) -> int:
        """The registers of a consumer wave."""
        spare = (self.launch_registers - self.producer_registers) * self.matrix.waves
        return self._whole(self.launch_registers + spare // self.plan.waves)

    @property
    def fixup_iterations(self) -> int:
        """The iterations that take as long as a fixup does."""
        return _FIXUP_K // self.iteration_k

    @property
    def band(self) -> int:
        """The tiles of tokens that run side by side, or 0 for any order."""
        return _BAND * (self.plan.fixup and not self.holds_all_tokens)

    def stream_k(self, n: int, k: int) -> StreamK:
        return StreamK.of(math.ceil(n / self.plan.tile_n), math.ceil(k / self.iteration_k), self.most_workgroups)

    def _whole(self, registers: int) -> int:
        limits = self.target.registers
        return min(registers, limits.per_wave) // limits.granule * limits.granule
