"""`specialise = false` keeps a matmul's N and K as arguments of its code."""

import gguf
import numpy as np
import pytest

import wavesmith as ws
from benchmarks.simulated_any_size import simulated
from tests.lowering.layers.test_axes import close, open_dims
from tests.lowering.layers.toolkit import PLACES, kernel, normal


def test_one_code_serves_blocks_of_every_shape():
    source = """kernel k(x: f32[M, K], w: q5_0[N, K], bias: f32[N]) -> f32[M, N] {
      return matmul(x, w, specialise = false) + bias
    }"""
    k, symbols = kernel(source), set()
    for tokens, rows, length in [(1, 1, 32), (3, 67, 96), (11, 5, 320), (1, 3, 4480)]:
        x, bias = normal(tokens, length), normal(rows, seed=1)
        w = gguf.quantize(normal(rows, length, seed=2), gguf.GGMLQuantizationType.Q5_0)
        close(k(x, w, bias), np.float64(x) @ gguf.dequantize(w, gguf.GGMLQuantizationType.Q5_0).T + bias, 1e-5)
        symbols.update(each.launch.symbol for each in k.last_launches)
    assert (len(symbols), sorted(open_dims(source))) == (1, ["K", "M", "N"])


def test_batches_of_floats_broadcast():
    k = kernel("""kernel k(x: f32[B, 1, M, K], w: f16[H, N, K]) -> f32[B, H, M, N] {
      return matmul(x, w, specialise = false)
    }""")
    for length in (7, 211):
        x, w = normal(2, 1, 5, length), normal(2, 5, length, dtype=np.float16, seed=1)
        close(k(x, w), np.float64(x) @ np.float64(w).swapaxes(1, 2), 1e-5)


def test_indices_that_fall_jump_or_leave_their_field_are_followed():
    source = """format odd {
      block 48
      d: f32[3]
      qs: u8[48]
      value(i) = d[i / 16] * (qs[47 - i] + bits(qs[i * 5 % 48], i / 16, 3) + (i < 16 ? 1 : bits(qs[i - 16], i / 16, 4)))
    }
    kernel k(x: f32[B, S, K], w: odd[N, K]) -> f32[B, S, N] { return matmul(x, w, specialise = false) }"""
    d, qs, i = normal(3, 2, 3), np.random.default_rng(0).integers(256, size=(3, 2, 48)), np.arange(48)
    codes = qs[..., ::-1] + (qs[..., i * 5 % 48] >> i // 16 & 7) + np.where(i < 16, 1, qs[..., i - 16] >> i // 16 & 15)
    w, x = np.concatenate([d.view(np.uint8), qs.astype(np.uint8)], -1).reshape(3, -1), normal(2, 3, 96)
    close(kernel(source, PLACES[2])(x, w), np.float64(x) @ (d[..., i // 16] * codes).reshape(3, -1).T, 1e-5)


@pytest.mark.sweep
def test_few_results_of_a_long_k_take_under_twice_the_specialised_time():
    sizes = {"M": 1, "N": 16, "K": 14336}
    ours, special = (simulated("gfx1201", "q4_0", sizes, is_specialised=each).cycles for each in (False, True))
    assert ours < 2 * special


def test_quantized_activations_are_refused():
    with pytest.raises(ws.CompileError, match="specialise = false takes x of floats"):
        kernel("kernel k(x: q8_1[M, K], w: q4_0[N, K]) -> f32[M, N] { return matmul(x, w, specialise = false) }")
