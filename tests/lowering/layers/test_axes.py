"""The ops along an axis, against NumPy, on rows shorter than a wave and longer than a workgroup."""

import functools
import itertools

import numpy as np
import pytest

from tests.frontend.test_errors import assert_refused
from tests.lowering.layers.toolkit import (
    PLACES,
    from_q8_0,
    has_launches,
    in_both_wave_sizes,
    kernel,
    normal,
    rope,
    softmax,
)
from wavesmith.frontend import parse


def close(result, exact, bound=1e-5):
    assert result.shape == exact.shape and np.linalg.norm(result - exact) <= bound * np.linalg.norm(exact)


def open_dims(source):
    return "".join(parse(source).kernel("k").runtime_dims)


@in_both_wave_sizes
@pytest.mark.parametrize("length", [5, 4104])
def test_reductions_of_rows_share_a_launch(place, length):
    source = """kernel k(x: f16[M, K]) -> (f32[M], f32[M, 1], i32[M], f32[M, K]) {
      y = 2 * x
      return amax(y), amin(y, -1, keepdims = true), argmax(y), y - mean(y)[:, None]
    }"""
    x, k = normal(3, length, dtype=np.float16), kernel(source, place)
    x[1, [1, 3]], x[2, 2] = 9, np.nan
    y, (most, least, ids, centered) = 2 * np.float64(x), k(x)
    for result, exact in [(most, y.max(-1)), (least, y.min(-1, keepdims=True)), (ids, y.argmax(-1))]:
        np.testing.assert_array_equal(result, exact)
    np.testing.assert_allclose(centered, y - y.mean(-1, keepdims=True), atol=1e-5)
    assert has_launches(k, 1) and open_dims(source) == "M"


@in_both_wave_sizes
def test_along_the_tokens(place):
    source = """kernel k(x: f32[B, S, K]) -> (f32[B, K], f32[S, K], i32[B, 1, K], f32[B, K], f32[B, S, K]) {
      return amax(x, 1), amin(x, 0), argmax(x, 1, keepdims = true), mean(x, 1), cumsum(x, 1)
    }"""
    k = kernel(source, place)
    for tokens in (1, 300):
        x = normal(2, tokens, 3).round(1)
        x[0, -1, 0] = np.nan
        exact = x.max(1), x.min(0), x.argmax(1)[:, None], np.float64(x).mean(1), np.float64(x).cumsum(1)
        for result, wanted in zip(k(x), exact, strict=True):
            np.testing.assert_allclose(result, wanted, atol=2e-5)
    assert open_dims(source) == "BS"


@in_both_wave_sizes
@pytest.mark.parametrize("length", [7, 1000, 8200])
def test_a_running_sum_feeds_the_rest_of_its_launch(place, length):
    source = """kernel k(x: f32[M, K]) -> (f32[M, K], f32[M, 1]) {
      running = cumsum(softmax(x))
      return running, sum(cumsum(running), keepdims = true)
    }"""
    x, k = normal(2, length), kernel(source, place)
    running, total = k(x)
    close(running, softmax(x).cumsum(-1))
    close(total, softmax(x).cumsum(-1).cumsum(-1).sum(-1, keepdims=True))
    assert has_launches(k, 1)


@in_both_wave_sizes
@pytest.mark.parametrize("length", [96, 4128])
def test_layer_norm(place, length):
    source = """kernel k(x: f32[M, K], w: f16[K], b: f32[K]) -> (f32[M, K], q8_0[M, K]) {
      y = layer_norm(x + 30, w, b, 1e-5)
      return y, y
    }"""
    x, w, b, k = normal(3, length), normal(length, dtype=np.float16), normal(length, seed=1), kernel(source, place)
    exact = (x - np.float64(x).mean(-1, keepdims=True)) / np.sqrt(np.float64(x).var(-1, keepdims=True) + 1e-5) * w + b
    y, blocks = k(x, w, b)
    close(y, exact)
    close(from_q8_0(blocks), exact, 1e-2)
    assert has_launches(k, 1)


@in_both_wave_sizes
@pytest.mark.parametrize(("length", "count"), [(65, 65), (4500, 2048), (1000, 200), (4500, 2100)])
def test_a_long_top_k(place, length, count):
    k = kernel(f"kernel k(x: f16[M, K]) -> (f32[M, {count}], i32[M, {count}]) {{ return top_k(x, {count}) }}", place)
    x = normal(2, length, dtype=np.float16)
    x[1] = x[1].round()
    x[0, :5] = -np.inf, np.nan, np.inf, np.nan, -np.inf
    values, ids = k(x)
    order = np.argsort(-np.nan_to_num(np.float64(x), nan=1e9, posinf=1e8), kind="stable")[:, :count]
    np.testing.assert_array_equal(ids, order)
    np.testing.assert_array_equal(values, np.take_along_axis(x, order, -1))
    assert has_launches(k, 1 if count <= 2048 else 2)


@pytest.mark.parametrize(
    ("place", "length", "count"),
    [(PLACES[2], 33001, 33001), pytest.param(PLACES[0], 33001, 40, marks=pytest.mark.sweep)],
)
def test_workgroups_share_a_long_row_and_merge_it_in_passes(place, length, count):
    k = kernel(f"kernel k(x: f32[M, K]) -> i32[M, {count}] {{ _, ids = top_k(x, {count})\n return ids }}", place)
    x = (normal(1, length) * 4).round()
    x[0, ::3000], x[0, 1::3000] = np.nan, -np.inf
    order = np.argsort(-np.nan_to_num(np.float64(x), nan=1e9), kind="stable")
    np.testing.assert_array_equal(k(x), order[:, :count])
    assert has_launches(k, 3)


def test_one_long_row_is_shared_even_for_a_short_result():
    k, x = kernel("kernel k(x: f32[K]) -> (f32[3], i32[3]) { return top_k(x, 3) }"), normal(8200).round()
    np.testing.assert_array_equal(k(x)[1], np.argsort(-x, kind="stable")[:3])
    assert has_launches(k, 2)


@pytest.mark.parametrize(
    ("place", "count"), [*itertools.product([PLACES[1], *PLACES[3:]], [3, 70]), (PLACES[2], 2100)], ids=str
)
def test_top_k_of_a_run_time_length_pads_a_short_row(place, count):
    source = f"kernel k(x: f32[T, M]) -> (f32[M, {count}], i32[M, {count}]) {{ return top_k(transpose(x), {count}) }}"
    k = kernel(source, place)
    for length in (2, 600):
        x = normal(length, 2)
        values, ids = k(x)
        padded = np.pad(x.T, [(0, 0), (0, count)], constant_values=-np.inf)
        order = np.argsort(-padded, kind="stable")[:, :count]
        np.testing.assert_array_equal(ids, np.where(order < length, order, -1))
        np.testing.assert_array_equal(values, np.take_along_axis(padded, order, -1))
    assert open_dims(source) == "T"


@functools.cache
def sylvester(size):
    return np.ones((1, 1), np.int8) if size == 1 else np.kron(np.int8([[1, 1], [1, -1]]), sylvester(size // 2))


@in_both_wave_sizes
@pytest.mark.parametrize(("length", "size"), [(6, 2), (96, 32), (384, 128), (1024, 1024), (8192, 4096)])
def test_hadamard(place, length, size):
    k = kernel(f"kernel k(x: f16[M, K]) -> f32[M, K] {{ return 3 * hadamard(x, {size}) }}", place)
    x = normal(3, length, dtype=np.float16)
    close(k(x), (np.float32(x).reshape(-1, size) @ sylvester(size)).reshape(x.shape) * 3 / np.sqrt(size))
    assert has_launches(k, 1)


def test_hadamard_between_a_norm_and_quantizing_and_before_a_rope():
    source = """kernel k(x: f32[M, K], at: i32[M]) -> (q8_0[M, K], f32[M, K]) {
      y = hadamard(rms_norm(x, 1, 0), 64)
      return y, rope(y, at)
    }"""
    x, at, k = normal(3, 192), np.int32([0, 5, 9]), kernel(source)
    exact = ((x / np.sqrt((x**2).mean(-1, keepdims=True))).reshape(-1, 64) @ sylvester(64) / 8).reshape(x.shape)
    blocks, turned = k(x, at)
    close(from_q8_0(blocks), exact, 1e-2)
    close(turned, rope(exact, at))
    assert has_launches(k, 2)


def test_grouped_routing():
    """Each token keeps the two groups whose best two experts score most, and then its three best experts there."""
    source = """kernel k(logits: f32[M, E], bias: f32[E]) -> (f32[M, 3], i32[M, 3]) {
      scores = sigmoid(logits)
      groups = reshape(scores + bias, [M, 4, E / 4])
      best, _ = top_k(groups, 2)
      _, kept = top_k(sum(best), 2)
      is_kept = amax(kept[:, :, None] == arange(4), 1)
      _, ids = top_k(reshape(where(is_kept[:, :, None], groups, 0), [M, E]), 3)
      shares = take_along_axis(scores, ids)
      return shares / sum(shares, keepdims = true), ids
    }"""
    logits, bias = normal(5, 24), normal(24) / 9
    scores = 1 / (1 + np.exp(-np.float64(logits)))
    groups = (scores + bias).reshape(5, 4, 6)
    merit = np.sort(groups)[..., -2:].sum(-1)
    order = np.argsort(-(groups * (merit >= np.sort(merit)[:, -2:-1])[..., None]).reshape(5, 24))[:, :3]
    shares, ids = kernel(source)(logits, bias)
    np.testing.assert_array_equal(ids, order)
    close(shares, (picked := np.take_along_axis(scores, order, -1)) / picked.sum(-1, keepdims=True))
    assert open_dims(source) == "M"


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("«hadamard(x, 24)»", "a power of two up to 32,768, not 24"),
        ("«hadamard(x, 32)»", "not a whole number of blocks of 32"),
        ("«layer_norm(x, 1, x[:, :2], 0)»", "the bias must be [48]"),
        ("«amax(x[0])»", "this amax leaves no axis"),
        ("mean(x, «2»)", "has no axis 2"),
        ("«cumsum(M)»", "takes a tensor, not a number"),
        ("«top_k(x, 49)»", "from 1 to 48 elements"),
    ],
)
def test_errors(expression, message):
    assert_refused(f"kernel k(x: f32[M, 48]) -> f32[M, 48] {{ return {expression} }}", message)


def test_ops_on_the_reduced_rows_join_their_launch():
    source = """kernel k(x: f32[M, K]) -> f32[M] {
      top = amax(x)
      return log(sum(exp(x - top[:, None]))) + top
    }"""
    close((k := kernel(source))(x := normal(3, 40)), np.log(np.exp(np.float64(x)).sum(-1)))
    assert has_launches(k, 1)
