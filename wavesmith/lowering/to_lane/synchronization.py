"""Lowers the ops that order a workgroup's waves, copies and MMAs. They are the same in every regime."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import I1, Value
from wavesmith.ir.tile.program import TileOp
from wavesmith.lowering.to_lane.emitter import Registers, Stage
from wavesmith.lowering.to_lane.lds import LdsBuffer


class Synchronization:
    """Each method lowers the tile op of its name."""

    def __init__(self, lane: Lane) -> None:
        self._lane = lane
        self._deferred: list[Callable[[], None]] = []

    def barrier(self, op: TileOp) -> None:
        self._lane.barrier()

    def commit(self, op: TileOp) -> None:
        self._lane.emit("lane.async_commit", [])

    def wait(self, op: TileOp) -> None:
        if op.route == "direct":
            self._lane.emit("lane.load_to_lds_wait", [])
        else:
            self._lane.emit("lane.async_wait", [], self._lane.constant(op.number("pending")))

    def proxy_fence(self, op: TileOp) -> None:
        self._lane.emit("lane.proxy_fence", [])

    def await_launch(self, op: TileOp) -> None:
        self._lane.grid_dependency_wait()

    def is_producer(self, op: TileOp) -> Value:
        # Read from one lane, the role is known to be the same in all, so what follows may use scalar registers.
        return self._lane.exchange(self._lane.wave, "first") >= op.require("consumers", int)

    def is_leader(self, op: TileOp) -> Value:
        return (self._lane.thread % op.require("threads", int)).compare("==", 0)

    def set_registers(self, op: TileOp) -> None:
        name = "lane.claim_registers" if op.flag("claim") else "lane.release_registers"
        self._lane.emit(name, [], self._lane.constant(op.require("count", int)))

    def await_mma(self, op: TileOp, in_flight: Registers) -> Registers:
        lane, pending = self._lane, op.number("pending") * len(in_flight.values)
        sums = [lane.effect("lane.warpgroup_result", each.type, each, pending=pending) for each in in_flight.values]
        return Registers(in_flight.name, sums)

    def await_turn(self, op: TileOp) -> None:
        self._named_barrier(op, self._group(op), form="wait")

    def pass_turn(self, op: TileOp) -> None:
        group, last = self._group(op), op.require("groups", int) - 1
        with self._lane.when(group >= last if op.flag("first") else self._lane.constant(1, I1)):
            self._named_barrier(op, (group < last).select(group + 1, 0))

    def _group(self, op: TileOp) -> Value:
        return self._lane.exchange(self._lane.wave, "first") // (op.require("threads", int) // self._lane.wave_size)

    def _named_barrier(self, op: TileOp, group: Value, **form: Any) -> None:
        """A group's barrier counts its own threads and those of the group before. Barrier 0 is the workgroup's."""
        self._lane.emit("lane.named_barrier", [], group + 1, self._lane.constant(2 * op.number("threads")), **form)

    def mbarrier_init(self, op: TileOp, *buffers: LdsBuffer) -> None:
        lane = self._lane
        with lane.when(lane.thread < buffers[0].stages):
            for buffer, count in zip(buffers, op.require("arrivals", list[int]), strict=True):
                own = buffer.starts[0].at(lane.thread, buffer.stage_bytes)
                lane.emit("lane.mbarrier_init", [], own.pointer, lane.constant(count))
            lane.emit("lane.proxy_fence", [])

    def mbarrier_expect(self, op: TileOp, mbarrier: Stage) -> None:
        self._lane.emit("lane.mbarrier_expect", [], mbarrier.address.pointer, self._lane.constant(op.number("bytes")))

    def mbarrier_wait(self, op: TileOp, mbarrier: Stage) -> None:
        """A new mbarrier counts as having ended an odd phase, so the first wait for an earlier one passes."""
        self._lane.emit("lane.mbarrier_wait", [], mbarrier.address.pointer, mbarrier.phase & 1 ^ op.flag("earlier"))

    def mbarrier_arrive(self, op: TileOp, mbarrier: Stage, condition: Value | None = None) -> None:
        lane, after = self._lane, op.get("after", str)

        def for_wave() -> None:
            is_sent = (condition or lane.constant(1, I1)) & lane.id.compare("==", 0)
            lane.emit("lane.mbarrier_arrive", [], mbarrier.address.pointer, is_sent)

        if after == "copies":
            lane.emit("lane.mbarrier_arrive_after_copies", [], mbarrier.address.pointer)
        elif after == "next_step":
            self._deferred.append(for_wave)
        else:
            for_wave()

    def mma_issued(self, running: int) -> None:
        """Waits for all but `running` batches of warpgroup MMAs, and then makes the deferred mbarrier arrivals."""
        self._lane.emit("lane.warpgroup_wait", [], self._lane.constant(running))
        while self._deferred:
            self._deferred.pop(0)()
