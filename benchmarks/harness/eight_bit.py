"""Matmuls whose activations arrive quantized, as a launch before them leaves them. Needs no compiler."""

from __future__ import annotations

import argparse
import itertools
from dataclasses import dataclass

from benchmarks.harness.commands import add_shapes

KINDS = {
    "bf16": ("bf16", "bf16"),
    "token-fp8": ("fp8", "fp8"),
    "block-fp8": ("fp8_group128", "fp8_rows128_group128"),
    "token-int8": ("int8", "int8"),
    "tensor-fp8": ("fp8_rows_n", "fp8_rows_n"),
    "plain-fp8": ("f8_e4m3", "f8_e4m3"),
    "mxfp8": ("mxfp8", "mxfp8"),
    "mxfp4": ("packed_mxfp4", "packed_mxfp4"),
}
"""The formats of the activations and of the weights."""


@dataclass(frozen=True)
class QuantizedMatmul:
    kind: str
    m: int
    n: int
    k: int
    schedule: str = ""

    @property
    def family(self) -> str:
        return f"{self.kind} M={self.m} {self.schedule}".strip()

    @property
    def name(self) -> str:
        return "-".join(filter(None, [self.kind, f"{self.m}x{self.n}x{self.k}", self.schedule]))

    @property
    def dims(self) -> dict[str, int]:
        return {"M": self.m, "N": self.n, "K": self.k}

    def source(self) -> str:
        x, w = KINDS[self.kind]
        return f"kernel linear(x: {x}[M, K], w: {w}[N, K]) -> bf16[M, N] {{ return matmul(x, w) }}\n"


def add_cases(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=["token-fp8", "block-fp8", "token-int8"])
    parser.add_argument("--tokens", nargs="+", type=int, default=[4096])
    add_shapes(parser)


def cases(given: argparse.Namespace, schedules: tuple[str, ...] = ("",)) -> list[QuantizedMatmul]:
    combinations = itertools.product(given.kinds, given.tokens, schedules, given.shapes)
    return [QuantizedMatmul(kind, m, n, k, schedule) for kind, m, schedule, (n, k) in combinations]
