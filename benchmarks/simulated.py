"""Simulates matmuls on AMD chips, compiled as a call would compile them, beside the peers' kernels simulated alike.

python -m benchmarks.simulated --targets gfx942 gfx950 --formats q4_k --tokens 1 128 4096
python -m benchmarks.simulated --targets gfx950 --formats bf16 --activations bf16 --tokens 8192 --shapes 8192x8192 \\
    --peer aiter=FOLDER
python -m benchmarks.simulated --targets gfx1151 gfx1201 --formats q4_k q6_k q8_0 --peer llama_cpp=FOLDER --cache DIR

Every figure is of the whole call. A speed-up is the peer's microseconds over ours. aiter has bf16 by bf16 on CDNA,
and llama.cpp has GGUF formats on RDNA. llama.cpp is compiled by our clang and by ROCm's LLVM, and the faster counts.
"""

from __future__ import annotations

import argparse
import itertools
import sys
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import wavesmith as ws
from benchmarks.harness.cases import Matmul
from benchmarks.harness.commands import add_matmuls, matmuls, parser_for
from benchmarks.harness.simulation import BESIDE, Total, add_peers, ours, theirs
from benchmarks.harness.tables import geometric_mean, print_table

_COLUMNS = ("cycles", "us", "matrix_busy", "memory_busy")


class Row(NamedTuple):
    target: str
    case: Matmul
    ours: Total
    peer: Total | None

    @property
    def family(self) -> str:
        return f"{self.target} {self.case.family} {self.case.schedule}".strip()


def _cells(row: Row, with_peers: bool) -> list[object]:
    total, shape = row.ours, f"{row.case.n}x{row.case.k}"
    return [row.family, shape, *total.figures, total.launches, total.chief_stalls, *total.beside(row.peer) * with_peers]


def _speed_up(row: Row) -> float:
    assert row.peer
    return row.peer.microseconds / row.ours.microseconds


def _spread(values: Sequence[float], style: str) -> str:
    return f"{geometric_mean(values):{style}} ({min(values):{style}})" if values and min(values) > 0 else "-"


def _summaries(rows: Sequence[Row]) -> Iterator[list[object]]:
    for family in dict.fromkeys(row.family for row in rows):
        own = [row for row in rows if row.family == family]
        yield [
            family,
            len(own),
            f"{geometric_mean(row.ours.microseconds for row in own):.1f}",
            _spread([row.ours.matrix_busy for row in own], ".0%"),
            _spread([row.ours.memory_busy for row in own], ".0%"),
            _spread([_speed_up(row) for row in own if row.peer], ".2f"),
        ]


def _arguments() -> argparse.Namespace:
    parser = parser_for(__doc__)
    add_matmuls(parser)
    parser.add_argument(
        "--schedule",
        dest="schedules",
        action="append",
        help='as "tile_m=128,stages=2". Repeat it to compare several; "" is the compiler\'s own choice',
    )
    add_peers(parser)
    parser.add_argument("--peers-only", action="store_true", help="print the peers' figures, and compile nothing")
    return parser.parse_args()


def main() -> int:
    given = _arguments()
    peers, rows = dict(given.peer), list[Row]()
    cases = list(itertools.product(given.targets, matmuls(given, given.schedules or [""])))
    if given.peers_only:
        totals = ((target, case, theirs(target, case, peers, given.cache)) for target, case in cases)
        cells = ([f"{t} {c.family}", f"{c.n}x{c.k}", *own.figures, own.note] for t, c, own in totals if own)
        print_table(["Simulated", "N x K", *_COLUMNS, "note"], cells)
        return 0

    def measured() -> Iterator[list[object]]:
        for target, case in cases:
            try:
                rows.append(Row(target, case, ours(target, case), theirs(target, case, peers, given.cache)))
            except ws.Error as error:
                print(f"FAILED {target} {case.name}: {error}", file=sys.stderr)
            else:
                yield _cells(rows[-1], bool(peers))

    beside = BESIDE if peers else ()
    print_table(["Simulated", "N x K", *_COLUMNS, "launches", "chief stalls", *beside], measured())
    print()
    print_table(["Geometric mean (worst)", "shapes", *_COLUMNS[1:], "speed-up"], _summaries(rows))
    return 0 if len(rows) == len(cases) else 1


if __name__ == "__main__":
    sys.exit(main())
