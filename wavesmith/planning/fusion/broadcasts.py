"""The part of `fuse` for small values that are broadcast, as both sides of `arange(T) <= (ids + 1)[:, None]` are."""

from __future__ import annotations

from wavesmith.ir.graph.editing import copy_node
from wavesmith.ir.graph.module import Function, Node, Tensor
from wavesmith.ir.graph.types import Shape


def compute_where_used(function: Function) -> None:
    """Rewrites ops on arguments and counts so that they can join the launches that use them, and need no memory.

    f(x)[:, None] becomes f(x[:, None]), since a view of a computed value would end its launch.
    """
    for view in [node for node in function.nodes if node.kind == "reshape"]:
        (operand,), uses = view.operands, [use.owner.operation for use in view.op.result.uses]
        adds_axes = _long_axes(operand.type.shape) == _long_axes(view.type.shape)
        is_broadcast = all(use != function.terminator and Node(use, function).is_elementwise for use in uses)
        if adds_axes and is_broadcast and not operand.source.is_argument and _is_cheap(operand, set()):
            view.result.value.replace_all_uses_with(_reshaped(operand, view, {}).value)
    for count in [node for node in function.nodes if node.kind == "arange"]:
        for user, position in [(use.owner.operation, use.operand_number) for use in count.op.result.uses][1:]:
            user.operands[position] = copy_node(count, count.op).result.value


def _long_axes(shape: Shape) -> Shape:
    return tuple(size for size in shape if size != 1)


def _is_cheap(tensor: Tensor, seen: set[Tensor]) -> bool:
    """Whether elementwise ops alone make it from arguments."""
    if tensor in seen or not tensor.type.shape or tensor.source.is_argument:
        return True
    seen.add(tensor)
    node = tensor.producer
    return node is not None and node.is_elementwise and all(_is_cheap(operand, seen) for operand in node.operands)


def _reshaped(tensor: Tensor, view: Node, made: dict[Tensor, Tensor]) -> Tensor:
    """Copies the op that yields a tensor, beside itself, so that its axes lie as those of the view do."""
    node = tensor.producer
    assert node is not None
    if tensor not in made:
        copy = _like(node, tensor, view, node)
        for position, operand in enumerate(node.operands):
            if operand.type.shape and operand.source.is_argument:
                (own := _like(view, operand, view, copy)).set_operand(0, operand)
                copy.set_operand(position, own.result)
            elif operand.type.shape:
                copy.set_operand(position, _reshaped(operand, view, made))
        made[tensor] = copy.result
    return made[tensor]


def _like(node: Node, tensor: Tensor, view: Node, before: Node) -> Node:
    """Copies a node, with the type that a tensor has when it broadcasts to the view and not to the view's operand."""
    whole, own = view.operand_types[0].shape, tensor.type.shape
    padded = (1,) * (len(whole) - len(own)) + own
    sizes = iter([size for size, full in zip(padded, whole, strict=True) if full != 1])
    copy = copy_node(node, before.op)
    copy.retype(tensor.type.element, tuple(1 if full == 1 else next(sizes) for full in view.type.shape))
    copy.set("name", None)
    return copy
