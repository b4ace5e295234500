"""Checks the values that a peer's kernels compute on the emulator, and exits with 1 if any is wrong.

example:
  python -m benchmarks.outside --peer aiter=../aiter --peer llama_cpp=../llama.cpp --only gfx950
"""

from __future__ import annotations

import argparse
import importlib
import sys
from pathlib import Path

import numpy as np

from benchmarks.outside.checks import Check, wide
from wavesmith import emulator
from wavesmith.errors import Error

PEERS = ("aiter", "llama_cpp", "sgemm", "wmma_samples", "wmma_gemm")
_MORE_MODULES = {"llama_cpp": ["llama_cpp_attention"]}


def relative_error(check: Check, hazards: bool) -> float:
    trial = check.prepare(np.random.default_rng(0))
    for each in trial.launches:
        emulator.run(each.code, each.kernel_name, each.grid, each.block, each.args, each.lds, hazards=hazards)
    return float(np.linalg.norm(wide(trial.result) - trial.expected) / np.linalg.norm(trial.expected))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--peer", action="append", required=True, metavar="NAME=FOLDER", help=" or ".join(PEERS))
    parser.add_argument("--only", default="", metavar="TEXT", help="run the checks whose line holds this text")
    parser.add_argument("--hazards", action="store_true", help="also stop at hazards")
    given = parser.parse_args()
    checks = []
    for name, _, folder in (peer.partition("=") for peer in given.peer):
        if name not in PEERS or not Path(folder).is_dir():
            parser.error(f"--peer takes one of {', '.join(PEERS)} and its folder, not {name}={folder}")
        for module in (name, *_MORE_MODULES.get(name, [])):
            checks += importlib.import_module(f"benchmarks.outside.{module}").checks(Path(folder))
    checks = [check for check in checks if given.only in f"{check.chip} {check.name}"]
    right = 0
    for check in checks:
        try:
            error = relative_error(check, given.hazards)
            verdict = f"{error:.1e}" + ("" if error <= check.tolerance else f"  WRONG: over {check.tolerance:.0e}")
            right += error <= check.tolerance
        except Error as stopped:
            verdict = f"STOPPED: {stopped}"
        print(f"{check.chip:8} {check.name:64} {verdict}", flush=True)
    print(f"{right} of {len(checks)} are right")
    return 0 if checks and right == len(checks) else 1


if __name__ == "__main__":
    sys.exit(main())
