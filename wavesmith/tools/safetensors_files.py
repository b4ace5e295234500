"""Reads a kernel's arguments from a safetensors checkpoint, by the names that a command line gives."""

from __future__ import annotations

import functools
from collections.abc import Callable, Collection
from pathlib import Path
from typing import TYPE_CHECKING

from wavesmith.api.checkpoints.index import Checkpoint
from wavesmith.api.checkpoints.names import BLOCKS, stem_of
from wavesmith.api.checkpoints.readings import Reading
from wavesmith.errors import ArgumentError, FileError
from wavesmith.runtime import dicts
from wavesmith.runtime.manifest import Tensor
from wavesmith.runtime.views import Array

if TYPE_CHECKING:
    from wavesmith.api.checkpoints.published.schemes import Layers
    from wavesmith.formats.format import Format


class ArgumentReader:
    """`companions` collects the scales that belong to what was read. The kernel must take them in another argument."""

    def __init__(self, path: Path) -> None:
        self._path, self._checkpoint = path, Checkpoint(path, partial=True)
        self._tensors, self._read = self._checkpoint.tensors, self._checkpoint.read
        self.companions: dict[str, Array] = {}

    def tensor(self, name: str, argument: Tensor) -> Array:
        if not name:
            example = next(iter(self._tensors), "TENSOR")
            raise ArgumentError(f"say which tensor of the file: {argument.name}={self._path}:{example}")
        converted = stem_of(name, argument.type) + BLOCKS
        array = self._read(converted if converted in self._tensors else name)
        if array.ndim > 1:
            self._note_companions(name.removesuffix(stem_of("", argument.type) + BLOCKS), ())
        return array.reshape(1) if array.ndim == 0 else array

    def parts(
        self, prefix: str, argument: Tensor, declared: Format | None, note: Callable[[str], None]
    ) -> dict[str, Array]:
        """Reads a published layer, or else the tensors that are named PREFIX.PART or as `convert` names them."""
        module, format = prefix.removesuffix(".weight"), argument.parts
        if not format or not declared or module not in self._layers or not self._layers.is_described(module):
            return self._by_part_names(prefix, argument, declared, note)
        from wavesmith.formats.builtins import is_builtin

        try:
            layer = self._layers[module]
        except FileError:
            # A format of one's own may read a layer that no built-in one can.
            arrays = self._by_part_names(prefix, argument, declared, note)
            if is_builtin(declared):
                raise
            return arrays
        if layer.is_read_by(declared):
            return layer.read()
        try:
            arrays = self._by_part_names(prefix, argument, declared, note)
            dicts.checked_shape(arrays, format, argument.type, prefix)
        except ArgumentError as error:
            raise ArgumentError(f"{str(error).partition(';')[0]}; declare it as {layer.format.name}") from None
        return arrays

    def type_of(self, name: str) -> str:
        """Names the format or the type that a kernel takes a weight in."""
        from wavesmith.api.checkpoints.weights import weights_of

        if (module := name.removesuffix(".weight")) in self._layers:
            return self._layers[module].format.name
        weights = weights_of(self._checkpoint.files)
        if (weight := weights.get(name)) is None:
            self._layers.require_known_scheme()
            advice = self._checkpoint.advice(name, [*self._layers, *weights])
            raise ArgumentError(f"{self._path} has no weight '{name}'{advice}")
        return weight.format.name if weight.format else weight.parts[""].form.dtype.lower()

    @functools.cached_property
    def _layers(self) -> Layers:
        # This needs the compiler's packages, which a bundle is run without.
        from wavesmith.api.checkpoints.published.schemes import Layers

        return Layers(self._checkpoint)

    def _by_part_names(
        self, prefix: str, argument: Tensor, declared: Format | None, note: Callable[[str], None]
    ) -> dict[str, Array]:
        format = argument.parts
        assert format is not None
        first, plain = format.parts[0].name, f"{prefix}." if prefix else ""
        # GPTQModel leaves the `.weight` out.
        converted = (stem_of(name, argument.type) for name in (prefix, prefix.removesuffix(".weight")))
        stem = next((each for each in converted if each + first in self._tensors), plain)
        if stem + first not in self._tensors:
            raise self._wrong_prefix(prefix, first, argument)
        found = [name.removeprefix(stem) for name in self._tensors if name.startswith(stem)]
        wanted = list(argument.part_entries)
        if (index := format.group_index) and index.name in found:
            wanted.append(index.name)
        elif index and self._checkpoint.missing:
            raise FileError(f"{self._checkpoint.missing[0].name} is missing, and may hold {stem}{index.name}")
        if unused := [stem + name for name in found if name not in wanted and "." not in name]:
            note(f"{argument.type} does not use {', '.join(unused)}")
        arrays, used = {name: self._read(stem + name) for name in wanted}, [stem + name for name in wanted]
        if stem != plain:
            if format.side is None:
                self._note_companions(prefix, used)
            return arrays
        if reading := Reading.of(argument.type, format, declared):
            others = {name: self._read(stem + name) for name in ("qzeros", "g_idx") if name in found}
            said = self._checkpoint.configuration(stem + first)
            for reason in reading.contradictions(said, prefix, others | arrays, reading.columns_in(arrays["qweight"])):
                raise ArgumentError(f"cannot read {prefix or self._path} as {argument.type}: {reason}")
            used.append(f"{stem}qzeros")
        for name in wanted:
            self._note_companions(stem + name, used)
        return arrays

    def _note_companions(self, name: str, used: Collection[str]) -> None:
        self.companions |= self._checkpoint.scales_of(name, used)

    def _wrong_prefix(self, prefix: str, first: str, argument: Tensor) -> ArgumentError:
        endings = (f".{first}", stem_of("", argument.type) + first)
        prefixes = [name.removesuffix(ending) for name in self._tensors for ending in endings if name.endswith(ending)]
        if prefix:
            advice = self._checkpoint.advice(prefix, prefixes) or f", which {argument.type} needs"
            return ArgumentError(f"{self._path} has no tensor '{prefix}.{first}'{advice}")
        example = next(iter(prefixes), "PREFIX")
        return ArgumentError(f"say which weights of the file: {argument.name}={self._path}:{example}")
