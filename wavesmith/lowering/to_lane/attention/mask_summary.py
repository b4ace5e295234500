"""The launch that reads a mask once for all heads, and leaves the flags of each of its blocks in scratch."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from wavesmith.ir.graph.types import Shape
from wavesmith.ir.lane.value import I64, Value
from wavesmith.lowering.to_lane.attention.masks import ADDS, SHOWS, MaskReader
from wavesmith.lowering.to_lane.kernel import Buffer, Kernel, Lowered
from wavesmith.lowering.to_lane.memory import WIDEST, Address
from wavesmith.planning.attention.view import Attention, AttentionPlan
from wavesmith.runtime import expression
from wavesmith.runtime.expression import Expression
from wavesmith.runtime.views import Array

_ROWS = (32, 16)


def mask_shape(attention: Attention) -> Shape:
    """Returns the mask's sequences, heads, queries and keys."""
    assert attention.types.mask is not None
    return (1, 1, *attention.types.mask.shape)[-4:]


@dataclass(frozen=True)
class MaskSummary:
    """A block is some rows by `tile_n` columns, of all the heads that share their keys. Its flags take a word."""

    attention: Attention
    plan: AttentionPlan

    @staticmethod
    def of(attention: Attention, plan: AttentionPlan) -> MaskSummary | None:
        """Where a tile of queries has only a few rows of the mask, its workgroup reads those itself."""
        if not attention.types.mask or attention.types.indices or attention.has_few_queries:
            return None
        return None if mask_shape(attention)[1:3] == (1, 1) else MaskSummary(attention, plan)

    @property
    def rows(self) -> int:
        return next((rows for rows in _ROWS if self.plan.tile_m % (rows * self.attention.sharing) == 0), _ROWS[-1])

    @property
    def heads(self) -> int:
        """The mask's heads in one block."""
        return 1 if mask_shape(self.attention)[1] == 1 else self.attention.sharing

    @property
    def _blocks(self) -> Expression:
        sequences, heads, rows, columns = mask_shape(self.attention)
        down, across = expression.ceildiv(rows, self.rows), expression.ceildiv(columns, self.plan.tile_n)
        return expression.mul(sequences, int(heads) // self.heads, down, across)

    @property
    def buffer(self) -> Buffer:
        size = expression.mul(self._blocks, 4)
        return Buffer(f"{self.attention.launch.name}.mask_flags", (), 4, is_scratch=True, size=size)

    def _extents(self, kernel: Kernel) -> list[Value]:
        sizes = zip(mask_shape(self.attention), (1, self.heads, self.rows, self.plan.tile_n), strict=True)
        return [(kernel.size(size) + (step - 1)) // step for size, step in sizes]

    def flags(self, kernel: Kernel, *block: Value) -> Value:
        """Loads the flags of the block with this sequence, group and place, or of the nearest that there is."""
        number = kernel.lane.constant(0, I64)
        for coordinate, extent in zip(block, self._extents(kernel), strict=True):
            number = number * extent.to(I64) + coordinate.at_most(extent - 1).to(I64)
        return kernel.start(self.buffer).at(number, 4).read(4)[0].named("flags")

    def of_causal_mask(self, sequences: int, heads: int, rows: int, columns: int) -> Array:
        """Returns what the kernel would leave for a causal mask of this shape."""
        (top, bottom), (left, right) = (
            (starts := np.arange(0, size, step), np.minimum(starts + step, size) - 1)
            for size, step in ((rows, self.rows), (columns, self.plan.tile_n))
        )
        flags = SHOWS * (left <= bottom[:, None] + columns - rows) | ADDS * (right > top[:, None] + columns - rows)
        return np.tile(flags.astype(np.int32), (sequences * heads // self.heads, 1))

    def lower(self, mask: Buffer) -> Lowered:
        """Builds the kernel, in which each wave reads one block."""
        launch, target = self.attention.launch, self.attention.target
        waves = target.simds_per_cu
        kernel = Kernel(f"{launch.name}_mask", target, waves, [mask], [self.buffer], launch.function.guards)
        lane, block = kernel.lane, list[Value]()
        lane.launch_dependents_early()
        number = rest = (lane.workgroup * waves + lane.wave).named("block")
        for extent in reversed(self._extents(kernel)):
            block, rest = [rest % extent, *block], rest // extent
        with lane.when(rest < 1):
            flags = self._of_block(kernel, mask, *block)
            with lane.when(lane.id < 1):
                kernel.start(self.buffer).at(number.to(I64), 4).write([flags])
        return replace(kernel.finish(expression.ceildiv(self._blocks, waves)), prepares=True)

    def _of_block(
        self, kernel: Kernel, mask: Buffer, sequence: Value, group: Value, down: Value, across: Value
    ) -> Value:
        """A mask with heads is as large as the scores, so a block of it is left as soon as it has both flags."""
        lane, type, tile_n = kernel.lane, self.attention.types.mask, self.plan.tile_n
        assert type is not None
        _, heads, rows, columns = mask_shape(self.attention)
        reader, first = MaskReader(lane, type.element, kernel.size(columns)), across * tile_n
        length = WIDEST // reader.size
        in_row = tile_n // length
        pieces = in_row * (1 if rows == 1 else self.rows)

        def row_at(head: Value, piece: Value) -> Address:
            row = (down * self.rows + piece // in_row).at_most(kernel.size(rows) - 1)
            return kernel.row_at(mask, (sequence, group * self.heads + head, row)[4 - len(type.shape) :])

        def read(head: Value, rounds: int) -> Value:
            own = [(lane.id + round * lane.wave_size).at_most(pieces - 1) for round in range(rounds)]
            runs = [(row_at(head, piece), first + piece % in_row * length, 0) for piece in own]
            flags = reader.flags(reader.words(runs, length, first + tile_n <= reader.end))
            shows, adds = (lane.in_any_lane((flags & flag) > 0) for flag in (SHOWS, ADDS))
            return shows.select(flags.like(SHOWS), 0) | adds.select(flags.like(ADDS), 0)

        zero, rounds = lane.constant(0), math.ceil(pieces / lane.wave_size)
        if heads == 1:
            return read(zero, rounds)
        with lane.loop("head", self.heads, [read(zero, 1)], ["flags"]) as loop:
            (flags,) = loop.carry
            loop.carry = lane.seldom(
                flags < (SHOWS | ADDS), lambda: [flags | read(loop.index, rounds)], [flags], "flags"
            )
        return loop.results[0]
