"""What a way of unpacking costs a target, in vector operations for each weight."""

from __future__ import annotations

import math
from dataclasses import dataclass

from wavesmith.formats.expr import Const, Expr, Load, walk
from wavesmith.formats.format import Format
from wavesmith.formats.unpack.chunks import ELEMENTWISE
from wavesmith.formats.unpack.operands import PER_WORD
from wavesmith.formats.unpack.program import Program
from wavesmith.formats.unpack.structure import Structure
from wavesmith.formats.unpack.words import Entries, Window, operations
from wavesmith.runtime.parts import ROWS
from wavesmith.targets.target import Target

QUAD = 4
"""The lanes that share an MMA in decode, and its rows, tokens and depth."""
# These are the operations that round an f32 to each type.
_NARROWING = {"f16": 1.0, "bf16": 2.0, "f32": 0.0}
# A wave's load costs about one operation more for every 32 bytes between neighbouring lanes.
_BYTES_PER_OPERATION = 32
_LOAD_BYTES, _USUAL_ROWS = 16, 8
# Lanes that read a table at random take about this many times as long as with no bank conflicts.
_CONFLICTS = 3
# LDS works beside the vector unit, so only this share of its time counts. In prefill the activations crowd it.
# Where decode stages no activations, their loads take the same path as lookups, which is then the limit.
_LDS_SHARE, _CROWDED_LDS_SHARE = 0.4, 0.6
# To fill all of a workgroup's LDS with a codebook, and to do without it for tiles, would cost this much a weight.
_FILLING = 2.0
# The wait for even the smallest codebook costs this much.
_AWAITING = 0.05


@dataclass(frozen=True)
class Cost:
    unpack: float
    """The operations a weight that turn codes into operands."""
    scales: float
    chunk_size: int
    chunk_bytes: float
    loads: int
    """The loads for a chunk."""
    registers: int
    """The registers that a chunk takes as it is loaded."""
    rows_per_word: int = 1
    rows_per_load: int = 1
    """Where a tensor's last axis is N, consecutive rows have their codes in one load, or even in one word."""
    team: int = 1
    rows_per_block: int = 1
    """A lane's rows must be whole teams, which are unpacked together, and a tile's rows must be whole blocks."""
    codebook_bytes: int = 0
    """The LDS that a vector codebook takes."""
    lookup_bytes: float = 0.0
    """What reading it takes of the LDS's bandwidth for each weight, with the bank conflicts."""
    lookups: float = 0.0
    """What filling and reading it cost, as operations a weight."""

    @property
    def operations(self) -> float:
        return self.unpack + self.scales

    @property
    def total(self) -> float:
        loads = self.loads / min(self.rows_per_load, _USUAL_ROWS)
        return self.operations + self.lookups + loads * (1 + self.chunk_bytes / _BYTES_PER_OPERATION) / self.chunk_size

    def registers_for(self, rows: int) -> int:
        return math.ceil(rows / self.rows_per_word) * self.registers

    def loads_for(self, rows: int) -> int:
        return math.ceil(rows / self.rows_per_load) * self.loads


def is_mixed(program: Program, operand: str, target: Target) -> bool:
    """Whether f16 operands are scaled one at a time, by mixed-precision FMAs, on their way to a 16-bit type."""
    if not target.mixes_f16 or program.operands.type != "f16" or not (program.scale or program.offset):
        return False
    return operand == "bf16" or (operand == "f16" and bool(program.operands.picks or target.exclusive_feature))


def cost_of(program: Program, operand: str, target: Target, regime: str = "prefill") -> Cost:
    size, held = program.chunking.size, program.operands.type
    unpack = operations(program.operands.words) / size
    if regime != "decode" and is_mixed(program, operand, target):
        # Where a packed FMA would take half an instruction, this takes one, and for bf16 a half more to pair results.
        unpack += 0.5 if operand == "f16" else 1.0
    elif held != operand:
        unpack += (held != "f32") + _NARROWING[operand]
    gathering = operations([each.word for group in program.inputs for each in group])
    distinct_inputs = len({each for group in program.inputs for each in group})
    arithmetic = len(program.inputs) * sum(_nodes(expr) for expr in (program.scale, program.offset) if expr)
    windows = program.loaded_windows(unaligned=target.unaligned_loads)
    loads = [_loads(window, program.structure, target) for window in windows]
    part = program.structure.extent_at(program.structure.codes[0][0] // 8).part
    rows_per_word = part.axes[-1].per if part and part.axes[-1].dim == ROWS else 0
    lookup_bytes = sum(_read_bytes(table, target) for table in program.reads) / size
    return Cost(
        unpack=unpack + sum(shifts for _, shifts in loads) / size,
        scales=(gathering + distinct_inputs + arithmetic) / size,
        chunk_size=size,
        loads=sum(count for count, _ in loads),
        registers=sum(len(window.fetches) + bool(shifts) for window, (_, shifts) in zip(windows, loads, strict=True)),
        chunk_bytes=program.structure.bytes_per_weight * size,
        rows_per_word=rows_per_word or 1,
        rows_per_load=rows_per_word * _LOAD_BYTES // part.entry.size if part and rows_per_word else 1,
        codebook_bytes=program.codebook_bytes,
        lookup_bytes=lookup_bytes,
        lookups=_lookups(program.codebook_bytes, lookup_bytes, target, regime),
    )


def _read_bytes(table: Entries, target: Target) -> int:
    """A table in registers, or one with no two words in a bank, has no conflicts."""
    return table.size * (1 if table.in_registers or len(table.data) <= 4 * target.lds.banks else _CONFLICTS)


def _lookups(codebook_bytes: int, lookup_bytes: float, target: Target, regime: str) -> float:
    """Prices a codebook. One that would take over half of a workgroup's LDS cannot be used."""
    if 2 * codebook_bytes > target.lds.per_workgroup:
        return math.inf
    operations_per_cycle = target.simds_per_cu * target.wave_size / target.rates.vector_cycles
    share = _CROWDED_LDS_SHARE if regime != "decode" else _LDS_SHARE if target.fuses_stages else 1.0
    reading = share * lookup_bytes / target.lds.bytes_per_cycle * operations_per_cycle
    return reading + _AWAITING * bool(codebook_bytes) + _FILLING * codebook_bytes / target.lds.per_workgroup


def general_cost(format: Format, operand: str) -> Cost:
    """Returns the cost of evaluating the declaration for each element."""
    size = ELEMENTWISE.size
    loads = sum(isinstance(part, Load) for part in walk(format.value))
    unpack, chunk_bytes = _nodes(format.value) + _NARROWING[operand], size * format.bytes_per_weight
    return Cost(unpack, 0, size, chunk_bytes, size * loads, size * (1 + loads))


def _nodes(expr: Expr) -> int:
    return sum(not isinstance(part, Const | Load) for part in walk(expr))


def _loads(window: Window, structure: Structure, target: Target) -> tuple[int, int]:
    """Counts the loads for a window, and the shifts that line their words up."""
    extent = structure.extent_at(window.offsets[0])
    start, step = (extent.offset, extent.size) if extent.part else (0, structure.span_bytes)
    alignment = 16 if target.unaligned_loads else math.gcd(16, step, *(offset - start for offset in window.offsets))
    if alignment >= min(4, window.size):
        return window.size // alignment + (window.size % alignment).bit_count(), 0
    return len(window.fetches) + 1, len(window.fetches)


def multiply_cost(operand: str, lane_group_size: int, *, has_offset: bool) -> float:
    """Counts decode's operations for a weight and a token: the dot product, and the scaling of a group's sum."""
    return 1 / PER_WORD[operand] + (3 + has_offset) / lane_group_size


def quad_cost(operand: str, lane_group_size: int, tokens: int, target: Target) -> float:
    """Counts the same for all the tokens, where an MMA takes four of them by four weights and holds up other issue."""
    issue, scaling = target.rates.matrix_issue_cycles / target.rates.vector_cycles, 2 + 2 * (operand == "i8")
    return math.ceil(tokens / QUAD) * issue / QUAD + tokens * scaling / lane_group_size
