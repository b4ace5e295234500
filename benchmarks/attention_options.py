"""Measures what attention's options cost, and latent decode beside only reading its cache.

python -m benchmarks.attention_options gfx942 gfx950     # simulated
python -m benchmarks.attention_options sm_90             # timed; needs torch with CUDA

Every figure is of the whole call. The reading is by the fastest of some kernels that take the maxima of the same bytes.
"""

from __future__ import annotations

import functools
import itertools
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import wavesmith as ws
from benchmarks.harness.building import HOPPER
from benchmarks.harness.cases import ERROR_BOUNDS, Attention
from benchmarks.harness.commands import parser_for
from benchmarks.harness.simulation import steered
from benchmarks.harness.tables import print_table

PREFILLS = [
    Attention(32, 8, 4096, 4096, 128, causal=True),
    Attention(32, 32, 4096, 4096, 128, causal=True, type="f16", cache="f16"),
    Attention(64, 8, 4096, 4096, 64, causal=True),
]
DECODES = [Attention(32, 8, 1, 4096, 128, causal=True, batch=batch) for batch in (1, 32)]
LATENT = Attention(16, 1, 1, 4096, 576, batch=32)
LATENT_VALUES, PAGE = 512, 64
_READ = "kernel read(x: bf16[M, K]) -> f32[M, 1] { return amax(x, keepdims = true) }"
_READ_ROWS = (2048, 8192, 32768)
_PARAMETERS = {
    "sinks": "f32[H]",
    "alibi": "f32[H]",
    "mask": "f16[S, T]",
    "block_table": f"i32[B, {LATENT.keys // PAGE}]",
}


@dataclass(frozen=True)
class Case:
    """A `mask` is the causal one, in place of that option. `f32` is the type of the queries."""

    shape: Attention
    options: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return " ".join([self.shape.name, *self.options])

    @property
    def dims(self) -> dict[str, int]:
        if "block_table" not in self.options:
            return self.shape.dims
        return self.shape.dims | {"T": PAGE, "PAGES": self.shape.batch * self.shape.keys // PAGE}

    def source(self) -> str:
        shape, options, is_latent = self.shape, self.options, "latent" in self.options
        cache = f"{shape.cache}[{'PAGES' if 'block_table' in options else 'B'}, G, T, D]"
        tensors = {name: type for name, type in _PARAMETERS.items() if name in options}
        parameters = {"q": f"{'f32' if 'f32' in options else shape.type}[B, H, S, D]", "k": cache}
        parameters |= tensors if is_latent else {"v": cache} | tensors
        results = [
            f"{shape.type}[B, H, S, {LATENT_VALUES if is_latent else 'D'}]",
            *["f32[B, H, S]"] * ("lse" in options),
        ]
        settings = {"causal": shape.causal and "mask" not in options, "lse": "lse" in options} | {n: n for n in tensors}
        arguments = ["q", "k", f"k[:, :, :, :{LATENT_VALUES}]" if is_latent else "v"]
        arguments += [f"{name} = {value}" for name, value in settings.items()]
        head = f"kernel attend({', '.join(map(': '.join, parameters.items()))}) -> ({', '.join(results)})"
        return f"{head} {{ return attention({', '.join(arguments)}) }}\nschedule attend {{ {shape.schedule} }}"


def _arguments(case: Case) -> dict[str, Any]:
    import torch

    from benchmarks.harness import gpu

    shape, dims = case.shape, case.dims
    normal = functools.partial(torch.randn, device="cuda")
    cache = dims.get("PAGES", shape.batch), shape.groups, dims["T"], shape.size
    q = normal(shape.batch, shape.heads, shape.queries, shape.size)
    makers: Mapping[str, Callable[[], Any]] = {
        "sinks": lambda: normal(shape.heads),
        "alibi": lambda: 2 ** (-8 * torch.arange(1, shape.heads + 1, device="cuda") / shape.heads),
        "mask": lambda: normal(shape.queries, shape.keys).fill_(-torch.inf).triu(1 + shape.keys - shape.queries).half(),
        "block_table": lambda: torch.randperm(cache[0], device="cuda").int().view(shape.batch, -1),
    }
    given = {"q": q if "f32" in case.options else q.to(gpu.DTYPES[shape.type])}
    given |= {
        name: normal(cache, dtype=gpu.DTYPES[shape.cache]) for name in ("k" if "latent" in case.options else "kv")
    }
    return given | {name: make() for name, make in makers.items() if name in case.options}


def _expected(case: Case, given: Mapping[str, Any], rows: Any) -> Any:
    """Computes some queries of the last sequence in float64."""
    import torch

    shape, k = case.shape, given["k"]
    k = k[given["block_table"][-1].long()].transpose(0, 1).flatten(1, 2) if "block_table" in given else k[-1]
    v = given["v"][-1] if "v" in given else k[..., :LATENT_VALUES]
    k, v = (each.double().repeat_interleave(shape.heads // shape.groups, dim=0) for each in (k, v))
    ahead = torch.arange(shape.keys, device="cuda") - (rows[:, None] + shape.keys - shape.queries)
    scores = given["q"][-1][:, rows].double() @ k.mT / shape.size**0.5
    scores += given["alibi"][:, None, None] * ahead if "alibi" in given else 0
    weights = scores.masked_fill((ahead > 0) & shape.causal, -torch.inf).exp()
    sinks = given["sinks"][:, None, None].exp() if "sinks" in given else 0
    return weights @ v / (weights.sum(dim=-1, keepdim=True) + sinks)


def timed(case: Case) -> float:
    """Checks a case on the GPU, and returns its microseconds."""
    import torch

    from benchmarks.harness import gpu

    attend, calls = ws.compile(case.source(), HOPPER).attend, [_arguments(case) for _ in range(4)]
    results, rows = attend(**calls[0]), torch.randint(case.shape.queries, (16,), device="cuda")
    result = results[0] if "lse" in case.options else results
    error = gpu.relative_error(result[-1][:, rows], _expected(case, calls[0], rows))
    if not error <= ERROR_BOUNDS[case.shape.type]:
        raise ws.Error(f"its error is {error:.1e}")
    return gpu.microseconds(lambda given: attend(**given), calls)


@functools.cache
def reading(target: str, elements: int) -> float:
    """Returns the microseconds in which so many bf16 can be read."""
    if target != HOPPER:
        return min(steered(target, _READ, {"M": elements // k, "K": k}).microseconds for k in _READ_ROWS)
    import torch

    from benchmarks.harness import gpu

    copies = [torch.randn(elements, dtype=torch.bfloat16, device="cuda") for _ in range(4)]
    readers = ws.compile(_READ, HOPPER).read, functools.partial(torch.amax, dim=1)
    pairs = itertools.product(readers, _READ_ROWS)
    return min(gpu.microseconds(read, [each.view(-1, k) for each in copies]) for read, k in pairs)


@functools.cache
def microseconds(target: str, case: Case) -> float:
    return timed(case) if target == HOPPER else steered(target, case.source(), case.dims).microseconds


def cases() -> Iterator[Case]:
    for shape in (*PREFILLS, *DECODES):
        yield from (Case(shape, options) for options in (("sinks",), ("alibi",), ("lse",), ("mask",), ("mask", "f32")))
    yield from (Case(LATENT, options) for options in (("latent",), ("latent", "block_table")))


def _cells(target: str, case: Case) -> list[str]:
    shape, own = case.shape, microseconds(target, case)
    if "latent" in case.options:
        base = reading(target, shape.batch * shape.keys * shape.size)
        verdict = f"{base / own:.0%} of the speed of reading"
    else:
        base = microseconds(target, Case(shape))
        verdict = f"{own / base - 1:+.1%}"
    return [f"{target} {case.name}", f"{own:.1f}", f"{base:.1f}", verdict]


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("targets", nargs="+")
    parser.add_argument("--only", default="", metavar="PATTERN", help="searched for in each case's name")
    parser.add_argument("--schedule", dest="schedules", action="append", help='repeat it to compare; "" is the default')
    given, failed = parser.parse_args(), list[str]()

    def measured() -> Iterator[list[str]]:
        for target, case, schedule in itertools.product(given.targets, cases(), given.schedules or [""]):
            try:
                if re.search(given.only, case.name):
                    yield _cells(target, replace(case, shape=replace(case.shape, schedule=schedule)))
            except ws.Error as error:
                failed.append(case.name)
                print(f"FAILED {target} {case.name}: {error}", file=sys.stderr)

    print_table(["Case", "us", "us without, or to read", "Cost"], measured())
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
