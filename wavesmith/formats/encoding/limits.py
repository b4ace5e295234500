"""The values that a format cannot hold: the CPU refuses them, and a kernel marks their block as not finite."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from wavesmith.errors import ArgumentError
from wavesmith.formats import arithmetic, codec
from wavesmith.formats.encoding.derive import with_encoder
from wavesmith.formats.encoding.search.encoder import Search, chosen_search
from wavesmith.formats.format import Format
from wavesmith.runtime.views import Array

# This many elements are checked together, which bounds the memory of the check.
_SLAB = 1 << 20
_PROBED_SIZES = np.append(2.0 ** np.arange(-24, 128, 3), np.finfo(np.float32).max)
# The size at which an encoder fails lies between two probes, and depends on the block's values.
_MARGIN = 64


@dataclass(frozen=True)
class _Range:
    """What a format's encoder reaches, found by encoding blocks of growing size."""

    safe_low: float
    safe_high: float
    """A block whose values lie between these needs no closer look."""
    low: float
    high: float
    """The values at which the encoder saturates. An end is infinite if it overflows there instead."""
    rounding: float
    """The largest error of a value within the range, as a share of its block's peak."""


def require_held(format: Format, values: Array, element: str | None = None) -> None:
    """Raises ArgumentError at the first value that the format cannot hold. A value too small for it rounds to zero.

    `element` is the float type whose bit patterns the format stores, if it does. NaN and infinities are then held.
    """
    if not np.can_cast(values.dtype, np.float64, "same_kind"):
        raise ArgumentError(f"only real numbers can be quantized, not {values.dtype}")
    if not values.ndim or not values.size or values.shape[-1] % format.block:
        return
    rows = values.reshape(-1, values.shape[-1])
    step = max(_SLAB // rows.shape[1], 1)
    for first in range(0, len(rows), step):
        slab = rows[first : first + step].reshape(-1, format.block)
        with np.errstate(all="ignore"):
            faults = _overflows(slab, element) if element else _out_of_range(format, slab)
        if faults is not None and faults.any():
            _refuse(format, values, first * rows.shape[1] + int(faults.argmax()))


def _overflows(values: Array, element: str) -> NDArray[np.bool_] | None:
    if values.dtype == (dtype := arithmetic.DTYPES[element]):
        return None
    return np.asarray(np.isfinite(values) & np.isinf(values.astype(np.float32).astype(dtype)))


def _out_of_range(format: Format, given: Array) -> NDArray[np.bool_] | None:
    blocks, limits = given.astype(np.float32, copy=False), _range_of(format)
    if limits.safe_low <= blocks.min() and blocks.max() <= limits.safe_high:
        return None
    if (faults := ~np.isfinite(blocks)).any():
        return np.asarray(faults)
    doubtful = ((blocks < limits.safe_low) | (blocks > limits.safe_high)).any(axis=1)
    wanted = blocks[doubtful].astype(np.float64)
    held = _round_trip(format, wanted)
    slack = limits.rounding * np.abs(held).max(axis=1, keepdims=True)
    is_peak = np.abs(wanted) == np.abs(wanted).max(axis=1, keepdims=True)
    overflows = is_peak & ~np.isfinite(held).all(axis=1, keepdims=True)
    faults[doubtful] = overflows | (wanted < limits.low - slack) | (wanted > limits.high + slack)
    return np.asarray(faults)


def _refuse(format: Format, values: Array, flat_index: int) -> NoReturn:
    place = [int(index) for index in np.unravel_index(flat_index, values.shape)]
    value = float(values[tuple(place)])
    why = "it has no code for it" if not math.isfinite(value) else "it is beyond the format's range"
    raise ArgumentError(f"{format.name} cannot hold the value {value:.6g} at {place}: {why}")


def _round_trip(format: Format, blocks: Array) -> NDArray[np.float64]:
    search = _only_search(format)
    data = search.encode(blocks.reshape(-1, format.block)) if search else codec.encode(with_encoder(format), blocks)
    return codec.decode(format, data).astype(np.float64).reshape(blocks.shape)


@functools.cache
def _only_search(format: Format) -> Search | None:
    """A clause clips no value that the format can hold, so it finds the range wherever there is one."""
    try:
        return chosen_search(format, asked=False)
    except ArgumentError:
        return chosen_search(format)


@functools.cache
def _range_of(format: Format) -> _Range:
    rising = np.linspace(1, 0, format.block)
    shapes = np.array([np.ones(format.block), rising, 2 * rising - 1, rising == 1])
    probes = _PROBED_SIZES[:, None, None] * np.concatenate([shapes, -shapes])
    held = _round_trip(format, probes)
    is_finite = np.asarray(np.isfinite(held).all(axis=-1))
    overflow = min(_PROBED_SIZES[~is_finite.all(axis=1)], default=math.inf)
    low, high = float(held[is_finite].min(initial=0)), float(held[is_finite].max(initial=0))
    safe_low, safe_high = max(low, -overflow) / _MARGIN, min(high, overflow) / _MARGIN
    if not is_finite[-1].any():
        return _Range(safe_low, safe_high, -math.inf, math.inf, 0.0)
    rounding = max(_rounding_near(format, end) for end in (low, high))
    return _Range(safe_low, safe_high, low, high, rounding)


def _rounding_near(format: Format, end: float) -> float:
    """Returns half the step from the last level to the one before, as a fraction of the last."""
    blocks = np.full((17 if _only_search(format) else 257, format.block), end)
    blocks[:, -1] *= np.linspace(0, 1, len(blocks))
    levels = np.unique(np.abs(_round_trip(format, blocks)[:, -1]))
    return float(levels[-1] - levels[-2]) / 2 / abs(end) if len(levels) > 1 else float(end != 0)


@functools.cache
def nan_block(format: Format) -> NDArray[np.uint8]:
    """Returns what a kernel stores for a block that is not finite: NaN in every float field, and all other bits set."""
    block = np.full((1, format.block_bytes), 0xFF, np.uint8)
    for field in (field for field in format.fields if field.scalar.is_float):
        arithmetic.entries(block, field)[...] = arithmetic.scalar_bits(field.scalar, math.nan)
    return block.reshape(-1)
