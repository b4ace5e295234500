"""Reads the arguments that the command line names as FILE or FILE:TENSOR."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from wavesmith.errors import ArgumentError, FileError
from wavesmith.formats.prepacking.names import stored_name
from wavesmith.runtime.bundle import MANIFEST_NAME
from wavesmith.runtime.manifest import Tensor
from wavesmith.runtime.views import Argument, Array
from wavesmith.tools import npy_files
from wavesmith.tools.bindings import Bindings
from wavesmith.tools.random_inputs import format_of

if TYPE_CHECKING:
    from wavesmith.formats.format import Format
    from wavesmith.tools.gguf_files import GgufFiles

_SAME_FILE = ("…", "...")
_LFS_POINTER = b"version https://git-lfs"


def files_read(named: Iterable[str | Path | None], words: Sequence[str]) -> list[Path]:
    """Lists the files that must not be overwritten: those named, a bundle's manifest, and those among `words`."""
    paths = [Path(each) for each in named if each]
    for place in Bindings.parse(words).files.values():
        with contextlib.suppress(FileError):
            path = _split(place)[0]
            paths += path.glob("*.safetensors") if path.is_dir() else [path]
    return [path / MANIFEST_NAME if path.is_dir() else path for path in paths]


def stored_types(words: Sequence[str], parameters: Mapping[str, str]) -> dict[str, str]:
    """Finds types for type parameters in the model files that `words` name. `parameters` has each argument's."""
    from wavesmith.tools.gguf_files import GgufFiles
    from wavesmith.tools.safetensors_files import ArgumentReader

    found, last_model, gguf_files = dict[str, str](), None, GgufFiles()
    for name, place in Bindings.parse(words).files.items():
        try:
            path, tensor = _split(place, last_model)
        except FileError:
            continue
        last_model = path if tensor else last_model
        if name not in parameters or parameters[name] in found or not tensor:
            continue
        if _is_checkpoint(path):
            found[parameters[name]] = ArgumentReader(path).type_of(tensor)
        elif _starts_with(path, b"GGUF") and (type := gguf_files.type_of(path, tensor)):
            found[parameters[name]] = type
    return found


class Reader:
    """Reads one call's arguments from .npy, GGUF and safetensors files. `note` is called for each conversion."""

    def __init__(self, formats: Mapping[str, Format], note: Callable[[str], None]) -> None:
        self._formats, self._note = formats, note
        self._last_model: Path | None = None
        self._companions: list[tuple[Tensor, Path, str, Array]] = []

    def require_companions(self, given: Sequence[Array]) -> None:
        """A scale that lies beside a weight must be among the arrays that the kernel is given, from whatever file."""
        for argument, path, name, values in self._companions:
            if not any(_holds(array, values) for array in given):
                shape = list(values.shape) or [1]
                raise ArgumentError(
                    f"what '{argument.name}' reads is not the weight without {name} of {path}. Give the kernel a"
                    f" parameter such as `scale: f32{shape}` and apply it, as in `matmul(x, {argument.name}) * scale`,"
                    f" with scale={path}:{name}; or declare a format that has it among its tensors"
                )

    def read(self, place: str, argument: Tensor) -> Argument:
        path, tensor = _split(place, self._last_model)
        if not path.is_dir() and _starts_with(path, _LFS_POINTER):
            raise FileError(f"{path} is only a Git LFS pointer; `git lfs pull` fetches the file")
        if _is_checkpoint(path):
            from wavesmith.tools.safetensors_files import ArgumentReader

            self._last_model = path
            checkpoint = ArgumentReader(path)
            if argument.parts:
                parts = checkpoint.parts(tensor, argument, self._declaration(argument), self._note)
            else:
                stored = checkpoint.tensor(tensor, argument)
            self._companions += [(argument, path, *each) for each in checkpoint.companions.items()]
            if argument.parts:
                return parts
        elif argument.parts:
            advice = f"give {argument.name}=FILE.safetensors:PREFIX"
            raise ArgumentError(f"'{argument.name}' is {argument.type}, which is made of several tensors; {advice}")
        elif _starts_with(path, b"GGUF") or path.suffix.lower() == ".gguf":
            self._last_model = path
            array = self._from_gguf(path, tensor, argument)
            self._companions += [(argument, path, *each) for each in self._gguf_files.companions(path, tensor).items()]
            return array
        elif tensor:
            raise FileError(f"{path} is not a GGUF file or a .safetensors file, so it has no tensor '{tensor}'")
        else:
            stored = npy_files.read(path)
        array = npy_files.as_declared(stored, argument, path)
        if array.dtype != stored.dtype:
            self._note(f"{path} holds {stored.dtype}; converted it to {argument.type} for '{argument.name}'")
        return array

    def _declaration(self, argument: Tensor) -> Format | None:
        with contextlib.suppress(ArgumentError):
            return format_of(argument, self._formats)
        return None

    def _from_gguf(self, path: Path, name: str, argument: Tensor) -> Array:
        """GGUF holds stored layouts only."""
        if stored_name(argument.type) is None or not (stored := format_of(argument, self._formats).stored):
            return self._gguf_files.read(path, name, argument)
        from wavesmith.api.codec import prepack

        blocks = self._gguf_files.read(path, name, replace(argument, type=stored.name, format=stored.storage))
        packed = prepack(blocks, stored)
        self._note(f"{path} holds {stored.name}; prepacked it for '{argument.name}'")
        return packed

    @functools.cached_property
    def _gguf_files(self) -> GgufFiles:
        from wavesmith.tools.gguf_files import GgufFiles

        return GgufFiles()


def _holds(array: Array, values: Array) -> bool:
    """Whether an argument has these values, rounded to its own type."""
    if array.size != values.size or not (npy_files.is_float(array) or array.dtype == values.dtype):
        return False
    return np.allclose(array.ravel().astype(np.float64), values.ravel().astype(np.float64), rtol=2**-8, atol=0)


def _split(place: str, last_model: Path | None = None) -> tuple[Path, str]:
    """Either half of FILE:TENSOR may hold colons, so the file is the longest prefix that exists."""
    pieces = place.split(":")
    if pieces[0] in _SAME_FILE and last_model:
        return last_model, ":".join(pieces[1:])
    for count in range(len(pieces), 0, -1):
        # Not every shell expands a tilde after `name=`.
        with contextlib.suppress(OSError, RuntimeError):
            path = Path(":".join(pieces[:count])).expanduser()
            if path.is_file() or (pieces[0] and _is_checkpoint(path) and path.is_dir()):
                return path, ":".join(pieces[count:])
    names_tensor = ".gguf:" in place or ".safetensors:" in place
    raise FileError(f"there is no file {place.rpartition(':')[0] if names_tensor else place}")


def _is_checkpoint(path: Path) -> bool:
    return any(path.glob("*.safetensors")) if path.is_dir() else path.suffix.lower() == ".safetensors"


def _starts_with(path: Path, magic: bytes) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(magic)) == magic
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None
