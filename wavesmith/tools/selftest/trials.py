"""Holds a case that is ready to run. A saved folder has `cases.json`, and a bundle with arrays for each case."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from wavesmith.errors import FileError
from wavesmith.runtime import atomic, records, seals, signature
from wavesmith.runtime.bundle import LISTING, Bundle
from wavesmith.runtime.files import read_text
from wavesmith.runtime.guard import Guard
from wavesmith.runtime.manifest import Kernel
from wavesmith.runtime.views import Array, numpy_dtype
from wavesmith.targets.stored import open_bundle

FORMAT_VERSION = 2
INDEX_NAME = "cases.json"
_ARRAYS_NAME = "arrays.npz"
_INDEX = seals.Kind(
    "list of cases", seals.json_key, seals.json_with("format_version", "target", "platform", "built_by", "cases")
)


@dataclass(frozen=True)
class Simulated:
    """The simulator's figures for a whole call, kept with the case so that running it needs no simulator."""

    card: str
    launches: int
    cycles: int
    microseconds: float
    matrix_busy: float
    memory_busy: float
    dram_bytes: int


@dataclass(frozen=True)
class Entry:
    name: str
    source: str
    dims: Mapping[str, int]
    backend: str
    bound: float
    is_quick: bool
    is_large: bool = False
    """The case's arrays are stored small, and repeated to fill `dims`. It is too large for the emulator."""
    simulated: Mapping[str, Simulated] = field(default_factory=dict)
    """The figures with `cold` caches and with `warm` ones. It is empty for a chip that the simulator does not know."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w-]*", self.name, re.ASCII):
            raise ValueError(f"'{self.name}' cannot be the name of a case")


@dataclass(frozen=True)
class Index:
    target: str
    platform: str
    built_by: str
    cases: tuple[Entry, ...]

    @staticmethod
    def load(folder: Path) -> Index:
        path = atomic.committed(folder, INDEX_NAME)
        if not path.is_file():
            raise FileError(f"{folder} is not a folder of cases; `wavesmith selftest --target T --save DIR` makes one")
        try:
            fields = json.loads(read_text(path))
            version = fields.pop("format_version", None) if isinstance(fields, dict) else None
            if version not in range(1, FORMAT_VERSION + 1):
                raise ValueError(f"its format version is {version}, and this Wavesmith reads up to {FORMAT_VERSION}")
            fields.pop(seals.JSON_KEY, None)
            return records.from_json(Index, fields, "cases")
        except (ValueError, RecursionError) as error:
            raise FileError(f"cannot use {path}: {error}") from None


@dataclass(frozen=True)
class Trial:
    entry: Entry
    bundle: Bundle
    arrays: Sequence[Array]
    """The arrays of the arguments."""
    expected: Sequence[Array]
    """The reference's outputs, in the order of `outputs`."""

    def fresh_arrays(self) -> Sequence[Array]:
        """Copies the arguments only if a call changes some, since a large case's take gigabytes."""
        return [each.copy() for each in self.arrays] if self.bundle.manifest.kernels[0].written else self.arrays

    def at_full_size(self) -> Trial:
        if not self.entry.is_large:
            return self
        kernel, dims = self.bundle.manifest.kernels[0], self.entry.dims
        pairs = zip(kernel.tensors, [*self.arrays, *self.expected], strict=True)
        full = [_repeated(array, signature.storage_of(tensor, dims).shape) for tensor, array in pairs]
        return replace(self, arrays=full[: len(self.arrays)], expected=full[len(self.arrays) :])

    def saved(self) -> Bundle:
        """Returns the bundle, with the arrays as one more file."""
        # As bytes, since the format has no name for the narrow floats.
        arrays, archive = [*self.arrays, *self.expected], io.BytesIO()
        stored = [np.ascontiguousarray(each).view(np.uint8) for each in arrays]
        np.savez_compressed(archive, *stored, dtypes=[each.dtype.name for each in arrays])
        files = {**self.bundle.files, _ARRAYS_NAME: archive.getvalue()}
        return replace(self.bundle, files=files)

    @staticmethod
    def load(folder: Path, entry: Entry) -> Trial:
        bundle = open_bundle(folder / entry.name)
        if _ARRAYS_NAME not in bundle.files:
            raise FileError(f"{folder / entry.name} is not a case: it has no {_ARRAYS_NAME}")
        with np.load(io.BytesIO(bundle.files[_ARRAYS_NAME])) as archive:
            arrays = [archive[f"arr_{n}"].view(numpy_dtype(str(name))) for n, name in enumerate(archive["dtypes"])]
        count = sum(len(argument.arrays) for argument in bundle.manifest.kernels[0].arguments)
        return Trial(entry, bundle, arrays[:count], arrays[count:])


def _repeated(array: Array, shape: Sequence[int]) -> Array:
    return np.pad(array, [(0, full - own) for own, full in zip(array.shape, shape, strict=True)], mode="wrap")


def check_folder(folder: Path, names: Iterable[str]) -> None:
    """Refuses a folder in which saving these cases may lose something."""
    Guard().check_all(folder, [INDEX_NAME], _INDEX)
    for name in names:
        LISTING.check(folder / name, Guard(), [_ARRAYS_NAME])


def save(folder: Path, index: Index, bundles: Mapping[str, Bundle]) -> None:
    """Writes the index and each case's bundle: all of them, or none."""
    check_folder(folder, ())
    files = {INDEX_NAME: _INDEX.sealed(seals.json_text({"format_version": FORMAT_VERSION, **records.to_json(index)}))}
    stale = []
    for case, bundle in bundles.items():
        stale += [f"{case}/{name}" for name in LISTING.make_room(folder / case, bundle.files, Guard())]
        files |= {f"{case}/{name}": content for name, content in bundle.contents().items()}
    atomic.replace_files(folder, files, stale)


def outputs(kernel: Kernel, arguments: Sequence[Any], returned: Any) -> list[Array]:
    """Lists a call's results, and then the arguments that it changed."""
    values = [returned] if isinstance(returned, np.ndarray | dict) else list(returned or ())
    results = [array for value in values for array in (value.values() if isinstance(value, dict) else [value])]
    return results + [array for each, array in zip(kernel.arguments, arguments, strict=True) if each in kernel.written]
