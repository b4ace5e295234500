"""Checks and times linear_attention on a Hopper GPU, and the gated delta rule beside flash-linear-attention's.

python -m benchmarks.hopper_recurrence build out/recurrence    # needs no GPU
python -m benchmarks.hopper_recurrence time out/recurrence     # needs torch with CUDA and fla-core, and no compiler

Both sides take the same tensors, with q and k already of length 1, and both scale the results. In decode both update
the state in place. The peer's first call of each count of heads tunes its kernels, which takes about two minutes.
"""

from __future__ import annotations

import math
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import wavesmith as ws
from benchmarks.harness import commands
from benchmarks.harness.cases import DELTA_SCANS, ERROR_BOUNDS, OTHER_SCANS, Scan, load_index
from benchmarks.harness.tables import geometric_mean

CHECKED_HEADS = 4


def calls_of(case: Scan) -> list[list[Any]]:
    """Returns the arguments of calls that together touch more than the L2 cache holds."""
    import torch

    from benchmarks.harness import gpu

    dtype, tokens, size = gpu.DTYPES[case.type], (case.batch, case.tokens), case.dims["DK"]
    q, k = torch.nn.functional.normalize(torch.randn(2, *tokens, case.groups, size, device="cuda"), dim=-1).to(dtype)
    v = torch.randn(*tokens, case.heads, case.value_size, dtype=dtype, device="cuda")
    g = -0.1 * torch.rand(*tokens, case.heads, *[size] * (case.rule == "kda"), device="cuda")
    beta = torch.randn(*tokens, case.heads, device="cuda").sigmoid().to(dtype)
    first = [q, k, v, g, beta, torch.randn(case.batch, case.heads, size, case.value_size, device="cuda")]
    return [[each.clone() for each in first] for _ in range(gpu.copies(sum(each.nbytes for each in first)))]


def exact(case: Scan, arguments: list[Any], heads: Any) -> tuple[Any, Any]:
    """Returns some heads' results and states for the last sequence, token by token in float64 on the CPU."""
    import torch

    q, k, v, g, beta, state = (each[-1] for each in arguments)
    q, k = (each[:, heads // (case.heads // case.groups)].double().cpu() for each in (q, k))
    v, g, beta = (each[:, heads].double().cpu() for each in (v, g, beta))
    state, results = state[heads].double().cpu(), []
    for query, key, value, decay, strength in zip(q, k, v, g.exp(), beta, strict=True):
        state *= decay.view(len(heads), -1, 1)
        if case.rule != "mamba":
            value = strength[:, None] * (value - (key[:, None] @ state)[:, 0])
        state.baddbmm_(key[:, :, None], value[:, None])
        results.append((query[:, None] @ state)[:, 0])
    return torch.stack(results).cuda() / math.sqrt(q.shape[-1]), state.cuda()


def peer(q: Any, k: Any, v: Any, g: Any, beta: Any, state: Any) -> tuple[Any, Any]:
    from fla.ops.gated_delta_rule import chunk_gated_delta_rule
    from fla.ops.gated_delta_rule.fused_recurrent import fused_recurrent_gated_delta_rule_fwd as recurrent

    if q.shape[1] > 1:
        return chunk_gated_delta_rule(q, k, v, g, beta, initial_state=state, output_final_state=True)
    return recurrent(q, k, v, g, beta=beta, scale=q.shape[-1] ** -0.5, initial_state=state, inplace_final_state=True)


def measure(folder: Path, case: Scan) -> list[tuple[float, float]]:
    """Returns our error and microseconds, and then the peer's if it is a case of theirs."""
    import torch

    from benchmarks.harness import gpu

    scan, calls = ws.load_bundle(folder / case.name).scan, calls_of(case)
    heads = torch.linspace(0, case.heads - 1, CHECKED_HEADS).long().cuda()
    results, after = exact(case, calls[0], heads)

    def error(y: Any, state: Any) -> float:
        errors = gpu.relative_error(y[-1][:, heads], results), gpu.relative_error(state[-1, heads], after)
        return max(errors) if y.isfinite().all() and state.isfinite().all() else math.nan

    y = scan(*calls[0], out=torch.full_like(calls[0][2], math.nan))
    sides = [(scan, error(y, calls[0][-1])), *([(peer, error(*peer(*calls[1])))] if case in DELTA_SCANS else [])]
    return [(own, gpu.microseconds(lambda arguments, call=call: call(*arguments), calls)) for call, own in sides]


def time_folder(folder: Path) -> int:
    from benchmarks.harness import gpu

    ratios, failed = defaultdict(list), False
    print(gpu.device_name()["device"], f"{'case':40}   error       us   peer's error, us  ratio", sep="\n")
    for case in load_index(folder, Scan):
        (_, ours), *peers = sides = measure(folder, case)
        line = f"{case.name:40}" + "".join(f" {error:7.1e} {us:8.2f}  " for error, us in sides)
        for _, theirs in peers:
            ratios["prefill" if case.tokens > 1 else "decode"].append(theirs / ours)
            line += f"{theirs / ours:6.2f}"
        is_right = all(error <= ERROR_BOUNDS[case.type] for error, _ in sides)
        failed |= not is_right
        print(line, *["FAILED"] * (not is_right), flush=True)
    for phase, each in ratios.items():
        print(f"{phase}: {geometric_mean(each):.2f} times the peer over {len(each)}, {min(each):.2f} at worst")
    return int(failed)


def main() -> int:
    options = commands.two_steps(__doc__).parse_args()
    if options.step == "time":
        return time_folder(options.folder)
    from benchmarks.harness.building import build_folder

    build_folder(options.folder, [*DELTA_SCANS, *OTHER_SCANS])
    return 0


if __name__ == "__main__":
    sys.exit(main())
