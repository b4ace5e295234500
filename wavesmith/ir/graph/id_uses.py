"""What a kernel's i32 arguments count or index, so that a caller with no source can tell which values are in range."""

from __future__ import annotations

from wavesmith.ir.graph.definition import Trait
from wavesmith.ir.graph.module import Function, Tensor
from wavesmith.runtime.manifest import IdUse


def id_uses(function: Function) -> tuple[IdUse, ...]:
    """Lists the uses of ids that are arguments, and not those that the kernel computes. No pass changes the list."""
    found = (
        IdUse(name, role, limit)
        for node in function.nodes
        for operand, role, limit in node.definition.id_limits()
        if (name := _argument_behind(node.named_operands[operand]))
    )
    return tuple(sorted(set(found), key=repr))


def _argument_behind(ids: Tensor) -> str | None:
    while producer := ids.producer:
        if not producer.has(Trait.EXACT):
            return None
        ids = producer.operands[0]
    return ids.name if ids.type.shape else None
