"""The cases of attention: its options, head sizes and kinds of KV cache."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wavesmith.tools.selftest.cases.common import Case, attention


def cases() -> Iterator[Case]:
    yield attention("attention-window", "f16", "window = 40, softcap = 5", S=70, T=200)
    yield attention("attention-mask", "f16", "mask = mask", S=37, T=101, D=80)
    yield attention("attention-wide-heads", "bf16", "causal = true", S=20, T=50, D=256)
    yield attention("attention-blocks", "f16", "causal = true", "q4_0", S=40, T=33, D=128)
    yield attention("attention-splits", "bf16", "causal = true", schedule="splits = 3", S=2, T=300)
    for mode in ("none", "groups"):
        yield attention(f"attention-{mode}", "f16", "causal = true", schedule=f"interleave = {mode}", S=130, T=260)
    paged, table = "kv_lengths = lengths, block_table = table", [[3, 0, 4], [1, 2, 2]]
    yield attention("attention-paged", "f16", paged, B=2, S=1, P=5, T=16, lengths=[41, 20], table=table)
    packed = "causal = true, q_ends = q_ends, kv_ends = kv_ends"
    yield attention("attention-packed", "bf16", packed, B=3, S=90, T=120, q_ends=[5, 5, 90], kv_ends=[9, 30, 120])
    for size, queries in ((8, 1), (40, 65), (72, 2), (200, 31)):
        yield attention(f"attention-size-{size}", "bf16", "causal = false", H=6, S=queries, T=191, D=size)
    yield attention("attention-fp8", "f16", "causal = true", "f8e4m3", S=17, T=129)
    yield attention("attention-q5_1", "bf16", "causal = true, window = 50", "q5_1", H=14, S=1, T=257)
    yield attention("attention-odd-pages", "f16", paged, B=2, S=9, P=5, T=24, lengths=[71, 0], table=table)
    fused = """kernel heads(qkv: f16[B, S, 8, D]) -> f16[B, S, 4 * D] {
      all = transpose(qkv, 1, 2)
      return reshape(transpose(attention(all[:, :4], all[:, 4:6], all[:, 6:], causal = true), 1, 2), [B, S, 4 * D])
    }"""
    for queries in (3, 77):
        yield Case(f"attention-views-{queries}", fused, {"B": 2, "S": queries, "D": 64})
    yield from _of_softmax()
    yield from _of_keys()
    yield from _of_heads()


def _of_softmax() -> Iterator[Case]:
    options = "causal = true, sinks = sinks, alibi = alibi, lse = true"
    yield attention("attention-sinks-alibi-lse", "bf16", options, S=70, T=200)
    yield attention("attention-sinks-alibi-lse-splits", "f16", options, schedule="splits = 3", S=2, T=300)


def _of_keys() -> Iterator[Case]:
    yield attention("attention-chunks", "f16", "causal = true, chunk = 48", S=70, T=200)
    indices = np.random.default_rng(0).integers(-9, 210, (2, 3, 75)).tolist()
    yield attention("attention-indices", "f16", "indices = indices", B=2, S=3, T=200, indices=indices)
    for name, cache, queries in (("prefill", "f16", 150), ("decode", "q8_0", 2)):
        case = attention(f"attention-hidden-tiles-{name}", "f32", "mask = mask", cache, S=queries, T=1100)
        keys = np.arange(1100)
        is_seen = (keys <= np.arange(800, 800 + queries)[:, None]) & ((keys < 4) | (keys >= 300))
        yield replace(case, given={"mask": np.where(is_seen, 0, -np.inf).astype(np.float16)})


def _of_heads() -> Iterator[Case]:
    yield attention("attention-narrower-values", "bf16", "causal = true", S=70, T=90, D=192, DV=128)
    yield attention("attention-size-512", "f16", "causal = true", S=20, T=70, D=512)
    yield attention("attention-latent", "bf16", "lse = true", B=2, H=16, G=1, S=1, T=150, D=576, LATENT=512)
    yield attention("attention-latent-blocks", "f16", "causal = true", "q8_0", G=1, S=11, T=70, D=576, LATENT=512)
