"""From source to a module whose kernels can be called."""

from __future__ import annotations

import functools
import os
import warnings
from collections.abc import Iterable, Mapping

from wavesmith import frontend, targets
from wavesmith.api.generics import GenericFunction
from wavesmith.api.signatures import signature_of
from wavesmith.api.variants import Variants, schedule_override
from wavesmith.errors import ArgumentError, CompileWarning
from wavesmith.options import Options
from wavesmith.passes import Pass
from wavesmith.runtime.bundle import Bundle
from wavesmith.runtime.empty import require_sizes
from wavesmith.runtime.function import CompiledFunction, Function
from wavesmith.runtime.module import Module, check_choice
from wavesmith.runtime.signature import check_bounds


def compile(
    source: str,
    target: str | os.PathLike[str] | None = None,
    *,
    device: str = "gpu",
    backend: str = "llvm",
    tuning: str | os.PathLike[str] | bool = True,
    passes: Iterable[Pass] = (),
) -> Module:
    """Checks the text of a program. Code is generated later, when a call first needs it.

    `target` is a chip's name, or the path of a .toml file that describes one.
    `device` is "gpu", "emulator" or "reference"; only the last needs no `target`. `backend` says which
    of the two generated texts, "llvm" or "hip", is compiled to code. `tuning` is the path of a table from
    `wavesmith tune`, which goes before the one shipped for the target, or False to use neither. `passes`
    are added to the pipeline, each after the pass that it names.
    """
    if not isinstance(source, str):
        raise ArgumentError(f"compile takes a program's text, not {type(source).__name__}; `load` takes a path")
    return module_of_program(_warned(frontend.parse(source)), target, device, backend, Options.of(tuning, passes))


def load(
    path: str | os.PathLike[str],
    target: str | os.PathLike[str] | None = None,
    *,
    device: str = "gpu",
    backend: str = "llvm",
    tuning: str | os.PathLike[str] | bool = True,
    passes: Iterable[Pass] = (),
) -> Module:
    """Works as `compile` does, on a .ws file. Its imports are found beside it."""
    if not isinstance(path, str | os.PathLike):
        raise ArgumentError(f"load takes a path, not {type(path).__name__}")
    return module_of_program(_warned(frontend.load(path)), target, device, backend, Options.of(tuning, passes))


def _warned(program: frontend.Program) -> frontend.Program:
    for text in program.warnings:
        warnings.warn(text, CompileWarning, stacklevel=3)
    return program


def module_of_program(
    program: frontend.Program, target: str | os.PathLike[str] | None, device: str, backend: str, options: Options
) -> Module:
    check_choice("device", device, ("gpu", "emulator", "reference"))
    check_choice("backend", backend, ("llvm", "hip"))
    if (target is not None or device != "reference") and not targets.is_file(target):
        check_choice("target", target, targets.names())
    target = None if target is None else targets.load(target).name
    function_of = functools.partial(
        _function, target=target, device=device, backend=backend, options=options, override=schedule_override()
    )
    generics = {name: GenericFunction(program, name, function_of) for name in program.generics}
    functions = {name: function_of(program, kernel) for name, kernel in program.kernels.items()}
    return Module(target, {**generics, **functions}, program.formats)


def _function(
    program: frontend.Program,
    kernel: frontend.Kernel,
    target: str | None,
    device: str,
    backend: str,
    options: Options,
    override: str,
) -> Function:
    if target is None or device == "reference":
        from wavesmith.api.reference import ReferenceFunction

        return ReferenceFunction(program, kernel)
    signature, variants = signature_of(kernel), Variants(program, kernel, target, backend, options, override)

    def code_for(dims: Mapping[str, int]) -> Bundle:
        require_sizes(signature, {name: dims[name] for name in kernel.static_dims})
        check_bounds(signature, dims)
        return variants.serving(dims)

    return CompiledFunction(
        signature,
        code_for,
        target=targets.load(target).processor,
        platform=targets.load(target).platform,
        emulated=device == "emulator",
        stages_for=variants.stages,
    )
