"""The cases of hopper.py, as both of its machines know them."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import oracle

SHAPES = [(12288, 4096), (4096, 14336), (25600, 5120)]
WEIGHTS = [*oracle.FORMATS, "f16", "bf16", "f32"]
# vLLM's GGUF kernels multiply the first with any number of tokens, and the others with one.
VLLM_MATRIX_FORMATS = ["q4_0", "q4_1", "q5_0", "q5_1", "q8_0", "q2_k", "q3_k", "q4_k", "q5_k", "q6_k"]
VLLM_FORMATS = [*VLLM_MATRIX_FORMATS, "iq4_nl", "iq4_xs"]
# These have the 4.5 bits a weight of Humming's int4 in groups of 32.
HUMMING_FORMATS = ["q4_0", "q4_k"]
POOL_PIECE = 256
ACTIVATIONS = ["q8_1", "f16", "bf16", "f32"]
ERROR_BOUNDS = {"f32": 1e-5, "f16": 2e-3, "bf16": 8e-3, "q8_1": 1e-2}


@dataclass(frozen=True)
class Matmul:
    """x [m, k] times w [n, k] transposed. q8_1 activations arrive as f16."""

    weights: str
    activations: str
    m: int
    n: int
    k: int
    schedule: str = ""
    prepacked: bool = False

    @property
    def label(self) -> str:
        return f"packed_{self.weights}" if self.prepacked else self.weights

    @property
    def x_type(self) -> str:
        return "f16" if self.activations == "q8_1" else self.activations

    @property
    def family(self) -> str:
        return f"{self.label} {self.activations} M={self.m}"

    @property
    def name(self) -> str:
        return "-".join(filter(None, [self.label, self.activations, f"{self.m}x{self.n}x{self.k}", self.schedule]))

    @property
    def weight_bytes(self) -> int:
        block, block_bytes = oracle.block_size(self.weights)
        return int(self.n * self.k // block * block_bytes)

    def source(self, result: str) -> str:
        x = "quantize(x, q8_1)" if self.activations == "q8_1" else "x"
        w = f"prepacked({self.weights})" if self.prepacked else self.weights
        signature = f"linear(x: {self.x_type}[M, K], w: {w}[N, K]) -> {result}[M, N]"
        return (
            oracle.NEW_DECLARATION * (self.weights == oracle.NEW_FORMAT)
            + f"kernel {signature} {{\n  return matmul({x}, w)\n}}\n"
        )


@dataclass(frozen=True)
class Attention:
    """One sequence. `cache` is the type of k and v."""

    heads: int
    groups: int
    queries: int
    keys: int
    size: int
    causal: bool = False
    type: str = "bf16"
    cache: str = "bf16"
    schedule: str = ""

    @property
    def label(self) -> str:
        shape = f"h{self.heads}-{self.groups}-{self.queries}x{self.keys}-d{self.size}"
        return "-".join([shape, *["causal"] * self.causal, *dict.fromkeys([self.type, self.cache])])

    @property
    def name(self) -> str:
        return "-".join(filter(None, [self.label, self.schedule]))

    def source(self) -> str:
        q, cache = f"{self.type}[B, H, S, D]", f"{self.cache}[B, G, T, D]"
        call = f"attention(q, k, v, causal = {self.causal})"
        return f"kernel attend(q: {q}, k: {cache}, v: {cache}) -> {q} {{ return {call} }}"


ATTENTIONS = [
    Attention(32, 8, 8192, 8192, 128, causal=True),
    Attention(16, 16, 9900, 9900, 72),
    Attention(16, 16, 9900, 9900, 40),
    Attention(32, 8, 1, 32768, 128),
    Attention(32, 8, 1, 32768, 128, cache="q8_0"),
    Attention(32, 8, 1, 32768, 128, type="f16", cache="q8_0"),
]


@dataclass(frozen=True)
class Conformance:
    """The bundle `name`, with files for its arguments and its result.

    Each token count takes that many rows of the first argument and of the result. A bound of 0 asks for the
    same bits, and the error is then the share of the elements that differ.
    """

    name: str
    arguments: list[str | dict[str, str]]
    expected: str
    tokens: list[int]
    bound: float


def pool_path(folder: Path, label: str) -> Path:
    """Random pieces of POOL_PIECE weights, from which the timed rows are drawn: their `bytes` and their `values`."""
    return folder / f"{label}-pieces.npz"


def save_index(folder: Path, cases: Sequence[Any], kind: type) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    _index_path(folder, kind).write_text(json.dumps([dataclasses.asdict(case) for case in cases], indent=1))


def load_index(folder: Path, kind: type) -> list[Any]:
    path = _index_path(folder, kind)
    cases = [kind(**fields) for fields in json.loads(path.read_text())] if path.exists() else []
    if not cases:
        raise SystemExit(f"{folder} has no {kind.__name__.lower()} cases; build them first")
    return cases


def _index_path(folder: Path, kind: type) -> Path:
    return folder / f"{kind.__name__.lower()}.json"
