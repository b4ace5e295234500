"""Rotates a loop: its first ops run before it, and at the end of each iteration for the next.

    for n: early(n); rest(n)      becomes      early(0); for n: rest(n); early(n + 1)

The early ops run once more than they did, so they must have no effect and must not read global memory.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mlir import ir

from wavesmith.ir.lane.builder import NAME
from wavesmith.lowering.interleaving.loops import Loop
from wavesmith.lowering.interleaving.pipelining import copy_of


def rotate(loop: Loop, early: Sequence[Any]) -> tuple[Loop, list[Any]]:
    """Returns the new loop, and the copies of `early` at the end of its body. `early` has all its own operands."""
    zero, count, one, *initial = loop.op.operands
    (incoming, outgoing), moved = zip(*loop.carried, strict=True), set(early)
    handed = [
        result for op in early for result in op.results if any(use.owner.operation not in moved for use in result.uses)
    ]
    with ir.InsertionPoint(loop.op), loop.op.location:
        first = {loop.index: zero, **dict(zip(incoming, initial, strict=True))}
        for op in early:
            copy_of(op, first)
        entering = [*initial, *(first[each] for each in handed)]
        types = [each.type for each in entering]
        attributes = {key: loop.op.attributes[key] for key in loop.op.attributes}
        attributes[NAME] = ir.ArrayAttr.get([*attributes[NAME], *map(_name_of, handed)])
        new = ir.Operation.create("scf.for", types, [zero, count, one, *entering], attributes, regions=1).operation
    block = ir.Block.create_at_start(new.regions[0], [zero.type, *types])
    with ir.InsertionPoint(block), loop.op.location:
        following = {loop.index: ir.Operation.create("arith.addi", [zero.type], [block.arguments[0], one]).result}
        following |= zip(incoming, outgoing, strict=True)
        copies = [copy_of(op, following) for op in early]
        end = ir.Operation.create("scf.yield", operands=[*outgoing, *(following[each] for each in handed)])
    for op in (op for op in loop.body if op not in moved):
        op.move_before(copies[0] if copies else end)
    olds = [*loop.block.arguments, *handed, *loop.op.results]
    for old, later in zip(olds, [*block.arguments, *new.results], strict=False):
        old.replace_all_uses_with(later)
    loop.op.erase()
    return Loop(new), copies


def _name_of(value: Any) -> Any:
    attributes = value.owner.attributes
    return attributes[NAME] if NAME in attributes else ir.StringAttr.get("ahead")
