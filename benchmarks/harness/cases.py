"""The cases that several benchmarks time, and the index of a folder of built cases. Needs no compiler."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tests import oracle

MAIN_CHIPS = ["gfx942", "gfx950", "gfx1151", "gfx1201"]
SHAPES = [(12288, 4096), (4096, 14336), (25600, 5120)]
# N x K of layers of real models. No shipped tuning table holds them.
MODEL_SHAPES = [
    (6144, 4096),  # Llama 3 8B: q, k and v
    (28672, 4096),  # Llama 3 8B: gate and up
    (3584, 18944),  # Qwen2.5 7B: down
    (18944, 3584),  # Qwen2.5 7B: gate
    (5120, 5120),  # Qwen3 14B: output
    (5120, 17408),  # Qwen3 14B: down
    (8192, 8192),  # Llama 3 70B: output
    (21504, 5376),  # Gemma 3 27B: gate
]
FLOATS = ["f16", "bf16", "f32"]
POOL_PIECE = 256
ERROR_BOUNDS = {"f32": 1e-5, "f16": 2e-3, "bf16": 8e-3, "q8_1": 1e-2}


@dataclass(frozen=True)
class Matmul:
    """It multiplies x [m, k] by w [n, k] transposed. q8_1 activations arrive as f16."""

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
    def result_type(self) -> str:
        return "bf16" if self.weights in oracle.LOSSLESS_FORMATS else "f16"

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

    @property
    def dims(self) -> dict[str, int]:
        return {"M": self.m, "N": self.n, "K": self.k}

    def source(self) -> str:
        x = "quantize(x, q8_1)" if self.activations == "q8_1" else "x"
        w = f"prepacked({self.weights})" if self.prepacked else self.weights
        signature = f"linear(x: {self.x_type}[M, K], w: {w}[N, K]) -> {self.result_type}[M, N]"
        return (
            oracle.NEW_DECLARATION * (self.weights == oracle.NEW_FORMAT)
            + f"kernel {signature} {{\n  return matmul({x}, w)\n}}\n"
        )


@dataclass(frozen=True)
class Attention:
    """It attends over `batch` sequences of one length. `cache` is the type of k and v."""

    heads: int
    groups: int
    queries: int
    keys: int
    size: int
    causal: bool = False
    type: str = "bf16"
    cache: str = "bf16"
    schedule: str = ""
    batch: int = 1

    @property
    def label(self) -> str:
        shape = f"b{self.batch}-h{self.heads}-{self.groups}-{self.queries}x{self.keys}-d{self.size}"
        return "-".join([shape, *["causal"] * self.causal, *dict.fromkeys([self.type, self.cache])])

    @property
    def name(self) -> str:
        return "-".join(filter(None, [self.label, self.schedule]))

    @property
    def dims(self) -> dict[str, int]:
        sizes = self.batch, self.heads, self.groups, self.queries, self.keys, self.size
        return dict(zip("BHGSTD", sizes, strict=True))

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
# Layers of real models, like for like with cuDNN: Llama 3, Qwen2.5, gpt-oss, Gemma 2 and 3, and vision towers.
MODEL_ATTENTIONS = [
    Attention(32, 8, 2048, 2048, 128, causal=True, batch=4),
    Attention(32, 8, 512, 512, 128, causal=True, batch=32),
    Attention(28, 4, 4096, 4096, 128, causal=True),
    Attention(64, 8, 1024, 1024, 64, causal=True, batch=8),
    Attention(64, 8, 4096, 4096, 64, causal=True),
    Attention(16, 8, 4096, 4096, 256, causal=True, batch=2),
    Attention(16, 16, 1024, 1024, 64, batch=16),
    Attention(24, 24, 4096, 4096, 128),
    Attention(32, 8, 1, 512, 128),
    Attention(32, 8, 1, 4096, 128),
    Attention(32, 8, 1, 2048, 128, batch=8),
    Attention(32, 8, 1, 4096, 128, batch=32),
    Attention(28, 4, 1, 8192, 128, batch=4),
    Attention(64, 8, 1, 4096, 64, batch=16),
    Attention(16, 8, 1, 8192, 256, batch=2),
    Attention(8, 4, 1, 1024, 256, batch=32),
]


@dataclass(frozen=True)
class Scan:
    """A linear_attention, with tokens before heads as models have them. The rule is one of `_GATES`."""

    batch: int
    tokens: int
    heads: int
    groups: int = 16
    value_size: int = 128
    rule: str = "delta"
    type: str = "bf16"
    schedule: str = ""

    @property
    def name(self) -> str:
        return f"{self.rule}-b{self.batch}-s{self.tokens}-h{self.heads}-{self.groups}-d{self.value_size}-{self.type}"

    @property
    def dims(self) -> dict[str, int]:
        return {"B": self.batch, "S": self.tokens, "H": self.heads, "G": self.groups, "DK": 128, "DV": self.value_size}

    def source(self) -> str:
        keys, values, gates = f"{self.type}[B, S, G, DK]", f"{self.type}[B, S, H, DV]", _GATES[self.rule]
        return f"""
        def swap(x) {{ return transpose(x, 1, 2) }}
        kernel scan(q: {keys}, k: {keys}, v: {values}, g: f32[B, S, H{", DK" * (self.rule == "kda")}],
                    b: {self.type}[B, S, H], state: f32[B, H, DK, DV]) -> {values} {{
          return swap({self.type}(linear_attention(swap(q), swap(k), swap(v), state, {gates}) * rsqrt(DK)))
        }}"""


_GATES = dict.fromkeys(("delta", "kda"), "log_decay = swap(g), beta = swap(b)") | {"mamba": "log_decay = swap(g)"}
# The gated delta nets of Qwen3.5 and Qwen3-Next.
DELTA_SCANS = [
    *(Scan(batch, 4096, heads) for batch in (1, 4) for heads in (16, 32, 48, 64)),
    *(Scan(batch, 1, heads) for batch in (1, 8, 32, 128) for heads in (16, 32, 64)),
]
# Nemotron-H and Mamba-2 2.7B, the delta rule with a decay for each of DK, and other types.
OTHER_SCANS = [
    *(Scan(batch, tokens, 128, 8, 64, "mamba") for batch, tokens in ((1, 4096), (32, 1))),
    *(Scan(batch, tokens, 80, 1, 64, "mamba") for batch, tokens in ((1, 4096), (1, 1))),
    *(Scan(batch, tokens, 32, 32, 128, "kda") for batch, tokens in ((1, 4096), (32, 1))),
    Scan(1, 4096, 32, type="f16"),
    Scan(1, 512, 32, type="f32"),
]


def pool_path(folder: Path, label: str) -> Path:
    """The file holds the `bytes` and `values` of random pieces of POOL_PIECE weights, which make the timed rows."""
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
