"""Carries out `wavesmith check`. Its help and its arguments are in tools/usage/check.py."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Mapping

from wavesmith import frontend
from wavesmith.errors import ArgumentError, CompileError, FileError
from wavesmith.frontend.diagnostics import Diagnostics
from wavesmith.frontend.variants import split_bindings
from wavesmith.tools.bindings import Bindings, Size, split_types


def main(given: argparse.Namespace) -> int:
    words = [item for item in given.items if "=" in item and item.partition("=")[0].isidentifier()]
    if not (paths := [item for item in dict.fromkeys(given.items) if item not in words]):
        raise ArgumentError("give a .ws file to check")
    programs, errors = dict[str, frontend.Program](), dict[str, str]()
    for path in paths:
        try:
            programs[path] = frontend.load(path)
        except (CompileError, FileError) as error:
            errors[path] = f"error: {error}" if isinstance(error, FileError) else str(error)
    # A file with an error may be the one that has these names.
    if words and not errors:
        errors = _with_bindings(programs, words)
    warnings = [text for program in programs.values() for text in program.warnings]
    for text in dict.fromkeys([*warnings, *errors.values()]):
        print(text, end="\n\n", file=sys.stderr)
    for path, program in programs.items():
        if path not in errors:
            print(f"{path}: no errors" + f", {len(program.warnings)} warning(s)" * bool(program.warnings))
    return int(bool(errors or (given.strict and warnings)))


def _with_bindings(programs: Mapping[str, frontend.Program], words: list[str]) -> dict[str, str]:
    """Returns the errors that each file has with these types and sizes."""
    types, rest = split_types(words, {name for program in programs.values() for name in program.type_parameters})
    bindings, errors = Bindings.parse(rest), {}
    kernels = (kernel for program in programs.values() for kernel in program.declared)
    bindings.check_names(list(dict.fromkeys(name for kernel in kernels for name in kernel.dims)))
    for path, program in programs.items():
        diagnostics = Diagnostics()
        for name in program.kernel_names:
            with diagnostics.step():
                _check_kernel(program, name, types, bindings.sizes)
        try:
            diagnostics.raise_errors()
        except CompileError as error:
            errors[path] = str(error)
    return errors


def _check_kernel(program: frontend.Program, name: str, types: Mapping[str, str], sizes: Mapping[str, Size]) -> None:
    """A kernel that some of the bindings are for must have all that compiling it would need."""
    generic = program.generics.get(name)
    own = {dim: size for dim, size in sizes.items() if dim in (generic or program.kernel(name)).dims}
    if own or (generic and types.keys() & generic.parameters):
        kernel = program.instantiated(types, [name]).kernel(name)
        if own:
            kernel.check_sizes(split_bindings(kernel, own)[0])
