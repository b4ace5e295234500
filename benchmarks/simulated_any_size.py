"""Simulates `matmul(x, w, specialise = false)` on AMD chips, beside the kernel that is specialised for each shape.

python -m benchmarks.simulated_any_size
python -m benchmarks.simulated_any_size --targets gfx942 --only "q4_k-m1-"

The activations are f32, so that both kernels multiply in f32. Every figure is of the whole call.
"""

from __future__ import annotations

import re

from benchmarks.harness.cases import MAIN_CHIPS
from benchmarks.harness.commands import parser_for
from benchmarks.harness.simulation import Total, steered
from benchmarks.harness.tables import print_table

FORMATS = ("f16", "q4_0", "q4_k")
SHAPES = ((1, 16, 14336), (1, 4096, 4096), (4, 4096, 4096), (32, 1024, 1024), (8, 2048, 256))


def simulated(target: str, format: str, dims: dict[str, int], *, is_specialised: bool) -> Total:
    product = f"matmul(x, w, specialise = {str(is_specialised).lower()})"
    return steered(target, f"kernel k(x: f32[M, K], w: {format}[N, K]) -> f32[M, N] {{ return {product} }}", dims)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--targets", nargs="+", default=MAIN_CHIPS)
    parser.add_argument("--only", default="", metavar="PATTERN", help="searched for in each case's name")
    given, rows = parser.parse_args(), []
    for target, format, (m, n, k) in ((t, f, shape) for t in given.targets for f in FORMATS for shape in SHAPES):
        if re.search(given.only, name := f"{format}-m{m}-n{n}-k{k}"):
            dims = {"M": m, "N": n, "K": k}
            ours, special = (simulated(target, format, dims, is_specialised=each) for each in (False, True))
            ratio = f"{ours.microseconds / special.microseconds:.2f}"
            rows.append([f"{target} {name}", *ours.figures[:2], special.figures[1], ratio, ours.chief_stalls])
    print_table(["Simulated", "cycles", "us", "specialised us", "times as long", "chief stalls"], rows)


if __name__ == "__main__":
    main()
