"""Sums, means, extremes and running sums along an axis."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar, Literal

from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import Op, Trait
from wavesmith.ir.graph.functions import Argument, function
from wavesmith.ir.graph.ops.constant import dimension
from wavesmith.ir.graph.ops.elementwise import apply
from wavesmith.ir.graph.ops.top_k import TopIdsOp
from wavesmith.ir.graph.ops.views import along, reshaped
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.types import IDS, TensorType, float_rows
from wavesmith.lazy import np

Extreme = Literal["amax", "amin"]


class OfRows(Op):
    """Reduces each row to a row of one element. Lanes share the row."""

    traits = Trait.REDUCES | Trait.ANY_LENGTH

    def infer(self, x: TensorType) -> TensorType:
        return TensorType("f32", (*float_rows(self.describe(), x).shape[:-1], 1))


class RowSumOp(OfRows):
    def reference(self, x: Array) -> Array:
        return np.asarray(x.sum(axis=-1, keepdims=True))


class RowExtremeOp(OfRows):
    fn: Extreme

    def reference(self, x: Array) -> Array:
        return np.asarray(getattr(np, self.fn)(x, axis=-1, keepdims=True))

    def describe(self) -> str:
        return self.fn


class AcrossRows(Op):
    """Reduces along an axis before the last, which the result lacks. One lane takes the terms in their order."""

    traits = Trait.READS_MEMORY | Trait.ANY_LENGTH
    element: ClassVar[str] = "f32"

    axis: int

    def infer(self, x: TensorType) -> TensorType:
        shape = float_rows(self.describe(), x).shape
        if not 0 <= self.axis < len(shape) - 1:
            raise RuleError(f"this {self.describe()} takes an axis of {x} before the last, not {self.axis}")
        return TensorType(self.element, shape[: self.axis] + shape[self.axis + 1 :])


class SumOp(AcrossRows):
    def reference(self, x: Array) -> Array:
        return np.asarray(x.sum(axis=self.axis))


class ExtremeOp(AcrossRows):
    fn: Extreme

    def reference(self, x: Array) -> Array:
        return np.asarray(getattr(np, self.fn)(x, axis=self.axis))

    def describe(self) -> str:
        return self.fn


class ArgmaxOp(AcrossRows):
    element = IDS

    def reference(self, x: Array) -> Array:
        return np.asarray(x.argmax(axis=self.axis), np.int32)


class CumsumOp(Op):
    """Gives each element of a row the sum of itself and all before it."""

    traits = Trait.REDUCES | Trait.ACROSS_LANES | Trait.ANY_LENGTH

    def infer(self, x: TensorType) -> TensorType:
        return float_rows("cumsum", x)

    def reference(self, x: Array) -> Array:
        return np.asarray(x.cumsum(axis=-1))


@function
def sum_(builder: Builder, v: Argument, axis: Argument | None = None, *, keepdims: Argument | None = None) -> Value:
    return _reduced(builder, "sum", v, axis, keepdims, lambda x, at: _sum(builder, x, at))


@function
def mean(builder: Builder, x: Argument, axis: Argument | None = None, *, keepdims: Argument | None = None) -> Value:
    def build(value: Value, at: int | None) -> Value:
        count = dimension(builder, value.type.shape[-1 if at is None else at])
        return apply(builder, "div", _sum(builder, value, at), count)

    return _reduced(builder, "mean", x, axis, keepdims, build)


@function
def amax(builder: Builder, x: Argument, axis: Argument | None = None, *, keepdims: Argument | None = None) -> Value:
    return _reduced(builder, "amax", x, axis, keepdims, lambda value, at: _extreme(builder, "amax", value, at))


@function
def amin(builder: Builder, x: Argument, axis: Argument | None = None, *, keepdims: Argument | None = None) -> Value:
    return _reduced(builder, "amin", x, axis, keepdims, lambda value, at: _extreme(builder, "amin", value, at))


@function
def argmax(builder: Builder, x: Argument, axis: Argument | None = None, *, keepdims: Argument | None = None) -> Value:
    def build(value: Value, at: int | None) -> Value:
        if at is None:
            return builder.op(TopIdsOp, value, result=TensorType(IDS, (1,)))
        return builder.op(ArgmaxOp, value, axis=at)

    return _reduced(builder, "argmax", x, axis, keepdims, build)


@function
def cumsum(builder: Builder, x: Argument, axis: Argument | None = None) -> Value:
    return along(builder, CumsumOp, x.value(), axis)


def _sum(builder: Builder, x: Value, axis: int | None) -> Value:
    return builder.op(RowSumOp, x) if axis is None else builder.op(SumOp, x, axis=axis)


def _extreme(builder: Builder, fn: Extreme, x: Value, axis: int | None) -> Value:
    return builder.op(RowExtremeOp, x, fn=fn) if axis is None else builder.op(ExtremeOp, x, fn=fn, axis=axis)


def _reduced(
    builder: Builder,
    name: str,
    x: Argument,
    axis: Argument | None,
    keepdims: Argument | None,
    build: Callable[[Value, int | None], Value],
) -> Value:
    """Gives the result of `build` its shape. That takes the tensor and the axis, which is None for the last."""
    value = x.value()
    with builder.checking():
        shape = float_rows(name, value.type).shape
    at = axis.axis(value) if axis else len(shape) - 1
    left = (*shape[:at], *[1] * (keepdims is not None and keepdims.truth()), *shape[at + 1 :])
    if not left:
        raise builder.error(f"this {name} leaves no axis", "keepdims = true keeps one")
    return reshaped(builder, build(value, None if at == len(shape) - 1 else at), left)
