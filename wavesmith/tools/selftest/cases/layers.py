"""The cases of the other ops, and of a whole transformer layer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wavesmith.formats.builtins import builtin, builtin_names
from wavesmith.runtime.views import Array
from wavesmith.tools.selftest.cases.common import Case, expert_layer

_LAYER = """kernel llama_layer(
  x: f32[B, S, E], positions: i32[B, S], lengths: i32[B],
  k_cache: q8_0[B, G, T, D], v_cache: q8_0[B, G, T, D],
  attn_norm: f32[E], wq: q4_0[Q, E], wk: q4_0[KV, E], wv: q8_0[KV, E], wo: q4_0[E, Q],
  ffn_norm: f32[E], gate: q4_0[F, E], up: q4_0[F, E], down: q8_0[E, F],
) -> f32[B, S, E] {
  a = quantize(rms_norm(x, attn_norm, 1e-5), q8_1)
  q = transpose(reshape(matmul(a, wq), [B, S, Q / D, D]), 1, 2)
  k = transpose(reshape(matmul(a, wk), [B, S, G, D]), 1, 2)
  v = transpose(reshape(matmul(a, wv), [B, S, G, D]), 1, 2)

  store(k_cache, positions, rope(k, positions, base = 10000, pairing = adjacent))
  store(v_cache, positions, v)
  turned = f16(rope(q, positions, base = 10000, pairing = adjacent))
  heads = attention(turned, k_cache, v_cache, causal = true, kv_lengths = lengths)
  h = x + matmul(f16(reshape(transpose(heads, 1, 2), [B, S, Q])), wo)

  b = quantize(rms_norm(h, ffn_norm, 1e-5), q8_1)
  return h + matmul(f16(silu(matmul(b, gate)) * matmul(b, up)), down)
}"""
# The caches must have the reference's bytes, which activations that were rounded to 16 bits would not give.
_AS_CODES = "\nschedule llama_layer { expand_first = false }"


def cases() -> Iterator[Case]:
    yield from _maps()
    yield from _decoding()
    yield from _rows()
    yield from _positions()
    yield from map(expert_layer, (1, 5))
    plain = expert_layer(5)
    yield replace(plain, name="experts-act-order", source=plain.source.replace("q4_0", "gptq_group32_sorted1"))
    for tokens in (1, 33):
        dims = {"B": 2, "S": tokens, "E": 256, "G": 2, "T": 80, "D": 64, "Q": 256, "KV": 128, "F": 352}
        ends = np.array([71, 40], np.int32)
        given: dict[str, Array] = {"lengths": ends, "positions": ends[:, None] + np.arange(-tokens, 0, dtype=np.int32)}
        yield Case(f"llama-layer-{tokens}", _LAYER + _AS_CODES, dims, given)


def _maps() -> Iterator[Case]:
    for name in ("q8_1", "q4_0", "mxfp4", "f8e4m3", "q4_k", "tq2_0", "fp8", "fp8_group128", "int8", "packed_nvfp4"):
        source = f"kernel blocks(x: f32[M, K]) -> {name}[M, K] {{ return x }}"
        yield Case(f"quantize-{name}", source, {"M": 11, "K": 5 * builtin(name).block})
    functions = """kernel functions(x: f32[B, M, K], y: f32[K]) -> (f32[B, M, K], f32[B, M, K], f32[B, M, K]) {
      return gelu(8 * x) + relu(y), tanh(8 * x) / exp(y), silu(8 * x) - sigmoid(y)
    }"""
    yield Case("functions", functions, {"B": 2, "M": 3, "K": 101})
    for name, length in (("f16", 77), ("q6_k", 512), ("q4_0", 4480)):
        source = f"""kernel any_size(x: f32[B, M, K], w: {name}[B, N, K]) -> f32[B, M, N] {{
          return matmul(x, w, specialise = false)
        }}"""
        yield Case(f"matmul-of-any-size-{name}", source, {"B": 2, "M": 9, "N": 19, "K": length})
    casts = "kernel casts(x: f32[M, K]) -> (f32[M, K], f32[M, K]) { return f32(f16(x)), f32(bf16(x)) }"
    yield Case("casts", casts, {"M": 5, "K": 300}, bound=0.0)
    tiny = (np.random.default_rng(0).standard_normal((3, 64)) * [[1e-6], [1e-38], [0]]).astype(np.float32)
    source = "kernel blocks(x: f32[M, K]) -> q8_0[M, K] { return x }"
    yield Case("quantize-denormals", source, {"M": 3, "K": 64}, {"x": tiny})
    views = """kernel views(x: f16[M, 2, 160], w: q8_0[3, 16, 160], y: f32[7, 9]) -> (f16[M, 48], f32[3, 7]) {
      z = matmul(transpose(x, 0, 1)[..., 32:], reshape(w, [48, 160])[::2, 32:])
      return relu(reshape(transpose(z, 0, 1), [M, 48])), transpose(y[:, 1::3]) * 2
    }"""
    yield from (Case(f"views-{tokens}", views, {"M": tokens}) for tokens in (2, 37))


def _decoding() -> Iterator[Case]:
    """Every format decodes exactly."""
    for name in builtin_names():
        source = f"kernel values(w: {name}[N, K]) -> f32[N, K] {{ return dequantize(w) }}"
        yield Case(f"dequantize-{name}", source, {"N": 48, "K": 768}, bound=0.0)
    ids = {"ids": np.array([47, 0, -1, 3, 48, 3], np.int32)}
    for name in ("f16", "gptq_int4", "awq_int4", "nf12"):
        source = f"kernel embed(w: {name}[N, K], ids: i32[M]) -> f32[M, K] {{ return gather(w, ids) }}"
        yield Case(f"gather-{name}", source, {"N": 48, "K": 256, "M": 6}, ids, 0.0)


def _rows() -> Iterator[Case]:
    """A row is shorter than a wave, or longer than a workgroup holds in its registers."""
    rows = """kernel rows(x: f32[M, K], r: f32[M, K], w: f32[K]) -> (f32[M, K], f32[M, K], f32[M], f32[K]) {
      h = x + r
      return rms_norm(h, w, 1e-5), softmax(h * 4), sum(h * h, -1), sum(h, 0)
    }"""
    yield from (Case(f"rows-{length}", rows, {"M": 5, "K": length}) for length in (40, 12296))
    top = "kernel top(x: f32[M, K]) -> (f32[M, 5], i32[M, 5]) { return top_k(x, 5) }"
    yield from (Case(f"top_k-{length}", top, {"M": 5, "K": length}, bound=0.0) for length in (5, 5003))
    route = """kernel route(x: f32[M, E], w: f32[E, K]) -> f32[M, K] {
      shares, ids = top_k(x, 4)
      return sum(gather(w, ids) * shares[:, :, None], 1)
    }"""
    yield Case("top_k-and-sum", route, {"M": 7, "E": 130, "K": 50})


def _positions() -> Iterator[Case]:
    positions = {"positions": np.array([[0, 7, 4000], [131071, 1, 2]], np.int32)}
    rope = """kernel turn(x: f32[B, H, S, D], positions: i32[B, S]) -> (f32[B, H, S, D], f32[B, S, H, D]) {
      return rope(x, positions, pairing = halves), transpose(rope(x, positions, pairing = adjacent), 1, 2)
    }"""
    yield Case("rope", rope, {"B": 2, "H": 3, "S": 3, "D": 128}, positions)
    store = "kernel keep(cache: q8_0[G, T, D], slots: i32[S], v: f32[G, S, D]) { store(cache, slots, v) }"
    yield Case("store", store, {"G": 2, "T": 9, "S": 4, "D": 96}, {"slots": np.array([8, -1, 0, 3], np.int32)})
    partial = """kernel turn(x: f32[B, H, S, D], positions: i32[B, S]) -> (f32[B, H, S, D], f32[B, H, S, D]) {
      return rope(x, positions, base = 500000), rope(x, positions, pairing = adjacent, size = 20)
    }"""
    extremes = {"positions": np.array([[0, 1, 100_003], [-7, 2**24 + 1, 2**31 - 1]], np.int32)}
    yield Case("rope-extremes", partial, {"B": 2, "H": 3, "S": 3, "D": 128}, extremes)
    paged = """kernel keep(cache: bf16[P, PAGE, G, D], slots: i32[B, S], v: f32[B, G, S, D]) {
      store(transpose(cache, 1, 2), slots, v)
    }"""
    slots = {"slots": np.array([[8, 9, -1, 0], [12, 2, 2**31 - 1, 11]], np.int32)}
    yield Case("store-paged", paged, {"B": 2, "G": 3, "D": 64, "P": 4, "PAGE": 3, "S": 4}, slots)
