"""Stages K or V in LDS: a tile is loaded by all threads, unpacked once, and read back by every wave."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass

from wavesmith.formats.unpack.pieces import PIECE
from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import Value
from wavesmith.lowering.to_lane.attention.chunks import Chunk, Source, Split, by_lane, pair
from wavesmith.lowering.to_lane.attention.steps import InLds, Words
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.planning.attention.layouts import PANEL_BYTES, PIECE_BYTES, QUAD, SWIZZLED_ROWS, Round, Staged

InFlight = list[list[tuple[Chunk, list[Value]]]]
"""A thread's loads in flight, by round and by key of its bundle."""


@dataclass(frozen=True)
class KvStaging:
    source: Source
    staged: Staged

    @property
    def lane(self) -> Lane:
        return self.source.work.lane

    def load(self, tile: Value, *, guarded: bool) -> InFlight:
        """Starts to load a tile into registers."""
        return [[(chunk, chunk.load()) for chunk in self._own(round, tile, guarded)] for round in self.staged.rounds]

    def copy(self, tile: Value, stage: Address, *, guarded: bool) -> None:
        """Starts async copies of a tile. What lies past the head's end arrives as zeros."""
        pieces = self.source.size // PIECE
        for round in self.staged.rounds:
            (chunk,) = self._own(round, tile, guarded)
            sizes = [PIECE_BYTES * (at < pieces) for at in self._chunks(round)]
            size, least = by_lane(self.lane, sizes, self._column(round))
            self.lane.emit(
                "lane.async_copy", [], self._destination(round, stage, 0).pointer, chunk.address.pointer, size + least
            )

    def load_to_lds(self, tile: Value, stage: Address, size: int, *, guarded: bool) -> None:
        """Starts direct-to-LDS loads of a tile, `size` bytes a lane.

        A wave's loads land side by side, so each lane loads what belongs at its own place. A lane whose place is in a
        row's padding loads the end of that row again.
        """
        lane, staged, orders, work = self.lane, self.staged, self.staged.orders, self.source.work
        order, pitch = orders.key_of_quad_row if staged.in_quads else orders.key_of_line, staged.staging.pitch
        count = math.ceil(staged.bytes / (lane.wave_size * size))
        for first in range(0, count, work.plan.waves):
            # Spare waves repeat the very last load, so that the loop needs no branch.
            start = (lane.wave + first).at_most(count - 1) * (lane.wave_size * size)
            place = start + lane.id * size
            row = (place // pitch).at_most(staged.keys - 1)
            key = lane.lookup(order, row % len(order)) + row // len(order) * len(order)
            within = (place % pitch).at_most(2 * self.source.size - size)
            source = self.source.row(tile, (key, 0), guarded).plus(within, size)
            lane.emit("lane.load_to_lds", [], stage.plus(start, size).pointer, source.pointer, form=str(size))

    def _own(self, round: Round, tile: Value, guarded: bool) -> list[Chunk]:
        wanted, own = self._chunks(round), self._column(round)
        return [self.source.chunk(tile, key, wanted, own, guarded=guarded) for key in self._keys(round)]

    def write(self, in_flight: InFlight, stage: Address) -> None:
        """Unpacks the loads that came through registers, and writes them to a stage."""
        staged = self.staged
        for round, chunks in zip(staged.rounds, in_flight, strict=True):
            for first in range(0, staged.chunking.size, PIECE):
                pieces = [chunk.piece(loaded, first) for chunk, loaded in chunks]
                to = self._destination(round, stage, staged.chunking.elements[first])
                if not staged.transposed:
                    to.write(pieces[0])
                    continue
                for element in range(PIECE):
                    pairs = zip(pieces[::2], pieces[1::2], strict=True)
                    to.plus(staged.offset(element)).write([pair(self.lane, *each, element) for each in pairs])

    def operands(self, stage: Address) -> Words | InLds:
        lane, staged, orders, work = self.lane, self.staged, self.staged.orders, self.source.work
        if staged.swizzled:
            return InLds(stage.pointer, staged)
        if staged.in_quads:
            return self._columns(stage)
        line, part = (lane.lookup(table, lane.id) for table in orders.readers)
        offset = line * staged.staging.pitch + part * (2 * orders.run if staged.transposed else PIECE_BYTES)
        if staged.transposed:
            offset += work.slice * staged.row_offset(staged.size // work.plan.slices)
        own = stage.plus(offset.named("operands_at"), PIECE_BYTES)

        @functools.cache
        def piece(step: int, first: int) -> list[Value]:
            place = orders.operand_key(first) if staged.transposed else first * orders.k_parts
            return own.plus(staged.row_offset(step * orders.matrix.tokens) + 2 * place).read(PIECE_BYTES)

        return lambda step, element: piece(step, element - element % PIECE)[element % PIECE // 2]

    def _columns(self, stage: Address) -> Words:
        lane, staged, orders, work = self.lane, self.staged, self.staged.orders, self.source.work
        offset = lane.lookup(orders.quad_offsets(staged.staging.pitch), lane.id)
        offset += work.slice * (2 * staged.size // work.plan.slices)
        own = stage.plus(offset.named("operands_at"), 2 * QUAD)

        @functools.cache
        def quad(step: int, first: int) -> list[Value]:
            place = first * orders.k_parts * staged.staging.pitch + 2 * step * orders.matrix.tokens
            return lane.load_transposed(own.plus(place).pointer)

        return lambda step, element: quad(step, element - element % QUAD)[element % QUAD // 2]

    def _chunks(self, round: Round) -> range:
        return range(round.first_chunk, round.first_chunk + round.chunks)

    def _column(self, round: Round) -> Value:
        """Returns the index of this thread's chunk among those of a round."""
        thread = self.lane.thread
        further = thread // (round.across * round.down) * round.across if round.chunks > round.across else 0
        return thread % round.across + further

    def _bundle(self, round: Round, order: Sequence[int] = (0,)) -> Split:
        """Returns this thread's bundle of keys. Each `len(order)` bundles are taken in that order."""
        own, first, step = self.lane.thread // round.across, round.first_bundle, len(order)
        own = own % round.down if round.chunks > round.across else own
        return self.lane.lookup(order, own % step) + own // step * step, order[first % step] + first // step * step

    def _keys(self, round: Round) -> list[Split]:
        staged, orders, size = self.staged, self.staged.orders, self.staged.staging.bundle
        if staged.transposed or staged.swizzled:
            own, first = self._bundle(round)
            return [(own * size, first * size + key) for key in range(size)]
        keys = orders.key_of_quad_row if staged.in_quads else orders.key_of_line
        return [self._bundle(round, [keys[staged.row(n)] for n in range(orders.key_step)])]

    def _destination(self, round: Round, stage: Address, element: int) -> Address:
        """Returns the LDS address of the piece that starts `element` elements into this thread's chunk."""
        staged = self.staged
        bundle, first = self._bundle(round, staged.order)
        offsets = [staged.offset(staged.chunking.first_of(chunk) + element) for chunk in self._chunks(round)]
        varying, fixed = by_lane(self.lane, offsets, self._column(round))
        step = staged.staging.bundle * staged.key_bytes
        if staged.swizzled:
            row = (bundle + first % SWIZZLED_ROWS) % SWIZZLED_ROWS
            varying, fixed = (varying + fixed % PANEL_BYTES) ^ row * PIECE_BYTES, fixed - fixed % PANEL_BYTES
        own = (varying + bundle * step).named("stored_at")
        return stage.plus(own, min(step, PIECE_BYTES)).plus(fixed + first * step)
