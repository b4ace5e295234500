"""Runs one of MLIR's own passes, `cse` or `canonicalize`, on graph, tile or lane IR."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from mlir import ir
from mlir.passmanager import PassManager

from wavesmith.ir.context import diagnosed
from wavesmith.ir.graph.module import LAUNCH, operations


@dataclass(frozen=True)
class Upstream:
    """One of MLIR's passes. Our own ops are not pure to it, so it changes only the arithmetic and loops."""

    name: str

    def run(self, module: ir.Module) -> None:
        with keeping_launches(module), module.context:
            try:
                PassManager.parse(f"builtin.module({self.name})").run(module.operation)
            except ir.MLIRError as error:
                raise diagnosed(error) from None


@contextlib.contextmanager
def keeping_launches(module: ir.Module) -> Iterator[None]:
    """Marks each launch `no_inline` for a while. Canonicalize dissolves any other scf.execute_region."""
    for op in _launches(module):
        op.attributes["no_inline"] = ir.UnitAttr.get(module.context)
    yield
    for op in _launches(module):
        if "no_inline" in op.attributes:
            del op.attributes["no_inline"]


def _launches(module: ir.Module) -> list[ir.Operation]:
    return [op for function in operations(module.operation) for op in operations(function) if op.name == LAUNCH]
