"""Matmuls of 8-bit codes by codes, whose scales reach over a group of 128, a row or a tensor."""

import re

import ml_dtypes
import numpy as np
import pytest

import wavesmith as ws
from benchmarks.harness.eight_bit import QuantizedMatmul
from benchmarks.harness.simulation import ours
from tests.lowering.toolkit import error, random_weights, spills

DTYPES = {"e4m3": ml_dtypes.float8_e4m3fn, "e4m3fnuz": ml_dtypes.float8_e4m3fnuz, "e5m2": ml_dtypes.float8_e5m2}


class Side:
    """A format, with random tensors of it and their values. An extent of 0 is the whole dimension."""

    def __init__(self, code, rows=1, group=0, scale="f32"):
        self.code, self.rows, self.group, self.scale = code, rows, group, scale
        sizes = f"rows = {rows or 'N'}, group = {group or 'K'}, scale = {scale}, step = 32"
        self.type = f"int8({sizes})" if code == "i8" else f"fp8({sizes}, code = {code})"

    def draw(self, *shape, seed=0):
        rng, (*leading, n, k) = np.random.default_rng(seed), shape
        codes = np.clip(30 * rng.standard_normal(shape), -128, 127).astype(DTYPES.get(self.code, np.int8))
        rows, group = self.rows or n, self.group or k
        scales = rng.uniform(0.01, 0.1, (*leading, -(-n // rows), -(-k // group)))
        scales = scales.astype({"f32": np.float32, "f16": np.float16, "e8m0": ml_dtypes.float8_e8m0fnu}[self.scale])
        spread = scales.astype(np.float64).repeat(rows, -2).repeat(group, -1)[..., :n, :k]
        return {"weight": codes, "weight_scale": scales}, codes.astype(np.float64) * spread


TOKEN, GROUP, BLOCK, TENSOR = Side("e4m3"), Side("e4m3", 1, 128), Side("e4m3", 128, 128), Side("e4m3", 0)
INT8, MX = Side("i8"), Side("e4m3", 1, 32, "e8m0")


def kernel(chip, x, w, schedule="", backend="llvm"):
    source = f"kernel f(x: {x}[M, K], w: {w}[N, K]) -> f32[M, N] {{ return matmul(x, w) }} schedule f {{ {schedule} }}"
    return ws.compile(source, chip, device="emulator", backend=backend).f


def opcodes(compiled, launch=0):
    return compiled.last_launches[launch].counts.by_opcode


LARGEST = "tile_m = 256, tile_n = 256, tile_k = 128"
CASES = [
    ("gfx942", TOKEN, TOKEN, 70, "", "v_mfma_f32_32x32x16_fp8_fp8"),
    ("gfx942", GROUP, BLOCK, 270, LARGEST, "v_mfma_f32_32x32x16_fp8_fp8"),
    ("gfx942", GROUP, GROUP, 3, "splits = 2", "v_mfma_f32_16x16x32_fp8_fp8"),
    ("gfx942", Side("e4m3fnuz", 1, 256), TOKEN, 40, "main_loop = plain, tile_m = 16", "v_mfma_f32_16x16x32_fp8_fp8"),
    ("gfx950", GROUP, BLOCK, 70, "matrix = e4m3_16x16x128", "v_mfma_f32_16x16x128_f8f6f4"),
    ("gfx950", TENSOR, TENSOR, 130, "streamed = true", "v_mfma_f32_32x32x64_f8f6f4"),
    ("gfx950", Side("e5m2"), Side("e5m2", 1, 128, "f16"), 17, "matrix = e5m2_32x32x64", "v_mfma_f32_32x32x64_f8f6f4"),
    ("gfx950", Side("i8", 1, 128, "f16"), Side("i8", 64, 128), 1, "waves_along_k = 2", "v_mfma_i32_16x16x32_i8"),
    ("gfx90a", INT8, INT8, 5, "", "v_mfma_i32_16x16x16i8"),
    ("gfx1201", GROUP, BLOCK, 70, "", "v_wmma_f32_16x16x16_fp8_fp8"),
    ("gfx1151", INT8, INT8, 70, "", "v_wmma_i32_16x16x16_iu8"),
    ("gfx1151", Side("i8", 1, 128), INT8, 20, "", "v_wmma_i32_16x16x16_iu8"),
]


@pytest.mark.parametrize(("chip", "of_x", "of_w", "m", "schedule", "instruction"), CASES)
def test_one_launch_multiplies_the_codes_exactly(chip, of_x, of_w, m, schedule, instruction):
    (x, x_values), (w, w_values) = of_x.draw(m, 416), of_w.draw(137, 416, seed=1)
    compiled = kernel(chip, of_x.type, of_w.type, schedule)
    assert error(compiled(x, w), x_values @ w_values.T) < 1e-6
    assert instruction in opcodes(compiled)


def test_the_largest_tile_fits_its_registers_and_hip_gives_the_same_bits():
    (x, x_values), (w, w_values) = GROUP.draw(130, 1024), BLOCK.draw(260, 1024, seed=1)
    compiled = kernel("gfx950", GROUP.type, BLOCK.type, LARGEST)
    y = compiled(x, w)
    assert error(y, x_values @ w_values.T) < 1e-6
    assert spills(compiled) == 0
    assert np.array_equal(kernel("gfx950", GROUP.type, BLOCK.type, LARGEST, "hip")(x, w), y)


def test_every_ocp_code_keeps_its_value_on_an_fnuz_chip():
    """To that instruction -0 is NaN, and NaN is 240. A format with no scale takes no multiplication but the unit's."""
    codes = np.zeros((256, 32), np.uint8)
    codes[:, 5] = np.arange(256)
    values = codes.view(DTYPES["e4m3"]).astype(np.float64)
    compiled = kernel("gfx942", "f8_e4m3", "f8_e4m3")
    np.testing.assert_array_equal(compiled(codes, codes), values @ values.T)
    assert len(compiled.last_launches) == 1


def test_a_format_with_no_scale_pays_for_none():
    """Finding a tile takes a few float operations. A scale would take one for each of a wave's 64 results."""
    compiled, codes = (
        kernel("gfx950", "f8_e4m3", "f8_e4m3", "tile_m = 64, tile_n = 128"),
        np.full((64, 256), 0x38, np.uint8),
    )
    assert (compiled(codes, codes) == 256).all()
    scaling = sum(count for name, count in opcodes(compiled).items() if re.search("_(mul|fmac?)_f32", name))
    assert scaling < len(codes) ** 2 / 64


@pytest.mark.parametrize(("chip", "m"), [("gfx942", 1), ("gfx950", 40)])
def test_a_layer_of_experts_quantizes_between_its_matmuls(chip, m):
    source = f"""kernel f(x: {GROUP.type}[M, K], gate: {BLOCK.type}[E, F, K], up: {BLOCK.type}[E, F, K],
                          down: {TOKEN.type}[E, N, F], ids: i32[M, 2]) -> (f32[M, 2, F], f32[M, 2, N]) {{
      h = grouped_matmul(x, gate, ids) * grouped_matmul(x, up, ids)
      return h, grouped_matmul(quantize(h, fp8), down, ids)
    }}"""
    (x, values), ids = GROUP.draw(m, 256), np.random.default_rng(0).integers(-1, 3, (m, 2)).astype(np.int32)
    drawn = BLOCK.draw(3, 256, 256, seed=1), BLOCK.draw(3, 256, 256, seed=2), TOKEN.draw(3, 37, 256)
    h, y = ws.compile(source, chip, device="emulator").f(x, *(tensors for tensors, _ in drawn), ids)
    gate, up, down = (each[ids] * (ids >= 0)[..., None, None] for _, each in drawn)
    assert error(h, np.einsum("mk,mtfk->mtf", values, gate) * np.einsum("mk,mtfk->mtf", values, up)) < 1e-6
    scales = np.abs(h).max(axis=-1, keepdims=True) / np.float32(448)
    rounded = (h / np.where(scales, scales, 1)).astype(DTYPES["e4m3"]).astype(np.float64) * scales
    assert error(y, np.einsum("mtf,mtnf->mtn", rounded, down)) < 1e-6


@pytest.mark.parametrize(("chip", "of_w"), [("gfx1201", TOKEN), ("gfx1151", Side("i8", 0))])
def test_a_rows_scale_is_not_rounded_to_f16_against_f16_activations(chip, of_w):
    """These scales are deep among the subnormals of f16."""
    (w, values), x = of_w.draw(37, 416), np.random.default_rng(1).standard_normal((20, 416)).astype(np.float16)
    w["weight_scale"] *= np.float32(2**-18)
    assert error(kernel(chip, "f16", of_w.type)(x, w), x.astype(np.float64) @ values.T * 2**-18) < 1e-6


def test_four_bit_weights_meet_int8_on_its_instruction():
    (x, values), (w, w_values) = INT8.draw(20, 384), random_weights("q2_0_g128", 37, 384)
    compiled = kernel("gfx1201", INT8.type, "q2_0_g128")
    assert error(compiled(x, w), values @ w_values.T) < 1e-6
    assert "v_wmma_i32_16x16x16_iu8" in opcodes(compiled)


@pytest.mark.parametrize(("m", "bound"), [(2, 1e-6), (20, 4e-3)])
def test_a_chip_with_no_fp8_decodes_the_activations_first(m, bound):
    source = f"kernel f(x: {GROUP.type}[2, S, K], w: {BLOCK.type}[N, K]) -> f32[2, S, N] {{ return matmul(x, w) }}"
    (x, x_values), (w, w_values) = GROUP.draw(2, m, 256), BLOCK.draw(37, 256)
    compiled = ws.compile(source, "gfx1151", device="emulator").f
    assert error(compiled(x, w), x_values @ w_values.T) < bound
    assert ("v_wmma_f32_16x16x16_bf16" in compiled.last_launches[-1].counts.by_opcode) == (m > 8)


@pytest.mark.parametrize(
    ("m", "k", "schedule"),
    [(70, 640, ""), (33, 640, "waves_along_k = 4"), (40, 384, "main_loop = plain"), (70, 416, "")],
)
def test_mxfp8_takes_the_scaled_instruction(m, k, schedule):
    """Where a row's scales are not whole words, a launch stages the activations."""
    (x, x_values), (w, w_values) = MX.draw(m, k), MX.draw(37, k, seed=1)
    compiled = kernel("gfx950", "mxfp8", "mxfp8", schedule)
    assert error(compiled(x, w), x_values @ w_values.T) < 1e-6
    assert "v_mfma_scale_f32_32x32x64_f8f6f4" in opcodes(compiled, bool(k % 128))


@pytest.mark.parametrize("size", ["16x16x128", "32x32x64"])
def test_packed_mxfp4_takes_it_in_place(size):
    def draw(n, rng):
        codes, scales = rng.integers(16, size=(n, 640), dtype=np.uint8), rng.integers(120, 130, (n, 20), np.uint8)
        values = codes.view(ml_dtypes.float4_e2m1fn).astype(np.float64) * np.exp2(scales - 127.0).repeat(32, 1)
        return {"blocks": codes[:, ::2] | codes[:, 1::2] << 4, "scales": scales}, values

    (x, x_values), (w, w_values) = draw(50, np.random.default_rng(0)), draw(37, np.random.default_rng(1))
    compiled = kernel("gfx950", "packed_mxfp4", "packed_mxfp4", f"matrix = e2m1_{size}")
    assert error(compiled(x, w), x_values @ w_values.T) < 1e-6
    assert f"v_mfma_scale_f32_{size}_f8f6f4" in opcodes(compiled)


@pytest.mark.sweep
@pytest.mark.parametrize("chip", ["gfx942", "gfx950"])
def test_eight_bits_take_at_most_seven_tenths_of_the_cycles_of_bf16(chip):
    bf16, block = (ours(chip, QuantizedMatmul(kind, 4096, 8192, 8192)).cycles for kind in ("bf16", "block-fp8"))
    assert block <= 0.7 * bf16
