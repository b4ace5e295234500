"""Mixtures of experts (MoE) on `grouped_matmul`, as an implementation that `transformers` can select."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor, distributed
from transformers.integrations.moe import ExpertsInterface

from wavesmith.torch import classes, families, stacks
from wavesmith.torch.calls import Call
from wavesmith.torch.weights import Weight


def forward(experts: Any, hidden_states: Tensor, top_k_index: Tensor, top_k_weights: Tensor) -> Tensor:
    """Returns the weighted sum of each token's experts. An id out of range adds nothing.

    `hidden_states` is [M, K], or [M, TOPK, K] with an input for each of a token's experts.
    """
    x, share = hidden_states, experts.share
    ids = (top_k_index if share is None else top_k_index - share.first).int()
    if gate := families.gate_of(experts):
        call = _call(experts, x, ids)
        _gate(call, experts, call.operand("x"), gate)
    else:
        # torch applies a gate that the tables lack, between two kernels.
        y = _project(experts, x, ids)
        gated = experts._apply_gate(y) if getattr(experts, "has_gate", True) else experts.act_fn(y)
        call = _call(experts, gated, ids)
        call.add(f"h = {call.operand('x')}")
    call.take("shares", top_k_weights, "M")
    total = call.run(_sum(call, experts), f"M, {_stack(experts, 'down_proj').shape[1]}", share and torch.float32)
    if share is not None:
        distributed.all_reduce(total := total.detach(), group=share.group)
    return total.to(x.dtype)


def route_and_mix(block: Any, x: Tensor, norm: Any) -> Tensor:
    """Runs one kernel for the norm, the softmax router, the experts and the residual of a layer of Mixtral's kind."""
    experts, router, gate = block.experts, block.gate, families.gate_of(block.experts)
    if gate is None or experts.share is not None:
        return x + block(norm(x))
    call = Call("mixture", x.dtype, experts.activations)
    call.take("x", x.flatten(0, -2), "M")
    call.add(f"a = {call.type}(rms_norm(x, {call.take('norm', norm.weight)}, {norm.variance_epsilon!r}))")
    # transformers rounds the logits, which can decide between two experts.
    logits = f"{call.type}(matmul(a, {call.take('router', router.weight)}))"
    call.add(f"top, ids = top_k(softmax({logits}), {router.top_k})")
    call.add("shares = top / sum(top, keepdims = true)" if getattr(router, "norm_topk_prob", True) else "shares = top")
    _gate(call, experts, call.operand("a"), gate)
    return call.run(f"x + {_sum(call, experts)}", f"M, {int(x.shape[-1])}").view(x.shape)


def mix_by_top_logits(block: Any, x: Tensor) -> Tensor:
    """Runs one kernel for the router and the experts of a block of gpt-oss, whose softmax is over the chosen logits."""
    experts, router, gate = block.experts, block.router, families.gate_of(block.experts)
    assert gate is not None
    call = Call("mixture", x.dtype, experts.activations)
    call.take("x", x.flatten(0, -2), "M")
    logits = f"matmul(x, {call.take('router', router.weight)}) + {call.take('router_bias', router.bias)}"
    call.add(f"top, ids = top_k({call.type}({logits}), {router.top_k})", "shares = softmax(top)")
    _gate(call, experts, call.operand("x"), gate)
    return call.run(_sum(call, experts), f"M, {int(x.shape[-1])}").view(x.shape)


def take_over_llama4(block: Any) -> None:
    """Llama 4 has no interface for experts. Its block would give every token to every expert."""
    classes.extend(block, _Llama4Block)
    classes.extend(block.experts, _Llama4Experts)


class _Llama4Block:
    def forward(self: Any, hidden_states: Tensor) -> tuple[Tensor, Tensor]:
        x = hidden_states.reshape(-1, self.hidden_dim)
        scores, logits = self.router(x)
        shares, ids = scores.topk(self.top_k)
        # Its router scales an expert's input, not its output.
        return self.shared_expert(x) + self.experts(
            x[:, None] * shares[..., None], ids, torch.ones_like(shares)
        ), logits


class _Llama4Experts:
    forward = forward


def _call(experts: Any, x: Tensor, ids: Tensor) -> Call:
    call = Call("experts", x.dtype, experts.activations)
    call.take("x", x, "M")
    call.take("ids", ids, "M")
    return call


def _stack(experts: Any, name: str) -> Any:
    stack = getattr(experts, name)
    return stacks.by_rows(experts, stack) if torch.is_tensor(stack) else stack


def _product(call: Call, x: str, name: str, weight: Weight | Tensor, bias: Tensor | None) -> str:
    product = f"grouped_matmul({x}, {call.take(name, weight)}, ids)"
    return product if bias is None else f"({product} + gather({call.take(f'{name}_bias', bias)}, ids))"


def _halves(experts: Any, rows: int) -> tuple[slice, slice]:
    """Returns which of the first stack's rows are the gate's, and which the up projection's."""
    if getattr(experts, "is_concatenated", True):
        return slice(0, rows // 2, 1), slice(rows // 2, rows, 1)
    return slice(0, rows, 2), slice(1, rows, 2)


def _gate(call: Call, experts: Any, x: str, gate: str) -> None:
    """Defines `h`, the down projection's input, by an expression of `gate` and `up`."""
    name = stacks.stack_names(experts)[0]
    stack, bias = _stack(experts, name), getattr(experts, f"{name}_bias", None)
    call.add(f"tokens = {x}")
    halves = dict(zip(("gate", "up"), _halves(experts, int(stack.shape[1])), strict=True))
    if isinstance(stack, stacks.GateAndUp):
        for half, rows in halves.items():
            own = None if bias is None else bias[:, rows]
            call.add(f"{half} = {_product(call, 'tokens', f'w_{half}', getattr(stack, half), own)}")
    elif name == "up_proj":
        call.add(f"up = {_product(call, 'tokens', 'w', stack, bias)}")
    else:
        call.add(f"y = {_product(call, 'tokens', 'w', stack, bias)}")
        call.add(*[f"{half} = y[..., {rows.start}:{rows.stop}:{rows.step}]" for half, rows in halves.items()])
    call.add(f"h = {call.operand(gate)}")


def _project(experts: Any, x: Tensor, ids: Tensor) -> Tensor:
    """Returns the first stack's products, with the gate's and the up projection's where `_apply_gate` expects them."""
    name, products = stacks.stack_names(experts)[0], []
    stack, bias = _stack(experts, name), getattr(experts, f"{name}_bias", None)
    for part in (stack.gate, stack.up) if isinstance(stack, stacks.GateAndUp) else (stack,):
        call = _call(experts, x, ids)
        product = _product(call, call.operand("x"), "w", part, None)
        products.append(call.run(product, f"M, {int(ids.shape[1])}, {int(part.shape[1])}"))
    y = torch.stack(products, -2 if getattr(experts, "is_concatenated", True) else -1).flatten(-2)
    return y if bias is None else y + bias[ids.clamp(0, len(bias) - 1)]


def _sum(call: Call, experts: Any) -> str:
    down = _product(call, "h", "down", _stack(experts, "down_proj"), getattr(experts, "down_proj_bias", None))
    return f"sum({down} * shares[..., None], 1)"


ExpertsInterface.register(families.IMPLEMENTATION, forward)
