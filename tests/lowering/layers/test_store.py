"""store: what it writes, what it leaves alone, and who sees it when."""

import ml_dtypes
import numpy as np
import pytest

import wavesmith as ws
from tests.lowering.layers.toolkit import PLACES, everywhere, has_launches, in_both_wave_sizes, kernel, normal, q8_0
from tests.lowering.toolkit import error

APPEND = "kernel k(cache: f32[T, D], slots: i32[S], v: f32[S, D]) { store(cache, slots, v) }"


@everywhere
def test_a_cache_of_blocks_gets_ggmls_bytes_and_slots_out_of_range_are_dropped(place):
    k = kernel(
        "kernel k(cache: q8_0[B, G, T, D], slots: i32[B, S], v: f16[B, G, S, D]) { store(cache, slots, v) }", place
    )
    cache, v = q8_0(normal(2, 3, 5, 64)), normal(2, 3, 4, 64, dtype=np.float16)
    expected = cache.copy()
    expected[0, :, 4], expected[0, :, 0], expected[1, :, 2] = map(q8_0, (v[0, :, 0], v[0, :, 3], v[1, :, 1]))
    assert k(cache, np.int32([[4, 5, -1, 0], [-(2**31), 2, 2**31 - 1, -5]]), v) is None
    np.testing.assert_array_equal(cache, expected)
    assert has_launches(k, 1)


@everywhere
def test_a_paged_cache_in_another_order_is_written_through_a_view(place):
    k = kernel(
        """kernel k(pages: bf16[2, PAGES, PAGE, G, D], slots: i32[B, S], v: f32[B, G, S, D]) {
          store(transpose(pages[1], 1, 2), slots, v)
        }""",
        place,
    )
    pages, v = normal(2, 4, 3, 2, 12, dtype=ml_dtypes.bfloat16), normal(2, 2, 3, 12)
    slots, expected = np.int32([[11, 12, 3], [-1, 0, 7]]), pages.copy()
    for b, s in ((0, 0), (0, 2), (1, 1), (1, 2)):
        expected[1, slots[b, s] // 3, slots[b, s] % 3] = v[b, :, s]
    k(pages, slots, v)
    np.testing.assert_array_equal(pages, expected)


@in_both_wave_sizes
def test_ops_see_the_stores_that_are_written_before_them(place):
    k = kernel(
        """kernel k(cache: f32[4, 32], slots: i32[1], v: f32[1, 32], w: f32[32, 32])
             -> (f32[4, 32], f32[4, 32], f32[32, 4], f32[128], f32[4, 32]) {
          flat = reshape(transpose(cache), [128])
          before = matmul(cache, w)
          doubled = flat * 2
          store(cache, slots, v)
          between = matmul(cache, w) - before + cache * 0
          shown = transpose(cache) + 0
          same = store(cache, slots, cache[:1] + cache[2:3])
          return before, between, shown, flat * 2 - doubled, same
        }""",
        place,
    )
    old, v, w = normal(4, 32), normal(1, 32), normal(32, 32)
    first, second, cache = old.copy(), old.copy(), old.copy()
    first[2], second[2] = v[0], old[0] + v[0]
    results = old @ w.T, (first - old) @ w.T, first.T, 2 * (second - old).T.ravel(), second
    for actual, expected in zip(k(cache, np.int32([2]), v, w), results, strict=True):
        assert error(actual, expected) < 1e-5
    np.testing.assert_array_equal(cache, second)


@pytest.mark.parametrize(("type", "make"), [("f32", np.asarray), ("q8_0", q8_0)])
def test_rows_move_within_a_cache(type, make):
    cache = make(normal(4, 32))
    expected = cache[::-1].copy()
    kernel(f"kernel k(cache: {type}[T, 32], to: i32[T]) {{ store(cache, to, cache) }}")(cache, np.int32([3, 2, 1, 0]))
    np.testing.assert_array_equal(cache, expected)


def test_a_stage_is_not_shared_across_a_store():
    k = kernel(
        """kernel k(cache: q8_0[T, 32], slots: i32[S], v: q8_0[S, 32], w: q8_0[N, 32]) -> f32[T, N] {
          before = matmul(cache, w)
          store(cache, slots, v)
          return matmul(cache, w) - before
        }"""
    )
    cache, v, w = (q8_0(np.full((rows, 32), value)) for rows, value in ((2, 127), (1, 254), (1, 127)))
    assert k(cache, np.int32([1]), v, w).tolist() == [[0], [32 * 127 * 127]]


@pytest.mark.parametrize("place", [PLACES[2], PLACES[-1]], ids="-".join)
@pytest.mark.parametrize("columns", [slice(0, 8), slice(1, 9), slice(0, 16, 2)], ids=["strided", "unaligned", "sparse"])
def test_a_cache_changes_whether_or_not_the_code_can_use_it_where_it_is(columns, place):
    memory, v = np.zeros((3, 16), np.float32), normal(1, 8)
    expected = memory.copy()
    expected[1, columns] = v
    kernel(APPEND, place)(memory[:, columns], np.int32([1]), v)
    np.testing.assert_array_equal(memory, expected)


@pytest.mark.parametrize("place", [PLACES[2], PLACES[-1]], ids="-".join)
def test_a_cache_must_be_writable_and_apart(place):
    k, cache, slots, v = kernel(APPEND, place), normal(4, 8), np.int32([1]), normal(1, 8)
    frozen = cache.copy()
    frozen.flags.writeable = False
    with pytest.raises(ws.ArgumentError, match="'cache' is read-only"):
        k(frozen, slots, v)
    with pytest.raises(ws.ArgumentError, match="'cache' shares memory with 'v'"):
        k(cache, slots, cache[:1])
    with pytest.raises(ws.ArgumentError, match="'cache' has elements that share memory"):
        k(np.lib.stride_tricks.as_strided(cache, strides=(0, 4)), slots, v)
    k(cache, slots[:0], v[:0])
    np.testing.assert_array_equal(cache, frozen)


def test_an_empty_result_does_not_hide_a_store():
    k = kernel(
        "kernel k(c: f32[T, 8], at: i32[S], v: f32[S, 8], x: f32[M, 8]) -> f32[M, 8] { store(c, at, v); return x }"
    )
    cache, row = np.zeros((4, 8), np.float32), normal(1, 8)
    assert k(cache, np.int32([1]), row, normal(0, 8)).shape == (0, 8)
    np.testing.assert_array_equal(cache, np.eye(4)[:, 1:2] * row)


def test_nothing_is_stored_through_a_copy():
    k = kernel("kernel k(cache: f32[8, 4], slots: i32[S], v: f32[S, 8]) { store(transpose(cache), slots, v) }")
    with pytest.raises(ws.CompileError, match="would have to be a copy"):
        k(normal(8, 4), np.int32([1]), normal(1, 8))


def test_slots_along_the_first_axis():
    k = kernel("""kernel k(cache: f16[T, G, D], slots: i32[S], v: f32[S, G, D]) {
      store(cache, slots[:, None], rope(v, slots[:, None]), axis = 0)
    }""")
    cache, v = np.ones((5, 3, 8), np.float16), normal(3, 3, 8)
    k(cache, np.int32([-1, 0, 5]), v)
    # Position 0 rotates nothing, and the other two slots do not exist.
    np.testing.assert_array_equal(cache, [np.float16(v[1]), *np.ones((4, 3, 8))])
    assert len(k.last_launches) == 1
