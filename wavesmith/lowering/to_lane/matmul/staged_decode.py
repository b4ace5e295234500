"""Decode with the activations in LDS, and with the next iteration's weights always in flight."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from wavesmith.ir.graph.types import TensorType
from wavesmith.ir.lane.value import Value
from wavesmith.ir.tile.program import TileOp
from wavesmith.lowering.to_lane.emitter import Iteration, Registers, Segment, Stage
from wavesmith.lowering.to_lane.matmul.decode import DotEmitter, multiply
from wavesmith.lowering.to_lane.matmul.decode_staging import DecodeStaging, Piece
from wavesmith.lowering.to_lane.matmul.tile import MatmulWork
from wavesmith.lowering.to_lane.unpack.places import Place
from wavesmith.planning.matmul.decode_slice import DecodeSlice

_LAST = "last"


class StagedDecodeEmitter(DotEmitter):
    def __init__(self, work: MatmulWork, slice: DecodeSlice, source: str, x: TensorType) -> None:
        super().__init__(work, slice.plan)
        self._staging = DecodeStaging(work, slice, self._walk, source, x)
        self._firsts = range(0, self._walk.per_iteration, slice.plan.lanes_per_row)
        self._loaded = Registers("packed", [])

    def segments(self, depth: int) -> list[Segment]:
        """Takes iterations in pairs, so that two sets of registers swap with no copy. The last loads nothing ahead."""
        last = self._walk.iterations - 1
        pairs, odd = Segment("pair", last // 2, unroll=2), Segment("iteration", last % 2, last - 1)
        return [*(each for each in (pairs, odd) if each.count), Segment(_LAST, 1, last)]

    def _places(self, iteration: Value) -> list[Place]:
        return [
            self._walk.place(iteration, first, self._member, guarded=self._walk.is_ragged) for first in self._firsts
        ]

    def load(self, op: TileOp, source: str, index: Iteration) -> Registers | list[Piece]:
        iteration = index.number + op.number("ahead")
        if index.segment.name == _LAST and op.number("ahead"):
            return [] if source == "activations" else self._loaded
        # Loads return in order, and the activations are wanted first. Their own op then reuses these loads.
        pieces = self._staging.load(iteration)
        if source == "activations":
            return pieces
        self._lane.sched_barrier()
        pairs = itertools.product(self._places(iteration), self._rows)
        self._loaded = Registers("packed", [word for at, (weights, row) in pairs for word in weights.load(row, at)])
        return self._loaded

    def write(self, op: TileOp, pieces: Sequence[Piece], to: Stage) -> None:
        self._staging.write(pieces, to.address)

    def unpack(self, op: TileOp, stored: Registers, index: Iteration) -> Registers:
        return stored

    def dot(self, op: TileOp, stored: Registers, activations: Stage, index: Iteration, sums: Registers) -> Registers:
        rows, walk, totals, words = self._rows, self._walk, list(sums.values), iter(stored.values)
        size = len(stored.values) // (len(self._firsts) * len(rows))
        left = walk.chunks - (walk.iterations - 1) * walk.per_iteration
        for start, place in zip(self._firsts, self._places(index.number), strict=True):
            if index.segment.name == _LAST and walk.splits == 1 and start >= left:
                break
            chunks = [weights.unpack(list(itertools.islice(words, size)), row, place) for weights, row in rows]
            for first, token in itertools.product(self._groups, range(self._plan.tile_m)):
                group = self._staging.read(activations.address, index.number, token, self._member + start, first)
                for at, chunk in enumerate(chunks, token * len(rows)):
                    totals[at] = multiply(self._work, chunk, group, totals[at])
        # Otherwise LLVM would put this arithmetic off, past the barrier and the next loads.
        return Registers(sums.name, [self._lane.optimization_barrier(total) for total in totals])
