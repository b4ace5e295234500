"""Which bytes of a span lie next to each other in memory."""

from __future__ import annotations

from typing import NamedTuple

from wavesmith.formats.format import Format
from wavesmith.runtime.parts import Part


class Extent(NamedTuple):
    """Consecutive bytes. The next extent follows them in memory too, unless they are of a tensor of their own."""

    offset: int
    size: int
    part: Part | None = None


def extents_of(format: Format, blocks: int) -> tuple[Extent, ...]:
    """Returns an extent for each field in a span of `blocks` blocks, or for each entry where entries lie apart.

    Blocks of one byte count as one field.
    """
    if not format.tensors and format.block_bytes == 1:
        return (Extent(0, blocks),)
    if not format.tensors:
        starts = range(0, blocks * format.block_bytes, format.block_bytes)
        return tuple(Extent(start + field.offset, field.size) for start in starts for field in format.fields)
    extents: list[Extent] = []
    for field, part in zip(format.fields, format.parts, strict=False):
        size = field.scalar.size * part.axes[-1].entries
        extents += (Extent(offset, size, part) for offset in range(field.offset, field.offset + field.size, size))
    return tuple(extents)
