"""What every strategy starts from, the codes of a chunk, and what it gives: packed operands."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wavesmith.formats.unpack.chunks import Chunking
from wavesmith.formats.unpack.gather import Gatherer
from wavesmith.formats.unpack.structure import Structure
from wavesmith.formats.unpack.words import ALL_BITS, EVERY_BYTE, Word, apply, constant, spare_bytes

LARGEST_TABLE = 32
SIGN_BITS = 0x80 * EVERY_BYTE


class Pick(NamedTuple):
    """An element that is the n-th half of some words, times a power of two."""

    half: int
    factor: float


@dataclass(frozen=True)
class Operands:
    """Words of `type` elements, in the chunk's order. An element's level is `unit * (element + bias) + rest`."""

    type: str
    words: tuple[Word, ...]
    bias: int = 0
    unit: float = 1.0
    rest: int = 0
    rounded: bool = False
    """Whether levels were rounded to the type."""
    subnormal: bool = False
    """Whether some levels are subnormal in f16."""
    is_raised: bool = False
    """Whether f16 elements keep the power of two whose mantissa they are in. It pays only if rows share the sums."""
    needs: str | None = None
    """An instruction that the words take, and that only some targets have."""
    picks: tuple[Pick, ...] = ()
    """Where each element is, if the words are not in the chunk's order. Only a mixed-precision FMA can use those."""


class Codes:
    """The codes of a chunk, to be taken four at a time."""

    def __init__(self, structure: Structure, chunking: Chunking, gatherer: Gatherer, selector_bits: int) -> None:
        self.levels, self.scale = structure.levels, structure.scale
        self.chunking = chunking
        self.gatherer = gatherer
        self.selector_bits = selector_bits
        self.width = len(structure.codes[0])
        self.quads = range(0, chunking.size, 4)
        self.firsts = structure.in_every_row(chunking.firsts)
        self._codes = structure.codes
        self._wholes: dict[tuple[int, int], Word] = {}

    def gather(self, first: int, places: Mapping[int, int], pitch: int = 8, count: int = 4) -> Word:
        """Gathers elements from `first` on, `pitch` bits apart, each with bit `places[p]` of its code at place p."""
        elements = self.chunking.elements[first : first + count]
        return self.gatherer.gather(
            [
                {
                    pitch * slot + place: self._codes[start + element][bit]
                    for slot, element in enumerate(elements)
                    for place, bit in places.items()
                }
                for start in self.firsts
            ]
        )

    def gather_bits(self, moves: Mapping[int, tuple[int, int]], cared_for: int = ALL_BITS) -> Word:
        """Gathers at each place one bit of one code, given as the element's place in the chunk and the bit's number."""
        elements = self.chunking.elements
        chunks = [
            {place: self._codes[start + elements[at]][bit] for place, (at, bit) in moves.items()}
            for start in self.firsts
        ]
        return self.gatherer.gather(chunks, cared_for=cared_for)

    def stored_at(self, first: int, bit: int) -> tuple[int, int]:
        """Returns, for a bit of a code in the first chunk, the bit at which its word starts, and its place there."""
        stored = self._codes[self.chunking.elements[first]][bit]
        return stored - self.gatherer.place(stored), self.gatherer.place(stored)

    def stream(self, first: int, count: int) -> list[Word]:
        """Gathers elements from `first` on as one string of bits, cut into words."""
        elements = self.chunking.elements[first : first + count]
        strings = [[bit for element in elements for bit in self._codes[start + element]] for start in self.firsts]
        cuts = range(0, count * self.width, 32)
        return [self.gatherer.gather([dict(enumerate(bits[cut : cut + 32])) for bits in strings]) for cut in cuts]

    def whole(self, first: int, position: int = 0) -> Word:
        """Gathers four whole codes, one a byte. The result is cached, since several strategies start from it."""
        if (first, position) not in self._wholes:
            self._wholes[first, position] = self.gather(first, {position + bit: bit for bit in range(self.width)})
        return self._wholes[first, position]

    @property
    def lie_in_halves(self) -> bool:
        """Whether neighbours in the row are taken in pairs, whose codes start 16 bits apart."""
        codes, evens = self._codes, (first + each for first in self.firsts for each in self.chunking.elements[::2])
        return self.chunking.strides[0] == 1 and all(codes[even + 1][0] - codes[even][0] == 16 for even in evens)

    def regrouped(self) -> list[Codes]:
        """Returns this order, and if selectors are nibbles, one in which four codes lie as closely as selectors do."""
        other = self.spaced(4, 8) if self.selector_bits == 4 else None
        return [self, other] if other else [self]

    def spaced(self, *distances: int) -> Codes | None:
        """Reorders the chunk so that its first strides lead to codes `distances` bits away, if it has such strides."""
        strides, first = self.chunking.strides, self._codes[0][0]
        by_distance = {self._codes[stride][0] - first: stride for stride in strides}
        if not by_distance.keys() >= set(distances):
            return None
        front, other = [by_distance[distance] for distance in distances], copy.copy(self)
        other.chunking = replace(self.chunking, strides=(*front, *(each for each in strides if each not in front)))
        other._wholes = {}
        return other

    def resting_position(self, first: int) -> int:
        """Returns where in its byte the lowest bit of a code lies as it is stored."""
        return self._codes[self.chunking.elements[first]][0] % 8

    def selectors(self, choices: Sequence[int]) -> int:
        return sum(choice << self.selector_bits * place for place, choice in enumerate(choices))

    def interleave(self, low: Word | int, high: Word | int) -> list[Word]:
        """Makes four 16-bit elements from their four low and four high bytes."""
        return [apply("permute", low, high, self.selectors([n, n + 4, n + 1, n + 5])) for n in (0, 2)]


def look_up(codes: Codes, quad: int, table: Sequence[int]) -> Word:
    """Looks up four codes. One permute picks among eight entries, and each further bit of the code adds a choice."""
    bits = len(table).bit_length() - 1
    if len(set(table)) == 1:
        return constant(table[0] % 256 * EVERY_BYTE)
    if bits == 4 and codes.selector_bits == 8:
        selectors, (low, high) = codes.gather(quad, {bit: bit for bit in range(bits)}), _cancelling_halves(table)
        return apply("xor", pick(low, selectors), pick(high, apply("xor", selectors, 8 * EVERY_BYTE)))
    if bits > 3:
        halves = (look_up(codes, quad, half) for half in (table[: len(table) // 2], table[len(table) // 2 :]))
        top = codes.gather(quad, {2: bits - 1}, codes.selector_bits)
        return apply("permute", *halves, apply("or", top, codes.selectors(range(4))))
    return pick(table, codes.gather(quad, {bit: bit for bit in range(bits)}, codes.selector_bits))


def _cancelling_halves(table: Sequence[int]) -> list[list[int]]:
    """Splits a table of 16 into halves whose lookups can be combined by XOR.

    A code is out of range for one half, and there picks a known byte, which the other half undoes. Those bytes are
    constants or the signs of entries further on, so four rounds fix them.
    """
    wanted = halves = (np.array(table) % 256).astype(np.uint8).reshape(2, 8)
    for _ in range(4):
        halves = wanted ^ spare_bytes(halves)[::-1]
    return [half.tolist() for half in halves]


def has_subnormals(halves: NDArray[np.floating[Any]]) -> bool:
    return bool(((halves != 0) & (np.abs(halves) < np.finfo(np.float16).smallest_normal)).any())


def pick(table: Sequence[int], selectors: Word) -> Word:
    """Picks four bytes of a table of up to eight."""
    packed = sum(entry % 256 << 8 * index for index, entry in enumerate(table))
    return apply("permute", packed % 2**32, packed >> 32, selectors)
