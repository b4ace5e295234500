"""Simulates linear_attention on AMD chips, compiled as a call would compile it.

python -m benchmarks.simulated_recurrence
python -m benchmarks.simulated_recurrence --targets gfx942 --only "delta-b1-s4096"

Every figure is of the whole call.
"""

from __future__ import annotations

import re

from benchmarks.harness.cases import DELTA_SCANS, MAIN_CHIPS, OTHER_SCANS
from benchmarks.harness.commands import parser_for
from benchmarks.harness.simulation import ours
from benchmarks.harness.tables import print_table


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--targets", nargs="+", default=MAIN_CHIPS)
    parser.add_argument("--only", default="", metavar="PATTERN", help="searched for in each case's name")
    given = parser.parse_args()
    cases = [case for case in (*DELTA_SCANS, *OTHER_SCANS) if re.search(given.only, case.name)]
    totals = ((f"{target} {case.name}", ours(target, case)) for target in given.targets for case in cases)
    rows = ([name, *total.figures, total.launches, total.chief_stalls] for name, total in totals)
    print_table(["Simulated", "cycles", "us", "matrix_busy", "memory_busy", "launches", "chief stalls"], rows)


if __name__ == "__main__":
    main()
