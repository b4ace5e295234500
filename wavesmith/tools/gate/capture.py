"""Compiles cases and makes their records."""

from __future__ import annotations

import functools
import importlib.metadata
import itertools
import json
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mlir import ir

import wavesmith
from wavesmith import compiler, frontend
from wavesmith.errors import ArgumentError, Error
from wavesmith.ir.context import print_module
from wavesmith.ir.graph.module import Graph, operations
from wavesmith.ir.graph.types import Guard
from wavesmith.ir.lane.module import LaneFunction
from wavesmith.lowering.records import CHECKSUM
from wavesmith.passes.lower import Lower
from wavesmith.pipeline import HAD, PLUGINS
from wavesmith.runtime import records
from wavesmith.runtime.manifest import Launch, Resources, Variant
from wavesmith.targets import toolchain
from wavesmith.targets.resources import read_ptx_resources
from wavesmith.tools import launches, parallel
from wavesmith.tools.bindings import Size
from wavesmith.tools.gate import mix, variants
from wavesmith.tools.gate.config import Case
from wavesmith.tools.gate.own_compiler import OwnCompiler
from wavesmith.tools.gate.record import (
    GRAPHS,
    INPUT,
    LaunchSummary,
    Record,
    Summary,
    bare_digest,
    digest,
    join_stages,
    record_name,
)


@dataclass(frozen=True)
class Outcome:
    records: Mapping[str, Record]
    """The records by name. There are none if the case does not compile."""
    faults: tuple[str, ...] = ()
    """What is wrong whatever is recorded: it does not compile, is not refused as pinned, or breaks a budget."""


def capture_all(cases: Sequence[Case], own: OwnCompiler | None) -> dict[str, Outcome]:
    outcomes = parallel.compile_all(functools.partial(capture, own=own), cases, "cases", per_process=3)
    return dict(zip((case.name for case in cases), outcomes, strict=True))


def capture(case: Case, own: OwnCompiler | None) -> Outcome:
    """Compiles the case as `compile` and `export` do, and then each further variant as a call does."""
    first = _compile(case, lambda: _graph(case, case.sizes))
    if isinstance(first.result, Error):
        if case.refused and case.refused in _without_place(str(first.result)):
            return Outcome({case.name: _record(case, first, own)})
        expected = f"it should be refused with '{case.refused}', but the error is" if case.refused else None
        return Outcome({}, (f"{expected or 'it does not compile'}:\n{first.result}",))
    if case.refused:
        return Outcome({}, (f"it compiles, but should be refused with '{case.refused}'",))
    try:
        _check_counts(case, program := case.program())
        # A schedule may fit the shape and not the whole variant. Calls are then refused, and that is recorded.
        whole = variants.whole_variants(functools.partial(_graph, case), program.kernel(case.kernel), case.sizes)
        compiled = {case.name: first} | {record_name(case.name, name): _compile(case, whole[name]) for name in whole}
        made = {name: _record(case, each, own) for name, each in compiled.items()}
        builds = [(made[name], each.result) for name, each in compiled.items() if not isinstance(each.result, Error)]
        measured = [_with_ptx_resources(record.summary.launches, build) for record, build in builds if case.budgets]
    except Error as error:
        return Outcome({}, (str(error),))
    breaches = (breach for budget in case.budgets for launches in measured for breach in budget.breaches(launches))
    return Outcome(made, tuple(breaches))


def _graph(case: Case, sizes: Mapping[str, Size]) -> ir.Module:
    program, options = case.program(), compiler.Options.of(case.tuning, plugins=case.plugins)
    return compiler.graph(program, case.kernel, case.target, sizes, options=options)


def _check_counts(case: Case, program: frontend.Program) -> None:
    known = program.kernel(case.kernel).runtime_dims
    for name, size in (item for each in case.kept for item in each.counts.items()):
        if name not in known:
            raise ArgumentError(f"`whole_text_at` takes run-time dimensions ({', '.join(known)}), and not {name}")
        if (size if isinstance(size, int) else size[0]) < 1:
            raise ArgumentError(f"`whole_text_at` takes counts of at least 1, and {name} has none")


@dataclass(frozen=True)
class _Compiled:
    stages: Mapping[str, str]
    """The IR after each pass, as far as the compilation got."""
    guards: Mapping[str, Sequence[Guard]]
    """The guards of each variant, in the manifest's order."""
    result: compiler.Build | Error


def _compile(case: Case, graph: Callable[[], ir.Module]) -> _Compiled:
    stages: dict[str, str] = {}
    try:
        module = graph()
        guards = {function.name: function.guards for function in Graph(module).functions}
        stages[INPUT] = _essence(module, has_formats=True)
        compiler.run_passes(module, after=lambda name, made: stages.update({name: _essence(made, has_formats=False)}))
        return _Compiled(stages, guards, compiler.build(module, case.backend))
    except Error as error:
        return _Compiled(stages, {}, error)


def _essence(module: ir.Module, *, has_formats: bool) -> str:
    """Prints only the IR that code depends on, so that a reworded reason or an idle pass is no change."""
    copy = module.operation.clone()
    ops = [copy.operation, *(inner for outer in operations(copy.operation) for inner in operations(outer))]
    ops += [member.op for op in ops if op.name == "gpu.func" for member in LaneFunction(op).members.values()]
    for op in ops:
        for key in {"ws.reasons", HAD, PLUGINS, CHECKSUM}.intersection(op.attributes):
            del op.attributes[key]
    for op in operations(copy.operation):
        if op.name == "ws.format" and not has_formats:
            op.erase()
    return print_module(copy)


def _without_place(error: str) -> str:
    """Keeps an error's message and notes. Its path and line would differ from one checkout or edit to the next."""
    first, *rest = error.split("\n")
    notes = [line.strip() for line in rest if line.lstrip().startswith("= ")]
    return "\n".join([first.rpartition("error: ")[2], *notes])


@functools.cache
def _toolchain() -> str:
    return f"{toolchain.version()}, MLIR {importlib.metadata.version('xtc-mlir-python-bindings')}"


def _record(case: Case, compiled: _Compiled, own: OwnCompiler | None) -> Record:
    build, digests = compiled.result, {name: digest(text) for name, text in compiled.stages.items()}
    if isinstance(build, Error):
        return Record(Summary(wavesmith.__version__, _toolchain(), digests, refusal=_without_place(str(build))))
    summaries, made_by, texts = {}, _toolchain(), dict[str, str]()
    (kernel,) = build.bundle.manifest.kernels
    suffixes = {
        name: {suffix for each in case.kept if variants.serves(guards, each.counts) for suffix in each.suffixes}
        for name, guards in compiled.guards.items()
    }
    for variant, kept in zip(kernel.variants, suffixes.values(), strict=True):
        for launch in variant.launches:
            files = {
                Path(name).suffix: each for name, each in build.bundle.files.items() if Path(name).stem == launch.symbol
            }
            if own:
                assembly, made_by = own.compile(files[".hip"].decode(), build.bundle.manifest.target)
                files = {".hip": files[".hip"], ".s": assembly.encode()}
                launch = replace(launch, resources=_stated_resources(assembly))
            summaries[launch.symbol] = _summary(launch, variant, build.decisions[launch.symbol], files)
            texts |= {launch.symbol + suffix: files[suffix].decode() for suffix in sorted(files) if suffix in kept}
    texts[GRAPHS] = _graphs(compiled.stages, suffixes)
    listed = {key: digest(text) for key, text in texts.items()}
    return Record(Summary(wavesmith.__version__, made_by, digests, _dispatch(build), summaries, kept=listed), texts)


def _graphs(stages: Mapping[str, str], kept: Mapping[str, Collection[str]]) -> str:
    """Joins every stage of the variants whose text is kept, or else the first variant's first and last."""
    names = list(itertools.takewhile(lambda stage: stage != Lower.name, stages))
    if not (shown := [variant for variant in kept if kept[variant]]):
        shown, names = list(kept)[:1], [names[0], names[-1]]
    return join_stages({name: variants.narrowed(stages[name], shown) for name in names})


def _dispatch(build: compiler.Build) -> str:
    """Hashes the manifest, less the toolchain's resources and the empty fields that a newer one may add."""

    def filled(value: object) -> object:
        if isinstance(value, dict):
            return {key: filled(item) for key, item in value.items() if item and key != "resources"}
        return list(map(filled, value)) if isinstance(value, list) else value

    return digest(json.dumps(filled(records.to_json(build.bundle.manifest.kernels))))


def _summary(
    launch: Launch, variant: Variant, decisions: Sequence[compiler.Decision], files: Mapping[str, bytes]
) -> LaunchSummary:
    return LaunchSummary(
        shapes=str(variant),
        grid=" x ".join(map(str, launch.grid)),
        block=" x ".join(map(str, launch.block)),
        decisions={
            f"{each.prefix}{each.pass_name}: {key}": str(value)
            for each in decisions
            for key, value in each.choice.items()
        },
        resources=_figures(launch, launch.resources),
        main_loop=mix.of_assembly(files[".s"].decode()) if ".s" in files else mix.of_ptx(files[".ptx"].decode()),
        files={suffix: digest(files[suffix]) for suffix in sorted(files)},
        scratch=str(variant.scratch_bytes),
        bare_hip=bare_digest(files[".hip"].decode()) if ".hip" in files else None,
    )


def _figures(launch: Launch, resources: Resources | None) -> dict[str, int]:
    if resources is None:
        return {"lds_bytes": launch.dynamic_lds_bytes}
    known = {name: figure for name, figure in launches.figures(launch, resources).items() if figure is not None}
    return known | {"scratch_bytes": resources.scratch_bytes}


def _stated_resources(assembly: str) -> Resources:
    """Reads the resources from the text, since our assembler may not know another compiler's directives."""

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
    """Adds what `ptxas` reports, for budgets alone: a recording must not depend on which `ptxas` is installed."""
    bundle, completed = build.bundle, dict(summaries)
    for launch in bundle.manifest.launches:
        if launch.resources is None:
            resources = read_ptx_resources(bundle.code(launch), launch, bundle.manifest.target)
            completed[launch.symbol] = replace(summaries[launch.symbol], resources=_figures(launch, resources))
    return completed
