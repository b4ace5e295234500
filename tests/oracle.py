"""Decodes the built-in block formats with no help from Wavesmith: what tests and benchmarks hold it against.

The `gguf` package decodes those that it can. The others are written out from their layouts.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping

import gguf
import ml_dtypes
import numpy as np

GGUF_ENCODES = ["q4_0", "q4_1", "q5_0", "q5_1", "q8_0", "tq1_0", "tq2_0", "mxfp4"]
VECTOR_CODEBOOKS = ["iq1_s", "iq1_m", "iq2_xxs", "iq2_xs", "iq2_s", "iq3_xxs", "iq3_s"]
GGUF_DECODES = [*GGUF_ENCODES, "q2_k", "q3_k", "q4_k", "q5_k", "q6_k", "iq4_nl", "iq4_xs", "nvfp4", *VECTOR_CODEBOOKS]


def _floats(blocks: np.ndarray, dtype: type) -> np.ndarray:
    return np.ascontiguousarray(blocks).view(dtype).astype(np.float32)


def _scale(blocks: np.ndarray) -> np.ndarray:
    return _floats(blocks[:, :2], np.float16)


def _codes(packed: np.ndarray, width: int) -> np.ndarray:
    """Reads codes from a stream of bits that starts at the lowest."""
    bits = np.unpackbits(packed, axis=1, bitorder="little").reshape(len(packed), -1, width)
    return np.packbits(bits, axis=2, bitorder="little")[..., 0]


def _one_bit(blocks: np.ndarray) -> np.ndarray:
    return np.where(_codes(blocks[:, 2:], 1), _scale(blocks), -_scale(blocks))


def _two_bits(blocks: np.ndarray) -> np.ndarray:
    return _scale(blocks) * np.float32([-1, 0, 1, 2])[_codes(blocks[:, 2:], 2)]


def _six_bits(blocks: np.ndarray) -> np.ndarray:
    scale = _floats(blocks[:, :1], ml_dtypes.float8_e8m0fnu)
    return scale * _floats(_codes(blocks[:, 1:], 6), ml_dtypes.float6_e3m2fn)


def _newly_declared(blocks: np.ndarray) -> np.ndarray:
    codes = _codes(blocks[:, 6:22], 2) + 4 * _codes(blocks[:, 22:], 1)
    steps = np.repeat(_floats(blocks[:, 4:6], np.uint8), 32, axis=1)
    return _scale(blocks) * steps * codes - _scale(blocks[:, 2:])


NEW_FORMAT = "new_q3"
NEW_DECLARATION = """
format new_q3 {
  block 64
  d: f16
  least: f16
  steps: u8[2]
  low: u8[16]
  high: u8[8]
  let code(i) = bits(low[i / 4], 2 * (i % 4), 2) + 4 * bits(high[i / 8], i % 8, 1)
  value(i) = d * steps[i / 32] * code(i) - least
}
"""
"""A format that is not built in, and is laid out like none that is."""

# Elements and bytes of a block, and the decoder of [blocks, bytes].
_OTHERS: dict[str, tuple[int, int, Callable[[np.ndarray], np.ndarray]]] = {
    "q8_1": (32, 36, lambda blocks: _scale(blocks) * _floats(blocks[:, 4:], np.int8)),
    "q1_0": (128, 18, _one_bit),
    "q2_0": (64, 18, _two_bits),
    "q2_0_g128": (128, 34, _two_bits),
    "pq2_0": (128, 34, _two_bits),
    "f8e4m3": (32, 34, lambda blocks: _scale(blocks) * _floats(blocks[:, 2:], ml_dtypes.float8_e4m3fn)),
    "f8e5m2": (32, 34, lambda blocks: _scale(blocks) * _floats(blocks[:, 2:], ml_dtypes.float8_e5m2)),
    "mxfp6": (32, 25, _six_bits),
    "q8_k": (256, 292, lambda blocks: _floats(blocks[:, :4], np.float32) * _floats(blocks[:, 4:260], np.int8)),
    "f8_e4m3": (1, 1, lambda blocks: _floats(blocks, ml_dtypes.float8_e4m3fn)),
    NEW_FORMAT: (64, 30, _newly_declared),
}
FORMATS = [name for name in (*GGUF_DECODES, *_OTHERS) if name != NEW_FORMAT]
TENSOR_FORMATS = ["gptq_int4", "gptq_v2_int4", "awq_int4"]
PUBLISHED_FORMATS = ["gptq", "awq", "fp8", "mxfp8", "int8", "packed_int", "packed_nvfp4", "packed_mxfp4", "nf4"]
"""They take parameters, and are held against what their own libraries wrote, in data/published."""
LOSSLESS_FORMATS = ["nf12", "bf16t"]
"""Their layouts are in nf12_oracle.py."""


def ggml_type(name: str) -> gguf.GGMLQuantizationType:
    return gguf.GGMLQuantizationType[name.upper()]


def block_size(name: str) -> tuple[int, int]:
    """Returns a block's size in elements and in bytes. A plain float is a block of one."""
    return _OTHERS[name][:2] if name in _OTHERS else gguf.GGML_QUANT_SIZES[ggml_type(name)]


def decode(rows: np.ndarray, name: str) -> np.ndarray:
    """Decodes rows of bytes to float32."""
    with np.errstate(all="ignore"):
        if name not in _OTHERS:
            return gguf.dequantize(rows, ggml_type(name))
        _, size, decoder = _OTHERS[name]
        return decoder(rows.reshape(-1, size)).reshape(*rows.shape[:-1], -1)


def decode_tensors(tensors: Mapping[str, np.ndarray], name: str, group: int = 128) -> np.ndarray:
    """Decodes the tensors of a GPTQ or AWQ checkpoint to float32 [N, K]."""
    is_awq = name.startswith("awq")
    order = [0, 4, 1, 5, 2, 6, 3, 7] if is_awq else range(8)

    def nibbles(words: np.ndarray) -> np.ndarray:
        return np.stack([words >> 4 * place & 15 for place in order], axis=-1).reshape(len(words), -1)

    n = tensors["scales"].shape[1]
    codes = nibbles(tensors["qweight"])[:, :n] if is_awq else nibbles(tensors["qweight"].T).T
    zeros = nibbles(tensors["qzeros"].astype(np.int64) + 0x11111111 * (name == "gptq_int4"))[:, :n]
    groups = np.arange(len(codes)) // group
    with np.errstate(all="ignore"):
        return (tensors["scales"][groups].astype(np.float32) * (codes - zeros[groups]).astype(np.float32)).T.copy()


def differing(actual: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Marks where two float32 arrays differ in their bits. Any NaN stands for any other."""
    return (actual.view(np.uint32) != expected.view(np.uint32)) & ~(np.isnan(actual) & np.isnan(expected))
