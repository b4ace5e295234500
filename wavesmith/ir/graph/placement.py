"""Where the elements of a view lie in the tensor that owns their memory.

A view usually reads its operand's memory through other strides. A view marked `owns` has the memory itself: the
launch that computes its source writes straight into the view's layout.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

from wavesmith.ir.graph import sizes
from wavesmith.ir.graph.definition import Trait
from wavesmith.ir.graph.module import Function, Node, Tensor, TensorType
from wavesmith.ir.graph.ops.views import View
from wavesmith.ir.graph.sizes import Size
from wavesmith.ir.graph.types import COPY_BYTES, Shape

OWNS = "owns"


class Step(NamedTuple):
    """A distance of `factor` entries along an axis of the owner."""

    axis: int
    factor: Size


_STILL = Step(0, 0)


@dataclass(frozen=True)
class Placement:
    owner: Tensor
    type: TensorType
    steps: tuple[Step, ...]
    """For each axis, the distance from one entry to the next."""
    origin: tuple[tuple[Step, int | str], ...] = ()
    """The offset of the first element, as steps with their counts."""
    joined: frozenset[int] = frozenset()
    """The owner's axes whose entries must follow one another with no gap, since a view runs across them."""

    @staticmethod
    def whole(tensor: Tensor) -> Placement:
        return Placement(tensor, type := tensor.type, tuple(Step(axis, 1) for axis in range(len(type.shape))))

    @property
    def last_axis(self) -> int:
        return len(self.owner.type.shape) - 1

    @property
    def has_dense_rows(self) -> bool:
        return self.type.shape[-1] == 1 or self.steps[-1] == Step(self.last_axis, 1)

    @property
    def row_origin(self) -> tuple[tuple[Step, int | str], ...]:
        """The part of `origin` that is not a fixed count of columns."""
        return tuple(each for each in self.origin if each[1] and not self._is_columns(*each))

    @property
    def first_column(self) -> int:
        return sum(int(step.factor) * int(count) for step, count in self.origin if self._is_columns(step, count))

    def _is_columns(self, step: Step, count: int | str) -> bool:
        return step.axis == self.last_axis and isinstance(step.factor, int) and isinstance(count, int)

    @property
    def alignment(self) -> int:
        """The alignment in bytes of each row or, where rows are not dense, of each element."""
        axes = list(zip(self.steps, self.type.shape, strict=True))[: -1 if self.has_dense_rows else None]
        counts = [_number(step.factor) for step, size in axes if step.axis == self.last_axis and size != 1]
        counts += [_number(step.factor) * _number(count) for step, count in self.origin if step.axis == self.last_axis]
        lengths = (_number(type.shape[-1]) for type in (self.type, self.owner.type))
        return math.gcd(COPY_BYTES, *(self.type.bytes_of(count) for count in (*counts, *lengths)))

    @property
    def is_plain(self) -> bool:
        """Whether it lies as an argument of its type may: in dense rows, aligned as far as their length allows."""
        length = 1 if self.type.holds_ids else _number(self.type.shape[-1])
        return self.has_dense_rows and self.alignment >= math.gcd(COPY_BYTES, self.type.bytes_of(length))

    @property
    def by_columns(self) -> Placement:
        """This placement with its last two axes swapped."""
        *leading, rows, columns = range(len(self.steps))
        return self.transposed((*leading, columns, rows))

    def suits(self, user: Node, position: int) -> bool:
        """Whether an op can take this operand where it lies."""
        if user.updated and user.operands.index(user.updated) == position:
            return self.has_dense_rows or (user.has(Trait.RECURRENCE) and self.by_columns.has_dense_rows)
        if (user.is_matmul, position) == (True, 1):
            # The distance between rows of weights must have a bound.
            below = self.owner.type.shape[self.steps[-2].axis + 1 :]
            return self.has_dense_rows and all(isinstance(size, int) for size in (*below, self.steps[-2].factor))
        if user.kind == "attention" and self.type.format:
            return self.has_dense_rows
        return self.is_plain or self.type.holds_ids or not user.is_contraction

    def sliced(self, type: TensorType, axis: int, start: Size, every: int) -> Placement:
        step, steps = self.steps[axis], list(self.steps)
        steps[axis] = Step(step.axis, sizes.multiply(step.factor, every))
        origin = ((step, start), *[(step, self.type.shape[axis])] * (sizes.sign(start) == -1))
        return replace(self, type=type, steps=tuple(steps), origin=self.origin + origin)

    def transposed(self, axes: tuple[int, ...]) -> Placement:
        type = replace(self.type, shape=tuple(self.type.shape[axis] for axis in axes))
        return replace(self, type=type, steps=tuple(self.steps[axis] for axis in axes))

    def reshaped(self, shape: Shape) -> Placement | None:
        """Splits axes from the last one back, merging them only where it must. Returns None if no strides can."""
        left = [(size, step) for size, step in zip(self.type.shape, self.steps, strict=True) if size != 1]
        steps, joined, owned = [], set(self.joined), self.owner.type.shape
        for at, wanted in reversed(list(enumerate(shape))):
            if wanted == 1:
                steps.append(_STILL)
                continue
            size, step = left.pop()
            while (rest := _quotient(size, shape[: at + 1])) is None:
                outer_size, outer = left.pop()
                distance = sizes.multiply(outer.factor, *owned[outer.axis + 1 : step.axis + 1])
                if outer.axis > step.axis or distance != sizes.multiply(step.factor, size):
                    return None
                size = sizes.multiply(size, outer_size)
                joined.update(range(outer.axis, step.axis))
            steps.append(step)
            if rest != 1:
                left.append((rest, Step(step.axis, sizes.multiply(step.factor, wanted))))
        return replace(self, type=replace(self.type, shape=shape), steps=tuple(steps[::-1]), joined=frozenset(joined))


def _quotient(size: Size, wanted: Shape) -> Size | None:
    """Returns what is left of an axis once the last that is wanted is split off it, or None if it cannot be."""
    if isinstance(size, int):
        return size // last if isinstance(last := wanted[-1], int) and size % last == 0 else None
    runs = (wanted[first:] for first in range(len(wanted)) if sizes.multiply(*wanted[first:]) == size)
    return next((sizes.multiply(*run[:-1]) for run in runs), None)


def _view(node: Node) -> View:
    view = node.definition
    assert isinstance(view, View)
    return view


def _number(size: int | str) -> int:
    """Returns a number that is known to divide a size."""
    return size if isinstance(size, int) else 1


def sources_in(view: Node) -> dict[Tensor, Placement] | None:
    """Returns where the tensors behind a view would lie if it owned its memory, or None if it cannot own it."""
    placed, placement = {}, Placement.whole(view.result)
    for node in view.result.views:
        if (found := _view(node).place_operand(placement)) is None:
            return None
        placement = placed[node.operands[0]] = found
    return placed if placement.is_plain and not view.result.source.is_argument else None


def placements(function: Function) -> dict[Tensor, Placement | None]:
    """Places each tensor that lies in another's memory. One that no strides can express gets None."""
    views = [node for node in function.nodes if node.is_view]
    placed: dict[Tensor, Placement | None] = {}
    owners = [view for view in views if view.get(OWNS, bool)]
    for view in owners:
        sources = sources_in(view)
        is_free = view.result.source not in placed and view.result.source not in function.results
        placed |= sources if sources and is_free else {view.result: None}
    for view in views:
        if view not in owners and view.result not in placed:
            (operand,) = view.operands
            before = placed[operand] if operand in placed else Placement.whole(operand)
            placed[view.result] = before and _view(view).place(before)
    return placed
