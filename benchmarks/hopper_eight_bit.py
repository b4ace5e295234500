"""Checks and times matmuls of 8-bit activations on a Hopper GPU, beside PyTorch's.

    python -m benchmarks.hopper_eight_bit build out/fp8    # needs no GPU
    python -m benchmarks.hopper_eight_bit time out/fp8     # needs PyTorch

Both sides start from activations that are stored quantized. The peer is `torch._scaled_mm` with its default settings,
and for int8 `torch._int_mm`, which applies no scales and writes i32. Ours writes bf16.
"""

from __future__ import annotations

import itertools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.harness import commands, eight_bit
from benchmarks.harness.cases import ERROR_BOUNDS, load_index
from benchmarks.harness.eight_bit import QuantizedMatmul
from benchmarks.harness.tables import geometric_mean

# For the activations and for the weights, the rows and the elements that share a scale. 0 stands for all.
EXTENTS = {
    "token-fp8": ((1, 0), (1, 0)),
    "token-int8": ((1, 0), (1, 0)),
    "block-fp8": ((1, 128), (128, 128)),
    "tensor-fp8": ((0, 0), (0, 0)),
}
_FEWEST_INT8_TOKENS = 17


def time(folder: Path) -> int:
    import torch

    print(torch.cuda.get_device_name())
    errors = []
    for family, own in itertools.groupby(load_index(folder, QuantizedMatmul), key=lambda case: case.family):
        ratios = []
        for case in own:
            error, ours, theirs = measure(folder, case)
            errors.append(error)
            ratios.append(theirs / ours)
            rate = 2e-6 * case.m * case.n * case.k / ours
            print(f"{case.name:32} error {error:.1e} {ours:7.1f} us, {rate:5.0f} TFLOP/s; PyTorch {theirs:7.1f} us")
        print(f"{family}: {geometric_mean(ratios):.2f} times PyTorch, and {min(ratios):.2f} at worst", flush=True)
    return 0 if all(error <= ERROR_BOUNDS["bf16"] for error in errors) else 1


def measure(folder: Path, case: QuantizedMatmul) -> tuple[float, float, float]:
    """Returns our error on some rows of weights, our time and the peer's."""
    import torch

    import wavesmith as ws
    from benchmarks.harness import gpu

    dtype = torch.int8 if case.kind == "token-int8" else torch.float8_e4m3fn
    (x, x_values), (w, w_values) = (
        _random(rows, case.k, dtype, *extent) for rows, extent in zip((case.m, case.n), EXTENTS[case.kind], strict=True)
    )
    kernel, rows = ws.load_bundle(folder / case.name).linear, torch.randperm(case.n)[: gpu.CHECKED_ROWS]
    y = gpu.call_poisoned(kernel, [x, w], (case.m, case.n), torch.bfloat16)
    expected = x_values.double() @ w_values[rows].double().T
    error = gpu.relative_error(y[:, rows], expected) if y.isfinite().all() else float("nan")
    copies = [{name: each.clone() for name, each in w.items()} for _ in range(gpu.copies(w["weight"].nbytes))]
    ours, peer = gpu.microseconds(lambda each: kernel(x, each), copies), _peer(case, x)
    return error, ours, gpu.microseconds(peer, copies) if peer else float("nan")


def _random(n: int, k: int, dtype: Any, rows: int, group: int) -> tuple[dict[str, Any], Any]:
    """Returns a format's tensors and their values. The codes are normal, and reach the largest at 4 sigma."""
    import torch

    largest, rows, group = 448 if dtype.is_floating_point else 127, rows or n, group or k
    codes = (torch.randn(n, k, device="cuda") * largest / 4).clamp(-largest, largest).to(dtype)
    scales = (torch.rand(-(-n // rows), k // group, device="cuda") + 0.5) / largest
    values = codes.float() * scales.repeat_interleave(rows, 0)[:n].repeat_interleave(group, 1)
    return {"weight": codes, "weight_scale": scales}, values


def _peer(case: QuantizedMatmul, x: dict[str, Any]) -> Callable[[dict[str, Any]], object] | None:
    import torch

    if case.kind == "token-int8":
        return (lambda w: torch._int_mm(x["weight"], w["weight"].T)) if case.m >= _FEWEST_INT8_TOKENS else None
    if case.kind == "block-fp8" and (case.m % 4 or case.k % 512):
        return None
    # cuBLAS wants the scales of each group side by side.
    scales = x["weight_scale"].T.contiguous().T if case.kind == "block-fp8" else x["weight_scale"]
    return lambda w: torch._scaled_mm(x["weight"], w["weight"].T, scales, w["weight_scale"].T, out_dtype=torch.bfloat16)


if __name__ == "__main__":
    parser = commands.two_steps(__doc__)
    eight_bit.add_cases(parser)
    commands.add_schedules(parser)
    options = parser.parse_args()
    if options.step == "time":
        sys.exit(time(options.folder))
    if unknown := set(options.kinds) - EXTENTS.keys():
        parser.error(f"PyTorch has no peer here for {', '.join(sorted(unknown))}")
    from benchmarks.harness.building import build_folder

    build_folder(options.folder, eight_bit.cases(options, tuple(options.schedules)))
