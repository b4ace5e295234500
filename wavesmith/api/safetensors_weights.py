"""The weights of a safetensors checkpoint, as kernels take them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from wavesmith.api.gguf_tensors import NoSuchTensorError
from wavesmith.checkpoints.weights import files_at, weights_of
from wavesmith.errors import ArgumentError, suggestion
from wavesmith.runtime.views import Argument


class StoredWeight(NamedTuple):
    data: Argument
    format: str
    """The name of its format, or of its plain type."""


def read_safetensors(path: str | os.PathLike[str]) -> Mapping[str, StoredWeight]:
    """A checkpoint's weights by name, from its folder or any of its shards. Each is read and checked when asked for.

    The tensors `W.nf12_packed`, `W.nf12_escapes` and `W.nf12_exp_base` are one weight `W`, and so for any format.
    """
    if not isinstance(path, str | os.PathLike):
        raise ArgumentError(f"read_safetensors takes a path, not {type(path).__name__}")
    return _Weights(Path(path))


class _Weights(Mapping[str, StoredWeight]):
    def __init__(self, path: Path) -> None:
        self._path, self._weights = path, weights_of(files_at(path))

    def __getitem__(self, name: str) -> StoredWeight:
        if name not in self._weights:
            raise NoSuchTensorError(f"{self._path} has no weight '{name}'{suggestion(str(name), self._weights)}")
        weight = self._weights[name]
        return StoredWeight(weight.read(), weight.format.name if weight.format else weight.parts[""].form.dtype.lower())

    def __contains__(self, name: object) -> bool:
        return name in self._weights

    def __iter__(self) -> Iterator[str]:
        return iter(self._weights)

    def __len__(self) -> int:
        return len(self._weights)
