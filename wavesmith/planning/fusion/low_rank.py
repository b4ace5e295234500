"""The part of `fuse` for a LoRA adapter, whose second matmul is added to a far larger one."""

from __future__ import annotations

from mlir import ir

from wavesmith.ir.graph.module import Function, Node, Tensor
from wavesmith.ir.graph.ops.matmul import MOST_LOW_RANK
from wavesmith.planning.fusion.halves import reached_from
from wavesmith.planning.matmul.view import MOST_DECODE_TOKENS

# Few lanes run an epilogue, so with more multiply-adds for each column than this, little of a launch's time is saved.
_MOST_PRODUCTS = 256
_LEAST_RATIO = 4


def fold_low_rank(function: Function) -> None:
    """Turns each matmul that is small enough into an op of the epilogue of a larger one, whose result it meets."""
    matmuls = [node for node in function.nodes if node.kind == "matmul"]
    for node in [node for node in matmuls if _is_small(node)]:
        others = [other for other in matmuls if not _is_small(other) and other.type.shape == node.type.shape]
        if any(_can_join(node, other) for other in others):
            matmuls.remove(node)
            _replace(node)


def _is_small(node: Node) -> bool:
    (x, w), (_, tokens) = node.operand_types, node.function.rows_range(node.type)
    if x.format or w.format or node.pins or tokens is None or tokens > MOST_DECODE_TOKENS:
        return False
    return int(w.shape[1]) <= min(MOST_LOW_RANK, _MOST_PRODUCTS // tokens)


def _can_join(small: Node, large: Node) -> bool:
    """Whether its result goes only into the other's epilogue, and its operands do not come out of that matmul."""
    ranks = [int(node.operand_types[1].shape[1]) for node in (small, large)]
    epilogue, after = reached_from(large), _dependents(large)
    own = reached_from(small) - epilogue
    users = [node for node in small.function.nodes if own.intersection(node.operands)]
    is_private = own.isdisjoint(small.function.results) and all(node.result in own | epilogue for node in users)
    is_free = all(operand in epilogue or operand not in after for node in (small, *users) for operand in node.operands)
    return ranks[0] * _LEAST_RATIO <= ranks[1] and is_private and is_free and after.isdisjoint(small.operands)


def _dependents(start: Node) -> set[Tensor]:
    found = {start.result}
    for node in start.function.nodes:
        if found.intersection(node.operands):
            found.add(node.result)
    return found


def _replace(node: Node) -> None:
    names = {key: node.op.attributes[key] for key in ("name",) if key in node.op.attributes}
    place = ir.InsertionPoint(node.op)
    op = ir.Operation.create(
        "ws.low_rank", [node.op.result.type], list(node.op.operands), names, loc=node.location, ip=place
    )
    node.op.result.replace_all_uses_with(op.result)
    node.op.erase()
