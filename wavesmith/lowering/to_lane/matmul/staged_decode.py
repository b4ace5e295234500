"""Decode with the activations in LDS, and with the next iteration's weights always in flight."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from wavesmith.formats.unpack.costs import QUAD
from wavesmith.ir.lane.ops import distances_within
from wavesmith.ir.lane.value import F32, Value
from wavesmith.ir.tile.program import TileOp
from wavesmith.lowering.to_lane.emitter import Iteration, Registers, Segment, Stage
from wavesmith.lowering.to_lane.matmul.decode import ActivationGroup, DotEmitter, multiply
from wavesmith.lowering.to_lane.matmul.decode_staging import DecodeStaging, Piece
from wavesmith.lowering.to_lane.matmul.expert_sum import ChoiceSum
from wavesmith.lowering.to_lane.matmul.row_norm import RowNorm
from wavesmith.lowering.to_lane.matmul.tile import MatmulWork
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.lowering.to_lane.unpack.places import Place
from wavesmith.lowering.to_lane.unpack.weights import Chunk
from wavesmith.planning.matmul.decode_slice import DecodeSlice

_LAST = "last"
# DPP shifts within rows of this many lanes.
_DPP_ROW = 16


class StagedDecodeEmitter(DotEmitter):
    def __init__(self, work: MatmulWork, slice: DecodeSlice, norm: RowNorm | None, choices: ChoiceSum | None) -> None:
        super().__init__(work, slice.plan, choices, QUAD if slice.stage.quads else 1)
        self._staging = DecodeStaging(work, slice, self._walk, norm)
        self._firsts = range(0, self._walk.per_iteration, slice.plan.lanes_per_row)
        self._loaded = Registers("packed", [])
        for token in range(slice.plan.tile_m):
            work.read_ahead(work.lane.constant(token), self._first_row, slice.plan.rows_per_lane(work.lane.wave_size))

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
        if self._lane.target.has("sched_barrier_whole"):
            # The assembler would start on the activations first, and so hold these loads back until those arrive.
            self._lane.sched_barrier(whole=True)
        return self._loaded

    def write(self, op: TileOp, loaded: Sequence[Piece] | Registers, to: Stage) -> None:
        if isinstance(loaded, Registers):
            return super().write(op, loaded, to)
        return self._staging.write(loaded, self._staging.own_part(to.address))

    def unpack(self, op: TileOp, stored: Registers, index: Iteration) -> Registers:
        return stored

    def dot(self, op: TileOp, stored: Registers, activations: Stage, index: Iteration, sums: Registers) -> Registers:
        rows, walk, totals, words = self._rows, self._walk, list(sums.values), iter(stored.values)
        size = len(stored.values) // (len(self._firsts) * len(rows))
        left = walk.chunks - (walk.iterations - 1) * walk.per_iteration
        stage = self._staging.own_part(activations.address)
        for start, place in zip(self._firsts, self._places(index.number), strict=True):
            if index.segment.name == _LAST and walk.splits == 1 and start >= left:
                break
            chunks = [weights.unpack(list(itertools.islice(words, size)), row, place) for weights, row in rows]
            for first in self._groups:
                self._multiply(chunks, stage, index.number, self._member + start, first, totals)
        # Otherwise LLVM would put this arithmetic off, past the barrier and the next loads.
        return Registers(sums.name, [self._lane.optimization_barrier(total) for total in totals])

    def _multiply(
        self, chunks: Sequence[Chunk], stage: Address, iteration: Value, place: Value, first: int, totals: list[Value]
    ) -> None:
        """Adds one scale group of each row's chunk, times each token, to the totals."""
        for token in range(self._plan.tile_m):
            words = self._staging.words(stage, iteration, self._lane.constant(token), place, first)
            group = ActivationGroup(first, words, *self._staging.entry(stage, iteration, token, place, first))
            for at, chunk in enumerate(chunks, token * len(chunks)):
                totals[at] = multiply(self._work, chunk, group, totals[at])


class QuadDecodeEmitter(StagedDecodeEmitter):
    """The lanes of a quad have different rows at one place along k. Each reads one of four tokens for them all."""

    def _multiply(
        self, chunks: Sequence[Chunk], stage: Address, iteration: Value, place: Value, first: int, totals: list[Value]
    ) -> None:
        lane, operand, size = self._lane, self._work.operand, self._groups.step
        # Packed instructions would wait for the MMAs.
        lane.keep_scalar()
        factors = [self._factors(chunk, first) for chunk in chunks]
        for quad in range(0, self._plan.tile_m, QUAD):
            tokens = range(quad, min(quad + QUAD, self._plan.tile_m))
            words = self._staging.words(stage, iteration, lane.thread % QUAD % len(tokens) + quad, place, first)
            entries = [self._staging.entry(stage, iteration, token, place, first) for token in tokens]
            for row, (chunk, (scale, offset)) in enumerate(zip(chunks, factors, strict=True)):
                dots = lane.quad_dots(operand, chunk.operands(first, size, operand), words)
                for token, dot, (total, x_scale) in zip(tokens, dots, entries, strict=False):
                    at = token * len(chunks) + row
                    part = dot.to(F32, signed=True).named("dot")
                    part = part * scale if x_scale else part.fma(scale, totals[at])
                    part = total.to(F32, signed=True).fma(offset, part) if offset else part
                    totals[at] = part.fma(x_scale, totals[at]) if x_scale else part

    def _factors(self, chunk: Chunk, first: int) -> tuple[Value, Value | None]:
        """Returns the scale and the offset of the operands as they are, so with their bias in the offset."""
        scale, offset = chunk.scale(first) or self._lane.constant(1, F32), chunk.offset(first)
        if bias := self._work.weights[0].bias:
            offset = scale.fma(scale.like(bias), offset) if offset else scale * bias
        return scale, offset

    def reduce(self, op: TileOp, sums: Registers) -> Registers:
        lane, totals = self._lane, list(sums.values)
        for distance in (QUAD * each for each in distances_within(self._plan.lanes_per_row)):
            if distance < _DPP_ROW:
                totals = [total + lane.exchange(total, f"below_{distance}") for total in totals]
            else:
                totals = [total + lane.across(total, distance) for total in totals]
        return Registers(sums.name, totals)
