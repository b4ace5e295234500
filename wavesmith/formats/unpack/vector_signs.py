"""Moves the signs of eight elements to where packed operands want them, by a multiplication or from a table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wavesmith.formats.unpack.codes import Codes
from wavesmith.formats.unpack.levels import OCTET, Vectors
from wavesmith.formats.unpack.words import ALL_BITS, EVERY_BYTE, Entries, Word, apply

# Seven bits times this are four copies that do not meet, with bits n and n + 4 at the foot of byte n's nibbles.
_INTO_NIBBLES, _LAST_NIBBLE = 0x204081, 28
# Seven bits times this have bit n + 1 sixteen places above bit n.
_INTO_HALVES, _LAST_HALF = 0x8001, 22
_HALF_SIGNS = 0x80008000
# Four bytes are negated by taking their word from this, which repays what each borrows from the next.
_BORROWS = 0x01010100


@dataclass(frozen=True)
class Signs:
    """The signs of a chunk's octets. Each method takes an octet's first place in the chunk."""

    codes: Codes
    levels: Vectors
    looked_up: bool

    @staticmethod
    def ways(codes: Codes, levels: Vectors) -> list[Signs]:
        """A table serves any signs. A multiplication needs a bit of their own for all but the last."""
        is_plain = levels.signs[:-1] == tuple(1 << bit for bit in range(OCTET - 1)) and levels.signs[-1] != 0
        return [Signs(codes, levels, looked_up) for looked_up in (False, True) if looked_up or is_plain]

    def in_halves(self, first: int) -> list[Word]:
        """Returns four words with the signs at the top of their halves."""
        if self.looked_up:
            return self._read(first, np.array(self.levels.negated << 15, "<u2"))
        spread = self._spread(first, _INTO_HALVES, _LAST_HALF)
        return [apply("and", apply("shl", spread, 15 - 2 * pair), _HALF_SIGNS) for pair in range(4)]

    def atop_bytes(self, first: int) -> list[Word]:
        """Returns two words with the signs at the top of their bytes."""
        if self.looked_up:
            return self._read(first, np.array(self.levels.negated << 7, np.uint8))
        spread = self._spread(first, _INTO_NIBBLES, _LAST_NIBBLE)
        return [apply("and", apply("shl", spread, shift), 0x80 * EVERY_BYTE) for shift in (7, 3)]

    def negate_bytes(self, first: int, words: Sequence[Word]) -> list[Word]:
        """Negates those of eight bytes that have a sign. None may be zero, or it would disturb its neighbour."""
        codes = self.codes
        if self.looked_up:
            choices = self.levels.negated * 4 + np.arange(OCTET) % 4
            packed = choices if codes.selector_bits == 8 else choices[:, ::2] | choices[:, 1::2] << 4
            selectors = self._read(first, packed.astype(np.uint8))
            selectors += [apply("shr", selectors[0], 16)] * (len(selectors) == 1)
        elif codes.selector_bits == 8:
            spread = self._spread(first, _INTO_NIBBLES << 2, _LAST_NIBBLE + 2)
            fours = (apply("and", apply("shr", spread, shift), 4 * EVERY_BYTE) for shift in (0, 4))
            selectors = [apply("or", each, codes.selectors(range(4))) for each in fours]
        else:
            spread = self._spread(first, _INTO_NIBBLES, _LAST_NIBBLE)
            ones = (apply("and", apply("shr", spread, shift), EVERY_BYTE) for shift in (0, 4))
            pairs = zip(words, ones, strict=True)
            return [apply("add", apply("xor", word, apply("mul", one, 0xFF)), one) for word, one in pairs]
        pairs = zip(words, selectors, strict=True)
        return [apply("permute", word, apply("sub", _BORROWS, word), own) for word, own in pairs]

    def in_nibbles(self, first: int) -> Word:
        """Returns a word with the sign of element n as bit 2 of nibble 2n, and that of n + 4 in the next."""
        if self.looked_up:
            return self._read(first, in_nibbles(self.levels.negated << 2))[0]
        return apply("and", self._spread(first, _INTO_NIBBLES << 2, _LAST_NIBBLE + 2), ALL_BITS // 15 << 2)

    def _gather(self, first: int, bits: Sequence[int], position: int = 0) -> Word:
        places = {position + place: self.levels.index_bits + bit for place, bit in enumerate(bits)}
        return self.codes.gather(first, places, count=1)

    def _spread(self, first: int, multiplier: int, last_place: int) -> Word:
        """Multiplies the first seven signs, and sets the eighth, which may be the parity of several bits."""
        bits = [bit for bit in range(OCTET) if self.levels.signs[-1] >> bit & 1]
        if len(bits) == 1:
            last = self._gather(first, bits, last_place)
        else:
            last = apply("shl", apply("count_ones", self._gather(first, bits)), last_place)
        return apply("or", last, apply("mul", self._gather(first, range(OCTET - 1)), multiplier))

    def _read(self, first: int, rows: np.ndarray) -> list[Word]:
        table = Entries.of(rows)
        return table.read(self._gather(first, range(self.levels.sign_bits), table.index_shift))


def in_nibbles(rows: np.ndarray) -> np.ndarray:
    """Packs rows of eight nibbles into four bytes, with the first four in the low nibbles."""
    return np.array(rows[:, :4] | rows[:, 4:] << 4, np.uint8)
