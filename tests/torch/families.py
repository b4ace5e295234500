"""A tiny model of any family of transformers, with all of its kinds of layers."""

import copy
import dataclasses

import torch
import transformers
from transformers.models.auto.modeling_auto import MODEL_FOR_CAUSAL_LM_MAPPING_NAMES as FAMILIES

from tests.torch.toolkit import TINY, error, stacks_of, through_gguf

# The families share their sizes, and so their kernels. Windows and top-k counts are below the prompt's length.
SIZES = {
    1: "n_group topk_group mamba_n_groups n_groups first_k_dense_replace num_dense_layers n_shared_experts depth",
    2: """num_hidden_layers n_layer n_layers num_layers decoder_layers encoder_layers num_encoder_layers num_blocks
        num_decoder_layers num_key_value_heads swa_num_key_value_heads linear_num_key_heads num_experts_per_tok moe_topk
        moe_k index_block_size index_topk_blocks zero_expert_num o_groups full_attention_interval conf_num_hidden_layers
        sliding_window_pattern global_attn_every_n_layers no_rope_layer_interval""",
    4: """num_attention_heads n_head n_heads num_heads attention_heads decoder_attention_heads encoder_attention_heads
        num_encoder_attention_heads num_decoder_attention_heads swa_num_attention_heads linear_num_value_heads
        linear_num_heads num_experts n_routed_experts num_local_experts moe_num_experts index_topk sliding_window
        sliding_window_size attention_window_size attention_chunk_size local_attention window_size keep_window_size
        chunk_size mamba_chunk_size mm_tokens_per_image""",
    8: "mamba_n_heads mamba_num_heads qk_rope_head_dim qk_nope_head_dim rotary_dim",
    16: """head_dim v_head_dim swa_head_dim global_head_dim dim_head kv_channels attention_head_size linear_head_dim
        linear_key_head_dim linear_value_head_dim mamba_d_state state_size ssm_state_size mamba_head_dim patch_size
        index_n_heads query_pre_attn_scalar""",
    32: """kv_lora_rank q_lora_rank o_lora_rank index_head_dim hidden_size_per_layer_input laurel_rank hc_lowrank
        adapter_rank router_hidden_size image_size block_multiple_of gated_norm_rank""",
    64: """hidden_size d_model n_embd emb_dim embedding_size input_embedding_size output_embedding_size
        moe_intermediate_size decoder_ffn_dim encoder_ffn_dim ffn_dim ffn_hidden_size shared_expert_intermediate_size
        shared_intermediate_size intermediate_size_mlp dense_intermediate_size expert_ffn_hidden_size dim_ff dff d_inner
        moe_shared_expert_intermediate_size feed_forward_size mlp_dim out_hidden_size hidden_size_global prompt_mid_dim
        max_position_embeddings n_positions n_ctx max_seq_len pronunciation_embed_dim shape_embed_dim output_channels
        backbone_hidden_size mm_embed_dim output_proj_dims nemo_conv_channels ext_pw_out_channel
        depthwise_separable_out_channel intermediate_size""",
    80: "vocab_size vocab_size_per_layer_input pronunciation_vocab_size shape_vocab_size encoder_hash_byte_group_vocab",
}
COMMON = {name: size for size, names in SIZES.items() for name in names.split()}
COMMON |= {"pad_token_id": 0, "bos_token_id": 1, "eos_token_id": 1, "decoder_start_token_id": 1, "is_decoder": True}

WINDOWS = {"layer_types": ["sliding_attention", "full_attention"]}
HYBRID = {"layer_types": ["linear_attention", "full_attention"]}
LATENT = {"num_key_value_heads": 4, "head_dim": 8}
QWEN4 = {"ngram_vocab_size_base": 64, "split_ngram_parts": 2, "make_ngram_vocab_size_divisible_by": 2}
QWEN4 |= {
    "indexer_n_heads": 2,
    "indexer_kv_heads": 1,
    "indexer_head_dim": 16,
    "indexer_budget": 4,
    "indexer_compress_ratio": 2,
}
ZAMBA = {"num_hidden_layers": 3, "layers_block_type": ["mamba", "hybrid", "hybrid"]}
PARTICULAR = {
    **dict.fromkeys(["axk1", "axk2", "deepseek_v2", "deepseek_v3", "deepseek_v32", "glm4_moe_lite"], LATENT),
    **dict.fromkeys(["glm_moe_dsa", "longcat_flash", "minicpm3", "youtu"], LATENT),
    **dict.fromkeys(["cohere2", "gemma3_text", "olmo3"], WINDOWS),
    **dict.fromkeys(["granitemoehybrid", "qwen3_5_text", "qwen3_5_moe_text", "qwen3_next"], HYBRID),
    **dict.fromkeys(["qwen3_5", "qwen3_5_moe"], HYBRID),
    "bamba": {"attn_layer_indices": [1]},
    "blt": {"num_hidden_layers": 2, "use_cache": False},
    "cohere_compass_text": {
        "rope_parameters": {"full_attention": {"rope_type": "default", "rope_theta": 1e4, "mrope_section": [2, 2, 4]}}
    },
    "dbrx": {"attn_config": {"rope_theta": 1e4, "kv_n_heads": 2, "clip_qkv": 8.0}},
    "deepseek_v4": {"layer_types": ["heavily_compressed_attention", "compressed_sparse_attention"]},
    "gemma2": {"attn_logit_softcapping": 1.0},
    "gemma3": {"text_config": WINDOWS},
    "gemma3n_text": WINDOWS | {"num_kv_shared_layers": 0},
    "got_ocr2": {"text_config": {name: COMMON[name] for name in TINY}},
    "gpt_neo": {"attention_types": [[["global", "local"], 1]]},
    "inkling_text": {"layer_types": ["hybrid_sliding", "hybrid"]},
    "jamba": {"attn_layer_period": 2, "attn_layer_offset": 1},
    "kimi_linear": HYBRID | LATENT,
    "lfm2_moe": {"layer_types": ["conv", "full_attention"]},
    "mamba2": {"num_heads": 8},
    **{name: {"num_codebooks": 1} for name in ("musicgen", "musicgen_melody")},
    "qwen4_exp": HYBRID | QWEN4,
    "qwen4_exp_text": HYBRID | QWEN4,
    "recurrent_gemma": {"block_types": ["recurrent", "attention"]},
    "reformer": {
        "axial_pos_embds_dim": [32, 32],
        "axial_pos_shape": [8, 8],
        "attn_layers": ["local", "lsh"],
        "hash_seed": 0,
    },
    "xlstm": {"qk_dim_factor": 1.0},
    "xmod": {"default_language": "en_XX"},
    "zamba": ZAMBA,
    "zamba2": ZAMBA,
    "zaya": {"num_experts_per_tok": 1},
}


def settings(kind, particular):
    found = {field.name: COMMON[field.name] for field in dataclasses.fields(kind) if field.name in COMMON}
    found |= copy.deepcopy(particular)
    for name, inner in kind.sub_configs.items():
        if dataclasses.is_dataclass(inner):
            found[name] = settings(inner, particular.get(name, {}))
    return found


def skeleton_of(family, **changes):
    model = getattr(transformers, FAMILIES[family])
    config = model.config_class(**settings(model.config_class, PARTICULAR.get(family, {}) | changes))
    return model._from_config(config, attn_implementation="eager")


def model_of(family, **changes):
    """Its matrices are on q8_0's grid, and no parameter keeps a neutral first value, so that one left out shows."""
    torch.manual_seed(0)
    model = skeleton_of(family, **changes).eval().requires_grad_(False)
    for parameter in model.parameters():
        if parameter.dim() == 2 and parameter.shape[1] % 32 == 0:
            parameter.copy_(through_gguf(torch.randn_like(parameter) * 0.1))
        elif parameter.is_floating_point():
            parameter.add_(torch.randn_like(parameter), alpha=0.1)
    for stack in stacks_of(model):
        stack.copy_(through_gguf(stack))
    return model


# The families whose matmuls, attention, experts and recurrences must all be ours.
TODAYS = """llama llama4_text qwen3 qwen3_moe qwen3_5_text qwen3_5_moe_text gpt_oss deepseek_v3 deepseek_v32 glm4
    glm4_moe gemma3_text gemma4_text nemotron_h""".split()  # noqa: SIM905
WHOLE = torch.tensor([[5, 9, 2, 77, 31, 40, 8]])
PADDED = torch.tensor([[5, 9, 2, 77, 31, 40, 8], [0, 0, 0, 63, 11, 4, 52]])


def decoded(model, ids, steps):
    """The logits of the prompt's last token and of some steps of decoding, whose tokens are fixed."""
    ids = ids.to(model.device)
    found = model.generate(
        ids,
        attention_mask=(ids != 0).long(),
        max_new_tokens=steps + 1,
        do_sample=False,
        output_logits=True,
        return_dict_in_generate=True,
        prefix_allowed_tokens_fn=lambda _, tokens: [len(tokens)],
        forced_eos_token_id=None,
    )
    return torch.stack(found.logits).cpu()


def errors(model, plain, steps=3):
    (found, found_padded), (whole, padded) = (
        [decoded(each, ids, steps) for ids in (WHOLE, PADDED)] for each in (model, plain)
    )
    return {
        "prefill": error(found[0], whole[0]),
        "padded": error(found_padded[0], padded[0]),
        "decode": error(found[1:], whole[1:]),
        "padded decode": error(found_padded[1:], padded[1:]),
    }


def float_share(model, plain):
    """The share of the plain model's matrices that is left as floats."""
    left, whole = (sum(each.numel() for each in owner.parameters() if each.dim() > 1) for owner in (model, plain))
    return left / whole
