"""The operators that modules call. Each finds its kernel by the types and sizes of its arguments."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from wavesmith.errors import ArgumentError
from wavesmith.torch import library, operators, sources

TYPES = {torch.float32: "f32", torch.float16: "f16", torch.bfloat16: "bf16"}
_WIDEST_LOAD = 16
_HEAD_STEP, _LARGEST_HEAD = 8, 576


def _linear(
    x: Tensor,
    weight: list[Tensor],
    format: str,
    up_format: str | None,
    rows: int,
    activations: str | None,
    norm: Tensor | None,
    eps: float,
    bias: Tensor | None,
    residual: Tensor | None,
    dtype: torch.dtype,
) -> Tensor:
    """Runs a linear. With `up_format`, `weight` has the tensors of the gate and then those of the up projection."""
    *tokens, columns = x.shape
    tensors = [_loadable(x if len(tokens) == 1 else x.reshape(-1, columns)), *weight]
    types: list[str | None] = []
    for extra in (norm, bias, residual if residual is None else residual.reshape(-1, rows)):
        types.append(None if extra is None else type_of(extra.dtype))
        if extra is not None:
            tensors.append(_loadable(extra))
    source = sources.linear(
        type_of(x.dtype), *types, type_of(dtype), format, up_format, rows, columns, activations, eps
    )
    y = library.run(source, tensors)
    return y if len(tokens) == 1 else y.view(*tokens, rows)


def _linear_result(x: Tensor, weight: object, format: str, up_format: object, rows: int, *rest: Any) -> Tensor:
    return x.new_empty((*x.shape[:-1], rows), dtype=rest[-1])


def _embedding(ids: Tensor, weight: list[Tensor], format: str, rows: int, columns: int, dtype: torch.dtype) -> Tensor:
    source = sources.embedding(format, rows, columns, type_of(dtype))
    return library.run(source, [ids.reshape(-1).contiguous(), *weight]).view(*ids.shape, columns)


def _embedding_result(ids: Tensor, weight: object, format: str, rows: int, columns: int, dtype: torch.dtype) -> Tensor:
    return ids.new_empty((*ids.shape, columns), dtype=dtype)


def _attention(
    q: Tensor,
    k: Tensor,
    v: Tensor,
    mask: Tensor | None,
    lengths: Tensor | None,
    causal: bool,
    scale: float,
    softcap: float | None,
    sinks: Tensor | None = None,
    indices: Tensor | None = None,
    is_latent: bool = False,
) -> Tensor:
    """Runs attention. With `is_latent`, `v` is the first columns of `k`, and the kernel reads them once for both."""
    batch, heads, queries, size = q.shape
    tensors = [_loadable(each) for each in ((q, k) if is_latent else (q, k, v))]
    if mask is not None:
        tensors.append((mask if mask.stride(-1) == 1 else mask.contiguous()).expand(batch, -1, queries, -1))
    tensors += [each.contiguous() for each in (lengths, sinks, indices) if each is not None]
    masking = None if mask is None else (type_of(mask.dtype), mask.shape[1])
    options = (masking, lengths is not None, causal, scale, softcap)
    extras = (None if sinks is None else type_of(sinks.dtype), None if indices is None else indices.shape[2])
    source = sources.attention(type_of(q.dtype), heads, k.shape[1], size, v.shape[3], *options, *extras, is_latent)
    return library.run(source, tensors)


def _attention_result(q: Tensor, k: Tensor, v: Tensor, *rest: object) -> Tensor:
    batch, heads, queries, _ = q.shape
    return q.new_empty((batch, queries, heads, v.shape[3]))


def _kernel(tensors: list[Tensor], name: str, text: str) -> Tensor:
    return library.run(library.Source(name, text), [_loadable(each) for each in tensors])


def _kernel_result(tensors: list[Tensor], name: str, text: str) -> Tensor:
    return library.empty_result(library.Source(name, text), tensors)


def _kernel_with_state(state: Tensor, tensors: list[Tensor], name: str, text: str) -> Tensor:
    return library.run(library.Source(name, text), [state, *map(_loadable, tensors)])


def _kernel_with_state_result(state: Tensor, tensors: list[Tensor], name: str, text: str) -> Tensor:
    return _kernel_result([state, *tensors], name, text)


def can_attend(dtype: torch.dtype, *head_sizes: int) -> bool:
    """Whether the kernel takes such heads. float32 would lose range and precision on its way into an MMA."""
    fits = all(size % _HEAD_STEP == 0 and size <= _LARGEST_HEAD for size in head_sizes)
    return fits and dtype in (torch.float16, torch.bfloat16)


def type_of(dtype: torch.dtype) -> str:
    if dtype not in TYPES:
        raise ArgumentError(f"modules compute in float32, float16 or bfloat16, not in {dtype}")
    return TYPES[dtype]


def _loadable(tensor: Tensor) -> Tensor:
    """Returns the tensor, or a copy if it is a view whose rows have lost the alignment that code may assume."""
    if tensor.data_ptr() % _WIDEST_LOAD == 0:
        if tensor.is_contiguous():
            return tensor
        *outer, last = tensor.stride()
        if last == 1 and not any(stride * tensor.element_size() % _WIDEST_LOAD for stride in outer):
            return tensor
    return tensor.clone(memory_format=torch.contiguous_format)


def _define(name: str, parameters: str, run: Callable[..., Tensor], result: Callable[..., Tensor]) -> Any:
    def infer(first: Any, *rest: object) -> Tensor:
        # Tensors on the meta device come here too, and `precompile` wants to hear of their kernels.
        if library.is_recording() and type(first[0] if isinstance(first, list) else first) is Tensor:
            return run(first, *rest)
        operators.check_one_device([first, *rest])
        return result(first, *rest)

    return operators.define(name, f"({parameters}) -> Tensor", run, infer)


linear = _define(
    "linear",
    "Tensor x, Tensor[] weight, str format, str? up_format, int rows, str? activations, Tensor? norm, float eps,"
    " Tensor? bias, Tensor? residual, ScalarType dtype",
    _linear,
    _linear_result,
)
embedding = _define(
    "embedding",
    "Tensor ids, Tensor[] weight, str format, int rows, int columns, ScalarType dtype",
    _embedding,
    _embedding_result,
)
attention = _define(
    "attention",
    "Tensor q, Tensor k, Tensor v, Tensor? mask, Tensor? lengths, bool causal, float scale, float? softcap,"
    " Tensor? sinks=None, Tensor? indices=None, bool is_latent=False",
    _attention,
    _attention_result,
)
kernel = _define("kernel", "Tensor[] tensors, str name, str text", _kernel, _kernel_result)
kernel_with_state = _define(
    "kernel_with_state",
    "Tensor(a!) state, Tensor[] tensors, str name, str text",
    _kernel_with_state,
    _kernel_with_state_result,
)
