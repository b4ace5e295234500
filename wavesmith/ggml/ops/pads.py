"""Pads, with zeros or circular. The parameters are each axis's elements before and after, and then which kind.

A run's key has only the elements before. Those after may be as many as the batch leaves over, and the sizes tell them.
"""

from __future__ import annotations

from dataclasses import replace

from wavesmith.ggml.memory import Memory
from wavesmith.ggml.ops.moves import move
from wavesmith.ggml.ops.rules import translates
from wavesmith.ggml.runs import AXES, Tensor
from wavesmith.ggml.sizes import Condition
from wavesmith.ggml.writer import Writer, number
from wavesmith.runtime import expression


@translates("PAD")
def pad(writer: Writer, node: Tensor) -> None:
    source, is_circular = node.source(0), bool(node.params[2 * AXES])
    before = {
        axis: node.params[2 * axis]
        for axis in reversed(range(AXES))
        if node.params[2 * axis] or node.sizes[axis] != source.sizes[axis]
    }
    given, whole = (writer.memory(each, AXES, has_open_rows=0 in before) for each in (source, node))
    if 0 in before or not (given.is_plain and whole.is_plain):
        given, whole = given.scattered().as_declared(), whole.scattered().as_declared()
    crops = any(count < 0 or count + source.sizes[axis] > node.sizes[axis] for axis, count in before.items())
    if is_circular or crops:
        _look_up(writer, given, whole, before, is_circular=is_circular)
    else:
        _surround(writer, given, whole, before)


def _surround(writer: Writer, given: Memory, whole: Memory, before: dict[int, int]) -> None:
    """Each slab of zeros is a result of its own, so that its depth may be a run-time dimension."""
    inner, slabs = whole, []
    for padded, count in before.items():
        axis, total = AXES - 1 - padded, whole.tensor.size_name(padded)
        end = expression.add(given.tensor.size_name(padded), count)
        writer.sizes.loosen([total])
        if count:
            slabs.append(inner.part(axis, 0, count))
        if not writer.sizes.require(Condition(end, total)):
            writer.sizes.require(Condition(expression.add(end, 1), total, is_equation=False))
            slabs.append(inner.part(axis, end, writer.sizes.derived(expression.sub(total, end))))
        inner = inner.part(axis, count, given.shape[axis])
    move(writer, given, inner)
    # A result's dimensions must be those of an argument, so each slab reads the source's edge in its own shape.
    edge = tuple(0 if AXES - 1 - axis in before else stride for axis, stride in enumerate(given.strides))
    for slab in slabs:
        values = writer.read(replace(given, shape=slab.shape, strides=edge))
        writer.write(slab, writer.let("zeros", f"where(abs({values}) < 0, {values}, 0)", slab.shape))


def _look_up(writer: Writer, given: Memory, whole: Memory, before: dict[int, int], *, is_circular: bool) -> None:
    """Finds each element's source along one axis after another. An index that is out of range gives zero."""
    # No launch reads this argument. It gives the result its dimensions.
    writer.read(whole)
    value = writer.read(given)
    for padded, count in before.items():
        axis = AXES - 1 - padded
        ids = f"(arange({whole.shape[axis]})[:{', None' * (len(whole.shape) - 1 - axis)}] - {number(count)})"
        wrapped = f"{ids} % {given.shape[axis]}" if is_circular else ids
        shape = (*value.shape[:axis], whole.shape[axis], *value.shape[axis + 1 :])
        value = writer.let("padded", f"take_along_axis({value}, {wrapped}, {axis})", shape)
    writer.match(value.shape, whole.shape)
    writer.write(whole, value)
