"""A wave's MODE register, and the instructions that read and write it."""

from __future__ import annotations

import re
from collections.abc import Callable

import numpy as np

from wavesmith.emulator.chips import Chip, Family
from wavesmith.emulator.faults import Array, WaveError
from wavesmith.emulator.isa import operands as ops
from wavesmith.emulator.isa.float_mode import DEFAULT, FIELDS, FLOAT_BITS, FloatMode
from wavesmith.emulator.isa.instruction import MODE, Execute, Instruction, Reader, decodes, parse_integer
from wavesmith.emulator.metadata import Kernel
from wavesmith.emulator.waves import Waves

VSKIP = 28
_HARDWARE_REGISTER = re.compile(r"hwreg\(([^,]*)(?:,(.*),(.*))?\)")
_MODE_NAMES = ("1", "HW_REG_MODE", "HW_REG_WAVE_MODE")
# This register switches waits off or on, and so changes timing alone.
_SCHEDULING_NAMES = ("26", "HW_REG_SCHED_MODE", "HW_REG_WAVE_SCHED_MODE")
# Unlike a compiler, the assembler flushes f32 denormals unless it is told otherwise.
_UNSTATED = FloatMode(0x3C0)
_DX10_CLAMP, _IEEE = 1 << 8, 1 << 9


def initial_mode(kernel: Kernel) -> int:
    return sum(kernel.setting(name, _UNSTATED.setting(name)) << start for name, (start, _) in FIELDS.items())


def _float_mode(chip: Chip, register: Array, active: Array | None) -> FloatMode:
    """Returns the float mode of the running waves."""
    words = register if active is None else register[active]
    first = int(words.flat[0]) if words.size else DEFAULT.bits
    if np.count_nonzero((words ^ first) & FLOAT_BITS):
        raise WaveError("waves that run one instruction in different float modes are not modelled")
    if chip.family is Family.RDNA4:  # It has neither of these bits.
        first = first & ~_IEEE | _DX10_CLAMP
    return FloatMode(first & FLOAT_BITS)


def following_mode(instruction: Instruction, decode_for: Callable[[FloatMode], Execute]) -> Execute:
    """Runs the instruction as it is decoded for the mode that the waves are in."""
    instruction.source("mode")
    variants: dict[bytes, Execute] = {}
    chip, by_mode = instruction.chip, dict[FloatMode, Execute]()

    def execute(waves: Waves) -> None:
        variant: Execute | None
        words = waves.s[MODE].tobytes()  # Comparing bytes costs a tenth of what NumPy's comparison does.
        if words != words[:4] * waves.shape[0]:
            mode = _float_mode(chip, waves.s[MODE], waves.active)
            variant = by_mode[mode] = by_mode.get(mode) or decode_for(mode)
        elif not (variant := variants.get(words[:4])):
            variant = variants[words[:4]] = decode_for(_float_mode(chip, waves.s[MODE], None))
        variant(waves)

    return execute


def _field(text: str) -> tuple[str, int, int]:
    """Returns the register, the first bit and the width that an operand names."""
    if match := _HARDWARE_REGISTER.fullmatch(text.replace(" ", "")):
        return match[1], parse_integer(match[2] or "0"), parse_integer(match[3] or "32")
    code = parse_integer(text)
    return str(code & 63), code >> 6 & 31, (code >> 11 & 31) + 1


def _require_mode(name: str) -> None:
    if name not in _MODE_NAMES:
        raise WaveError(f"of the hardware registers only MODE is modelled, not {name}")


def _set_field(instruction: Instruction, start: int, width: int, value: Reader) -> Execute:
    mask = np.uint32((1 << width) - 1 << start & 0xFFFFFFFF)
    old, write = ops.read(instruction, "mode"), ops.write(instruction, "mode", vector=False)
    return lambda waves: write(waves, old(waves) & ~mask | value(waves) << start & mask)


@decodes("salu", "s_setreg_b32 s_setreg_imm32_b32")
def _set_register(instruction: Instruction) -> Execute:
    register, source = instruction.expect(2)
    name, start, width = _field(register)
    if name in _SCHEDULING_NAMES:
        return lambda waves: None
    _require_mode(name)
    return _set_field(instruction, start, width, ops.read(instruction, source))


@decodes("salu", "s_getreg_b32")
def _get_register(instruction: Instruction) -> Execute:
    destination, register = instruction.expect(2)
    name, start, width = _field(register)
    _require_mode(name)
    write = ops.write(instruction, destination, vector=False)
    return ops.compose(lambda mode: mode >> start & (1 << width) - 1, [ops.read(instruction, "mode")], write)


@decodes("salu", "s_round_mode s_denorm_mode")
def _set_float_mode(instruction: Instruction) -> Execute:
    start = 0 if instruction.opcode == "s_round_mode" else 4
    return _set_field(instruction, start, 4, ops.read(instruction, instruction.expect(1)[0]))


@decodes("salu", "s_setvskip")
def _set_skipping(instruction: Instruction) -> Execute:
    word, position = (ops.read(instruction, text) for text in instruction.expect(2))
    return _set_field(instruction, VSKIP, 1, lambda waves: word(waves) >> (position(waves) & 31))
