"""Every format on every AMD chip, in both regimes, at sizes off every tile edge."""

import itertools

import gguf
import numpy as np
import pytest

from benchmarks.harness.cases import Matmul
from benchmarks.simulated import ours
from tests import oracle
from tests.lowering.toolkit import (
    CHIPS,
    FLOATS,
    check,
    linear,
    on_both_families,
    ragged_k,
    random_activations,
    random_weights,
)
from tests.real_weights import real_tensors

TOKENS = [1, 3, 16, 17, 129, 257]
COMMON = ["q4_0", "q8_0", "q4_k", "q6_k"]
OTHERS = [name for name in oracle.FORMATS if name not in COMMON]
REAL = ["blk.3.attn_q", "blk.3.ffn_gate", "blk.0.attn_v", "blk.3.ffn_down", "blk.0.ffn_down", "blk.3.attn_k"]


@pytest.mark.parametrize(
    ("name", "activations", "chip"),
    on_both_families([(name, kind) for kind in ("q8_1", "f16") for name in [*COMMON, *FLOATS]]),
)
def test_random_blocks(name, activations, chip):
    """The two chips of a case share its token counts, and each has both regimes."""
    tokens = TOKENS[(len(name) + CHIPS.index(chip) // 2) % 2 :: 2]
    check(linear(chip, name, activations), activations, *random_weights(name, 37, ragged_k(name)), tokens)


@pytest.mark.sweep
@pytest.mark.parametrize(("name", "chip"), on_both_families(REAL))
def test_real_tensors(name, chip):
    """The two chips of a tensor have different activations."""
    tensor = real_tensors()[f"{name}.weight"]
    w, activations = tensor.data[:75], ["q8_1", "f16"][(REAL.index(name) // 2 + CHIPS.index(chip) // 2) % 2]
    values = gguf.dequantize(w, tensor.tensor_type).astype(np.float64)
    tokens = TOKENS[(REAL.index(name) + CHIPS.index(chip) // 2) % 3 :: 3]
    check(linear(chip, tensor.tensor_type.name.lower(), activations), activations, w, values, tokens)


@pytest.mark.sweep
@pytest.mark.parametrize(("name", "chip"), list(zip(OTHERS, itertools.cycle(CHIPS))))
def test_other_formats(name, chip):
    """Formats of a kind follow each other, so each kind meets several chips, and both activations in both regimes."""
    weights = random_weights(name, 21, ragged_k(name))
    for activations, m in zip(("q8_1", "f16"), (1, 19) if CHIPS.index(chip) in (0, 3) else (19, 1), strict=True):
        check(linear(chip, name, activations), activations, *weights, [m])


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("name", "activations", "chip"),
    on_both_families(
        [("q4_k", "f32"), ("q8_0", "f32"), ("f32", "f32"), ("q4_0", "bf16"), ("q6_k", "bf16"), ("bf16", "bf16")]
    ),
)
def test_other_activations(name, activations, chip):
    check(linear(chip, name, activations), activations, *random_weights(name, 21, ragged_k(name)), [1, 7, 70])


@pytest.mark.parametrize("chip", ["gfx1151", "gfx950"])
@pytest.mark.parametrize("k", [1, 7, 72, 101])
def test_plain_weights_take_any_k(k, chip):
    check(linear(chip, "f16", "f16"), "f16", *random_weights("f16", 5, k), [1, 20])


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("name", "activations", "chip"), on_both_families([("q4_k", "q8_1"), ("q6_k", "f16"), ("q5_0", "bf16")])
)
def test_hip_gives_the_bits_of_llvm(name, activations, chip):
    w, _ = random_weights(name, 21, ragged_k(name))
    through_llvm, through_hip = (linear(chip, name, activations, backend) for backend in ("llvm", "hip"))
    for m in (1, 19):
        x = random_activations(activations, m, ragged_k(name))
        assert np.array_equal(through_hip(x, w), through_llvm(x, w))


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("chip", "activations", "m", "schedule"),
    [
        ("gfx1201", "q8_1", 5, "waves = 2, lanes_per_row = 4, tile_m = 3, tile_n = 32, unroll = 3"),
        ("gfx942", "f16", 2, "lanes_per_row = 64, tile_n = 8"),
        ("gfx950", "q8_1", 40, "regime = decode"),
        ("gfx1151", "f16", 1, "regime = prefill, lanes_per_row = 1"),
        ("gfx1151", "f16", 70, "lanes_per_row = 2, stages = 1, tile_k = 32"),
        ("gfx1201", "f16", 70, "stages = 3, tile_k = 256, tile_m = 32, waves = 1"),
        ("gfx942", "q8_1", 70, "matrix = i8_32x32x16, stages = 4"),
        ("gfx950", "q8_1", 70, "matrix = i8_32x32x32"),
        ("gfx950", "f16", 70, "matrix = f16_32x32x16, waves = 16"),
        ("gfx942", "f16", 70, "matrix = f16_32x32x8"),
        ("gfx1201", "f16", 20, "unpack = general"),
        ("gfx942", "q8_1", 2, "unpack = general"),
        ("gfx1201", "q8_1", 20, "unpack = mantissa"),
    ],
)
def test_pinned_schedules(chip, activations, m, schedule):
    check(linear(chip, "q4_k", activations, schedule=schedule), activations, *random_weights("q4_k", 37, 768), [m])


def test_a_router_of_many_f32_tokens_is_right_and_coalesced():
    """With 128 bytes for each lane in a load, the simulated time is 67 us."""
    check(linear("gfx1201", "f32", "f32"), "f32", *random_weights("f32", 37, 288), [70])
    assert ours("gfx1201", Matmul("f32", "f32", 512, 128, 2048)).microseconds < 30
