"""The sizes that follow from a prefill plan. legalize-tiles costs them and the lowering builds them."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from wavesmith.formats.unpack.chunks import Chunking
from wavesmith.formats.unpack.operands import PER_WORD, bytes_of
from wavesmith.ir.graph.types import COPY_BYTES
from wavesmith.ir.lane.value import Value
from wavesmith.planning.matmul.scaling import LONG_GROUP, Scaling
from wavesmith.planning.plans import PrefillPlan
from wavesmith.targets.instruction import Matrix, ranks
from wavesmith.targets.target import Rates

SPREAD_OVER = 16
# An LDS read queues behind those of other waves, so it starts this many times its latency ahead.
_LATENCIES_AHEAD = 1.6
Number = TypeVar("Number", int, Value)


@functools.cache
def spread_tokens(spread: int) -> tuple[int, ...]:
    """Returns the order in which threads take SPREAD_OVER tokens."""
    return tuple(token for first in range(spread) for token in range(first, SPREAD_OVER, spread))


def swizzled(swizzle: int, token: Number) -> Number:
    """Returns the bits that are XORed into the offsets within a token's row."""
    return (token & swizzle) // max(1, swizzle & -swizzle) * COPY_BYTES


class PrefetchShares(NamedTuple):
    """An L2 prefetch: `workgroups` share one L2 and the same activations, and each fetches `lines` lines."""

    workgroups: int
    lines: int
    split_bytes: int
    row_bytes: int


@dataclass(frozen=True)
class PrefillTile:
    """A prefill tile. Weights go from memory through registers into the MMA, and only activations pass through LDS.

    The lanes that supply one row of weights, in one wave or in several along k, take neighbouring chunks. A loop
    iteration gives each of them whole chunks, and has one or more slices, each in a stage of LDS. A token's slice is
    cut into pieces, which are dealt round-robin to those lanes.
    """

    plan: PrefillPlan
    matrix: Matrix
    chunking: Chunking
    operand: str
    wave_size: int
    rescales: bool
    """Whether scales multiply the sums of each scale group, as quantized activations need, and not the weights."""
    has_offset: bool
    direct_load_bytes: int = 0
    """The bytes of a lane's direct-to-LDS load, or 0. A wave's loads land side by side, so rows cannot be padded."""
    codebook_bytes: int = 0
    scaling: Scaling | None = None

    @functools.cached_property
    def threads(self) -> int:
        return self.plan.waves * self.wave_size

    @functools.cached_property
    def wave_rows(self) -> int:
        return self.plan.tile_n * self.plan.waves_along_m * self.plan.waves_along_k // self.plan.waves

    @functools.cached_property
    def wave_tokens(self) -> int:
        return self.plan.tile_m // self.plan.waves_along_m

    @property
    def token_parts(self) -> int:
        return self.plan.token_parts or 1

    @property
    def stage_tokens(self) -> int:
        return self.plan.tile_m // self.token_parts

    @property
    def stagings(self) -> int:
        """The stages that an iteration fills, which the tile IR counts as its slices."""
        return self.slices * self.token_parts

    @functools.cached_property
    def rows_per_lane(self) -> int:
        return self.wave_rows // self.matrix.rows * self.matrix.rows_per_lane

    @functools.cached_property
    def summed_rows(self) -> int:
        """The rows whose sums a lane holds. Unless the MMA is transposed, they are those that it supplies."""
        return self.wave_rows // self.matrix.rows * self.matrix.summed_rows

    @functools.cached_property
    def token_steps(self) -> int:
        return self.wave_tokens // self.matrix.tokens

    @functools.cached_property
    def sharers(self) -> int:
        """The lanes that supply one row of weights for the same tokens, over all the waves along k."""
        return self.plan.lanes_per_row * self.plan.waves_along_k

    @functools.cached_property
    def lane_k(self) -> int:
        """The count of a row's elements that one lane has in one slice."""
        return self.plan.tile_k // self.sharers

    @functools.cached_property
    def chunks_per_iteration(self) -> int:
        return self.slices * self.lane_k // self.chunking.size

    @functools.cached_property
    def slices(self) -> int:
        """The slices of an iteration. With direct-to-LDS loads it visits every stage, so each is its own region."""
        return max(
            self.plan.stages if self.direct_load_bytes else 1, self.chunking.size // self.lane_k, self.plan.slices
        )

    @property
    def iteration_k(self) -> int:
        return self.slices * self.plan.tile_k

    @property
    def route(self) -> str:
        """How the activations reach LDS, as the `via` of `tile.copy` names it."""
        return "direct" if self.direct_load_bytes else "async" if self.plan.direct else "registers"

    @functools.cached_property
    def piece(self) -> int:
        """The count of elements that a lane reads from LDS at once."""
        return min(COPY_BYTES // 4 * PER_WORD[self.operand], self.chunking.lane_group_size)

    @functools.cached_property
    def piece_bytes(self) -> int:
        return bytes_of(self.operand, self.piece)

    @functools.cached_property
    def step(self) -> int:
        """The count of a row's elements that one lane unpacks and multiplies together."""
        return self.chunking.lane_group_size if self.rescales else max(self.piece, self.matrix.k_per_lane)

    @functools.cached_property
    def rescaled_k(self) -> int:
        """The count of a lane's elements after which a long scale group or the slice ends, or 0 with no such groups."""
        return min(self.lane_k, self.scaling.group // self.sharers) if self.scaling else 0

    @property
    def holds_weights(self) -> bool:
        """Whether codes in place stay in their registers as operands from a slice's first MMA to its last."""
        return self.scaling is not None and (self.rescaled_k > 0 or (self.scaling.by_mma and self.step == self.lane_k))

    @functools.cached_property
    def swaps(self) -> bool:
        """Whether lanes that must hold the same operand unpack a chunk each and trade them."""
        return bool(self.matrix.repeat_distance) and self.plan.lanes_per_row > 1

    @functools.cached_property
    def parts(self) -> tuple[int, ...]:
        """For each lane, which of its row's `lanes_per_row` it is."""
        if self.swaps:
            return tuple(lane // self.matrix.repeat_distance % 2 for lane in range(self.wave_size))
        return ranks(self.matrix.weights.by_lane("k"))

    @functools.cached_property
    def readers(self) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """For each lane, the token and the part whose pieces it reads. Lanes that trade read each part in turn."""
        tokens = self.matrix.activations.by_lane(self.matrix.token_axis)
        return tokens, (0,) * len(tokens) if self.swaps else self.parts

    @functools.cached_property
    def copies_per_token(self) -> int:
        return bytes_of(self.operand, self.plan.tile_k) // COPY_BYTES

    @functools.cached_property
    def copies_per_thread(self) -> int:
        return math.ceil(self.stage_tokens * self.copies_per_token / self.copiers)

    @functools.cached_property
    def copied_tokens(self) -> int:
        """The tokens in a stage. An interleaved loop has no branch, so threads to spare copy the last token again."""
        whole = self.copies_per_thread * self.copiers // self.copies_per_token
        return whole if self.plan.interleaved else self.plan.tile_m

    @functools.cached_property
    def copiers(self) -> int:
        """The 16-byte copies that the workgroup makes at once. Several lanes share one if their loads are narrower."""
        return self.threads * (self.direct_load_bytes or COPY_BYTES) // COPY_BYTES

    @functools.cached_property
    def halves_per_sum(self) -> int:
        return self.matrix.halves_per_sum if self.plan.accumulate == "f16" else 2

    @functools.cached_property
    def groups(self) -> int:
        """The count of scale groups in a slice, or of words of E8M0 scales that are read in place. 0 if it has none."""
        if self.scaling and self.scaling.by_mma:
            return self.plan.tile_k // LONG_GROUP
        if self.scaling:
            return self.lane_k // self.rescaled_k if self.scaling.activations.group else 0
        return self.plan.tile_k // self.chunking.group_size if self.rescales or self.matrix.scaled else 0

    @functools.cached_property
    def codes_bytes(self) -> int:
        return self.copied_tokens * self.plan.pitch

    @functools.cached_property
    def scales_bytes(self) -> int:
        return 4 * self.groups * self.stage_tokens

    @functools.cached_property
    def stage_bytes(self) -> int:
        return self.codes_bytes + self.scales_bytes * (1 + self.has_offset)

    @functools.cached_property
    def step_tokens(self) -> int:
        """The tokens of one step of every wave's accumulators."""
        return self.plan.waves_along_m * self.matrix.tokens

    @functools.cached_property
    def stored_width(self) -> int:
        """The neighbouring results that a lane takes from LDS and stores."""
        return min(COPY_BYTES // 4, self.step_tokens * self.plan.tile_n // self.threads)

    @functools.cached_property
    def sums_bytes(self) -> int:
        """The bytes of a stage of sums."""
        return self.plan.waves_along_k * self.step_tokens * self.plan.sums_pitch

    @functools.cached_property
    def sums_stages(self) -> int:
        """The sums take the activations' place. A second stage, which saves a barrier a step, must fit there too."""
        return 2 if self.token_steps > 1 and self.sums_bytes <= self.stage_bytes else 1

    @functools.cached_property
    def lds_bytes(self) -> int:
        return max(self.plan.stages * self.stage_bytes, self.sums_stages * self.sums_bytes) + self.codebook_bytes

    def scaled_element(self, part: Value) -> Value:
        """Returns an element of the group whose scale a lane gives to its first MMA, if the codes are in order.

        A row's n-th lane gives the scale of the MMA's n-th group.
        """
        lanes, size, group = self.plan.lanes_per_row, self.chunking.size, self.matrix.k_per_lane
        own, per_chunk = part % lanes, lanes * size // group
        return (own // per_chunk * self.sharers + (part - own)) * size + own % per_chunk * group

    def read_ahead(self, rates: Rates, weights: int) -> int:
        """Counts the MMAs that an LDS read starts before its use. Two bursts leave fewer registers for it."""
        latency = rates.lds_latency_cycles * (1 if self.plan.bursts == 2 else _LATENCIES_AHEAD)
        mmas = self.wave_rows // self.matrix.rows * weights * self.token_steps * self.plan.tile_k
        return max(
            1,
            min(
                math.ceil(latency / self.matrix.cycles),
                mmas // self.matrix.k // self.plan.waves_along_k // 2 // self.token_parts,
            ),
        )

    def prefetch_shares(self, rates: Rates, n: int, k: int) -> PrefetchShares:
        plan, row_tiles = self.plan, math.ceil(n / self.plan.tile_n)
        workgroups = max(1, min(row_tiles, row_tiles * plan.splits // rates.dies))
        split_bytes = bytes_of(self.operand, math.ceil(k / (self.iteration_k * plan.splits)) * self.iteration_k)
        lines = math.ceil(plan.tile_m * math.ceil(split_bytes / rates.line_bytes) / workgroups)
        return PrefetchShares(workgroups, lines, split_bytes, bytes_of(self.operand, k))
