"""Finds the launches of a kernel that can be tuned, and compiles their candidates."""

from __future__ import annotations

import functools
import itertools
import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mlir import ir

from wavesmith import compiler, frontend, targets
from wavesmith.errors import ArgumentError, CompileError
from wavesmith.ir.graph.module import Graph, Launch
from wavesmith.passes.legalize_tiles import LegalizeTiles
from wavesmith.passes.select_unpack import convert_operands
from wavesmith.planning.spaces import space_of
from wavesmith.planning.tuning import adoption
from wavesmith.planning.tuning.keys import counts_of, launch_key
from wavesmith.planning.tuning.table import Entry, Table, Tuning
from wavesmith.runtime.bundle import Bundle
from wavesmith.runtime.manifest import CODE_SUFFIXES
from wavesmith.tools import parallel
from wavesmith.tools.bindings import Size
from wavesmith.tools.tune.calls import Calls
from wavesmith.tools.tune.candidates import Candidate, candidates, schedule_of
from wavesmith.tools.tune.pack import Contents, Pack, Race, Runner

Dims = Mapping[str, int]
_MANY_TOKENS = 2048


@dataclass(frozen=True)
class Subject:
    """A subject holds all that another process needs to compile a kernel."""

    source: Path
    kernel: str
    target: str
    override: str
    plugins: tuple[Path, ...] = ()
    types: tuple[tuple[str, str], ...] = ()

    @property
    def program(self) -> frontend.Program:
        return _program(self.source, self.kernel, self.types)

    def planned(self, dims: Dims, entry: Entry | None) -> ir.Module:
        """Returns the graph after the passes that choose tiles."""
        module = self.graph(dims, entry)
        compiler.run_passes(module, through=LegalizeTiles.name)
        return module

    def graph(self, dims: Mapping[str, Size], entry: Entry | None = None, *, whole_variant: bool = True) -> ir.Module:
        tuning = Tuning(Table("candidate", (entry,)) if entry else None, uses_shipped=False)
        program, options = self.program, replace(compiler.Options.of(plugins=self.plugins), tuning=tuning)
        return compiler.graph(
            program,
            self.kernel,
            self.target,
            dims,
            override=self.override,
            whole_variant=whole_variant,
            options=options,
        )


@dataclass(frozen=True)
class Contest:
    """A contest is one launch of one variant, with its candidates and the sizes to time them at."""

    subject: Subject
    entry: Entry
    """This is the launch's place in a table. It has no schedule yet."""
    position: int
    """This is the launch's index among the variant's tunable launches."""
    candidates: Sequence[Candidate]
    """The first is the cost model's choice."""
    calls: Sequence[Dims]


Job = tuple[Contest, int]
"""A job is a contest and the index of one of its candidates."""


def contests(subject: Subject, sizes: Mapping[str, Sequence[Size]], count: int) -> list[Contest]:
    """Finds up to `count` candidates for each matmul and attention, in each variant that the sizes reach."""
    _program.cache_clear()
    variants: dict[object, list[Dims]] = {}
    kernel = subject.program.kernel(subject.kernel)
    for dims in _calls(subject, kernel, sizes):
        (function,) = Graph(subject.graph(dims)).functions
        variants.setdefault((function.name, *(dims[name] for name in kernel.static_dims)), []).append(dims)
    jobs = [(subject, calls, count) for calls in variants.values()]
    # A launch that the sizes do not change is in several variants, and is timed in the first.
    distinct: dict[str, Contest] = {}
    for contest in itertools.chain(*parallel.compile_all(_contests_of, jobs, "variants' candidates", per_process=2)):
        distinct.setdefault(repr(contest.entry.place), contest)
    if not distinct:
        raise ArgumentError(f"{kernel.name} has no matmul or attention that a schedule can change")
    return list(distinct.values())


def pack_of(contests: Sequence[Contest]) -> Pack:
    """Compiles every candidate, and adds the arguments and reference samples that check it on a card."""
    subject, contents = contests[0].subject, Contents()
    jobs = [(contest, number) for contest in contests for number in range(len(contest.candidates))]
    built = iter(parallel.compile_all(_code_objects, jobs, "candidates", per_process=3))
    calls, races = Calls(subject.program, subject.program.kernel(subject.kernel), contents), []
    for contest in contests:
        runners = (runner_of(*each, contents) for each in itertools.islice(built, len(contest.candidates)) if each)
        races.append(Race(contest.entry, tuple(map(calls.at, contest.calls)), without_twins(runners)))
    return Pack(tuple(races), contents)


def without_twins(runners: Iterable[Runner]) -> tuple[Runner, ...]:
    """Keeps the first of the candidates that compiled to the same code."""
    distinct: dict[object, Runner] = {}
    for runner in runners:
        distinct.setdefault((runner.manifest, *runner.code.values()), runner)
    return tuple(distinct.values())


@functools.cache
def _program(source: Path, kernel: str, types: tuple[tuple[str, str], ...]) -> frontend.Program:
    return frontend.load(source).instantiated(dict(types), [kernel])


def _calls(subject: Subject, kernel: frontend.Kernel, sizes: Mapping[str, Sequence[Size]]) -> Iterator[Dims]:
    """Yields every combination of sizes. A range of tokens, or none, stands for the most that each variant serves."""
    names = [name for name in kernel.dims if name in sizes]
    for values in itertools.product(*(sizes[name] for name in names)):
        given = dict(zip(names, values, strict=True))
        functions = Graph(subject.graph(given, whole_variant=False)).functions
        exact = {name: size for name, size in given.items() if isinstance(size, int)}
        match [name for name in kernel.dims if name not in exact]:
            case []:
                yield exact
            case [name] if len(kernel.runtime_dims) == 1:
                guards = (guard for each in functions for guard in each.guards if guard.dims == (name,))
                yield from ({**exact, name: guard.max or max(guard.min, _MANY_TOKENS)} for guard in guards)
            case unknown:
                example = " ".join(f"{name}=1,256" for name in unknown)
                raise ArgumentError(f"tuning {kernel.name} needs values for {', '.join(unknown)}, as in {example}")


def tunable_launches(subject: Subject, dims: Dims) -> list[tuple[Entry, Launch]]:
    """Lists the variant's tunable launches after fusion, each with its place in a table."""
    module = subject.graph(dims)
    compiler.run_passes(module, through="fuse")
    (function,), target = Graph(module).functions, targets.load(subject.target)
    convert_operands(function, target)
    return [
        (
            Entry(
                target.processor, launch_key(each), counts_of(each.contractions[0]), {}, launch_key(each, named=True)
            ),
            each,
        )
        for each in filter(adoption.is_tunable, function.launches)
    ]


def _contests_of(job: tuple[Subject, Sequence[Dims], int]) -> list[Contest]:
    subject, calls, count = job
    found = {}
    for position, (entry, launch) in enumerate(tunable_launches(subject, calls[0])):
        if (place := repr(entry.place)) not in found:
            own = candidates(launch, targets.load(subject.target), count)
            if not own:
                # The pipeline raises the error that says why nothing fits.
                compiler.run_passes(subject.graph(calls[0]))
            found[place] = Contest(subject, entry, position, own, calls)
    return list(found.values())


def planned(job: Job) -> tuple[Candidate, ir.Module]:
    """Plans the kernel with one candidate. The model's choice is planned with no table, as users get it."""
    contest, number = job
    candidate = contest.candidates[number]
    entry = replace(contest.entry, schedule=candidate.schedule)
    module = contest.subject.planned(contest.calls[0], entry if number else None)
    return candidate if number else replace(candidate, schedule=chosen(Graph(module), entry, candidate.kind)), module


def _code_objects(job: Job) -> tuple[Candidate, Bundle] | None:
    """Returns None for a candidate that cannot be built, unless it is the model's choice."""
    try:
        candidate, module = planned(job)
        bundle = compiler.build(module, all_texts=False).bundle
    except CompileError:
        if not job[1]:
            raise
        return None
    return candidate, code_only(bundle)


def code_only(bundle: Bundle) -> Bundle:
    suffix = CODE_SUFFIXES[bundle.manifest.platform]
    return Bundle(bundle.manifest, {name: content for name, content in bundle.files.items() if name.endswith(suffix)})


def chosen(graph: Graph, entry: Entry, kind: type) -> dict[str, int | str]:
    """Returns the schedule that the entry's launch got. The best estimate may have spilled and been passed over."""
    launches = filter(adoption.is_tunable, graph.functions[0].launches)
    launch = next(each for each in launches if entry.serves(launch_key(each), counts_of(each.contractions[0])))
    space = space_of(launch, targets.load(graph.target))
    return schedule_of(launch, space, launch.require("tile", kind))


def runner_of(candidate: Candidate, bundle: Bundle, contents: Contents) -> Runner:
    manifest = contents.add(json.dumps(bundle.manifest.to_json()).encode())
    code = {name: contents.add(content) for name, content in bundle.files.items()}
    return Runner(candidate.schedule, round(candidate.cycles), manifest, code)
