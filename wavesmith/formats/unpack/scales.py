"""A format's scale apart from its codes: how far it reaches, and the entries that it is computed from."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass, replace

from wavesmith.formats.expr import Expr, Field
from wavesmith.formats.format import Format
from wavesmith.formats.unpack.levels import Bits
from wavesmith.formats.unpack.structure import structure_of
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.runtime.parts import COLUMNS, ROWS


@dataclass(frozen=True)
class Source:
    """The stored field that an input of the scale is an entry of."""

    input: Field
    field: Field
    entries: tuple[int, ...]
    """The entry for each of as many equal parts of a block."""


@dataclass(frozen=True)
class Scales:
    """One scale serves aligned groups of `group` elements in `rows` rows. 0 stands for a whole row, and for all."""

    expr: Expr | None
    sources: tuple[Source, ...]
    block: int
    group: int
    rows: int
    lie_along_k: bool
    """Whether each has one entry, and those of a row's groups lie side by side in a tensor of their own."""

    def in_rows_of(self, k: int) -> Scales:
        return replace(self, group=0) if self.group >= k else self


@functools.cache
def scales_of(format: Format) -> Scales:
    """Raises IrregularError unless a value is its level times a scale that is computed from whole entries."""
    structure = structure_of(format)
    if structure.offset is not None:
        raise IrregularError("its values have an offset")
    if structure.inputs and (structure.span != format.block or structure.period > 1 or any(structure.addends)):
        raise IrregularError("its scales are not stored block by block")
    columns = zip(structure.inputs, zip(*structure.input_bits, strict=True), strict=True)
    sources = tuple(_source(format, input, bits) for input, bits in columns)
    extents = [_extent(format, source) for source in sources]
    group, rows = (math.gcd(*(extent[axis] for extent in extents)) for axis in range(2))
    along_k = len(sources) == 1 and _lies_along_k(format, sources[0])
    return Scales(structure.scale, sources, format.block, group, rows, along_k)


def _lies_along_k(format: Format, source: Source) -> bool:
    is_last = bool(format.tensors) and format.parts[format.fields.index(source.field)].axes[-1].dim == COLUMNS
    return is_last and source.entries == tuple(range(source.field.count))


def _source(format: Format, input: Field, by_group: tuple[Bits, ...]) -> Source:
    field = next(each for each in format.fields if by_group[0][0] < 8 * (each.offset + each.size))
    width = 8 * field.scalar.size
    whole = [
        tuple(range(first, first + width)) for first in range(8 * field.offset, 8 * (field.offset + field.size), width)
    ]
    if any(bits not in whole for bits in by_group):
        raise IrregularError("its scale takes some bits out of an entry")
    entries = [whole.index(bits) for bits in by_group]
    step = math.gcd(len(entries), *(at for at in range(1, len(entries)) if entries[at] != entries[at - 1]))
    return Source(input, field, tuple(entries[::step]))


def _extent(format: Format, source: Source) -> tuple[int, int]:
    """Returns the elements of a row, and the rows, that share an entry."""
    group, rows = format.block, 1
    if format.tensors:
        part = format.parts[format.fields.index(source.field)]
        group, rows = (axis.per if (axis := part.along(dim)) else 0 for dim in (COLUMNS, ROWS))
    return (format.block // len(source.entries) if len(source.entries) > 1 else group), rows
