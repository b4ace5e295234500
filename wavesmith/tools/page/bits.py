"""A format's block, bit by bit."""

from __future__ import annotations

import functools
import itertools
import math
import textwrap
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element

from wavesmith.formats.expr import Field
from wavesmith.formats.format import Format
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.tools import block_picture
from wavesmith.tools.block_picture import Box, Use
from wavesmith.tools.page.markup import Content, heading, tag

_LONGEST_LINE = 400
# This many entries that are laid out alike get a grid of their own.
_LONG_STRETCH = 64
_MEANING = ("table ", "let ", "value(")
# In pixels.
_BIT, _LETTER, _GAP, _ROW = 8, 6.1, 4, 1190


def section(formats: Sequence[Format]) -> list[Content]:
    roles = (tag("span.key", tag(f"i.bits-{role}"), role) for role in ("code", "scale", "offset", "unused"))
    remark = (
        "A box lists the elements that its bits feed, high bits first; a subscript gives the bits of a split number."
        " Point at a box, or move to it with the arrow keys, to see all that feeds its element."
    )
    return (
        [heading("Formats", remark, tag("span.keys", roles)), tag("div.stack", map(_format, formats))]
        if formats
        else []
    )


@functools.cache
def _format(format: Format) -> Element:
    period = f"; r1 marks row 1 of every {format.period}, and no mark row 0" if format.period > 1 else ""
    about = f" {block_picture.size_of(format)}, {8 * format.bytes_per_weight:g} bits a weight{period}"
    fields = [field for field in format.fields if field != format.row]
    body: Content
    try:
        uses = block_picture.uses_of(format, max(format.period, format.rows))
        body = [tag("div.fields", [_field(format, field, uses) for field in fields], role="group"), _side_table(format)]
    except IrregularError as reason:
        headings = (tag("li", block_picture.heading(format, field)) for field in fields)
        body = [tag("ul", headings), tag("p.note", f"Its bits cannot be drawn, since {reason}.")]
    meaning = format.declaration.removesuffix("}").partition("; encode {")[0].split("; ")
    formulas = "\n".join(
        textwrap.shorten(line, _LONGEST_LINE, placeholder=" ...") for line in meaning if line.startswith(_MEANING)
    )
    return tag(
        "div.card.format",
        tag("h3", tag("span.symbol", format.name), tag("span.dim", about)),
        tag("pre", formulas),
        body,
    )


def _side_table(format: Format) -> Element | None:
    if not format.tensors or not (side := format.tensors.side):
        return None
    return tag("p.note", f"These are the bits of a group that has not escaped. One that has is in {side.name}: {side}.")


def _field(format: Format, field: Field, uses: Mapping[int, Use]) -> Element:
    size = field.scalar.size
    starts = range(field.offset, field.offset + field.size, size)
    entries = [block_picture.boxes_of(format, uses, range(8 * start, 8 * (start + size))) for start in starts]
    numbered = list(enumerate(entries))
    stretches = [list(own) for _, own in itertools.groupby(numbered, key=lambda each: len(each[1]))]
    grids = (_grid(field, own) for own in (stretches if min(map(len, stretches)) >= _LONG_STRETCH else [numbered]))
    return tag("div.field", tag("h4", block_picture.heading(format, field)), tag("div.grids", grids))


def _grid(field: Field, entries: Sequence[tuple[int, list[Box]]]) -> Element:
    per_bit = max(_BIT, *(_least_width(box) / box.bits for _, entry in entries for box in entry))
    width = math.ceil(8 * field.scalar.size * per_bit)
    drawn = (
        tag("div.entry", [_box(box, field, index) for box in entry], style=f"width:{width}px")
        for index, entry in entries
    )
    # Layouts repeat in powers of two, and so line up in columns.
    across = 1 << max((_ROW // (width + _GAP)).bit_length() - 1, 0)
    return tag("div.entries", drawn, style=f"max-width:{across * (width + _GAP)}px")


def _label(box: Box) -> tuple[str, str]:
    """The elements, and which bits of their number it holds if that is split."""
    elements, _, bits = box.label.removeprefix(box.use.role).strip().partition(":")
    return elements, bits


def _least_width(box: Box) -> float:
    elements, bits = _label(box)
    return 6 + _LETTER * (len(elements) + 0.8 * len(bits))


def _box(box: Box, field: Field, index: int) -> Element:
    (label, bits), elements = _label(box), box.use.elements
    role = box.use.role or ("code" if elements else "unused")
    entry = f"{field.name}[{index}]" if field.count > 1 else field.name
    part = f"bit{'s' * (box.bits > 1)} {bits}" if bits else f"{box.bits} bit{'s' * (box.bits > 1)}"
    return tag(
        f"span.bits-{role}",
        label,
        tag("sub", bits) if bits else None,
        style=f"flex:{box.bits}",
        title=f"{entry}: {part} of the {role} of {label}" if elements else f"{entry}: {part}, unused",
        data_elements=" ".join(map(str, elements)) or None,
    )
