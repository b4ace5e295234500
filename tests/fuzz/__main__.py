"""The fuzzers' long run. It prints each fault with the program or the damage that shows it.

example:
  python -m tests.fuzz --minutes 20 --first 1000
  python -m tests.fuzz --first 1234 --draws 1
  python -m tests.fuzz --files --minutes 3
  python -m tests.fuzz --draws 60 --target sm_90 --save drawn && wavesmith selftest drawn
"""

import argparse
import contextlib
import itertools
import re
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from dataclasses import replace
from pathlib import Path

from tests.fuzz import damage, differential
from tests.fuzz.differential import accepted, bound_of, sensitivity
from tests.fuzz.draws import draw
from wavesmith import targets
from wavesmith.tools.selftest import trials


class Impatience(BaseException):
    """Some pins unroll so far that LLVM takes minutes."""


def give_up(*_):
    raise Impatience


def main(arguments=None):
    parser = argparse.ArgumentParser("python -m tests.fuzz", None, __doc__, None, [], argparse.RawTextHelpFormatter)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--draws", type=int, help="stop after this many")
    parser.add_argument("--minutes", type=float, default=20, help="stop after this long (default: 20)")
    parser.add_argument("--patience", type=int, default=60, help="seconds for one draw (default: 60)")
    parser.add_argument("--target", choices=targets.names(), help="draw no other")
    parser.add_argument("--having", metavar="REGEX", help="only draws whose source matches, such as `attention`")
    parser.add_argument("--save", type=Path, help="write the draws as cases for `wavesmith selftest`, and run nothing")
    parser.add_argument("--files", action="store_true", help="damage input files instead of drawing kernels")
    given = parser.parse_args(arguments)
    if given.save and not given.target:
        parser.error("--save needs --target")
    if given.files:
        with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
            damage.make_samples()
            return run(damage.check, given)
    if not given.save:
        return run(lambda seed: differential.check(draw(seed, given.target)), given)
    entries, bundles = [], {}
    status = run(lambda seed: save(draw(seed, given.target), entries, bundles), given)
    index = trials.Index(given.target, targets.load(given.target).platform, "the fuzzer", tuple(entries))
    trials.save(given.save, index, bundles)
    return status


def run(check, given):
    signal.signal(signal.SIGALRM, give_up)
    outcomes, end = Counter(), time.monotonic() + 60 * given.minutes
    seeds = itertools.count(given.first)
    if given.having:
        seeds = (seed for seed in seeds if re.search(given.having, str(draw(seed, given.target))))
    for seed in itertools.islice(seeds, given.draws):
        if (start := time.monotonic()) > end:
            break
        print(f"seed {seed}: ", end="", flush=True)
        signal.alarm(given.patience)
        try:
            outcome = check(seed)
        except Impatience:
            outcome = "given up as slow"
        except Exception:
            print(traceback.format_exc(limit=-3), end="")
            outcome = "FAULT"
        signal.alarm(0)
        outcomes[outcome] += 1
        print(f"{outcome} ({time.monotonic() - start:.1f} s)", flush=True)
    print(f"{outcomes.total()} draws:", "; ".join(f"{count} {outcome}" for outcome, count in outcomes.most_common()))
    return int("FAULT" in outcomes)


def save(drawn, entries, bundles):
    drawn, prepared, bundle = accepted(drawn)
    if bundle is None:
        return "refused"
    kinds = zip(differential.output_types(prepared), drawn.exact_outputs, strict=True)
    if any(type.format and not is_exact for type, is_exact in kinds) or sensitivity(prepared) > bound_of(prepared):
        return "too sensitive to rounding"
    trial = prepared.trial(drawn.target)
    bundles[trial.entry.name] = trial.saved()
    entries.append(replace(trial.entry, bound=2 * bound_of(prepared)))
    return "saved"


if __name__ == "__main__":
    sys.exit(main())
