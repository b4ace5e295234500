"""The whole unpacking of a chunk: its operands, and the inputs of its scales and offsets."""

from __future__ import annotations

import contextlib
import functools
import itertools
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from wavesmith.formats import codec
from wavesmith.formats.expr import Binary, Const, Expr
from wavesmith.formats.format import Format
from wavesmith.formats.unpack.chunks import Chunking
from wavesmith.formats.unpack.codes import Codes, Operands
from wavesmith.formats.unpack.gather import Gatherer
from wavesmith.formats.unpack.levels import Bits, Vectors
from wavesmith.formats.unpack.scales import scales_of
from wavesmith.formats.unpack.strategies import STRATEGIES
from wavesmith.formats.unpack.structure import MAX_GROUP, Structure, structure_of
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.formats.unpack.words import Entries, Window, Word, joined, table_reads, windows


@dataclass(frozen=True)
class Input:
    """An input of a scale or offset: as many bits of `word` as its type has, from `position`."""

    word: Word
    position: int


@dataclass(frozen=True, eq=False)
class Program:
    """Unpacks a chunk. An element's value is `scale * (operand + bias) + offset`, with those of its scale group."""

    structure: Structure
    chunking: Chunking
    operands: Operands
    inputs: tuple[tuple[Input, ...], ...]
    """For each scale group of the chunk, where each of the structure's inputs lies."""

    @property
    def scale(self) -> Expr | None:
        scale, unit = self.structure.scale, Const(self.operands.unit, is_float=True)
        if unit.value == 1:
            return scale
        return Binary("*", scale, unit, is_float=True) if scale else unit

    @property
    def offset(self) -> Expr | None:
        scale, offset = self.structure.scale, self.structure.offset
        if not self.operands.rest:
            return offset
        rest: Expr = Const(float(self.operands.rest), is_float=True)
        rest = Binary("*", scale, rest, is_float=True) if scale else rest
        return Binary("+", offset, rest, is_float=True) if offset else rest

    @property
    def has_exponent_scale(self) -> bool:
        """Whether there is no offset, and a scale is one byte's choice among the powers of two that E8M0 holds."""
        if (scales := self._scales_by_byte) is None:
            return False
        fractions, exponents = np.frexp(scales[np.isfinite(scales)])
        return bool((fractions == 0.5).all() and (exponents > -127).all())

    @property
    def stores_exponents(self) -> bool:
        """Whether that byte is the scale's E8M0 code. The last code may be an infinity, as it is NaN to an MMA."""
        scales = self._scales_by_byte
        return (
            scales is not None
            and np.array_equal(scales[:-1], np.exp2(np.arange(-127.0, 128)))
            and not scales[-1] < np.inf
        )

    @functools.cached_property
    def _scales_by_byte(self) -> NDArray[np.float32] | None:
        if self.offset or self.scale is None or [field.size for field in self.structure.inputs] != [1]:
            return None
        return np.asarray(codec.evaluate(self.scale, codec.Blocks(np.arange(256, dtype=np.uint8)[:, None], {})))

    @functools.cached_property
    def unscaled(self) -> Program:
        """The program that gives the operands alone, for a matmul that applies the scales and the unit itself."""
        structure = replace(self.structure, scale=None, inputs=())
        return Program(structure, self.chunking, replace(self.operands, unit=1.0), ((),) * len(self.inputs))

    @property
    def words(self) -> list[Word]:
        return [*self.operands.words, *(each.word for group in self.inputs for each in group)]

    @functools.cached_property
    def reads(self) -> list[Entries]:
        """The table of each of a chunk's reads of an entry."""
        return table_reads(self.operands.words) if isinstance(self.structure.levels, Vectors) else []

    @property
    def codebook(self) -> list[Entries]:
        """The tables that must be in LDS, where they lie back to back."""
        return sorted(dict.fromkeys(each for each in self.reads if not each.in_registers), key=lambda each: -each.size)

    @property
    def codebook_bytes(self) -> int:
        size = sum(len(table.data) for table in self.codebook)
        return size + -size % 16

    @functools.cached_property
    def windows(self) -> list[Window]:
        return windows(self.words, {extent.offset for extent in self.structure.fields if extent.part})

    def loaded_windows(self, *, unaligned: bool) -> list[Window]:
        """Returns the windows as they are loaded from memory."""
        is_one_tensor = not any(extent.part for extent in self.structure.fields)
        return joined(self.windows) if unaligned and is_one_tensor else self.windows


@functools.lru_cache(maxsize=4096)
def programs(format: Format, strategy: str, strides: tuple[int, ...], selector_bits: int) -> tuple[Program, ...]:
    """Builds a strategy's programs for chunks with these strides, one for each kind of operand that it can give."""
    structure = structure_of(format)
    chunking = Chunking(structure.span, structure.group_size, strides)
    narrow = () if format.tensors else (_halves(structure, chunking), _narrow_fields(format, structure, chunking))
    gatherer = Gatherer(structure.fields, selector_bits, *narrow)
    alternatives = list(STRATEGIES[strategy](Codes(structure, chunking, gatherer, selector_bits)))
    inputs = _inputs(structure, chunking, gatherer)
    return tuple(Program(structure, chunking, operands, inputs) for operands in alternatives)


@functools.lru_cache(maxsize=256)
def activation_programs(format: Format, order: tuple[int, ...], selector_bits: int) -> Mapping[str, Program]:
    """Returns, by type, the programs that give a whole span's levels exactly and in the given order.

    There are none unless every MAX_GROUP elements have one scale and no offset, and need no codebook in LDS.
    """
    try:
        structure = structure_of(format)
    except IrregularError:
        return {}
    if (
        (format.tensors and not _has_short_groups(format))
        or structure.group_size < MAX_GROUP
        or structure.span.bit_count() > 1
    ):
        return {}
    if isinstance(structure.levels, Vectors):
        return {}
    strides = (*order, *(1 << bit for bit in range(len(order), structure.span.bit_length() - 1)))
    found: dict[str, Program] = {}
    for strategy in STRATEGIES:
        with contextlib.suppress(IrregularError):
            for program in programs(format, strategy, strides, selector_bits):
                operands = program.operands
                if not (operands.bias or operands.rounded or operands.picks or operands.needs or program.offset):
                    found.setdefault(program.operands.type, program)
    return found


def _has_short_groups(format: Format) -> bool:
    """Of the formats of several tensors, only those with a scale for each MAX_GROUP lose nothing in a stage."""
    try:
        return format.block == scales_of(format).group == MAX_GROUP
    except IrregularError:
        return False


def _halves(structure: Structure, chunking: Chunking) -> dict[int, int]:
    """Where four elements are two pairs of neighbours, finds the pairs of bytes that hold their bits side by side."""
    if chunking.strides[0] != 1 or 2 in chunking.strides or len(structure.codes[0]) > 8:
        return {}
    found: dict[int, int] = {}
    for first, quad in itertools.product(chunking.firsts, range(0, chunking.size, 4)):
        for a, b, c, d in zip(*(structure.codes[first + each] for each in chunking.elements[quad:][:4]), strict=True):
            if b - a == d - c == 8 and (c - a) % 8 == 0 and c - a > 16:
                found[a // 8] = c // 8
    taken = [half + byte for pair in found.items() for half in pair for byte in (0, 1)]
    return found if len(set(taken)) == len(taken) else {}


def _narrow_fields(format: Format, structure: Structure, chunking: Chunking) -> dict[int, int]:
    """Finds the fields beside a codebook of which a lane needs a byte or two. An unaligned word can take two loads."""
    run = next(1 << bit for bit in itertools.count() if 1 << bit not in chunking.strides)
    if not isinstance(structure.levels, Vectors) or structure.span_bytes % 4 == 0 or 4 * run > format.block:
        return {}
    return {field.offset: max(field.scalar.size, field.size * run // format.block) for field in format.fields}


def _inputs(structure: Structure, chunking: Chunking, gatherer: Gatherer) -> tuple[tuple[Input, ...], ...]:
    """Gathers the inputs of a chunk's scale groups. Those that lie in different bytes of a word come together."""
    groups, firsts = chunking.elements[:: chunking.lane_group_size], structure.in_every_row(chunking.firsts)
    columns = []
    for index, field in enumerate(structure.inputs):
        width = 8 * field.size
        wanted = [
            tuple(structure.input_bits[(first + group) // structure.group_size][index] for first in firsts)
            for group in groups
        ]
        packs: list[dict[int, tuple[Bits, ...]]] = []
        for bits in dict.fromkeys(wanted):
            position = gatherer.place(bits[0][0]) // width * width
            if not packs or position in packs[-1]:
                packs.append({})
            packs[-1][position] = bits
        found: dict[tuple[Bits, ...], Input] = {}
        for pack in packs:
            moves = [
                {position + place: bit for position, bits in pack.items() for place, bit in enumerate(bits[chunk])}
                for chunk in range(len(firsts))
            ]
            cared_for = sum((1 << width) - 1 << position for position in pack)
            word = gatherer.gather(moves, cared_for=cared_for, share_loads=True, addend=structure.addends[index])
            found |= {bits: Input(word, position) for position, bits in pack.items()}
        columns.append([found[bits] for bits in wanted])
    return tuple(tuple(column[group] for column in columns) for group in range(len(groups)))
