"""ALiBi in a ring: one more step of the MMA with K adds the slope times each key's place in its tile.

A warpgroup MMA cannot start from other registers than its own accumulators, and to fill those would cost as much as
to add to the scores. So the slope, in three parts of bf16, meets a table in LDS that has each place three times.
"""

from __future__ import annotations

from mlir import ir

from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import F32, I32, Value
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.attention.steps import Steps
from wavesmith.lowering.to_lane.memory import WIDEST, Address
from wavesmith.planning.attention.layouts import PANEL_BYTES, PIECE_BYTES, SWIZZLED_ROWS
from wavesmith.planning.attention.ring import RAMP_OPERAND, RingTile

_UPPER_HALF = 0xFFFF0000


def _table(lane: Lane, tile: RingTile) -> Address:
    return Address(lane, lane.shared(tile.ramp_bytes, "ramp", alignment=SWIZZLED_ROWS * PANEL_BYTES), WIDEST)


def write_table(lane: Lane, tile: RingTile) -> None:
    """A thread writes each row. The barrier that follows the mbarriers' setup orders this too."""
    table, row, zero = _table(lane, tile), lane.thread, lane.constant(0)
    with lane.when(row < tile.plan.tile_n):
        place = row.to(F32).bitcast(I32) >> 16
        for piece, words in enumerate(([place | place << 16, zero, zero, zero], [place, zero, zero, zero])):
            table.at(row, PANEL_BYTES).at(row % SWIZZLED_ROWS ^ piece, PIECE_BYTES).write(words)
        lane.emit("lane.proxy_fence", [])


def start_ramp(steps: Steps, tile: RingTile, slopes: list[Value]) -> Value:
    """Starts the MMA for the slopes of a lane's queries, and returns its sums, which are still in flight."""
    lane, words = steps.lane, []
    for slope in slopes:
        parts = []
        for _ in range(3):
            parts.append((slope.bitcast(I32) & _UPPER_HALF).bitcast(F32))
            slope -= parts[-1]
        # The other lanes of a query meet the table's zeros.
        words.append(numbers.truncated(lane, [*parts, slope.like(0)]))
    matrix = next(each for each in lane.target.warpgroup_matrices if each.operand == RAMP_OPERAND)
    type, given = F32.times(matrix.rows * tile.plan.tile_n // lane.wave_size), lane.vector(steps.operand(words))
    attributes = {"form": matrix.name, "panel": tile.ramp_bytes, "steps": ir.DenseI32ArrayAttr.get([0])}
    return lane.effect("lane.warpgroup_mma", type, given, _table(lane, tile).pointer, transposed=0, **attributes)
