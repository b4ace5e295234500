"""Simulates the launches of a compiled variant at the sizes of one call, without making the call's arrays."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from wavesmith import targets
from wavesmith.api.hardware import hardware_for
from wavesmith.emulator.program import load_program
from wavesmith.errors import ArgumentError
from wavesmith.runtime import signature
from wavesmith.runtime.bundle import Bundle
from wavesmith.runtime.manifest import Kernel, Tensor
from wavesmith.runtime.plan import Plan, plan_call
from wavesmith.runtime.views import Array
from wavesmith.simulator import Simulation, simulate

# In a model's lossless weights, about one group in this many escapes, and a wave that meets one takes a branch.
_GROUPS_PER_ESCAPE = 700
_MOST_FILLED_BYTES = 1 << 28
_RANDOM_BYTES = 100_003


def simulate_call(
    bundle: Bundle,
    kernel: Kernel,
    sizes: Mapping[str, int],
    steering: Mapping[str, Array],
    *,
    timeline: int = 4000,
    warm: bool = False,
) -> dict[str, Simulation]:
    """By symbol, in the order of launch. Each launch is timed alone, from DRAM or, if `warm`, the last-level cache.

    `steering` has the values of the i32 arguments and scratch buffers, by name, as `steering_values` makes them.
    Every other array is dense and reads as zeros, but blocks are random where the code has a table to look them up in.
    `timeline` is how many instructions of each wave are kept.
    """
    require_simulated(bundle.manifest.target, bundle.manifest.platform)
    plan, card = plan_call(bundle, kernel, sizes), hardware_for(targets.of_bundle(bundle))
    texts = (bundle.files[f"{step.launch.symbol}.s"].decode() for step in plan.steps)
    has_table = any(load_program(text).assembly.constants.data for text in texts)
    memory, strides, notes = _memory(plan, sizes, steering, has_table)
    simulations = {}
    for step in plan.steps:
        launch, bound = step.launch, step.bind(strides)
        arguments = step.on_host(strides, memory)
        assembly, lds = bundle.files[f"{launch.symbol}.s"].decode(), launch.dynamic_lds_bytes
        found = simulate(
            assembly,
            launch.symbol,
            step.grid,
            launch.block,
            arguments,
            lds,
            timeline=timeline,
            warm=warm,
            hardware=card,
        )
        own = [notes[each] for each in bound if isinstance(each, str) and each in notes]
        simulations[launch.symbol] = replace(found, notes=(*found.notes, *own))
    return simulations


def require_simulated(target: str, platform: str) -> None:
    if platform != "hip":
        raise ArgumentError(f"the simulator times AMD code only; time {target} on a GPU, with `wavesmith bench`")


def _memory(
    plan: Plan, sizes: Mapping[str, int], steering: Mapping[str, Array], has_table: bool
) -> tuple[dict[str, Array], dict[str, tuple[int, ...]], dict[str, str]]:
    """The bytes of each buffer, the strides of each array, and a note for each that is not as in a model."""
    kernel, storages = plan.kernel, dict[str, signature.Storage]()
    for tensor in kernel.tensors:
        own = signature.part_storages(tensor, sizes).values() if tensor.parts else [signature.storage_of(tensor, sizes)]
        storages |= zip(tensor.arrays, own, strict=True)
    memory = {name: _repeated(0, extent.stop - extent.start) for name, extent in plan.scratch.items()}
    memory |= {name: steering[name].reshape(-1).view(np.uint8) for name in plan.scratch if name in steering}
    strides, notes = {}, {}
    for (name, storage), needs in zip(storages.items(), plan.needs, strict=True):
        strides[name] = needs.tightest_strides(storage.shape, storage.itemsize)
        memory[name] = _repeated(0, strides[name][0] * storage.shape[0])
        if name in steering:
            memory[name] = np.zeros(memory[name].size, np.uint8)
            np.ndarray(storage.shape, np.int32, memory[name], strides=strides[name])[...] = steering[name]
    for tensor in kernel.arguments:
        for name in tensor.arrays if has_table and tensor.format else ():
            memory[name] = _random(memory[name].size)
            if memory[name].size > _MOST_FILLED_BYTES:
                notes[name] = f"'{tensor.name}' is too large to make up, so its lookups meet no bank conflicts"
        if tensor.parts and (side := tensor.parts.side):
            name = f"{tensor.name}.{side.marks.part}"
            memory[name] = _with_escapes(tensor, memory[name].size)
            if memory[name].size > _MOST_FILLED_BYTES:
                notes[name] = f"'{tensor.name}' is too large to make up, so none of its groups escapes"
    return memory, strides, notes


def _repeated(byte: int, size: int) -> Array:
    return np.broadcast_to(np.uint8(byte), (size,))


def _random(size: int) -> Array:
    """Weights that index a table. Zeros would all read one entry, and so hide the bank conflicts."""
    if size > _MOST_FILLED_BYTES:
        return _repeated(0, size)
    return np.resize(np.random.default_rng(0).integers(0, 256, _RANDOM_BYTES, np.uint8), size)


def _with_escapes(tensor: Tensor, size: int) -> Array:
    """The part that marks escapes. Zeros may be that mark, and would then send every group down the slow path."""
    format = tensor.parts
    assert format is not None and format.side is not None
    side, byte = format.side, (format.side.mark + 1) & 0xFF
    if size > _MOST_FILLED_BYTES:
        return _repeated(byte, size)
    stored, rng = np.full(size, byte, np.uint8), np.random.default_rng(0)
    marks, groups = format.numbers(side.marks, stored), len(side.marks.places)
    count = math.floor(len(marks) * groups / _GROUPS_PER_ESCAPE)
    blocks, escaped = rng.integers(len(marks), size=count), rng.integers(groups, size=count)
    marks[blocks, side.marks.places[escaped]] = side.mark
    if side.indices.part == side.marks.part:
        format.numbers(side.indices, stored)[blocks, side.indices.places[escaped]] = 0
    return stored
