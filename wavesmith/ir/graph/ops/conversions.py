"""Conversions between float types and block formats."""

from __future__ import annotations

import functools
import math
from typing import TYPE_CHECKING, Any

from wavesmith.errors import ArgumentError
from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import Application, Op, Trait
from wavesmith.ir.graph.functions import Argument, Function, declare, function
from wavesmith.ir.graph.ops.column_order import as_meant
from wavesmith.ir.graph.ops.constant import ConstantOp, IntegerOp, constant, dtype_of, whole_of
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.types import ELEMENTS, FLOATS, Shape, TensorType, broadcasts, require_floats, require_numbers
from wavesmith.lazy import np

if TYPE_CHECKING:
    from wavesmith.formats.encoding.shared_entries import SharedEntry
    from wavesmith.formats.format import Format
    from wavesmith.ir.graph.stored import Stored


class CastOp(Op):
    """Rounds to the result's element type, to nearest even. To i32 it truncates, saturates, and takes NaN to 0."""

    traits = Trait.ELEMENTWISE | Trait.ANY_LENGTH

    def infer(self, x: TensorType) -> TensorType:
        require_floats([] if x.holds_ids else [x])
        return TensorType(self.result.element, x.shape)

    def evaluate(self, x: Stored) -> Array:
        if not self.result.holds_ids:
            return np.asarray(x.data.astype(np.float32).astype(dtype_of(self.result.element)))
        exact = x.data if x.type.holds_ids else np.nan_to_num(x.data.astype(np.float32).astype(np.float64))
        return np.asarray(np.clip(exact, -(2**31), 2**31 - 1)).astype(np.int32)

    def describe(self) -> str:
        return f"cast to {self.result.element}"


class QuantizeOp(Op):
    """Encodes floats as blocks of the result's format, by its `encode` clause or a derived one.

    Where blocks share an entry, `shared` gives each element its value.
    """

    optional_operands = ("shared",)
    traits = Trait.ONCE_A_LAUNCH

    @classmethod
    def traits_of(cls, node: Application) -> Trait:
        """A lossless encoder looks at the whole matrix."""
        return cls.traits | Trait.READS_MEMORY | Trait.OWN_LAUNCH if node.type.needs_coder else cls.traits

    def infer(self, x: TensorType, shared: TensorType | None = None) -> TensorType:
        require_floats([x, shared] if shared else [x])
        if (format := self.result.format) is None:
            raise RuleError("quantize yields a block format")
        if bool(shared) != bool(_require_encoder(format, x)) or (shared and not broadcasts(shared.shape, x.shape)):
            raise RuleError(f"quantize takes a value for each element of {x} just if the blocks share an entry")
        return TensorType("f32", x.shape, format)

    def evaluate(self, x: Stored, shared: Stored | None = None) -> Any:
        from wavesmith.ir.graph.stored import quantized

        assert self.result.format is not None
        return quantized(self.result.format, x.data)

    def specialised(self) -> Shape:
        return self.result.shape if self.result.needs_coder else ()

    def check_use(self, user: Op, operand: str) -> None:
        if self.result.needs_coder:
            raise RuleError(f"a kernel can only return the {self.result} that it makes", "pass it to another kernel")

    def describe(self) -> str:
        assert self.result.format is not None
        return f"quantize to {self.result.format.name}"


def _require_encoder(format: Format, x: TensorType) -> SharedEntry | None:
    """Refuses a format that a kernel cannot write. Returns the entry that its blocks share, if there is one."""
    # The encoders are slow to import, and most kernels need none.
    try:
        if format.tensors:
            from wavesmith.formats.encoding.groups import check_writable
            from wavesmith.formats.encoding.shared_entries import shared_in_kernel

            check_writable(format, math.prod(size for size in x.shape[-2:] if isinstance(size, int)))
            return shared_in_kernel(format) if format.encode else None
        if format.encode is None:
            from wavesmith.formats.encoding.derive import with_encoder

            with_encoder(format)
    except ArgumentError as refusal:
        raise RuleError(str(refusal), *["ws.quantize makes them on the CPU"] * bool(format.tensors)) from None
    return None


class DequantizeOp(Op):
    """Decodes blocks to their values."""

    operands = ("w",)
    traits = Trait.READS_MEMORY
    takes_column_order = True

    def infer(self, w: TensorType) -> TensorType:
        if w.format is None:
            raise RuleError(f"dequantize takes a block format, not {w}", "f32(...) widens floats")
        return TensorType("f32", w.shape)

    def reference(self, w: Array) -> Array:
        return w


@function
def dequantize(builder: Builder, w: Argument) -> Value:
    return as_meant(builder, builder.op(DequantizeOp, weights := w.value()), weights)


@function
def quantize(builder: Builder, x: Argument, format: Argument) -> Value:
    return _convert(format.format(), builder, x)


def cast(builder: Builder, x: Value, element: str) -> Value:
    """Converts floats or i32 to an element type, unless they have it. A constant is converted at once."""
    if element not in FLOATS and (whole := whole_of(x)) is not None:
        return builder.op(IntegerOp, value=whole)
    if x.kind == ConstantOp.kind and element in FLOATS:
        return constant(builder, x.attributes["value"], element, is_infinite=math.isinf(x.attributes["value"]))
    result = TensorType(element, x.type.shape)
    return x if x.type == result else builder.op(CastOp, x, result=result)


def converted(builder: Builder, x: Value, like: TensorType) -> Value:
    """Converts floats to the element type or the format of another type."""
    if like.holds_ids and not x.type.holds_ids:
        raise builder.error("floats cannot be converted to i32 unasked", "i32(...) truncates them")
    if not like.holds_ids:
        with builder.checking():
            require_numbers([x.type])
    if like.format is None:
        return cast(builder, x, like.element)
    return x if x.type.format else _quantized(builder, x, like)


def conversion_to(type: TensorType) -> Function:
    """Returns the function that has the name of a type."""
    return Function(functools.partial(_convert, type), ("x",))


def _convert(type: TensorType, builder: Builder, x: Argument) -> Value:
    return _quantized(builder, x.value(), type) if type.format else cast(builder, x.value(), type.element)


def _quantized(builder: Builder, x: Value, type: TensorType) -> Value:
    assert type.format is not None
    shared = None
    with builder.checking():
        entry = _require_encoder(type.format, x.type)
    if entry:
        from wavesmith.ir.graph.ops.shared_scales import shared_scale

        shared = shared_scale(builder, x, type.format, entry)
    return builder.op(QuantizeOp, x, shared, result=type)


for _element in ELEMENTS:
    declare(_element, conversion_to(TensorType(_element, ())))
