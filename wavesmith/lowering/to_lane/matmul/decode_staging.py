"""Decode's activations on their way through LDS. The threads share the work that each row of weights would repeat."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass

from wavesmith.formats.unpack.chunks import sums
from wavesmith.formats.unpack.operands import FIXED_POINT, INTEGERS, PER_WORD, bytes_of
from wavesmith.ir.lane.ops import distances_within
from wavesmith.ir.lane.value import F32, I32, Value
from wavesmith.lowering.to_lane import fixed_point, numbers, subnormals
from wavesmith.lowering.to_lane.maps import blocks
from wavesmith.lowering.to_lane.matmul.row_norm import RowNorm
from wavesmith.lowering.to_lane.matmul.tile import MatmulWork
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.lowering.to_lane.unpack.places import Walk
from wavesmith.planning.matmul.decode_slice import DecodeSlice
from wavesmith.planning.plans import ENTRY_BYTES

Entry = tuple[Value, Value | None]


@dataclass(frozen=True)
class Piece:
    """A thread's consecutive elements of a token, as they were loaded."""

    token: Value
    number: Value
    words: list[Value]
    valid: Value


@dataclass(frozen=True)
class DecodeStaging:
    work: MatmulWork
    slice: DecodeSlice
    walk: Walk
    norm: RowNorm | None

    def load(self, iteration: Value) -> list[Piece]:
        lane, slice, walk, piece = self.work.lane, self.slice, self.walk, self.slice.stage.piece
        per_span, size, tile_m = walk.chunking.span // piece, slice.stage.piece_bytes, slice.plan.tile_m
        first, count = self._first_chunk(iteration)[0] * per_span, walk.spans * per_span
        pieces, may_overrun = [], self._may_overrun
        for step in range(0, slice.steps * slice.threads, slice.threads):
            token, number = (lane.constant(each) for each in divmod(step, slice.pieces))
            if step % slice.pieces + slice.threads <= slice.pieces:
                number += self.work.thread
            else:
                token, number = (self.work.thread + step) // slice.pieces, (self.work.thread + step) % slice.pieces
            row = self.work.token(token.at_most(tile_m - 1) if tile_m > 1 else lane.constant(0))
            wanted = first + number
            at = wanted.at_most(count - 1) if may_overrun else wanted
            words = row.at(at, size).read(size)
            if slice.stage.source is None:
                entries = row.plus(slice.stage.layout.entries_offset(walk.k))
                words += entries.at(at // (slice.stage.layout.run // piece), ENTRY_BYTES).read(ENTRY_BYTES)
            words += self.norm.load_weights(at, piece) if self.norm else []
            pieces.append(Piece(token, number, words, wanted < count if may_overrun else lane.constant(0) < 1))
        return pieces

    @property
    def _may_overrun(self) -> bool:
        return self.walk.is_ragged or self.walk.per_iteration % self.walk.chunking.count != 0

    def _first_chunk(self, iteration: Value) -> tuple[Value, Value]:
        """Returns the span in which an iteration starts, and the chunk of that span."""
        walk, count = self.walk, self.walk.chunking.count
        iteration = iteration + walk.split * walk.iterations
        if walk.per_iteration % count == 0:
            return iteration * (walk.per_iteration // count), iteration.like(0)
        return iteration * walk.per_iteration // count, iteration * walk.per_iteration % count

    def own_part(self, stage: Address) -> Address:
        """Where experts share the workgroup, each has a slice of its own in a stage."""
        slice = self.slice
        return stage.at(self.work.lane.wave // slice.plan.waves, slice.own_bytes) if slice.experts > 1 else stage

    def write(self, pieces: Sequence[Piece], stage: Address) -> None:
        """Past the end of a row the last piece is staged again, with a scale of zero."""
        lane, slice, chunking = self.work.lane, self.slice, self.slice.chunking
        size, layout = slice.stage.piece, slice.stage.layout
        positions, at_once = range(0, chunking.span, size), min(size, slice.cell_elements)
        for piece in pieces:
            words, entries = self._staged(piece.words)
            table, span, own = (
                stage.at(piece.token, slice.token_bytes),
                piece.number // len(positions),
                piece.number % len(positions),
            )
            cells = table.at(span, chunking.count * slice.cell_bytes)
            cells = cells.plus(
                lane.lookup([slice.cell(each) for each in positions], own), bytes_of(layout.type, at_once)
            )
            count = at_once // PER_WORD[layout.type]
            for first in range(0, size, at_once):
                cells.plus(slice.cell(first)).write(words[first // at_once * count :][:count])
            # The threads that share a scale group all write its entry, which spares a branch.
            place = table.plus(slice.entries_offset).at(span, chunking.count * ENTRY_BYTES)
            place = place.plus(lane.lookup([slice.entry(each) for each in positions], own), ENTRY_BYTES)
            for first, scale, total in zip(range(0, size, layout.run), entries[::2], entries[1::2], strict=True):
                place.plus(slice.entry(first)).write([piece.valid.select(scale, 0), total])

    def _staged(self, words: list[Value]) -> tuple[list[Value], list[Value]]:
        """Returns a piece's words in the layout, and those of its scale groups' entries."""
        stage = self.slice.stage
        if stage.source is None:
            return words[:-2], words[-2:]
        if self.norm:
            own = stage.piece_bytes // 4
            words = numbers.narrow(self.work.lane, self.norm.applied(words[:own], words[own:]), stage.source)
        if stage.layout.type == FIXED_POINT:
            return self._integers(numbers.widen(words, stage.source))
        if stage.format is None:
            return self._floats(words)
        encoded = blocks.encode(self.work.lane, stage.format, numbers.widen(words, stage.source))
        return blocks.staged_codes(encoded, stage.layout)

    def _integers(self, values: Sequence[Value]) -> tuple[list[Value], list[Value]]:
        """Returns the elements as fixed point in the layout's order, and each scale group's scale and sum."""
        layout = self.slice.stage.layout
        ordered, count = [values[at] for at in sums(layout.order)[: len(values)]], min(len(values), layout.run)
        groups = [
            fixed_point.encode(self.work.lane, ordered[first : first + count], distances_within(layout.run // count))
            for first in range(0, len(values), count)
        ]
        return [word for words, _ in groups for word in words], [word for _, entry in groups for word in entry]

    def _floats(self, words: Sequence[Value]) -> tuple[list[Value], list[Value]]:
        """Returns 16-bit elements in the layout's order, and each scale group's inverse gain and sum."""
        lane, layout, size = self.work.lane, self.slice.stage.layout, self.slice.stage.piece
        order, count = sums(layout.order)[:size], min(size, layout.run) // 2
        words = [self._pair(words, low, high) for low, high in zip(order[::2], order[1::2], strict=True)]
        (ones,), sharers = numbers.narrow(lane, [lane.constant(1, F32)] * 2, layout.type), layout.run // (2 * count)
        staged, entries = list[Value](), list[Value]()
        for first in range(0, len(words), count):
            own, gain = self._amplified(words[first : first + count], distances_within(sharers))
            if self.slice.stage.quads:
                total = lane.quad_dots(layout.type, own, [ones] * count)[0]
            else:
                total = functools.reduce(lambda part, word: lane.dot(layout.type, word, ones, part), own, gain.like(0))
            total = lane.combine(total, distances_within(sharers), Value.__add__)
            staged += own
            entries += [subnormals.inverse(gain).bitcast(I32), total.named("sum").bitcast(I32)]
        return staged, entries

    def _pair(self, words: Sequence[Value], low: int, high: int) -> Value:
        if low % 2 == 0 and high == low + 1:
            return words[low // 2]
        lane, choices = self.work.lane, (2 * (low % 2), 4 + 2 * (high % 2))
        return lane.permute(words[low // 2], words[high // 2], lane.selectors([n + k for n in choices for k in (0, 1)]))

    def _amplified(self, words: Sequence[Value], sharers: Sequence[int]) -> tuple[Sequence[Value], Value]:
        """Returns a scale group's words in the type of the dot product, times a gain that keeps them from underflow."""
        lane, operand = self.work.lane, self.slice.stage.layout.type
        if (source := self.slice.stage.source) and source != operand:
            values = numbers.widen(words, source)
            peak = functools.reduce(lambda a, b: a.apply("maxnumf", b), (value.math("absf") for value in values))
            gain = subnormals.gain_into_f16(lane.combine(peak.bitcast(I32), sharers, Value.at_least))
            return numbers.narrow_singly(lane, [value.fma(gain, 0) for value in values], operand), gain
        if not self.slice.stage.has_gain:
            return words, lane.constant(1, F32)
        gain = subnormals.gain_for(lane.combine(subnormals.sum_of_squares(lane, words), sharers, Value.__add__))
        return subnormals.times(lane, words, gain), gain

    def words(self, stage: Address, iteration: Value, token: Value, chunk: Value, first: int) -> list[Value]:
        """Reads a token's scale group from element `first` of one of the iteration's chunks."""
        slice, chunk = self.slice, chunk + self._first_chunk(iteration)[1]
        lines = range(first // slice.cell_elements, (first + slice.stage.layout.run) // slice.cell_elements)
        cells = stage.at(token, slice.token_bytes).at(chunk, slice.cell_bytes)
        return [word for line in lines for word in cells.plus(line * slice.pitch).read(slice.cell_bytes)]

    def entry(self, stage: Address, iteration: Value, token: int, chunk: Value, first: int) -> Entry:
        """Reads that group's sum, and its scale unless that is always one."""
        slice, layout = self.slice, self.slice.stage.layout
        start = token * slice.token_bytes + slice.entries_offset + first // layout.run * slice.entry_pitch
        scale, total = stage.at(chunk + self._first_chunk(iteration)[1], ENTRY_BYTES).plus(start).read(ENTRY_BYTES)
        has_scale = slice.stage.format or not slice.stage.source or slice.stage.has_gain or self._may_overrun
        total = total if layout.type in INTEGERS else total.bitcast(F32)
        return total, scale.bitcast(F32).named("x_scale") if has_scale else None
