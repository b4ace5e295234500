"""What the codes of a format stand for, found by evaluating every value of their bits."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wavesmith.formats import arithmetic
from wavesmith.formats.codec import Blocks, evaluate
from wavesmith.formats.expr import Expr, Load, walk
from wavesmith.formats.unpack.symbolic import IrregularError

Bits = tuple[int, ...]
"""Bits of a span, lowest first."""
Coded = tuple[tuple[Expr | None, ...], tuple[Bits, ...]]
"""An element as a function of some fields, with the bits of each field."""
Shape = tuple[Expr | None, tuple[Bits, ...]]
"""An element as a function of some fields, with the places in the element's code that make up each field."""
OCTET = 8
"""The consecutive elements that may share the bits of their signs, and the longest vector."""


@dataclass(frozen=True)
class Integers:
    """Evenly spaced levels that fit int8: `((code ^ flip) << shift) - zero`."""

    flip: int
    shift: int
    zero: int


@dataclass(frozen=True)
class Codebook:
    """Arbitrary levels, listed by code."""

    values: tuple[float, ...]

    @property
    def fits_int8(self) -> bool:
        return all(value.is_integer() and -128 <= value <= 127 for value in self.values)


@dataclass(frozen=True)
class Digits:
    """Base-3 digits of a byte taken as a fraction: `(byte * multiplier % 256 * 3 >> 8) - zero`."""

    multipliers: tuple[int, ...]
    """Each element's multiplier, a power of three."""
    zero: int


@dataclass(frozen=True)
class Floats:
    """Codes that are floats of this type."""

    type: str


@dataclass(frozen=True, eq=False)
class Vectors:
    """A vector codebook. Element j of an octet is `entries[index, j % size]`, negated if `negated[sign bits, j]`.

    An element's code is its vector's index, followed by all the sign bits of its octet.
    """

    entries: NDArray[np.float64]
    """[indices, size], where the size is 4 or 8."""
    signs: tuple[int, ...]
    """For each element of an octet, a mask of the sign bits. It is negated if an odd count of those is set."""

    @property
    def index_bits(self) -> int:
        return len(self.entries).bit_length() - 1

    @property
    def sign_bits(self) -> int:
        return max(self.signs).bit_length()

    @functools.cached_property
    def negated(self) -> NDArray[np.int64]:
        """[values of the sign bits, OCTET]: 1 where an element is negated."""
        return np.array([[(bits & mask).bit_count() & 1 for mask in self.signs] for bits in range(1 << self.sign_bits)])

    @functools.cached_property
    def fits_int8(self) -> bool:
        return bool((self.entries == np.rint(self.entries)).all() and np.abs(self.entries).max() <= 127)


Levels = Integers | Codebook | Digits | Floats | Vectors


class Classified(NamedTuple):
    """A format's codes and levels. What a code stands for in the declaration is `unit * level + rest`."""

    codes: tuple[Bits, ...]
    levels: Levels
    unit: float = 1.0
    rest: float = 0.0


def classify(elements: Sequence[Coded]) -> Classified:
    """Finds the kind of levels, where each element has a code of its own."""
    codes, shapes = zip(*map(shape_of, elements), strict=True)
    first = shapes[0][0]
    if isinstance(first, Load) and first.field.size > 1 and all(shape == shapes[0] for shape in shapes):
        return Classified(codes, Floats(first.field.scalar.name))
    if (width := max(map(len, codes))) > 8:
        raise IrregularError(f"an element has {width} bits of its own, and codes of more than 8 are not tabulated")
    tables = [tabulate(*shape) for shape in shapes]
    if any(table.tobytes() != tables[0].tobytes() for table in tables):
        return _digits(codes, tables)
    return _integers(codes, tables[0]) or _codebook(codes, tables[0])


def shape_of(element: Coded) -> tuple[Bits, Shape]:
    """Returns an element's code, and the element as a function of that."""
    (function,), fields = element
    code = _joined(fields)
    return code, (function, tuple(tuple(map(code.index, bits)) for bits in fields))


def _joined(fields: Sequence[Bits]) -> Bits:
    """Joins the fields' bits, taking each once, though a declaration may read a code whole and its sign apart."""
    widest = (bits for bits in fields if not any(set(bits) < set(other) for other in fields))
    return tuple(dict.fromkeys(bit for bits in widest for bit in bits))


@functools.cache
def tabulate(shape: Expr, places: tuple[Bits, ...]) -> NDArray[np.float64]:
    """Evaluates an element for every code. `places` says which bits of the code make up each field."""
    fields = sorted({part.field for part in walk(shape) if isinstance(part, Load)}, key=lambda field: field.offset)
    code = np.arange(2 << max(map(max, places)))
    data = np.zeros((len(code), sum(field.size for field in fields)), np.uint8)
    for field, own in zip(fields, places, strict=True):
        arithmetic.entries(data, field)[:, 0] = sum((code >> place & 1) << bit for bit, place in enumerate(own))
    # Some codes of a float are signalling NaNs, of which NumPy would warn the user.
    with np.errstate(invalid="ignore"):
        return np.asarray(evaluate(shape, Blocks(data, {})), np.float64)


def _integers(codes: tuple[Bits, ...], table: NDArray[np.float64]) -> Classified | None:
    if not np.isfinite(table).all():
        return None
    width = len(codes[0])
    rises = [table[1 << bit] - table[0] for bit in range(width)]
    order = sorted(range(width), key=lambda bit: abs(rises[bit]))
    step, least = abs(rises[order[0]]), table.min()
    flip = sum(1 << place for place, bit in enumerate(order) if rises[bit] < 0)
    reordered = sum((np.arange(len(table)) >> bit & 1) << place for place, bit in enumerate(order))
    if step == 0 or not np.allclose(least + step * (reordered ^ flip), table, rtol=0, atol=step * len(table) * 2**-23):
        return None
    codes = tuple(tuple(code[bit] for bit in order) for code in codes)
    for shift in (0, 1):
        zero, top = -least / step * (1 << shift), (len(table) - 1) << shift
        if zero.is_integer() and 0 <= zero <= 128 and top - zero <= 127 and (top <= 127 or not shift):
            return Classified(codes, Integers(flip, shift, int(zero)), float(step) / (1 << shift))
    middle = len(table) // 2 if width == 8 else 0
    return Classified(codes, Integers(flip, 0, middle), float(step), float(least + step * middle))


def _codebook(codes: tuple[Bits, ...], table: NDArray[np.float64]) -> Classified:
    for unit in (2.0**-power for power in range(8)):
        if (scaled := Codebook(tuple((table / unit).tolist()))).fits_int8:
            return Classified(codes, scaled, unit)
    return Classified(codes, Codebook(tuple(table.tolist())))


def _digits(codes: tuple[Bits, ...], tables: list[NDArray[np.float64]]) -> Classified:
    zero = -tables[0].min()
    by_table = {(np.arange(256) * 3**n % 256 * 3 // 256 - zero).tobytes(): 3**n for n in range(5)}
    if zero not in (0, 1, 2) or any(table.tobytes() not in by_table for table in tables):
        raise IrregularError("its codes do not mean the same for every element")
    return Classified(codes, Digits(tuple(by_table[table.tobytes()] for table in tables), int(zero)))
