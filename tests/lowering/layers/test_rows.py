"""rms_norm, softmax, top_k and sum."""

import numpy as np
import pytest

from tests.lowering.layers.toolkit import (
    PLACES,
    everywhere,
    from_q8_0,
    has_launches,
    in_both_wave_sizes,
    kernel,
    normal,
    q8_0,
    rms_norm,
    softmax,
)
from tests.lowering.toolkit import error, spills


# One element, part of a wave, a workgroup, and several turns of which the last is ragged.
@pytest.mark.parametrize(
    ("length", "place"), list(zip([1, 40, 1024, 1031, 40, 1024, 1031, 40], PLACES * 2, strict=False))
)
def test_norm_softmax_and_sum_along_rows(length, place):
    k = kernel(
        """kernel k(x: f16[M, K], r: f32[M, K], w: f16[K]) -> (f32[M, K], f32[M, K], f32[M], f32[M, K]) {
          h = x + r
          return rms_norm(h, w, 1e-5), softmax(h * 9), sum(h * h, -1), h
        }""",
        place,
    )
    x, r, w = normal(3, length, dtype=np.float16), normal(3, length, seed=1), normal(length, dtype=np.float16)
    h = x + r.astype(np.float64)
    for actual, expected in zip(k(x, r, w), (rms_norm(h, w, 1e-5), softmax(h * 9), (h * h).sum(-1), h), strict=True):
        assert error(actual, expected) < 2e-6
    assert has_launches(k, 1)
    assert spills(k) == 0


@in_both_wave_sizes
def test_eps_keeps_a_row_of_zeros_finite_and_softmax_takes_extremes(place):
    k = kernel("kernel k(x: f32[M, 4]) -> (f32[M, 4], f32[M, 4]) { return rms_norm(x, 1, 1e-6), softmax(x) }", place)
    x = np.float32([[0, 0, 0, 0], [1e-3] * 4, [-np.inf, 3e38, -3e38, 3e38], [1, np.nan, 2, 3]])
    normed, shares = k(x)
    np.testing.assert_allclose(normed[:2], [[0] * 4, [0.5**0.5] * 4], rtol=1e-6)
    np.testing.assert_array_equal(shares, [[0.25] * 4, [0.25] * 4, [0, 0.5, 0, 0.5], [np.nan] * 4])


@pytest.mark.parametrize(("m", "place"), [(20, PLACES[1]), (1, PLACES[3]), (3, PLACES[4])])
def test_a_norm_shares_its_launch_with_the_quantizing_for_a_matmul(m, place):
    k = kernel(
        """kernel k(x: f16[M, K], gain: f32[K], w: q8_0[N, K]) -> f32[M, N] {
          return matmul(quantize(rms_norm(x, gain, 1e-6), q8_1), w)
        }
        schedule k { splits = 1 }""",
        place,
    )
    x, gain, w = normal(m, 2112, dtype=np.float16), normal(2112), q8_0(normal(8, 2112))
    assert error(k(x, gain, w), from_q8_0(q8_0(rms_norm(x, gain, 1e-6))) @ from_q8_0(w).T) < (4e-3 if m > 8 else 1e-3)
    # Decode of one token does both in the matmul's own launch.
    assert has_launches(k, 1 if m == 1 else 2)


@in_both_wave_sizes
@pytest.mark.parametrize(("length", "count"), [(5, 5), (8, 2), (60, 4), (1027, 3)])
def test_top_k_puts_nan_first_and_breaks_ties_by_place(length, count, place):
    k = kernel(f"kernel k(x: f32[M, K]) -> (f32[M, {count}], i32[M, {count}]) {{ return top_k(x, {count}) }}", place)
    x = np.round(normal(5, length) * 2)
    x[1], x[2], x[3, -2:] = -np.inf, np.resize([-0.0, 0.0, -1], length), [np.inf, -np.nan]
    expected = [sorted(range(length), key=lambda at: (0, 0) if np.isnan(row[at]) else (1, -row[at])) for row in x]
    values, ids = k(x)
    np.testing.assert_array_equal(ids, np.array(expected)[:, :count])
    np.testing.assert_array_equal(values, np.take_along_axis(x, ids, -1))
    assert has_launches(k, 1)


@everywhere
def test_a_whole_routing_is_one_launch(place):
    k = kernel(
        """kernel k(x: f32[M, E]) -> (f16[M, 3], i32[M, 3], f32[M, 3]) {
          weights, ids = top_k(softmax(x), 3)
          return weights / sum(weights, 1, keepdims = true), ids, softmax(weights)
        }""",
        place,
    )
    x = normal(37, 24)
    order = np.argsort(-x)[:, :3]
    top = np.take_along_axis(softmax(x), order, -1)
    weights, ids, again = k(x)
    assert np.array_equal(ids, order)
    assert error(weights, top / top.sum(1, keepdims=True)) < 1e-3
    assert error(again, softmax(top)) < 1e-6
    assert has_launches(k, 1)


@in_both_wave_sizes
def test_sums_and_softmax_along_other_axes(place):
    k = kernel(
        """kernel k(x: f16[M, 3, 10], r: f32[M, 10]) -> (f16[M, 10], f32[1, 3, 10], f32[M, 3, 10], f32[10]) {
          return sum(x, 1) + r, sum(x, 0, keepdims = true), softmax(x, 1), sum(r, -2)
        }""",
        place,
    )
    x, r = normal(21, 3, 10, dtype=np.float16), normal(21, 10)
    wide = x.astype(np.float64)
    results = wide.sum(1) + r, wide.sum(0, keepdims=True), softmax(x, 1), r.sum(0, np.float64)
    for actual, expected, bound in zip(k(x, r), results, (1e-3, 1e-6, 1e-6, 1e-6), strict=True):
        assert error(actual, expected) < bound
