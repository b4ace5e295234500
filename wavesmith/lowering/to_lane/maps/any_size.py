"""A matmul whose N and K are run-time arguments. A lane walks along one row of each operand."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from wavesmith.ir.graph.module import Tensor
from wavesmith.ir.lane.value import F32, Value
from wavesmith.lowering.to_lane.unpack.rows import BlockRow
from wavesmith.lowering.to_lane.unpack.weights import declared_values

if TYPE_CHECKING:
    from wavesmith.lowering.to_lane.maps.elementwise import Elements

_MOST_AT_ONCE = 8


def dot_product(here: Elements, x: Tensor, w: Tensor, column: Value) -> Value:
    lane, place, of_x, of_w = here.lane, here.coordinates(), here.launch.types[x], here.launch.types[w]
    batch, format = place[:-1], of_w.format
    tokens = here.row_at(x, place[len(place) + 1 - len(of_x.shape) :])
    weights = here.row_at(w, [*batch[len(batch) + 2 - len(of_w.shape) :], column])
    # A row is whole blocks, so a step that divides one leaves no tail.
    step = math.gcd(format.block if format else 1, _MOST_AT_ONCE)

    def decoded(first: Value) -> Sequence[Value]:
        if not format:
            return here.at(first, step).load(w, weights)
        row = BlockRow(weights, lane.constant(0), format.block_bytes)
        return declared_values(lane, row.reader(), format, first, step, format.block)

    with lane.loop("k", here.launch.kernel.size(of_w.shape[-1]) // step, [lane.constant(0, F32)], ["total"]) as loop:
        (total,), first = loop.carry, loop.index * step
        for value, weight in zip(here.at(first, step).load(x, tokens), decoded(first), strict=True):
            total = value.fma(weight, total)
        loop.carry = [total]
    return loop.results[0]
