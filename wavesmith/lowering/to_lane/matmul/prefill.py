"""Matmul for many tokens (GEMM), on MFMA, WMMA or mma instructions. `PrefillTile` says how the work is divided."""

from __future__ import annotations

import dataclasses
import functools
import itertools
from collections.abc import Sequence
from typing import TypeVar

from wavesmith.formats.unpack.operands import INTEGERS, PER_WORD
from wavesmith.ir.lane.ops import Scaled
from wavesmith.ir.lane.value import F32, I32, Type, Value
from wavesmith.ir.tile.program import TileOp
from wavesmith.lowering.interleaving.matmul_loop import MatmulRequest
from wavesmith.lowering.to_lane import numbers, subnormals
from wavesmith.lowering.to_lane.emitter import Emitter, Iteration, Registers, Segment, Stage
from wavesmith.lowering.to_lane.matmul.l2_prefetch import touch_activations
from wavesmith.lowering.to_lane.matmul.lds_staging import ActivationStaging
from wavesmith.lowering.to_lane.matmul.sums_staging import SumsStaging
from wavesmith.lowering.to_lane.matmul.tile import MatmulWork
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.lowering.to_lane.unpack.expressions import pick
from wavesmith.lowering.to_lane.unpack.places import Place
from wavesmith.lowering.to_lane.unpack.weights import Chunk
from wavesmith.planning.matmul.prefill_tile import PrefillTile
from wavesmith.targets.instruction import ranks

T = TypeVar("T")
Sums = list[list[Value]]
"""A wave's accumulators, by step of tokens and by step of rows."""


class PrefillEmitter(Emitter):
    """Lowers prefill's tile ops. A lane's rows are consecutive, so that its results for a token lie side by side."""

    def __init__(self, work: MatmulWork, tile: PrefillTile) -> None:
        lane, matrix, plan = work.lane, tile.matrix, tile.plan
        self.lane, self.work, self.tile, self.matrix = lane, work, tile, matrix
        lane_row = lane.lookup(matrix.supplied_ranks, lane.id)
        self._along_m, rest = lane.wave % plan.waves_along_m, lane.wave // plan.waves_along_m
        self._along_k, along_n = rest % plan.waves_along_k, rest // plan.waves_along_k
        summed = lane.lookup(ranks(matrix.accumulator.by_lane(matrix.weight_axis)), lane.id)
        self.first_row = along_n * tile.wave_rows + summed * tile.summed_rows
        self.first_token, first_part = self._along_m * tile.wave_tokens, self._along_k * plan.lanes_per_row
        self.part = (first_part + lane.lookup(tile.parts, lane.id)).named("part")
        self.rows = work.rows(along_n * tile.wave_rows + lane_row * tile.rows_per_lane, tile.rows_per_lane)
        self.row_steps = len(self.rows) // matrix.rows_per_lane
        self.walk = work.walk(tile.chunks_per_iteration * tile.sharers, streamed=plan.has_uneven_parts)
        self.staging = ActivationStaging(work, tile, self.walk, self.first_token, first_part)
        self._spacing = tile.halves_per_sum if plan.accumulate == "f16" else 1
        is_whole = tile.operand in INTEGERS and not (tile.rescales or tile.rescaled_k)
        self.accumulator = Type("i32" if is_whole else plan.accumulate, matrix.accumulator.elements * self._spacing)
        # These give the lane's row and token that each element of an accumulator belongs to.
        self._row_of = ranks(matrix.accumulator.by_element(matrix.weight_axis))
        self._token_of = ranks(matrix.accumulator.by_element(matrix.token_axis))

    @property
    def iterations(self) -> Value:
        return self.work.iterations if self.tile.plan.has_uneven_parts else self.lane.constant(self.walk.iterations)

    def segments(self, depth: int) -> list[Segment]:
        (whole,), plan = super().segments(depth), self.tile.plan
        if not plan.interleaved:
            return [whole]
        lead = self.tile.read_ahead(self.lane.target.rates, len(self.work.weights))
        request = MatmulRequest(lead, plan.bursts, self.tile.holds_weights or None)
        return [dataclasses.replace(whole, attributes=request.attributes, is_reordered=True)]

    def _iteration(self, op: TileOp, index: Iteration) -> Value:
        """Returns the iteration that an op works on. Past the end, the last one is loaded again and not used."""
        if not (ahead := op.number("ahead")):
            return index.number
        return (index.number + ahead).at_most(self.iterations - 1).named("next_iteration")

    def _places(self, iteration: Value) -> list[Place]:
        walk, guarded = self.walk, self.walk.is_ragged
        firsts = range(0, walk.per_iteration, self.tile.sharers)
        return [walk.place(iteration, first, self.part, guarded=guarded) for first in firsts]

    def _table(self, sums: Registers) -> Sums:
        return table(sums.values, self.row_steps)

    def _slice(self, op: TileOp) -> int:
        return range(self.tile.stagings).index(op.number("slice"))

    def initial(self, op: TileOp) -> Registers:
        if op.get("name") == "gain":
            return Registers("gain", [self.lane.constant(subnormals.FULL_GAIN, F32)] * len(self.rows))
        return Registers("sums", [self.lane.constant(0, self.accumulator)] * (self.tile.token_steps * self.row_steps))

    def load(self, op: TileOp, source: str, index: Iteration) -> Registers:
        iteration = self._iteration(op, index)
        if source == "activations":
            return Registers("activations", self.staging.load(iteration, self._slice(op)))
        pairs = itertools.product(self._places(iteration), self.rows)
        return Registers("packed", [word for place, (weights, row) in pairs for word in weights.load(row, place)])

    def touch(self, op: TileOp, source: str) -> Registers:
        return Registers("touched", touch_activations(self.work, self.tile))

    def discard(self, op: TileOp, words: Registers) -> None:
        for word in words.values:
            self.lane.optimization_barrier(word.bitcast(F32))

    def copy(self, op: TileOp, source: str, index: Iteration, to: Stage) -> None:
        assert op.route == self.tile.route
        self.staging.copy(self._iteration(op, index), self._slice(op), to.address)

    def write(self, op: TileOp, value: Registers, to: Stage) -> None:
        if to.name == "activations":
            self.staging.write(value.values, to.address)
            return
        row = (self._along_k * self.tile.plan.waves_along_m + self._along_m) * self.matrix.tokens + self._lane_token
        sums = self._by_token(self._table(value)[op.number("slice")])
        SumsStaging(self.work, self.tile).write(to.address, row, self.first_row, sums)

    def unpack(self, op: TileOp, stored: Registers, index: Iteration) -> list[list[Chunk]]:
        """Returns the unpacked chunks, by their place in the iteration and then by row."""
        pairs = list(itertools.product(self._places(index.number), self.rows))
        size = len(stored.values) // len(pairs)
        chunks = [
            weights.unpack(stored.values[at * size : (at + 1) * size], row, place)
            for at, (place, (weights, row)) in enumerate(pairs)
        ]
        return table(chunks, len(self.rows))

    def amplify(
        self, op: TileOp, chunks: Sequence[Sequence[Chunk]], state: Registers, given: Registers
    ) -> tuple[list[list[Chunk]], Registers, Registers]:
        """Gives each row the gain that all its weights so far allow. If a gain falls, the row's sums are rescaled."""
        sums, gains = self._table(state), given.values
        lane, tile = self.lane, self.tile
        sharers = [1 << bit for bit, step in enumerate(self.matrix.weights.lane) if step[0] == "k"]
        allowed = []
        for gain, own in zip(gains, zip(*chunks, strict=True), strict=True):
            bounds = (subnormals.square_bound(lane, chunk, tile.chunking.size, tile.piece) for chunk in own)
            square = lane.combine(functools.reduce(Value.__add__, bounds), sharers, Value.__add__)
            allowed.append(gain.apply("minnumf", subnormals.gain_for(square)))
        pairs = list(zip(allowed, gains, strict=True))

        def rescaled() -> list[Value]:
            ratios = [new * subnormals.inverse(old) for new, old in pairs]
            return [step for steps in sums for step in self._by_rows(steps, ratios)]

        has_fallen = functools.reduce(Value.__or__, (new < old for new, old in pairs))
        kept = Registers(state.name, lane.seldom(has_fallen, rescaled, state.values, state.name))
        amplified = [[subnormals.with_gain(lane, *each) for each in zip(row, allowed, strict=True)] for row in chunks]
        return amplified, kept, Registers(given.name, allowed)

    def scale(self, op: TileOp, sums: Registers, by: Registers) -> Registers:
        factors = [subnormals.inverse(each) if op.flag("inverse") else each for each in by.values]
        return Registers(sums.name, [step for steps in self._table(sums) for step in self._by_rows(steps, factors)])

    def _by_rows(self, steps: Sequence[Value], factors: Sequence[Value]) -> list[Value]:
        """Multiplies each entry of the accumulators of one step of tokens by the factor of its row."""
        return [
            self.lane.vector([entry * own[row] for entry, row in zip(step.entries(), self._row_of, strict=True)])
            for step, own in zip(steps, table(factors, self.matrix.rows_per_lane), strict=True)
        ]

    def mma(self, op: TileOp, chunks: Sequence[Sequence[Chunk]], activations: Stage, sums: Registers) -> Registers:
        self._multiply(chunks, self._slice(op), activations.address, steps := self._table(sums))
        return Registers(sums.name, list(itertools.chain(*steps)))

    def _multiply(self, chunks: Sequence[Sequence[Chunk]], index: int, stage: Address, sums: Sums) -> None:
        tile, operand = self.tile, self.tile.operand
        for first in range(0, tile.lane_k, tile.step):
            which, element = divmod(index * tile.lane_k + first, tile.chunking.size)
            if self.matrix.scaled:
                self._scaled_step(self._with_exponents(chunks, index, first), first, stage, sums)
                continue
            if tile.rescales:
                words = [chunk.operands(element, tile.step, operand) for chunk in chunks[which]]
                self._rescaled_step(words, chunks[which], element, first, stage, sums)
                continue
            words = self._words(chunks, index, first)
            for part, shared in enumerate(self._trade(words) if tile.swaps else [words]):
                for token_step in range(tile.token_steps):
                    x = self.staging.operands(stage, token_step, first, part)
                    sums[token_step] = self._steps(shared, x, sums[token_step])

    def _words(self, chunks: Sequence[Sequence[Chunk]], index: int, first: int) -> list[list[Value]]:
        """Returns each row's operands for the step from element `first` of a slice."""
        tile, start = self.tile, index * self.tile.lane_k + first
        pieces = [divmod(start + at, tile.chunking.size) for at in range(0, tile.step, tile.piece)]
        return [
            [word for which, element in pieces for word in chunks[which][row].values(element, tile.piece, tile.operand)]
            for row in range(len(self.rows))
        ]

    def _trade(self, words: Sequence[Sequence[Value]]) -> list[list[list[Value]]]:
        """Gives all lanes the words of the wave's lower half, and then those of its upper half."""
        forms = (f"{half}_{self.matrix.repeat_distance}" for half in ("lower", "upper"))
        return [[[self.lane.exchange(word, form) for word in row] for row in words] for form in forms]

    def _steps(self, words: Sequence[Sequence[Value]], x: Sequence[Value], sums: Sequence[Value]) -> list[Value]:
        """Issues the MMAs of every row against one step of tokens."""
        matrix, per_word = self.matrix, PER_WORD[self.tile.operand]
        size = matrix.k_per_lane // per_word
        sums = list(sums)
        for first in range(0, len(x), size):
            for step, rows in enumerate(table(words, matrix.rows_per_lane)):
                weights = [rows[row][first + k // per_word] for row, k in matrix.weight_sources[::per_word]]
                sums[step] = self.lane.mma(matrix, weights, x[first : first + size], sums[step]).named("sums")
        return sums

    def _with_exponents(self, chunks: Sequence[Sequence[Chunk]], index: int, first: int) -> list[Scaled]:
        """Returns each row's operands for a step, and the scale that this lane gives for it."""
        lane, tile, size, rows = self.lane, self.tile, self.tile.chunking.lane_group_size, list[Scaled]()
        places = [divmod(index * tile.lane_k + first + at, tile.chunking.size) for at in range(0, tile.step, size)]
        for row in range(len(self.rows)):
            own = [(chunks[which][row], element) for which, element in places]
            words = [word for chunk, element in own for word in chunk.operands(element, size, tile.operand)]
            scales = [chunk.scale(element) or lane.constant(1, F32) for chunk, element in own]
            rows.append((words, numbers.exponent(pick(scales, self.part % len(scales)))))
        return rows

    def _scaled_step(self, rows: Sequence[Scaled], first: int, stage: Address, sums: Sums) -> None:
        """Multiplies a scale group for each lane of a row, by an MMA that applies the scales itself."""
        lane, tile = self.lane, self.tile
        for token_step, totals in enumerate(sums):
            x = (
                self.staging.operands(stage, token_step, first, 0),
                self.staging.scales.exponent(stage, token_step, first // tile.step),
            )
            totals[:] = (
                lane.scaled_mma(self.matrix, row, x, total) for row, total in zip(rows, totals[:], strict=True)
            )

    def _rescaled_step(
        self, words: list[list[Value]], chunks: Sequence[Chunk], element: int, first: int, stage: Address, sums: Sums
    ) -> None:
        """Multiplies one scale group and rescales its sums. The weights' scales are computed once for all tokens."""
        lane, tile, group = self.lane, self.tile, first // self.tile.step
        factors = table([(chunk.scale(element), chunk.offset(element)) for chunk in chunks], self.matrix.rows_per_lane)
        zero = lane.constant(0, (I32 if tile.operand in INTEGERS else F32).times(len(self._row_of)))
        for token_step in range(tile.token_steps):
            x = self.staging.operands(stage, token_step, first, 0)
            x_scales = self.staging.scales.of_sums(stage, token_step, group)
            x_sums = self.staging.scales.of_sums(stage, token_step, group, sums=True) if tile.has_offset else []
            for step, dots in enumerate(self._steps(words, x, [zero] * self.row_steps)):
                totals = sums[token_step][step].entries()
                for entry, dot in enumerate(dots.entries()):
                    (scale, offset), token = factors[step][self._row_of[entry]], self._token_of[entry]
                    dot = dot.to(F32, signed=True)
                    total = (dot * scale if scale else dot).fma(x_scales[token], totals[entry])
                    totals[entry] = lane.optimization_barrier(offset.fma(x_sums[token], total) if offset else total)
                sums[token_step][step] = lane.vector(totals).named("sums")
            lane.sched_barrier()

    @property
    def _lane_token(self) -> Value:
        return self.lane.lookup(self.matrix.accumulator.by_lane(self.matrix.token_axis), self.lane.id)

    def _by_token(self, steps: Sequence[Value]) -> dict[int, list[Value]]:
        """Sorts the accumulators of a step of tokens: by distance from the lane's first token, its rows' sums."""
        results = {}
        for token, offset in enumerate(sorted(set(self.matrix.accumulator.by_element(self.matrix.token_axis)))):
            entries = sorted((row, entry) for entry, row in enumerate(self._row_of) if self._token_of[entry] == token)
            results[offset] = [
                step.entries()[entry * self._spacing].to(F32, signed=True)
                for of_weight in table(steps, len(steps) // len(self.work.weights))
                for together in table(entries, self.matrix.rows_per_lane)
                for step in of_weight
                for _, entry in together
            ]
        return results

    def store(self, op: TileOp, value: Registers | Stage, item: object) -> None:
        work = self.work
        if isinstance(value, Stage):
            SumsStaging(work, self.tile).store(value.address, range(self.tile.token_steps).index(op.number("slice")))
            return
        own, results = self.first_token + self._lane_token, {}
        for token_step, steps in enumerate(self._table(value)):
            for offset, values in self._by_token(steps).items():
                place = token_step * self.matrix.tokens + offset
                inverse = work.activations.layout.gain and work.activations.inverse_gain(work.token(own + place))
                results[place] = [value * inverse for value in values] if inverse else values
        work.finish_tokens(own, self.first_row, results)


def table(items: Sequence[T], width: int) -> list[list[T]]:
    return [list(items[first : first + width]) for first in range(0, len(items), width)]
