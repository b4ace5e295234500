"""Places a variant's scratch buffers in one allocation, where those that are never alive together share bytes."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import networkx as nx

from wavesmith.runtime import expression
from wavesmith.runtime.expression import Expression
from wavesmith.runtime.manifest import SCRATCH_ALIGNMENT, ScratchBuffer


def place_scratch(
    sizes: Mapping[str, Expression], touched: Iterable[Iterable[str]]
) -> tuple[tuple[ScratchBuffer, ...], Expression]:
    """Returns the buffers and their total size. `touched` names the arrays of each launch, in order."""
    lifetimes: dict[str, tuple[int, int]] = {}
    for time, names in enumerate(touched):
        for name in (name for name in names if name in sizes):
            lifetimes[name] = lifetimes.get(name, (time, time))[0], time
    names = list(lifetimes)
    overlaps: nx.Graph[str] = nx.Graph()
    overlaps.add_nodes_from(names)
    for at, name in enumerate(names):
        overlaps.add_edges_from((each, name) for each in names[:at] if lifetimes[each][1] >= lifetimes[name][0])
    # In order of birth, greedy colouring of intervals takes the fewest slots.
    slots = nx.greedy_color(overlaps, strategy=lambda graph, _: iter(graph))

    starts: list[Expression] = [0]
    for slot in range(len(set(slots.values()))):
        largest = expression.maximum(*(sizes[name] for name in names if slots[name] == slot))
        starts.append(expression.add(starts[-1], expression.round_up(largest, SCRATCH_ALIGNMENT)))
    return tuple(ScratchBuffer(name, sizes[name], starts[slots[name]]) for name in names), starts[-1]
