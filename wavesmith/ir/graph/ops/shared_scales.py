"""A scale that several blocks share, such as a token's: the greatest that any of them asks for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from wavesmith.errors import CompileError
from wavesmith.ir.graph import sizes
from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import Op, Trait
from wavesmith.ir.graph.ops.constant import IntegerOp
from wavesmith.ir.graph.ops.elementwise import apply
from wavesmith.ir.graph.ops.indexing import ArangeOp, TakeAlongAxisOp
from wavesmith.ir.graph.ops.reductions import ExtremeOp, RowExtremeOp
from wavesmith.ir.graph.ops.views import reshaped, swapped
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.types import IDS, TensorType, check_type, float_rows
from wavesmith.lazy import np
from wavesmith.waves import LEAST_WAVE_SIZE

if TYPE_CHECKING:
    from wavesmith.formats.encoding.shared_entries import SharedEntry
    from wavesmith.formats.format import Format


class BlockScaleOp(Op):
    """Gives each element the greatest value that the blocks of its `span` give to the entry that they share.

    That is NaN if one of them is not finite. The format is given by its `declaration`.
    """

    traits = Trait.ACROSS_LANES

    declaration: str

    @property
    def format(self) -> Format:
        from wavesmith.formats.parser.declarations import parse_format

        return parse_format(self.declaration, "declaration")

    @property
    def entry(self) -> SharedEntry:
        from wavesmith.formats.encoding.shared_entries import shared_entries

        return shared_entries(self.format)[0]

    @property
    def span(self) -> int:
        """The elements of a row that have one entry. A whole row is left to a reduction, block by block."""
        return self.entry.columns or self.format.block

    def infer(self, x: TensorType) -> TensorType:
        result = float_rows("quantize", x)
        try:
            check_type(TensorType("f32", x.shape, self.format))
            name = self.entry.field.name
        except (CompileError, IndexError):
            raise RuleError("this needs the declaration of a format whose blocks share an entry") from None
        if isinstance(length := x.shape[-1], int) and length % self.span:
            message = f"a kernel can quantize only whole groups of the {self.span} elements that share a '{name}'"
            raise RuleError(message, f"a row has {length:,}", "ws.quantize makes them on the CPU")
        return result

    def reference(self, x: Array) -> Array:
        from wavesmith.formats.encoding.several import offers

        by_span = offers(self.format, x).reshape(*x.shape[:-1], -1, self.span // self.format.block)
        return np.repeat(by_span.max(axis=-1), self.span, axis=-1).astype(np.float64)

    def lane_group(self) -> int:
        return self.span

    def lane_multiple(self, length: int) -> int:
        from wavesmith.formats.encoding.shared_blocks import treats_alike

        if self.span & (self.span - 1):
            return self.span
        least = 1 if treats_alike(self.entry.encoding.value, self.format.block) else self.format.block
        return max(least, self.span // LEAST_WAVE_SIZE)

    def describe(self) -> str:
        return f"each block's {self.entry.field.name}"


def shared_scale(builder: Builder, x: Value, format: Format, entry: SharedEntry) -> Value:
    """Returns the entry of each element of x, in a shape that broadcasts to that of x."""
    scale = builder.op(BlockScaleOp, x, declaration=format.declaration)
    if entry.columns is None:
        scale = builder.op(RowExtremeOp, scale, fn="amax")
    *matrices, rows, length = scale.type.shape
    axes = len(matrices), len(matrices) + 1
    if entry.rows is None:
        return swapped(builder, builder.op(RowExtremeOp, swapped(builder, scale, *axes), fn="amax"), *axes)
    if entry.rows == 1:
        return scale
    with builder.checking():
        if isinstance(rows, int) and rows % entry.rows:
            message = (
                f"a kernel can quantize only whole groups of the {entry.rows} rows that share a '{entry.field.name}'"
            )
            raise RuleError(message, f"there are {rows:,}", "ws.quantize makes them on the CPU")
        bands = reshaped(builder, scale, (*matrices, sizes.divide(rows, entry.rows), entry.rows, length))
    index = builder.op(ArangeOp, result=TensorType(IDS, (rows, 1)))
    band = apply(builder, "div", index, builder.op(IntegerOp, value=entry.rows))
    return builder.op(TakeAlongAxisOp, builder.op(ExtremeOp, bands, fn="amax", axis=axes[1]), band, axis=axes[0])
