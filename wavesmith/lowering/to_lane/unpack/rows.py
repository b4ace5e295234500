"""How the lowering reaches a row of weights, and the rows of a format whose blocks lie back to back."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from wavesmith.formats.expr import Field
from wavesmith.formats.unpack.words import Window, Word
from wavesmith.ir.lane.value import Value
from wavesmith.lowering.to_lane.memory import Address, extract
from wavesmith.lowering.to_lane.unpack.expressions import ReadField
from wavesmith.lowering.to_lane.unpack.places import Place
from wavesmith.lowering.to_lane.unpack.words import RowPhase

ReadBlock = Callable[[Value], ReadField]
"""Takes the index of a block in its row, and gives the reader of that block's fields."""


class WindowLoad(Protocol):
    """Loads a window of one row. `load` only starts the loads, and `fetched` makes words of its `registers` results."""

    @property
    def registers(self) -> int: ...

    def load(self, place: Place) -> list[Value]: ...

    def fetched(self, loaded: Sequence[Value], place: Place) -> dict[Word, Value]: ...


class Row(Protocol):
    @property
    def phase(self) -> RowPhase | None: ...

    def window(self, window: Window, span_bytes: int) -> WindowLoad: ...

    def reader(self) -> ReadBlock: ...


class Rows(Protocol):
    """A workgroup's rows of one weight."""

    @property
    def share_loads(self) -> bool:
        """Whether it pays to ask for several rows at once."""

    def group(self, first: Value, count: int) -> Sequence[Row]:
        """Returns `count` rows from row `first` of the workgroup's, which is a multiple of `count`."""


@dataclass(frozen=True)
class BlockRows:
    base: Address
    stride: Value
    block_bytes: int
    share_loads = False

    def group(self, first: Value, count: int) -> Sequence[Row]:
        offsets = [((first + row) * self.stride).named("row_offset") for row in range(count)]
        return [BlockRow(self.base, offset, self.block_bytes) for offset in offsets]


@dataclass(frozen=True)
class BlockRow:
    """A row of blocks that starts `offset` bytes after `base`, and has the alignment of `base`."""

    base: Address
    offset: Value
    block_bytes: int
    phase = None

    def window(self, window: Window, span_bytes: int) -> WindowLoad:
        return _BlockWindow(self.base, self.offset, window, span_bytes)

    def reader(self) -> ReadBlock:
        start = self.base.plus(self.offset, self.base.alignment)
        return lambda block: functools.partial(block_entry, start.at(block, self.block_bytes))


def block_entry(block: Address, field: Field, entry: Value) -> Value:
    return block.plus(field.offset).at(entry, field.scalar.size).read(field.scalar.size)[0]


class _BlockWindow:
    """Loads a window of a row. If the target has no unaligned loads, it loads the words around it and then shifts."""

    def __init__(self, base: Address, row: Value, window: Window, span_bytes: int) -> None:
        self.lane, self.base, self.row, self.window, self.span_bytes = base.lane, base, row, window, span_bytes
        self.realigns = (
            not self.lane.target.unaligned_loads
            and window.size >= 4
            and base.alignment % 4 == 0
            and math.gcd(4, span_bytes, *window.offsets) < 4
        )
        # The extra word must lie in the row. So a window that ends a span takes the word before it, not after.
        self.lead = int(max(window.offsets) + window.size == span_bytes)
        self.realigns &= min(window.offsets) >= self.lead

    @property
    def registers(self) -> int:
        return len(self.window.fetches) + self.realigns

    def load(self, place: Place) -> list[Value]:
        if not self.realigns:
            return place.address(self.base, self.row, self.span_bytes, self.window.offsets).read(self.window.size)
        start, inside = self._split(place)
        return start.plus(self.row + ((inside - self.lead) & ~3), 4).read(self.window.size + 4)

    def fetched(self, loaded: Sequence[Value], place: Place) -> dict[Word, Value]:
        if self.realigns:
            shift = ((self._split(place)[1] - self.lead) & 3) + self.lead
            selectors = shift * self.lane.selectors([1] * 4) + self.lane.selectors(range(4))
            loaded = [self.lane.permute(loaded[n], loaded[n + 1], selectors) for n in range(len(loaded) - 1)]
        if len(fetches := self.window.fetches) > 1 and fetches[0].size < 4:
            loaded = [extract(loaded, each.offsets[0] - fetches[0].offsets[0], each.size) for each in fetches]
        return dict(zip(fetches, loaded, strict=True))

    def _split(self, place: Place) -> tuple[Address, Value]:
        """Splits the window's address into a part that all lanes share and that is whole words, and the rest."""
        offset = self.lane.lookup(self.window.offsets, place.phase)
        iteration_bytes, fixed_bytes = place.spans_per_iteration * self.span_bytes, place.fixed * self.span_bytes
        if iteration_bytes % 4 or fixed_bytes % 4:
            return self.base, place.span * self.span_bytes + offset
        start = self.base.at(place.iteration, iteration_bytes).plus(fixed_bytes)
        return start, place.varying * self.span_bytes + offset
