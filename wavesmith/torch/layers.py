"""Decoder layers of Llama's kind, in four matmuls that take in the norms, the gate and the residuals."""

from __future__ import annotations

import functools
import importlib
import inspect
from typing import Any

import torch
from torch.nn.modules import module as torch_modules
from transformers.activations import SiLUActivation
from transformers.modeling_utils import ALL_ATTENTION_FUNCTIONS
from transformers.models.llama.modeling_llama import apply_rotary_pos_emb, eager_attention_forward

from wavesmith.torch import experts, functional, stacks
from wavesmith.torch.calls import Call
from wavesmith.torch.families import LLAMA_LIKE
from wavesmith.torch.generation.cache import FixedCache
from wavesmith.torch.joining import Part, join
from wavesmith.torch.modules import Linear
from wavesmith.torch.parallel import ColumnShard

# Other layers have modules of the same names and compute something else, so these are known by their classes.
_KNOWN = {
    f"{family.prefix}DecoderLayer": f"transformers.models.{name}.modeling_{name}" for name, family in LLAMA_LIKE.items()
}
_INPUTS = ("q_proj", "k_proj", "v_proj")
_HEAD_NORMS = ("q_norm", "k_norm")
_OWN_CLASSES = ("Attention", "MLP", "RMSNorm", "SparseMoeBlock", "TopKRouter", "Experts")


def is_known(layer: Any) -> bool:
    """Whether the layer, its attention and its MLP are of a known family's own classes."""
    kind: type = type(layer)
    if _KNOWN.get(kind.__name__) != kind.__module__:
        return False
    return {type(layer.self_attn), type(layer.mlp)} <= set(_inner_classes(kind))


def fuse(layer: torch.nn.Module) -> None:
    """Changes a layer in place if it is of a known kind and all its linears are ours. It stays of its class."""
    original: type = type(layer)
    if not is_known(layer) or not _can_skip_modules(layer, _inner_classes(original)):
        return
    if hasattr(layer.mlp, "experts"):
        can_fuse = stacks.is_quantized(layer.mlp.experts)
    else:
        can_fuse = all(getattr(layer.mlp, f"{name}_proj").bias is None for name in ("gate", "up", "down"))
    if can_fuse:
        join(layer.self_attn, _INPUTS, "qkv_proj")
        layer.__class__ = _fused_class(original)


def __getattr__(name: str) -> type:
    """Makes a fused class on demand for `pickle`, which finds a class by its module and name."""
    if name not in _KNOWN:
        raise AttributeError(name)
    return _fused_class(getattr(importlib.import_module(_KNOWN[name]), name))


@functools.cache
def _fused_class(original: type) -> type:
    members = {
        "forward": _forward,
        "unfused_forward": vars(original)["forward"],
        "argument_names": tuple(inspect.signature(vars(original)["forward"]).parameters)[2:-1],
        "inner_classes": _inner_classes(original),
    }
    return type(original.__name__, (original,), {**members, "__module__": __name__})


def _inner_classes(layer: type) -> tuple[type, ...]:
    """Returns the classes of the modules whose work a fused layer does without calling them."""
    source, prefix = importlib.import_module(layer.__module__), layer.__name__.removesuffix("DecoderLayer")
    own = [getattr(source, prefix + name) for name in _OWN_CLASSES if hasattr(source, prefix + name)]
    return (Linear, Part, *own, SiLUActivation, torch.nn.SiLU, torch.nn.ModuleList, ColumnShard)


def _can_skip_modules(layer: Any, classes: tuple[type, ...]) -> bool:
    """Whether no module in the layer has been replaced, patched or hooked, so that calling it would add nothing."""
    attention = layer.self_attn
    for owner in (layer, attention, layer.mlp, attention._modules.get("qkv_proj", attention)):
        for module in owner._modules.values():
            if type(module) not in classes or module._forward_pre_hooks or "forward" in module.__dict__:
                return False
            # transformers hooks attention for good once any output has been asked for. These act only on request.
            for hook in module._forward_hooks.values():
                if getattr(hook, "__name__", None) != "output_capturing_hook":
                    return False
            if module._backward_hooks or module._backward_pre_hooks:
                return False
    return True


def _forward(self: Any, hidden_states: torch.Tensor, *arguments: Any, **options: Any) -> torch.Tensor:
    attention, mlp = self.self_attn, self.mlp
    is_watched = torch_modules._global_forward_hooks or torch_modules._global_forward_pre_hooks
    if (
        is_watched
        or not _can_skip_modules(self, self.inner_classes)
        or options.get("output_attentions", attention.config.output_attentions)
        or options.get("output_router_logits", getattr(attention.config, "output_router_logits", False))
    ):
        return self.unfused_forward(hidden_states, *arguments, **options)
    options |= dict(zip(self.argument_names, arguments, strict=False))
    attention_mask, cache = options.pop("attention_mask", None), options.pop("past_key_values", None)
    position_embeddings = options.pop("position_embeddings", None)
    options.pop("use_cache", None)
    if isinstance(cache, FixedCache) and cache.rotary is not None and _can_step(attention, hidden_states):
        hidden = _step(attention, hidden_states, self.input_layernorm, cache)
    else:
        q, k, v = _heads(attention, hidden_states, self.input_layernorm)
        q, k = apply_rotary_pos_emb(q, k, *position_embeddings)
        if cache is not None:
            k, v = cache.update(k, v, attention.layer_idx)
        attend = ALL_ATTENTION_FUNCTIONS.get_interface(attention.config._attn_implementation, eager_attention_forward)
        window = getattr(attention, "sliding_window", getattr(attention.config, "sliding_window", None))
        options |= {"scaling": attention.scaling, "sliding_window": window}
        dropout = attention.attention_dropout if attention.training else 0.0
        heads, _ = attend(attention, q, k, v, attention_mask, dropout=dropout, **options)
        hidden = attention.o_proj.multiply(heads.flatten(2), bias=attention.o_proj.bias, residual=hidden_states)

    norm = self.post_attention_layernorm
    if hasattr(mlp, "experts"):
        return experts.route_and_mix(mlp, hidden, norm)
    gated = mlp.gate_proj.multiply(hidden, up=mlp.up_proj.weight, norm=norm.weight, eps=norm.variance_epsilon)
    return mlp.down_proj.multiply(gated, residual=hidden)


def _can_step(attention: Any, x: torch.Tensor) -> bool:
    linears = [*attention.qkv_proj, attention.o_proj]
    is_uniform = all(type(each) is Linear and each.activations == attention.o_proj.activations for each in linears)
    has_one_eps = (
        not hasattr(attention, "q_norm") or attention.q_norm.variance_epsilon == attention.k_norm.variance_epsilon
    )
    return is_uniform and has_one_eps and functional.can_attend(x.dtype, attention.head_dim)


def _step(attention: Any, x: torch.Tensor, norm: Any, cache: FixedCache) -> torch.Tensor:
    """Runs one kernel for a token of each sequence, from the first norm to the residual, and appends to the cache."""
    kept, size, out = cache.layers[attention.layer_idx], attention.head_dim, attention.o_proj
    call, groups, queries = Call("attend_step", x.dtype, out.activations), kept.keys.shape[1], out.in_features // size
    call.take_state("cache", kept.keys_and_values, "B", None, "T")
    ids = {"positions": cache.positions, "rows": kept.ring.rows(queries, 2 * groups), "lengths": kept.ring.lengths}
    for name, each in {"x": x.flatten(1), **ids}.items():
        call.take(name, each, "B")
    call.take("freqs", cache.rotary.inv_freq.float())

    def product(value: str, name: str, linear: Linear) -> str:
        bias = "" if linear.bias is None else f" + {call.take(f'{name}_bias', linear.bias)}"
        return f"matmul({value}, {call.take(name, linear.weight)}){bias}"

    normed = f"rms_norm(x, {call.take('norm', norm.weight)}, {norm.variance_epsilon!r})"
    call.add(f"a = {call.operand(normed)}")
    head_norms = [call.take(name, getattr(attention, name).weight) for name in _HEAD_NORMS if hasattr(attention, name)]
    first = 0
    # One launch takes all of a matmul's heads. It rotates the queries and keys, and stores the keys and values.
    for at, linear in enumerate(attention.qkv_proj):
        count = linear.out_features // size
        call.add(f"y{at} = reshape({call.type}({product('a', f'w{at}', linear)}), [B, {count}, {size}])")
        value, head = f"y{at}", f"arange({count})[:, None]"
        if head_norms and first < queries + groups:
            weight = f"where({head} < {queries - first}, {', '.join(head_norms)})"
            value = f"rms_norm({value}, {weight}, {attention.q_norm.variance_epsilon!r})"
        if first < queries + groups:
            value = (
                f"rope({value}, positions[:, None], freqs = freqs, scale = {float(cache.rotary.attention_scaling)!r})"
            )
            value = f"where({head} < {queries + groups - first}, {value}, y{at})"
        call.add(f"turned{at} = {call.type}({value})")
        call.add(f"store(reshape(cache, [B, {2 * groups} * T, {size}]), rows[:, {first}:{first + count}], turned{at})")
        first += count
    q = f"reshape(turned0[:, :{queries}], [B, {queries}, 1, {size}])"
    options = f"scale = {attention.scaling!r}, kv_lengths = lengths"
    call.add(f"heads = attention({q}, cache[:, :{groups}], cache[:, {groups}:], {options})")
    merged = call.operand(f"reshape(heads, [B, {out.in_features}])")
    return call.run(f"{product(merged, 'out', out)} + x", f"B, {out.out_features}").view(x.shape)


def _heads(attention: Any, x: torch.Tensor, norm: Any) -> list[torch.Tensor]:
    """Computes the queries, keys and values, each as [B, heads, S, D]."""
    pieces = []
    for linear in attention.qkv_proj:
        y = linear.multiply(x, norm=norm.weight, eps=norm.variance_epsilon, bias=linear.bias)
        pieces += [each.unflatten(-1, (-1, attention.head_dim)) for each in y.split(linear.widths, -1)]
    if hasattr(attention, "q_norm"):
        pieces[:2] = attention.q_norm(pieces[0]), attention.k_norm(pieces[1])
    return [each.transpose(1, 2) for each in pieces]
