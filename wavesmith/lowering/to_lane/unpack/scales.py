"""Loads and computes a scale apart from the codes that it belongs to."""

from __future__ import annotations

from collections.abc import Sequence

from wavesmith.formats.unpack.scales import Scales, Source
from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import F32, Value
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.lowering.to_lane.unpack.expressions import Expressions
from wavesmith.lowering.to_lane.unpack.parts import PartRow
from wavesmith.lowering.to_lane.unpack.rows import Row


def _place(lane: Lane, scales: Scales, source: Source, element: Value) -> tuple[Value, Value]:
    """Returns the block of an element of a row, and the entry there that its scale reads."""
    part = element % scales.block // (scales.block // len(source.entries))
    return element // scales.block, lane.lookup(source.entries, part)


def load_scale(lane: Lane, scales: Scales, row: Row, element: Value) -> list[Value]:
    """Starts the loads for the scale of an element of a row, one for each source."""
    places = ((source, *_place(lane, scales, source, element)) for source in scales.sources)
    return [row.reader()(block)(source.field, entry) for source, block, entry in places]


def scale_address(lane: Lane, scales: Scales, row: PartRow, element: Value) -> Address:
    """Returns where the scale of an element lies, if it has one source."""
    (source,) = scales.sources
    block, entry = _place(lane, scales, source, element)
    return row.address(block, source.field, entry)


def load_exponents(lane: Lane, scales: Scales, row: Row, element: Value) -> list[Value]:
    """Starts the load of the word that has an element's scale, where each is a byte and they lie along k."""
    assert isinstance(row, PartRow)
    return scale_address(lane, scales, row, element & -4 * scales.group).read(4)


def scale_from(lane: Lane, scales: Scales, loaded: Sequence[Value]) -> Value:
    bits = {source.input: word for source, word in zip(scales.sources, loaded, strict=True)}
    if scales.expr is None:
        return lane.constant(1, F32)
    return Expressions(lane, lambda input, _: bits[input]).evaluate(scales.expr).named("scale")
