"""The intermediate arrays of an encoder, as fields that lie past the block's end, and the packing of their bits."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from wavesmith.formats.encoding.terms import Term, call, look_up, reduce, term
from wavesmith.formats.expr import SCALARS, Field, Load, Scalar
from wavesmith.formats.format import INDEX, Encoding, Format
from wavesmith.formats.unpack.levels import Bits


@dataclass(frozen=True)
class Array:
    field: Field

    def __getitem__(self, index: Term) -> Term:
        return Term(Load(self.field, index.expr))


@dataclass(frozen=True)
class Piece:
    """`count` bits from `position` of an array's entry, which go to `place` in an entry of a field."""

    entry: int = 0
    position: int = 0
    count: int = 0
    place: int = 0


class Scratch:
    def __init__(self, format: Format) -> None:
        self._format, self._end = format, format.block_bytes
        self._encodings: list[Encoding] = []
        self._placed: list[tuple[Array, Sequence[Bits]]] = []

    def array(self, name: str, count: int, entry: Callable[[Term], Term], scalar: Scalar = SCALARS["f32"]) -> Array:
        field = Field(name, scalar, count, self._end)
        self._end += field.size
        self._encodings.append(Encoding(field, entry(Term(INDEX)).expr))
        return Array(field)

    def place(self, array: Array, bits: Sequence[Bits]) -> None:
        """Says which bits of the block hold each entry."""
        self._placed.append((Array(_as_bits(array.field)), bits))

    def encodings(self) -> tuple[Encoding, ...]:
        """Returns the encodings of the arrays and then of the block's fields. Bits that hold nothing are zero."""
        return (*self._encodings, *(self._packed(_as_bits(field)) for field in self._format.fields))

    def _packed(self, field: Field) -> Encoding:
        total = term(0)
        for array, bits in self._placed:
            if any(pieces := pieces_of(field, bits)):
                total += _joined(array, pieces)
        return Encoding(field, total.expr)


def _as_bits(field: Field) -> Field:
    return replace(field, scalar=SCALARS[f"u{8 * field.scalar.size}"])


def pieces_of(field: Field, bits: Sequence[Bits]) -> list[list[Piece]]:
    """Returns the pieces that make up each entry of the field."""
    pieces: list[list[Piece]] = [[] for _ in range(field.count)]
    for entry, own in enumerate(bits):
        for position, bit in enumerate(own):
            slot, place = divmod(bit - 8 * field.offset, 8 * field.scalar.size)
            if not 0 <= slot < field.count:
                continue
            last = pieces[slot][-1] if pieces[slot] else Piece(entry=-1)
            if (last.entry, last.position + last.count, last.place + last.count) == (entry, position, place):
                pieces[slot][-1] = replace(last, count=last.count + 1)
            else:
                pieces[slot].append(Piece(entry, position, 1, place))
    return pieces


def _joined(array: Array, pieces: list[list[Piece]]) -> Term:
    most = max(map(len, pieces))
    padded = [piece for each in pieces for piece in (*each, *[Piece()] * (most - len(each)))]

    def moved(step: Term) -> Term:
        columns = zip(*((piece.entry, piece.position, piece.count, piece.place) for piece in padded), strict=True)
        entry, position, count, place = (look_up(column, Term(INDEX) * most + step) for column in columns)
        return call("bits", array[entry], position, count) << place

    return reduce("sum", most, moved)
