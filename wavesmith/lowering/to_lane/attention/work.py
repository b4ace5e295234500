"""What a workgroup attends to: its sequence, its queries, and the tiles of keys that those can see."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass

from wavesmith.ir.graph.module import Tensor
from wavesmith.ir.lane.value import F32, I32, I64, Value
from wavesmith.lowering.to_lane.attention.chosen import ChosenKeys
from wavesmith.lowering.to_lane.attention.masked_tiles import MaskedTiles
from wavesmith.lowering.to_lane.attention.masks import MaskReader
from wavesmith.lowering.to_lane.kernel import Buffer, Kernel
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.planning.attention import splits
from wavesmith.planning.attention.estimates import resident_of
from wavesmith.planning.attention.tile import Tile
from wavesmith.planning.attention.view import Attention, AttentionPlan
from wavesmith.runtime import expression

# Neighbouring workgroups alternate among this many heads: few enough for a cache to hold their keys, and one a die.
_HEADS_AT_ONCE = 8
# This many workgroups for each CU, at the end of a causal launch, are in order of length.
_LAST_ROUNDS = 2


@dataclass(frozen=True)
class Query:
    """One of a lane's queries. Past the end of its sequence it repeats the last query, and `exists` is false."""

    exists: Value
    head: Value
    place: Value
    """The index along the third dimension of q."""
    first_key: Value
    end_key: Value
    position: Value
    """Its place among its sequence's keys, which is negative if there are too few of those."""


def workgroups(attention: Attention, plan: AttentionPlan) -> expression.Expression:
    return expression.mul(splits.tiles_of_call(attention, plan), splits.splits_of_call(attention, plan))


class Work:
    """Finds a workgroup's queries and keys. Edge tiles come first, so that all that need no mask run in one loop."""

    def __init__(self, kernel: Kernel, attention: Attention, plan: AttentionPlan, buffers: Mapping[Tensor, Buffer]):
        self.kernel, self.attention, self.plan, self.buffers = kernel, attention, plan, buffers
        self.lane, self._query_rows = kernel.lane, attention.rows_per_query(plan.tile_m)
        self.splits = kernel.computed(splits.splits_of_call(attention, plan), "splits")
        self.split = (self.item % self.splits).named("split")
        self.slice = (self.lane.wave // (plan.producers or 1) % plan.slices).named("slice")
        self.key_group = (self.lane.wave % plan.key_groups).named("key_group")
        self._find_queries(self.item // self.splits)
        self._find_keys()
        self.chosen: ChosenKeys | None = None
        self._masked: MaskedTiles | None = None
        if attention.given.indices:
            self._find_entries(attention.given.indices)
        else:
            self._find_tiles()

    @property
    def item(self) -> Value:
        return self.lane.workgroup

    def _place(self, item: Value, tiles: Value) -> tuple[Value, Value]:
        """Returns an item's tile of queries, and its batch and group. The last tile sees the most keys, so is first.

        The last heads all go together. If causal, they are so many that the launch ends with its shortest workgroups.
        """
        attention = self.attention
        if attention.has_few_queries or (attention.groups % _HEADS_AT_ONCE == 0 and not attention.is_triangular):
            at_once = math.gcd(attention.groups, _HEADS_AT_ONCE)
            return tiles - 1 - item // at_once % tiles, item // at_once // tiles * at_once + item % at_once
        count = self.kernel.size(attention.types.q.shape[0]) * attention.groups
        last = tiles.like(_LAST_ROUNDS * attention.target.rates.cu_count * attention.is_triangular) // tiles
        before = (count - count.at_most(last)) // _HEADS_AT_ONCE * _HEADS_AT_ONCE
        first = (item // _HEADS_AT_ONCE // tiles * _HEADS_AT_ONCE).at_most(before).named("first_head")
        together, own = (first < before).select(first.like(_HEADS_AT_ONCE), count - before), item - first * tiles
        return tiles - 1 - self._paired(own // together, tiles, count), first + own % together

    def _paired(self, rank: Value, tiles: Value, heads: Value) -> Value:
        """If a causal launch starts all at once, two to a CU, the second half goes shortest first, to even them out."""
        tile, rates = Tile(self.attention, self.plan), self.attention.target.rates
        if not (self.attention.is_triangular and rates.launch_cycles) or resident_of(tile) < 2:
            return rank
        alone = heads.like(rates.cu_count) // heads
        is_second = (heads * tiles <= 2 * rates.cu_count) & (rank >= alone)
        return is_second.select(tiles - 1 + alone - rank, rank)

    def at(self, tensor: Tensor, *coordinates: Value) -> Address:
        """Returns the address of a tensor's row at these coordinates. An axis of size 1 broadcasts."""
        buffer = self.buffers[tensor]
        address = self.kernel.start(buffer)
        for axis, coordinate in enumerate(coordinates):
            if buffer.leading[axis] != 1:
                address = address.plus(coordinate.to(I64) * self.kernel.stride(buffer, axis), buffer.alignment)
        return address

    def of_head(self, tensor: Tensor, head: Value) -> Value:
        return self.kernel.start(self.buffers[tensor]).at(head, 4).read(4)[0].bitcast(F32)

    def mask_row(self, head: Value, place: Value) -> Address:
        mask = self.attention.given.mask
        assert mask is not None
        return self.at(mask, *(self.batch, head, place)[4 - len(mask.type.shape) :])

    @property
    def mask_reader(self) -> MaskReader:
        assert self.attention.types.mask is not None
        return MaskReader(self.lane, self.attention.types.mask.element, self.first_slot + self._length)

    def _entry(self, ids: Tensor, index: Value) -> Value:
        return self.lane.uniform(self.at(ids, index).read(4)[0])

    def _span(self, ends: Tensor, sequence: Value, size: Value) -> tuple[Value, Value]:
        """Returns the start and the length of a packed sequence. One more after the last holds all that is left."""
        count = self.kernel.size(ends.type.shape[0])
        start = (
            (sequence < 1).select(size.like(0), self._entry(ends, (sequence - 1).clamp(0, count - 1))).clamp(0, size)
        )
        end = (sequence < count).select(self._entry(ends, sequence.at_most(count - 1)), size)
        return start, end.clamp(start, size) - start

    def _find_queries(self, item: Value) -> None:
        """Finds the workgroup's heads and queries."""
        kernel, attention, tile_m = self.kernel, self.attention, self.plan.tile_m
        ends, size, zero = attention.given.q_ends, kernel.size(attention.types.q.shape[2]), self.lane.constant(0)
        tiles = (size * self._query_rows + (tile_m - 1)) // tile_m
        tiles += kernel.size(ends.type.shape[0]) + 1 if ends else 0
        tile, heads = self._place(item, tiles.named("query_tiles"))
        self.group = (heads.named("batch_and_group") % attention.groups).named("group")
        self.batch = (heads // attention.groups).named("batch")
        self._sequence, self._first_query, self._queries = self.batch, zero, size
        if ends:
            self._sequence = self._sequence_of(ends, tile, size).named("sequence")
            self._first_query, self._queries = self._span(ends, self._sequence, size)
            tile -= self._first_query * self._query_rows // tile_m + self._sequence
        self._first_row = (tile * tile_m).named("first_row")

    def _sequence_of(self, ends: Tensor, tile: Value, size: Value) -> Value:
        """Finds a tile's sequence by bisection. Sequence b's tiles start at b plus the whole tiles before it."""
        count = self.kernel.size(ends.type.shape[0])
        bits = (count.to(F32).bitcast(I32) >> 23) - 126
        with self.lane.loop("bit", self.lane.uniform(bits), [self.lane.constant(0)], ["sequence"]) as loop:
            guess = (loop.carry[0] + (size.like(1) << bits - 1 - loop.index)).at_most(count)
            start = self._entry(ends, guess - 1).clamp(0, size)
            is_past = tile < start * self._query_rows // self.plan.tile_m + guess
            loop.carry = [is_past.select(loop.carry[0], guess)]
        return self.lane.uniform(loop.results[0])

    def _find_keys(self) -> None:
        kernel, given, types = self.kernel, self.attention.given, self.attention.types
        count = kernel.size((types.q_ends or types.q).shape[0])
        self.sequence = self._sequence.at_most(count - 1) if given.q_ends else self._sequence
        self.first_slot, length = self.lane.constant(0), kernel.size(types.k.shape[2])
        if given.kv_ends:
            size, (start, length) = length, self._span(given.kv_ends, self.sequence, length)
            self.first_slot = start.at_most(size - 1).named("first_slot")
        if types.block_table:
            length *= kernel.size(types.block_table.shape[1])
            length = length.at_most(kernel.size(types.mask.shape[-1])) if types.mask else length
        if given.kv_lengths:
            length = self._entry(given.kv_lengths, self.sequence).clamp(0, length)
        if given.q_ends:
            is_idle = (self._sequence >= count) | (self._first_row >= self._queries * self._query_rows)
            length = is_idle.select(length.like(0), length)
        self._length = length.named("keys")

    def query(self, row: Value) -> Query:
        """Returns the query in a row of the tile. Under GQA, the heads that share K and V take neighbouring rows."""
        sharing, rows = self.attention.sharing, self._queries * self._query_rows
        wanted = (self._first_row + row).named("wanted_row")
        row, options = wanted.clamp(0, rows - 1).at_least(0).named("query_row"), self.attention.options
        own, first, end = (row // self._query_rows).named("position"), self.lane.constant(0), self._length
        if options.causal:
            end = (own + self._length - self._queries + 1).at_least(0).named("end_key")
        if options.window:
            first = (end - end.at_most(options.window)).named("window_start")
        position = own + self._length - self._queries
        if chunk := options.chunk:
            start = (position.at_least(0) // chunk * chunk).named("chunk_start")
            stop = (position < 0).select(start, start + (self._length - start).at_most(chunk))
            first, end = first.at_least(start), end.at_most(stop)
        place = own + self._first_query
        if self.attention.given.q_ends:
            place = place.at_most(self.kernel.size(self.attention.types.q.shape[2]) - 1)
            end = end.at_most(self._length)
            wanted = (wanted < 0).select(rows, wanted)
        exists, member = wanted < rows, row % self._query_rows
        if self._query_rows > sharing:
            exists, member = exists & (member < sharing), member.at_most(sharing - 1)
        return Query(exists, (self.group * sharing + member).named("head"), place, first, end, position)

    def _own_tiles(self, tiles: Value) -> tuple[Value, Value]:
        """Returns the first and the end of the tiles, out of `tiles`, that belong to this split and key group."""
        groups = self.plan.key_groups
        if self.plan.splits * groups == 1:
            return self.lane.constant(0), tiles
        parts, part = self.splits * groups, self.split * groups + self.key_group
        each = (tiles + (parts - 1)) // parts
        first = (each * part).at_most(tiles)
        return first, (first + each).at_most(tiles)

    def _find_entries(self, indices: Tensor) -> None:
        """With `indices`, a tile is a run of entries in the query's list, and every tile is an edge tile."""
        tile_n, count, zero = self.plan.tile_n, self.kernel.size(indices.type.shape[2]), self.lane.constant(0)
        self._first, end = self._own_tiles((count + (tile_n - 1)) // tile_n)
        entries = ((each * tile_n).at_most(count) for each in (self._first, end))
        self.chosen = ChosenKeys(self, indices, self.query(zero), *entries)
        self._first_key, self._first_inner, self.inner = zero, end, zero
        self.edges = self.chosen.has_any.select(end - self._first, 0).named("edge_tiles")

    def _find_tiles(self) -> None:
        tile_n = self.plan.tile_n
        top, bottom = (self.query(self.lane.constant(row)) for row in (0, self.plan.tile_m - 1))
        # To be batch-invariant, a query meets the same tiles in the same order whichever others are beside it.
        in_order = self.attention.node.is_batch_invariant
        self._first_key = (top.first_key // tile_n * tile_n if in_order else top.first_key).named("first_key")
        self.last_key = (bottom.end_key - 1).at_least(0).named("last_key")
        tiles = (((bottom.end_key - self._first_key).at_least(0) + (tile_n - 1)) // tile_n).named("key_tiles")
        self._first, end = self._own_tiles(tiles)
        start, stop = (self._first_key + each * tile_n for each in (self._first, end))
        self.first_own_key, self.end_own_key = start.at_least(top.first_key), stop.at_most(bottom.end_key)
        self._least_key = top.first_key if in_order and self.attention.reach else None
        self._first_inner = ((bottom.first_key - top.first_key + (tile_n - 1)) // tile_n).clamp(self._first, end)
        end_inner = (
            ((top.end_key - top.first_key).at_least(0) // tile_n)
            .clamp(self._first_inner.named("first_inner"), end)
            .named("end_inner")
        )
        # A pipeline starts in the edge tiles' loop, so that takes a tile even if none needs a mask.
        needs_an_edge = Tile(self.attention, self.plan).pipelines_edges
        if self.attention.given.mask:
            whole = self._first_inner, self._first_inner if in_order else end_inner
            self._masked = masked = MaskedTiles(self, (top, bottom), (self._first, end), whole)
            if needs_an_edge:
                masked.ensure_an_edge()
            self.inner = (masked.end_inner - masked.first_inner).named("inner_tiles")
            self.edges = masked.edges.named("edge_tiles")
            self._first_inner = (self.inner > 0).select(masked.first_inner, tiles)
            return
        if needs_an_edge:
            # A select here would become a vector instruction, and move the tiles' numbers into vector registers.
            missing = (1 - (end - self._first) + (end_inner - self._first_inner)).at_least(0)
            self._first_inner = (self._first_inner + missing).at_most(end)
        self.inner = (end.like(0) if in_order else end_inner - self._first_inner).named("inner_tiles")
        self.edges = (end - self._first - self.inner).named("edge_tiles")

    def nearest_seen(self, key: Value) -> Value:
        """Returns the key itself if the workgroup sees it, and else the nearest key that it does see."""
        if self.chosen:
            return self.chosen.nearest_seen(key)
        return (key.at_least(self._least_key) if self._least_key else key).at_most(self.last_key)

    def tile(self, iteration: Value) -> Value:
        """Returns the first key of an iteration's tile. Past the last iteration, the key is arbitrary."""
        if self._masked:
            edge = self._masked.edge(iteration)
        else:
            edge = self._first + iteration
            edge = (edge < self._first_inner).select(edge, edge + self.inner)
        tile = (iteration < self.edges).select(edge, self._first_inner + iteration - self.edges)
        return self.key_of(tile)

    def inner_tile(self, iteration: Value) -> Value:
        """Returns the first key of a tile that needs no mask. Past the last, that one is loaded again and not used."""
        return self.key_of(self._first_inner + iteration.at_most(self.inner - 1))

    def key_of(self, tile: Value) -> Value:
        return (self._first_key + tile * self.plan.tile_n).named("tile")
