"""The unpacking of small floats by instructions that convert two of them to f16, where a target has those."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from wavesmith.formats import arithmetic
from wavesmith.formats.expr import SCALARS
from wavesmith.formats.unpack.codes import Codes, Operands, Pick
from wavesmith.formats.unpack.levels import Codebook
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.formats.unpack.words import Word, apply

WIDENINGS = {"widen_e2m1": 4, "widen_e4m3": 8}
"""The ops that take a word and the number of a pair of floats in it, with the bits of such a float."""


def floats_of(op: str) -> NDArray[np.float64]:
    """Returns the value of each code that a widening takes."""
    name = op.removeprefix("widen_")
    values = (
        arithmetic.scalar_value(SCALARS[name], np.arange(256)) if name in SCALARS else arithmetic.SMALL_FLOATS[name]
    )
    return np.asarray(values, np.float64)


def convert(codes: Codes) -> Iterator[Operands]:
    """Converts pairs in the chunk's order, or else as they are stored, for a mixed-precision FMA to pick from."""
    for op, width in WIDENINGS.items():
        if isinstance(codes.levels, Codebook) and codes.width == width and codes.chunking.size >= 32 // width:
            values, levels = floats_of(op), codes.levels.values
            if (unit := levels[1] / values[1]) > 0 and np.array_equal(values * unit, levels, equal_nan=True):
                break
    else:
        raise IrregularError("the codes are not floats that an instruction converts")
    yield (in_order := Operands("f16", _pairs(codes, op), unit=float(unit), needs=f"{op}_0"))
    if stored := codes.spaced(*(distance for distance in (4, 8, 16) if distance >= width)):
        picks = tuple(Pick(stored.chunking.elements.index(element), 1.0) for element in codes.chunking.elements)
        yield replace(in_order, words=_pairs(stored, op), picks=picks)


def _pairs(codes: Codes, op: str) -> tuple[Word, ...]:
    words = codes.stream(0, codes.chunking.size)
    return tuple(apply(op, word, pair) for word in words for pair in range(16 // codes.width))
