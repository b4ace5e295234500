"""The cases of matmul: every format, matrix instruction and way through LDS."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

import ml_dtypes
import numpy as np

from wavesmith.api.codec import quantize
from wavesmith.formats.builtins import builtin, builtin_names
from wavesmith.formats.unpack.patterns import has_patterns, patterns_of
from wavesmith.ir.graph.types import FLOATS
from wavesmith.targets.target import Target
from wavesmith.tools.selftest.cases.common import Case, expert_layer, linear
from wavesmith.tools.selftest.cases.eight_bit import only_for_stored_codes

# Weights and activations that each kind of matrix instruction multiplies.
_OPERANDS = {
    "f16": ("q4_k", "f16"),
    "bf16": ("q4_k", "bf16"),
    "i8": ("q4_k", "q8_1"),
    "i4": ("q4_0", "q4_0"),
    "e4m3": ("f8e4m3", "f8e4m3"),
    "e4m3fnuz": ("f8e4m3", "f8e4m3"),
    "e5m2": ("f8e5m2", "f8e5m2"),
    "e2m1": ("mxfp4", "mxfp4"),
    "e3m2": ("mxfp6", "mxfp6"),
}


def cases(target: Target) -> Iterator[Case]:
    yield from _formats()
    yield from _matrices(target)
    yield from _schedules()
    yield from _ways_through_lds(target)
    yield from _edges()
    yield from _one_token(target)
    yield from _grouped()
    yield from _lossless()
    if target.warpgroup_matrices:
        yield from _rings()


def _formats() -> Iterator[Case]:
    """Each format runs in both regimes, which alternate between the two kinds of activations."""
    for index, name in enumerate(builtin_names()):
        first, second = ("q8_1", "f16") if index % 2 else ("f16", "q8_1")
        if has_patterns(builtin(name)):
            first = second = patterns_of(builtin(name)).type
        yield linear(f"{name}-decode", name, first, 1 + index % 8)
        yield linear(f"{name}-prefill", name, second, 9 + index)
    for name in ("gptq_bits3_sorted1", "fp8_rows128_group128", "packed_int_group32_zeros1"):
        yield linear(f"{name}-decode", name, "f16", 2)
        yield linear(f"{name}-prefill", name, "bf16", 21)
    for name in FLOATS:
        yield linear(f"{name}-decode", name, name, 2, k=203)
        yield linear(f"{name}-prefill", name, name, 21, k=203)


def _matrices(target: Target) -> Iterator[Case]:
    """Lane layouts are what an emulator is most likely to share a mistake in."""
    for matrix in target.matrices:
        if case := only_for_stored_codes(matrix):
            yield case
        elif matrix.operand in _OPERANDS:
            yield linear(f"matrix-{matrix.name}", *_OPERANDS[matrix.operand], 37, f"matrix = {matrix.name}")


def _schedules() -> Iterator[Case]:
    for lanes in (2, 8, 32):
        yield linear(f"lanes-{lanes}", "q4_0", "q8_1", 2, f"lanes_per_row = {lanes}", k=2080)
    for stages in (1, 2, 3):
        yield linear(f"stages-{stages}", "q8_0", "f16", 20, f"stages = {stages}, waves = 4", k=1056)
    for tokens in (2, 40):
        yield linear(f"splits-{tokens}", "q4_k", "q8_1", tokens, "splits = 3", k=2560)
    yield linear("general-unpack", "q3_k", "f16", 2, "unpack = general")


def _ways_through_lds(target: Target) -> Iterator[Case]:
    yield linear("swizzled", "q4_0", "q8_1", 40, "layout = swizzled")
    yield linear("capped", "q4_0", "q8_1", 1, "resident = 2")
    if target.has("load_to_lds_wait"):
        yield linear("direct-f16", "q4_k", "f16", 40, "staging = direct")
        yield linear("direct-q8_1", "q4_k", "q8_1", 40, "staging = direct")
    if target.main_loop:
        yield linear("largest-tile", "q4_k", "bf16", 300, "waves = 8, tile_m = 256, tile_n = 128, splits = 1")
        yield linear("waves-along-k", "q6_k", "bf16", 40, "waves_along_k = 4, splits = 1", k=2304)
        yield linear("split-tail", "q4_0", "bf16", 40, "split_tail = true", k=2080)
    if any(matrix.halves_per_sum for matrix in target.matrices):
        yield linear("f16-sums", "q4_k", "f16", 40, "accumulate = f16")


def _edges() -> Iterator[Case]:
    for tokens in (1, 16):
        # A narrow intermediate would overflow at these sums.
        large = {"x": np.full((tokens, 768), 4064, np.float32)}
        yield replace(linear(f"large-sums-{tokens}", "q4_k", "q8_1", tokens), given=large)
    for activations, tokens in (("bf16", 3), ("bf16", 257), ("f32", 1), ("f32", 17)):
        yield linear(f"activations-{activations}-{tokens}", "q6_k", activations, tokens)
    for weights, tokens in (("gptq_int4", 1), ("awq_int4", 33)):
        # Rows of these formats share their loads only if N is even.
        even = linear(f"odd-rows-{weights}", weights, "f16", tokens)
        yield replace(even, dims={**even.dims, "N": 131})
    for name, x, tokens in (("f16", "x", 1), ("q8_1", "quantize(x, q8_1)", 70)):
        source = f"""kernel biased(x: f16[M, K], w: q4_0[N, K], bias: f32[N]) -> f16[M, N] {{
          return matmul({x}, w) + bias
        }}
        schedule biased {{ splits = 3 }}"""
        yield Case(f"splits-epilogue-{name}", source, {"M": tokens, "N": 37, "K": 1696})


def _one_token(target: Target) -> Iterator[Case]:
    for name, operand in {"bf16": "bf16(n)", "q8_1": "quantize(n, q8_1)"}.items():
        source = f"""kernel normed(x: bf16[M, K], g: bf16[K], w: q4_k[N, K]) -> f32[M, N] {{
          n = rms_norm(x, g, 1e-5)
          return matmul({operand}, w)
        }}
        schedule normed {{ fixed_point = true }}"""
        yield Case(f"normalized-{name}", source, {"M": 1, "N": 37, "K": 2304})
    for index, name in enumerate(builtin_names() if target.stages_fixed_point else ()):
        if not has_patterns(builtin(name)):
            yield linear(f"fixed-point-{name}", name, ("bf16", "f16")[index % 2], 1, "fixed_point = true")


def _grouped() -> Iterator[Case]:
    """One expert gets most of the tokens and one gets none. Some ids are out of range."""
    choices = np.random.default_rng(0).choice([-1, 0, 2, 2, 2, 3, 4, 5, 6, 7], (150, 3)).astype(np.int32)
    for weights, stored, x, tokens in (
        ("q4_k", "f16", "x", 150),
        ("q4_0", "f32", "quantize(x, q8_1)", 1),
        ("q4_0", "f32", "quantize(x, q8_1)", 150),
        ("q8_0", "f32", "x", 40),
        ("gptq_int4", "bf16", "x", 1),
        ("gptq_int4", "bf16", "x", 40),
        ("iq3_s", "f32", "quantize(x, q8_1)", 1),
        ("iq2_xxs", "f16", "x", 40),
        ("nf12", "bf16", "x", 1),
        ("nf12", "bf16", "x", 40),
    ):
        source = f"""kernel grouped(x: {stored}[M, K], w: {weights}[E, N, K], ids: i32[M, 3]) -> f32[M, 3, N] {{
          return grouped_matmul({x}, w, ids)
        }}"""
        dims = {"M": tokens, "E": 7, "N": 80, "K": 256}
        yield Case(f"grouped-{weights}-{tokens}", source, dims, {"ids": choices[:tokens]})


def _lossless() -> Iterator[Case]:
    """A zero or a tiny value makes its group escape to nf12's side table. Sums of bf16 products are in f32."""
    rng = np.random.default_rng(0)
    values = rng.choice([-1, 1], (80, 1088)) * np.exp2(rng.uniform(-12, 0, (80, 1088)))
    some, every = np.where(rng.random(values.shape) < 0.01, 0, values), values * np.resize([2.0**-40, 1], 1088)
    for name, w, tokens, schedule in (
        ("some-escape-1", some, 1, ""),
        ("some-escape-129", some, 129, "splits = 3"),
        ("all-escape-1", every, 1, "splits = 2"),
        ("all-escape-17", every, 17, ""),
        ("decode-first", some, 300, "decode_first = true"),
    ):
        case, stored = linear(f"nf12-{name}", "nf12", "bf16", tokens, schedule, 1088), w.astype(ml_dtypes.bfloat16)
        yield replace(case, given={"w": quantize(stored, "nf12")}, bound=1e-5)


def _rings() -> Iterator[Case]:
    """The lengths leave rows aligned to 16, 8 or 4 bytes, so that every way of loading a ring is met."""
    for index, name in enumerate(builtin_names()):
        activations, k = "bf16" if index % 4 == 3 else "f16", 256 * (8, 10, 6)[index % 3]
        yield linear(f"ring-{name}", name, activations, 2 + 11 * index, "regime = ring", k)
    for name in ("f16", "bf16", "prepacked(q4_0)", "prepacked(q6_k)"):
        source = linear("", "f16", "bf16" if name == "bf16" else "f16", 1).source.replace("w: f16", f"w: {name}")
        yield Case(f"ring-{re.sub(r'[()]', '', name)}", source, {"M": 70, "N": 77, "K": 1536 if "(" in name else 1056})
    for name, tokens, k, schedule in (
        ("many-tiles", 1500, 320, "tile_m = 8, tile_n = 64, resident = 1"),
        ("uneven-splits", 20, 2880, "splits = 5"),
        ("streamed", 16, 40960, "tile_m = 16, tile_n = 64, resident = 1, streamed = true"),
        ("four-rows", 150, 1280, "waves = 8, tile_n = 256, tile_m = 64"),
        ("long-turns", 12, 2816, "tile_k = 128, unroll = 4, stages = 2"),
        ("most-tokens", 600, 1024, "tile_m = 256"),
        ("copied-weights", 70, 2880, "tile_k = 64, unroll = 4"),
        ("wave-mmas", 29, 2880, "matrix = f16_16x8x16, waves = 4, tile_m = 32, tile_n = 128"),
        ("fixup-after-rounds", 1100, 4096, "fixup = true, tile_m = 8, tile_n = 64, resident = 1"),
        ("fixup-many-parts", 16, 40960, "fixup = true, tile_m = 16, tile_n = 64, splits = 32"),
        ("fixup-most-tokens", 600, 4160, "fixup = true, tile_m = 256"),
    ):
        yield linear(f"ring-{name}", "q4_0", "f16", tokens, f"regime = ring, {schedule}", k)
    for index, name in enumerate(("q4_0", "q4_1", "q5_0", "q2_k", "q3_k", "q4_k", "q5_k", "q6_k", "awq_int4")):
        yield linear(f"ring-pairs-{name}", name, "bf16", 1 + 5 * index, "regime = ring", 2048)
    gated = """kernel gated(x: bf16[M, K], gate: q4_k[N, K], up: q4_k[N, K]) -> f32[M, N] {
      return silu(matmul(x, gate)) * matmul(x, up)
    }
    schedule gated { fixup = true }"""
    yield Case("ring-fixup-gated", gated, {"M": 150, "N": 203, "K": 4096})
    yield linear("ring-odd-rows", "q4_0", "f16", 70, k=13 * 32)
    sparse = expert_layer(5)
    source, ids = sparse.source + "schedule experts { regime = ring, tile_m = 128 }", np.full((5, 2), 2, np.int32)
    yield replace(sparse, name="ring-empty-experts", source=source, given={"ids": ids})
    batched = """kernel linear(x: f16[B, S, K], w: q4_k[N, K], bias: f32[N], rest: f16[B, S, N]) -> f16[B, S, N] {
      return gelu(matmul(x, w) + bias) + rest
    }"""
    yield Case("ring-batched", batched, {"B": 3, "S": 50, "N": 200, "K": 768})
    slices = "schedule linear { tile_k = 64, unroll = 4 }"
    yield Case("ring-copied-activations", batched + slices, {"B": 3, "S": 50, "N": 200, "K": 768})
    yield Case("ring-epilogue", batched + "schedule linear { splits = 1 }", {"B": 3, "S": 50, "N": 203, "K": 768})
