"""Matrix instructions: WMMA on RDNA and MFMA on CDNA. D = A B + C, with square D.

A lane holds part of one row of A, or of one column of B: row `lane % size`. The lanes of one row hold
consecutive runs of k. (Some instructions order k otherwise, but alike in A and B, which gives the same sum.)
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from wavesmith.emulator.chips import Chip, Family
from wavesmith.emulator.faults import Array, WaveError, first_lane
from wavesmith.emulator.isa import numbers
from wavesmith.emulator.isa import operands as ops
from wavesmith.emulator.isa.data_share import require_whole_waves
from wavesmith.emulator.isa.instruction import Execute, Instruction, Reader, decodes, parse_register
from wavesmith.emulator.waves import Waves, filled


@dataclass(frozen=True, eq=False)
class _Element:
    """A type of A or B."""

    bits: int
    values: Callable[[Array], Array]
    """Turns dwords [..., n] into numbers."""
    sum_type: type[np.floating] = np.float64
    """Float32 is exact for the sums of small integers, and faster."""


def _codes(dwords: Array, bits: int) -> Array:
    """Splits dwords into fields of any width up to 8, lowest first."""
    if bits == 8:
        return dwords.view(np.uint8)
    stream = np.unpackbits(dwords.view(np.uint8), axis=-1, bitorder="little")
    return np.packbits(stream.reshape(*dwords.shape[:-1], -1, bits), axis=-1, bitorder="little")[..., 0]


_ELEMENTS = {
    "f32": _Element(32, lambda dwords: dwords.view(np.float32)),
    "f16": _Element(16, lambda dwords: numbers.widen_f16(dwords.view(np.uint16))),
    "bf16": _Element(16, lambda dwords: numbers.from_bf16(dwords.view(np.uint16).astype(np.uint32))),
    "i8": _Element(8, lambda dwords: dwords.view(np.int8), np.float32),
    "u8": _Element(8, lambda dwords: dwords.view(np.uint8), np.float32),
    "i4": _Element(4, lambda dwords: (_codes(dwords, 4) ^ 8).view(np.int8) - 8, np.float32),
    "u4": _Element(4, lambda dwords: _codes(dwords, 4), np.float32),
}


@cache
def _element(name: str) -> _Element:
    if name in _ELEMENTS:
        return _ELEMENTS[name]
    table = numbers.minifloat_values(name)
    bits = table.size.bit_length() - 1
    return _Element(bits, lambda dwords: table.take(_codes(dwords, bits)))


@cache
def _flushed(name: str) -> _Element:
    element, least = _element(name), 2.0**-14 if name == "f16" else numbers.SMALLEST_NORMAL

    def values(dwords: Array) -> Array:
        exact = element.values(dwords)
        return np.where(np.abs(exact) < least, 0, exact)

    return _Element(element.bits, values)


@dataclass(frozen=True)
class _Shape:
    chip: Chip
    size: int
    depth: int

    @property
    def lanes_per_row(self) -> int:
        """Each four lanes of a 4 x 4 MFMA are a block with a product of its own, and so count as a wave here."""
        return 1 if self.size == 4 else self.chip.wave_size // self.size

    @property
    def accumulators(self) -> int:
        return self.size // self.lanes_per_row

    @property
    def run(self) -> int:
        """How many consecutive rows of D a lane holds before the next lanes take over."""
        return {Family.RDNA3: 1, Family.RDNA4: 8, Family.CDNA: 4}[self.chip.family]

    def to_registers(self, matrix: Array) -> Array:
        """Rearranges [wave, i, j] as [accumulator, wave, lane]."""
        runs = matrix.reshape(len(matrix), -1, self.lanes_per_row, self.run, self.size)
        return runs.transpose(1, 3, 0, 2, 4).reshape(self.accumulators, -1, self.chip.wave_size)


def _factor(instruction: Instruction, text: str, shape: _Shape, element: _Element, k_first: bool = False) -> Reader:
    """Reads A as [wave, i, k], or B as [wave, j, k]; with `k_first`, as [wave, k, j]."""
    repeated = shape.chip.family is Family.RDNA3
    count = shape.depth * element.bits // 32 // (1 if repeated else shape.lanes_per_row)
    first = instruction.source(text, count, vector=True).index
    key = (first, count, shape.size, element, k_first)

    def read(waves: Waves) -> Array:
        # A tile meets several others before its registers change, so its matrix is kept.
        registers = waves.v[first : first + count]
        known = waves.matrices.get(key)
        if known and all(map(operator.is_, known[0], registers)):
            return known[1]
        dwords = np.array(registers).reshape(count, -1, shape.lanes_per_row, shape.size)
        if repeated:
            dwords = _single_copy(waves, text, dwords)
        rows = np.ascontiguousarray(dwords.transpose(1, 3, 2, 0))
        values = element.values(rows.reshape(len(rows), shape.size, -1))
        matrix = (values.transpose(0, 2, 1) if k_first else values).astype(element.sum_type, order="C")
        waves.matrices[key] = (registers, matrix)
        return matrix

    return read


def _single_copy(waves: Waves, text: str, dwords: Array) -> Array:
    """On RDNA 3, lanes 16-31 must repeat lanes 0-15, or the result is garbage."""
    batch = waves.batch
    differs = dwords[:, : batch.waves, 0] != dwords[:, : batch.waves, 1]
    if batch.hazards and np.count_nonzero(differs):
        guilty = differs.any(axis=0) if waves.lanes is None else differs.any(axis=0) & waves.lanes[: batch.waves, :16]
        if guilty.any():
            wave, lane = first_lane(guilty)
            raise WaveError(
                f"the WMMA halves differ: lanes 16-31 of {text} must repeat lanes 0-15", wave, 16 + (lane or 0)
            )
    return dwords[:, :, :1]


def _addend(instruction: Instruction, text: str, count: int, type_: ops.Type) -> Reader:
    """Reads the bits of C as [register, wave, lane]."""
    if parse_register(text) is None:
        bits = ops.constant_bits(text, type_)
        bits = bits | bits << 16 if type_.width == 16 else bits
        return lambda waves: filled((count, *waves.shape), bits)
    first = instruction.source(text, count, vector=True).index
    return lambda waves: np.array(waves.v[first : first + count])


def _accumulate(instruction: Instruction, shape: _Shape, result: str, a: Reader, b: Reader) -> Execute:
    """Floats are summed in float64 and rounded once. The hardware's own order of rounding is not documented."""
    type_, is_wmma = ops.TYPES[result], shape.chip.family is not Family.CDNA
    in_pairs = type_.width == 16 and shape.chip.family is Family.RDNA4
    count = shape.accumulators // (2 if in_pairs else 1)
    first = instruction.destination(instruction.operands[0], count, vector=True).index
    addend = _addend(instruction, instruction.operands[3], count, type_)
    saturates = result == "i32" and is_wmma and instruction.flag("clamp")
    shift = 16 * instruction.numbers("op_sel", 3)[2] if type_.width == 16 and not in_pairs else 0
    put = Waves.set_vector if is_wmma else Waves.set_all_lanes

    def add(waves: Waves, product: Array, c: Array) -> Array:
        if result == "f32":
            product += c.view(np.float32)
            return product.astype(np.float32).view(np.uint32)
        if saturates:
            return type_.to_bits(np.clip(product.astype(np.int64) + c.view(np.int32), -(1 << 31), (1 << 31) - 1))
        if result == "i32":
            return np.asarray(product.astype(np.int32).view(np.uint32) + c)
        assert type_.from_bits
        if in_pairs:
            low, high = (type_.to_bits(product[half::2] + type_.from_bits(c >> 16 * half)) for half in (0, 1))
            return np.asarray(low | high << 16)
        kept = np.array(waves.v[first : first + count]) & 0xFFFF0000 >> shift
        return np.asarray(kept | type_.to_bits(product + type_.from_bits(c >> shift)) << shift)

    def execute(waves: Waves) -> None:
        if is_wmma:
            require_whole_waves(waves)
        product = shape.to_registers(a(waves) @ b(waves))
        for index, register in enumerate(add(waves, product, addend(waves)), start=first):
            put(waves, index, register)

    return execute


def _decode(result: str, size: int, depth: int, sources: str, instruction: Instruction) -> Execute:
    chip = instruction.chip
    if instruction.opcode.startswith("v_mfma") != (chip.family is Family.CDNA):
        raise WaveError(f"{chip.name} has no {instruction.opcode}")
    if sources.startswith("iu"):
        names = [("i" if signed else "u") + sources[2:] for signed in instruction.numbers("neg_lo", 3)[:2]]
    elif "_" in sources:
        names = [numbers.fp8_format(name, chip.fnuz_fp8) for name in sources.split("_")]
    else:
        names = [sources, sources]
    shape = _Shape(chip, size, depth)
    _, a_text, b_text, _ = instruction.expect(4)
    # Of the matrix instructions, only those on f32 heed the mode, and only for A and B.
    instruction.follows_mode = sources == "f32"
    flushes = instruction.mode.flushes_input("f32") if sources == "f32" else chip.flushes_matrices and "16" in sources
    element = _flushed if flushes else _element
    a = _factor(instruction, a_text, shape, element(names[0]))
    b = _factor(instruction, b_text, shape, element(names[1]), k_first=True)
    return _accumulate(instruction, shape, result, a, b)


_F8F6F4 = ("e4m3", "e5m2", "e2m3", "e3m2", "e2m1")


def _scaled_factor(instruction: Instruction, shape: _Shape, text: str, format_: int, scale: str, byte: int) -> Reader:
    """Lane l's scale covers the 32 values from k = 32 (l / size)."""
    if format_ >= len(_F8F6F4):
        raise WaveError(f"unknown matrix format {format_}")
    element = _element(_F8F6F4[format_])
    unscaled, scales = _factor(instruction, text, shape, element), ops.read(instruction, scale)

    def read(waves: Waves) -> Array:
        values = unscaled(waves)
        if element.bits == 8:  # A lane holds two runs of 16, half of k apart.
            values = values.reshape(-1, shape.lanes_per_row, 2, 16).transpose(0, 2, 1, 3)
        factors = numbers.e8m0(filled(waves.shape, scales(waves)) >> 8 * byte).reshape(
            -1, shape.lanes_per_row, shape.size
        )
        blocks = values.reshape(-1, shape.size, shape.lanes_per_row, 32) * factors.transpose(0, 2, 1)[..., None]
        return np.asarray(blocks.reshape(-1, shape.size, shape.depth))

    return read


def _decode_f8f6f4(size: int, depth: int, instruction: Instruction) -> Execute:
    """`cbsz` and `blgp` give the formats of A and B; `op_sel` and `op_sel_hi` pick the byte of each scale."""
    shape = _Shape(instruction.chip, size, depth)
    texts = instruction.expect(6) if "_scale_" in instruction.opcode else [*instruction.expect(4), "127", "127"]
    formats = instruction.number("cbsz"), instruction.number("blgp")
    low, high = instruction.numbers("op_sel", 3), instruction.numbers("op_sel_hi", 3)
    a, b = (
        _scaled_factor(instruction, shape, texts[1 + i], formats[i], texts[4 + i], low[i] + 2 * high[i]) for i in (0, 1)
    )
    return _accumulate(instruction, shape, "f32", a, ops.then(b, np.matrix_transpose))


def _define(family: str, result: str, size: int, depth: int, sources: str) -> None:
    opcode = f"v_{family}_{result}_{size}x{size}x{depth}_{sources}"
    decodes("matrix", opcode)(partial(_decode, result, size, depth, sources))


_FP8_PAIRS = ("fp8_fp8", "fp8_bf8", "bf8_fp8", "bf8_bf8")

for _sources in ("f16", "bf16", *_FP8_PAIRS):
    _define("wmma", "f32", 16, 16, _sources)
for _sources in ("f16", "bf16"):
    _define("wmma", _sources, 16, 16, _sources)
for _depth, _sources in ((16, "iu8"), (16, "iu4"), (32, "iu4")):
    _define("wmma", "i32", 16, _depth, _sources)

for _sources, _suffix in {"f16": "", "bf16": "_1k", "i8": ""}.items():
    _result = "i32" if _sources == "i8" else "f32"
    _names = f"v_mfma_{_result}_4x4x4_16b_{_sources} v_mfma_{_result}_4x4x4{_sources}{_suffix}"
    decodes("matrix", _names)(partial(_decode, _result, 4, 4, _sources))

# A 32 x 32 MFMA goes half as deep as its 16 x 16 sibling.
for _size in (16, 32):
    for _sources, _depths in {"f32": [4], "f16": [16, 32], "bf16": [16, 32], "i8": [32, 64]}.items():
        for _depth in _depths:
            _define("mfma", "i32" if _sources == "i8" else "f32", _size, _depth * 16 // _size, _sources)
    for _sources in _FP8_PAIRS:
        _define("mfma", "f32", _size, 512 // _size, _sources)
    # These are gfx90a's spellings.
    decodes("matrix", f"v_mfma_f32_{_size}x{_size}x{64 // _size}f32")(
        partial(_decode, "f32", _size, 64 // _size, "f32")
    )
    for _sources, _suffix in {"f16": "", "bf16": "_1k", "i8": ""}.items():
        _result, _depth = "i32" if _sources == "i8" else "f32", 256 // _size
        _name = f"v_mfma_{_result}_{_size}x{_size}x{_depth}{_sources}{_suffix}"
        decodes("matrix", _name)(partial(_decode, _result, _size, _depth, _sources))
    _name = f"f32_{_size}x{_size}x{2048 // _size}_f8f6f4"
    decodes("matrix", f"v_mfma_{_name} v_mfma_scale_{_name}")(partial(_decode_f8f6f4, _size, 2048 // _size))
