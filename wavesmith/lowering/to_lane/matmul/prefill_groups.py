"""Prefill on codes whose scales change along k, but only after many MMAs."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any, NamedTuple

from wavesmith.formats.unpack.operands import INTEGERS
from wavesmith.ir.lane.value import F32, I32, Value
from wavesmith.ir.tile.program import TileOp
from wavesmith.lowering.to_lane.emitter import Iteration, Registers, Stage
from wavesmith.lowering.to_lane.matmul.prefill import PrefillEmitter, Sums, table
from wavesmith.lowering.to_lane.matmul.tile import MatmulWork
from wavesmith.lowering.to_lane.unpack.scales import load_scale, scale_from
from wavesmith.lowering.to_lane.unpack.weights import Chunk
from wavesmith.planning.matmul.prefill_tile import PrefillTile


class _Weights(NamedTuple):
    chunks: Sequence[Sequence[Chunk]]
    scales: Sequence[Sequence[Value]]
    """Each row's scale in each group of the iteration. There are none if they do not change along k."""


class LongGroupsEmitter(PrefillEmitter):
    """A chain of MMAs sums a scale group from zero, and one FMA for each result adds that to the totals."""

    def __init__(self, work: MatmulWork, tile: PrefillTile) -> None:
        super().__init__(work, tile)
        assert work.scales is not None
        self._scales, self._of_weights = work.scales, work.scales.scaling.weights
        self._firsts = range(0, tile.iteration_k * bool(self._of_weights.group), work.scales.scaling.group)
        self._sharing = tile.rows_per_lane if work.scales.scaling.is_shared_by(tile.rows_per_lane) else 1
        self._scaled_rows = self.rows[:: self._sharing]

    def load(self, op: TileOp, source: str, index: Iteration) -> Registers:
        loaded = super().load(op, source, index)
        if source == "activations":
            return loaded
        elements = (self.walk.element(self._iteration(op, index), first) for first in self._firsts)
        pairs = itertools.product(elements, self._scaled_rows)
        scales = [word for at, (_, row) in pairs for word in load_scale(self.lane, self._of_weights, row, at)]
        return Registers(loaded.name, [*loaded.values, *scales])

    def unpack(self, op: TileOp, stored: Registers, index: Iteration) -> Any:
        each = len(self._of_weights.sources)
        codes = len(stored.values) - len(self._firsts) * len(self._scaled_rows) * each
        scales = [scale_from(self.lane, self._of_weights, own) for own in table(stored.values[codes:], max(1, each))]
        chunks = super().unpack(op, Registers(stored.name, stored.values[:codes]), index)
        return _Weights(chunks, table([each for each in scales for _ in range(self._sharing)], len(self.rows)))

    def mma(self, op: TileOp, weights: Any, activations: Stage, sums: Registers) -> Registers:
        tile, stage, totals = self.tile, activations.address, self._table(sums)
        slice, part = divmod(self._slice(op), tile.token_parts)
        zero = self.lane.constant(0, (I32 if tile.operand in INTEGERS else F32).times(len(self._row_of)))
        for group, first in enumerate(range(0, tile.lane_k, tile.rescaled_k)):
            steps = range(first, first + tile.rescaled_k, tile.step)
            words = [self._words(weights.chunks, slice, at) for at in steps]
            rows = table([list(itertools.chain(*row)) for row in zip(*words, strict=True)], self.matrix.rows_per_lane)
            number = (slice * tile.plan.tile_k + first * tile.sharers) // self._scales.scaling.group
            by_row = table(weights.scales[number], self.matrix.rows_per_lane) if weights.scales else [[]] * len(rows)
            for token_step, own in enumerate(self._part_of(totals, part)):
                x = [word for at in steps for word in self.staging.operands(stage, token_step, at, 0)]
                by_token = self.staging.scales(stage, token_step, group) if tile.groups else []
                for step, total in enumerate(own):
                    (dots,) = self._steps(rows[step], x, [zero])
                    own[step] = self._added(total, dots, by_token, by_row[step])
        return Registers(sums.name, list(itertools.chain(*totals)))

    def _part_of(self, totals: Sums, part: int) -> Sums:
        count = len(totals) // self.tile.token_parts
        return totals[part * count : (part + 1) * count]

    def _added(self, total: Value, dots: Value, by_token: Sequence[Value], by_row: Sequence[Value]) -> Value:
        """A transposed MMA gives a lane other rows than it supplies, but all of them have the scale of that one."""
        entries = []
        for each, dot, token, row in zip(total.entries(), dots.entries(), self._token_of, self._row_of, strict=True):
            factors = [*by_token[token : token + 1], *by_row[row % self.matrix.rows_per_lane :][:1]]
            entries.append(self._scales.add_group(each, dot, factors))
        if not self.tile.plan.interleaved:
            entries = [self.lane.optimization_barrier(each) for each in entries]
        return self.lane.vector(entries).named("sums")
