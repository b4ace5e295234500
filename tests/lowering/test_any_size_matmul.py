"""`specialise = false` keeps a matmul's N and K as arguments of its code."""

import gguf
import numpy as np
import pytest

import wavesmith as ws
from tests.lowering.layers.test_axes import close, open_dims
from tests.lowering.layers.toolkit import kernel, normal


def test_one_code_serves_blocks_of_every_shape():
    source = """kernel k(x: f32[M, K], w: q5_0[N, K], bias: f32[N]) -> f32[M, N] {
      return matmul(x, w, specialise = false) + bias
    }"""
    k, symbols = kernel(source), set()
    for tokens, rows, length in [(1, 1, 32), (3, 67, 96)]:
        x, bias = normal(tokens, length), normal(rows, seed=1)
        w = gguf.quantize(normal(rows, length, seed=2), gguf.GGMLQuantizationType.Q5_0)
        close(k(x, w, bias), np.float64(x) @ gguf.dequantize(w, gguf.GGMLQuantizationType.Q5_0).T + bias, 1e-5)
        symbols.update(each.launch.symbol for each in k.last_launches)
    assert (len(symbols), sorted(open_dims(source))) == (1, ["K", "M", "N"])


def test_batches_of_floats_broadcast():
    k = kernel("""kernel k(x: f32[B, 1, M, K], w: f16[H, N, K]) -> f32[B, H, M, N] {
      return matmul(x, w, specialise = false)
    }""")
    x, w = normal(2, 1, 3, 7), normal(4, 5, 7, dtype=np.float16, seed=1)
    close(k(x, w), np.float64(x) @ np.float64(w).swapaxes(1, 2), 1e-5)


def test_quantized_activations_are_refused():
    with pytest.raises(ws.CompileError, match="specialise = false takes x of floats"):
        kernel("kernel k(x: q8_1[M, K], w: q4_0[N, K]) -> f32[M, N] { return matmul(x, w, specialise = false) }")
