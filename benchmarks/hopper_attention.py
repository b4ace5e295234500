"""Checks and times Wavesmith's attention on a Hopper GPU, beside cuDNN in bf16.

python -m benchmarks.hopper_attention build out/attention    # needs no GPU
python -m benchmarks.hopper_attention time out/attention     # needs torch with CUDA, and no compiler
"""

from __future__ import annotations

import dataclasses
import functools
import math
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

import wavesmith as ws
from benchmarks.harness import commands
from benchmarks.harness.cases import ATTENTIONS, ERROR_BOUNDS, MODEL_ATTENTIONS, Attention, load_index
from benchmarks.harness.tables import geometric_mean
from benchmarks.harness.worker import start


def time_attention(folder: Path, case: Attention) -> dict[str, Any]:
    import torch

    from benchmarks.harness import gpu

    attend, calls = ws.load_bundle(folder / case.name).attend, attention_calls(dataclasses.replace(case, schedule=""))
    q, k, v = calls[0]
    y = attend(q, k, v, out=torch.full_like(q, float("nan")))
    rows = torch.tensor([0, case.queries - 1, *np.random.default_rng().integers(case.queries, size=30)], device="cuda")
    k, v = (cache_values(each).repeat_interleave(case.heads // case.groups, dim=1) for each in (k, v))
    scores = q[:, :, rows].double() @ k.mT / case.size**0.5
    if case.causal:
        scores[:, :, torch.arange(case.keys, device="cuda") > rows[:, None] + case.keys - case.queries] = -torch.inf
    first = attend.last_launches[0]
    return {
        "error": gpu.relative_error(y[:, :, rows], scores.softmax(dim=-1) @ v) if y.isfinite().all() else float("nan"),
        "microseconds": gpu.microseconds(lambda arguments: attend(*arguments), calls),
        "registers": first.resources.vgprs,
        "spills": first.resources.spills,
    }


def time_cudnn(folder: Path, case: Attention) -> dict[str, Any]:
    import torch
    from torch.nn.attention import SDPBackend, sdpa_kernel

    from benchmarks.harness import gpu

    attend = functools.partial(torch.nn.functional.scaled_dot_product_attention, is_causal=case.causal, enable_gqa=True)
    with sdpa_kernel(SDPBackend.CUDNN_ATTENTION):
        return {"microseconds": gpu.microseconds(lambda arguments: attend(*arguments), attention_calls(case))}


@functools.lru_cache(maxsize=2)
def attention_calls(case: Attention) -> list[list[Any]]:
    import torch

    from benchmarks.harness import gpu

    def tensor(type: str, heads: int, length: int) -> Any:
        if type in gpu.DTYPES:
            return torch.randn(case.batch, heads, length, case.size, dtype=gpu.DTYPES[type], device="cuda")
        blocks = torch.randn(case.batch, heads, length, case.size // 32, 32, device="cuda")
        scales = (blocks.abs().amax(dim=-1, keepdim=True) / 127).half()
        codes = (blocks / scales).round().clamp(-127, 127).to(torch.int8)
        return torch.cat([scales.view(torch.uint8), codes.view(torch.uint8)], dim=-1).flatten(-2)

    shapes = [(case.type, case.heads, case.queries), *[(case.cache, case.groups, case.keys)] * 2]
    return [[tensor(*shape) for shape in shapes] for _ in range(4)]


def cache_values(stored: Any) -> Any:
    """Decodes a cache of floats or of q8_0 blocks."""
    import torch

    if stored.dtype != torch.uint8:
        return stored.double()
    blocks = stored.unflatten(-1, (-1, 34))
    return (blocks[..., :2].contiguous().view(torch.float16).double() * blocks[..., 2:].view(torch.int8)).flatten(-2)


def time_folder(folder: Path) -> int:
    (worker, _), peers, failed = start(), {}, 0
    ratios = defaultdict(list)
    print(f"{'case':36} regs spills   error       us TFLOP/s cuDNN us  ratio")
    for case in load_index(folder, Attention):
        peer = dataclasses.replace(case, type="bf16", cache="bf16", schedule="")
        if peer not in peers:
            peers[peer] = worker.call(time_cudnn, folder, peer).get("microseconds", math.nan)
        result = worker.call(time_attention, folder, case)
        if not result.get("error", math.nan) <= ERROR_BOUNDS[case.type]:
            failed += 1
            print(f"{case.name} FAILED: {result}", flush=True)
            continue
        us = result["microseconds"]
        flops = 4 * case.batch * case.heads * case.queries * case.keys * case.size / (1 + case.causal)
        ratios["prefill" if case.queries > 1 else "decode", case.schedule].append(peers[peer] / us)
        figures = f"{result['error']:7.1e} {us:8.1f} {flops / us / 1e6:7.0f} {peers[peer]:8.1f} {peers[peer] / us:6.2f}"
        print(f"{case.label:36} {result['registers']:4} {result['spills']:6} {figures} {case.schedule}", flush=True)
    for (phase, schedule), each in ratios.items():
        print(f"{phase}: {geometric_mean(each):.2f} times cuDNN over {len(each)}, {min(each):.2f} at worst {schedule}")
    return int(bool(failed) or not all(map(math.isfinite, peers.values())))


def main() -> int:
    commands.add_schedules(parser := commands.two_steps(__doc__))
    parser.add_argument("--models", action="store_true", help="batches of 1 to 32 and head sizes of 64 to 256")
    options = parser.parse_args()
    if options.step == "time":
        return time_folder(options.folder)
    from benchmarks.harness.building import build_folder

    chosen = MODEL_ATTENTIONS if options.models else ATTENTIONS
    cases = [dataclasses.replace(case, schedule=each) for case in chosen for each in options.schedules]
    build_folder(options.folder, cases)
    return 0


if __name__ == "__main__":
    sys.exit(main())
