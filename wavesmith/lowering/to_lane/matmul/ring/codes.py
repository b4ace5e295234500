"""The ring for 8-bit codes on both sides. They are the operands as they lie in LDS, so nothing is unpacked."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from wavesmith.ir.graph.types import COPY_BYTES
from wavesmith.ir.lane.value import F32, I32, Value
from wavesmith.ir.tile.program import TileOp
from wavesmith.lowering.to_lane.emitter import Iteration, Registers, Stage
from wavesmith.lowering.to_lane.matmul.code_scales import CodeScales
from wavesmith.lowering.to_lane.matmul.ring.emitter import RingEmitter
from wavesmith.lowering.to_lane.matmul.ring.stages import weights_in
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.lowering.to_lane.unpack.scales import load_scale, scale_from
from wavesmith.planning.attention.layouts import PANEL_BYTES, SWIZZLED_ROWS
from wavesmith.targets.instruction import ranks


@dataclass(frozen=True)
class _Weights:
    """An iteration's weights."""

    stage: Address
    scales: Sequence[Sequence[Value]]
    """For each panel, the scale of each of the lane's rows. There are none if they do not change along k."""
    token_scales: Address | None = None


class CodesEmitter(RingEmitter):
    """A batch is the MMAs of one panel and one step of rows. If the tile promotes, each sums from zero."""

    @property
    def _scales(self) -> CodeScales:
        assert self._work.scales is not None
        return self._work.scales

    def copy(self, op: TileOp, source: str, index: Iteration, to: Stage, mbarrier: Stage | None = None) -> None:
        if source == "scales":
            self._producer.copy_scales(self._in_row(index), self._slice(op), to.address)
        else:
            super().copy(op, source, index, to, mbarrier)

    def load(self, op: TileOp, source: Stage | str, index: Iteration) -> Any:
        assert isinstance(source, Stage)
        tile, work, scales = self._tile, self._work, self._scales.scaling.weights
        rows = [row for _, row in work.rows(self._consumer.slot * tile.rows_per_lane, tile.rows_per_lane)]
        if self._scales.scaling.is_shared_by(tile.rows_per_lane):
            rows = [rows[at - at % tile.rows_per_lane] for at in range(len(rows))]
        firsts = range(0, tile.iteration_k * bool(scales.group), tile.panel_k)
        elements = ((self._in_row(index) * tile.iteration_k + first).at_most(work.k - 1) for first in firsts)
        by_panel = [[load_scale(work.lane, scales, row, element) for row in rows] for element in elements]
        return _Weights(source.address, [[scale_from(work.lane, scales, each) for each in own] for own in by_panel])

    def attach(self, op: TileOp, weights: _Weights, scales: Stage) -> _Weights:
        return replace(weights, token_scales=scales.address)

    def mma(self, op: TileOp, weights: Any, activations: Stage, sums: Registers) -> Registers:
        multiply = self._promoting if self._tile.promotes else self._accumulating
        first = self._slice(op) * self._tile.panels
        return Registers(sums.name, multiply(weights, first, activations.address, list(sums.values)))

    def _accumulating(self, weights: _Weights, first: int, stage: Address, totals: list[Value]) -> list[Value]:
        tile = self._tile
        # If an iteration is a single batch, the next would overwrite the operands of MMAs that are still running.
        running = min(1, len(totals) * tile.panels * tile.plan.unroll - 1)
        for panel, step in itertools.product(range(tile.panels), range(len(totals))):
            a, b = self._operands(weights.stage, first + panel, step), stage.plus(panel * tile.panel_bytes)
            totals[step] = self._consumer.start(a, b, totals[step])
            self._synchronization.mma_issued(running)
        return totals

    def _promoting(self, weights: _Weights, first: int, stage: Address, totals: list[Value]) -> list[Value]:
        tile, lane = self._tile, self._work.lane
        together = tile.summed_panels
        chains = list(itertools.product(range(0, tile.panels, together), range(len(totals))))
        operands = functools.cache(lambda panel, step: self._operands(weights.stage, first + panel, step))
        for (start, step), following in zip(chains, [*chains[1:], None], strict=True):
            dots = None
            for panel in range(start, start + together):
                dots = self._consumer.start(operands(panel, step), stage.plus(panel * tile.panel_bytes), dots)
            assert dots is not None
            by_row = weights.scales[first + start][step * tile.matrix.rows_per_lane :] if weights.scales else []
            scales = weights.token_scales and weights.token_scales.plus(4 * start * tile.plan.tile_m)
            dots = lane.effect("lane.warpgroup_result", dots.type, dots, pending=0)
            if following:
                operands(*following)
            terms = zip(totals[step].entries(), dots.entries(), self._factors(by_row, scales), strict=True)
            totals[step] = lane.vector([self._scales.add_group(*each) for each in terms]).named("sums")
        return totals

    def _operands(self, stage: Address, panel: int, step: int) -> Value:
        """Reads a batch's weights. Each 8 lanes address a quarter of an MMA's: 16 bytes of each of 8 slots' row."""
        tile, lane = self._tile, self._work.lane
        which, step = divmod(step, tile.row_steps)
        slots, per_lane = tile.plan.tile_n // tile.rows_per_lane, tile.matrix.rows_per_lane
        own, quarter = lane.id % SWIZZLED_ROWS, lane.id // SWIZZLED_ROWS
        row = quarter % per_lane * slots + lane.wave * SWIZZLED_ROWS + own
        start = weights_in(tile, stage, which).plus((panel * tile.plan.tile_n + step * per_lane * slots) * PANEL_BYTES)
        pieces = (quarter // per_lane + first ^ own for first in range(0, PANEL_BYTES // COPY_BYTES, 2))
        places = (start.plus(row * PANEL_BYTES + piece * COPY_BYTES) for piece in pieces)
        loads = [lane.effect("lane.load_matrices", I32.times(4), place.pointer) for place in places]
        return lane.vector([word for load in loads for word in load.entries()])

    def _factors(self, by_row: Sequence[Value], token_scales: Address | None) -> Iterator[list[Value]]:
        """Yields the factors of each of a batch's sums. Scales are read as they are needed."""
        lane, matrix, layout = self._work.lane, self._tile.matrix, self._tile.matrix.accumulator
        rows, tokens = (ranks(layout.by_element(axis)) for axis in (matrix.weight_axis, matrix.token_axis))
        own, size = lane.lookup(layout.by_lane(matrix.token_axis), lane.id), 4 * len(set(tokens))
        for first in range(0, self._tile.plan.tile_m, matrix.tokens):
            words = token_scales.plus(own * 4, size).plus(4 * first).read(size) if token_scales else []
            by_token = [scale_from(lane, self._scales.scaling.activations, [word]) for word in words]
            for row, token in zip(rows, tokens, strict=True):
                yield [*by_token[token:][:1], *by_row[row:][:1]]

    def fixup(self, op: TileOp, sums: Registers, item: object) -> Registers:
        return super().fixup(op, _as_floats(sums), item)

    def store(self, op: TileOp, sums: Registers, item: object) -> None:
        # The scales are read ahead of the stores' guards, and an idle work item has no token to read them for.
        with self._work.lane.when(self._work.has_work):
            super().store(op, _as_floats(sums), item)


def _as_floats(sums: Registers) -> Registers:
    return Registers(sums.name, [each.to(F32.times(each.type.length), signed=True) for each in sums.values])
