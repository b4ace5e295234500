"""The lane code of arange, take_along_axis, reorder and concat."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from wavesmith.ir.graph.module import Tensor
from wavesmith.ir.graph.ops.indexing import ArangeOp
from wavesmith.ir.lane.value import Value

if TYPE_CHECKING:
    from wavesmith.lowering.to_lane.maps.elementwise import Elements


def counted(here: Elements, op: ArangeOp) -> list[Value]:
    if op.result.shape[op.axis] == 1:
        return [here.lane.constant(0)] * here.width
    if op.axis == -1:
        return [here.column + element for element in range(here.width)]
    return [here.coordinates()[op.axis + 1]] * here.width


def taken(here: Elements, x: Tensor, ids: Tensor, axis: int) -> list[Value]:
    shape, place, wanted = here.launch.types[x].shape, here.coordinates(), here.values(ids)
    last = here.launch.kernel.size(shape[axis]) - 1
    # Where a row has one id, a lane's elements lie side by side.
    piece = here.width if axis < len(place) and here.launch.types[ids].shape[-1] == 1 else 1
    values = []
    for first in range(0, here.width, piece):
        # Taken as unsigned, a negative id is past the end too.
        index = wanted[first].at_most(last).named("id")
        *row, column = (index if at == axis else each for at, each in enumerate([*place, here.column + first]))
        loaded = here.at(column, piece).load(x, here.row_at(x, row))
        values += [index.compare("==", wanted[first]).select(value, 0) for value in loaded]
    return values


def reordered(here: Elements, x: Tensor, w: Tensor, ids: Tensor | None = None, *, back: bool) -> list[Value]:
    k, row = int(here.launch.types[w].shape[-1]), here.address(x)
    order = here.launch.kernel.start(here.launch.buffers[w].parts[-1]).plus(4 * k * back)
    if ids is not None:
        # An id out of range takes the last expert's order. Its product is zero anyway.
        last = here.launch.kernel.size(here.launch.types[w].shape[0]) - 1
        order = order.at(here.id(ids).at_most(last).named("expert"), 8 * k)
    columns = order.at(here.column // here.width, 4 * here.width).read(4 * here.width)
    return [here.at(column.at_most(k - 1).named("source"), 1).load(x, row)[0] for column in columns]


def joined(here: Elements, parts: Sequence[Tensor], axis: int) -> list[Value]:
    place, lengths = here.coordinates(), [here.launch.types[part].shape[axis] for part in parts]

    def of_row(part: Tensor, index: Value) -> Sequence[Value]:
        return here.load(part, here.row_at(part, [*place[:axis], index, *place[axis + 1 :]]))

    def of_columns(part: Tensor, column: Value) -> Sequence[Value]:
        return here.at(column, piece).load(part, here.row_at(part, place))

    if axis < len(place):
        return _from_parts(here, parts, lengths, place[axis], 1, of_row)
    piece = math.gcd(here.width, *(length if isinstance(length, int) else 1 for length in lengths))
    columns = (here.column + first for first in range(0, here.width, piece))
    return [value for column in columns for value in _from_parts(here, parts, lengths, column, piece, of_columns)]


def _from_parts(
    here: Elements,
    parts: Sequence[Tensor],
    lengths: Sequence[int | str],
    index: Value,
    count: int,
    load: Callable[[Tensor, Value], Sequence[Value]],
) -> list[Value]:
    """Loads `count` entries from the part that has `index`. The others are read at their ends, which stay in cache."""
    values: list[Value] = []
    for part, length in zip(parts, map(here.launch.kernel.size, lengths), strict=True):
        own = load(part, index.at_most(length - count))
        values = [(index < 0).select(old, new) for old, new in zip(values, own, strict=True)] if values else list(own)
        index -= length
    return values
