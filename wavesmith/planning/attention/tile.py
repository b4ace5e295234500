"""The sizes that follow from an attention plan."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass

from wavesmith.ir.graph.types import product_range
from wavesmith.planning.attention.layouts import PIECE_BYTES, Orders, Staged, round_up
from wavesmith.planning.attention.splits import key_shape, splits_for
from wavesmith.planning.attention.view import Attention, AttentionPlan, Staging
from wavesmith.planning.calls import AttentionCall
from wavesmith.runtime.expression import evaluate
from wavesmith.targets.instruction import Matrix

UNPLACED = Staging(0, 0, 1, 1, 1, 1)
# The contexts that are planned for, since their length is known only at run time.
_DECODE_KEYS, _LEAST_PREFILL_KEYS, _CHOSEN_KEYS = 16384, 2048, 2048
_SMALL_HEAD = 64


def matrices(attention: Attention) -> list[Matrix]:
    target = attention.target
    return [each for each in (*target.matrices, *target.warpgroup_matrices) if each.operand == attention.operand]


def keys_of(attention: Attention) -> int:
    """Returns a sequence's count of keys: the call's if that is known, or else the count to be fastest at."""
    if isinstance(attention, AttentionCall) and attention.keys:
        return attention.keys
    if isinstance(size := key_shape(attention)[0], int) and len(key_shape(attention)) == 1:
        return size
    if attention.types.indices:
        return _CHOSEN_KEYS
    return _DECODE_KEYS if attention.has_few_queries else max(attention.workload[1], _LEAST_PREFILL_KEYS)


@dataclass(frozen=True)
class Tile:
    attention: Attention
    plan: AttentionPlan

    @functools.cached_property
    def matrix(self) -> Matrix:
        return self.attention.target.matrix(self.plan.matrix)

    @property
    def is_async(self) -> bool:
        return self.matrix.waves > 1

    @property
    def is_direct(self) -> bool:
        return self.plan.stages == 0

    @property
    def depth_slices(self) -> int:
        """The count of waves that each multiply a part of the head of K, and then add up their scores."""
        return self.plan.slices if self.is_direct else 1

    @property
    def shares_cache(self) -> bool:
        """Whether a tile of K is loaded once and serves as V too."""
        return self.is_direct and self.attention.is_latent

    @property
    def ramp(self) -> int:
        """The count of a lane's scores along which the MMAs add ALiBi's rise, as their accumulators' first values.

        It is 0 if they cannot. A narrow head has the registers for a whole tile's, and the least time to spare.
        """
        attention = self.attention
        if not attention.has_linear_bias or self.is_async or self.depth_slices > 1:
            return 0
        return self.plan.tile_n // self.orders.parts if max(attention.head_sizes) <= _SMALL_HEAD else self.orders.run

    @property
    def pipelines_edges(self) -> bool:
        """Whether the tiles that need a mask are interleaved too, in a loop that the others' goes on from."""
        return self.plan.interleave != "none" and not self.is_async

    @functools.cached_property
    def orders(self) -> Orders:
        in_pieces = not (self.is_async or self.is_direct)
        transposing = in_pieces and self.attention.target.has("load_transposed")
        return Orders.of(self.matrix, in_pieces=in_pieces, transposing=transposing)

    @property
    def transposes_values(self) -> bool:
        """Whether the vector ALU must transpose V, because no instruction that reads V does."""
        return not (self.is_async or self.orders.transposing)

    @property
    def wave_queries(self) -> int:
        return self.plan.tile_m * self.plan.slices * self.plan.key_groups // self.plan.waves

    @property
    def row_steps(self) -> int:
        return math.ceil(self.wave_queries / self.matrix.rows)

    @property
    def lane_queries(self) -> int:
        """A lane's queries. If an MMA gives a lane several rows, a wave with few queries uses only the first."""
        return self.wave_queries * self.matrix.rows_per_lane // self.matrix.rows

    @functools.cached_property
    def depth(self) -> int:
        """The head size, padded as the MMA with K takes it."""
        return self.loaded_size(0) if self.is_direct else self.orders.depth(self.attention.head_size)

    @functools.cached_property
    def breadth(self) -> int:
        """The head size, padded as the MMA with V yields it."""
        if self.transposes_by_mma:
            return len(self.value_blocks) * self.matrix.rows * self.plan.slices
        if self.is_direct:
            return self.loaded_size(1)
        return self.orders.breadth(self.attention.value_size, self.plan.slices)

    @functools.cached_property
    def transposes_by_mma(self) -> bool:
        """With no stages, whether V is loaded as K is, and MMAs transpose it.

        A wide V is, if the usual loads would be padded, or would take twice the registers because lanes repeat.
        """
        if not self.is_direct or not self.attention.is_wide or self.shares_cache:
            return self.is_direct and self.shares_cache
        step = self.matrix.tokens * self.attention.caches[1].chunking.size * self.plan.slices
        return bool(self.matrix.repeat_distance or self.attention.value_size % step)

    def loads_rows(self, cache: int) -> bool:
        """With no stages, whether each line of an MMA loads a key. Otherwise the lines share each key's chunks."""
        return cache == 0 or self.transposes_by_mma

    def sharers(self, cache: int) -> int:
        """With no stages, returns the count of a wave's lanes that load different chunks of one key."""
        return self.orders.k_parts if self.loads_rows(cache) else self.matrix.tokens

    def loaded_size(self, cache: int) -> int:
        """With no stages, returns the head size, padded so that all lanes of all slices load alike."""
        step = self.sharers(cache) * self.attention.caches[cache].chunking.size
        if self.loads_rows(cache):
            step = math.lcm(step, self.matrix.k, self.matrix.rows if cache == self._transposed_cache else 1)
        return round_up(self.attention.head_sizes[cache], step * self.plan.slices)

    @property
    def _transposed_cache(self) -> int:
        return 0 if self.shares_cache else 1

    def row_element(self, sharer: int, number: int) -> int:
        """Returns the n-th element that one of the lanes that share a key loads, of the cache that MMAs transpose."""
        chunking, sharers = self.attention.caches[self._transposed_cache].chunking, self.sharers(0) * self.plan.slices
        return chunking.first_of(number // chunking.size * sharers + sharer) + chunking.elements[number % chunking.size]

    @functools.cached_property
    def value_blocks(self) -> list[range]:
        """The runs of those elements in which some wave has a part of V. Each fills the rows of one MMA."""
        start, sharers = self.attention.latent_start or 0, self.sharers(0) * self.plan.slices
        size, end = self.matrix.rows // self.orders.k_parts, start + self.attention.value_size
        firsts = range(0, self.loaded_size(self._transposed_cache) // sharers, size)
        return [
            range(first, first + size)
            for first in firsts
            if any(start <= self.row_element(sharer, first + n) < end for sharer in range(sharers) for n in range(size))
        ]

    @functools.cached_property
    def staged(self) -> tuple[Staged, ...]:
        """The LDS tiles of K and V, if they pass through LDS."""
        plan, (keys, values) = self.plan, self.attention.caches
        of_values = self.transposes_values, self.orders.transposing
        sides = (plan.keys, keys, self.depth, (False, False)), (plan.values, values, self.breadth, of_values)
        threads = plan.waves * self.attention.target.wave_size
        return tuple(
            Staged(staging or UNPLACED, self.orders, cache.chunking, plan.tile_n, size, threads, *how)
            for staging, cache, size, how in sides
            if not self.is_direct
        )

    @functools.cached_property
    def chunks(self) -> tuple[int, ...]:
        """The counts of chunks that one thread loads from a tile of K and from one of V."""
        if not self.is_direct:
            return tuple(len(each.rounds) * each.staging.bundle for each in self.staged)
        lanes = self.matrix.tokens * self.orders.k_parts * self.plan.slices
        sides = zip((self.depth, 0 if self.shares_cache else self.loaded_size(1)), self.attention.caches, strict=True)
        return tuple(self.plan.tile_n * size // (cache.chunking.size * lanes) for size, cache in sides)

    def copies(self, cache: int) -> bool:
        """Whether a tile goes straight into LDS, and not through registers."""
        is_as_stored = (
            not self.is_direct
            and self.attention.caches[cache].format is None
            and not (cache and self.transposes_values)
        )
        return self.plan.direct and is_as_stored and self.attention.alignments[cache] == PIECE_BYTES

    @property
    def direct_load_bytes(self) -> int:
        return self.attention.target.direct_load_bytes

    def route(self, cache: int) -> str:
        """Returns how a tile reaches LDS, as the `via` of `tile.copy` names it."""
        return ("direct" if self.direct_load_bytes else "async") if self.copies(cache) else "registers"

    def stage_bytes(self, cache: int) -> int:
        """Returns the size of one LDS stage. With direct-to-LDS loads, it is a whole number of a wave's loads."""
        step = self.attention.target.wave_size * self.direct_load_bytes if self.route(cache) == "direct" else 1
        return round_up(self.staged[cache].bytes, step)

    @property
    def merged_bytes(self) -> int:
        """The LDS through which waves that divide the keys hand their sums and softmax to the first."""
        wave_size = self.attention.target.wave_size
        words = self.wave_queries * self.breadth // wave_size + 2 * self.lane_queries
        return (self.plan.key_groups - 1) * wave_size * round_up(4 * words, PIECE_BYTES)

    @property
    def score_bytes(self) -> int:
        """One of the two stages of LDS through which waves that divide the head of K add up their scores."""
        lanes, words = self.plan.waves * self.attention.target.wave_size, self.plan.tile_n // self.orders.parts
        return 4 * lanes * words * self.lane_queries * (self.depth_slices > 1)

    @property
    def lds_bytes(self) -> int:
        caches = self.plan.stages * sum(map(self.stage_bytes, range(len(self.staged))))
        return self.merged_bytes + 2 * self.score_bytes + caches

    @property
    def workgroups(self) -> int:
        """The count of workgroups before the keys are split."""
        sequences, queries = self.attention.workload
        return sequences * self.attention.groups * math.ceil(queries * self.attention.sharing / self.plan.tile_m)

    @property
    def fewest_workgroups(self) -> int:
        """The count of workgroups in the variant's smallest call, before the keys are split."""
        attention = self.attention
        if attention.has_few_queries:
            return self.workgroups
        queries, _ = product_range(attention.launch.function.guards, attention.types.q.shape[0:3:2])
        return attention.groups * math.ceil(queries * attention.sharing / self.plan.tile_m)

    @functools.cached_property
    def splits(self) -> int:
        """The splits of the call that is planned for."""
        return evaluate(splits_for(self.attention, self.plan, self.workgroups, self.keys), {})

    @property
    def keys(self) -> int:
        return keys_of(self.attention)
