"""Whole kernels: epilogues, broadcasting, several results, and the feed-forward example on real weights."""

import gguf
import ml_dtypes
import numpy as np
import pytest

import wavesmith as ws
from tests import oracle
from tests.lowering.toolkit import CHIPS, ROOT, error, random_activations, random_weights, spills
from tests.real_weights import real_tensors


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def emulated(source, chip="gfx1201", backend="llvm"):
    return ws.compile(source, chip, device="emulator", backend=backend).k


@pytest.mark.parametrize("chip", CHIPS)
def test_feed_forward_on_real_weights(chip):
    tensors = [real_tensors()[f"blk.3.ffn_{name}.weight"] for name in ("gate", "up", "down")]
    gate, up, down = (gguf.dequantize(tensor.data, tensor.tensor_type).astype(np.float64) for tensor in tensors)
    ffn = ws.load(ROOT / "examples" / "ffn.ws", chip, device="emulator").ffn
    for m in (1, 64):
        x = random_activations("f16", m, 576)
        h = x @ gate.T * sigmoid(x @ gate.T) * (x @ up.T)
        assert error(ffn(x, *(tensor.data for tensor in tensors)), h @ down.T) < 2e-3
        assert (len(ffn.last_launches), spills(ffn)) == (2, 0)


@pytest.mark.parametrize("backend", ["llvm", "hip"])
@pytest.mark.parametrize("chip", ["gfx1151", "gfx950"])
def test_functions(chip, backend):
    expected = {
        "silu(x)": lambda x: x * sigmoid(x),
        "gelu(x)": lambda x: x * sigmoid(np.sqrt(8 / np.pi) * (x + 0.044715 * x**3)),
        "relu(x)": lambda x: np.maximum(x, 0),
        "exp(x)": np.exp,
        "tanh(x)": np.tanh,
        "sigmoid(x)": sigmoid,
        "-x / 3 - 1.5 * x": lambda x: -x / 3 - 1.5 * x,
        "f16(x)": lambda x: x.astype(np.float16),
        "bf16(x)": lambda x: x.astype(ml_dtypes.bfloat16),
    }
    results = ", ".join(["f32[M, 13]"] * len(expected))
    kernel = emulated(f"kernel k(x: f32[M, 13]) -> ({results}) {{ return {', '.join(expected)} }}", chip, backend)
    x = np.float32([[-1], [1]]) * np.float32([0, 1e-20, 1e-4, 0.01, 0.29, 0.31, 0.7, 1, 2.5, 4, 7, 7.5, np.nan])
    for (text, function), y in zip(expected.items(), kernel(x), strict=True):
        np.testing.assert_allclose(y, function(x.astype(np.float64)).astype(np.float64), rtol=1e-5, err_msg=text)


@pytest.mark.parametrize("chip", ["gfx1201", "gfx942"])
@pytest.mark.parametrize("n", [24, 23])
def test_an_epilogue_broadcasts_over_strided_batches(n, chip):
    kernel = emulated(
        """kernel k(x: f16[B, S, K], w: q8_0[N, K], bias: bf16[N], gain: f32[B, 1, 1], residual: f16[S, N])
             -> (f32[B, S, N], f16[B, S, N]) {
          y = matmul(x, w) + bias
          return y, y * gain + residual
        }""",
        chip,
    )
    (w, values), bias = random_weights("q8_0", n, 64), random_activations("bf16", n)
    for batch, length in ((1, 1), (2, 3), (3, 7)):
        x = random_activations("f16", length, batch, 128).transpose(1, 0, 2)[..., :64]
        gain, residual = random_activations("f32", batch, 1, 1), random_activations("f16", length, n)
        first, second = kernel(x, w, bias, gain, residual)
        expected = x @ values.T + bias.astype(np.float64)
        assert error(first, expected) < 2e-3
        assert error(second, expected * gain + residual) < 2e-3
        assert len(kernel.last_launches) == 1


@pytest.mark.parametrize("name", ["q8_1", "q8_0", "q4_0", "q4_1", "q6_k"])
def test_activations_that_arrive_quantized(name):
    source = f"kernel k(x: {name}[M, K], w: q1_0[N, K]) -> f32[M, N] {{ return matmul(x, w) }}"
    kernel = emulated(source + "schedule k { expand_first = false }")
    w, values = random_weights("q1_0", 9, 256)
    for m in (2, 11):
        x, x_values = random_weights(name, m, 256)
        assert error(kernel(x, w), x_values @ values.T) < 1e-5


def test_one_quantizing_serves_two_unpack_orders_and_a_result():
    kernel = emulated(
        """kernel k(x: f32[M, K], a: q4_0[N, K], b: q2_0[N, K]) -> (f32[M, N], q8_0[M, K]) {
          q = quantize(x * 2, q8_0)
          return matmul(q, a) - matmul(q, b), q
        }"""
    )
    x, (a, a_values), (b, b_values) = (
        random_activations("f32", 3, 128),
        *map(random_weights, ["q4_0", "q2_0"], [5] * 2, [128] * 2),
    )
    y, q = kernel(x, a, b)
    assert np.array_equal(q, gguf.quantize(x * 2, gguf.GGMLQuantizationType.Q8_0))
    assert error(y, oracle.decode(q, "q8_0") @ (a_values - b_values).T) < 1e-5


def test_a_chain_reuses_scratch_that_is_dead():
    kernel = emulated(
        """kernel k(x: f32[M, K], w: f32[K, K]) -> f32[M, K] {
          return matmul(matmul(matmul(matmul(matmul(x, w), w), w), w), w)
        }"""
    )
    x, (w, values) = random_activations("f32", 4, 64), random_weights("f32", 64, 64)
    assert error(kernel(x, w), x @ np.linalg.matrix_power(values.T, 5)) < 1e-5
    assert kernel.scratch_bytes(x, w) == 2 * x.nbytes


def test_names_that_are_words_of_cpp_stay_inert():
    source = "kernel k(int: f32[M, 8], lane: f32[M, 8], result: f32[8]) -> f32[M, 8] { return int * lane + result }"
    x = random_activations("f32", 2, 8)
    assert np.array_equal(emulated(source, backend="hip")(x, x, x[0]), x * x + x[0])
