"""ROCm/aiter's handwritten GEMM and attention kernels for CDNA, launched as its own C++ launches them.

The figures are from commit e4048607. aiter_gemm.csv holds rows of the tuning tables under aiter/configs: for each
kernel, four rows evenly spaced by time (twelve if it is fitted), and twenty shapes that two kernels share. Rows that
time a memset too are left out. aiter_attention.csv holds five sizes, evenly spaced by work, of each column of the table
in op_tests/cpp/mha/README.md. The rounding of the gfx942 kernels is that of the commands which that page gives.
"""

from __future__ import annotations

import csv
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from benchmarks.timings.cases import Call, Case
from wavesmith.emulator.binary.code_objects import code_objects
from wavesmith.simulator.hardware import hardware_of

_SOURCE = "ROCm/aiter@e4048607"
_FITTED = {
    "gfx950": (
        "bf16gemm_bf16_tn_256x256",
        "bf16gemm_fp32bf16_tn_64x64_splitk_clean",
        "f4gemm_bf16_per1x32Fp4_BpreShuffle_32x128",
        "f4gemm_bf16_per1x32Fp4_BpreShuffle_128x256",
        "f4gemm_bf16_per1x32Fp4_BpreShuffle_192x128",
        "fp8gemm_bf16_blockscale_BpreShuffle_64x128",
        "bwd_hd128_bf16_a32_psskddv",
    ),
    "gfx942": (
        "I8gemm_bf16_perTokenI8_BpreShuffle_16x128",
        "fwd_hd128_bf16_rtna",
        "bwd_hd128_bf16_a32_rtz_psskddv",
    ),
}
_LAST_CACHE_BYTES = 256 << 20
# The tuner cycles through this many copies of the arguments. The attention benchmark has one.
_GEMM_COPIES = 101
_HEAD = 128


def cases(folder: Path) -> Iterator[Case]:
    for row in _rows("aiter_gemm.csv"):
        chip, path = row["chip"], folder / "hsa" / row["chip"] / f"{row['kernel']}.co"
        work, source = f"gemm {row['m']}x{row['n']}x{row['k']}", f"{_SOURCE} aiter/configs/{row['table']}"
        fitted = path.stem in _FITTED[chip]
        yield Case(path.stem, chip, work, float(row["microseconds"]), source, fitted, partial(_gemm, path, row))
    for row in _rows("aiter_attention.csv"):
        chip, causal, is_forward = row["chip"], row["causal"] == "1", row["pass"] == "forward"
        batch, heads, kv_heads, length = sizes = [int(row[name]) for name in ("batch", "heads", "kv_heads", "length")]
        path = folder / "hsa" / chip / f"{_attention_kernel(chip, row['pass'], causal)}.co"
        flops = (4 if is_forward else 10) * batch * heads * length**2 * _HEAD / (2 if causal else 1)
        work = f"{'causal ' * causal}{row['pass'].split()[0]} {batch}x{heads}/{kv_heads}x{length}"
        calls = partial(_forward if is_forward else _backward, path, *sizes)
        source, fitted = f"{_SOURCE} op_tests/cpp/mha/README.md", path.stem in _FITTED[chip]
        yield Case(path.stem, chip, work, flops / float(row["teraflops"]) / 1e6, source, fitted, calls)


def _rows(name: str) -> list[dict[str, str]]:
    return list(csv.DictReader(Path(__file__).with_name(name).read_text().splitlines()))


@cache
def _code(path: Path) -> tuple[bytes, str]:
    (code,) = code_objects(path.read_bytes())
    return code.content, code.kernel_names[0]


def _call(path: Path, grid: Sequence[int], block: int, values: Sequence[object], warm: bool) -> Call:
    """Each argument takes 16 bytes. A Python number stands for 32 bits."""
    typed = [{int: np.uint32, float: np.float32}.get(type(value), lambda same: same)(value) for value in values]
    return Call(*_code(path), grid, block, {16 * index: value for index, value in enumerate(typed)}, warm=warm)


def _array(*sizes: int) -> np.ndarray:
    return np.zeros(math.prod(sizes), np.uint8)


def _fits_last_cache(values: Sequence[object], copies: int = 1) -> bool:
    return copies * sum(each.nbytes for each in values if isinstance(each, np.ndarray)) <= _LAST_CACHE_BYTES


def _gemm(path: Path, row: Mapping[str, str]) -> list[Call]:
    m, n, k, splits = (int(row[name]) for name in ("m", "n", "k", "splits"))
    tile_m, tile_n = map(int, re.findall(r"_(\d+)x(\d+)(?:_|$)", path.stem)[0])
    item = 4 if row["output"] == "f32" else 2
    out, padded = _array(m, n, item), -(-m // 256) * 256
    if path.stem.startswith("bf16"):
        strides, bias = (item * n, 0, item * n, 0, 2 * k, 0, 2 * k, 0), int(row["bias"])
        values = (out, None, _array(m, k, 2), _array(n, k, 2), 1.0, 0.0, *strides, m, n, k, splits, int(item == 2))
        values += (_array(n, 2) if bias else None, bias, _array(1024, 4))
    elif path.stem.startswith("f4"):
        values = (out, None, _array(m, k // 2), _array(n, k // 2), 1.0, 0.0, n, 0, n, 0, k, 0, k, 0, m, n, k)
        values += (_array(padded, k // 32), _array(-(-n // 256) * 256, k // 32), k // 32, 0, k // 32, 0, 0)
    else:
        is_blocked = "blockscale" in path.stem
        scales = (_array(m, k // 128, 4), _array(n // 128, k // 128, 4)) if is_blocked else (_array(m, 4), _array(n, 4))
        values = (out, _array(m, k), _array(n, k), *scales, _array(n, 4), m, n, k, k, k, 2 * n, 1)
        values += (m, n // 128, k // 128) if is_blocked else ()
    grid = (-(-n // tile_n), -(-m // tile_m), splits)
    return [_call(path, grid, 256, values, _fits_last_cache(values, _GEMM_COPIES))]


def bf16_gemms(folder: Path, chip: str, m: int, n: int, k: int) -> dict[str, list[Call]]:
    """By name, the launches of the kernels that may be fastest for weights as they are stored, starting from DRAM.

    These are the widest tile, and the split-K kernel that wastes the fewest rows, with the splits that fill the chip.
    """
    kernels, units, found = folder / "hsa" / chip / "bf16gemm", hardware_of(chip).units, {}
    table = csv.DictReader((kernels / "bf16gemm_fp32bf16.csv").read_text().splitlines())
    rows = [row for row in table if row["bPreshuffle"] == "0" and not n % int(row["tileN"]) and not k % 64]

    def tiles(row: Mapping[str, str]) -> int:
        return -(-m // int(row["tileM"])) * n // int(row["tileN"])

    for is_split in "01":
        if kind := [row for row in rows if row["splitK"] == is_split]:
            best = min(kind, key=lambda row: (tiles(row), int(row["tileM"])))
            path = kernels / best["co_name"]
            # The kernel's table of semaphores has a place for each of 1,024 tiles.
            if is_split == "0" or tiles(best) <= 1024:
                splits = max(2, min(units // tiles(best), 16, k // 64)) if is_split == "1" else 1
                sizes = {"m": m, "n": n, "k": k, "splits": splits, "bias": 0, "output": "bf16"}
                calls = _gemm(path, {name: str(value) for name, value in sizes.items()})
                found[path.stem] = [replace(call, warm=False) for call in calls]
    return found


def _attention_kernel(chip: str, direction: str, causal: bool) -> str:
    stem = "hd128_bf16_causal" if causal else "hd128_bf16"
    if direction == "forward":
        return f"fmha_v3_fwd/MI300/fwd_{stem}_rtna" if chip == "gfx942" else f"fmha_v3_fwd/fwd_{stem}"
    atomics = direction.split()[1]
    ending = "psskddv" if chip == "gfx950" else "rtz" if atomics == "a16" else "rtz_psskddv"
    return f"fmha_v3_bwd/bwd_{stem}_{atomics}_{ending}"


def _strides(heads: int, length: int) -> tuple[int, int, int]:
    """The bytes from head to head, batch to batch and token to token, for bf16 [batch, token, head, size]."""
    return 2 * _HEAD, 2 * _HEAD * heads * length, 2 * _HEAD * heads


def _forward(path: Path, batch: int, heads: int, kv_heads: int, length: int) -> list[Call]:
    (q_head, q_batch, q_token), (k_head, k_batch, k_token) = _strides(heads, length), _strides(kv_heads, length)
    out, q, k, v = (_array(batch, size) for size in (q_batch, q_batch, k_batch, k_batch))
    values = (
        out,
        q,
        k,
        v,
        _array(batch, heads, length, 4),
        _HEAD**-0.5,
        length,
        q_token,
        256 * q_token,
        q_head,
        q_batch,
    )
    values += (heads // kv_heads, k_token, k_head, k_batch, 5, 1, length, _HEAD, _HEAD, heads)
    values += (k_token, k_head, k_batch, q_token, q_head, q_batch, None, None, 4 * length, *[None] * 5, *[0] * 6)
    # A causal workgroup takes a tile from each end of the sequence.
    tiles = -(-length // (512 if "causal" in path.stem else 256))
    return [_call(path, (tiles, heads, batch), 512, values, _fits_last_cache(values))]


def attention_forward(
    folder: Path, chip: str, batch: int, heads: int, kv_heads: int, length: int, *, causal: bool
) -> list[Call]:
    """Returns the launch for bf16 at head size 128, or none if the chip has no such kernel."""
    path = folder / "hsa" / chip / f"{_attention_kernel(chip, 'forward', causal)}.co"
    return _forward(path, batch, heads, kv_heads, length) if path.exists() else []


def _backward(path: Path, batch: int, heads: int, kv_heads: int, length: int) -> list[Call]:
    """A launch sums O times dO, the main one follows, and a third converts the dQ that it has summed by atomics."""
    is_gfx950, item = "gfx950" in path.parts, 4 if "a32" in path.stem else 2
    wide, narrow = _strides(heads, length), _strides(kv_heads, length)
    o, do, q, dq, dk, dv = (_array(batch, wide[1]) for _ in range(6))
    k, v = (_array(batch, narrow[1]) for _ in range(2))
    lse, sums = (_array(batch, heads, length, 4) for _ in range(2))
    converts = is_gfx950 or item == 4
    summed = _array(batch, heads, length, _HEAD, item) if converts else dq
    warm = _fits_last_cache([o, do, q, dq, dk, dv, k, v, summed])

    first = (o, do, sums, *wide, *wide, 4 * length, 4 * length * heads, 4, length, _HEAD, None, None)
    calls = [_call(path.with_name("bwd_hd128_odo_bf16.co"), (length // 128, heads, batch), 256, first, warm)]
    tile = 256 if is_gfx950 else 192
    main = (summed, dk, dv, q, k, v, do, lse, sums, _HEAD**-0.5, math.log2(math.e), length, tile * narrow[2], *wide)
    main += (heads // kv_heads, *narrow, wide[2], length, _HEAD, _HEAD, heads, *narrow, *wide, *wide[:2], *wide)
    main += (4 * length, None, None, None, None, length, 0, 0)
    tiles = -(-length // tile)
    calls.append(_call(path, (-(-tiles // 2) if "causal" in path.stem else tiles, heads, batch), 256, main, warm))
    if converts:
        name = "dq_shuffle" if item == 2 else "dq_convert_bf16" if is_gfx950 else "dq_convert_bf16_rtz"
        row = item * _HEAD
        last = (summed, dq, row * length, row * length * heads, row, *wide, length, _HEAD, None, None)
        calls.append(_call(path.with_name(f"bwd_hd128_{name}.co"), (length // 64, heads, batch), 256, last, warm))
    return calls
