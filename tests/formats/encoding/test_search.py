"""The search for scales, and the importance of columns."""

import random

import gguf
import numpy as np
import pytest

import wavesmith as ws
from tests import oracle
from tests.formats.unpack.inventor import invent
from tests.real_weights import real_tensors
from wavesmith.formats.parser.declarations import parse_format

IMPORTANCE = np.exp(3 * np.cos(np.arange(768.0) ** 2))
# The weighted error of llama.cpp f5e6915c2 on the same weights with the same importance, by benchmarks/encoder.py.
GGML_ERRORS = {
    "q2_k": 0.21466,
    "q3_k": 0.12751,
    "q4_k": 0.06216,
    "q5_k": 0.03197,
    "q6_k": 0.01545,
    "iq4_nl": 0.06803,
    "iq4_xs": 0.06907,
    "q4_0": 0.07701,
    "iq1_s": 0.4181,
    "iq1_m": 0.34722,
    "iq2_xxs": 0.25448,
    "iq2_xs": 0.22511,
    "iq2_s": 0.20898,
    "iq3_xxs": 0.12608,
    "iq3_s": 0.10556,
}


@pytest.fixture(scope="module")
def w():
    (tensor,) = (each for each in real_tensors().values() if "attn_k" in each.name)
    return gguf.dequantize(tensor.data, tensor.tensor_type).reshape(-1, 768)[:24]


def error(values, w, importance=1):
    return np.sqrt((importance * (values - w) ** 2).sum() / (importance * w**2).sum())


def round_trip(w, format, **options):
    return ws.dequantize(ws.quantize(w, format, **options), format)


@pytest.mark.parametrize("name", GGML_ERRORS)
def test_the_weighted_error_is_no_more_than_that_of_ggml(name, w):
    assert error(oracle.decode(ws.quantize(w, name, importance=IMPORTANCE), name), w, IMPORTANCE) <= GGML_ERRORS[name]


@pytest.mark.parametrize("name", ["gptq_int4", "awq_int4"])
def test_formats_of_several_tensors_are_searched(name, w):
    options = ({}, {"search": True}, {"importance": IMPORTANCE})
    errors = [error(oracle.decode_tensors(ws.quantize(w, name, **each), name), w, IMPORTANCE) for each in options]
    assert errors[0] > errors[1] > errors[2]


@pytest.mark.parametrize("name", ["q4_k", "nf4"])
def test_each_expert_has_an_importance_of_its_own(name, w):
    rows = np.stack([IMPORTANCE, 1 / IMPORTANCE])
    expected = [round_trip(w, name, importance=each) for each in rows]
    np.testing.assert_allclose(round_trip(np.stack([w, w]), name, importance=rows), expected, atol=1e-3)
    assert error(expected[0], w, IMPORTANCE) < 0.8 * error(expected[1], w, IMPORTANCE)


def test_columns_of_no_importance_are_still_encoded(w):
    assert error(round_trip(w, "q4_k", importance=np.arange(768) < 256), w) < 0.08


def test_threads_give_the_bytes_that_one_gives(w):
    many = ws.quantize(np.tile(w, (16, 1)), "iq4_nl").reshape(16, 24, -1)
    assert (many == ws.quantize(w, "iq4_nl")).all()


@pytest.mark.parametrize(
    ("least", "sign"),
    [(1, "bits(signs[i / 8], i % 8, 1)"), (-7, "bits(signs[i / 8], i % 8, 1)"), (-7, "signs[i / 8] & 1"), (-7, "0")],
)
def test_an_invented_codebook_gives_back_the_values_that_it_holds(least, sign):
    """The search is not told the scale, so it must find that too."""
    rng = np.random.default_rng(0)
    format = parse_format(f"""format mine {{
      block 64; d: f16; qs: u8[16]; signs: u8[8]; table grid = {rng.integers(least, 8, 256).tolist()}
      value(i) = d * grid[4 * (qs[i / 4] & 63) + i % 4] * ({sign} ? -1.0 : 1.0)
    }}""")
    blocks = rng.integers(0, 256, (20, 26), np.uint8)
    blocks[:, :2] = rng.uniform(0.01, 1, (20, 1)).astype(np.float16).view(np.uint8)
    held = ws.dequantize(blocks, format)
    assert error(round_trip(held, format), held) < 0.02


def test_the_search_is_never_worse_than_rounding_on_invented_formats():
    compared = 0
    for seed in (*range(10), 81, 111, 256):
        format = parse_format(invent(random.Random(seed)))
        x = np.random.default_rng(seed).normal(0.1 * (seed % 2), 0.3, (16, 2 * format.block))
        try:
            rounded = round_trip(x, format, search=False)
        except ws.ArgumentError:
            continue
        compared += 1
        assert error(round_trip(x, format), x) <= 1.005 * error(rounded, x), format.declaration
    assert compared > 5


@pytest.mark.parametrize(
    ("name", "options", "complaint"),
    [
        ("q4_k", {"importance": IMPORTANCE[:5]}, r"so \[768\], not float64 \[5\]"),
        ("q4_k", {"importance": -IMPORTANCE}, "cannot be negative"),
        ("q4_k", {"importance": IMPORTANCE, "search": False}, "only the search"),
        ("q8_1", {"importance": IMPORTANCE}, "do not tell what 's' must hold"),
        ("fp8", {"search": True}, "share an entry of 'weight_scale'"),
        ("iq2_xxs", {"search": False}, "only ws.quantize searches"),
    ],
)
def test_what_cannot_be_followed_is_refused(name, options, complaint, w):
    with pytest.raises(ws.ArgumentError, match=complaint):
        ws.quantize(w, name, **options)
