"""The gated delta rule, Mamba-2 and their convolutions on our kernels, inside the mixers of `transformers`.

Those mixers call a few functions by name, which transformers takes from `fla`, `mamba_ssm` or `causal_conv1d` where one
is installed. A swapped mixer runs its own `forward` with the functions here under those names. Each takes transformers'
own first, and calls it for arguments that the kernel does not cover.
"""

from __future__ import annotations

import functools
import inspect
import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from wavesmith.torch import classes, families, functional
from wavesmith.torch.calls import Call

_LONGEST_KEY, _MOST_TAPS = 256, 32
_CONV_ACTIVATIONS = {None: "{}", "silu": "silu({})", "swish": "silu({})"}
_FORWARDS: dict[type, Callable[..., Any]] = {}


def install(model: torch.nn.Module) -> bool:
    """Puts the model's known mixers on our kernels, and returns whether it has any."""
    mixers = [each for each in model.modules() if families.class_name(each) in families.MIXERS]
    for mixer in mixers:
        classes.extend(mixer, _Mixer)
        _forward_of(mixer)
    return bool(mixers)


class _Mixer:
    def forward(self, *arguments: Any, **options: Any) -> Any:
        return (_FORWARDS.get(type(self)) or _forward_of(self))(self, *arguments, **options)


def _forward_of(mixer: Any) -> Callable[..., Any]:
    own = inspect.unwrap(vars(classes.original_of(mixer))["forward"])
    theirs = own.__globals__
    names = {name: functools.partial(ours, theirs[name]) for name, ours in _FUNCTIONS.items() if name in theirs}
    return _FORWARDS.setdefault(type(mixer), classes.with_globals(own, names))


def _convolve(
    theirs: Any, x: Tensor, weight: Tensor, bias: Tensor | None = None, activation: str | None = None, **options: Any
) -> Tensor:
    """Convolves x [B, C, S] from a state of zeros."""
    if not _can_convolve(x, weight, activation) or options.get("seq_idx") is not None:
        return theirs(x, weight, bias, activation=activation, **options)
    return _convolved(x, x.new_zeros((len(x), weight.shape[1] - 1, x.shape[1])), weight, bias, activation)


def _convolve_step(
    theirs: Any, x: Tensor, state: Tensor, weight: Tensor, bias: Tensor | None = None, activation: str | None = None
) -> Tensor:
    """Convolves x [B, C, 1] after the rows of `state` [B, C, W], which it joins. The oldest is never read."""
    if not _can_convolve(x, weight, activation) or state.shape[2] != weight.shape[1] or x.shape[2] != 1:
        return theirs(x, state, weight, bias, activation)
    rows = state[..., 1:].mT.clone(memory_format=torch.contiguous_format)
    state.copy_(torch.cat([rows.mT, x], 2))
    return _convolved(x, rows, weight, bias, activation)


def _can_convolve(x: Tensor, weight: Tensor, activation: str | None) -> bool:
    return activation in _CONV_ACTIVATIONS and 2 <= weight.shape[1] <= _MOST_TAPS and x.dtype in functional.TYPES


def _convolved(x: Tensor, state: Tensor, weight: Tensor, bias: Tensor | None, activation: str | None) -> Tensor:
    call = Call("convolve", x.dtype)
    call.take_state("state", state, "B")
    y = f"causal_conv({call.take('x', x.mT, 'B', 'S')}, {call.take('weight', weight)}, state)"
    y = y if bias is None else f"{y} + {call.take('bias', bias)}"
    return call.run(_CONV_ACTIVATIONS[activation].format(y), f"B, S, {int(x.shape[1])}").mT


def _delta_rule(
    theirs: Any,
    q: Tensor,
    k: Tensor,
    v: Tensor,
    g: Tensor,
    beta: Tensor,
    initial_state: Tensor | None = None,
    output_final_state: bool = False,
    use_qk_l2norm_in_kernel: bool = False,
    **options: Any,
) -> tuple[Tensor, Tensor | None]:
    """Takes operands [B, S, H, D]. The state [B, H, DK, DV] is the cache's, and is updated in place."""
    (batch, _, heads, width), size = v.shape, int(k.shape[3])
    if not use_qk_l2norm_in_kernel or options.get("cu_seqlens") is not None or not _can_scan(v, size, initial_state):
        options |= {"output_final_state": output_final_state, "use_qk_l2norm_in_kernel": use_qk_l2norm_in_kernel}
        return theirs(q, k, v, g=g, beta=beta, initial_state=initial_state, **options)  # type: ignore[no-any-return]
    state = v.new_zeros((batch, heads, size, width), dtype=torch.float32) if initial_state is None else initial_state
    call = Call("delta_rule", v.dtype)
    call.take_state("state", state, "B")
    for name, value in {"q": q, "k": k, "v": v, "g": g, "beta": beta}.items():
        call.take(name, value, "B", "S")
    units = [_by_heads(f"{call.type}({x} * rsqrt(sum({x} * {x}, keepdims = true) + 1e-6))") for x in "qk"]
    gates = f"log_decay = {_by_heads('g')}, beta = {_by_heads('beta')}"
    call.add(f"y = linear_attention({', '.join(units)}, {_by_heads('v')}, state, {gates}) * {size**-0.5!r}")
    return call.run(_by_heads("y"), f"B, S, {int(heads)}, {int(width)}"), state if output_final_state else None


def _scan(
    theirs: Any,
    x: Tensor,
    dt: Tensor,
    a: Tensor,
    b: Tensor,
    c: Tensor,
    *,
    return_final_states: bool = False,
    **options: Any,
) -> Any:
    """Runs Mamba-2 on x [B, S, H, P]. The state [B, H, P, N] is the cache's, and is updated in place."""
    state, (batch, _, heads, width) = options.get("initial_states"), x.shape
    if not _is_usual_scan(options) or not _can_scan(x, b.shape[3], state):
        return theirs(x, dt, a, b, c, return_final_states=return_final_states, **options)
    state = x.new_zeros((batch, heads, width, b.shape[3]), dtype=torch.float32) if state is None else state
    limits = options.get("dt_limit") or (0.0, math.inf)
    y = _scanned(state, x, dt, a, b, c, options["D"], options["dt_bias"], limits, torch.float32)
    return (y, state) if return_final_states else y


def _scan_step(
    theirs: Any, state: Tensor, x: Tensor, dt: Tensor, a: Tensor, b: Tensor, c: Tensor, d: Tensor, **options: Any
) -> Tensor:
    """Runs Mamba-2 on one token x [B, H, P]. The mixers expand each head's numbers along P and N."""
    is_usual = _is_usual_scan(options | {"D": d}) and _can_scan(x, b.shape[2], state)
    if not is_usual or any(each.stride(-1) for each in (dt, a, d, options["dt_bias"])) or a.stride(1):
        return theirs(state, x, dt, a, b, c, d, **options)
    x, dt, b, c = (each[:, None] for each in (x, dt[..., 0], b, c))
    return _scanned(state, x, dt, a[:, 0, 0], b, c, d[:, 0], options["dt_bias"][:, 0], (0.0, math.inf), x.dtype)[:, 0]


def _is_usual_scan(options: dict[str, Any]) -> bool:
    has_all = options.get("dt_softplus") and all(options.get(name) is not None for name in ("D", "dt_bias"))
    return bool(has_all) and all(options.get(name) is None for name in ("z", "seq_idx"))


def _can_scan(x: Tensor, key_size: int, state: Tensor | None) -> bool:
    is_usable = state is None or state.dtype == torch.float32
    return is_usable and key_size <= _LONGEST_KEY and x.dtype in functional.TYPES


def _scanned(
    state: Tensor,
    x: Tensor,
    dt: Tensor,
    a: Tensor,
    b: Tensor,
    c: Tensor,
    d: Tensor,
    bias: Tensor,
    limits: tuple[float, float],
    dtype: torch.dtype,
) -> Tensor:
    call = Call("scan", x.dtype)
    call.take_state("state", state, "B")
    for name, value in {"x": x, "dt": dt, "b": b, "c": c}.items():
        call.take(name, value, "B", "S")
    for name, value in {"a": a, "d": d, "bias": bias}.items():
        call.take(name, value)
    call.add(f"step = clamp(softplus(dt + bias), {float(limits[0])!r}, {float(limits[1])!r})")
    q, k, v, decay = map(_by_heads, ("c", "b", "x * step[..., None]", "a * step"))
    call.add(f"y = linear_attention({q}, {k}, {v}, transpose(state, 2, 3), log_decay = {decay})")
    return call.run(f"{_by_heads('y')} + d[:, None] * x", f"B, S, {int(x.shape[2])}, {int(x.shape[3])}", dtype)


def _by_heads(value: str) -> str:
    """Swaps the axes of tokens and heads."""
    return f"transpose({value}, 1, 2)"


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "causal_conv1d_fn": _convolve,
    "causal_conv1d_update": _convolve_step,
    "torch_chunk_gated_delta_rule": _delta_rule,
    "torch_recurrent_gated_delta_rule": _delta_rule,
    "mamba2_chunk_scan": _scan,
    "mamba2_selective_state_update": _scan_step,
}
