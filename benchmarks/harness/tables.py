"""Prints results, as the tables that the docs hold and as means over shapes."""

from __future__ import annotations

import math
import statistics
from collections.abc import Iterable, Sequence


def print_table(header: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    """Each row is printed as soon as it is measured."""
    print(f"| {' | '.join(header)} |", "|" + "---|" * len(header), sep="\n")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def geometric_mean(ratios: Iterable[float]) -> float:
    """A case that failed counts as NaN, and makes the mean NaN."""
    return math.exp(statistics.fmean(map(math.log, ratios)))
