"""The layers in examples/layers, against transformers' own modules: a prefill, and then decode from its states."""

from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from transformers.models.deepseek_v3 import modeling_deepseek_v3 as deepseek
from transformers.models.gpt_oss import modeling_gpt_oss as gpt_oss
from transformers.models.llama import modeling_llama as llama
from transformers.models.mamba2 import modeling_mamba2 as mamba2
from transformers.models.qwen3_5 import modeling_qwen3_5 as qwen
from transformers.models.siglip import modeling_siglip as siglip

import wavesmith as ws

LAYERS = Path(__file__).parents[2] / "examples" / "layers"
WIDTH, TOKENS = 64, 37
STEPS = [slice(0, 35), slice(35, 36), slice(36, 37)]
MLP = "post_attention_layernorm mlp.gate_proj mlp.up_proj mlp.down_proj"


def layer_of(name, chip):
    return getattr(ws.load(LAYERS / f"{name}.ws", chip, device="emulator"), name)["f16"]


def randomized(module):
    """No parameter is left at 0 or 1, where a mistake in its use would not show. f16 holds them all."""
    torch.manual_seed(0)
    for each in module.requires_grad_(False).parameters():
        each.copy_((torch.randn_like(each) * (each.shape[-1] ** -0.5 if each.ndim > 1 else 0.7)).half())
    return module.eval()


def weights(module, names):
    """Matrices are f16, and the rest f32."""
    tensors = module.state_dict()
    found = (tensors[name if name in tensors else f"{name}.weight"].numpy() for name in names.split())
    return [each.astype(np.float16) if each.ndim == 2 else each for each in found]


def inputs(width=WIDTH):
    return torch.randn(1, TOKENS, width, generator=torch.Generator().manual_seed(1))


def mask_for(positions, window=TOKENS):
    distance = positions[0, :, None] - torch.arange(int(positions[0, -1]) + 1)
    return torch.where((distance >= 0) & (distance < window), 0.0, -torch.inf)[None, None]


def assert_same_change(ours, theirs, x):
    """The residual is left out, since it would hide an error in the rest."""
    assert np.linalg.norm(ours - theirs.numpy()) < 2e-3 * np.linalg.norm(theirs - x)


@pytest.mark.sweep
def test_llama_3_1():
    """The original context is so short that each of the three bands of the rescaling has some frequencies."""
    rope = {"rope_type": "llama3", "rope_theta": 500.0, "factor": 8.0, "original_max_position_embeddings": 32}
    config = transformers.LlamaConfig(
        hidden_size=WIDTH,
        intermediate_size=WIDTH,
        num_attention_heads=4,
        num_key_value_heads=2,
        rms_norm_eps=1e-5,
        rope_parameters=rope | {"low_freq_factor": 1.0, "high_freq_factor": 4.0},
        attn_implementation="sdpa",
    )
    module, rotary = randomized(llama.LlamaDecoderLayer(config, 0)), llama.LlamaRotaryEmbedding(config)
    own = weights(module, f"input_layernorm {' '.join(f'self_attn.{each}_proj' for each in 'qkvo')} {MLP}")
    layer, caches, cache = (
        layer_of("llama3", "gfx1201"),
        np.zeros((2, 1, 2, 40, 16), np.float16),
        transformers.DynamicCache(),
    )
    for step in STEPS:
        x, positions = inputs()[:, step], torch.arange(TOKENS, dtype=torch.int32)[None, step]
        ours = layer(x.numpy(), positions.numpy(), np.int32([step.stop]), *caches, rotary.inv_freq.numpy(), *own)
        assert_same_change(ours, module(x, position_embeddings=rotary(x, positions), past_key_values=cache), x)


@pytest.mark.sweep
def test_qwen3_5():
    config = transformers.Qwen3_5TextConfig(
        hidden_size=WIDTH,
        intermediate_size=WIDTH,
        num_hidden_layers=1,
        layer_types=["linear_attention"],
        linear_num_key_heads=2,
        linear_num_value_heads=4,
        linear_key_head_dim=24,
        linear_value_head_dim=16,
    )
    module, cache = randomized(qwen.Qwen3_5DecoderLayer(config, 0)), transformers.DynamicCache(config=config)
    names = ["in_proj_qkv", "in_proj_z", "in_proj_b", "in_proj_a", "conv1d", "A_log", "dt_bias", "norm", "out_proj"]
    own = weights(module, f"input_layernorm {' '.join(f'linear_attn.{name}' for name in names)} {MLP}")
    layer, states = (
        layer_of("qwen3_5", "gfx942"),
        (np.zeros((1, 3, 160), np.float32), np.zeros((1, 4, 24, 16), np.float32)),
    )
    for x in (inputs()[:, step] for step in STEPS):
        assert_same_change(layer(x.numpy(), *states, *own), module(x, None, past_key_values=cache), x)
    assert_same_change(states[1], cache.layers[0].recurrent_states[0], 0)


@pytest.mark.sweep
def test_mamba_2():
    config = transformers.Mamba2Config(
        hidden_size=WIDTH,
        expand=1,
        num_heads=4,
        head_dim=16,
        n_groups=2,
        state_size=8,
        num_hidden_layers=1,
        chunk_size=8,
    )
    module, cache = randomized(mamba2.Mamba2Block(config, 0)), transformers.DynamicCache(config=config)
    names = ["in_proj", "conv1d", "conv1d.bias", "A_log", "dt_bias", "D", "norm", "out_proj"]
    own = weights(module, f"norm {' '.join(f'mixer.{name}' for name in names)}")
    layer, states = (
        layer_of("mamba2", "gfx1151"),
        (np.zeros((1, 3, 96), np.float32), np.zeros((1, 4, 8, 16), np.float32)),
    )
    for x in (inputs()[:, step] for step in STEPS):
        assert_same_change(layer(x.numpy(), *states, *own), module(x, cache), x)
    assert_same_change(states[1].swapaxes(2, 3), cache.layers[0].recurrent_states[0], 0)


def test_siglip():
    config = transformers.SiglipVisionConfig(
        hidden_size=128, intermediate_size=128, num_attention_heads=16, attn_implementation="eager"
    )
    module, x = randomized(siglip.SiglipEncoderLayer(config)), inputs(128)

    def biased(names):
        return weights(module, " ".join(f"{name} {name}.bias" for name in names.split()))

    qkv = [np.concatenate(parts) for parts in zip(*(biased(f"self_attn.{each}_proj") for each in "qkv"), strict=True)]
    own = [*biased("layer_norm1"), *qkv, *biased("self_attn.out_proj layer_norm2 mlp.fc1 mlp.fc2")]
    assert_same_change(layer_of("siglip", "gfx950")(x.numpy(), *own), module(x, None), x)


@pytest.mark.sweep
def test_gpt_oss():
    """The sequence outgrows the window, and weights are large enough that the activation's limit is reached."""
    config = transformers.GptOssConfig(
        hidden_size=WIDTH,
        intermediate_size=32,
        num_attention_heads=4,
        num_key_value_heads=2,
        head_dim=8,
        num_local_experts=6,
        attn_implementation="eager",
    )
    module, rotary = randomized(gpt_oss.GptOssDecoderLayer(config, 0)), gpt_oss.GptOssRotaryEmbedding(config)
    (experts := module.mlp.experts).gate_up_proj *= 4
    projections = " ".join(f"self_attn.{each}_proj self_attn.{each}_proj.bias" for each in "qkvo")
    own = weights(
        module, f"input_layernorm {projections} self_attn.sinks post_attention_layernorm mlp.router mlp.router.bias"
    )
    for name in ("gate_up_proj", "down_proj"):
        own += [getattr(experts, name).mT.contiguous().half().numpy(), getattr(experts, f"{name}_bias").numpy()]
    layer, caches = layer_of("gpt_oss", "gfx950"), np.zeros((2, 1, 2, 136, 8), np.float16)
    cache, every = transformers.DynamicCache(), torch.randn(1, 133, WIDTH, generator=torch.Generator().manual_seed(1))
    for step in (slice(0, 131), slice(131, 132), slice(132, 133)):
        x, positions = every[:, step], torch.arange(133, dtype=torch.int32)[None, step]
        scaling = rotary.inv_freq.numpy(), rotary.attention_scaling
        ours = layer(x.numpy(), positions.numpy(), np.int32([step.stop]), *caches, *scaling, *own)
        mask = mask_for(positions, config.sliding_window)
        assert_same_change(ours, module(x, mask, position_embeddings=rotary(x, positions), past_key_values=cache), x)


@pytest.mark.sweep
def test_deepseek_v3():
    yarn = {"rope_type": "yarn", "rope_theta": 1e4, "factor": 40.0, "original_max_position_embeddings": 4096}
    config = transformers.DeepseekV3Config(
        hidden_size=WIDTH,
        moe_intermediate_size=16,
        num_attention_heads=2,
        num_key_value_heads=2,
        q_lora_rank=24,
        kv_lora_rank=32,
        qk_nope_head_dim=16,
        qk_rope_head_dim=8,
        v_head_dim=24,
        n_routed_experts=24,
        first_k_dense_replace=0,
        max_position_embeddings=40 * 4096,
        rope_parameters=yarn | {"mscale": 1.0, "mscale_all_dim": 1.0},
        attn_implementation="eager",
    )
    module, rotary = randomized(deepseek.DeepseekV3DecoderLayer(config, 0)), deepseek.DeepseekV3RotaryEmbedding(config)
    (gate := module.mlp.gate).e_score_correction_bias.normal_(std=0.2)
    names = ["q_a_proj", "q_a_layernorm", "q_b_proj", "kv_a_proj_with_mqa", "kv_a_layernorm", "o_proj", "kv_b_proj"]
    *own, kv_b = weights(module, f"input_layernorm {' '.join(f'self_attn.{name}' for name in names)}")
    k_b, v_b = np.split(kv_b.reshape(2, 40, 32), [16], axis=1)
    own += [k_b.swapaxes(1, 2), v_b, *weights(module, "post_attention_layernorm"), gate.weight.numpy()]
    own += [gate.e_score_correction_bias.numpy(), *(each.half().numpy() for each in module.mlp.experts.parameters())]
    own += weights(module, " ".join(f"mlp.shared_experts.{each}_proj" for each in ("gate", "up", "down")))
    layer, latents, cache = (
        layer_of("deepseek_v3", "gfx942"),
        np.zeros((1, 1, 40, 40), np.float16),
        transformers.DynamicCache(),
    )
    for step in STEPS:
        x, positions = inputs()[:, step], torch.arange(TOKENS, dtype=torch.int32)[None, step]
        ours = layer(x.numpy(), positions.numpy(), np.int32([step.stop]), latents, rotary.inv_freq.numpy(), *own)
        theirs = module(x, mask_for(positions), position_embeddings=rotary(x, positions), past_key_values=cache)
        assert_same_change(ours, theirs, x)
