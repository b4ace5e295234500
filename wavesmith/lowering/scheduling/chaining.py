"""Software pipelining for consumer waves whose loop has two async matmuls, of which the first feeds the second.

    for i: first(i); between(i); second(i)

becomes

    first(0); between(0); for i from 1: first(i); second(i - 1); between(i);  and then second(last)

so that what lies between them, such as a softmax, runs while the second matmul does.
"""

from __future__ import annotations

from collections.abc import Sequence

from mlir import ir

from wavesmith.ir.graph.module import error_at
from wavesmith.ir.tile import building as tile
from wavesmith.ir.tile.program import TileOp, producer

Values = dict[ir.Value, ir.Value]


def is_chain(loop: TileOp) -> bool:
    """Whether a loop ends in a second async matmul, whose first operand follows from the result of the first."""
    mmas = [op for op in loop.body if op.kind == "mma" and op.flag("async")]
    if len(mmas) != 2 or loop.body[-2] != mmas[1]:
        return False
    made = {mmas[0].result}
    for op in loop.body:
        if not made.isdisjoint(op.op.operands):
            made.update(op.op.results)
    return mmas[1].op.operands[0] in made


def rotate_chain(loop: TileOp) -> None:
    if not is_chain(loop):
        raise error_at(loop, "only a loop in which one async tile.mma feeds another can be rotated")
    *body, stage, second, end = loop.body
    running, (index, *carried) = producer(stage.op.operands[1]), loop.block.arguments
    assert running is not None
    split = 1 + next(at for at, op in enumerate(body) if op.kind == "mma")
    weights, _, sums = second.op.operands
    # These are the values that the end of `between` leaves for what follows it.
    left = [weights, *(sums if value == second.result else value for value in end.op.operands)]

    def finish(number: ir.Value, state: Sequence[ir.Value]) -> list[ir.Value]:
        """Builds the second matmul of the iteration before `number`, and returns what that iteration yields."""
        values = dict(zip(left, state, strict=True))
        own = tile.add(running.op.operands[0], number)
        values[stage.result] = tile.stage(stage.op.operands[0], own, stage.number("scale"), stage.number("offset") - 1)
        _copy([second], values)
        return [values[each] for each in end.op.operands]

    with tile.before(loop):
        zero, count, _, *initial = loop.op.operands
        _copy(body, values := {index: zero, **dict(zip(carried, initial, strict=True))})
        with tile.loop(count, *map(values.__getitem__, left), start=1) as steady:
            _copy(body[:split], values := {index: steady.index})
            values.update(zip(carried, finish(steady.index, steady.carry), strict=True))
            _copy(body[split:], values)
            steady.carry = [values[each] for each in left]
        for old, new in zip(loop.op.results, finish(count, steady.results), strict=True):
            old.replace_all_uses_with(new)
    loop.op.erase()


def _copy(ops: Sequence[TileOp], values: Values) -> None:
    for op in ops:
        copy = op.op.clone().operation
        for position, operand in enumerate(copy.operands):
            copy.operands[position] = values.get(operand, operand)
        values.update(zip(op.op.results, copy.results, strict=True))
