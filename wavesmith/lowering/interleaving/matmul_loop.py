"""Orders the main loop of a matmul, so that its loads, LDS accesses and unpacking lie between its MMAs.

Gap g lies before MMA g. Each op goes as late as its latency allows, or if it reads sums as early, which keeps the
fewest registers live. What the first MMAs need gets a negative gap, and is rotated to the end of the iteration
before.
"""

from __future__ import annotations

import bisect
import itertools
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from mlir import ir

from wavesmith.ir.attributes import to_attribute
from wavesmith.ir.graph.module import error_at
from wavesmith.lowering.interleaving.costs import vector_cycles
from wavesmith.lowering.interleaving.loops import LOADS, MATRIX_OPS, WAITS, Loop, region_of
from wavesmith.lowering.interleaving.ordering import RENAMING, arrange, through_names
from wavesmith.lowering.interleaving.pipelining import closure, data_flow, hoist_invariants
from wavesmith.lowering.interleaving.rotation import rotate
from wavesmith.targets.target import Target

MATMUL_REQUEST = "lane.interleave_matmul"
_FREE = (*RENAMING, "llvm.getelementptr")
# The share of an LDS read's lead that is left to the reads after a barrier. The rest lets those before it arrive.
_AFTER_BARRIER = 0.6
# A gap takes this many times its even share of vector instructions, so that none has to start long before its use.
_CROWDING = 1.3
# Weights wait for their own registers only if that leaves them this share of a slice to arrive.
_LEAST_FLIGHT = 0.7
# A burst of a whole slice's weights would fill L1 and block the waves, so its loads take this share of a slice.
_SPREAD = 0.3
# An MMA's sums can be read this many gaps after it with no wait.
_SUMS_LATENCY = 2


@dataclass(frozen=True)
class MatmulRequest:
    lead: int
    """The MMAs that an LDS read starts before its use."""
    bursts: int
    """The groups in which an iteration loads its weights. A group's loads share cache lines, so they start together."""
    holds_weights: bool | None = None
    """Whether weights are operands until their slice ends, so that even the last burst must wait for its registers."""

    @property
    def attributes(self) -> dict[str, Any]:
        return {MATMUL_REQUEST: to_attribute(self)}


def interleave_matmul(loop: Loop, request: MatmulRequest, target: Target) -> list[str]:
    names = [op.name for op in loop.body]
    if any(op.regions for op in loop.body) or "gpu.barrier" not in names or set(MATRIX_OPS).isdisjoint(names):
        raise error_at(loop.op, "only a loop with MMAs, a barrier and no branch can be interleaved as a matmul")
    hoist_invariants(loop)
    gaps = _Gaps(loop, request, target)
    body, count = gaps.body, len(gaps.mmas)
    early = [place for place in range(len(body)) if gaps.of[place] < 0]
    loop, copies = rotate(loop, [body[place] for place in early])
    groups: list[list[Any]] = [[] for _ in range(2 * count + 1)]
    for place, op in enumerate(body):
        if gaps.of[place] >= 0:
            groups[2 * gaps.of[place] + (place in gaps.is_mma)].append(op)
    for place, op in zip(early, copies, strict=True):
        groups[2 * (gaps.of[place] + count)].append(op)
    arrange(loop, groups, {})
    # The last iteration reads ahead too, and what follows may write that LDS.
    ir.Operation.create("gpu.barrier", ip=ir.InsertionPoint.after(loop.op))
    if target.has("load_to_lds_wait"):
        # One counter has loads and stores. With loads still in flight, each guarded store would wait for the last.
        ir.Operation.create("lane.load_to_lds_wait", ip=ir.InsertionPoint.after(loop.op))
    return [
        f"about {gaps.vector_operations} vector operations are spread among {count} MMAs",
        f"LDS is read {gaps.lead} MMAs ahead, and the first operands of an iteration are made in the one before",
    ]


class _Gaps:
    """Gives each op of a loop's body, known by its place there, a gap."""

    def __init__(self, loop: Loop, request: MatmulRequest, target: Target) -> None:
        self.body = body = loop.body
        self._names = names = [op.name for op in body]
        places = {result: place for place, op in enumerate(body) for result in op.results}
        self._flow = data_flow(body)
        self._sources, self._users = self._flow.pred, self._flow.succ
        self._readers: dict[Any, list[int]] = {incoming: [] for incoming, _ in loop.carried}
        for place, op in enumerate(body):
            for each in op.operands:
                self._readers.get(each, []).append(place)
        self.mmas = [place for place, name in enumerate(names) if name in MATRIX_OPS]
        self.is_mma = set(self.mmas)
        self._barriers = [place for place, name in enumerate(names) if name == "gpu.barrier"]
        loads = [place for place, name in enumerate(names) if name in LOADS]
        self._reads = {place for place in loads if region_of(body[place]) is not None}
        self._fetches = set(loads) - self._reads
        self._carried = [(incoming, places[outgoing]) for incoming, outgoing in loop.carried if outgoing in places]
        self._slice = len(self.mmas) // len(self._barriers)
        self.lead = request.lead
        self.of = {place: gap for gap, place in enumerate(self.mmas)}
        self._place_barriers()
        self._place_writes()
        costs = vector_cycles(loop, target)
        self._place_rescaling(costs)
        self._place_the_rest(costs)
        self._place_carried_loads(request)

    def _place_barriers(self) -> None:
        """A barrier stands a few MMAs before the end of its slice, whose last operands are in registers by then."""
        cover = max(1, round(_AFTER_BARRIER * self.lead))
        for place in (place for place, name in enumerate(self._names) if name in WAITS):
            self.of[place] = max(0, bisect.bisect(self.mmas, place) - cover)

    def _bounds(self, place: int) -> tuple[int, int]:
        """Returns the gaps of the barriers before and after an op. The one before may be the last iteration's."""
        gaps, count = [self.of[each] for each in self._barriers], len(self.mmas)
        at = bisect.bisect(self._barriers, place)
        return [gaps[-1] - count, *gaps][at], [*gaps, count][at]

    def _place_writes(self) -> None:
        """Spreads a slice's writes to LDS over it."""
        slices: dict[tuple[int, int], list[int]] = {}
        for place in (place for place, name in enumerate(self._names) if name == "llvm.store"):
            slices.setdefault(self._bounds(place), []).append(place)
        for (start, end), writes in slices.items():
            first = min(max(0, start + self.lead), end)
            room = max(0, end - first - self.lead // 2)
            for number, place in enumerate(writes):
                self.of[place] = first + int(room * (number + 0.5) / len(writes))

    def _place_rescaling(self, costs: Sequence[float]) -> None:
        """Spreads the arithmetic on a chain's sums over the MMAs of the next chain, which frees their registers."""
        chain_of: dict[int, int] = {}
        chains: dict[int, list[int]] = {}
        for place, sources in self._sources.items():
            if place in self.is_mma:
                chain_of[place] = self.of[place]
            elif ends := [chain_of[each] for each in sources if each in chain_of]:
                chain_of[place] = max(ends)
                if costs[place]:
                    chains.setdefault(max(ends), []).append(place)
        ends, count = sorted(chains), len(self.mmas)
        for end, following in itertools.pairwise([*ends, count]):
            room = max(1, following - end + 1 - _SUMS_LATENCY)
            for number, place in enumerate(chains[end]):
                self.of[place] = min(count, end + _SUMS_LATENCY + room * number // len(chains[end]))

    def _place_the_rest(self, costs: Sequence[float]) -> None:
        """Goes backwards, so that every op's users have their gaps before it gets its own."""
        names, count = self._names, len(self.mmas)
        is_pinned = closure(self._flow, self._fetches)
        # No barrier holds back the reads of a codebook, which the loop does not write.
        written = [region_of(op) for op, name in zip(self.body, names, strict=True) if name == "llvm.store"]
        self.vector_operations = sum(map(bool, costs))
        share, due = _CROWDING * self.vector_operations / count, dict[int, int]()
        used = Counter(gap % count for place, gap in self.of.items() if costs[place])
        for place in reversed(range(len(names))):
            if place in self.of:
                due[place] = self.of[place] - (place in self.is_mma)
                continue
            users = self._users[place]
            gap = due[place] = min((due[user] for user in users), default=count)
            if names[place] in _FREE or not (costs[place] or names[place] in LOADS):
                gap = min((self.of[user] for user in users), default=count)
            elif place in self._reads:
                start, end = self._bounds(place) if region_of(self.body[place]) in written else (-count, count)
                gap = due[place] = min(max(gap + 1 - self.lead, start), end)
            elif place in self._fetches:
                gap = due[place] = gap - (self._slice if self._feeds_lds(users) else 2 * self.lead)
            elif names[place] == "lane.exchange":
                gap = due[place] = gap - self.lead // 2
            elif costs[place]:
                while used[gap % count] >= math.ceil(share * (gap % count + 1)) - math.ceil(share * (gap % count)):
                    gap -= 1
                used[gap % count] += 1
                due[place] = gap
            least = 0 if place in is_pinned else -count
            self.of[place], due[place] = max(gap, least), max(due[place], least)
        self._respect_sources()

    def _respect_sources(self) -> None:
        """Moves each op that a bound has left before one of its operands back to that."""
        for place, sources in self._sources.items():
            if place not in self.is_mma:
                latest = max((self.of[each] + (each in self.is_mma) for each in sources), default=self.of[place])
                self.of[place] = max(self.of[place], latest)

    def _place_carried_loads(self, request: MatmulRequest) -> None:
        """Starts each load that the next iteration uses when the value that it replaces is dead, if that is in time."""
        count, uses = len(self.mmas), dict[int, list[int]]()
        for incoming, maker in self._carried:
            for load in self._loads_behind(maker):
                uses.setdefault(load, []).extend(through_names(self.body, self._users, self._readers[incoming], _FREE))
        spans = {load: [self.of[user] for user in users] or [0] for load, users in uses.items()}
        starts = {load: count + min(spans[load]) - self._slice + 1 for load in uses if self._feeds_lds(uses[load])}
        weights = sorted(uses.keys() - starts.keys(), key=lambda load: (min(spans[load]), load))
        size = max(1, math.ceil(len(weights) / request.bursts))
        for burst in (weights[first : first + size] for first in range(0, len(weights), size)):
            gaps = [gap for load in burst for gap in spans[load]]
            is_in_time = count + min(gaps) - max(gaps) > _LEAST_FLIGHT * self._slice
            start = max(gaps) + 1 if is_in_time else count + min(gaps) - self._slice
            spread = _SPREAD * self._slice * bool(request.holds_weights) / len(burst)
            starts |= {load: start + int(number * spread) for number, load in enumerate(burst)}
        for load, gap in starts.items():
            self._move_up(load, max(0, gap))
            if request.holds_weights and load in weights:
                self.of[load] = max(self.of[load], min(gap, count))
        for incoming, maker in self._carried:
            if maker not in self.is_mma:
                self._move_up(maker, count + min((self.of[each] for each in self._readers[incoming]), default=0))
        self._respect_sources()

    def _loads_behind(self, place: int) -> list[int]:
        if place in self._fetches or place in self.is_mma:
            return [place] * (place in self._fetches)
        return [load for source in self._sources[place] for load in self._loads_behind(source)]

    def _move_up(self, place: int, gap: int) -> None:
        if self.of[place] > gap:
            self.of[place] = gap
            for source in self._sources[place]:
                self._move_up(source, gap)

    def _feeds_lds(self, users: Iterable[int]) -> bool:
        return any(
            self._names[user] == "llvm.store" or (user not in self.is_mma and self._feeds_lds([*self._users[user]][:1]))
            for user in users
        )
