"""Makes the tuning tables that ship for AMD chips, on the simulator. Run it after a change to a planner or a lowering.

    python -m benchmarks.shipped_tables
    python -m benchmarks.shipped_tables --targets gfx950

A table's simulated entries are all replaced, and those from a card stay. A case gets an entry only where a candidate
beats the default plan. If a case fails, that chip's table is left as it was.
"""

from __future__ import annotations

import itertools
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.harness.cases import MAIN_CHIPS, Matmul
from benchmarks.harness.commands import parser_for
from benchmarks.harness.tuning import tuned
from wavesmith import targets
from wavesmith.planning.tuning.table import SHIPPED, Table

# N x K of the attention output of most models of 7 or 8 billion weights, Qwen3 8B's gate, and Llama 3 8B's down.
# The other benchmarks measure MODEL_SHAPES, so those must stay out.
SHAPES = [(4096, 4096), (12288, 4096), (4096, 14336)]
CASES = [Matmul("q4_k", "f16", m, n, k) for m, (n, k) in itertools.product((1, 16, 128, 512), SHAPES)]
CANDIDATES = 6


def remake(folder: Path, target: str, cases: Sequence[Matmul], candidates: int) -> Table | None:
    """Returns the table that it wrote, or None if a case failed."""
    path = folder / f"{target}.json"
    real = tuple(each for each in Table.to_update(path).entries if not each.is_simulated)
    outcomes = tuned([(target, case) for case in cases], candidates).values()
    if len(outcomes) < len(cases):
        return None
    wins = (entry for each in outcomes if (entry := each.entry) and entry.schedule)
    table = Table(path.name, real).updated(
        win for win in wins if not any(each.serves(win.op, win.counts) for each in real)
    )
    table.save(path)
    return table


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--targets", nargs="+", choices=targets.amd_names(), default=MAIN_CHIPS)
    parser.add_argument("--candidates", type=int, choices=range(2, 65), default=CANDIDATES, metavar="N")
    given, failed = parser.parse_args(), False
    for target in given.targets:
        if (table := remake(SHIPPED, target, CASES, given.candidates)) is None:
            failed = True
            continue
        print(f"{SHIPPED / table.name} has {len(table.entries)} entries, of {len(CASES)} cases")
        print(*(f"  {each.counts['tokens']} tokens, {each.note}" for each in table.entries), sep="\n", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
