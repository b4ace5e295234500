"""The built-in declarations against the gguf package, ml_dtypes and bytes that ggml wrote."""

import gguf
import ml_dtypes
import numpy as np
import pytest

from tests import oracle
from tests.oracle import GGUF_DECODES, GGUF_ENCODES
from tests.real_weights import q1_0_sample, real_tensors
from wavesmith.errors import ArgumentError
from wavesmith.formats.builtins import builtin, builtin_names, plain
from wavesmith.formats.codec import decode, encode
from wavesmith.formats.parser.declarations import parse_format

ENCODABLE = [*GGUF_ENCODES, "q8_1", "q1_0", "q2_0", "q2_0_g128", "pq2_0", "f8e4m3", "f8e5m2", "q8_k", "f8_e4m3"]


def gguf_type(name):
    return gguf.GGMLQuantizationType[name.upper()]


def assert_same_bits(actual, expected):
    np.testing.assert_array_equal(np.isnan(actual), np.isnan(expected))
    numbers = ~np.isnan(expected)
    np.testing.assert_array_equal(actual[numbers].view(np.uint32), expected[numbers].view(np.uint32))


def f16_bytes(value):
    return list(np.float16(value).tobytes())


@pytest.mark.parametrize("name", builtin_names())
def test_a_declaration_parses_back_to_its_format(name):
    format = builtin(name)
    again = parse_format(format.declaration)
    assert format.name == name
    assert "\n" not in format.declaration
    assert (again, again.fields, again.value, again.encode) == (format, format.fields, format.value, format.encode)
    assert (format.encode is not None) == (
        name in ENCODABLE or name in oracle.TENSOR_FORMATS + oracle.PUBLISHED_FORMATS
    )


@pytest.mark.parametrize("name", builtin_names())
def test_a_declaration_passes_the_proof_that_loading_it_leaves_out(name):
    renamed = parse_format(builtin(name).declaration.replace(f"format {name}", "format proven", 1))
    assert (renamed.name, renamed.value) == ("proven", builtin(name).value)


@pytest.mark.parametrize("name", GGUF_DECODES)
def test_random_bytes_decode_as_in_gguf(name):
    format = builtin(name)
    assert format.gguf_type == gguf_type(name)
    assert (format.block, format.block_bytes) == gguf.GGML_QUANT_SIZES[gguf_type(name)]
    data = np.random.default_rng(1).integers(0, 256, (700, 3 * format.block_bytes), np.uint8)
    with np.errstate(all="ignore"):
        expected = gguf.dequantize(data, gguf_type(name))
    assert_same_bits(decode(format, data), expected)


@pytest.mark.parametrize("name", GGUF_ENCODES)
def test_values_encode_as_in_gguf(name):
    rng = np.random.default_rng(2)
    spread = rng.standard_normal((200, 512)) * 10.0 ** rng.uniform(-6, 3, (200, 1))
    ties = rng.integers(-16, 17, (50, 512)) / 4
    values = np.concatenate([spread, ties, np.zeros((1, 512)), -np.ones((1, 512))]).astype(np.float32)
    np.testing.assert_array_equal(encode(builtin(name), values), gguf.quantize(values, gguf_type(name)))


def test_mxfp4_scales_just_under_a_power_of_two():
    powers = np.exp2(np.arange(-40, 40), dtype=np.float32)
    peaks = (powers.view(np.uint32)[:, None] - np.arange(24, dtype=np.uint32)).view(np.float32)
    values = peaks.reshape(-1, 1) * np.linspace(-1, 1, 32, dtype=np.float32)
    np.testing.assert_array_equal(encode(builtin("mxfp4"), values), gguf.quantize(values, gguf_type("mxfp4")))


def test_q8_1_is_q8_0_and_the_sum():
    values = np.random.default_rng(3).standard_normal((64, 32)).astype(np.float32)
    blocks, twin = encode(builtin("q8_1"), values), gguf.quantize(values, gguf_type("q8_0"))
    np.testing.assert_array_equal(np.delete(blocks, [2, 3], axis=1), twin)
    sums = np.abs(values).max(axis=1) / 127 * twin[:, 2:].view(np.int8).sum(axis=1).astype(np.float32)
    np.testing.assert_array_equal(blocks[:, 2:4].view(np.float16)[:, 0], sums.astype(np.float16))


def test_q8_k_has_the_scale_of_its_peak_and_the_sums_of_its_codes():
    values = np.random.default_rng(3).standard_normal((8, 256)).astype(np.float32)
    inverses = np.float32(-127) / np.take_along_axis(values, np.abs(values).argmax(axis=1, keepdims=True), 1)
    codes = np.rint(inverses * values).astype(np.int8)
    fields = 1 / inverses, codes, codes.reshape(8, 16, 16).sum(axis=2, dtype=np.int16)
    np.testing.assert_array_equal(encode(builtin("q8_k"), values), np.hstack([each.view(np.uint8) for each in fields]))


def test_every_block_type_of_the_gguf_package_is_built_in():
    assert {type.name.lower() for type, (block, _) in gguf.GGML_QUANT_SIZES.items() if block > 1} <= {*builtin_names()}


@pytest.mark.parametrize("name", ENCODABLE)
@pytest.mark.parametrize("value", [1e-38, 0.0])
def test_a_tiny_block_decodes_finite(name, value):
    format = builtin(name)
    values = np.full(format.block, value, np.float32)
    assert np.abs(decode(format, encode(format, values)) - values).max() <= np.float32(1e-38)


def test_q1_0_matches_ggml():
    with q1_0_sample() as sample:
        np.testing.assert_array_equal(encode(builtin("q1_0"), sample["source"]), sample["packed"])
        assert_same_bits(decode(builtin("q1_0"), sample["packed"]), sample["decoded"])


def test_real_tensors_decode_as_in_gguf():
    tensors = real_tensors().values()
    quantized = [tensor for tensor in tensors if tensor.tensor_type.name.startswith("Q")]
    assert quantized
    for tensor in quantized:
        rows = tensor.data[:16]
        assert_same_bits(decode(builtin(tensor.tensor_type.name), rows), gguf.dequantize(rows, tensor.tensor_type))


@pytest.mark.parametrize("name", ["q2_0", "q2_0_g128", "pq2_0"])
def test_two_bit_codes_run_up_from_the_low_bits(name):
    format = builtin(name)
    block = np.array(f16_bytes(0.5) + [0b11_10_01_00] * (format.block // 4), np.uint8)
    np.testing.assert_array_equal(decode(format, block), [-0.5, 0, 0.5, 1] * (format.block // 4))
    ternary = np.resize([-3.0, 0.0, 3.0], format.block)
    np.testing.assert_array_equal(decode(format, encode(format, ternary)), ternary)


@pytest.mark.parametrize(("name", "dtype"), [("f8e4m3", ml_dtypes.float8_e4m3fn), ("f8e5m2", ml_dtypes.float8_e5m2)])
def test_fp8_blocks_hold_ocp_codes(name, dtype):
    codes = np.arange(256, dtype=np.uint8).reshape(8, 32)
    blocks = np.hstack([np.array([f16_bytes(2)] * 8, np.uint8), codes])
    with np.errstate(invalid="ignore"):
        assert_same_bits(decode(builtin(name), blocks), 2 * codes.view(dtype).astype(np.float32))
    values = np.linspace(-1, 1, 32, dtype=np.float32) * float(ml_dtypes.finfo(dtype).max)
    np.testing.assert_array_equal(encode(builtin(name), values), [*f16_bytes(1), *values.astype(dtype).view(np.uint8)])


def test_mxfp6_packs_four_codes_in_three_bytes():
    codes = np.random.default_rng(4).integers(0, 64, 32, np.uint8)
    packed = sum(int(code) << 6 * position for position, code in enumerate(codes)).to_bytes(24, "little")
    expected = 8 * codes.view(ml_dtypes.float6_e3m2fn).astype(np.float32)
    assert_same_bits(decode(builtin("mxfp6"), np.array([130, *packed], np.uint8)), expected)


@pytest.mark.parametrize(("name", "dtype"), [("f16", np.float16), ("bf16", ml_dtypes.bfloat16), ("f32", np.float32)])
def test_plain_formats_are_their_element_type(name, dtype):
    values = np.random.default_rng(5).standard_normal((3, 7)).astype(np.float32)
    stored = values.astype(dtype)
    np.testing.assert_array_equal(encode(plain(name), values), stored.view(np.uint8))
    assert_same_bits(decode(plain(name), stored.view(np.uint8)), stored.astype(np.float32))


def test_names_may_be_in_capitals_and_misspellings_get_a_suggestion():
    assert builtin("Q4_K") == builtin("q4_k")
    with pytest.raises(ArgumentError, match="unknown format 'iq4nl'; did you mean 'iq4_nl'"):
        builtin("iq4nl")


@pytest.mark.parametrize(("name", "said"), [("q4_2", "has removed"), ("Q4_K_M", "mixes"), ("f64", "plain types")])
def test_a_name_of_ggml_that_is_no_format_is_not_called_a_misspelling(name, said):
    with pytest.raises(ArgumentError, match=said):
        builtin(name)
