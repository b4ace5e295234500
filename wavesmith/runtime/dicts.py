"""Arguments in a format made of several tensors, which come as dicts of arrays."""

from __future__ import annotations

import weakref
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from wavesmith.errors import ArgumentError, suggestion
from wavesmith.runtime import contents
from wavesmith.runtime.parts import COLUMNS, OFFSET, ROWS, GroupIndex, PartsFormat, SideTable
from wavesmith.runtime.views import View, is_on_gpu, is_torch, view_of

# Reading a tensor from a GPU waits for it, so each is read only once.
_CHECKED_ON_GPU: weakref.WeakValueDictionary[tuple[int, int, int], Any] = weakref.WeakValueDictionary()


def arrays_of(value: Any, format: PartsFormat, type: str, label: str) -> list[Any]:
    """Returns the array of each part, in order. `type` is the format's name, and `label` the argument's."""
    if format.is_one_array and not isinstance(value, Mapping):
        return [value]
    given, experts = _in_order(value, format, type, label)
    arrays = dict(given)
    for part in format.parts:
        # Checkpoints store a whole tensor's scale with no axes of its own.
        if getattr(arrays[part.name], "shape", None) == experts:
            arrays[part.name] = arrays[part.name].reshape(*experts, 1)

    def own_shape() -> tuple[int, ...]:
        return element_shape(format, [view_of(array, f"{label}.{name}") for name, array in arrays.items()], type, label)

    if (index := format.group_index) and value.get(index.name) is not None:
        _check_groups(value[index.name], index, (*experts, own_shape()[-1]), type, label)
    if format.has_checked_values and contents.need_check(type, given):
        own_shape()
        contents.check(format, given, type, label)
    return list(arrays.values())


def checked_shape(value: Any, format: PartsFormat, type: str, label: str) -> tuple[int, ...]:
    """Makes all the checks that a call does, and returns the weights' shape in elements."""
    return element_shape(format, [view_of(each, label) for each in arrays_of(value, format, type, label)], type, label)


def shape_from(views: Mapping[str, View], format: PartsFormat, type: str, label: str) -> tuple[int, ...]:
    """Returns the weights' shape in elements, from the views of a dict whose arrays have not been read."""
    ordered, experts = _in_order(views, format, type, label)
    whole = (view._replace(shape=(*experts, 1)) if view.shape == experts else view for view in ordered.values())
    return element_shape(format, list(whole), type, label)


def _in_order(value: Any, format: PartsFormat, type: str, label: str) -> tuple[dict[str, Any], tuple[int, ...]]:
    """Returns the entries that a kernel takes, in order, and the count of experts if there are several."""
    is_dict, index = isinstance(value, Mapping), format.group_index
    experts = _experts(format, [getattr(value.get(part.name), "shape", ()) for part in format.parts]) if is_dict else ()
    names = list(format.arrays(stacked=bool(experts)))
    takes = f"'{label}' is {type}, which takes a dict with {', '.join(names)}"
    if not is_dict:
        raise ArgumentError(f"{takes}, not {value.__class__.__name__}")
    known = [*names, index.name] if index else names
    for key in value:
        if key not in known:
            raise ArgumentError(f"{takes}; it has no use for {key!r}{suggestion(str(key), known)}")
    if missing := [name for name in names if name not in value]:
        raise ArgumentError(f"{takes}; this one lacks {', '.join(missing)}")
    return {name: value[name] for name in names}, experts


def _experts(format: PartsFormat, shapes: Sequence[Sequence[int]]) -> tuple[int, ...]:
    """Returns the size of the first axis, if the tensors of several experts are stacked along it."""
    part, _ = format.telling(ROWS)
    shape = shapes[format.parts.index(part)]
    return (shape[0],) if len(shape) == len(part.axes) + 1 else ()


def element_shape(format: PartsFormat, views: Sequence[View], type: str, label: str) -> tuple[int, ...]:
    """Returns the N and K, or the E, N and K, on which the views of all the parts agree."""
    experts = _experts(format, [view.shape for view in views])
    by_part = dict(zip(format.parts, views, strict=False))
    for part, view in by_part.items():
        declared = f"'{label}.{part.name}' is {part}"
        if view.dtype not in part.entry.dtypes:
            dtypes = " or ".join(part.entry.dtypes)
            raise ArgumentError(f"{declared}, so it must be an array of {dtypes}, not of {view.dtype}")
        if len(view.shape) != len(experts) + len(part.axes):
            raise ArgumentError(f"{declared}, but its shape is {list(view.shape)}")
    sizes, origins = [], []
    for dim in (ROWS, COLUMNS):
        part, axis = format.telling(dim)
        shape = by_part[part].shape
        steps, excess = divmod(shape[len(experts) + part.axes.index(axis)], axis.entries)
        if excess:
            raise ArgumentError(
                f"'{label}.{part.name}' is {part}, so its shape of {list(shape)} is not a whole number of"
                f" {type} blocks of {format.block}; is it of another format?"
            )
        sizes.append(steps * axis.per)
        origins.append(f"{dim} = {sizes[-1]} (from {part.name})")
    n, k = sizes
    if n % format.rows:
        raise ArgumentError(f"'{label}' has {n:,} rows, and a block of {type} spans {format.rows}; is it cut short?")
    for part, view in by_part.items():
        if view.shape != (shape := (*experts, *part.shape(n, k))):
            raise ArgumentError(
                f"'{label}.{part.name}' is {part}, so with {' and '.join(origins)} its shape must be"
                f" {list(shape)}, not {list(view.shape)}; is it of another format or group size than {type}?"
            )
    if format.side:
        _check_side(format.side, views[len(format.parts) :], experts, label)
    return (*experts, n, k)


def _check_side(side: SideTable, views: Sequence[View], experts: tuple[int, ...], label: str) -> None:
    table, *offsets = views
    if table.dtype not in side.entry.dtypes or table.shape[1:] != (side.width,):
        wanted = f"{' or '.join(side.entry.dtypes)} [rows, {side.width}]"
        raise ArgumentError(f"'{label}.{side.name}' must be {wanted}, not {table.dtype} {list(table.shape)}")
    for view, count in zip(offsets, experts, strict=False):
        if view.dtype not in OFFSET.dtypes or view.shape != (count + 1,):
            raise ArgumentError(
                f"'{label}.{side.offsets}' must be int64 [{count + 1}] for {count} experts,"
                f" not {view.dtype} {list(view.shape)}"
            )


def _check_groups(value: Any, index: GroupIndex, shape: tuple[int, ...], type: str, label: str) -> None:
    name, key = f"{label}.{index.name}", (id(value), index.group, k := shape[-1])
    if key in _CHECKED_ON_GPU:
        return
    view = view_of(value, name)
    if not view.dtype.startswith(("int", "uint")) or view.shape not in (shape, (k,)):
        raise ArgumentError(f"'{name}' must be integers {list(shape)}, not {view.dtype} {list(view.shape)}")
    if is_on_gpu(value) and not is_torch(value):
        raise ArgumentError(f"'{name}' is checked on the host and no kernel reads it; pass it as a NumPy array")
    groups = np.asarray(value.tolist() if is_torch(value) else value)
    if (wrong := np.flatnonzero(groups != np.arange(k) // index.group)).size:
        column = wrong[0] % k
        raise ArgumentError(
            f"'{name}' puts column {column} in group {groups.flat[wrong[0]]}, but {type} has it in group"
            f" {column // index.group}: weights whose columns are reordered (act-order, desc_act) are not supported"
            " in this format; read_safetensors gives such a layer one that follows their order"
        )
    if is_on_gpu(value):
        _CHECKED_ON_GPU[key] = value
