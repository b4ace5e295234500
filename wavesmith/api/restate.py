"""Gives a dump true reasons. Those that it holds may be for a plan, a graph or a target that was edited since."""

from __future__ import annotations

from collections.abc import Callable

from mlir import ir

from wavesmith import targets
from wavesmith.errors import CompileError
from wavesmith.ir.graph.module import Graph, Launch
from wavesmith.ir.graph.verify import verify
from wavesmith.passes import fuse, legalize_tiles, select_unpack
from wavesmith.passes.tile_to_lane import TileToLane
from wavesmith.planning.tuning import adoption
from wavesmith.planning.unpacking import decode_first, expand_first
from wavesmith.targets.target import Target

_Restater = Callable[[Launch, Target], list[str]]


def restate(module: ir.Module) -> None:
    """Asks each pass that has run what it makes of the launches as they stand. No decision changes."""
    graph = Graph(module)
    if TileToLane.name in (graph.get("ws.passes", list[str]) or []):
        return
    verify(module)
    target = targets.load(graph.target)
    for launch in (launch for function in graph.functions for launch in function.launches):
        for name in filter(_RESTATERS.__contains__, launch.reasons):
            try:
                launch.explain(name, _RESTATERS[name](launch, target))
            except CompileError as error:
                # Building the launch reports the same fault, with its place.
                message = str(error).partition("\n")[0].rpartition("error: ")[2]
                launch.explain(name, [f"edited, so that this pass cannot account for it: {message}"])


def _decoding(launch: Launch, _: Target) -> list[str]:
    if all(node.operands[1].launch and not node.operands[1].type.format for node in launch.matmuls):
        return launch.reasons[decode_first.HEADING]
    return ["edited: the weights are not decoded first"]


def _expanding(launch: Launch, _: Target) -> list[str]:
    if any(node.operands[0].type.format for node in launch.matmuls):
        return ["edited: the activations are not expanded first"]
    return launch.reasons[expand_first.HEADING]


_RESTATERS: dict[str, _Restater] = {
    fuse.Fuse.name: lambda launch, _: fuse.reasons_of(launch),
    decode_first.HEADING: _decoding,
    expand_first.HEADING: _expanding,
    adoption.HEADING: adoption.restated,
    select_unpack.SelectUnpack.name: select_unpack.restated,
    legalize_tiles.LegalizeTiles.name: legalize_tiles.restated,
}
