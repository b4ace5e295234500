"""The part of `fuse` that makes views free where it can, and puts in a copy where it cannot."""

from __future__ import annotations

from wavesmith.ir.graph.definition import Trait
from wavesmith.ir.graph.editing import add_copy, copy_node
from wavesmith.ir.graph.module import Function, Node, Tensor, error_at
from wavesmith.ir.graph.placement import OWNS, placements, sources_in
from wavesmith.ir.graph.sharing import argument_written


def settle_views(function: Function) -> None:
    """Inserts copies until strides express every view, ops can read their operands, and results own their memory."""
    if not any(node.is_view for node in function.nodes):
        return
    _take_when_read(function)
    for node in function.nodes:
        _hoist(node)
    erase_unused(function)
    for position, result in enumerate(function.results):
        if result.views and not _try_owning(result.views[0]):
            function.terminator.operands[position] = add_copy(result, function.terminator).result.value
    while view := _first_without_strides(function):
        _refuse_for_cache(view.result)
        if not _try_owning(view):
            view.set_operand(0, add_copy(view.operands[0], view.op).result)
    placed = placements(function)
    for node in function.nodes:
        for position, operand in enumerate(node.operands):
            if (placement := placed.get(operand)) and not placement.suits(node, position):
                _refuse_for_cache(operand)
                node.set_operand(position, add_copy(operand, node.op).result)


def erase_unused(function: Function) -> None:
    for node in reversed(function.nodes):
        if not node.result.is_used and not node.updated:
            node.op.erase()


def _take_when_read(function: Function) -> None:
    """Gives each use of a cache its own views, just before it, so that a copy for one sees the stores until then."""
    caches = set(map(argument_written, function.stores))
    for user in (*(node.op for node in function.nodes if not node.is_view), function.terminator):
        for position, value in enumerate(user.operands):
            tensor = Tensor(value, function)
            if (own := tensor.source) in caches:
                for view in reversed(tensor.views):
                    copy = copy_node(view, user)
                    copy.set_operand(0, own)
                    own = copy.result
                user.operands[position] = own.value


def _hoist(node: Node) -> None:
    """Turns f(view(x)) into view(f(x)), so that f can join the launch that computes x."""
    tensors = [operand for operand in node.operands if operand.type.shape]
    if not node.is_elementwise or len(tensors) != 1 or not (views := tensors[0].views):
        return
    source = tensors[0].source
    if source.is_argument or any(view.kind == "slice" for view in views):
        return
    if any(_count_reads(tensor) > 1 for tensor in (source, *(view.result for view in views))):
        return
    element = node.type.element
    node.set_operand(node.operands.index(tensors[0]), source)
    node.result.value.replace_all_uses_with(tensors[0].value)
    node.retype(element, source.type.shape)
    views[-1].set_operand(0, node.result)
    for view in views:
        view.retype(element, view.type.shape)
        view.op.move_after(node.op)


def _count_reads(tensor: Tensor) -> int:
    """Counts the uses of a tensor's elements. An op that stands for a second result of its producer reads none."""
    seconds = {node.op for node in tensor.function.nodes if node.has(Trait.BY_PRODUCT)}
    return sum(use.owner.operation not in seconds for use in tensor.value.uses)


def _try_owning(view: Node) -> bool:
    """Makes the launch that computes a view's source write it in the view's order, if it can."""
    function, source = view.function, view.result.source
    if source in function.results or source in placements(function) or not sources_in(view):
        return False
    view.set(OWNS, True)
    return True


def _first_without_strides(function: Function) -> Node | None:
    placed = placements(function)
    return next((node for node in function.nodes if node.result in placed and not placed[node.result]), None)


def _refuse_for_cache(tensor: Tensor) -> None:
    for store in tensor.function.stores:
        if store.updated and any(view.result == tensor for view in store.updated.views):
            message = "this view of the cache would have to be a copy, so nothing can be stored through it"
            raise error_at(store, message, "keep its rows whole, and merge no axes that a transpose or a slice parts")
