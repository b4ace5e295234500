"""Simulates whole calls, ours and the peers' alike: each launch alone, from DRAM, with its cost of launching."""

from __future__ import annotations

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

import gguf
import numpy as np

from benchmarks.harness.cases import Matmul
from benchmarks.outside.llama_cpp import Backend, Format
from benchmarks.timings.aiter import bf16_gemms
from benchmarks.timings.cases import Call
from wavesmith.simulator import Simulation, simulate
from wavesmith.simulator.hardware import hardware_of

_MMQ_FORMATS = ("q4_0", "q4_1", "q5_0", "q5_1", "q8_0", "q2_k", "q3_k", "q4_k", "q5_k", "q6_k", "iq4_nl", "iq4_xs")


@dataclass(frozen=True)
class Total:
    """All the launches of a call. The busy shares are of all their time."""

    cycles: int
    microseconds: float
    matrix_busy: float
    memory_busy: float
    launches: int
    stalls: dict[str, int]
    note: str = ""


def total_of(simulations: Iterable[Simulation], note: str = "") -> Total:
    launches = list(simulations)
    cycles, microseconds = sum(each.cycles for each in launches), sum(each.microseconds for each in launches)
    return Total(
        cycles,
        microseconds,
        sum(each.matrix_busy * each.cycles for each in launches) / cycles,
        sum(each.memory_busy * each.microseconds for each in launches) / microseconds,
        len(launches),
        dict(sum((Counter(each.stalls) for each in launches), Counter()).most_common()),
        note,
    )


def total_of_calls(calls: Sequence[Call], note: str = "") -> Total:
    return total_of((simulate(c.code, c.kernel_name, c.grid, c.block, c.args, c.lds, timeline=0) for c in calls), note)


def _aiter(folder: Path, chip: str, case: Matmul, cache: Path | None) -> Total | None:
    if (case.weights, case.activations) != ("bf16", "bf16") or not (folder / "hsa" / chip).is_dir():
        return None
    totals = [total_of_calls(calls, name) for name, calls in bf16_gemms(folder, chip, case.m, case.n, case.k).items()]
    return min(totals, key=lambda total: total.microseconds, default=None)


def _llama_cpp(folder: Path, chip: str, case: Matmul, cache: Path | None, *, with_rocm: bool = False) -> Total | None:
    """Its activations arrive as f32 and are quantized to q8_1, whatever ours are."""
    backend = Backend(folder, chip, cache, with_rocm)
    if case.weights not in _MMQ_FORMATS or backend.family == "cdna":
        return None
    format = Format[case.weights.upper()]
    weights = np.zeros(gguf.quant_shape_to_byte_shape((case.n, case.k), format), np.uint8)
    x, out = np.zeros((case.m, case.k), np.float32), np.zeros((case.m, case.n), np.float32)
    notes = ["by ROCm's LLVM"] * with_rocm + ["it would call hipBLAS"] * backend.prefers_hipblas(format, case.m)
    return total_of_calls(backend.mul_mat(format, weights, x, out), "; ".join(notes))


_Build = Callable[[Path, str, Matmul, Path | None], Total | None]
PEERS: Mapping[str, Mapping[str, _Build]] = {
    "aiter": {"aiter": _aiter},
    "llama_cpp": {"llama_cpp": _llama_cpp, "llama_cpp_rocm": partial(_llama_cpp, with_rocm=True)},
}
"""Each peer's builds, by name."""


def peer_total(name: str, folder: Path, chip: str, case: Matmul, cache: Path | None) -> Total | None:
    """Returns the figures of the peer's fastest build, or None if it has no kernel for the case."""
    totals = (_kept(label, build, folder, chip, case, cache) for label, build in PEERS[name].items())
    return min(filter(None, totals), key=lambda total: total.microseconds, default=None)


def _kept(name: str, build: _Build, folder: Path, chip: str, case: Matmul, cache: Path | None) -> Total | None:
    """Results in `cache` last while the card's constants do."""
    if cache is None:
        return build(folder, chip, case, None)
    work = case if name == "aiter" else replace(case, activations="q8_1")
    constants = hashlib.sha256(repr(hardware_of(chip)).encode()).hexdigest()[:8]
    kept = cache / f"{name}-{chip}-{replace(work, schedule='', prepacked=False).name}-{constants}.json"
    if kept.exists():
        return Total(**json.loads(kept.read_text()))
    cache.mkdir(parents=True, exist_ok=True)
    if total := build(folder, chip, case, cache):
        kept.write_text(json.dumps(asdict(total)))
    return total
