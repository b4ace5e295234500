"""Gathers a run's arguments from the files that the command line names, and makes up the others."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from wavesmith.errors import ArgumentError
from wavesmith.runtime import scalars, signature
from wavesmith.runtime.function import are_same_types
from wavesmith.runtime.manifest import IdUse, Kernel
from wavesmith.runtime.views import Argument, Array, view_of
from wavesmith.tools import ids
from wavesmith.tools.argument_files import Reader
from wavesmith.tools.bindings import Bindings
from wavesmith.tools.random_inputs import random_argument

if TYPE_CHECKING:
    from wavesmith.formats.format import Format


@dataclass(frozen=True)
class Call:
    arguments: list[Argument]
    dims: dict[str, int]
    """The dimensions that are open at run time."""
    idle: str | None
    """Why an op has nothing to do for these ids, or None if every op has work."""


def gather(
    kernel: Kernel,
    bindings: Bindings,
    formats: Mapping[str, Format],
    seed: int,
    note: Callable[[str], None],
    uses_at: Callable[[Mapping[str, int]], Sequence[IdUse]] | None = None,
) -> Call:
    """`note` is called for each conversion. For a source, `uses_at` gives what a bundle's kernel has in `id_uses`."""
    arguments = {argument.name: argument for argument in kernel.arguments}
    numbers, bindings = given_scalars(kernel, bindings)
    bindings.check_names([*kernel.dims, *kernel.fixed_dims], arguments)
    reader = Reader(formats, note)
    arrays = {name: reader.read(place, arguments[name]) for name, place in bindings.files.items()}
    given = [arguments[name] for name in arrays]
    reader.require_companions(signature.flattened(given, list(arrays.values())))
    views = [view_of(array, "an argument") for array in signature.flattened(given, list(arrays.values()))]
    dims = signature.bind_dims(given, views, open_sizes(kernel, bindings))
    dims = completed(kernel, dims)
    uses = uses_at(dims) if uses_at else kernel.id_uses
    arrays |= numbers
    for name, argument in arguments.items():
        if name not in arrays:
            # Seeded by name, so that giving one argument a file changes no other.
            rng = np.random.default_rng([seed, zlib.crc32(name.encode())])
            arrays[name] = random_argument(argument, dims, formats, rng, uses)
    idle = ids.reaching_nothing(uses, {use.argument: np.asarray(arrays[use.argument]) for use in uses}, dims)
    return Call([arrays[name] for name in arguments], dims, idle)


def given_scalars(kernel: Kernel, bindings: Bindings) -> tuple[dict[str, Array], Bindings]:
    """Returns the scalars that have a value, and the bindings without them and without the kernel's own types."""
    for name, type in kernel.fixed_types.items():
        if not are_same_types([bindings.files.get(name, type)], [type]):
            raise ArgumentError(f"{kernel.name} was compiled for {name} = {type}, not {bindings.files[name]}")
    values, found = {**bindings.sizes, **bindings.files}, {}
    for each in (each for each in kernel.scalars.values() if each.name in values):
        try:
            found[each.name] = scalars.array_of(each, (int if each.type == "i32" else float)(str(values[each.name])))
        except ValueError:
            example = "3" if each.type == "i32" else "0.5"
            raise ArgumentError(
                f"'{each.name}' is a scalar {each}; give a number, as in {each.name}={example}"
            ) from None
    return found, bindings.without([*found, *kernel.fixed_types])


def open_sizes(kernel: Kernel, bindings: Bindings) -> dict[str, int]:
    """Returns the sizes given for run-time dimensions. A size given for a compiled one must match it."""
    sizes = bindings.exact_sizes()
    for name, fixed in kernel.fixed_dims.items():
        if sizes.pop(name, fixed) != fixed:
            raise ArgumentError(f"{kernel.name} was compiled for {name} = {fixed}, not {bindings.sizes[name]}")
    return sizes


def completed(kernel: Kernel, known: Mapping[str, int]) -> dict[str, int]:
    """Returns every run-time dimension. One that is not known must have been compiled for a single value."""
    guards = kernel.variants[0].guards if len(kernel.variants) == 1 else ()
    dims = {guard.dims[0]: guard.min for guard in guards if len(guard.dims) == 1 and guard.min == guard.max}
    dims |= known
    if unknown := [name for name in kernel.dims if name not in dims]:
        example = " ".join(f"{name}=256" for name in unknown)
        raise ArgumentError(f"running {kernel.name} needs a value for {', '.join(unknown)}; add for example {example}")
    return {name: dims[name] for name in kernel.dims}
