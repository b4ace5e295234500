"""The page of `wavesmith explain --html`."""

from __future__ import annotations

import argparse
import shlex
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from mlir import ir

from wavesmith import targets
from wavesmith.api.simulation import require_simulated
from wavesmith.api.variants import schedule_override
from wavesmith.errors import ArgumentError
from wavesmith.formats.parser.source import Source
from wavesmith.ir.context import parse_module, print_module
from wavesmith.ir.graph.module import Graph
from wavesmith.ir.locations import span_at
from wavesmith.runtime import seals
from wavesmith.runtime.guard import Guard
from wavesmith.tools import calls, options, parallel, sources
from wavesmith.tools.bindings import Bindings
from wavesmith.tools.page import document, facts
from wavesmith.tools.page.document import View
from wavesmith.tools.page.facts import Facts, Job

_PAGE = seals.Kind("page", seals.comment("<!--", "-->"))


def write(given: argparse.Namespace) -> None:
    path, guard = _destination(given), Guard(options.files_read(given))
    if path:
        guard.check(path, _PAGE)
    counted = Bindings.parse(given.bindings) if given.count else None
    modules, jobs, formats = [kernel.module for kernel in _kernels(given)], [], {}
    has_amd = any(map(_is_amd, modules))
    if counted and not has_amd:
        raise ArgumentError("--count needs an AMD target, since the emulator runs AMD code only")
    if given.simulate and not has_amd:
        require_simulated(Graph(modules[0]).target, "cuda")
    for module in modules:
        if calls.is_lowered(module):
            raise ArgumentError("lane IR has no graph left to show; give the source, or an earlier dump")
        # In a list of targets, what only AMD's can do is asked of those alone.
        backend, call = (None, None) if has_amd and not _is_amd(module) else (given.backend, counted)
        for variant in _variants(module):
            (function,) = Graph(variant).functions
            source = span.source if (span := span_at(function.location)) else Source(str(given.source), "")
            jobs.append(
                Job(
                    print_module(variant, locations=True),
                    source,
                    backend or "llvm",
                    call,
                    given.simulate and _is_amd(module),
                    given.plugin,
                )
            )
            formats[function.kernel] = list(function.graph.formats.values())

    # Targets can split token counts differently, so they stand side by side where they have the same call.
    columns: dict[tuple[str, tuple[int, ...], Source], list[Facts]] = defaultdict(list)
    for job, found in zip(jobs, parallel.compile_all(facts.gather, jobs, "variants", per_process=2), strict=True):
        columns[found.kernel.name, tuple(map(found.sizes.__getitem__, found.kernel.dims)), job.source].append(found)
    order = sorted(columns, key=lambda key: (list(formats).index(key[0]), key[1]))
    views = [View(source, formats[name], columns[name, sizes, source]) for name, sizes, source in order]
    page = document.render(_command(given), views)
    if path is None:
        sys.stdout.buffer.write(page)
    else:
        guard.write(path, _PAGE, page)
        print(f"wrote {path}")


def _destination(given: argparse.Namespace) -> Path | None:
    """None is the standard output."""
    if given.json or given.trace:
        raise ArgumentError(f"choose one of --html and {'--json' if given.json else '--trace'}")
    if given.html == "-":
        return Path(f"{given.source.stem}.html") if sys.stdout.isatty() else None
    if not given.html.lower().endswith((".html", ".htm")):
        raise ArgumentError(f"--html takes the name of a .html file to write, not '{given.html}'")
    return Path(given.html)


def _kernels(given: argparse.Namespace) -> Iterator[calls.Asked]:
    for name in dict.fromkeys(map(str.strip, given.target.split(","))) if given.target else [None]:
        yield from calls.asked(argparse.Namespace(**vars(given) | {"target": name}), only_one=given.count)


def _is_amd(module: ir.Module) -> bool:
    return targets.load(Graph(module).target).platform == "hip"


def _variants(module: ir.Module) -> Iterator[ir.Module]:
    """A module for each."""
    text = print_module(module, locations=True)
    for index in range(len(Graph(module).functions)):
        copy = parse_module(text)
        for place, other in enumerate(Graph(copy).functions):
            if place != index:
                other.op.erase()
        yield copy


def _command(given: argparse.Namespace) -> str:
    """One that writes the same page again."""
    words = ["wavesmith", "explain", str(given.source), *given.bindings]
    words += [f"{name}={type}" for name, type in getattr(given, "types", {}).items()]
    for name in ("target", "kernel", "backend", "tuning"):
        words += [f"--{name}", getattr(given, name)] * bool(getattr(given, name))
    words += [word for path in given.plugin for word in ("--plugin", str(path))]
    words += (
        ["--count"] * given.count + ["--simulate"] * given.simulate + ["--html"] + [given.html] * (given.html != "-")
    )
    override = "" if sources.is_dump(given) else schedule_override()
    return f"WAVESMITH_SCHEDULE={shlex.quote(override)} " * bool(override) + shlex.join(words)
