import copy
import pickle

import pytest
import torch
from safetensors.torch import load_file
from transformers import DynamicCache

import wavesmith as ws
import wavesmith.torch as wt
from tests.torch.toolkit import IDS, error, rounded, skeleton, tiny, unchanged

FAMILIES = {
    "llama": {"attention_bias": True, "tie_word_embeddings": True},
    "mistral": {"sliding_window": 3},
    "qwen2": {},
    "qwen3": {},
    "granite": {"residual_multiplier": 0.5, "attention_multiplier": 0.3},
}


def logits(model, ids, **options):
    options |= {"max_new_tokens": 3, "do_sample": False, "output_logits": True, "return_dict_in_generate": True}
    return torch.stack(model.generate(ids, attention_mask=(ids != 0).long(), **options).logits)


@pytest.mark.parametrize("family", FAMILIES)
def test_families(family):
    model = tiny(family, **FAMILIES[family])
    expected = rounded(model)(IDS, output_hidden_states=True)
    found = wt.swap(model, "q8_0")(IDS, output_hidden_states=True)
    assert error(found.logits, expected.logits) < 2e-3
    assert error(torch.stack(found.hidden_states), torch.stack(expected.hidden_states)) < 2e-3
    assert not any(type(module) in (torch.nn.Linear, torch.nn.Embedding) for module in model.modules())
    assert hasattr(model.model.layers[0].self_attn, "qkv_proj") == (family != "granite")
    assert model.config._attn_implementation == "wavesmith"


@pytest.mark.parametrize("cache", ["dynamic", "static"])
@pytest.mark.parametrize("ids", [IDS[:1], IDS], ids=["whole", "padded"])
def test_generate(cache, ids):
    model = tiny(num_hidden_layers=1)
    expected = logits(rounded(model), ids)
    assert error(logits(wt.swap(model, "q8_0"), ids, cache_implementation=cache), expected) < 2e-3


@pytest.mark.parametrize("options", [{"fuse": False}, {"attention": False}])
def test_options(options):
    model = tiny()
    expected = rounded(model)(IDS).logits
    assert error(wt.swap(model, "q8_0", **options)(IDS).logits, expected) < (2e-3 if "fuse" in options else 1e-5)


def test_a_lossless_format_changes_nothing():
    model = tiny(intermediate_size=64).bfloat16().float()
    expected, state = model(IDS).logits, wt.swap(copy.deepcopy(model), "nf12").state_dict()
    assert error(wt.swap(model, state=state, attention=False)(IDS).logits, expected) < 1e-5


@pytest.mark.sweep
def test_a_decode_step_on_the_emulator_as_one_graph():
    model = tiny(num_hidden_layers=1)
    reference = rounded(model)
    cache = reference(IDS[:1, :-1]).past_key_values
    halves = DynamicCache([(layer.keys.half(), layer.values.half()) for layer in cache.layers])
    expected = reference(IDS[:1, -1:], past_key_values=cache).logits
    step = torch.compile(wt.swap(model.half(), "q8_0"), fullgraph=True, backend="eager")
    with wt.emulate("gfx1201"):
        found = step(IDS[:1, -1:], past_key_values=halves).logits
    assert error(found, expected) < 1e-2
    assert found.argmax() == expected.argmax()


def test_formats_fall_back_or_are_chosen_by_name():
    def choose(name):
        return ["q4_k", None] if name == "lm_head" else "q5_0" if "v_proj" in name else ["q4_k", "q8_0"]

    plain = tiny(intermediate_size=256)
    model = wt.swap(copy.deepcopy(plain), choose, activations="q8_1")
    layer = model.model.layers[0]
    assert [each.weight.format for each in (*layer.self_attn.qkv_proj, layer.mlp.down_proj)] == ["q8_0", "q5_0", "q4_k"]
    assert type(model.lm_head) is torch.nn.Linear
    assert 1e-3 < error(model(IDS).logits, plain(IDS).logits) < 0.15


def mixed(name):
    return "q5_0" if "v_proj" in name else None if "1.mlp.up" in name else "q4_0"


@pytest.mark.parametrize("is_tied", [False, True])
def test_a_saved_model_comes_back_whether_or_not_it_was_fused(tmp_path, is_tied):
    changes = {"tie_word_embeddings": is_tied, "attention_bias": True}
    model = wt.swap(tiny(**changes), mixed)
    expected, state = model(IDS).logits, model.state_dict()
    model.save_pretrained(tmp_path)
    for saved in (load_file(tmp_path / "model.safetensors"), copy.deepcopy(state)):
        loaded = wt.swap(skeleton(**changes), state=saved)
        assert (loaded.lm_head.weight is loaded.model.embed_tokens.weight) == is_tied
        assert torch.equal(loaded(IDS).logits, expected)
    assert torch.equal(pickle.loads(pickle.dumps(model))(IDS).logits, expected)

    unfused, fused = (wt.swap(skeleton(**changes), mixed, fuse=fuse) for fuse in (False, True))
    unfused.load_state_dict(state, assign=True)
    fused.load_state_dict(unfused.state_dict(), assign=True)
    assert error(unfused(IDS).logits, expected) < 1e-3
    assert torch.equal(fused(IDS).logits, expected)


def test_a_state_of_something_else_is_refused():
    state = wt.swap(tiny(), lambda name: "iq4_nl" if "k_proj" in name else "q4_0").state_dict()
    with pytest.raises(ws.ArgumentError, match=r"layers.0.self_attn.k_proj.weight' was saved as iq4_nl"):
        wt.swap(tiny(), "q4_0").load_state_dict(state)
    for changes, message in [
        ({"num_hidden_layers": 1}, "no place for 'model.layers.1"),
        ({"num_hidden_layers": 3}, "nothing for 'model.layers.2"),
        ({"vocab_size": 81}, r"embed_tokens.weight' of the state is \[80, 64\], not \[81, 64\]"),
    ]:
        with pytest.raises(ws.ArgumentError, match=message):
            wt.swap(skeleton(**changes), state=state)
    del state["lm_head.weight._extra_state"]
    with pytest.raises(ws.FileError, match=r"'lm_head\.weight' is damaged"):
        wt.swap(skeleton(), state=state)


def test_a_module_that_reads_its_childrens_weights():
    layer, x = torch.nn.TransformerEncoderLayer(32, 2, 64, batch_first=True).eval(), torch.randn(1, 3, 32)
    with torch.no_grad():
        expected = layer(x)
        assert 0 < error(wt.swap(layer, "q8_0")(x), expected) < 1e-2
    with pytest.raises(ws.ArgumentError, match="linear was given a quantized Weight"):
        torch.nn.functional.linear(x, layer.linear1.weight)


def test_any_module_that_holds_linears():
    model, x = torch.nn.Sequential(torch.nn.Linear(32, 64), torch.nn.GELU(), torch.nn.Linear(64, 3)), torch.randn(2, 32)
    expected = rounded(model)(x)
    assert error(wt.swap(model, "q8_0")(x), expected) < 1e-5
    with pytest.raises(ws.ArgumentError, match="swapped already"):
        wt.swap(model, "q8_0")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "either a format"),
        ({"format": "gptq_int4"}, "no matrix fits the format: model.embed_tokens has rows of 64"),
        ({"format": ["q4_k"]}, "model.embed_tokens has rows of 64, which are not whole blocks of q4_k"),
        ({"format": lambda name: ["q4_k"] if name == "lm_head" else "q8_0"}, "lm_head has rows of 64"),
        ({"format": "q8_0", "activations": "q8_2"}, "unknown format 'q8_2'"),
        ({"format": "q8_0", "activations": "q4_k"}, "not a whole number of q4_k blocks"),
        ({"format": "q8_0", "group": object()}, "init_process_group"),
    ],
)
def test_a_refusal_leaves_the_model_as_it_was(options, message):
    model = tiny()
    with unchanged(model), pytest.raises(ws.ArgumentError, match=message):
        wt.swap(model, **options)


@pytest.mark.parametrize("value", [torch.nan, torch.inf, 1e12])
def test_a_weight_that_the_format_cannot_hold_is_refused_by_its_layer(value):
    model = tiny()
    model.model.layers[1].mlp.up_proj.weight[3, 40] = value
    with unchanged(model), pytest.raises(ws.ArgumentError, match=r"cannot quantize model\.layers\.1\.mlp\.up_proj: "):
        wt.swap(model, "q8_0")


def test_an_interrupt_at_the_last_step_leaves_the_model_as_it_was():
    def interrupt():
        raise KeyboardInterrupt

    model = tiny().train()
    model.eval = interrupt
    with unchanged(model), pytest.raises(KeyboardInterrupt):
        wt.swap(model, "q8_0")
    assert "quantization_config" not in model.config.to_dict()
    assert model.state_dict().keys() == tiny().state_dict().keys()


def test_quantized_embeddings_stay_tied_and_keep_their_size():
    model = wt.swap(tiny(tie_word_embeddings=True), "q8_0")
    table, rows = model.get_input_embeddings(), model.config.vocab_size
    model.tie_weights()
    assert model.lm_head.weight is table.weight
    assert model.resize_token_embeddings() is model.resize_token_embeddings(rows) is table
    for arguments in ((rows + 1,), (None, rows + 1)):
        with pytest.raises(ws.Error, match=f"from {rows} to {rows + 1} tokens; resize them before `swap`"):
            model.resize_token_embeddings(*arguments)


def test_embeddings_that_stay_floats_can_be_resized():
    model = wt.swap(tiny(tie_word_embeddings=True), lambda name: "q8_0" if "layers" in name else None)
    model.resize_token_embeddings(rows := model.config.vocab_size + 3, mean_resizing=False)
    assert model(IDS).logits.shape[-1] == rows
    assert model.lm_head.weight is model.get_input_embeddings().weight
