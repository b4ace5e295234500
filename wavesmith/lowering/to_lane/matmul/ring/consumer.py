"""The consumer waves. Each unpacks its rows out of a stage while its earlier warpgroup MMAs still run."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from mlir import ir

from wavesmith.formats.unpack.operands import INTEGERS, bytes_of
from wavesmith.formats.unpack.pieces import are_bf16_pairs
from wavesmith.formats.unpack.program import Program
from wavesmith.ir.graph.types import COPY_BYTES
from wavesmith.ir.lane.value import F32, I32, Value
from wavesmith.lowering.to_lane.matmul.ring.bf16_pairs import PairedChunk
from wavesmith.lowering.to_lane.matmul.ring.multi_row_blocks import staged_rows
from wavesmith.lowering.to_lane.matmul.ring.stages import StagedWords, skew, weights_in
from wavesmith.lowering.to_lane.matmul.tile import MatmulWork
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.lowering.to_lane.unpack.places import Walk
from wavesmith.lowering.to_lane.unpack.weights import Chunk, PackedChunk
from wavesmith.planning.attention.layouts import PANEL_BYTES
from wavesmith.planning.matmul.ring_tile import RingTile
from wavesmith.targets.instruction import ranks

_MANY_TOKENS = 64


class Consumer:
    """Multiplies one tile. Its sums are ordered by weight, and then by step of rows."""

    def __init__(self, work: MatmulWork, tile: RingTile, program: Program | None) -> None:
        self.work, self.program, self.lane, self.tile = work, program, work.lane, tile
        lane, matrix = self.lane, self.tile.matrix
        self._part = lane.lookup(ranks(matrix.weights.by_lane("k")), lane.id).named("part")
        own = lane.lookup(ranks(matrix.weights.by_lane(matrix.weight_axis)), lane.id)
        self.slot = (lane.wave * (matrix.rows // matrix.rows_per_lane) + own).named("slot")

    def zeros(self) -> list[Value]:
        tile = self.tile
        type = I32 if tile.matrix.operand in INTEGERS and not tile.promotes else F32
        return [self.lane.constant(0, type.times(tile.accumulators))] * (tile.weights.count * tile.row_steps)

    def multiply(
        self,
        rows: Sequence[Sequence[Chunk]],
        slice: int,
        stage: Address,
        sums: Sequence[Value],
        started: Callable[[int], None],
    ) -> list[Value]:
        """Issues a slice's MMAs. `started` is called after each batch, with how many batches may go on running."""
        tile, sums, per_step = self.tile, list(sums), self.tile.matrix.rows_per_lane
        # If an iteration is a single batch, the next would overwrite the operands of MMAs that are still running.
        running = min(1, len(sums) * tile.iteration_k // tile.panel_k - 1)
        for panel in range(tile.panels):
            b = stage.plus(panel * tile.panel_bytes)
            activations = [] if tile.is_async else self._activations(b)
            for step, total in enumerate(sums):
                a = self._operands(rows[step * per_step :][:per_step], slice * tile.plan.tile_k + panel * tile.panel_k)
                if tile.is_async:
                    sums[step] = self.start(a, b, total)
                    started(running)
                else:
                    sums[step] = self._multiplied(a.entries(), activations, total)
        return sums

    def staged_rows(self, stage: Address, iteration_in_row: Value) -> list[list[Chunk]]:
        """Returns each row's chunks in a stage, one for each span of the iteration."""
        tile, rows = self.tile, []
        if self.program is None:
            return staged_rows(tile, self.work, stage, self.slot * tile.rows_per_lane, self._part)
        for which in range(tile.weights.count):
            own = (
                weights_in(tile, stage, which)
                .at(self.slot, tile.pitch)
                .plus(skew(tile, iteration_in_row), tile.skew_step)
            )
            for row in range(tile.rows_per_lane):
                start = own.plus(row * tile.plan.tile_n // tile.rows_per_lane * tile.pitch)
                spans = range(0, tile.iteration_bytes, tile.weights.span_bytes)
                words = (
                    StagedWords(self.program.windows, start, first, self._part, codebook=self.work.codebook)
                    for first in spans
                )
                rows.append([self._paired(PackedChunk(self.lane, self.program, each)) for each in words])
        return [list(row) for row in rows]

    def loaded_rows(self, iteration_in_row: Value) -> list[list[Chunk]]:
        """Loads each row's chunks straight from memory. While one warpgroup waits for them, the others' MMAs run."""
        assert self.program is not None
        tile, work, chunking = self.tile, self.work, self.program.chunking
        walk = Walk(self.lane, chunking, work.k, tile.iteration_k // chunking.size)
        firsts = range(0, walk.per_iteration, chunking.count)
        places = [walk.place(iteration_in_row, first, self._part, guarded=walk.is_ragged) for first in firsts]
        rows = work.rows(self.slot * tile.rows_per_lane, tile.rows_per_lane)
        return [
            [self._paired(weights.unpack(weights.load(row, place), row, place)) for place in places]
            for weights, row in rows
        ]

    def _paired(self, chunk: Chunk) -> Chunk:
        """Codes that still have their bias are scaled in bf16, and so are a codebook's levels of that type."""
        if isinstance(chunk, PackedChunk) and are_bf16_pairs(chunk.program, self.tile.matrix.operand):
            return PairedChunk(chunk.lane, chunk.program, chunk.words)
        return chunk

    def _operands(self, rows: Sequence[Sequence[Chunk]], first_k: int) -> Value:
        matrix, words = self.tile.matrix, []
        size = self.tile.weights.span * matrix.k_per_lane // matrix.k
        per_lane = matrix.k_per_lane
        for step in range(first_k // matrix.k, (first_k + self.tile.panel_k) // matrix.k):
            span, element = divmod(step * per_lane, size)
            values = [row[span].values(element, per_lane, matrix.operand) for row in rows]
            words += [values[row][k // 2] for row, k in matrix.weight_sources[::2]]
        return self.lane.vector(words)

    def start(self, a: Value, b: Address, total: Value | None) -> Value:
        """Starts the MMAs of a panel. With no `total`, they sum from zero."""
        matrix = self.tile.matrix
        steps = ir.DenseI32ArrayAttr.get(list(range(0, PANEL_BYTES, bytes_of(matrix.operand, matrix.k))))
        attributes = {"form": matrix.name, "steps": steps, "panel": self.tile.panel_bytes, "transposed": 0}
        type = (I32 if matrix.operand in INTEGERS else F32).times(self.tile.accumulators)
        operands = [a, b.pointer, total] if total else [a, b.pointer]
        return self.lane.effect("lane.warpgroup_mma", type, *operands, **attributes).named("sums")

    def _activations(self, panel: Address) -> list[list[Value]]:
        """Reads a panel as the operands of a wave's MMAs: for each step of tokens, the lane's words along k."""
        lane, tokens = self.lane, self.tile.matrix.tokens
        token, at_once = lane.id % tokens, lane.wave_size // tokens
        pieces = ((lane.id // tokens + first) ^ token for first in range(0, PANEL_BYTES // COPY_BYTES, at_once))
        starts = [panel.plus(token * PANEL_BYTES + piece * COPY_BYTES) for piece in pieces]
        return [
            [
                word
                for start in starts
                for word in lane.effect("lane.load_matrices", I32.times(4), start.plus(first).pointer).entries()
            ]
            for first in range(0, self.tile.panel_bytes, tokens * PANEL_BYTES)
        ]

    def _multiplied(self, weights: Sequence[Value], activations: Sequence[Sequence[Value]], total: Value) -> Value:
        lane, matrix, entries = self.lane, self.tile.instruction, total.entries()
        size, a, b = matrix.accumulator.elements, matrix.weights.elements // 2, matrix.activations.elements // 2
        sums = [lane.vector(entries[first : first + size]) for first in range(0, len(entries), size)]
        for step in range(len(weights) // a):
            own = weights[step * a :][:a]
            sums = [
                lane.mma(matrix, own, words[step * b :][:b], each)
                for words, each in zip(activations, sums, strict=True)
            ]
        return lane.vector([entry for each in sums for entry in each.entries()]).named("sums")

    def finish(self, sums: Sequence[Value]) -> None:
        lane, matrix, layout = self.lane, self.tile.matrix, self.tile.matrix.accumulator
        entries = [each.entries() for each in sums]
        # Without this barrier, every result's address is computed before the first tile and held through all of them.
        own = lane.effect("lane.optimization_barrier_i32", I32, lane.lookup(layout.by_lane(matrix.token_axis), lane.id))
        places = zip(layout.by_element(matrix.weight_axis), layout.by_element(matrix.token_axis), strict=True)
        by_token: dict[int, list[int]] = {}
        for entry, (_, token) in sorted(enumerate(places), key=lambda each: each[1]):
            for step in range(self.tile.plan.tile_m // matrix.tokens):
                by_token.setdefault(step * matrix.tokens + token, []).append(step * layout.elements + entry)
        results = {token: [each[at] for each in entries for at in by_token[token]] for token in sorted(by_token)}
        work, first = self.work, self.slot * self.tile.rows_per_lane
        if work.tile_m < _MANY_TOKENS:
            return work.finish_tokens(own, first, results)
        # A branch around each token's store would take longer than the store.
        whole, ragged = lane.either(work.first_token + work.tile_m <= work.tokens)
        with whole:
            replace(work, has_all_tokens=True).finish_tokens(own, first, results)
        with ragged:
            return work.finish_tokens(own, first, results)
