"""Blocks in a lane's registers: encoded from values, decoded, or staged for a matmul."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wavesmith.formats.encoding.derive import with_encoder
from wavesmith.formats.encoding.limits import nan_block
from wavesmith.formats.expr import Field
from wavesmith.formats.format import INDEX, Encoding, Format
from wavesmith.formats.unpack.chunks import sums
from wavesmith.formats.unpack.operands import INTEGERS, LOW_BIT, OPERAND_BYTES
from wavesmith.formats.unpack.program import Program, activation_programs
from wavesmith.formats.unpack.structure import MAX_GROUP
from wavesmith.formats.unpack.words import EVERY_BYTE, Word
from wavesmith.ir.lane.ops import Lane, distances_within
from wavesmith.ir.lane.value import F32, I1, I32, Value
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.memory import Address, extract, pack
from wavesmith.lowering.to_lane.unpack.expressions import Expressions, pick
from wavesmith.lowering.to_lane.unpack.weights import PackedChunk
from wavesmith.lowering.to_lane.unpack.words import Words
from wavesmith.planning.plans import StageLayout

_WORD = 0xFFFFFFFF


@dataclass(frozen=True)
class Blocks:
    """The packed bytes of `count` elements, in a lane's registers."""

    lane: Lane
    format: Format
    count: int
    words: Sequence[Value]
    non_finite: Sequence[Value] = ()
    """For each block that was encoded here, whether a NaN or an infinity went in. Its words then mean nothing."""
    sharers: int = 1
    """The lanes that share one block. Each holds a block that repeats its own elements, and uses only the first."""

    @property
    def own(self) -> int:
        return self.count // self.sharers

    @property
    def size(self) -> int:
        return self.count // self.format.block * self.format.block_bytes

    @property
    def stored(self) -> list[Value]:
        """Returns the words to store. A block that is not finite becomes the format's NaN block."""
        words, size = list(self.words), self.format.block_bytes
        for number, is_bad in enumerate(self.non_finite):
            mask, bits = (int.from_bytes(each, "little") for each in (b"\xff" * size, nan_block(self.format).tobytes()))
            for at in range(number * size // 4, math.ceil((number + 1) * size / 4)):
                own_mask, own_bits = (each << 8 * number * size >> 32 * at & _WORD for each in (mask, bits))
                words[at] = is_bad.select(words[at] & (own_mask ^ _WORD) | own_bits, words[at])
        return words

    def write(self, row: Address, column: Value) -> None:
        """Stores the lane's elements from `column` on. Lanes that share a block all store its single fields."""
        format, words = self.format, self.stored
        if self.sharers == 1:
            row.at(column // self.count, self.size).write(words, self.size)
            return
        block = row.at(column // format.block, format.block_bytes)
        for field in format.fields:
            size = field.size // self.sharers if field.count > 1 else field.size
            place = block.plus(field.offset).at(column % format.block // self.own * (field.count > 1), size)
            place.write([extract(words, field.offset + at, min(4, size - at)) for at in range(0, size, 4)], size)

    def or_nan(self, value: Value, first: int, count: int = 1) -> Value:
        """Returns `value`, or NaN if any of `count` elements from `first` on is in a block that is not finite."""
        for is_bad in self.non_finite[first // self.format.block : math.ceil((first + count) / self.format.block)]:
            value = is_bad.select(value.like(math.nan), value)
        return value

    def decode(self) -> list[Value]:
        format, values = self.format, []
        for start in range(0, self.size, format.block_bytes):
            expressions = Expressions(self.lane, functools.partial(self._entry, start))
            own = range(format.block // self.sharers)
            indices = ((INDEX.name, self.lane.constant(index), format.block) for index in own)
            values += [expressions.evaluate(format.value, index) for index in indices]
        return [self.or_nan(value, element) for element, value in enumerate(values)]

    def _entry(self, start: int, field: Field, index: Value) -> Value:
        size, first = field.scalar.size, start + field.offset
        if index.constant is not None:
            return extract(self.words, first + index.constant * size, size)
        return pick([extract(self.words, offset, size) for offset in range(first, first + field.size, size)], index)


class Settled(NamedTuple):
    """What is known of a block before it is encoded: the bits of some fields, and perhaps whether it is not finite."""

    fields: Mapping[Field, Value] = {}
    is_bad: Value | None = None


def encode(lane: Lane, format: Format, values: Sequence[Value], settled: Sequence[Settled] = ()) -> Blocks:
    """Encodes whole blocks, or a part of one whose other parts the neighbouring lanes have."""
    format, sharers = with_encoder(format), max(1, format.block // len(values))
    blocks = [values[first : first + format.block] for first in range(0, len(values), format.block)]
    pairs = list(zip(blocks, settled or [Settled()] * len(blocks), strict=True))
    non_finite = [known.is_bad or numbers.any_non_finite(lane, block, sharers) for block, known in pairs]
    parts = [part for block, known in pairs for part in _encode_block(lane, format, [*block] * sharers, sharers, known)]
    return Blocks(lane, format, len(values) * sharers, pack(parts), non_finite, sharers)


def offer(lane: Lane, format: Format, encoding: Encoding, values: Sequence[Value]) -> Value:
    """Returns what a block gives to an entry that it shares, rounded to its type, or NaN if the block is not finite."""
    sharers, scalar = format.block // len(values), encoding.field.scalar
    expressions = Expressions(lane, lambda field, index: index, [*values] * sharers, sharers)
    value = numbers.from_bits(scalar, numbers.to_bits(lane, scalar, expressions.evaluate(encoding.value)))
    return numbers.any_non_finite(lane, values, sharers).select(value.like(math.nan), value)


def _encode_block(
    lane: Lane, format: Format, values: Sequence[Value], sharers: int, settled: Settled
) -> list[tuple[Value, int]]:
    assert format.encode is not None
    stored = {field.offset: [bits] for field, bits in settled.fields.items()}
    expressions = Expressions(lane, lambda field, index: pick(stored[field.offset], index), values, sharers)
    for encoding in (each for each in format.encode if each.field not in settled.fields):
        field = encoding.field
        indices = ((INDEX.name, lane.constant(index), field.count) for index in range(field.count))
        entries = [expressions.evaluate(encoding.value, index) for index in indices]
        bits = (numbers.to_bits(lane, field.scalar, entry) for entry in entries)
        stored[field.offset] = [each.named(field.name + "_") for each in bits]
    return [(entry, field.scalar.size) for field in format.fields for entry in stored[field.offset]]


def expand(lane: Lane, values: Sequence[Value], type: str, largest: float) -> list[Value]:
    """Rounds values to a 16-bit type. Quantizing can lift a value just past the `largest`, which it then becomes."""
    bounded = []
    for value in values:
        size = value.math("absf")
        is_past = (size > largest) & (size < math.inf)
        bounded.append(is_past.select(value.like(largest).math("copysign", value), value))
    return numbers.widen(numbers.narrow(lane, bounded, type), type)[: len(values)]


def stage_floats(values: Sequence[Value], layout: StageLayout, row: Address, column: Value) -> None:
    if 1 << len(layout.order) > MAX_GROUP:
        _scatter_pairs(values, layout, row, column)
        return
    if len(values) % MAX_GROUP == 0:
        values = [
            values[first + element] for first in range(0, len(values), MAX_GROUP) for element in sums(layout.order)
        ]
    size = len(values) * OPERAND_BYTES[layout.type]
    row.at(column // len(values), size).write(numbers.narrow(row.lane, values, layout.type), size)


def _scatter_pairs(values: Sequence[Value], layout: StageLayout, row: Address, column: Value) -> None:
    """Writes 16-bit floats in an order that mixes those of several lanes. Only neighbours stay together."""
    order, words = sums(layout.order), numbers.narrow(row.lane, values, layout.type)
    places = [order.index(element) // 2 for element in range(len(order))]
    for first in range(0, len(values), MAX_GROUP):
        group, count = (column + first) // MAX_GROUP, len(order) // MAX_GROUP
        start = row.at(group // count, 2 * len(order)).at(row.lane.lookup(places[::MAX_GROUP], group % count), 4)
        for place, word in zip(places[:MAX_GROUP:2], words[first // 2 :], strict=False):
            start.plus(4 * place).write([word])


def stage_codes(blocks: Blocks, layout: StageLayout, row: Address, column: Value, k: int) -> None:
    """Writes the codes of a lane's blocks, from `column` on, and the entries of their scale groups."""
    codes, entries = staged_codes(blocks, layout)
    row.at(column // blocks.own, 4 * len(codes)).write(codes)
    elements = max(blocks.own, layout.run)
    with row.lane.when((column % elements).compare("==", 0) if elements > blocks.own else row.lane.constant(1, I1)):
        row.plus(layout.entries_offset(k)).at(column // elements, 4 * len(entries)).write(entries)


def staged_codes(blocks: Blocks, layout: StageLayout) -> tuple[list[Value], list[Value]]:
    """Returns the words of a lane's codes in a layout, and those of their scale groups' entries."""
    lane, found = blocks.lane, activation_programs(blocks.format, layout.order, blocks.lane.target.selector_bits)
    # This program gives the levels as numbers. It gives the codes too, unless they have a program of their own.
    plain = found.get("i8") or found["f16"]
    packed = found[layout.type] if layout.type in ("i8", *LOW_BIT) else None
    span, unit, codes, entries = plain.structure.span, packed.operands.unit if packed else 1.0, [], []
    own, run = min(span, blocks.own), min(layout.run, blocks.own)
    for start in range(0, blocks.size, plain.structure.span_bytes):
        chunk, held = _chunk(blocks, plain, start), plain.operands.type
        words = chunk.operands(0, own, held)
        levels = [
            level * plain.operands.unit if plain.operands.unit != 1 else level for level in numbers.widen(words, held)
        ]
        codes += (
            _chunk(blocks, packed, start).operands(0, own, layout.type)
            if packed
            else numbers.narrow(lane, levels, layout.type)
        )
        for first in range(0, own, run):
            if layout.type in INTEGERS:
                total = lane.constant(0)
                for word in words[first // 4 : (first + run) // 4]:
                    total = lane.dot("i8", word, lane.constant(EVERY_BYTE), total)
            else:
                total = functools.reduce(Value.__add__, levels[first : first + run]) * (1 / unit)
            total = lane.combine(total, distances_within(layout.run // run), Value.__add__)
            scale = (chunk.scale(first) or lane.constant(1, F32)) * (unit / plain.operands.unit)
            scale = blocks.or_nan(scale, start // plain.structure.span_bytes * span + first, layout.run)
            entries += [scale.bitcast(I32), total.named("sum").bitcast(I32)]
    return codes, entries


def _chunk(blocks: Blocks, program: Program, start: int) -> PackedChunk:
    """Returns the span that starts at a byte as one chunk."""
    fetches = (fetch for window in program.windows for fetch in window.fetches)
    fetched: dict[Word, Value] = {each: extract(blocks.words, start + each.offsets[0], each.size) for each in fetches}
    return PackedChunk(blocks.lane, program, Words(blocks.lane, blocks.lane.constant(0), fetched))
