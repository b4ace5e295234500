"""Times llama.cpp's matmuls on its CUDA backend, through ggml's C interface, as `gpu` times ours.

One graph, which the backend replays as a CUDA graph, rotates through more weights than L2 holds.
"""

from __future__ import annotations

import ctypes
import functools
import statistics
import time
from ctypes import c_bool, c_char_p, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
import torch

from benchmarks.harness import gpu
from benchmarks.harness.cases import Matmul
from tests import oracle

_F32, _GRAPH_NODES = 0, 2048
# The host's time to start and end a replay is shared among so many, which follow each other with no wait.
_QUEUED = 8
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "ggml_backend_load": (c_void_p, c_char_p),
    "ggml_backend_reg_dev_get": (c_void_p, c_void_p, c_size_t),
    "ggml_backend_dev_init": (c_void_p, c_void_p, c_char_p),
    "ggml_backend_free": (None, c_void_p),
    "ggml_free": (None, c_void_p),
    "ggml_new_tensor_2d": (c_void_p, c_void_p, c_int, c_int64, c_int64),
    "ggml_mul_mat": (c_void_p, c_void_p, c_void_p, c_void_p),
    "ggml_new_graph_custom": (c_void_p, c_void_p, c_size_t, c_bool),
    "ggml_build_forward_expand": (None, c_void_p, c_void_p),
    "ggml_backend_alloc_ctx_tensors": (c_void_p, c_void_p, c_void_p),
    "ggml_backend_buffer_free": (None, c_void_p),
    "ggml_backend_tensor_set": (None, c_void_p, c_void_p, c_size_t, c_size_t),
    "ggml_backend_tensor_get": (None, c_void_p, c_void_p, c_size_t, c_size_t),
    "ggml_backend_graph_compute_async": (c_int, c_void_p, c_void_p),
    "ggml_backend_synchronize": (None, c_void_p),
}


class _InitParams(ctypes.Structure):
    _fields_ = (("mem_size", c_size_t), ("mem_buffer", c_void_p), ("no_alloc", c_bool))


@functools.cache
def _opened(libraries: Path) -> tuple[Any, int]:
    """Returns ggml's functions and its first CUDA device."""
    ggml = ctypes.CDLL(str(libraries / "libggml.so"))
    for name, (result, *arguments) in {**_SIGNATURES, "ggml_init": (c_void_p, _InitParams)}.items():
        getattr(ggml, name).restype, getattr(ggml, name).argtypes = result, arguments
    if not (registry := ggml.ggml_backend_load(bytes(libraries / "libggml-cuda.so"))):
        raise RuntimeError(f"ggml cannot load libggml-cuda.so from {libraries}")
    return ggml, ggml.ggml_backend_reg_dev_get(registry, 0)


def time_llama_cpp(folder: Path, case: Matmul, libraries: Path) -> dict[str, Any]:
    """Its activations and results are f32. It quantizes the activations to q8_1 in each call."""
    ggml, device = _opened(libraries)
    backend, context = ggml.ggml_backend_dev_init(device, None), ggml.ggml_init(_InitParams(16 << 20, None, True))
    weights, rows, values = gpu.rotation(folder, case.label, case.n, case.k)
    x, stored = gpu.activations("f32", case.m, case.k), weights[0].cpu().numpy()
    x_tensor, graph = (
        ggml.ggml_new_tensor_2d(context, _F32, case.k, case.m),
        ggml.ggml_new_graph_custom(context, _GRAPH_NODES, False),
    )
    w_tensors = [ggml.ggml_new_tensor_2d(context, oracle.ggml_type(case.weights), case.k, case.n) for _ in weights]
    results = [ggml.ggml_mul_mat(context, w, x_tensor) for w in w_tensors]
    for result in results:
        ggml.ggml_build_forward_expand(graph, result)
    buffer = ggml.ggml_backend_alloc_ctx_tensors(context, backend)
    for tensor, array in [(x_tensor, x.cpu().numpy()), *((w, stored) for w in w_tensors)]:
        ggml.ggml_backend_tensor_set(tensor, array.ctypes.data, 0, array.nbytes)

    def replayed() -> float:
        start = time.perf_counter()
        for _ in range(_QUEUED):
            if ggml.ggml_backend_graph_compute_async(backend, graph):
                raise RuntimeError("ggml failed to compute its graph")
        ggml.ggml_backend_synchronize(backend)
        return 1e6 * (time.perf_counter() - start) / (_QUEUED * len(weights))

    replayed()
    time.sleep(gpu.REST_SECONDS)
    microseconds, y = statistics.median(replayed() for _ in range(3)), np.empty((case.m, case.n), np.float32)
    ggml.ggml_backend_tensor_get(results[-1], y.ctypes.data, 0, y.nbytes)
    ggml.ggml_backend_buffer_free(buffer)
    ggml.ggml_free(context)
    ggml.ggml_backend_free(backend)
    error = gpu.relative_error(torch.from_numpy(y).cuda()[:, rows], x.double() @ values.T)
    return {"microseconds": microseconds, "error": error}
