"""A whole program: the declarations of a file and of the files that it imports."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from wavesmith.errors import ArgumentError, FileError, suggestion
from wavesmith.formats.format import Format
from wavesmith.formats.instances import Formats
from wavesmith.formats.parser.declarations import check_format
from wavesmith.formats.parser.source import Source, Span
from wavesmith.formats.parser.syntax import Syntax, parse_source, span_of
from wavesmith.formats.prepacking.names import stored_name
from wavesmith.frontend import bodies
from wavesmith.frontend.declarations import Declarations, Declared
from wavesmith.frontend.diagnostics import Diagnostics
from wavesmith.frontend.generics import Generic
from wavesmith.frontend.kernels import Kernel, check_kernel
from wavesmith.frontend.reader import Context, Reader
from wavesmith.frontend.schedules import Schedule, check_schedule
from wavesmith.ir.graph.building import Builder
from wavesmith.ir.graph.types import ELEMENTS

MAX_FILES = 64


@dataclass(frozen=True)
class Program:
    name: str
    formats: Mapping[str, Format]
    """The formats that it declares or imports. The built-in ones are not listed."""
    kernels: Mapping[str, Kernel]
    """The kernels that have no type parameters, and the instances that `instantiated` has added."""
    schedules: tuple[Schedule, ...]
    texts: tuple[str, ...] = field(repr=False)
    """The texts of the files that it was checked from."""
    generics: Mapping[str, Generic] = field(default_factory=dict)
    warnings: tuple[str, ...] = field(default=(), repr=False)

    @property
    def kernel_names(self) -> list[str]:
        return list(dict.fromkeys([*self.kernels, *self.generics]))

    @property
    def declared(self) -> list[Kernel | Generic]:
        """Its kernels as the source has them."""
        return [self.generics.get(name) or self.kernels[name] for name in self.kernel_names]

    @property
    def type_parameters(self) -> set[str]:
        return {name for generic in self.generics.values() for name in generic.parameters}

    def kernel(self, name: str) -> Kernel:
        if name in self.generics and name not in self.kernels:
            # This reports the types that it lacks.
            self.generics[name].instance({})
        if name not in self.kernels:
            raise ArgumentError(f"{self.name} has no kernel '{name}'{suggestion(name, self.kernel_names)}")
        return self.kernels[name]

    def instantiated(self, types: Mapping[str, str], names: Collection[str] | None = None) -> Program:
        """Returns the program in which its generic kernels, or those of these names, are kernels for these types."""
        made = {name: each.instance(types) for name, each in self.generics.items() if names is None or name in names}
        kernels = {**self.kernels, **{name: kernel for name, (kernel, _) in made.items()}}
        kept = (schedule for schedule in self.schedules if schedule.kernel not in made)
        return replace(self, kernels=kernels, schedules=(*kept, *(each for _, own in made.values() for each in own)))


def parse(text: str, path: str | os.PathLike[str] | None = None) -> Program:
    """Checks a program. Imports are found beside `path`, or in the working folder if there is none."""
    if path is None:
        return _check(Source.of(text, "<string>"), None)
    return _check(Source.of(text, os.fspath(path)), Path(path))


def load(path: str | os.PathLike[str]) -> Program:
    return _check(Source.read(Path(path)), Path(path))


def _check(main: Source, path: Path | None) -> Program:
    items = list(_items(main, path.parent if path else Path(), {os.path.realpath(path)} if path else set()))
    diagnostics, formats = Diagnostics(), Formats()
    named = _by_name(items, diagnostics)
    for name, (source, node) in named["format"].items():
        with diagnostics.step():
            if name.lower() not in named["clashing"]:
                formats[name] = check_format(source, node)
    known = {name.lower(): formats.get(name) for name in named["format"]}
    declarations = Declarations(known, named["constant"], named["function"])
    scheduling = [item for item in items if item.node.data == "schedule"]
    kernels, generics, schedules = dict[str, Kernel](), dict[str, Generic](), list[Schedule]()
    for name, declared in named["kernel"].items():
        with diagnostics.step():
            if declared.node.children[1]:
                own = [each for each in scheduling if each.node.children[0] == name]
                generics[name] = Generic(declared, declarations, own)
                generics[name].check(diagnostics)
            else:
                kernels[name] = check_kernel(declared, declarations, diagnostics, {})
    for source, node in scheduling:
        with diagnostics.step():
            if (name := node.children[0]) not in named["kernel"]:
                raise span_of(source, name).error(f"unknown kernel '{name}'{suggestion(name, named['kernel'])}")
            if name in kernels:
                schedules.append(check_schedule(source, node, kernels[name]))
    _check_unused(declarations, diagnostics)
    diagnostics.raise_errors()
    texts = tuple(dict.fromkeys(item.source.text for item in items))
    return Program(main.name, formats, kernels, tuple(schedules), texts, generics, tuple(diagnostics.warnings))


def _by_name(items: Sequence[Declared], diagnostics: Diagnostics) -> dict[str, dict[str, Declared]]:
    """Sorts declarations by kind and name, and leaves out those whose name is taken."""
    named: dict[str, dict[str, Declared]] = defaultdict(dict)
    places: dict[tuple[str, str], Span] = {}
    for item in (item for item in items if item.node.data != "schedule"):
        kind, name = str(item.node.data), item.node.children[0]
        span = span_of(item.source, name)
        with diagnostics.step():
            first = places.setdefault((kind, name.lower() if kind == "format" else name), span)
            if first is not span:
                if kind == "format":
                    # Neither can be told from the other, so their users are passed over.
                    named["clashing"][name.lower()] = item
                raise span.error(f"{kind} '{name}' is declared twice", f"the first is at {first}")
            if kind == "format" and name.lower() in ELEMENTS:
                raise span.error(f"'{name}' is an element type, so it cannot name a format")
            if kind == "format" and stored_name(name.lower()) is not None:
                raise span.error(f"'{name}' is the kind of name that prepacked(...) gives, so it cannot be declared")
            named[kind][str(name)] = item
    return named


def _check_unused(declarations: Declarations, diagnostics: Diagnostics) -> None:
    """Checks constants and functions as far as that can be done with no kernel, since none may use them."""

    def scope(source: Source, node: Syntax) -> Reader:
        return Reader(Context(declarations, diagnostics, Builder(span_of(source, node))), source, is_constant=True)

    for source, node in declarations.constants.values():
        with diagnostics.step():
            reader, expression = scope(source, node), node.children[1]
            for item in expression.children if expression.data == "list" else [expression]:
                is_truth = item.data == "variable" and item.children[0].lower() in ("true", "false")
                is_other = item.data == "variable" and item.children[0] in declarations.constants
                if is_other:
                    reader.has_value(item.children[0])
                elif not is_truth and (type := reader.value(item).type).shape:
                    raise reader.error(item, f"a constant is a number, a list of them, true or false, not {type}")
    for name, (source, node) in declarations.functions.items():
        with diagnostics.step():
            bodies.check_parameters(reader := scope(source, node), node)
            if name not in declarations.called:
                bodies.check_uncalled(reader, node)


def _items(source: Source, folder: Path, seen: set[str]) -> Iterator[Declared]:
    """Yields a file's declarations, with each import replaced by those of its file. No file is read twice."""
    for node in parse_source(source).children:
        if node.data != "import_":
            yield Declared(source, node)
            continue
        span = span_of(source, node.children[0])
        path = folder / node.children[0][1:-1].replace("\\", "/")
        try:
            imported = Source.read(path)
        except FileError as error:
            raise span.error(str(error)) from None
        if os.path.realpath(path) not in seen:
            if len(seen) >= MAX_FILES:
                raise span.error(f"a program may have at most {MAX_FILES} files")
            seen.add(os.path.realpath(path))
            yield from _items(imported, path.parent, seen)
