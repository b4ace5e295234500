"""Blocks to numbers and back, on the CPU."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wavesmith.errors import ArgumentError
from wavesmith.formats import builtins, codec
from wavesmith.formats.encoding import several
from wavesmith.formats.encoding.derive import with_encoder
from wavesmith.formats.encoding.limits import require_held
from wavesmith.formats.encoding.search.encoder import chosen_search
from wavesmith.formats.format import Format
from wavesmith.formats.prepacking.declaration import prepacked
from wavesmith.formats.prepacking.layout import layout_of
from wavesmith.formats.prepacking.permutation import permuted
from wavesmith.formats.tensors import Tensors
from wavesmith.runtime.tensors import to_numpy
from wavesmith.runtime.views import DTYPE_NAMES, Array, is_torch

_PLAIN = ("f32", "f16", "bf16")
_PREPACKED = re.compile(r"prepacked\((.+)\)", re.IGNORECASE)


def quantize(
    array: ArrayLike, format: str | Format, *, importance: ArrayLike | None = None, search: bool | None = None
) -> Any:
    """Turns numbers [..., K] into uint8 blocks [..., bytes a row].

    It searches for the scales with the least squared error if the format has no encode clause, if `search` is true, or
    if there is an `importance`. That is [K], or [E, K] for experts, and weights each column's error. With `search`
    false, the bytes are those that the `quantize` op gives.

    A format made of several tensors takes [N, K] or [E, N, K] and gives a dict of arrays. A value that the format
    cannot hold, such as a NaN or one beyond its largest scale, raises ArgumentError with its place.
    """
    resolved, values = resolve_format(format), _as_array(array)
    if resolved.stored:
        return prepack(quantize(values, resolved.stored, importance=importance, search=search), resolved.stored)
    if importance is not None and search is False:
        raise ArgumentError("only the search can follow an importance; leave out search=False")
    weights = None if importance is None else _checked_importance(_as_array(importance), values.shape)
    several.require_encoder(resolved)
    element = _stored_type(resolved)
    found = None if element else chosen_search(resolved, search if weights is None else True)
    require_held(resolved, values, element)
    if resolved.tensors:
        return several.searched(found, values, weights) if found else several.encode(resolved, values)
    if found:
        shape = codec.stored_shape(resolved, values.shape)
        return found.encode(values.reshape(math.prod(shape[:-1]), values.shape[-1]), weights).reshape(shape)
    return codec.encode(with_encoder(resolved), values)


def _checked_importance(importance: Array, shape: tuple[int, ...]) -> Array:
    """Returns f32 [1, K] or [E, K], each row scaled so that its greatest is 1."""
    shapes = dict.fromkeys([shape[-1:], (*shape[:-2], *shape[-1:])])
    if importance.shape not in shapes or not np.can_cast(importance.dtype, np.float64, "same_kind"):
        wanted, given = " or ".join(str(list(each)) for each in shapes), f"{importance.dtype} {list(importance.shape)}"
        raise ArgumentError(f"the importance of {list(shape)} has a number for each column, so {wanted}, not {given}")
    rows = np.atleast_2d(importance).astype(np.float64)
    if not (np.isfinite(rows) & (rows >= 0)).all():
        raise ArgumentError("an importance must be finite, and cannot be negative")
    rows = rows.reshape(math.prod(rows.shape[:-1]), rows.shape[-1])
    return np.asarray(rows / np.maximum(rows.max(axis=1, initial=0, keepdims=True), np.finfo(float).tiny)).astype(
        np.float32
    )


def _stored_type(format: Format) -> str | None:
    """Returns the float type whose bit patterns a plain or lossless format stores."""
    if format.name in _PLAIN:
        return format.name
    coder = several.coder_for(format) if format.tensors and not format.encode else None
    return coder.patterns.type if coder else None


def dequantize(blocks: ArrayLike | Mapping[str, Any], format: str | Format) -> NDArray[np.float32]:
    """Turns uint8 blocks [..., bytes a row] into float32 [..., K]. It takes any tensor of `gguf.GGUFReader`.

    A format made of several tensors takes a dict of arrays.
    """
    resolved = resolve_format(format)
    if resolved.tensors:
        return several.decode(Tensors.of(resolved, blocks, "blocks")).astype(np.float32, copy=False)
    if isinstance(blocks, Mapping):
        raise ArgumentError(f"{resolved.name} is stored as one array, not as a dict")
    array = _as_array(blocks)
    if resolved.name in _PLAIN and array.dtype.name == DTYPE_NAMES[resolved.name]:
        return array.astype(np.float32)
    return codec.decode(resolved, array)


def prepack(blocks: ArrayLike, format: str | Format, *, layout: int = 1) -> NDArray[np.uint8]:
    """Reorders the bits of uint8 blocks [..., bytes a row] into the order that `prepacked(format)` takes."""
    stored = resolve_format(format)
    return permuted(_rows_of(blocks, prepacked(stored, layout)), layout_of(stored).sources)


def unprepack(blocks: ArrayLike, format: str | Format, *, layout: int = 1) -> NDArray[np.uint8]:
    """Returns the very bytes that `prepack` was given."""
    stored = resolve_format(format)
    return permuted(_rows_of(blocks, prepacked(stored, layout)), layout_of(stored).places)


def _rows_of(blocks: ArrayLike, format: Format) -> NDArray[np.uint8]:
    array, stored = _as_array(blocks), format.stored or format
    if array.dtype != np.uint8 or not array.ndim:
        raise ArgumentError(f"{stored.name} data must be uint8 [..., bytes a row], not {array.dtype}{[*array.shape]}")
    if array.shape[-1] % format.block_bytes:
        raise ArgumentError(
            f"prepacked {stored.name} needs rows of a multiple of {format.block} elements, which is"
            f" {format.block_bytes} bytes, but these have {array.shape[-1]:,} bytes"
        )
    return array


def resolve_format(format: str | Format) -> Format:
    if isinstance(format, Format):
        return format
    if not isinstance(format, str):
        raise ArgumentError(f"a format is a name or an entry of a module's `formats`, not {format!r:.60}")
    if inner := _PREPACKED.fullmatch(format):
        return prepacked(resolve_format(inner[1]))
    return builtins.plain(format.lower()) if format.lower() in _PLAIN else builtins.builtin(format)


def _as_array(value: ArrayLike) -> Array:
    try:
        return to_numpy(value, "the array") if is_torch(value) else np.asarray(value)
    except (ValueError, TypeError, RuntimeError) as error:
        raise ArgumentError(f"this {type(value).__name__} cannot be read as an array: {error}") from None
