"""Matmul for many tokens, on matrix instructions. `PrefillTile` says how the work is divided."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import TypeVar

from wavesmith.ir.lane_value import F32, I32, Type, Value
from wavesmith.ir.plans import INTEGERS, PER_WORD
from wavesmith.ir.tiles import PrefillTile
from wavesmith.lowering import numbers
from wavesmith.lowering.memory import Address
from wavesmith.lowering.places import Place
from wavesmith.lowering.product import Product
from wavesmith.lowering.slices import Coming, Slices, regions
from wavesmith.lowering.weights import Chunk
from wavesmith.targets.instruction import ranks

T = TypeVar("T")
Sums = list[list[Value]]
"""A wave's accumulators, by step of tokens and by step of rows."""


def lower_prefill(product: Product, tile: PrefillTile, has_work: Value) -> None:
    lds = regions(product.lane, tile)
    with product.lane.when(has_work):
        _stream(_Wave(product, tile, lds))


def _stream(wave: _Wave) -> None:
    """While a slice is multiplied, the activations of those ahead and the next turn's weights are in flight."""
    lane, tile = wave.lane, wave.tile
    slices, zero = wave.slices, lane.constant(0)
    turns, ahead = wave.walk.turns, max(1, tile.plan.stages - 1)

    def later(turn: Value, count: int) -> Value:
        """Past the end, the last turn is loaded again and not used."""
        return (turn + count).at_most(turns - 1).named("next_turn") if count else turn

    def start(turn: Value, index: int) -> Coming:
        stage = slices.stage(turn * (tile.slices % tile.plan.stages) + index)
        return slices.start(later(turn, index // tile.slices), index % tile.slices, stage)

    weights = wave.load(zero)
    for index in range(ahead):
        slices.store(start(zero, index))
    slices.wait(ahead - 1)

    zeros = [lane.constant(0, wave.accumulator)] * (tile.token_steps * wave.row_steps)
    names = ["sums"] * len(zeros) + ["packed"] * len(weights)
    with lane.loop("turn", turns, zeros + weights, names) as loop:
        sums, weights = _table(loop.carry[: len(zeros)], wave.row_steps), loop.carry[len(zeros) :]
        chunks = wave.unpack(weights, loop.index)
        for index in range(tile.slices):
            coming = start(loop.index, index + ahead)
            if index == tile.slices - 1:
                weights = wave.load(later(loop.index, 1))
            lane.fence()
            wave.multiply(chunks, index, slices.stage(loop.index * (tile.slices % tile.plan.stages) + index), sums)
            lane.fence()
            if tile.plan.stages == 1:
                lane.barrier()
            slices.store(coming)
            slices.wait(ahead - 1)
        loop.carry = [*itertools.chain(*sums), *weights]
    if tile.plan.direct and not tile.fill_bytes:
        # The copies for turns past the end must land before this LDS is another workgroup's.
        slices.wait(0)
    wave.finish(_table(loop.results[: len(zeros)], wave.row_steps))


class _Wave:
    """A lane's rows of weights are consecutive, so that its results for a token lie side by side."""

    def __init__(self, product: Product, tile: PrefillTile, lds: Sequence[Value]) -> None:
        lane, matrix, plan = product.lane, tile.matrix, tile.plan
        self.lane, self.product, self.tile, self.matrix = lane, product, tile, matrix
        lane_row = lane.lookup(ranks(matrix.weights.by_lane(matrix.weight_axis)), lane.id)
        self.first_row = lane.wave // plan.waves_along_m * tile.wave_rows + lane_row * tile.rows_per_lane
        self.first_token = lane.wave % plan.waves_along_m * tile.wave_tokens
        self.part = lane.lookup(tile.parts, lane.id).named("part")
        self.rows = product.rows(self.first_row, tile.rows_per_lane)
        self.row_steps = len(self.rows) // matrix.rows_per_lane
        self.walk = product.walk(tile.chunks_per_turn * plan.lanes_per_row)
        self.slices = Slices(product, tile, self.walk, self.first_token, lds)
        self._spacing = tile.halves_per_sum if plan.accumulate == "f16" else 1
        self.accumulator = Type(plan.accumulate, matrix.accumulator.elements * self._spacing)
        # For each element of an accumulator, which of the lane's rows and tokens in that step it belongs to.
        self._row_of = ranks(matrix.accumulator.by_element(matrix.weight_axis))
        self._token_of = ranks(matrix.accumulator.by_element(matrix.token_axis))

    def _places(self, turn: Value) -> list[Place]:
        walk, guarded = self.walk, self.walk.is_ragged
        firsts = range(0, walk.per_turn, self.tile.plan.lanes_per_row)
        return [walk.place(turn, first, self.part, guarded=guarded) for first in firsts]

    def load(self, turn: Value) -> list[Value]:
        return [word for place in self._places(turn) for weights, row in self.rows for word in weights.load(row, place)]

    def unpack(self, loaded: Sequence[Value], turn: Value) -> list[list[Chunk]]:
        """By chunk of the turn, and by row."""
        pairs = list(itertools.product(self._places(turn), self.rows))
        size = len(loaded) // len(pairs)
        chunks = [
            weights.unpack(loaded[index * size : (index + 1) * size], row, place)
            for index, (place, (weights, row)) in enumerate(pairs)
        ]
        return _table(chunks, len(self.rows))

    def multiply(self, chunks: Sequence[Sequence[Chunk]], index: int, stage: Address, sums: Sums) -> None:
        tile, operand = self.tile, self.tile.operand
        for first in range(0, tile.lane_k, tile.step):
            which, element = divmod(index * tile.lane_k + first, tile.chunking.size)
            if self.matrix.scaled:
                self._scaled_step(chunks[which], element, first, stage, sums)
                continue
            if tile.rescales:
                words = [chunk.operands(element, tile.step, operand) for chunk in chunks[which]]
                self._rescaled_step(words, chunks[which], element, first, stage, sums)
                continue
            pieces = [
                divmod(index * tile.lane_k + first + at, tile.chunking.size) for at in range(0, tile.step, tile.piece)
            ]
            words = [
                [word for which, element in pieces for word in chunks[which][row].values(element, tile.piece, operand)]
                for row in range(len(self.rows))
            ]
            for part, shared in enumerate(self._trade(words) if tile.swaps else [words]):
                for token_step in range(tile.token_steps):
                    x = self.slices.operands(stage, token_step, first, part)
                    sums[token_step] = self._steps(shared, x, sums[token_step])

    def _trade(self, words: Sequence[Sequence[Value]]) -> list[list[list[Value]]]:
        """The words of the lower lanes in all lanes, then those of the upper ones."""
        forms = (f"{half}_{self.matrix.repeat_distance}" for half in ("lower", "upper"))
        return [[[self.lane.exchange(word, form) for word in row] for row in words] for form in forms]

    def _steps(self, words: Sequence[Sequence[Value]], x: Sequence[Value], sums: Sequence[Value]) -> list[Value]:
        """The matrix steps of every row against one step of tokens."""
        matrix, per_word = self.matrix, PER_WORD[self.tile.operand]
        size = matrix.k_per_lane // per_word
        sums = list(sums)
        for first in range(0, len(x), size):
            for step, rows in enumerate(_table(words, matrix.rows_per_lane)):
                weights = [rows[row][first + k // per_word] for row, k in matrix.weight_sources[::per_word]]
                sums[step] = self.lane.matrix(matrix, weights, x[first : first + size], sums[step]).named("sums")
        return sums

    def _scaled_step(self, chunks: Sequence[Chunk], element: int, first: int, stage: Address, sums: Sums) -> None:
        """A run from each lane, whose scales the instruction applies."""
        lane, tile = self.lane, self.tile
        scales = (numbers.exponent(chunk.scale(element) or lane.constant(1, F32)) for chunk in chunks)
        rows = [
            (chunk.operands(element, tile.step, tile.operand), scale)
            for chunk, scale in zip(chunks, scales, strict=True)
        ]
        for token_step, totals in enumerate(sums):
            x = (
                self.slices.operands(stage, token_step, first, 0),
                self.slices.exponent(stage, token_step, first // tile.step),
            )
            totals[:] = (
                lane.scaled_matrix(self.matrix, row, x, total) for row, total in zip(rows, totals[:], strict=True)
            )

    def _rescaled_step(
        self, words: list[list[Value]], chunks: Sequence[Chunk], element: int, first: int, stage: Address, sums: Sums
    ) -> None:
        """One run. The weights' scales are worked out once, outside the loop over tokens."""
        lane, tile, run = self.lane, self.tile, first // self.tile.step
        factors = _table([(chunk.scale(element), chunk.offset(element)) for chunk in chunks], self.matrix.rows_per_lane)
        zero = lane.constant(0, (I32 if tile.operand in INTEGERS else F32).times(len(self._row_of)))
        for token_step in range(tile.token_steps):
            x = self.slices.operands(stage, token_step, first, 0)
            x_scales = self.slices.scales(stage, token_step, run)
            x_sums = self.slices.scales(stage, token_step, run, sums=True) if tile.has_offset else []
            for step, dots in enumerate(self._steps(words, x, [zero] * self.row_steps)):
                totals = sums[token_step][step].entries()
                for entry, dot in enumerate(dots.entries()):
                    (scale, offset), token = factors[step][self._row_of[entry]], self._token_of[entry]
                    dot = dot.to(F32, signed=True)
                    total = (dot * scale if scale else dot).fma(x_scales[token], totals[entry])
                    totals[entry] = lane.settle(offset.fma(x_sums[token], total) if offset else total)
                sums[token_step][step] = lane.vector(totals).named("sums")
            lane.fence()

    def finish(self, sums: Sums) -> None:
        lane, matrix = self.lane, self.matrix
        own = self.first_token + lane.lookup(matrix.accumulator.by_lane(matrix.token_axis), lane.id)
        results = {}
        for token_step, steps in enumerate(sums):
            for token, offset in enumerate(sorted(set(matrix.accumulator.by_element(matrix.token_axis)))):
                entries = sorted(
                    (row, entry) for entry, row in enumerate(self._row_of) if self._token_of[entry] == token
                )
                values = [step.entries()[entry * self._spacing].to(F32) for step in steps for _, entry in entries]
                results[token_step * matrix.tokens + offset] = values
        self.product.finish_tokens(own, self.first_row, results)


def _table(items: Sequence[T], width: int) -> list[list[T]]:
    return [list(items[first : first + width]) for first in range(0, len(items), width)]
