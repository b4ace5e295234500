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
from wavesmith.lowering.to_lane.unpack.scales import load_scale, scale_from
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
        self._masks_late = walk.is_ragged and (plan.interleaved or (work.scales is not None and not plan.direct))

        sharers, per_round = tile.threads // tile.copiers, tile.copiers // tile.copies_per_token
        self._copy, per_token = lane.thread // sharers % tile.copies_per_token, tile.copies_per_token * sharers
        # Where a wave loads within one row, the row's address stays in scalar registers.
        is_uniform = tile.direct_load_bytes and per_token % lane.wave_size == 0
        first = lane.wave // (per_token // lane.wave_size) if is_uniform else lane.thread // per_token
        firsts = range(0, tile.copies_per_thread * per_round, per_round)
        self._copied_tokens = [self._spread(first, fixed) for fixed in firsts]
        self._distances = [self._spread(lane.constant(0), fixed).signed for fixed in firsts]
        # The swizzle is its own inverse, so this gives both the source of a place and the place of a source.
        own = self._copy ^ swizzled(plan.swizzle, first) // COPY_BYTES
        self._swapped = [own ^ swizzled(plan.swizzle, fixed) // COPY_BYTES for fixed in firsts]
        self._copied_rows = {
            first: [work.token(token.at_most(tile.stage_tokens - 1) + first) for token in self._copied_tokens]
            for first in range(0, plan.tile_m, tile.stage_tokens)
        }

        self._entries = [lane.thread + first for first in range(0, tile.groups * tile.stage_tokens, tile.threads)]
        # Each of a thread's entries has a scale group within a lane's part of the slice, a token and a part.
        self._entry_places = [
            self._entry_place(entry.at_most(tile.groups * tile.stage_tokens - 1)) for entry in self._entries
        ]
        self._entry_rows = [work.token(token) for _, token, _ in self._entry_places]

        token, part = (lane.lookup(by_lane, lane.id) for by_lane in tile.readers)
        within = (first_part + part) * tile.piece_bytes ^ swizzled(plan.swizzle, first_token + token)
        self._own_operands = ((first_token + token) * plan.pitch + within).named("operands_at")
        self._scales_per_lane = len(set(matrix.accumulator.by_element(matrix.token_axis)))
        if matrix.scaled:
            slot = (first_token + token) * tile.sharers + first_part + part
        else:
            rank = lane.lookup(ranks(matrix.accumulator.by_lane(matrix.token_axis)), lane.id)
            slot = first_token + rank * self._scales_per_lane
        self._own_scales = (slot * 4).named("scales_at")

    def _address(self, first_token: int, number: int, place: Place, position: Value) -> Address:
        """Returns the source of a copy. Where tokens are dense, a thread's copies all share one register."""
        work, chunking = self.work, self.tile.chunking
        if not work.has_dense_tokens:
            row = self._copied_rows[first_token][number]
            return work.activations.address(row, place, position, self._per_copy)
        own = self._copied_tokens[0] * work.k + position + self.lane.lookup(chunking.firsts, place.phase)
        shared = (place.iteration * place.spans_per_iteration + place.fixed) * chunking.span
        offset = own + place.varying * chunking.span + shared + (first_token + self._distances[number]) * work.k
        # Tokens past the end all read the last bytes that exist.
        last = (work.tokens - work.first_token).at_most(work.tile_m) * work.k - COPY_BYTES
        return work.activation_row(work.first_token).plus(offset.at_most(last), COPY_BYTES)

    def _entry_place(self, entry: Value) -> tuple[Value, Value, Value]:
        tile, matrix = self.tile, self.tile.matrix
        if matrix.scaled:
            whole = entry // tile.sharers
            return whole // tile.stage_tokens, whole % tile.stage_tokens, entry % tile.sharers
        by_lane, by_element = (
            sorted(set(places(matrix.token_axis)))
            for places in (matrix.accumulator.by_lane, matrix.accumulator.by_element)
        )
        slot, tokens = entry % tile.stage_tokens, [own + element for own in by_lane for element in by_element]
        token = slot // matrix.tokens * matrix.tokens + self.lane.lookup(tokens, slot % matrix.tokens)
        return entry // tile.stage_tokens, token, self.lane.constant(0)

    def _spread(self, varying: Value, fixed: int) -> Value:
        """Returns the token that is copied as row `varying + fixed`. The two terms have no bit in common."""
        order = spread_tokens(self.tile.plan.spread)
        own = varying // SPREAD_OVER * SPREAD_OVER + self.lane.lookup(order, varying % SPREAD_OVER)
        return own + (fixed - fixed % SPREAD_OVER + order[fixed % SPREAD_OVER])

    def load(self, iteration: Value, index: int) -> list[Value]:
        """Starts this thread's loads of a slice, or only of its scales if its elements go straight into LDS."""
        tile, x = self.tile, self.work.activations
        index, half = divmod(index, tile.token_parts)
        first, own = half * tile.stage_tokens, range(0 if tile.plan.direct else tile.copies_per_thread)
        sources = [(number, *self._source(iteration, index, number)) for number in own]
        if self._masks_late:
            valid = [sources[0][1].valid.select(self.lane.constant(-1), 0)]
            copies = [valid, *(self._address(first, *source).read(COPY_BYTES) for source in sources)]
        elif self.work.scales:
            copies = [self._address(first, *source).read(COPY_BYTES) for source in sources]
        else:
            copies = [x.words(self._copied_rows[first][n], place, at, self._per_copy) for n, place, at in sources]
        places = zip(self._entry_places, self._entry_rows, strict=True)
        entries = [
            self._load_scale(iteration, index, group, token + first)
            if self.work.scales
            else self._load_entry(iteration, index, row, group, part)
            for (group, token, part), row in places
        ]
        return list(itertools.chain(*copies, *entries))

    def _load_entry(self, iteration: Value, index: int, row: Address, step: Value, part: Value) -> Sequence[Value]:
        """Where a lane's step has parts of several scale groups, the n-th lane of a row gives the n-th one's scale."""
        size = self.tile.chunking.lane_group_size
        count = self.tile.step // size
        return self.work.activations.entry(row, *self._find(iteration, index, step * count + part % count, size, part))

    def _load_scale(self, iteration: Value, index: int, group: Value, token: Value) -> Sequence[Value]:
        """Loads the scale of a long group. Slices within one group share the load."""
        tile, codes = self.tile, self.work.scales
        assert codes is not None
        scales, row = codes.scaling.activations, codes.token_row(self.work.existing(token))
        first = index * tile.plan.tile_k // codes.scaling.group * codes.scaling.group
        element = self.walk.element(iteration, group % tile.groups * codes.scaling.group + first)
        return load_scale(self.lane, scales, row, element)

    def copy(self, iteration: Value, index: int, stage: Address) -> None:
        """Starts this thread's copies of a slice's elements, straight into LDS."""
        for number in range(self.tile.copies_per_thread):
            place, position = self._source(iteration, index, number)
            source = self._address(0, number, place, position)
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
        tile, rest, codes = self.tile, iter(loaded), self.work.scales
        mask = next(rest) if self._masks_late else None
        for number in range(0 if tile.plan.direct else tile.copies_per_thread):
            with self._copying(number, stage) as destination:
                words = [codes.operands(word) if codes else word for word in itertools.islice(rest, COPY_BYTES // 4)]
                destination.write([word & mask if mask else word for word in words])
        count = tile.groups * tile.stage_tokens
        for entry in self._entries:
            if codes:
                of_tokens = codes.scaling.activations
                scale = scale_from(self.lane, of_tokens, list(itertools.islice(rest, len(of_tokens.sources))))
            else:
                scale, total = next(rest), next(rest)
            # An interleaved loop has no branch, so threads to spare write the last entry again.
            with contextlib.nullcontext() if tile.plan.interleaved else self.lane.when(self._has_work(entry, count, 1)):
                scales = stage.plus(tile.codes_bytes).at(
                    entry.at_most(count - 1) if tile.plan.interleaved else entry, 4
                )
                scales.write([numbers.exponent(scale) if tile.matrix.scaled else scale.bitcast(I32)])
                if tile.has_offset:
                    scales.plus(tile.scales_bytes).write([(scale * total.to(F32, signed=True)).bitcast(I32)])

    @contextlib.contextmanager
    def _copying(self, number: int, stage: Address) -> Iterator[Address]:
        pitch = self.tile.plan.pitch
        with self.lane.when(self._has_copy(number)):
            if not self.work.scales:
                yield stage.at(self._copied_tokens[number], pitch).at(self._swapped[number], COPY_BYTES)
                return
            # The copies then share an address register, and differ in the instruction's offset.
            first = stage.at(self._copied_tokens[0], pitch).at(self._swapped[number], COPY_BYTES)
            yield first.plus(self._distances[number] * pitch)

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
            + 4 * (group * tile.stage_tokens + token_step * tile.matrix.tokens)
        )
        return [word.bitcast(F32) for word in stage.plus(self._own_scales, size).plus(offset).read(size)]

    def exponent(self, stage: Address, token_step: int, group: int) -> Value:
        """Reads the E8M0 scale of the lane's own operands."""
        tile = self.tile
        slot = (group * tile.stage_tokens + token_step * self.tile.matrix.tokens) * tile.sharers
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
