"""Finds a checkpoint's shards, and the shard that holds each tensor."""

from __future__ import annotations

import functools
import json
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from wavesmith.api.checkpoints import layers
from wavesmith.api.checkpoints.configuration import Configuration
from wavesmith.api.checkpoints.files import DTYPES, File
from wavesmith.errors import ArgumentError, FileError, suggestion
from wavesmith.runtime.files import read_text
from wavesmith.runtime.views import Array

INDEX_SUFFIX = ".safetensors.index.json"
_SHARD = re.compile(r"(.*)-(\d{5})-of-(\d{5})\.safetensors")


class Checkpoint:
    """The tensors of a folder, or of a file and its other shards. With `partial`, other shards may be missing."""

    def __init__(self, path: Path, *, partial: bool = False) -> None:
        self.path, shards = path, _shards_in(path) if path.is_dir() else shards_of(path)
        self.missing = [shard for shard in shards if partial and shard != path and not shard.exists()]
        self.files = [File(shard) for shard in shards if shard not in self.missing]
        self.tensors = {name: stored for file in self.files for name, stored in file.tensors.items()}
        self._configurations: dict[Path, Configuration] = {}

    def read(self, name: str) -> Array:
        if name not in self.tensors:
            raise ArgumentError(f"{self.path} has no tensor '{name}'{self.advice(name, self.tensors)}")
        stored = self.tensors[name]
        if stored.form.dtype not in DTYPES:
            raise ArgumentError(f"{name} in {stored.path} is {stored.form.dtype}, which no argument can be")
        return stored.array()

    def advice(self, name: str, known: Collection[str]) -> str:
        """Ends the message about a name that was not found."""
        return f"; it may be in {self.missing[0].name}, which is missing" if self.missing else suggestion(name, known)

    def companions_of(self, name: str) -> list[str]:
        return layers.companions_of(name, self.tensors)

    def scales_of(self, name: str, used: Collection[str] = ()) -> dict[str, Array]:
        """The tensors beside this one that change its values, leaving out those that the caller has `used`."""
        companions = {each: self.read(each) for each in self.companions_of(name) if each not in used}
        return {each: values for each, values in companions.items() if not layers.changes_nothing(each, values)}

    def configuration(self, name: str) -> Configuration:
        """What the named file, this tensor's shard and the files beside it say about how the tensor is quantized."""
        if (home := self.tensors[name].path) not in self._configurations:
            files = (file for file in self.files if file.path in (self.path, home))
            metadata = {key: text for file in files for key, text in file.metadata.items()}
            self._configurations[home] = Configuration(home, metadata)
        return self._configurations[home]


def shards_of(path: Path) -> list[Path]:
    """Lists the file, the shards that its name implies, and the existing shards of any index that lists it."""
    found = [path]
    if split := _SHARD.fullmatch(path.name):
        found += (path.with_name(f"{split[1]}-{n:05}-of-{split[3]}.safetensors") for n in range(1, int(split[3]) + 1))
    for index in filter(Path.is_file, sorted(path.parent.glob(f"*{INDEX_SUFFIX}"))):
        if path.name in (listed := _listed_in(index.absolute(), index.stat().st_mtime_ns)):
            found += filter(Path.is_file, (path.parent / name for name in listed))
    return list(dict.fromkeys(found))


def updated_index(path: Path, written: Mapping[str, File]) -> dict[str, Any]:
    """The fields of an index file, for its shards as they were written again."""
    fields, shards = _read_index(path)
    if missing := shards - written.keys():
        raise FileError(f"{path} names {min(missing)}, which is not in {path.parent}")
    tensors = {name: (shard, stored) for shard in shards for name, stored in written[shard].tensors.items()}
    metadata = {**fields["metadata"], "total_size": sum(stored.form.size for _, stored in tensors.values())}
    return {**fields, "metadata": metadata, "weight_map": {name: tensors[name][0] for name in sorted(tensors)}}


def _shards_in(folder: Path) -> list[Path]:
    if not (found := sorted(folder.glob("*.safetensors"))):
        raise FileError(f"{folder} holds no .safetensors file")
    return list(dict.fromkeys(shard for each in found for shard in sorted(shards_of(each))))


@functools.lru_cache(maxsize=8)
def _listed_in(index: Path, modified: int) -> list[str]:
    return sorted(name for name in _read_index(index)[1] if Path(name).name == name)


def _read_index(path: Path) -> tuple[dict[str, Any], set[str]]:
    """Returns an index file's fields, and the names of its shards."""
    try:
        fields = json.loads(read_text(path))
        return fields | {"metadata": dict(fields.get("metadata") or {})}, set(map(str, fields["weight_map"].values()))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise FileError(f"{path} is not the index of a checkpoint, which is JSON with a weight_map") from None
