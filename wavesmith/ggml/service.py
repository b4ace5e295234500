"""The process that compiles for the backend. It answers each run of a request as soon as that is ready."""

from __future__ import annotations

import contextlib
import json
import multiprocessing
import os
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any

from wavesmith.api.cache.keys import is_compiler_unchanged, key_of
from wavesmith.api.cache.store import Store, write_entry
from wavesmith.errors import Error
from wavesmith.garbage import collect_seldom
from wavesmith.ggml.channel import Channel
from wavesmith.ggml.jobs import compile_run

OUTPUT_VARIABLE = "GGML_WAVESMITH_PRECOMPILED"
_IDLE_SECONDS = 20
# A worker takes some 300 MB.
_MOST_WORKERS = 16


class Service:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._workers = min(len(os.sched_getaffinity(0)), _MOST_WORKERS)
        self._pool: ProcessPoolExecutor | None = None

    def serve(self) -> None:
        while True:
            if self._pool and self._channel.is_idle_for(_IDLE_SECONDS):
                self.rest()
            if not (message := self._channel.receive()):
                return
            request = json.loads(message)
            runs = request["runs"]
            _show_progress(0, len(runs))
            for count, (number, answer) in enumerate(self._answers(request), 1):
                if isinstance(answer, bytes):
                    answer = _keep(runs[number]["key"], answer)
                _show_progress(count, len(runs))
                self._channel.answer(number, answer)

    def rest(self) -> None:
        """Gives back the workers' memory."""
        if self._pool:
            self._pool.shutdown(cancel_futures=True)
        self._pool = None

    def _answers(self, request: Mapping[str, Any]) -> Iterator[tuple[int, bytes | str]]:
        chip, runs = request["chip"], [run["tensors"] for run in request["runs"]]
        if request["compiler"] != key_of():
            stale = "Wavesmith has changed since this backend was built; run `wavesmith ggml build` again"
            yield from enumerate([stale] * len(runs))
        elif len(runs) == 1 or self._workers == 1:
            yield from enumerate(compile_run(chip, run) for run in runs)
        else:
            yield from self._in_parallel(chip, runs)

    def _in_parallel(self, chip: str, runs: Sequence[Any]) -> Iterator[tuple[int, bytes | str]]:
        context = multiprocessing.get_context("spawn")
        self._pool = self._pool or ProcessPoolExecutor(self._workers, context, initializer=collect_seldom)
        longest_first = sorted(range(len(runs)), key=lambda number: -len(runs[number]))
        jobs = {self._pool.submit(compile_run, chip, runs[number]): number for number in longest_first}
        for job in as_completed(jobs):
            try:
                yield jobs[job], job.result()
            except BrokenProcessPool:
                self.rest()
                yield jobs[job], "a compiling process was killed, perhaps for want of memory"


def _show_progress(count: int, total: int) -> None:
    """A program whose standard error is closed or full still gets its kernels."""
    if total > 1:
        with contextlib.suppress(OSError):
            end = "\r" if os.isatty(2) and count < total else "\n"
            os.write(2, f"wavesmith: compiled {count} of {total} kernels{end}".encode())


def _keep(key: str, entry: bytes) -> bytes | str:
    """Writes an entry where the backend will look for it. Only `precompile` must succeed in that."""
    try:
        if folder := os.environ.get(OUTPUT_VARIABLE):
            write_entry(Path(folder), key, entry, ".run")
        elif (cache := Store.from_environment()).limit and is_compiler_unchanged():
            cache.add_file(key, entry, ".run")
    except (Error, OSError) as error:
        return f"cannot keep a kernel: {error}"
    return entry


def main() -> None:
    collect_seldom()
    service = Service(Channel())
    with contextlib.suppress(ConnectionError):
        service.serve()
    service.rest()


if __name__ == "__main__":
    main()
