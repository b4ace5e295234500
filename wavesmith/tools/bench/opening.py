"""Makes a case from the source, saved case or plain bundle that the command line names."""

from __future__ import annotations

import argparse
import functools
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

import wavesmith
from wavesmith.errors import ArgumentError, DeviceError
from wavesmith.runtime import signature
from wavesmith.runtime.bundle import Bundle
from wavesmith.runtime.gpu import gpus
from wavesmith.runtime.manifest import CODE_SUFFIXES, Kernel
from wavesmith.runtime.plan import plan_call
from wavesmith.runtime.views import Argument, Array
from wavesmith.targets.stored import open_bundle
from wavesmith.tools import ids, inputs, npy_files, options, random_inputs
from wavesmith.tools.bench import machine_info
from wavesmith.tools.bench.cases import DESCRIPTION_NAME, Case, code_hash, written_places
from wavesmith.tools.bench.records import Counted, Origin
from wavesmith.tools.bindings import Bindings

if TYPE_CHECKING:
    from wavesmith.api.reference import ReferenceFunction


def open_case(path: Path, given: argparse.Namespace, schedule: str | None = None) -> Case:
    """`schedule` takes the place of WAVESMITH_SCHEDULE."""
    own = argparse.Namespace(**vars(given) | {"source": path})
    if not path.is_dir():
        return _of_source(own, schedule)
    if schedule is not None:
        raise ArgumentError(f"{path} is compiled already, so its schedule cannot change; give the source")
    bundle = open_bundle(path)
    options.check_bundle_target(own, bundle)
    options.refuse_plugins(own, own.source)
    kernel = options.only_kernel(bundle.manifest.kernels, own)
    return _of_saved(bundle, own) if DESCRIPTION_NAME in bundle.files else _of_bundle(bundle, kernel, own)


def note(text: str) -> None:
    print(f"note: {text}", file=sys.stderr)


def _of_saved(bundle: Bundle, given: argparse.Namespace) -> Case:
    case, bindings = Case.saved_in(bundle, given.source), Bindings.parse(given.bindings)
    if bindings.files or given.expect:
        complaint = f"{given.source} has its own arguments and expected results, so it takes no files"
        if not given.against:
            raise ArgumentError(complaint)
        note(complaint)
    saved = {**case.dims, **case.kernel.fixed_dims}
    bindings.check_names(saved)
    for name, size in bindings.exact_sizes().items():
        if size != saved[name]:
            raise ArgumentError(f"{given.source} was saved for {name} = {saved[name]}, not {size}")
    return case


def _of_bundle(bundle: Bundle, kernel: Kernel, given: argparse.Namespace) -> Case:
    bindings, expected = Bindings.parse(given.bindings), [npy_files.read(path) for path in given.expect or ()]
    if not given.unchecked and len(expected) != len(kernel.results):
        raise ArgumentError(
            f"{given.source} has no reference to check its {len(kernel.results)} result(s) with. Make the folder with"
            " `wavesmith bench FILE.ws ... --save DIR`, or give --expect Y.npy for each result, or --unchecked"
        )
    numbers, sizes = inputs.given_scalars(kernel, bindings)
    if given.unchecked and not sizes.files:
        # Blocks of any bytes need no declaration.
        sizes.check_names([*kernel.dims, *kernel.fixed_dims])
        dims, rng = inputs.completed(kernel, inputs.open_sizes(kernel, sizes)), np.random.default_rng(given.seed)
        drawn = {each.name: random_inputs.random_bits(each, dims, rng, kernel.id_uses) for each in kernel.arguments}
        arguments = list({**drawn, **numbers}.values())
    else:
        arguments, dims = _worth_checking(inputs.gather(kernel, bindings, {}, given.seed, note), given)
    _inspect(kernel, dims, bindings)
    origin = Origin(str(given.source), code_hash(plan_call(bundle, kernel, dims)))
    arrays = signature.flattened(kernel.arguments, arguments)
    return Case(str(given.source), bundle, kernel, dims, arrays, expected, origin)


def _of_source(given: argparse.Namespace, schedule: str | None) -> Case:
    from wavesmith import compiler, targets
    from wavesmith.api.reference import ReferenceFunction
    from wavesmith.api.signatures import signature_of
    from wavesmith.api.variants import schedule_override
    from wavesmith.targets import toolchain
    from wavesmith.tools.roofline import cards, kernels

    if given.source.suffix == ".mlir":
        raise ArgumentError(f"compile the dump first: `wavesmith compile {given.source} -o DIR`, and time DIR")
    program, bindings = options.load_program(given), Bindings.parse(given.bindings)
    declared = options.only_kernel([signature_of(kernel) for kernel in program.kernels.values()], given)
    source, target = program.kernel(declared.name), targets.load(given.target or chip_at_hand(given)).name
    formats = {format.name: format for value in source.values if (format := value.type.format)}
    uses_at = functools.partial(ids.uses_in, program, source)
    arguments, sizes = _worth_checking(inputs.gather(declared, bindings, formats, given.seed, note, uses_at), given)
    _inspect(declared, sizes, bindings)

    override, backend = schedule_override() if schedule is None else schedule, given.backend or "llvm"
    chosen = options.for_compiler(given)
    graph = compiler.graph(program, declared.name, target, sizes, override=override, whole_variant=True, options=chosen)
    dims = {name: size for name, size in sizes.items() if name in source.runtime_dims}
    (variant,), own_cards = kernels.planned_variants(graph), [c for c in cards.all_cards() if c.target == target]
    total = kernels.of_variant(variant, cards.typical(target), dims).total
    least = {card.name: kernels.of_variant(variant, card, dims).sharing_lines.seconds for card in own_cards}
    build = compiler.build(graph, backend)
    (kernel,) = build.bundle.manifest.kernels
    origin = Origin(
        source=str(given.source),
        code_sha256=code_hash(plan_call(build.bundle, kernel, dims)),
        commit=machine_info.commit_of(given.source),
        compiler=_with_commit(f"wavesmith {wavesmith.__version__}", machine_info.commit_of(Path(wavesmith.__file__))),
        toolchain=toolchain.version(),
        backend=backend,
        schedule={
            launch: {each.prefix + field: value for each in decisions for field, value in each.choice.items()}
            for launch, decisions in build.decisions.items()
        },
    )
    expected = [] if given.unchecked else _expected(ReferenceFunction(program, source), sizes, arguments)
    name = str(given.source) + (f" [{override}]" if override else "")
    # Random ids and lengths do other work than the roofline counts.
    counted = (
        None if _random_ids(kernel, bindings) else Counted(round(total.stored_bytes), round(total.operations), least)
    )
    arrays = signature.flattened(kernel.arguments, arguments)
    return Case(name, build.bundle, kernel, dims, arrays, expected, origin, counted)


def _worth_checking(call: inputs.Call, given: argparse.Namespace) -> tuple[list[Argument], dict[str, int]]:
    if call.idle and not given.unchecked:
        raise ArgumentError(f"the check would compare nothing: {call.idle}")
    return call.arguments, call.dims


def _with_commit(version: str, commit: str | None) -> str:
    return f"{version} at {commit}" if commit else version


def _expected(reference: ReferenceFunction, sizes: Mapping[str, int], arguments: Sequence[Argument]) -> list[Array]:
    """f32 rounds a hundred times finer than the tightest bound, and halves a saved case."""
    kernel = reference.signature
    arrays, written = signature.flattened(kernel.arguments, arguments), written_places(kernel)
    arrays = [array.copy() if place in written else array for place, array in enumerate(arrays)]
    results = reference.unrounded(sizes, signature.grouped(kernel.arguments, arrays))
    with np.errstate(over="ignore"):
        narrowed = [each.astype(np.float32) if each.dtype.kind == "f" else each for each in results]
    return narrowed + [arrays[place] for place in written]


def chip_at_hand(given: argparse.Namespace) -> str:
    from wavesmith import targets

    for platform in CODE_SUFFIXES:
        try:
            if chips := [gpu.chip for gpu in gpus(platform) if gpu.chip in targets.names()]:
                return chips[0]
        except DeviceError:
            continue
    raise ArgumentError(f"no supported GPU was found, so name the chip: --target {' | '.join(targets.names())}")


def _inspect(kernel: Kernel, dims: Mapping[str, int], bindings: Bindings) -> None:
    if signature.is_empty_call(kernel, dims):
        raise ArgumentError(f"{kernel.name} has empty results at these sizes, so there is nothing to time")
    for name in _random_ids(kernel, bindings):
        note(f"'{name}' is random, and its values decide how much work is done; give real ones as {name}=FILE.npy")


def _random_ids(kernel: Kernel, bindings: Bindings) -> list[str]:
    return [
        each.name for each in kernel.arguments if each.type == "i32" and each.shape and each.name not in bindings.files
    ]
