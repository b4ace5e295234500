"""Split-K partials: each workgroup stores f32 sums for its part of k, and a second kernel adds them in order."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wavesmith.ir.lane.value import F32, I1, I32, I64, Value
from wavesmith.lowering.to_lane.kernel import Buffer, Kernel, Lowered
from wavesmith.lowering.to_lane.maps.elementwise import Elementwise
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.planning.matmul.view import Matmul
from wavesmith.runtime import expression

_WIDE = 4
_AT_ONCE = 8
SplitsAt = Callable[[Value, Value], Value]
"""Takes a row and a column, and counts their splits, which under stream-K differ from tile to tile."""


@dataclass(frozen=True)
class Partials(ABC):
    """Scratch for the f32 sums of the parts of k, wherever those lie in it."""

    matmul: Matmul

    @abstractmethod
    def _places(self, kernel: Kernel, part: Value, row: Value, column: Value, width: int) -> list[Address]:
        """Returns where a part has its sums for each weight."""

    @property
    def width(self) -> int:
        """The neighbouring results that a lane of the second kernel takes."""
        return math.gcd(self.matmul.n, _WIDE)

    def leave(self, kernel: Kernel, part: Value, row: Value, column: Value, sums: Sequence[Sequence[Value]]) -> None:
        for place, values in zip(self._places(kernel, part, row, column, len(sums[0])), sums, strict=True):
            place.write([value.bitcast(I32) for value in values])

    def _terms(self, kernel: Kernel, part: Value, exists: Value, row: Value, column: Value) -> list[Value]:
        """Loads a part's sums. In place of one that the tile lacks, another is read again and counts as zeros."""
        places = self._places(kernel, part, row, column, self.width)
        return [exists.select(word, 0).bitcast(F32) for place in places for word in place.read(4 * self.width)]

    def _finish(self, epilogue: Elementwise, row: Value, column: Value, sums: Sequence[Value]) -> None:
        by_weight = [sums[first : first + self.width] for first in range(0, len(sums), self.width)]
        epilogue.compute(row, column, self.width, by_weight)


@dataclass(frozen=True)
class SplitKPartials(Partials):
    """The scratch holds, for each row of the result, each split's sums for each weight."""

    splits: int

    @property
    def buffer(self) -> Buffer:
        launch = self.matmul.launch
        size = self.splits * len(launch.matmuls) * 4 * self.matmul.n
        return Buffer(f"{launch.name}.parts", self.matmul.node.type.shape[:-1], size, is_scratch=True)

    def combine(self, kernel: Kernel, epilogue: Elementwise, splits_at: SplitsAt | None) -> Lowered:
        """Builds the kernel that adds the partials. Only it runs the epilogue, so a bias is added once."""
        lane, leading, width = kernel.lane, self.buffer.leading, self.width
        lane.launch_dependents_early()
        per_row, at_once = self.matmul.n // width, max(n for n in range(1, _AT_ONCE + 1) if self.splits % n == 0)
        item = (lane.workgroup * kernel.threads + lane.thread).named("item")
        row, column = (item // per_row).named("row"), (item % per_row * width).named("column")
        zeros = [lane.constant(0, F32)] * (width * len(self.matmul.launch.matmuls))
        with lane.when(row < kernel.rows(leading)):
            with lane.loop("iteration", self.splits // at_once, zeros, ["total"] * len(zeros)) as loop:
                for step in range(at_once):
                    split, exists = loop.index * at_once + step, lane.constant(1, I1)
                    if splits_at:
                        exists, split = split < splits_at(row, column), split.at_most(splits_at(row, column) - 1)
                    terms = self._terms(kernel, split, exists, row, column)
                    loop.carry = [total + term for total, term in zip(loop.carry, terms, strict=True)]
            self._finish(epilogue, row, column, loop.results)
        return kernel.finish(expression.ceildiv(expression.mul(*leading, per_row), kernel.threads))

    def _places(self, kernel: Kernel, part: Value, row: Value, column: Value, width: int) -> list[Address]:
        buffer, size = self.buffer, self.buffer.row_bytes // self.splits
        partials = kernel.row(buffer, row, buffer.leading).plus(part.to(I64) * size, size)
        return [partials.plus(first).at(column // width, 4 * width) for first in range(0, size, 4 * self.matmul.n)]
