"""The weights of a safetensors checkpoint, as kernels take them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from wavesmith.api.checkpoints import layers
from wavesmith.api.checkpoints.index import Checkpoint
from wavesmith.api.checkpoints.published.layer import Layer
from wavesmith.api.checkpoints.published.schemes import Layers
from wavesmith.api.checkpoints.weights import Weight, weights_of
from wavesmith.api.gguf_tensors import NoSuchTensorError, unscaled_error
from wavesmith.errors import ArgumentError, suggestion
from wavesmith.runtime.views import Argument


class StoredWeight(NamedTuple):
    data: Argument
    format: str
    """The name of its format, or of its plain type."""


def read_safetensors(path: str | os.PathLike[str], *, unscaled: bool = False) -> Weights:
    """Opens a checkpoint's weights by name, from its folder or a shard. Each is read and checked when asked for.

    The tensors `W.nf12_packed`, `W.nf12_escapes` and `W.nf12_exp_base` are one weight `W`, and so for any format.
    A weight in a format is refused if it has a scale of its own beside it, unless `unscaled` says that the caller
    applies such scales. The name of a layer that another tool has quantized gives its tensors, in the format that
    the configuration names, and `layers` lists those.
    """
    if not isinstance(path, str | os.PathLike):
        raise ArgumentError(f"read_safetensors takes a path, not {type(path).__name__}")
    return Weights(Path(path), unscaled=unscaled)


class Weights(Mapping[str, StoredWeight]):
    def __init__(self, path: Path, *, unscaled: bool) -> None:
        self._path, self._checkpoint, self._unscaled = path, Checkpoint(path), unscaled
        self._weights = weights_of(self._checkpoint.files)
        self._layers = Layers(self._checkpoint)

    @property
    def layers(self) -> Mapping[str, Layer]:
        """The layers that another tool has quantized. Raises FileError if the configuration names an unknown scheme."""
        self._layers.require_known_scheme()
        return self._layers

    def __getitem__(self, name: str) -> StoredWeight:
        if module := self._module(name):
            return StoredWeight((layer := self._layers[module]).read(), layer.format.name)
        if (weight := self._named(name)) is None:
            if any(each.startswith(f"{str(name).removesuffix('.weight')}.") for each in self._weights):
                self._layers.require_known_scheme()
            raise NoSuchTensorError(f"{self._path} has no weight '{name}'{suggestion(str(name), self._weights)}")
        if weight.format is None:
            return StoredWeight(weight.read(), weight.parts[""].form.dtype.lower())
        if not self._unscaled and (scales := self._scales_of(weight)):
            raise unscaled_error(self._path, name, scales)
        return StoredWeight(weight.read(), weight.format.name)

    def _module(self, name: object) -> str | None:
        """A layer also goes by the name that its weights had, unless a tensor has that name now."""
        if name in self._layers:
            return None if name in self._weights and self._unscaled else str(name)
        module = str(name).removesuffix(".weight")
        return module if module in self._layers and name not in self._weights else None

    def _named(self, name: object) -> Weight | None:
        """A weight in a format also goes by the name of its module, as it does in GPTQModel's checkpoints."""
        own = self._weights.get(f"{name}.weight")
        return self._weights.get(str(name)) or (own if own and own.format else None)

    def _scales_of(self, weight: Weight) -> list[str]:
        """A lossless format holds the weight's own values, so it is as whole as a plain tensor."""
        companions = [] if weight.format and weight.format.escape else layers.companions_of(weight.name, self._weights)
        return [name for name in companions if not layers.changes_nothing(name, self._weights[name].values())]

    def __contains__(self, name: object) -> bool:
        return bool(self._named(name) or self._module(name))

    def __iter__(self) -> Iterator[str]:
        return iter(self._weights)

    def __len__(self) -> int:
        return len(self._weights)
