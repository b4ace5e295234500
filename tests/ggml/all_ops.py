"""Runs all of llama.cpp's test-backend-ops on the backend that the environment names, in parts that run side by side.

python -m tests.ggml.all_ops build/bin/test-backend-ops record.jsonl --peer CUDA0

Each part's results are appended to the record. Run it again, and it runs only the parts that have not passed.
"""

import argparse
import collections
import json
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

from tests.ggml.sample_ops import DEVICE, name_of, results, verdict_of

CASES_IN_A_PART, CUTS = 160, 5


def patterns(parameters, prefix=""):
    """Yields regular expressions, of which any case matches exactly one. Cases that start alike share one."""
    groups = collections.defaultdict(list)
    for each in parameters:
        if field := re.match(r"[^,]*,", each[len(prefix) :]):
            groups[field[0]].append(each)
    batch, count = [], 0
    for field, group in sorted(groups.items()):
        if len(group) > CASES_IN_A_PART:
            yield from patterns(group, prefix + field)
            continue
        batch, count = [*batch, field], count + len(group)
        if count > CASES_IN_A_PART // 2:
            yield f"^{re.escape(prefix)}(?:{any_of(batch)})"
            batch, count = [], 0
    others = [field for field in groups if field not in batch]
    yield f"^{re.escape(prefix)}" + f"(?!{any_of(others)})" * bool(others)


def any_of(texts):
    return "|".join(map(re.escape, texts))


def parts_of(parameters):
    """The cases that test fusions are not listed. They fall to the shortest prefixes, which are cut by length too.

    Those parts take longest, and so come first. Then come the long prefixes, which are of attention and matmuls.
    """
    shortest_first = sorted(patterns(parameters), key=lambda each: each.partition("(")[0].count(","))
    cut = [each for each in shortest_first if each.startswith(("^(?!", "^(?:type=", "^type="))]
    yield from (f"^(?=(?:.{{{CUTS}}})*.{{{rest}}}$){each[1:]}" for each in cut for rest in range(CUTS))
    yield from (each for each in reversed(shortest_first) if each not in cut)


def run_part(program, pattern):
    status, rows = results(program, "test", "-p", pattern)
    verdicts = [(name_of(row), verdict_of(row)) for row in rows]
    failed = [f"{case}: {verdict}" for case, verdict in verdicts if verdict not in ("passed", "skipped")]
    passed = collections.Counter(case.partition("(")[0] for case, verdict in verdicts if verdict == "passed")
    # The status is also 1 where a part has no case to run.
    if status not in (0, 1) or (status and passed and not failed):
        failed.append(f"{pattern}: status {status} after {verdicts[-1][0] if verdicts else 'no case'}")
    return {"pattern": pattern, "passed": passed, "failed": failed}


def print_claims(program, own, peer):
    """Lists the ops of which some cases are claimed, and the share that they are of the peer's."""
    ours = {name_of(row) for row in own if row["supported"] == "1"}
    theirs = collections.defaultdict(list)
    for row in results(program, "support", device=peer)[1]:
        if row["supported"] == "1":
            theirs[row["op_name"]].append(name_of(row) in ours)
    for op, claims in sorted(theirs.items()):
        if any(claims) and not all(claims):
            print(f"{op}: {DEVICE} claims {sum(claims)} of the {len(claims)} cases of {peer}")
    print("not claimed:", *sorted(op for op, claims in theirs.items() if not any(claims)), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program")
    parser.add_argument("record", type=Path)
    parser.add_argument("--peer", help="a device whose claims are compared with ours")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)), help="processes at once")
    given = parser.parse_args()
    os.environ["TEST_ARG_HARDWARE_CONCURRENCY"] = "2"
    listed = results(given.program, "support")[1]
    if given.peer:
        print_claims(given.program, listed, given.peer)
    parts = list(parts_of([row["op_params"] for row in listed if row["supported"] == "1"]))
    with given.record.open("a+") as record, ThreadPoolExecutor(given.jobs) as pool:
        record.seek(0)
        done = {part["pattern"]: part for part in map(json.loads, record) if part["pattern"] in parts}
        left = [each for each in parts if each not in done or done[each]["failed"]]
        for job in as_completed(pool.submit(run_part, given.program, each) for each in left):
            part = job.result()
            done[part["pattern"]] = part
            print(json.dumps(part), file=record, flush=True)
            for line in part["failed"]:
                print("FAILED", line, flush=True)
    passed = sum(sum(each["passed"].values()) for each in done.values())
    failed = sum(len(each["failed"]) for each in done.values())
    print(f"{passed} cases passed and {failed} failed, in {len(parts)} parts")
    return 1 if failed or not passed else 0


if __name__ == "__main__":
    sys.exit(main())
