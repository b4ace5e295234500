"""Strategies for the MMAs on fp8 and on 4 and 6 bits. The activations must be of the same type."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from wavesmith.formats import arithmetic
from wavesmith.formats.expr import SCALARS
from wavesmith.formats.unpack.codes import LARGEST_TABLE, SIGN_BITS, Codes, Operands, look_up
from wavesmith.formats.unpack.levels import Codebook, Integers
from wavesmith.formats.unpack.operands import PER_WORD
from wavesmith.formats.unpack.structure import MAX_GROUP
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.formats.unpack.words import EVERY_BYTE, Word, apply, constant

_FP8_TYPES = ("e4m3", "e4m3fnuz", "e5m2", "e5m2fnuz")
_EVERY_NIBBLE = 0x11111111
_MAGNITUDES = 0x7F * EVERY_BYTE


def fp8(codes: Codes) -> Iterator[Operands]:
    """Gives levels as fp8. OCP and FNUZ are separate types: the same bits differ by a factor and in two codes."""
    if not isinstance(levels := codes.levels, Codebook):
        raise IrregularError("the codes are not small floats")
    made = [
        operands for type in _FP8_TYPES if (operands := _embedded(codes, levels, type) or _tabled(codes, levels, type))
    ]
    if not made:
        raise IrregularError("no 8-bit float holds the levels")
    yield from made


@functools.cache
def _values(type: str) -> NDArray[np.float64]:
    return np.asarray(arithmetic.scalar_value(SCALARS[type], np.arange(256)), np.float64)


@functools.cache
def _embedding(levels: Codebook, type: str) -> tuple[int, bool, bool, float] | None:
    """Fits a small float into fp8.

    Returns the magnitude's shift, whether -0 must become +0, whether the largest magnitude must become 0x80, and the
    unit.
    """
    code, top = np.arange(len(levels.values)), len(levels.values).bit_length() - 2
    for shift, fix_zero, fix_nan in itertools.product(range(8 - top), (False, True), (False, True)):
        magnitude = code % (1 << top) << shift
        bits = np.where(fix_zero & (magnitude == 0), 0, code >> top << 7 | magnitude)
        embedded = _values(type)[np.where(fix_nan & (magnitude == 0x7F), 0x80, bits)]
        with np.errstate(all="ignore"):
            unit = levels.values[1] / embedded[1]
            if unit > 0 and np.array_equal(embedded * unit, levels.values, equal_nan=True):
                return shift, fix_zero, fix_nan, float(unit)
    return None


def _embedded(codes: Codes, levels: Codebook, type: str) -> Operands | None:
    if (embedding := _embedding(levels, type)) is None:
        return None
    shift, fix_zero, fix_nan, unit = embedding
    places = {7: codes.width - 1} | {shift + bit: bit for bit in range(codes.width - 1)}
    words = (codes.gather(quad, places) for quad in codes.quads)
    return Operands(type, tuple(_for_fnuz(word, fix_nan) if fix_zero or fix_nan else word for word in words), unit=unit)


def _for_fnuz(word: Word, has_nan: bool) -> Word:
    """Keeps the sign only of a code above 0x80, which is one whose average with 0x7F has the top bit."""
    magnitude = apply("and", word, _MAGNITUDES)
    if has_nan:
        # The average of a magnitude and the next is rounded up only where the next is 0x80.
        following = apply("add", magnitude, EVERY_BYTE)
        magnitude = apply("average", magnitude, following, apply("shr", following, 7))
    return apply("or", apply("and", apply("average", word, _MAGNITUDES, 0), SIGN_BITS), magnitude)


def _tabled(codes: Codes, levels: Codebook, type: str) -> Operands | None:
    by_value = {value: code for code, value in enumerate(_values(type).tolist())}
    if len(levels.values) > LARGEST_TABLE or any(value not in by_value for value in levels.values):
        return None
    table = [by_value[value] for value in levels.values]
    return Operands(type, tuple(look_up(codes, quad, table) for quad in codes.quads))


def native(codes: Codes) -> Iterator[Operands]:
    """Keeps codes at their own width for the MMAs that take them: 4-bit integers, and the floats of MX formats."""
    levels, size = codes.levels, codes.chunking.size
    if isinstance(levels, Integers) and codes.width + levels.shift <= 4 and size >= 8:
        yield _int4(codes, levels)
        return
    for type in ("e2m1", "e3m2") if isinstance(levels, Codebook) and size >= MAX_GROUP else ():
        assert isinstance(levels, Codebook)
        values = arithmetic.SMALL_FLOATS[type].astype(np.float64)
        unit = levels.values[1] / values[1]
        if unit > 0 and np.array_equal(values * unit, levels.values):
            groups = (codes.stream(first, MAX_GROUP) for first in range(0, size, MAX_GROUP))
            padded = (group + [constant(0)] * (MAX_GROUP // PER_WORD[type] - len(group)) for group in groups)
            yield Operands(type, tuple(word for group in padded for word in group), unit=float(unit))
            return
    raise IrregularError("the codes are not 4-bit integers or MX floats")


def _int4(codes: Codes, levels: Integers) -> Operands:
    """Gives signed nibbles: a level plus 8, with its top bit flipped. Levels that do not fit so are centred."""
    top = (1 << codes.width) - 1 << levels.shift
    zero = levels.zero if top - 7 <= levels.zero <= 8 else 8
    places, words = {levels.shift + bit: bit for bit in range(codes.width)}, []
    for first in range(0, codes.chunking.size, 8):
        word = apply("xor", codes.gather(first, places, 4, 8), (levels.flip << levels.shift) * _EVERY_NIBBLE)
        words.append(apply("xor", apply("add", word, (8 - zero) * _EVERY_NIBBLE), 8 * _EVERY_NIBBLE))
    return Operands("i4", tuple(words), rest=zero - levels.zero)
