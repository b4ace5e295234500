"""Checks and times matmuls on a Hopper GPU beside llama.cpp's own CUDA kernels, on the terms of its `ggml_mul_mat`.

    python -m benchmarks.hopper_llama_cpp build out                    # the IQ formats; needs no GPU
    python -m benchmarks.hopper_llama_cpp time out --libraries FOLDER  # needs no compiler

Both sides take f32 activations, quantize them to q8_1 and give f32 results. FOLDER holds the shared libraries of
llama.cpp, built with GGML_CUDA and GGML_BACKEND_DL.
"""

from __future__ import annotations

import itertools
import math
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from benchmarks import hopper
from benchmarks.harness import commands
from benchmarks.harness.cases import ERROR_BOUNDS, MODEL_SHAPES, Matmul, load_index
from benchmarks.harness.tables import geometric_mean, print_table
from benchmarks.harness.worker import start
from tests import oracle


@dataclass(frozen=True)
class GgmlMatmul(Matmul):
    @property
    def x_type(self) -> str:
        return "f32"

    @property
    def result_type(self) -> str:
        return "f32"


def time_folder(folder: Path, libraries: Path) -> int:
    from benchmarks.harness.ggml_cuda import time_llama_cpp

    (worker, _), ratios = start(), defaultdict(list)
    for case in sorted(load_index(folder, GgmlMatmul), key=lambda case: (case.weights, case.n, case.k)):
        both = worker.call(hopper.time_ours, folder, case), worker.call(time_llama_cpp, folder, case, libraries)
        is_right = all(each.get("error", math.nan) <= ERROR_BOUNDS["q8_1"] for each in both)
        ratios[case.family].append(both[1]["microseconds"] / both[0]["microseconds"] if is_right else math.nan)
        times = (each.get("failure") or f"{each['microseconds']:.1f} us, error {each['error']:.1e}" for each in both)
        print(f"{case.family:20} {case.n:5} x {case.k:<5} ours {next(times)}; llama.cpp {next(times)}", flush=True)
    rows = ([family, f"{geometric_mean(each):.2f}", f"{min(each):.2f}"] for family, each in ratios.items())
    print_table(["llama.cpp's time over ours", "Geometric mean", "Worst"], rows)
    return 0 if all(math.isfinite(ratio) for each in ratios.values() for ratio in each) else 1


def main() -> int:
    parser = commands.two_steps(__doc__)
    parser.add_argument("--formats", nargs="+", choices=oracle.GGUF_DECODES, default=oracle.VECTOR_CODEBOOKS)
    parser.add_argument("--tokens", nargs="+", type=int, default=[1, 512], metavar="M")
    parser.add_argument("--shapes", nargs="+", type=hopper.shape, default=MODEL_SHAPES, metavar="NxK")
    parser.add_argument("--libraries", type=Path, metavar="FOLDER", help="with `time`, llama.cpp's shared libraries")
    given = parser.parse_args()
    if given.step == "build":
        ways = itertools.product(given.formats, given.tokens, given.shapes)
        hopper.build(given.folder, [GgmlMatmul(name, "q8_1", m, *shape) for name, m, shape in ways])
        return 0
    if not given.libraries:
        parser.error("`time` needs --libraries")
    return time_folder(given.folder, given.libraries.resolve())


if __name__ == "__main__":
    sys.exit(main())
