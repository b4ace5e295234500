"""Tensors of safetensors files. A checkpoint in several shards is searched through them all."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from wavesmith.checkpoints.files import DTYPES, File, shards_of
from wavesmith.checkpoints.names import BLOCKS, stem_of
from wavesmith.errors import ArgumentError, FileError, suggestion
from wavesmith.runtime.manifest import Tensor
from wavesmith.runtime.parts import PartsFormat
from wavesmith.runtime.views import Array


class Checkpoint:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._missing = [shard for shard in shards_of(path)[1:] if not shard.exists()]
        files = (File(shard) for shard in shards_of(path) if shard not in self._missing)
        self._homes = {name: stored for file in files for name, stored in file.tensors.items()}

    def tensor(self, name: str, argument: Tensor) -> Array:
        if not name:
            example = next(iter(self._homes), "TENSOR")
            raise ArgumentError(f"say which tensor of the file: {argument.name}={self._path}:{example}")
        converted = stem_of(name, argument.type) + BLOCKS
        return self._read(converted if converted in self._homes else name)

    def parts(
        self, prefix: str, format: PartsFormat, argument: Tensor, note: Callable[[str], None]
    ) -> dict[str, Array]:
        """The tensors whose names are the prefix, a dot, and the name of a part, or as `wavesmith convert` has them."""
        first, stem = format.parts[0].name, stem_of(prefix, argument.type)
        stem = stem if stem + first in self._homes else f"{prefix}." if prefix else ""
        if stem + first not in self._homes:
            raise self._wrong_prefix(prefix, first, argument)
        found = [name.removeprefix(stem) for name in self._homes if name.startswith(stem)]
        wanted = list(argument.part_entries)
        if (index := format.group_index) and index.name in found:
            wanted.append(index.name)
        elif index and self._missing:
            raise FileError(f"{self._missing[0].name} is missing, and may hold {stem}{index.name}")
        if unused := [stem + name for name in found if name not in wanted and "." not in name]:
            note(f"{argument.type} does not use {', '.join(unused)}")
        return {name: self._read(stem + name) for name in wanted}

    def _wrong_prefix(self, prefix: str, first: str, argument: Tensor) -> ArgumentError:
        endings = (f".{first}", stem_of("", argument.type) + first)
        prefixes = [name.removesuffix(ending) for name in self._homes for ending in endings if name.endswith(ending)]
        if prefix:
            advice = self._advice(prefix, prefixes) or f", which {argument.type} needs"
            return ArgumentError(f"{self._path} has no tensor '{prefix}.{first}'{advice}")
        example = next(iter(prefixes), "PREFIX")
        return ArgumentError(f"say which weights of the file: {argument.name}={self._path}:{example}")

    def _advice(self, name: str, known: list[str]) -> str:
        return f"; it may be in {self._missing[0].name}, which is missing" if self._missing else suggestion(name, known)

    def _read(self, name: str) -> Array:
        if name not in self._homes:
            raise ArgumentError(f"{self._path} has no tensor '{name}'{self._advice(name, list(self._homes))}")
        stored = self._homes[name]
        if stored.form.dtype not in DTYPES:
            raise ArgumentError(f"{name} in {stored.path} is {stored.form.dtype}, which no argument can be")
        return stored.array()
