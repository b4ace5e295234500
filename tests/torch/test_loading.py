"""`from_pretrained` with a WavesmithConfig, on checkpoints of floats and on those that other tools have quantized."""

import json
import struct
import weakref

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModelForCausalLM
from transformers.integrations.mxfp4 import convert_moe_packed_tensors

import wavesmith as ws
import wavesmith.torch as wt
from tests.torch.families import float_share
from tests.torch.toolkit import IDS, error, tiny
from wavesmith.torch import checkpoints, placing

MOE = {"num_experts": 3, "num_experts_per_tok": 2, "moe_intermediate_size": 32, "num_hidden_layers": 1}
OSS = {"num_local_experts": 3, "num_experts_per_tok": 2, "num_hidden_layers": 1}


def load(folder, *format, **options):
    return AutoModelForCausalLM.from_pretrained(folder, quantization_config=wt.WavesmithConfig(*format, **options))


def rewrite(folder, change, **settings):
    state = {key: each.clone() for key, each in load_file(folder / "model.safetensors").items()}
    change(state)
    save_file(state, folder / "model.safetensors", {"format": "pt"})
    config = json.loads((folder / "config.json").read_text()) | ({"quantization_config": settings} if settings else {})
    (folder / "config.json").write_text(json.dumps(config))


@pytest.mark.parametrize(("family", "changes"), [("qwen3_moe", MOE), ("gpt_oss", OSS), ("gemma3_text", {})])
def test_floats_become_what_swap_makes_of_them(tmp_path, family, changes):
    """These have experts that are stored apart, experts that are transposed, and tied weights."""

    def format(name):
        return "q8_0" if "down" in name else "q4_0"

    plain = tiny(family, **changes).bfloat16()
    plain.save_pretrained(tmp_path, max_shard_size="20KB")
    model, expected = load(tmp_path, format, activations="q8_1"), wt.swap(plain, format, activations="q8_1")
    assert repr(model) == repr(expected)
    found, wanted = model.state_dict(), expected.state_dict()
    assert found.keys() == wanted.keys()
    assert all(torch.equal(found[key], wanted[key]) for key in found)
    assert (model.lm_head.weight is model.model.embed_tokens.weight) == (family == "gemma3_text")


def test_only_one_matrix_is_held_as_floats(tmp_path, monkeypatch):
    tiny("qwen3_moe", **MOE).save_pretrained(tmp_path)
    quantize, seen = checkpoints.quantize_matrix, []

    def watched(name, floats, *rest):
        assert floats.dim() == 2
        assert not any(each() is not None for each in seen[:-1])
        seen.append(weakref.ref(floats))
        return quantize(name, floats, *rest)

    monkeypatch.setattr(checkpoints, "quantize_matrix", watched)
    load(tmp_path, "q8_0")
    assert len(seen) == 2 + 4 + 2 * 3


def test_an_importance_matrix_reaches_each_expert(tmp_path):
    plain, importance = tiny("qwen3_moe", **MOE), torch.rand(3, 32) ** 8
    plain.save_pretrained(tmp_path)
    name, path = b"blk.0.ffn_down_exps.weight", tmp_path / "imatrix.dat"
    path.write_bytes(struct.pack(f"<2i{len(name)}s2i", 1, len(name), name, 1, 96) + importance.numpy().tobytes())
    floats = plain.model.layers[0].mlp.experts.down_proj
    expected = torch.from_numpy(ws.quantize(floats, "q4_0", importance=importance))
    assert not torch.equal(expected, wt.Weight.quantize(floats, "q4_0").data)
    for model in (load(tmp_path, "q4_0", imatrix=path), wt.swap(plain, "q4_0", imatrix=path)):
        assert torch.equal(model.model.layers[0].mlp.experts.down_proj.data, expected)


def to_fp8(state, key):
    """One scale for each 16 x 32 weights."""
    tiles = state[key].unflatten(1, (-1, 32)).unflatten(0, (-1, 16))
    scales = tiles.abs().amax((1, 3), keepdim=True) / 448
    codes = (tiles / scales).to(torch.float8_e4m3fn)
    state[key], state[f"{key}_scale_inv"] = codes.flatten(2).flatten(0, 1), scales[:, 0, :, 0].contiguous()
    return (codes.float() * scales).flatten(2).flatten(0, 1)


def to_gptq(state, key):
    """Four bits in groups of 32, whose columns are in a random order but for one expert's."""
    rows, columns = state.pop(key).shape
    codes, groups = (
        torch.randint(16, (columns, rows)),
        (torch.arange if "experts.1." in key else torch.randperm)(columns) // 32,
    )
    scales = (torch.rand(columns // 32, rows) / 30).half()
    words = (codes.view(-1, 8, rows) << torch.arange(0, 32, 4)[:, None]).sum(1).int()
    zeros = torch.full((columns // 32, rows // 8), 0x77777777, dtype=torch.int32)
    parts = {"qweight": words, "qzeros": zeros, "scales": scales, "g_idx": groups.int()}
    state |= {key.replace(".weight", f".{name}"): each for name, each in parts.items()}
    return ((codes - 8) * scales[groups].float()).T.contiguous()


SCHEMES = {
    to_fp8: {"quant_method": "fp8", "activation_scheme": "dynamic", "weight_block_size": [16, 32]},
    to_gptq: {"quant_method": "gptq", "bits": 4, "group_size": 32, "desc_act": True, "sym": True},
}


@pytest.mark.parametrize("pack", SCHEMES)
def test_a_published_mixture_of_experts_is_taken_as_it_is(tmp_path, pack):
    for folder in ("floats", "packed"):
        tiny("qwen3_moe", **MOE).save_pretrained(tmp_path / folder)
    values = {}

    def packed(state):
        values.update({key: pack(state, key) for key in list(state) if key.endswith("_proj.weight")})

    rewrite(tmp_path / "packed", packed, **SCHEMES[pack])
    rewrite(tmp_path / "floats", lambda state: state.update(values))
    plain, model = AutoModelForCausalLM.from_pretrained(tmp_path / "floats"), load(tmp_path / "packed")
    model.save_pretrained(tmp_path / "saved")
    for each in (model, AutoModelForCausalLM.from_pretrained(tmp_path / "saved")):
        assert type(each.lm_head) is torch.nn.Linear
        assert error(each(IDS).logits, plain(IDS).logits) < 1e-5
    assert float_share(load(tmp_path / "packed", "q8_0"), plain) < 0.01


def test_the_experts_of_llama_4_as_its_quantizers_store_them(tmp_path):
    plain = tiny("llama4_text", intermediate_size_mlp=64, **OSS)
    plain.save_pretrained(tmp_path)

    def apart(state):
        for key in [key for key in state if key.endswith("_proj")]:
            owner, _, stack = key.rpartition(".")
            del state[key]
            for at, expert in enumerate(plain.get_parameter(key).mT):
                halves = stack.split("_")[:-1]
                for half, rows in zip(halves, expert.chunk(len(halves)), strict=True):
                    state[name := f"{owner}.{at}.{half}_proj.weight"] = rows.contiguous()
                    rows.copy_(to_fp8(state, name))

    rewrite(tmp_path, apart, **SCHEMES[to_fp8])
    assert error(load(tmp_path)(IDS).logits, plain(IDS).logits) < 1e-5


def test_the_mxfp4_experts_of_gpt_oss(tmp_path):
    plain = tiny("gpt_oss", **OSS)
    plain.save_pretrained(tmp_path)

    def packed(state):
        for key in [key for key in state if key.endswith("_proj")]:
            experts, columns, rows = state.pop(key).shape
            blocks = torch.randint(256, (experts, rows, columns // 32, 16), dtype=torch.uint8)
            scales = torch.randint(120, 124, blocks.shape[:3], dtype=torch.uint8)
            state |= {f"{key}_blocks": blocks, f"{key}_scales": scales}
            plain.get_parameter(key).copy_(convert_moe_packed_tensors(blocks, scales))

    rewrite(tmp_path, packed, quant_method="mxfp4", modules_to_not_convert=["model.layers.*.self_attn", "lm_head"])
    model = load(tmp_path)
    assert isinstance(model.model.layers[0].mlp.experts.down_proj, wt.Weight)
    assert error(model(IDS).logits, plain(IDS).logits) < 1e-5


def test_the_options_may_be_a_dict(tmp_path):
    tiny(num_hidden_layers=1).save_pretrained(tmp_path)
    options = json.loads(wt.WavesmithConfig(["q4_k", "q4_0"]).to_json_string())
    assert AutoModelForCausalLM.from_pretrained(tmp_path, quantization_config=options).lm_head.weight.format == "q4_0"


def test_a_lone_format_falls_back_as_in_llama_cpp(tmp_path, caplog):
    tiny(hidden_size=256, intermediate_size=40, num_hidden_layers=1).save_pretrained(tmp_path)
    layer = load(tmp_path, "q4_k").model.layers[0]
    assert (layer.mlp.up_proj.weight.format, layer.self_attn.o_proj.weight.format) == ("q4_k", "q5_0")
    assert type(layer.mlp.down_proj) is torch.nn.Linear
    assert "1 of 9 matrices fall back on q5_0: model.layers.0.self_attn.o_proj has rows of 64" in caplog.text


def test_a_module_on_another_device_takes_its_inputs_along():
    """The meta device stands for a second GPU."""
    model, cpu, meta = wt.swap(tiny(tie_word_embeddings=True), "q8_0"), torch.device("cpu"), torch.device("meta")
    for places, message in [({"": cpu, "lm_head": meta}, "share their weights"), ({"a": cpu, "b": meta}, "no device")]:
        with pytest.raises(ws.ArgumentError, match=message):
            placing.place(model, places)
    with pytest.raises(ws.ArgumentError, match="cannot be offloaded"):
        placing.planned({"": "meta", "lm_head": "cpu"})
    size = sum(each.nbytes for each in (*model.parameters(), *model.buffers()))
    with pytest.raises(ws.DeviceError, match="choose a smaller format"):
        placing.fitted(model, {cpu: size, meta: 100})
    assert set(placing.fitted(model, {cpu: 2 * size, meta: size}).values()) == {cpu}
    placing.place(model, placing.fitted(model, {cpu: size, meta: size}) | {"model.norm": meta})
    assert model.model.layers[1].mlp.up_proj.weight.device == meta
    assert model.model.layers[0].mlp.up_proj.weight.device == cpu
    assert model.model(IDS).last_hidden_state.is_meta


NORM, DOWN = "model.norm.weight", "model.layers.0.mlp.experts.2.down_proj.weight"


@pytest.mark.parametrize(
    ("change", "format", "message"),
    [
        (lambda state: state.pop(NORM), "q8_0", f"nothing for '{NORM}'"),
        (lambda state: state.pop(DOWN), "q8_0", r"is \[2, 64, 32\], not \[3, 64, 32\]"),
        (lambda state: state.pop(DOWN.replace("down", "up")), "q8_0", "lacks the gate or the up projection"),
        (lambda state: state[DOWN].fill_(torch.nan), "q8_0", r"experts\.2\.down_proj"),
        (lambda state: to_fp8(state, DOWN), "q8_0", "no configuration says in which layout"),
        (len, ["q4_k"], "rows of 64, which are not whole blocks of q4_k"),
        (len, None, "name a format"),
        (len, "q4_kk", "did you mean"),
    ],
)
def test_refusals(tmp_path, change, format, message):
    tiny("qwen3_moe", **MOE).save_pretrained(tmp_path)
    rewrite(tmp_path, change)
    with pytest.raises(ws.Error, match=message):
        load(tmp_path, format)
