"""Importance matrices: for each weight, the mean square of the activations that each of its columns multiplies."""

from __future__ import annotations

import os
import re
import struct
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np

from wavesmith.api.gguf_tensors import NoSuchTensorError, read_gguf
from wavesmith.errors import ArgumentError, FileError, suggestion
from wavesmith.runtime.files import read_bytes
from wavesmith.runtime.views import Array

_SUMS, _COUNTS = ".in_sum2", ".counts"
_EXPERT = re.compile(r"(.*\.experts)\.(\d+)(\..*)")
# What transformers joins in one tensor, and the first of llama.cpp's tensors for it. All of those have one input.
_JOINED = {"gate_up_proj": "gate_proj", "qkv_proj": "q_proj"}


class Importance(Mapping[str, Array]):
    """Maps the names of GGUF tensors to importances: f32 [K], or [E * K] for a stack of experts."""

    def __init__(self, path: Path, entries: Mapping[str, Array]) -> None:
        self.path, self._entries = path, entries

    def of(self, name: str, shape: tuple[int, ...]) -> Array | None:
        """Returns [K] or [E, K] for weights of this shape, by their name in GGUF or in transformers, if it has them."""
        stack, expert = (match[1] + match[3], int(match[2])) if (match := _EXPERT.fullmatch(name)) else (name, None)
        key = next((each for each in (name, *_gguf_names(stack)) if each in self._entries), None)
        if key is None:
            return None
        values, k, expert = self._entries[key], shape[-1], None if key == name else expert
        count, rest = divmod(len(values), k)
        if rest or (count != (shape[0] if len(shape) > 2 else 1) if expert is None else count <= expert):
            message = f"{self.path} has {len(values):,} values for {key}, and {name} is {list(shape)}"
            raise FileError(f"{message}; is it the importance matrix of another model?")
        return values.reshape(*shape[:-2], k) if expert is None else values.reshape(count, k)[expert]

    def __getitem__(self, name: str) -> Array:
        if name not in self._entries:
            raise NoSuchTensorError(f"{self.path} has nothing for '{name}'{suggestion(str(name), self._entries)}")
        return self._entries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


def read_imatrix(path: str | os.PathLike[str]) -> Importance:
    """Reads what `llama-imatrix` writes: a GGUF file, or the older `.dat`."""
    if not isinstance(path, str | os.PathLike):
        raise ArgumentError(f"read_imatrix takes a path, not {type(path).__name__}")
    file = Path(path)
    try:
        with file.open("rb") as opened:
            is_gguf = opened.read(4) == b"GGUF"
    except OSError as error:
        raise FileError(f"cannot read {file}: {error.strerror}") from None
    entries = dict(_from_gguf(file) if is_gguf else _from_dat(file))
    if not entries:
        raise FileError(f"{file} is not an importance matrix, as llama-imatrix writes them")
    for name, values in entries.items():
        if not (np.isfinite(values) & (values >= 0)).all():
            raise FileError(f"{file} has values for {name} that are negative or not finite")
    return Importance(file, entries)


def _from_gguf(path: Path) -> Iterator[tuple[str, Array]]:
    """An expert that no token reached has columns that all count alike."""
    tensors = read_gguf(path)
    for name in (each.removesuffix(_SUMS) for each in tensors if each.endswith(_SUMS)):
        own = [tensors[key] for key in (name + _SUMS, name + _COUNTS) if key in tensors]
        sums, *counts = (np.asarray(each.data).reshape(-1).view(np.float32) for each in own if each.format == "f32")
        if len(counts) != 1 or not counts[0].size or sums.size % counts[0].size:
            raise FileError(f"{path} lacks the f32 counts that go with {name}{_SUMS}")
        count = counts[0][:, None]
        yield name, np.where(count > 0, sums.reshape(len(count), -1) / np.maximum(count, 1), 1).ravel()


def _from_dat(path: Path) -> Iterator[tuple[str, Array]]:
    data, at = read_bytes(path), 4
    try:
        for _ in range(struct.unpack_from("<I", data)[0]):
            (length,) = struct.unpack_from("<I", data, at)
            name, calls, count = struct.unpack_from(f"<{length}siI", data, at + 4)
            yield name.decode(), np.frombuffer(data, "<f4", count, at + length + 12) / np.float32(max(calls, 1))
            at += length + 12 + 4 * count
    except (struct.error, ValueError):
        raise FileError(f"{path} is cut short, or is not an importance matrix as llama-imatrix writes them") from None


def _gguf_names(name: str) -> Iterator[str]:
    """Yields what llama.cpp may call a weight of transformers, by the table that its converter uses."""
    from gguf.constants import TENSOR_NAMES
    from gguf.tensor_mapping import TensorNameMap

    module = name.removesuffix(".weight").replace("language_model.", "")
    number = re.search(r"\.(\d+)\.", module)
    pattern = module.replace(number[0], ".{bid}.", 1) if number else module
    stem, dot, last = pattern.rpartition(".")
    for spelling in dict.fromkeys((pattern, stem + dot + _JOINED.get(last, last))):
        for kind, spellings in (TensorNameMap.block_mappings_cfg if number else TensorNameMap.mappings_cfg).items():
            if spelling in spellings and kind in TENSOR_NAMES:
                yield TENSOR_NAMES[kind].format(bid=number and number[1]) + ".weight"
