"""Finds the form `scale(group) * level(code) + offset(group)` in a declaration."""

from __future__ import annotations

import functools
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from wavesmith.formats.expr import Binary, Call, Const, Expr, Field, Load, Lookup, Select, Unary, children, walk
from wavesmith.formats.format import Format
from wavesmith.formats.unpack.extents import Extent, extents_of
from wavesmith.formats.unpack.levels import OCTET, Bits, Classified, Coded, Levels, classify
from wavesmith.formats.unpack.symbolic import ZERO, Gathered, IrregularError, specialize, with_children
from wavesmith.formats.unpack.vectors import classify_vectors

MAX_GROUP = 32
"""The most elements that a lane multiplies before it applies a scale. A longer scale group counts as several."""
# A bit that feeds this many elements belongs to their scale or offset, not to a code.
_SHARED_BY = 8
# The index of a vector codebook feeds up to an octet, so there a scale or offset must feed more.
_SHARED_BESIDE_VECTORS = 2 * OCTET
_LARGEST_SPAN = 1024
_ONE = Const(1.0, is_float=True)


@dataclass(frozen=True)
class Structure:
    """A format as scales, codes and offsets. A span is the fewest whole blocks that are a multiple of MAX_GROUP.

    Bits count from the span's start. `codes` and `input_bits` cover one span in each of `period` consecutive rows, one
    row after another.
    """

    span: int
    span_bytes: int
    period: int
    bytes_per_weight: float
    """The bytes a weight in memory, where blocks may share what each of them has in its span."""
    fields: tuple[Extent, ...]
    codes: tuple[Bits, ...]
    levels: Levels
    group_size: int
    """The size of a scale group: aligned groups of this many elements share their scale and offset."""
    scale: Expr | None
    offset: Expr | None
    inputs: tuple[Field, ...]
    """The numbers that `scale` and `offset` load."""
    input_bits: tuple[tuple[Bits, ...], ...]
    """For each scale group, the bits of each input."""
    addends: tuple[int, ...]
    """For each input, what is added to its word before its bits are taken."""

    def in_every_row(self, elements: Sequence[int]) -> list[int]:
        """Returns the indices in `codes` of some elements of a span, for each row of the period."""
        return [row * self.span + element for row in range(self.period) for element in elements]

    def of_row(self, row: int) -> Structure:
        groups = self.span // self.group_size
        codes, input_bits = self.codes[row * self.span :][: self.span], self.input_bits[row * groups :][:groups]
        return replace(self, period=1, codes=codes, input_bits=input_bits)

    def extent_at(self, offset: int) -> Extent:
        return next(extent for extent in self.fields if offset < extent.offset + extent.size)


@functools.cache
def structure_of(format: Format) -> Structure:
    """Finds a format's structure. Raises IrregularError if it has no such form."""
    span = math.lcm(format.block, MAX_GROUP)
    if span > _LARGEST_SPAN:
        raise IrregularError(f"its blocks line up with groups of {MAX_GROUP} only every {span:,} elements")
    if format.tensors and span != format.block:
        raise IrregularError(f"it is made of several tensors, and its block is not a multiple of {MAX_GROUP} elements")
    rows = [_elements(format, span // format.block, row) for row in range(format.period)]
    try:
        return _structure(format, rows, _SHARED_BY, classify)
    except IrregularError as reason:
        try:
            return _structure(format, rows, _SHARED_BESIDE_VECTORS, classify_vectors)
        except IrregularError as as_vectors:
            raise (as_vectors if _share_an_index(*rows[0][:2]) else reason) from None


def _share_an_index(*values: Expr) -> bool:
    """Whether elements take their levels from a table by the same bits, which shows that vectors were meant."""
    tables = ([part for part in walk(value) if isinstance(part, Lookup)] for value in values)
    first, second = ({frozenset(_bits(part.index)) for part in own} for own in tables)
    return bool(first & second)


def _structure(
    format: Format, rows: Sequence[Sequence[Expr]], shared_by: int, classifier: Callable[[Sequence[Coded]], Classified]
) -> Structure:
    span, blocks = len(rows[0]), len(rows[0]) // format.block
    parts = [part for values in rows for part in _split_all(values, shared_by)]
    if any(part.code is None for part in parts):
        raise IrregularError("an element has no bits of its own")
    coded = [_abstract([part.code]) for part in parts]
    if any(any(addends) for *_, addends in coded):
        raise IrregularError("its codes are taken from a sum")

    codes, levels, unit, rest = classifier([each[:2] for each in coded])
    factors = [_abstract([part.scale, part.offset]) for part in parts]
    (scale, offset), _, inputs, addends = factors[0]
    if any((shapes, own) != ((scale, offset), addends) for shapes, _, _, own in factors):
        raise IrregularError("its elements do not all compute their scale and offset in one way")
    places = [bits for _, bits, _, _ in factors]
    group_size = math.gcd(MAX_GROUP, *(i for i in range(1, len(places)) if places[i] != places[i - 1]))
    if group_size < _SHARED_BY:
        raise IrregularError(f"its scale or offset changes every {group_size} elements")

    assert scale is not None
    offset = _sum(offset, _product(scale, Const(rest, is_float=True)) if rest else None)
    scale = _product(scale, Const(unit, is_float=True))
    return Structure(
        span=span,
        span_bytes=blocks * format.block_bytes,
        period=format.period,
        bytes_per_weight=format.bytes_per_weight,
        fields=extents_of(format, blocks),
        codes=codes,
        levels=levels,
        group_size=group_size,
        scale=None if scale == _ONE else scale,
        offset=offset,
        inputs=inputs,
        input_bits=tuple(places[::group_size]),
        addends=addends,
    )


@dataclass(frozen=True)
class _Affine:
    """`scale * code + offset`, as floats. Only `code` reads an element's own bits."""

    scale: Expr | None
    code: Expr | None
    offset: Expr | None

    def times(self, factor: Expr) -> _Affine:
        return _Affine(
            self.scale and _product(self.scale, factor), self.code, self.offset and _product(self.offset, factor)
        )


def _elements(format: Format, blocks: int, row: int) -> list[Expr]:
    given = {format.row: row} if format.row else {}
    firsts = (8 * format.block_bytes * block for block in range(blocks))
    return [specialize(format.value, i, first, given) for first in firsts for i in range(format.block)]


def _split_all(values: Sequence[Expr], shared_by: int) -> list[_Affine]:
    users = Counter(bit for value in values for bit in _bits(value))
    shared = frozenset(bit for bit, count in users.items() if count >= shared_by)
    return [_split(value, shared) for value in values]


def _bits(expr: Expr) -> set[int]:
    loads = (part.field for part in walk(expr) if isinstance(part, Load))
    return {bit for part in loads if isinstance(part, Gathered) for bit in part.bits}


def _split(expr: Expr, shared: frozenset[int]) -> _Affine:
    bits = _bits(expr)
    as_float = expr if expr.is_float else Call("float", (expr,), is_float=True)
    if bits <= shared:
        return _Affine(None, None, as_float)
    if not bits & shared:
        return _Affine(_ONE, as_float, None)
    minus_one = Const(-1.0, is_float=True)
    match expr:
        case Call("float", (operand,)):
            return _split(operand, shared)
        case Unary("-", operand):
            return _split(operand, shared).times(minus_one)
        case Call("ldexp", (operand, exponent)) if _bits(exponent) <= shared:
            return _split(operand, shared).times(Call("ldexp", (_ONE, exponent), is_float=True))
        case Binary("/", left, right, is_float=True) if _bits(right) <= shared:
            return _split(left, shared).times(Binary("/", _ONE, right, is_float=True))
        case Select(condition, then, Unary("-", negated)) if then == negated:
            return _split(_product(then, Select(condition, _ONE, minus_one, is_float=True)), shared)
        case Select(condition, Unary("-", negated), otherwise) if otherwise == negated:
            return _split(_product(otherwise, Select(condition, minus_one, _ONE, is_float=True)), shared)
        case Binary("+" | "-" | "*" as op, left, right):
            first, second = _split(left, shared), _split(right, shared)
            second = second.times(minus_one) if op == "-" else second
            coded, other = (first, second) if first.code else (second, first)
            if other.code is None and other.offset is not None:
                if op == "*":
                    return coded.times(other.offset)
                return _Affine(coded.scale, coded.code, _sum(coded.offset, other.offset))
            if op == "*" and first.offset is None and second.offset is None:
                assert first.scale and first.code and second.scale and second.code
                return _Affine(_product(first.scale, second.scale), _product(first.code, second.code), None)
    raise IrregularError("its value is not a scale times a function of the element's own bits, plus an offset")


def _product(left: Expr, right: Expr) -> Expr:
    left, right = (part if part.is_float else Call("float", (part,), is_float=True) for part in (left, right))
    if _ONE in (left, right):
        return right if left == _ONE else left
    if right == Const(-1.0, is_float=True):
        return Unary("-", left, is_float=True)
    return Binary("*", left, right, is_float=True)


def _sum(left: Expr | None, right: Expr | None) -> Expr | None:
    return Binary("+", left, right, is_float=True) if left and right else left or right


def _abstract(
    exprs: list[Expr | None],
) -> tuple[tuple[Expr | None, ...], tuple[Bits, ...], tuple[Field, ...], tuple[int, ...]]:
    """Replaces the expressions' gathered numbers by fields. Also returns the bits, field and addend of each."""
    fields: dict[Gathered, Field] = {}

    def visit(expr: Expr) -> Expr:
        if isinstance(expr, Load) and isinstance(part := expr.field, Gathered):
            offset = sum(field.size for field in fields.values())
            return Load(fields.setdefault(part, Field(f"input{len(fields)}", part.scalar, 1, offset)), ZERO)
        return with_children(expr, [visit(child) for child in children(expr)])

    shapes = tuple(expr and visit(expr) for expr in exprs)
    return shapes, tuple(part.bits for part in fields), tuple(fields.values()), tuple(part.addend for part in fields)
