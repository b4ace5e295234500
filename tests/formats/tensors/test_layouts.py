"""Formats of several tensors that the compiler has never seen, each against its layout written out in NumPy."""

import ml_dtypes
import numpy as np
import pytest

import wavesmith as ws
from tests import oracle
from tests.formats.tensors.checkpoints import check_matmul, checkpoint, linear_source, values_source, words

LAYOUTS = {}


def layout(items, strategy, n=44, k=256):
    """The function gives random tensors and their values. `strategy` must be able to unpack the format."""

    def register(make):
        LAYOUTS[make.__name__] = items, strategy, lambda: make(np.random.default_rng(0), n, k)

    return register


def unpacked(array, width):
    """Along the last axis, from a stream of bits that starts at the lowest."""
    bits = np.unpackbits(np.ascontiguousarray(array).view(np.uint8), axis=-1, bitorder="little")
    return np.packbits(bits.reshape(*array.shape[:-1], -1, width), axis=-1, bitorder="little")[..., 0].astype(np.int16)


def scales(rng, dtype, *shape):
    return ((1 + rng.random(shape)) / 64).astype(dtype)


def spread(array, rows, columns, n, k):
    return array.astype(np.float32).repeat(rows, axis=0).repeat(columns, axis=1)[:n, :k]


@layout("block 128; weight: e4m3[N, K]; scale: f32[N / 128, K / 128]; value(i) = scale * weight[i]", "embed", n=133)
def block_scales(rng, n, k):
    w = {"weight": rng.standard_normal((n, k)).astype(ml_dtypes.float8_e4m3fn), "scale": scales(rng, np.float32, 2, 2)}
    return w, spread(w["scale"], 128, 128, n, k) * w["weight"].astype(np.float32)


@layout("block 32; weight: i8[N, K]; scale: bf16[N, 1]; value(i) = scale * weight[i]", "mantissa", k=96)
def row_scales(rng, n, k):
    w = {"weight": rng.integers(-128, 128, (n, k), np.int8), "scale": scales(rng, ml_dtypes.bfloat16, n, 1)}
    return w, w["scale"].astype(np.float32) * w["weight"]


@layout("block 32; weight: i8[K, N]; scale: f16[N]; value(i) = scale * weight[i]", "mantissa", k=96)
def transposed_bytes(rng, n, k):
    w = {"weight": rng.integers(-128, 128, (k, n), np.int8), "scale": scales(rng, np.float16, n)}
    return w, (w["scale"].astype(np.float32) * w["weight"]).T


@layout(
    """block 32; codes: u8[N, K / 2]; scale: e4m3[N, K / 16]; overall: f32
    value(i) = overall * scale[i / 16] * e2m1(bits(codes[i / 2], 4 * (i % 2), 4))""",
    "byte_table",
    k=160,
)
def two_levels(rng, n, k):
    codes, scale = rng.integers(0, 256, (n, k // 2), np.uint8), scales(rng, ml_dtypes.float8_e4m3fn, n, k // 16)
    levels = unpacked(codes, 4).astype(np.uint8).view(ml_dtypes.float4_e2m1fn).astype(np.float32)
    overall = np.array(0.7, np.float32)
    return {"codes": codes, "scale": scale, "overall": overall}, overall * spread(scale, 1, 16, n, k) * levels


@layout(
    """block 32; blocks: u8[N, K / 32, 16]; scales: e8m0[N, K / 32]
    value(i) = scales * e2m1(bits(blocks[i / 2], 4 * (i % 2), 4))""",
    "byte_table",
    k=96,
)
def three_axes(rng, n, k):
    blocks, exponents = rng.integers(0, 256, (n, k // 32, 16), np.uint8), rng.integers(120, 126, (n, k // 32), np.uint8)
    levels = unpacked(blocks.reshape(n, -1), 4).astype(np.uint8).view(ml_dtypes.float4_e2m1fn).astype(np.float32)
    return {"blocks": blocks, "scales": exponents}, spread(2.0 ** (exponents - 127.0), 1, 32, n, k) * levels


@layout(
    """block 64; packed: u32[N, K / 8]; scale: f16[N, K / 64]; zero: u32[N / 8, K / 64]
    value(i) = scale * (bits(packed[i / 8], 4 * (i % 8), 4) - bits(zero, 4 * (row % 8), 4))""",
    "mantissa",
)
def rows_first(rng, n, k):
    w = {"packed": words(rng, n, k // 8), "scale": scales(rng, np.float16, n, k // 64), "zero": words(rng, 6, k // 64)}
    zeros = spread(unpacked(w["zero"].T, 4).T, 1, 64, n, k)
    return w, spread(w["scale"], 1, 64, n, k) * (unpacked(w["packed"], 4) - zeros)


@layout(
    """block 32; qweight: u32[K / 8, N]; qzeros: u32[K / 128, N / 8]; scales: f16[K / 128, N]
    value(i) = scales * (bits(qweight[i / 8], 4 * (i % 8), 4) - bits(qzeros + 0x11111111, 4 * (row % 8), 4))""",
    "mantissa",
    k=320,
)
def short_last_group(rng, n, k):
    w = checkpoint("gptq_int4", n, k)
    return w, oracle.decode_tensors(w, "gptq_int4")


@layout(
    """block 32; qweight: u32[K * 3 / 32, N]; qzeros: u32[K / 32, N * 3 / 32]; scales: f16[K / 32, N]
    let weight_bit(p) = bits(qweight[p / 32], p % 32, 1)
    let zero_bit(p) = bits(qzeros[p / 32], p % 32, 1)
    let at = 3 * (row % 32)
    let zero = zero_bit(at) + 2 * zero_bit(at + 1) + 4 * zero_bit(at + 2)
    value(i) = scales * (weight_bit(3 * i) + 2 * weight_bit(3 * i + 1) + 4 * weight_bit(3 * i + 2) - zero)""",
    "mantissa",
    n=64,
    k=64,
)
def three_bits(rng, n, k):
    w = {"qweight": words(rng, 6, n), "qzeros": words(rng, 2, 6), "scales": scales(rng, np.float16, 2, n)}
    zeros = spread(unpacked(w["qzeros"], 3).T, 1, 32, n, k)
    return w, spread(w["scales"].T, 1, 32, n, k) * (unpacked(w["qweight"].T, 3) - zeros)


@layout(
    "block 64; left: i8[N, K / 2]; right: i8[N, K / 2]; value(i) = i < 32 ? left[i] : right[i - 32]",
    "mantissa",
)
def two_code_tensors(rng, n, k):
    left, right = rng.integers(-128, 128, (2, n, k // 2), np.int8)
    values = np.stack([left.reshape(n, -1, 32), right.reshape(n, -1, 32)], axis=2).reshape(n, k)
    return {"left": left, "right": right}, values.astype(np.float32)


@layout("block 2; codes: u8[N, K / 2]; levels: f16[N, 16]; value(i) = levels[bits(codes, 4 * i, 4)]", "general", k=50)
def row_codebooks(rng, n, k):
    w = {"codes": rng.integers(0, 256, (n, k // 2), np.uint8), "levels": scales(rng, np.float16, n, 16)}
    return w, np.take_along_axis(w["levels"], unpacked(w["codes"], 4), axis=1).astype(np.float32)


@layout(
    """block 32; codes: i8[N, K]; scale: f16[K / 32, N / 3]; signs: u8[K / 32, N / 8]
    value(i) = scale * (1 - 2 * bits(signs, row / 2 % 4, 1)) * codes[(i + 4 * (row % 2)) % 32]""",
    "mantissa",
    k=64,
)
def rotated_rows(rng, n, k):
    codes, signs = rng.integers(-128, 128, (n, k), np.int8), rng.integers(0, 16, (2, 6), np.uint8)
    w = {"codes": codes, "scale": scales(rng, np.float16, 2, 15), "signs": signs}
    is_negative = unpacked(signs, 1).reshape(2, 6, 8)[..., :4].reshape(2, -1)
    factors = spread(w["scale"].T, 3, 32, n, k) * spread(1 - 2 * is_negative.T, 2, 32, n, k)
    levels = codes.reshape(n, -1, 32).copy()
    levels[1::2] = np.roll(levels[1::2], -4, axis=2)
    return w, factors * levels.reshape(n, k)


def declared(name):
    return f"format {name} {{ {LAYOUTS[name][0]} }}\n"


@pytest.mark.parametrize("name", LAYOUTS)
def test_values_are_exact(name):
    w, expected = LAYOUTS[name][2]()
    module = ws.compile(declared(name) + values_source(name), "gfx942", device="emulator")
    np.testing.assert_array_equal(ws.dequantize(w, module.formats[name]), expected)
    np.testing.assert_array_equal(module.values(w), expected)


@pytest.mark.sweep
@pytest.mark.parametrize("name", LAYOUTS)
@pytest.mark.parametrize(
    ("target", "m", "pins"), [("gfx1201", 1, "waves = 1, lanes_per_row = 8, tile_n = 16"), ("gfx950", 19, "")]
)
def test_matmul_in_both_regimes(name, target, m, pins):
    _, strategy, make = LAYOUTS[name]
    source = declared(name) + linear_source(name, "f16") + f"schedule linear {{ unpack = {strategy}, {pins} }}"
    check_matmul(source, target, "f16", m, *make())
