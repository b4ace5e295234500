"""Command lines. A GPU benchmark may run on two machines: `build` needs no GPU, and `time` needs no compiler."""

from __future__ import annotations

import argparse
import itertools
import re
from collections.abc import Sequence
from pathlib import Path

from benchmarks.harness.cases import MAIN_CHIPS, MODEL_SHAPES, Matmul


def parser_for(description: str) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)


def two_steps(description: str, second: str = "time") -> argparse.ArgumentParser:
    parser = parser_for(description)
    parser.add_argument("step", choices=("build", second))
    parser.add_argument("folder", type=Path)
    return parser


def add_schedules(parser: argparse.ArgumentParser) -> None:
    """`schedules` lists the compiler's own choice, as an empty string, and then those that were given."""
    parser.add_argument(
        "--schedule",
        dest="schedules",
        action="append",
        default=[""],
        type=lambda text: text.replace(" ", ""),
        help='one more candidate to build, as "waves=4,unroll=2"',
    )


def add_matmuls(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--targets", nargs="+", default=MAIN_CHIPS)
    parser.add_argument("--formats", nargs="+", default=["q4_k"], help="of the weights; packed_NAME is prepacked")
    parser.add_argument("--activations", nargs="+", default=["f16"], help="f16, bf16, f32 or q8_1")
    parser.add_argument("--tokens", nargs="+", type=int, default=[1, 128, 4096])
    add_shapes(parser)


def add_shapes(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--shapes", nargs="+", type=_shape, default=MODEL_SHAPES, metavar="NxK")


def matmuls(given: argparse.Namespace, schedules: Sequence[str] = ("",)) -> list[Matmul]:
    """Lists every combination of the options that `add_matmuls` adds, but for the targets."""
    combinations = itertools.product(given.formats, given.activations, given.tokens, given.shapes, schedules)
    return [
        Matmul(name.removeprefix("packed_"), x, m, n, k, schedule, name.startswith("packed_"))
        for name, x, m, (n, k), schedule in combinations
    ]


def _shape(text: str) -> tuple[int, int]:
    if not (sizes := re.fullmatch(r"([1-9]\d*)x([1-9]\d*)", text)):
        raise argparse.ArgumentTypeError(f"a shape is NxK, as in 6144x4096, not '{text}'")
    return int(sizes[1]), int(sizes[2])
