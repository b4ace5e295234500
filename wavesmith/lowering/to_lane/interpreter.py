"""Walks a program of tile IR, and builds the lane IR of each op in turn."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Sequence
from typing import Any

from mlir import ir

from wavesmith.ir.graph.module import error_at
from wavesmith.ir.lane.value import I1, INTEGER_PREDICATES, Value
from wavesmith.ir.tile.ops import OPS
from wavesmith.ir.tile.program import Program, TileOp, producer
from wavesmith.lowering.to_lane.emitter import Emitter, Iteration, Registers, Segment, Workgroup, WorkItem
from wavesmith.lowering.to_lane.lds import LdsBuffer, borrow_buffers, place_buffers
from wavesmith.lowering.to_lane.phases import phase_of

_TERMINATORS = ("scf.yield", "gpu.yield", "func.return")
_RELATIONS = {"eq": "==", "ne": "!=", "slt": "<", "sle": "<=", "sgt": ">", "sge": ">="}
# What goes wrong in an emitter when an edit has given an op other operands or attributes than its plan allows.
_MISFITS = (AssertionError, AttributeError, LookupError, TypeError, ValueError, ZeroDivisionError)


class Interpreter:
    def __init__(self, program: Program, workgroup: Workgroup, host: Interpreter | None = None) -> None:
        """A program uses the LDS of its `host`, if they share a kernel in which no workgroup runs both."""
        self._program, self._workgroup, self._synchronization = program, workgroup, workgroup.synchronization
        self._lane, allocs = workgroup.kernel.lane, program.buffers
        needs = workgroup.stage_bytes
        buffers = borrow_buffers(host.buffers, allocs, needs) if host else place_buffers(self._lane, allocs, needs)
        self.buffers: Sequence[LdsBuffer] = buffers
        self._values: dict[ir.Value, Any] = {each.result: buffer for each, buffer in zip(allocs, buffers, strict=True)}
        self._depth = min((buffer.stages for buffer in buffers), default=0)
        self._emitter: Emitter | None = None
        self._segment: Segment | None = None

    def run(self) -> None:
        self._block(self._program.body)

    def _block(self, ops: Sequence[TileOp]) -> None:
        for op in (op for op in ops if op.kind not in ("alloc", *_TERMINATORS)):
            try:
                self._lane.phase = phase_of(op) or self._lane.phase
                made = self._lower(op)
            except _MISFITS as error:
                raise error_at(
                    op, f"this {op.op.name} does not fit the plan of its launch, or the ops before it"
                ) from error
            results = list(op.op.results)
            self._values.update(zip(results, [made] if len(results) == 1 else made or (), strict=True))

    def _lower(self, op: TileOp) -> Any:
        given = [self._values[each] for each in op.op.operands]
        match op.kind:
            case "for_each":
                return self._for_each(op)
            case "scf.for":
                return self._loop(op, given[3:])
            case "scf.if" if not op.op.results:
                return self._branch(op, given[0])
            case "arith.constant":
                return self._lane.constant(op.number("value"), *[I1] * (str(op.result.type) == "i1"))
            case "arith.addi":
                return _number(given[0]) + _number(given[1])
            case "arith.cmpi":
                return _number(given[0]).compare(
                    _RELATIONS[INTEGER_PREDICATES[op.number("predicate")]], _number(given[1])
                )
            case "operand":
                return op.require("name", str)
            case "iterations":
                return self._own_emitter(op).iterations
            case "iterations_before":
                return given[0].iterations_before
            case "items_before":
                return _number(given[0].items_before)
            case "stage":
                return given[0].stage(_number(given[1]), op.number("scale"), op.number("offset"))
            case "sched_barrier":
                return (
                    None
                    if self._segment and self._segment.is_reordered
                    else self._lane.sched_barrier(whole=op.flag("whole"))
                )
            case "prefetch":
                return self._workgroup.prefetch()
            case kind if kind in OPS and hasattr(self._synchronization, kind):
                return getattr(self._synchronization, kind)(op, *given)
            case kind if kind in OPS:
                lowerer = self._workgroup.codebook if hasattr(self._workgroup.codebook, kind) else self._own_emitter(op)
                if hasattr(lowerer, kind):
                    return getattr(lowerer, kind)(op, *map(self._as_operand, op.definition.operand_names, given))
        raise error_at(op, f"{op.op.name} cannot be lowered in this launch")

    def _own_emitter(self, op: TileOp) -> Emitter:
        if self._emitter is None:
            raise error_at(op, f"a {op.op.name} must lie in a tile.for_each")
        return self._emitter

    def _as_operand(self, name: str, given: Any) -> Any:
        """A buffer stands for its first stage, and a number before the loop for that iteration."""
        if isinstance(given, LdsBuffer):
            return given.stage(self._lane.constant(0))
        return Iteration(Segment("prologue", 1), given) if name == "index" and isinstance(given, Value) else given

    def _for_each(self, op: TileOp) -> None:
        with self._workgroup.work_items() as item, self._unless_idle(op, item):
            self._values[op.block.arguments[0]], self._emitter = item, item.emitter()
            self._block(op.body)
        self._emitter = None

    def _unless_idle(self, op: TileOp, item: WorkItem) -> contextlib.AbstractContextManager[None]:
        return self._lane.when(item.has_work) if op.flag("skips_idle") else contextlib.nullcontext()

    def _loop(self, op: TileOp, carry: Sequence[Registers]) -> Any:
        """Lowers a loop. Its body is lowered once for each segment."""
        start, count, step = (producer(each) for each in list(op.op.operands)[:3])
        bounds = (start.get("value"), count.kind, step.get("value")) if start and count and step else None
        if bounds not in ((0, "iterations", 1), (1, "iterations", 1)):
            raise error_at(op, "a loop must run from 0 to tile.iterations, by 1", "or from 1, if the first is peeled")
        least, segments = self._values[op.op.operands[0]], self._own_emitter(op).segments(self._depth)
        (index, *inside), body = op.block.arguments, op.body
        for segment in (each.starting(least) if least.constant else each for each in segments):
            self._segment, names = segment, [each.name for each in carry for _ in each.values]
            with self._lane.loop(segment.name, segment.count, _flat(carry), names, **segment.attributes) as loop:
                for copy in range(segment.unroll):
                    self._values[index] = Iteration(segment, loop.index * segment.unroll + copy)
                    self._own_emitter(op).begin(self._values[index])
                    self._values.update(zip(inside, _grouped(loop.carry, carry), strict=True))
                    self._block(body)
                    loop.carry = _flat([self._values[each] for each in body[-1].op.operands])
            carry = _grouped(loop.results, carry)
        self._segment = None
        return carry[0] if len(carry) == 1 else carry

    def _branch(self, op: TileOp, condition: Value) -> None:
        arms = [[TileOp(each.operation) for each in block] for region in op.op.regions for block in region]
        for ops, arm in zip(
            arms, self._lane.either(condition) if len(arms) > 1 else [self._lane.when(condition)], strict=True
        ):
            with arm:
                self._block(ops)


def _number(given: object) -> Value:
    if isinstance(given, Iteration):
        return given.number
    assert isinstance(given, Value)
    return given


def _flat(tiles: Sequence[Registers]) -> list[Value]:
    return [value for each in tiles for value in each.values]


def _grouped(values: Sequence[Value], like: Sequence[Registers]) -> list[Registers]:
    rest = iter(values)
    return [Registers(each.name, list(itertools.islice(rest, len(each.values)))) for each in like]
