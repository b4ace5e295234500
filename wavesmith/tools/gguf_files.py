"""A kernel's arguments from GGUF files. A split model is searched through all its parts."""

from __future__ import annotations

from pathlib import Path

from wavesmith.api.gguf_layout import KNOWN_TYPES, GgufFile, StoredTensor, parts_of, scales_of
from wavesmith.errors import ArgumentError, FileError, suggestion
from wavesmith.runtime.manifest import BlockFormat, Tensor
from wavesmith.runtime.views import Array


class GgufFiles:
    """The GGUF files of a command. Opening one passes over its whole vocabulary, so each is opened once."""

    def __init__(self) -> None:
        self._opened: dict[Path, dict[str, GgufFile]] = {}

    def read(self, path: Path, name: str, argument: Tensor) -> Array:
        if not name:
            homes = self._homes(path)
            fitting = (each for each, file in homes.items() if _blocks_of(file, file.tensors[each], argument))
            raise ArgumentError(f"say which tensor of the file: {argument.name}={path}:{next(fitting, 'TENSOR')}")
        file = self._find(path, name)
        tensor = file.tensors[name]
        if (blocks := _blocks_of(file, tensor, argument)) is None:
            raise ArgumentError(
                f"'{argument.name}' is declared {argument.type}, but {name} in {path} is"
                f" {_type_name(file, tensor)}; declare that type, or choose another tensor"
            )
        return file.array(tensor, blocks)

    def type_of(self, path: Path, name: str) -> str | None:
        """Returns the name of a tensor's built-in type, or None if its type id does not identify one."""
        from wavesmith.api.gguf_tensors import identify

        file = self._find(path, name)
        try:
            return identify(file, file.tensors[name])[0]
        except FileError:
            return None

    def companions(self, path: Path, name: str) -> dict[str, Array]:
        """Returns the scales that go with a tensor, which may be in another part of the model."""
        return scales_of(name, self._homes(path))

    def _homes(self, path: Path) -> dict[str, GgufFile]:
        if path not in self._opened:
            homes = self._opened[path] = {}
            for file in map(GgufFile, [path, *filter(Path.exists, parts_of(path)[1:])]):
                homes |= {name: file for name in file.tensors if name not in homes}
        return self._opened[path]

    def _find(self, path: Path, name: str) -> GgufFile:
        others, seen = parts_of(path)[1:], self._homes(path)
        if name in seen:
            return seen[name]
        missing = [part.name for part in others if not part.exists()]
        advice = f"; it may be in {missing[0]}, which is missing" if missing else suggestion(name, seen)
        raise ArgumentError(f"{path} has no tensor '{name}'{advice}")


def _blocks_of(file: GgufFile, tensor: StoredTensor, argument: Tensor) -> BlockFormat | None:
    """Returns the tensor's block format, or None if it is not of the argument's type."""
    if not isinstance(format := argument.format, BlockFormat):
        name, blocks = KNOWN_TYPES.get(tensor.type_id, (None, None))
        return blocks if name == argument.type else None
    # A format that claims no GGUF type may describe any whose blocks are of its size.
    if format.gguf_type is None and tensor.type_id in KNOWN_TYPES:
        _, known = KNOWN_TYPES[tensor.type_id]
        return format if (known.block, known.block_bytes) == (format.block, format.block_bytes) else None
    return format if format.gguf_type in (None, tensor.type_id) and file.holds(tensor.type_id, format) else None


def _type_name(file: GgufFile, tensor: StoredTensor) -> str:
    if tensor.type_id in KNOWN_TYPES:
        return KNOWN_TYPES[tensor.type_id][0]
    try:
        from wavesmith.api.gguf_tensors import identify

        return identify(file, tensor)[0]
    except (ImportError, FileError):
        return f"of type id {tensor.type_id}, with {len(tensor.room):,} bytes for {list(tensor.shape)}"
