"""Reads an additive mask as words: for a lane's scores, or to learn whether a part of it hides all or adds nothing."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from wavesmith.formats.unpack.operands import OPERAND_BYTES
from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import I32, Value
from wavesmith.lowering.to_lane.memory import WIDEST, Address, pack

SHOWS, ADDS = 1, 2
"""The flags of a part of a mask: some entry is not minus infinity, and some entry is not zero."""
_MINUS_INFINITY = {"f16": 0xFC00, "bf16": 0xFF80, "f32": 0xFF800000}
_ENTRIES_AT_ONCE = 16

Run = tuple[Address, Value, int]
"""Neighbouring entries of a row. The first one's column is a value plus a constant, which keeps their alignment."""


@dataclass(frozen=True)
class MaskReader:
    lane: Lane
    type: str
    end: Value
    hides: bool = False
    """Whether the columns from `end` on read as minus infinity. Otherwise they repeat the last one."""

    @property
    def size(self) -> int:
        return OPERAND_BYTES[self.type]

    def words(self, runs: Sequence[Run], length: int, is_inside: Value) -> list[Value]:
        """Loads runs of this length: whole where all lie before `end` and the chip can, and else entry by entry."""
        is_whole, whole = self._whole(runs, length, is_inside)

        def singly() -> list[Value]:
            words = []
            for row, column, more in runs:
                own = self.gathered([(row, column + (more + n)) for n in range(length)])
                words += self._hidden_past_end(own, column + more) if self.hides else own
            return words

        return self.lane.branch(is_whole, [I32] * (len(runs) * length * self.size // 4), whole, singly, "mask")

    def flags_of_run(self, row: Address, column: Value, length: int) -> Value:
        """Returns the flags of a long run. Entry by entry it is read in a loop, which takes few registers."""
        lane, step = self.lane, math.gcd(length, _ENTRIES_AT_ONCE)
        is_whole, whole = self._whole([(row, column, 0)], length, column + length <= self.end)

        def singly() -> list[Value]:
            with lane.loop("entries", length // step, [lane.constant(0)], ["flags"]) as loop:
                words = self.gathered([(row, column + loop.index * step + n) for n in range(step)])
                loop.carry = [loop.carry[0] | self.flags(words)]
            return loop.results

        return lane.branch(is_whole, [I32], lambda: [self.flags(whole())], singly, "flags")[0]

    def _whole(self, runs: Sequence[Run], length: int, is_inside: Value) -> tuple[Value, Callable[[], list[Value]]]:
        """Returns whether the runs can be loaded whole, and a function that does so."""
        lane, size = self.lane, self.size
        starts = [row.at(column, size) for row, column, _ in runs]
        alignment = size if lane.target.unaligned_loads else min(WIDEST, size * length)
        if alignment > size:
            low = functools.reduce(Value.__or__, dict.fromkeys(start.low_bits for start in starts))
            is_inside &= (low % alignment).compare("==", 0)

        def load() -> list[Value]:
            aligned = (Address(lane, start.pointer, alignment) for start in starts)
            pairs = zip(aligned, runs, strict=True)
            return [word for start, (*_, more) in pairs for word in start.plus(more * size).read(length * size)]

        return is_inside, load

    def gathered(self, places: Sequence[tuple[Address, Value]]) -> list[Value]:
        """Loads the entries at these rows and columns, and packs them."""
        size, last = self.size, (self.end - 1).at_least(0)
        return pack([(row.at(column.at_most(last), size).read(size)[0], size) for row, column in places])

    def _hidden_past_end(self, words: Sequence[Value], first: Value) -> list[Value]:
        """Sets the entries of a run to minus infinity from `end` on."""
        bits, changed = 8 * self.size, []
        for number, word in enumerate(words):
            kept = (self.end - first - number * 32 // bits).clamp(0, 32 // bits) * (bits // 2)
            hidden = word.like(-1) << kept << kept
            changed.append(word & (hidden ^ -1) | hidden & self._repeated(_MINUS_INFINITY[self.type]))
        return changed

    def _repeated(self, entry: int) -> int:
        return entry if self.size == 4 else entry * 0x10001

    def flags(self, words: Sequence[Value]) -> Value:
        hidden, magnitudes = self._repeated(_MINUS_INFINITY[self.type]), self._repeated((1 << 8 * self.size - 1) - 1)
        shown = functools.reduce(Value.__or__, (word ^ hidden for word in words))
        added = functools.reduce(Value.__or__, words) & magnitudes
        return shown.at_most(1) * SHOWS | added.at_most(1) * ADDS
