"""Where a GGUF file's tensors lie. Unlike the `gguf` package's reader, this needs to know none of their types."""

from __future__ import annotations

import functools
import math
import re
import struct
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np

from wavesmith.api.checkpoints import layers
from wavesmith.errors import FileError
from wavesmith.formats.ggml_types import SHARED_IDS
from wavesmith.runtime.manifest import BlockFormat
from wavesmith.runtime.views import Array, numpy_dtype

_PART = re.compile(r"(.*)-\d{5}-of-(\d{5})\.gguf")
_STRING, _ARRAY, _UINT32 = 8, 9, 4
_VALUE_BYTES = {0: 1, 1: 1, 2: 2, 3: 2, 4: 4, 5: 4, 6: 4, 7: 1, 10: 8, 11: 8, 12: 8}
_MOST_AXES, _DEEPEST_ARRAY = 8, 8
_DTYPES = {"f16": "<f2", "f32": "<f4", "f64": "<f8", "i8": "i1", "i16": "<i2", "i32": "<i4", "i64": "<i8"}

KNOWN_TYPES = {
    # The package has 40 bytes for q8_1, from when its two floats were f32.
    int(type): (type.name.lower(), BlockFormat(block, 36 if type.name == "Q8_1" else size, int(type)))
    for type, (block, size) in gguf.GGML_QUANT_SIZES.items()
    if type not in SHARED_IDS
}
"""The name and the blocks of each type that the `gguf` package knows, by its id, if that has one layout."""


@dataclass(frozen=True)
class StoredTensor:
    name: str
    type_id: int
    shape: tuple[int, ...]
    """The shape in elements, outermost first."""
    room: Array
    """The bytes up to the next tensor, or to the end of the file."""

    def size_in(self, blocks: BlockFormat) -> int | None:
        """Returns the tensor's size in bytes, if its rows are whole blocks."""
        return None if self.shape[-1] % blocks.block else math.prod(self.shape) // blocks.block * blocks.block_bytes


class GgufFile:
    """A GGUF file, which is mapped and not copied."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._held: dict[tuple[int, BlockFormat], bool] = {}
        try:
            data = np.asarray(np.memmap(path, np.uint8, "r"))
            self.alignment, self.tensors = _Header(path, data).read()
        except OSError as error:
            raise FileError(f"cannot read {path}: {error.strerror}") from None
        except (ValueError, struct.error, OverflowError):
            raise _damaged(path, "it ends inside its header") from None

    def holds(self, type_id: int, blocks: BlockFormat) -> bool:
        """Tells whether the file's tensors of a type can be made of these blocks.

        Forks give one id several layouts. They are told apart by size, since only padding lies between tensors.
        """
        if type_id in KNOWN_TYPES and _sizes(KNOWN_TYPES[type_id][1]) == _sizes(blocks):
            return True
        if (key := (type_id, blocks)) not in self._held:
            sizes = ((each.size_in(blocks), len(each.room)) for each in self._by_type.get(type_id, ()))
            self._held[key] = all(size is not None and size <= room < size + self.alignment for size, room in sizes)
        return self._held[key]

    @functools.cached_property
    def _by_type(self) -> dict[int, list[StoredTensor]]:
        found: dict[int, list[StoredTensor]] = {}
        for tensor in self.tensors.values():
            found.setdefault(tensor.type_id, []).append(tensor)
        return found

    def array(self, tensor: StoredTensor, blocks: BlockFormat) -> Array:
        """Returns a tensor as `gguf.GGUFReader` does: numbers if NumPy has their type, and else rows of bytes."""
        if (size := tensor.size_in(blocks)) is None or size > len(tensor.room):
            raise _damaged(self.path, f"{tensor.name} does not fit the {len(tensor.room):,} bytes that it has")
        *rows, length = tensor.shape
        data = tensor.room[:size].reshape(*rows, length // blocks.block * blocks.block_bytes)
        name, known = KNOWN_TYPES.get(tensor.type_id, ("", None))
        return data.view(_DTYPES[name]) if name in _DTYPES and blocks == known else data


def scales_of(name: str, files: Mapping[str, GgufFile]) -> dict[str, Array]:
    """Finds the tensors, such as NVFP4's `NAME.scale`, that multiply a weight, unless they are all ones."""
    found = {}
    for companion in layers.companions_of(name, files):
        file, scale = files[companion], files[companion].tensors[companion]
        if scale.type_id in KNOWN_TYPES and layers.scales_along(scale.shape, files[name].tensors[name].shape):
            type, blocks = KNOWN_TYPES[scale.type_id]
            values = file.array(scale, blocks)
            values = values.view(numpy_dtype("bfloat16")) if type == "bf16" else values
            if not layers.changes_nothing(companion, values):
                found[companion] = values
    return found


def parts_of(path: Path) -> list[Path]:
    """Opens the file, and after it the other parts of its model if that is split."""
    if (split := _PART.fullmatch(path.name)) is None:
        return [path]
    parts = (path.with_name(f"{split[1]}-{index + 1:05}-of-{split[2]}.gguf") for index in range(int(split[2])))
    return [path, *(part for part in parts if part != path)]


def _sizes(blocks: BlockFormat) -> tuple[int, int]:
    return blocks.block, blocks.block_bytes


def _damaged(path: Path, sign: str) -> FileError:
    return FileError(f"{path} is truncated or damaged: {sign}")


class _Header:
    def __init__(self, path: Path, data: Array) -> None:
        self.path, self.data, self.bytes, self.position = path, data, data.data, 0

    def read(self) -> tuple[int, dict[str, StoredTensor]]:
        magic, version, tensor_count, key_count = self._take("4sIQQ")
        if magic != b"GGUF":
            raise FileError(f"{self.path} is not a GGUF file")
        if version and not version & 0xFFFF:
            raise FileError(f"{self.path} is big-endian, and GPUs are not; convert it with gguf-convert-endian")
        if version not in (2, 3):
            raise FileError(f"{self.path} is of GGUF version {version}; versions 2 and 3 can be read")
        alignment = self._alignment(key_count)
        entries = [self._entry() for _ in range(tensor_count)]
        body = self.data[self.position + -self.position % alignment :]
        starts = sorted({offset for *_, offset in entries})
        ends = dict(zip(starts, [*starts[1:], len(body)], strict=False))
        tensors = {name: StoredTensor(name, id, shape, body[start : ends[start]]) for name, id, shape, start in entries}
        if starts and starts[-1] > len(body):
            raise _damaged(self.path, "it ends before its last tensor starts")
        return alignment, tensors

    def _alignment(self, key_count: int) -> int:
        """Reads the alignment, which is the only key that matters here."""
        alignment = 32
        for _ in range(key_count):
            key, (type,) = self._string(), self._take("I")
            if key == "general.alignment" and type == _UINT32:
                (alignment,) = self._take("I")
            else:
                self._skip(type, 1, 0)
        if alignment.bit_count() != 1:
            raise _damaged(self.path, f"its alignment is {alignment}, which is not a power of two")
        return alignment

    def _entry(self) -> tuple[str, int, tuple[int, ...], int]:
        name, (axes,) = self._string(), self._take("I")
        if axes > _MOST_AXES:
            raise _damaged(self.path, f"{name} has {axes:,} axes")
        *sizes, type_id, offset = self._take(f"{axes}QIQ")
        if math.prod(max(size, 1) for size in sizes) >= 2**56:
            raise _damaged(self.path, f"{name} has the shape {sizes[::-1]}")
        return name, type_id, tuple(reversed(sizes)) or (1,), offset

    def _skip(self, type: int, count: int, depth: int) -> None:
        if type in _VALUE_BYTES:
            self.position += count * _VALUE_BYTES[type]
        elif type == _STRING:
            for _ in range(count):
                self.position += 8 + struct.unpack_from("<Q", self.bytes, self.position)[0]
        elif type == _ARRAY and depth < _DEEPEST_ARRAY:
            for _ in range(count):
                inner, length = self._take("IQ")
                self._skip(inner, length, depth + 1)
        else:
            raise _damaged(self.path, f"a key has a value of type {type}")

    def _string(self) -> str:
        (length,) = self._take("Q")
        return str(self._take(f"{length}s")[0].decode(errors="replace"))

    def _take(self, layout: str) -> tuple[Any, ...]:
        values = struct.unpack_from("<" + layout, self.bytes, self.position)
        self.position += struct.calcsize("<" + layout)
        return values
