"""llama.cpp's flash attention on RDNA for many queries, with the kernel and the tile that its host code chooses.

Only the main kernel is launched, with a workgroup for each tile. The scan of the mask that tells it where to stop is
done here, and so costs the peer nothing.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.outside.checks import Check, Trial, attention, causal_bias, normal, poisoned
from benchmarks.outside.llama_cpp import F32, I32, I64, Backend, Random, divisor
from benchmarks.timings.cases import Call
from wavesmith.emulator.arguments import Arguments

COLUMNS = 64
"""The queries of a workgroup, counting each head."""
_KEY_STEP = 256
_WITHOUT_MMA = (40, 72)


def flash_attention(
    backend: Backend, q: np.ndarray, k: np.ndarray, v: np.ndarray, mask: np.ndarray | None, out: np.ndarray
) -> Call:
    """q is f32 [B, H, S, D], k and v are f16 [B, G, T, D], the mask is f16 [S, T], and out is f32 [B, S, H, D]."""
    (batch, heads, queries, size), (_, groups, keys, _) = q.shape, k.shape
    is_padded = mask is not None and keys % _KEY_STEP == 0
    together = next(count for count in (8, 4, 2, 1) if heads // groups % count == 0) if is_padded else 1
    rows = COLUMNS // together
    tiles, others, sizes = -(-queries // rows), batch * heads // together, f"{size}, {size}, {rows}, {together}"
    ends = np.tile(_key_ends(mask, rows), batch) if mask is not None and is_padded else None
    arguments = _arguments(q, k, v, mask, ends, out)
    if together == 1 or size in _WITHOUT_MMA:
        threads, *_ = _configuration(backend, "tile", "get_config_amd_rdna", size)
        kernel = backend.kernel("fattn-tile.cuh", f"flash_attn_tile<{sizes}, false>")
        return Call(*kernel, (tiles, 1, others), (32, threads // 32), arguments)
    threads, _, step, of_keys, of_values, combined, _ = _configuration(backend, "mma-f16", "get_config_rdna", size)
    staged = step * (max(of_keys, of_values) + 4) + rows * (step // 2 + 4)
    words = max(threads // 2 * (combined + 4), COLUMNS * (size // 2 + 4), staged)
    kernel = backend.kernel("fattn-mma-f16.cuh", f"flash_attn_ext_f16<{sizes}, false, false, false>")
    return Call(*kernel, tiles * others, (32, threads // 32), arguments, 4 * words)


def _arguments(
    q: np.ndarray, k: np.ndarray, v: np.ndarray, mask: np.ndarray | None, ends: np.ndarray | None, out: np.ndarray
) -> Arguments:
    (batch, heads, queries, size), (_, groups, keys, _) = q.shape, k.shape
    row, whole = (0, 0) if mask is None else (mask.strides[0], mask.nbytes)
    return (
        *(q, k, v, mask, None, ends, None, out, None, *map(F32, (size**-0.5, 0, 1, 1)), I32(heads), F32(0)),
        *(I32(size), divisor(queries), *map(I32, (heads, batch, *q.strides[2::-1], size, keys, groups, batch))),
        *[I32(k.strides[2]), I32(k.strides[1]), I64(k.strides[0])] * 2,
        *(I32(queries), I32(1), I32(1), I32(row), I64(whole), I64(whole)),
    )


def _key_ends(mask: np.ndarray, rows: int) -> np.ndarray:
    """For each tile of queries, the end of the last 256 keys that it sees any of."""
    ends = mask.shape[1] - np.isfinite(mask)[:, ::-1].argmax(axis=1)
    return (-(-np.maximum.reduceat(ends, range(0, len(ends), rows)) // _KEY_STEP) * _KEY_STEP).astype(np.int32)


def _configuration(backend: Backend, file: str, function: str, size: int) -> list[int]:
    """Reads a row of one of the source's tables."""
    text = (backend.folder / "ggml" / "src" / "ggml-cuda" / f"fattn-{file}.cuh").read_text().replace(" ", "")
    row = re.search(rf"_CASE\({size},{size},{COLUMNS},([\d,]*\d)", text.partition(f"{function}(const")[2])
    assert row is not None
    return [int(each) for each in row[1].split(",")]


def _flash_attention(backend: Backend, kind: str, random: Random) -> Trial:
    """`prefill` takes the kernel that llama.cpp would for heads of 128, and `vision` for heads of 72 with no mask."""
    heads, queries, keys, size = 2, 1 if kind == "vec" else 64, 256, 72 if kind == "vision" else 128
    q, out = normal(random, (1, heads, queries, size), F32), poisoned((queries, heads, size), F32)
    k, v = (normal(random, (1, 1, keys, size), np.float16) for _ in "kv")
    mask = None if kind == "vision" else causal_bias(queries, keys).astype(np.float16)
    expected = attention(q[0], k[0], v[0], 0 if mask is None else mask).transpose(1, 0, 2)
    if kind in ("prefill", "vision"):
        return Trial([flash_attention(backend, q, k, v, mask, out)], out, expected)
    file, name, grid, block, lds = {
        "vec": ("vec", "ext_vec<128, 1, GGML_TYPE_F16, GGML_TYPE_F16, false>", (1, 1, heads), (32, 4), 0),
        "tile": ("tile", "tile<128, 128, 16, 2, false>", (4, 1, 1), (32, 8), 0),
        "mma": ("mma-f16", "ext_f16<128, 128, 32, 2, false, false, false>", 2, (backend.wave_size, 4), 24 << 10),
    }[kind]
    kernel = backend.kernel(f"fattn-{file}.cuh", f"flash_attn_{name}")
    return Trial([Call(*kernel, grid, block, _arguments(q, k, v, mask, None, out), lds)], out, expected)


def checks(folder: Path) -> Iterator[Check]:
    for chip in ("gfx1151", "gfx1201", "gfx942"):
        for kind in ("vec", "tile", *(["mma"] if chip == "gfx942" else ["prefill", "vision"])):
            prepare = partial(_flash_attention, Backend(folder, chip), kind)
            yield Check(f"llama.cpp flash attention, {kind}", chip, 4e-3, prepare)
