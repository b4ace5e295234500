"""Simulates attention on AMD chips, compiled as a call would compile it, beside the peers' kernels simulated alike.

python -m benchmarks.simulated_attention --peer aiter=FOLDER --peer llama_cpp=FOLDER --cache DIR
python -m benchmarks.simulated_attention --targets gfx950 --only 8192x8192 --schedule "" --schedule interleave=none

Every figure is of the whole call. aiter has bf16 prefill at head size 128 on CDNA. llama.cpp has f16 prefill on RDNA,
so ours is in f16 there too.
"""

from __future__ import annotations

import argparse
import itertools
import re
import sys
from collections.abc import Iterator
from dataclasses import replace

import wavesmith as ws
from benchmarks.harness.cases import ATTENTIONS, MAIN_CHIPS, MODEL_ATTENTIONS, Attention
from benchmarks.harness.commands import parser_for
from benchmarks.harness.simulation import BESIDE, add_peers, ours, theirs
from benchmarks.harness.tables import print_table

CASES = [
    *(case for case in (*ATTENTIONS, *MODEL_ATTENTIONS) if case.type == "bf16"),
    Attention(32, 32, 8192, 8192, 128, causal=True),
    Attention(1, 1, 2048, 2048, 128, causal=True, batch=256),
    Attention(256, 256, 2048, 2048, 128, causal=True),
    Attention(32, 8, 1, 131072, 128),
    Attention(32, 8, 1, 32768, 128, batch=8),
    Attention(32, 8, 1, 32768, 128, cache="q8_0", batch=8),
]
_COLUMNS = ("cycles", "us", "matrix_busy", "memory_busy", "launches", "chief stalls")


def _for_target(case: Attention, target: str) -> Attention:
    if target.startswith("gfx9"):
        return case
    return replace(case, type="f16", cache="f16" if case.cache == case.type else case.cache)


def _cells(target: str, case: Attention, given: argparse.Namespace) -> list[object]:
    total, peer = ours(target, case), theirs(target, case, dict(given.peer), given.cache)
    beside = total.beside(peer) if given.peer else []
    return [f"{target} {case.name}", *total.figures, total.launches, total.chief_stalls, *beside]


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--targets", nargs="+", default=MAIN_CHIPS)
    parser.add_argument("--only", default="", metavar="PATTERN", help="searched for in each case's name")
    parser.add_argument("--schedule", dest="schedules", action="append", help='repeat it to compare; "" is the default')
    add_peers(parser)
    given, failed = parser.parse_args(), list[str]()

    def measured() -> Iterator[list[object]]:
        for target, shape, schedule in itertools.product(given.targets, CASES, given.schedules or [""]):
            case = replace(_for_target(shape, target), schedule=schedule)
            try:
                if re.search(given.only, case.name):
                    yield _cells(target, case, given)
            except ws.Error as error:
                failed.append(case.name)
                print(f"FAILED {target} {case.name}: {error}", file=sys.stderr)

    print_table(["Simulated", *_COLUMNS, *(BESIDE if given.peer else ())], measured())
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
