"""Runs the measurements of hopper.py where a crash or a hang costs only one of them, and prints the tables."""

from __future__ import annotations

import dataclasses
import json
import math
import multiprocessing
import statistics
from collections import defaultdict
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from hopper_cases import (
    ERROR_BOUNDS,
    HUMMING_FORMATS,
    VLLM_FORMATS,
    VLLM_MATRIX_FORMATS,
    Conformance,
    Matmul,
    load_index,
)

START_SECONDS, JOB_SECONDS = 120, 40
HEADER = "case                       N x K         regs     LDS waves spills   error       us       rate peers"


class Worker:
    """A child process that calls the functions of hopper_gpu, and is replaced when it dies."""

    def __init__(self) -> None:
        self._process: Any = None

    def call(self, function: str, *arguments: object) -> dict[str, Any]:
        """The function's answer, or {"failure": why}."""
        seconds = JOB_SECONDS
        if self._process is None:
            context, seconds = multiprocessing.get_context("spawn"), START_SECONDS
            self._pipe, theirs = context.Pipe()
            self._process = context.Process(target=serve, args=(theirs,), daemon=True)
            self._process.start()
            theirs.close()
        try:
            self._pipe.send((function, arguments))
            answer, is_usable = self._pipe.recv() if self._pipe.poll(seconds) else ({"failure": "it hung"}, False)
        except (EOFError, OSError):
            answer, is_usable = {"failure": "its process died"}, False
        if not is_usable:
            self._process.kill()
            self._process = None
        return answer


def serve(pipe: Connection) -> None:
    import hopper_gpu

    from wavesmith import Error

    while True:
        try:
            function, arguments = pipe.recv()
        except EOFError:
            return
        try:
            pipe.send((getattr(hopper_gpu, function)(*arguments), True))
        except Exception as error:
            failure = f"{type(error).__name__}: {' '.join(str(error).split())[:300]}"
            pipe.send(({"failure": failure}, isinstance(error, Error) and hopper_gpu.is_alive()))


def start() -> tuple[Worker, str]:
    worker = Worker()
    answer = worker.call("device_name", None)
    if "failure" in answer:
        raise SystemExit(f"cannot use the GPU: {answer['failure']}")
    print(answer["device"])
    return worker, answer["device"]


def peers_of(case: Matmul) -> list[tuple[str, Matmul]]:
    """vLLM's GGUF kernels quantize the activations to q8_1, as some cases do. The others face cuBLAS."""
    dense = Matmul("f16", "f16", case.m, case.n, case.k)
    has_vllm = case.weights in (VLLM_FORMATS if case.m == 1 else VLLM_MATRIX_FORMATS) and not case.prepacked
    if case.activations == "q8_1" and has_vllm:
        first = "vllm", dataclasses.replace(case, schedule="")
    else:
        first = "cublas", dense
    return [*[("humming", dense)] * (case.weights in HUMMING_FORMATS), first]


def time_folder(folder: Path, json_path: Path | None) -> int:
    cases = load_index(folder, Matmul)
    worker, device = start()
    print(HEADER)
    peers: dict[tuple[str, Matmul], dict[str, Any]] = {}
    ratios = defaultdict(list)
    results = []
    for case in cases:
        own = peers_of(case)
        for peer in (peer for peer in own if peer not in peers):
            peers[peer] = worker.call(f"time_{peer[0]}", folder, peer[1])
            if "failure" in peers[peer]:
                print(f"{peer[0]} on {peer[1].name} FAILED: {peers[peer]['failure']}")
        result = worker.call("time_ours", folder, case)
        result["peers"] = {peer[0]: peers[peer].get("microseconds", math.nan) for peer in own}
        # The results are f16, whatever the operands.
        result["passed"] = result.get("error", math.nan) <= max(ERROR_BOUNDS[case.activations], ERROR_BOUNDS["f16"])
        print(row(case, result), flush=True)
        for name, theirs in result["peers"].items():
            ratio = theirs / result["microseconds"] if result["passed"] else math.nan
            ratios[case.family, name, case.schedule].append(ratio)
        results.append(dataclasses.asdict(case) | result)

    print("\ngeometric means of the peer's time over ours")
    for (family, peer_name, schedule), each in ratios.items():
        mean = math.exp(statistics.fmean(map(math.log, each)))
        print(f"{family:24} {mean:5.2f} x {peer_name:7} over {len(each)} shapes  {schedule}".rstrip())
    if json_path:
        plain = [{key: None if value != value else value for key, value in result.items()} for result in results]
        json_path.write_text(json.dumps({"device": device, "results": plain}, indent=1) + "\n")
    return 0 if all(math.isfinite(ratio) for each in ratios.values() for ratio in each) else 1


def row(case: Matmul, result: dict[str, Any]) -> str:
    label = f"{case.family:24} {case.n:5} x {case.k:<5}"
    if "failure" in result:
        return f"{label} {case.schedule} FAILED: {result['failure']}"
    us = result["microseconds"]
    is_memory_bound = case.m <= 16
    rate = (
        f"{case.weight_bytes / us / 1e3:.0f} GB/s"
        if is_memory_bound
        else f"{2e-6 * case.m * case.n * case.k / us:.0f} TF/s"
    )
    peers = " ".join(f"{name} {theirs:.1f}" for name, theirs in result["peers"].items())
    registers = "+".join(map(str, result["registers"]))
    return (
        f"{label} {registers:>7} {result['lds_bytes']:7} {result['waves_per_simd']:5} {result['spills']:6}"
        f" {result['error']:7.1e} {us:8.1f} {rate:>10} {peers}"
        f" {case.schedule}{'' if result['passed'] else ' WRONG'}"
    ).rstrip()


def conform_folder(folder: Path) -> int:
    cases = load_index(folder, Conformance)
    worker, _ = start()
    failed = 0
    for case in cases:
        result = worker.call("conform", folder, case)
        errors = dict(zip(case.tokens, result.get("errors", []), strict=False))
        wrong = [f"M={m}: {error:.1e}" for m, error in errors.items() if not error <= case.bound]
        problem = result.get("failure") or ", ".join(wrong)
        failed += bool(problem)
        verdict = f"FAILED {problem}" if problem else f"worst error {max(errors.values()):.1e}"
        print(f"{case.name:36} bound {case.bound:.0e}  {verdict}", flush=True)
    print(f"{len(cases) - failed} of {len(cases)} kernels conform")
    return 1 if failed else 0
