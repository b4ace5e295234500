"""Sizes that are computed from token counts stay run-time: those of concat, slices, and merged axes."""

import re

import numpy as np
import pytest

import wavesmith as ws
from tests.lowering.layers.test_axes import close, open_dims
from tests.lowering.layers.toolkit import has_launches, in_both_wave_sizes, kernel, normal, softmax
from wavesmith.tools.cli import main

GROWING = """kernel k(q: f16[B, H, S, D], past: f16[B, H, T, D], new: f16[B, H, S, D], mask: f16[S, T + S])
  -> (f32[B, H, S, D], f16[B, H, S + T, D]) {
  keys = concat([past, new], 2)
  return attention(q, keys, keys, mask = mask), keys
}"""


def test_attention_over_a_cache_that_grows():
    k = kernel(GROWING)
    for queries, earlier in [(1, 5), (1, 70), (19, 3)]:
        q, past, new = (
            normal(1, 2, count, 16, dtype=np.float16, seed=at) for at, count in enumerate([queries, earlier, queries])
        )
        mask, keys = normal(queries, queries + earlier, dtype=np.float16), np.concatenate([past, new], 2)
        result, cache = k(q, past, new, mask)
        np.testing.assert_array_equal(cache, keys)
        close(result, softmax(np.float64(q) @ keys.swapaxes(2, 3) / 4 + mask) @ keys, 2e-3)
    assert open_dims(GROWING) == "BST"
    with pytest.raises(ws.ArgumentError, match="needs T >= 1, and this call has T = 0"):
        k(q, past[:, :, :0], new, mask[:, :19])
    with pytest.raises(ws.ArgumentError, match=r"'mask' has the shape \[19, 21\], but S \+ T is 22"):
        k(q, past, new, mask[:, 1:])


@in_both_wave_sizes
def test_slices_of_token_axes(place):
    source = """kernel k(x: f32[B, S, D], table: f32[T, D], ids: i32[S], more: i32[T])
      -> (f32[B, S - 1, D], f32[B, S, D], f32[B, 2, D], i32[T + S - 1], f32[S, S + T]) {
      all = concat([more, ids[1:]])
      return x[:, 1:] - x[:, :-1], x + table[:S] * table[-S:], x[:, -2:], all, f32(ids[:, None] + arange(S + T))
    }"""
    k = kernel(source, place)
    for tokens, rows in [(2, 2), (7, 67)]:
        x, table, ids, more = normal(2, tokens, 12), normal(rows, 12), np.int32(range(tokens)), np.int32(range(rows))
        exact = x[:, 1:] - x[:, :-1], x + table[:tokens] * table[-tokens:], x[:, -2:], np.r_[more, ids[1:]]
        for result, wanted in zip(k(x, table, ids, more), (*exact, ids[:, None] + range(tokens + rows)), strict=True):
            np.testing.assert_allclose(result, wanted, atol=1e-6)
    assert open_dims(source) == "BST"
    with pytest.raises(ws.ArgumentError, match="needs T >= S, and this call has S = 7, T = 6"):
        k(x, table[:6], ids, more[:6])
    with pytest.raises(ws.ArgumentError, match="needs S >= 2, and this call has S = 1"):
        k(x[:, :1], table, ids[:1], more)


@in_both_wave_sizes
def test_token_axes_merge_and_split_with_no_copy(place):
    source = """kernel k(x: f16[B, S, K], w: f16[N, K]) -> (f32[S, B, N], f32[B * (S - 1), N]) {
      y = reshape(matmul(reshape(x, [B * S, K]), w), [B, S, N])
      return 2 * transpose(y, 0, 1), reshape(y[:, 1:] + 1, [-1, N])
    }"""
    k, w = kernel(source, place), normal(10, 32, dtype=np.float16)
    for batch, tokens in [(1, 2), (3, 7)]:
        x = normal(batch, tokens, 32, dtype=np.float16)
        y, (swapped, shifted) = np.float64(x) @ w.T, k(x, w)
        close(swapped, 2 * y.swapaxes(0, 1), 2e-3)
        close(shifted, y[:, 1:].reshape(-1, 10) + 1, 2e-3)
    assert has_launches(k, 2) and open_dims(source) == "BS"


def random_views(rng):
    """Returns a chain of views of x [B, S, T, 6] as source and as a function, with its shape."""
    text, steps, shape = "x", [], ["B", "S", "T", "6"]
    for _ in range(rng.integers(2, 6)):
        at, kind = int(rng.integers(len(shape) - 1)), rng.integers(6)
        if kind == 0:
            other = int(rng.integers(len(shape)))
            shape[at], shape[other] = shape[other], shape[at]
            text, step = f"transpose({text}, {at}, {other})", f"np.swapaxes(x, {at}, {other})"
        elif kind == 1 and len(shape) > 2:
            shape[at : at + 2] = [f"({shape[at]}) * ({shape[at + 1]})"]
            text, step = f"reshape({text}, [{', '.join(shape)}])", f"x.reshape({', '.join(shape)})"
        elif kind == 2 and (parts := re.fullmatch(r"\(([^()]+)\) \* \(([^()]+)\)", shape[at])):
            shape[at : at + 1] = rng.permutation(parts.groups()).tolist()
            text, step = f"reshape({text}, [{', '.join(shape)}])", f"x.reshape({', '.join(shape)})"
        elif kind == 3:
            shape[at], cut = f"{shape[at]} - 1", f"[{':, ' * at}{rng.choice(['1:', ':-1'])}]"
            text, step = text + cut, "x" + cut
        elif kind == 4:
            shape[at], axes = f"{shape[at]} + 1", ":, " * at
            text, step = f"concat([{text}, {text}[{axes}-1:]], {at})", f"np.concatenate([x, x[{axes}-1:]], {at})"
        else:
            text, step = f"({text} + 1)", "x + 1"
        steps.append(step)
    return text, steps, shape


@pytest.mark.parametrize("seed", range(12))
def test_any_chain_of_views(seed):
    text, steps, shape = random_views(np.random.default_rng(seed))
    dims = {"B": 5, "S": 7, "T": 6}
    exact = x = np.float32(range(5 * 7 * 6 * 6)).reshape(5, 7, 6, 6)
    for step in steps:
        exact = eval(step, {"np": np, "x": exact, **dims})
    source = f"kernel k(x: f32[B, S, T, 6]) -> f32[{', '.join(shape)}] {{ return {text} }}"
    np.testing.assert_array_equal(kernel(source)(x), exact, source)


def test_a_bundle_keeps_its_bounds(tmp_path, capsys):
    source = "kernel k(x: f32[S, 4], table: f32[T, 4]) -> f32[S - 1, 4] { return (x + table[:S])[1:] }"
    (tmp_path / "k.ws").write_text(source)
    assert main(["compile", str(tmp_path / "k.ws"), "--target", "gfx942", "-o", str(tmp_path / "bundle")]) == 0
    k = ws.load_bundle(tmp_path / "bundle", device="emulator").k
    x, table = normal(5, 4), normal(9, 4)
    np.testing.assert_array_equal(k(x, table), (x + table[:5])[1:])
    with pytest.raises(ws.ArgumentError, match="needs T >= S"):
        k(table, x)
    assert main(["explain", str(tmp_path / "k.ws"), "--target", "gfx942", "S=1"]) == 1
    assert "this is f32[S - 1, 4] with S = 1" in capsys.readouterr().err
