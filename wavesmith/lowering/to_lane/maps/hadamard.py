"""The fast Walsh-Hadamard transform: butterflies within a lane, and then between the lanes of a wave."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wavesmith.ir.graph.module import Tensor
from wavesmith.ir.lane.ops import distances_within
from wavesmith.ir.lane.value import F32, Value

if TYPE_CHECKING:
    from wavesmith.lowering.to_lane.maps.elementwise import Elements


def transformed(here: Elements, x: Tensor, size: int, group: int) -> list[Value]:
    """Transforms blocks of `size` elements, of which a wave holds `group`. Their other parts come from memory."""
    values = list(here.values(x)) if size == group else _summed_groups(here, x, size, group)
    for half in distances_within(min(group, here.width)):
        values = [values[at ^ half] - own if at & half else own + values[at ^ half] for at, own in enumerate(values)]
    for distance in distances_within(max(1, group // here.width)):
        sign = _sign((here.column // (here.width * distance)) & 1)
        values = [own.fma(sign, here.lane.across(own, distance)) for own in values]
    return [value * size**-0.5 for value in values]


def _summed_groups(here: Elements, x: Tensor, size: int, group: int) -> list[Value]:
    """Applies the matrix of order `size / group` across the groups of a block, for this lane's place in its group."""
    lane, row, own = here.lane, here.address(x), here.column % size // group
    with lane.loop("group", size // group, [lane.constant(0, F32)] * here.width, ["total"] * here.width) as loop:
        shared = own & loop.index
        # The sign is the parity of the bits that both numbers have, of which there are at most eight.
        for shift in (4, 2, 1):
            shared ^= shared >> shift
        terms = here.at(here.column + (loop.index - own) * group, here.width).load(x, row)
        loop.carry = [term.fma(_sign(shared & 1), total) for term, total in zip(terms, loop.carry, strict=True)]
    return loop.results


def _sign(bit: Value) -> Value:
    """Returns 1 for a bit of 0, and -1 for a bit of 1."""
    return bit.compare("==", 0).select(bit.builder.constant(1, F32), -1)
