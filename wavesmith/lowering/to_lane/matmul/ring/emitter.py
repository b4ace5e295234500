"""Lowers the ring's tile ops. The producer waves run only the copies, and the consumer waves all the rest."""

from __future__ import annotations

from collections.abc import Sequence

from wavesmith.formats.unpack.program import Program
from wavesmith.ir.attributes import to_attribute
from wavesmith.ir.lane.builder import MOST_REGISTERS
from wavesmith.ir.lane.value import I1, Value
from wavesmith.ir.tile.program import TileOp
from wavesmith.lowering.to_lane.emitter import Emitter, Iteration, Registers, Segment, Stage
from wavesmith.lowering.to_lane.kernel import Buffer, Kernel
from wavesmith.lowering.to_lane.matmul.ring.consumer import Consumer
from wavesmith.lowering.to_lane.matmul.ring.fixup import Fixup
from wavesmith.lowering.to_lane.matmul.ring.producer import Maps, Producer
from wavesmith.lowering.to_lane.matmul.tile import MatmulWork
from wavesmith.lowering.to_lane.synchronization import Synchronization
from wavesmith.lowering.to_lane.unpack.weights import Chunk
from wavesmith.planning.attention.layouts import PANEL_BYTES
from wavesmith.planning.matmul.ring_tile import RingTile

Rows = list[list[Chunk]]


def prepare_ring(kernel: Kernel, tile: RingTile, x: Buffer, weights: Sequence[Buffer]) -> Maps:
    """Bounds the kernel's registers, and gives it a parameter for each TMA descriptor."""
    plan = tile.plan
    kernel.function.attributes[MOST_REGISTERS] = to_attribute(tile.launch_registers)
    box = plan.tile_n, tile.box_bytes, tile.rows_per_lane
    return Maps(
        kernel.tensor_map(x, plan.tile_m, PANEL_BYTES, swizzled=True) if plan.boxed_activations else None,
        [kernel.tensor_map(w, *box, swizzled=tile.weights.in_panels) for w in weights if tile.has_weight_maps],
    )


class RingEmitter(Emitter):
    def __init__(
        self,
        work: MatmulWork,
        tile: RingTile,
        program: Program | None,
        maps: Maps,
        synchronization: Synchronization,
        fixup: Fixup | None,
    ) -> None:
        """`program` is None for weights that take the bit-pattern unpack."""
        self._work, self._tile, self._synchronization, self._fixup = work, tile, synchronization, fixup
        self._producer, self._consumer = Producer(work, tile, maps), Consumer(work, tile, program)

    @property
    def iterations(self) -> Value:
        return self._work.iterations

    def segments(self, depth: int) -> list[Segment]:
        return [Segment("iteration", self.iterations)]

    def _in_row(self, index: Iteration) -> Value:
        return self._work.first_iteration + index.number

    def _slice(self, op: TileOp) -> int:
        return range(self._tile.plan.unroll).index(op.number("slice"))

    def copy(self, op: TileOp, source: str, index: Iteration, to: Stage, mbarrier: Stage | None = None) -> None:
        plan, pointer = self._tile.plan, mbarrier.address.pointer if mbarrier else None
        assert bool(mbarrier) == (plan.boxed_weights if source == "weights" else plan.boxed_activations)
        if source == "weights":
            self._producer.copy_weights(self._in_row(index), to.address, pointer)
        else:
            self._producer.copy_activations(self._in_row(index), self._slice(op), to.address, pointer)

    def initial(self, op: TileOp) -> Registers:
        return Registers("sums", self._consumer.zeros())

    def load(self, op: TileOp, source: Stage | str, index: Iteration) -> Rows:
        """Returns an iteration's weights. A word is read out of LDS only when an MMA needs it."""
        if isinstance(source, Stage):
            return self._consumer.staged_rows(source.address, self._in_row(index))
        return self._consumer.loaded_rows(self._in_row(index))

    def unpack(self, op: TileOp, stored: Rows, index: Iteration) -> Rows:
        return stored

    def mma(self, op: TileOp, weights: Rows, activations: Stage, sums: Registers) -> Registers:
        started = self._synchronization.mma_issued
        return Registers(
            sums.name, self._consumer.multiply(weights, self._slice(op), activations.address, sums.values, started)
        )

    def fixup(self, op: TileOp, sums: Registers, item: object) -> Registers:
        assert self._fixup is not None
        return Registers(sums.name, self._fixup.totals(sums.values))

    def store(self, op: TileOp, sums: Registers, item: object) -> None:
        with self._work.lane.when(self._fixup.finishes if self._fixup else self._work.lane.constant(1, I1)):
            self._consumer.finish(sums.values)
