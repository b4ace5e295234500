"""Runs a seeded sample of llama.cpp's test-backend-ops on the backend that the environment names.

python -m tests.ggml.sample_ops build/bin/test-backend-ops --count 3 --ops MUL_MAT,ROPE
"""

import argparse
import collections
import csv
import math
import random
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

DEVICE = "Wavesmith0"
CASES_IN_A_PROCESS = 20


def results(program, mode, *options, device=DEVICE):
    done = subprocess.run([program, mode, "-b", device, "--output", "csv", *options], stdout=subprocess.PIPE, text=True)
    # What went wrong in a case stands before its row, on the same line.
    lines = [line.partition('"') for line in done.stdout.splitlines() if line.endswith('"')]
    rows = csv.DictReader(quote + rest for _, quote, rest in lines)
    return done.returncode, [{**row, "detail": line[0]} for row, line in zip(rows, lines[1:], strict=True)]


def name_of(row):
    return f"{row['op_name']}({row['op_params']})"


def verdict_of(row):
    """A case is skipped if the CPU, which is the reference, or the backend lacks one of its ops."""
    return "skipped" if row["supported"] != "1" else row["detail"] + row["error_message"] or "passed"


def size(parameters):
    """A rough count of a case's work."""
    sizes = re.findall(r"\b(?:ne\w*|[mnkr]|bs|nr\w*|hsk|nh|kv|nb|n_[eimstu]\w+|head_\w+)=(\[[\d,]+\]|\d+)", parameters)
    return math.prod(max(int(each), 1) for each in re.findall(r"\d+", " ".join(sizes)))


def sample(program, count, seed, largest, ops=None):
    """Up to `count` claimed cases of each op."""
    by_op, rng = collections.defaultdict(dict), random.Random(seed)
    for row in results(program, "support")[1]:
        if row["supported"] == "1" and size(row["op_params"]) <= largest and (not ops or row["op_name"] in ops):
            by_op[row["op_name"]][name_of(row)] = None
    return [case for cases in by_op.values() for case in rng.sample(list(cases), min(count, len(cases)))]


def verdicts(program, cases):
    rows = results(program, "test", "-o", ",".join(cases))[1]
    return dict.fromkeys(cases, "did not run") | {name_of(row): verdict_of(row) for row in rows}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("--count", type=int, default=2, help="cases of each op")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--largest", type=float, default=1e5, help="leave out cases with more work than this")
    parser.add_argument("--ops", type=lambda text: text.split(","))
    parser.add_argument("--jobs", type=int, default=1, help="processes at once")
    given = parser.parse_args()
    cases = sample(given.program, given.count, given.seed, given.largest, given.ops)
    random.Random(given.seed).shuffle(cases)
    parts = [cases[start : start + CASES_IN_A_PROCESS] for start in range(0, len(cases), CASES_IN_A_PROCESS)]
    counts = collections.Counter()
    with ThreadPoolExecutor(given.jobs) as pool:
        for found in pool.map(lambda part: verdicts(given.program, part), parts):
            for case, verdict in found.items():
                counts[verdict if verdict in ("passed", "skipped") else "failed"] += 1
                if verdict not in ("passed", "skipped"):
                    print(f"FAILED {case}: {verdict}")
            print(f"of {len(cases)} cases:", ", ".join(f"{count} {kind}" for kind, count in counts.items()), flush=True)
    return 1 if counts["failed"] or not counts["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
