"""The model that a decode step runs: a shallow copy, with one kernel in place of each norm, RoPE and gated MLP.

In torch each of those is up to a dozen launches, which for one token take longer than the matmuls. transformers repeats
the same few functions in every family, so they are known by their bytecode, and a family needs no row in any table.
"""

from __future__ import annotations

import dis
import functools
import importlib
import inspect
from collections.abc import Callable, Iterator
from types import FunctionType, MethodType
from typing import Any

import torch
from torch import Tensor

from wavesmith.torch import classes, experts, families, functional, stacks
from wavesmith.torch.calls import Call
from wavesmith.torch.modules import Linear

Forward = Callable[..., Any]

# A class of each kind of norm, by family, and what it multiplies the normalized rows by.
_NORMS = {
    "llama.LlamaRMSNorm": "weight",
    "gemma3.Gemma3RMSNorm": "(1 + weight)",
    "gpt_oss.GptOssRMSNorm": "weight",
    "gemma4.Gemma4RMSNorm": "weight",
    "qwen3_5.Qwen3_5RMSNormGated": "weight * silu(gate)",
}
_ROPE = "apply_rotary_pos_emb"
# Families whose RoPE rotates the halves of a head, and how many times its `cos` and `sin` hold each angle.
_ROPES = {"llama": 2, "gpt_oss": 1, "qwen3_5": 2, "gemma4": 2}


def run_step(model: Any, **inputs: Any) -> Any:
    """Calls a model that has no hooks on one token of each sequence. Other threads may use it meanwhile."""
    saved, copies = getattr(model.config, "quantization_config", None), list[tuple[Any, Any, dict[str, Any]]]()
    is_wanted = saved.get("fuse") if isinstance(saved, dict) else getattr(saved, "fuse", False)

    def fused(module: Any) -> Any:
        if module is None or hasattr(type(module), "unfused_forward"):
            return module
        children, forward = {name: fused(child) for name, child in module._modules.items()}, _forward_for(module)
        if forward is None and children == module._modules:
            return module
        members = vars(copy := object.__new__(type(module)))
        members.update(vars(module), _modules=children, **{"forward": MethodType(forward, copy)} if forward else {})
        copies.append((module, members, dict(members)))
        return copy

    try:
        return (fused(model) if is_wanted else model)(**inputs)
    finally:
        for module, members, before in copies:
            # What a step notes on a module must reach the model. Clearing ends the cycle through `forward`.
            vars(module).update({name: each for name, each in members.items() if each is not before.get(name, before)})
            members.clear()


def _forward_for(module: Any) -> Forward | None:
    kind: type = type(module)
    if kind.__name__.endswith("MLP"):
        return _gated_mlp if _is_gated_mlp(module) else _mixture if _is_mixture(module) else None
    if kind.__name__.endswith("RotaryEmbedding"):
        is_llamas = getattr(getattr(module, "config", None), "model_type", None) in families.LLAMA_LIKE
        return _Angles if is_llamas and not any(word in module.rope_type for word in ("dynamic", "longrope")) else None
    return _forward_of_class(kind)


@functools.cache
def _forward_of_class(kind: Any) -> Forward | None:
    if "RMSNorm" in kind.__name__:
        return next((functools.partial(_norm, factor) for name, factor in _NORMS.items() if _is_like(kind, name)), None)
    own = kind.forward
    if not kind.__name__.endswith("Attention") or _ROPE not in own.__code__.co_names:
        return None
    theirs = own.__globals__.get(_ROPE)
    repeats = next((count for family, count in _ROPES.items() if _is_like(theirs, f"{family}.{_ROPE}")), None)
    return classes.with_globals(own, {_ROPE: functools.partial(_rope, theirs, repeats)}) if repeats else None


def _is_like(code: Any, name: str) -> bool:
    """Whether a function, or a class's `forward`, has the same instructions as the one of this family and name."""
    family, name = name.split(".")
    known = getattr(importlib.import_module(f"transformers.models.{family}.modeling_{family}"), name)
    return _instructions(code) == _instructions(known)


@functools.cache
def _instructions(code: Any, method: str = "forward") -> object:
    """Lists a function's instructions, with those of the functions and the methods that it names."""
    function = inspect.unwrap(getattr(code, method) if isinstance(code, type) else code)
    if not isinstance(function, FunctionType):
        return function
    names, members = function.__code__.co_names, vars(code) if isinstance(code, type) else {}
    called = [_instructions(each) for each in map(function.__globals__.get, names) if isinstance(each, FunctionType)]
    called += [_instructions(code, name) for name in names if isinstance(members.get(name), FunctionType)]
    return *((each.opname, each.argval) for each in dis.get_instructions(function)), function.__defaults__, *called


def _norm(factor: str, module: Any, x: Tensor, *rest: Tensor, **options: Any) -> Any:
    weight, size = getattr(module, "weight", None), int(x.shape[-1])
    is_usual = weight is None or (weight.shape == (size,) and weight.dtype == x.dtype)
    is_usual &= [each.shape for each in rest] == [x.shape] * ("gate" in factor)
    if options or not is_usual or x.dtype not in functional.TYPES or getattr(module, "activation", "silu") != "silu":
        return type(module).forward(module, x, *rest, **options)
    call, eps = Call("norm", x.dtype), module.eps if hasattr(module, "eps") else module.variance_epsilon
    for name, value in zip(("x", "gate"), (x, *rest), strict=False):
        call.take(name, value.reshape(-1, size), "R")
    y = f"x * rsqrt(sum(x * x, keepdims = true) / {size} + {eps!r})"
    if weight is not None:
        call.take("weight", weight)
        y += f" * {factor}"
    return call.run(y, f"R, {size}").view(x.shape)


def _is_gated_mlp(module: Any) -> bool:
    linears = [module._modules.get(f"{name}_proj") for name in ("gate", "up", "down")]
    if not all(type(each) is Linear and each.bias is None for each in linears):
        return False
    is_known = _is_like(type(module), "llama.LlamaMLP") and families.activation_of(module.act_fn) is not None
    return is_known and len({each.activations for each in linears}) == 1


def _gated_mlp(module: Any, x: Tensor) -> Tensor:
    call, size = Call("mlp", x.dtype, module.up_proj.activations), module.down_proj.out_features
    call.add(f"a = {call.operand(call.take('x', x.reshape(-1, x.shape[-1]), 'M'))}")
    for name in ("gate", "up"):
        call.add(f"{name} = matmul(a, {call.take(f'w_{name}', getattr(module, f'{name}_proj').weight)})")
    gated = call.operand(f"{families.activation_of(module.act_fn)} * up".format("gate"))
    y = call.run(f"matmul({gated}, {call.take('down', module.down_proj.weight)})", f"M, {size}")
    return y.view(*x.shape[:-1], size)


def _is_mixture(module: Any) -> bool:
    """Whether it is gpt-oss's MoE block, with whole experts on our kernels, and nothing records its router."""
    router, stack = module._modules.get("router"), module._modules.get("experts")
    if router is None or stack is None or router._forward_hooks or not stacks.is_quantized(stack):
        return False
    is_known = _is_like(type(module), "gpt_oss.GptOssMLP") and _is_like(type(router), "gpt_oss.GptOssTopKRouter")
    return is_known and stack.share is None and families.gate_of(stack) is not None


def _mixture(module: Any, x: Tensor) -> tuple[Tensor, None]:
    """The block also returns its router's scores, which its layer drops."""
    return experts.mix_by_top_logits(module, x), None


def _rope(theirs: Any, repeats: int, *arguments: Any, **options: Any) -> Any:
    """Takes queries and keys, or just one of them, and then `cos` and `sin`."""
    *heads, cos, sin = arguments
    is_usual = all(torch.is_tensor(each) and each.dtype == heads[0].dtype for each in arguments)
    if not is_usual or cos.shape[1:-1] != (1,) or not all(x.dim() == 4 and 1 in x.shape[1:3] for x in heads):
        return theirs(*arguments, **options)
    rotated = [_rotated(x, cos, sin, int(cos.shape[2]) // repeats) for x in heads]
    return rotated[0] if len(heads) == 1 else tuple(rotated)


def _rotated(x: Tensor, cos: Tensor, sin: Tensor, half: int) -> Tensor:
    call, rows = Call("rope", x.dtype), x.flatten(1, 2)
    call.take("x", rows, "B")
    heads, size = map(int, rows.shape[1:])

    def joined(*pieces: str) -> str:
        return f"concat([{', '.join([*pieces, *[f'x[..., {2 * half}:]'] * (size > 2 * half)])}])"

    for name, value in {"cosines": cos, "sines": sin}.items():
        # With a row for each head, their `concat` joins the launch.
        given = call.take(name, value.expand(len(x), heads, -1), "B")
        pieces = [given] * (2 * half // int(value.shape[2]))
        call.add(f"{name[0]} = {given if value.shape[2] == size else joined(*pieces)}")
    call.add(f"other = {joined(f'x[..., {half}:{2 * half}]', f'x[..., :{half}]')}")
    y = f"x * c + where(arange({size}) < {half}, -other, other) * s"
    y = f"where(arange({size}) < {2 * half}, {y}, x)" if size > 2 * half else y
    return call.run(y, f"B, {heads}, {size}").view(x.shape)


class _Angles:
    """`cos` and `sin`, computed once a layer unpacks them. A fused layer does not, since its kernel has the angles."""

    def __init__(self, module: Any, *arguments: Any, **options: Any) -> None:
        self._computed = functools.cache(functools.partial(type(module).forward, module, *arguments, **options))

    def __iter__(self) -> Iterator[Tensor]:
        yield from self._computed()
