"""The config that `wavesmith gate --init` writes."""

from __future__ import annotations

import json
import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from wavesmith import compiler, dsl, targets
from wavesmith.errors import ArgumentError, Error, FileError
from wavesmith.runtime.files import replace_files
from wavesmith.tools.bindings import Size
from wavesmith.tools.gate.config import CONFIG_NAME, FORMAT_VERSION, parse_shape

_HEADER = f"""\
# Each [[cases]] stands for each of its kernels, on each target, at each shape. Use the shapes that you ship.
# A case may also have limits that hold whatever is recorded, or an error that it must end in:
#   budget = {{ max_spills = 0, min_waves_per_simd = 2, min_instructions = {{ "v_wmma_*" = 16 }} }}
#   refused = "bytes of LDS"
format_version = {FORMAT_VERSION}
"""
# One for each regime.
_TOKENS = (1, 128)
_WIDTH, _HEAD_SIZE, _FEW = 4096, 128, 8
_OTHER_SIZES = (_FEW * _HEAD_SIZE, _HEAD_SIZE, _FEW)


def write(folder: Path, sources: Sequence[Path], chips: Sequence[str], shapes: Sequence[str]) -> None:
    """With no sources, all under the working folder; with no chips, all of AMD's."""
    if (folder / CONFIG_NAME).exists():
        raise FileError(f"{folder / CONFIG_NAME} exists already; edit it, or remove it first")
    chips = [targets.load(name).name for name in dict.fromkeys(chips)]
    chips = chips or targets.amd_names()
    programs = {path: dsl.load(path) for path in sources or _found(Path())}
    programs = {path: program for path, program in programs.items() if _own_kernels(program)}
    if not programs:
        raise ArgumentError(
            f"no kernel is declared in {', '.join(map(str, sources)) or 'any .ws file under this folder'}"
        )
    if odd := [path for path in programs if not str(path).isprintable()]:
        raise ArgumentError(f"a config cannot name the file {str(odd[0])!a}; rename it")
    if clashes := [path for path in programs if Counter(each.stem for each in programs)[path.stem] > 1]:
        raise ArgumentError(f"cases are named after their files, so rename or leave out {clashes[0]} or {clashes[1]}")
    given = [parse_shape(shape) for shape in shapes]
    known = {name for program in programs.values() for kernel in program.kernels.values() for name in kernel.dims}
    if unknown := [name for sizes in given for name in sizes if name not in known]:
        raise ArgumentError(f"no kernel has a dimension '{unknown[0]}' (they have {', '.join(sorted(known))})")
    blocks = [block for path, program in programs.items() for block in _blocks(folder, path, program, chips, given)]
    replace_files(folder, {CONFIG_NAME: "\n".join([_HEADER, *blocks]).encode()})


def _found(root: Path) -> list[Path]:
    found = []
    for parent, folders, files in os.walk(root):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "site-packages"]
        found += [Path(parent, name) for name in files if name.lower().endswith(".ws") and not name.startswith(".")]
    return sorted(found)


def _own_kernels(program: dsl.Program) -> list[dsl.Kernel]:
    """Those that it imports are gated with the file that declares them."""
    return [kernel for kernel in program.kernels.values() if kernel.span.source.name == program.name]


def _blocks(
    folder: Path, path: Path, program: dsl.Program, chips: Sequence[str], given: Sequence[Mapping[str, Size]]
) -> Iterator[str]:
    by_shapes = defaultdict(list)
    for kernel in _own_kernels(program):
        shapes = [_fitted(program, kernel, chips, sizes, tokens) for sizes in given or [{}] for tokens in _TOKENS]
        by_shapes[tuple(dict.fromkeys(map(_spelt, shapes)))].append(kernel.name)
    source = Path(os.path.relpath(path.absolute(), folder.resolve())).as_posix()
    for spelt, kernels in by_shapes.items():
        fields = {"source": source, "kernels": kernels, "targets": chips, "shapes": spelt, "whole_text": True}
        yield "[[cases]]\n" + "".join(
            f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in fields.items()
        )


def _fitted(
    program: dsl.Program, kernel: dsl.Kernel, chips: Sequence[str], given: Mapping[str, Size], tokens: int
) -> dict[str, Size]:
    """Usual sizes for what is not given. Where a reshape ties some together, one of them may have to be another."""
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


def _usual_size(kernel: dsl.Kernel, name: str, tokens: int) -> int:
    """From the dimension's place in the first argument that has it."""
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


def _spelt(sizes: Mapping[str, Size]) -> str:
    return " ".join(
        f"{name}={size if isinstance(size, int) else f'{size[0]}..{size[1]}'}" for name, size in sizes.items()
    )
