"""Latent attention and DeepSeek V3.2's indexer, against transformers' own."""

import copy

import pytest

import wavesmith.torch as wt
from tests.torch.families import PADDED, WHOLE, errors, model_of
from tests.torch.toolkit import error
from wavesmith.torch import indexer, latent


def swapped(plain, format="q8_0"):
    return wt.swap(copy.deepcopy(plain).half(), lambda name: format if name.endswith("kv_b_proj") else "q8_0")


@pytest.mark.parametrize("family", ["deepseek_v3", "glm_moe_dsa"])
def test_a_step_reads_the_fixed_cache_as_it_lies(family, monkeypatch):
    plain = model_of(family, **{"indexer_types": ["full", "shared"]} if family == "glm_moe_dsa" else {})
    joined, copies = latent.side_by_side, []

    def watched(left, right):
        rows = joined(left, right)
        copies.append(rows.data_ptr() != left.data_ptr())
        return rows

    monkeypatch.setattr(latent, "side_by_side", watched)
    monkeypatch.setattr(indexer, "_MOST_PRODUCTS", 16 * 7 * 4)
    assert max(errors(swapped(plain), plain, steps=2).values()) < 1e-2
    # That is two batches, of two steps through two layers.
    assert copies.count(False) == 8


def test_the_cache_holds_latents_and_a_later_call_goes_on_from_it():
    plain = model_of("deepseek_v32")
    found = []
    for model in (swapped(plain), plain):
        options = {"max_new_tokens": 3, "prefix_allowed_tokens_fn": lambda _, tokens: [len(tokens)]}
        first = model.generate(PADDED, attention_mask=(PADDED != 0).long(), return_dict_in_generate=True, **options)
        found.append(model(first.sequences[:, -1:], (first.sequences != 0).long(), None, first.past_key_values))
    assert error(found[0].logits, found[1].logits) < 1e-2
    assert found[0].past_key_values.layers[0].keys.shape == (2, 1, 10, plain.config.kv_lora_rank)


@pytest.mark.parametrize("format", [None, "fp8_rows16_group32"])
def test_the_decoded_halves_follow_the_weights(format):
    plain = model_of("deepseek_v32", num_hidden_layers=1)
    model = swapped(plain, format)
    model(WHOLE)
    linear = plain.model.layers[0].self_attn.kv_b_proj
    linear.weight.copy_(wt.Weight.quantize(linear.weight.flip(0), format or "q8_0").dequantize())
    for own, new in zip(model.state_dict().values(), swapped(plain, format).state_dict().values(), strict=True):
        own.data.copy_(new)
    assert error(model(WHOLE).logits, plain(WHOLE).logits) < 1e-2
    for each in (model, plain):
        each.model.layers[0].self_attn.kv_b_proj.register_forward_hook(lambda module, given, result: 2 * result)
    assert error(model(WHOLE).logits, plain(WHOLE).logits) < 1e-2
    model.set_attn_implementation("eager")
    assert error(model(WHOLE).logits, plain(WHOLE).logits) < 1e-2
