"""Carries out `wavesmith export`. Its help and its arguments are in tools/usage/export.py."""

from __future__ import annotations

import argparse
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from wavesmith.errors import ArgumentError, CompileError
from wavesmith.runtime.bundle import MANIFEST_NAME, Bundle
from wavesmith.runtime.guard import Guard
from wavesmith.runtime.module import check_choice
from wavesmith.targets.stored import open_bundle
from wavesmith.tools import options, parallel
from wavesmith.tools.bindings import Bindings, Size, split_types
from wavesmith.tools.export import folder
from wavesmith.tools.export.library import Library, check_name, check_one_platform


class _Job(NamedTuple):
    source: Path
    kernel: str
    types: Mapping[str, str]
    target: str
    sizes: Mapping[str, Size]
    backend: str
    tuning: str | bool
    plugins: Sequence[Path]


def main(given: argparse.Namespace) -> int:
    name = re.sub(r"\W", "_", given.output.resolve().name, flags=re.ASCII) if given.name is None else given.name
    check_name(name)
    sizes = [word for word in given.words if word.partition("=")[0].isidentifier() and "=" in word]
    paths = [Path(word) for word in given.words if word not in sizes]
    sources = [path for path in paths if not path.is_dir()]
    choices = (sizes, given.shape, given.target, given.kernel, given.backend, given.tuning, given.plugin)
    if not sources and (not paths or any(choices)):
        raise ArgumentError("give a .ws file; a bundle's kernels, target, shapes and code are fixed already")
    guard = Guard([*sources, given.tuning, *given.plugin, *(path / MANIFEST_NAME for path in paths)])
    folder.check(name, given.output, guard)
    bundles = [open_bundle(path) for path in paths if path.is_dir()]
    if sources:
        bundles += parallel.compile_all(_compile, _jobs(sources, sizes, given), "kernels", per_process=2)
    library = Library.of(name, bundles)
    if given.gate:
        _require_gated(library, given.gate)
    folder.write(library, given.output, guard)
    print(f"wrote {given.output} for {', '.join(library.targets)}, with {len(library.codes):,} launch(es)")
    for kernel, builds in library.kernels.items():
        for serves in dict.fromkeys(build.serves for build in builds):
            print(f"  {name}_{kernel}: {serves}")
    return 0


def _jobs(sources: Sequence[Path], sizes: Sequence[str], given: argparse.Namespace) -> list[_Job]:
    from wavesmith import frontend, targets

    if not (chips := options.listed_targets(given.target)):
        raise ArgumentError(f"say which chips to compile for: --target {' | '.join(targets.names())}")
    check_one_platform({chip: targets.load(chip).platform for chip in chips})
    programs, wanted = {source: frontend.load(source) for source in sources}, _listed(given.kernel)
    for each in wanted:
        check_choice("kernel", each, [name for program in programs.values() for name in program.kernel_names])
    jobs, backend, tuning = [], given.backend or "llvm", True if given.tuning is None else given.tuning
    type_parameters = {name for program in programs.values() for name in program.type_parameters}
    for shape in given.shape or [""]:
        types, words = split_types([*sizes, *Bindings.words_of(shape)], type_parameters)
        instances = {source: program.instantiated(types, wanted or None) for source, program in programs.items()}
        kernels = [(source, kernel) for source in sources for kernel in instances[source].kernels.values()]
        kernels = [(source, kernel) for source, kernel in kernels if not wanted or kernel.name in wanted]
        bindings = Bindings.parse(words)
        bindings.check_names(list(dict.fromkeys(dim for _, kernel in kernels for dim in kernel.dims)))
        for source, kernel in kernels:
            own = {dim: size for dim, size in bindings.sizes.items() if dim in kernel.dims}
            jobs += [
                _Job(source, kernel.name, kernel.types, chip, own, backend, tuning, given.plugin) for chip in chips
            ]
    return [job for index, job in enumerate(jobs) if job not in jobs[:index]]


def _listed(values: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(",".join(values).replace(",", " ").split()))


def _compile(job: _Job) -> Bundle:
    from wavesmith import compiler, frontend
    from wavesmith.api.variants import schedule_override

    program = frontend.load(job.source).instantiated(job.types, [job.kernel])
    chosen = compiler.Options.of(job.tuning, plugins=job.plugins)
    graph = compiler.graph(program, job.kernel, job.target, job.sizes, override=schedule_override(), options=chosen)
    return compiler.build(graph, job.backend).bundle


def _require_gated(library: Library, gate: Path) -> None:
    from wavesmith.tools.gate.record import digest
    from wavesmith.tools.gate.verdicts import Scope

    recorded = Scope(gate, [], None).recordings.read().values()
    gated = {
        each for record in recorded for launch in record.summary.launches.values() for each in launch.files.values()
    }
    missing = [key for key in library.codes if digest(library.builds[key[0]].bundle.code(key[1])) not in gated]
    if missing:
        raise CompileError(
            f"{gate} has no recording of {len(missing):,} of {len(library.codes):,} launches,"
            f" such as {library.code_file(*missing[0])}\n"
            f"List these kernels, targets and shapes in its config, and run `wavesmith gate {gate} --update`."
        )
