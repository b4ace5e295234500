"""Consecutive bytes in memory, moved as words in the widest accesses that their alignment allows."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import GLOBAL, I32, I64, Operand, Type, Value

WIDEST = 16


@dataclass(frozen=True)
class Address:
    """A pointer, and a power of two that divides it."""

    lane: Lane
    pointer: Value
    alignment: int

    def plus(self, offset: Operand, multiple_of: int = 1) -> Address:
        """Advances by a constant, or by a value that is not negative and is a multiple of `multiple_of`."""
        offset = self.lane.value(offset)
        step = multiple_of if offset.constant is None else offset.constant
        if self.pointer.type == GLOBAL and offset.constant is None:
            offset = offset.to(I64)
        return Address(self.lane, self.pointer + offset, math.gcd(self.alignment, step))

    def at(self, index: Value, size: int) -> Address:
        return self.plus(index * size, size)

    @property
    def low_bits(self) -> Value:
        return self.lane.pure("llvm.ptrtoint", I32, self.pointer)

    def read(self, size: int) -> list[Value]:
        """Loads the next `size` bytes as words. A last, partial word is zero-extended."""
        load = self.lane.read if self.pointer.type == GLOBAL else self.lane.load
        words: list[Value] = []
        for offset, type in self._accesses(size):
            value = load(self.pointer + offset, type, math.gcd(self.alignment, offset, type.bits // 8))
            if type.scalar == "i32":
                words += value.entries()
            elif offset % 4:
                words[-1] |= value.to(I32) << 8 * (offset % 4)
            else:
                words.append(value.to(I32))
        return words

    def write(self, words: Sequence[Value], size: int | None = None) -> None:
        for offset, type in self._accesses(4 * len(words) if size is None else size):
            if type.scalar == "i32":
                value = self.lane.vector(words[offset // 4 : offset // 4 + type.length])
            else:
                value = (words[offset // 4] >> 8 * (offset % 4)).to(type)
            self.lane.store(self.pointer + offset, value, math.gcd(self.alignment, offset, type.bits // 8))

    def _accesses(self, size: int) -> Iterator[tuple[int, Type]]:
        unaligned = self.pointer.type == GLOBAL and self.lane.target.unaligned_loads
        width, offset = WIDEST if unaligned else min(self.alignment, WIDEST), 0
        while offset < size:
            while offset + width > size:
                width //= 2
            yield offset, I32.times(width // 4) if width >= 4 else Type(f"i{8 * width}")
            offset += width


def pack(parts: Sequence[tuple[Value, int]]) -> list[Value]:
    """Packs zero-extended values, each given with its size in bytes, back to back into words."""
    words: list[Value] = []
    offset = 0
    for value, size in parts:
        shift = 8 * (offset % 4)
        if shift:
            words[-1] |= value << shift
        if not shift or shift + 8 * size > 32:
            words.append(value >> (32 - shift) % 32)
        offset += size
    return words


def extract(words: Sequence[Value], offset: int, size: int) -> Value:
    """Extracts up to four bytes from words, zero-extended."""
    shift = 8 * (offset % 4)
    value = words[offset // 4] >> shift
    if shift + 8 * size > 32:
        value |= words[offset // 4 + 1] << 32 - shift
    return value & (1 << 8 * size) - 1
