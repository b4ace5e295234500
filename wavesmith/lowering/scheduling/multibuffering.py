"""Software pipelining for a loop in which every wave both copies and computes.

    for i: copy(i); compute(i)      becomes      copy(0); for i: start copy(i + 1); compute(i); finish copy(i + 1)

A step is some copies and the arithmetic up to the next ones. Past the last iteration, that one is loaded again and not
used, so the loop needs no epilogue.
"""

from __future__ import annotations

import itertools
from dataclasses import dataclass

from mlir import ir

from wavesmith.ir.graph.module import error_at
from wavesmith.ir.tile import building as tile
from wavesmith.ir.tile.ops import Role
from wavesmith.ir.tile.program import TileOp, name_of
from wavesmith.lowering.scheduling.staging import Slice, slices_of

_HOW = {"registers": "through registers", "async": "by async copies", "direct": "by direct-to-LDS loads"}
_InFlight = dict[TileOp, ir.Value]
"""For each buffer that has one, the load of the slice that waits in registers to be written."""


@dataclass(frozen=True)
class _Step:
    """Some copies and the arithmetic after them. Two scheduling barriers mark where that starts and ends."""

    slices: list[Slice]
    ops: list[TileOp]
    opening: TileOp
    closing: TileOp


def multibuffer(loop: TileOp, sched_barriers: str | None) -> list[str]:
    """Pipelines a loop, and returns the reasons. `sched_barriers` hold back `loads` or the `whole`, or are None."""
    slices, index = slices_of(loop), loop.block.arguments[0]
    early = [op for op in loop.body if op.is_fetch and op.kind == "load" and op.number("stages")]
    if bad := next((each.copy for each in slices if each.copy.route not in _HOW), None):
        raise error_at(bad, f"a copy via {bad.route} needs producer waves, which `tile.roles` asks for")
    if bad := next((each.copy for each in slices if each.copy.number("stages") not in (0, 1)), None):
        raise error_at(
            bad, f"a copy keeps at most 1 slice in registers, so its stages cannot be {bad.number('stages')}"
        )
    reasons = _reasons(slices, early)
    steps = _steps(loop, slices, early)
    with tile.before(loop):
        zero = loop.op.operands[0]
        first = [tile.recreated(load, load.op.operands[0], zero, stages=None).result for load in early]
        in_flight = _prologue(slices, zero)
    for write in (op for op in TileOp(loop.op.parent.operation).body if op.kind == "write_codebook"):
        # Behind the first loads, it does not make them wait for the codebook.
        write.op.move_before(loop.op)
    entering = list(in_flight.values())
    for step in steps:
        _issue_ahead(step, index, in_flight)
    following = [*(_load_ahead(load, steps) for load in early), *in_flight.values()]
    for each in slices:
        each.read_from_stage(index)
        each.copy.op.erase()
    if following:
        # The loop's ops stand the prologue's loads in for the carried values, until those exist.
        stand_ins = [*(load.result for load in early), *entering]
        uses = [[(use.owner, use.operand_number) for use in each.uses] for each in stand_ins]
        initial, leaving = [*loop.op.operands[3:], *first, *entering], [*loop.body[-1].op.operands, *following]
        loop = tile.with_carry(loop, initial, leaving)
        for own, each, carried in zip(uses, stand_ins, list(loop.block.arguments)[-len(following) :], strict=True):
            for user, position in own:
                user.operands[position] = carried
            for position, operand in enumerate(loop.body[-1].op.operands):
                if operand == each:
                    loop.body[-1].op.operands[position] = carried
        for load in early:
            load.op.erase()
    _keep_barriers(loop, sched_barriers, has_copies=bool(slices))
    return reasons


def _distance(each: Slice) -> int:
    """Counts the slices between the one that is computed and the one that is copied meanwhile."""
    return max(1, each.buffer.stages - 1)


def _steps(loop: TileOp, slices: list[Slice], early: list[TileOp]) -> list[_Step]:
    *body, end = loop.body
    starts = [at for at, op in enumerate(body) if op.kind == "copy" and (at == 0 or body[at - 1].kind != "copy")] or [0]
    steps = []
    for start, stop in itertools.pairwise([*starts, len(body)]):
        ops = body[start:stop]
        with tile.before(next((op for op in ops if op.definition.role is Role.COMPUTE), [*body, end][stop])):
            opening = tile.create("sched_barrier")
        with tile.before([*body, end][stop]):
            closing = tile.create("sched_barrier")
        steps.append(_Step([each for each in slices if each.copy in ops], ops, opening, closing))
    return steps


def _start(each: Slice, index: ir.Value, ahead: int) -> ir.Value | None:
    """Starts the copy of the slice that lies so far ahead. Gives its registers, if it goes through those."""
    source, (iterations, number) = each.copy.op.operands[0], divmod(each.number + ahead, each.count)
    if each.copy.route != "registers":
        tile.recreated(each.copy, source, index, each.stage(index, ahead), slice=number, ahead=iterations, scales=None)
        if not each.copy.flag("scales"):
            return None
    return _load(each, index, ahead)


def _load(each: Slice, index: ir.Value, ahead: int) -> ir.Value:
    type, (iterations, number) = tile.moved_to("registers", each.buffer.result), divmod(each.number + ahead, each.count)
    return tile.value("load", type, each.copy.op.operands[0], index, slice=number, ahead=iterations)


def _finish(each: Slice, loaded: ir.Value | None, index: ir.Value, ahead: int) -> None:
    if loaded is not None:
        tile.create("write", loaded, each.stage(index, ahead), scales=each.copy.flag("scales"))


def _loads_early(each: Slice) -> bool:
    """Whether a slice stays in registers across a step, loaded as soon as the slice before it is written."""
    return each.copy.route == "registers" and each.copy.number("stages") > 0


def _prologue(slices: list[Slice], zero: ir.Value) -> _InFlight:
    """Fills the first stages, and starts the loads that are in flight as the loop begins."""
    firsts = [each for each in slices if each.number == 0]
    in_flight: _InFlight = {}
    for ahead in range(max(map(_distance, firsts), default=0)):
        due = [each for each in firsts if ahead < _distance(each)]
        started = [(each, _start(each, zero, ahead)) for each in due]
        for each in (each for each in due if ahead == _distance(each) - 1 and _loads_early(each)):
            in_flight[each.buffer] = _load(each, zero, ahead + 1)
        for each, loaded in started:
            _finish(each, loaded, zero, ahead)
    return in_flight


def _issue_ahead(step: _Step, index: ir.Value, in_flight: _InFlight) -> None:
    """A step with several matmuls and stages to spare copies after its first, so its barrier can stand anywhere."""
    readers, ending = [op for op in step.ops if op.stages_read], tile.after(step.closing)
    middle = None
    if len(readers) > 1 and all(_distance(each) > 1 for each in step.slices):
        with tile.after(readers[0]):
            middle = tile.create("sched_barrier")
    started = []
    for each in step.slices:
        if each.buffer in in_flight:
            started.append(in_flight[each.buffer])
            continue
        refills = each.buffer.stages == 1 and each.copy.route != "registers"
        with _in_place_of(each.readers or [each.copy]) if refills else tile.before(middle or each.copy):
            started.append(_start(each, index, _distance(each)))
    with ending:
        for each, loaded in zip(step.slices, started, strict=True):
            _finish(each, loaded, index, _distance(each))
        for each in (each for each in step.slices if each.buffer in in_flight):
            in_flight[each.buffer] = _load(each, index, _distance(each) + 1)


def _in_place_of(users: list[TileOp]) -> ir.InsertionPoint:
    """Returns the place to refill the very registers or LDS that these ops use: after the last, between barriers."""
    with tile.after(users[-1]):
        tile.create("sched_barrier")
        return tile.before(tile.create("sched_barrier"))


def _load_ahead(load: TileOp, steps: list[_Step]) -> ir.Value:
    """With one stage of registers, the next tile is loaded after the last use of this one, and with two before it."""
    values, users = {load.result}, []
    for op in (op for op in TileOp(load.op.parent.operation).body if not values.isdisjoint(op.op.operands)):
        users.append(op)
        if op.definition.is_lazy:
            values.add(op.result)
    if not users:
        raise error_at(load, "nothing uses what this loads")
    step = next((each for each in steps if users[-1] in each.ops), steps[0])
    with _in_place_of(users) if load.number("stages") == 1 else tile.before(step.opening):
        return tile.recreated(load, *load.op.operands, stages=None, ahead=1).result


def _keep_barriers(loop: TileOp, holding: str | None, *, has_copies: bool) -> None:
    """Leaves those that part loads from arithmetic, and in a loop with copies those around each step's arithmetic."""
    *ops, _ = [op for op in loop.body if op.kind != "stage"]
    earlier: TileOp | None = None
    for op, later in zip(ops, [*ops[1:], None], strict=True):
        if op.kind == "sched_barrier":
            follows_fetch = earlier is not None and earlier.is_fetch
            parts = (follows_fetch and later is not None) or (later is not None and later.is_fetch)
            is_repeat = earlier is not None and earlier.kind == "sched_barrier"
            if not holding or is_repeat or not (parts or has_copies):
                op.op.erase()
                continue
            op.set("whole", holding == "whole" or None)
        earlier = op


def _reasons(slices: list[Slice], early: list[TileOp]) -> list[str]:
    lines = []
    for each in (each for each in slices if each.number == 0):
        stages, ahead = each.buffer.stages, _distance(each)
        timing = f"{ahead} {'slice' if each.count > 1 else 'iteration'}{'s' * (ahead > 1)} ahead"
        depth = f"{stages} stage{'s' * (stages > 1)} of LDS"
        how = _HOW[each.copy.route] + ", where 1 more is on the way" * _loads_early(each)
        lines.append(f"{name_of(each.buffer.result)}: {depth}, filled {timing} {how}")
    for load in early:
        registers = "the same registers" if load.number("stages") == 1 else "a second set of registers"
        lines.append(f"{name_of(load.op.operands[0])}: loaded an iteration ahead, into {registers}")
    return lines or ["all of an iteration's loads are issued before its arithmetic, and other waves hide their latency"]
