"""A quantized matrix as a module, so that it moves and is saved with its model, and can be shared."""

from __future__ import annotations

import ctypes
import itertools
import json
import mmap
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import torch

from wavesmith.errors import ArgumentError, FileError
from wavesmith.runtime import signature, tensors
from wavesmith.runtime.manifest import Tensor
from wavesmith.runtime.parts import ROWS
from wavesmith.torch import formats, functional
from wavesmith.torch.operators import shape_of

if TYPE_CHECKING:
    from wavesmith.formats.format import Format

STATE_VERSION = 1
_BLOCKS, LABEL = "blocks", "_extra_state"
_INTEGERS = {1: torch.uint8, 2: torch.int16, 4: torch.int32, 8: torch.int64}


class Weight(torch.nn.Module):
    """Weights [N, K], or a stack of experts [E, N, K]. `data` is uint8 blocks, or a dict of a format's tensors.

    Its buffers are `blocks`, or the format's tensors by their names. They keep their bytes whatever the model's dtype.
    """

    dtype = torch.float32
    """The dtype of the floats that it stands for, which follows the model's. Some models cast an input to it."""

    def __init__(self, data: Any, format: str | Format) -> None:
        super().__init__()
        self.format = formats.text_of(format)
        self.declared = _declared(self.format, _is_stack(data, self.format))
        parts = self.declared.parts
        if isinstance(data, Mapping) and not parts:
            raise ArgumentError(f"{self.declared.type} is stored as one array, not as a dict")
        arrays = [_as_tensor(each) for each in signature.flattened([self.declared], [data])]
        dims = signature.bind_dims([self.declared], [shape_of(each) for each in arrays])
        self.experts, self.rows, self.columns = dims.get("E"), dims["N"], dims["K"]
        self._names = list(self.declared.part_entries) or [_BLOCKS]
        for name, array in zip(self._names, arrays, strict=True):
            # `register_buffer` would refuse a tensor that has the name of an attribute.
            self._buffers[name] = array

    @classmethod
    def quantize(cls, matrix: torch.Tensor, format: str | Format, *, importance: Any = None) -> Self:
        """Rounds on the CPU, and gives weights on the matrix's device. A matrix on the meta device gives empty ones.

        `importance` weights each column's error. It is [K], or for a stack also [E, K].
        """
        text = formats.text_of(format)
        if not torch.is_tensor(matrix) or matrix.dim() not in (2, 3) or not matrix.is_floating_point():
            raise ArgumentError("weights are quantized from a tensor of floats with two axes, or three for experts")
        if matrix.is_meta:
            *experts, rows, columns = matrix.shape
            return cls.empty(rows, columns, text, experts=experts[0] if experts else None, device=matrix.device)
        if matrix.dim() == 3:
            each: list[Weight] = []
            rows = importance if np.shape(importance)[:-1] == (len(matrix),) else [importance] * len(matrix)
            try:
                each.extend(cls.quantize(own, text, importance=row) for own, row in zip(matrix, rows, strict=True))
            except ArgumentError as error:
                raise ArgumentError(f"in expert {len(each)}, {error}") from None
            return cls.stack(each)
        parsed = formats.parsed(text)
        from wavesmith.api import codec

        values = matrix.detach().cpu()
        values = values if values.dtype in functional.TYPES else values.float()
        weight = cls(codec.quantize(values, parsed, importance=importance), text)
        weight.to(matrix.device)
        weight.dtype = matrix.dtype
        return weight

    @classmethod
    def stack(cls, weights: Sequence[Weight]) -> Self:
        """Copies matrices of one shape and format into a stack of experts."""
        kinds = {(each.format, each.shape) if isinstance(each, Weight) else None for each in weights}
        if len(kinds) != 1 or None in kinds or weights[0].experts is not None:
            raise ArgumentError("a stack of experts is made of one or more Weights [N, K] of one shape and format")
        first = weights[0]
        side = first.declared.parts and first.declared.parts.side
        data: dict[str, torch.Tensor] = {}
        for name in first._names:
            pieces = [each._buffers[name] for each in weights]
            if side and name == side.name:
                starts = itertools.accumulate(map(len, pieces), initial=0)
                data |= {name: torch.cat(pieces), side.offsets: torch.tensor(list(starts), device=first.device)}
            else:
                data[name] = torch.stack(pieces)
        stack = cls(data if first.declared.parts else data[_BLOCKS], first.format)
        stack.dtype = first.dtype
        return stack

    def unstack(self) -> list[Weight]:
        """Returns each expert of a stack. They share its memory."""
        if self.experts is None:
            raise ArgumentError(f"{self.extra_repr()} is no stack of experts")
        if not self.declared.parts:
            return [Weight(each, self.format) for each in self.data]
        data = dict(self.data)
        if side := self.declared.parts.side:
            data[side.name] = data[side.name].tensor_split(data.pop(side.offsets)[1:-1].tolist())
        return [Weight({name: each[at] for name, each in data.items()}, self.format) for at in range(self.experts)]

    @classmethod
    def empty(
        cls, rows: int, columns: int, format: str | Format, *, experts: int | None = None, device: Any = None
    ) -> Self:
        """Returns weights whose bytes are all zero, for `load_state_dict` to fill."""
        if not all(type(size) is int and size > 0 for size in (rows, columns)):
            raise ArgumentError(f"the rows and columns of a weight are positive integers, not {rows} and {columns}")
        if experts is not None and (type(experts) is not int or experts < 1):
            raise ArgumentError(f"the count of experts is a positive integer, not {experts!r}")
        text, dims = formats.text_of(format), {"E": experts or 1, "N": rows, "K": columns}
        declared = _declared(text, experts is not None)

        def zeros(storage: signature.Storage) -> torch.Tensor:
            return torch.zeros(storage.shape, dtype=getattr(torch, storage.dtype), device=device)

        if not declared.parts:
            return cls(zeros(signature.storage_of(declared, dims)), text)
        storages = signature.part_storages(declared, dims)
        if side := declared.parts.side:
            storages[side.name] = storages[side.name]._replace(shape=(1, side.width))
        data = {name: zeros(each) for name, each in storages.items()}
        if order := declared.parts.column_order:
            data[order][:] = torch.arange(columns)
        return cls(data, text)

    @classmethod
    def from_state(cls, state: Mapping[str, torch.Tensor], name: str = "the weight") -> Self:
        """Makes the weights that a `state_dict` came from. `name` is what errors call them."""
        format = _format_in(state.get(LABEL), f"'{name}'")
        data = {key: value for key, value in state.items() if key != LABEL}
        try:
            return cls(data[_BLOCKS] if list(data) == [_BLOCKS] and not _declared(format).parts else data, format)
        except ArgumentError as error:
            raise ArgumentError(f"cannot load '{name}': {error}") from None

    @classmethod
    def __torch_function__(cls, function: Any, *_: object, **__: object) -> None:
        """Refuses torch's functions.

        torch's own modules see this method, and then do not read the weights themselves.
        """
        raise ArgumentError(
            f"{function.__name__} was given a quantized Weight, which is no tensor; leave its module out of the swap"
        )

    def __getitem__(self, index: Any) -> torch.Tensor:
        """Indexes the values of a matrix, as `dtype`. If the index starts with a row's number, only that is decoded."""
        if self.experts is not None:
            raise ArgumentError(f"{self.extra_repr()} cannot be indexed; `unstack` gives its experts")
        first, *rest = index if isinstance(index, tuple) else (index,)
        rows = range(self.rows)
        if type(first) is int:
            rows, index = range(rows[first], rows[first] + 1), (0, *rest)
        ids = torch.arange(rows.start, rows.stop, dtype=torch.int32, device=self.device)
        return functional.embedding(ids, self.tensors, self.format, self.rows, self.columns, self.dtype)[index]

    @property
    def shape(self) -> torch.Size:
        return torch.Size(
            (self.rows, self.columns) if self.experts is None else (self.experts, self.rows, self.columns)
        )

    @property
    def device(self) -> torch.device:
        return self.tensors[0].device

    @property
    def tensors(self) -> list[torch.Tensor]:
        return [self._buffers[name] for name in self._names]

    @property
    def data(self) -> Any:
        """The stored tensors, as a kernel takes them."""
        return signature.grouped([self.declared], self.tensors)[0]

    def dequantize(self) -> torch.Tensor:
        """Returns its values in float32, decoded on the CPU and put on this device."""
        arrays = [tensors.to_numpy(_as_stored(each).cpu(), "weight") for each in self.tensors]
        parsed = formats.parsed(self.format)
        from wavesmith.api import codec

        values = codec.dequantize(signature.grouped([self.declared], arrays)[0], parsed)
        return torch.from_numpy(values).to(self.device)

    def extra_repr(self) -> str:
        return f"{self.declared.type}{list(self.shape)}"

    def get_extra_state(self) -> torch.Tensor:
        """Names the format in the state, since formats may have rows of one size. It is a tensor, for safetensors."""
        label = json.dumps({"format_version": STATE_VERSION, "format": self.format})
        return torch.tensor(list(label.encode()), dtype=torch.uint8, device="cpu")

    def set_extra_state(self, state: object) -> None:
        """Does nothing, since the format was checked before the bytes were loaded."""

    def check_state(self, state: Mapping[str, Any], prefix: str) -> None:
        """Refuses a state whose bytes would mean something else here."""
        place = f"'{prefix.removesuffix('.') or 'the weight'}'"
        if prefix + LABEL in state and (saved := _format_in(state[prefix + LABEL], place)) != self.format:
            names = [formats.name_of(each) for each in (saved, self.format)]
            theirs = f"another format named {names[0]}" if names[0] == names[1] else names[0]
            raise ArgumentError(f"{place} was saved as {theirs}, and this module holds {names[1]}")
        for name, own in zip(self._names, self.tensors, strict=True):
            if prefix + name in state and (dtype := state[prefix + name].dtype) != own.dtype:
                raise ArgumentError(f"'{prefix}{name}' was saved as {dtype}, and would be converted to {own.dtype}")

    def _load_from_state_dict(self, state: Mapping[str, Any], prefix: str, *rest: Any) -> None:
        self.check_state(state, prefix)
        if (side := self.declared.parts and self.declared.parts.side) and prefix + side.name in state:
            # A side table's length depends on the values.
            self._buffers[side.name] = self._buffers[side.name].new_zeros((len(state[prefix + side.name]), side.width))
        super()._load_from_state_dict(state, prefix, *rest)

    def _apply(self, change: Callable[[torch.Tensor], torch.Tensor], recurse: bool = True) -> Self:
        """Moves the buffers as integers, since torch casts every buffer of floats with its model."""
        self.dtype = change(torch.empty(0, dtype=self.dtype)).dtype
        for name, tensor in zip(self._names, self.tensors, strict=True):
            bits = tensor.view(_INTEGERS[tensor.element_size()])
            changed = change(bits)
            self._buffers[name] = (changed if changed.dtype == bits.dtype else bits.to(changed.device)).view(
                tensor.dtype
            )
        return self


def _declared(format: str, is_stack: bool = False) -> Tensor:
    shape = ("E", "N", "K") if is_stack else ("N", "K")
    return Tensor("weight", formats.name_of(format), shape, formats.storage_of(format))


def _is_stack(data: Any, format: str) -> bool:
    axes = 2
    if parts := _declared(format).parts:
        part, _ = parts.telling(ROWS)
        data, axes = data.get(part.name) if isinstance(data, Mapping) else data, len(part.axes)
    return len(getattr(data, "shape", ())) == axes + 1


def _as_tensor(value: Any) -> torch.Tensor:
    if isinstance(value, np.ndarray):
        # A file's mapping is read-only, which torch cannot promise.
        own = np.require(value, requirements=["C", "W"])
        if own is not value:
            _drop_mapped_pages(value)
        return _as_stored(tensors.to_torch(own))
    if not torch.is_tensor(value):
        raise ArgumentError(f"a weight is made of NumPy arrays or tensors, not of {type(value).__name__}")
    return _as_stored(value.detach().contiguous())


def _drop_mapped_pages(array: Any) -> None:
    """Takes the pages of a read-only file out of this process's memory, where a model would otherwise be twice."""
    is_read_only = False
    while isinstance(array, np.ndarray):
        is_read_only, array = getattr(array, "mode", None) == "r", array.base
    if is_read_only and isinstance(array, mmap.mmap):
        array.madvise(mmap.MADV_DONTNEED)


def release_freed_memory() -> None:
    """Returns the heap's gaps to the system. glibc would keep one for each matrix that was freed between two others."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def _as_stored(tensor: torch.Tensor) -> torch.Tensor:
    """Views 8-bit floats as bytes, since NumPy has none and every format takes them so."""
    return tensor.view(torch.uint8) if tensor.is_floating_point() and tensor.element_size() == 1 else tensor


def _format_in(label: Any, place: str) -> str:
    try:
        fields = json.loads(bytes(label.tolist()))
        version = fields["format_version"]
        if version > STATE_VERSION:
            raise FileError(
                f"{place} has format version {version}, and this Wavesmith reads up to {STATE_VERSION};"
                " upgrade Wavesmith"
            )
        return str(fields["format"])
    except (AttributeError, KeyError, TypeError, ValueError):
        raise FileError(f"the saved state of {place} is damaged: it does not name a format") from None
