"""Chooses each launch's tile: among those that the target can hold, the one estimated to be fastest."""

from __future__ import annotations

import dataclasses
import math
from dataclasses import dataclass
from typing import ClassVar

from mlir import ir

from wavesmith import targets
from wavesmith.emit.llvm import to_llvm
from wavesmith.errors import CompileError
from wavesmith.ir.graph import Graph, Launch, error_at
from wavesmith.ir.plans import MapPlan
from wavesmith.lowering.launches import lower_launch
from wavesmith.lowering.storage import buffers_of
from wavesmith.passes.interleave import interleave
from wavesmith.targets import toolchain
from wavesmith.targets.resources import spills_in
from wavesmith.targets.target import Target
from wavesmith.tiling import maps
from wavesmith.tiling.problem import Estimate, Pins, Refusal, ranked
from wavesmith.tiling.spaces import Space, space_of

_RUNNERS_UP = 2
_LEANER, _MOST_TRIALS = 0.9, 8
_ORDER = ("interleave", "barriers")
# Where several pins clash, the first of these that can give way is the one that an error points at.
_BLAME = (
    *("barriers", "interleave", "resident", "splits"),
    *("matrix", "stages", "unroll", "tile_k", "lanes_per_row", "tile_n", "tile_m", "waves"),
)


@dataclass(frozen=True)
class LegalizeTiles:
    """Leaves `tile` on every launch. A pinned value is never changed: if no tile can hold it, that is an error."""

    name: ClassVar[str] = "legalize-tiles"

    def run(self, module: ir.Module) -> None:
        graph = Graph(module)
        target = targets.load(graph.target)
        for launch in (launch for function in graph.functions for launch in function.launches):
            plan, reasons = _tile(space_of(launch, target)) if launch.products else _map(launch, target)
            launch.set("tile", plan)
            launch.explain(self.name, reasons)


def _map(launch: Launch, target: Target) -> tuple[MapPlan, list[str]]:
    plan = maps.plan(launch, target)
    return plan, maps.reasons(launch, plan)


def _tile(space: Space) -> tuple[object, list[str]]:
    product, rates = space.product, space.product.target.rates
    pins = {field: product.pins[field].value for field in space.fields if field in product.pins}
    estimates, refusals = _search(space, pins)
    if not estimates:
        raise _refusal(space, pins, refusals)
    if same := _tile_of_auto(space, pins):
        estimates, repairs = [same], ["the tile is that of interleave = auto, so the results have the same bits"]
    else:
        estimates, repairs = _without_spills(product.launch, product.target, estimates)
    best = estimates[0]
    reasons = [
        f"best of {len(estimates)} tiles that fit, at {space.workload}: "
        f"about {best.cycles:,.0f} cycles (estimated), bound by {best.bound}",
        f"{space.workgroups(best):,} workgroups over {rates.units} units that hold {best.resident_workgroups} each: "
        f"about {best.registers} registers{', which may spill' * best.may_spill}, {best.lds_bytes:,} bytes of LDS",
        *space.remarks(estimates, pins),
        *repairs,
    ]
    for other in estimates[1 : 1 + _RUNNERS_UP]:
        reasons.append(f"runner-up, {other.cycles / best.cycles - 1:+.0%} cycles: {_differences(other, best)}")
    if pins:
        reasons.append(f"pinned: {', '.join(f'{field} = {value}' for field, value in pins.items())}")
    if idle := [field for field in product.pins if field not in (*space.fields, "regime", "unpack")]:
        reasons.append(f"the {space.regime} regime has no {' or '.join(idle)}, so that pin does not apply")
    return best.plan, reasons


def _tile_of_auto(space: Space, pins: Pins) -> Estimate | None:
    """A pinned mode keeps the tile that would be chosen without it, if that suits it, so that the two compare."""
    if "interleave" not in pins:
        return None
    launch, target = space.product.launch, space.product.target
    free, _ = _search(space, {field: value for field, value in pins.items() if field not in _ORDER})
    if not free:
        return None
    (best, *_), _ = _without_spills(launch, target, free)
    kept = {field: getattr(best.plan, field) for field in space.fields if field not in _ORDER}
    same, _ = _search(space, {**kept, **pins})
    return same[0] if same and not _spills(launch, target, same[0]) else None


def _without_spills(launch: Launch, target: Target, estimates: list[Estimate]) -> tuple[list[Estimate], list[str]]:
    """Compiles the best tile and, while that spills, another: if it can, a clearly leaner one.

    Returns the tiles with the one that spills least in front, and what was set aside.
    """
    trials: list[tuple[int, Estimate]] = []
    left = estimates
    while left and len(trials) < _MOST_TRIALS and all(spills for spills, _ in trials):
        trials.append((_spills(launch, target, tried := left[0]), tried))
        untried = [each for each in estimates if all(each is not done for _, done in trials)]
        left = [each for each in left if each.registers <= _LEANER * tried.registers] or untried
    _, best = min(trials, key=lambda trial: trial[0])
    aside = [(spills, each) for spills, each in trials if each is not best]
    reasons = [
        f"compiled and set aside, as it spills {spills} registers: {_differences(each, best)}" for spills, each in aside
    ]
    return [best, *untried], reasons


def _spills(launch: Launch, target: Target, estimate: Estimate) -> int:
    """PTX has no registers until the driver assembles it, so there the estimate has to do."""
    if not target.registers.readable:
        return 0
    launch.set("tile", estimate.plan)
    with launch.op.context, launch.location:
        scratch = ir.Operation.parse("gpu.module @trial {}").operation
        with ir.InsertionPoint(scratch.regions[0].blocks[0]):
            lowered, *_ = lower_launch(launch, target, buffers_of(launch.function))
    interleave(lowered.function, target)
    assembly = toolchain.llvm_to_assembly(to_llvm(lowered.function, target), target.name)
    return spills_in(assembly)


def _search(space: Space, pins: Pins) -> tuple[list[Estimate], list[Refusal]]:
    """The tiles that fit, best first, and why the others do not."""
    verdicts = space.verdicts(pins)
    estimates = ranked([each for each in verdicts if isinstance(each, Estimate)], space.doubt)
    return estimates, [each for each in verdicts if isinstance(each, Refusal)]


def _refusal(space: Space, pins: Pins, refusals: list[Refusal]) -> CompileError:
    """Blames a pin without which a tile fits, and names the nearest value for it that does."""
    product, nearest = space.product, min(refusals, key=lambda refusal: refusal.distance, default=None)
    nearest = nearest or Refusal(f"this {product.node.kind} cannot use the matrix instruction {pins.get('matrix')}")
    for field in sorted(pins, key=_BLAME.index):
        fitting, _ = _search(space, {other: value for other, value in pins.items() if other != field})
        if fitting:
            way_out = min(fitting, key=lambda each: _distance(getattr(each.plan, field), pins[field]))
            size = f" ({way_out.lds_bytes:,} bytes)" if "LDS" in nearest.message else ""
            fits = f"{_setting(way_out, field)} fits{size}"
            return error_at(product.pins[field], nearest.message, *nearest.notes, fits)
    free, unpinned = _search(space, {})
    if pins and not free:
        return _refusal(space, {}, unpinned)
    together = [", ".join(_setting(each, field) for field in pins) + " fits" for each in free[:1]]
    blamed = product.pins[min(pins, key=_BLAME.index)] if pins else product.node
    return error_at(blamed, nearest.message, *nearest.notes, *together)


def _distance(value: int | str, wanted: int | str) -> float:
    return abs(math.log(value / wanted)) if isinstance(value, int) and isinstance(wanted, int) else 0.0


def _setting(estimate: Estimate, field: str) -> str:
    return f"{field} = {str(getattr(estimate.plan, field)).lower()}"


def _differences(other: Estimate, best: Estimate) -> str:
    theirs, ours = dataclasses.asdict(other.plan), dataclasses.asdict(best.plan)
    differing = (field for field, value in theirs.items() if value != ours[field] and isinstance(value, int | str))
    return ", ".join(_setting(other, field) for field in differing)
