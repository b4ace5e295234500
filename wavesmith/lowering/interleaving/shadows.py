"""Orders a loop by cycles, so that its vector work fills the shadow of each MMA: the time in which that runs alone.

This is list scheduling. Gap g lies before MMA g, and the MMAs keep their order. Each other op has a deadline, the last
gap that leaves its users time enough. A gap takes the most urgent ops, at the least rate that meets all deadlines.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import networkx as nx
from mlir import ir

from wavesmith.ir.lane.builder import BESIDE_MMAS
from wavesmith.lowering.interleaving.costs import vector_cycles
from wavesmith.lowering.interleaving.loops import (
    COPIES,
    LOADS,
    MATRIX_OPS,
    WAITS,
    Loop,
    Request,
    inputs,
    nested,
    region_of,
)
from wavesmith.lowering.interleaving.ordering import arrange, dependences
from wavesmith.lowering.interleaving.pipelining import closure, data_flow
from wavesmith.lowering.interleaving.priorities import favour_laggards
from wavesmith.lowering.interleaving.rotation import rotate
from wavesmith.targets.target import Target

# Global loads get this fraction of an iteration to arrive before anything uses them.
_IN_FLIGHT = 0.5
# This many MMAs pass until a vector instruction can read the result of one.
_MMA_LATENCY = 3
_THROUGH_LDS = ("llvm.store", "lane.fetch", "lane.exchange")


@dataclass(frozen=True)
class Filling:
    """How well a loop's vector work fits, in cycles of one wave."""

    mmas: int
    shadow: float
    vector: float
    overflow: float

    def __str__(self) -> str:
        work = f"about {self.vector:.0f} cycles of vector work"
        if not self.shadow:
            return f"{work} are spread among {self.mmas} MMAs"
        return f"{work} fill the shadows of {self.mmas} MMAs, {self.shadow:g} each, with {self.overflow:.0f} left over"


def fill(loop: Loop, request: Request, target: Target) -> Filling:
    """Reorders a loop that has MMAs of one kind. Without scheduling barriers, the order is only a start for LLVM."""
    if request.barriers:
        loop, _ = rotate(loop, _leading_reads(loop, 1 + _lds_gaps(loop, target)))
    # The reads that rotation has moved used up their slack, and must stay behind the barrier.
    schedule = _Schedule(loop, replace(request, has_slack=False), target)
    groups = [[schedule.body[place] for place in group] for group in schedule.groups()]
    arrange(loop, groups, {} if request.barriers else None)
    if request.barriers:
        favour_laggards(loop, target)
    function = loop.op
    while function.name != "gpu.func":
        function = function.parent
    function.attributes[BESIDE_MMAS] = ir.UnitAttr.get()
    return schedule.filling


def _mma_cycles(loop: Loop, target: Target) -> float:
    return target.matrix(next(op for op in loop.body if op.name in MATRIX_OPS).attributes["form"].value).cycles


def _lds_gaps(loop: Loop, target: Target) -> int:
    return math.ceil(target.rates.lds_latency_cycles / _mma_cycles(loop, target))


def _leading_reads(loop: Loop, mmas: int) -> list[Any]:
    """Returns the LDS reads of the first MMAs, with their addresses, unless something orders them or they need more."""
    body, carried = loop.body, {incoming for incoming, _ in loop.carried}
    flow, first = data_flow(body), [place for place, op in enumerate(body) if op.name in MATRIX_OPS][:mmas]
    end = next((place for place, op in enumerate(body) if op.name in WAITS), len(body))
    found: set[int] = set()
    for read in closure(flow, first, backwards=True):
        if read < end and body[read].name in LOADS and region_of(body[read]) is not None:
            needed = closure(flow, [read], backwards=True)
            is_plain = not any(body[place].name in (*LOADS, *MATRIX_OPS) for place in needed - {read})
            if is_plain and all(carried.isdisjoint(inputs(body[place])) for place in needed):
                found |= needed
    return [body[place] for place in sorted(found)]


class _Schedule:
    """Gives each op of a loop's body, known by its place there, a gap."""

    def __init__(self, loop: Loop, request: Request, target: Target) -> None:
        self.body, self._graph, rates = loop.body, dependences(loop, request), target.rates
        self._names, self._order = [op.name for op in self.body], list(nx.lexicographical_topological_sort(self._graph))
        self._mmas = {place: gap for gap, place in enumerate(self._named(*MATRIX_OPS))}
        self._shadow = _mma_cycles(loop, target) - rates.matrix_issue_cycles if rates.matrix_overlap else 0
        self._costs, self._lds_gaps = vector_cycles(loop, target), _lds_gaps(loop, target)
        in_lds = {place for place, op in enumerate(self.body) if region_of(op) is not None}
        self._reads, self._fetches = in_lds.intersection(self._named(*LOADS)), set(self._named("llvm.load")) - in_lds
        self._fetches |= {at for at, op in enumerate(self.body) if any(each.name in LOADS for each in nested(op))}
        starts, writes = self._fetches.union(self._named(*COPIES)), self._named("llvm.store")
        self._accesses = starts.union(writes)
        branches, flow = [place for place, op in enumerate(self.body) if op.regions], data_flow(self.body)
        self._branching, self._fetching, self._writing = (
            closure(flow, seeds, backwards=True) for seeds in (branches, starts, writes)
        )
        self._latencies = [self._latency(place) for place in range(len(self.body))]
        self._deadlines = self._find_deadlines()
        self._gap_of: dict[int, int] = {}
        self._credit = 0.0
        """The vector cycles that the present gap may still take."""

    @property
    def filling(self) -> Filling:
        work = Counter[int]()
        for place, gap in self._gap_of.items():
            work[gap % len(self._mmas)] += round(self._costs[place])
        overflow = sum(max(0, cycles - self._shadow) for cycles in work.values())
        return Filling(len(self._mmas), self._shadow, work.total(), overflow)

    def groups(self) -> list[list[int]]:
        """Returns the gaps and the MMAs in turn."""
        pending = sorted((each for each in self._order if each not in self._mmas), key=self._deadlines.__getitem__)
        groups: list[list[int]] = []
        for gap, mma in enumerate([*self._mmas, None]):
            group = self._take(pending, gap)
            pending = [place for place in pending if place not in self._gap_of]
            # The first MMA waits for its operands, so those are asked for before all else.
            first = set() if gap else closure(self._graph.subgraph(group), self._reads & {*group}, backwards=True)
            groups += [[place for place in group if place in first], [place for place in group if place not in first]]
            if mma is not None:
                self._gap_of[mma] = gap
                groups.append([mma])
        return groups

    def _named(self, *names: str) -> list[int]:
        return [place for place in self._order if self._names[place] in names]

    def _latency(self, place: int) -> int:
        """Returns the gaps that must pass until a result can be used without a stall."""
        if place in self._fetches:
            feeds_address = not self._fetches.isdisjoint(nx.descendants(self._graph, place))
            return int(len(self._mmas) * _IN_FLIGHT / (3 if feeds_address else 1))
        if place in self._mmas:
            return _MMA_LATENCY
        return self._lds_gaps if place in self._reads or self._names[place] in _THROUGH_LDS else 0

    def _find_deadlines(self) -> dict[int, float]:
        """Before an op's deadline there is time for the work that depends on it, at the loop's mean rate."""
        count, graph = len(self._mmas), self._graph
        rate = max(self._shadow, sum(self._costs) / count, 1)
        deadlines: dict[int, float] = dict(self._mmas)
        later: dict[int, set[int]] = {}
        for place in (place for place in reversed(self._order) if place not in self._mmas):
            users = [user for user in graph.succ[place] if user not in self._mmas]
            later[place] = {each for each in users if self._costs[each]}.union(*(later[user] for user in users))
            limit, work = min((deadlines[user] for user in graph.succ[place]), default=count), 0.0
            for each in sorted(later[place], key=deadlines.__getitem__):
                work += self._costs[each]
                limit = min(limit, deadlines[each] - work / rate)
            deadlines[place] = max(0, limit - (0 if place in self._fetches else self._latencies[place]))
        return deadlines

    def _rate(self, pending: list[int], gap: int) -> float:
        """Returns the least vector cycles a gap at which all pending ops, in order of urgency, meet their deadlines."""
        dues = zip(pending, itertools.accumulate(self._costs[place] for place in pending), strict=True)
        return max((due / max(1, self._deadlines[place] - gap + 1) for place, due in dues), default=0)

    def _take(self, pending: list[int], gap: int) -> list[int]:
        """Fills one gap. The first adjoins the last, so it takes only the ops that can lie nowhere else."""
        rate, group, has_access = self._rate(pending, gap) if gap else 0, [], False
        self._credit = min(self._credit, 0) + rate
        for place in sorted(pending, key=lambda place: not self._goes_first(place, gap)):
            sources = self._graph.pred[place]
            if not all(source in self._gap_of for source in sources):
                continue
            is_ready = all(self._gap_of[source] + self._latencies[source] <= gap for source in sources)
            if self._deadlines[place] < gap + 1 or (is_ready and self._is_wanted(place, gap, has_access)):
                self._gap_of[place] = gap
                self._credit -= self._costs[place]
                has_access |= place in self._accesses
                group.append(place)
        self._credit = max(self._credit, -rate / 2)
        return group

    def _goes_first(self, place: int, gap: int) -> bool:
        """Whether an op is due, starts a global load, or takes one that has arrived to LDS."""
        has_arrived = place in self._writing and gap >= len(self._mmas) * _IN_FLIGHT
        return self._deadlines[place] < gap + 1 or place in self._fetching or has_arrived

    def _is_wanted(self, place: int, gap: int, has_access: bool) -> bool:
        """Whether an op should come before its deadline. An early read would only hold registers."""
        if place in self._reads or self._names[place] in WAITS:
            return False
        if place in self._accesses:
            return gap > 0 and not has_access
        # A branch ends a basic block, across which LLVM keeps no order. So it comes as early as it can.
        cost = self._costs[place]
        has_room = not cost or self._credit >= cost / 2
        return place in self._branching or (gap > 0 and (has_room or place in self._fetching))
