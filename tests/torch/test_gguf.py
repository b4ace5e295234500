import math

import gguf
import pytest
import torch
from safetensors.torch import load_file
from transformers import AutoConfig, AutoModelForCausalLM

import wavesmith as ws
import wavesmith.torch as wt
from tests.torch.toolkit import IDS, error, rounded, skeleton, tiny, unchanged

Q8_0 = gguf.GGMLQuantizationType.Q8_0


def write(path, model, keys=(), architecture=None, **more):
    """As llama.cpp's converter would, which interleaves the two halves of each head of Llama's queries and keys."""
    config, half = model.config, model.config.head_dim // 2
    own = config.model_type.replace("mistral", "llama")
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH[own.upper()], config.num_hidden_layers)
    writer = gguf.GGUFWriter(path, architecture or own)
    for key, value in dict(keys).items():
        writer.add_key_value(key.format(own), value, gguf.GGUFValueType.get_type(value))
    for name, parameter in model.named_parameters():
        values = parameter.numpy()
        if own == "llama" and ("q_proj" in name or "k_proj" in name):
            values = values[
                [row // (2 * half) * 2 * half + row % 2 * half + row // 2 % half for row in range(len(values))]
            ]
        name = names.get_name(name, (".weight", ".bias"))
        if values.ndim == 2:
            writer.add_tensor(name, gguf.quantize(values, Q8_0), raw_dtype=Q8_0)
        else:
            writer.add_tensor(name, values)
    for name, values in more.items():
        writer.add_tensor(name if name.endswith(".scale") else f"{name}.weight", values.numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


@pytest.mark.parametrize(
    ("family", "changes"),
    [("llama", {"attention_bias": True, "tie_word_embeddings": True}), ("qwen2", {}), ("qwen3", {})],
)
def test_a_file_fills_a_model_on_the_meta_device(tmp_path, family, changes):
    source = tiny(family, **changes)
    model = wt.swap(skeleton(family, **changes), gguf=write(tmp_path / "m.gguf", source))
    assert error(model(IDS).logits, rounded(source)(IDS).logits) < 2e-3
    assert (model.lm_head.weight is model.model.embed_tokens.weight) == bool(changes)


@pytest.mark.parametrize("is_configured", [False, True])
def test_the_scaling_of_llama_3_1_is_applied_once(tmp_path, is_configured):
    scaling = {"factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0, "original_max_position_embeddings": 8}
    changes = {"rope_parameters": {"rope_type": "llama3", "rope_theta": 10000.0, **scaling}}
    source = tiny(**changes)
    divisors = tiny().model.rotary_emb.inv_freq / source.model.rotary_emb.inv_freq
    path = write(tmp_path / "m.gguf", source, rope_freqs=divisors)
    model = wt.swap(skeleton(**changes if is_configured else {}), gguf=path)
    assert error(model(IDS).logits, rounded(source)(IDS).logits) < 2e-3


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"num_hidden_layers": 3}, "has no tensor blk.2.attn_q.weight"),
        ({"num_hidden_layers": 1}, "no place for blk.1.attn_q.weight"),
        ({"intermediate_size": 64}, r"blk.0.ffn_gate.weight of .* is \[96, 64\], but .* is \[64, 64\]"),
        ({"family": "qwen2"}, "has no tensor blk.0.attn_q.bias"),
        ({"family": "granite"}, "lacks the key llama.block_count"),
    ],
)
def test_a_file_of_another_model_is_refused(tmp_path, changes, message):
    model = tiny(**changes)
    with unchanged(model), pytest.raises(ws.Error, match=message):
        wt.swap(model, gguf=write(tmp_path / "m.gguf", tiny()))


SHAPE = {
    "{}.block_count": 2,
    "{}.context_length": 8192,
    "{}.embedding_length": 64,
    "{}.feed_forward_length": 96,
    "{}.vocab_size": 80,
    "{}.attention.head_count": 4,
    "{}.attention.head_count_kv": 2,
    "{}.attention.layer_norm_rms_epsilon": 1e-6,
    "{}.rope.freq_base": 1e4,
    "general.name": "tiny",
    "quantize.imatrix.chunks_count": 9,
}
FAR = torch.tensor([[0, 3, 700, 2500, 4600]])
LINEAR = {"{}.rope.scaling.type": "linear", "{}.rope.scaling.factor": 4.0}
YARN = {"{}.rope.scaling.type": "yarn", "{}.rope.scaling.factor": 4.0, "{}.rope.scaling.original_context_length": 2048}
LONG, SHORT = torch.linspace(1, 9, 8), torch.linspace(1, 2, 8)
LLAMA3 = {"factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0, "original_max_position_embeddings": 256}


def rope(kind, **parameters):
    if kind in ("yarn", "longrope"):
        parameters["original_max_position_embeddings"] = 2048
    return {"rope_parameters": {"rope_type": kind, "rope_theta": 1e4, **parameters}, "max_position_embeddings": 8192}


def divisors_of(changes):
    return tiny().model.rotary_emb.inv_freq / tiny(**changes).model.rotary_emb.inv_freq


def far(model):
    return model(IDS[:1], position_ids=FAR, attention_mask=torch.ones(1, 5, dtype=torch.int64)).logits


def read_as_the_example_does(path):
    config = AutoConfig.from_pretrained(path.parent, gguf_file=path.name)
    with torch.device("meta"):
        return AutoModelForCausalLM.from_config(config)


# The family, its true configuration, and the keys and tensors that llama.cpp's converter makes of that.
SETTINGS = {
    "linear": ("llama", rope("linear", factor=4.0), LINEAR, {}),
    "a factor with no type": ("qwen2", rope("linear", factor=2.0), {"{}.rope.scaling.factor": 2.0}, {}),
    "the old key": ("llama", rope("linear", factor=2.0), {"{}.rope.scale_linear": 2.0}, {}),
    "none": ("llama", {}, LINEAR | {"{}.rope.scaling.type": "none"}, {}),
    "yarn": ("qwen2", rope("yarn", factor=4.0), YARN, {}),
    "yarn's options": (
        "llama",
        rope("yarn", factor=4.0, beta_fast=8.0, beta_slow=2.0, attention_factor=1.5 * (1 + 0.1 * math.log(4))),
        YARN
        | {
            "{}.rope.scaling.yarn_beta_fast": 8.0,
            "{}.rope.scaling.yarn_beta_slow": 2.0,
            "{}.rope.scaling.attn_factor": 1.5,
        },
        {},
    ),
    "longrope": (
        "llama",
        rope("longrope", long_factor=LONG.tolist(), short_factor=SHORT.tolist(), factor=4.0, attention_factor=1.25),
        {"{}.rope.scaling.original_context_length": 2048, "{}.rope.scaling.attn_factor": 1.25},
        {"rope_factors_long": LONG, "rope_factors_short": SHORT},
    ),
    "llama3": ("llama", rope("llama3", **LLAMA3), {}, {"rope_freqs": divisors_of(rope("llama3", **LLAMA3))}),
    "key_length": ("qwen3", {"head_dim": 64}, {"{}.attention.key_length": 64, "{}.attention.value_length": 64}, {}),
    "a head size and yarn": ("qwen3", {"head_dim": 32} | rope("yarn", factor=4.0), YARN, {}),
    "biases": ("llama", {"attention_bias": True, "mlp_bias": True}, {}, {}),
}


@pytest.mark.parametrize("case", SETTINGS)
def test_settings_that_transformers_does_not_read_are_applied_and_saved(tmp_path, case):
    family, changes, keys, tensors = SETTINGS[case]
    source = tiny(family, **changes)
    path, expected = write(tmp_path / "m.gguf", source, SHAPE | keys, **tensors), far(rounded(source))
    model = wt.swap(read_as_the_example_does(path), gguf=path)
    model.save_pretrained(tmp_path / "saved")
    for each in (
        model,
        wt.swap(skeleton(family, **changes), gguf=path),
        wt.swap(read_as_the_example_does(path), state=load_file(tmp_path / "saved/model.safetensors")),
        AutoModelForCausalLM.from_pretrained(tmp_path / "saved"),
    ):
        assert error(far(each), expected) < 1e-3


@pytest.mark.parametrize(("stated", "own", "window"), [(3, None, 3), (3, 4096, 3), (0, 3, None), (None, 3, 3)])
def test_the_window_of_mistral(tmp_path, stated, own, window):
    source, keys = tiny("mistral", sliding_window=window), {"{}.attention.sliding_window": stated}
    path = write(tmp_path / "m.gguf", source, SHAPE | ({} if stated is None else keys))
    assert error(far(wt.swap(skeleton("mistral", sliding_window=own), gguf=path)), far(rounded(source))) < 1e-5


@pytest.mark.parametrize("is_tied", [False, True])
def test_the_file_decides_whether_the_output_is_tied(tmp_path, is_tied):
    source = tiny(tie_word_embeddings=is_tied)
    model = wt.swap(skeleton(tie_word_embeddings=not is_tied), gguf=write(tmp_path / "m.gguf", source))
    model.save_pretrained(tmp_path)
    assert error(far(AutoModelForCausalLM.from_pretrained(tmp_path)), far(rounded(source))) < 1e-5


@pytest.mark.parametrize(
    ("keys", "more", "changes", "message"),
    [
        ({"{}.rope.freq_base": 1e6}, {}, {}, "rope.freq_base = 1000000, but the configuration's rope_theta is 10000"),
        ({"{}.attention.layer_norm_rms_epsilon": 1e-5}, {}, {}, "rms_norm_eps is 1e-06"),
        ({"{}.attention.head_count": 2}, {}, {}, "num_attention_heads is 4"),
        ({"{}.attention.head_count_kv": [2, 1]}, {}, {}, r"head_count_kv = \[2, 1\]"),
        ({"{}.attention.value_length": 32}, {}, {}, "heads of 16"),
        ({"{}.rope.dimension_count": 8}, {}, {}, "heads of 16"),
        ({"{}.attention.sliding_window": 3}, {}, {}, "the configuration has no window"),
        ({"{}.attention.causal": False}, {}, {}, "can only follow True"),
        ({"{}.attention.scale": 0.1}, {}, {}, "attention.scale = 0.1"),
        ({"{}.final_logit_softcapping": 30.0}, {}, {}, "the key llama.final_logit_softcapping"),
        ({"prism.hadamard.version": 1}, {}, {}, "the key prism.hadamard.version"),
        ({"general.type": "adapter"}, {}, {}, "is no model"),
        ({"{}.rope.scaling.type": "spiral"}, {}, {}, "the known types are"),
        ({"{}.rope.scaling.type": "longrope"}, {}, {}, "lacks its long or its short factors"),
        ({"{}.rope.scaling.factor": math.nan}, {}, {}, "must be one number"),
        (LINEAR | {"{}.rope.scaling.attn_factor": 2.0}, {}, {}, "only with yarn and longrope"),
        (LINEAR | {"{}.rope.scaling.yarn_beta_fast": 2.0}, {}, {}, "the key llama.rope.scaling.yarn_beta_fast"),
        (YARN | {"{}.rope.scaling.yarn_attn_factor": 0.9}, {}, {}, "can be read in two ways"),
        (LINEAR, {}, rope("linear", factor=2.0), "scales positions by .*4.0.* but the configuration has .*2.0"),
        (LINEAR, {}, rope("dynamic", factor=4.0), "scales positions by"),
        ({}, {"rope_freqs": LONG}, rope("llama3", **LLAMA3), "a divisor for each frequency"),
        ({}, {"rope_freqs": LONG[:4]}, {}, "4 divisors for the model's 8"),
        ({}, {"rope_freqs": LONG * 0}, {}, "positive numbers"),
        ({}, {}, {"hidden_act": "gelu"}, "hidden_act = 'silu'"),
        ({}, {"architecture": "granite"}, {}, "the architecture granite, not llama"),
        ({}, {"blk.0.attn_q.scale": LONG[-1:]}, {}, "no place for blk.0.attn_q.scale"),
        (LINEAR, {"blk.0.attn_sinks": LONG}, {"head_dim": 32}, "no place for blk.0.attn_sinks"),
    ],
)
def test_a_key_or_tensor_that_cannot_be_followed_is_refused(tmp_path, keys, more, changes, message):
    path, model = write(tmp_path / "m.gguf", tiny(), SHAPE | keys, **more), tiny(**changes)
    with unchanged(model), pytest.raises(ws.FileError, match=message):
        wt.swap(model, gguf=path)


def test_a_state_does_not_load_into_a_model_with_another_scaling(tmp_path):
    def loaded(factor):
        path = write(tmp_path / f"{factor}.gguf", tiny(), LINEAR | {"{}.rope.scaling.factor": factor})
        return wt.swap(skeleton(), gguf=path)

    state = loaded(4.0).state_dict()
    loaded(4.0).load_state_dict(state)
    with pytest.raises(ws.ArgumentError, match="other settings from its GGUF file"):
        loaded(2.0).load_state_dict(state)
    with pytest.raises(ws.FileError, match="the state scales positions by"):
        wt.swap(skeleton(**rope("linear", factor=2.0)), state=state)
