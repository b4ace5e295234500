"""The ring itself: where its stages lie, and the signals that hand each from the fillers to the others and back."""

from __future__ import annotations

from wavesmith.ir.attention_tile import PANEL_BYTES, SWIZZLED_ROWS
from wavesmith.ir.lane import Lane
from wavesmith.ir.lane_value import Value
from wavesmith.ir.ring_tile import SIGNAL_BYTES, RingTile
from wavesmith.ir.tiles import COPY_BYTES
from wavesmith.lowering.memory import Address


class Ring:
    """Turns and slices are numbered from the workgroup's start, through all of its tiles."""

    def __init__(self, lane: Lane, tile: RingTile) -> None:
        self.lane, self.tile, stages = lane, tile, tile.plan.stages
        self._activations = Address(
            lane, lane.shared(tile.lds_bytes, alignment=SWIZZLED_ROWS * PANEL_BYTES), COPY_BYTES
        )
        self._weights = self._activations.plus(stages * tile.stage_bytes)
        self._full = self._weights.plus(tile.weight_stages * tile.weight_stage_bytes)
        self._free = self._full.plus(stages * SIGNAL_BYTES)
        has_boxes = tile.plan.boxed_weights or tile.plan.boxed_activations
        with lane.when(lane.thread < stages):
            for signals, count in ((self._full, has_boxes + tile.copies * tile.fillers), (self._free, tile.plan.waves)):
                lane.emit("lane.make_signal", [], signals.at(lane.thread, SIGNAL_BYTES).pointer, lane.constant(count))
            lane.emit("lane.publish", [])
        lane.barrier()

    def activations(self, slice: Value) -> Address:
        return self._activations.at(slice % self.tile.plan.stages, self.tile.stage_bytes)

    def weights(self, turn: Value, which: int) -> Address:
        tile = self.tile
        stage = self._weights.at(turn % tile.weight_stages, tile.weight_stage_bytes)
        return stage.plus(which * tile.plan.tile_n * tile.pitch)

    def skew(self, turn_in_row: Value) -> Value:
        """How far into what is copied of a row the turn's bytes start."""
        tile = self.tile
        return turn_in_row * (tile.turn_bytes % tile.weights.alignment) % tile.weights.alignment

    def full(self, slice: Value) -> Value:
        return self._full.at(slice % self.tile.plan.stages, SIGNAL_BYTES).pointer

    def await_full(self, slice: Value) -> None:
        self.lane.emit("lane.await_signal", [], self.full(slice), self._round(slice))

    def await_free(self, slice: Value) -> None:
        """A new signal counts as having ended an odd round, so the first round waits for nothing."""
        self.lane.emit("lane.await_signal", [], self._free_signal(slice), self._round(slice) ^ 1)

    def free(self, slice: Value, condition: Value) -> None:
        """For this wave."""
        self.lane.emit("lane.signal", [], self._free_signal(slice), condition & self.lane.id.compare("==", 0))

    def _free_signal(self, slice: Value) -> Value:
        return self._free.at(slice % self.tile.plan.stages, SIGNAL_BYTES).pointer

    def _round(self, slice: Value) -> Value:
        return slice // self.tile.plan.stages & 1
