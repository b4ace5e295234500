"""Carries out `wavesmith run`. Its help and its arguments are in tools/usage/run.py."""

from __future__ import annotations

import argparse
import functools
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wavesmith.errors import ArgumentError, DeviceError
from wavesmith.runtime import accuracy
from wavesmith.runtime.gpu import find_gpu
from wavesmith.runtime.guard import Guard
from wavesmith.runtime.manifest import IdUse, Kernel, Tensor
from wavesmith.runtime.module import Module, module_of
from wavesmith.runtime.views import Argument, Array
from wavesmith.targets.stored import open_bundle
from wavesmith.tools import argument_files, ids, inputs, launches, npy_files, options, random_inputs, terminal
from wavesmith.tools.bindings import Bindings

if TYPE_CHECKING:
    from wavesmith.formats.format import Format


@dataclass(frozen=True)
class _Subject:
    """The kernel to run. A bundle has no formats, and there is a reference only if one was asked for."""

    module: Module
    kernel: Kernel
    place: str
    formats: Mapping[str, Format]
    reference: Callable[[Mapping[str, int], Sequence[Argument]], Sequence[Array]] | None
    uses_at: Callable[[Mapping[str, int]], Sequence[IdUse]] | None = None


class _Pair(NamedTuple):
    tensor: Tensor
    result: Array
    reference: Array
    name: str
    """What messages call the reference."""


def main(given: argparse.Namespace) -> int:
    guard = _guard(given)
    opener = _open_dump if given.source.suffix.lower() == ".mlir" else _open_source
    subject = _open_bundle(given) if given.source.is_dir() else opener(given)
    kernel = subject.kernel
    for flag, paths in (("-o", given.output), ("--expect", given.expect)):
        if paths and len(paths) != len(kernel.results):
            raise ArgumentError(f"{kernel.name} has {len(kernel.results)} result(s), so give {flag} that many times")
        if paths and (several := [result for result in kernel.results if result.parts]):
            raise ArgumentError(
                f"{flag} takes one array, and {several[0].type} has several; `wavesmith convert` saves those"
            )
    expected: Sequence[Array] = [npy_files.read(path) for path in given.expect or ()]
    bindings = Bindings.parse(given.bindings)
    call = inputs.gather(kernel, bindings, subject.formats, given.seed, _note, subject.uses_at)
    arguments, dims = call.arguments, call.dims
    if call.idle and (given.check or given.expect):
        raise ArgumentError(f"a check would compare nothing: {call.idle}")

    function = subject.module.kernels[kernel.name]
    own, caches = _with_own_caches(kernel, arguments)
    returned = function(*own)
    results = (returned,) if len(kernel.results) == 1 else returned or ()
    shape = ", ".join(f"{name}={size}" for name, size in ({**dims, **kernel.fixed_dims}).items())
    print(f"{kernel.name} ({shape}) ran on {subject.place}")
    if function.last_launches:
        used = {each.launch.symbol: launches.figures(each.launch, each.resources) for each in function.last_launches}
        print(launches.resource_table(used))
    for path, result in zip(given.output or (), results, strict=False):
        guard.write(path, npy_files.RESULT, npy_files.encoded(result))

    if given.check and subject.reference:
        own, exact_caches = _with_own_caches(kernel, arguments)
        exact = subject.reference(dims, own)
        pairs = [_Pair(*each, "the float64 reference") for each in zip(kernel.results, results, exact, strict=True)]
        for tensor, *after in zip(kernel.written, caches, exact_caches, strict=True):
            pairs.append(_stored_rows(tensor, np.asarray(arguments[kernel.arguments.index(tensor)]), *after))
        return _compare(subject, pairs)
    if given.expect:
        named = zip(kernel.results, results, expected, map(str, given.expect), strict=True)
        return _compare(subject, [_Pair(*each) for each in named])
    return 0


def _guard(given: argparse.Namespace) -> Guard:
    guard = Guard(argument_files.files_read([*options.files_read(given), *(given.expect or ())], given.bindings))
    places = [os.path.realpath(path) for path in given.output or ()]
    for path, place in zip(given.output or (), places, strict=True):
        guard.check(path, npy_files.RESULT)
        if places.count(place) > 1:
            raise ArgumentError(f"-o names {path} twice; give each result a file of its own")
    return guard


def _with_own_caches(kernel: Kernel, arguments: Sequence[Argument]) -> tuple[list[Argument], list[Array]]:
    """Copies each argument that the kernel writes, since a file must not change.

    Returns the arguments and the copies.
    """
    caches = {at: np.array(arguments[at]) for at in map(kernel.arguments.index, kernel.written)}
    return [caches.get(at, argument) for at, argument in enumerate(arguments)], list(caches.values())


def _open_bundle(given: argparse.Namespace) -> _Subject:
    bundle = open_bundle(given.source)
    manifest = bundle.manifest
    if given.check or given.device == "reference":
        raise ArgumentError(
            "a bundle has no reference. Save one with `wavesmith run FILE.ws --device reference ... -o y.npy`,"
            " and run the bundle on the same inputs with `--expect y.npy`"
        )
    if given.backend:
        raise ArgumentError("a bundle is compiled already, so --backend has no effect on it")
    options.check_bundle_target(given, bundle)
    options.refuse_plugins(given, given.source)
    device, place = _choose_device(given.device, manifest.platform, manifest.target)
    kernel = options.only_kernel(manifest.kernels, given)
    return _Subject(module_of(bundle, device), kernel, place, {}, None)


def _open_dump(given: argparse.Namespace) -> _Subject:
    from wavesmith import compiler
    from wavesmith.api.dumps import graph_of
    from wavesmith.api.reference import unrounded_of_graph
    from wavesmith.tools import sources

    if given.device == "reference":
        raise ArgumentError("the reference device takes a .ws file; --check compares a dump with its own reference")
    module = sources.read_dump(given)
    graph = graph_of(module)
    if given.check and graph is None:
        raise ArgumentError(
            f"{given.source} is lane IR without the attribute ws.reference, so nothing says what it should compute."
            " Save a result with `wavesmith run FILE.ws --device reference ... -o y.npy`, and give `--expect y.npy`"
        )
    bundle = compiler.build(module, given.backend or "llvm", all_texts=False).bundle
    device, place = _choose_device(given.device, bundle.manifest.platform, bundle.manifest.target)
    kernel = options.only_kernel(bundle.manifest.kernels, given)
    reference = functools.partial(unrounded_of_graph, graph, kernel) if graph else None
    return _Subject(module_of(bundle, device), kernel, place, graph.formats if graph else {}, reference)


def _open_source(given: argparse.Namespace) -> _Subject:
    from wavesmith import targets
    from wavesmith.api.modules import module_of_program

    program = options.load_program(given)
    if given.device == "reference":
        device, place = "reference", "the reference evaluator"
    else:
        target = targets.load(options.required_target(given))
        device, place = _choose_device(given.device, target.platform, target.processor)
    module = module_of_program(program, given.target, device, given.backend or "llvm", options.for_compiler(given))
    kernel = options.only_kernel([module.kernels[name].signature for name in program.kernels], given)
    source = program.kernel(kernel.name)
    formats = {format.name: format for value in source.values if (format := value.type.format)}
    uses_at = functools.partial(ids.uses_in, program, source)
    if not given.check:
        return _Subject(module, kernel, place, formats, None, uses_at)
    from wavesmith.api.reference import ReferenceFunction

    return _Subject(module, kernel, place, formats, ReferenceFunction(program, source).unrounded, uses_at)


def _choose_device(wanted: str | None, platform: str, target: str) -> tuple[str, str]:
    """Returns the device to run on, and its description."""
    if wanted == "emulator":
        return wanted, f"the {target} emulator"
    try:
        return "gpu", str(find_gpu(platform, target))
    except DeviceError as error:
        if wanted == "gpu" or platform != "hip":
            advice = "" if platform == "hip" else "; the emulator runs AMD code only"
            raise DeviceError(f"no {target} GPU to run on: {error}{advice}") from None
        return "emulator", f"the {target} emulator, because {error}"


def _stored_rows(tensor: Tensor, before: Array, result: Array, reference: Array) -> _Pair:
    """Picks the rows of a cache that did or should change. The others would hide an error among them."""
    old = np.ascontiguousarray(before).view(np.uint8)
    rows = np.any([np.ascontiguousarray(each).view(np.uint8) != old for each in (result, reference)], axis=(0, -1))
    return _Pair(tensor, result[rows], reference[rows], f"the reference's '{tensor.name}'")


def _compare(subject: _Subject, pairs: Sequence[_Pair]) -> int:
    """Compares results with their references, and returns the exit status. Some may be empty, but not all."""
    kernel = subject.kernel
    bound = kernel.error_bound or accuracy.bound_for(tensor.type for tensor in kernel.tensors)
    verdicts = []
    for tensor, result, reference, name in pairs:
        if not tensor.parts and (
            reference.shape != result.shape or not (reference.dtype == result.dtype or npy_files.is_float(reference))
        ):
            found = f"{reference.dtype} {list(reference.shape)}"
            raise ArgumentError(f"{name} holds {found}, and the result is {result.dtype} {list(result.shape)}")
        result, reference = (_values(array, tensor, subject) for array in (result, reference))
        if reference.size == 0:
            print(f"nothing to compare with {name}: {'no row changes' if tensor in kernel.written else 'it is empty'}")
            continue
        # A mask is -inf on purpose. Where both have that, they agree.
        if (is_masked := (result == -np.inf) & (reference == -np.inf)).any():
            result, reference = result[~is_masked], reference[~is_masked]
        error = accuracy.relative_error(result, reference)
        if tensor in kernel.results and tensor.type != "i32" and not (reference.any() or error or is_masked.any()):
            verdicts.append(False)
            print(f"nothing to compare with {name}: it is all zeros; give other arguments. {_verdict(False)}")
        else:
            verdicts.append(error <= bound)
            print(f"error against {name}: {error:.2e} (bound {bound:.0e}) {_verdict(error <= bound)}")
    if not verdicts:
        print(f"the check compared nothing. {_verdict(False)}")
    return 0 if verdicts and all(verdicts) else 1


def _verdict(passed: bool) -> str:
    return terminal.styled("ok", "green") if passed else terminal.styled("FAILED", "red")


def _values(array: Array, tensor: Tensor, subject: _Subject) -> Array:
    if tensor.format is None or (not tensor.parts and array.size == 0):
        return array
    format = random_inputs.format_of(tensor, subject.formats)
    from wavesmith.api.codec import dequantize

    return dequantize(array, format)


def _note(text: str) -> None:
    print(f"note: {text}", file=sys.stderr)
