"""Carries out `wavesmith explain`. Its help and its arguments are in tools/usage/explain.py."""

from __future__ import annotations

import argparse
import itertools
import json
import math
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from wavesmith import compiler, targets
from wavesmith.errors import DeviceError
from wavesmith.ir.lane.module import LaneModule
from wavesmith.passes.lower import Lower
from wavesmith.runtime.bundle import Bundle
from wavesmith.runtime.expression import evaluate
from wavesmith.runtime.gpu import find_gpu
from wavesmith.runtime.guard import Guard
from wavesmith.runtime.manifest import Launch, Resources
from wavesmith.simulator import Simulation, render
from wavesmith.targets.occupancy import Occupancy
from wavesmith.targets.resources import read_ptx_resources
from wavesmith.tools import calls, counting, launches, options, simulating, strip, terminal
from wavesmith.tools.bindings import Bindings
from wavesmith.tools.decisions import true_decisions

Report = dict[str, Any]
_STRIP_WIDTH = 112


def main(given: argparse.Namespace) -> int:
    if given.count:
        Bindings.parse(given.bindings).exact_sizes()
    if given.html is not None:
        from wavesmith.tools import page

        page.write(given)
        return 0
    guard, timed = Guard(options.files_read(given)), list[dict[str, Simulation]]()
    if given.trace:
        guard.check(given.trace, simulating.TRACE)
    reports = []
    for kernel in calls.asked(given, only_one=given.count):
        was_lowered, weights = calls.has_had(kernel.module, Lower.name), counting.weights_in(kernel.module)
        steering = simulating.steering_of(kernel.module) if given.simulate or given.trace else None
        build = compiler.build(kernel.module, given.backend or "llvm", all_texts=False)
        timed += simulating.simulate_variants(kernel, build.bundle, steering) if steering else []
        reports.append(_report(kernel, build, given, weights, was_lowered=was_lowered))
    if given.trace:
        guard.write(given.trace, simulating.TRACE, simulating.trace_of(timed))
    report = reports[0] | {"launches": [launch for each in reports for launch in each["launches"]]}
    simulations = {symbol: simulation for call in timed for symbol, simulation in call.items()}
    if given.json:
        for entry in (entry for entry in report["launches"] if entry["name"] in simulations):
            entry["simulated"] = simulations[entry["name"]].as_json()
        print(json.dumps(report, indent=2))
    else:
        print("\n".join([*_lines(report, simulations), *_totals(timed), *[f"wrote {given.trace}"] * bool(given.trace)]))
    return 0


def _report(
    asked: calls.Asked, build: compiler.Build, given: argparse.Namespace, weights: int, *, was_lowered: bool
) -> Report:
    manifest, lanes = build.bundle.manifest, LaneModule(asked.module)
    counted = counting.count_call(build.bundle, Bindings.parse(given.bindings)) if given.count else {}

    entries = [
        {
            "name": launch.symbol,
            "kernel": kernel.name,
            "shapes": str(variant),
            "sizes": {name: sizes[name] for name in kernel.dims if name in sizes},
            "assumed_sizes": [name for name in sizes if not asked.is_given(name)],
            "grid": [size if isinstance(size, int) else str(size) for size in launch.grid],
            "workgroups": math.prod(evaluate(size, sizes) for size in launch.grid),
            "block": list(launch.block),
            **_figures(build.bundle, launch),
            **({"counts": counted[launch.symbol]} if launch.symbol in counted else {}),
            **_main_loop(build.bundle, launch),
            "decisions": [
                {"pass": decision.pass_name, "choice": decision.choice, "reasons": decision.reasons}
                | ({"member": decision.member} if decision.member else {})
                for decision in true_decisions(build, lanes, launch, was_lowered=was_lowered)
            ],
        }
        for kernel in manifest.kernels
        for variant in kernel.variants
        if (sizes := asked.call(calls.guards_of(variant))) is not None
        for launch in variant.launches
        if launch.symbol in counted or not given.count
    ]
    report: Report = {"target": manifest.target, "launches": entries}
    if counted and weights:
        report["operations_per_weight"] = counting.operations_per_weight(
            counted, targets.of_bundle(build.bundle).name, weights
        )
    return report


def _figures(bundle: Bundle, launch: Launch) -> Report:
    figures: Report = dict(launches.figures(launch, used := _resources(bundle, launch)))
    if used is None:
        return figures
    held = Occupancy.of(targets.of_bundle(bundle), launch, used)
    excess = {name: {"used": now, "most": most} for name, (now, most) in held.excess.items()}
    facts = {"workgroups": held.workgroups, "limited_by": held.limited_by, "to_gain_a_wave": excess}
    return figures | {"occupancy": facts | {"summary": str(held)}}


def _main_loop(bundle: Bundle, launch: Launch) -> Report:
    """Only AMD assembly is final: NVIDIA's assembler orders PTX anew."""
    loop = strip.main_loop(bundle.files.get(f"{launch.symbol}.s", b"").decode())
    return {"main_loop": {"strip": loop.strip, "mix": loop.mix, "overlap": loop.overlap}} if loop else {}


def _resources(bundle: Bundle, launch: Launch) -> Resources | None:
    """PTX has none until `ptxas` or a GPU's driver has assembled it."""
    manifest, code = bundle.manifest, bundle.code(launch)
    if known := launch.resources or read_ptx_resources(code, launch, manifest.target):
        return known
    try:
        gpu = find_gpu(manifest.platform, manifest.target)
    except DeviceError:
        return None
    return gpu.load(code, launch)[1]


def _totals(timed: Sequence[Mapping[str, Simulation]]) -> Iterator[str]:
    if not timed:
        return
    first = next(iter(timed[0].values()))
    yield f"\nOn the {first.card}, {first.accuracy}:"
    rows = []
    for call in timed:
        for name, each in call.items():
            busy = (f"{share:.0%}" for share in (each.matrix_busy, each.memory_busy))
            rows.append([name, f"{each.cycles:,}", f"{each.microseconds:,.1f}", *busy])
        cycles, time = sum(each.cycles for each in call.values()), sum(each.microseconds for each in call.values())
        rows += [["  the whole call", f"{cycles:,}", f"{time:,.1f}", "", ""]] * (len(call) > 1)
    yield terminal.table(["launch", "cycles", "microseconds", "matrix busy", "memory busy"], rows)


def _decision_lines(decisions: Sequence[Report]) -> Iterator[str]:
    for member, own in itertools.groupby(decisions, key=lambda each: each.get("member", "")):
        indent = "    " if member else "  "
        yield from [f"  {terminal.styled(member, 'bold')}:"] * bool(member)
        for decision in own:
            choice = ", ".join(f"{field} = {value}" for field, value in decision["choice"].items())
            yield f"{indent}{terminal.styled(decision['pass'], 'cyan')}: {choice}".rstrip()
            yield from (f"{indent}  - {reason}" for reason in decision["reasons"])


def _lines(report: Report, simulations: Mapping[str, Simulation]) -> Iterator[str]:
    entries = report["launches"]
    for entry in entries:
        grid, block = (" x ".join(map(str, entry[key])) for key in ("grid", "block"))
        yield f"{terminal.styled(entry['name'], 'bold')}: {entry['kernel']} on {report['target']}, {entry['shapes']}"
        yield f"  grid {grid}, block {block}"
        if entry["sizes"]:
            workgroups = f"{entry['workgroups']:,} workgroup{'s' * (entry['workgroups'] != 1)}"
            yield f"  at {calls.described(entry['sizes'], entry['assumed_sizes'])}: {workgroups}"
        yield from _decision_lines(entry["decisions"])
        if "occupancy" in entry:
            yield f"  {terminal.styled('occupancy', 'cyan')}: {entry['occupancy']['summary']}"
        if (loop := entry.get("main_loop")) and loop["overlap"] is not None:
            title = f"{terminal.styled('main loop', 'cyan')}, read from the assembly (instructions, not time)"
            yield f"  {title}: overlap {loop['overlap']:.0%}"
            yield textwrap.indent(textwrap.fill(loop["strip"], _STRIP_WIDTH), "    ")
            counts = ((letter, name, loop["mix"][name]) for letter, name in strip.CLASSES.items())
            yield "    " + ", ".join(f"{letter} {name} {count}" for letter, name, count in counts if count)
        if simulation := simulations.get(entry["name"]):
            yield f"  {terminal.styled('time', 'cyan')} on the {textwrap.indent(render(simulation), '  ').lstrip()}"
        yield ""

    yield "Read from the compiled code:"
    yield launches.resource_table({entry["name"]: entry for entry in entries})
    if any(entry["vgprs"] is None for entry in entries):
        yield "PTX has no registers until NVIDIA's assembler has seen it; put `ptxas` on PATH to fill these in."
    if "counts" in entries[0]:
        yield "\nCounted on the emulator for one call, not measured on a GPU (an instruction counts once a wave):"
        rows = [[entry["name"], *(f"{count:,}" for count in entry["counts"].values())] for entry in entries]
        yield terminal.table(["launch", *counting.COUNTED], rows)
    if "operations_per_weight" in report:
        yield f"vector operations per weight: {report['operations_per_weight']:.3f}"
