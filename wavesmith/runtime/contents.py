"""Checks the stored values that a kernel relies on: bounded ones, and the indices into a side table."""

from __future__ import annotations

import sys
import weakref
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from wavesmith.errors import ArgumentError
from wavesmith.runtime.parts import PartsFormat, SideTable
from wavesmith.runtime.views import Array, is_on_gpu, is_torch, view_of

_SLAB_BLOCKS = 1 << 12
_USUAL_ESCAPES = 1 / 700
# Reading tensors from a GPU waits for them, so those are read once, and again only when they have changed.
_SOUND: dict[Hashable, list[Any]] = {}


def need_check(type: str, arrays: Mapping[str, Any]) -> bool:
    """Whether the arrays' values are yet to be checked. Tensors that torch only traces have none."""
    if any(is_torch(each) and each.untyped_storage().device.type == "meta" for each in arrays.values()):
        return False
    return not all(map(is_on_gpu, arrays.values())) or _key(type, arrays) not in _SOUND


def trust(type: str, arrays: Mapping[str, Any]) -> None:
    """Notes that tensors on a GPU are sound, for as long as their memory lives and is not written."""
    if all(map(is_on_gpu, arrays.values())):
        key = _key(type, arrays)
        owners = (each.untyped_storage() if is_torch(each) else each for each in arrays.values())
        _SOUND[key] = [weakref.ref(owner, lambda _: _SOUND.pop(key, None)) for owner in owners]


def _key(type: str, arrays: Mapping[str, Any]) -> Hashable:
    return type, *map(_state, arrays.values())


def _state(array: Any) -> Hashable:
    if not is_torch(array):
        return view_of(array, "an argument")
    return array.data_ptr(), array.shape, 0 if array.is_inference() else array._version


def check(format: PartsFormat, arrays: Mapping[str, Any], type: str, label: str) -> None:
    """Raises ArgumentError for a stored value out of range. The types and shapes must have been checked."""
    for part in format.parts:
        if part.most is not None:
            values = _on_host(arrays[part.name], label).view(f"<u{part.entry.size}")
            if values.size and values.max() > part.most:
                raise ArgumentError(f"'{label}.{part.name}' holds {values.max()}; {type} allows up to {part.most}")
    if side := format.side:
        _check_indices(format, side, arrays, label)
    if format.column_order:
        order, inverse = np.moveaxis(_on_host(arrays[format.column_order], label).view(np.uint32), -2, 0)
        k = order.shape[-1]
        if order.max(initial=0) >= max(k, 1) or (np.take_along_axis(inverse, order, -1) != np.arange(k)).any():
            raise ArgumentError(f"'{label}.{format.column_order}' must be an order of the columns, and its inverse")
    trust(type, arrays)


def with_inverse(order: Array) -> Array:
    """Makes the tensor of a format's `column_order` from the column that each stored one is."""
    return np.stack([order, np.argsort(order)]).astype(np.int32)


def _check_indices(format: PartsFormat, side: SideTable, arrays: Mapping[str, Any], label: str) -> None:
    rows = arrays[side.name].shape[0]
    starts = _on_host(arrays[side.offsets], label) if side.offsets in arrays else np.array([0, rows])
    counts = np.diff(starts)
    if starts[0] != 0 or (counts < 0).any() or starts.max() > rows:
        raise ArgumentError(
            f"'{label}.{side.offsets}' must rise from 0 to at most the {rows:,} rows of '{label}.{side.name}',"
            f" but it is {np.array2string(starts, threshold=12, separator=', ')}"
        )
    stored = {name: _on_host(arrays[name], label) for name in {side.marks.part, side.indices.part}}
    marks, indices = (format.numbers(numbers, stored[numbers.part]) for numbers in (side.marks, side.indices))
    for first in range(0, len(marks), _SLAB_BLOCKS):
        blocks, groups = np.nonzero(marks[first : first + _SLAB_BLOCKS].take(side.marks.places, axis=1) == side.mark)
        experts, inside = np.divmod(first + blocks, len(marks) // len(counts))
        found = indices[first + blocks, side.indices.places[groups]]
        for at in np.flatnonzero(found >= counts[experts])[:1]:
            whose = f" for expert {experts[at]}" * (side.offsets in arrays)
            raise ArgumentError(
                f"block {inside[at]:,} of '{label}.{side.indices.part}' escapes to row {found[at]:,} of"
                f" '{label}.{side.name}', which has {counts[experts[at]]:,}{whose}; are they damaged or cut short?"
            )


def make_sound(format: PartsFormat, arrays: dict[str, Array], rng: np.random.Generator) -> None:
    """Brings random arrays into range. One group in 700 escapes, as in a model, each to its matrix's one row."""
    for part in format.parts:
        if part.most is not None:
            bits = arrays[part.name].view(f"<u{part.entry.size}")
            np.minimum(bits, part.most, out=bits)
    if name := format.column_order:
        for matrix in np.ndindex(arrays[name].shape[:-2]):
            arrays[name][matrix] = with_inverse(rng.permutation(arrays[name].shape[-1]))
    if side := format.side:
        marks, indices = (format.numbers(numbers, arrays[numbers.part]) for numbers in (side.marks, side.indices))
        count = round(len(marks) * len(side.marks.offsets) * _USUAL_ESCAPES)
        marks[rng.integers(max(len(marks), 1), size=count), rng.choice(side.marks.places, count)] = side.mark
        blocks, groups = np.nonzero(marks[:, side.marks.places] == side.mark)
        indices[blocks, side.indices.places[groups]] = 0
        if side.offsets in arrays:
            arrays[side.offsets] = np.arange(len(arrays[side.offsets]), dtype=np.int64)
        rows = len(arrays[side.offsets]) - 1 if side.offsets in arrays else 1
        arrays[side.name] = np.zeros((rows, side.width), arrays[side.name].dtype)


def count_escapes(format: PartsFormat, side: SideTable, arrays: Mapping[str, Any], label: str) -> int:
    if side.offsets in arrays:
        return int(_on_host(arrays[side.offsets], label)[-1])
    marks = format.numbers(side.marks, _on_host(arrays[side.marks.part], label))
    return int(np.count_nonzero(marks.take(side.marks.places, axis=1) == side.mark))


def is_capturing(array: Any) -> bool:
    return is_torch(array) and array.is_cuda and sys.modules["torch"].cuda.is_current_stream_capturing()


def _on_host(array: Any, label: str) -> Array:
    if is_torch(array):
        if is_capturing(array):
            raise ArgumentError(f"'{label}' is checked at its first call, which a graph cannot hold; call once before")
        return np.ascontiguousarray(array.detach().cpu().numpy())
    if not is_on_gpu(array):
        return np.ascontiguousarray(array)
    for method in (name for name in ("get", "copy_to_host", "__array__") if hasattr(array, name)):
        return np.ascontiguousarray(getattr(array, method)())
    raise ArgumentError(f"'{label}' must be checked on the host, which takes arrays of torch, CuPy, Numba or JAX")
