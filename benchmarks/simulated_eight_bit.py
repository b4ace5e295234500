"""Simulates matmuls of quantized activations on AMD chips, as a ratio to the cycles of our own bf16.

    python -m benchmarks.simulated_eight_bit
    python -m benchmarks.simulated_eight_bit --targets gfx950 --kinds mxfp8 mxfp4 --tokens 16 4096

Every figure is of the whole call, with default settings. The activations are stored quantized, and results are bf16.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterator
from dataclasses import replace

from benchmarks.harness import eight_bit
from benchmarks.harness.commands import parser_for
from benchmarks.harness.simulation import ours
from benchmarks.harness.tables import geometric_mean, print_table


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--targets", nargs="+", default=["gfx942", "gfx950"])
    eight_bit.add_cases(parser)
    given, simulated = parser.parse_args(), functools.cache(ours)

    def rows() -> Iterator[list[object]]:
        families = [list(own) for _, own in itertools.groupby(eight_bit.cases(given), key=lambda case: case.family)]
        for target, own in itertools.product(given.targets, families):
            ratios = [
                simulated(target, case).cycles / simulated(target, replace(case, kind="bf16")).cycles for case in own
            ]
            yield [target, own[0].family, *(f"{each:.2f}" for each in (geometric_mean(ratios), max(ratios), *ratios))]

    print_table(["Simulated", "Case", "Geometric mean", "Worst", *(f"{n}x{k}" for n, k in given.shapes)], rows())


if __name__ == "__main__":
    main()
