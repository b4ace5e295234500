"""gate.toml: which kernels the gate compiles, for which targets and shapes. See docs/inspect/gate.md."""

from __future__ import annotations

import contextlib
import itertools
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from wavesmith import frontend, targets
from wavesmith.compiler import BACKENDS
from wavesmith.errors import ArgumentError, FileError
from wavesmith.formats.parser.source import Source
from wavesmith.planning.tuning.table import OFF
from wavesmith.runtime import records
from wavesmith.tools.bindings import Bindings, Size, split_types
from wavesmith.tools.gate.budgets import Budget
from wavesmith.tools.gate.record import TEXT_SUFFIXES

CONFIG_NAME = "gate.toml"
FORMAT_VERSION = 1
# LLVM IR is as long as these together, and says what the HIP says.
_READABLE = {"hip": (".hip", ".s"), "cuda": (".ptx",)}
_TYPE = re.compile(r"\w+=[A-Za-z_]\w*(\(\w+\))?", re.ASCII)


@dataclass(frozen=True)
class _Matrix:
    """One `[[cases]]` table, which stands for each of its kernels, for each of the targets, at each of the shapes."""

    source: str
    kernels: tuple[str, ...]
    targets: tuple[str, ...]
    shapes: tuple[str, ...]
    whole_text: bool | tuple[str, ...] = False
    whole_text_at: tuple[str, ...] = ()
    budget: Budget | None = None
    refused: str | None = None
    tuning: str | None = None
    backend: str = "llvm"
    plugins: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not (self.kernels and self.targets and self.shapes):
            raise ValueError("it has an empty list, so it would compare nothing")
        if isinstance(self.whole_text, tuple) and not set(self.whole_text) <= set(TEXT_SUFFIXES):
            raise ValueError(f"`whole_text` is true, false, or a list out of {', '.join(TEXT_SUFFIXES)}")
        if self.whole_text_at and not self.whole_text:
            raise ValueError("`whole_text_at` narrows `whole_text`, which is not set")
        if self.backend not in BACKENDS:
            raise ValueError(f"`backend` is {' or '.join(BACKENDS)}")
        if self.refused is not None and not self.refused.strip():
            raise ValueError("`refused` must quote a part of the error, or any error would do")
        if self.refused and self.budget:
            raise ValueError("what is refused has no code to hold to a budget")


@dataclass(frozen=True)
class _Excluded:
    source: str
    kernels: tuple[str, ...]


@dataclass(frozen=True)
class _Config:
    format_version: int
    cases: tuple[_Matrix, ...] = ()
    excluded: tuple[_Excluded, ...] = ()
    plugins: tuple[str, ...] = ()
    """The plug-ins that every case has before its own."""


@dataclass(frozen=True)
class Exclusion:
    source: Path
    kernel: str


@dataclass(frozen=True)
class WholeText:
    """Generated files with these suffixes are recorded whole, for the variants that serve `counts`."""

    suffixes: tuple[str, ...]
    counts: Mapping[str, Size]


@dataclass(frozen=True)
class Case:
    source: Path
    kernel: str
    target: str
    """A chip's name, or the path of its file."""
    sizes: Mapping[str, Size]
    kept: tuple[WholeText, ...] = ()
    budgets: tuple[Budget, ...] = ()
    refused: str | None = None
    """A part of the error that compiling it must end in."""
    tuning: Path | bool = True
    backend: str = "llvm"
    plugins: tuple[Path, ...] = ()
    types: Mapping[str, str] = field(default_factory=dict)

    def program(self) -> frontend.Program:
        """Loads its source, in which its kernel has its types."""
        program = frontend.load(self.source)
        known = program.generics[self.kernel].parameters if self.kernel in program.generics else ()
        for name in (name for name in self.types if name not in known):
            raise ArgumentError(f"{name}={self.types[name]} is not a size, and '{self.kernel}' has no type {name}")
        return program.instantiated(self.types, [self.kernel])

    @property
    def name(self) -> str:
        """The name is TARGET/SOURCE.KERNEL.SHAPE, which is also the path of its recorded texts."""
        spelt = {name: size if isinstance(size, int) else f"{size[0]}..{size[1]}" for name, size in self.sizes.items()}
        shape = ",".join(f"{name}={size}" for name, size in {**self.types, **spelt}.items())
        words = (self.source.stem, self.kernel, shape, "" if self.backend == "llvm" else f"via_{self.backend}")
        parts = (re.sub(r"[^\w.,=-]", "_", word, flags=re.ASCII) for word in words)
        return f"{targets.label_of(self.target)}/{'.'.join(filter(None, parts))}"


def read(folder: Path) -> list[Case]:
    with _config(folder) as config:
        matrices = (replace(each, plugins=config.plugins + each.plugins) for each in config.cases)
        cases = _merged([case for matrix in matrices for case in _expand(matrix, folder)])
    if not cases:
        raise FileError(f"{folder / CONFIG_NAME} has no [[cases]], so the gate compared nothing")
    return cases


def exclusions(folder: Path) -> list[Exclusion]:
    with _config(folder) as config:
        return [Exclusion(_path(folder, each.source), kernel) for each in config.excluded for kernel in each.kernels]


def types_in(shape: str) -> dict[str, str]:
    """Returns the types that a shape names, as in `W=q4_k`."""
    words = Bindings.words_of(shape)
    return split_types(words, [word.partition("=")[0] for word in words if _TYPE.fullmatch(word)])[0]


def parse_shape(shape: str) -> Mapping[str, Size]:
    bindings = Bindings.parse(Bindings.words_of(shape)).without(types_in(shape))
    bindings.check_names(dims=bindings.sizes)
    return bindings.sizes


@contextlib.contextmanager
def _config(folder: Path) -> Iterator[_Config]:
    """Reads the config. A ValueError or an ArgumentError within the block is a fault of the file."""
    path = folder / CONFIG_NAME
    if not path.exists():
        raise FileError(
            f"there is no {path}, so the gate compared nothing; `wavesmith gate {folder} --init` writes one"
        )
    try:
        fields = tomllib.loads(Source.read(path).text)
        version = fields.get("format_version")
        if type(version) is int and version != FORMAT_VERSION:
            raise ValueError(f"it has format version {version}, and this Wavesmith reads {FORMAT_VERSION}")
        yield records.from_json(_Config, fields, "config")
    except (ValueError, ArgumentError, RecursionError) as error:
        raise FileError(f"cannot use {path}: {error}") from None


def _path(folder: Path, written: str) -> Path:
    return folder / written.replace("\\", "/")


def _expand(matrix: _Matrix, folder: Path) -> Iterator[Case]:
    source, budgets = _path(folder, matrix.source), (matrix.budget,) if matrix.budget else ()
    tuning = matrix.tuning is None or (matrix.tuning != OFF and _path(folder, matrix.tuning))
    plugins = tuple(_path(folder, each) for each in matrix.plugins)
    places = [parse_shape(shape) for shape in matrix.whole_text_at or [""]]
    for target, kernel, shape in itertools.product(matrix.targets, matrix.kernels, matrix.shapes):
        place = str(_path(folder, target)) if targets.is_file(target) else target
        chip = targets.load(place)
        suffixes = _READABLE[chip.platform] if matrix.whole_text is True else matrix.whole_text or ()
        kept = tuple(WholeText(suffixes, counts) for counts in places if suffixes)
        yield Case(
            source,
            kernel,
            place,
            parse_shape(shape),
            kept,
            budgets,
            matrix.refused,
            tuning,
            matrix.backend,
            plugins,
            types_in(shape),
        )


def _merged(cases: list[Case]) -> list[Case]:
    """A case that is listed twice is compiled once, and is held to what either listing asks."""
    by_name: dict[str, Case] = {}
    for case in cases:
        first = by_name.get(case.name, replace(case, kept=(), budgets=()))
        if first.source != case.source:
            raise ValueError(f"the sources {first.source} and {case.source} need different names")
        if first.target != case.target:
            raise ValueError(f"the targets {first.target} and {case.target} need different names")
        for key in ("refused", "tuning", "plugins"):
            if getattr(first, key) != getattr(case, key):
                raise ValueError(f"{case.name} is listed twice, and the listings differ in `{key}`")
        by_name[case.name] = replace(case, kept=first.kept + case.kept, budgets=first.budgets + case.budgets)
    return list(by_name.values())
