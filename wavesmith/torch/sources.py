"""The programs of the modules' kernels. Their parameters come in the order in which the operators pass them."""

from __future__ import annotations

import functools
from collections.abc import Mapping

from wavesmith.torch.formats import name_of
from wavesmith.torch.library import Source


@functools.cache
def linear(
    x: str,
    norm: str | None,
    bias: str | None,
    residual: str | None,
    result: str,
    format: str,
    up_format: str | None,
    rows: int,
    columns: int,
    activations: str | None,
    eps: float,
) -> Source:
    """Writes a linear's program. The first five arguments are element types. With `up_format`, it is a gated pair."""
    parameters = {
        "x": f"{x}[M, {columns}]",
        "w": f"{name_of(format)}[{rows}, {columns}]",
        "up": up_format and f"{name_of(up_format)}[{rows}, {columns}]",
        "norm": norm and f"{norm}[{columns}]",
        "bias": bias and f"{bias}[{rows}]",
        "residual": residual and f"{residual}[M, {rows}]",
    }
    a = f"rms_norm(x, norm, {eps!r})" if norm else "x"
    if activations:
        a = f"quantize({a}, {name_of(activations)})"
    elif norm:
        a = f"{x}({a})"
    product = "silu(matmul(a, w)) * matmul(a, up)" if up_format else "matmul(a, w)"
    y = " + ".join([product, *(name for name in ("bias", "residual") if parameters[name])])
    body = f"a = {a}\n  return {y}"
    return kernel("linear", parameters, f"{result}[M, {rows}]", body, format, up_format, activations)


@functools.cache
def embedding(format: str, rows: int, columns: int, result: str) -> Source:
    parameters = {"ids": "i32[M]", "w": f"{name_of(format)}[{rows}, {columns}]"}
    return kernel("embedding", parameters, f"{result}[M, {columns}]", "return gather(w, ids)", format)


@functools.cache
def attention(
    type: str,
    heads: int,
    groups: int,
    size: int,
    value_size: int,
    mask: tuple[str, int] | None,
    has_lengths: bool,
    causal: bool,
    scale: float,
    softcap: float | None,
    sinks: str | None,
    chosen: int | None,
    is_latent: bool,
) -> Source:
    """Writes attention's program. The result has its heads after its tokens.

    `mask` is a type and a count of heads, `sinks` a type, and `chosen` the count of keys that a query chooses.
    """
    parameters = {
        "q": f"{type}[B, {heads}, S, {size}]",
        "k": f"{type}[B, {groups}, T, {size}]",
        "v": None if is_latent else f"{type}[B, {groups}, T, {value_size}]",
        "mask": mask and f"{mask[0]}[B, {mask[1]}, S, T]",
        "kv_lengths": "i32[B]" if has_lengths else None,
        "sinks": sinks and f"{sinks}[{heads}]",
        "indices": f"i32[B, S, {chosen}]" if chosen else None,
    }
    options = [
        f"causal = {str(causal).lower()}",
        f"scale = {scale!r}",
        *([f"softcap = {softcap!r}"] if softcap else []),
        *(["sinks = f32(sinks)"] if sinks else []),
    ]
    options += [f"{name} = {name}" for name in ("mask", "kv_lengths", "indices") if parameters[name]]
    values = f"k[..., :{value_size}]" if is_latent else "v"
    body = f"return transpose(attention(q, k, {values}, {', '.join(options)}), 1, 2)"
    return kernel("attend", parameters, f"{type}[B, S, {heads}, {value_size}]", body)


def kernel(name: str, parameters: Mapping[str, str | None], result: str, body: str, *formats: str | None) -> Source:
    """Writes the program of one kernel, after the declarations of its formats. A parameter of no type is left out."""
    declarations = dict.fromkeys(f"{format}\n" for format in formats if format and format != name_of(format))
    listed = ", ".join(f"{name}: {type}" for name, type in parameters.items() if type)
    return Source(name, f"{''.join(declarations)}kernel {name}({listed}) -> {result} {{\n  {body}\n}}")
