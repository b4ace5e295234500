"""The measurements of hopper.py, each a function from a case to a dict.

A time is the median over replays of a CUDA graph whose calls rotate through 200 MiB of weights, which L2
cannot hold. It covers the whole call: every launch, quantizing the activations included.
"""

from __future__ import annotations

import dataclasses
import functools
import importlib.util
import statistics
from collections.abc import Callable
from pathlib import Path
from typing import Any

import attention_cases
import numpy as np
import oracle
import torch
from hopper_cases import POOL_PIECE, Attention, Conformance, Matmul, pool_path
from torch.nn.attention import SDPBackend, sdpa_kernel

import wavesmith as ws

ROTATION_BYTES = 200 << 20
REPLAYS = 15
CHECKED_ROWS = 96
DTYPES = {"f16": torch.float16, "bf16": torch.bfloat16, "f32": torch.float32}


def device_name(_: object) -> dict[str, Any]:
    return {"device": torch.cuda.get_device_name()}


def time_ours(folder: Path, case: Matmul) -> dict[str, Any]:
    linear = ws.load_bundle(folder / case.name).linear
    x, (weights, rows, values) = activations(case.x_type, case.m, case.k), rotation(folder, case.label, case.n, case.k)
    y = call_poisoned(linear, [x, weights[0]], (case.m, case.n), torch.float16)
    expected = x.double() @ values.T
    resources = [(each.resources, each.launch.dynamic_lds_bytes) for each in linear.last_launches]
    return {
        "error": relative_error(y[:, rows], expected) if y.isfinite().all() else float("nan"),
        "microseconds": microseconds(lambda w: linear(x, w), weights),
        "registers": [used.vgprs for used, _ in resources],
        "spills": sum(used.spills for used, _ in resources),
        "lds_bytes": max(used.lds_bytes + dynamic for used, dynamic in resources),
        "waves_per_simd": resources[-1][0].waves_per_simd,
    }


def time_cublas(folder: Path, case: Matmul) -> dict[str, Any]:
    x, (weights, _, _) = activations("f16", case.m, case.k), rotation(folder, "f16", case.n, case.k)
    return {"microseconds": microseconds(lambda w: torch.nn.functional.linear(x, w), weights)}


def time_humming(folder: Path, case: Matmul) -> dict[str, Any]:
    x = activations("f16", case.m, case.k)
    return {"microseconds": microseconds(lambda layer: layer(x), humming_layers(case.n, case.k))}


def time_vllm(folder: Path, case: Matmul) -> dict[str, Any]:
    operators = vllm_operators()
    matmul = operators.ggml_mul_mat_vec_a8 if case.m == 1 else operators.ggml_mul_mat_a8
    x, type_id = activations("f16", case.m, case.k), int(oracle.ggml_type(case.weights))
    weights, _, _ = rotation(folder, case.weights, case.n, case.k)
    return {"microseconds": microseconds(lambda w: matmul(w, x, type_id, case.n), weights)}


def time_attention(folder: Path, case: Attention) -> dict[str, Any]:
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
        "error": relative_error(y[:, :, rows], scores.softmax(dim=-1) @ v) if y.isfinite().all() else float("nan"),
        "microseconds": microseconds(lambda arguments: attend(*arguments), calls),
        "registers": first.resources.vgprs,
        "spills": first.resources.spills,
    }


def time_cudnn(folder: Path, case: Attention) -> dict[str, Any]:
    attend = functools.partial(torch.nn.functional.scaled_dot_product_attention, is_causal=case.causal, enable_gqa=True)
    with sdpa_kernel(SDPBackend.CUDNN_ATTENTION):
        return {"microseconds": microseconds(lambda arguments: attend(*arguments), attention_calls(case))}


@functools.lru_cache(maxsize=2)
def attention_calls(case: Attention) -> list[list[torch.Tensor]]:
    def tensor(type: str, heads: int, length: int) -> torch.Tensor:
        if type in DTYPES:
            return torch.randn(1, heads, length, case.size, dtype=DTYPES[type], device="cuda")
        blocks = torch.randn(1, heads, length, case.size // 32, 32, device="cuda")
        scales = (blocks.abs().amax(dim=-1, keepdim=True) / 127).half()
        codes = (blocks / scales).round().clamp(-127, 127).to(torch.int8)
        return torch.cat([scales.view(torch.uint8), codes.view(torch.uint8)], dim=-1).flatten(-2)

    shapes = [(case.type, case.heads, case.queries), *[(case.cache, case.groups, case.keys)] * 2]
    return [[tensor(*shape) for shape in shapes] for _ in range(4)]


def cache_values(stored: torch.Tensor) -> torch.Tensor:
    """Of floats, or of q8_0."""
    if stored.dtype != torch.uint8:
        return stored.double()
    blocks = stored.unflatten(-1, (-1, 34))
    return (blocks[..., :2].contiguous().view(torch.float16).double() * blocks[..., 2:].view(torch.int8)).flatten(-2)


def conform_attention(bundle: Path, case: attention_cases.Case) -> dict[str, Any]:
    arguments, expected = case.call()
    y = ws.load_bundle(bundle).attend(**arguments, out=np.full(expected.shape, np.nan, np.float32))
    return {"error": attention_cases.error(y, expected)}


def conform(folder: Path, case: Conformance) -> dict[str, Any]:
    (kernel,) = ws.load_bundle(folder / case.name).kernels.values()
    x, *weights = (load_argument(folder, files) for files in case.arguments)
    expected = torch.from_numpy(np.load(folder / case.expected)).cuda()
    dtype = DTYPES[kernel.signature.results[0].type]
    errors = []
    for m in case.tokens:
        y = call_poisoned(kernel, [x[:m], *weights], expected[:m].shape, dtype)
        errors.append((relative_error if case.bound else share_differing)(y, expected[:m]))
    return {"errors": errors}


def load_argument(folder: Path, files: str | dict[str, str]) -> Any:
    if isinstance(files, dict):
        return {name: load_argument(folder, file) for name, file in files.items()}
    return torch.from_numpy(np.load(folder / files)).cuda()


def call_poisoned(kernel: Any, arguments: list[torch.Tensor], shape: Any, dtype: torch.dtype) -> torch.Tensor:
    """Output and scratch start as NaN, and so does a row after the output, which must stay so."""
    guarded = torch.full((shape[0] + 1, shape[1]), float("nan"), dtype=dtype, device="cuda")
    scratch = torch.full((kernel.scratch_bytes(*arguments) or 1,), 0xFF, dtype=torch.uint8, device="cuda")
    y = kernel(*arguments, out=guarded[:-1], scratch=scratch)
    if not guarded[-1].isnan().all():
        raise ws.Error("the kernel wrote past the end of its result")
    return y


def relative_error(actual: torch.Tensor, expected: torch.Tensor) -> float:
    return float((actual.double() - expected).norm() / expected.norm())


def share_differing(actual: torch.Tensor, expected: torch.Tensor) -> float:
    return float(oracle.differing(actual.cpu().numpy(), expected.cpu().numpy()).mean())


def microseconds(call: Callable[[Any], object], weights: list[Any]) -> float:
    for w in weights:
        call(w)
    torch.cuda.synchronize()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        for w in weights:
            call(w)
    begin, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    milliseconds = []
    for _ in range(REPLAYS):
        begin.record()
        graph.replay()
        end.record()
        end.synchronize()
        milliseconds.append(begin.elapsed_time(end))
    return 1000 * statistics.median(milliseconds) / len(weights)


def activations(type_name: str, m: int, k: int) -> torch.Tensor:
    return torch.randn(m, k, dtype=DTYPES[type_name], device="cuda")


@functools.lru_cache(maxsize=2)
def rotation(folder: Path, label: str, n: int, k: int) -> tuple[list[torch.Tensor], torch.Tensor, torch.Tensor]:
    """Copies of random weights, some of their rows, and the values of those."""
    rows = torch.tensor([0, n - 1, *np.random.default_rng().integers(n, size=CHECKED_ROWS - 2)], device="cuda")
    if label in DTYPES:
        first = torch.randn(n, k, dtype=DTYPES[label], device="cuda")
        values = first[rows]
    else:
        pool = {name: torch.from_numpy(each).cuda() for name, each in np.load(pool_path(folder, label)).items()}
        pieces = torch.randint(len(pool["bytes"]), (n, k // POOL_PIECE), device="cuda")
        first, values = pool["bytes"][pieces].view(n, -1), pool["values"][pieces[rows]].view(len(rows), k)
    return [first, *(first.clone() for _ in range(copies(first.nbytes) - 1))], rows, values.double()


def copies(nbytes: int) -> int:
    return 1 + min(max(1, ROTATION_BYTES // nbytes), 511)


@functools.lru_cache(maxsize=3)
def humming_layers(n: int, k: int) -> list[Any]:
    from humming.layer import HummingLayer

    dense, layers = torch.randn(n, k, dtype=torch.float16, device="cuda"), []
    for _ in range(copies(n * k * 18 // 32)):
        config = {"dtype": "int4", "group_size": 32}
        layers.append(HummingLayer(shape_n=n, shape_k=k, weight_config=config, torch_dtype=torch.float16).cuda())
        layers[-1].load_from_unquantized(dense)
        layers[-1].transform()
    return layers


@functools.cache
def vllm_operators() -> Any:
    # The package cannot be imported without vLLM, but its library of kernels loads alone.
    package = importlib.util.find_spec("vllm_gguf_plugin")
    if package is None or package.origin is None:
        raise ws.Error("vllm-gguf-plugin is not installed")
    torch.ops.load_library(str(Path(package.origin).with_name("_C_gguf.abi3.so")))
    return torch.ops._C_gguf


def is_alive() -> bool:
    """A kernel that faults takes the process's CUDA context with it."""
    try:
        torch.cuda.synchronize()
    except RuntimeError:
        return False
    return True
