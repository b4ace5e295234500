"""The ways to turn a chunk's codes into packed operands. Each raises IrregularError where it does not apply."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from wavesmith.formats.unpack.codes import LARGEST_TABLE, SIGN_BITS, Codes, Operands, has_subnormals, look_up
from wavesmith.formats.unpack.convert import convert
from wavesmith.formats.unpack.levels import Codebook, Digits, Floats, Integers
from wavesmith.formats.unpack.low_bit import fp8, native
from wavesmith.formats.unpack.subnormal import subnormal
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.formats.unpack.vector_table import vector_table
from wavesmith.formats.unpack.words import EVERY_BYTE, Word, apply, constant, operations

_BOTH_HALVES = 0x00010001
# This is the upper byte of 1024 in f16, whose lower byte then counts ones.
_POWER_BYTE = 0x64


def shift_mask(codes: Codes) -> Iterator[Operands]:
    """Takes four codes with a shift and a mask for each bit plane. Their zero point goes into the activations' sums."""
    if not isinstance(levels := codes.levels, Integers):
        raise IrregularError("the levels are not evenly spaced integers")
    sign = 0x80 if codes.width == 8 else 0
    flip = (levels.flip << levels.shift ^ sign) * EVERY_BYTE
    words = tuple(apply("xor", codes.whole(quad, levels.shift), flip) for quad in codes.quads)
    yield Operands("i8", words, bias=sign - levels.zero)


def borrow_free(codes: Codes) -> Iterator[Operands]:
    """Subtracts the zero point from four codes at once: with its top bit set, no byte borrows from the next."""
    (unsigned,) = base3(codes) if isinstance(codes.levels, Digits) else shift_mask(codes)
    if unsigned.type != "i8" or not unsigned.bias or (codes.width == 8 and isinstance(codes.levels, Integers)):
        raise IrregularError("there is no zero point to subtract")
    raised = (apply("add", word, (0x80 + unsigned.bias) * EVERY_BYTE) for word in unsigned.words)
    yield Operands("i8", tuple(apply("xor", word, SIGN_BITS) for word in raised))


def base3(codes: Codes) -> Iterator[Operands]:
    """Takes a base-3 digit from each of four bytes, by two multiplications on 16-bit halves."""
    if not isinstance(levels := codes.levels, Digits):
        raise IrregularError("the codes are not digits in base 3")
    words = []
    for quad in codes.quads:
        elements, packed = codes.chunking.elements[quad : quad + 4], codes.whole(quad)
        multipliers = [constant(levels.multipliers[first + each] for first in codes.firsts) for each in elements]
        # Elements that are different digits of their bytes each take theirs from a word of their own.
        word = _digits(codes, packed, multipliers[0])
        for other in dict.fromkeys(each for each in multipliers if each != multipliers[0]):
            choices = [slot + 4 * (each == other) for slot, each in enumerate(multipliers)]
            word = apply("permute", word, _digits(codes, packed, other), codes.selectors(choices))
        words.append(word)
    yield Operands("i8", tuple(words), bias=-levels.zero)


def _digits(codes: Codes, packed: Word, multiplier: Word) -> Word:
    low_bytes = 0xFF * _BOTH_HALVES
    halves = (apply("and", apply("shr", packed, shift), low_bytes) for shift in (0, 8))
    even, odd = (apply("mul", apply("and", apply("mul", half, multiplier), low_bytes), 3) for half in halves)
    return apply("permute", even, odd, codes.selectors([1, 5, 3, 7]))


def mantissa(codes: Codes) -> Iterator[Operands]:
    """Puts codes into the mantissa of a power of two, and then subtracts that (the magic-number conversion)."""
    if isinstance(levels := codes.levels, Digits):
        (digits,) = base3(codes)
        yield Operands("f16", tuple(pair for word in digits.words for pair in _halves(codes, word, 10, levels.zero)))
        return
    if not isinstance(levels, Integers):
        raise IrregularError("the levels are not evenly spaced integers")
    pairs: list[Word] = []
    for quad in codes.quads:
        resting = codes.resting_position(quad)
        position = resting if levels.shift <= resting <= 8 - codes.width else levels.shift
        word = apply("xor", codes.whole(quad, position), (levels.flip << position) * EVERY_BYTE)
        pairs += _halves(codes, word, 10 - position + levels.shift, levels.zero)
    yield Operands("f16", tuple(pairs))
    if codes.width < 8:
        # No target subtracts packed bf16, so the 128.0 around the codes is left for the activations' sums.
        (integers,) = shift_mask(codes)
        words = (pair for word in integers.words for pair in codes.interleave(word, 0x43 * EVERY_BYTE))
        yield Operands("bf16", tuple(words), bias=integers.bias - 128)
    if codes.lie_in_halves:
        yield Operands("f16", tuple(_pair(codes, levels, first) for first in range(0, codes.chunking.size, 2)))
    options = (_raised(codes, levels, position) for position in (8 - codes.width, levels.shift))
    yield min(options, key=lambda operands: operations(operands.words))


def _raised(codes: Codes, levels: Integers, position: int) -> Operands:
    """Leaves the power of two for the activations' sums. The higher the codes lie, the less of those sums cancels."""
    exponent, flip = 10 - position + levels.shift, (levels.flip << position) * EVERY_BYTE
    quads = (apply("xor", codes.whole(quad, position), flip) for quad in codes.quads)
    words = tuple(pair for word in quads for pair in codes.interleave(word, (15 + exponent << 2) * EVERY_BYTE))
    return Operands("f16", words, bias=-(2**exponent) - levels.zero, is_raised=True)


def _pair(codes: Codes, levels: Integers, first: int) -> Word:
    """Converts two codes that are in the halves of a word already, with one mask and no permute."""
    resting = codes.resting_position(first)
    position = resting if levels.shift <= resting <= 10 - codes.width else levels.shift
    exponent = 10 - position + levels.shift
    word = codes.gather(first, {position + bit: bit for bit in range(codes.width)}, pitch=16, count=2)
    raised = apply("xor", word, (15 + exponent << 10 | levels.flip << position) * _BOTH_HALVES)
    return apply("sub_f16", raised, int(np.float16(2**exponent + levels.zero).view(np.uint16)) * _BOTH_HALVES)


def _halves(codes: Codes, word: Word, exponent: int, zero: int) -> list[Word]:
    subtrahend = int(np.float16(2**exponent + zero).view(np.uint16)) * _BOTH_HALVES
    return [apply("sub_f16", pair, subtrahend) for pair in codes.interleave(word, (15 + exponent << 2) * EVERY_BYTE)]


def byte_table(codes: Codes) -> Iterator[Operands]:
    """Looks up four codes at a time by byte permutes, in a table that is held in constants."""
    if not isinstance(levels := codes.levels, Codebook):
        raise IrregularError("the levels need no table")
    if len(levels.values) > LARGEST_TABLE:
        raise IrregularError(f"{len(levels.values)} levels are too many to hold in registers")
    if levels.fits_int8:
        table = [int(value) for value in levels.values]
        yield Operands("i8", tuple(look_up(codes, quad, table) for quad in codes.quads))
        options = (_looked_up_pairs(codes, each, [value + 128 for value in table]) for each in codes.regrouped())
        yield Operands("f16", min(options, key=operations))
    largest = max((abs(value) for value in levels.values if math.isfinite(value)), default=1.0)
    unit = 1.0 if 2**-4 <= largest < 2**8 else 2.0 ** math.frexp(largest)[1]
    exact = np.array(levels.values) / unit
    halves = exact.astype(np.float16)
    low, high = (halves.view(np.uint8)[byte::2].tolist() for byte in (0, 1))
    pairs = [codes.interleave(look_up(codes, quad, low), look_up(codes, quad, high)) for quad in codes.quads]
    rounded = not np.array_equal(halves, exact, equal_nan=True)
    yield Operands(
        "f16",
        tuple(word for pair in pairs for word in pair),
        unit=unit,
        rounded=rounded,
        subnormal=has_subnormals(halves),
    )


def _looked_up_pairs(codes: Codes, grouped: Codes, table: Sequence[int]) -> tuple[Word, ...]:
    """Looks bytes up in the order of `grouped`, and makes them f16, less 128, in the chunk's own order."""
    words = [look_up(grouped, quad, table) for quad in grouped.quads]
    places = [divmod(grouped.chunking.elements.index(element), 4) for element in codes.chunking.elements]
    pairs = []
    for (word, low), (other, high) in zip(places[::2], places[1::2], strict=True):
        if word == other:
            selectors = codes.selectors([low, low + 4, high, high + 4])
            pair = apply("permute", words[word], _POWER_BYTE * EVERY_BYTE, selectors)
        else:
            both = apply("permute", words[word], words[other], codes.selectors([low, low, high + 4, high + 4]))
            pair = apply("xor", apply("and", both, 0xFF * _BOTH_HALVES), (_POWER_BYTE << 8) * _BOTH_HALVES)
        pairs.append(apply("sub_f16", pair, (_POWER_BYTE << 8 | 128) * _BOTH_HALVES))
    return tuple(pairs)


def embed(codes: Codes) -> Iterator[Operands]:
    """Moves a small float's sign, exponent and mantissa to their places in f16. The bias goes into the scale."""
    if not isinstance(levels := codes.levels, Codebook):
        raise IrregularError("the codes are not small floats")
    top = codes.width - 1
    code = np.arange(len(levels.values))
    magnitude = code % (1 << top)
    # Some formats give their largest magnitude to NaN. A carry out of it then fills f16's exponent.
    for shift, carry in ((shift, carry) for shift in range(15 - top + 1) for carry in (0, 1)):
        bits = code >> top << 15 | magnitude << shift | (magnitude + 1 >> top) * carry << 14
        with np.errstate(all="ignore"):
            embedded = bits.astype(np.uint16).view(np.float16).astype(np.float64)
            unit = levels.values[1] / embedded[1]
            if 0 < unit < 2**16 and np.array_equal(embedded * unit, levels.values, equal_nan=True):
                break
    else:
        raise IrregularError("the levels are not those of a float that f16 contains")
    places = {15: top} | {shift + bit: bit for bit in range(top)}
    pairs: list[Word] = []
    for quad in codes.quads:
        low = codes.gather(quad, {place: bit for place, bit in places.items() if place < 8})
        high = codes.gather(quad, {place - 8: bit for place, bit in places.items() if place >= 8})
        if carry:
            aligned = codes.gather(quad, {7 - top + bit: bit for bit in range(top)})
            carried = apply("shr", apply("add", aligned, (1 << 7 - top) * EVERY_BYTE), 1)
            high = apply("or", apply("and", carried, 0x40 * EVERY_BYTE), high)
        pairs += codes.interleave(low, high)
    yield Operands("f16", tuple(pairs), unit=float(unit), subnormal=has_subnormals(embedded))


def direct(codes: Codes) -> Iterator[Operands]:
    """Takes the stored floats as they are."""
    if not isinstance(levels := codes.levels, Floats):
        raise IrregularError("the codes are not floats of 16 or 32 bits")
    yield Operands(levels.type, tuple(codes.stream(0, codes.chunking.size)), subnormal=levels.type == "f16")


STRATEGIES: Mapping[str, Callable[[Codes], Iterator[Operands]]] = {
    strategy.__name__: strategy
    for strategy in (
        direct,
        shift_mask,
        borrow_free,
        base3,
        mantissa,
        subnormal,
        byte_table,
        vector_table,
        embed,
        convert,
        fp8,
        native,
    )
}
