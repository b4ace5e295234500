"""Typed views of a module of lane IR."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from wavesmith.ir.graph.module import Graph, Reasoned, error_at, operations
from wavesmith.ir.lane.builder import MEMBER
from wavesmith.runtime.manifest import Launch, Manifest


@dataclass(frozen=True)
class LaneFunction(Reasoned):
    op: ir.Operation

    @property
    def members(self) -> dict[str, LaneFunction]:
        """The functions that `merge-launches` made this one of, by symbol. Each is a branch, with the next inside."""
        for branch in (op for op in operations(self.op) if MEMBER in op.attributes):
            return {branch.attributes[MEMBER].value: LaneFunction(branch)} | LaneFunction(branch).members
        return {}

    @property
    def lds_bytes(self) -> int:
        return _lds_bytes(self.op)

    @property
    def starts_early(self) -> bool:
        """Whether the kernel waits for earlier launches itself, so that it can be started as a dependent launch."""
        return all(_waits_first(each.op) for each in self.members.values() or [self])


def _waits_first(body: ir.Operation) -> bool:
    first = next((op for op in operations(body) if op.name == "lane.grid_dependency_wait" or _moves_data(op)), None)
    return first is not None and first.name == "lane.grid_dependency_wait"


def _moves_data(op: ir.Operation) -> bool:
    inner = (each for region in op.regions or () for block in region for each in block)
    return op.name in ("lane.async_copy", "lane.tma_load", "llvm.load", "llvm.store") or any(map(_moves_data, inner))


class LaneModule(Graph):
    @property
    def manifest(self) -> Manifest:
        try:
            return Manifest.from_json(self.require("ws.manifest", dict[str, object]))
        except ValueError as error:
            raise error_at(self, f"ws.manifest is not valid: {error}") from None

    def function(self, launch: Launch) -> LaneFunction:
        functions = (op for container in operations(self.op) for op in operations(container) if op.name == "gpu.func")
        op = next((op for op in functions if op.attributes["sym_name"].value == launch.symbol), None)
        if op is None:
            raise error_at(self, f"ws.manifest launches {launch.symbol}, but there is no such gpu.func")
        has_block = "known_block_size" in op.attributes and tuple(op.attributes["known_block_size"]) == launch.block
        if not has_block or len(op.regions[0].blocks[0].arguments) != len(launch.parameters):
            raise error_at(op, "this function's arguments or workgroup size are not those in ws.manifest")
        return LaneFunction(op)


def _lds_bytes(op: ir.Operation) -> int:
    """A region that is first used in a branch or a loop is declared there."""
    if op.name == "lane.shared":
        return int(op.attributes["bytes"].value)
    return sum(map(_lds_bytes, operations(op))) if len(op.regions) else 0
