"""Attention's options, masks and types, against the eager attention of transformers."""

import copy

import pytest
import torch
from transformers.models.llama.modeling_llama import LlamaAttention

import wavesmith as ws
import wavesmith.torch as wt
from tests.torch.toolkit import IDS, error, rounded, tiny, unchanged


def pair(*family, dtype=torch.float32, prepare=lambda layer: None, **changes):
    """A swapped model of one layer, and the same in plain float32."""
    reference = rounded(tiny(*family, num_hidden_layers=1, **changes))
    prepare(reference.model.layers[0])
    reference.set_attn_implementation("eager")
    return wt.swap(copy.deepcopy(reference), "q8_0").to(dtype), reference


@pytest.mark.parametrize("bias", [100, 1e5])
def test_float32_is_not_rounded(bias):
    def prepare(layer):
        attention = layer.self_attn
        for linear in (attention.q_proj, attention.k_proj) if bias == 100 else (attention.v_proj,):
            linear.bias += bias

    model, reference = pair("qwen2", prepare=prepare)
    assert error(model(IDS).logits, reference(IDS).logits) < 1e-3


def test_bfloat16_keeps_its_range_on_the_emulator():
    def prepare(layer):
        layer.input_layernorm.weight *= 2**20
        layer.self_attn.q_proj.weight /= 2**10
        layer.self_attn.k_proj.weight *= 0
        layer.post_attention_layernorm.weight *= 2**10

    model, reference = pair(dtype=torch.bfloat16, prepare=prepare)
    with wt.emulate("gfx1201"):
        found = model(IDS[:1, :1]).logits
    assert error(found, reference(IDS[:1, :1]).logits) < 3e-2


def additive(seen):
    return torch.zeros(seen.shape).masked_fill(~seen, torch.finfo(torch.float32).min)


SEEN = torch.eye(5, dtype=torch.bool) | (torch.rand(2, 1, 5, 5, generator=torch.Generator().manual_seed(0)) < 0.5)
CALLS = {
    "a mask of floats": {"attention_mask": additive(SEEN)},
    "a mask for each head": {"attention_mask": additive(SEEN) + torch.arange(20.0).view(4, 1, 5).sin()},
    "a hole in the padding": {"attention_mask": torch.tensor([[1, 1, 0, 1, 1], [1, 0, 1, 1, 1]])},
    "a short padding mask": {"attention_mask": torch.ones(2, 3, dtype=torch.int64)},
    "packed sequences": {"position_ids": torch.tensor([[0, 1, 2, 0, 1]]), "use_cache": False},
    "not causal": {"is_causal": False},
}


@pytest.mark.parametrize(("dtype", "bound"), [(torch.float32, 1e-5), (torch.float16, 5e-3)])
@pytest.mark.parametrize("call", CALLS)
def test_masks(call, dtype, bound):
    model, reference = pair(dtype=dtype)
    assert error(model(IDS, **CALLS[call]).logits, reference(IDS, **CALLS[call]).logits) < bound


def test_a_mask_of_booleans():
    model, reference = pair(dtype=torch.float16)
    assert error(model(IDS, attention_mask=SEEN).logits, reference(IDS, attention_mask=additive(SEEN)).logits) < 5e-3


@pytest.mark.parametrize("size", [12, 584])
def test_head_sizes_that_the_kernel_lacks(size):
    model, reference = pair(dtype=torch.float16, head_dim=size, num_attention_heads=8, num_key_value_heads=1)
    assert error(model(IDS).logits, reference(IDS).logits) < 5e-3


@pytest.mark.parametrize("dtype", [torch.float32, torch.float16])
def test_output_attentions(dtype):
    model, reference = pair(dtype=dtype)
    (found,), (expected,) = (each(IDS, output_attentions=True).attentions for each in (model, reference))
    assert error(found, expected) < 5e-3


@pytest.mark.parametrize("option", ["position_bias", "block_indices", "cu_seq_lens_q", "something_new"])
def test_an_unknown_option_is_refused(option):
    model, _ = pair()
    with pytest.raises(ws.ArgumentError, match=f"does not take `{option}`"):
        model(IDS, **{option: torch.zeros(4)})


class ReadsTheMask(LlamaAttention):
    def forward(self, hidden_states, attention_mask, **options):
        return super().forward(hidden_states, attention_mask=attention_mask.clamp(min=-1), **options)


def test_a_users_attention_keeps_the_masks_of_transformers():
    model = tiny(num_hidden_layers=1)
    model.set_attn_implementation("eager")
    model.model.layers[0].self_attn.__class__ = ReadsTheMask
    expected = rounded(model)(IDS).logits
    with unchanged(model), pytest.raises(ws.ArgumentError, match="self_attn runs code that is not transformers'"):
        wt.swap(model, "q8_0", attention=True)
    assert error(wt.swap(model, "q8_0")(IDS).logits, expected) < 1e-5
