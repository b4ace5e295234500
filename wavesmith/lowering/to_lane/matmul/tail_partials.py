"""The partials of a split tail: the f32 sums of each part of its tiles, and the kernel that adds them in order."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass

from wavesmith.ir.lane.value import Value
from wavesmith.ir.tile.program import Schedule
from wavesmith.lowering.to_lane.kernel import Buffer, Kernel, Lowered
from wavesmith.lowering.to_lane.maps.elementwise import Elementwise
from wavesmith.lowering.to_lane.matmul.partials import Partials
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.lowering.to_lane.tile_scheduler import TileScheduler
from wavesmith.runtime import expression
from wavesmith.runtime.expression import Expression


@dataclass(frozen=True)
class TailPartials(Partials):
    """The scratch has a tile for each workgroup of one round, however many tokens there are."""

    schedule: Schedule
    tile_m: int
    tile_n: int

    @property
    def round(self) -> int:
        assert self.schedule.workgroups is not None
        return self.schedule.workgroups

    @property
    def buffer(self) -> Buffer:
        launch = self.matmul.launch
        row_bytes = len(launch.matmuls) * 4 * self.tile_n
        return Buffer(f"{launch.name}.parts", (self.round * self.tile_m,), row_bytes, is_scratch=True)

    def combine(self, kernel: Kernel, epilogue: Elementwise, scheduler: TileScheduler, tiles: Expression) -> Lowered:
        """Builds the kernel that adds the partials of a split tail. A call that has no tail does not launch it."""
        lane, tail, width = kernel.lane, scheduler.tail, self.width
        per_row = self.tile_n // width
        per_tile = math.ceil(self.tile_m * per_row / kernel.threads)
        tile, item = lane.workgroup // per_tile, lane.workgroup % per_tile * kernel.threads + lane.thread
        row_tile, token_tile = scheduler.tile_at(tail.whole + tile)
        row = (token_tile * self.tile_m + item // per_row).named("row")
        column = (row_tile * self.tile_n + item % per_row * width).named("column")
        is_in_tile = item < self.tile_m * per_row
        with lane.when(is_in_tile & (row < kernel.rows(self.matmul.node.type.shape[:-1])) & (column < self.matmul.n)):
            parts = []
            for split in range(self.schedule.splits):
                part, exists = (tail.parts - 1).at_most(split) * tail.tiles + tile, tail.parts > split
                parts.append(self._terms(kernel, part, exists, row, column))
            sums = [functools.reduce(Value.__add__, terms) for terms in zip(*parts, strict=True)]
            self._finish(epilogue, row, column, sums)
        return kernel.finish(expression.mul(self._tail_tiles(tiles), per_tile))

    def _tail_tiles(self, tiles: Expression) -> Expression:
        """Restates `TileScheduler.tail` for the host, whose expressions have no remainder and no comparison."""
        rounds = expression.ceildiv(expression.sub(tiles, self.round - 1), self.round)
        rest = expression.sub(tiles, expression.mul(rounds, self.round))
        return expression.sub(rest, expression.mul(expression.sub(rest, self.round // 2), self.round))

    def _places(self, kernel: Kernel, part: Value, row: Value, column: Value, width: int) -> list[Address]:
        buffer = self.buffer
        partials = kernel.row(buffer, part * self.tile_m + row % self.tile_m, buffer.leading)
        firsts = range(0, buffer.row_bytes, 4 * self.tile_n)
        return [partials.plus(first).at(column % self.tile_n // width, 4 * width) for first in firsts]
