"""The layers in examples/layers, against transformers' own modules: a prefill, and then decode from its states."""

from pathlib import Path

import numpy as np
import torch
import transformers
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


def assert_same_change(ours, theirs, x):
    """The residual is left out, since it would hide an error in the rest."""
    assert np.linalg.norm(ours - theirs.numpy()) < 2e-3 * np.linalg.norm(theirs - x)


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
