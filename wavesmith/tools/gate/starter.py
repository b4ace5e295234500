"""The config that `wavesmith gate --init` writes."""

from __future__ import annotations

import json
import os
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from pathlib import Path

from wavesmith import compiler, frontend, targets
from wavesmith.errors import ArgumentError, Error, FileError
from wavesmith.runtime.guard import Guard
from wavesmith.runtime.seals import Kind
from wavesmith.tools.bindings import Size
from wavesmith.tools.gate.config import CONFIG_NAME, FORMAT_VERSION, parse_shape, types_in
from wavesmith.tools.gate.coverage import Ungated, identity

_HEADER = f"""\
# Each [[cases]] stands for each of its kernels, on each target, at each shape. Use the shapes that you ship.
# A token count that a shape leaves out means all of them. Code is recorded as digests, and whole at `whole_text_at`.
# A case may also have limits that hold whatever is recorded, or an error that it must end in:
#   budget = {{ max_spills = 0, min_waves_per_simd = 2, max_instructions = {{ "ds_bpermute_b32" = 0 }} }}
#   refused = "bytes of LDS"
# Every kernel of these files must have a case, or be named in an [[excluded]] with `source` and `kernels`.
format_version = {FORMAT_VERSION}
"""
# A config is for its user to edit, so none is ever replaced.
_CONFIG = Kind("gate config", embed=None)
# One for each regime.
_TOKENS = (1, 128)
_WIDTH, _HEAD_SIZE, _FEW = 4096, 128, 8
_OTHER_SIZES = (_FEW * _HEAD_SIZE, _HEAD_SIZE, _FEW, 2 * _FEW, 64)


def write(
    folder: Path, sources: Sequence[Path], chips: Sequence[str], shapes: Sequence[str], plugins: Sequence[Path]
) -> None:
    """Writes a first config. By default it has every source under the working folder, and every AMD chip."""
    if (folder / CONFIG_NAME).exists():
        raise FileError(f"{folder / CONFIG_NAME} exists already; edit it, or remove it first")
    for chip in chips:
        targets.load(chip)
    chips = chips or targets.amd_names()
    programs = {path: frontend.load(path) for path in sources or _found(Path())}
    programs = {path: program for path, program in programs.items() if program.kernel_names}
    kernels = _distinct_kernels(programs)
    programs = {path: program for path, program in programs.items() if kernels[path]}
    if not programs:
        raise ArgumentError(
            f"no kernel is declared in {', '.join(map(str, sources)) or 'any .ws file under this folder'}"
        )
    if odd := [path for path in programs if not str(path).isprintable()]:
        raise ArgumentError(f"a config cannot name the file {str(odd[0])!a}; rename it")
    if clashes := [path for path in programs if Counter(each.stem for each in programs)[path.stem] > 1]:
        raise ArgumentError(f"cases are named after their files, so rename or leave out {clashes[0]} or {clashes[1]}")
    given = [(types_in(shape), parse_shape(shape)) for shape in shapes]
    known = {name for program in programs.values() for kernel in program.declared for name in kernel.dims}
    known |= {name for program in programs.values() for name in program.type_parameters}
    if unknown := [name for types, sizes in given for name in (*types, *sizes) if name not in known]:
        raise ArgumentError(f"no kernel has a dimension '{unknown[0]}' (they have {', '.join(sorted(known))})")
    blocks = [
        block for path in programs for block in _blocks(folder, path, programs[path], kernels[path], chips, given)
    ]
    compiler.Options.of(plugins=plugins)
    listed = f"plugins = {json.dumps([_relative(path, folder) for path in plugins], ensure_ascii=False)}\n"
    header = _HEADER + listed * bool(plugins)
    Guard([*programs, *plugins]).write(folder / CONFIG_NAME, _CONFIG, "\n".join([header, *blocks]).encode())


def advice(folder: Path, kernel: Ungated) -> Iterator[str]:
    """Yields the two ways to mend a config that forgets a kernel."""
    try:
        (case,) = _blocks(folder, kernel.source, kernel.program, [kernel.kernel], kernel.targets, [])
    except ArgumentError:
        yield f"Add a [[cases]] for it to {folder / CONFIG_NAME}."
    else:
        yield f"Add a case to {folder / CONFIG_NAME}, with the shapes that you ship:\n{case.rstrip()}"
    exclusion = _table("excluded", {"source": _relative(kernel.source, folder), "kernels": [kernel.kernel]})
    yield f"Or leave it out by name:\n{exclusion.rstrip()}"


def _found(root: Path) -> list[Path]:
    found = []
    for parent, folders, files in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "site-packages"]
        found += [Path(parent, name) for name in files if name.lower().endswith(".ws") and not name.startswith(".")]
    return sorted(found)


def _distinct_kernels(programs: Mapping[Path, frontend.Program]) -> dict[Path, list[str]]:
    """A kernel goes with the file that declares it, or else the first that imports it, unless their code may differ."""
    pairs = [(path, kernel) for path, program in programs.items() for kernel in program.declared]
    homes: dict[Hashable, tuple[Path, str]] = {}
    for path, kernel in sorted(pairs, key=lambda pair: pair[1].span.source.name != programs[pair[0]].name):
        homes.setdefault(identity(programs[path], kernel.name), (path, kernel.name))
    return {path: [name for home, name in homes.values() if home == path] for path in programs}


def _blocks(
    folder: Path,
    path: Path,
    program: frontend.Program,
    kernels: Sequence[str],
    chips: Sequence[str],
    given: Sequence[tuple[Mapping[str, str], Mapping[str, Size]]],
) -> Iterator[str]:
    alike = defaultdict(list)
    listed = [_relative(Path(chip), folder) if targets.is_file(chip) else chip for chip in chips]
    for name in kernels:
        shapes, samples = list[Mapping[str, Size | str]](), list[Mapping[str, Size | str]]()
        guessed = program.generics[name].sample() if name in program.generics else {}
        for types, sizes in given or [({}, {})]:
            kernel = (instance := program.instantiated({**guessed, **types}, [name])).kernel(name)
            fitted = _fitted(instance, kernel, chips, sizes, _TOKENS[-1])
            shapes.append(
                {**kernel.types, **{dim: fitted[dim] for dim in fitted if dim in (*sizes, *kernel.static_dims)}}
            )
            samples += [_sample(kernel, sizes, tokens) for tokens in _TOKENS]
        has_one_count = all(isinstance(shape.get(dim), int) for shape in shapes for dim in kernel.runtime_dims)
        key = (tuple(dict.fromkeys(map(_spelt, each))) for each in (shapes, [] if has_one_count else samples))
        alike[tuple(key)].append(kernel.name)
    for (spelt, readable), names in alike.items():
        fields = {"source": _relative(path, folder), "kernels": names, "targets": listed, "shapes": spelt}
        yield _table("cases", fields | {"whole_text": True} | ({"whole_text_at": readable} if readable else {}))


def _sample(kernel: frontend.Kernel, given: Mapping[str, Size], tokens: int) -> dict[str, Size]:
    """Returns the run-time dimensions of a usual call with about `tokens` tokens, within the given ranges."""
    sample: dict[str, Size] = {}
    for name in kernel.runtime_dims:
        usual = _usual_size(kernel, name, tokens)
        size = given.get(name, usual)
        sample[name] = size if isinstance(size, int) else min(max(usual, size[0]), size[1])
    return sample


def _relative(path: Path, folder: Path) -> str:
    return Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())).as_posix()


def _table(name: str, fields: Mapping[str, object]) -> str:
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in fields.items())
    return f"[[{name}]]\n{''.join(lines)}"


def _fitted(
    program: frontend.Program, kernel: frontend.Kernel, chips: Sequence[str], given: Mapping[str, Size], tokens: int
) -> dict[str, Size]:
    """Guesses the sizes that are not given. Where a reshape ties some together, it tries others for one of them."""
    usual = {name: given.get(name, _usual_size(kernel, name, tokens)) for name in kernel.dims}
    guessed = [name for name in kernel.static_dims if name not in given]
    complaints = []
    for sizes in (usual, *(usual | {name: size} for size in _OTHER_SIZES for name in guessed)):
        try:
            for chip in chips:
                compiler.graph(program, kernel.name, chip, sizes)
        except Error as error:
            complaints.append(error)
        else:
            return sizes
    raise ArgumentError(f'{complaints[0]}\n{_spelt(usual)} does not suit {kernel.name}; give --shape "..."')


def _usual_size(kernel: frontend.Kernel, name: str, tokens: int) -> int:
    """Guesses a size from the dimension's place in the first argument that has it."""
    type = next(type for type in kernel.parameters.values() if name in type.shape)
    from_end = len(type.shape) - type.shape.index(name)
    if name in kernel.runtime_dims and any(name in result.dims for result in kernel.results):
        return 1 if from_end > 2 else tokens
    if name in kernel.runtime_dims:
        # What a result does not have is looked up: keys in a cache, or rows of a table.
        return _FEW if from_end > 2 or type.holds_ids else _WIDTH
    if from_end > 2 or type.holds_ids:
        return _FEW
    return _HEAD_SIZE if len(type.shape) == 4 else _WIDTH


def _spelt(sizes: Mapping[str, Size | str]) -> str:
    return " ".join(
        f"{name}={size if isinstance(size, int | str) else f'{size[0]}..{size[1]}'}" for name, size in sizes.items()
    )
