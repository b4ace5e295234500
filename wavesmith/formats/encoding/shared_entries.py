"""Float entries that blocks share, such as a scale for each row. Each gets the greatest that its blocks give it."""

from __future__ import annotations

from dataclasses import dataclass

from wavesmith.formats.expr import Field, Load, walk
from wavesmith.formats.format import Encoding, Format
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.runtime.parts import COLUMNS, ROWS

# A wave holds this many elements of a row at once.
_LONGEST_SPAN = 1024


@dataclass(frozen=True)
class SharedEntry:
    """An entry for every `rows` by `columns` elements. None stands for the whole dimension."""

    encoding: Encoding
    rows: int | None
    columns: int | None

    @property
    def field(self) -> Field:
        return self.encoding.field


def shared_entries(format: Format) -> list[SharedEntry]:
    """Returns them in the order of the encode clause."""
    parts, found = dict(zip(format.fields, format.parts, strict=False)), []
    for encoding in format.encode or ():
        if (part := parts.get(encoding.field)) and encoding.field.scalar.is_float:
            rows, columns = (axis.per if axis else None for axis in map(part.along, (ROWS, COLUMNS)))
            found += [SharedEntry(encoding, rows, columns)] * ((rows, columns) != (1, format.block))
    return found


def shared_in_kernel(format: Format) -> SharedEntry | None:
    """Returns the one entry that a kernel settles before it encodes the blocks. Or raises IrregularError."""
    shared = shared_entries(format)
    for field, part in zip(format.fields, format.parts, strict=False):
        if not field.scalar.is_float and (axis := part.along(ROWS)) and axis.per > 1:
            raise IrregularError(f"several rows have bits in one entry of '{field.name}'")
    if not shared:
        return None
    entry, *others = shared
    if others or entry.field.count > 1:
        raise IrregularError("a block has more than one entry that it shares with others")
    if any(isinstance(part, Load) for part in walk(entry.encoding.value)):
        raise IrregularError(f"'{entry.field.name}', which blocks share, is computed from another field")
    if entry.columns and entry.columns > max(_LONGEST_SPAN, format.block):
        raise IrregularError(f"an entry of '{entry.field.name}' serves over {_LONGEST_SPAN:,} elements of a row")
    return entry
