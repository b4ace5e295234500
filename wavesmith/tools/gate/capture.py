"""Compiles cases and makes their records."""

from __future__ import annotations

import functools
import importlib.metadata
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mlir import ir

import wavesmith
from wavesmith import compiler, dsl
from wavesmith.errors import Error
from wavesmith.ir.context import print_module
from wavesmith.ir.graph import operations
from wavesmith.passes.lower import Lower
from wavesmith.runtime import records
from wavesmith.runtime.manifest import Launch, Resources
from wavesmith.targets import toolchain
from wavesmith.targets.resources import read_ptx_resources
from wavesmith.tools import launches, parallel
from wavesmith.tools.gate import mix
from wavesmith.tools.gate.config import Case
from wavesmith.tools.gate.own_compiler import OwnCompiler
from wavesmith.tools.gate.record import INPUT, LaunchSummary, Record, Summary, digest


@dataclass(frozen=True)
class Outcome:
    record: Record | None
    faults: tuple[str, ...] = ()
    """What is wrong whatever is recorded: it does not compile, is not refused as pinned, or breaks a budget."""


def capture_all(cases: Sequence[Case], own: OwnCompiler | None) -> dict[str, Outcome]:
    outcomes = parallel.compile_all(functools.partial(capture, own=own), cases, "cases", per_process=3)
    return dict(zip((case.name for case in cases), outcomes, strict=True))


def capture(case: Case, own: OwnCompiler | None) -> Outcome:
    stages: dict[str, str] = {}
    try:
        build = _compile(case, stages)
    except Error as error:
        if case.refused and case.refused in (refusal := _without_place(str(error))):
            digests = {name: digest(text) for name, text in stages.items()}
            return Outcome(Record(Summary(wavesmith.__version__, _toolchain(), digests, refusal=refusal)))
        expected = f"it should be refused with '{case.refused}', but the error is" if case.refused else None
        return Outcome(None, (f"{expected or 'it does not compile'}:\n{error}",))
    if case.refused:
        return Outcome(None, (f"it compiles, but should be refused with '{case.refused}'",))
    try:
        record = _record(case, stages, build, own)
        measured = _with_ptx_resources(record.summary.launches, build) if case.budgets else {}
    except Error as error:
        return Outcome(None, (str(error),))
    return Outcome(record, tuple(breach for budget in case.budgets for breach in budget.breaches(measured)))


def _compile(case: Case, stages: dict[str, str]) -> compiler.Build:
    """Adds each stage to `stages`, as far as it gets."""
    module = compiler.graph(dsl.load(case.source).tuned(case.tuning), case.kernel, case.target, dict(case.sizes))
    stages[INPUT] = _essence(module, has_formats=True)
    compiler.run_passes(module, after=lambda name, after: stages.update({name: _essence(after, has_formats=False)}))
    return compiler.build(module)


def _essence(module: ir.Module, *, has_formats: bool) -> str:
    """The IR without what no code depends on, so that a reworded reason or a pass that does nothing is no change."""
    copy = module.operation.clone()
    for op in (copy.operation, *(inner for outer in operations(copy.operation) for inner in operations(outer))):
        for key in {"ws.reasons", "ws.passes"}.intersection(op.attributes):
            del op.attributes[key]
    for op in operations(copy.operation):
        if op.name == "ws.format" and not has_formats:
            op.erase()
    return print_module(copy)


def _without_place(error: str) -> str:
    """The message and its notes. The path and the line would differ from one checkout or edit to the next."""
    first, *rest = error.split("\n")
    notes = [line.strip() for line in rest if line.lstrip().startswith("= ")]
    return "\n".join([first.rpartition("error: ")[2], *notes])


@functools.cache
def _toolchain() -> str:
    return f"{toolchain.version()}, MLIR {importlib.metadata.version('xtc-mlir-python-bindings')}"


def _record(case: Case, stages: Mapping[str, str], build: compiler.Build, own: OwnCompiler | None) -> Record:
    manifest, summaries, made_by = build.bundle.manifest, {}, _toolchain()
    texts: dict[str, str] = {}
    (kernel,) = manifest.kernels
    for variant in kernel.variants:
        for launch in variant.launches:
            files = {
                Path(name).suffix: each for name, each in build.bundle.files.items() if Path(name).stem == launch.symbol
            }
            if own:
                assembly, made_by = own.compile(files[".hip"].decode(), case.target)
                files = {".hip": files[".hip"], ".s": assembly.encode()}
                launch = replace(launch, resources=_stated_resources(assembly))
            summaries[launch.symbol] = _summary(launch, str(variant), build.decisions[launch.symbol], files)
            texts |= {launch.symbol + suffix: files[suffix].decode() for suffix in files if suffix in case.kept}
    digests = {name: digest(text) for name, text in stages.items()}
    graphs = dict(list(stages.items())[: list(stages).index(Lower.name)])
    return Record(Summary(wavesmith.__version__, made_by, digests, _dispatch(build), summaries), graphs, texts)


def _dispatch(build: compiler.Build) -> str:
    """Without resources, which are the toolchain's, or empty fields, of which a newer manifest may have more."""

    def filled(value: object) -> object:
        if isinstance(value, dict):
            return {key: filled(item) for key, item in value.items() if item and key != "resources"}
        return list(map(filled, value)) if isinstance(value, list) else value

    return digest(json.dumps(filled(records.to_json(build.bundle.manifest.kernels))))


def _summary(
    launch: Launch, shapes: str, decisions: Sequence[compiler.Decision], files: Mapping[str, bytes]
) -> LaunchSummary:
    return LaunchSummary(
        shapes=shapes,
        grid=" x ".join(map(str, launch.grid)),
        block=" x ".join(map(str, launch.block)),
        decisions={f"{each.pass_name}: {key}": str(value) for each in decisions for key, value in each.choice.items()},
        resources=_figures(launch, launch.resources),
        main_loop=mix.of_assembly(files[".s"].decode()) if ".s" in files else mix.of_ptx(files[".ptx"].decode()),
        files={suffix: digest(files[suffix]) for suffix in sorted(files)},
    )


def _figures(launch: Launch, resources: Resources | None) -> dict[str, int]:
    if resources is None:
        return {"lds_bytes": launch.dynamic_lds_bytes}
    known = {name: figure for name, figure in launches.figures(launch, resources).items() if figure is not None}
    return known | {"scratch_bytes": resources.scratch_bytes}


def _stated_resources(assembly: str) -> Resources:
    """From the text, since our assembler may not know another compiler's directives."""

    def figure(label: str) -> int:
        return max(map(int, re.findall(rf"^[ ;-]*{re.escape(label)}: +(\d+)$", assembly, re.MULTILINE)), default=0)

    return Resources(
        vgprs=figure(".vgpr_count") - figure(".agpr_count"),
        agprs=figure(".agpr_count"),
        sgprs=figure(".sgpr_count"),
        lds_bytes=figure(".group_segment_fixed_size"),
        spills=figure(".vgpr_spill_count") + figure(".sgpr_spill_count"),
        scratch_bytes=figure(".private_segment_fixed_size"),
        waves_per_simd=figure("Occupancy"),
    )


def _with_ptx_resources(summaries: Mapping[str, LaunchSummary], build: compiler.Build) -> dict[str, LaunchSummary]:
    """For budgets alone: a recording must not depend on which `ptxas` is installed."""
    bundle, completed = build.bundle, dict(summaries)
    for launch in bundle.manifest.launches:
        if launch.resources is None:
            resources = read_ptx_resources(bundle.code(launch), launch, bundle.manifest.target)
            completed[launch.symbol] = replace(summaries[launch.symbol], resources=_figures(launch, resources))
    return completed
