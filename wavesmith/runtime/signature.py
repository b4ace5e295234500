"""Checks a call's arrays against a kernel's tensors, and binds the dimensions from their shapes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from wavesmith.errors import ArgumentError, suggestion
from wavesmith.runtime import dicts
from wavesmith.runtime.expression import Operation, dims_in, evaluate
from wavesmith.runtime.manifest import ELEMENT_BYTES, BlockFormat, Kernel, Tensor
from wavesmith.runtime.parts import Entry
from wavesmith.runtime.views import DTYPE_NAMES, View


class Storage(NamedTuple):
    """The array that holds a tensor. The last axis of a block format counts bytes."""

    dtype: str
    itemsize: int
    shape: tuple[int, ...]


def in_order(kernel: Kernel, positional: Sequence[Any], named: Mapping[str, Any]) -> Sequence[Any]:
    """Returns the values of a Python call, one for each argument."""
    if not named and len(positional) == len(kernel.arguments):
        return positional
    names = [argument.name for argument in kernel.arguments]
    usage = f"{kernel.name}({', '.join(names)})"
    if len(positional) > len(names):
        raise ArgumentError(f"{usage} takes {len(names)} arguments, not {len(positional)}")
    values = dict(zip(names, positional, strict=False))
    for name, value in named.items():
        if name not in names:
            raise ArgumentError(f"{usage} has no argument '{name}'{suggestion(name, names)}")
        if name in values:
            raise ArgumentError(f"{usage} was given '{name}' twice")
        values[name] = value
    missing = [f"'{name}'" for name in names if name not in values]
    if missing:
        raise ArgumentError(f"{usage} was not given {', '.join(missing)}")
    return [values[name] for name in names]


def flattened(arguments: Sequence[Tensor], values: Sequence[Any]) -> list[Any]:
    """Returns the values of the arguments, with each dict replaced by its arrays."""
    arrays = []
    for argument, value in zip(arguments, values, strict=True):
        arrays += dicts.arrays_of(value, argument.parts, argument.type, argument.name) if argument.parts else [value]
    return arrays


def grouped(arguments: Sequence[Tensor], arrays: Sequence[Any]) -> list[Any]:
    """Puts arrays back into a value for each argument, which undoes `flattened`."""
    rest = iter(arrays)
    return [{name: next(rest) for name in each.part_entries} if each.parts else next(rest) for each in arguments]


def outputs_in_order(kernel: Kernel, out: Any) -> Sequence[Any]:
    """Returns the value of `out=` as one array or None for each result. A result with parts has a dict instead."""
    if out is None:
        return [None] * len(kernel.results)
    outputs = out if isinstance(out, tuple | list) else [out]
    if len(outputs) != len(kernel.results):
        raise ArgumentError(f"'out' must hold {len(kernel.results)} array(s) for {kernel.name}, not {len(outputs)}")
    return outputs


def bind_dims(
    arguments: Sequence[Tensor], views: Sequence[View], given: Mapping[str, int] | None = None
) -> dict[str, int]:
    """Binds the arguments' named dimensions from their arrays. All must agree with each other and with `given`."""
    dims, computed = dict(given or {}), []
    origins = {name: f"{name}={size} was given" for name, size in dims.items()}
    for argument, own in zip(arguments, grouped(arguments, views), strict=True):
        shape: Sequence[int]
        if not argument.shape:
            continue
        if argument.parts:
            shape = dicts.element_shape(argument.parts, list(own.values()), argument.type, argument.name)
            if len(shape) != len(argument.shape):
                raise ArgumentError(
                    f"'{argument.name}' must be {argument}, but its tensors hold {list(shape)} elements"
                )
        else:
            shape = element_shape(argument, own, argument.name)
        for declared, size in zip(argument.shape, shape, strict=True):
            if isinstance(declared, str):
                origins.setdefault(declared, f"'{argument.name}' has {declared} = {size}")
                if dims.setdefault(declared, size) != size:
                    raise ArgumentError(f"'{argument.name}' has {declared} = {size}, but {origins[declared]}")
            elif isinstance(declared, Operation):
                computed.append((argument, shape, declared, size))
            elif declared != size:
                raise ArgumentError(f"'{argument.name}' must be {argument}, but its shape is {list(shape)} elements")
    for argument, shape, declared, size in computed:
        if dims_in(declared) <= dims.keys() and (expected := evaluate(declared, dims)) != size:
            raise ArgumentError(f"'{argument.name}' has the shape {list(shape)}, but {declared} is {expected}")
    return dims


def element_shape(tensor: Tensor, view: View, label: str) -> tuple[int, ...]:
    """Returns the view's shape in elements of the tensor's type."""
    # gguf.GGUFReader hands out bf16 as it does block formats: as rows of bytes.
    as_bytes = tensor.format is not None or (tensor.type == "bf16" and view.dtype == "uint8")
    dtype = "uint8" if as_bytes else DTYPE_NAMES[tensor.type]
    if view.dtype != dtype:
        raise ArgumentError(f"'{label}' is {tensor}, so it must be an array of {dtype}, not of {view.dtype}")
    if len(view.shape) != len(tensor.shape):
        raise ArgumentError(
            f"'{label}' is {tensor}, so it must have {len(tensor.shape)} axes, but its shape is {list(view.shape)}"
        )
    if not as_bytes:
        return view.shape
    block, block_bytes = (
        (tensor.format.block, tensor.format.block_bytes) if isinstance(tensor.format, BlockFormat) else (1, 2)
    )
    blocks, excess = divmod(view.shape[-1], block_bytes)
    if excess:
        raise ArgumentError(
            f"'{label}' has rows of {view.shape[-1]} bytes, which is not a whole number of {tensor.type} blocks"
            f" of {block_bytes} bytes; is it of another format?"
        )
    return (*view.shape[:-1], blocks * block)


def storage_of(tensor: Tensor, dims: Mapping[str, int]) -> Storage:
    shape = tuple(evaluate(size, dims) for size in tensor.shape) or (1,)
    if tensor.format is None:
        return Storage(DTYPE_NAMES[tensor.type], ELEMENT_BYTES[tensor.type], shape)
    assert isinstance(tensor.format, BlockFormat)
    blocks = _blocks(tensor, shape[-1], tensor.format.block)
    return Storage("uint8", 1, (*shape[:-1], blocks * tensor.format.block_bytes))


def result_storages(kernel: Kernel, dims: Mapping[str, int]) -> list[Storage]:
    """Returns the dtype and shape of each of the kernel's `result_arrays`."""
    by_result = (
        part_storages(each, dims).values() if each.parts else [storage_of(each, dims)] for each in kernel.results
    )
    return [storage for own in by_result for storage in own]


def part_storages(tensor: Tensor, dims: Mapping[str, int]) -> dict[str, Storage]:
    """Returns the dtype and shape of each part. A side table has a row for every group, the most that it can need."""
    assert tensor.parts is not None
    *experts, n, k = (evaluate(size, dims) for size in tensor.shape)
    _blocks(tensor, k, tensor.parts.block)
    _blocks(tensor, n, tensor.parts.rows)
    shapes = tensor.parts.shapes((*experts, n, k))
    return {name: Storage(entry.dtypes[0], entry.size, shapes[name]) for name, entry in tensor.part_entries.items()}


def _blocks(tensor: Tensor, length: int, block: int) -> int:
    if length % block:
        raise ArgumentError(f"'{tensor.name}' is {tensor}, but {length} is not a whole number of blocks of {block}")
    return length // block


def check_outputs(results: Sequence[Tensor], views: Sequence[View | None], dims: Mapping[str, int]) -> None:
    for result, own in zip(results, grouped(results, views), strict=True):
        if result.parts:
            for name, storage in part_storages(result, dims).items():
                _check_part(f"out.{name}", result.part_entries[name], storage, own[name])
        elif own is not None:
            check_output(result, own, dims)


def _check_part(label: str, entry: Entry, storage: Storage, view: View | None) -> None:
    if view is None:
        return
    if view.dtype not in entry.dtypes or view.shape != storage.shape:
        raise ArgumentError(
            f"'{label}' must be {storage.dtype} {list(storage.shape)}, not {view.dtype} {list(view.shape)}"
        )
    check_writable(view, label)


def check_output(result: Tensor, view: View, dims: Mapping[str, int]) -> None:
    expected = [evaluate(size, dims) for size in result.shape]
    shape = list(element_shape(result, view, "out"))
    if shape != expected:
        raise ArgumentError(f"'out' must be {result}, here {expected}, but its shape is {shape}")
    check_writable(view, "out")


def check_writable(view: View, name: str) -> None:
    if not view.writable:
        raise ArgumentError(f"'{name}' is read-only, and the kernel writes it")
    if view.overlaps_itself():
        raise ArgumentError(f"'{name}' has elements that share memory: its strides are {list(view.strides)} bytes")


def check_scratch(view: View, needed: int) -> None:
    if view.dtype != "uint8" or len(view.shape) != 1 or view.span != view.shape[0] or not view.writable:
        raise ArgumentError("'scratch' must be a dense, writable array of uint8 with one axis")
    if view.shape[0] < needed:
        raise ArgumentError(f"'scratch' has {view.shape[0]:,} bytes, and this call needs {needed:,}")


def check_disjoint(read: Sequence[tuple[str, View]], written: Sequence[tuple[str, View]]) -> None:
    for index, (name, view) in enumerate(written):
        for other_name, other in (*read, *written[:index]):
            if view.overlaps(other):
                raise ArgumentError(f"'{name}' shares memory with '{other_name}'; a kernel would read what it wrote")


def check_bounds(kernel: Kernel, dims: Mapping[str, int]) -> None:
    for bound in kernel.bounds:
        if evaluate(bound.least, dims) > evaluate(bound.most, dims):
            given = ", ".join(f"{name} = {dims[name]}" for name in sorted(dims_in(bound.least) | dims_in(bound.most)))
            raise ArgumentError(f"{kernel.name} needs {bound}, and this call has {given}")


def is_empty_call(kernel: Kernel, dims: Mapping[str, int]) -> bool:
    """Whether there is nothing to compute."""
    has_stores = any(evaluate(argument.written_if or 0, dims) for argument in kernel.written)
    return not has_stores and all(any(evaluate(size, dims) == 0 for size in result.shape) for result in kernel.results)
