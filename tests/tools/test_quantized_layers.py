"""Layers that other tools have quantized: `convert` keeps each whole, and nothing reads one as what it is not."""

import json
import re
from pathlib import Path

import gguf
import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

import wavesmith as ws
from tests import nf12_oracle, oracle
from tests.formats.lossless.toolkit import BF16, weights
from tests.formats.tensors.checkpoints import checkpoint, values_source
from wavesmith.api.checkpoints.bounds import bound_for
from wavesmith.api.checkpoints.files import File
from wavesmith.api.gguf_layout import StoredTensor
from wavesmith.formats.builtins import builtin

RNG = np.random.default_rng(0)
FLOATS, CODES = RNG.standard_normal((32, 64), np.float32), RNG.integers(0, 120, (32, 64), np.uint8)
FP8, WORDS = CODES.view(ml_dtypes.float8_e4m3fn), CODES.astype(np.int32)
LAYERS = {
    "fp8 blocks": {"weight": FP8, "weight_scale_inv": FLOATS},
    "fp8 rows": {"weight": FP8, "weight_scale": FLOATS, "input_scale": FLOATS},
    "fp8 codes in f16": {"weight": FLOATS.astype(np.float16), "weight_scale": FLOATS[0, :1]},
    "gptq": {"qweight": WORDS, "qzeros": WORDS, "scales": FLOATS, "g_idx": WORDS[0]},
    "mx": {"w13_blocks": CODES, "w13_scales": CODES, "w13_bias": FLOATS},
    "nvfp4": {"weight_packed": CODES, "weight_scale": FLOATS, "weight_global_scale": FLOATS[0, :1]},
    "bitsandbytes": {"weight": FLOATS.astype(BF16), "weight.absmax": FLOATS, "weight.nested_absmax": FLOATS},
    "mlx": {"weight": WORDS.view(np.uint32), "scales": FLOATS, "biases": FLOATS},
    "unknown": {"trellis": CODES.astype(np.int16), "su": FLOATS},
}


def stored_bytes(*paths):
    return {name: (each.form, each.bytes().tobytes()) for path in paths for name, each in File(path).tensors.items()}


@pytest.mark.parametrize("layer", LAYERS)
def test_convert_keeps_a_quantized_layer_whole_across_shards(wavesmith, layer):
    (first, codes), *rest = ((f"up.{name}", np.ascontiguousarray(array)) for name, array in LAYERS[layer].items())
    shards = {"one.safetensors": {first: codes, "a.weight": FLOATS}, "two.safetensors": {**dict(rest), "b": FLOATS}}
    Path("m").mkdir()
    for name, tensors in shards.items():
        save_file(tensors, f"m/{name}")
    homes = {tensor: name for name, tensors in shards.items() for tensor in tensors}
    Path("m/model.safetensors.index.json").write_text(json.dumps({"weight_map": homes}))
    assert "part of a quantized layer" in wavesmith("convert m q --to q4_0").out
    for name in shards:
        assert wavesmith(f"convert m/{name} {name} --to q4_0").status == 0
    before = stored_bytes(*Path("m").glob("*.safetensors"))
    for folder in ("q", "."):
        after = stored_bytes(*Path(folder).glob("*.safetensors"))
        assert {name for name in after if after[name] != before.get(name)} == {"a.weight.q4_0_blocks", "b.q4_0_blocks"}


@pytest.mark.parametrize(
    ("format", "values", "complaint"),
    [
        ("nvfp4", FLOATS * 1e-4, "too small"),
        ("nvfp4", FLOATS * 1e-3, "too small"),
        ("nvfp4", np.stack([FLOATS, FLOATS * 1e-4]), "too small"),
        ("nvfp4", np.where(CODES == 0, 1e4, FLOATS), "cannot hold"),
        ("q8_0", FLOATS * 1e-6, "too small"),
        ("q4_0", np.where(np.arange(64) % 32 == 0, 1, 0.062 * np.sign(FLOATS)), None),
        ("q1_0", np.eye(32, 128), "the bound for q1_0 is 0.8"),
        ("nvfp4", FLOATS * 0.02, None),
        ("q8_0", RNG.standard_t(2, (32, 64)), None),
    ],
)
def test_verified_means_within_the_bound(wavesmith, format, values, complaint):
    save_file({"w": values.astype(np.float32)}, "a.safetensors")
    status, out, err = wavesmith(f"convert a.safetensors b.safetensors --to {format}")
    if complaint:
        assert (status, out, Path("b.safetensors").exists(), complaint in err) == (1, "", False, True)
        return
    error, bound = map(float, re.search(r"error is (\S+), in w, within the bound of (\S+) for", out).groups())
    decoded = oracle.decode(load_file("b.safetensors")[f"w.{format}_blocks"], format)
    assert np.linalg.norm(decoded - values) / np.linalg.norm(values) == pytest.approx(error, rel=0.01)
    assert error <= bound


def test_the_manual_states_the_bounds():
    table = (Path(__file__).parents[2] / "docs/run/convert.md").read_text().partition("| Format | `")[2].splitlines()
    names, bounds = re.findall(r"(\w+)`", table[0]), re.findall(r"\d[\d.e-]*", table[2])
    assert len(names) > 5
    assert [bound_for(builtin(name)).limit for name in names] == list(map(float, bounds))


def test_gptqmodel_names_and_configuration_are_restored(wavesmith):
    w, settings = weights(16, 64), {"quant_method": "nf12", "bits": 12}
    Path("m").mkdir()
    parts = {f"mlp.up_proj.nf12_{name}": part for name, part in nf12_oracle.encode(w).items()}
    save_file(parts | {"mlp.up_proj.bias": w[0]}, "m/model.safetensors")
    Path("m/config.json").write_text(json.dumps({"model_type": "llama", "quantization_config": settings}))
    Path("m/quantize_config.json").write_text(json.dumps(settings))
    assert wavesmith("convert m back --to bf16").status == 0
    back = load_file("back/model.safetensors")
    assert (set(back), back["mlp.up_proj.weight"].tobytes()) == (
        {"mlp.up_proj.weight", "mlp.up_proj.bias"},
        w.tobytes(),
    )
    assert {path.name: json.loads(path.read_text()) for path in Path("back").glob("*.json")} == {
        "config.json": {"model_type": "llama"}
    }
    Path("k.ws").write_text(values_source("nf12"))
    for name in ("mlp.up_proj", "mlp.up_proj.weight"):
        assert ws.read_safetensors("m")[name].format == "nf12"
        assert wavesmith(f"run k.ws --device reference w=m/model.safetensors:{name}").status == 0


GPTQ = {"quant_method": "gptq", "bits": 4, "group_size": 128, "desc_act": False, "sym": False}
AWQ = {"quant_method": "awq", "bits": 4, "group_size": 128, "version": "GEMM", "zero_point": True}


@pytest.mark.parametrize(
    ("format", "settings", "qzeros", "complaint"),
    [
        ("gptq_int4", GPTQ, None, None),
        ("gptq_v2_int4", GPTQ | {"checkpoint_format": "gptq_v2"}, None, None),
        ("awq_int4", AWQ, None, None),
        ("gptq_int4", GPTQ | {"quant_method": "auto-round", "packing_format": "auto_round:auto_gptq"}, None, None),
        ("gptq_int4", GPTQ | {"bits": 8, "dynamic": {r"+:.*\.up": {"bits": 4}}}, None, None),
        ("gptq_int4", GPTQ | {"sym": True}, 0x77777777, None),
        ("gptq_int4", GPTQ | {"checkpoint_format": "gptq_v2"}, None, "declare it as gptq_v2_int4"),
        ("gptq_int4", GPTQ | {"format": "gptq_v2"}, None, "declare it as gptq_v2_int4"),
        ("gptq_v2_int4", GPTQ, None, "declare it as gptq_int4"),
        ("gptq_int4", GPTQ | {"checkpoint_format": "marlin"}, None, '"marlin"'),
        ("gptq_int4", GPTQ | {"is_marlin_format": True}, None, "Marlin"),
        ("gptq_int4", AWQ, None, "declare it as awq_int4"),
        ("gptq_int4", GPTQ | {"bits": 8}, None, "bits: 8"),
        ("gptq_int4", GPTQ | {"group_size": 64.0}, None, "group_size: 64"),
        ("gptq_int4", GPTQ | {"group_size": -1}, None, "group_size: -1"),
        ("gptq_int4", GPTQ | {"desc_act": True}, None, "act-order"),
        ("gptq_int4", GPTQ | {"sym": True}, 0x88888888, "one off"),
        ("gptq_int4", GPTQ, 0xFFFFFF66, "AutoGPTQ"),
        ("awq_int4", AWQ | {"version": "gemv"}, None, '"gemv"'),
        ("awq_int4", {"w_bit": 4, "q_group_size": 64}, None, "q_group_size: 64"),
    ],
)
def test_a_reading_must_agree_with_the_configuration(wavesmith, format, settings, qzeros, complaint):
    w = checkpoint(format, 16, 256)
    if qzeros:
        w["qzeros"].view(np.uint32)[...] = qzeros
    save_file({f"mlp.up.{name}": array for name, array in w.items()}, "m.safetensors")
    Path("k.ws").write_text(values_source(format))
    for name, fields in (("config.json", {"quantization_config": settings}), ("quantize_config.json", settings)):
        Path(name).write_text("\ufeff" + json.dumps(fields))
        outcome = wavesmith("run k.ws --device reference w=m.safetensors:mlp.up --check")
        assert (outcome.status, (complaint or "") in outcome.err) == (bool(complaint), True)
        if not complaint or complaint.startswith("declare it as gptq"):
            right = complaint.split()[-1] if complaint else format
            values = ws.dequantize(*ws.read_safetensors("m.safetensors")["mlp.up"])
            assert np.array_equal(values, oracle.decode_tensors(w, right))
        else:
            with pytest.raises(ws.Error):
                ws.read_safetensors("m.safetensors")["mlp.up"]
        Path(name).unlink()


def test_a_format_of_ones_own_is_held_to_it_too(wavesmith):
    save_file({f"up.{name}": array for name, array in checkpoint("gptq", 16, 256, group=64).items()}, "m.safetensors")
    declaration = re.search(
        r"format gptq_g64.*?\n}", (Path(__file__).parents[2] / "docs/write/tensors.md").read_text(), re.S
    )
    Path("k.ws").write_text(declaration[0] + "\n" + values_source("gptq_g64"))
    for layout, status in (("gptq", 0), ("gptq_v2", 1)):
        Path("quantize_config.json").write_text(json.dumps(GPTQ | {"group_size": 64, "checkpoint_format": layout}))
        assert wavesmith("run k.ws --device reference w=m.safetensors:up").status == status


def write_gguf(path, tensors):
    writer = gguf.GGUFWriter(path, "llama")
    for name, array in tensors.items():
        writer.add_tensor(name, array, raw_dtype=gguf.GGMLQuantizationType.NVFP4 if array.dtype == np.uint8 else None)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


@pytest.mark.parametrize("scale", ["up.scale", "up.weight.scale"])
@pytest.mark.parametrize("path", ["m.gguf", "m.safetensors"])
def test_a_scale_beside_a_weight_must_be_applied(wavesmith, path, scale):
    """Every weight is 6 * 448, and its scale makes that 1."""
    blocks, factor = np.tile(np.uint8([0x7E] * 4 + [0x77] * 32), (2, 1)), np.float32([1 / 2688])
    if path == "m.gguf":
        write_gguf(path, {"up.weight": blocks, scale: factor})
    else:
        save_file({"up.weight.nvfp4_blocks": blocks, scale: factor}, path)
    np.save("x.npy", np.ones((1, 64), np.float32))
    Path("k.ws").write_text(
        "kernel bare(x: f32[M, K], w: nvfp4[N, K]) -> f32[M, N] { return matmul(x, w) }\n"
        "kernel scaled(x: f32[M, K], w: nvfp4[N, K], s: f32[1]) -> f32[M, N] { return matmul(x, w) * s }"
    )
    line = f"run k.ws --device reference x=x.npy w={path}:up.weight -o y.npy --check --kernel"
    for kernel in ("bare", "scaled"):
        assert f"scale={path}:{scale}" in wavesmith(f"{line} {kernel}").err
    assert wavesmith(f"{line} scaled s=...:{scale}").status == 0
    assert np.load("y.npy") == pytest.approx(64)
    read = ws.read_gguf if path == "m.gguf" else ws.read_safetensors
    with pytest.raises(ws.FileError, match=f"without {scale}"):
        read(path)["up.weight"]
    assert np.array_equal(read(path, unscaled=True)["up.weight"].data, blocks)


def test_a_format_must_read_every_scale_of_its_layer(wavesmith):
    scales = {"up.weight_scale": np.float32([0.5]), "up.weight_scale_2": np.float32([3])}
    save_file({"up.weight": FP8, **scales}, "m.safetensors")
    format = "format fp8 { block 32; weight: e4m3[N, K]; weight_scale: f32; value(i) = weight_scale * weight[i] }"
    Path("k.ws").write_text(format + values_source("fp8"))
    assert "without up.weight_scale_2" in wavesmith("run k.ws --device reference w=m.safetensors:up").err


def test_each_tensor_of_a_fork_is_sized_a_few_times(tmp_path, monkeypatch):
    count, sized, size_in = 200, [], StoredTensor.size_in
    write_gguf(path := tmp_path / "m.gguf", {f"t{n}": np.zeros((1, 36), np.uint8) for n in range(count)})
    shape_and_type = np.uint64([64, 1]).tobytes() + np.uint32(40).tobytes()
    path.write_bytes(
        path.read_bytes().replace(shape_and_type, np.uint64([128, 1]).tobytes() + np.uint32(142).tobytes())
    )
    monkeypatch.setattr(StoredTensor, "size_in", lambda *both: sized.append(both) or size_in(*both))
    assert [tensor.format for tensor in ws.read_gguf(path).values()] == ["pq2_0"] * count
    assert len(sized) < 5 * count
