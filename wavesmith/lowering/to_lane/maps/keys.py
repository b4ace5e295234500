"""Integers that order floats, with both zeros alike and NaN the greatest."""

from __future__ import annotations

from wavesmith.ir.lane.value import F32, I32, Value

LEAST, GREATEST = -(2**31), 2**31 - 1
"""The first is below the key of every float, and the second is that of NaN."""


def of_float(value: Value) -> Value:
    key = _flipped((value + 0).bitcast(I32))
    return value.compare("!=", value).select(key.like(GREATEST), key)


def to_float(key: Value) -> Value:
    return _flipped(key).bitcast(F32)


def _flipped(bits: Value) -> Value:
    return (bits < 0).select(bits ^ GREATEST, bits)
