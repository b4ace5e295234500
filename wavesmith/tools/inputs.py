"""Gathers a run's arguments from the files that the command line names, and makes up the others."""

from __future__ import annotations

import contextlib
import functools
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from wavesmith.errors import ArgumentError, FileError
from wavesmith.formats.prepacking.names import stored_name
from wavesmith.runtime import contents, scalars, signature
from wavesmith.runtime.bundle import MANIFEST_NAME
from wavesmith.runtime.expression import evaluate
from wavesmith.runtime.function import are_same_types
from wavesmith.runtime.manifest import BlockFormat, IdUse, Kernel, Tensor
from wavesmith.runtime.views import Argument, Array, numpy_dtype, view_of
from wavesmith.tools import ids, npy_files
from wavesmith.tools.bindings import Bindings

if TYPE_CHECKING:
    from wavesmith.formats.format import Format
    from wavesmith.tools.gguf_files import GgufFiles

_SAME_FILE = ("…", "...")
_LFS_POINTER = b"version https://git-lfs"
# Small enough that a chain of matmuls over thousands of such values stays within f16.
_DEVIATION = 0.25
_MOST_RANDOM_ELEMENTS = 1 << 40


@dataclass(frozen=True)
class Call:
    arguments: list[Argument]
    dims: dict[str, int]
    """These are the dimensions that are open at run time."""
    idle: str | None
    """It says why an op has nothing to do for these ids, if that is so."""


def gather(
    kernel: Kernel,
    bindings: Bindings,
    formats: Mapping[str, Format],
    seed: int,
    note: Callable[[str], None],
    uses_at: Callable[[Mapping[str, int]], Sequence[IdUse]] | None = None,
) -> Call:
    """`note` hears of each conversion. For a source, `uses_at` gives what a bundle's kernel has in `id_uses`."""
    arguments = {argument.name: argument for argument in kernel.arguments}
    numbers, bindings = given_scalars(kernel, bindings)
    bindings.check_names([*kernel.dims, *kernel.fixed_dims], arguments)
    reader = _Reader(formats, note)
    arrays = {name: reader.read(place, arguments[name]) for name, place in bindings.files.items()}
    given = [arguments[name] for name in arrays]
    reader.require_companions(signature.flattened(given, list(arrays.values())))
    views = [view_of(array, "an argument") for array in signature.flattened(given, list(arrays.values()))]
    dims = signature.bind_dims(given, views, open_sizes(kernel, bindings))
    dims = completed(kernel, dims)
    uses = uses_at(dims) if uses_at else kernel.id_uses
    arrays |= numbers
    for name, argument in arguments.items():
        if name not in arrays:
            # Seeded by name, so that giving one argument a file changes no other.
            rng = np.random.default_rng([seed, zlib.crc32(name.encode())])
            arrays[name] = random_argument(argument, dims, formats, rng, uses)
    idle = ids.reaching_nothing(uses, {use.argument: np.asarray(arrays[use.argument]) for use in uses}, dims)
    return Call([arrays[name] for name in arguments], dims, idle)


def given_scalars(kernel: Kernel, bindings: Bindings) -> tuple[dict[str, Array], Bindings]:
    """Returns the scalars that have a value, and the bindings without them and without the kernel's own types."""
    for name, type in kernel.fixed_types.items():
        if not are_same_types([bindings.files.get(name, type)], [type]):
            raise ArgumentError(f"{kernel.name} was compiled for {name} = {type}, not {bindings.files[name]}")
    values, found = {**bindings.sizes, **bindings.files}, {}
    for each in (each for each in kernel.scalars.values() if each.name in values):
        try:
            found[each.name] = scalars.array_of(each, (int if each.type == "i32" else float)(str(values[each.name])))
        except ValueError:
            example = "3" if each.type == "i32" else "0.5"
            raise ArgumentError(
                f"'{each.name}' is a scalar {each}; give a number, as in {each.name}={example}"
            ) from None
    return found, bindings.without([*found, *kernel.fixed_types])


def files_read(named: Iterable[str | Path | None], words: Sequence[str]) -> list[Path]:
    """Lists the files that must not be overwritten: those named, a bundle's manifest, and those among `words`."""
    paths = [Path(each) for each in named if each]
    for place in Bindings.parse(words).files.values():
        with contextlib.suppress(FileError):
            path = _split(place)[0]
            paths += path.glob("*.safetensors") if path.is_dir() else [path]
    return [path / MANIFEST_NAME if path.is_dir() else path for path in paths]


def stored_types(words: Sequence[str], parameters: Mapping[str, str]) -> dict[str, str]:
    """Finds types for type parameters in the checkpoints that `words` name. `parameters` has each argument's."""
    from wavesmith.tools.safetensors_files import ArgumentReader

    found, last_model = dict[str, str](), None
    for name, place in Bindings.parse(words).files.items():
        try:
            path, tensor = _split(place, last_model)
        except FileError:
            continue
        last_model = path if tensor else last_model
        if name in parameters and parameters[name] not in found and tensor and _is_checkpoint(path):
            found[parameters[name]] = ArgumentReader(path).type_of(tensor)
    return found


def open_sizes(kernel: Kernel, bindings: Bindings) -> dict[str, int]:
    """Returns the sizes given for run-time dimensions. A size given for a compiled one must match it."""
    sizes = bindings.exact_sizes()
    for name, fixed in kernel.fixed_dims.items():
        if sizes.pop(name, fixed) != fixed:
            raise ArgumentError(f"{kernel.name} was compiled for {name} = {fixed}, not {bindings.sizes[name]}")
    return sizes


def completed(kernel: Kernel, known: Mapping[str, int]) -> dict[str, int]:
    """Returns every run-time dimension. One that is not known must have been compiled for a single value."""
    guards = kernel.variants[0].guards if len(kernel.variants) == 1 else ()
    dims = {guard.dims[0]: guard.min for guard in guards if len(guard.dims) == 1 and guard.min == guard.max}
    dims |= known
    if unknown := [name for name in kernel.dims if name not in dims]:
        example = " ".join(f"{name}=256" for name in unknown)
        raise ArgumentError(f"running {kernel.name} needs a value for {', '.join(unknown)}; add for example {example}")
    return {name: dims[name] for name in kernel.dims}


def random_bits(
    tensor: Tensor, dims: Mapping[str, int], rng: np.random.Generator, uses: Sequence[IdUse] = ()
) -> Argument:
    """Plain types get modest values, and ids those in range. Blocks get any bytes, so their scales may be wild."""
    if not tensor.shape:
        return scalars.array_of(tensor, int(rng.integers(1, 5)) if tensor.type == "i32" else rng.uniform(0.5, 1.5))
    if (drawn := ids.drawn(tensor, uses, dims, rng)) is not None:
        return drawn
    if tensor.parts:
        storages = signature.part_storages(tensor, dims)
        if side := tensor.parts.side:
            storages[side.name] = storages[side.name]._replace(shape=(0, side.width))
        arrays = {name: _random_array(tensor, storage, rng) for name, storage in storages.items()}
        contents.make_sound(tensor.parts, arrays, rng)
        return arrays
    return _random_array(tensor, signature.storage_of(tensor, dims), rng)


def _random_array(tensor: Tensor, storage: signature.Storage, rng: np.random.Generator) -> Array:
    dtype, _, shape = storage
    if np.prod(shape, dtype=float) > _MOST_RANDOM_ELEMENTS:
        raise ArgumentError(f"'{tensor.name}' would have the shape {list(shape)}, which does not fit in memory")
    if "int" in dtype:
        return rng.integers(0, 256, shape, np.uint8).astype(dtype, copy=False)
    return (_DEVIATION * rng.standard_normal(shape, np.float32)).astype(numpy_dtype(dtype))


def random_argument(
    tensor: Tensor,
    dims: Mapping[str, int],
    formats: Mapping[str, Format],
    rng: np.random.Generator,
    uses: Sequence[IdUse] = (),
) -> Argument:
    bits, shape = random_bits(tensor, dims, rng, uses), [evaluate(size, dims) for size in tensor.shape]
    if tensor.format is None or 0 in shape:
        return bits
    format = format_of(tensor, formats)
    from wavesmith.formats.codec import random_blocks
    from wavesmith.formats.encoding import several

    return several.random_argument(format, shape, rng) if format.tensors else random_blocks(format, shape, rng)


def format_of(tensor: Tensor, declared: Mapping[str, Format]) -> Format:
    """A bundle has no declarations, but a GGUF type or a list of parts tells the built-in format that it has."""
    if tensor.type in declared:
        return declared[tensor.type]
    refusal = ArgumentError(
        f"'{tensor.name}' is {tensor.type}, and without its declaration and the compiler's packages such blocks"
        " can be neither made up nor decoded; give an argument as NAME=FILE"
    )
    try:
        from wavesmith.formats.builtins import find_builtin
        from wavesmith.formats.prepacking.declaration import prepacked
    except ImportError:
        raise refusal from None
    if (stored := find_builtin(stored_name(tensor.type) or "")) and prepacked(stored).storage == tensor.format:
        return prepacked(stored)
    is_nameless = isinstance(tensor.format, BlockFormat) and tensor.format.gguf_type is None
    if is_nameless or not (found := find_builtin(tensor.type)) or found.storage != tensor.format:
        raise refusal
    return found


class _Reader:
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
