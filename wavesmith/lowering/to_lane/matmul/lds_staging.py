"""Stages a slice of the activations in LDS: it is loaded by all threads, and read back as MMA operands."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator, Sequence

from wavesmith.formats.unpack.operands import PER_WORD, bytes_of
from wavesmith.ir.graph.types import COPY_BYTES
from wavesmith.ir.lane.value import I1, Value
from wavesmith.lowering.to_lane.matmul.scale_staging import scale_staging
from wavesmith.lowering.to_lane.matmul.tile import MatmulWork
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.lowering.to_lane.unpack.places import Place, Walk
from wavesmith.planning.matmul.prefill_tile import SPREAD_OVER, PrefillTile, spread_tokens, swizzled


class ActivationStaging:
    """Fills and reads the stages. Each holds the tokens' elements, and then their `scales`."""

    def __init__(self, work: MatmulWork, tile: PrefillTile, walk: Walk, first_token: Value, first_part: Value) -> None:
        self.work, self.tile, self.walk, self.lane = work, tile, walk, work.lane
        lane, plan = self.lane, tile.plan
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

        self.scales = scale_staging(work, tile, walk, self.find, (first_token, first_part))
        token, part = (lane.lookup(by_lane, lane.id) for by_lane in tile.readers)
        within = (first_part + part) * tile.piece_bytes ^ swizzled(plan.swizzle, first_token + token)
        self._own_operands = ((first_token + token) * plan.pitch + within).named("operands_at")

    def _address(self, first_token: int, number: int, place: Place, position: Value) -> Address:
        """Returns the source of a copy. Where tokens are dense, a thread's copies all share one register."""
        work, chunking = self.work, self.tile.chunking
        if not work.has_dense_tokens:
            return work.activations.address(self._copied_rows[first_token][number], place, position, self._per_copy)
        row, span = (bytes_of(work.operand, count) for count in (work.k, chunking.span))
        within = (position + self.lane.lookup(chunking.firsts, place.phase)) // (PER_WORD[work.operand] // 4)
        own = self._copied_tokens[0] * row + within + place.varying * span
        offset = own + (place.iteration * place.spans_per_iteration + place.fixed) * span
        offset += (first_token + self._distances[number]) * row
        # Tokens past the end all read the last bytes that exist.
        last = (work.tokens - work.first_token).at_most(work.tile_m) * row - COPY_BYTES
        return work.activation_row(work.first_token).plus(offset.at_most(last), COPY_BYTES)

    def _spread(self, varying: Value, fixed: int) -> Value:
        """Returns the token that is copied as row `varying + fixed`. The two terms have no bit in common."""
        order = spread_tokens(self.tile.plan.spread)
        own = varying // SPREAD_OVER * SPREAD_OVER + self.lane.lookup(order, varying % SPREAD_OVER)
        return own + (fixed - fixed % SPREAD_OVER + order[fixed % SPREAD_OVER])

    def load(self, iteration: Value, index: int) -> list[Value]:
        """Starts this thread's loads of a slice, or only of its scales if its elements go straight into LDS."""
        tile, x = self.tile, self.work.activations
        index, part = divmod(index, tile.token_parts)
        first, own = part * tile.stage_tokens, range(0 if tile.plan.direct else tile.copies_per_thread)
        sources = [(number, *self._source(iteration, index, number)) for number in own]
        if self._masks_late:
            valid = [sources[0][1].valid.select(self.lane.constant(-1), 0)]
            copies = [valid, *(self._address(first, *source).read(COPY_BYTES) for source in sources)]
        elif self.work.scales:
            copies = [self._address(first, *source).read(COPY_BYTES) for source in sources]
        else:
            copies = [x.words(self._copied_rows[first][n], place, at, self._per_copy) for n, place, at in sources]
        return list(itertools.chain(*copies, self.scales.load(iteration, index, first)))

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
        return self.find(iteration, index, piece // lanes, tile.piece, piece % lanes)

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
        self.scales.write(rest, stage)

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

    def find(self, iteration: Value, index: int, number: Value, size: int, part: Value) -> tuple[Place, Value]:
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
