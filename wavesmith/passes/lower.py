"""Writes the tile IR of each matmul, attention and recurrence: the plain loop of one tile, from its plan."""

from __future__ import annotations

import zlib
from dataclasses import dataclass
from typing import ClassVar

from mlir import ir

from wavesmith import targets
from wavesmith.ir.graph.module import Attributed, Graph
from wavesmith.ir.tile.program import CONTAINER
from wavesmith.lowering.records import CHECKSUM, DECISIONS
from wavesmith.lowering.to_tile import to_tile
from wavesmith.targets.target import Target


@dataclass(frozen=True)
class Lower:
    """Adds the tile IR beside the graph, which still holds the epilogues and the launches that have no tile loop."""

    name: ClassVar[str] = "lower"

    def run(self, module: ir.Module) -> None:
        graph = Graph(module)
        target = targets.load(graph.target)
        with module.context, ir.Location.unknown():
            container = ir.Operation.parse(f"module @{CONTAINER} {{}}").operation
            for launch in (launch for function in graph.functions for launch in function.launches):
                launch.set(CHECKSUM, _checksum(launch, target))
                if launch.has_tiles:
                    with ir.InsertionPoint(container.regions[0].blocks[0]):
                        to_tile(launch, target)
            module.body.append(container)


def has_true_record(launch: Attributed, target: Target) -> bool:
    """Whether the decisions on a launch, or on its function in lane IR, are those that it was lowered from."""
    return launch.get(CHECKSUM, int) in (None, _checksum(launch, target))


def _checksum(launch: Attributed, target: Target) -> int:
    return zlib.crc32(repr([target.description or target.name, *map(launch.get, DECISIONS.values())]).encode())
