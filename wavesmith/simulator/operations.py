"""What each instruction asks of a SIMD: its port, its cycles, its counter and its registers."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from wavesmith.emulator.chips import Family
from wavesmith.emulator.isa.instruction import Instruction, parse_integer
from wavesmith.simulator.flow import Effects
from wavesmith.simulator.hardware import Hardware

_TRANSCENDENTAL = re.compile(r"v_(s_)?(exp|log|rcp|rsq|sqrt|sin|cos)_")
_MULTIPLY = re.compile(r"v_(mul_(lo|hi)_[ui]32$|mad_(co_)?[ui]64)")
_SHAPE = re.compile(r"_(\d+)x\d+x\d+_?(?:\d+b_)?(\w+)")
_HINTS = ("s_delay_alu", "s_clause", "s_set_inst_prefetch_distance", "s_inst_prefetch")
_BARRIERS = {"s_barrier": "BARRIER", "s_barrier_signal": "SIGNAL_BARRIER", "s_barrier_wait": "AWAIT_BARRIER"}
_ANY = -1
# A 4 x 4 MFMA has two passes on every chip (ROCm/amd_matrix_instruction_calculator).
_SMALL_MFMA_CYCLES = 8


@dataclass(frozen=True)
class Operation:
    """`struct Operation` of core/interface.h describes the fields. `kind` is the instruction's name on a timeline."""

    kind: str
    action: str
    port: str
    wave_cycles: int
    port_cycles: int
    pipe_cycles: int = 0
    latency: int = 0
    counter: str = "VECTOR_COUNTER"
    bytes: int = 0
    priority: int = 0
    waits: tuple[int, int, int, int] = (_ANY,) * 4


def operation_of(instruction: Instruction, effects: Effects, hardware: Hardware) -> Operation:
    if effects.is_matrix:
        return _matrix(instruction, hardware)
    if effects.space:
        return _access(instruction, effects, hardware)
    slot, unit = hardware.issue_cycles, instruction.counted_as[0][1]
    if unit == "valu":
        return _vector(instruction.opcode, hardware)
    if unit == "salu":
        return Operation("scalar", "PLAIN", "SCALAR_PORT", slot, slot, latency=hardware.scalar_latency)
    return _control(instruction, slot)


def _matrix(instruction: Instruction, hardware: Hardware) -> Operation:
    shape = _SHAPE.search(instruction.opcode)
    assert shape
    if shape[2] == "f8f6f4":
        formats = dict(re.findall(r"(cbsz|blgp):(\d)", instruction.operand_text))
        operands = "f6f4" if min(int(formats.get(side, 0)) for side in ("cbsz", "blgp")) > 1 else "f8"
    else:
        operands = re.findall(r"\d+", shape[2])[0]
    cycles = _SMALL_MFMA_CYCLES if shape[1] == "4" else hardware.matrix_cycles[operands] * int(shape[1]) // 16
    holds = min(cycles, hardware.matrix_issue_cycles)
    latency = cycles + hardware.vector_latency - hardware.issue_cycles
    # The scales are loaded by a prefix, which takes an issue slot of its own.
    issue = hardware.issue_cycles * (2 if "_scale_" in instruction.opcode else 1)
    return Operation("matrix", "MATRIX", "VECTOR_PORT", issue, holds, cycles, latency)


def _vector(opcode: str, hardware: Hardware) -> Operation:
    slot = hardware.issue_cycles
    if _TRANSCENDENTAL.match(opcode) and "f64" not in opcode:
        holds, pipe = hardware.transcendental_issue_cycles, hardware.transcendental_cycles
        latency = hardware.transcendental_latency
        return Operation("transcendental", "TRANSCENDENTAL", "VECTOR_PORT", slot, holds, pipe, latency)
    cycles = (
        hardware.double_cycles if "f64" in opcode else hardware.multiply_cycles if _MULTIPLY.match(opcode) else slot
    )
    action = "EXCLUSIVE" if hardware.exclusive and re.match(hardware.exclusive, opcode) else "PLAIN"
    return Operation("vector", action, "VECTOR_PORT", slot, cycles, latency=hardware.vector_latency + cycles - slot)


def _access(instruction: Instruction, effects: Effects, hardware: Hardware) -> Operation:
    slot, lanes = hardware.issue_cycles, instruction.chip.wave_size
    if effects.space == "scalar":
        return Operation("memory", "SCALAR_LOAD", "SCALAR_PORT", slot, slot, counter="SCALAR_COUNTER")
    size = 4 * lanes * _dwords(instruction.opcode)
    if effects.space == "lds":
        # A store takes its addresses and its data over the same bus. `bytes` counts what comes back.
        returned = size if effects.verb == "load" else 0
        on_bus = -int(-(returned or size + 4 * lanes) // hardware.lds_bus_bytes_per_cycle)
        return Operation("lds", "LDS_ACCESS", "LDS_PORT", slot, slot, on_bus, counter="LDS_COUNTER", bytes=returned)
    action = "LOAD_TO_LDS" if effects.verb == "load" and not instruction.writes else str(effects.verb).upper()
    apart = instruction.chip.family is not Family.CDNA and not instruction.writes
    counter, on_bus = "STORE_COUNTER" if apart else "VECTOR_COUNTER", -int(-size // hardware.l1_bytes_per_cycle)
    return Operation("memory", action, "MEMORY_PORT", slot, slot, on_bus, counter=counter, bytes=size)


def _dwords(opcode: str) -> int:
    """Returns the dwords that a lane loads or stores. Anything less than a dword moves as one."""
    if count := re.search(r"(?:dword|_)x(\d)$", opcode):
        return int(count[1])
    bits = re.search(r"_[bufi](64|96|128)", opcode)
    return (int(bits[1]) // 32 if bits else 1) * (2 if re.search("(read|write)2|2addr", opcode) else 1)


def _control(instruction: Instruction, slot: int) -> Operation:
    opcode = instruction.opcode
    plain = Operation("control", "PLAIN", "NO_PORT", slot, 0)
    if opcode in _HINTS:
        return replace(plain, wave_cycles=0)
    if opcode in _BARRIERS:
        return replace(plain, action=_BARRIERS[opcode])
    if opcode in ("s_nop", "s_sleep", "s_setprio"):
        number = parse_integer(instruction.operands[0])
        if opcode == "s_setprio":
            return replace(plain, action="SET_PRIORITY", priority=number & 3)
        return replace(plain, wave_cycles=slot * (number + 1) if opcode == "s_nop" else max(slot, 64 * number))
    if opcode == "s_endpgm":
        return replace(plain, action="WAIT", waits=(0, _ANY, 0, 0))
    stores = _ANY
    if "vscnt" in opcode or "storecnt" in opcode:
        stores = parse_integer(instruction.operands[-1]) >> (8 if opcode.endswith("_dscnt") else 0) & 63
    loads, lds, scalar = (instruction.waits.get(queue, _ANY) for queue in ("vector", "lds", "scalar"))
    return replace(plain, action="WAIT", waits=(loads, stores, lds, scalar)) if opcode.startswith("s_wait") else plain
