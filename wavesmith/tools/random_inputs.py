"""Draws random arguments for a kernel, from its manifest."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from wavesmith.errors import ArgumentError
from wavesmith.formats.prepacking.names import stored_name
from wavesmith.runtime import contents, scalars, signature
from wavesmith.runtime.expression import evaluate
from wavesmith.runtime.manifest import BlockFormat, IdUse, Tensor
from wavesmith.runtime.views import Argument, Array, numpy_dtype
from wavesmith.tools import ids

if TYPE_CHECKING:
    from wavesmith.formats.format import Format

# Small enough that a chain of matmuls over thousands of such values stays within f16.
_DEVIATION = 0.25
_MOST_RANDOM_ELEMENTS = 1 << 40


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
