"""With `batch_invariant`, a token's result has the same bits in every variant and at every place in the batch."""

import numpy as np
import pytest

import wavesmith as ws
from tests.lowering import toolkit
from wavesmith import compiler, frontend
from wavesmith.ir.graph.module import Graph

INVARIANT = "batch_invariant = true"


def differs_with_the_batch(kernel, x, w, counts):
    whole = kernel(x, w)
    return any(kernel(x[-count:], w).tobytes() != whole[-count:].tobytes() for count in counts)


@pytest.mark.parametrize(("chip", "weights", "activations"), [("gfx1201", "q4_0", "q8_1"), ("gfx950", "q8_0", "f16")])
def test_matmul(chip, weights, activations):
    (w, values), x = toolkit.random_weights(weights, 48, 768), toolkit.random_activations(activations, 37, 768)
    kernel = toolkit.linear(chip, weights, activations, schedule=INVARIANT)
    assert not differs_with_the_batch(kernel, x, w, [1, 11])
    assert toolkit.error(kernel(x, w), x.astype(np.float64) @ values.T) < toolkit.BOUNDS[activations]


def test_decode_differs_unless_it_is_asked_not_to():
    (w, _), x = toolkit.random_weights("f16", 2048, 256), toolkit.random_activations("f32", 9, 256)
    assert differs_with_the_batch(toolkit.linear("gfx942", "f16", "f32"), x, w, [1])
    assert not differs_with_the_batch(toolkit.linear("gfx942", "f16", "f32", schedule=INVARIANT), x, w, [1])


def test_experts():
    source = f"""kernel k(x: f16[M, 128], w: f16[4, 32, 128], ids: i32[M, 2]) -> f32[M, 32] {{
      return sum(grouped_matmul(x, w, ids), 1)
    }}
    schedule k {{ {INVARIANT} }}"""
    kernel, ids = ws.compile(source, "gfx942", device="emulator").k, np.arange(40, dtype=np.int32).reshape(20, 2) % 3
    x, w = toolkit.random_activations("f16", 20, 128), toolkit.random_activations("f16", 4, 32, 128, seed=2)
    whole = kernel(x, w, ids)
    assert kernel(x[7:8], w, ids[7:8]).tobytes() == whole[7:8].tobytes()
    assert toolkit.error(whole, np.einsum("mk,mcnk->mn", x.astype(np.float64), w[ids].astype(np.float64))) < 2e-3


def test_a_decode_step_of_attention_equals_its_row_of_the_prefill():
    source = f"""kernel k(q: f16[B, 2, S, 32], k: f16[B, 1, T, 32], v: f16[B, 1, T, 32]) -> f32[B, 2, S, 32] {{
      return attention(q, k, v, window = 90)
    }}
    schedule k {{ {INVARIANT} }}"""
    kernel = ws.compile(source, "gfx1201", device="emulator").k
    q, k, v = (toolkit.random_activations("f16", 1, heads, 200, 32, seed=n) for n, heads in enumerate((2, 1, 1)))
    whole = kernel(q, k, v)
    assert toolkit.error(whole, ws.compile(source, device="reference").k(q, k, v)) < 2e-3
    for end in (3, 150, 200):
        assert kernel(q[:, :, end - 1 : end], k[:, :, :end], v[:, :, :end]).tobytes() == whole[:, :, end - 1].tobytes()


@pytest.mark.parametrize("activations", ["f16", "q8_1"])
def test_on_hopper_all_variants_sum_in_one_order(activations):
    program = frontend.parse(toolkit.linear_source("q4_0", activations, schedule=INVARIANT))
    module = compiler.graph(program, "linear", "sm_90", {"M": (1, 64), "N": 12288, "K": 4096})
    compiler.run_passes(module, compiler.PASS_NAMES[:3])
    launches = [launch for function in Graph(module).functions for launch in function.launches if launch.matmuls]
    tiles = [launch.get("tile") for launch in launches]
    assert len({str(launch.get("unpack")) for launch in launches}) == 1
    assert len({(tile["matrix"], tile["tile_k"], tile["splits"]) for tile in tiles}) == 1
    assert len({tile["tile_m"] for tile in tiles}) > 1


def test_a_pin_that_changes_the_bits_cannot_depend_on_the_batch():
    source = toolkit.linear_source("f16", "f16", schedule=INVARIANT) + "\nschedule linear when M > 64 { splits = 2 }"
    with pytest.raises(ws.CompileError, match=r"3:\d+: error: splits changes a result's bits"):
        ws.compile(source, "gfx1201", device="emulator").linear(*[np.ones((1, 64), np.float16)] * 2)
