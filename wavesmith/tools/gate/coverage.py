"""The rule that a kernel of a gated file is gated too, or excluded by name."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from wavesmith import frontend
from wavesmith.errors import Error, FileError
from wavesmith.formats.parser.syntax import span_of
from wavesmith.tools.gate.config import Case, Exclusion


@dataclass(frozen=True)
class Ungated:
    source: Path
    program: frontend.Program
    kernel: str
    targets: tuple[str, ...]
    """The targets for which other kernels of its file are gated."""


def identity(program: frontend.Program, name: str) -> Hashable:
    """Two files that import a kernel get the same code for it, unless their schedules or formats differ."""
    if generic := program.generics.get(name):
        spans = [generic.span, *(span_of(*each) for each in generic.schedules)]
        return tuple((os.path.realpath(span.source.name), span.line, span.column) for span in spans)
    kernel = program.kernel(name)
    pins = (pin.span for each in program.schedules if each.kernel == name for pin in each.settings.values())
    places = tuple((os.path.realpath(span.source.name), span.line, span.column) for span in (kernel.span, *pins))
    return places, frozenset(value.type.format.declaration for value in kernel.values if value.type.format)


def ungated(cases: Sequence[Case], exclusions: Sequence[Exclusion]) -> Iterator[Ungated]:
    """Finds the kernels that no case lists. A source that does not load is left out, since its cases fail."""
    programs = {source: program for source in dict.fromkeys(c.source for c in cases) if (program := _load(source))}
    listed = {(case.source, case.kernel) for case in cases if case.source in programs}
    gated = {identity(programs[source], name) for source, name in listed if name in programs[source].kernel_names}
    known = gated | {_excluded(each, gated) for each in exclusions if each.source in programs or _is_other(each, cases)}
    for source, program in programs.items():
        targets = tuple(dict.fromkeys(case.target for case in cases if case.source == source))
        for name in program.kernel_names:
            if (each := identity(program, name)) not in known:
                known.add(each)
                yield Ungated(source, program, name, targets)


def _is_other(exclusion: Exclusion, cases: Sequence[Case]) -> bool:
    return all(case.source != exclusion.source for case in cases)


def _excluded(exclusion: Exclusion, gated: set[Hashable]) -> Hashable:
    try:
        excluded = identity(frontend.load(exclusion.source), exclusion.kernel)
    except Error as error:
        raise FileError(f"the config cannot exclude '{exclusion.kernel}': {error}") from None
    if excluded in gated:
        raise FileError(f"the config both gates and excludes '{exclusion.kernel}' of {exclusion.source}")
    return excluded


def _load(source: Path) -> frontend.Program | None:
    try:
        return frontend.load(source)
    except Error:
        return None
