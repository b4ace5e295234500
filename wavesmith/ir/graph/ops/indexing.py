"""The ops that count, pick or join elements along an axis."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from wavesmith.ir.graph import sizes
from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import Op, Trait
from wavesmith.ir.graph.functions import Argument, function
from wavesmith.ir.graph.ops.elementwise import broadcast
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.types import IDS, Shape, TensorType, require_floats
from wavesmith.lazy import np
from wavesmith.runtime.expression import Expression

if TYPE_CHECKING:
    from wavesmith.ir.graph.stored import Stored

_PARTS = tuple("abcdefgh")


class ArangeOp(Op):
    """Counts from 0 along the one axis of its result that is longer than 1."""

    operands = ()
    traits = Trait.ELEMENTWISE | Trait.ANY_LENGTH

    @property
    def axis(self) -> int:
        """The axis along which the result counts up, as a negative index."""
        shape = self.result.shape
        return next((at for at in range(-len(shape), 0) if shape[at] != 1), -1)

    def infer(self) -> TensorType:
        if not self.result.shape or sum(size != 1 for size in self.result.shape) > 1:
            raise RuleError(f"arange counts along one axis, so it cannot yield {self.result}")
        return TensorType(IDS, self.result.shape)

    def reference(self) -> Array:
        shape = tuple(map(int, self.result.shape))
        return np.arange(shape[self.axis], dtype=np.int32).reshape(shape)


class TakeAlongAxisOp(Op):
    """Takes from x, along an axis, the elements that the ids name. An id out of range gives zero."""

    operands = ("x", "ids")
    from_memory = ("x",)
    traits = Trait.ANY_LENGTH

    axis: int

    def infer(self, x: TensorType, ids: TensorType) -> TensorType:
        require_floats([] if x.holds_ids else [x])
        if not ids.holds_ids or not 0 < len(ids.shape) <= len(x.shape) or not 0 <= self.axis < len(x.shape):
            raise RuleError(f"take_along_axis takes ids of i32 with no more axes than {x} has, not {ids}")
        if self.axis < len(x.shape) - len(ids.shape):
            raise RuleError(f"{ids} lacks axis {self.axis} of {x}", "None adds an axis, as in ids[:, None]")
        return TensorType(x.element, broadcast([_with_size(x, self.axis, 1), ids]))

    def evaluate(self, x: Stored, ids: Stored) -> Array:
        chosen = ids.values().reshape((1,) * (x.data.ndim - ids.data.ndim) + ids.data.shape)
        exists = (chosen >= 0) & (chosen < x.data.shape[self.axis])
        return np.where(exists, np.take_along_axis(x.values(), np.where(exists, chosen, 0), self.axis), 0)

    def id_limits(self) -> Iterator[tuple[str, str, Expression]]:
        yield "ids", "row", self.types["x"].shape[self.axis]


class ConcatOp(Op):
    """Joins its operands along an axis. Along the others they broadcast."""

    operands, optional_operands = _PARTS[:2], _PARTS[2:]
    traits = Trait.READS_MEMORY | Trait.ANY_LENGTH

    axis: int

    def infer(self, **parts: TensorType) -> TensorType:
        first, *_ = types = list(parts.values())
        if not all(type.holds_ids for type in types):
            require_floats(types)
        if any(len(type.shape) != len(first.shape) for type in types) or not 0 <= self.axis < len(first.shape):
            raise RuleError(f"concat takes tensors that have the same axes, not {' and '.join(map(str, types))}")
        shape = broadcast([_with_size(type, self.axis, 1) for type in types])
        element = first.element if all(type.element == first.element for type in types) else "f32"
        length = functools.reduce(sizes.add, (type.shape[self.axis] for type in types))
        return _with_size(TensorType(element, shape), self.axis, length)

    def reference(self, **parts: Array) -> Array:
        def full(part: Array) -> Array:
            shape = _with_size(self.result, self.axis, part.shape[self.axis]).shape
            return np.broadcast_to(part, tuple(map(int, shape)))

        return np.concatenate(list(map(full, parts.values())), self.axis)


@function
def arange(builder: Builder, size: Argument) -> Value:
    return builder.op(ArangeOp, result=TensorType(IDS, (size.size(),)))


@function
def take_along_axis(builder: Builder, x: Argument, ids: Argument, axis: Argument | None = None) -> Value:
    value = x.value()
    return builder.op(TakeAlongAxisOp, value, ids.value(), axis=_axis(value, axis))


@function
def concat(builder: Builder, parts: Argument, axis: Argument | None = None) -> Value:
    values = [part.value() for part in parts.items("[a, b]")]
    return _joined(builder, values, _axis(values[0], axis))


def _joined(builder: Builder, parts: Sequence[Value], axis: int) -> Value:
    while len(parts) > 1:
        parts = [builder.op(ConcatOp, *parts[: len(_PARTS)], axis=axis), *parts[len(_PARTS) :]]
    return parts[0]


def _axis(x: Value, given: Argument | None) -> int:
    return given.axis(x) if given else len(x.type.shape) - 1


def _with_size(type: TensorType, axis: int, size: sizes.Size) -> TensorType:
    shape: Shape = (*type.shape[:axis], size, *type.shape[axis + 1 :])
    return replace(type, shape=shape)
