"""Decoder layers of Llama's kind, in four products that take in the norms, the gate and the residuals."""

from __future__ import annotations

import functools
import importlib
from typing import Any

import torch
from transformers.modeling_utils import ALL_ATTENTION_FUNCTIONS
from transformers.models.llama.modeling_llama import apply_rotary_pos_emb, eager_attention_forward

from wavesmith.torch.joining import join
from wavesmith.torch.modules import Linear

# Other layers have modules of the same names and compute something else, so these are known by their classes.
_KNOWN = {
    f"{family}DecoderLayer": f"transformers.models.{family.lower()}.modeling_{family.lower()}"
    for family in ("Llama", "Mistral", "Qwen2", "Qwen3")
}
_INPUTS = ("q_proj", "k_proj", "v_proj")


def is_known(layer: torch.nn.Module) -> bool:
    return _KNOWN.get(type(layer).__name__) == type(layer).__module__


def fuse(layer: torch.nn.Module) -> None:
    """Changes a layer in place if it is of a known kind and all its linears are ours. It stays of its class."""
    if not is_known(layer):
        return
    attention, mlp = layer.self_attn, layer.mlp
    inputs = [getattr(attention, name) for name in _INPUTS]
    if not all(
        isinstance(each, Linear) for each in (*inputs, attention.o_proj, mlp.gate_proj, mlp.up_proj, mlp.down_proj)
    ):
        return
    if mlp.config.hidden_act != "silu" or mlp.gate_proj.bias is not None:
        return
    join(attention, _INPUTS, "qkv_proj")
    original: type = type(layer)
    layer.__class__ = _fused_class(original)


def __getattr__(name: str) -> type:
    """For `pickle`, which finds a class by its module and name."""
    if name not in _KNOWN:
        raise AttributeError(name)
    return _fused_class(getattr(importlib.import_module(_KNOWN[name]), name))


@functools.cache
def _fused_class(original: type) -> type:
    return type(original.__name__, (original,), {"forward": _forward, "__module__": __name__})


def _forward(
    self: Any,
    hidden_states: torch.Tensor,
    attention_mask: torch.Tensor | None = None,
    position_ids: torch.Tensor | None = None,
    past_key_values: Any = None,
    use_cache: bool | None = False,
    position_embeddings: Any = None,
    **options: Any,
) -> torch.Tensor:
    attention, mlp = self.self_attn, self.mlp
    q, k, v = _heads(attention, hidden_states, self.input_layernorm)
    q, k = apply_rotary_pos_emb(q, k, *position_embeddings)
    if past_key_values is not None:
        k, v = past_key_values.update(k, v, attention.layer_idx)
    attend = ALL_ATTENTION_FUNCTIONS.get_interface(attention.config._attn_implementation, eager_attention_forward)
    window = getattr(attention, "sliding_window", getattr(attention.config, "sliding_window", None))
    options |= {"scaling": attention.scaling, "sliding_window": window, "position_ids": position_ids}
    heads, _ = attend(attention, q, k, v, attention_mask, **options)
    hidden = attention.o_proj.multiply(heads.flatten(2), bias=attention.o_proj.bias, residual=hidden_states)

    norm = self.post_attention_layernorm
    gated = mlp.gate_proj.multiply(hidden, up=mlp.up_proj.weight, norm=norm.weight, eps=norm.variance_epsilon)
    return mlp.down_proj.multiply(gated, residual=hidden)


def _heads(attention: Any, x: torch.Tensor, norm: Any) -> list[torch.Tensor]:
    """Queries, keys and values, each [B, heads, S, D]."""
    pieces = []
    for linear in attention.qkv_proj:
        y = linear.multiply(x, norm=norm.weight, eps=norm.variance_epsilon, bias=linear.bias)
        pieces += [each.unflatten(-1, (-1, attention.head_dim)) for each in y.split(linear.widths, -1)]
    if hasattr(attention, "q_norm"):
        pieces[:2] = attention.q_norm(pieces[0]), attention.k_norm(pieces[1])
    return [each.transpose(1, 2) for each in pieces]
