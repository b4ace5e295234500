"""Simulates whole calls, ours and the peers' alike: each launch alone, from DRAM, with its cost of launching."""

from __future__ import annotations

import argparse
import hashlib
import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

import gguf
import numpy as np

from benchmarks.harness.building import variant
from benchmarks.harness.cases import Attention, Matmul, Scan
from benchmarks.harness.eight_bit import QuantizedMatmul
from benchmarks.outside.checks import causal_bias
from benchmarks.outside.llama_cpp import Backend, Format
from benchmarks.outside.llama_cpp_attention import COLUMNS, flash_attention
from benchmarks.timings.aiter import attention_forward, bf16_gemms
from benchmarks.timings.cases import Call
from wavesmith import compiler, frontend
from wavesmith.api.simulation import simulate_call
from wavesmith.api.steering import steering_values
from wavesmith.ir.graph.module import Graph
from wavesmith.simulator import Simulation, simulate
from wavesmith.simulator.hardware import hardware_of

Case = Matmul | Attention
BESIDE = ("peer's cycles", "peer's us", "cycles over the peer's", "speed-up")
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

    @property
    def figures(self) -> list[str]:
        return [f"{self.cycles:,}", f"{self.microseconds:.1f}", f"{self.matrix_busy:.0%}", f"{self.memory_busy:.0%}"]

    @property
    def chief_stalls(self) -> str:
        return ", ".join(f"{cause} {cycles / self.cycles:.0%}" for cause, cycles in list(self.stalls.items())[:3])

    def beside(self, peer: Total | None) -> list[str]:
        """Returns the cells under BESIDE."""
        if peer is None:
            return ["-"] * len(BESIDE)
        note = f" ({peer.note})" if peer.note else ""
        ratios = self.cycles / peer.cycles, peer.microseconds / self.microseconds
        return [f"{peer.cycles:,}", f"{peer.microseconds:.1f}{note}", *(f"{ratio:.2f}" for ratio in ratios)]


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


def ours(target: str, case: Case | Scan | QuantizedMatmul) -> Total:
    bundle = variant(case.source(), target, case.dims, case.schedule)
    return total_of(simulate_call(bundle, bundle.manifest.kernels[0], case.dims, {}, timeline=0).values())


def steered(target: str, source: str, dims: Mapping[str, int]) -> Total:
    """Simulates a call of the source's only kernel, with the ids, lengths and masks that `explain` makes up."""
    program = frontend.parse(source)
    graph = compiler.graph(program, *program.kernels, target, dims, whole_variant=True)
    compiler.run_passes(graph, through="legalize-tiles")
    steering = steering_values(Graph(graph).functions[0], dims)
    bundle = compiler.build(graph).bundle
    return total_of(simulate_call(bundle, bundle.manifest.kernels[0], dims, steering, timeline=0).values())


def theirs(target: str, case: Case, peers: Mapping[str, Path], cache: Path | None) -> Total | None:
    return next(filter(None, (peer_total(name, folder, target, case, cache) for name, folder in peers.items())), None)


def _aiter_attention(folder: Path, chip: str, case: Attention) -> Total | None:
    if (case.type, case.cache, case.size, case.queries) != ("bf16", "bf16", 128, case.keys):
        return None
    calls = attention_forward(folder, chip, case.batch, case.heads, case.groups, case.keys, causal=case.causal)
    return total_of_calls(calls) if calls else None


def _llama_cpp_attention(backend: Backend, case: Attention) -> Total | None:
    """Its queries and results are f32, and a causal mask is a tensor."""
    if case.cache != "f16" or case.queries < COLUMNS or backend.family == "cdna":
        return None
    q, out = (np.zeros((case.batch, case.heads, case.queries, case.size), np.float32) for _ in range(2))
    k, v = (np.zeros((case.batch, case.groups, case.keys, case.size), np.float16) for _ in range(2))
    mask = causal_bias(case.queries, case.keys).astype(np.float16) if case.causal else None
    return total_of_calls([flash_attention(backend, q, k, v, mask, out)], "by ROCm's LLVM" * backend.with_rocm)


def _aiter(folder: Path, chip: str, case: Case, cache: Path | None) -> Total | None:
    if isinstance(case, Attention):
        return _aiter_attention(folder, chip, case)
    if (case.weights, case.activations) != ("bf16", "bf16") or not (folder / "hsa" / chip).is_dir():
        return None
    totals = [total_of_calls(calls, name) for name, calls in bf16_gemms(folder, chip, case.m, case.n, case.k).items()]
    return min(totals, key=lambda total: total.microseconds, default=None)


def _llama_cpp(folder: Path, chip: str, case: Case, cache: Path | None, *, with_rocm: bool = False) -> Total | None:
    """Its activations arrive as f32 and are quantized to q8_1, whatever ours are."""
    backend = Backend(folder, chip, cache, with_rocm)
    if isinstance(case, Attention):
        return _llama_cpp_attention(backend, case)
    if case.weights not in _MMQ_FORMATS or backend.family == "cdna":
        return None
    format = Format[case.weights.upper()]
    weights = np.zeros(gguf.quant_shape_to_byte_shape((case.n, case.k), format), np.uint8)
    x, out = np.zeros((case.m, case.k), np.float32), np.zeros((case.m, case.n), np.float32)
    notes = ["by ROCm's LLVM"] * with_rocm + ["it would call hipBLAS"] * backend.prefers_hipblas(format, case.m)
    return total_of_calls(backend.mul_mat(format, weights, x, out), "; ".join(notes))


_Build = Callable[[Path, str, Case, Path | None], Total | None]
PEERS: Mapping[str, Mapping[str, _Build]] = {
    "aiter": {"aiter": _aiter},
    "llama_cpp": {"llama_cpp": _llama_cpp, "llama_cpp_rocm": partial(_llama_cpp, with_rocm=True)},
}
"""Each peer's builds, by name."""


def peer_total(name: str, folder: Path, chip: str, case: Case, cache: Path | None) -> Total | None:
    """Returns the figures of the peer's fastest build, or None if it has no kernel for the case."""
    totals = (_kept(label, build, folder, chip, case, cache) for label, build in PEERS[name].items())
    return min(filter(None, totals), key=lambda total: total.microseconds, default=None)


def _kept(name: str, build: _Build, folder: Path, chip: str, case: Case, cache: Path | None) -> Total | None:
    """Results in `cache` last while the card's constants do."""
    if cache is None:
        return build(folder, chip, case, None)
    work = replace(case, schedule="")
    if isinstance(work, Matmul):
        work = replace(work, prepacked=False, activations=work.activations if name == "aiter" else "q8_1")
    constants = hashlib.sha256(repr(hardware_of(chip)).encode()).hexdigest()[:8]
    kept = cache / f"{name}-{chip}-{work.name}-{constants}.json"
    if kept.exists():
        return Total(**json.loads(kept.read_text()))
    cache.mkdir(parents=True, exist_ok=True)
    if total := build(folder, chip, case, cache):
        kept.write_text(json.dumps(asdict(total)))
    return total


def add_peers(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--peer", action="append", type=_peer, default=[], metavar="NAME=FOLDER", help=", ".join(PEERS))
    parser.add_argument(
        "--cache", type=Path, help="keeps the peers' assembly and results; empty it when a checkout changes"
    )


def _peer(text: str) -> tuple[str, Path]:
    name, _, folder = text.partition("=")
    if name not in PEERS or not folder or not Path(folder).expanduser().is_dir():
        raise argparse.ArgumentTypeError(f"give one of {', '.join(PEERS)}, '=' and the folder of its checkout")
    return name, Path(folder).expanduser()
