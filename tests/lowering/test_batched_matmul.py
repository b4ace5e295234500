"""Matmuls with leading axes on the weights, and a low-rank one in another's epilogue."""

import numpy as np
import pytest
from ml_dtypes import bfloat16

import wavesmith as ws
from tests.frontend.test_errors import assert_refused
from tests.lowering.layers.test_axes import close, open_dims
from tests.lowering.layers.toolkit import PLACES, from_q8_0, has_launches, in_both_wave_sizes, kernel, normal, q8_0

HEADS = """kernel k(x: f16[B, H, M, K], w: q8_0[H, N, K], bias: f32[H, 1, N]) -> f32[B, H, M, N] {
  return matmul(x, w) + bias
}"""


def half(*shape, seed=0):
    return normal(*shape, dtype=np.float16, seed=seed)


@in_both_wave_sizes
@pytest.mark.parametrize(("tokens", "pins"), [(1, ""), (3, "splits = 2"), (37, "tile_m = 32")])
def test_each_head_has_its_own_weights(place, tokens, pins):
    k, length = kernel(f"{HEADS} schedule k {{ {pins} }}", place), 256 if "splits" in pins else 96
    for batch, heads in [(2, 3), (1, 1)]:
        x, w, bias = half(batch, heads, tokens, length), q8_0(normal(heads, 21, length)), normal(heads, 1, 21)
        close(k(x, w, bias), np.float64(x) @ from_q8_0(w).swapaxes(1, 2) + bias, 2e-3)
    assert open_dims(HEADS) == "BHM"


@pytest.mark.parametrize(
    ("x", "w", "result"),
    [
        ((2, 1, 11, 64), (1, 3, 9, 64), (2, 3, 11, 9)),
        ((2, 64), (3, 9, 64), (3, 2, 9)),
        ((64,), (2, 3, 9, 64), (2, 3, 9)),
    ],
)
def test_batch_axes_broadcast(x, w, result):
    source = (
        f"kernel k(x: f16{list(x)}, w: f16{list(w)}) -> f32{list(result)} {{ return matmul(quantize(x, q8_0), w) }}"
    )
    x, w = half(*x), half(*w)
    close(kernel(source, PLACES[2])(x, w), from_q8_0(q8_0(x)) @ np.float64(w).swapaxes(-1, -2), 2e-3)


@pytest.mark.parametrize("format", ["gptq_int4", "nf12"])
def test_weights_of_several_tensors_behind_a_view_of_the_activations(format):
    source = f"""kernel k(x: bf16[M, H, K], w: {format}[H, N, K]) -> f32[M, H, N] {{
      return transpose(matmul(transpose(x, 0, 1), w), 0, 1)
    }}"""
    x, w = normal(2, 3, 128, dtype=bfloat16), ws.quantize(normal(3, 16, 128, dtype=bfloat16), format)
    exact = np.einsum("mhk,hnk->mhn", np.float64(x), ws.dequantize(w, format))
    close((k := kernel(source))(x, w), exact, 8e-3)
    assert has_launches(k, 1)


def test_a_ring_takes_a_batch_without_tma():
    stages = ws.compile(f"{HEADS} schedule k {{ regime = ring }}", "sm_90").k.stages(B=2, H=3, M=70, N=128, K=256)
    assert "wgmma" in stages["assembly"] and "cp.async.bulk.tensor" not in stages["assembly"]


def test_batch_axes_that_differ_are_refused():
    assert_refused("kernel k(x: f16[B, M, K], w: f16[H, N, K]) -> f32[B, M, N] { return «matmul(x, w)» }", "batch axes")


LORA = """kernel k(x: f16[M, K], w: q8_0[N, K], a: f16[R, K], b: f16[N, R], alpha: f32) -> f32[M, N] {
  return silu(matmul(x, w) + alpha / R * matmul(f16(matmul(x, a)), b))
}"""


@in_both_wave_sizes
@pytest.mark.parametrize(("tokens", "launches"), [(1, 2), (3, 2), (40, 3)])
def test_an_adapter_for_few_tokens_joins_the_epilogue(place, tokens, launches):
    x, w, a, b = half(tokens, 96), q8_0(normal(21, 96)), half(12, 96, seed=1), half(21, 12)
    y = np.float64(x) @ from_q8_0(w).T + np.float64(x) @ a.T @ b.T / 4
    close((k := kernel(LORA, place))(x, w, a, b, 3), y / (1 + np.exp(-y)), 2e-3)
    assert has_launches(k, launches)


@pytest.mark.parametrize(
    "body",
    ["y = matmul(x, w); return y + matmul(f16(y[:, :8]), b), y", "y = matmul(x[:, :8], b); return matmul(x, w) + y, y"],
    ids=["it needs the other", "it is returned"],
)
def test_a_small_matmul_that_cannot_join_stays_one(body):
    source = f"kernel k(x: f16[1, 64], w: f16[32, 64], b: f16[32, 8]) -> (f32[1, 32], f32[1, 32]) {{ {body} }}"
    assert "low_rank" not in kernel(source).stages()["fuse"]
