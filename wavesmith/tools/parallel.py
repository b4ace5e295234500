"""Compiles in as many processes as there are cores."""

from __future__ import annotations

import multiprocessing
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from wavesmith import targets
from wavesmith.errors import CompileError
from wavesmith.garbage import collect_seldom
from wavesmith.targets.target import Description
from wavesmith.tools import terminal

Job = TypeVar("Job")
Result = TypeVar("Result")
_is_worker = False


def compile_all(work: Callable[[Job], Result], jobs: Sequence[Job], noun: str, per_process: int) -> list[Result]:
    """Returns the results in order. A process takes a second to start, so each must get `per_process` jobs."""
    processes = min(len(os.sched_getaffinity(0)), len(jobs) // per_process)
    if _is_worker:
        return list(map(work, jobs))
    if processes <= 1:
        return list(terminal.progress(map(work, jobs), len(jobs), "compiled", noun))
    pool = ProcessPoolExecutor(
        processes, multiprocessing.get_context("spawn"), initializer=_start, initargs=(targets.registered(),)
    )
    try:
        return list(terminal.progress(pool.map(work, jobs), len(jobs), "compiled", noun))
    except BrokenProcessPool:
        raise CompileError("a compiling process was killed, perhaps for want of memory") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(chips: Sequence[Description]) -> None:
    global _is_worker
    _is_worker = True
    collect_seldom()
    targets.restore(chips)
