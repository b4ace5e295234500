"""A NaN or an infinity reaches the results that depend on it, and no others."""

import numpy as np
import pytest

import wavesmith as ws
from tests import oracle
from tests.attention_oracle import Case
from tests.lowering.toolkit import linear_source, random_activations, random_weights

SPOILERS = [np.inf, -np.inf, np.nan]


def spoiled(tokens, k):
    """Tokens 1 to 3 each have one value that is not finite."""
    x = random_activations("f32", tokens, k)
    x[[1, 2, 3], [0, k // 2 + 5, k - 1]] = SPOILERS
    return x


def assert_only_those_tokens_are_nan(y):
    assert np.isnan(y[1:4]).all()
    assert np.isfinite(np.delete(y, [1, 2, 3], axis=0)).all()


def on_both_devices(source, chip):
    return [ws.compile(source, chip, device=device) for device in ("emulator", "reference")]


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("chip", "weights", "activations", "tokens"),
    [
        ("gfx1201", "q4_k", "q8_1", 5),
        ("gfx942", "q4_0", "q8_1", 20),
        ("gfx1151", "q4_0", "q4_0", 20),
        ("gfx1201", "f8e4m3", "f8e4m3", 20),
        ("gfx950", "mxfp4", "mxfp4", 20),
        ("gfx942", "q8_0", "nvfp4", 5),
    ],
)
def test_through_quantized_activations(chip, weights, activations, tokens):
    for module in on_both_devices(linear_source(weights, activations), chip):
        assert_only_those_tokens_are_nan(module.linear(spoiled(tokens, 256), random_weights(weights, 32, 256)[0]))


@pytest.mark.parametrize("result", ["normed", "matmul(quantize(normed, q8_1), w)"])
def test_through_a_norm(result):
    source = (
        f"kernel k(x: f32[M, 64], w: q4_0[64, 64]) -> f32[M, 64] {{ normed = rms_norm(x, 1, 1e-6); return {result} }}"
    )
    for module in on_both_devices(source, "gfx1201"):
        assert_only_those_tokens_are_nan(module.k(spoiled(5, 64), random_weights("q4_0", 64, 64)[0]))


@pytest.mark.parametrize("name", ["q8_0", "q4_1", "iq4_nl", "mxfp4", "mxfp6", "q1_0"])
def test_into_stored_blocks(name):
    block = oracle.block_size(name)[0]
    x, source = spoiled(5, 3 * block), f"kernel k(x: f32[M, K]) -> {name}[M, K] {{ return x }}"
    emulated, reference = (module.k(x) for module in on_both_devices(source, "gfx1201"))
    np.testing.assert_array_equal(emulated, reference)
    with np.errstate(all="ignore"):
        is_finite = np.isfinite(oracle.decode(emulated, name)).reshape(5, 3, block)
    assert (is_finite == np.isfinite(x).reshape(5, 3, block).all(axis=2, keepdims=True)).all()


@pytest.mark.parametrize(
    ("chip", "type", "softcap"), [("gfx1201", "f16", None), ("gfx942", "bf16", None), ("gfx950", "f16", 30)]
)
def test_an_infinite_query_is_not_taken_for_one_that_sees_no_key(chip, type, softcap):
    case = Case(type=type, queries=(5,), keys=(20,), softcap=softcap)
    arguments, _ = case.call()
    arguments["k"] = np.abs(arguments["k"])
    arguments["q"][0, 0, [1, 2, 3], [0, 37, 63]] = SPOILERS
    for module in on_both_devices(case.source(), chip):
        assert_only_those_tokens_are_nan(module.attend(**arguments)[0, 0])
