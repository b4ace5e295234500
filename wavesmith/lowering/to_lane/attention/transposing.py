"""Makes V's operands out of rows that were loaded as K's are. In latent attention (MLA), they are K's very own.

A lane holds elements of one key, and must hold keys of one element. The scores of a query that is 1 at one element and
0 elsewhere are that element of every key, and they come out in the layout that the MMA with V takes. So the matrix unit
does the transposing, exactly and with no LDS.
"""

from __future__ import annotations

import functools

from wavesmith.formats.unpack.pieces import PIECE
from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import Value
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.attention.fused import Columns
from wavesmith.lowering.to_lane.attention.steps import Steps, Words
from wavesmith.planning.attention.tile import Tile
from wavesmith.targets.instruction import ranks

_ONE = {"f16": 0x3C00, "bf16": 0x3F80}


class Transposer:
    """Transposes a block of a lane's elements at a time. The lanes that share a key fill an MMA with theirs."""

    def __init__(self, lane: Lane, tile: Tile) -> None:
        self._lane, self._tile, self._matrix = lane, tile, tile.matrix
        self._steps = Steps(lane, tile.orders, 1, tile.matrix.rows_per_lane)
        self._size = tile.matrix.rows // tile.orders.k_parts

    def values(self, rows: Words) -> Words:
        """A block is transposed when it is first asked for."""
        block, steps = functools.cache(functools.partial(self._transposed, rows)), self._matrix.rows_per_lane
        return lambda step, key: block(self._tile.value_blocks[step // steps])[step % steps][key // 2]

    def columns(self, slice: Value) -> Columns:
        tile, each = self._tile, self._matrix.rows // self._tile.orders.parts

        def column(part: int, block: range, rank: int) -> int:
            sharer, element = divmod(part * each + rank, self._size)
            return tile.row_element(sharer, block[element])

        block, start = tile.value_blocks[0], tile.attention.latent_start or 0
        own = [column(part, block, 0) - column(0, block, 0) for part in ranks(tile.orders.line_of_lane)]
        slices = [tile.row_element(n * tile.orders.k_parts, 0) for n in range(tile.plan.slices)]
        offsets = [column(0, block, rank) - start for block in tile.value_blocks for rank in range(each)]
        return Columns(self._lane.lookup(own, self._lane.id) + self._lane.lookup(slices, slice), offsets, PIECE)

    def _transposed(self, keys: Words, block: range) -> list[list[Value]]:
        """Returns the operands of the MMAs with V that a block serves."""
        lane, operand, length = self._lane, self._matrix.operand, max(self._size, self._matrix.k_per_lane)
        skipped, zero = block[0] % length, lane.constant(0)
        picks = [[*[zero] * (skipped // 2), *own, *[zero] * (length // 2)][: length // 2] for own in self._identity()]
        found = self._steps.scores(picks, lambda step, at: keys(step, block[0] - skipped + at), self._tile.plan.tile_n)
        # Nothing is left to round, so bf16 takes the upper halves as they are.
        truncates = operand == "bf16" and not lane.target.converts_bf16
        words = [numbers.truncated(lane, own) if truncates else numbers.narrow(lane, own, operand) for own in found]
        return [list(own) for own in self._steps.traded(words)]

    def _identity(self) -> list[list[Value]]:
        """Returns the words of a lane's rows. Their order gives each lane neighbouring elements of the result."""
        lane, matrix, orders, one = self._lane, self._matrix, self._tile.orders, _ONE[self._matrix.operand]
        lines = [
            step + first + line
            for first in sorted(set(orders.line_of_lane))
            for step in range(0, matrix.rows, matrix.tokens)
            for line in orders.lines_of_elements
        ]
        rows, sharers = matrix.weights.by_lane(matrix.weight_axis), ranks(matrix.weights.by_lane("k"))
        identity = []
        for offset in sorted(set(matrix.weights.by_element(matrix.weight_axis))):
            places = [
                lines.index(row + offset) - sharer * self._size for row, sharer in zip(rows, sharers, strict=True)
            ]
            picked = lane.lookup(places, lane.id).named("picked")
            word = picked.like(one) << (picked & 1) * 16
            identity.append([(picked >> 1).compare("==", n).select(word, 0) for n in range(self._size // 2)])
        return identity
