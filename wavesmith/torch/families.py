"""What is known about the families of `transformers`, by `model_type`. Support for a family is a row here.

Linears and embeddings need no row. A test runs every causal language model family against these tables.
"""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

IMPLEMENTATION = "wavesmith"
"""The name under which transformers knows our attention and our experts."""


@dataclass(frozen=True)
class Family:
    """A family whose layers are Llama's: they can be fused, cut among processes, and filled from a GGUF file."""

    prefix: str
    """The prefix of the names of its classes."""
    architectures: tuple[str, ...]
    """The values of `general.architecture` in its GGUF files, with llama.cpp's first."""
    has_interleaved_rope: bool = False
    """Whether llama.cpp's converter reorders the rows of its queries and keys."""
    has_window: bool = False
    has_one_window: bool = False
    """Whether `sliding_window` alone sets the window of every layer."""
    biases: Mapping[str, str] = field(default_factory=dict)
    """Tensors that a GGUF file may have, and the field of the configuration that makes room for each."""
    has_experts: bool = False
    """Whether a layer may have Mixtral's mixture of experts, with its softmax router, in place of the MLP."""


_ATTENTION_BIAS = {"blk.0.attn_q.bias": "attention_bias"}
LLAMA_LIKE = {
    "llama": Family("Llama", ("llama",), True, biases=_ATTENTION_BIAS | {"blk.0.ffn_up.bias": "mlp_bias"}),
    "mistral": Family("Mistral", ("llama", "mistral"), True, has_window=True, has_one_window=True),
    "qwen2": Family("Qwen2", ("qwen2",), has_window=True),
    "qwen3": Family("Qwen3", ("qwen3",), has_window=True, biases=_ATTENTION_BIAS),
    "mixtral": Family("Mixtral", ("llama",), True, has_window=True, has_one_window=True, has_experts=True),
    "qwen3_moe": Family("Qwen3Moe", ("qwen3moe",), has_window=True, biases=_ATTENTION_BIAS, has_experts=True),
}

# These pass our attention only options that it takes, and leave the mask to it.
OUR_ATTENTION = frozenset(
    """
    afmoe apertus arcee aria_text axk1 axk2 bamba bert bert-generation bitnet camembert cohere cohere2 cohere2_moe
    cohere_compass_text ctrl cwm data2vec-text dbrx deepseek_v2 deepseek_v3 deepseek_v32 diffllama dots1 electra
    emu3_text_model ernie ernie4_5 ernie4_5_moe exaone4 exaone_moe falcon_h1 flex_olmo fuyu gemma gemma2 gemma3
    gemma3_text gemma3n_text gemma4 gemma4_text gemma4_unified gemma4_unified_text glm glm4 glm4_moe glm4_moe_lite
    glm_moe_dsa got_ocr2 gpt2 gpt_bigcode gpt_neox gpt_oss granite granitemoe granitemoehybrid granitemoeshared helium
    hrm_text hunyuan_v1_dense hunyuan_v1_moe hy_v3 hy_v4 hyperclovax jais2 jetmoe laguna lfm2 lfm2_moe llama
    llama4_text longcat_flash mellum mimo_v2_flash minicpm3 minimax minimax_m2 ministral ministral3 mistral mixtral
    mllama_text_model modernbert-decoder nanochat nemotron nemotron_h olmo olmo2 olmo3 olmo_hybrid olmoe opt persimmon
    phi phi3 phi4_multimodal phimoe qwen2 qwen2_moe qwen3 qwen3_5_moe_text qwen3_5_text qwen3_moe qwen3_next
    recurrent_gemma roberta roberta-prelayernorm roc_bert seed_oss smollm3 solar_open starcoder2 vaultgemma
    xlm-roberta xlm-roberta-xl xmod youtu zaya
    """.split()  # noqa: SIM905
)

# These hand text and images to a language model of their own configuration, which makes the masks.
WRAPPERS = frozenset(["llama4", "mistral3", "qwen3_5", "qwen3_5_moe"])

# These use transformers' interface for attention, but need something that ours lacks.
NEEDS = {
    "compressed keys beside its cache": "deepseek_v4",
    "a sparse choice of blocks of keys": "minimax_m3_vl_text qwen4_exp_text",
    "probabilities that leave out its sinks": "granite_swa granitemoe_swa",
    "a position bias": "inkling_text",
    "a mask that it can compute with": "doge",
    "a causal mask, which it makes only when it is given a padding mask": "moshi",
}

# These have DeepSeek's latent attention, with its `expand_kv` and `kv_b_proj`.
_LATENT = "AXK1 AXK2 DeepseekV2 DeepseekV3 DeepseekV32 Glm4MoeLite GlmMoeDsa HYV4 MiniCPM3 Youtu"
LATENT_ATTENTION = frozenset([*(f"{prefix}Attention" for prefix in _LATENT.split()), "LongcatFlashMLA"])

# These choose keys as DeepSeek V3.2 does. Each has its function for RoPE, and whether that turns the start of a head.
INDEXERS = {
    "AXK2Indexer": ("apply_rotary_pos_emb", True),
    "DeepseekV32Indexer": ("apply_rotary_pos_emb", True),
    "GlmMoeDsaIndexer": ("apply_rotary_pos_emb_interleave", True),
    "HYV4Indexer": ("apply_rotary_pos_emb", False),
}

# These have a `prepare_inputs_for_generation` of their own, which changes nothing after the prompt.
USUAL_STEPS = frozenset(["bamba", "gemma3_text", "gemma4_text", "gemma4_unified_text", "nemotron_h"])

# These call transformers' functions for the gated delta rule or for Mamba-2, and for the convolution before them.
_DELTA_NETS = ["OlmoHybridGatedDeltaNet", "Qwen3NextGatedDeltaNet", "Qwen3_5GatedDeltaNet", "Qwen3_5MoeGatedDeltaNet"]
_MAMBAS = ["BambaMixer", "FalconH1Mixer", "GraniteMoeHybridMambaLayer", "Mamba2Mixer", "NemotronHMamba2Mixer"]
MIXERS = frozenset(_DELTA_NETS + _MAMBAS)

# These multiply their rows by `embed_scale`, and do nothing else.
SCALED_EMBEDDINGS = frozenset(
    f"{prefix}ScaledWordEmbedding"
    for prefix in ("GemmaText", "Gemma2Text", "Gemma3Text", "Gemma4Text", "Gemma4UnifiedText", "VaultGemmaText")
)

# These classes have code that reads these modules' weights, but only in training or by indexing, which a Weight allows.
_HARMLESS_READS = dict.fromkeys(_MAMBAS, ("out_proj",)) | {"Gemma4TextModel": ("embed_tokens",)}

# The experts' activations, by the name of their class, as expressions of the kernel language.
_ACTIVATIONS = {
    "SiLU": "silu({0})",
    "SiLUActivation": "silu({0})",
    "GELUActivation": "gelu({0}, exact = true)",
    "GELUTanh": "gelu({0})",
    "ReLU": "relu({0})",
    "ReLUSquaredActivation": "relu({0}) * relu({0})",
}
# The experts' gates, by the name of their `_apply_gate`. In braces are attributes of the module.
_GATES = {
    "GptOssExperts._apply_gate": (
        "min(gate, {limit}) * sigmoid({alpha} * min(gate, {limit})) * (clamp(up, -{limit}, {limit}) + 1)"
    ),
}

_LIBRARIES = ("torch.", "transformers.", "wavesmith.")


def is_library(code: Any) -> bool:
    """Whether a class or a function is torch's, transformers' or ours, and so not a user's."""
    return str(getattr(code, "__module__", "")).startswith(_LIBRARIES)


def class_name(module: Any) -> str | None:
    """Returns the name by which the tables know a module's class, or None for a user's."""
    return type(module).__name__ if is_library(type(module)) else None


def has_our_attention(module: Any) -> bool:
    """Whether a module of transformers still calls our attention, which `set_attn_implementation` can undo."""
    return bool(module.config._attn_implementation == IMPLEMENTATION)


def read_harmlessly(model: Any) -> set[Any]:
    reads = ((owner, _HARMLESS_READS.get(class_name(owner) or "", ())) for owner in model.modules())
    return {owner.get_submodule(name) for owner, names in reads for name in names}


def activation_of(module: Any) -> str | None:
    """Returns an activation as an expression of `{0}`, or None if the table lacks it or it has a hook."""
    activation = _ACTIVATIONS.get(class_name(module) or "")
    return None if activation is None or module._forward_hooks or module._forward_pre_hooks else activation


def gate_of(experts: Any) -> str | None:
    """Returns what experts compute from `gate` and `up`, as an expression, or None if the tables lack it."""
    method = getattr(type(experts), "_apply_gate", None)
    if "_apply_gate" in vars(experts) or not (method is None or is_library(method)):
        return None
    if method is not None and method.__name__ != "_default_apply_gate":
        gate = _GATES.get(method.__qualname__)
        return gate and gate.format(**vars(experts))
    if (activation := activation_of(experts.act_fn)) is None:
        return None
    return f"{activation.format('gate')} * up" if getattr(experts, "has_gate", True) else activation.format("up")


def obstacle_to_attention(model: Any) -> str | None:
    """Says why a model of transformers must keep its own attention, or returns None."""
    kinds = (config.model_type for config in (model.config, model.config.get_text_config()))
    for kind in (each for each in kinds if each not in WRAPPERS):
        if need := next((need for need, kinds in NEEDS.items() if kind in kinds.split()), None):
            return f"{kind} needs {need}"
        if kind not in OUR_ATTENTION:
            return f"{kind} is not among the families that are known to work with it"
    if model.config.output_attentions:
        return "its configuration asks for output_attentions, which transformers allows only with its own"
    for name, module in model.named_modules():
        # A model's own class may be a user's, as long as one of transformers' makes the masks.
        is_wrapper = not name and module.base_model is not module
        forward = getattr(module.forward, "__func__", module.forward)
        if not is_wrapper and not is_library(forward) and _sees_mask(forward):
            return f"{name or 'the model'} runs code that is not transformers', and may use the mask"
    return None


def _sees_mask(function: Any) -> bool:
    code = getattr(inspect.unwrap(function), "__code__", None)
    return code is None or any("mask" in name for name in code.co_varnames)
