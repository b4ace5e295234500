"""Finds vector codebooks: levels that come four or eight at a time from one index, with signs from other bits.

Each element is evaluated for every value of its own bits. A bit that only ever negates it is a sign. Any other that
changes it belongs to the index, and so does one that shifts a whole vector up or down.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wavesmith.formats.unpack.levels import OCTET, Bits, Classified, Coded, Shape, Vectors, shape_of, tabulate
from wavesmith.formats.unpack.symbolic import IrregularError

_MOST_OWN_BITS, _MOST_INDEX_BITS, _MOST_SIGN_BITS = 20, 13, 8


class _Element(NamedTuple):
    shape: Shape
    code: Bits
    indexing: Bits
    signs: Bits


def classify_vectors(elements: Sequence[Coded]) -> Classified:
    """Finds the codebook. An element's code is its vector's index, followed by the sign bits of its octet."""
    octets = [_octet([_element(each) for each in elements[at : at + OCTET]]) for at in range(0, len(elements), OCTET)]
    first = octets[0][1]
    if any(each.signs != first.signs or not np.array_equal(each.entries, first.entries) for _, each in octets):
        raise IrregularError("its vectors do not all come from one codebook, with their signs in one way")
    units = (2.0**-power for power in range(8))
    unit = next((unit for unit in units if Vectors(first.entries / unit, first.signs).fits_int8), 1.0)
    return Classified(
        tuple(code for codes, _ in octets for code in codes), Vectors(first.entries / unit, first.signs), unit
    )


def _element(coded: Coded) -> _Element:
    code, shape = shape_of(coded)
    if len(code) > _MOST_OWN_BITS:
        raise IrregularError(f"an element depends on {len(code)} bits besides those of its scale and offset")
    index, signs = (tuple(code[place] for place in places) for places in _roles(shape))
    return _Element(shape, code, index, signs)


@functools.cache
def _roles(shape: Shape) -> tuple[Bits, Bits]:
    """Returns the places in an element's code of the bits of its index, and of those that negate it."""
    table, index, signs = tabulate(*shape), list[int](), list[int]()
    if not np.isfinite(table).all():
        raise IrregularError("its codebook has values that are not finite")
    for place in range(len(table).bit_length() - 1):
        clear, set_ = table.reshape(-1, 2, 1 << place).swapaxes(0, 1)
        if not np.array_equal(clear, set_):
            (signs if np.array_equal(clear, -set_) else index).append(place)
    return tuple(index), tuple(signs)


def _octet(elements: Sequence[_Element]) -> tuple[list[Bits], Vectors]:
    """Returns the codes of eight elements and their levels: two vectors of four if they can be, and else one."""
    halves = [elements[: OCTET // 2], elements[OCTET // 2 :]]
    low, high = map(_index, halves)
    are_two = set(low) != set(high) and np.array_equal(_entries(halves[0]), _entries(halves[1]))
    vectors = halves if are_two else [elements]
    indices = [_index(vector) for vector in vectors for _ in vector]
    negating = [[bit for bit in each.signs if bit not in index] for each, index in zip(elements, indices, strict=True)]
    bits = tuple(dict.fromkeys(bit for own in negating for bit in own))
    if len(bits) > _MOST_SIGN_BITS:
        raise IrregularError(f"{OCTET} of its elements take their signs from {len(bits)} bits")
    if not set(bits).isdisjoint(low + high):
        raise IrregularError("a bit is a sign of one vector and part of another's index")
    signs = tuple(sum(1 << bits.index(bit) for bit in own) for own in negating)
    return [index + bits for index in indices], Vectors(_entries(vectors[0]), signs)


def _index(vector: Sequence[_Element]) -> Bits:
    """Joins the elements' index bits. Those that an element happens not to depend on keep their place."""
    used = {bit for element in vector for bit in element.indexing}
    index = tuple(dict.fromkeys(bit for element in vector for bit in element.code if bit in used))
    if not 0 < len(index) <= _MOST_INDEX_BITS:
        raise IrregularError(
            f"{len(vector)} of its elements have an index of {len(index)} bits, not 1 to {_MOST_INDEX_BITS}"
        )
    return index


def _entries(vector: Sequence[_Element]) -> NDArray[np.float64]:
    index = _index(vector)
    places = ([each.code.index(bit) if bit in each.code else None for bit in index] for each in vector)
    return np.stack([_column(each.shape, tuple(own)) for each, own in zip(vector, places, strict=True)], axis=1)


@functools.cache
def _column(shape: Shape, places: tuple[int | None, ...]) -> NDArray[np.float64]:
    """Returns an element's level for each index, with no sign bit set. `places` has each index bit's in its code."""
    index = np.arange(1 << len(places))
    code = sum(((index >> bit & 1) << place for bit, place in enumerate(places) if place is not None), 0 * index)
    return tabulate(*shape)[code]
