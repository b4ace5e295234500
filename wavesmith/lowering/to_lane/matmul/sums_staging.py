"""Passes a tile's sums through LDS, a step of tokens at a time, so that they are stored in whole cache lines."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from wavesmith.ir.lane.value import F32, I32, Value
from wavesmith.lowering.to_lane.matmul.tile import READ_AHEAD, MatmulWork
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.planning.matmul.prefill_tile import PrefillTile

Number = TypeVar("Number", int, Value)


@dataclass(frozen=True)
class SumsStaging:
    """A stage has a row of f32 for each wave along k and each token of the step, with the weights side by side."""

    work: MatmulWork
    tile: PrefillTile

    def write(self, stage: Address, row: Value, column: Value, sums: Mapping[int, Sequence[Value]]) -> None:
        """Writes a lane's sums from a row and a column of the stage on. The keys are distances from that row."""
        tile, count = self.tile, self.tile.summed_rows
        start = stage.plus(row * tile.plan.sums_pitch + column * 4, 4 * count)
        for distance, values in sums.items():
            for weight, first in enumerate(range(0, len(values), count)):
                place = start.plus(distance * tile.plan.sums_pitch + 4 * weight * tile.plan.tile_n)
                place.write([value.bitcast(I32) for value in values[first : first + count]])

    def store(self, stage: Address, step: int) -> None:
        """Adds the sums of the waves along k, in their order, and sends them through the epilogue."""
        tile, plan, width = self.tile, self.tile.plan, self.tile.stored_width
        per_token = plan.tile_n // width
        row, column = self.work.thread // per_token, self.work.thread % per_token * width
        start, results = stage.plus(row * plan.sums_pitch + column * 4, 4 * width), {}
        distances = range(0, tile.step_tokens, tile.threads // per_token)
        # A step is too short to hide a load, so it starts those of the next steps too.
        ahead = math.ceil(READ_AHEAD / (width * len(distances)))
        for later, distance in itertools.product(range(tile.token_steps)[step : step + 1 + ahead], distances):
            self.work.read_ahead(self._token(row) + self._offset(later, distance), column, width)
        for distance in distances:
            parts = [
                self._read(start.plus((distance + part * tile.step_tokens) * plan.sums_pitch))
                for part in range(plan.waves_along_k)
            ]
            totals = [functools.reduce(Value.__add__, terms) for terms in zip(*parts, strict=True)]
            results[self._offset(step, distance)] = totals
        self.work.finish_tokens(self._token(row), column, results)

    def _offset(self, step: int, distance: int) -> int:
        return self._token(distance) + step * self.tile.matrix.tokens

    def _read(self, row: Address) -> list[Value]:
        starts = (row.plus(4 * weight * self.tile.plan.tile_n) for weight in range(len(self.work.weights)))
        return [word.bitcast(F32) for start in starts for word in start.read(4 * self.tile.stored_width)]

    def _token(self, row: Number) -> Number:
        """Returns the token of a row of the first step."""
        return row // self.tile.matrix.tokens * self.tile.wave_tokens + row % self.tile.matrix.tokens
