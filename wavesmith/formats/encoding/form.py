"""Takes a format's scale and offset apart into products of the numbers that a block stores."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from wavesmith.formats import arithmetic
from wavesmith.formats.codec import Blocks, evaluate
from wavesmith.formats.encoding.quantizers import FloatQuantizer, Quantizer, TableQuantizer, quantizer_for_codes
from wavesmith.formats.expr import PATTERN_FUNCTIONS, SCALARS, Binary, Call, Const, Expr, Field, Load, Unary, walk
from wavesmith.formats.format import Format
from wavesmith.formats.unpack.levels import OCTET, Bits, Codebook, Digits, Floats, Integers, Vectors
from wavesmith.formats.unpack.structure import Structure, structure_of
from wavesmith.formats.unpack.symbolic import IrregularError


@dataclass(frozen=True)
class Factor:
    """One stored number of a scale or an offset. A block may have several instances of it."""

    quantizer: Quantizer
    bits: tuple[Bits, ...]
    """For each scale group of the block, the bits of its instance."""

    @property
    def instances(self) -> list[Bits]:
        return list(dict.fromkeys(self.bits))


@dataclass(frozen=True)
class Offset:
    """An offset as a constant times factors, and times the scale too if it is a zero point."""

    constant: float
    factors: tuple[Factor, ...]
    is_zero_point: bool


@dataclass(frozen=True)
class Form:
    """An element's value is `scale * (unit * level + rest) + offset`, the scale being the product of its factors.

    Factors come coarsest first, and each can be positive.
    """

    group_size: int
    scale_groups: int
    codes: tuple[Bits, ...]
    multipliers: tuple[int, ...] | None
    """If codes are digits in base 3, the power of 3 that brings each to the top of its byte."""
    levels: Quantizer | Vectors
    unit: float
    rest: float
    scale: tuple[Factor, ...]
    offset: Offset | None


def form_of(format: Format, row: int = 0) -> Form:
    """Finds a format's form in one row of its period. Raises IrregularError if it has none."""
    structure = structure_of(format).of_row(row)
    reader = _Reader(structure, scale_groups=math.ceil(format.block / structure.group_size))
    unit, scale_parts = _product(structure.scale)
    sign, scale = reader.factors(scale_parts)
    rest, offsets = 0.0, []
    for constant, parts in map(_product, _addends(structure.offset)):
        if Counter(parts) == Counter(scale_parts):
            rest += constant * sign
        else:
            offsets.append(reader.offset(constant, parts, scale_parts, sign))
    if len(offsets) > 1:
        raise IrregularError("its offset is a sum of several stored numbers")
    levels, (quantizer, level_unit, level_rest) = structure.levels, _level_quantizer(structure)
    form = Form(
        group_size=structure.group_size,
        scale_groups=reader.scale_groups,
        codes=structure.codes[: format.block],
        multipliers=levels.multipliers[: format.block] if isinstance(levels, Digits) else None,
        levels=quantizer,
        unit=unit * sign * level_unit,
        rest=rest + unit * sign * level_rest,
        scale=scale,
        offset=offsets[0] if offsets else None,
    )
    _check_apart(form)
    return form


def _level_quantizer(structure: Structure) -> tuple[Quantizer | Vectors, float, float]:
    """Returns the quantizer of the codes, with the unit and the rest that turn its values into levels."""
    match structure.levels:
        case Vectors():
            return structure.levels, 1.0, 0.0
        case Integers(flip, shift, zero):
            codes = range(1 << len(structure.codes[0]))
            return TableQuantizer([((code ^ flip) << shift) - zero for code in codes]), 1.0, 0.0
        case Codebook(values):
            return quantizer_for_codes(values)
        case Digits(_, zero):
            return TableQuantizer([digit - zero for digit in range(3)]), 1.0, 0.0
        case Floats(type):
            return FloatQuantizer(SCALARS[type]), 1.0, 0.0


def _check_apart(form: Form) -> None:
    factors = (*form.scale, *(form.offset.factors if form.offset else ()))
    codes: Collection[Bits] = set(form.codes) if form.multipliers else form.codes
    if isinstance(form.levels, Vectors):
        size, split = form.levels.entries.shape[1], form.levels.index_bits
        codes = [*(bits[:split] for bits in form.codes[::size]), *(bits[split:] for bits in form.codes[::OCTET])]
    uses = Counter(bit for bits in (*codes, *(each for factor in factors for each in factor.instances)) for bit in bits)
    if max(uses.values()) > 1:
        raise IrregularError("some of its bits serve several codes or scales at once")


def _addends(expr: Expr | None) -> list[Expr]:
    if isinstance(expr, Binary) and expr.op == "+":
        return _addends(expr.left) + _addends(expr.right)
    return [expr] if expr else []


def _product(expr: Expr | None) -> tuple[float, list[Expr]]:
    """Splits a product into a constant and the parts that multiply it."""
    match expr:
        case None:
            return 1.0, []
        case Const(value):
            return value, []
        case Unary("-", operand):
            constant, parts = _product(operand)
            return -constant, parts
        case Binary("*", left, right):
            (first, first_parts), (second, second_parts) = _product(left), _product(right)
            return first * second, first_parts + second_parts
        case Binary("/", left, Const(divisor)):
            constant, parts = _product(left)
            return constant / divisor, parts
    return 1.0, [expr]


@dataclass(frozen=True)
class _Reader:
    structure: Structure
    scale_groups: int

    def offset(self, constant: float, parts: list[Expr], scale_parts: list[Expr], scale_sign: float) -> Offset:
        is_zero_point = bool(scale_parts) and Counter(scale_parts) <= Counter(parts)
        if is_zero_point:
            constant, parts = constant * scale_sign, list((Counter(parts) - Counter(scale_parts)).elements())
        sign, factors = self.factors(parts)
        return Offset(constant * sign, factors, is_zero_point)

    def factors(self, parts: Sequence[Expr]) -> tuple[float, tuple[Factor, ...]]:
        """Returns the product of the parts as a sign and factors."""
        signed = [self._factor(part) for part in parts]
        factors = sorted(
            (factor for _, factor in signed),
            key=lambda each: (len(each.instances), isinstance(each.quantizer, TableQuantizer)),
        )
        return math.prod(sign for sign, _ in signed), tuple(factors)

    def _factor(self, part: Expr) -> tuple[float, Factor]:
        fields = list(dict.fromkeys(load.field for load in walk(part) if isinstance(load, Load)))
        columns = [self.structure.inputs.index(field) for field in fields]
        places = [
            [scale_group[column] for column in columns]
            for scale_group in self.structure.input_bits[: self.scale_groups]
        ]
        bits = tuple(tuple(dict.fromkeys(sum(scale_group, ()))) for scale_group in places)
        if isinstance(part, Load) and part.field.size > 1:
            return 1, Factor(FloatQuantizer(part.field.scalar), bits)
        if isinstance(part, Call) and isinstance(part.arguments[0], Load):
            scalar = PATTERN_FUNCTIONS.get(part.function)
            if scalar and len(bits[0]) == 8 * scalar.size:
                return 1, Factor(FloatQuantizer(scalar), bits)
        if max(map(len, bits)) > 8:
            raise IrregularError("a part of its scale or offset is neither a float nor a function of up to 8 bits")
        patterns = {
            tuple(tuple(map(own.index, each)) for each in scale_group)
            for scale_group, own in zip(places, bits, strict=True)
        }
        if len(patterns) > 1:
            raise IrregularError("its groups do not all compute their scale and offset in one way")
        table = self._tabulate(part, dict(zip(fields, patterns.pop(), strict=True)), len(bits[0]))
        sign = 1 if any(0 < value < math.inf for value in table) else -1
        return sign, Factor(TableQuantizer([sign * value for value in table]), bits)

    def _tabulate(self, part: Expr, pattern: dict[Field, tuple[int, ...]], width: int) -> list[float]:
        """Evaluates a part for every setting. `pattern` says which bits of a setting make up each input."""
        settings = np.arange(1 << width)
        record = np.zeros((len(settings), sum(field.size for field in self.structure.inputs)), np.uint8)
        carries = np.zeros(len(settings), bool)
        for field, bits in pattern.items():
            number = sum((settings >> bit & 1) << n for n, bit in enumerate(bits)) + self._addend(field)
            arithmetic.entries(record, field)[:, 0], carries = number, carries | (number >> len(bits) > 0)
        # A setting that carries into its neighbours' bits is not used.
        return [float(value) for value in np.where(carries, math.nan, evaluate(part, Blocks(record, {})))]

    def _addend(self, field: Field) -> int:
        """Returns what an input gains from the constant that is added to its word."""
        column = self.structure.inputs.index(field)
        bits = self.structure.input_bits[0][column]
        start = self.structure.extent_at(bits[0] // 8).offset
        return self.structure.addends[column] >> (bits[0] - 8 * start) % 32 & (1 << len(bits)) - 1
