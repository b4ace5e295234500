"""Formats whose codes lie in order with nothing between them, so that a matmul can take their rows as stored."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Mapping
from dataclasses import dataclass

from wavesmith.formats.expr import Field
from wavesmith.formats.format import Format
from wavesmith.formats.unpack.chunks import NATURAL_ORDER
from wavesmith.formats.unpack.operands import PER_WORD
from wavesmith.formats.unpack.program import Program, programs
from wavesmith.formats.unpack.strategies import STRATEGIES
from wavesmith.formats.unpack.structure import structure_of
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.formats.unpack.words import Constant, Fetch, Word, operations, reachable

_WIDTHS = (4, 8)


@dataclass(frozen=True)
class Conversion:
    """Makes a word of operands out of any stored word of codes."""

    program: Program
    stored: Fetch

    @property
    def word(self) -> Word:
        return self.program.operands.words[0]

    @functools.cached_property
    def operations(self) -> int:
        return operations([self.word])


def codes_field(format: Format) -> Field:
    """Returns the field that holds the codes. Raises IrregularError unless its rows are K codes and nothing else."""
    structure = structure_of(format)
    field = next(each for each in format.fields if min(structure.codes[0]) < 8 * (each.offset + each.size))
    if format.tensors:
        is_alone = format.parts[format.fields.index(field)].holds_blocks(1, format.block) and not format.escape
    else:
        is_alone = len(format.fields) == 1
    width, first = len(structure.codes[0]), 8 * field.offset
    in_order = [list(range(first + at * width, first + (at + 1) * width)) for at in range(structure.span)]
    is_dense = width in _WIDTHS and 8 * field.size == width * format.block
    if not (is_alone and is_dense and [sorted(code) for code in structure.codes] == in_order):
        raise IrregularError("its codes are not rows of bytes or nibbles in order")
    return field


@functools.lru_cache(maxsize=64)
def conversions(format: Format, selector_bits: int) -> Mapping[str, Conversion]:
    """Returns the cheapest conversion to each type that is as wide as the codes and holds their levels."""
    found: list[Conversion] = []
    with contextlib.suppress(IrregularError):
        per_word = 4 * format.block // codes_field(format).size
        for strategy in STRATEGIES:
            with contextlib.suppress(IrregularError):
                made = programs(format, strategy, NATURAL_ORDER[: 2 if per_word == 4 else None], selector_bits)
                fitting = (each for each in made if gives_levels(each) and PER_WORD[each.operands.type] == per_word)
                found += filter(None, map(_conversion, fitting))
    return {each.program.operands.type: each for each in sorted(found, key=lambda each: -each.operations)}


def gives_levels(program: Program) -> bool:
    """Whether the operands are the levels themselves, but for a unit."""
    operands = program.operands
    is_plain = not (operands.picks or operands.needs or program.codebook)
    return is_plain and not (operands.bias or operands.rounded or program.offset)


def _conversion(program: Program) -> Conversion | None:
    """The levels are the same for every element, so the way to the first word serves all, if it reads just that."""
    words = reachable(program.operands.words[:1])
    fetches = [word for word in words if isinstance(word, Fetch)]
    is_uniform = all(len(word.values) == 1 for word in words if isinstance(word, Constant))
    return Conversion(program, fetches[0]) if is_uniform and [each.size for each in fetches] == [4] else None
