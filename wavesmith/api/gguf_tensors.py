"""The tensors of a GGUF model, each with the format that its type id stands for."""

from __future__ import annotations

import functools
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from wavesmith.api.codec import resolve_format
from wavesmith.api.gguf_layout import KNOWN_TYPES, GgufFile, StoredTensor, parts_of, scales_of
from wavesmith.errors import ArgumentError, FileError, suggestion
from wavesmith.formats.builtins import builtins_of_type
from wavesmith.formats.format import Format
from wavesmith.formats.ggml_types import REMOVED
from wavesmith.runtime.manifest import BlockFormat
from wavesmith.runtime.views import Array


class GgufTensor(NamedTuple):
    data: Array
    format: str
    """The name of its format, or of its plain type."""


class NoSuchTensorError(ArgumentError, KeyError):
    # A KeyError would put its message in quotes.
    __str__ = ArgumentError.__str__


def unscaled_error(path: Path, name: str, scales: Iterable[str]) -> FileError:
    listed = " and ".join(scales)
    advice = "read the file with unscaled=True, and apply that to the result"
    return FileError(f"{name} in {path} is not the weight without {listed}; {advice}")


def read_gguf(
    path: str | os.PathLike[str], formats: Iterable[str | Format] = (), *, unscaled: bool = False
) -> Mapping[str, GgufTensor]:
    """Returns a model's tensors by name, mapped and not copied, from any part of it if it is split.

    A type id is looked for in the `gguf_type` of `formats`, and then among the built-in formats. An unknown id is an
    error only when its tensor is asked for. So is a weight that has a scale of its own beside it, as NVFP4 has in
    `NAME.scale`, unless `unscaled` says that the caller applies such scales.
    """
    if not isinstance(path, str | os.PathLike):
        raise ArgumentError(f"read_gguf takes a path, not {type(path).__name__}")
    if isinstance(formats, str) or not isinstance(formats, Iterable):
        raise ArgumentError("`formats` takes several, as in formats=['q2_0'] or formats=module.formats")
    given = formats.values() if isinstance(formats, Mapping) else formats
    return _Tensors(Path(path), [resolve_format(format) for format in given], unscaled=unscaled)


class _Tensors(Mapping[str, GgufTensor]):
    def __init__(self, path: Path, formats: Sequence[Format], *, unscaled: bool) -> None:
        self._path, self._formats, self._unscaled = path, formats, unscaled
        self._files = {name: file for file in map(GgufFile, parts_of(path)) for name in file.tensors}

    def __getitem__(self, name: str) -> GgufTensor:
        if name not in self._files:
            raise NoSuchTensorError(f"{self._path} has no tensor '{name}'{suggestion(str(name), self._files)}")
        if not self._unscaled and (scales := scales_of(name, self._files)):
            raise unscaled_error(self._path, name, scales)
        file = self._files[name]
        format, blocks = identify(file, file.tensors[name], self._formats)
        return GgufTensor(file.array(file.tensors[name], blocks), format)

    def __contains__(self, name: object) -> bool:
        return name in self._files

    def __iter__(self) -> Iterator[str]:
        return iter(self._files)

    def __len__(self) -> int:
        return len(self._files)


def identify(file: GgufFile, tensor: StoredTensor, formats: Sequence[Format] = ()) -> tuple[str, BlockFormat]:
    """Returns the name and the blocks of a tensor's type."""
    type_id = tensor.type_id
    claiming = _claiming(type_id, formats)
    fitting = [name for name, blocks in claiming.items() if file.holds(type_id, blocks)]
    if not fitting:
        if type_id in KNOWN_TYPES:
            return KNOWN_TYPES[type_id]
        claiming = _built_in(type_id) | claiming
        fitting = [name for name, blocks in claiming.items() if file.holds(type_id, blocks)]
    if len(fitting) == 1:
        return fitting[0], claiming[fitting[0]]
    subject = f"{tensor.name} in {file.path} has the type id {type_id}"
    if fitting:
        raise FileError(f"{subject}, and its size suits {' and '.join(fitting)} alike; name the right one in `formats`")
    size = f"{len(tensor.room):,} bytes for {list(tensor.shape)}"
    found = f"that of {REMOVED[type_id]}, which ggml has removed" if type_id in REMOVED else "which no format claims"
    found = f"in a layout other than that of {' or '.join(claiming)}" if claiming else found
    raise FileError(f"{subject}, {found} ({size}); declare a format with `gguf_type {type_id}`")


@functools.cache
def _built_in(type_id: int) -> dict[str, BlockFormat]:
    return _claiming(type_id, builtins_of_type(type_id))


def _claiming(type_id: int, formats: Iterable[Format]) -> dict[str, BlockFormat]:
    return {
        format.name: BlockFormat(format.block, format.block_bytes, type_id)
        for format in formats
        if format.gguf_type == type_id
    }
