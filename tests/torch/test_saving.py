"""What was saved comes back the same, or is refused. It never comes back as random weights."""

import json
import subprocess
import sys

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoConfig, AutoModel, AutoModelForCausalLM, LlamaForCausalLM

import wavesmith as ws
import wavesmith.torch as wt
from tests.torch.toolkit import IDS, skeleton, tiny, unchanged


def by_state(folder):
    with torch.device("meta"):
        model = AutoModelForCausalLM.from_config(AutoConfig.from_pretrained(folder))
    return wt.swap(model, state=load_file(folder / "model.safetensors"))


@pytest.mark.parametrize("load", [by_state, AutoModelForCausalLM.from_pretrained])
@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("family", ["gemma3_text", "mixtral", "olmo"])
def test_a_model_comes_back_bit_for_bit(tmp_path, family, dtype, load):
    """These have buffers that no state holds, tensors that transformers renames on saving, and no float parameter."""
    tiny(family).save_pretrained(tmp_path / "floats")
    model = wt.swap(AutoModelForCausalLM.from_pretrained(tmp_path / "floats", dtype=dtype), "q4_0")
    model.save_pretrained(tmp_path / "saved")
    loaded = load(tmp_path / "saved")
    assert not any(each.is_meta for each in (*loaded.parameters(), *loaded.buffers()))
    assert torch.equal(loaded(IDS).logits, model(IDS).logits)


@pytest.mark.parametrize("options", [{"activations": "q8_1"}, {"fuse": False, "attention": False}])
def test_from_pretrained_keeps_the_options_and_the_ties_through_shards_and_a_second_save(tmp_path, options):
    model = wt.swap(tiny(tie_word_embeddings=True), "q4_0", **options)
    model.save_pretrained(tmp_path / "first", max_shard_size="10KB")
    LlamaForCausalLM.from_pretrained(tmp_path / "first").save_pretrained(tmp_path / "second")
    loaded = AutoModelForCausalLM.from_pretrained(tmp_path / "second")
    assert loaded.lm_head.weight is loaded.model.embed_tokens.weight
    assert repr(loaded) == repr(model)
    assert torch.equal(loaded(IDS).logits, model(IDS).logits)
    assert loaded.half()(IDS).logits.dtype == torch.float16


def test_the_base_model_of_a_saved_one(tmp_path):
    model = wt.swap(tiny(tie_word_embeddings=True), "q4_0")
    model.save_pretrained(tmp_path)
    assert torch.equal(AutoModel.from_pretrained(tmp_path)(IDS)[0], model.model(IDS)[0])


def test_from_pretrained_in_another_dtype(tmp_path):
    wt.swap(tiny(), "q4_0").save_pretrained(tmp_path)
    assert AutoModelForCausalLM.from_pretrained(tmp_path, dtype=torch.bfloat16)(IDS).logits.dtype == torch.bfloat16


def test_float32_tensors_of_a_16_bit_model_stay_so():
    model = wt.swap(tiny().bfloat16(), "q4_0")
    model.model.norm.weight.data = torch.rand(64)
    loaded = wt.swap(skeleton().bfloat16(), state=model.state_dict())
    assert torch.equal(loaded.model.norm.weight, model.model.norm.weight)


def test_a_value_that_the_models_dtype_cannot_hold_is_refused():
    state = wt.swap(tiny(), "q4_0").state_dict() | {"model.norm.weight": torch.full((64,), 1e5)}
    with pytest.raises(
        ws.ArgumentError, match=r"norm\.weight' of the state has values beyond the range of torch\.float16"
    ):
        wt.swap(skeleton().half(), state=state)


@pytest.mark.parametrize("part", ["model", "model.layers.1"])
def test_a_model_that_was_swapped_in_part(tmp_path, part):
    model = tiny()
    wt.swap(model.get_submodule(part), "q4_0")
    model.save_pretrained(tmp_path)
    assert torch.allclose(AutoModelForCausalLM.from_pretrained(tmp_path)(IDS).logits, model(IDS).logits, atol=1e-5)


def test_floats_that_share_a_configuration_with_a_swapped_model(tmp_path):
    floats = AutoModelForCausalLM.from_config(wt.swap(tiny(), "q4_0").config)
    floats.save_pretrained(tmp_path)
    assert torch.equal(AutoModelForCausalLM.from_pretrained(tmp_path).lm_head.weight, floats.lm_head.weight)


def edit_config(folder, change):
    config = json.loads((folder / "config.json").read_text())
    change(config)
    (folder / "config.json").write_text(json.dumps(config))


def drop_norm(folder):
    state = {key: each.clone() for key, each in load_file(folder / "model.safetensors").items()}
    del state["model.norm.weight"]
    save_file(state, folder / "model.safetensors")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (drop_norm, "nothing for 'model.norm.weight'"),
        (lambda folder: edit_config(folder, lambda config: config.update(vocab_size=81)), r"not \[81, 64\]"),
        (
            lambda folder: edit_config(folder, lambda config: config["quantization_config"].update(format_version=2)),
            "upgrade",
        ),
    ],
)
def test_from_pretrained_refuses_what_does_not_match(tmp_path, damage, message):
    wt.swap(tiny(), "q4_0").save_pretrained(tmp_path)
    damage(tmp_path)
    with pytest.raises(ws.Error, match=message):
        AutoModelForCausalLM.from_pretrained(tmp_path)


@pytest.mark.sweep
def test_from_pretrained_says_what_to_import(tmp_path):
    wt.swap(tiny(), "q4_0").save_pretrained(tmp_path)
    script = "import transformers; transformers.LlamaForCausalLM.from_pretrained('.')"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode
    assert "`import wavesmith.torch` before from_pretrained" in done.stderr.splitlines()[-1]


def test_a_buffer_that_nothing_can_compute_is_refused():
    def build():
        model = torch.nn.Sequential(torch.nn.Linear(32, 4))
        model.register_buffer("table", torch.ones(4), persistent=False)
        return model

    state = wt.swap(build(), "q8_0").state_dict()
    with torch.device("meta"):
        model = build()
    with unchanged(model), pytest.raises(ws.ArgumentError, match="no state holds the buffer 'table'"):
        wt.swap(model, state=state)
