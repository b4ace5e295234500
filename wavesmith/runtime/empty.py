"""Calls in which some dimension is 0: the launches that then have nothing to do, and those that lack an input."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from wavesmith.errors import ArgumentError
from wavesmith.runtime.expression import dims_in
from wavesmith.runtime.manifest import Kernel, Variant


@dataclass(frozen=True)
class Extents:
    """The run-time dimensions of what one launch touches."""

    written: frozenset[str]
    """The dimensions that all its outputs have. If one is 0, the launch is left out."""
    read: frozenset[str]
    """The other dimensions. If one is 0, the launch would have to make something from nothing."""

    def has_work(self, kernel: Kernel, dims: Mapping[str, int]) -> bool:
        if any(dims[name] == 0 for name in self.written):
            return False
        require_sizes(kernel, {name: dims[name] for name in sorted(self.read)})
        return True


def launch_extents(kernel: Kernel, variant: Variant) -> list[Extents]:
    """Finds each launch's extents.

    A buffer is an output of the first launch that takes it; one with none only stores.
    """
    shapes = {name: tensor.shape for tensor in kernel.tensors for name in tensor.arrays}
    shapes |= {buffer.name: (buffer.size,) for buffer in variant.scratch}
    dims = {name: frozenset(dim for size in shape for dim in dims_in(size)) for name, shape in shapes.items()}
    unwritten, extents = {*kernel.result_arrays, *(buffer.name for buffer in variant.scratch)}, []
    for launch in variant.launches:
        taken = set(launch.arrays)
        outputs = [dims[name] for name in taken & unwritten]
        in_grid = frozenset(dim for size in launch.grid for dim in dims_in(size))
        written = frozenset.intersection(*outputs) if outputs else in_grid
        extents.append(Extents(written, frozenset(dim for name in taken for dim in dims[name]) - written))
        unwritten -= taken
    return extents


def require_sizes(kernel: Kernel, dims: Mapping[str, int]) -> None:
    for name, size in dims.items():
        if size == 0:
            raise ArgumentError(f"{name} is 0, so {kernel.name} has no input to make its result from")
