"""Prefill on codes that are read in place, and whose scales change along k."""

from __future__ import annotations

import itertools
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

from wavesmith.formats.unpack.operands import INTEGERS
from wavesmith.ir.lane.value import F32, I32, Value
from wavesmith.ir.tile.program import TileOp
from wavesmith.lowering.to_lane.emitter import Iteration, Registers, Stage
from wavesmith.lowering.to_lane.matmul.prefill import PrefillEmitter, Sums, table
from wavesmith.lowering.to_lane.matmul.tile import MatmulWork
from wavesmith.lowering.to_lane.unpack.scales import load_exponents, load_scale, scale_from
from wavesmith.lowering.to_lane.unpack.weights import Chunk
from wavesmith.planning.matmul.prefill_tile import PrefillTile
from wavesmith.planning.matmul.scaling import LONG_GROUP


def prefill_emitter(work: MatmulWork, tile: PrefillTile) -> PrefillEmitter:
    if tile.scaling and tile.scaling.by_mma:
        return _Exponents(work, tile)
    return (_LongGroups if tile.rescaled_k else PrefillEmitter)(work, tile)


class _Weights(NamedTuple):
    chunks: Sequence[Sequence[Chunk]]
    scales: Sequence[Sequence[Sequence[Value]]]
    """For each of `_scaled_elements` and each row, the words of its scale."""


class _ScalesApart(PrefillEmitter):
    """Loads the weights' scales beside their codes, once for each that a lane needs."""

    def __init__(self, work: MatmulWork, tile: PrefillTile) -> None:
        super().__init__(work, tile)
        assert work.scales is not None
        self._scales, self._of_weights = work.scales, work.scales.scaling.weights
        self._sharing = tile.rows_per_lane if self._of_weights.rows % tile.rows_per_lane == 0 else 1

    @property
    @abstractmethod
    def _scaled_elements(self) -> Sequence[Value | int]:
        """The elements of an iteration whose scales the lane needs."""

    def load(self, op: TileOp, source: str, index: Iteration) -> Registers:
        loaded = super().load(op, source, index)
        if source == "activations":
            return loaded
        elements = (self.walk.element(self._iteration(op, index), each) for each in self._scaled_elements)
        load = load_exponents if self._scales.scaling.by_mma else load_scale
        pairs = itertools.product(elements, self.rows[:: self._sharing])
        scales = [word for at, (_, row) in pairs for word in load(self.lane, self._of_weights, row, at)]
        return Registers(loaded.name, [*loaded.values, *scales])

    def unpack(self, op: TileOp, stored: Registers, index: Iteration) -> Any:
        size = len(self._of_weights.sources)
        codes = len(stored.values) - len(self._scaled_elements) * len(self.rows) // self._sharing * size
        scales = [each for each in table(stored.values[codes:], max(1, size)) for _ in range(self._sharing)]
        chunks = super().unpack(op, Registers(stored.name, stored.values[:codes]), index)
        return _Weights(chunks, table(scales, len(self.rows)))


class _Exponents(_ScalesApart):
    """The MMA takes each scale as it is stored, out of a word of four."""

    @property
    def _word_k(self) -> int:
        """The elements from one of a lane's words of scales to its next."""
        return max(LONG_GROUP, self.tile.step * self.tile.sharers)

    @property
    def _scaled_elements(self) -> Sequence[Value | int]:
        tile, own = self.tile, self.tile.scaled_element(self.part) // LONG_GROUP * LONG_GROUP
        return [own + first for first in range(0, tile.iteration_k, self._word_k)]

    def mma(self, op: TileOp, weights: Any, activations: Stage, sums: Registers) -> Registers:
        tile, slice, totals = self.tile, self._slice(op), self._table(sums)
        own = tile.scaled_element(self.part) % LONG_GROUP
        for first in range(0, tile.lane_k, tile.step):
            number, within = divmod((slice * tile.lane_k + first) * tile.sharers, self._word_k)
            exponents = (word >> (own + within) // self._of_weights.group * 8 for (word,) in weights.scales[number])
            rows = list(zip(self._words(weights.chunks, slice, first), exponents, strict=True))
            self._scaled_step(rows, first, activations.address, totals)
        return Registers(sums.name, list(itertools.chain(*totals)))


class _LongGroups(_ScalesApart):
    """A chain of MMAs sums a scale group from zero, and one FMA for each result adds that to the totals."""

    @property
    def _scaled_elements(self) -> Sequence[Value | int]:
        return range(0, self.tile.iteration_k * bool(self._of_weights.group), self._scales.scaling.group)

    def mma(self, op: TileOp, weights: Any, activations: Stage, sums: Registers) -> Registers:
        tile, stage, totals, together = self.tile, activations.address, self._table(sums), self.matrix.rows_per_lane
        slice, part = divmod(self._slice(op), tile.token_parts)
        zero = self.lane.constant(0, (I32 if tile.operand in INTEGERS else F32).times(len(self._row_of)))
        for group, first in enumerate(range(0, tile.lane_k, tile.rescaled_k)):
            steps = range(first, first + tile.rescaled_k, tile.step)
            words = [self._words(weights.chunks, slice, at) for at in steps]
            rows = table([list(itertools.chain(*row)) for row in zip(*words, strict=True)], together)
            number = (slice * tile.plan.tile_k + first * tile.sharers) // self._scales.scaling.group
            loaded = weights.scales[number] if weights.scales else []
            by_row = [scale_from(self.lane, self._of_weights, each) for each in loaded]
            for token_step, own in enumerate(self._part_of(totals, part)):
                x = [word for at in steps for word in self.staging.operands(stage, token_step, at, 0)]
                by_token = self.staging.scales.of_sums(stage, token_step, group) if tile.groups else []
                for step, total in enumerate(own):
                    (dots,) = self._steps(rows[step], x, [zero])
                    own[step] = self._added(total, dots, by_token, by_row[step * together :])
        return Registers(sums.name, list(itertools.chain(*totals)))

    def _part_of(self, totals: Sums, part: int) -> Sums:
        count = len(totals) // self.tile.token_parts
        return totals[part * count : (part + 1) * count]

    def _added(self, total: Value, dots: Value, by_token: Sequence[Value], by_row: Sequence[Value]) -> Value:
        """A transposed MMA gives a lane other rows than it supplies, but all of them have the scale of that one."""
        entries = []
        for each, dot, token, row in zip(total.entries(), dots.entries(), self._token_of, self._row_of, strict=True):
            factors = [*by_token[token:][:1], *by_row[row % self.matrix.rows_per_lane :][:1]]
            entries.append(self._scales.add_group(each, dot, factors))
        if not self.tile.plan.interleaved:
            entries = [self.lane.optimization_barrier(each) for each in entries]
        return self.lane.vector(entries).named("sums")
