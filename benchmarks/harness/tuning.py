"""Times the candidates of cases on the simulator, as `wavesmith tune --device simulator` does, with no table."""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.harness.cases import Attention, Matmul
from wavesmith import frontend
from wavesmith.errors import Error
from wavesmith.tools import parallel
from wavesmith.tools.tune import simulating
from wavesmith.tools.tune.building import Subject, contests
from wavesmith.tools.tune.standings import Outcome

Job = tuple[str, Matmul | Attention]
"""A target, and a case with one launch that can be tuned."""


def tuned(jobs: Sequence[Job], candidates: int) -> dict[Job, Outcome]:
    """Reports and leaves out each job that is refused, or in which a candidate is wrong."""
    results = parallel.compile_all(_tuned, [(*job, candidates) for job in jobs], "and tuned cases", per_process=2)
    for (target, case), result in zip(jobs, results, strict=True):
        if isinstance(result, str):
            print(f"FAILED {target} {case.name}: {result}", file=sys.stderr)
    return {job: result for job, result in zip(jobs, results, strict=True) if isinstance(result, Outcome)}


def _tuned(job: tuple[str, Matmul | Attention, int]) -> Outcome | str:
    target, case, candidates = job
    (kernel,) = frontend.parse(case.source()).kernels
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "case.ws")).write_text(case.source())
        sizes = {name: [size] for name, size in case.dims.items()}
        try:
            (contest,) = contests(Subject(path, kernel, target, ""), sizes, candidates)
            outcome = simulating.run(contest)
        except Error as error:
            return str(error)
    return next((f"{each.runner.schedule}: {each.fault}" for each in outcome.standings if each.fault), outcome)
