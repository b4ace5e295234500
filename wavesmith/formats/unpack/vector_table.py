"""The unpacking of vector codebooks: one read of a table gives the levels of four or eight elements.

A table may hold 16-bit floats, bytes or nibbles. The narrower it is, the less LDS it takes and the less its reads
conflict, but the more operations follow them. Each form is an alternative, and the costs choose.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from wavesmith.formats import arithmetic
from wavesmith.formats.unpack.codes import SIGN_BITS, Codes, Operands, Pick, has_subnormals, pick
from wavesmith.formats.unpack.levels import OCTET, Vectors
from wavesmith.formats.unpack.subnormal import UNIT, bears_subnormals
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.formats.unpack.vector_indices import addresses
from wavesmith.formats.unpack.vector_signs import Signs, in_nibbles
from wavesmith.formats.unpack.words import EVERY_BYTE, Entries, Word, apply
from wavesmith.waves import LEAST_WAVE_SIZE

IN_ORDER, INTERLEAVED = (1, 2, 4), (4, 1, 2)
"""The strides in which an octet can come. The second is the order of its nibbles, for a permute that takes those."""
# A byte below these is the mantissa of 1024 in f16, and of 128 in bf16.
_F16_POWER, _BF16_POWER = 0x64 * EVERY_BYTE, 0x43 * EVERY_BYTE


def vector_table(codes: Codes) -> Iterator[Operands]:
    """Looks vectors up in a table, in LDS or across the lanes of a wave, and gives them their signs."""
    if not isinstance(levels := codes.levels, Vectors):
        raise IrregularError("the levels are not vectors from a codebook")
    order = codes.chunking.strides[:3]
    if order != IN_ORDER and (order != INTERLEAVED or codes.selector_bits != 4):
        raise IrregularError("a lane does not take whole vectors")
    for signs in Signs.ways(codes, levels) if levels.sign_bits else [None]:
        # A codebook can stay in registers if each lane of a wave holds one entry.
        for in_registers in (False, True)[: 1 + (len(levels.entries) <= LEAST_WAVE_SIZE)]:
            forms = _Forms(codes, levels, signs, in_registers)
            for operands in forms.all() if order == IN_ORDER else forms.selected():
                yield replace(operands, needs="fetch") if in_registers else operands


@dataclass(frozen=True)
class _Forms:
    codes: Codes
    levels: Vectors
    signs: Signs | None
    in_registers: bool

    def all(self) -> Iterator[Operands]:
        yield from map(self._halves, ("f16", "bf16"))
        if self.levels.fits_int8:
            yield from self._bytes()
            yield from self._nibbles()
            yield from self.selected()

    @property
    def _octets(self) -> range:
        return range(0, self.codes.chunking.size, OCTET)

    def _read(self, rows: np.ndarray) -> list[list[Word]]:
        """Returns each octet's words from a table with these rows."""
        table, size = Entries.of(rows, in_registers=self.in_registers), self.levels.entries.shape[1]
        firsts, count = range(0, self.codes.chunking.size, size), OCTET // size
        vectors = [
            table.read(each) for each in addresses(self.codes, firsts, self.levels.index_bits, table.index_shift)
        ]
        return [list(_joined(vectors[first : first + count])) for first in range(0, len(vectors), count)]

    def _halves(self, type: str) -> Operands:
        largest = float(np.abs(self.levels.entries).max())
        unit = 1.0 if 2**-4 <= largest < 2**8 else 2.0 ** math.frexp(largest)[1]
        exact = self.levels.entries / unit
        halves = exact.astype(arithmetic.DTYPES[type])
        octets, merge = self._read(halves), "xor" if np.signbit(exact).any() else "or"
        if signs := self.signs:
            pairs = (
                zip(signs.in_halves(first), words, strict=True)
                for first, words in zip(self._octets, octets, strict=True)
            )
            octets = [[apply(merge, *pair) for pair in own] for own in pairs]
        rounded, subnormal = not np.array_equal(halves, exact), type == "f16" and has_subnormals(halves)
        return Operands(type, _joined(octets), unit=unit, rounded=rounded, subnormal=subnormal)

    def _bytes(self) -> Iterator[Operands]:
        entries, signs = self.levels.entries.astype(int), self.signs

        def signed(zero: int) -> tuple[Word, ...]:
            octets = self._read((entries + zero).astype(np.uint8))
            return _joined(list(map(signs.negate_bytes, self._octets, octets)) if signs else octets)

        unsigned = signed(128)
        is_safe = not signs or entries.all()
        yield Operands("i8", signed(0) if is_safe else tuple(apply("xor", word, SIGN_BITS) for word in unsigned))
        yield from self._floats(unsigned, 128, 255)
        if signs and entries.min() >= 0 and bears_subnormals(self.codes):
            octets = zip(self._read(entries.astype(np.uint8)), map(signs.atop_bytes, self._octets), strict=True)
            pairs = [self.codes.interleave(*each) for own in octets for each in zip(*own, strict=True)]
            yield self._subnormals(_joined(pairs), 0)

    def _nibbles(self) -> Iterator[Operands]:
        """Evenly spaced levels with no signs are their own nibbles, or twice those."""
        entries = self.levels.entries.astype(int)
        least, steps = int(entries.min()), entries - entries.min()
        shift = int(steps.max() > 15 and not (steps & 1).any())
        if self.signs or entries.shape[1] != OCTET or steps.max() >> shift > 15:
            return
        mask, words = 0x0F * EVERY_BYTE << shift, _joined(self._read(in_nibbles(steps >> shift)))
        halves = ((apply("shl", word, shift), apply("shr", word, 4 - shift)) for word in words)
        unsigned = tuple(apply("and", half, mask) for both in halves for half in both)
        yield Operands("i8", unsigned, bias=least)
        yield from self._floats(unsigned, -least, int(steps.max()))

    def selected(self) -> Iterator[Operands]:
        """Where there are eight levels at most, with their signs, nibbles pick them by a byte permute."""
        values, picks = np.unique(self.levels.entries, return_inverse=True)
        signs, picks = self.signs, picks.reshape(self.levels.entries.shape)
        if not self.levels.fits_int8 or self.levels.entries.shape[1] != OCTET or len(values) > (4 if signs else 8):
            return
        table = np.resize(values.astype(int), 4 if signs else 8).tolist()
        table += [-value for value in table] if signs else []
        words = _joined(self._read(in_nibbles(picks)))
        if signs:
            words = tuple(
                apply("or", signs.in_nibbles(first), word) for first, word in zip(self._octets, words, strict=True)
            )
        yield Operands("i8", _joined([self._picked(word, table) for word in words]))
        yield from self._floats(
            _joined([self._picked(word, [each + 128 for each in table]) for word in words]), 128, 255
        )

    def _picked(self, nibbles: Word, table: list[int]) -> list[Word]:
        codes = self.codes
        if codes.selector_bits == 8:
            return [pick(table, apply("and", apply("shr", nibbles, shift), 7 * EVERY_BYTE)) for shift in (0, 4)]
        low, high = (pick(table, apply("shr", nibbles, shift)) for shift in (0, 16))
        if codes.chunking.strides[:3] == INTERLEAVED:
            return [low, high]
        return [apply("permute", low, high, codes.selectors(range(first, 8, 2))) for first in (0, 1)]

    def _floats(self, unsigned: tuple[Word, ...], zero: int, largest: int) -> Iterator[Operands]:
        """Makes 16-bit floats of unsigned bytes, up to `largest`, that are the levels plus `zero`."""
        codes = self.codes
        raised = _joined([codes.interleave(word, _F16_POWER) for word in unsigned])
        subtrahend = int(np.float16(1024 + zero).view(np.uint16)) * 0x00010001
        yield Operands("f16", tuple(apply("sub_f16", word, subtrahend) for word in raised))
        yield Operands("f16", raised, bias=-1024 - zero, is_raised=True)
        if largest < 128:
            yield Operands(
                "bf16", _joined([codes.interleave(word, _BF16_POWER) for word in unsigned]), bias=-128 - zero
            )
        if bears_subnormals(codes):
            yield self._subnormals(_joined([codes.interleave(word, 0) for word in unsigned]), zero)

    def _subnormals(self, words: tuple[Word, ...], zero: int) -> Operands:
        picks = tuple(Pick(half, 1.0) for half in range(self.codes.chunking.size))
        return Operands("f16", words, unit=UNIT, rest=-zero, subnormal=True, picks=picks)


def _joined(lists: list[list[Word]]) -> tuple[Word, ...]:
    return tuple(word for words in lists for word in words)
