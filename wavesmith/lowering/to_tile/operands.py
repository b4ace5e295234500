"""The operands of a matmul's work item, as tiles."""

from __future__ import annotations

import functools
from dataclasses import dataclass

from mlir import ir

from wavesmith.ir.tile import building as tile
from wavesmith.planning.checks import MatmulPlan
from wavesmith.planning.matmul.unpacked import Unpacked


@dataclass(frozen=True)
class Tiles:
    """The operands of a work item, and the types of their tiles."""

    unpacked: Unpacked
    plan: MatmulPlan
    work: ir.Value

    @property
    def rows(self) -> int:
        return self.plan.tile_n * len(self.unpacked.matmul.launch.matmuls)

    def activations(self, space: str, k: int) -> ir.Type:
        return tile.tile_type(space, self.unpacked.layout.type, self.plan.tile_m, k)

    def weights(self, space: str, k: int) -> ir.Type:
        return tile.tile_type(space, self.unpacked.matmul.format.name, self.rows, k)

    @functools.cached_property
    def _codebook(self) -> ir.Value | None:
        """The buffer of the weights' codebook, if they keep one in LDS. It is filled where it is first asked for."""
        if not (size := self.unpacked.program and self.unpacked.program.codebook_bytes):
            return None
        lds = tile.value("alloc", tile.tile_type("lds", "i32", size // 4), name="codebook", stages=1, bytes=size)
        tile.create("write_codebook", tile.value("load_codebook", tile.moved_to("registers", lds)), lds)
        return lds

    def unpack(self, stored: ir.Value, index: ir.Value, k: int) -> ir.Value:
        if self._codebook is not None:
            stored = tile.value("look_up", stored.type, stored, self._codebook)
        return tile.value(
            "unpack", tile.tile_type("registers", self.unpacked.plan.operand, self.rows, k), stored, index
        )

    def start(self, sums: str = "f32") -> tuple[ir.Value, ir.Value, ir.Value, ir.Value]:
        """Returns the activations, the weights, the count of iterations, and sums of zero."""
        k, _ = self.unpacked.matmul.k, self._codebook
        return (
            tile.value("operand", self.activations("global", k), self.work, name="activations"),
            tile.value("operand", self.weights("global", k), self.work, name="weights"),
            tile.value("iterations", "i32", self.work),
            tile.value("initial", tile.tile_type("registers", sums, self.plan.tile_m, self.rows), name="sums"),
        )
