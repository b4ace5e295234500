"""Stages a slice of the activations in LDS: it is loaded by all threads, and read back as MMA operands."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator, Sequence

from wavesmith.formats.unpack.operands import PER_WORD
from wavesmith.ir.graph.types import COPY_BYTES
from wavesmith.ir.lane.value import F32, I1, I32, Value
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.matmul.tile import MatmulWork
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.lowering.to_lane.unpack.places import Place, Walk
from wavesmith.planning.matmul.prefill_tile import SPREAD_OVER, PrefillTile, spread_tokens, swizzled
from wavesmith.targets.instruction import ranks


class ActivationStaging:
    """Fills and reads the stages. Each holds the tokens' elements, then by scale group their scales and scaled sums.

    Scales are ordered so that a lane finds those of its accumulators side by side. For an MMA that applies the scales
    itself, the lanes find those of their operands side by side instead.
    """

    def __init__(self, work: MatmulWork, tile: PrefillTile, walk: Walk, first_token: Value, first_part: Value) -> None:
        self.work, self.tile, self.walk, self.lane = work, tile, walk, work.lane
        lane, matrix, plan = self.lane, tile.matrix, tile.plan
        self._guarded = walk.is_ragged
        # What lies past the row becomes zero. Doing that right after a load would wait for it.
        self._masks_late = walk.is_ragged and plan.interleaved

        sharers, per_round = tile.threads // tile.copiers, tile.copiers // tile.copies_per_token
        self._copy, per_token = lane.thread // sharers % tile.copies_per_token, tile.copies_per_token * sharers
        # Where a wave loads within one row, the row's address stays in scalar registers.
        is_uniform = tile.direct_load_bytes and per_token % lane.wave_size == 0
        first = lane.wave // (per_token // lane.wave_size) if is_uniform else lane.thread // per_token
        firsts = range(0, tile.copies_per_thread * per_round, per_round)
        self._copied_tokens = [self._spread(first, fixed) for fixed in firsts]
        # The swizzle is its own inverse, so this gives both the source of a place and the place of a source.
        own = self._copy ^ swizzled(plan.swizzle, first) // COPY_BYTES
        self._swapped = [own ^ swizzled(plan.swizzle, fixed) // COPY_BYTES for fixed in firsts]
        self._copied_rows = [work.token(token.at_most(plan.tile_m - 1)) for token in self._copied_tokens]

        self._entries = [lane.thread + first for first in range(0, tile.groups * plan.tile_m, tile.threads)]
        # Each of a thread's entries has a scale group within a lane's part of the slice, a token and a part.
        self._entry_places = [
            self._entry_place(entry.at_most(tile.groups * plan.tile_m - 1)) for entry in self._entries
        ]
        self._entry_rows = [work.token(token) for _, token, _ in self._entry_places]

        token, part = (lane.lookup(by_lane, lane.id) for by_lane in tile.readers)
        within = (first_part + part) * tile.piece_bytes ^ swizzled(plan.swizzle, first_token + token)
        self._own_operands = ((first_token + token) * plan.pitch + within).named("operands_at")
        self._scales_per_lane = len(set(matrix.accumulator.by_element(matrix.token_axis)))
        if matrix.scaled:
            slot = (first_token + token) * plan.lanes_per_row + part
        else:
            rank = lane.lookup(ranks(matrix.accumulator.by_lane(matrix.token_axis)), lane.id)
            slot = first_token + rank * self._scales_per_lane
        self._own_scales = (slot * 4).named("scales_at")

    def _entry_place(self, entry: Value) -> tuple[Value, Value, Value]:
        matrix, plan = self.tile.matrix, self.tile.plan
        if matrix.scaled:
            whole = entry // plan.lanes_per_row
            return whole // plan.tile_m, whole % plan.tile_m, entry % plan.lanes_per_row
        by_lane, by_element = (
            sorted(set(places(matrix.token_axis)))
            for places in (matrix.accumulator.by_lane, matrix.accumulator.by_element)
        )
        slot, tokens = entry % plan.tile_m, [own + element for own in by_lane for element in by_element]
        token = slot // matrix.tokens * matrix.tokens + self.lane.lookup(tokens, slot % matrix.tokens)
        return entry // plan.tile_m, token, self.lane.constant(0)

    def _spread(self, varying: Value, fixed: int) -> Value:
        """Returns the token that is copied as row `varying + fixed`. The two terms have no bit in common."""
        order = spread_tokens(self.tile.plan.spread)
        own = varying // SPREAD_OVER * SPREAD_OVER + self.lane.lookup(order, varying % SPREAD_OVER)
        return own + (fixed - fixed % SPREAD_OVER + order[fixed % SPREAD_OVER])

    def load(self, iteration: Value, index: int) -> list[Value]:
        """Starts this thread's loads of a slice, or only of its scales if its elements go straight into LDS."""
        tile, x = self.tile, self.work.activations
        rows = () if tile.plan.direct else enumerate(self._copied_rows)
        sources = [(row, *self._source(iteration, index, number)) for number, row in rows]
        if self._masks_late:
            valid = [sources[0][1].valid.select(self.lane.constant(-1), 0)]
            copies = [valid, *(x.address(*source, self._per_copy).read(COPY_BYTES) for source in sources)]
        else:
            copies = [x.words(*source, self._per_copy) for source in sources]
        places = zip(self._entry_places, self._entry_rows, strict=True)
        entries = [
            x.entry(row, *self._find(iteration, index, group, tile.step, part)) for (group, _, part), row in places
        ]
        return list(itertools.chain(*copies, *entries))

    def copy(self, iteration: Value, index: int, stage: Address) -> None:
        """Starts this thread's copies of a slice's elements, straight into LDS."""
        for number, row in enumerate(self._copied_rows):
            place, position = self._source(iteration, index, number)
            source = self.work.activations.address(row, place, position, self._per_copy)
            if self.tile.direct_load_bytes:
                self._load_to_lds(number, stage, source)
                continue
            size = place.valid.select(self.lane.constant(COPY_BYTES), 0)
            with self._copying(number, stage) as destination:
                self.lane.emit("lane.async_copy", [], destination.pointer, source.pointer, size)

    @property
    def _per_copy(self) -> int:
        return COPY_BYTES // 4 * PER_WORD[self.tile.operand]

    def _source(self, iteration: Value, index: int, number: int) -> tuple[Place, Value]:
        """Finds the source of a copy. A direct-to-LDS load cannot choose where it lands, so its source is swizzled."""
        tile, lanes = self.tile, self.tile.sharers
        piece = (self._swapped[number] if tile.direct_load_bytes else self._copy) * (COPY_BYTES // tile.piece_bytes)
        return self._find(iteration, index, piece // lanes, tile.piece, piece % lanes)

    def _load_to_lds(self, number: int, stage: Address, copy: Address) -> None:
        lane, tile, size = self.lane, self.tile, self.tile.direct_load_bytes
        source = copy.at(lane.thread % (COPY_BYTES // size), size)
        destination = stage.at(lane.wave, lane.wave_size * size).plus(number * tile.threads * size)
        with lane.when(self._has_copy(number)):
            lane.emit("lane.load_to_lds", [], destination.pointer, source.pointer, form=str(size))

    def write(self, loaded: Sequence[Value], stage: Address) -> None:
        """Writes the loads that came through registers to a stage."""
        tile, rest = self.tile, iter(loaded)
        mask = next(rest) if self._masks_late else None
        for number in range(0 if tile.plan.direct else tile.copies_per_thread):
            with self._copying(number, stage) as destination:
                destination.write([word & mask if mask else word for word in itertools.islice(rest, COPY_BYTES // 4)])
        for entry, scale, total in zip(self._entries, rest, rest, strict=True):
            with self.lane.when(self._has_work(entry, tile.groups * tile.plan.tile_m, 1)):
                scales = stage.plus(tile.codes_bytes).at(entry, 4)
                scales.write([numbers.exponent(scale) if tile.matrix.scaled else scale.bitcast(I32)])
                if tile.has_offset:
                    scales.plus(tile.scales_bytes).write([(scale * total.to(F32, signed=True)).bitcast(I32)])

    @contextlib.contextmanager
    def _copying(self, number: int, stage: Address) -> Iterator[Address]:
        with self.lane.when(self._has_copy(number)):
            yield stage.at(self._copied_tokens[number], self.tile.plan.pitch).at(self._swapped[number], COPY_BYTES)

    def _has_copy(self, number: int) -> Value:
        tile, sharers = self.tile, self.tile.threads // self.tile.copiers
        return self._has_work(self._copied_tokens[number], tile.copied_tokens, tile.copies_per_token * sharers)

    def operands(self, stage: Address, token_step: int, first: int, part: int) -> list[Value]:
        """Reads an MMA's operands from element `first` of the slice: the lane's own, or if lanes trade, `part`'s."""
        tile, plan, token, words = self.tile, self.tile.plan, token_step * self.tile.matrix.tokens, []
        for piece in range(first // tile.piece, (first + tile.step) // tile.piece):
            offset = (piece * tile.sharers + part) * tile.piece_bytes ^ swizzled(plan.swizzle, token)
            changed = offset & swizzled(plan.swizzle, plan.swizzle)
            start = stage.plus(self._own_operands ^ changed, tile.piece_bytes)
            words += start.plus(token * plan.pitch).plus(offset - changed).read(tile.piece_bytes)
        return words

    def scales(self, stage: Address, token_step: int, group: int, *, sums: bool = False) -> list[Value]:
        """Reads the scales, or the scaled sums, of the lane's tokens in one step of the accumulators."""
        tile, size = self.tile, 4 * self._scales_per_lane
        offset = (
            tile.codes_bytes
            + sums * tile.scales_bytes
            + 4 * (group * tile.plan.tile_m + token_step * tile.matrix.tokens)
        )
        return [word.bitcast(F32) for word in stage.plus(self._own_scales, size).plus(offset).read(size)]

    def exponent(self, stage: Address, token_step: int, group: int) -> Value:
        """Reads the E8M0 scale of the lane's own operands."""
        plan = self.tile.plan
        slot = (group * plan.tile_m + token_step * self.tile.matrix.tokens) * plan.lanes_per_row
        return stage.plus(self._own_scales, 4).plus(self.tile.codes_bytes + 4 * slot).read(4)[0]

    def _find(self, iteration: Value, index: int, number: Value, size: int, part: Value) -> tuple[Place, Value]:
        """Returns the chunk, and the position in it, of a part's `number`-th group of `size` elements in a slice."""
        tile, x = self.tile, self.work.activations
        per_chunk = min(tile.lane_k, tile.chunking.size) // size
        chunk = number // per_chunk if tile.lane_k > tile.chunking.size else self.lane.constant(0)
        (before, element), lanes = divmod(index * tile.lane_k, tile.chunking.size), tile.sharers
        place = self.walk.place(iteration, before * lanes, chunk * lanes + part, guarded=self._guarded)
        positions = [x.position(group * size) for group in range(per_chunk)]
        return place, self.lane.lookup(positions, number % per_chunk) + x.position(element)

    def _has_work(self, index: Value, count: int, threads_each: int) -> Value:
        """Says whether this thread has an item, where the threads outnumber the items."""
        return self.lane.constant(1, I1) if count * threads_each % self.tile.threads == 0 else index < count
