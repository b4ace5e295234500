"""arange, take_along_axis and concat, and rows whose length is known only at run time."""

import numpy as np
import pytest

from tests.frontend.test_errors import assert_refused
from tests.lowering.layers.test_axes import close, open_dims
from tests.lowering.layers.toolkit import has_launches, in_both_wave_sizes, kernel, normal, rope, softmax


@in_both_wave_sizes
def test_a_mask_from_positions_is_one_launch_for_every_length(place):
    source = """kernel k(positions: i32[S], keys: f16[T, D], window: i32) -> f16[S, T] {
      at = (positions + T - S)[:, None]
      return where(arange(T) <= at && arange(T) > at - window, f32(arange(T) - arange(S)[:, None]), -inf)
    }"""
    k = kernel(source, place)
    for queries, keys in [(1, 1), (5, 67)]:
        at, columns = np.arange(keys - queries, keys)[:, None], np.arange(keys)
        exact = np.where((columns <= at) & (columns > at - 9), columns - np.arange(queries)[:, None], -np.inf)
        np.testing.assert_array_equal(
            k(np.arange(queries, dtype=np.int32), normal(keys, 8, dtype=np.float16), 9), exact
        )
        assert has_launches(k, 1)
    assert open_dims(source) == "ST"


@pytest.mark.parametrize(("queries", "keys"), [(1, 37), (19, 70)])
def test_attention_takes_a_computed_mask(queries, keys):
    source = """kernel k(q: f16[B, H, S, D], k: f16[B, H, T, D], ends: i32[B, S], bias: f16[T]) -> f32[B, H, S, D] {
      return attention(q, k, k, mask = where(arange(T) < ends[:, :, None], bias, -inf)[:, None])
    }"""
    q, k, bias = (normal(*shape, dtype=np.float16) for shape in [(2, 1, queries, 16), (2, 1, keys, 16), (keys,)])
    ends = np.random.default_rng(0).integers(1, keys, (2, queries), np.int32)
    mask = np.where(np.arange(keys) < ends[:, None, :, None], bias, -np.inf)
    close(kernel(source)(q, k, ends, bias), softmax(np.float64(q) @ k.swapaxes(2, 3) / 4 + mask) @ k, 2e-3)
    assert open_dims(source) == "BST"


@in_both_wave_sizes
def test_take_along_axis(place):
    source = """kernel k(x: f16[M, K], order: i32[K], rows: i32[P, 1], ids: i32[P, K])
      -> (f32[M, K], f16[P, K], f16[P, K], i32[P, K]) {
      backwards = take_along_axis(ids, K - 1 - arange(K))
      return 2 * take_along_axis(x, order), take_along_axis(x, rows, 0), take_along_axis(x, ids - 1, 0), backwards
    }"""
    rng, x = np.random.default_rng(0), normal(5, 24, dtype=np.float16)
    order, rows, ids = np.int32(rng.permutation(24)), np.int32([[4], [-1], [5]]), rng.integers(0, 7, (3, 24), np.int32)
    padded = np.pad(x, [(0, 1), (0, 0)])
    exact = 2 * x[:, order], padded[rows[:, 0]], np.take_along_axis(padded, ids - 1, 0), ids[:, ::-1]
    for result, wanted in zip((k := kernel(source, place))(x, order, rows, ids), exact, strict=True):
        np.testing.assert_array_equal(result, wanted)
    assert has_launches(k, 2) and open_dims(source) == "MP"


@in_both_wave_sizes
def test_concat(place):
    source = """kernel k(a: f16[M, H, 12], b: f32[M, 1, 4], ids: i32[M])
      -> (f32[M, H, 28], f16[M, 10 * H, 12], i32[M, 2]) {
      pairs = concat([ids[:, None], arange(M)[:, None]])
      return -concat([a, b, a]), concat([a, a, a, a, a, a, a, a, a, f16(-a)], 1), pairs
    }"""
    a, b, ids = normal(3, 2, 12, dtype=np.float16), normal(3, 1, 4), np.int32([7, -1, 9])
    exact = -np.concatenate([a, b.repeat(2, 1), a], -1), np.concatenate([a] * 9 + [-a], 1), np.c_[ids, range(3)]
    for result, wanted in zip(kernel(source, place)(a, b, ids), exact, strict=True):
        np.testing.assert_array_equal(result, wanted)
    assert open_dims(source) == "MH"


def test_computed_ids_steer_other_ops():
    source = """kernel k(x: f32[S, D], cache: f32[T, D], start: i32) -> f32[S, D] {
      positions = start + arange(S)
      store(cache, positions % T, rope(x, positions))
      return gather(x, S - 1 - arange(S))
    }"""
    x, cache = normal(4, 4), np.zeros((5, 4), np.float32)
    np.testing.assert_array_equal(kernel(source)(x, cache, 3), x[::-1])
    close(cache[[3, 4, 0, 1]], rope(x, np.arange(3, 7)))


@in_both_wave_sizes
@pytest.mark.parametrize("pairing", ["halves", "adjacent"])
def test_rope_takes_its_frequencies_and_a_scale(place, pairing):
    source = f"""kernel k(x: f32[M, D], at: i32[M], freqs: f32[P], scale: f32) -> f32[M, D] {{
      return rope(x, at, freqs = freqs, scale = scale, size = 2 * P, pairing = {pairing})
    }}"""
    x, at = normal(4, 16), np.int32([0, -7, 131071, 2**24 + 1])
    freqs, exact = np.float32([1, 0.3, -2e-3, 1e-7, 0, 11]), np.float64(x)
    real, imaginary = (slice(6), slice(6, 12)) if pairing == "halves" else (slice(0, 12, 2), slice(1, 12, 2))
    turned = 1.25 * (exact[:, real] + 1j * exact[:, imaginary]) * np.exp(1j * at[:, None] * np.float64(freqs))
    exact[:, real], exact[:, imaginary] = turned.real, turned.imag
    np.testing.assert_allclose((k := kernel(source, place))(x, at, freqs, 1.25), exact, atol=1e-6)
    assert has_launches(k, 1)


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("«concat([x, x[0]])»", "the same axes"),
        ("«concat([x, x[:, :2]], 0)»", "do not broadcast: 8 is not 2"),
        ("«concat([x, ids[:, None]])»", "expected numbers"),
        ("concat(«x»)", "expected a list"),
        ("«take_along_axis(x, x)»", "ids of i32"),
        ("«take_along_axis(x, ids, 0)»", "None adds an axis"),
        ("«arange(0)»", "must be from 1"),
        ("«rope(x, ids, freqs = x[0])»", "freqs must be f32[4]"),
        ("rope(x, ids, «5», freqs = x[0, :4])", "give only one"),
        ("«rope(x, ids, scale = x)»", "a number or a scalar"),
    ],
)
def test_errors(expression, message):
    assert_refused(f"kernel k(x: f32[M, 8], ids: i32[M]) -> f32[M, 8] {{ return {expression} }}", message)
