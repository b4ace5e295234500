"""The operands of a matmul's work item, as tiles."""

from __future__ import annotations

from dataclasses import dataclass

from mlir import ir

from wavesmith.ir.tile import building as tile
from wavesmith.planning.checks import MatmulPlan
from wavesmith.planning.matmul.unpacked import Unpacked


@dataclass
class Tiles:
    """The operands of a work item, and the types of their tiles."""

    unpacked: Unpacked
    plan: MatmulPlan
    work: ir.Value
    codebook: ir.Value | None = None
    """The buffer of the weights' codebook, once `start` has filled it."""

    @property
    def rows(self) -> int:
        return self.plan.tile_n * len(self.unpacked.matmul.launch.matmuls)

    def activations(self, space: str, k: int) -> ir.Type:
        return tile.tile_type(space, self.unpacked.layout.type, self.plan.tile_m, k)

    def weights(self, space: str, k: int) -> ir.Type:
        return tile.tile_type(space, self.unpacked.matmul.format.name, self.rows, k)

    def _fill_codebook(self) -> None:
        if size := self.unpacked.codebook_bytes:
            lds = tile.value("alloc", tile.tile_type("lds", "i32", size // 4), name="tables", stages=1, bytes=size)
            tile.create("write_codebook", tile.value("load_codebook", tile.moved_to("registers", lds)), lds)
            self.codebook = lds

    def unpack(self, stored: ir.Value, index: ir.Value, k: int) -> ir.Value:
        if self.codebook is not None:
            stored = tile.value("look_up", stored.type, stored, self.codebook)
        return tile.value(
            "unpack", tile.tile_type("registers", self.unpacked.plan.operand, self.rows, k), stored, index
        )

    def start(self, sums: str = "f32") -> tuple[ir.Value, ir.Value, ir.Value, ir.Value]:
        """Returns the activations, the weights, the count of iterations, and sums of zero."""
        k = self.unpacked.matmul.k
        self._fill_codebook()
        return (
            tile.value("operand", self.activations("global", k), self.work, name="activations"),
            tile.value("operand", self.weights("global", k), self.work, name="weights"),
            tile.value("iterations", "i32", self.work),
            tile.value("initial", tile.tile_type("registers", sums, self.plan.tile_m, self.rows), name="sums"),
        )
