"""What may come before what in a loop, and how a new order is put in place."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import networkx as nx
from mlir import ir

from wavesmith.lowering.interleaving.loops import MATRIX_OPS, WAITS, Loop, Request, inputs, is_write, region_of
from wavesmith.lowering.interleaving.pipelining import closure, data_flow

# These ops only rename registers, and cost no instruction.
RENAMING = ("vector.extract", "vector.from_elements", "llvm.bitcast", "arith.negf")


def dependences(loop: Loop, request: Request) -> nx.DiGraph[int]:
    """Builds the graph of data flow, of the order of LDS accesses and barriers, and of the order of the MMAs."""
    body = loop.body
    graph, places = data_flow(body), {result: place for place, op in enumerate(body) for result in op.results}
    waits = [place for place, op in enumerate(body) if op.name in WAITS]
    steps = [place for place, op in enumerate(body) if op.name in MATRIX_OPS]
    ends = {place: place for place in range(len(body))}
    ends |= {places[op.operands[0]]: place for place, op in enumerate(body) if op.name == "lane.warpgroup_result"}
    for chain in (waits, steps):
        nx.add_path(graph, chain)
    for place, op in enumerate(body):
        if region_of(op) is not None and (is_write(op) or not request.has_slack):
            graph.add_edges_from((wait, place) for wait in waits if wait < place)
            graph.add_edges_from((ends[place], wait) for wait in waits if wait > place)
    # A carried value is made once the one that it replaces is dead, so that it can take the same registers.
    read = [set(inputs(op)) for op in body]
    for incoming, outgoing in loop.carried:
        users = [place for place, values in enumerate(read) if incoming in values]
        readers = through_names(body, graph.succ, users)
        for maker in through_names(body, graph.pred, [places[outgoing]] if outgoing in places else []):
            later = closure(graph, [maker])
            graph.add_edges_from((ends[reader], maker) for reader in readers if ends[reader] not in later)
    return graph


def through_names(
    body: Sequence[Any], edges: Mapping[int, Iterable[int]], places: Iterable[int], free: Sequence[str] = RENAMING
) -> list[int]:
    """Follows edges through the ops that are `free`, to the nearest ones that are instructions."""
    found = []
    for place in places:
        found += through_names(body, edges, edges[place], free) if body[place].name in free else [place]
    return found


def arrange(loop: Loop, groups: Sequence[Sequence[Any]], barrier: dict[str, Any] | None) -> None:
    """Puts the groups in order. Unless `barrier` is None, a `sched_barrier` with those attributes ends each."""
    end = loop.terminator
    for group in filter(None, groups):
        for op in group:
            op.move_before(end)
        if barrier is not None:
            ir.Operation.create(
                "lane.sched_barrier", attributes=barrier, loc=loop.op.location, ip=ir.InsertionPoint(end)
            )
