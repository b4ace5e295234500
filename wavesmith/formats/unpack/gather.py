"""Moves bits of a span to chosen places in a word, with as few shifts and masks as it can find."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from wavesmith.formats.unpack.extents import Extent
from wavesmith.formats.unpack.words import ALL_BITS, Fetch, Word, apply, by_chunk, constant

Moves = Mapping[int, int]
"""For each place in the word, the bit of the span that goes there."""


class Source(NamedTuple):
    offset: int
    size: int
    tensor: str = ""
    upper: int | None = None
    """If set, the word is made of two halves, and this is the offset of the second."""


class Term(NamedTuple):
    """The bits of one source that all move the same distance to the left."""

    source: Source
    distance: int
    mask: int


class _Pick(NamedTuple):
    """One byte of each of four sources, whose bits then all move the same distance to the left."""

    sources: tuple[Source, ...]
    byte: int
    distance: int
    mask: int


class Gatherer:
    """Reads a span as words that begin where its fields do, so that no load straddles two large fields."""

    def __init__(
        self,
        fields: Sequence[Extent],
        selector_bits: int,
        halves: Mapping[int, int] | None = None,
        widest: Mapping[int, int] | None = None,
    ) -> None:
        """`halves` pairs the offsets of 16-bit halves that are to be read as one word.

        `widest` has, by their offsets, the fields that are to be read in pieces of fewer than four bytes.
        """
        self._selector_bits = selector_bits
        sources: list[Source] = []
        for offset, size, part in fields:
            if (
                sources
                and part is None
                and sources[-1].size + size <= 4
                and sources[-1].size % size == 0
                and sources[-1].size + size != 3
            ):
                sources[-1] = Source(sources[-1].offset, sources[-1].size + size)
                continue
            end, most = offset + size, (widest or {}).get(offset, 4)
            while offset < end:
                width = next(width for width in (4, 2, 1) if width <= most and offset + width <= end)
                sources.append(Source(offset, width, part.name if part else ""))
                offset += sources[-1].size
        self._source_of_byte = [source for source in sources for _ in range(source.size)]
        for lower, upper in (halves or {}).items():
            for byte in (lower, lower + 1, upper, upper + 1):
                self._source_of_byte[byte] = Source(lower, 4, upper=upper)

    def place(self, bit: int) -> int:
        """Returns where a bit of the span lies in the word that holds it."""
        source = self._source_of_byte[bit // 8]
        is_upper = source.upper is not None and 0 <= bit // 8 - source.upper < 2
        return bit - 8 * ((source.upper or 0) - 2 if is_upper else source.offset)

    def gather(
        self, chunks: Sequence[Moves], *, cared_for: int = ALL_BITS, share_loads: bool = False, addend: int = 0
    ) -> Word:
        """Builds the word for each chunk's moves. Among the bits `cared_for`, all others are zero.

        With `share_loads`, chunks that differ over two words load both, which keeps a header one wide load. `addend` is
        added to each word that is loaded.
        """
        if not addend and (transposed := self._transposed(chunks, cared_for)):
            return transposed
        terms = [self._terms(moves) for moves in chunks]
        columns = []
        for index in range(max(map(len, terms))):
            idle = next(own[index] for own in terms if index < len(own))._replace(mask=0)
            columns.append([own[index] if index < len(own) else idle for own in terms])
        by_source: dict[tuple[Source, ...], list[list[Term]]] = {}
        for column in columns:
            by_source.setdefault(tuple(term.source for term in column), []).append(column)
        parts = []
        for sources, group in by_source.items():
            word = apply("add", self._word(sources, share_loads), addend)
            spread = _spread(word, group)
            parts += [spread] if spread else [_moved(word, column, cared_for) for column in group]
        return functools.reduce(lambda total, part: apply("or", part, total), parts) if parts else constant(0)

    def _word(self, sources: Sequence[Source], share_loads: bool) -> Word:
        if all(source.upper is None for source in sources):
            return _fetch(sources, share_loads)
        lower = [Source(source.offset, min(source.size, 2)) for source in sources]
        upper = [Source(each.upper or each.offset + 2 * (each.size > 2), min(each.size, 2)) for each in sources]
        return apply("permute", _fetch(lower, False), _fetch(upper, False), self._selectors([0, 1, 4, 5]))

    def _transposed(self, chunks: Sequence[Moves], cared_for: int) -> Word | None:
        """Gathers the same byte of four words of a tensor, if that is the case, by three permutes, a shift and a mask.

        Such words hold several rows. The first permutes keep two bytes of each, so rows have more of them in common.
        """
        picks = [self._pick(moves) for moves in chunks]
        found = [pick for pick in picks if pick]
        if len(found) < len(picks):
            return None
        words = [_fetch([pick.sources[slot] for pick in found], share_loads=False) for slot in range(4)]
        pairs = constant(
            self._selectors([pick.byte & 2, pick.byte & 2 | 4, pick.byte | 1, pick.byte | 5]) for pick in found
        )
        singles = constant(self._selectors([2 * (pick.byte & 1) + n for n in (0, 1, 4, 5)]) for pick in found)
        word = apply("permute", apply("permute", *words[:2], pairs), apply("permute", *words[2:], pairs), singles)
        return _moved(word, [Term(pick.sources[0], pick.distance, pick.mask) for pick in found], cared_for)

    def _pick(self, moves: Moves) -> _Pick | None:
        origins = sorted({(place // 8, self._source_of_byte[bit // 8]) for place, bit in moves.items()})
        sources = tuple(source for _, source in origins)
        if [slot for slot, _ in origins] != [0, 1, 2, 3] or len(set(sources)) < 4 or not sources[0].tensor:
            return None
        routes = {(self.place(bit) // 8, place % 8 - bit % 8) for place, bit in moves.items()}
        return _Pick(sources, *routes.pop(), sum(1 << place for place in moves)) if len(routes) == 1 else None

    def _selectors(self, choices: Sequence[int]) -> int:
        return sum(choice << self._selector_bits * place for place, choice in enumerate(choices))

    def _terms(self, moves: Moves) -> list[Term]:
        masks: dict[tuple[Source, int], int] = {}
        for place in sorted(moves):
            source = self._source_of_byte[moves[place] // 8]
            key = source, place - self.place(moves[place])
            masks[key] = masks.get(key, 0) | 1 << place
        return [Term(source, distance, mask) for (source, distance), mask in masks.items()]


def _fetch(sources: Sequence[Source], share_loads: bool) -> Word:
    distinct = sorted(set(sources))
    if len({(source.size, source.tensor) for source in distinct}) == 1 and not (share_loads and len(distinct) == 2):
        return Fetch(by_chunk(source.offset for source in sources), distinct[0].size)
    word: Word = Fetch((distinct[0].offset,), distinct[0].size)
    for other in distinct[1:]:
        wanted = constant(int(source == other) for source in sources)
        word = apply("choose", wanted, Fetch((other.offset,), other.size), word)
    return word


def _shifted(word: Word, distances: Sequence[int]) -> Word:
    if min(distances) >= 0:
        return apply("shl", word, constant(distances))
    if max(distances) <= 0:
        return apply("shr", word, constant(-distance for distance in distances))
    return apply("rotate", word, constant(-distance % 32 for distance in distances))


def _moved(word: Word, column: Sequence[Term], cared_for: int) -> Word:
    shifted = _shifted(word, [term.distance for term in column])
    if all(term.mask == cared_for for term in column):
        return shifted
    return apply("and", shifted, constant(term.mask for term in column))


def _spread(word: Word, group: Sequence[Sequence[Term]]) -> Word | None:
    """Moves three or more terms by one multiplication, if the copies of the source bits that it adds never meet."""
    group = sorted(group, key=lambda column: column[0].distance)
    shapes = {
        tuple((term.distance - terms[0].distance, term.mask) for term in terms) for terms in zip(*group, strict=True)
    }
    if len(group) < 3 or len(shapes) > 1:
        return None
    (shape,) = shapes
    if any(mask >> extra << extra != mask for extra, mask in shape):
        return None
    compact = functools.reduce(int.__or__, (mask >> extra for extra, mask in shape))
    multiplier = sum(1 << extra for extra, _ in shape)
    if (compact * multiplier).bit_count() != compact.bit_count() * len(shape):
        return None
    source = apply("and", _shifted(word, [term.distance for term in group[0]]), compact)
    return apply("and", apply("mul", source, multiplier), sum(mask for _, mask in shape))
