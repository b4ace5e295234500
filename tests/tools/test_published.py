"""Checkpoints that their own libraries wrote. tests/data/README.md says how."""

import json
import shutil
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from safetensors import safe_open

import wavesmith as ws
from tests.formats.tensors.checkpoints import check_matmul, linear_source
from wavesmith.api.checkpoints import files, words

DATA = Path(__file__).parents[1] / "data/published"
FORMATS = {
    "autoawq": "awq_group64",
    "autogptq-2": "gptq_bits2_group64",
    "autogptq-3": "gptq_bits3_sorted1",
    "autogptq-4": "gptq_group_k",
    "autogptq-8": "gptq_bits8_group32",
    "bitsandbytes": "nf4_group32",
    "bitsandbytes-double": "nf4",
    "compressed-fp8": "fp8_rows_n_scale_bf16",
    "compressed-fp8_block": "fp8_rows128_group128_scale_bf16",
    "compressed-fp8_dynamic": "fp8_scale_bf16",
    "compressed-mxfp4": "packed_mxfp4",
    "compressed-mxfp8": "mxfp8",
    "compressed-nvfp4": "packed_nvfp4",
    "compressed-w4a16": "packed_int",
    "compressed-w4a16_asym": "packed_int_zeros1",
    "compressed-w8a16": "packed_int_bits8",
    "compressed-w8a8": "int8_scale_bf16",
    "gpt-oss": "packed_mxfp4_step32",
    "gptqmodel-2-gptq_v2": "gptq_bits2_group32_version2_sorted1",
    "gptqmodel-3-gptq": "gptq_group16_version2",
    "gptqmodel-3-gptq_v2": "gptq_bits3_group64_version2",
    "gptqmodel-4-gptq": "gptq_group16_sorted1",
    "gptqmodel-8-gptq_v2": "gptq_bits8_version2",
    "transformers-fp8": "fp8_rows16_group128",
}
ACTIVATIONS = {
    **dict.fromkeys(["compressed-fp8", "compressed-fp8_dynamic"], "fp8"),
    **dict.fromkeys(["compressed-fp8_block", "transformers-fp8"], "fp8_group128"),
    "compressed-w8a8": "int8",
    "compressed-mxfp8": "fp8_group32",
}
LINEAR = "kernel linear<W>(x: f32[M, K], w: W[N, K]) -> f32[M, N] { return matmul(x, w) }"


def probe(k):
    return np.cos(np.arange(k)[:, None] ** 2 * np.arange(1, 4))


def assert_as_its_library_decodes(name, values, tolerance=1e-12):
    """Each file has the products of the library's values with the probe, and the type that those were rounded to."""
    with safe_open(DATA / name / "model.safetensors", "numpy") as file:
        products, type = file.get_tensor("products"), file.metadata()["rounded_to"]
    ours = values.astype(ml_dtypes.bfloat16 if type == "bfloat16" else type).astype(np.float64)
    # compressed-tensors rounds NVFP4's scale to bf16 before it multiplies.
    tolerance = 5e-3 if "nvfp4" in name else tolerance
    assert np.linalg.norm(ours @ probe(ours.shape[-1]) - products) <= tolerance * np.linalg.norm(products)


def changed(name, settings=(), tensors=lambda arrays: None):
    """Copies a checkpoint to the working folder, with other settings or tensors."""
    shutil.copytree(DATA / name, "m", dirs_exist_ok=True)
    said = json.loads(Path("m/config.json").read_text())["quantization_config"] | dict(settings)
    Path("m/config.json").write_text(json.dumps({"model_type": "llama", "quantization_config": said}))
    arrays = {key: each.array() for key, each in files.File(Path("m/model.safetensors")).tensors.items()}
    tensors(arrays)
    forms = {key: files.Form.of(each.dtype.name, each.shape) for key, each in arrays.items()}
    files.write(Path("m/model.safetensors"), forms, {}, ((k, forms[k], arrays[k]) for k in arrays), is_usual=False)
    return "m"


@pytest.mark.parametrize("name", sorted(path.name for path in DATA.iterdir()))
def test_a_layer_has_the_values_that_its_library_gives_it(name):
    weights = ws.read_safetensors(DATA / name)
    (layer,) = weights.layers.values()
    assert (layer.format.name, layer.activations) == (FORMATS[name], ACTIVATIONS.get(name))
    assert set(layer.names) == set(weights) - {"products"}
    values = ws.dequantize(*weights["mlp.up"])
    assert values.shape == layer.shape
    assert_as_its_library_decodes(name, values)


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("name", "chip", "activations", "tokens", "strategy"),
    [
        ("autogptq-3", "gfx1201", "q8_1", 2, "shift_mask"),
        ("gptqmodel-4-gptq", "gfx942", "f16", 19, "subnormal"),
        ("compressed-w4a16_asym", "gfx1151", "bf16", 19, "mantissa"),
        ("compressed-nvfp4", "gfx950", "f16", 3, "convert"),
        ("bitsandbytes-double", "gfx1201", "f16", 19, "byte_table"),
    ],
)
def test_a_layer_is_multiplied_on_a_fast_path(name, chip, activations, tokens, strategy):
    w, format = ws.read_safetensors(DATA / name)["mlp.up"]
    values, source = ws.dequantize(w, format), linear_source(format, activations)
    # A pin that does not apply is an error.
    check_matmul(f"{source} schedule linear {{ unpack = {strategy} }}", chip, activations, tokens, w, values)


@pytest.mark.parametrize(("x", "shape"), [("x", (3, 2, 128)), ("quantize(x, int8_step32)", (3, 128))])
def test_each_expert_has_its_own_act_order(x, shape):
    rng, format = np.random.default_rng(0), "gptq_group32_sorted1"
    w = ws.quantize(rng.normal(size=(3, 32, 128)), format)
    orders = np.stack([rng.permutation(128) for _ in range(3)])
    values = np.take_along_axis(ws.dequantize(w, format), np.argsort(orders)[:, None], -1)
    w["column_order"][:, 0], w["column_order"][:, 1] = orders, np.argsort(orders)
    tokens, ids = rng.normal(size=shape).astype(np.float16), np.int32([[2, 0], [-1, 1], [3, 2]])
    expected = np.einsum("mtk,mtnk->mtn", tokens.reshape(3, -1, 128), values[ids % 3]) * (ids % 3 == ids)[..., None]
    parameters = f"x: f16[M, {'2, ' * (len(shape) - 2)}K], w: {format}[E, N, K], ids: i32[M, 2]"
    source = f"kernel k({parameters}) -> f32[M, 2, N] {{ return grouped_matmul({x}, w, ids) }}"
    for device in ("reference", "emulator"):
        found = ws.compile(source, "gfx1201", device=device).k(tokens, w, ids)
        assert np.linalg.norm(found - expected) < 1e-2 * np.linalg.norm(expected)


def test_kernels_give_the_columns_of_act_order_their_places():
    w, format = ws.read_safetensors(DATA / "gptqmodel-2-gptq_v2")["mlp.up"]
    source = (
        f"kernel k(w: {format}[N, K], ids: i32[M]) -> (f32[N, K], f32[M, K]) {{ return dequantize(w), gather(w, ids) }}"
    )
    for device in ("reference", "emulator"):
        values, rows = ws.compile(source, "gfx1201", device=device).k(w, np.int32([5, 0]))
        assert_as_its_library_decodes("gptqmodel-2-gptq_v2", values)
        assert np.array_equal(rows, values[[5, 0]])
    w["column_order"][0, :2] = 7
    with pytest.raises(ws.ArgumentError, match="must be an order of the columns"):
        ws.dequantize(w, format)
    with pytest.raises(ws.CompileError, match="in an order of their own"):
        ws.compile("kernel k(x: f32[M, K]) -> packed_int(sorted = 1)[M, K] { return x }", device="reference")


@pytest.mark.parametrize("name", ["autogptq-3", "transformers-fp8", "bitsandbytes-double"])
def test_run_takes_the_format_from_the_checkpoint(wavesmith, name):
    Path("k.ws").write_text(LINEAR)
    np.save("x.npy", np.eye(256, dtype=np.float32))
    line = f"run k.ws --device reference x=x.npy w={DATA / name}:mlp.up -o y.npy"
    assert wavesmith(line).status == 0
    assert_as_its_library_decodes(name, np.load("y.npy").T)
    assert wavesmith(f"{line} W={FORMATS[name]}_step32").status == 0
    for wrong in ("gptq(bits=3)", "fp8", "nf4(group=128)"):
        assert f"declare it as {FORMATS[name]}" in wavesmith(f"{line} W={wrong}").err


@pytest.mark.parametrize("name", ["gptqmodel-4-gptq", "transformers-fp8", "gpt-oss"])
def test_convert_decodes_layers_and_drops_their_configuration(wavesmith, name):
    assert wavesmith(f"convert {changed(name)} plain --to f32").status == 0
    assert json.loads(Path("plain/config.json").read_text()) == {"model_type": "llama"}
    weights, own = ws.read_safetensors("plain"), "mlp.up" if name == "gpt-oss" else "mlp.up.weight"
    assert set(weights) == {own, "products"}
    # transformers keeps gpt-oss's plain experts as [E, K, N].
    values = weights[own].data.swapaxes(1, 2) if name == "gpt-oss" else weights[own].data
    assert_as_its_library_decodes(name, values)
    assert wavesmith("convert m int8 --to int8(group=32)").status == 0
    assert np.abs(ws.dequantize(*ws.read_safetensors("int8")[own]) - values).max() < np.abs(values).max() / 250
    assert "named by --keep" in wavesmith(f"convert m kept --to q8_0 --keep {own}").err


def test_what_older_releases_wrote_is_read(wavesmith):
    def less_four(arrays):
        arrays["mlp.up.qzeros"] = arrays["mlp.up.qzeros"] - np.uint32([0x24924924, 0x92492492, 0x49249249]).view("i4")

    def unpacked(arrays):
        zeros = arrays["mlp.up.weight_zero_point"]
        arrays["mlp.up.weight_zero_point"] = (zeros[:, None] >> 4 * np.arange(8)[:, None] & 15).reshape(32, 2) - 8
        arrays["mlp.up.weight_zero_point"] = arrays["mlp.up.weight_zero_point"].astype(np.int8)

    first_version = dict.fromkeys(("format", "checkpoint_format"), "gptq")
    for name, *change in (("gptqmodel-3-gptq_v2", first_version, less_four), ("compressed-w4a16_asym", {}, unpacked)):
        assert_as_its_library_decodes(name, ws.dequantize(*ws.read_safetensors(changed(name, *change))["mlp.up"]))


def test_compressed_tensors_follows_weight_g_idx(wavesmith):
    groups = np.random.default_rng(0).permutation(256).astype(np.int32) // 128
    folder = changed("compressed-w4a16", {}, lambda arrays: arrays.update({"mlp.up.weight_g_idx": groups}))
    weights = ws.read_safetensors(folder)
    codes = (weights["mlp.up.weight_packed"].data[:, :, None] >> 4 * np.arange(8) & 15).reshape(32, 256) - 8
    expected = codes * weights["mlp.up.weight_scale"].data.astype(np.float32)[:, groups]
    assert np.array_equal(ws.dequantize(*weights["mlp.up"]), expected)


@pytest.mark.parametrize("bits", [2, 3, 4, 8])
def test_words_hold_a_stream_of_bits(bits):
    codes = np.random.default_rng(0).integers(2**bits, size=(2, 64))
    streams = [sum(int(code) << bits * at for at, code in enumerate(row)).to_bytes(8 * bits, "little") for row in codes]
    assert words.packed(codes, bits).tobytes() == b"".join(streams)
    assert np.array_equal(words.unpacked(words.packed(codes, bits), bits), codes)


ONLINE = {"config_groups": {"v": {"type": "hadamard", "apply": [{"location": "input"}]}}}


@pytest.mark.parametrize(
    ("name", "settings", "tensor", "value", "complaint"),
    [
        ("autogptq-4", {"quant_method": "aqlm"}, "", None, 'quant_method: "aqlm", a scheme that Wavesmith does not'),
        ("autogptq-3", {}, "g_idx", np.zeros(256, np.int32), "does not put 128 columns in each group"),
        ("autogptq-3", {}, "g_idx", None, "the g_idx that tells them is missing"),
        ("autogptq-2", {}, "qzeros", np.full((4, 2), -16, np.int32), "as AutoGPTQ's packer does"),
        ("autogptq-8", {"bits": 5}, "g_idx", None, "and bits is 5"),
        ("gptqmodel-8-gptq_v2", {"format": "gptq_p", "checkpoint_format": "gptq_p"}, "", None, "gptq_p"),
        ("transformers-fp8", {"weight_block_size": [8, 128]}, "", None, "its shape must be [4, 2], not [2, 2]"),
        ("transformers-fp8", {}, "pre_quant_scale", np.full(256, 2, np.float32), "depend on mlp.up.pre_quant_scale"),
        ("compressed-w8a8", {}, "weight_zero_point", np.ones((32, 1), np.int8), "depend on mlp.up.weight_zero_point"),
        ("compressed-w4a16", {"sparsity_config": {"format": "sparse-24-bitmask"}}, "", None, "'sparse-24-bitmask'"),
        ("compressed-w4a16", {"transform_config": ONLINE}, "", None, "applies a hadamard transform"),
        ("compressed-w4a16_asym", {}, "weight_zero_point", None, "it lacks mlp.up.weight_zero_point"),
        ("bitsandbytes", {}, "weight.quant_state.bitsandbytes__fp4", np.zeros(1, np.uint8), "bitsandbytes' FP4"),
        ("bitsandbytes", {}, "weight.quant_map", np.zeros(16, np.float32), "quant_map is not NF4's"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(wavesmith, name, settings, tensor, value, complaint):
    def change(arrays):
        arrays.pop(f"mlp.up.{tensor}", None)
        arrays |= {} if value is None else {f"mlp.up.{tensor}": value}

    with pytest.raises(ws.FileError) as refusal:
        ws.read_safetensors(changed(name, settings, change))["mlp.up"]
    assert complaint in str(refusal.value)
    Path("k.ws").write_text(LINEAR)
    for line in ("run k.ws --device reference M=1 w=m:mlp.up", "convert m plain --to f16"):
        assert complaint in wavesmith(line).err
