"""Vector integer arithmetic, bit manipulation and moves."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import Any

import numpy as np

from wavesmith.emulator.faults import Array
from wavesmith.emulator.isa import bits
from wavesmith.emulator.isa import operands as ops
from wavesmith.emulator.isa.instruction import Execute, Instruction, decodes
from wavesmith.emulator.isa.vector import VectorOp, define

_UNARY, _BINARY, _TERNARY = "u32 <- u32", "u32 <- u32 u32", "u32 <- u32 u32 u32"

define("v_mov_b32 v_accvgpr_read_b32 v_accvgpr_write_b32 v_accvgpr_mov_b32", _UNARY, lambda a: a)
define("v_mov_b64", "u64 <- u64", lambda a: a)
define("v_mov_b16", "u16 <- u16", lambda a: a)
define("v_cndmask_b32", "u32 <- u32 u32 mask", lambda a, b, mask: np.where(mask, b, a))
define("v_cndmask_b16", "u16 <- u16 u16 mask", lambda a, b, mask: np.where(mask, b, a))

# Addition and subtraction.
for _type in ("u32", "i32", "u16", "i16"):
    _signature = f"{_type} <- {_type} {_type}"
    _traits = {"saturates": True, "keeps_high": _type == "i16"}
    define(f"v_add_{_type} v_add_nc_{_type}", _signature, np.add, **_traits)
    define(f"v_sub_{_type} v_sub_nc_{_type}", _signature, np.subtract, **_traits)
define("v_subrev_u32 v_subrev_nc_u32", _BINARY, lambda a, b: b - a, saturates=True)
define("v_subrev_u16", "u16 <- u16 u16", lambda a, b: b - a, saturates=True)
define("v_add_co_u32", "u32 mask <- u32 u32", bits.add_with_carry)
define("v_sub_co_u32", "u32 mask <- u32 u32", bits.subtract_with_borrow)
define("v_subrev_co_u32", "u32 mask <- u32 u32", lambda a, b: bits.subtract_with_borrow(b, a))
define("v_addc_co_u32 v_add_co_ci_u32", "u32 mask <- u32 u32 mask", bits.add_with_carry)
define("v_subb_co_u32 v_sub_co_ci_u32", "u32 mask <- u32 u32 mask", bits.subtract_with_borrow)
define(
    "v_subbrev_co_u32 v_subrev_co_ci_u32",
    "u32 mask <- u32 u32 mask",
    lambda a, b, borrow: bits.subtract_with_borrow(b, a, borrow),
)
define("v_add3_u32", _TERNARY, lambda a, b, c: a + b + c)
define("v_xad_u32", _TERNARY, lambda a, b, c: (a ^ b) + c)
define("v_lshl_add_u32", "u32 <- u32 shift u32", lambda a, count, c: (a << count) + c)
define("v_add_lshl_u32", "u32 <- u32 u32 shift", lambda a, b, count: a + b << count)
define("v_lshl_add_u64", "u64 <- u64 u32 u64", lambda a, b, c: (a << (b & 7)) + c)
define("v_sad_u32", _TERNARY, lambda a, b, c: np.maximum(a, b) - np.minimum(a, b) + c)


def _sum_of_byte_differences(a: Array, b: Array, total: Array) -> Array:
    for shift in (0, 8, 16, 24):
        x, y = a >> shift & 0xFF, b >> shift & 0xFF
        total = total + (np.maximum(x, y) - np.minimum(x, y))
    return total


def _average_bytes(a: Array, b: Array, rounding: Array) -> Array:
    averages: Array = (a & b) + ((a ^ b) >> 1 & 0x7F7F7F7F) + ((a ^ b) & rounding & 0x01010101)
    return averages


define("v_sad_u8", _TERNARY, _sum_of_byte_differences, saturates=True)
define("v_lerp_u8", _TERNARY, _average_bytes)


# Multiplication.
def _signed_24(a: Array) -> Array:
    return ((a & 0xFFFFFF) ^ 0x800000) - 0x800000


def _mad_i64(a: Array, b: Array, c: Array) -> tuple[Array, Array]:
    """Multiplies and adds in 64 bits. The second result is bit 64 of the signed sum."""
    product = np.multiply(a, b, dtype=np.int64)
    total = product + c
    return total, np.where((product < 0) == (c < 0), c < 0, total < 0)


define("v_mul_lo_u32", _BINARY, np.multiply)
define("v_mul_lo_u16", "u16 <- u16 u16", np.multiply)
define("v_mul_hi_u32", _BINARY, bits.multiply_high)
define("v_mul_hi_i32", "i32 <- i32 i32", bits.multiply_high)
define("v_mul_u32_u24", _BINARY, lambda a, b: (a & 0xFFFFFF) * (b & 0xFFFFFF), saturates=True)
define("v_mul_i32_i24", "i32 <- i32 i32", lambda a, b: _signed_24(a) * _signed_24(b), saturates=True)
define("v_mul_hi_u32_u24", _BINARY, lambda a, b: bits.multiply_high(a & 0xFFFFFF, b & 0xFFFFFF))
define("v_mul_hi_i32_i24", "i32 <- i32 i32", lambda a, b: bits.multiply_high(_signed_24(a), _signed_24(b)))
define("v_mad_u32_u24", _TERNARY, lambda a, b, c: (a & 0xFFFFFF) * (b & 0xFFFFFF) + c, saturates=True)
define("v_mad_i32_i24", "i32 <- i32 i32 i32", lambda a, b, c: _signed_24(a) * _signed_24(b) + c, saturates=True)
for _sign in "ui":
    _half, _word = f"{_sign}16", f"{_sign}32"
    _signature = f"{_half} <- {_half} {_half} {_half}"
    define(f"v_mad_{_half}", _signature, lambda a, b, c: a * b + c, saturates=True, keeps_high=True)
    define(f"v_mad_legacy_{_half}", _signature, lambda a, b, c: a * b + c, saturates=True)
    define(f"v_mad_{_word}_{_half}", f"{_word} <- {_half} {_half} {_word}", lambda a, b, c: a * b + c, saturates=True)
define(
    "v_mad_u64_u32 v_mad_co_u64_u32",
    "u64 mask <- u32 u32 u64",
    lambda a, b, c: bits.add_with_carry(np.multiply(a, b, dtype=np.uint64), c),
)
define("v_mad_i64_i32 v_mad_co_i64_i32", "i64 mask <- i32 i32 i64", _mad_i64)

# Order.
for _type in ("u32", "i32", "u16", "i16"):
    define(f"v_min_{_type}", f"{_type} <- {_type} {_type}", np.minimum)
    define(f"v_max_{_type}", f"{_type} <- {_type} {_type}", np.maximum)
    for _name, _function in {
        "min3": lambda a, b, c: np.minimum(np.minimum(a, b), c),
        "max3": lambda a, b, c: np.maximum(np.maximum(a, b), c),
        "med3": lambda a, b, c: np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), c)),
        "minmax": lambda a, b, c: np.maximum(np.minimum(a, b), c),
        "maxmin": lambda a, b, c: np.minimum(np.maximum(a, b), c),
    }.items():
        define(f"v_{_name}_{_type}", f"{_type} <- {_type} {_type} {_type}", _function, keeps_high=True)

# Logic and shifts.
for _width in (16, 32):
    _type = f"u{_width}"
    define(f"v_not_b{_width}", f"{_type} <- {_type}", np.invert)
    define(f"v_and_b{_width}", f"{_type} <- {_type} {_type}", np.bitwise_and)
    define(f"v_or_b{_width}", f"{_type} <- {_type} {_type}", np.bitwise_or)
    define(f"v_xor_b{_width}", f"{_type} <- {_type} {_type}", np.bitwise_xor)
define("v_xnor_b32", _BINARY, lambda a, b: ~(a ^ b))
define("v_or3_b32", _TERNARY, lambda a, b, c: a | b | c)
define("v_xor3_b32", _TERNARY, lambda a, b, c: a ^ b ^ c)
define("v_and_or_b32", _TERNARY, lambda a, b, c: a & b | c)
define("v_lshl_or_b32", "u32 <- u32 shift u32", lambda a, count, c: a << count | c)
define("v_lshlrev_b32", "u32 <- shift u32", lambda count, a: a << count)
define("v_lshrrev_b32", "u32 <- shift u32", lambda count, a: a >> count)
define("v_ashrrev_i32", "i32 <- signed_shift i32", lambda count, a: a >> count)
define("v_lshlrev_b16", "u16 <- u16 u16", lambda count, a: a << (count & 15))
define("v_lshrrev_b16", "u16 <- u16 u16", lambda count, a: a >> (count & 15))
define("v_ashrrev_i16", "i16 <- i16 i16", lambda count, a: a >> (count & 15))
define("v_lshlrev_b64", "u64 <- u32 u64", lambda count, a: bits.shift_left(a, count))
define("v_lshrrev_b64", "u64 <- u32 u64", lambda count, a: bits.shift_right(a, count))
define("v_ashrrev_i64", "i64 <- u32 i64", lambda count, a: bits.shift_right(a, count))

# Bit fields.
_LOW_BITS = bits.ones(np.arange(32))
define("v_bfe_u32", "u32 <- u32 shift shift", lambda a, start, width: a >> start & _LOW_BITS[width])
define("v_bfe_i32", "i32 <- i32 u32 shift", bits.bit_field)
define("v_bfi_b32", _TERNARY, lambda mask, a, b: mask & a | ~mask & b)
define("v_bfm_b32", "u32 <- shift shift", lambda width, start: _LOW_BITS[width] << start)
define("v_bfrev_b32", _UNARY, bits.reverse)
define("v_bcnt_u32_b32", _BINARY, lambda a, b: np.bitwise_count(a) + b)
define("v_ffbh_u32 v_clz_i32_u32", _UNARY, bits.leading_zeros)
define("v_ffbl_b32 v_ctz_i32_b32", _UNARY, bits.trailing_zeros)
define("v_ffbh_i32 v_cls_i32", "i32 <- i32", bits.leading_signs)
# True16 code names the shift as half a register.
define("v_alignbit_b32", "u32 <- u32 u32 u16", lambda high, low, count: ops.join(low, high) >> (count & 31))
define("v_alignbyte_b32", "u32 <- u32 u32 u16", lambda high, low, count: ops.join(low, high) >> 8 * (count & 3))


@cache
def _byte_moves(selector: int) -> tuple[list[tuple[int, int, int]], int] | None:
    """Plans a constant selector as (source, left shift, mask) triples and constant bits; None if it spreads a sign."""
    masks: dict[tuple[int, int], int] = {}
    constant = 0
    for position, choice in enumerate(selector.to_bytes(4, "little")):
        if choice < 8:
            move = (choice // 4, 8 * (position - choice % 4))
            masks[move] = masks.get(move, 0) | 0xFF << 8 * position
        elif choice < 12:
            return None
        elif choice > 12:
            constant |= 0xFF << 8 * position
    return [(source, shift, mask) for (source, shift), mask in masks.items()], constant


def _permute_bytes(high: Array, low: Array, selector: Array) -> Any:
    first = int(selector.flat[0])
    result: Any
    if not np.count_nonzero(selector != first) and (plan := _byte_moves(first)):
        result = np.uint32(plan[1])
        for source, shift, mask in plan[0]:
            word = high if source else low
            result = result | (word << shift if shift >= 0 else word >> -shift) & mask
        return result
    if (high == high.flat[0]).all() and (low == low.flat[0]).all():
        halves = np.ascontiguousarray(selector).view(np.uint16)
        looked_up = _byte_table(int(high.flat[0]), int(low.flat[0])).take(halves, mode="wrap").view(np.uint32)
        return looked_up if selector.ndim else looked_up[0]
    return _select_bytes(high, low, selector)


@lru_cache(maxsize=64)
def _byte_table(high: int, low: int) -> Array:
    """Tabulates what each pair of selectors picks, where all lanes have the same sources, as for a codebook."""
    picked = _select_bytes(np.array([high], np.uint32), np.array([low], np.uint32), np.arange(256, dtype=np.uint32))
    single = picked.astype(np.uint8).astype(np.uint16)
    return np.asarray(single[:, None] << 8 | single).ravel()


def _select_bytes(high: Array, low: Array, selector: Array) -> Any:
    result: Any
    pool, result = ops.join(low, high), np.uint32(0)
    for shift in (0, 8, 16, 24):
        choice = selector >> shift & 0xFF
        byte = (pool >> 8 * choice).astype(np.uint32) & 0xFF
        if np.count_nonzero(choice > 7):
            sign = (pool >> 16 * (choice & 3) + 15).astype(np.uint32) & 1
            byte = np.where(choice < 8, byte, np.where(choice < 12, sign, choice > 12) * 0xFF)
        result = result | byte << shift
    return result


define("v_perm_b32", _TERNARY, _permute_bytes)


@decodes("valu", "v_bitop3_b32 v_bitop3_b16")
def _truth_table(instruction: Instruction) -> Execute:
    """Bit 4a + 2b + c of the table is the result for the source bits a, b and c."""
    table = instruction.number("bitop3")

    def of_c(entries: int, c: Array) -> Any:
        return ~c if entries == 1 else (np.uint32(0), None, c, np.uint32(0xFFFFFFFF))[entries]

    def choose(bit: Array, if_set: Array, if_clear: Array) -> Any:
        return if_clear ^ (bit & (if_set ^ if_clear))

    def function(a: Array, b: Array, c: Array) -> Any:
        rows = [of_c(table >> shift & 3, c) for shift in (0, 2, 4, 6)]
        return choose(a, choose(b, rows[3], rows[2]), choose(b, rows[1], rows[0]))

    type_ = f"u{instruction.opcode[-2:]}"
    return VectorOp(f"{type_} <- {type_} {type_} {type_}", function, keeps_high=True)(instruction)


@decodes("valu", "v_swap_b32 v_swap_b16")
def _swap(instruction: Instruction) -> Execute:
    texts = instruction.expect(2)
    type_ = ops.TYPES[f"u{instruction.opcode[-2:]}"]
    readers = [ops.read(instruction, text, type_) for text in texts]
    writers = [
        ops.write(instruction, text) if type_.width == 32 else ops.write_half(instruction, text, type_, high=False)
        for text in texts
    ]
    swap: ops.Function = lambda a, b: (b, a)  # noqa: E731
    return ops.compose(swap, readers, ops.write_each(writers))


def _shift_and_pack(low: int, high: int) -> ops.Function:
    def function(a: Array, b: Array, count: Array) -> Any:
        first, second = (np.clip(value >> (count & 31), low, high) & 0xFF for value in (a, b))
        return first | second << 8

    return function


define("v_ashr_pk_i8_i32", "u16 <- i32 i32 i32", _shift_and_pack(-128, 127), keeps_high=True)
define("v_ashr_pk_u8_i32", "u16 <- i32 i32 i32", _shift_and_pack(0, 255), keeps_high=True)
