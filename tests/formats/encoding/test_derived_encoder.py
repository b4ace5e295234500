"""The encoder of a format that declares none."""

import re

import gguf
import numpy as np
import pytest

import wavesmith as ws
from tests import oracle
from tests.formats.unpack.toolkit import awkward_values, rows_held
from tests.real_weights import real_tensors
from wavesmith.formats.builtins import builtin
from wavesmith.formats.parser.declarations import parse_format
from wavesmith.runtime.accuracy import relative_error

# The error of llama.cpp b9222's ggml_quantize_chunk, with no importance matrix, on the same weights.
GGML_ERRORS = {
    "q4_0": 0.08781,
    "q4_1": 0.07919,
    "q5_0": 0.04372,
    "q5_1": 0.03835,
    "q8_0": 0.00547,
    "tq1_0": 0.81160,
    "tq2_0": 0.81160,
    "q1_0": 0.60957,
    "mxfp4": 0.11526,
    "nvfp4": 0.09515,
    "q2_k": 0.30040,
    "q3_k": 0.15351,
    "q4_k": 0.07247,
    "q5_k": 0.03667,
    "q6_k": 0.01810,
    "iq4_nl": 0.07717,
    "iq4_xs": 0.07775,
}
# For these, ggml tries many scales for each group.
SEARCHED = ["q4_k", "q5_k", "q6_k", "iq4_nl", "iq4_xs"]
NIBBLE = "bits(qs[i / 2], 4 * (i % 2), 4)"


def without_encoder(name):
    return parse_format(re.sub(r"; encode \{.*\} \}", " }", builtin(name).declaration))


def declared(fields, value):
    return parse_format(f"format mine {{ block 64; qs: u8[32]; {fields}; value(i) = {value} }}")


def round_trip(x, format, **options):
    return ws.dequantize(ws.quantize(x, format, **options), format)


@pytest.fixture(scope="module")
def real_weights():
    (tensor,) = (each for each in real_tensors().values() if "attn_k" in each.name)
    return gguf.dequantize(tensor.data, tensor.tensor_type).reshape(-1, 768)


@pytest.mark.parametrize("name", GGML_ERRORS)
def test_the_error_on_real_weights_is_near_that_of_ggml(name, real_weights):
    format = without_encoder(name)
    assert format.encode is None
    searched, rounded = (
        relative_error(oracle.decode(ws.quantize(real_weights, format, search=search), name), real_weights)
        for search in (None, False)
    )
    assert searched <= GGML_ERRORS[name] * 1.001
    assert searched <= rounded <= GGML_ERRORS[name] * (1.1 if name in SEARCHED else 1.01)


@pytest.mark.parametrize(
    ("fields", "value", "steps"),
    [
        ("d: bf16[2]", f"d[i / 32] * (2 * {NIBBLE} - 15)", 15),
        ("d: f16; z: u8", f"d * ({NIBBLE} - (z & 15))", 14),
        ("d: f16[2]; z: u8", f"d[i / 32] * ({NIBBLE} - bits(z, 4 * (i / 32), 4) - 1)", 14),
        ("d: f32; s: e4m3[4]", f"d * s[i / 16] * (({NIBBLE} ^ 8) - 8)", 13),
        ("d: f16; m: f16[4]", f"m[i / 16] - d * {NIBBLE}", 15),
        ("d: f16; s: u8[2]", f"d * (2 * (s[i / 32] & 15) + 1) * ({NIBBLE} - 7.5) / 4", 13),
        ("e: u8[2]", f"ldexp({NIBBLE} - 8, e[i / 32] - 127)", 7),
        ("d: f16", f"({NIBBLE} - 8) / 16.0 + d", 8),
    ],
)
def test_users_formats_are_within_half_a_step(fields, value, steps):
    """`steps` is the fewest that the format may put between -0.25 and 0.25."""
    x = np.random.default_rng(0).uniform(-0.25, 0.25, (200, 64)).astype(np.float32)
    searched, rounded = (round_trip(x, declared(fields, value), search=search) for search in (None, False))
    assert np.abs(rounded - x).max() <= 0.25 / steps * 1.07
    assert relative_error(searched, x) < relative_error(rounded, x)


@pytest.mark.parametrize("name", ["q4_0", "q4_1", "tq1_0", "q2_0", "mxfp4", "mxfp6", "f8e4m3"])
def test_values_that_a_format_can_hold_survive(name):
    format = without_encoder(name)
    held = round_trip(np.random.default_rng(1).standard_normal((20, 256)).astype(np.float32), name)
    assert relative_error(round_trip(held, format), held) < 1e-3


@pytest.mark.parametrize("name", ["q2_k", "q3_k", "q4_k", "q6_k", "iq4_xs", "nvfp4", "mxfp6", "iq2_xxs"])
def test_values_that_are_held_give_a_block_that_decodes_and_zeros_stay(name):
    x = rows_held(awkward_values(256), name)
    assert len(x) > 45
    values = oracle.decode(ws.quantize(x, name), name)
    assert np.isfinite(values).all()
    assert not values[~x.any(axis=1)].any()


@pytest.mark.parametrize(
    ("fields", "value", "reason"),
    [
        ("book: f16[16]", f"book[{NIBBLE}]", "which entry of 'book' an element reads depends on the data"),
        ("d: f16", f"max(d, {NIBBLE})", "is not a scale times a function"),
        ("d: f16; e: f16", f"(d + e) * {NIBBLE}", "neither a float nor a function of up to 8 bits"),
        ("d: f16; m: f16; n: f16", f"d * {NIBBLE} + m + n", "a sum of several stored numbers"),
        ("d: f16", "d * (qs[i / 2] - 128)", "serve several codes"),
    ],
)
def test_other_formats_are_refused_with_the_reason(fields, value, reason):
    format, message = (
        declared(fields, value),
        f"'mine' has no encode clause, and none can be derived because .*{reason}",
    )
    with pytest.raises(ws.ArgumentError, match=message):
        ws.quantize(np.zeros(64), format)
    with pytest.raises(ws.CompileError, match=f"<string>:2:.*{message}"):
        ws.compile(f"{format.declaration}\nkernel k(x: f32[M, K]) -> mine[M, K] {{ return x }}", device="reference")


@pytest.mark.parametrize("tokens", [2, 16])
def test_activations_may_be_quantized_by_a_derived_encoder(tokens):
    source = "kernel linear(x: f16[M, K], w: q8_0[N, K]) -> f32[M, N] { return matmul(quantize(x, iq4_nl), w) }"
    source += "\nschedule linear { expand_first = false }"
    rng = np.random.default_rng(2)
    x, w = rng.standard_normal((tokens, 64)).astype(np.float16), ws.quantize(rng.standard_normal((24, 64)), "q8_0")
    expected = (
        oracle.decode(ws.quantize(x, "iq4_nl", search=False), "iq4_nl").astype(np.float64) @ oracle.decode(w, "q8_0").T
    )
    assert relative_error(ws.compile(source, "gfx1201", device="emulator").linear(x, w), expected) < 1e-5
