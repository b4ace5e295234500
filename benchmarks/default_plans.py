"""How much longer the plan that is chosen with no table takes than the best of `tune`'s candidates, simulated.

    python -m benchmarks.default_plans --targets gfx942 --tokens 128 --shapes 6144x4096 5120x17408
    python -m benchmarks.default_plans --attention

A case takes about a second for each candidate. The exit status is 1 if a case fails or is over 10% off.
"""

from __future__ import annotations

import itertools
import sys
from collections import defaultdict

from benchmarks.harness.cases import MODEL_ATTENTIONS, Attention, Matmul
from benchmarks.harness.commands import add_matmuls, matmuls, parser_for
from benchmarks.harness.tables import geometric_mean, print_table
from benchmarks.harness.tuning import tuned
from wavesmith.planning.tuning.adoption import settings
from wavesmith.tools.usage.tune import CANDIDATES

_NEAR = 1.1


def _family(case: Matmul | Attention) -> str:
    return case.family if isinstance(case, Matmul) else f"attention, {'decode' if case.queries == 1 else 'prefill'}"


def main() -> int:
    parser = parser_for(__doc__)
    add_matmuls(parser)
    parser.add_argument("--attention", action="store_true", help="take layers of attention in place of matmuls")
    parser.add_argument("--candidates", type=int, choices=range(2, 65), default=CANDIDATES, metavar="N")
    given = parser.parse_args()
    jobs = list(itertools.product(given.targets, MODEL_ATTENTIONS if given.attention else matmuls(given)))
    outcomes, rows, ratios = tuned(jobs, given.candidates), [], defaultdict(list)
    for (target, case), outcome in outcomes.items():
        default, best = outcome.standings[0], outcome.fastest
        assert best
        ratios[target, _family(case)].append(ratio := default.seconds / best.seconds)
        own, other = default.runner.schedule, best.runner.schedule
        changed = [field for field in own | other if own.get(field) != other.get(field)]
        sides = (settings({field: side[field] for field in changed if field in side}) for side in (own, other))
        rows.append([target, case.name, f"{1e6 * default.seconds:.1f}", f"{ratio - 1:.1%}", *sides])
    print_table(["Chip", "Case", "us, simulated", "Over the best", "The default has", "The best has"], rows)
    print()
    means = ([*key, len(own), f"{geometric_mean(own) - 1:.1%}", f"{max(own) - 1:.1%}"] for key, own in ratios.items())
    print_table(["Chip", "Cases", "Count", "Over the best, geometric mean", "At worst"], means)
    return int(len(outcomes) < len(jobs) or any(max(own) > _NEAR for own in ratios.values()))


if __name__ == "__main__":
    sys.exit(main())
