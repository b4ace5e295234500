"""Which stage of its buffer each op of a plain loop works on."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from mlir import ir

from wavesmith.ir.graph.module import error_at
from wavesmith.ir.tile import building as tile
from wavesmith.ir.tile.program import TileOp, buffer_of, name_of


@dataclass
class Slice:
    """One copy into a buffer, and the ops that read it before the next. A buffer's slices take its stages in turn."""

    copy: TileOp
    buffer: TileOp
    number: int
    count: int
    """The buffer's slices in one iteration."""
    readers: list[TileOp] = field(default_factory=list)

    def stage(self, index: ir.Value, ahead: int = 0) -> ir.Value:
        """Returns the stage of this slice, or of the slice that comes `ahead` slices later."""
        return tile.stage(self.buffer.result, index, self.count, self.number + ahead)

    def read_from_stage(self, index: ir.Value) -> None:
        for reader in self.readers:
            with tile.before(reader):
                position = list(reader.op.operands).index(self.buffer.result)
                reader.op.operands[position] = self.stage(index)


def slices_of(loop: TileOp) -> list[Slice]:
    body = loop.body
    counts = Counter(buffer_of(to) for op in body if op.kind == "copy" for to in op.lds_written)
    slices: list[Slice] = []
    for op in body:
        for value in (each for each in op.stages_read if buffer_of(each) in counts or each == buffer_of(each).result):
            if (latest := _latest(slices, buffer_of(value))) is None or value != latest.buffer.result:
                raise error_at(op, f"this reads {name_of(value)}, which the plain loop must copy before")
            latest.readers.append(op)
        if op.kind == "copy":
            buffer = buffer_of(op.lds_written[0])
            number = sum(each.buffer == buffer for each in slices)
            if op.number("slice") != number or op.number("ahead"):
                raise error_at(
                    op, f"this is copy {number} of its iteration into {name_of(buffer.result)}, so that is its slice"
                )
            slices.append(Slice(op, buffer, number, counts[buffer]))
    return slices


def alternate_stages(program: TileOp) -> None:
    """Has the writes after a loop take their buffer's stages in turn, and each read take that of the last write."""
    for parent in program.walk("for_each"):
        written: Counter[ir.Value] = Counter()
        for op in (op for op in parent.body if op.kind in ("write", "store")):
            for buffer in (each for each in (*op.lds_written, *op.lds_read) if each == buffer_of(each).result):
                written[buffer] += bool(op.lds_written)
                if buffer_of(buffer).stages > 1:
                    with tile.before(op):
                        position = list(op.op.operands).index(buffer)
                        op.op.operands[position] = tile.stage(buffer, tile.constant(0), 0, written[buffer] - 1)


def _latest(slices: list[Slice], buffer: TileOp) -> Slice | None:
    return next((each for each in reversed(slices) if each.buffer == buffer), None)
