"""Decode's activations on their way through LDS. The threads share the work that each row of weights would repeat."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass

from wavesmith.formats.unpack.chunks import sums
from wavesmith.formats.unpack.operands import INTEGERS, PER_WORD, bytes_of
from wavesmith.ir.graph.types import TensorType
from wavesmith.ir.lane.ops import distances_within
from wavesmith.ir.lane.value import F32, I32, Value
from wavesmith.lowering.to_lane import numbers, subnormals
from wavesmith.lowering.to_lane.maps import blocks
from wavesmith.lowering.to_lane.matmul.tile import MatmulWork
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.lowering.to_lane.unpack.places import Walk
from wavesmith.planning.matmul.decode_slice import DecodeSlice
from wavesmith.planning.plans import ENTRY_BYTES


@dataclass(frozen=True)
class ActivationGroup:
    """The activations that meet one scale group of a chunk."""

    first: int
    words: list[Value]
    total: Value
    scale: Value | None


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
    source: str
    """The float type of the activations in memory."""
    x: TensorType
    """The type that the matmul multiplies. If it has a format, the activations are quantized on the way."""

    def load(self, iteration: Value) -> list[Piece]:
        lane, slice, walk, piece = self.work.lane, self.slice, self.walk, self.slice.stage.piece
        per_span, size, tile_m = walk.chunking.span // piece, piece * slice.stage.source_bytes, slice.plan.tile_m
        first, count = self._first_chunk(iteration)[0] * per_span, walk.spans * per_span
        may_overrun = walk.is_ragged or slice.per_iteration % walk.chunking.count
        pieces = []
        for step in range(0, slice.steps * slice.threads, slice.threads):
            token, number = (lane.constant(each) for each in divmod(step, slice.pieces))
            if step % slice.pieces + slice.threads <= slice.pieces:
                number += self.work.thread
            else:
                token, number = (self.work.thread + step) // slice.pieces, (self.work.thread + step) % slice.pieces
            row = self.work.token(token.at_most(tile_m - 1) if tile_m > 1 else lane.constant(0))
            wanted = first + number
            words = row.at(wanted.at_most(count - 1) if may_overrun else wanted, size).read(size)
            pieces.append(Piece(token, number, words, wanted < count if may_overrun else lane.constant(0) < 1))
        return pieces

    def _first_chunk(self, iteration: Value) -> tuple[Value, Value]:
        """Returns the span in which an iteration starts, and the chunk of that span."""
        walk, count = self.walk, self.walk.chunking.count
        iteration = iteration + walk.split * walk.iterations
        if walk.per_iteration % count == 0:
            return iteration * (walk.per_iteration // count), iteration.like(0)
        return iteration * walk.per_iteration // count, iteration * walk.per_iteration % count

    def write(self, pieces: Sequence[Piece], stage: Address) -> None:
        """Past the end of a row the last piece is staged again, with a scale of zero."""
        lane, slice, chunking = self.work.lane, self.slice, self.slice.chunking
        size, layout = slice.stage.piece, slice.stage.layout
        positions, at_once = range(0, chunking.span, size), min(size, slice.cell_elements)
        for piece in pieces:
            words, entries = self._quantized(piece.words) if self.x.format else self._floats(piece.words)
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

    def _quantized(self, words: Sequence[Value]) -> tuple[list[Value], list[Value]]:
        assert self.x.format is not None
        encoded = blocks.encode(self.work.lane, self.x.format, numbers.widen(words, self.source))
        return blocks.staged_codes(encoded, self.slice.stage.layout)

    def _floats(self, words: Sequence[Value]) -> tuple[list[Value], list[Value]]:
        """Returns 16-bit elements in the layout's order, and each scale group's inverse gain and sum."""
        lane, layout, size = self.work.lane, self.slice.stage.layout, self.slice.stage.piece
        order, count = sums(layout.order)[:size], min(size, layout.run) // 2
        words = [self._pair(words, low, high) for low, high in zip(order[::2], order[1::2], strict=True)]
        (ones,), sharers = numbers.narrow(lane, [lane.constant(1, F32)] * 2, layout.type), layout.run // (2 * count)
        staged, entries = list[Value](), list[Value]()
        for first in range(0, len(words), count):
            own, gain = self._amplified(words[first : first + count], distances_within(sharers))
            total = functools.reduce(lambda so_far, word: lane.dot(layout.type, word, ones, so_far), own, gain.like(0))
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
        if operand != self.source:
            values = numbers.widen(words, self.source)
            peak = functools.reduce(lambda a, b: a.apply("maxnumf", b), (value.math("absf") for value in values))
            gain = subnormals.gain_into_f16(lane.combine(peak.bitcast(I32), sharers, lambda a, b: a.apply("maxsi", b)))
            return numbers.narrow_singly(lane, [value.fma(gain, 0) for value in values], operand), gain
        if not lane.target.instructions[f"dot_{operand}"].flushes:
            return words, lane.constant(1, F32)
        gain = subnormals.gain_for(lane.combine(subnormals.sum_of_squares(lane, words), sharers, Value.__add__))
        return subnormals.times(lane, words, gain), gain

    def read(self, stage: Address, iteration: Value, token: int, chunk: Value, first: int) -> ActivationGroup:
        """Reads the scale group from element `first` of one of the iteration's chunks."""
        slice, layout = self.slice, self.slice.stage.layout
        table, chunk = stage.plus(token * slice.token_bytes), chunk + self._first_chunk(iteration)[1]
        lines = range(first // slice.cell_elements, (first + layout.run) // slice.cell_elements)
        cells = table.at(chunk, slice.cell_bytes)
        words = [word for line in lines for word in cells.plus(line * slice.pitch).read(slice.cell_bytes)]
        entry = table.at(chunk, ENTRY_BYTES).plus(slice.entries_offset + first // layout.run * slice.entry_pitch)
        scale, total = entry.read(ENTRY_BYTES)
        total = total if layout.type in INTEGERS else total.bitcast(F32)
        return ActivationGroup(first, words, total, scale.bitcast(F32).named("x_scale"))
