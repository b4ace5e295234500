"""The producer waves, which copy tiles of Q, K and V into swizzled panels of LDS, by TMA or by async copies."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from wavesmith.ir.lane.value import Value
from wavesmith.lowering.to_lane.attention.chunks import Source
from wavesmith.lowering.to_lane.attention.fused import SIDES
from wavesmith.lowering.to_lane.attention.work import Work
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.planning.attention.layouts import PANEL_BYTES, PIECE_BYTES, SWIZZLED_ROWS
from wavesmith.planning.attention.ring import RingTile

_PIECES = PANEL_BYTES // PIECE_BYTES


@dataclass(frozen=True)
class Producer:
    work: Work
    tile: RingTile
    maps: Mapping[str, Value]

    def copy_queries(self, stage: Address) -> None:
        work = self.work

        def row(number: Value) -> Address:
            query = work.query(number)
            return work.at(work.attention.given.q, work.batch, query.head, query.place)

        self._copy_rows(stage, (work.plan.tile_m, work.attention.head_size), row, work.lane.constant(PIECE_BYTES))

    def copy_cache(self, source: Source, first_key: Value, stage: Address, *, guarded: bool) -> None:
        """An item with no keys still has one iteration. It gets zeros, since any slot might hold a NaN."""
        work, size = self.work, self.work.lane.constant(PIECE_BYTES)
        size = (work.edges + work.inner > 0).select(size, 0) if guarded else size
        self._copy_rows(
            stage, (work.plan.tile_n, source.size), lambda key: source.row(first_key, (key, 0), guarded), size
        )

    def load_cache(self, name: str, first_key: Value, stage: Address, mbarrier: Address) -> None:
        work, lane = self.work, self.work.lane
        for panel in range(self.tile.panels(SIDES.index(name))):
            to, word = stage.plus(panel * work.plan.tile_n * PANEL_BYTES), lane.constant(panel * PANEL_BYTES // 4)
            place = word, first_key, work.group, work.sequence
            lane.emit("lane.tma_load_batched", [], to.pointer, self.maps[name], *place, mbarrier.pointer)

    def _copy_rows(
        self, stage: Address, shape: tuple[int, int], row_at: Callable[[Value], Address], size: Value
    ) -> None:
        """Neighbouring threads take the pieces of one row of a panel. Past the head's end, zeros arrive."""
        lane, rows, row_bytes, threads = self.work.lane, shape[0], 2 * shape[1], self.tile.producer_threads
        piece, first = lane.thread % _PIECES, lane.thread % threads // _PIECES
        own = stage.at(first, PANEL_BYTES).at(piece ^ first % SWIZZLED_ROWS, PIECE_BYTES)
        with lane.loop("rows", rows * _PIECES // threads) as loop:
            rest = loop.index * (threads // _PIECES)
            row = row_at(first + rest)
            for start in range(0, row_bytes, PANEL_BYTES):
                offset, taken = piece * PIECE_BYTES + start, size
                if start + PANEL_BYTES > row_bytes:
                    offset, taken = offset.at_most(row_bytes - PIECE_BYTES), (offset < row_bytes).select(size, 0)
                to = own.at(rest, PANEL_BYTES).plus(start * rows)
                lane.emit("lane.async_copy", [], to.pointer, row.plus(offset).pointer, taken)
