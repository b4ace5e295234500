"""A quantized matrix as a module, so that it moves and is saved with its model, and can be shared."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import torch

from wavesmith.errors import ArgumentError, FileError
from wavesmith.runtime import signature, tensors
from wavesmith.runtime.manifest import Tensor
from wavesmith.torch import formats
from wavesmith.torch.operators import shape_of

if TYPE_CHECKING:
    from wavesmith.formats.format import Format

STATE_VERSION = 1
_BLOCKS, LABEL = "blocks", "_extra_state"
_INTEGERS = {1: torch.uint8, 2: torch.int16, 4: torch.int32}


class Weight(torch.nn.Module):
    """Weights [N, K]. `data` is uint8 [N, bytes a row], or a dict for a format of several tensors.

    Its buffers are `blocks`, or the format's tensors by their names. They keep their bytes whatever the model's dtype.
    """

    dtype = torch.float32
    """The dtype of the floats that it stands for, which follows the model's. Some models cast an input to it."""

    def __init__(self, data: Any, format: str | Format) -> None:
        super().__init__()
        self.format = formats.text_of(format)
        self.declared = _declared(self.format)
        parts = self.declared.parts
        if isinstance(data, Mapping) and not parts:
            raise ArgumentError(f"{self.declared.type} is stored as one array, not as a dict")
        arrays = [_as_tensor(each) for each in signature.flattened([self.declared], [data])]
        dims = signature.bind_dims([self.declared], [shape_of(each) for each in arrays])
        self.rows, self.columns = dims["N"], dims["K"]
        self._names = list(self.declared.part_entries) or [_BLOCKS]
        for name, array in zip(self._names, arrays, strict=True):
            # `register_buffer` would refuse a tensor that has the name of an attribute.
            self._buffers[name] = array

    @classmethod
    def quantize(cls, matrix: torch.Tensor, format: str | Format) -> Self:
        """Rounds on the CPU, and gives weights on the matrix's device. A matrix on the meta device gives empty ones."""
        text = formats.text_of(format)
        if not torch.is_tensor(matrix) or matrix.dim() != 2 or not matrix.is_floating_point():
            raise ArgumentError("weights are quantized from a tensor of floats with two axes")
        if matrix.is_meta:
            return cls.empty(matrix.shape[0], matrix.shape[1], text, device=matrix.device)
        parsed = formats.parsed(text)
        from wavesmith.api import codec

        weight = cls(codec.quantize(matrix.detach().cpu().float().numpy(), parsed), text)
        weight.to(matrix.device)
        weight.dtype = matrix.dtype
        return weight

    @classmethod
    def empty(cls, rows: int, columns: int, format: str | Format, *, device: Any = None) -> Self:
        """Returns weights whose bytes are all zero, for `load_state_dict` to fill."""
        if not all(type(size) is int and size > 0 for size in (rows, columns)):
            raise ArgumentError(f"the rows and columns of a weight are positive integers, not {rows} and {columns}")
        text, dims = formats.text_of(format), {"N": rows, "K": columns}
        declared = _declared(text)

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

    @property
    def shape(self) -> torch.Size:
        return torch.Size((self.rows, self.columns))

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
        """Returns float32 [N, K], decoded on the CPU and put on this device."""
        arrays = [tensors.to_numpy(_as_stored(each).cpu(), "weight") for each in self.tensors]
        parsed = formats.parsed(self.format)
        from wavesmith.api import codec

        values = codec.dequantize(signature.grouped([self.declared], arrays)[0], parsed)
        return torch.from_numpy(values).to(self.device)

    def extra_repr(self) -> str:
        return f"{self.declared.type}[{self.rows}, {self.columns}]"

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


def _declared(format: str) -> Tensor:
    return Tensor("weight", formats.name_of(format), ("N", "K"), formats.storage_of(format))


def _as_tensor(value: Any) -> torch.Tensor:
    if isinstance(value, np.ndarray):
        # A file's mapping is read-only, which torch cannot promise.
        return _as_stored(tensors.to_torch(np.require(value, requirements=["C", "W"])))
    if not torch.is_tensor(value):
        raise ArgumentError(f"a weight is made of NumPy arrays or tensors, not of {type(value).__name__}")
    return _as_stored(value.detach().contiguous())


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
