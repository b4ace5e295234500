"""The cases of scalars, elementwise functions, the ops along an axis, batched matmuls and the ops with a state."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from wavesmith.tools.selftest.cases.common import Case


def cases() -> Iterator[Case]:
    yield from _elements()
    yield from _axes()
    yield from _indices()
    yield from _matmuls()
    yield from _convolutions()
    yield from _recurrences()


def _returning(parameters: str, type: str, *expressions: str) -> str:
    return f"kernel k({parameters}) -> ({', '.join([type] * len(expressions))}) {{ return {', '.join(expressions)} }}"


def _elements() -> Iterator[Case]:
    scalars = _returning(
        "alpha: f32, x: f16[M, K], w: q8_0[N, K], n: i32", "f32[M, N]", "alpha * matmul(x, w) / sqrt(K) + f32(n * M)"
    )
    yield from (Case(f"scalars-{tokens}", scalars, {"M": tokens, "N": 77, "K": 256}) for tokens in (1, 40))
    roots = ("sqrt(abs(x))", "rsqrt(abs(x))", "log(abs(x))", "pow(abs(x), y)", "floor(8 * x) * clamp(x, y, 0.3)")
    yield Case("roots-and-powers", _returning("x: f32[M, K], y: f32[K]", "f32[M, K]", *roots), {"M": 3, "K": 101})
    curves = ("erf(8 * x)", "gelu(16 * x, exact = true)", "softplus(16 * x)", "sin(1048576 * x)", "cos(x)")
    yield Case("curves", _returning("x: f32[M, K]", "f32[M, K]", *curves), {"M": 3, "K": 101})
    whole = np.array([0, 1, -1, 7, -7, 33, 100_003, 2**31 - 1, -(2**31)], np.int32)
    integers = ("a / b", "a % b", "(a << b) ^ (a >> b)", "where(a < b, abs(a), a * b)", "i32(f32(a) / 2 + f32(b))")
    source = _returning("a: i32[M, 1], b: i32[K]", "i32[M, K]", *integers)
    yield Case("integers", source, {"M": len(whole), "K": len(whole)}, {"a": whole[:, None], "b": whole})


def _axes() -> Iterator[Case]:
    rows = """kernel rows(x: f32[M, K], w: f32[K]) -> (f32[M, K], f32[M, K], f32[M], f32[M], i32[M]) {
      return layer_norm(x, w, w, 1e-5), cumsum(softmax(x)), amax(x) - amin(x), mean(abs(x)), argmax(x)
    }"""
    yield from (Case(f"reductions-{length}", rows, {"M": 5, "K": length}) for length in (40, 12296))
    tokens = """kernel tokens(x: f32[M, K]) -> (f32[M, K], f32[M, K], f32[K], i32[K]) {
      return cumsum(x, 0), softmax(x, 0), amax(x, 0) * mean(abs(x), 0), argmax(x, 0)
    }"""
    yield Case("reductions-of-tokens", tokens, {"M": 700, "K": 6})
    for length, count in ((100, 100), (8001, 2048), (9001, 40), (4500, 4500)):
        source = f"kernel top(x: f16[M, K]) -> (f32[M, {count}], i32[M, {count}]) {{ return top_k(x, {count}) }}"
        yield Case(f"top_k-{count}-of-{length}", source, {"M": 2, "K": length}, bound=0.0)
    for length, size in ((96, 32), (1024, 1024), (4096, 4096)):
        source = _returning("x: f32[M, K]", "f32[M, K]", f"hadamard(rms_norm(x, 1, 0), {size})")
        yield Case(f"hadamard-{size}", source, {"M": 3, "K": length})


def _indices() -> Iterator[Case]:
    mask = """kernel masked(q: f16[B, H, S, D], k: f16[B, H, T, D], ends: i32[S]) -> f32[B, H, S, D] {
      return attention(q, k, k, scale = 2, mask = where(arange(T) <= (ends + T - S)[:, None], 0, -inf))
    }"""
    ends = {"ends": np.arange(19, dtype=np.int32)}
    yield Case("computed-mask", mask, {"B": 1, "H": 2, "S": 19, "T": 71, "D": 64}, ends)
    picks = """kernel picks(x: f16[M, K], y: f32[M, 4], ids: i32[K]) -> (f16[M, K], f32[M, K + 4], f16[M, 2, K]) {
      return take_along_axis(x, ids), concat([y, x]), concat([x[:, None], f16(-x)[:, None]], 1)
    }"""
    yield Case("take-and-concat", picks, {"M": 5, "K": 40}, {"ids": np.arange(40, dtype=np.int32) * 7 % 43 - 1}, 0.0)
    sums = """kernel sums(x: f32[B, S, D], past: f32[B, T, D]) -> (f32[B * (S + T - 1), D], f32[B, S, D]) {
      return reshape(concat([past, x[:, 1:]], 1), [-1, D]), x * past[:, -S:]
    }"""
    yield Case("sums-of-token-counts", sums, {"B": 3, "S": 5, "T": 37, "D": 24})
    source = _returning("x: f32[M, D], at: i32[M], f: f32[D / 2]", "f32[M, D]", "rope(x, at, freqs = f, scale = 1.25)")
    yield Case("rope-rescaled", source, {"M": 4, "D": 64}, {"at": np.array([0, -7, 131071, 2**24 + 1], np.int32)})


def _matmuls() -> Iterator[Case]:
    for weights, tokens in (("q8_0", 1), ("q4_0", 5), ("f16", 70)):
        source = _returning(f"x: f16[B, H, M, K], w: {weights}[H, N, K]", "f32[B, H, M, N]", "matmul(x, w)")
        yield Case(f"batched-{weights}-{tokens}", source, {"B": 2, "H": 3, "M": tokens, "N": 77, "K": 256})
    parameters = "x: f16[M, K], w: q4_k[N, K], a: f16[R, K], b: f16[N, R]"
    source = _returning(parameters, "f32[M, N]", "matmul(x, w) + 2 * matmul(f16(matmul(x, a)), b)")
    yield from (Case(f"lora-{tokens}", source, {"M": tokens, "N": 77, "K": 512, "R": 16}) for tokens in (1, 7))
    parameters = "x: f16[M, K], w: q8_0[E, N, K], bias: f32[E, N], ids: i32[M, 2]"
    source = _returning(parameters, "f32[M, N]", "sum(grouped_matmul(x, w, ids) + gather(bias, ids), 1)")
    for tokens in (1, 70):
        ids = {"ids": (np.arange(2 * tokens, dtype=np.int32).reshape(-1, 2) * 3 + 1) % 7}
        yield Case(f"expert-bias-{tokens}", source, {"M": tokens, "E": 5, "N": 77, "K": 256}, ids)


def _convolutions() -> Iterator[Case]:
    parameters = "x: f16[B, S, C], w: f32[C, 4], state: f16[B, 3, C]"
    source = _returning(parameters, "f32[B, S, C]", "silu(causal_conv(x, w, state))")
    yield from (Case(f"causal_conv-{tokens}", source, {"B": 3, "S": tokens, "C": 200}) for tokens in (1, 21))
    parameters = "x: f32[1, S, C], w: f32[C, 4], state: f32[P, 3, C], ends: i32[B], slots: i32[B]"
    source = _returning(parameters, "f32[1, S, C]", "causal_conv(x, w, state, ends = ends, slots = slots)")
    ids = {"ends": np.array([1, 1, 18, 26, 47], np.int32), "slots": np.array([4, 0, -1, 2, 1], np.int32)}
    yield Case("causal_conv-packed", source, {"S": 50, "C": 72, "P": 6, "B": 5}, ids)


def _recurrences() -> Iterator[Case]:
    """Keys are short enough for the delta rule to be stable."""
    rules = {
        "mamba": ("bf16", "", "log_decay = -0.1 * abs(g)", 128, 64),
        "gated": ("f16", ", DK", "log_decay = -abs(g)", 40, 24),
        "delta": ("f16", "", "log_decay = -0.1 * abs(g), beta = sigmoid(g)", 128, 128),
        "f32": ("f32", "", "log_decay = -0.1 * abs(g), beta = sigmoid(g)", 64, 24),
    }
    for name, (type, each_row, gates, key_size, value_size) in rules.items():
        parameters = f"q: {type}[B, G, S, DK], k: f32[B, G, S, DK], v: {type}[B, H, S, DV], g: f32[B, H, S{each_row}]"
        call = f"linear_attention(q, {type}(k / sqrt(2 * DK)), v, state, {gates}"
        sizes = {"G": 1, "H": 2, "DK": key_size, "DV": value_size}
        source = _returning(f"{parameters}, state: f32[B, H, DK, DV]", "f32[B, H, S, DV]", f"{call})")
        yield from (Case(f"linear_attention-{name}-{S}", source, sizes | {"B": 2, "S": S}) for S in (1, 5, 70))
        swapped = f"{call})".replace("state", "transpose(state, 2, 3)")
        source = _returning(f"{parameters}, state: f32[B, H, DV, DK]", "f32[B, H, S, DV]", swapped)
        for tokens in (1, 800 if name in ("mamba", "delta") else 40):
            yield Case(f"linear_attention-{name}-transposed-{tokens}", source, sizes | {"B": 1, "S": tokens})
        parameters = f"{parameters.replace('[B,', '[1,')}, state: f32[P, H, DK, DV], ends: i32[B], slots: i32[B]"
        source = _returning(parameters, "f32[1, H, S, DV]", f"{call}, ends = ends, slots = slots)")
        ids = {"ends": np.array([1, 1, 18, 26, 61], np.int32), "slots": np.array([4, 0, -1, 2, 1], np.int32)}
        yield Case(f"linear_attention-{name}-packed", source, sizes | {"S": 64, "P": 6, "B": 5}, ids)
