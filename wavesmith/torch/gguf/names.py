"""What GGUF files call the parameters of transformers' models."""

from __future__ import annotations

import re

_PROJECTIONS = ("gate", "up", "down")

# By a parameter's name within the model or its layer, without `.weight` or `.bias`.
_MODEL = {
    "embed_tokens": "token_embd",
    "embeddings": "token_embd",
    "norm": "output_norm",
    "norm_f": "output_norm",
    "lm_head": "output",
    "embed_tokens_per_layer": "per_layer_token_embd",
    "per_layer_model_projection": "per_layer_model_proj",
    "per_layer_projection_norm": "per_layer_proj_norm",
}
# The module that holds these may be `self_attn`, `linear_attn`, `mlp`, `feed_forward`, `mixer`, or the layer itself.
_LAYER = {
    "input_layernorm": "attn_norm",
    "post_attention_layernorm": "ffn_norm",
    **{f"{each}_proj": f"attn_{each}" for each in ("q", "k", "v", "q_a", "q_b", "kv_b")},
    **{f"{each}_norm": f"attn_{each}_norm" for each in "qk"},
    **{f"{each}_layernorm": f"attn_{each}_norm" for each in ("q_a", "kv_a")},
    "kv_a_proj_with_mqa": "attn_kv_a_mqa",
    "o_proj": "attn_output",
    "sinks": "attn_sinks.weight",
    "indexer.wq_b": "indexer.attn_q_b",
    "indexer.wk": "indexer.attn_k",
    "indexer.k_norm": "indexer.k_norm",
    "indexer.weights_proj": "indexer.proj",
    **{f"{each}_proj": f"ffn_{each}" for each in _PROJECTIONS},
    "gate_up_proj": "ffn_up",
    **{f"experts.{each}_proj": f"ffn_{each}_exps.weight" for each in ("gate_up", "up", "down")},
    **{f"experts.{each}_proj_bias": f"ffn_{each}_exps.bias" for each in ("gate_up", "down")},
    **{f"shared_expert{s}.{each}_proj": f"ffn_{each}_shexp" for each in _PROJECTIONS for s in ("", "s")},
    "shared_expert_gate": "ffn_gate_inp_shexp",
    **dict.fromkeys(("gate", "router", "router.proj"), "ffn_gate_inp"),
    "gate.e_score_correction_bias": "exp_probs_b.bias",
    "fc1_latent_proj": "ffn_latent_down",
    "fc2_latent_proj": "ffn_latent_up",
    "in_proj": "ssm_in",
    "in_proj_qkv": "attn_qkv",
    "in_proj_z": "attn_gate",
    "in_proj_a": "ssm_alpha",
    "in_proj_b": "ssm_beta",
    "out_proj": "ssm_out",
    "conv1d": "ssm_conv1d",
    "dt_bias": "ssm_dt.bias",
    "A_log": "ssm_a",
    "D": "ssm_d",
    "norm": "ssm_norm",
}
_POST_NORM = {"post_attention_layernorm": "post_attention_norm"}
_GEMMA = _POST_NORM | {"pre_feedforward_layernorm": "ffn_norm", "post_feedforward_layernorm": "post_ffw_norm"}
# These go before `_LAYER`, by `model_type` and by the whole name within the layer.
_FAMILIES = {
    **dict.fromkeys(("gpt_oss", "glm4_moe", "qwen3_5_text", "qwen3_5_moe_text"), _POST_NORM),
    "glm4": {"post_self_attn_layernorm": "post_attention_norm", "post_mlp_layernorm": "post_ffw_norm"},
    "nemotron_h": {"norm": "attn_norm"},
    "gemma3_text": _GEMMA,
    "gemma4_text": _GEMMA
    | {
        "post_feedforward_layernorm_1": "post_ffw_norm_1",
        "post_feedforward_layernorm_2": "post_ffw_norm_2",
        "pre_feedforward_layernorm_2": "pre_ffw_norm_2",
        "router.scale": "ffn_gate_inp.scale",
        "router.per_expert_scale": "ffn_down_exps.scale",
        "layer_scalar": "layer_output_scale.weight",
        "per_layer_input_gate": "inp_gate",
        "per_layer_projection": "proj",
        "post_per_layer_input_norm": "post_norm",
    },
}
_PARAMETER = re.compile(r"(?:model\.)?(?:layers\.(\d+)\.)?(.+?)(\.weight|\.bias|)")
_OWNER = re.compile(r"^(self_attn|linear_attn|mlp|feed_forward|mixer)\.")


def name_in_file(parameter: str, family: str) -> str | None:
    found = _PARAMETER.fullmatch(parameter)
    assert found is not None
    layer, stem, ending = found.groups()
    if layer is None:
        return f"{_MODEL[stem]}{ending}" if stem in _MODEL else None
    name = _FAMILIES.get(family, {}).get(stem) or _LAYER.get(_OWNER.sub("", stem))
    return name and f"blk.{layer}.{name}{ending}"
