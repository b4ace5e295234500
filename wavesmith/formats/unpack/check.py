"""Checks an unpack program against the declaration that it was derived from.

The numbers that feed an element are swept one at a time, while the others hold values that hide no fault:

- every element takes every value of its code, and every scale group every value of its scale's and offset's inputs;
- a number wider than a byte does so a byte at a time, which shows that its bits are gathered rightly;
- every entry of a vector codebook is looked up;
- a wide input then takes every value of its top 16 bits in the first scale group, whose arithmetic all share.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from wavesmith.formats import codec
from wavesmith.formats.format import INDEX, Format
from wavesmith.formats.unpack.levels import Bits, Vectors
from wavesmith.formats.unpack.program import Program
from wavesmith.formats.unpack.simulate import Floats, Simulator, Spans
from wavesmith.formats.unpack.structure import Structure

_CANDIDATES = 128
_SLAB = 1 << 14
# Where a scale is near the ends of f32's range, the order of the multiplications decides the result.
_MODERATE = 2.0**64
# Under a moderate scale, only a code beyond this can overflow f32.
_LARGE_OPERAND = 2.0**32
# An offset within these multiples of a piece's largest product hides neither itself nor a step of the code.
_TELLING_OFFSETS = (2.0**-8, 2.0)
_ROUNDING = {"f16": 2**-10, "bf16": 2**-7}


@functools.lru_cache(maxsize=1024)
def disagreement(format: Format, program: Program, selector_bits: int) -> str | None:
    """Describes the first element that the program gets wrong, or returns None."""
    checks = (_Check(format, Simulator(program, selector_bits, row)) for row in range(format.period))
    with np.errstate(all="ignore"):
        return next((fault for check in checks for fault in check.faults() if fault), None)


@dataclass(frozen=True)
class _Check:
    format: Format
    simulator: Simulator

    @property
    def structure(self) -> Structure:
        return self.simulator.program.structure.of_row(self.simulator.row)

    def faults(self) -> Iterator[str | None]:
        pieces, starts = self.simulator.pieces, self._telling_spans()
        data = np.concatenate([each for start in starts for each in _sweeps(start, self.structure.codes, least=256)])
        if isinstance(levels := self.structure.levels, Vectors):
            indices = [code[: levels.index_bits] for code in self.structure.codes]
            data = np.concatenate([data, *(_every_index(start, indices) for start in starts)])
        yield self._compare(data, pieces, self.simulator.operands(data), *self.simulator.factors(data))
        if not self.structure.inputs:
            return
        for index, start in enumerate(starts):
            # Only the piece's factors vary from here on, and its largest operand shows them best.
            operands = self.simulator.operands(start[None])
            largest = np.where(np.isfinite(operands), np.abs(operands), 0).argmax(axis=-1, keepdims=True)
            probes, operands = np.take_along_axis(pieces, largest[0], -1), np.take_along_axis(operands, largest, -1)
            inputs = list(zip(*self.structure.input_bits, strict=True))
            data = np.concatenate([each for instances in inputs for each in _sweeps(start, instances)])
            yield self._compare(data, probes, operands, *self.simulator.factors(data))
            is_first = index == self.simulator.row == 0
            wide = [bits[-16:] for bits in self.structure.input_bits[0] if len(bits) > 8 and is_first]
            for data in (slab for bits in wide for slab in _every_value(start, bits)):
                yield self._compare(data, probes[:1], operands[:, :1], *self.simulator.factors(data, only_first=True))

    def _telling_spans(self) -> Spans:
        """Picks a few random spans, among which each piece has a scale and an offset that would show a fault in it.

        The first span has those for the first piece. If no candidate has them for some piece, any will do.
        """
        data = np.random.default_rng(0).integers(0, 256, (_CANDIDATES, self.structure.span_bytes), np.uint8)
        if self.format.row:
            data[:, self.format.row.offset] = self.simulator.row
        scales, offsets = (np.abs(each[..., 0]) for each in self.simulator.factors(data))
        products = scales * np.nan_to_num(np.abs(self.simulator.operands(data)), posinf=0).max(axis=-1)
        is_usable = (scales > 1 / _MODERATE) & (scales < _MODERATE) & (offsets <= products * _TELLING_OFFSETS[1])
        is_telling = is_usable & (offsets >= products * _TELLING_OFFSETS[0])
        marks = np.where(is_telling.any(axis=0), is_telling, is_usable)
        chosen, left = [], np.ones(marks.shape[1], bool)
        while left.any():
            piece = int(left.argmax())
            chosen.append(int(((marks & left).sum(axis=1) * marks[:, piece]).argmax()))
            left &= ~marks[chosen[-1]]
            left[piece] = False
        return data[chosen]

    def _declared(self, data: Spans, elements: NDArray[np.intp]) -> NDArray[np.float32]:
        """Evaluates the declaration for some elements, as [spans, *elements.shape]."""
        block, size = self.format.block, self.format.block_bytes
        values = np.empty((*elements.shape, len(data)), np.float32)
        for index in np.unique(elements // block):
            is_inside = elements // block == index
            indices = {INDEX.name: elements[is_inside][:, None] % block}
            values[is_inside] = codec.evaluate(self.format.value, codec.Blocks(data[:, index * size :], indices))
        return np.moveaxis(values, -1, 0)

    def _compare(
        self, data: Spans, elements: NDArray[np.intp], operands: Floats, scales: Floats, offsets: Floats
    ) -> str | None:
        """Describes the first difference, if any.

        Rounding is judged against the largest value of an element's piece.
        """
        declared, products = self._declared(data, elements), scales * operands
        found, sizes = products + offsets, np.abs(products) + np.abs(offsets)
        reach = np.where(np.isfinite(sizes), sizes, 0).max(axis=-1, keepdims=True)
        made = self.simulator.program.operands
        slack = reach * (_ROUNDING[made.type] if made.rounded else 2**-20) + 2.0**-148
        is_wrong = ~(np.abs(found - declared) <= slack) & (np.isfinite(declared) | np.isfinite(sizes))
        is_wrong &= ~(np.isinf(declared) & (np.abs(operands) > _LARGE_OPERAND))
        is_wrong &= (np.abs(scales) < _MODERATE) & (np.abs(offsets) < _MODERATE)
        is_wrong &= (np.abs(scales) > 1 / _MODERATE) | (scales == 0)
        if not is_wrong.any():
            return None
        where = tuple(np.argwhere(is_wrong)[0])
        element, span = elements[where[1:]], data[where[0]]
        code = sum(int(span[bit // 8] >> bit % 8 & 1) << n for n, bit in enumerate(self.structure.codes[element]))
        row = f" of row {self.simulator.row}" if self.format.period > 1 else ""
        return f"element {element}{row} with code {code} comes out as {found[where]:g}, not {declared[where]:g}"


def _sweeps(start: NDArray[np.uint8], numbers: Sequence[Bits], least: int = 1) -> Iterator[Spans]:
    """Yields copies of a span in which each byte of the numbers takes every value, in at least `least` copies.

    Each number goes in an order of its own, so that a carry from one into its neighbour shows.
    """
    random = np.random.default_rng(0)
    for low in range(0, len(numbers[0]), 8):
        places = np.array(list(dict.fromkeys(bits[low : low + 8] for bits in numbers)))
        values = np.arange(max(1 << places.shape[1], least), dtype=np.uint8)
        shuffled = random.permuted(np.tile(values, (len(places), 1)), axis=1)
        bits = np.tile(np.unpackbits(start, bitorder="little")[:, None], len(values))
        bits[places] = shuffled[:, None] >> np.arange(places.shape[1], dtype=np.uint8)[:, None] & 1
        yield np.packbits(np.ascontiguousarray(bits.T), axis=1, bitorder="little")


def _every_index(start: NDArray[np.uint8], indices: Sequence[Bits]) -> Spans:
    """Returns copies of a span among whose vectors every entry of the codebook comes up."""
    places = np.array(list(dict.fromkeys(indices)))
    count, width = places.shape
    values = np.arange(math.ceil((1 << width) / count) * count).reshape(-1, count, 1)
    bits = np.tile(np.unpackbits(start, bitorder="little"), (len(values), 1))
    bits[:, places] = values >> np.arange(width) & 1
    return np.packbits(bits, axis=1, bitorder="little")


def _every_value(start: NDArray[np.uint8], bits: Bits) -> Iterator[Spans]:
    """Yields copies of a span with every value of some bits, a slab at a time and all in one buffer."""
    values = np.arange(1 << len(bits), dtype=np.uint16)
    columns = {bit // 8: np.full(len(values), start[bit // 8], np.uint8) for bit in bits}
    for position, bit in enumerate(bits):
        columns[bit // 8] ^= (values >> position & 1).astype(np.uint8) << bit % 8
    data = np.tile(start, (min(_SLAB, len(values)), 1))
    for first in range(0, len(values), len(data)):
        for byte, column in columns.items():
            data[:, byte] = column[first : first + len(data)]
        yield data
