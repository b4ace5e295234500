"""Runs an unpack program in NumPy."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wavesmith.formats import arithmetic, codec
from wavesmith.formats.unpack.convert import WIDENINGS, floats_of
from wavesmith.formats.unpack.operands import PER_WORD
from wavesmith.formats.unpack.program import Input, Program
from wavesmith.formats.unpack.structure import MAX_GROUP
from wavesmith.formats.unpack.words import Constant, Entries, Fetch, Word, in_row, reachable, spare_bytes

Words = NDArray[np.uint32]
"""A word's values, as [spans, chunks]."""
Floats = NDArray[np.float64]
Spans = NDArray[np.uint8]
"""Stored bytes, as [spans, bytes]."""

_BINARY = {
    "and": np.bitwise_and,
    "or": np.bitwise_or,
    "xor": np.bitwise_xor,
    "add": np.add,
    "sub": np.subtract,
    "mul": np.multiply,
    "shl": np.left_shift,
    "shr": np.right_shift,
}


@dataclass(frozen=True)
class Simulator:
    program: Program
    selector_bits: int
    row: int = 0
    """The row's index within the format's period."""

    @property
    def pieces(self) -> NDArray[np.intp]:
        """The elements, as [pieces, elements of a piece]. A piece is the part of a scale group that one chunk has."""
        chunking = self.program.chunking
        return np.add.outer(chunking.firsts, chunking.elements).reshape(-1, chunking.lane_group_size)

    def operands(self, data: Spans) -> Floats:
        """Returns the operands plus their bias, as [spans, pieces, elements of a piece]."""
        operands = self.program.operands
        words = self._run(operands.words, data, self.program.chunking.count)
        stacked = _elements(np.stack([words[word] for word in operands.words], axis=-1), operands.type)
        if operands.picks:
            halves, factors = zip(*operands.picks, strict=True)
            stacked = stacked.take(halves, axis=-1) * np.array(factors)
        return stacked.reshape(len(data), *self.pieces.shape).astype(np.float64) + operands.bias

    def factors(self, data: Spans, *, only_first: bool = False) -> tuple[Floats, Floats]:
        """Returns the scales and the offsets, each as [spans, pieces, 1]."""
        groups, chunks = (
            (self.program.inputs[:1], 1) if only_first else (self.program.inputs, self.program.chunking.count)
        )
        words = self._run([each.word for group in groups for each in group], data, chunks)
        by_group = [self._factors(inputs, words, (len(data), chunks)) for inputs in groups]
        scales, offsets = (np.stack(each, axis=-1).reshape(len(data), -1, 1) for each in zip(*by_group, strict=True))
        return scales, offsets

    def _factors(
        self, inputs: Sequence[Input], words: Mapping[Word, Words], shape: tuple[int, int]
    ) -> tuple[Floats, Floats]:
        fields = self.program.structure.inputs
        record = np.zeros((shape[0] * shape[1], sum(field.size for field in fields)), np.uint8)
        for field, each in zip(fields, inputs, strict=True):
            arithmetic.entries(record, field)[:, 0] = (words[each.word] >> each.position).ravel()
        blocks = codec.Blocks(record, {})
        scale, offset = (
            np.broadcast_to(codec.evaluate(expr, blocks) if expr else idle, len(record)).astype(np.float64)
            for expr, idle in ((self.program.scale, 1), (self.program.offset, 0))
        )
        return scale.reshape(shape), offset.reshape(shape)

    def _run(self, wanted: Sequence[Word], data: Spans, chunks: int) -> dict[Word, Words]:
        """Computes the wanted words for the first `chunks` chunks of each span."""
        return run_words(wanted, data, self.selector_bits, self.row, self.program.structure.period, chunks)


def run_words(
    wanted: Sequence[Word], data: Spans, selector_bits: int, row: int, period: int, chunks: int
) -> dict[Word, Words]:
    values: dict[Word, Words] = {}
    for word in reachable(wanted):
        if isinstance(word, Entries):
            continue
        if isinstance(word, Constant):
            value = np.array(in_row(word.values, row, period)[:chunks], np.uint32)
        elif isinstance(word, Fetch):
            offsets = in_row(word.offsets, row, period)[:chunks]
            fetched = data.take(np.add.outer(offsets, range(word.size)), axis=1)
            value = fetched.view(f"<u{word.size}")[..., 0].astype(np.uint32)
        elif isinstance(table := word.operands[0], Entries):
            value = table.words[values[word.operands[1]] >> table.index_shift, values[word.operands[2]]]
        else:
            value = _apply(word.op, [values[operand] for operand in word.operands], selector_bits)
        values[word] = np.ascontiguousarray(np.broadcast_to(value, (len(data), chunks)))
    return values


def _apply(op: str, operands: list[Words], selector_bits: int) -> Any:
    match op, operands:
        case "rotate", [word, amount]:
            return word >> amount | word << (32 - amount) % 32
        case "choose", [condition, then, otherwise]:
            return np.where(condition, then, otherwise)
        case "count_ones", [word]:
            return np.bitwise_count(word).astype(np.uint32)
        case "average", [left, right, rounding]:
            a, b, c = (np.ascontiguousarray(each).view(np.uint8) for each in (left, right, rounding))
            return (a.astype(np.uint16) + b + (c & 1) >> 1).astype(np.uint8).view(np.uint32)
        case "sub_f16", [left, right]:
            return (left.view(np.float16) - right.view(np.float16)).view(np.uint32)
        case _, [word, pair] if width := WIDENINGS.get(op):
            codes = word[..., None] >> width * (2 * pair[..., None] + np.arange(2)) & (1 << width) - 1
            return floats_of(op).astype(np.float16)[codes].view(np.uint32)[..., 0]
        case "permute", [low, high, selectors]:
            table = np.stack([low, high], axis=-1).view(np.uint8)
            # A nibble from 8 up picks the sign of a byte.
            spare = spare_bytes(table) if selector_bits == 8 else (table >> 7) * np.uint8(0xFF)
            table = np.concatenate([table, spare], axis=-1)
            choices = selectors[..., None] >> selector_bits * np.arange(4) & (1 << selector_bits) - 1
            return np.take_along_axis(table, choices, axis=-1).view(np.uint32)[..., 0]
    return _BINARY[op](*operands)


def _elements(words: NDArray[np.uint32], type: str) -> NDArray[Any]:
    if type in arithmetic.DTYPES:
        return words.view(arithmetic.DTYPES[type])
    values = (np.arange(16) ^ 8) - 8 if type == "i4" else arithmetic.SMALL_FLOATS[type]
    width, count = len(values).bit_length() - 1, PER_WORD[type] * min(words.shape[-1], MAX_GROUP // PER_WORD[type])
    bits = np.unpackbits(words.view(np.uint8), bitorder="little").reshape(-1, 32 * count // PER_WORD[type])
    codes = np.packbits(bits[:, : count * width].reshape(-1, width), axis=1, bitorder="little")
    return values.take(codes)
