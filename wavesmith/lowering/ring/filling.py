"""The waves that fill the ring: with boxes through a tensor map where there is one, and else a few bytes a thread."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from wavesmith.ir.attention_tile import PANEL_BYTES, SWIZZLED_ROWS
from wavesmith.ir.lane_value import I1, Value
from wavesmith.ir.ring_tile import PANEL_K
from wavesmith.ir.tiles import COPY_BYTES
from wavesmith.lowering.memory import Address
from wavesmith.lowering.product import Product
from wavesmith.lowering.ring.bands import band_bytes, copy_bands
from wavesmith.lowering.ring.shares import Part
from wavesmith.lowering.ring.stages import Ring
from wavesmith.lowering.rows import BlockRows

_PIECES = PANEL_BYTES // COPY_BYTES


@dataclass(frozen=True)
class Maps:
    activations: Value | None
    weights: Sequence[Value]


class Filler:
    """For one tile. What lies past the end of a row arrives as zeros.

    The rows of a lane that multiplies are consecutive, so that its results lie side by side. A stage therefore holds
    every lane's first row, then every lane's second, and so on.
    """

    def __init__(self, ring: Ring, product: Product, maps: Maps) -> None:
        self.ring, self.product, self.maps, self.lane, self.tile = ring, product, maps, ring.lane, ring.tile
        self._thread = self.lane.thread % self.tile.fillers
        firsts = () if maps.activations else range(0, self.tile.plan.tile_m, self.tile.fillers // _PIECES)
        self._tokens = [self._thread // _PIECES + first for first in firsts]
        self._token_rows = [product.token(token.at_most(self.tile.plan.tile_m - 1)) for token in self._tokens]

    def fill(self, turn: Value, turn_in_row: Value) -> None:
        ring, tile, lane = self.ring, self.tile, self.lane
        start = turn_in_row * tile.turn_bytes - ring.skew(turn_in_row)
        for index in range(tile.plan.unroll):
            slice, first_k = turn * tile.plan.unroll + index, turn_in_row * tile.turn_k + index * tile.plan.tile_k
            ring.await_free(slice)
            if tile.plan.boxed_activations or tile.plan.boxed_weights:
                with lane.when(self._thread.compare("==", 0) if tile.copies else lane.constant(1, I1)):
                    self._ask_for_boxes(slice, first_k, turn if index == 0 else None, start)
            if index == 0 and tile.copies_weights:
                self._copy_weights(turn, start)
            if not self.maps.activations:
                self._copy_activations(ring.activations(slice), first_k)
            if tile.copies:
                lane.emit("lane.signal_after_copies", [], ring.full(slice))

    def _ask_for_boxes(self, slice: Value, first_k: Value, turn: Value | None, start: Value) -> None:
        """`turn` is given with its first slice, which brings its weights."""
        ring, tile, full = self.ring, self.tile, self.ring.full(slice)
        size = tile.plan.boxed_activations * tile.stage_bytes
        if turn and tile.plan.boxed_weights:
            size += tile.weight_stage_bytes if tile.has_weight_maps else band_bytes(tile, self.product)
        self.lane.emit("lane.expect_bytes", [], full, self.lane.constant(size))
        if turn and tile.has_weight_maps:
            self._weight_boxes(turn, start, full)
        elif turn and tile.plan.boxed_weights:
            copy_bands(ring, self.product, turn, first_k // tile.turn_k, full)
        if map := self.maps.activations:
            for panel in range(tile.plan.tile_k // PANEL_K):
                to, word = ring.activations(slice).plus(panel * tile.panel_bytes), (first_k + panel * PANEL_K) // 2
                self.lane.emit("lane.copy_box", [], to.pointer, map, word, self.product.first_token, full)

    def _weight_boxes(self, turn: Value, start: Value, full: Value) -> None:
        tile = self.tile
        form: dict[str, Any] = {"form": "once"} if tile.holds_all_tokens else {}
        for (which, map), row in itertools.product(enumerate(self.maps.weights), range(tile.rows_per_lane)):
            to = self.ring.weights(turn, which).plus(row * tile.plan.tile_n // tile.rows_per_lane * tile.pitch)
            self.lane.emit("lane.copy_box", [], to.pointer, map, start // 4, self.product.first_row + row, full, **form)

    def _copy_activations(self, stage: Address, first_k: Value) -> None:
        tile, piece = self.tile, self._thread % _PIECES
        for panel in range(tile.plan.tile_k // PANEL_K):
            offset, size = self._within(first_k * 2 + panel * PANEL_BYTES + piece * COPY_BYTES, 2 * self.product.k, 16)
            for token, row in zip(self._tokens, self._token_rows, strict=True):
                to = stage.plus(panel * tile.panel_bytes).at(token, PANEL_BYTES)
                with self.lane.when(self._is_below(token, tile.plan.tile_m, tile.fillers // _PIECES)):
                    self._copy(to.at(piece ^ token % SWIZZLED_ROWS, COPY_BYTES), row.plus(offset), size, COPY_BYTES)

    def _copy_weights(self, turn: Value, start: Value) -> None:
        """Neighbouring threads take neighbouring pieces of a row, and each then takes the same in the rows below."""
        tile, lane, product, width = self.tile, self.lane, self.product, self.tile.weights.alignment
        pieces, per_lane = tile.copied_bytes // width, tile.rows_per_lane
        slots, row_bytes = tile.plan.tile_n // per_lane, product.k // tile.weights.span * tile.weights.span_bytes
        sharing = min(1 << (pieces - 1).bit_length(), lane.wave_size)
        at_once = tile.fillers // sharing
        with lane.loop("rows", -(-slots // at_once)) as loop:
            slot = loop.index * at_once + self._thread // sharing
            rows = [slot * per_lane + row for row in range(per_lane)]
            if product.n % tile.plan.tile_n:
                rows = [row.at_most(product.n - 1 - product.first_row) for row in rows]
            for first in range(0, pieces, sharing):
                piece = self._thread % sharing + first
                offset, size = self._within(start + piece * width, row_bytes, width)
                with lane.when(self._is_below(piece, pieces, sharing) & self._is_below(slot, slots, at_once)):
                    for which, stored in enumerate(product.stored):
                        assert isinstance(stored, BlockRows)
                        for index, row in enumerate(rows):
                            to = self.ring.weights(turn, which).at(slot + index * slots, tile.pitch).at(piece, width)
                            self._copy(to, stored.base.plus(row * stored.stride + offset), size, width)

    def _within(self, offset: Value, row_bytes: int, width: int) -> tuple[Value, Value]:
        """An offset that lies in the row, and how many bytes to take from there."""
        return offset.at_most(row_bytes - width), (offset < row_bytes).select(self.lane.constant(width), 0)

    def _is_below(self, index: Value, count: int, step: int) -> Value:
        return index < count if count % step else self.lane.constant(1, I1)

    def _copy(self, to: Address, source: Address, size: Value, width: int) -> None:
        form: dict[str, Any] = {} if width == COPY_BYTES else {"form": f"of_{width}"}
        self.lane.emit("lane.copy", [], to.pointer, source.pointer, size, **form)


def prefetch_boxes(ring: Ring, maps: Maps, part: Part) -> None:
    """Those of the part's first turns of weights."""
    lane, tile = ring.lane, ring.tile
    with lane.loop("ahead", part.turns.at_most(math.ceil(tile.plan.prefetch / tile.turn_bytes))) as loop:
        turn = part.first + loop.index
        word = (turn * tile.turn_bytes - ring.skew(turn)) // 4
        for map, row in itertools.product(maps.weights, range(tile.rows_per_lane)):
            lane.emit("lane.prefetch_box", [], map, word, part.product.first_row + row)
