"""Calls on NumPy arrays: each is used where it is if the code allows, and copied if not."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.lib.stride_tricks import as_strided

from wavesmith.errors import ArgumentError
from wavesmith.runtime.layout import Needs
from wavesmith.runtime.manifest import SCRATCH_ALIGNMENT
from wavesmith.runtime.plan import LaunchReport, Plan
from wavesmith.runtime.scalars import stored_bits
from wavesmith.runtime.views import Array, view_of

# Bytes of all ones are a NaN in every float type, so whatever a kernel fails to write shows.
POISON = 0xFF


@dataclass(frozen=True)
class HostCall:
    """A call on the host's arrays. `memory` has exactly the bytes from each tensor's first element to its last."""

    plan: Plan
    memory: Mapping[str, Array]
    strides: Mapping[str, tuple[int, ...]]
    scratch: Array

    @property
    def scalar_bits(self) -> dict[str, int]:
        return {each.name: stored_bits(self.memory[each.name]) for each in self.plan.kernel.scalars.values()}


class HostDevice(Protocol):
    def run(self, call: HostCall) -> list[LaunchReport]:
        """Runs the launches to their end, leaving what they write in the call's memory."""


def run_on_host(
    device: HostDevice, plan: Plan, arguments: Sequence[Array], results: Sequence[Array], scratch: Array | None
) -> list[LaunchReport]:
    kernel = plan.kernel
    arrays = dict(zip(kernel.arrays, [*arguments, *results], strict=True))
    written = kernel.written_arrays
    placed, memory, strides = {}, {}, {}
    for (name, array), needs in zip(arrays.items(), plan.needs, strict=True):
        # A GPU copies back whole spans, so of two that are interleaved the second would undo the first.
        is_mixed = name in written and any(np.may_share_memory(array, arrays[each]) for each in {*written} - {name})
        is_usable = not is_mixed and needs.misfit(view_of(array, name)) is None
        placed[name] = array if is_usable else _copy(name, array, needs)
        view = view_of(placed[name], name)
        memory[name] = as_strided(placed[name].view(np.uint8), (view.span,), (1,))
        strides[name] = needs.kernel_strides(view)
    if scratch is None or view_of(scratch, "scratch").address % SCRATCH_ALIGNMENT:
        scratch = aligned_bytes(plan.scratch_bytes)
    scratch = scratch[: plan.scratch_bytes]
    for fresh in (*(placed[name] for name in kernel.result_arrays), scratch):
        fresh.view(np.uint8).fill(POISON)

    reports = device.run(HostCall(plan, memory, strides, scratch))
    for name in written:
        if placed[name] is not arrays[name]:
            arrays[name][...] = placed[name]
    return reports


def aligned_bytes(size: int) -> Array:
    """Allocates bytes that are uninitialised, and aligned as a GPU's allocations are."""
    try:
        padded = np.empty(size + SCRATCH_ALIGNMENT, np.uint8)
    except (MemoryError, ValueError):
        raise ArgumentError(f"this call needs an array of {size:,} bytes, which does not fit in memory") from None
    start = -padded.ctypes.data % SCRATCH_ALIGNMENT
    return padded[start : start + size]


def _copy(name: str, array: Array, needs: Needs) -> Array:
    strides = needs.tightest_strides(array.shape, array.itemsize)
    copy = np.ndarray(array.shape, array.dtype, aligned_bytes(strides[0] * array.shape[0]), strides=strides)
    if misfit := needs.misfit(view_of(copy, name)):
        raise ArgumentError(f"'{name}' {misfit}")
    copy[...] = array
    return copy
