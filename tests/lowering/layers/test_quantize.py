"""quantize to formats of several tensors, with scales that blocks share, and to large blocks that lanes share."""

import ml_dtypes
import numpy as np
import pytest

import wavesmith as ws
from tests.lowering.layers.toolkit import has_launches, in_both_wave_sizes, kernel, normal


def eight_bit(scale_shape, block=128, codes="[N, K]"):
    return f"""format eight {{
      block {block}
      codes: e4m3{codes}
      scale: f32{scale_shape}
      value(i) = scale * codes[i]
      encode {{
        scale = max(abs(x[j]) for j < {block}) / 448
        codes[j] = scale == 0 ? 0 : max(-448, min(448, x[j] / scale))
      }}
    }}"""


def by_tiles(x, rows, columns):
    """Quantizes each tile of a matrix by its own peak."""
    tiles = x.reshape(len(x) // rows, rows, -1, columns)
    scale = np.abs(tiles).max(axis=(1, 3), keepdims=True) / np.float32(448)
    return (tiles / scale).astype(ml_dtypes.float8_e4m3fn).reshape(x.shape), scale[:, 0, :, 0]


def uneven(*shape):
    return normal(*shape) * np.float32(np.random.default_rng(1).lognormal(size=(*shape[:-1], shape[-1] // 8))).repeat(
        8, -1
    )


@pytest.mark.parametrize(
    ("scale_shape", "block", "tile", "launches", "target"),
    [
        ("[N, 1]", 128, (1, 384), 1, "gfx942"),
        ("[N, 1]", 16, (1, 384), 1, "gfx1201"),
        ("[N, K / 128]", 128, (1, 128), 1, "gfx1201"),
        ("[N, K / 128]", 32, (1, 128), 1, "gfx950"),
        ("[N, K / 192]", 64, (1, 192), 1, "gfx1151"),
        ("[N / 2, K / 128]", 128, (2, 128), 3, "gfx942"),
        ("", 128, (6, 384), 3, "gfx1201"),
    ],
)
def test_a_scale_serves_its_whole_extent(scale_shape, block, tile, launches, target):
    source = eight_bit(scale_shape, block) + "kernel k(x: f32[M, K]) -> eight[M, K] { return x }"
    x, module = uneven(6, 384), ws.compile(source, target, device="emulator")
    codes, scale = by_tiles(x, *tile)
    for stored in (module.k(x), ws.quantize(x, module.formats["eight"])):
        np.testing.assert_array_equal(stored["scale"].reshape(scale.shape), scale)
        np.testing.assert_array_equal(stored["codes"], codes.view(np.uint8))
    assert len(module.k.last_launches) == launches


@in_both_wave_sizes
def test_a_norm_and_a_scale_for_each_token_are_one_launch(place):
    source = """kernel k(x: f32[B, S, K], residual: f32[B, S, K], weight: f32[K]) -> (f32[B, S, K], eight[B, S, K]) {
      normed = rms_norm(x + residual, weight, 1e-6)
      return normed, quantize(normed, eight)
    }"""
    k, x = kernel(eight_bit("[N, 1]") + source, place), uneven(2, 3, 4224)
    x[1, 1, 4000] = np.inf
    normed, stored = k(x, normal(*x.shape), normal(4224))
    good = np.arange(6) != 4
    codes, scale = by_tiles(normed.reshape(6, -1)[good], 1, 4224)
    np.testing.assert_array_equal(stored["scale"].reshape(6, 1)[good], scale)
    np.testing.assert_array_equal(stored["codes"].reshape(6, -1)[good], codes.view(np.uint8))
    assert np.isnan(stored["scale"][1, 1]) and has_launches(k, 1)


def test_several_tensors_pass_through_scratch_and_one_nan_spoils_what_shares_its_scale():
    source = "kernel k(x: f32[M, K]) -> f32[M, K] { return dequantize(quantize(x, eight)) }"
    x = uneven(5, 256)
    codes, scale = by_tiles(x, 1, 128)
    exact = np.float32(codes) * scale.repeat(128, 1)
    x[3, 130], exact[3, 128:] = np.nan, np.nan
    for device in ("emulator", "reference"):
        module = ws.compile(eight_bit("[K / 128, N]", 32, "[K, N]") + source, "gfx942", device=device)
        np.testing.assert_array_equal(module.k(x), exact)


@pytest.mark.parametrize(
    ("format", "target", "backend"),
    [
        ("q4_k", "gfx942", "llvm"),
        ("q6_k", "gfx1201", "hip"),
        ("tq2_0", "gfx1151", "llvm"),
        ("iq4_xs", "gfx950", "llvm"),
    ],
)
def test_lanes_share_a_block_of_256(format, target, backend):
    source = f"kernel k(x: f32[M, K]) -> {format}[M, K] {{ return x }}"
    x = uneven(3, 768)
    x[1, 300], x[2, :256] = np.inf, 0
    k = ws.compile(source, target, device="emulator", backend=backend).k
    np.testing.assert_array_equal(k(x), ws.compile(source, target, device="reference").k(x))
    (launch,) = k.last_launches
    assert launch.resources.spills == 0 and launch.resources.vgprs <= 128


def test_large_blocks_follow_a_norm_into_a_cache_and_a_matmul():
    source = """format q8_256 {
      block 256
      d: f32
      qs: i8[256]
      value(i) = d * qs[i]
      encode { d = extreme(x[j] for j < 256) / -127;  qs[j] = d == 0 ? 0 : int(rint(x[j] / d)) }
    }
    kernel k(x: f32[M, K], w: q8_0[N, K], cache: q8_256[T, K], slots: i32[M]) -> f32[M, N] {
      store(cache, slots, x)
      return matmul(quantize(rms_norm(x, 1, 1e-6), q8_256), w)
    }"""
    x, w, cache = uneven(3, 2304), ws.quantize(normal(5, 2304), "q8_0"), np.zeros((4, 9 * 260), np.uint8)
    x[0, 9], x[0, 200] = -99, 99
    module = ws.compile(source, "gfx1201", device="emulator")
    y = module.k(x, w, cache, np.int32([3, -1, 0]))
    np.testing.assert_array_equal(cache[[3, 0]], ws.quantize(x[::2], module.formats["q8_256"]))
    assert not cache[1:3].any()
    normed = ws.quantize(x / np.sqrt(np.mean(x * x, -1, keepdims=True) + 1e-6), module.formats["q8_256"])
    exact = ws.dequantize(normed, module.formats["q8_256"]) @ ws.dequantize(w, "q8_0").T
    assert np.linalg.norm(y - exact) < 1e-3 * np.linalg.norm(exact)


def test_packed_codes_of_several_tensors():
    source = """format packed {
      block 128
      codes: u8[N, K / 2]
      scale: f16[K / 128, N]
      value(i) = scale * (bits(codes[i / 2], 4 * (i % 2), 4) - 8)
      encode {
        scale = max(abs(x[j]) for j < 128) / 7
        let code(j) = int(rint(x[j] / scale)) + 8
        codes[j] = code(2 * j) | code(2 * j + 1) << 4
      }
    }
    kernel k(x: f32[M, K]) -> packed[M, K] { return x }"""
    x = uneven(3, 384)
    stored = kernel(source)(x)
    scale = np.float16(np.abs(x).reshape(3, 3, 128).max(-1) / np.float32(7))
    codes = np.uint8(np.rint(x / np.float32(scale).repeat(128, 1)) + 8)
    np.testing.assert_array_equal(stored["scale"], scale.T)
    np.testing.assert_array_equal(stored["codes"], codes[:, ::2] | codes[:, 1::2] << 4)


@pytest.mark.parametrize(
    ("scale_shape", "shape", "message"),
    [
        ("[N, K / 128]", "4, 192", "only whole groups of the 128 elements that share a 'scale'"),
        ("[N / 8, K / 32]", "12, 64", "only whole groups of the 8 rows that share a 'scale'"),
        ("[N, K / 2048]", "4, 4096", "an entry of 'scale' serves over 1,024 elements"),
    ],
)
def test_refusals(scale_shape, shape, message):
    with pytest.raises(ws.CompileError, match=message):
        ws.compile(eight_bit(scale_shape, 32) + f"kernel k(x: f32[{shape}]) -> eight[{shape}] {{ return x }}", "gfx942")
