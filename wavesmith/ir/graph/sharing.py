"""Which ops can share a launch. `fuse` groups by these rules, and the verifier holds edited IR to them."""

from __future__ import annotations

import math
from collections.abc import Sequence

from wavesmith.ir.graph.definition import OPS, Trait
from wavesmith.ir.graph.module import Node, Tensor
from wavesmith.ir.graph.types import MOST_HELD, Shape, broadcasts, shape_text

# Each of a token's experts takes at least one wave of the workgroup that sums them.
_MOST_CHOICES = 8


def swept(node: Node) -> Shape:
    """Returns the shape whose rows an op goes along."""
    return node.operands[0].type.shape if node.reduces else node.type.shape


def extent(nodes: Sequence[Node]) -> Shape:
    """Returns the shape that a launch's lanes divide among themselves. Every lane holds any shorter row whole."""
    shapes = (swept(node) for node in nodes if not node.is_scalar and not node.has(Trait.BY_PRODUCT))
    return max(shapes, key=lambda shape: (_length(shape), len(shape), -shape.count(1)))


def sorts(nodes: Sequence[Node]) -> bool:
    """Whether a launch is a top_k that sorts, and computes nothing else."""
    return nodes[0].has(Trait.SHARES_SEARCH) and nodes[0].has(Trait.OWN_LAUNCH)


def walker(nodes: Sequence[Node]) -> Node | None:
    """Returns the op for which each lane of a launch takes several tokens, if there is one."""
    return next((node for node in nodes if node.has(Trait.WALKS_TOKENS)), None)


def _length(shape: Shape) -> float:
    return shape[-1] if isinstance(shape[-1], int) else math.inf


def _is_repeated(node: Node, nodes: Sequence[Node], shape: Shape, *, may_be_held: bool) -> bool:
    """Whether an op on fewer elements, such as 1 + weight, can be computed anew for each that it broadcasts to."""
    own, inside = node.type.shape, {each.op for each in nodes}
    is_private = all(use.owner.operation in inside for use in node.op.result.uses)
    fits = (may_be_held or own[-1] in (1, shape[-1])) and broadcasts(own[:-1], shape[:-1])
    return node.is_elementwise and fits and is_private


def _read_from_memory(node: Node) -> list[Tensor]:
    if node.has(Trait.READS_MEMORY):
        return node.operands
    names = OPS[node.kind].from_memory
    return [operand for name, operand in node.named_operands.items() if name in names] if names else []


def _may_join_own_launch(node: Node, other: Node) -> bool:
    if not node.has(Trait.SHARES_SEARCH):
        return other.kind == "stage"
    return other.has(Trait.SHARES_SEARCH) and (other.operands, other.type.shape) == (node.operands, node.type.shape)


def arguments_read(node: Node) -> list[Tensor]:
    """Returns the arguments that an op reads, directly or through views, besides the one that it updates."""
    operands = node.operands
    if cache := node.updated:
        operands.remove(cache)
    sources = (operand.source for operand in operands)
    return [source for source in sources if source.is_argument]


def argument_written(node: Node) -> Tensor | None:
    return cache.source if (cache := node.updated) else None


def are_twins(first: Node, second: Node) -> bool:
    """Whether two matmuls differ only in the bytes of their weights, so that one loop can do both."""
    if not first.is_matmul or first.kind != second.kind or first.get("pinned") != second.get("pinned"):
        return False
    (x, w, *ids), (other_x, other_w, *other_ids) = first.operands, second.operands
    return (x, w.type, ids, first.accumulate) == (other_x, other_w.type, other_ids, second.accumulate)


def choice_sum(nodes: Sequence[Node]) -> Node | None:
    """Returns the sum over one token's experts that can be in the launch of their grouped_matmul, if any."""
    contraction = next((node for node in nodes if node.kind == "grouped_matmul"), None)
    total = next((node for node in nodes if node.kind == "sum"), None)
    if not contraction or not total or contraction.pins or total.operands[0].producer not in nodes:
        return None
    *_, choices, _ = shape = contraction.type.shape
    is_one_token = (
        isinstance(choices, int) and contraction.function.rows_range(contraction.type)[1] == choices <= _MOST_CHOICES
    )
    return (
        total if is_one_token and (total.operand_types[0].shape, total.get("axis")) == (shape, len(shape) - 2) else None
    )


def clash(group: Sequence[Node]) -> tuple[Node, str] | None:
    """Returns the first op that cannot be in one launch with the others, and why."""
    nodes = [node for node in group if not node.is_scalar]
    for second in [node for node in nodes if node.has(Trait.BY_PRODUCT)]:
        nodes.remove(second)
        if [node.result for node in nodes if node.kind == "attention"] != second.operands:
            return second, f"a {second.kind} must be in the launch of its attention"
        if any(node.kind == second.kind for node in nodes) or any(second.result in node.operands for node in nodes):
            return second, f"a launch computes one {second.kind} at most, and cannot use it"
    if total := choice_sum(nodes):
        after = [node for node in nodes if node.is_elementwise and node.type.shape == total.type.shape]
        nodes = [node for node in nodes if node not in (total, *after)]
        if late := [node for node in nodes for operand in node.operands if operand.producer in (total, *after)]:
            return late[0], "this needs the sum over the experts, so it cannot be applied to each of them"
    inner, shape = {node.result for node in nodes}, extent(nodes)
    contractions = [node for node in nodes if node.is_contraction]
    written = [argument for node in nodes if (argument := argument_written(node))]
    walking = walker(nodes)
    shortens = any(node.type.shape != swept(node) for node in nodes if node.reduces)
    for at, node in enumerate(nodes):
        own = swept(node)
        may_be_held = shortens and (node.is_elementwise or node.reduces) and _length(own) <= MOST_HELD
        fits = own == shape or (may_be_held and own[:-1] == shape[:-1])
        if not fits and (total or not _is_repeated(node, nodes, shape, may_be_held=may_be_held)):
            return node, f"the ops of a launch have one shape, but here are {shape_text(shape)} and {node.type}"
        if node.is_view:
            return node, "a view stands outside the launches"
        if contractions and not node.has(Trait.CONTRACTION | Trait.ELEMENTWISE | Trait.LOOKS_UP):
            return node, f"a {node.kind} cannot share a launch with a {contractions[0].kind}"
        if walking and node != walking and (not node.is_elementwise or shape != walking.type.shape):
            return node, f"only elementwise ops on its result can share a launch with a {walking.kind}"
        if node.has(Trait.OWN_LAUNCH) and not all(
            _may_join_own_launch(node, other) for other in nodes if other != node
        ):
            return node, f"a {node.kind} has a launch of its own"
        if node.has(Trait.ONCE_A_LAUNCH) and any(other.kind == node.kind for other in nodes[:at]):
            return node, f"a launch holds one {node.kind} at most"
        if node.has(Trait.REREADS) and (crossing := [other for other in nodes[:at] if other.has(Trait.ACROSS_LANES)]):
            return node, f"a {node.kind} cannot follow a {crossing[0].kind} in one launch"
        if inner.intersection(_read_from_memory(node)):
            return node, f"the operands of a {node.kind} must come from outside its launch"
        if raced := set(written).intersection(arguments_read(node)):
            return node, f"a launch cannot both read '{raced.pop().name}' and store in it"
    if len(contractions) > 2 or (len(contractions) == 2 and not are_twins(*contractions)):
        return contractions[-1], "a launch holds one matmul or attention, or two matmuls that differ only in weights"
    return None
