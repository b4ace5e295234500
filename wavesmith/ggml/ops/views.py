"""ggml's views of a value that the same kernel computes, which are strides, as reshapes, slices and transposes."""

from __future__ import annotations

import math

from wavesmith.errors import CompileError
from wavesmith.ggml.ops.rows import ranked
from wavesmith.ggml.ops.rules import translates
from wavesmith.ggml.runs import AXES, ELEMENT_BYTES, Tensor
from wavesmith.ggml.sizes import Shape
from wavesmith.ggml.writer import Value, Writer, listed


@translates("VIEW")
def view(writer: Writer, node: Tensor) -> Value:
    base = node.base
    outer, inner, length = _outer_axes(writer, node)
    shape = writer.shape(node)
    if is_leading_ranks(node):
        return writer.reshape(ranked(writer, base, writer.sizes.fix(shape[-1]))[1], shape)
    value = writer.value(base)
    if node.is_contiguous and math.prod(node.sizes) == math.prod(base.sizes):
        # Where one token's row is split into heads, that token keeps its axis.
        if len(shape) == 2 and shape[0] != 1 == value.shape[0] and len(value.shape) == 2:
            shape = (1, *shape)
        return writer.reshape(value, shape)
    element = ELEMENT_BYTES[node.type]
    by_stride = sorted(inner, key=lambda axis: -node.strides[axis])
    steps = [(node.sizes[axis], node.strides[axis] // element) for axis in by_stride]
    value = _strided(writer, writer.reshape(value, (*outer, length)), steps, node.offset // element)
    if by_stride != inner:
        order = (*range(len(outer)), *(len(outer) + by_stride.index(axis) for axis in inner))
        value = writer.reshape(value, (*outer, *(count for count, _ in steps)))
        value = writer.let("moved", f"transpose({value}, {listed(order)})", tuple(value.shape[at] for at in order))
    return writer.reshape(Value(value.name, node.type, value.shape, value.origin), shape)


def is_leading_ranks(node: Tensor) -> bool:
    """Whether this is the first columns of a sort, as `ggml_argsort_top_k` takes them."""
    is_alike = node.sizes[1:] == node.base.sizes[1:] and node.strides == node.base.strides
    return node.op == "VIEW" and node.base.op == "ARGSORT" and not node.offset and is_alike


def summed_slices(writer: Writer, node: Tensor) -> Value | None:
    """Recognises additions of all the slices of a value, as of a token's experts, and gives them as one sum."""
    terms, rest = [], node
    while rest.op == "ADD":
        terms.append(rest.source(1))
        rest = rest.source(0)
    terms, base = [rest, *reversed(terms)], rest.base
    if rest.op != "VIEW" or base.sizes[3] != 1 or base.sizes[1] != len(terms):
        return None
    length, count, tokens, _ = base.sizes
    for index, term in enumerate(terms):
        is_slice = term.base is base and term.offset == index * base.strides[1] and term.strides[0] == base.strides[0]
        if not is_slice or term.sizes != (length, tokens, 1, 1) or (tokens > 1 and term.strides[1] != base.strides[2]):
            return None
    whole = writer.value(base, 3)
    writer.sizes.unite(whole.shape[1], count)
    return writer.let("total", f"sum({whole}, 1)", whole.shape[::2])


def _outer_axes(writer: Writer, node: Tensor) -> tuple[Shape, list[int], int]:
    """Returns the outer sizes that a view shares with its base, its other axes, and the elements that those lie in."""
    base, sizes, outer = node.base, writer.sizes, []
    own, theirs = ([axis for axis in reversed(range(AXES)) if each.sizes[axis] != 1] for each in (node, base))
    while own and theirs and own[0] and theirs[0]:
        if (node.sizes[own[0]], node.strides[own[0]]) != (base.sizes[theirs[0]], base.strides[theirs[0]]):
            break
        sizes.unite(name := base.size_name(theirs.pop(0)), node.size_name(own.pop(0)))
        outer.append(sizes.of(name))
    for name in (*map(node.size_name, own), *map(base.size_name, theirs)):
        sizes.fix(name)
    return tuple(outer), own, math.prod(base.sizes[axis] for axis in theirs)


def _strided(writer: Writer, value: Value, steps: list[tuple[int, int]], start: int) -> Value:
    """Takes axes, each a count and a stride, out of a value's last one."""
    for count, stride in steps if steps and steps[-1][1] == 1 else [*steps, (1, 1)]:
        *outer, last = value.shape
        length = writer.sizes.fix(last)
        if not stride or (start // stride + count) * stride > length:
            raise CompileError("a view's rows overlap, or do not lie a whole number of times in what it views")
        if length % stride:
            length -= length % stride
            value = writer.let("cut", f"{value}[..., :{length}]", (*outer, length), value.type)
        within = () if stride == 1 else (stride,)
        value = writer.reshape(value, (*outer, length // stride, *within))
        first, start = divmod(start, stride)
        if count * stride != length:
            text = f"{value}[..., {first}:{first + count}{', :' * len(within)}]"
            value = writer.let("cut", text, (*outer, count, *within), value.type)
    return value
