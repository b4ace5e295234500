"""Moves a loop's first matmul, and the softmax after it, one iteration ahead of its second matmul.

    for n:  early(n); late(n)      becomes      early(0); for n: early(n + 1); late(n);  and then late(last)

The exponentials are late too, unless the MMAs are asynchronous: they then have the first matmul to hide behind, and the
maxima the second. Each region of LDS belongs wholly to one of the two stages, and both pass the barriers, so no hazard
is added. The last iteration loads nothing, so no code after the loop may read those regions.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import networkx as nx
from mlir import ir

from wavesmith.ir.graph.module import error_at
from wavesmith.ir.lane.builder import NAME
from wavesmith.ir.lane.origins import producer
from wavesmith.lowering.interleaving.loops import (
    COPIES,
    LOADS,
    MATRIX_OPS,
    WAITS,
    Loop,
    inputs,
    is_write,
    nested,
    region_of,
)

Values = dict[Any, Any]
_PLUMBING = ("vector.from_elements", "llvm.bitcast")


def hoist_invariants(loop: Loop) -> None:
    inside = set(loop.block.arguments)
    for op in loop.body:
        is_pure = op.results and op.name not in (*LOADS, *MATRIX_OPS)
        if is_pure and inside.isdisjoint(inputs(op)):
            op.move_before(loop.op)
        else:
            inside.update(op.results)


def data_flow(body: Sequence[Any]) -> nx.DiGraph[int]:
    """Builds the graph of data flow between the ops of a body. Each node is an op's position."""
    places = {result: place for place, op in enumerate(body) for result in op.results}
    flow: nx.DiGraph[int] = nx.DiGraph()
    flow.add_nodes_from(range(len(body)))
    flow.add_edges_from((places[each], place) for place, op in enumerate(body) for each in inputs(op) if each in places)
    return flow


def closure(flow: nx.DiGraph[int], seeds: Iterable[int], *, backwards: bool = False) -> set[int]:
    """Returns the seeds with all their descendants, or with all their ancestors."""
    seeds = list(seeds)
    return {node for layer in nx.bfs_layers(flow.reverse(copy=False) if backwards else flow, seeds) for node in layer}


class _Stages:
    """Divides a loop's ops between the early and the late stage. Address arithmetic may be in both."""

    def __init__(self, loop: Loop) -> None:
        self.loop, self.body, carried = loop, loop.body, loop.carried
        body, flow = self.body, data_flow(self.body)
        places = {result: place for place, op in enumerate(body) for result in op.results}
        steps = [place for place, op in enumerate(body) if op.name in MATRIX_OPS]
        after_steps = closure(flow, steps)
        second = [
            place for place in steps if any(places.get(each) in after_steps for each in list(body[place].operands)[:2])
        ]
        if not second:
            raise error_at(loop.op, "only a loop in which one matmul feeds another can be pipelined")
        late = closure(flow, second)
        if body[second[0]].name == "lane.mma":
            factors = (places[each] for place in second for each in list(body[place].operands)[:2] if each in places)
            feeding = closure(flow, factors, backwards=True) & after_steps
            # A cap on the scores has exponentials too, but those come before the mask.
            costly = {place for place in feeding if body[place].name == "lane.approximate"}
            earlier = closure(flow, (source for place in costly for source in flow.pred[place]), backwards=True)
            late |= closure(flow, costly - earlier)
        self.late_carried = {at for at, (_, outgoing) in enumerate(carried) if places.get(outgoing) in late}
        incoming = {carried[at][0] for at in self.late_carried}
        late |= closure(flow, (place for place, op in enumerate(body) if not incoming.isdisjoint(inputs(op))))

        self.arithmetic = [body[place].name for place in sorted(late)]
        """The ops of the late stage, without its loads and addresses."""

        kept = [places[outgoing] for at, (_, outgoing) in enumerate(carried) if at not in self.late_carried]
        reads = closure(flow, (place for place in steps if place not in late), backwards=True)
        regions = {region_of(body[place]) for place in reads} - {None}
        writes = {place for place, op in enumerate(body) if is_write(op)}
        early_writes = {place for place in writes if region_of(body[place]) in regions}
        softmax = after_steps - late
        self.waits = {place for place, op in enumerate(body) if op.name in WAITS}
        self.early = closure(flow, [*softmax, *kept, *early_writes, *self.waits], backwards=True)
        if not late.isdisjoint(self.early):
            raise error_at(loop.op, "this loop's first matmul depends on its second, so it cannot be pipelined")
        # The late stage recomputes what depends only on the index, and is handed the rest.
        flow.remove_nodes_from(softmax)
        self.late = closure(flow, [*late, *(writes - early_writes), *self.waits], backwards=True)
        # A copy or a write at the very end of an iteration is waited for in the next, even if that is the last.
        unordered = body[max((place for place in self.waits if body[place].name == "gpu.barrier"), default=0) :]
        is_refilled = any(op.name in COPIES for op in body[max(second) :])
        is_refilled |= any(op.name == "llvm.store" for op in unordered)
        self.last = closure(flow, [*late, *(self.waits if is_refilled else ())], backwards=True)
        if any(region_of(body[place]) in regions for place in self.late):
            raise error_at(loop.op, "both of this loop's matmuls use one region of LDS, so it cannot be pipelined")
        early_carried = {value for value, _ in carried} - incoming
        if any(not early_carried.isdisjoint(inputs(body[place])) for place in self.late):
            raise error_at(loop.op, "this loop's second matmul reads what the iteration before left for its first")
        used = dict.fromkeys(each for place in sorted(self.late) for each in inputs(body[place]))
        self.handed = [value for value in used if places.get(value) in softmax]

    def entering(self, index: Any, state: Sequence[Any]) -> Values:
        """Returns a stage's values at its start. The state holds the carried values, and then any that are handed."""
        own = [*(incoming for incoming, _ in self.loop.carried), *self.handed]
        return {self.loop.index: index, **dict(zip(own, state, strict=False))}

    def unchanged(self, state: Sequence[Any]) -> Values:
        """Returns the values of a stage that does not run."""
        return dict(zip((outgoing for _, outgoing in self.loop.carried), state, strict=False))

    def leaving(self, early: Values, late: Values, *, handed: bool = True) -> list[Any]:
        carried = [(late if at in self.late_carried else early)[each] for at, (_, each) in enumerate(self.loop.carried)]
        return [*carried, *(early[each] for each in self.handed if handed)]

    def emit(self, *stages: tuple[set[int], Values]) -> None:
        """Copies the ops of one stage or both, in their order, and adds their results to the stages' values."""
        for place, op in enumerate(self.body):
            for values in [values for own, values in stages if place in own][: 1 if place in self.waits else 2]:
                copy_of(op, values)


def copy_of(op: Any, values: Values) -> Any:
    """Copies an op to the insertion point. `values` replaces what it uses, and gains its results."""
    copy = op.clone().operation
    for user in (copy, *nested(copy)):
        for position, operand in enumerate(user.operands):
            if operand in values:
                user.operands[position] = values[operand]
    values.update(zip(op.results, copy.results, strict=True))
    return copy


def pipeline(*loops: Loop) -> list[Loop]:
    """Replaces the loops by one prologue, a steady-state loop for each, and one epilogue, and returns the new loops.

    Each loop after the first takes over the late stage of the last iteration before it, as its own iteration -1.
    """
    staged, end = [_Stages(loop) for loop in loops], loops[-1].op
    if len({(*stages.arithmetic, *(value.type for value in stages.handed)) for stages in staged}) > 1:
        raise error_at(end, "this loop cannot go on from the one before, since their stages differ")
    (zero, count, one, *initial), names = loops[0].op.operands, [name.value for name in end.attributes[NAME]]
    with ir.InsertionPoint(end), end.location:
        is_run = _create("arith.cmpi", [ir.Type.parse("i1")], [count, zero], predicate=ir.Attribute.parse("1 : i64"))
        types = [value.type for value in initial]
        branch = ir.Operation.create("scf.if", types, [is_run.result], {NAME: _names(names[1:])}, regions=2)
        with ir.InsertionPoint(ir.Block.create_at_start(branch.regions[1])):
            _create("scf.yield", [], initial)
        with ir.InsertionPoint(ir.Block.create_at_start(branch.regions[0])):
            first, last, steady = staged[0], staged[-1], list[Loop]()
            first.emit((first.early, early := first.entering(zero, initial)))
            state = first.leaving(early, first.unchanged(initial))
            for stages in staged:
                steady.append(_steady(stages, state, follows=stages is not first))
                state = list(steady[-1].op.results)
            last.emit((last.last, late := last.entering(_integer("subi", end.operands[1], one), state)))
            _create("scf.yield", [], last.leaving(last.unchanged(state), late, handed=False))
    for old, new in zip(end.results, branch.results, strict=True):
        old.replace_all_uses_with(new)
    for loop in reversed(loops):
        loop.op.erase()
    return steady


def _steady(stages: _Stages, state: Sequence[Any], *, follows: bool) -> Loop:
    """Makes the loop in which the early stage runs an iteration ahead of the late one."""
    old, types = stages.loop.op, [each.type for each in state]
    zero, count, one, *_ = old.operands
    attributes = {key: old.attributes[key] for key in old.attributes}
    attributes[NAME] = _names([*(name.value for name in attributes[NAME]), *map(_name_of, stages.handed)])
    bounds = zero, count if follows else _integer("subi", count, one), one
    steady = ir.Operation.create("scf.for", types, [*bounds, *state], attributes, regions=1)
    with ir.InsertionPoint(block := ir.Block.create_at_start(steady.regions[0], [zero.type, *types])):
        index, *inside = block.arguments
        ahead, behind = (index, _integer("subi", index, one)) if follows else (_integer("addi", index, one), index)
        early, late = stages.entering(ahead, inside), stages.entering(behind, inside)
        stages.emit((stages.early, early), (stages.late, late))
        _create("scf.yield", [], stages.leaving(early, late))
    return Loop(steady.operation)


def _integer(name: str, left: Any, right: Any) -> Any:
    return _create(f"arith.{name}", [left.type], [left, right]).result


def _create(name: str, types: Sequence[Any], operands: Sequence[Any], **attributes: Any) -> Any:
    return ir.Operation.create(name, list(types), list(operands), attributes)


def _names(names: Iterable[str]) -> Any:
    return ir.ArrayAttr.get([ir.StringAttr.get(name) for name in names])


def _name_of(value: Any) -> str:
    op = producer(value)
    if NAME not in op.attributes and op.name in _PLUMBING:
        return _name_of(op.operands[0])
    return str(op.attributes[NAME].value) if NAME in op.attributes else "handed"
