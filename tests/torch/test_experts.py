"""Stacks of experts, against transformers' own loop over them."""

import copy
import pickle

import pytest
import torch

import wavesmith as ws
import wavesmith.torch as wt
from tests.torch.families import TODAYS, WHOLE, errors, float_share, model_of, skeleton_of
from tests.torch.toolkit import IDS, error, rounded, stacks_of, through_gguf, tiny, unchanged
from wavesmith.torch import library

MOE = {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 64, "num_hidden_layers": 1}


def test_a_stack_holds_each_experts_values():
    values = torch.randn(3, 8, 64)
    stack = wt.Weight.quantize(values, "q8_0")
    assert stack.shape == (3, 8, 64)
    assert torch.equal(stack.dequantize(), through_gguf(values))
    empty = wt.Weight.empty(8, 64, "q8_0", experts=3)
    empty.load_state_dict(stack.state_dict())
    assert torch.equal(empty.unstack()[2].dequantize(), through_gguf(values[2]))
    with pytest.raises(ws.ArgumentError, match="not the stack of experts"):
        wt.Linear(stack)
    values[1, 2, 3] = torch.nan
    with pytest.raises(ws.ArgumentError, match="in expert 1"):
        wt.Weight.quantize(values, "q8_0")


@pytest.mark.parametrize("format", ["q4_0", "gptq_int4", "nf12"])
def test_the_parts_of_a_stack_hold_the_same_values(format):
    stack = wt.Weight.quantize((torch.randn(3, 32, 256) ** 5).bfloat16(), format).half()
    for axis, by in enumerate(["experts", "rows", "columns"]):
        assert torch.equal(torch.cat([each.dequantize() for each in wt.split(stack, by, 2)], axis), stack.dequantize())


@pytest.mark.parametrize("family", TODAYS)
def test_todays_families_call_our_kernels_and_keep_few_floats(family, monkeypatch):
    with torch.device("meta"):
        plain = skeleton_of(family).half()
    model, called = wt.swap(copy.deepcopy(plain), ["q8_0", None]), {}
    assert float_share(model, plain) < 0.1
    monkeypatch.setattr(library._LIBRARY, "recorded", called)
    model(WHOLE.to("meta"))
    of_steps = {"append", "attend_step", "mlp", "norm", "rope"}
    names = {source.name.replace("mixture", "experts") for source in called} - of_steps
    expected = {"embedding", "linear", "attend"} | ({"experts"} if stacks_of(plain) else set())
    mixers = {"qwen3_5": {"convolve", "delta_rule"}, "nemotro": {"convolve", "scan"}}
    latent = {"deepseek_v3": {"absorb", "unabsorb"}, "deepseek_v32": {"absorb", "unabsorb", "choose_keys"}}
    assert names == expected | mixers.get(family[:7], set()) | latent.get(family, set())


def test_sinks_and_biased_experts_on_the_emulator():
    plain = rounded(
        tiny("gpt_oss", num_hidden_layers=1, num_local_experts=4, num_experts_per_tok=2, intermediate_size=64)
    )
    layer = plain.model.layers[0]
    layer.mlp.experts.limit = 0.5
    model = wt.swap(copy.deepcopy(plain).half(), lambda name: "q8_0" if "experts" in name else None)
    with wt.emulate("gfx1201"):
        found = model(IDS[:1, :2]).logits
    assert error(found, plain(IDS[:1, :2]).logits) < 1e-2


@pytest.mark.parametrize("activation", ["gelu_pytorch_tanh", "gelu", "relu2", "tanh"])
def test_any_activation(activation):
    plain = rounded(tiny("qwen3_moe", hidden_act=activation, **MOE))
    assert error(wt.swap(copy.deepcopy(plain), "q8_0")(IDS).logits, plain(IDS).logits) < 1e-5


def test_a_stack_that_no_format_fits_stays_floats_beside_the_other(caplog):
    plain = rounded(tiny("qwen3_moe", **MOE | {"moe_intermediate_size": 32}))
    plain.model.layers[0].mlp.experts.down_proj.data = torch.randn(4, 64, 24) / 8
    plain.model.layers[0].mlp.experts.gate_up_proj.data = through_gguf(torch.randn(4, 48, 64) / 8)
    model = wt.swap(copy.deepcopy(plain), "q8_0")
    assert "fall back on floats: model.layers.0.mlp.experts.down_proj has rows of 24" in caplog.text
    assert isinstance(model.model.layers[0].mlp.experts.gate_up_proj, wt.Weight)
    assert error(model(IDS).logits, plain(IDS).logits) < 1e-5


def test_a_bad_value_in_an_expert_changes_nothing():
    model = tiny("qwen3_moe", **MOE)
    model.model.layers[0].mlp.experts.down_proj[3, 0, 0] = torch.inf
    with unchanged(model), pytest.raises(ws.ArgumentError, match=r"mlp\.experts\.down_proj: in expert 3"):
        wt.swap(model, "q8_0")


def test_router_logits_quantized_activations_and_torch_compile():
    plain = rounded(tiny("qwen3_moe", **MOE))
    model = wt.swap(copy.deepcopy(plain), "q8_0")
    mlp, x = model.model.layers[0].mlp, torch.randn(1, 3, 64)
    expected = plain.model.layers[0].mlp(x)
    assert error(torch.compile(mlp, fullgraph=True, backend="eager")(x), expected) < 1e-5
    (found,), (logits,) = (each(IDS, output_router_logits=True).router_logits for each in (model, plain))
    assert error(found, logits) < 1e-5
    assert 1e-4 < error(wt.swap(plain, "q8_0", activations="q8_1").model.layers[0].mlp(x), expected) < 3e-2


def test_a_mixer_under_torch_compile():
    plain, x = model_of("nemotron_h"), torch.randn(1, 3, 64)
    mixer = wt.swap(copy.deepcopy(plain), ["q8_0", None]).model.layers[0].mixer
    assert error(torch.compile(mixer, fullgraph=True, backend="aot_eager")(x), plain.model.layers[0].mixer(x)) < 1e-5


@pytest.mark.parametrize("family", ["llama4_text", "nemotron_h"])
def test_modules_that_were_given_other_methods_survive_pickle(family):
    plain = model_of(family)
    model = pickle.loads(pickle.dumps(wt.swap(copy.deepcopy(plain), ["q8_0", None])))
    assert max(errors(copy.deepcopy(model), plain, steps=1).values()) < 1e-5
    assert error(plain(WHOLE).logits, model_of(family)(WHOLE).logits) == 0
