"""The unpacking of integer codes for a mixed-precision FMA, which reads either half of a word as an f16.

A code alone in a half is a subnormal, and so its own value times a power of two. That goes into the scale. Since the
FMA picks its half, codes are taken where they lie, and come out in any order at no cost.
"""

from __future__ import annotations

import math
from collections.abc import Iterator

from wavesmith.formats.expr import Binary, Call, Const, Expr, Load, Unary
from wavesmith.formats.unpack.codes import LARGEST_TABLE, Codes, Operands, Pick, look_up
from wavesmith.formats.unpack.levels import Codebook, Integers
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.formats.unpack.words import EVERY_BYTE, Word, apply

UNIT, _LARGEST_SCALE = 2.0**24, 2.0**100


def subnormal(codes: Codes) -> Iterator[Operands]:
    """Takes the four codes that a word's bytes hold, whichever elements they are, and spreads them over halves."""
    if not bears_subnormals(codes):
        raise IrregularError("its scale could overflow in making up for a subnormal")
    grouped, words, factors = codes.spaced(8, 16) or codes, list[Word](), list[float]()
    for quad in grouped.quads:
        word, factor, zero = _bytes(grouped, quad)
        # A mask could take two codes at once, but LLVM then extracts the upper one by itself.
        words += grouped.interleave(word, 0)
        factors += [factor] * 4
    halves = (grouped.chunking.elements.index(element) for element in codes.chunking.elements)
    picks = tuple(Pick(half, factors[half]) for half in halves)
    yield Operands("f16", tuple(words), unit=UNIT, rest=-zero, subnormal=True, picks=picks)


def bears_subnormals(codes: Codes) -> bool:
    """Whether the scale stays finite when it is multiplied by UNIT."""
    return not codes.scale or _bound(codes.scale) <= _LARGEST_SCALE


def _bytes(codes: Codes, quad: int) -> tuple[Word, float, int]:
    """Returns four unsigned bytes, a factor and a zero point. A level is a byte times the factor, less that point."""
    if isinstance(levels := codes.levels, Integers):
        position = resting if (resting := codes.resting_position(quad)) <= 8 - codes.width else 0
        word = apply("xor", codes.whole(quad, position), (levels.flip << position) * EVERY_BYTE)
        return word, 2.0 ** (levels.shift - position), levels.zero
    if isinstance(levels, Codebook) and levels.fits_int8 and len(levels.values) <= LARGEST_TABLE:
        return look_up(codes, quad, [int(value) + 128 for value in levels.values]), 1.0, 128
    raise IrregularError("the levels are neither evenly spaced integers nor a short table of bytes")


def _bound(expr: Expr) -> float:
    """Bounds the magnitude of an expression's finite values, loosely."""
    match expr:
        case Const(value):
            return abs(value)
        case _ if not expr.is_float:
            return 2.0**32
        case Call("as_f16"):
            return 2.0**16
        case Load(field) if field.scalar.name not in ("bf16", "f32", "e8m0"):
            return 2.0**16
        case Unary("-", operand) | Call("float", (operand,)):
            return _bound(operand)
        case Binary("*", left, right):
            return _bound(left) * _bound(right)
        case Binary("+" | "-", left, right):
            return _bound(left) + _bound(right)
        case Binary("/", left, Const(value)) if value:
            return _bound(left) / abs(value)
    return math.inf
