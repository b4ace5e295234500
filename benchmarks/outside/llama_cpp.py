"""llama.cpp's HIP kernels, as of its commit f5e6915c2, launched as its own host code launches them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import gguf
import numpy as np

from benchmarks.outside import rocm_llvm
from benchmarks.outside.checks import BF16, Check, Trial, loaded, normal, poisoned, wide
from benchmarks.timings.cases import Call
from wavesmith.emulator.program import load_program
from wavesmith.tools.emulate import hip

Random = np.random.Generator
Format = gguf.GGMLQuantizationType
I32, I64, F32 = np.int32, np.int64, np.float32

# Where a block keeps its f16 scales. The gguf package cannot encode these formats, so their other bytes are random.
_SCALES_AT = {Format.Q4_K: (0, 2), Format.Q6_K: (208,), Format.IQ4_XS: (0,), Format.IQ2_XXS: (0,)}
_Q8_1_BYTES = 36
_NO_FUSION = np.void(80)
_ROW_PADDING = 512
_LDS_BYTES = 64 << 10
# The formats whose activations carry each block's sum beside its scale.
_WITH_SUMS = ("Q4_0", "Q4_1", "Q5_1", "Q4_K", "Q5_K", "IQ1_S")
# The 32-bit words of a row of weights in LDS, by the table's layout.
_ROW_WORDS = {"Q8_0": 76, "Q8_1": 76, "Q6_K": 76, "Q2_K": 100, "Q3_K": 84, "NVFP4": 84}
_FAMILIES = {"gfx9": "cdna", "gfx110": "rdna3", "gfx115": "rdna3-5", "gfx12": "rdna4"}


def divisor(number: int) -> np.void:
    """The multiplier, the shift and the number itself, with which the kernels divide."""
    shift = (number - 1).bit_length()
    return np.void(np.array([((1 << shift) - number << 32) // number + 1, shift, number], np.uint32).tobytes())


def _round_up(number: int, multiple: int) -> int:
    return -(-number // multiple) * multiple


def _ragged(rows: int) -> str:
    """MMQ's `fallback` argument, which makes it check the rows' bounds."""
    return "true" if rows % 128 else "false"


@cache
def _by_rocm(path: Path, chip: str, instance: str, options: tuple[str, ...]) -> tuple[str, str]:
    code = rocm_llvm.to_assembly(hip.instance_to_llvm(path, f'#include "{path.name}"', chip, options, instance), chip)
    (symbol,) = load_program(code).assembly.kernels
    return code, symbol


@dataclass(frozen=True)
class _Tile:
    """A row of a family's table of MMQ configurations."""

    threads: int
    rows: int
    tokens: int
    row_words: int

    @property
    def activation_bytes(self) -> int:
        """The kernel copies whole tiles, with a word for each thread at a time."""
        return _round_up(self.tokens * 4 * _Q8_1_BYTES, 4 * self.threads)

    @property
    def lds(self) -> int:
        return 4 * self.tokens + self.activation_bytes + 4 * self.row_words * self.rows


@dataclass(frozen=True)
class Backend:
    folder: Path
    chip: str
    cache: Path | None = None
    """A folder that keeps the kernels' assembly."""
    with_rocm: bool = False
    """Whether ROCm's LLVM compiles the instances of templates, in place of our clang."""

    @property
    def family(self) -> str:
        return next(name for prefix, name in _FAMILIES.items() if self.chip.startswith(prefix))

    @property
    def wave_size(self) -> int:
        return 64 if self.chip.startswith("gfx9") else 32

    def kernel(self, file: str, name: str) -> tuple[str | bytes, str]:
        ggml = self.folder / "ggml"
        options = (f"-I{ggml / 'include'}", f"-I{ggml / 'src'}", "-DGGML_USE_HIP", "-DNDEBUG")
        path, with_rocm = ggml / "src" / "ggml-cuda" / file, self.with_rocm and "<" in name
        words = re.findall(r"\w+", f"{self.chip} {name} {'rocm' * with_rocm}")
        kept = self.cache and self.cache / f"{'-'.join(words)}.s"
        if kept and kept.exists():
            return loaded(kept, self.chip, None if "<" in name else name)
        code, symbol = (_by_rocm if with_rocm else loaded)(path, self.chip, name, options)
        if kept:
            kept.write_text(str(code))
        return code, symbol

    def mul_mat(self, format: Format, weights: np.ndarray, x: np.ndarray, out: np.ndarray) -> list[Call]:
        """As `ggml_cuda_mul_mat` dispatches quantized weights on RDNA, but with MMQ where it `prefers_hipblas`."""
        most = 6 if format is Format.Q8_0 and self.family == "rdna3-5" else 8
        return (self.mmvq if len(x) <= most else self.mmq)(format, weights, x, out)

    def prefers_hipblas(self, format: Format, tokens: int) -> bool:
        """Whether `ggml_cuda_should_use_mmq` on RDNA says to dequantize the weights and call hipBLAS."""
        most = {Format.Q2_K: 128, Format.Q6_K: 128 if self.family == "rdna3" else 256}
        return self.family != "rdna4" and tokens > most.get(format, tokens)

    def mmvq(self, format: Format, weights: np.ndarray, x: np.ndarray, out: np.ndarray) -> list[Call]:
        """For one token, or on RDNA a few: x is quantized to q8_1, and each workgroup sums one row."""
        (m, n), k, one = out.shape, x.shape[1], divisor(1)
        padded = _round_up(k, _ROW_PADDING)
        quantized = np.zeros(m * padded // 32 * _Q8_1_BYTES, np.uint8)
        quantizing = (x, quantized, I64(k), I64(k), I64(m * k), I64(m * k), I64(padded), I32(m), one)
        code, name = self.kernel("mmvq.cu", f"mul_mat_vec_q<GGML_TYPE_{format.name}, {m}, false>")
        strides = (I32(k // gguf.GGML_QUANT_SIZES[format][0]), I32(padded // 32), I32(n))
        unbatched = (one, I32(0), I32(0), I32(0))
        args = (weights, quantized, None, _NO_FUSION, out, I32(k), one, *strides, *unbatched, *unbatched, I32(0))
        return [
            Call(*self.kernel("quantize.cu", "quantize_q8_1"), (padded // 256, m), 256, quantizing),
            Call(code, name, n, self._widest_block(code, name), args),
        ]

    def mmvf(self, weights: np.ndarray, x: np.ndarray, out: np.ndarray) -> list[Call]:
        """For bf16 weights and a few tokens, on RDNA. Each workgroup sums one row."""
        (m, n), k, one = out.shape, x.shape[1], divisor(1)
        code, name = self.kernel("mmvf.cu", f"mul_mat_vec_f<nv_bfloat16, float, {m}, 256>")
        sizes, unbatched = (I32(k // 2), one, I32(k), I32(k // 2), I32(n)), (one, I32(0), I32(0), I32(0))
        args = (weights, x, None, _NO_FUSION, out, *sizes, *unbatched, *unbatched, I32(0))
        return [Call(code, name, n, 256, args, 4 * self.wave_size)]

    def mmq(self, format: Format, weights: np.ndarray, x: np.ndarray, out: np.ndarray) -> list[Call]:
        """x is quantized to q8_1, and each workgroup multiplies one tile."""
        (m, n), k, one = out.shape, x.shape[1], divisor(1)
        tile, padded = self._best_tile(format, m, n), _round_up(k, _ROW_PADDING)
        quantized = np.zeros(m * padded // 32 * _Q8_1_BYTES + tile.activation_bytes, np.uint8)
        layout = "DS4" if format.name in _WITH_SUMS else "D2S6" if format is Format.Q2_K else "D4"
        quantizer = self.kernel("quantize.cu", f"quantize_mmq_q8_1<MMQ_Q8_1_DS_LAYOUT_{layout}, false>")
        quantizing = (x, None, quantized, I64(k), I64(k), I64(0), I64(0), I64(padded), I32(m), I32(1), I32(0))
        code, name = self.kernel(
            "mmq.cuh", f"mul_mat_q<GGML_TYPE_{format.name}, {tile.tokens}, {_ragged(n)}, GGML_PREC_Q8, false>"
        )
        blocks, tiles = k // gguf.GGML_QUANT_SIZES[format][0], (-(-m // tile.tokens), -(-n // tile.rows))
        unbatched, block = (one, one, I32(0), I32(0), I32(0)), (self.wave_size, tile.threads // self.wave_size)
        args = (
            *(weights, None, quantized, None, None, out, None, None, I32(0), F32(0), None, None, divisor(blocks)),
            *(I32(n), I32(m), I32(blocks), I32(m), I32(n), *unbatched, *unbatched, divisor(tiles[0])),
        )
        # Only CDNA's kernels are stream-K. With a workgroup for each tile, they need no fix-up launch.
        grid = tiles[0] * tiles[1] if self.family == "cdna" else tiles
        return [Call(*quantizer, (m, padded // 512), 128, quantizing), Call(code, name, grid, block, args, tile.lds)]

    def _best_tile(self, format: Format, m: int, n: int) -> _Tile:
        """As `ggml_cuda_mmq_get_J_best`: the narrowest in the family's table among those that need the fewest tiles."""
        table = (self.folder / "ggml" / "src" / "ggml-cuda" / f"mmq-config-{self.family}.cuh").read_text()
        row = rf"CASE\(GGML_TYPE_{format.name},(\d+),\d+,(\d+),(\d+),\w+_LAYOUT_(\w+),\w+,\w+,{_ragged(n)}\)"
        tiles = [
            _Tile(int(threads), int(rows), int(tokens), _ROW_WORDS[layout])
            for threads, rows, tokens, layout in re.findall(row, table.replace(" ", ""))
        ]
        fitting = (tile for tile in tiles if tile.lds <= _LDS_BYTES)
        return min(fitting, key=lambda tile: (-(-m // tile.tokens), tile.tokens))

    def _widest_block(self, code: str | bytes, name: str) -> tuple[int, int]:
        return self.wave_size, load_program(code, name).kernel(name).max_block // self.wave_size


def _weights(random: Random, format: Format, n: int, k: int) -> np.ndarray:
    if format not in _SCALES_AT:
        return gguf.quantize(normal(random, (n, k), F32), format)
    values, size = gguf.GGML_QUANT_SIZES[format]
    blocks = random.integers(256, size=(n * k // values, size), dtype=np.uint8)
    for start in _SCALES_AT[format]:
        blocks[:, start : start + 2] = normal(random, (len(blocks), 1), np.float16, 0.01).view(np.uint8)
    return blocks.reshape(n, -1)


def _mmvf(backend: Backend, random: Random) -> Trial:
    weights, x, out = normal(random, (64, 4096), BF16), normal(random, (2, 4096), F32), poisoned((2, 64), F32)
    return Trial(backend.mmvf(weights, x, out), out, x @ wide(weights).T)


def _mul_mat(backend: Backend, format: Format, m: int, n: int, k: int, random: Random) -> Trial:
    weights, x, out = _weights(random, format, n, k), normal(random, (m, k), F32), poisoned((m, n), F32)
    return Trial(backend.mul_mat(format, weights, x, out), out, x @ wide(gguf.dequantize(weights, format)).T)


def checks(folder: Path) -> Iterator[Check]:
    yield Check("llama.cpp mmvf BF16", "gfx1201", 1e-5, partial(_mmvf, Backend(folder, "gfx1201")))
    for chip, decoded, prefilled in (
        ("gfx1151", (Format.Q4_K, Format.IQ4_XS), (Format.Q4_K, Format.Q8_0)),
        ("gfx1201", (Format.Q6_K, Format.Q4_0), (Format.Q4_K, Format.Q4_0)),
        ("gfx942", (Format.Q8_0, Format.IQ2_XXS), (Format.Q4_K, Format.Q8_0)),
    ):
        backend = Backend(folder, chip)
        for format in decoded:
            yield Check(f"llama.cpp mmvq {format.name}", chip, 1e-2, partial(_mul_mat, backend, format, 1, 64, 4096))
        for format in prefilled:
            yield Check(f"llama.cpp mmq {format.name}", chip, 1e-2, partial(_mul_mat, backend, format, 128, 256, 768))
        by_rocm = partial(_mul_mat, Backend(folder, chip, with_rocm=True), Format.Q8_0, 128, 256, 768)
        yield Check("llama.cpp mmq Q8_0, by ROCm's LLVM", chip, 1e-2, by_rocm)
