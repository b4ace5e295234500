"""Chooses each launch's tile: among those that the target can hold, the one estimated to be fastest."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from mlir import ir

from wavesmith import targets
from wavesmith.errors import CompileError
from wavesmith.ir.graph.module import Graph, Launch, error_at
from wavesmith.lowering import reuse
from wavesmith.lowering.emit.llvm import to_llvm
from wavesmith.lowering.to_lane.kernel import chief
from wavesmith.lowering.to_lane.launches import check_cap, lower_launch
from wavesmith.lowering.to_lane.storage import buffers_of
from wavesmith.lowering.to_tile import to_tile
from wavesmith.passes.allocate_lds import AllocateLds
from wavesmith.passes.insert_barriers import InsertBarriers
from wavesmith.passes.interleave import interleave
from wavesmith.passes.pipeline import Pipeline
from wavesmith.passes.schedule_tiles import ScheduleTiles
from wavesmith.planning import maps
from wavesmith.planning.calls import sizes_of
from wavesmith.planning.plans import MapPlan, RecurrencePlan
from wavesmith.planning.problem import Pins
from wavesmith.planning.reasons import cost, footprint, runners_up
from wavesmith.planning.recurrence import choice as recurrences
from wavesmith.planning.recurrence.view import Recurrence
from wavesmith.planning.spaces import Space, space_of
from wavesmith.planning.trials import Trial, repaired
from wavesmith.planning.verdicts import GRID, Estimate, Plan, Refusal, edit_of, ranked, setting
from wavesmith.targets import toolchain
from wavesmith.targets.resources import registers_in, spills_in
from wavesmith.targets.target import Target

TILE_PASSES = (ScheduleTiles(), Pipeline(), AllocateLds(), InsertBarriers())
"""The passes from `lower` to `tile-to-lane`, which a trial runs too."""


class _Choice(NamedTuple):
    estimates: list[Estimate]
    """The tiles that fit, best first."""
    repairs: list[str]
    pins: Pins
    shared: Pins
    """The fields that all variants of a batch-invariant op have alike."""


@dataclass(frozen=True)
class LegalizeTiles:
    """Leaves `tile` on every launch. A pinned value is never changed: if no tile can hold it, that is an error."""

    name: ClassVar[str] = "legalize-tiles"

    def run(self, module: ir.Module) -> None:
        graph = Graph(module)
        target = targets.load(graph.target)
        reuse.forget()
        for launch in (launch for function in graph.functions for launch in function.launches):
            plan, reasons = _tile(space_of(launch, target)) if launch.contractions else _by_rule(launch, target)
            launch.set("tile", plan)
            launch.explain(self.name, reasons)


def restated(launch: Launch, target: Target) -> list[str]:
    """Returns the reasons for a launch's tile, whether this pass chose it or someone edited it."""
    if not launch.contractions:
        chosen, reasons = _by_rule(launch, target)
        own = launch.require("tile", type(chosen))
        return reasons if own == chosen else [edit_of(own, chosen)]
    space = space_of(launch, target)
    plan = space.plan
    try:
        choice = _choose(space)
        return _reasons(space, choice) if choice.estimates[0].plan == plan else _of_edit(space, plan, choice)
    finally:
        # Each trial leaves its own tile on the launch.
        launch.set("tile", plan)


def _of_edit(space: Space, plan: Plan, choice: _Choice) -> list[str]:
    call, chosen = space.at(sizes_of(space.contraction.launch.function)), choice.estimates[0]
    if isinstance(verdict := space.estimate(plan), Refusal):
        return [edit_of(plan, chosen.plan), f"there is no estimate: {verdict.message}"]
    edited, unedited = call.as_compiled(_compiled(space, verdict).found), call.as_compiled(chosen)
    gap = round(unedited.cycles / edited.cycles - 1, 2) or 0.0
    return [
        f"{edit_of(plan, chosen.plan)}, with {gap:+.0%} cycles",
        cost(call, edited),
        footprint(call, edited),
    ]


def _by_rule(launch: Launch, target: Target) -> tuple[MapPlan | RecurrencePlan, list[str]]:
    """Plans a launch whose tile follows from its sizes, with no search."""
    if launch.is_recurrence:
        recurrence = Recurrence(launch, target)
        return (chosen := recurrences.choose(recurrence)), recurrences.reasons(recurrence, chosen)
    plan = maps.plan(launch, target)
    return plan, maps.reasons(launch, plan)


def _tile(space: Space) -> tuple[Plan, list[str]]:
    choice = _choose(space)
    return choice.estimates[0].plan, _reasons(space, choice)


def _choose(space: Space) -> _Choice:
    contraction = space.contraction
    pins = {field: contraction.pins[field].value for field in space.fields if field in contraction.pins}
    if cap := contraction.pins.get("resident"):
        check_cap(cap, contraction.target)
    shared = _shared_by_variants(space, pins) if contraction.node.is_batch_invariant else {}
    estimates = _fitting(space, pins, shared)
    if not shared and (same := _tile_of_auto(space, pins)):
        estimates, repairs = [same], ["the tile is that of interleave = auto, so the results have the same bits"]
    else:
        estimates, repairs = repaired(
            space, _of_same_bits(space, estimates) if space.is_lossless else estimates, _compiled
        )
    return _Choice(estimates, repairs, pins, shared)


def _compiled(space: Space, estimate: Estimate) -> Trial:
    """Compiles a tile to learn its registers. Where the driver assigns those, the estimate has to do."""
    launch, target = space.contraction.launch, space.contraction.target
    if not target.registers.readable:
        return Trial(estimate, estimate, 0)
    launch.set("tile", estimate.plan)
    with launch.op.context, launch.location:
        scratch = ir.Operation.parse("gpu.module @trial {}").operation
        with ir.InsertionPoint(scratch.regions[0].blocks[0]):
            program = to_tile(launch, target)
            for each in TILE_PASSES:
                each.apply(program, target)
            key = reuse.launch_key(launch, program, target.name)
            pieces = lower_launch(launch, program, target, buffers_of(launch.function))
            reuse.LOWERED[key], function = reuse.copied(pieces, detached=True), chief(pieces).function
    key = reuse.function_key(function, target.name)
    if reasons := interleave(function, target):
        reuse.INTERLEAVED[key], key = (function.clone(False), reasons), reuse.function_key(function, target.name)
    reuse.LLVM[key] = to_llvm(function, target)
    assembly = toolchain.llvm_to_assembly(reuse.LLVM[key], target.name)
    found, spills = space.with_registers(estimate, registers_in(assembly)), spills_in(assembly)
    return Trial(estimate, found, spills, 0 < spills == spills_in(assembly, "s"))


def _reasons(space: Space, choice: _Choice) -> list[str]:
    """Explains a choice, with the figures of the function's call if it has one."""
    contraction, (estimates, repairs, pins, shared) = space.contraction, choice
    call = space.at(sizes_of(contraction.launch.function))
    best = call.as_compiled(estimates[0])
    ranking = "fit, " if call.workload == space.workload else "fit, ranked once for the whole variant; "
    reasons = [
        f"best of {len(estimates)} tiles that {ranking}{cost(call, best)}",
        footprint(call, best),
        *call.remarks([best, *estimates[1:]], pins),
        *repairs,
        *runners_up(call, estimates),
    ]
    if pins:
        reasons.append(f"pinned: {', '.join(f'{field} = {value}' for field, value in pins.items())}")
    if shared:
        reasons.append(f"batch-invariant, so every variant has {', '.join(setting(best, field) for field in shared)}")
    if cap := contraction.pins.get("resident"):
        reasons.append(f"each workgroup claims so much LDS that a CU holds at most {cap.value}, as the schedule asks")
    if idle := [name for name in contraction.pins if name not in space.fields and not space.schedule[name].is_general]:
        reasons.append(f"the {space.regime} regime has no {' or '.join(idle)}, so that pin does not apply")
    return reasons


def _fitting(space: Space, pins: Pins, shared: Pins) -> list[Estimate]:
    estimates, refusals = _search(space, {**shared, **pins})
    if not estimates:
        raise _refusal(space, pins, refusals, shared)
    return estimates


def _deciding_bits(space: Space) -> list[str]:
    return [field for field in _shaping(space) if not space.schedule[field].keeps_bits]


def _shaping(space: Space) -> list[str]:
    """Returns the fields of a tile that do more than reorder its instructions."""
    return [field for field in space.fields if not space.schedule[field].only_reorders]


def _of_same_bits(space: Space, estimates: list[Estimate]) -> list[Estimate]:
    """Keeps the tiles that give the best one's bits, so that lossless formats agree even if their registers differ."""
    fields, best = _deciding_bits(space), estimates[0].plan
    return [each for each in estimates if all(getattr(each.plan, field) == getattr(best, field) for field in fields)]


def _shared_by_variants(space: Space, pins: Pins) -> Pins:
    """Chooses the fields that decide a result's bits, from nothing that differs between variants."""
    contraction, fields = space.contraction, _deciding_bits(space)
    typical = space_of(contraction.launch, contraction.target, is_typical=True)
    whole: Pins = {field: 1 for field in ("splits", "waves_along_k") if field in fields}
    best, *_ = _fitting(typical, {field: pins[field] for field in fields if field in pins}, whole)
    return {field: getattr(best.plan, field) for field in fields}


def _tile_of_auto(space: Space, pins: Pins) -> Estimate | None:
    """Returns the tile of `interleave = auto` with the pinned mode, if that suits it, so that the two compare."""
    if "interleave" not in pins:
        return None
    free, _ = _search(space, {field: value for field, value in pins.items() if field in _shaping(space)})
    if not free:
        return None
    (best, *_), _ = repaired(space, free, _compiled)
    kept = {field: getattr(best.plan, field) for field in _shaping(space)}
    same, _ = _search(space, {**kept, **pins})
    tried = _compiled(space, same[0]) if same else None
    return tried.found if tried and not tried.spills else None


def _search(space: Space, pins: Pins) -> tuple[list[Estimate], list[Refusal]]:
    """Returns the tiles that fit, best first, and why the others do not."""
    verdicts = [_within_grid(space, each) if isinstance(each, Estimate) else each for each in space.verdicts(pins)]
    estimates = ranked([each for each in verdicts if isinstance(each, Estimate)], space.tolerance)
    return estimates, [each for each in verdicts if isinstance(each, Refusal)]


def _within_grid(space: Space, estimate: Estimate) -> Estimate | Refusal:
    target, workgroups = space.contraction.target, space.most_workgroups(estimate)
    if workgroups <= (most := target.grid_threads // (estimate.plan.waves * target.wave_size)):
        return estimate
    message = f"this tile needs {workgroups:,} workgroups; with {estimate.plan.waves} waves a launch has {most:,}"
    return Refusal(message, (GRID, workgroups / most), ("split the call",))


def _refusal(space: Space, pins: Pins, refusals: list[Refusal], shared: Pins) -> CompileError:
    """Blames a pin without which a tile fits, and names the nearest value for it that does."""
    contraction, nearest = space.contraction, min(refusals, key=lambda refusal: refusal.distance, default=None)
    if nearest is None and "matrix" in pins:
        nearest = Refusal(f"this {contraction.node.kind} cannot use the matrix instruction {pins['matrix']}")
    nearest = nearest or Refusal(f"the {space.regime} regime has no tile for this {contraction.node.kind}")
    blamable = [field for field in reversed(space.fields) if field in pins]
    for field in blamable:
        fitting, _ = _search(space, {other: value for other, value in {**shared, **pins}.items() if other != field})
        if fitting:
            way_out = min(fitting, key=lambda each: _distance(getattr(each.plan, field), pins[field]))
            size = f" ({way_out.lds_bytes:,} bytes)" if "LDS" in nearest.message else ""
            fits = f"{setting(way_out, field)} fits{size}"
            return error_at(contraction.pins[field], nearest.message, *nearest.notes, fits)
    free, unpinned = _search(space, {})
    if pins and not free:
        return _refusal(space, {}, unpinned, {})
    together = [", ".join(setting(each, field) for field in pins) + " fits" for each in free[:1]]
    blamed = contraction.pins[blamable[0]] if pins else contraction.node
    return error_at(blamed, nearest.message, *nearest.notes, *together)


def _distance(value: int | str, wanted: int | str) -> float:
    return abs(math.log1p(value) - math.log1p(wanted)) if isinstance(value, int) and isinstance(wanted, int) else 0.0
