"""grouped_matmul, and the example of a whole expert layer."""

import numpy as np
import pytest

import wavesmith as ws
from tests.lowering.layers.toolkit import PLACES, has_launches, kernel, normal, rms_norm, softmax
from tests.lowering.test_hard_cases import blocks_of
from tests.lowering.toolkit import BOUNDS, ROOT, error, random_weights, spills


def grouped(x, values, ids):
    """x has a row for each id."""
    exists = (ids >= 0) & (ids < len(values))
    return np.einsum("mtk,mtnk->mtn", x.astype(np.float64), values[np.where(exists, ids, 0)]) * exists[..., None]


def random_experts(name, experts, n, k, seed=0):
    w, values = random_weights(name, experts * n, k, seed)
    return w.reshape(experts, n, -1), values.reshape(experts, n, k)


def random_ids(m, choices, experts):
    """Expert 1 has none, expert 2 many, and some are out of range."""
    ids = np.random.default_rng(m).choice([0, 2, 2, 2, *range(2, experts), -1, experts], (m, choices)).astype(np.int32)
    ids[0, 0] = experts - 1
    return ids


@pytest.mark.parametrize(
    ("place", "weights", "activations", "m", "launches"),
    [
        (PLACES[0], "q4_k", "f16", 1, 1),
        (PLACES[0], "q8_0", "f16", 45, 2),
        (PLACES[1], "q6_k", "q8_1", 1, 1),
        (PLACES[1], "q4_0", "q8_1", 45, 3),
        (PLACES[2], "f16", "f16", 100, 2),
        (PLACES[2], "q5_0", "f32", 45, 2),
        (PLACES[3], "mxfp4", "q8_1", 4, 2),
        (PLACES[4], "q4_k", "f16", 9, 0),
    ],
)
def test_tokens_get_their_experts_and_ids_out_of_range_zeros(place, weights, activations, m, launches):
    stored, x = ("f32", "quantize(x, q8_1)") if activations == "q8_1" else (activations, "x")
    k = kernel(
        f"""kernel k(x: {stored}[M, K], w: {weights}[E, N, K], ids: i32[M, T], bias: f32[N]) -> f32[M, T, N] {{
          return grouped_matmul({x}, w, ids) + bias
        }}""",
        place,
    )
    (w, values), ids, bias = random_experts(weights, 5, 37, 256), random_ids(m, 3, 5), normal(37)
    x = normal(m, 256, dtype=np.float16 if stored == "f16" else np.float32)
    y = k(x, w, ids, bias)
    assert error(y, grouped(x[:, None].repeat(3, 1), values, ids) + bias) < BOUNDS[activations]
    assert (y[(ids < 0) | (ids > 4)] == bias).all()
    stages = sum("stage" in each.launch.symbol for each in k.last_launches)
    assert (len(k.last_launches) - stages, spills(k)) == (launches, 0)


@pytest.mark.parametrize(("place", "name", "m"), [(PLACES[1], "gptq_int4", 1), (PLACES[2], "awq_int4", 33)])
def test_experts_in_a_format_of_several_tensors_are_stacked(place, name, m):
    source = f"kernel k(x: f16[M, T, K], w: {name}[E, N, K], ids: i32[M, T]) -> f32[M, T, N] {{"
    source += "return grouped_matmul(x, w, ids) }"
    each = [ws.quantize(normal(24, 128, seed=expert), name) for expert in range(4)]
    w = {part: np.stack([tensors[part] for tensors in each]) for part in each[0]}
    values = np.stack([ws.dequantize(tensors, name) for tensors in each])
    x, ids = normal(m, 2, 128, dtype=np.float16), random_ids(m, 2, 4)
    for where in (place, PLACES[-1]):
        assert error(kernel(source, where)(x, w, ids), grouped(x, values, ids)) < 2e-3
    np.testing.assert_array_equal(ws.dequantize(w, name), values)
    stacked = ws.quantize(np.stack([normal(24, 128, seed=expert) for expert in range(4)]), name)
    assert all(np.array_equal(stacked[part], w[part]) for part in w)
    with pytest.raises(ws.ArgumentError, match=r"'w' must be \w+\[E, N, K\], but its tensors hold \[24, 128\]"):
        kernel(source, place)(x, each[0], ids)


@pytest.mark.parametrize("place", [PLACES[0], PLACES[2]], ids="-".join)
@pytest.mark.parametrize("schedule", ["tile_m = 1", "regime = prefill"])
def test_experts_with_no_tokens_leak_nothing(schedule, place):
    k = kernel(
        f"""kernel k(x: f16[M, 32], w: q8_0[4, 3, 32], ids: i32[M, 1]) -> f32[M, 1, 3] {{
          return grouped_matmul(x, w, ids)
        }}
        schedule k {{ {schedule} }}""",
        place,
    )
    for ids in ([3, 0, 3], [1, 2, 1], [2, 4, -1]):
        w = np.stack([np.tile(blocks_of("q8_0", expert + 1), (3, 1)) for expert in range(4)])
        w[[expert for expert in range(4) if expert not in ids], :, :2] = 0xFF
        y = k(np.ones((3, 32), np.float16), w, np.int32(ids)[:, None])
        assert y.tolist() == [[[32 * (expert + 1) * (0 <= expert < 4)] * 3] for expert in ids]


@pytest.mark.parametrize(("place", "choices", "n"), [(PLACES[0], 6, 70), (PLACES[2], 8, 37), (PLACES[3], 1, 8)])
def test_one_tokens_experts_are_summed_in_their_launch(place, choices, n):
    k = kernel(
        """kernel k(x: f16[M, T, K], w: f16[E, N, K], ids: i32[M, T], shares: f32[M, T], r: f16[M, N])
             -> (f16[M, N], f32[M, T, N]) {
          y = grouped_matmul(x, w, ids)
          return sum(y * shares[..., None], 1) / 2 + r, y
        }""",
        place,
    )
    (w, values), ids, shares = random_experts("f16", 5, n, 96), random_ids(1, choices, 5), normal(1, choices)
    x, r = normal(1, choices, 96, dtype=np.float16), normal(1, n, dtype=np.float16)
    total, y = k(x, w, ids, shares, r)
    assert error(y, grouped(x, values, ids)) < 1e-5
    assert error(total, (grouped(x, values, ids) * shares[..., None]).sum(1) / 2 + r) < 1e-3
    assert has_launches(k, 1)


@pytest.mark.parametrize(("m", "place"), [(1, PLACES[3]), (20, PLACES[1]), (3, PLACES[4])])
def test_the_expert_layer(m, place):
    k = kernel((ROOT / "examples" / "expert_layer.ws").read_text().replace("kernel expert_layer", "kernel k"), place)
    x, norm, router = normal(m, 256), 1 + normal(256) / 8, normal(4, 256, dtype=np.float16) / 16
    w, (gate, up, down) = zip(*(random_experts("q4_k", 4, 256, 256, seed) for seed in range(3)), strict=True)
    a = rms_norm(x, norm, 1e-5)
    scores = softmax(a @ router.T)
    ids = np.argsort(-scores)[:, :2]
    shares, a = np.take_along_axis(scores, ids, 1), a[:, None].repeat(2, 1)
    hidden = grouped(a, gate, ids) / (1 + np.exp(-grouped(a, gate, ids))) * grouped(a, up, ids)
    expected = (grouped(hidden, down, ids) * shares[..., None]).sum(1) / shares.sum(1, keepdims=True)
    assert error(k(x, norm, router, *w) - x, expected) < 2e-3
    assert has_launches(k, 5 if m == 1 else 7)


@pytest.mark.parametrize(("tokens", "launches"), [(1, 2), (19, 4)])
def test_each_expert_s_bias_joins_its_launch(tokens, launches):
    source = """kernel k(
      x: f16[M, K], ids: i32[M, 2], w: f16[E, 2 * F, K], b: f16[E, 2 * F], v: f16[E, K, F], c: f32[E, K],
    ) -> f32[M, K] {
      both = grouped_matmul(x, w, ids) + gather(b, ids)
      return sum(grouped_matmul(f16(both[..., ::2] * both[..., 1::2]), v, ids) + gather(c, ids), 1)
    }"""
    x, w, b, v = (normal(*shape, dtype=np.float16) for shape in [(tokens, 32), (3, 80, 32), (3, 80), (3, 32, 40)])
    c, ids = 30 * normal(3, 32), np.random.default_rng(0).integers(0, 3, (tokens, 2), np.int32)
    both = np.einsum("mk,mtfk->mtf", np.float64(x), w[ids]) + b[ids]
    exact = (np.einsum("mtf,mtkf->mtk", both[..., ::2] * both[..., 1::2], v[ids]) + c[ids]).sum(1)
    k = kernel(source, ("gfx942", "llvm"))
    assert np.linalg.norm(k(x, ids, w, b, v, c) - exact) < 2e-3 * np.linalg.norm(exact)
    assert has_launches(k, launches)
