"""Where along k a lane's chunk lies, kept in parts so that most of an address is scalar or constant."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from wavesmith.formats.unpack.chunks import Chunking
from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import I1, Value
from wavesmith.lowering.to_lane.memory import Address


@dataclass(frozen=True)
class Place:
    """Chunk `phase` of span `iteration * spans_per_iteration + fixed + varying`.

    Only `phase` and `varying` differ between lanes.
    """

    lane: Lane
    iteration: Value
    spans_per_iteration: int
    fixed: int
    varying: Value
    phase: Value
    valid: Value
    """Whether the chunk lies in the row. If not, the place is some chunk of the last span instead."""

    @property
    def span(self) -> Value:
        return self.iteration * self.spans_per_iteration + self.fixed + self.varying

    def address(self, base: Address, row: Value, span_bytes: int, offsets: Sequence[int]) -> Address:
        """Returns the address of the span's byte `offsets[phase]`, in the row that starts `row` bytes after `base`."""
        first = min(offsets)
        inside = self.varying * span_bytes + self.lane.lookup([offset - first for offset in offsets], self.phase)
        step = math.gcd(span_bytes, *(offset - first for offset in offsets))
        iteration_bytes = self.spans_per_iteration * span_bytes
        if self.lane.target.scalar_base:
            # If the iteration went into the base, LLVM would keep a 64-bit address in each lane for each row.
            start = base.plus(row + (inside + self.iteration * iteration_bytes), step)
        else:
            start = base.at(self.iteration, iteration_bytes).plus(row + inside, step)
        return start.plus(self.fixed * span_bytes + first)


@dataclass(frozen=True)
class Walk:
    """Walks one split's part of a row of k elements, `per_iteration` chunks at a time."""

    lane: Lane
    chunking: Chunking
    k: int
    per_iteration: int
    splits: int = 1
    split: Value | int = 0
    first: Value | int = 0
    """The iteration at which the walk starts, under stream-K."""

    @property
    def spans(self) -> int:
        return math.ceil(self.k / self.chunking.span)

    @property
    def chunks(self) -> int:
        return self.spans * self.chunking.count

    @property
    def iterations(self) -> int:
        return math.ceil(self.chunks / (self.per_iteration * self.splits))

    @property
    def is_ragged(self) -> bool:
        """Whether the last iterations reach past the end of the row."""
        return self.chunks % (self.per_iteration * self.splits) != 0

    def element(self, iteration: Value, offset: Value | int) -> Value:
        """Returns the element of the row that lies so far into an iteration, or the last if that is past the end."""
        iteration = iteration + self.split * self.iterations + self.first
        element = iteration * (self.per_iteration * self.chunking.size) + offset
        return element.at_most(self.k - 1) if self.is_ragged else element

    def place(self, iteration: Value, first: int, own: Value, *, guarded: bool) -> Place:
        """Returns the place of chunk `first + own` of an iteration. Unless `guarded`, it must lie in the row."""
        count, zero = self.chunking.count, self.lane.constant(0)
        iteration = iteration + self.split * self.iterations + self.first
        if self.per_iteration % count == 0:
            rest = own + first % count
            parts = iteration, self.per_iteration // count, first // count, rest // count
        else:
            rest = iteration * self.per_iteration + first + own
            parts = zero, 0, 0, rest // count
        place = Place(self.lane, *parts, rest % count, self.lane.constant(1, I1))
        if not guarded:
            return place
        return Place(self.lane, zero, 0, 0, place.span.at_most(self.spans - 1), place.phase, place.span < self.spans)
