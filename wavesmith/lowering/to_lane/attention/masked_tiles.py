"""Sorts a workgroup's tiles of keys by what an additive mask does to them.

A tile that it hides wholly is skipped. The first run of tiles to which it adds nothing goes to the loop with no mask.
The others are the edge tiles, of which each wave keeps a list in two registers.
"""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING

from wavesmith.ir.lane.value import Value
from wavesmith.lowering.to_lane.attention.mask_summary import MaskSummary, mask_shape
from wavesmith.lowering.to_lane.attention.masks import ADDS, SHOWS

if TYPE_CHECKING:
    from wavesmith.lowering.to_lane.attention.work import Query, Work

_SLOTS = 32
_NONE = 2**31 - 1
_STEP_BITS = 19
_STEPS = 1 << _STEP_BITS


class MaskedTiles:
    """A wave looks at a tile in each lane at a time. Each such step that finds edge tiles takes a slot of the list.

    A lane has a bit for each slot, set if its own tile of that step is an edge tile. Lane n also has a word with
    the count of edge tiles before slot n, above the number of its step. Once the slots are full, all later tiles
    count as edge tiles.
    """

    def __init__(
        self, work: Work, queries: tuple[Query, Query], tiles: tuple[Value, Value], whole: tuple[Value, Value]
    ):
        """Takes the first and last query, the range of tiles, and the range of those that have no other edge."""
        self._work, self._queries, (first, end), lane = work, queries, tiles, work.lane
        self._first_tile = first
        none, zero, size = lane.constant(_NONE), lane.constant(0), lane.wave_size
        state = {"first_inner": none, "end_inner": none, "listed": zero, "slots": zero, "scanned": first}
        state |= {"edge_bits": zero, "slot": none}
        with lane.loop("tiles", lane.uniform((end - first + (size - 1)) // size), [*state.values()], [*state]) as loop:
            first_inner, end_inner, listed, slots, scanned, bits, slot = loop.carry
            base, has_room = first + loop.index * size, (slots < _SLOTS) & (loop.index < _STEPS)
            own = base + lane.id
            flags, exists = self._flags(own.at_most(end - 1)), (own < end) & has_room
            is_clear = exists & (flags & ADDS).compare("==", 0) & (own >= whole[0]) & (own < whole[1])
            first_inner = first_inner.at_most(self._first(is_clear, base))
            end_inner = end_inner.at_most(self._first((own >= first_inner) & (is_clear ^ 1), base))
            is_edge = exists & ((flags & SHOWS) > 0) & ((own < first_inner) | (own >= end_inner))
            found, is_mine = lane.count_lanes(is_edge), lane.id.compare("==", slots) & has_room
            loop.carry = [
                first_inner,
                end_inner,
                listed + found,
                slots + found.at_most(1),
                has_room.select((base + size).at_most(end), scanned),
                is_edge.select(bits | bits.like(1) << slots % _SLOTS, bits),
                is_mine.select(listed << _STEP_BITS | loop.index, slot),
            ]
        first_inner, end_inner, self._listed, _, scanned, self._bits, self._slot = loop.results
        self.first_inner, self.end_inner = (lane.uniform(each.at_most(scanned)) for each in (first_inner, end_inner))
        self._unlisted, self.edges = scanned, lane.uniform(self._listed + end - scanned)

    def ensure_an_edge(self) -> None:
        """If there are only inner tiles, makes the first an edge tile."""
        moved = (self.edges < 1) & (self.first_inner < self.end_inner)
        self._unlisted = moved.select(self.first_inner, self._unlisted)
        self.first_inner, self.edges = (moved.select(each + 1, each) for each in (self.first_inner, self.edges))

    def edge(self, number: Value) -> Value:
        """Returns the n-th edge tile. All the wave's lanes must take part."""
        lane = self._work.lane
        slot = (lane.count_lanes(self._slot < (number.at_most(self._listed) + 1 << _STEP_BITS)) - 1) % _SLOTS
        word = lane.from_lane(self._slot, slot)
        before, base = word >> _STEP_BITS, self._first_tile + word % _STEPS * lane.wave_size
        members = lane.ballot(self._bits.bits(slot, 1) > 0)
        rank = lane.count_bits(members << (lane.wave_size - 1 - lane.id).to(members.type))
        listed = base + lane.count_lanes(rank <= number - before)
        return (number < self._listed).select(listed, self._unlisted + number - self._listed)

    def _first(self, condition: Value, base: Value) -> Value:
        lanes = self._work.lane.ballot(condition)
        return lanes.compare("!=", 0).select(base + self._work.lane.count_bits((lanes - 1) & (lanes ^ -1)), _NONE)

    def _flags(self, tile: Value) -> Value:
        work = self._work
        column, summary = work.first_slot + work.key_of(tile), MaskSummary.of(work.attention, work.plan)
        return (self._summarized(summary, column) if summary else self._read(column)).named("flags")

    def _summarized(self, summary: MaskSummary, column: Value) -> Value:
        """Joins the flags of all the blocks that a tile overlaps."""
        work, attention, plan = self._work, self._work.attention, self._work.plan
        top, bottom = (query.place // summary.rows for query in self._queries)
        height = summary.rows * attention.sharing
        is_aligned = plan.tile_m % height == 0 and not attention.types.q_ends
        count = plan.tile_m // height if is_aligned else (plan.tile_m + height - 2) // height + 1
        rows = [(top + n).at_most(bottom) for n in range(1 if mask_shape(attention)[2] == 1 else count)]
        columns = [column, *[column + (plan.tile_n - 1)] * bool(attention.reach or attention.types.kv_ends)]
        blocks = ((row, each // plan.tile_n) for row in rows for each in columns)
        return functools.reduce(
            Value.__or__, (summary.flags(work.kernel, work.batch, work.group, *at) for at in blocks)
        )

    def _read(self, column: Value) -> Value:
        work, (top, bottom), tile_n = self._work, self._queries, self._work.plan.tile_n
        (_, heads, rows, _), lane, reader = mask_shape(work.attention), work.lane, work.mask_reader
        members = 1 if heads == 1 else work.attention.sharing
        count = members if rows == 1 else lane.uniform((bottom.place - top.place + 1) * members)
        with lane.loop("row", count, [lane.constant(0)], ["flags"]) as loop:
            head = work.group * work.attention.sharing + loop.index % members
            row = work.mask_row(head, top.place + loop.index // members)
            loop.carry = [loop.carry[0] | reader.flags_of_run(row, column, tile_n)]
        return loop.results[0]
