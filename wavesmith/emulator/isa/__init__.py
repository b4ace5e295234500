"""The instruction set. Each module registers decoders, which turn an instruction's text into a closure."""

from __future__ import annotations

from functools import lru_cache

from wavesmith.emulator.chips import Chip
from wavesmith.emulator.faults import WaveError
from wavesmith.emulator.isa import (  # noqa: F401  (imported for the decoders that they register)
    atomics,
    compare,
    control,
    convert,
    data_share,
    division,
    dot,
    floating,
    indexing,
    integer,
    lanes,
    matrix,
    modes,
    packed,
    scalar,
    scalar_memory,
    transposes,
    vector_memory,
)
from wavesmith.emulator.isa.float_mode import DEFAULT, FloatMode
from wavesmith.emulator.isa.instruction import DECODERS, Instruction
from wavesmith.emulator.waves import Waves


# An entry is some forty objects, all of which the garbage collector has to visit.
@lru_cache(maxsize=1 << 13)
def decode(chip: Chip, text: str) -> Instruction:
    """Decodes an instruction. Raises WaveError for an opcode, an operand or a modifier that is not known."""
    if "::" in text:
        return _dual_issue(chip, text)
    instruction = _decode(chip, text, DEFAULT)
    if instruction.follows_mode:
        usual = instruction.execute
        instruction.execute = modes.following_mode(
            instruction, lambda mode: usual if mode == DEFAULT else _decode(chip, text, mode).execute
        )
    return instruction


def _decode(chip: Chip, text: str, mode: FloatMode) -> Instruction:
    instruction = Instruction(chip, text, mode)
    if instruction.opcode not in DECODERS:
        raise WaveError(f"unknown opcode {instruction.mnemonic}")
    unit, decoder = DECODERS[instruction.opcode]
    instruction.counted_as = ((instruction.mnemonic, unit),)
    instruction.execute = decoder(instruction)
    instruction.refuse_leftovers()
    return instruction


def _dual_issue(chip: Chip, text: str) -> Instruction:
    """Decodes a pair of vector instructions that both read their sources before either writes."""
    first, second = (decode(chip, _single_issue(half.strip())) for half in text.split("::", 1))
    pair = Instruction(chip, text)
    pair.counted_as = first.counted_as + second.counted_as
    pair.reads, pair.writes = first.reads | second.reads, first.writes | second.writes
    target = first.register(first.operands[0]).index

    def execute(waves: Waves) -> None:
        before = waves.v[target]
        first.execute(waves)
        after, waves.v[target] = waves.v[target], before
        second.execute(waves)
        waves.v[target] = after

    pair.execute = execute
    return pair


def _single_issue(half: str) -> str:
    if not half.startswith("v_dual_"):
        raise WaveError(f"'{half}' cannot be half of a dual-issue pair")
    return half.replace("v_dual_", "v_") + (", vcc_lo" if half.startswith("v_dual_cndmask") else "")
