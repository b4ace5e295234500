"""What `quantize` does with values that a format cannot hold."""

import re

import numpy as np
import pytest

import wavesmith as ws
from wavesmith.formats.builtins import builtin_names

LOSSLESS = ["bf16t", "nf12"]
LOSSY = [name for name in builtin_names() if name not in LOSSLESS]


def weights_with(value, dtype=np.float32):
    x = np.random.default_rng(0).normal(0, 0.02, (16, 512)).astype(dtype)
    x[9, 300] = value
    return x


@pytest.mark.parametrize("name", [*LOSSY, "prepacked(q4_0)"])
@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf, 1e300])
def test_what_is_not_a_finite_f32_is_refused_with_its_place(name, value):
    with pytest.raises(ws.ArgumentError, match=re.escape(f"cannot hold the value {value:.6g} at [9, 300]")):
        ws.quantize(weights_with(value, np.float64), name)


# From each layout: the largest f16 or E4M3 scale, times the largest nested scale and code.
LARGEST = {
    "q4_0": 65504 * 8,
    "q8_0": 65504 * 127,
    "q8_1": 65504 * 127,
    "tq2_0": 65504,
    "f8e4m3": 65504 * 448,
    "awq_int4": 65504 * 15,
    "q4_k": 65504 * 63 * 15,
    "q6_k": 65504 * 128 * 32,
    "iq4_nl": 65504 * 127,
    "nvfp4": 448 * 6,
}


@pytest.mark.parametrize(("name", "largest"), LARGEST.items())
def test_the_range_ends_at_the_largest_scale(name, largest):
    held = ws.dequantize(ws.quantize(weights_with(0.95 * largest), name), name)
    assert held[9, 300] == pytest.approx(0.95 * largest, rel=0.1)
    for beyond in (1.3 * largest, -1.3 * largest, 3e38):
        with pytest.raises(ws.ArgumentError, match=r"at \[9, 300\]: it is beyond the format's range"):
            ws.quantize(weights_with(beyond), name)


@pytest.mark.parametrize("name", LOSSY)
def test_outliers_within_the_range_and_tiny_values_are_accepted(name):
    for x in (weights_with(400), weights_with(0) * 1e-36):
        assert np.isfinite(ws.dequantize(ws.quantize(x, name), name)).all()


@pytest.mark.parametrize(("name", "beyond"), [("f16", 1e5), ("bf16", 3.4e38), ("f32", 1e39), ("nf12", 3.4e38)])
def test_a_format_of_bit_patterns_holds_infinities_but_makes_none(name, beyond):
    for value in (np.nan, -np.inf):
        np.testing.assert_array_equal(ws.dequantize(ws.quantize(weights_with(value), name), name)[9, 300], value)
    with pytest.raises(ws.ArgumentError, match=r"at \[9, 300\]"):
        ws.quantize(weights_with(beyond, np.float64), name)


def test_a_format_with_no_scale_rounds_at_its_ends_and_refuses_beyond():
    source = "format fixed { block 8  qs: u8[4]  value(i) = bits(qs[i / 2], 4 * (i % 2), 4) - 8.0 }"
    fixed = ws.compile(source, device="reference").formats["fixed"]
    assert ws.dequantize(ws.quantize([7.4, -8.4, *[0] * 6], fixed), fixed).tolist() == [7, -8, *[0] * 6]
    for beyond in (8, -9):
        with pytest.raises(ws.ArgumentError, match=rf"fixed cannot hold the value {beyond} at \[2\]"):
            ws.quantize([0, 0, beyond, *[0] * 5], fixed)
