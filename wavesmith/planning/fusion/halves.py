"""The part of `fuse` for gate and up weights that are stored as one matrix, whose result is sliced in two."""

from __future__ import annotations

from dataclasses import replace

from wavesmith.ir.graph.definition import Trait
from wavesmith.ir.graph.editing import copy_node
from wavesmith.ir.graph.mlir_types import to_mlir
from wavesmith.ir.graph.module import Function, Node, Tensor


def split_merged_weights(function: Function) -> None:
    """Slices the weights in place of the result, so that both halves of an element are in one lane's registers."""
    for matmul in [node for node in function.nodes if node.is_matmul]:
        w, chain = matmul.operands[1], [matmul]
        while len(users := _users(chain[-1])) == 1 and _keeps_columns(users[0], matmul):
            chain += users
        can_slice = w.source.is_argument and not (w.type.format and w.type.format.tensors)
        if can_slice and _are_halves(users):
            for half in users:
                half.result.value.replace_all_uses_with(_chain_for(half, chain).value)


def _users(node: Node) -> list[Node]:
    """Returns the nodes that use a result, or none if the kernel returns it."""
    is_returned = node.result in node.function.results
    return [] if is_returned else [user for user in node.function.nodes if node.result in user.operands]


def _keeps_columns(node: Node, matmul: Node) -> bool:
    """Whether an op can be applied to each half apart, as a bias can. Another matmul's result cannot be sliced so."""
    computed = [each for each in node.operands if each.type.shape and not (each.source.is_argument or _looks_up(each))]
    return node.is_elementwise and node.type.shape == matmul.type.shape and len(set(computed)) == 1


def _looks_up(tensor: Tensor) -> Node | None:
    """Returns the op that takes a tensor's rows from an argument, as for each expert's bias, if one does."""
    node = tensor.producer
    return node if node and node.has(Trait.LOOKS_UP) and node.operands[0].source.is_argument else None


def _are_halves(nodes: list[Node]) -> bool:
    """Whether these are two equal slices, each of at most half the columns, that meet in one expression."""
    if len(nodes) != 2 or any(node.kind != "slice" or node.get("axis") != len(node.type.shape) - 1 for node in nodes):
        return False
    first, second = nodes
    length, whole = first.type.shape[-1], first.operand_types[0].shape[-1]
    is_part = isinstance(length, int) and 2 * length <= int(whole)
    return is_part and first.type == second.type and bool(reached_from(first) & reached_from(second))


def reached_from(start: Node) -> set[Tensor]:
    """Returns a node's result, and those of its shape that elementwise ops alone make of it."""
    reached = {start.result}
    for node in start.function.nodes:
        if node.is_elementwise and node.type.shape == start.type.shape and reached.intersection(node.operands):
            reached.add(node.result)
    return reached


def _chain_for(half: Node, chain: list[Node]) -> Tensor:
    """Copies a matmul and the ops after it for the columns of one half, and returns the last result."""
    made: dict[Tensor, Tensor] = {}
    for node in chain:
        copy = copy_node(node, node.op)
        copy.retype(node.type.element, half.type.shape)
        for position, operand in enumerate(node.operands):
            if operand in made:
                copy.set_operand(position, made[operand])
            elif node.is_matmul and position == 1:
                copy.set_operand(position, _sliced(operand, len(operand.type.shape) - 2, half, copy))
            elif not node.is_matmul and operand.type.shape[-1:] not in ((), (1,)):
                copy.set_operand(position, _columns(operand, half, copy))
        made[node.result] = copy.result
    return made[chain[-1].result]


def _columns(tensor: Tensor, half: Node, before: Node) -> Tensor:
    if not (node := _looks_up(tensor)):
        return _sliced(tensor, len(tensor.type.shape) - 1, half, before)
    copy = copy_node(node, before.op)
    copy.retype(node.type.element, (*node.type.shape[:-1], half.type.shape[-1]))
    copy.set("name", None)
    copy.set_operand(0, _columns(node.operands[0], half, copy))
    return copy.result


def _sliced(tensor: Tensor, axis: int, like: Node, before: Node) -> Tensor:
    view, shape = copy_node(like, before.op), tensor.type.shape
    view.set_operand(0, tensor)
    view.set("axis", axis)
    view.set("name", None)
    with view.op.context, view.location:
        type = replace(tensor.type, shape=(*shape[:axis], like.type.shape[-1], *shape[axis + 1 :]))
        view.op.result.set_type(to_mlir(type))
    return view.result
