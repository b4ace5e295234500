"""Checks the keys of a GGUF file against the configuration of a model that it is to fill."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping
from typing import Any

from wavesmith.api.gguf_tensors import GgufTensor
from wavesmith.errors import FileError
from wavesmith.torch.families import LLAMA_LIKE, Family
from wavesmith.torch.gguf.configs import describe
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
# What transformers takes for `rope_parameters` that a configuration leaves out.
_USUAL = {"partial_rotary_factor": 1.0, "beta_fast": 32, "beta_slow": 1, "truncate": True, "mrope_interleaved": True}
# These change no result, or are taken from the file. The width of an MLP shows in its tensors, if a layer has one.
_UNCOMPARED = {
    "intermediate_size",
    "bos_token_id",
    "eos_token_id",
    "pad_token_id",
    "max_position_embeddings",
    "tie_word_embeddings",
}
# llama.cpp stores these families as another.
_STORED_AS = {"glm4_moe_lite": "deepseek_v3"}


def settings_of(config: Any, keys: Keys, tensors: Mapping[str, GgufTensor]) -> Settings:
    """Returns what the configuration must take from the file. Refuses a file that contradicts it, or that says more."""
    if family := LLAMA_LIKE.get(config.model_type):
        return _llama_like(config, family, keys, tensors)
    stated, fields, divisors = describe(keys, tensors)
    if _STORED_AS.get(config.model_type, config.model_type) != stated.model_type:
        raise FileError(f"{keys.path} holds a {stated.model_type} model, not {config.model_type}")
    # Each head of a delta net gets its own keys, as in `from_gguf`.
    adopted = {name: getattr(stated, name) for name in fields if name == "linear_num_key_heads"}
    compared = {field.name for field in dataclasses.fields(config)} - _UNCOMPARED - _guessed(keys) - adopted.keys()
    for name in filter(compared.__contains__, fields):
        if not _agrees(theirs := vars(stated).get(name), own := vars(config).get(name)):
            raise FileError(f"the model of {keys.path} has {name} = {theirs!r}, but the configuration has {own!r}")
    return Settings(adopted, {}, divisors)


def _agrees(stated: Any, own: Any) -> bool:
    """Whether a configuration has a file's value. It may have further `rope_parameters`, or a scaling of its own."""
    if isinstance(stated, dict) and isinstance(own, dict):
        return all(each == "default" or _agrees(each, own.get(key, _USUAL.get(key))) for key, each in stated.items())
    if isinstance(stated, float) and isinstance(own, int | float):
        # Files hold float32.
        return math.isclose(stated, own, rel_tol=1e-6)
    return bool(stated == own or not (stated or own))


def _guessed(keys: Keys) -> set[str]:
    """Returns the fields that a file does not state, for which `from_gguf` follows llama.cpp's guess."""
    groups = () if keys.get("expert_group_count") else ("n_group", "topk_group", "topk_method")
    return {"query_pre_attn_scalar", *groups}


def _llama_like(config: Any, family: Family, keys: Keys, tensors: Mapping[str, GgufTensor]) -> Settings:
    """These families also take a file that lacks keys, and a configuration that lacks what the file has."""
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
