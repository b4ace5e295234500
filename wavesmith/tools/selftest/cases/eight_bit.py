"""The cases of matmuls whose activations are stored as 8-bit codes."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from wavesmith.targets.instruction import Matrix
from wavesmith.targets.target import Target
from wavesmith.tools.selftest.cases.common import Case

# The products are exact. This leaves room for an MMA that truncates its sums, and for activations that are expanded.
_EXACT, _EXPANDED = 1e-3, 8e-3
_TOKEN, _INT8 = ("fp8(step = 32)",) * 2, ("int8(step = 32)",) * 2
_BLOCK = "fp8(group = 128, step = 32)", "fp8(rows = 128, group = 128, step = 32)"


def cases(target: Target) -> Iterator[Case]:
    has_fp8 = any(matrix.operand.startswith("e4m3") for matrix in (*target.matrices, *target.warpgroup_matrices))
    bound = _EXACT if has_fp8 else _EXPANDED
    for name, formats, tokens, schedule in (
        ("token-1", _TOKEN, 1, ""),
        ("token-300", _TOKEN, 300, ""),
        ("token-long-slices", _TOKEN, 100, "tile_k = 256"),
        ("block-5", _BLOCK, 5, "splits = 3"),
        ("block-300", _BLOCK, 300, "streamed = true"),
        ("int8-3", _INT8, 3, ""),
        ("int8-300", _INT8, 300, "streamed = true"),
        ("int8-groups", ("int8(group = 128, step = 32)",) * 2, 70, ""),
        ("int8-by-2-bits", (_INT8[0], "q2_0_g128"), 40, ""),
        ("weights-only", ("f16", _TOKEN[1]), 70, ""),
        ("tensor", ("fp8(rows = N, step = 32)",) * 2, 40, ""),
        ("unscaled", ("f8_e4m3",) * 2, 40, ""),
    ):
        yield _linear(f"eight-bit-{name}", formats, tokens, schedule, bound)
    choices = np.random.default_rng(0).choice([-1, 0, 2, 2, 2, 3, 4, 6, 7], (150, 3)).astype(np.int32)
    for name, (x, w), tokens in (("block", _BLOCK, 1), ("block", _BLOCK, 150), ("int8", _INT8, 40)):
        source = f"""kernel gated(x: {x}[M, K], gate: {w}[E, N, K], up: {w}[E, N, K], ids: i32[M, 3]) -> f32[M, 3, N] {{
          return grouped_matmul(x, gate, ids) * grouped_matmul(x, up, ids)
        }}"""
        dims = {"M": tokens, "E": 7, "N": 141, "K": 416}
        yield Case(f"eight-bit-experts-{name}-{tokens}", source, dims, {"ids": choices[:tokens]}, bound)
    source = """kernel linear(x: bf16[B, S, K], w: fp8[N, K], bias: f32[N]) -> f32[B, S, N] {
      return matmul(quantize(x, fp8), w) + bias
    }"""
    yield Case("eight-bit-quantized-here", source, {"B": 3, "S": 50, "N": 203, "K": 768})


def only_for_stored_codes(matrix: Matrix) -> Case | None:
    """Returns the case of an fp8 instruction that is too deep for scales in f16 for each 32, or None for any other."""
    if matrix.operand not in ("e4m3", "e5m2") or matrix.k <= 32:
        return None
    format = f"fp8(code = {matrix.operand}, {'group = 32, scale = e8m0' if matrix.scaled else 'step = 32'})"
    return _linear(f"matrix-{matrix.name}", (format, format), 37, f"matrix = {matrix.name}", _EXACT)


def _linear(name: str, formats: tuple[str, ...], tokens: int, schedule: str, bound: float) -> Case:
    x, w = formats
    k = 1696 if "step = 32" in w else 1664
    source = f"kernel linear(x: {x}[M, K], w: {w}[N, K]) -> f32[M, N] {{ return matmul(x, w) }}"
    return Case(name, f"{source}\nschedule linear {{ {schedule} }}", {"M": tokens, "N": 203, "K": k}, bound=bound)
