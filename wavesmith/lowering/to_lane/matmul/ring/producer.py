"""The producer waves, which fill the ring by TMA where they can, and else by async copies of a few bytes a thread."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from wavesmith.formats.unpack.operands import PER_WORD, bytes_of
from wavesmith.ir.graph.types import COPY_BYTES
from wavesmith.ir.lane.value import I1, Value
from wavesmith.lowering.to_lane.matmul.ring.multi_row_blocks import copy_multi_row_blocks
from wavesmith.lowering.to_lane.matmul.ring.stages import skew, weights_in
from wavesmith.lowering.to_lane.matmul.tile import MatmulWork
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.lowering.to_lane.unpack.rows import BlockRows
from wavesmith.lowering.to_lane.unpack.scales import scale_address
from wavesmith.planning.attention.layouts import PANEL_BYTES, SWIZZLED_ROWS
from wavesmith.planning.matmul.ring_tile import RingTile

_PIECES = PANEL_BYTES // COPY_BYTES


@dataclass(frozen=True)
class Maps:
    activations: Value | None
    weights: Sequence[Value]


class Producer:
    """Copies the operands of one tile. What lies past the end of a row arrives as zeros.

    A consumer lane's rows are consecutive, so that its results lie side by side. A stage therefore holds every lane's
    first row, then every lane's second, and so on.
    """

    def __init__(self, work: MatmulWork, tile: RingTile, maps: Maps) -> None:
        self.work, self.maps, self.lane, self.tile = work, maps, work.lane, tile
        self._thread = self.lane.thread % self.tile.producer_threads
        firsts = () if maps.activations else range(0, self.tile.plan.tile_m, self.tile.producer_threads // _PIECES)
        self._tokens = [self._thread // _PIECES + first for first in firsts]
        self._token_rows = [work.token(token.at_most(self.tile.plan.tile_m - 1)) for token in self._tokens]

    def copy_activations(self, iteration: Value, slice: int, stage: Address, mbarrier: Value | None) -> None:
        """Copies a slice, by TMA if there is an mbarrier. `iteration` counts from the start of the row."""
        tile = self.tile
        first_k = iteration * tile.iteration_k + slice * tile.plan.tile_k
        if mbarrier is None:
            return self._copy_activations(stage, first_k)
        assert self.maps.activations is not None
        for panel in range(tile.panels):
            to, word = (
                stage.plus(panel * tile.panel_bytes),
                (first_k + panel * tile.panel_k) // PER_WORD[self.work.operand],
            )
            self.lane.emit(
                "lane.tma_load", [], to.pointer, self.maps.activations, word, self.work.first_token, mbarrier
            )
        return None

    def copy_weights(self, iteration: Value, stage: Address, mbarrier: Value | None) -> None:
        tile = self.tile
        start = iteration * tile.iteration_bytes - skew(tile, iteration)
        if mbarrier is None:
            return self._copy_weights(stage, start)
        if not tile.has_weight_maps:
            return copy_multi_row_blocks(tile, self.work, stage, iteration, mbarrier)
        form: dict[str, Any] = {"form": "once"} if tile.holds_all_tokens else {}
        first_row, width = self.work.first_stored_row or self.work.first_row, tile.box_bytes
        boxes = itertools.product(enumerate(self.maps.weights), range(0, tile.pitch, width), range(tile.rows_per_lane))
        for (which, map), first, row in boxes:
            to = weights_in(tile, stage, which).plus(first * tile.plan.tile_n)
            to = to.plus(row * tile.plan.tile_n // tile.rows_per_lane * width)
            self.lane.emit(
                "lane.tma_load", [], to.pointer, map, (start + first) // 4, first_row + row, mbarrier, **form
            )
        return None

    def copy_scales(self, iteration: Value, slice: int, stage: Address) -> None:
        """Copies the word of each token's scale in each panel of a slice."""
        tile, lane, codes = self.tile, self.lane, self.work.scales
        assert codes is not None
        scales, first_k = codes.scaling.activations, iteration * tile.iteration_k + slice * tile.plan.tile_k
        for panel, first in itertools.product(range(tile.panels), range(0, tile.plan.tile_m, tile.producer_threads)):
            token, element = self._thread + first, (first_k + panel * tile.panel_k).at_most(self.work.k - 1)
            row = codes.token_row(self.work.existing(token.at_most(tile.plan.tile_m - 1)))
            source, to = scale_address(lane, scales, row, element), stage.plus(4 * panel * tile.plan.tile_m)
            with lane.when(self._is_below(token, tile.plan.tile_m, tile.producer_threads)):
                self._copy(to.at(token, 4), source, lane.constant(4), 4)

    def _copy_activations(self, stage: Address, first_k: Value) -> None:
        tile, piece, width = self.tile, self._thread % _PIECES, bytes_of(self.work.operand, 1)
        for panel in range(tile.panels):
            start = first_k * width + panel * PANEL_BYTES + piece * COPY_BYTES
            offset, size = self._within(start, width * self.work.k, COPY_BYTES)
            for token, row in zip(self._tokens, self._token_rows, strict=True):
                to = stage.plus(panel * tile.panel_bytes).at(token, PANEL_BYTES)
                with self.lane.when(self._is_below(token, tile.plan.tile_m, tile.producer_threads // _PIECES)):
                    self._copy(to.at(piece ^ token % SWIZZLED_ROWS, COPY_BYTES), row.plus(offset), size, COPY_BYTES)

    def _copy_weights(self, stage: Address, start: Value) -> None:
        """Copies weights without TMA.

        Neighbouring threads take neighbouring pieces of a row, then of the rows below.
        """
        tile, lane, work, width = self.tile, self.lane, self.work, self.tile.weights.alignment
        pieces, per_lane = tile.copied_bytes // width, tile.rows_per_lane
        slots, row_bytes = tile.plan.tile_n // per_lane, work.k // tile.weights.span * tile.weights.span_bytes
        sharing = min(1 << (pieces - 1).bit_length(), lane.wave_size)
        at_once = tile.producer_threads // sharing
        with lane.loop("rows", -(-slots // at_once)) as loop:
            slot = loop.index * at_once + self._thread // sharing
            rows = [slot * per_lane + row for row in range(per_lane)]
            if work.n % tile.plan.tile_n:
                rows = [row.at_most(work.n - 1 - work.first_row) for row in rows]
            for first in range(0, pieces, sharing):
                piece = self._thread % sharing + first
                offset, size = self._within(start + piece * width, row_bytes, width)
                with lane.when(self._is_below(piece, pieces, sharing) & self._is_below(slot, slots, at_once)):
                    for which, stored in enumerate(work.stored):
                        assert isinstance(stored, BlockRows)
                        for index, row in enumerate(rows):
                            to = weights_in(tile, stage, which).at(slot + index * slots, tile.pitch).at(piece, width)
                            self._copy(to, stored.base.plus(row * stored.stride + offset), size, width)

    def _within(self, offset: Value, row_bytes: int, width: int) -> tuple[Value, Value]:
        """Returns an offset that lies in the row, and the bytes to take from there, which past its end are none."""
        return offset.at_most(row_bytes - width), (offset < row_bytes).select(self.lane.constant(width), 0)

    def _is_below(self, index: Value, count: int, step: int) -> Value:
        return index < count if count % step else self.lane.constant(1, I1)

    def _copy(self, to: Address, source: Address, size: Value, width: int) -> None:
        form: dict[str, Any] = {} if width == COPY_BYTES else {"form": f"of_{width}"}
        self.lane.emit("lane.async_copy", [], to.pointer, source.pointer, size, **form)


def prefetch_tma_tiles(work: MatmulWork, tile: RingTile, maps: Maps) -> None:
    """Prefetches the weights of the work item's first iterations into L2."""
    lane = work.lane
    with lane.loop("ahead", work.iterations.at_most(math.ceil(tile.plan.prefetch / tile.iteration_bytes))) as loop:
        iteration = work.first_iteration + loop.index
        word = (iteration * tile.iteration_bytes - skew(tile, iteration)) // 4
        for map, row in itertools.product(maps.weights, range(tile.rows_per_lane)):
            lane.emit("lane.tma_prefetch", [], map, word, work.first_row + row)
