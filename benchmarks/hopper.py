"""Checks and times Wavesmith's matmuls on a Hopper GPU, beside the fastest peers.

    python -m benchmarks.hopper build out/speed    # the cases that the README quotes; needs no GPU
    python -m benchmarks.hopper time out/speed     # needs no compiler

`time` needs torch with CUDA, gguf, ml_dtypes, humming-kernels 0.1.19 and vllm-gguf-plugin 0.0.3 (both with --no-deps).
"""

from __future__ import annotations

import argparse
import dataclasses
import itertools
import json
import math
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import wavesmith as ws
from benchmarks.harness import commands
from benchmarks.harness.cases import ERROR_BOUNDS, FLOATS, MODEL_SHAPES, SHAPES, Matmul, load_index
from benchmarks.harness.tables import geometric_mean
from benchmarks.harness.worker import start
from tests import oracle

# vLLM's GGUF kernels multiply the first with any number of tokens, and the others with one.
VLLM_MATRIX_FORMATS = ["q4_0", "q4_1", "q5_0", "q5_1", "q8_0", "q2_k", "q3_k", "q4_k", "q5_k", "q6_k"]
VLLM_FORMATS = [*VLLM_MATRIX_FORMATS, "iq4_nl", "iq4_xs"]
# These have the 4.5 bits a weight of Humming's int4 in groups of 32.
HUMMING_FORMATS = ["q4_0", "q4_k"]
HEADER = "case                       N x K         regs     LDS waves spills   error       us       rate peers"


def cases_for(options: argparse.Namespace) -> Iterator[Matmul]:
    for m in options.tokens:
        formats = options.formats or (VLLM_FORMATS if m == 1 else HUMMING_FORMATS)
        activations = options.activations or ["q8_1" if m == 1 else "f16"]
        ways = itertools.product(options.shapes, options.schedules, (False, True)[: 1 + options.prepacked])
        for weights, activation, ((n, k), schedule, prepacked) in itertools.product(formats, activations, ways):
            yield Matmul(weights, activation, m, n, k, schedule, prepacked)


def build(folder: Path, cases: list[Matmul]) -> None:
    from benchmarks.harness import building

    building.build_folder(folder, cases)
    for case in {case.label: case for case in cases if case.weights not in FLOATS}.values():
        building.save_pool(folder, case)


def time_ours(folder: Path, case: Matmul) -> dict[str, Any]:
    from benchmarks.harness import gpu

    linear = ws.load_bundle(folder / case.name).linear
    x = gpu.activations(case.x_type, case.m, case.k)
    weights, rows, values = gpu.rotation(folder, case.label, case.n, case.k)
    y = gpu.call_poisoned(linear, [x, weights[0]], (case.m, case.n), gpu.DTYPES[case.result_type])
    expected = x.double() @ values.T
    resources = [(each.resources, each.launch.dynamic_lds_bytes) for each in linear.last_launches]
    return {
        "error": gpu.relative_error(y[:, rows], expected) if y.isfinite().all() else float("nan"),
        "microseconds": gpu.microseconds(lambda w: linear(x, w), weights),
        "registers": [used.vgprs for used, _ in resources],
        "spills": sum(used.spills for used, _ in resources),
        "lds_bytes": max(used.lds_bytes + dynamic for used, dynamic in resources),
        "waves_per_simd": resources[-1][0].waves_per_simd,
    }


def peers_of(case: Matmul) -> list[tuple[str, Matmul]]:
    """vLLM's GGUF kernels quantize the activations to q8_1, as some cases do. The others face cuBLAS."""
    dense = Matmul("f16", "f16", case.m, case.n, case.k)
    has_vllm = case.weights in (VLLM_FORMATS if case.m == 1 else VLLM_MATRIX_FORMATS) and not case.prepacked
    if case.activations == "q8_1" and has_vllm:
        first = "vllm", dataclasses.replace(case, schedule="")
    else:
        first = "cublas", dense
    humming = "humming", Matmul("f16", case.x_type, case.m, case.n, case.k)
    return [*[humming] * (case.weights in HUMMING_FORMATS), first]


def time_folder(folder: Path, json_path: Path | None) -> int:
    from benchmarks.harness.peers import TIMERS

    # The weights of a shape are kept on the GPU only while its cases follow each other.
    cases = sorted(load_index(folder, Matmul), key=lambda case: (case.n, case.k))
    worker, device = start()
    print(HEADER)
    peers: dict[tuple[str, Matmul], dict[str, Any]] = {}
    ratios = defaultdict(list)
    results = []
    for case in cases:
        own = peers_of(case)
        for peer in (peer for peer in own if peer not in peers):
            peers[peer] = worker.call(TIMERS[peer[0]], folder, peer[1])
            if "failure" in peers[peer]:
                print(f"{peer[0]} on {peer[1].name} FAILED: {peers[peer]['failure']}")
        result = worker.call(time_ours, folder, case)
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
        figures = f"{geometric_mean(each):5.2f} x {peer_name:7} over {len(each)} shapes, {min(each):.2f} at worst"
        print(f"{family:24} {figures}  {schedule}".rstrip())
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


def shape(text: str) -> tuple[int, int]:
    n, k = text.split("x")
    return int(n), int(k)


def main() -> int:
    parser = commands.two_steps(__doc__)
    parser.add_argument("--formats", nargs="+", choices=[*oracle.FORMATS, *FLOATS, oracle.NEW_FORMAT])
    parser.add_argument("--prepacked", action="store_true", help="build each format prepacked as well")
    parser.add_argument("--activations", nargs="+", choices=["q8_1", *FLOATS])
    parser.add_argument("--tokens", nargs="+", type=int, default=[1, 16, 128, 2048], metavar="M")
    parser.add_argument("--shapes", nargs="+", type=shape, default=SHAPES, metavar="NxK")
    parser.add_argument(
        "--models", dest="shapes", action="store_const", const=MODEL_SHAPES, help="shapes that no shipped table holds"
    )
    commands.add_schedules(parser)
    parser.add_argument("--json", type=Path, help="with `time`, also write the results to this file")
    options = parser.parse_args()
    if options.step == "time":
        return time_folder(options.folder, options.json)
    build(options.folder, list(cases_for(options)))
    return 0


if __name__ == "__main__":
    sys.exit(main())
