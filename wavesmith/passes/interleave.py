"""Orders the instructions of attention's key loop and of a matmul's main loop, so that MMAs hide other work."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, ClassVar

from mlir import ir

from wavesmith import targets
from wavesmith.ir.graph.module import error_at, operations
from wavesmith.ir.lane import phases
from wavesmith.ir.lane.builder import BESIDE_MMAS
from wavesmith.ir.lane.module import LaneFunction, LaneModule
from wavesmith.ir.lane.origins import producer
from wavesmith.lowering import reuse
from wavesmith.lowering.interleaving import async_mma, shadows
from wavesmith.lowering.interleaving.loops import REQUEST, Loop, Request
from wavesmith.lowering.interleaving.matmul_loop import MATMUL_REQUEST, MatmulRequest, interleave_matmul
from wavesmith.lowering.interleaving.pipelining import hoist_invariants, pipeline
from wavesmith.planning.attention.view import MODES, PRESETS
from wavesmith.targets.target import Target


@dataclass(frozen=True)
class Interleave:
    """Carries out the mode that legalize-tiles chose with the tile. No mode changes a bit of the results."""

    name: ClassVar[str] = "interleave"

    def run(self, module: ir.Module) -> None:
        lanes = LaneModule(module)
        for launch in lanes.manifest.launches:
            function = lanes.function(launch)
            if tried := reuse.INTERLEAVED.pop(reuse.function_key(function.op, lanes.target), None):
                LaneFunction(reuse.replace_function(function.op, tried[0])).explain(self.name, tried[1])
            elif reasons := interleave(function.op, targets.load(lanes.target)):
                function.explain(self.name, reasons)


def interleave(function: Any, target: Target) -> list[str]:
    """Interleaves the loops of one `gpu.func`, and returns the reasons."""
    loops = [op for op in _loops(function) if REQUEST in op.attributes or MATMUL_REQUEST in op.attributes]
    if not loops:
        return []
    with function.context, function.location:
        if any(MATMUL_REQUEST in op.attributes for op in loops):
            function.attributes[BESIDE_MMAS] = ir.UnitAttr.get()
        phases.mark_every_op(body := function.regions[0].blocks[0])
        reasons = [reason for op in loops for reason in _interleave(Loop(op), target)]
        phases.mark_only_starts(body)
    return reasons


def _loops(parent: Any) -> list[Any]:
    nested = [op for op in operations(parent) if op.regions]
    return [each for op in nested for each in [*_loops(op), *[op] * (op.name == "scf.for")]]


def _interleave(loop: Loop, target: Target) -> list[str]:
    if of_matmul := LaneFunction(loop.op).get(MATMUL_REQUEST, MatmulRequest):
        del loop.op.attributes[MATMUL_REQUEST]
        return interleave_matmul(loop, of_matmul, target)
    request = LaneFunction(loop.op).require(REQUEST, Request)
    del loop.op.attributes[REQUEST]
    if request.mode not in MODES:
        raise error_at(loop.op, f"interleave is one of {', '.join(MODES)}, not '{request.mode}'")
    if request.mode == "none":
        return ["none: the key loop stays as it was lowered"]
    if request.mode in PRESETS and (request.barriers or any(op.name == "lane.sched_barrier" for op in loop.body)):
        raise error_at(loop.op, f"the preset {request.mode} and scheduling barriers exclude each other")
    loops = [*_earlier(loop, request), loop]
    for each in loops:
        hoist_invariants(each)
    *edges, loop = pipeline(*loops)
    pipelined = f"{request.mode}: scores and softmax run one tile ahead of the matmul with the values"
    if request.mode in PRESETS:
        for each in (*edges, loop):
            shadows.fill(each, request, target)
            _apply_preset(each, request.mode)
        return [pipelined, "LLVM orders the loop by its preset, starting from our order"]
    if start := next((op for op in loop.body if op.name == "lane.warpgroup_mma"), None):
        async_mma.overlap_waits(loop, request)
        reasons = [pipelined, "both matmuls are started first, and the softmax runs while the second does"]
        if request.barriers and request.has_slack:
            waves = target.matrix(start.attributes["form"].value).waves
            async_mma.stagger(loop, waves * target.wave_size)
            reasons.append(f"groups of {waves} waves alternate on the matrix unit, half an iteration apart")
        return reasons
    *_, filling = (shadows.fill(each, request, target) for each in (*edges, loop))
    held = ", held by scheduling barriers" if request.barriers else ""
    return [pipelined, f"{filling}{held}"]


def _earlier(loop: Loop, request: Request) -> list[Loop]:
    """Returns the loop that this one goes on from, if it does."""
    if not request.follows:
        return []
    carried = list(loop.op.operands)[3:]
    earlier = producer(carried[0])
    if earlier is None or earlier.name != "scf.for" or [*earlier.results] != carried:
        raise error_at(loop.op, "a loop that follows another must start with that one's results")
    if any(use.owner.operation != loop.op for each in carried for use in each.uses):
        raise error_at(earlier, "only the loop that follows this one may use its results")
    return [Loop(earlier)]


def _apply_preset(loop: Loop, preset: str) -> None:
    """A preset orders only the basic block that it stands in, so it comes after the last branch."""
    branches = [op for op in loop.body if op.regions]
    start = ir.InsertionPoint.after(branches[-1]) if branches else ir.InsertionPoint.at_block_begin(loop.block)
    ir.Operation.create("lane.preset", attributes={"form": ir.StringAttr.get(preset)}, ip=start)
