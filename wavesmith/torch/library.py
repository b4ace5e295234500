"""Where the modules' kernels come from: a folder of precompiled bundles, or else the compiler."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import importlib.util
import logging
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, cast

import torch

from wavesmith.errors import ArgumentError, CompileError, DeviceError, FileError
from wavesmith.runtime.bundle import MANIFEST_NAME, Bundle
from wavesmith.runtime.function import Function
from wavesmith.runtime.gpu import gpus
from wavesmith.runtime.manifest import BlockFormat
from wavesmith.runtime.module import check_choice, module_of
from wavesmith.runtime.parts import PartsFormat
from wavesmith.runtime.signature import grouped
from wavesmith.targets.stored import open_bundle
from wavesmith.torch import operators

# These dimensions count tokens or sequences in the sources of the modules' kernels.
_TOKEN_COUNTS = ("M", "B", "S")


class Source(NamedTuple):
    """A program of one kernel, in which every specialised dimension is a number."""

    name: str
    text: str

    @property
    def program(self) -> str:
        """The text with its schedule. On a model's activations, fixed point is more exact than rounded weights."""
        return self.text + f"\nschedule {self.name} {{ fixed_point = true }}" * ("matmul(" in self.text)

    @property
    def folder(self) -> str:
        return f"{self.name}-{hashlib.sha256(self.text.encode()).hexdigest()[:16]}"


@dataclass
class _Library:
    bundles: dict[tuple[str, str], Bundle] = field(default_factory=dict)
    """The precompiled bundles, by target and the name of their folder."""
    emulated: str | None = None
    recorded: dict[Source, None] | None = None


_LIBRARY = _Library()


@contextlib.contextmanager
def emulate(target: str) -> Iterator[None]:
    """Within this context, modules on the CPU run a chip's code on the emulator. Otherwise they run the reference."""
    before, _LIBRARY.emulated = _LIBRARY.emulated, target
    try:
        yield
    finally:
        _LIBRARY.emulated = before


@contextlib.contextmanager
def precompile(
    folder: str | os.PathLike[str],
    target: str,
    *,
    most_tokens: int | None = None,
    tuning: str | os.PathLike[str] | bool = True,
) -> Iterator[None]:
    """Notes the kernels that modules call within this, on any device, and then writes their bundles for `target`.

    They serve every count of tokens, or those up to `most_tokens`. `tuning` is as for `wavesmith.compile`.
    """
    if not has_compiler():
        raise CompileError("precompile needs the compiler, and only the runtime is installed here")
    from wavesmith import compiler, frontend, targets
    from wavesmith.api.variants import MLIR_LOCK, schedule_override

    check_choice("target", target, targets.names())
    if most_tokens is not None and (type(most_tokens) is not int or most_tokens < 1):
        raise ArgumentError(f"most_tokens must be a positive integer, not {most_tokens!r}")
    recorded: dict[Source, None] = {}
    before, _LIBRARY.recorded = _LIBRARY.recorded, recorded
    try:
        yield
    finally:
        _LIBRARY.recorded = before
    if not recorded:
        raise ArgumentError("there is nothing to precompile: call the model, once swapped, inside the `with` block")
    for source in recorded:
        program, options = frontend.parse(source.program), compiler.Options.of(tuning)
        counts = [name for name in program.kernel(source.name).dims if name in _TOKEN_COUNTS]
        bindings = dict.fromkeys(counts, (1, most_tokens)) if most_tokens else {}
        with MLIR_LOCK:
            graph = compiler.graph(
                program, source.name, target, bindings, override=schedule_override(), options=options
            )
            bundle = compiler.build(graph).bundle
        files = {**bundle.files, f"{source.name}.ws": f"{source.program}\n".encode()}
        Bundle(bundle.manifest, files).save(Path(folder, target, source.folder))


def load_precompiled(folder: str | os.PathLike[str]) -> None:
    """From now on, modules take their kernels from what `precompile` wrote there. They then need no compiler."""
    found = [path.parent for path in Path(folder).glob(f"*/*/{MANIFEST_NAME}")]
    if not found:
        reason = "precompile wrote none there" if Path(folder).is_dir() else "there is no such folder"
        raise FileError(f"{folder} holds no precompiled kernels: {reason}")
    bundles = [(path.name, open_bundle(path)) for path in found]
    _LIBRARY.bundles |= {(bundle.manifest.target, name): bundle for name, bundle in bundles}
    _function.cache_clear()


def is_recording() -> bool:
    return _LIBRARY.recorded is not None


def has_compiler() -> bool:
    return importlib.util.find_spec("lark") is not None


def run(source: Source, tensors: Sequence[torch.Tensor]) -> torch.Tensor:
    if _LIBRARY.recorded is not None:
        _LIBRARY.recorded[source] = None
        if any(tensor.is_meta for tensor in tensors):
            return empty_result(source, [each.to("meta") for each in tensors])
    function = _function(source, tensors[0].device, _LIBRARY.emulated)
    return function(*grouped(function.signature.arguments, tensors)).contiguous()


def empty_result(source: Source, tensors: Sequence[torch.Tensor]) -> torch.Tensor:
    """Checks a call and gives a result of the right shape, without computing it."""
    place = tensors[0].device
    kernel = _function(source, torch.device("cpu") if place.type == "meta" else place, _LIBRARY.emulated).signature
    return operators.empty_results(kernel, grouped(kernel.arguments, tensors))


def precompiled_storage(format: str) -> BlockFormat | PartsFormat | None:
    """Returns how a format is stored, if some precompiled kernel takes it."""
    kernels = (kernel for bundle in _LIBRARY.bundles.values() for kernel in bundle.manifest.kernels)
    return next((each.format for kernel in kernels for each in kernel.arguments if each.type == format), None)


@functools.cache
def _warn_of_reference() -> None:
    advice = "the CPU runs a slow float64 reference, which is meant for checking; move the model with .to('cuda')"
    logging.getLogger("wavesmith.torch").warning(advice)


@functools.cache
def _function(source: Source, place: torch.device, emulated: str | None) -> Function:
    if place.type == "cuda":
        # A build of torch for ROCm calls its GPUs "cuda" too.
        target, device = gpus("hip" if torch.version.hip else "cuda")[place.index].chip, "gpu"
    elif place.type == "cpu":
        target, device = emulated or "", "emulator" if emulated else "reference"
        if not emulated and not is_recording() and torch.cuda.is_available():
            _warn_of_reference()
    else:
        raise DeviceError(f"modules run on the GPUs of CUDA and ROCm and on the CPU, not on '{place}'")
    if bundle := _LIBRARY.bundles.get((target, source.folder)):
        return cast(Function, module_of(bundle, device).kernels[source.name])
    if not has_compiler():
        missing = f"this kernel was not precompiled for {target or 'the CPU'}, and there is no compiler here"
        raise CompileError(f"{missing}:\n{source.text}")
    from wavesmith.api import modules

    return cast(Function, modules.compile(source.program, target or None, device=device).kernels[source.name])
