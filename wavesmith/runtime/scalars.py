"""Scalar arguments. On the host each is an array of one element, and a launch takes its bits in place of an address."""

from __future__ import annotations

import struct
from numbers import Integral, Real
from typing import Any

import numpy as np

from wavesmith.errors import ArgumentError
from wavesmith.runtime.manifest import Tensor
from wavesmith.runtime.views import DTYPE_NAMES, Array


def bits_of(argument: Tensor, value: Any) -> int:
    """Checks the value of a scalar, which is a number or a NumPy array of one, and returns its 32 bits."""
    if isinstance(value, np.ndarray) and value.size == 1:
        value = value.item()
    is_whole = argument.type == "i32"
    if not isinstance(value, Integral if is_whole else Real):
        advice = "; a tensor's value would have to be waited for, so take .item(), or declare a tensor of one element"
        message = (
            f"'{argument.name}' is a scalar {argument.type}, so it takes {'an integer' if is_whole else 'a number'}"
        )
        raise ArgumentError(f"{message}, not {type(value).__name__}{advice * hasattr(value, 'data_ptr')}")
    try:
        packed = struct.pack("<i", value) if is_whole else struct.pack("<f", value)
    except (OverflowError, struct.error):
        raise ArgumentError(f"'{argument.name}' is {value}, which is too large for an {argument.type}") from None
    return int.from_bytes(packed, "little")


def array_of(argument: Tensor, value: Any) -> Array:
    return np.array([bits_of(argument, value)], np.uint32).view(DTYPE_NAMES[argument.type])


def stored_bits(memory: Array) -> int:
    """Returns the bits of a scalar that is held as an array."""
    return int.from_bytes(memory.tobytes(), "little")
