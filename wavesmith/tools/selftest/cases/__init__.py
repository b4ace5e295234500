"""The conformance cases. Most are small and ragged, so that every kernel meets the edges of its tiles."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wavesmith.targets.target import Target
from wavesmith.tools.selftest.cases import attentions, axes, eight_bit, large, layers, matmul, ring_attentions
from wavesmith.tools.selftest.cases.common import Case, attention, expert_layer, linear

__all__ = ["Case", "cases_for"]


def cases_for(target: Target) -> list[Case]:
    quick = [replace(case, is_quick=True) for case in _quick()]
    in_hip = _quick() if target.platform == "hip" else ()
    through_hip = [replace(case, name=f"hip-{case.name}", backend="hip") for case in in_hip]
    return [
        *quick,
        *matmul.cases(target),
        *eight_bit.cases(target),
        *attentions.cases(),
        *(ring_attentions.cases() if target.warpgroup_matrices else ()),
        *layers.cases(),
        *axes.cases(),
        *through_hip,
        *large.cases(),
    ]


def _quick() -> Iterator[Case]:
    """There is one for each kind of launch."""
    yield linear("decode-q8_1", "q4_k", "q8_1", 1)
    yield linear("decode-f16", "q6_k", "f16", 3)
    yield linear("prefill-q8_1", "q5_0", "q8_1", 40, "expand_first = auto")
    yield linear("prefill-f16", "q4_k", "f16", 133)
    ffn = """kernel ffn(x: f16[M, D], gate: q5_0[F, D], up: q5_0[F, D], down: q4_k[D, F]) -> f16[M, D] {
      h = silu(matmul(x, gate)) * matmul(x, up)
      return matmul(f16(h), down)
    }"""
    yield Case("feed-forward", ffn, {"M": 19, "D": 96, "F": 256})
    gather = "kernel embed(w: q4_k[N, K], ids: i32[M]) -> f32[M, K] { return gather(w, ids) }"
    yield Case("gather", gather, {"N": 9, "K": 512, "M": 6}, {"ids": np.array([8, 0, -1, 3, 9, 3], np.int32)}, 0.0)
    yield attention("attention-prefill", "bf16", "causal = true", S=150, T=170, D=128)
    yield attention("attention-decode", "f16", "kv_lengths = lengths", "q8_0", B=2, S=1, T=700, lengths=[700, 133])
    norm = """kernel norm(x: f16[M, K], weight: f32[K]) -> (f32[M, K], f32[M, K]) {
      return rms_norm(x, weight, 1e-5), softmax(8 * x)
    }"""
    yield Case("norm-and-softmax", norm, {"M": 5, "K": 2050}, bound=1e-5)
    yield expert_layer(70)
