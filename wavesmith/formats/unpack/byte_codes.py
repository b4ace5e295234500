"""Formats whose codes are a byte each and lie in order, so that a matmul can take their rows as they are stored."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Mapping

from wavesmith.formats.expr import Field
from wavesmith.formats.format import Format
from wavesmith.formats.unpack.operands import PER_WORD
from wavesmith.formats.unpack.program import Program, programs
from wavesmith.formats.unpack.strategies import STRATEGIES
from wavesmith.formats.unpack.structure import structure_of
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.formats.unpack.words import Constant, Fetch, operations, reachable

_WORD = (1, 2)


def codes_field(format: Format) -> Field:
    """Returns the field that holds the codes. Raises IrregularError unless its rows are K bytes and nothing else."""
    structure = structure_of(format)
    field = next(each for each in format.fields if min(structure.codes[0]) < 8 * (each.offset + each.size))
    if format.tensors:
        is_alone = format.parts[format.fields.index(field)].holds_blocks(1, format.block) and not format.escape
    else:
        is_alone = len(format.fields) == 1
    places = [{bit // 8 for bit in code} for code in structure.codes]
    if not is_alone or field.size != format.block or places != [{field.offset + at} for at in range(structure.span)]:
        raise IrregularError("its codes are not rows of bytes in order")
    return field


@functools.lru_cache(maxsize=64)
def conversions(format: Format, selector_bits: int) -> Mapping[str, Program]:
    """Returns, for each 8-bit type that holds the levels, the cheapest program from a stored word to one of that."""
    found: list[Program] = []
    with contextlib.suppress(IrregularError):
        codes_field(format)
        for strategy in STRATEGIES:
            with contextlib.suppress(IrregularError):
                found += filter(_converts_a_word, programs(format, strategy, _WORD, selector_bits))
    return {each.operands.type: each for each in sorted(found, key=lambda each: -operations(each.operands.words))}


def gives_bytes(program: Program) -> bool:
    """Whether the operands are the levels themselves, four to a word."""
    operands = program.operands
    is_exact = not (operands.bias or operands.rounded or operands.picks or operands.needs or program.offset)
    return is_exact and not program.codebook and PER_WORD[operands.type] == 4


def _converts_a_word(program: Program) -> bool:
    if not gives_bytes(program):
        return False
    words = reachable(program.operands.words)
    is_uniform = all(len(word.values) == 1 for word in words if isinstance(word, Constant))
    return is_uniform and [word.size for word in words if isinstance(word, Fetch)] == [4]
