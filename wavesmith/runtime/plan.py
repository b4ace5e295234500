"""A kernel at given dimensions: the variant that serves them, with every expression evaluated and checked."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from wavesmith.errors import ArgumentError, FileError
from wavesmith.runtime.bundle import Bundle
from wavesmith.runtime.empty import launch_extents
from wavesmith.runtime.expression import evaluate
from wavesmith.runtime.layout import Needs
from wavesmith.runtime.manifest import (
    SCRATCH_ALIGNMENT,
    Kernel,
    Launch,
    Number,
    Pointer,
    Resources,
    Stride,
    TensorMap,
    Variant,
)
from wavesmith.runtime.scalars import stored_bits
from wavesmith.runtime.signature import check_bounds
from wavesmith.runtime.views import Array

if TYPE_CHECKING:
    from wavesmith.emulator import Counts

Grid = tuple[int, int, int]
MAX_I32 = 2**31 - 1
# This leaves room, since the last workgroup counts a little further than the last row.
MAX_ROWS = 2**31 - 2**16
MAX_GRID = (MAX_I32, 65535, 65535)


@dataclass(frozen=True)
class LaunchReport:
    """One launch of a call. Only the emulator gives `counts`."""

    launch: Launch
    grid: Grid
    resources: Resources | None
    counts: Counts | None = None


@dataclass(frozen=True)
class Step:
    """A launch with work to do.

    `parameters` holds buffer names, the strides and scalars to look up, i32 values, and tensor maps whose rows are
    counted.
    """

    launch: Launch
    grid: Grid
    parameters: tuple[str | Stride | Number | TensorMap | np.int32, ...]

    def bind(self, strides: Mapping[str, Sequence[int]]) -> list[str | Number | TensorMap | np.int32 | np.int64]:
        return [np.int64(strides[p.tensor][p.axis]) if isinstance(p, Stride) else p for p in self.parameters]

    def on_host(self, strides: Mapping[str, Sequence[int]], memory: Mapping[str, Array]) -> list[Any]:
        """Returns the parameters as the emulator takes them, given the bytes of each buffer and scalar."""

        def value(each: object) -> object:
            if isinstance(each, Number):
                return np.uint32(stored_bits(memory[each.argument]))
            return memory[each] if isinstance(each, str) else each

        return list(map(value, self.bind(strides)))


@dataclass(frozen=True)
class Plan:
    bundle: Bundle
    kernel: Kernel
    steps: tuple[Step, ...]
    needs: tuple[Needs, ...]
    """What the code assumes of each of the kernel's arrays."""
    scratch: Mapping[str, slice]
    scratch_bytes: int


def plan_call(bundle: Bundle, kernel: Kernel, dims: Mapping[str, int]) -> Plan:
    check_bounds(kernel, dims)
    variant = select_variant(kernel, dims)
    if variant is None:
        shape = ", ".join(f"{name} = {dims[name]}" for name in kernel.dims)
        served = "; ".join(map(str, kernel.variants))
        raise ArgumentError(f"{kernel.name} was not compiled for {shape}; it serves {served}")
    for tensor in kernel.tensors:
        leading = tensor.shape if tensor.type == "i32" else tensor.shape[:-1]
        if (rows := math.prod(evaluate(size, dims) for size in leading)) > MAX_ROWS:
            raise ArgumentError(
                f"'{tensor.name}' has {rows:,} rows, and code counts up to {MAX_ROWS:,}; split the call"
            )
    launches = zip(variant.launches, launch_extents(kernel, variant), strict=True)
    steps = [_step(launch, dims) for launch, extents in launches if extents.has_work(kernel, dims)]
    scratch_bytes = evaluate(variant.scratch_bytes, dims)
    scratch = {}
    for buffer in variant.scratch:
        offset = evaluate(buffer.offset, dims)
        scratch[buffer.name] = slice(offset, offset + evaluate(buffer.size, dims))
        if offset % SCRATCH_ALIGNMENT or scratch[buffer.name].stop > scratch_bytes:
            raise FileError(f"the manifest of {kernel.name} puts scratch buffer '{buffer.name}' out of place")
    needs = tuple(Needs.of(name, itemsize, variant) for name, itemsize in kernel.arrays.items())
    # A driver takes an empty grid for an error.
    return Plan(bundle, kernel, tuple(step for step in steps if 0 not in step.grid), needs, scratch, scratch_bytes)


def select_variant(kernel: Kernel, dims: Mapping[str, int]) -> Variant | None:
    return next((each for each in kernel.variants if all(guard.holds(dims) for guard in each.guards)), None)


def _step(launch: Launch, dims: Mapping[str, int]) -> Step:
    x, y, z = (evaluate(size, dims) for size in launch.grid)
    for axis, groups, lanes, limit in zip("xyz", (x, y, z), launch.block, MAX_GRID, strict=True):
        # HIP counts the lanes of each axis in 32 bits, as does our code.
        most = min(limit, (2**32 - 1) // lanes)
        if groups > most:
            raise ArgumentError(
                f"{launch.symbol} would need {groups:,} workgroups along {axis}, and a GPU takes {most:,};"
                " split the call"
            )
    parameters: list[str | Stride | Number | TensorMap | np.int32] = []
    for parameter in launch.parameters:
        if isinstance(parameter, Pointer):
            parameters.append(parameter.buffer)
        elif isinstance(parameter, Stride | Number):
            parameters.append(parameter)
        elif isinstance(parameter, TensorMap):
            parameters.append(parameter.at(dims))
        elif (value := evaluate(parameter.value, dims)) <= MAX_I32:
            parameters.append(np.int32(value))
        else:
            raise ArgumentError(f"{parameter.value} is {value:,}, and {launch.symbol} takes at most {MAX_I32:,}")
    return Step(launch, (x, y, z), tuple(parameters))
