"""The types that dot and matrix instructions multiply, and how their elements pack into 32-bit words."""

from __future__ import annotations

FIXED_POINT = "i16"
"""16-bit integers for dot products of int8: a word of four signed high bytes, then one of their signed low bytes."""
OPERAND_BYTES = {"i8": 1, FIXED_POINT: 2, "f16": 2, "bf16": 2, "f32": 4}
# 32 elements of e3m2 are a string of six words, and two of padding.
LOW_BIT = {"i4": 8, "e2m1": 8, "e3m2": 4, "e4m3": 4, "e4m3fnuz": 4, "e5m2": 4, "e5m2fnuz": 4}
"""The operands that only matrix instructions take, and how many of each a word holds."""
PER_WORD = {type: 4 // size for type, size in OPERAND_BYTES.items()} | LOW_BIT
INTEGERS = ("i4", "i8", FIXED_POINT)


def bytes_of(type: str, count: int) -> int:
    return 4 * count // PER_WORD[type]
