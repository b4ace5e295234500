"""The order in which persistent workgroups take attention's work items.

Under a causal mask the items differ in length, and a static order must still give each workgroup the same work. So the
heads are cut into sections, whose keys the L2 cache can hold. A section's items go from long to short and the next
one's from short to long, and the workgroups take them in the opposite order in every other round. Each long item is
then made up for by a short one, and the launch ends on the shortest.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from wavesmith.ir.graph.module import Tensor
from wavesmith.ir.lane.value import Value
from wavesmith.lowering.to_lane.attention.work import Work, workgroups
from wavesmith.lowering.to_lane.kernel import Buffer, Kernel
from wavesmith.planning.attention.view import Attention, AttentionPlan

_ROUNDS_A_SECTION = 3


class PersistentWork(Work):
    def __init__(
        self,
        kernel: Kernel,
        attention: Attention,
        plan: AttentionPlan,
        buffers: Mapping[Tensor, Buffer],
        item: Value,
        most: int,
    ) -> None:
        self._item, self._most = item, most
        super().__init__(kernel, attention, plan, buffers)

    @property
    def item(self) -> Value:
        return self._item

    def _place(self, item: Value, tiles: Value) -> tuple[Value, Value]:
        if not self.attention.is_triangular or self.attention.has_few_queries:
            return item % tiles, item // tiles
        heads = self.kernel.size(self.attention.types.q.shape[0]) * self.attention.groups
        return place_of(item, heads, tiles, _ROUNDS_A_SECTION * self._most)


def place_of(item: Value, heads: Value, tiles: Value, least: int) -> tuple[Value, Value]:
    """Returns a work item's tile and head. Items count from the end, in sections of at least `least`."""
    sections = (heads * tiles // least).at_least(1)
    each, from_end = (heads + sections - 1) // sections, heads * tiles - 1 - item
    section, within = from_end // (each * tiles), from_end % (each * tiles)
    own = each.at_most(heads - section * each)
    tile = (section & 1).compare("==", 0).select(within // own, tiles - 1 - within // own)
    return tile, section * each + within % own


@contextmanager
def rounds(
    kernel: Kernel, attention: Attention, plan: AttentionPlan, most: int
) -> Iterator[tuple[Value, Value, list[Value]]]:
    """Opens a loop, and gives the round, its item, and a running count of iterations which the caller advances."""
    lane, items = kernel.lane, kernel.computed(workgroups(attention, plan), "items")

    def item_of(round: Value) -> Value:
        return round * most + (round & 1).compare("==", 0).select(lane.workgroup, most - 1 - lane.workgroup)

    whole = items // most
    count = (item_of(whole) < items).select(whole + 1, whole)
    with lane.loop("round", count, [lane.constant(0)], ["iterations_before"]) as loop:
        yield loop.index, item_of(loop.index).named("item"), loop.carry
