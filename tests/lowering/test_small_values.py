"""The error bound holds where a chip reads subnormal f16 as zero: CDNA in dot products, gfx90a in MFMA too."""

import functools

import gguf
import numpy as np
import pytest

import wavesmith as ws
from tests.attention_oracle import Case
from tests.lowering.toolkit import BOUNDS, check, error, linear, random_weights

linear = functools.cache(linear)
RNG = np.random.default_rng(0)


def weights(name, values):
    """The stored weights, and their values as the gguf package reads them."""
    if name == "f16":
        return values.astype(np.float16), values.astype(np.float16).astype(np.float64)
    stored = ws.quantize(values, name)
    return stored, gguf.dequantize(stored, gguf.GGMLQuantizationType[name.upper()]).astype(np.float64)


def worst_row(actual, expected):
    return max(error(*rows) for rows in zip(actual, expected, strict=True))


@pytest.mark.parametrize(
    ("chip", "name", "tokens"),
    [
        ("gfx942", "q4_0", 1),
        ("gfx950", "f16", 4),
        ("gfx90a", "q8_0", 4),
        ("gfx90a", "q4_0", 20),
        ("gfx90a", "f16", 20),
        ("gfx90a", "q4_1", 40),
        ("gfx90a", "iq4_nl", 20),
    ],
)
def test_each_token_and_each_row_of_weights_may_be_small(chip, name, tokens):
    kernel, sizes = linear(chip, name, "f16"), [1e-4, 1, 1e-5, 1e3, 1e-3]
    for deviation in (1e-4, 0.02):
        stored, values = weights(name, RNG.normal(0, deviation, (64, 512)))
        x = (RNG.standard_normal((tokens, 512)) * np.resize(sizes, (tokens, 1))).astype(np.float16)
        assert worst_row(kernel(x, stored), x.astype(np.float64) @ values.T) < BOUNDS["f16"]


@pytest.mark.parametrize("name", ["q4_0", "f16"])
def test_weights_that_grow_along_a_row_lower_its_gain_alone(name):
    sizes = np.where(np.arange(64)[:, None] % 3 == 0, np.repeat([1e-4, 1, 300, 1e4], 256), 1e-4)
    stored, values = weights(name, RNG.standard_normal((64, 1024)) * sizes)
    x = (RNG.standard_normal((20, 1024)) * np.repeat([100, 100, 1, 0.01], 256)).astype(np.float16)
    kernel = linear("gfx90a", name, "f16", schedule="splits = 1")
    assert worst_row(kernel(x, stored).T, values @ x.astype(np.float64).T) < BOUNDS["f16"]


@pytest.mark.parametrize(("chip", "tokens"), [("gfx942", 1), ("gfx90a", 20)])
def test_small_f16_weights_by_quantized_activations(chip, tokens):
    stored, values = weights("f16", RNG.normal(0, 3e-5, (64, 256)))
    x = RNG.standard_normal((tokens, 256)).astype(np.float32)
    assert error(linear(chip, "f16", "q8_1")(x, stored), x @ values.T) < BOUNDS["q8_1"]


def attend(q, k, v):
    scores = q.astype(np.float64) @ k.astype(np.float64).swapaxes(2, 3) / 8
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True) @ v.astype(np.float64)


@functools.cache
def attention(chip, **options):
    return ws.compile(Case(**options).source(), chip, device="emulator").attend


def halves(count, deviation):
    return RNG.normal(0, deviation, (1, 1, count, 64)).astype(np.float16)


@pytest.mark.parametrize(
    ("chip", "mask", "schedule"),
    [
        ("gfx90a", None, ""),
        ("gfx90a", None, "splits = 1"),
        ("gfx90a", "f32", "splits = 1"),
        ("gfx1201", None, "splits = 1"),
    ],
)
@pytest.mark.parametrize("lead", [10.5, 15])
def test_probabilities_far_below_that_of_a_sink(chip, mask, schedule, lead):
    q, k, v = halves(1, 0), halves(1024, 0.1), halves(1024, 1)
    q[..., 0], k[0, 0, 0, 0], v[0, 0, 0] = 8, lead, 0
    added = {"mask": np.zeros((1, 1024), np.float32)} if mask else {}
    assert error(attention(chip, mask=mask, schedule=schedule)(q, k, v, **added), attend(q, k, v)) < BOUNDS["f16"]


@pytest.mark.parametrize("queries", [1, 40])
@pytest.mark.parametrize("deviations", [(1, 1, 3e-5), (1e-4, 1e4, 1), (1e4, 1e-4, 1e4)])
def test_small_queries_keys_and_values(queries, deviations):
    q, k, v = map(halves, (queries, 200, 200), deviations)
    assert error(attention("gfx90a", schedule="splits = 1")(q, k, v), attend(q, k, v)) < BOUNDS["f16"]


def test_weights_with_no_scale_take_their_gain_too():
    check(linear("gfx90a", "f8_e4m3", "f16"), "f16", *random_weights("f8_e4m3", 21, 288), [16])
