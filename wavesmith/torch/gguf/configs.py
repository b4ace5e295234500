"""The whole configuration of a model, from the keys of its GGUF file. An architecture is a row of `_ARCHITECTURES`.

Where a file has no key for something, the value is that which llama.cpp takes.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from huggingface_hub.errors import StrictDataclassError
from transformers import AutoConfig

from wavesmith.api.gguf_tensors import GgufTensor
from wavesmith.errors import FileError
from wavesmith.torch.gguf.keys import Keys
from wavesmith.torch.gguf.rope import scaling_of

Fields = dict[str, Any]
_SOFTMAX, _SIGMOID = 1, 2
_WINDOWS = {True: "sliding_attention", False: "full_attention"}


class _File:
    """A file's keys and the names of its tensors, and the groups of fields that several architectures share."""

    def __init__(self, keys: Keys, tensors: Mapping[str, GgufTensor]) -> None:
        self.keys, self.tensors = keys, tensors
        # The layers for multi-token prediction come last, and transformers has none.
        self.layers = keys.required("block_count") - keys.number("nextn_predict_layers", 0)
        self.scaling, self.divisors = scaling_of(keys, tensors, {"rope_type": "default"}, 0)

    def has(self, ending: str) -> bool:
        return any(name.endswith(ending) for name in self.tensors)

    def fields(self, **keys: str) -> Fields:
        return {field: self.keys.required(key) for field, key in keys.items()}

    def by_layer(self, key: str) -> list[Any]:
        return self.keys.by_layer(key, self.layers) or [self.keys.required(key)]

    def one_of(self, key: str, values: list[Any]) -> Any:
        if len(set(values)) != 1:
            raise self.keys.error(key, "transformers has one value for all such layers")
        return values[0]

    def head_size(self) -> int:
        keys = self.keys
        size: int = keys.number("attention.key_length") or keys.required("embedding_length") // keys.required(
            "attention.head_count"
        )
        keys.expect("attention.value_length", size, f"its keys have heads of {size}")
        return size

    def rope(self, *, head_size: int | None = None, is_partial: bool = False) -> Fields:
        """Returns `rope_parameters`. Given the head size, it reads how much of a head turns."""
        rope = {"rope_type": "default", "rope_theta": float(self.keys.number("rope.freq_base", 1e4)), **self.scaling}
        if head_size and is_partial:
            rope["partial_rotary_factor"] = self.keys.number("rope.dimension_count", head_size) / head_size
        elif head_size:
            self.keys.expect("rope.dimension_count", head_size, f"this family turns all of its heads of {head_size}")
        return rope

    def decoder(self, *, is_partial: bool = False) -> Fields:
        """Returns the fields of a decoder whose layers are all alike."""
        keys, size = self.keys, self.head_size()
        keys.expect("attention.scale", size**-0.5 if keys.get("attention.scale") else 0, "this family has its own")
        return self.fields(rms_norm_eps="attention.layer_norm_rms_epsilon") | {
            "intermediate_size": keys.number("feed_forward_length") or keys.required("expert_feed_forward_length"),
            "num_key_value_heads": keys.number("attention.head_count_kv") or keys.required("attention.head_count"),
            "head_dim": size,
            "attention_bias": self.has(".attn_q.bias"),
            "rope_parameters": self.rope(head_size=size, is_partial=is_partial),
        }

    def experts(self, count: str, width: str = "moe_intermediate_size", used: str = "num_experts_per_tok") -> Fields:
        return self.fields(**{count: "expert_count", used: "expert_used_count", width: "expert_feed_forward_length"})

    def grouped_experts(self, gating: int = _SIGMOID) -> Fields:
        """Returns the fields of DeepSeek's mixture of experts, which GLM and Nemotron-H have too."""
        keys = self.keys
        keys.expect("expert_gating_func", gating, "only a sigmoid with a bias, and a softmax without one, are known")
        return self.experts("n_routed_experts") | {
            "n_shared_experts": keys.number("expert_shared_count", 0),
            "first_k_dense_replace": keys.number("leading_dense_block_count", 0),
            "n_group": keys.number("expert_group_count") or 1,
            "topk_group": keys.number("expert_group_used_count") or 1,
            "routed_scaling_factor": float(keys.number("expert_weights_scale") or 1),
            "norm_topk_prob": bool(keys.number("expert_weights_norm", False)),
        }

    def windows(self, period: int) -> list[bool]:
        """Returns which layers have a window. The pattern is a list, or says that every so many have none."""
        pattern = self.keys.by_layer("attention.sliding_window_pattern", self.layers) or [period]
        if isinstance(pattern[0], bool):
            return pattern
        return [not pattern[0] or (at + 1) % pattern[0] != 0 for at in range(self.layers)]


def _llama(file: _File) -> Fields:
    window = file.keys.number("attention.sliding_window", 0)
    window = window if 0 < window < file.keys.required("context_length") else None
    if file.keys.number("expert_count"):
        experts = file.fields(num_local_experts="expert_count", num_experts_per_tok="expert_used_count")
        return file.decoder() | experts | {"model_type": "mixtral", "sliding_window": window}
    if window:
        return file.decoder() | {"model_type": "mistral", "sliding_window": window}
    file.keys.expect("expert_used_count", 0, "it has no experts")
    return file.decoder() | {"mlp_bias": file.has(".ffn_up.bias")}


def _qwen3_moe(file: _File) -> Fields:
    file.keys.expect("expert_shared_feed_forward_length", 0, "this family has no shared expert")
    return file.decoder() | file.experts("num_experts") | {"norm_topk_prob": True}


def _qwen3_5(file: _File) -> Fields:
    fields, keys = file.decoder(is_partial=True), file.keys
    interval = keys.number("full_attention_interval") or 4
    recurrent = keys.by_layer("attention.recurrent_layers", file.layers)
    recurrent = recurrent or [(at + 1) % interval != 0 for at in range(file.layers)]
    if sections := keys.by_layer("rope.dimension_sections", 3):
        fields["rope_parameters"] |= {"mrope_section": sections, "mrope_interleaved": True}
    if keys.number("expert_count"):
        fields |= file.experts("num_experts")
        fields |= file.fields(shared_expert_intermediate_size="expert_shared_feed_forward_length")
    heads = keys.required("ssm.time_step_rank")
    if heads % keys.required("ssm.group_count"):
        raise keys.error("ssm.group_count", f"it must divide the {heads} heads")
    # The file's heads take their keys in another order, and blocks cannot be reordered. So each gets its own keys.
    return (
        fields
        | file.fields(linear_conv_kernel_dim="ssm.conv_kernel", linear_key_head_dim="ssm.state_size")
        | {
            "linear_num_key_heads": heads,
            "linear_num_value_heads": heads,
            "linear_value_head_dim": keys.required("ssm.inner_size") // heads,
            "layer_types": ["linear_attention" if each else "full_attention" for each in recurrent],
        }
    )


def _gpt_oss(file: _File) -> Fields:
    fields = file.decoder() | file.experts("num_local_experts", "intermediate_size")
    if fields["rope_parameters"]["rope_type"] == "yarn":
        fields["rope_parameters"]["truncate"] = bool(fields["rope_parameters"].get("truncate", False))
    layer_types = [_WINDOWS[each] for each in file.windows(2)]
    return fields | file.fields(sliding_window="attention.sliding_window") | {"layer_types": layer_types}


def _llama4(file: _File) -> Fields:
    fields, keys = file.decoder(), file.keys
    keys.expect("attention.sliding_window", 8192, "only chunks of 8192 are known")
    fields |= {"intermediate_size_mlp": fields["intermediate_size"]} | file.experts(
        "num_local_experts", "intermediate_size"
    )
    turns = keys.by_layer("attention.rope_pattern", file.layers) or file.windows(4)
    # Maverick is told from Scout by its count of experts.
    known = {"use_qk_norm": fields["num_local_experts"] != 128, "no_rope_layers": list(map(int, turns))}
    return fields | known | file.fields(interleave_moe_layer_step="interleave_moe_layer_step")


def _gemma(file: _File, rope: Fields, period: int) -> Fields:
    keys, window = file.keys, file.keys.number("attention.sliding_window")
    local = {"rope_type": "default", "rope_theta": float(keys.number("rope.freq_base_swa", 1e4))}
    return {
        "rope_parameters": {"full_attention": rope, "sliding_attention": local},
        "sliding_window": window or keys.required("context_length"),
        "layer_types": [_WINDOWS[bool(window and each)] for each in file.windows(period)],
        "final_logit_softcapping": keys.number("final_logit_softcapping") or None,
    }


def _gemma3(file: _File) -> Fields:
    fields = file.decoder()
    # The model of 27B, with its 62 layers, scales its scores otherwise than the rest.
    by_width = file.keys.required("embedding_length") // file.keys.required("attention.head_count")
    scalar = by_width if file.layers == 62 else fields["head_dim"]
    return fields | _gemma(file, fields["rope_parameters"], 6) | {"query_pre_attn_scalar": scalar}


def _gemma4(file: _File) -> Fields:
    keys, size, local_size = file.keys, file.head_size(), file.keys.required("attention.key_length_swa")
    for key in ("attention.value_length_swa", "rope.dimension_count_swa"):
        keys.expect(key, local_size, f"its keys have heads of {local_size}")
    # Its divisors are 1 for the pairs that turn, and so large for the rest that they stand still.
    turning, rope = file.divisors.count(1), file.rope(head_size=size)
    if rope["rope_type"] != "default" or min(file.divisors[turning:], default=1e30) < 1e20 or not turning:
        raise FileError(f"{keys.path} scales positions otherwise than Gemma 4, by rope_freqs.weight of 1 and 1e30")
    fields = _gemma(file, rope | {"rope_type": "proportional", "partial_rotary_factor": 2 * turning / size}, 6)
    file.divisors = []
    groups = list(zip(file.by_layer("attention.head_count_kv"), file.windows(6), strict=False))
    whole, widths = file.windows(6).index(False), file.by_layer("feed_forward_length")
    if keys.number("expert_count"):
        fields |= file.experts("num_experts", used="top_k_experts") | {"enable_moe_block": True}
    return (
        fields
        | file.fields(rms_norm_eps="attention.layer_norm_rms_epsilon")
        | {
            "head_dim": local_size,
            "global_head_dim": size,
            "num_key_value_heads": file.one_of(
                "attention.head_count_kv", [count for count, is_local in groups if is_local]
            ),
            "num_global_key_value_heads": groups[whole][0],
            "attention_k_eq_v": f"blk.{whole}.attn_v.weight" not in file.tensors,
            "intermediate_size": widths[0],
            "use_double_wide_mlp": widths[-1] != widths[0],
            "num_kv_shared_layers": keys.number("attention.shared_kv_layers", 0),
            "hidden_size_per_layer_input": keys.number("embedding_length_per_layer_input", 0),
            "vocab_size_per_layer_input": len(file.tensors["token_embd.weight"].data),
        }
    )


def _glm4_moe(file: _File) -> Fields:
    return file.decoder(is_partial=True) | file.grouped_experts() | {"use_qk_norm": file.has(".attn_q_norm.weight")}


def _deepseek(file: _File) -> Fields:
    keys, rope = file.keys, file.rope()
    is_v2 = keys.architecture == "deepseek2" and not file.has(".exp_probs_b.bias")
    # Newer files give the sizes of the latent cache under the plain keys.
    sizes = [[keys.number(f"attention.{each}_length{end}") for end in ("_mla", "")] for each in ("key", "value")]
    key_size, value_size = (own or plain or keys.required("attention.key_length") for own, plain in sizes)
    keys.get("attention.head_count_kv")
    multiplier = keys.number("rope.scaling.yarn_log_multiplier")
    if multiplier and rope["rope_type"] == "yarn":
        rope |= dict.fromkeys(("mscale", "mscale_all_dim"), round(multiplier / 0.1, 6))
    fields = file.grouped_experts(_SOFTMAX if is_v2 else _SIGMOID) | file.fields(
        intermediate_size="feed_forward_length",
        rms_norm_eps="attention.layer_norm_rms_epsilon",
        num_key_value_heads="attention.head_count",
        kv_lora_rank="attention.kv_lora_rank",
        qk_rope_head_dim="rope.dimension_count",
    )
    if is_v2:
        keys.expect("expert_weights_norm", False, "transformers' DeepSeek V2 does not normalise its experts' weights")
        fields["model_type"] = "deepseek_v2"
        fields["topk_method"] = "group_limited_greedy" if fields["topk_group"] < fields["n_group"] else "greedy"
    return fields | {
        "q_lora_rank": keys.number("attention.q_lora_rank") or None,
        "qk_nope_head_dim": key_size - fields["qk_rope_head_dim"],
        "v_head_dim": value_size,
        "rope_parameters": rope,
    }


def _deepseek_v32(file: _File) -> Fields:
    keys = {"index_n_heads": "head_count", "index_head_dim": "key_length", "index_topk": "top_k"}
    return _deepseek(file) | file.fields(**{field: f"attention.indexer.{key}" for field, key in keys.items()})


def _glm_dsa(file: _File) -> Fields:
    """A layer with no indexer of its own takes the keys that the layer before has chosen."""
    # Without the key, llama.cpp tells GLM-5.2 by its context, and assumes that model's pattern.
    is_sharing = file.keys.required("context_length") >= 2**20
    usual = [not is_sharing or at < 2 or at % 4 == 2 for at in range(file.layers)]
    has_own = file.keys.by_layer("attention.indexer.types", file.layers) or usual
    return _deepseek_v32(file) | {"indexer_types": ["full" if each else "shared" for each in has_own]}


def _nemotron_h(file: _File) -> Fields:
    keys, has_experts = file.keys, bool(file.keys.number("expert_count"))
    groups, widths = file.by_layer("attention.head_count_kv"), file.by_layer("feed_forward_length")
    kinds = [
        "full_attention" if count else ("moe" if has_experts else "mlp") if width else "linear_attention"
        for count, width in zip(groups, widths, strict=True)
    ]
    # It has no rotary positions.
    for key in ("rope.dimension_count", "rope.freq_base"):
        keys.get(key)
    fields = file.fields(
        conv_kernel="ssm.conv_kernel",
        ssm_state_size="ssm.state_size",
        n_groups="ssm.group_count",
        mamba_num_heads="ssm.time_step_rank",
    )
    if has_experts:
        fields |= file.grouped_experts() | {"moe_latent_size": keys.number("moe_latent_size") or None}
        fields |= file.fields(moe_shared_expert_intermediate_size="expert_shared_feed_forward_length")
    epsilons = [keys.number(f"attention.layer_norm{kind}_epsilon") for kind in ("_rms", "")]
    return fields | {
        "layers_block_type": kinds,
        "layer_norm_epsilon": epsilons[0] or keys.required("attention.layer_norm_epsilon"),
        "head_dim": file.head_size(),
        "num_key_value_heads": max(groups),
        "intermediate_size": max(widths),
        "mamba_head_dim": keys.required("ssm.inner_size") // fields["mamba_num_heads"],
        "use_conv_bias": file.has(".ssm_conv1d.bias"),
    }


_ARCHITECTURES: dict[str, tuple[str, Callable[[_File], Fields]]] = {
    "llama": ("llama", _llama),
    "mistral": ("llama", _llama),
    "llama4": ("llama4_text", _llama4),
    "qwen2": ("qwen2", _File.decoder),
    "qwen3": ("qwen3", _File.decoder),
    "qwen3moe": ("qwen3_moe", _qwen3_moe),
    "qwen35": ("qwen3_5_text", _qwen3_5),
    "qwen35moe": ("qwen3_5_moe_text", _qwen3_5),
    "gpt-oss": ("gpt_oss", _gpt_oss),
    "deepseek2": ("deepseek_v3", _deepseek),
    "deepseek32": ("deepseek_v32", _deepseek_v32),
    "glm-dsa": ("glm_moe_dsa", _glm_dsa),
    "glm4": ("glm4", lambda file: file.decoder(is_partial=True)),
    "glm4moe": ("glm4_moe", _glm4_moe),
    "gemma3": ("gemma3_text", _gemma3),
    "gemma4": ("gemma4_text", _gemma4),
    "nemotron_h": ("nemotron_h", _nemotron_h),
    "nemotron_h_moe": ("nemotron_h", _nemotron_h),
}


class Description(NamedTuple):
    config: Any
    fields: list[str]
    """The fields of the configuration that the file has set."""
    divisors: list[float]
    """The divisors of the rotary frequencies, for which a configuration has no place."""


def describe(keys: Keys, tensors: Mapping[str, GgufTensor]) -> Description:
    if keys.architecture not in _ARCHITECTURES:
        raise FileError(f"{keys.path} has the architecture {keys.architecture}; known are {', '.join(_ARCHITECTURES)}")
    if "token_embd.weight" not in tensors:
        raise FileError(f"{keys.path} has no tensor token_embd.weight; is it a whole model?")
    (kind, read), file = _ARCHITECTURES[keys.architecture], _File(keys, tensors)
    tokens = len(tensors["token_embd.weight"].data)
    keys.expect("vocab_size", tokens, f"its embedding has {tokens} rows")
    fields = file.fields(
        hidden_size="embedding_length",
        num_attention_heads="attention.head_count",
        max_position_embeddings="context_length",
    )
    fields |= {
        "num_hidden_layers": file.layers,
        "vocab_size": tokens,
        "tie_word_embeddings": "output.weight" not in tensors,
    }
    fields |= dict.fromkeys(("bos_token_id", "eos_token_id", "pad_token_id")) | read(file)
    kind = fields.pop("model_type", kind)
    keys.refuse_unread(kind)
    try:
        return Description(AutoConfig.for_model(kind, **fields), list(fields), file.divisors)
    except (ValueError, KeyError, StrictDataclassError) as error:
        raise FileError(f"the keys of {keys.path} make no {kind} model: {error}") from None
