"""What users write around a matmul takes no launch of its own."""

import gguf
import numpy as np
import pytest

import wavesmith as ws
from tests.lowering.toolkit import error, random_activations, random_weights
from wavesmith import compiler, frontend
from wavesmith.ir.graph.module import Graph

Q8_0 = gguf.GGMLQuantizationType.Q8_0


def silu(x):
    return x / (1 + np.exp(-x))


def launches(body, results):
    arguments = "x: f16[M, 256], q: q8_1[M, 256], n: f32[256], b: f32[64], w: q4_k[64, 256], v: q6_k[64, 256]"
    program = frontend.parse(f"kernel k({arguments}) -> ({results}) {{ {body} }}")
    module = compiler.graph(program, "k", "gfx1201", {"M": 1}, whole_variant=True)
    compiler.run_passes(module, compiler.PASS_NAMES[:2])
    kinds = ([node.kind for node in launch.nodes] for launch in Graph(module).functions[0].launches)
    return [" ".join(kind for kind in own if kind in ("matmul", "stage", "rms_norm")) for own in kinds]


@pytest.mark.parametrize(
    ("gate", "up", "m", "chip"),
    [(":24", "24:", 3, "gfx942"), ("::2", "1::2", 20, "gfx1201"), ("-9:", ":9", 1, "gfx1151")],
)
def test_gate_and_up_in_one_matrix_take_one_launch(gate, up, m, chip):
    columns = [np.arange(48)[slice(*(int(end) if end else None for end in each.split(":")))] for each in (gate, up)]
    source = f"""kernel k(x: f16[M, 64], w: q4_0[48, 64], b: f32[48], t: f32[M, 1]) -> f32[M, {len(columns[0])}] {{
      y = (matmul(x, w) + b) * t
      return silu(y[:, {gate}]) * y[:, {up}] }}"""
    kernel = ws.compile(source, chip, device="emulator").k
    (w, values), x = random_weights("q4_0", 48, 64), random_activations("f16", m, 64)
    b, t = random_activations("f32", 48), random_activations("f32", m, 1)
    y = (x.astype(np.float64) @ values.T + b) * t
    assert error(kernel(x, w, b, t), silu(y[:, columns[0]]) * y[:, columns[1]]) < 2e-3
    assert len(kernel.last_launches) == 1


def test_experts_with_gate_and_up_in_one_matrix():
    source = """kernel k(x: f16[1, 64], w: q8_0[3, 32, 64], ids: i32[1, 2]) -> f32[1, 2, 16] {
      y = grouped_matmul(x, w, ids)
      return silu(y[..., :16]) * y[..., 16:] }"""
    kernel = ws.compile(source, "gfx950", device="emulator").k
    (w, values), x = random_weights("q8_0", 96, 64), random_activations("f16", 1, 64)
    y = values.reshape(3, 32, 64)[[2, 0]] @ x[0].astype(np.float64)
    assert error(kernel(x, w.reshape(3, 32, -1), np.int32([[2, 0]]))[0], silu(y[:, :16]) * y[:, 16:]) < 2e-3
    assert len(kernel.last_launches) == 1


def test_a_residual_a_norm_and_three_matmuls_that_stage_differently():
    source = """kernel k(x: f16[M, 256], r: f16[M, 256], n: f32[256], b: f32[1, 16], q: q4_k[16, 256], k: q4_k[16, 256],
                         v: q6_k[16, 256]) -> (f16[M, 256], f32[M, 16], f32[M, 16], f32[M, 16]) {
      a = quantize(rms_norm(x + r, 1 + n, 1e-5), q8_1)
      return x + r, matmul(a, q) + exp(0.5 * b), matmul(a, k), matmul(a, v) }"""
    kernel = ws.compile(source, "gfx1201", device="emulator").k
    x, r = (random_activations("f16", 3, 256, seed=seed) for seed in (1, 2))
    n, b = random_activations("f32", 256, seed=3), random_activations("f32", 1, 16)
    weights = [random_weights(name, 16, 256, seed) for seed, name in enumerate(("q4_k", "q4_k", "q6_k"))]
    total, *products = kernel(x, r, n, b, *(w for w, _ in weights))
    h = x.astype(np.float64) + r
    a = h / np.sqrt((h**2).mean(axis=1, keepdims=True) + 1e-5) * (1 + n)
    a = gguf.dequantize(gguf.quantize(a.astype(np.float32), Q8_0), Q8_0)
    assert error(total, h) < 1e-3
    for y, (_, values), bias in zip(products, weights, (np.exp(b / 2), 0, 0), strict=True):
        assert error(y, a @ values.T + bias) < 2e-3
    assert len(kernel.last_launches) == 2


@pytest.mark.parametrize(
    ("body", "results", "expected"),
    [
        ("return matmul(q, w), matmul(q, v)", "f32[M, 64], f32[M, 64]", ["stage stage", "matmul", "matmul"]),
        # Halves that do not meet, or whose whole is wanted too, are cheaper from one matmul.
        ("y = matmul(x, w); return exp(y[:, :32]), -y[:, 32:]", "f32[M, 32], f32[M, 32]", ["matmul", "", ""]),
        ("y = matmul(x, w); return y[:, :32] * y[:, 32:], y", "f32[M, 32], f32[M, 64]", ["matmul", ""]),
        ("y = matmul(x, w); return y[:, :48] * y[:, 16:]", "f32[M, 48]", ["matmul", ""]),
        ("s = 1 + n; return rms_norm(x, s, 0), s", "f32[M, 256], f32[256]", ["", "rms_norm"]),
    ],
)
def test_launches(body, results, expected):
    assert launches(body, results) == expected
