"""Checks the keys of a GGUF file against the configuration of a model of Llama's kind that it is to fill."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from wavesmith.api.gguf_tensors import GgufTensor
from wavesmith.errors import FileError
from wavesmith.torch.families import Family
from wavesmith.torch.gguf.keys import Keys
from wavesmith.torch.gguf.rope import scaling_of
from wavesmith.torch.settings import Settings

# transformers reads these into a configuration itself, so one that differs is of another model.
_FIELDS = {
    "block_count": "num_hidden_layers",
    "embedding_length": "hidden_size",
    "feed_forward_length": "intermediate_size",
    "vocab_size": "vocab_size",
    "attention.head_count": "num_attention_heads",
    "attention.head_count_kv": "num_key_value_heads",
    "attention.layer_norm_rms_epsilon": "rms_norm_eps",
    "rope.freq_base": "rope_theta",
}
_HEAD_SIZES = ("attention.key_length", "attention.value_length", "rope.dimension_count")
_EXPERT_FIELDS = {
    "expert_count": "num_experts",
    "expert_used_count": "num_experts_per_tok",
    "expert_feed_forward_length": "moe_intermediate_size",
}
# No key states these, and llama.cpp always computes so.
_IMPLIED = {"hidden_act": "silu", "is_causal": True, "norm_topk_prob": True}


def settings_of(config: Any, family: Family, keys: Keys, tensors: Mapping[str, GgufTensor]) -> Settings:
    """Returns what the configuration must take from the file. Refuses a file that contradicts it, or that says more."""
    path = keys.path
    if keys.architecture not in family.architectures:
        expected = family.architectures[0]
        raise FileError(f"{path} has the architecture {keys.architecture}, not {expected}; is it of another model?")
    for key, field in (_FIELDS | (_EXPERT_FIELDS if family.has_experts else {})).items():
        own = config.rope_parameters.get(field, getattr(config, field, None))
        keys.expect(key, own, f"the configuration's {field} is {own}; is it of another model?")
    for field, value in _IMPLIED.items():
        if (own := getattr(config, field, value)) != value:
            raise FileError(f"the model of {path} has {field} = {value!r}, but the configuration has {own!r}")
    fields = _head_size(config, keys, tensors) | _window(config, family, keys)
    fields |= {field: True for tensor, field in family.biases.items() if tensor in tensors}
    settings = Settings(fields, *scaling_of(keys, tensors, config.rope_parameters, config.max_position_embeddings))
    keys.refuse_unread(config.model_type)
    return settings


def _head_size(config: Any, keys: Keys, tensors: Mapping[str, GgufTensor]) -> dict[str, int]:
    """Takes the head size from the file. A configuration that transformers reads there has its family's usual one."""
    own = getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads
    is_stated = any(keys.get(key) for key in (*_HEAD_SIZES, "attention.head_count"))
    size = len(tensors["blk.0.attn_q.weight"].data) // config.num_attention_heads if is_stated else own
    for key in _HEAD_SIZES:
        keys.expect(key, size, f"its queries have heads of {size}, and this family has one size for all three")
    keys.expect(
        "attention.scale", size**-0.5 if keys.get("attention.scale") else 0, "this family's is 1 / sqrt(head size)"
    )
    return {} if size == own else {"head_dim": size}


def _window(config: Any, family: Family, keys: Keys) -> dict[str, int | None]:
    key = "attention.sliding_window"
    window, own = keys.number(key), getattr(config, "sliding_window", None) if family.has_window else None
    if window is None or window == own:
        return {}
    if window == 0 or window >= keys.number("context_length", math.inf):
        return {"sliding_window": None} if own and family.has_one_window else {}
    if not family.has_one_window:
        raise keys.error(key, f"the configuration has {f'a window of {own}' if own else 'no window'}")
    return {"sliding_window": window}
