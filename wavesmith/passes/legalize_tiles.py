"""Chooses each launch's tile: among those that the target can hold, the one estimated to be fastest."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import ClassVar

from mlir import ir

from wavesmith import targets
from wavesmith.errors import CompileError
from wavesmith.ir.graph import Graph, Launch, error_at
from wavesmith.ir.ops import OPS
from wavesmith.ir.plans import MapPlan
from wavesmith.lowering.launches import check_cap
from wavesmith.passes.tile_trials import repaired, trial
from wavesmith.targets.target import Target
from wavesmith.tiling import maps
from wavesmith.tiling.problem import GRID, Estimate, Pins, Refusal, differences, ranked, setting
from wavesmith.tiling.spaces import Space, space_of

_RUNNERS_UP = 2
_ORDER = ("interleave", "barriers")
# These fields are not a tile's, and hold in every regime.
_GENERAL = ("regime", "unpack", "resident", "batch_invariant", "accumulate")
# Where several pins clash, the first of these that can give way is the one that an error points at.
_BLAME = (
    *("barriers", "interleave", "prefetch", "streamed", "resident", "splits"),
    *("staging", "matrix", "stages", "layout", "unroll", "tile_k", "lanes_per_row", "tile_n", "tile_m", "waves"),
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
    if cap := product.pins.get("resident"):
        check_cap(cap, product.target)
    shared = _shared_by_variants(space, pins) if product.node.is_batch_invariant else {}
    estimates = _fitting(space, pins, shared)
    if not shared and (same := _tile_of_auto(space, pins)):
        estimates, repairs = [same], ["the tile is that of interleave = auto, so the results have the same bits"]
    else:
        estimates, repairs = repaired(space, _of_same_bits(space, estimates) if space.is_lossless else estimates)
    best = estimates[0]
    resident = min(best.resident_workgroups, int(cap.value)) if cap else best.resident_workgroups
    registers = f"{best.registers} registers as compiled"
    if not product.target.registers.readable:
        registers = f"about {best.registers} registers{', which may spill' * best.may_spill}"
    reasons = [
        f"best of {len(estimates)} tiles that fit, at {space.workload}: "
        f"about {best.cycles:,.0f} cycles (estimated), bound by {best.bound}",
        f"{space.workgroups(best):,} workgroups over {rates.units} units that hold {resident} each: "
        f"{registers}, {best.lds_bytes:,} bytes of LDS",
        *space.remarks(estimates, pins),
        *repairs,
    ]
    for other in estimates[1 : 1 + _RUNNERS_UP]:
        reasons.append(f"runner-up, {other.cycles / best.cycles - 1:+.0%} cycles: {differences(other, best)}")
    if pins:
        reasons.append(f"pinned: {', '.join(f'{field} = {value}' for field, value in pins.items())}")
    if shared:
        reasons.append(f"batch-invariant, so every variant has {', '.join(setting(best, field) for field in shared)}")
    if cap:
        reasons.append(f"each workgroup claims so much LDS that a unit holds at most {cap.value}, as the schedule asks")
    if idle := [field for field in product.pins if field not in (*space.fields, *_GENERAL)]:
        reasons.append(f"the {space.regime} regime has no {' or '.join(idle)}, so that pin does not apply")
    return best.plan, reasons


def _fitting(space: Space, pins: Pins, shared: Pins) -> list[Estimate]:
    estimates, refusals = _search(space, {**shared, **pins})
    if not estimates:
        raise _refusal(space, pins, refusals, shared)
    return estimates


def _deciding_bits(space: Space) -> list[str]:
    schedule = OPS[space.product.node.kind].schedule
    return [field for field in space.fields if not schedule[field].keeps_bits and field not in _ORDER]


def _of_same_bits(space: Space, estimates: list[Estimate]) -> list[Estimate]:
    """As the first. Lossless formats of one geometry have the same estimates, but their code differs in registers."""
    fields, best = _deciding_bits(space), estimates[0].plan
    return [each for each in estimates if all(getattr(each.plan, field) == getattr(best, field) for field in fields)]


def _shared_by_variants(space: Space, pins: Pins) -> Pins:
    """The fields that decide a result's bits, chosen from nothing that differs between variants."""
    product, fields = space.product, _deciding_bits(space)
    typical = space_of(product.launch, product.target, is_typical=True)
    best, *_ = _fitting(typical, {field: pins[field] for field in fields if field in pins}, {"splits": 1})
    return {field: getattr(best.plan, field) for field in fields}


def _tile_of_auto(space: Space, pins: Pins) -> Estimate | None:
    """A pinned mode keeps the tile that would be chosen without it, if that suits it, so that the two compare."""
    if "interleave" not in pins:
        return None
    free, _ = _search(space, {field: value for field, value in pins.items() if field not in _ORDER})
    if not free:
        return None
    (best, *_), _ = repaired(space, free)
    kept = {field: getattr(best.plan, field) for field in space.fields if field not in _ORDER}
    same, _ = _search(space, {**kept, **pins})
    tried = trial(space, same[0]) if same else None
    return tried.found if tried and not tried.spills else None


def _search(space: Space, pins: Pins) -> tuple[list[Estimate], list[Refusal]]:
    """The tiles that fit, best first, and why the others do not."""
    verdicts = [_within_grid(space, each) if isinstance(each, Estimate) else each for each in space.verdicts(pins)]
    estimates = ranked([each for each in verdicts if isinstance(each, Estimate)], space.doubt)
    return estimates, [each for each in verdicts if isinstance(each, Refusal)]


def _within_grid(space: Space, estimate: Estimate) -> Estimate | Refusal:
    target, workgroups = space.product.target, space.most_workgroups(estimate)
    if workgroups <= (most := target.grid_threads // (estimate.plan.waves * target.wave_size)):
        return estimate
    message = f"this tile needs {workgroups:,} workgroups; with {estimate.plan.waves} waves a launch has {most:,}"
    return Refusal(message, (GRID, workgroups / most), ("split the call",))


def _refusal(space: Space, pins: Pins, refusals: list[Refusal], shared: Pins) -> CompileError:
    """Blames a pin without which a tile fits, and names the nearest value for it that does."""
    product, nearest = space.product, min(refusals, key=lambda refusal: refusal.distance, default=None)
    nearest = nearest or Refusal(f"this {product.node.kind} cannot use the matrix instruction {pins.get('matrix')}")
    for field in sorted(pins, key=_BLAME.index):
        fitting, _ = _search(space, {other: value for other, value in {**shared, **pins}.items() if other != field})
        if fitting:
            way_out = min(fitting, key=lambda each: _distance(getattr(each.plan, field), pins[field]))
            size = f" ({way_out.lds_bytes:,} bytes)" if "LDS" in nearest.message else ""
            fits = f"{setting(way_out, field)} fits{size}"
            return error_at(product.pins[field], nearest.message, *nearest.notes, fits)
    free, unpinned = _search(space, {})
    if pins and not free:
        return _refusal(space, {}, unpinned, {})
    together = [", ".join(setting(each, field) for field in pins) + " fits" for each in free[:1]]
    blamed = product.pins[min(pins, key=_BLAME.index)] if pins else product.node
    return error_at(blamed, nearest.message, *nearest.notes, *together)


def _distance(value: int | str, wanted: int | str) -> float:
    return abs(math.log1p(value) - math.log1p(wanted)) if isinstance(value, int) and isinstance(wanted, int) else 0.0
