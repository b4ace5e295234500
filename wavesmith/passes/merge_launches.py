"""Horizontal fusion: short launches that do not depend on each other become one, and so pay for one start."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import networkx as nx
from mlir import ir

from wavesmith.ir.lane.builder import MERGES_WITH
from wavesmith.ir.lane.module import LaneFunction, LaneModule
from wavesmith.lowering.merging import merge
from wavesmith.lowering.scratch import place_scratch
from wavesmith.runtime import expression
from wavesmith.runtime.empty import launch_extents
from wavesmith.runtime.expression import Expression
from wavesmith.runtime.manifest import Kernel, Launch, Pointer, ScratchBuffer, Variant

# On AMD all arguments may be loaded at the start, and more than these would spill SGPRs.
_MOST_PARAMETERS = 32
# Merged launches' results are alive together. Where that takes more scratch than this, they are not short.
_MOST_ADDED_SCRATCH = 2 << 20
# A dimension that no guard bounds is taken to be this large.
_LARGE = 1 << 16


@dataclass(frozen=True)
class MergeLaunches:
    """Merges decode matmuls, such as a layer's Q, K and V, and map launches. No bit of a result changes."""

    name: ClassVar[str] = "merge-launches"

    def run(self, module: ir.Module) -> None:
        lanes = LaneModule(module)
        manifest = lanes.manifest
        taken = {launch.symbol for launch in manifest.launches}
        kernels = tuple(
            replace(kernel, variants=tuple(self._merged(kernel, each, lanes, taken) for each in kernel.variants))
            for kernel in manifest.kernels
        )
        if kernels != manifest.kernels:
            lanes.set("ws.manifest", replace(manifest, kernels=kernels).to_json())

    def _merged(self, kernel: Kernel, variant: Variant, lanes: LaneModule, taken: Collection[str]) -> Variant:
        functions = [lanes.function(launch) for launch in variant.launches]
        grouping = _Grouping(kernel, variant, functions)
        if len(groups := grouping.groups()) == len(functions):
            return variant
        launches = []
        for group in groups:
            launch, *others = members = [variant.launches[number] for number in group]
            if others:
                symbol = _unused(f"{launch.symbol}_and_{len(others)}_more", taken)
                launch = merge(symbol, members, [functions[number].op for number in group])
                kind, sizes = grouping.kinds[group[0]], ", ".join(str(each.grid[0]) for each in members)
                reason = f"{len(members)} {kind} do not depend on each other, so they share a grid: {sizes} workgroups"
                lanes.function(launch).explain(self.name, [reason])
            launches.append(launch)
        scratch, scratch_bytes = grouping.scratch(groups)
        return replace(variant, launches=tuple(launches), scratch=scratch, scratch_bytes=scratch_bytes)


class _Grouping:
    """Groups a variant's launches. They are numbered in order, and a group has the number of its first launch."""

    def __init__(self, kernel: Kernel, variant: Variant, functions: Sequence[LaneFunction]) -> None:
        self.variant, launches = variant, variant.launches
        self.kinds = list(map(_kind, launches, functions))
        # The runtime leaves out a launch whose results are empty, so its members must be empty in the same calls.
        extents = (each.written for each in launch_extents(kernel, variant))
        self.keys = list(zip(self.kinds, (launch.block for launch in launches), extents, strict=True))
        self.touched = [launch.arrays for launch in launches]
        written = list(map(_written, launches, functions))
        self.dependences = [
            (earlier, later)
            for earlier, later in itertools.combinations(range(len(launches)), 2)
            if written[earlier].intersection(self.touched[later]) or written[later].intersection(self.touched[earlier])
        ]
        bounds = {dim: [each.max for each in variant.guards if dim in each.dims and each.max] for dim in kernel.dims}
        self.largest_call = {dim: min(own, default=_LARGE) for dim, own in bounds.items()}

    def groups(self) -> list[list[int]]:
        """Puts each launch in the first group that can take it, and returns the groups in the order of running."""
        group_of = list(range(len(self.keys)))
        groups = [[number] for number in group_of]
        for later in (number for number, kind in enumerate(self.kinds) if kind):
            for first in sorted({each for each in group_of[:later] if self.keys[each] == self.keys[later]}):
                tried = [*group_of[:later], first, *group_of[later + 1 :]]
                if (ordered := self._ordered(tried)) and self._fits(ordered):
                    group_of, groups = tried, ordered
                    break
        return groups

    def scratch(self, groups: Sequence[Sequence[int]]) -> tuple[tuple[ScratchBuffer, ...], Expression]:
        touched = ((name for number in group for name in self.touched[number]) for group in groups)
        return place_scratch({each.name: each.size for each in self.variant.scratch}, touched)

    def _ordered(self, group_of: Sequence[int]) -> list[list[int]] | None:
        graph: nx.DiGraph[int] = nx.DiGraph()
        graph.add_nodes_from(group_of)
        graph.add_edges_from((group_of[earlier], group_of[later]) for earlier, later in self.dependences)
        if not nx.is_directed_acyclic_graph(graph):
            return None
        order = nx.lexicographical_topological_sort(graph)
        return [[number for number, own in enumerate(group_of) if own == group] for group in order]

    def _fits(self, groups: Sequence[Sequence[int]]) -> bool:
        for group in (group for group in groups if len(group) > 1):
            parameters = {each for number in group for each in self.variant.launches[number].parameters}
            if len(parameters) + len(group) > _MOST_PARAMETERS:
                return False
        sizes = self.variant.scratch_bytes, self.scratch(groups)[1]
        before, after = (expression.evaluate(size, self.largest_call) for size in sizes)
        return after - before <= _MOST_ADDED_SCRATCH


def _kind(launch: Launch, function: LaneFunction) -> str | None:
    """A launch with a cap on its resident workgroups has dynamic LDS, which would cap the others too."""
    return None if launch.dynamic_lds_bytes or launch.grid[1:] != (1, 1) else function.get(MERGES_WITH, str)


def _written(launch: Launch, function: LaneFunction) -> set[str]:
    parameters = zip(launch.parameters, function.op.attributes["arg_attrs"], strict=True)
    return {each.buffer for each, marks in parameters if isinstance(each, Pointer) and "llvm.readonly" not in marks}


def _unused(symbol: str, taken: Collection[str]) -> str:
    return next(name for count in itertools.count() if (name := symbol + "_" * count) not in taken)
