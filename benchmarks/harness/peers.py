"""Times other people's matmul kernels on an NVIDIA GPU."""

from __future__ import annotations

import functools
import importlib.util
from pathlib import Path
from typing import Any

import torch

import wavesmith as ws
from benchmarks.harness.cases import Matmul
from benchmarks.harness.gpu import activations, copies, microseconds, rotation
from tests import oracle


def time_cublas(folder: Path, case: Matmul) -> dict[str, Any]:
    x, (weights, _, _) = activations("f16", case.m, case.k), rotation(folder, "f16", case.n, case.k)
    return {"microseconds": microseconds(lambda w: torch.nn.functional.linear(x, w), weights)}


def time_humming(folder: Path, case: Matmul) -> dict[str, Any]:
    x = activations(case.x_type, case.m, case.k)
    return {"microseconds": microseconds(lambda layer: layer(x), humming_layers(case.n, case.k, x.dtype))}


def time_vllm(folder: Path, case: Matmul) -> dict[str, Any]:
    operators = vllm_operators()
    matmul = operators.ggml_mul_mat_vec_a8 if case.m == 1 else operators.ggml_mul_mat_a8
    x, type_id = activations("f16", case.m, case.k), int(oracle.ggml_type(case.weights))
    weights, _, _ = rotation(folder, case.weights, case.n, case.k)
    return {"microseconds": microseconds(lambda w: matmul(w, x, type_id, case.n), weights)}


@functools.lru_cache(maxsize=3)
def humming_layers(n: int, k: int, dtype: torch.dtype) -> list[Any]:
    from humming.layer import HummingLayer

    dense, layers = torch.randn(n, k, dtype=dtype, device="cuda"), []
    for _ in range(copies(n * k * 18 // 32)):
        config = {"dtype": "int4", "group_size": 32}
        layers.append(HummingLayer(shape_n=n, shape_k=k, weight_config=config, torch_dtype=dtype).cuda())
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


TIMERS = {"cublas": time_cublas, "humming": time_humming, "vllm": time_vllm}
