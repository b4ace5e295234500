"""The ops that index a tensor anew and compute nothing: reshape, transpose and slice."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from wavesmith.ir.graph import sizes
from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import Op, Trait
from wavesmith.ir.graph.functions import Argument, function
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.sizes import Size
from wavesmith.ir.graph.types import Shape, TensorType, shape_text
from wavesmith.lazy import np

if TYPE_CHECKING:
    from wavesmith.ir.graph.placement import Placement
    from wavesmith.ir.graph.stored import Stored


class View(Op):
    """A view with the attribute `owns` has memory of its own, in which its source lies."""

    traits = Trait.VIEW | Trait.EXACT | Trait.ANY_LENGTH

    def place(self, x: Placement) -> Placement | None:
        """Returns where the result lies, given where the operand does, or None if no strides can express that."""
        raise NotImplementedError

    def place_operand(self, result: Placement) -> Placement | None:
        """Returns where the operand would lie, given where the result does, or None if it cannot lie there."""
        return None

    def _stored(self, count: Size, axis: int) -> int:
        """Converts a count of elements to one of array entries, which are bytes along a row of blocks."""
        is_bytes = self.result.format and axis == len(self.result.shape) - 1
        return self.result.bytes_of(int(count)) if is_bytes else int(count)


class ReshapeOp(View):
    """Gives the same elements, in the same order, the result's shape."""

    def infer(self, x: TensorType) -> TensorType:
        before, after = sizes.multiply(*whole(x).shape), sizes.multiply(*self.result.shape)
        differ_by_a_number = sizes.terms_of(before).keys() == sizes.terms_of(after).keys() and before != after
        if sizes.sign(sizes.subtract(before, after)) or differ_by_a_number:
            raise RuleError(f"{x} has {before} elements, and {shape_text(self.result.shape)} has {after}")
        return replace(x, shape=self.result.shape)

    def evaluate(self, x: Stored) -> Array:
        return np.reshape(x.data, [self._stored(size, axis) for axis, size in enumerate(self.result.shape)])

    def specialised(self) -> Shape:
        """An axis stays free if it is carried over, split or merged, with as many elements before or after it."""
        before, after = self.types["x"].shape, self.result.shape
        kept = [*_splits(before, after), *(pair[::-1] for pair in _splits(after, before))]
        sides = enumerate((before, after))
        return tuple(
            size for side, shape in sides for at, size in enumerate(shape) if all(at not in k[side] for k in kept)
        )

    def place(self, x: Placement) -> Placement | None:
        return x.reshaped(self.result.shape)

    def place_operand(self, result: Placement) -> Placement | None:
        return result.reshaped(self.types["x"].shape)


def _splits(shape: Shape, parts: Shape) -> Iterator[tuple[range, range]]:
    """Yields each named axis of one shape with the axes of another that hold the same elements."""
    for at, size in enumerate(shape):
        for first, end in itertools.combinations(range(len(parts) + 1), 2) if isinstance(size, str) else ():
            around = (shape[:at], parts[:first]), (shape[at + 1 :], parts[end:])
            if sizes.multiply(*parts[first:end]) == size and any(
                sizes.multiply(*a) == sizes.multiply(*b) for a, b in around
            ):
                yield range(at, at + 1), range(first, end)


class TransposeOp(View):
    """Permutes axes. For each axis of the result, `axes` has the operand's."""

    axes: tuple[int, ...]

    def infer(self, x: TensorType) -> TensorType:
        if sorted(self.axes) != list(range(len(whole(x).shape))):
            raise RuleError(f"{list(self.axes)} does not name each of the {len(x.shape)} axes of {x} once")
        if x.format and self.axes[-1] != len(self.axes) - 1:
            message = f"the blocks of {x} run along its last axis, which cannot move"
            raise RuleError(message, "dequantize(...) gives its values")
        return replace(x, shape=tuple(x.shape[axis] for axis in self.axes))

    def evaluate(self, x: Stored) -> Array:
        return np.asarray(x.data).transpose(self.axes)

    def place(self, x: Placement) -> Placement:
        return x.transposed(self.axes)

    def place_operand(self, result: Placement) -> Placement:
        return result.transposed(tuple(self.axes.index(axis) for axis in range(len(self.axes))))


class SliceOp(View):
    """Takes as many entries along an axis as the result has. A negative `start` counts from the end."""

    axis: int
    start: Size
    step: int

    def infer(self, x: TensorType) -> TensorType:
        axis = self.axis
        if not 0 <= axis < min(len(whole(x).shape), len(self.result.shape)) or self.step < 1:
            raise RuleError(f"a slice takes one of the axes of {x}, in steps of at least 1")
        size, count = x.shape[axis], self.result.shape[axis]
        if sizes.sign(count) in (-1, 0):
            raise RuleError(f"this slice of {x} is empty")
        first, last = self._ends()
        if sizes.sign(first) == -1 or sizes.sign(sizes.subtract(last, size)) in (0, 1):
            entries = f"entry {first}" if count == 1 else f"entries {first} to {last}"
            raise RuleError(f"axis {axis} of {x} has {size} entries, counted from 0, so it lacks the {entries}")
        cuts_rows = axis == len(x.shape) - 1
        if x.format and cuts_rows and (self.step > 1 or (isinstance(first, int) and first % x.format.block)):
            raise RuleError(f"a slice of the rows of {x} must take whole blocks, which have {x.format.block} elements")
        return replace(x, shape=(*x.shape[:axis], count, *x.shape[axis + 1 :]))

    def evaluate(self, x: Stored) -> Array:
        along = (slice(None),) * self.axis
        rest = np.asarray(x.data)[(*along, slice(self._stored(self.start, self.axis), None, self.step))]
        return rest[(*along, slice(self._stored(self.result.shape[self.axis], self.axis)))]

    def specialised(self) -> Shape:
        return () if sizes.is_whole(self.start) else (self.start,)

    def margins(self) -> tuple[Size, Size]:
        first, last = self._ends()
        return first, sizes.subtract(self.types["x"].shape[self.axis], sizes.add(last, 1))

    def _ends(self) -> tuple[Size, Size]:
        """Returns the first entry that it takes, and the last."""
        size, count = self.types["x"].shape[self.axis], self.result.shape[self.axis]
        first = sizes.add(size, self.start) if sizes.sign(self.start) == -1 else self.start
        return first, sizes.add(first, sizes.multiply(sizes.subtract(count, 1), self.step))

    def place(self, x: Placement) -> Placement:
        return x.sliced(self.result, self.axis, self.start, self.step)


@function
def reshape(builder: Builder, x: Argument, shape: Argument) -> Value:
    value, wanted = x.value(), [item.size() for item in shape.items("[M, H, D]")]
    if wanted.count(-1) > 1:
        raise shape.span.error("only one size may be -1")
    if -1 in wanted:
        before, after = Counter(value.type.shape), Counter(size for size in wanted if size != -1)
        with builder.at(shape.span).checking():
            rest = sizes.multiply(*(before - after).elements()), sizes.multiply(*(after - before).elements())
            wanted[wanted.index(-1)] = sizes.divide(*rest)
    return reshaped(builder, value, tuple(wanted))


@function
def transpose(builder: Builder, x: Argument, axes: Argument | None = None, to: Argument | None = None) -> Value:
    value = x.value()
    if axes and to:
        return swapped(builder, value, axes.axis(value), to.axis(value))
    if axes:
        listed = axes.items("[0, 2, 1, 3], or two axes to swap")
        return transposed(builder, value, tuple(axis.axis(value) for axis in listed))
    if to or len(value.type.shape) != 2:
        raise builder.error(
            f"say which axes of {value.type} move", "as in transpose(x, 1, 2) or transpose(x, [0, 2, 1, 3])"
        )
    return swapped(builder, value, 0, 1)


def reshaped(builder: Builder, x: Value, shape: Shape) -> Value:
    if x.kind == ReshapeOp.kind and x.operands[0].type.shape == shape:
        return x.operands[0]
    return x if x.type.shape == shape else builder.op(ReshapeOp, x, result=TensorType("f32", shape))


def transposed(builder: Builder, x: Value, axes: tuple[int, ...]) -> Value:
    return x if axes == tuple(range(len(x.type.shape))) else builder.op(TransposeOp, x, axes=axes)


def swapped(builder: Builder, x: Value, first: int, second: int) -> Value:
    swaps = {first: second, second: first}
    return transposed(builder, x, tuple(swaps.get(axis, axis) for axis in range(len(x.type.shape))))


def along(builder: Builder, op: type[Op], x: Value, axis: Argument | None) -> Value:
    """Applies an op of rows along any axis. One before the last is swapped with the last, and back again."""
    last = len(x.type.shape) - 1
    axes = axis.axis(x) if axis else last, last
    return swapped(builder, builder.op(op, swapped(builder, x, *axes)), *axes)


def ids_for_rows(builder: Builder, argument: Argument, x: Value) -> Value:
    """Reads an id for each row of x. With x [B, H, S, D], ids of [B, S], or of [B] if S is 1, go for every head."""
    ids, shape = argument.value(), x.type.shape
    if len(shape) == 4 and (ids.type.shape == shape[0:3:2] or (*ids.type.shape, 1) == shape[0:3:2]):
        return reshaped(builder.at(argument.span), ids, (shape[0], 1, shape[2]))
    return ids


def whole(x: TensorType) -> TensorType:
    """Refuses a type that is not a single array."""
    if x.format and x.format.tensors:
        raise RuleError(f"{x.format.name} is made of several tensors, so it can be neither viewed nor copied")
    if not x.shape:
        raise RuleError("expected a tensor, but this is a number")
    return x
