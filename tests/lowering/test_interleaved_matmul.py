"""Prefill with an interleaved main loop: its values at sizes off every edge, and what the simulator makes of it."""

import numpy as np
import pytest

import wavesmith as ws
from benchmarks.harness.cases import Matmul
from benchmarks.simulated import ours
from tests.lowering.toolkit import BOUNDS, check, error, linear, linear_source, random_activations, random_weights

LARGE = "waves = 8, tile_m = 256, tile_n = 256, tile_k = 64, splits = 1"


@pytest.mark.parametrize(
    ("chip", "weights", "activations", "pins", "n", "k", "tokens"),
    [
        ("gfx950", "q4_k", "f16", LARGE, 300, 768, 300),
        ("gfx942", "bf16", "bf16", LARGE, 259, 224, 257),
        ("gfx950", "q6_k", "bf16", "waves = 8, waves_along_k = 4, tile_m = 64, tile_n = 64, splits = 2", 70, 2304, 100),
        ("gfx942", "q4_0", "f16", "waves = 4, waves_along_k = 2, tile_m = 16, tile_n = 32, splits = 3", 1101, 1120, 40),
        ("gfx942", "iq4_nl", "f16", "waves_along_k = 2", 136, 640, 40),
        ("gfx1201", "q8_0", "f16", "waves = 8, tile_m = 256, tile_n = 128, tile_k = 32", 130, 224, 270),
        ("gfx1151", "q5_k", "bf16", "waves_along_k = 2, lanes_per_row = 2", 100, 768, 50),
        ("gfx1151", "f16", "f16", "tile_m = 16, tile_n = 64, lanes_per_row = 1, splits = 1", 300, 160, 100),
    ],
)
def test_values(chip, weights, activations, pins, n, k, tokens):
    kernel = linear(chip, weights, activations, schedule=f"main_loop = interleaved, {pins}")
    check(kernel, activations, *random_weights(weights, n, k), [tokens])


def test_the_hip_has_the_same_bits():
    (w, _), x = random_weights("q4_k", 70, 768), random_activations("f16", 40, 768)
    llvm, hip = (linear("gfx950", "q4_k", "f16", each, schedule="waves_along_k = 2")(x, w) for each in ("llvm", "hip"))
    assert llvm.tobytes() == hip.tobytes()


def test_the_order_of_the_loop_changes_no_bit():
    pins = "matrix = f16_32x32x8, tile_k = 64, waves_along_k = 1, splits = 1, staging = registers"
    (w, _), x = random_weights("q4_k", 70, 768), random_activations("f16", 40, 768)
    plain, interleaved = (
        linear("gfx942", "q4_k", "f16", schedule=f"main_loop = {each}, {pins}")(x, w)
        for each in ("plain", "interleaved")
    )
    assert plain.tobytes() == interleaved.tobytes()


def test_what_lies_past_a_row_is_not_multiplied():
    """The last span is loaded again in its place, so an infinity there would become NaN if the mask came too late."""
    w, x = np.ones((64, 224), np.float16), np.ones((40, 224), np.float16)
    x[3, -1] = np.inf
    y = linear("gfx942", "f16", "f16", schedule="main_loop = interleaved, tile_k = 128")(x, w)
    assert np.isposinf(y[3]).all()
    assert (np.delete(y, 3, axis=0) == 224).all()


def test_two_matmuls_and_their_epilogue_pass_through_lds():
    source = """kernel k(x: f16[M, K], gate: q4_0[N, K], up: q4_0[N, K], r: f32[M, N]) -> f32[M, N] {
      return silu(matmul(x, gate)) * matmul(x, up) + r
    }
    schedule k { waves_along_k = 2, splits = 1 }"""
    (gate, g), (up, u) = (random_weights("q4_0", 99, 416, seed) for seed in (0, 1))
    x, r = random_activations("f16", 50, 416) / np.float16(16), random_activations("f32", 50, 99)
    a, b = (x.astype(np.float64) @ each.T for each in (g, u))
    y = ws.compile(source, "gfx950", device="emulator").k(x, gate, up, r)
    assert error(y, a / (1 + np.exp(-a)) * b + r) < BOUNDS["f16"]


@pytest.mark.parametrize(("chip", "n", "resident"), [("gfx950", 32 * 40 - 3, 1), ("gfx1201", 32 * 10, 2)])
def test_only_a_last_round_that_is_at_most_half_full_is_split(chip, n, resident):
    """A round has 256 workgroups on gfx950 and 64 on gfx1201, so 7, 9 and 10 tiles of tokens leave 9%, 41% and 56%."""
    source = "kernel k(x: f16[M, K], w: f16[N, K], r: f32[M, N]) -> f32[M, N] { return relu(matmul(x, w) + r) }"
    tile = "waves = 2, waves_along_k = 1, tile_m = 16, tile_n = 32, tile_k = 64"
    schedule = f"schedule k {{ split_tail = true, resident = {resident}, {tile} }}"
    kernel = ws.compile(f"{source}\n{schedule}", chip, device="emulator").k
    w, values = random_weights("f16", n, 416)
    for m, launches in {100: 2, 140: 2, 160: 1}.items():
        x, r = random_activations("f16", m, 416), random_activations("f32", m, n)
        assert error(kernel(x, w, r), np.maximum(x.astype(np.float64) @ values.T + r, 0)) < BOUNDS["f16"]
        assert len(kernel.last_launches) == launches


@pytest.mark.parametrize(
    ("chip", "pins", "message"),
    [
        ("sm_90", "regime = prefill, main_loop = interleaved", "cannot be interleaved"),
        ("gfx90a", "main_loop = interleaved", "cannot be interleaved"),
        ("gfx950", "main_loop = interleaved, staging = direct", "fills 2 stages through registers"),
        (
            "gfx950",
            "split_tail = true, splits = 2, batch_invariant = true",
            "a split tail needs .* no batch invariance",
        ),
        ("gfx950", "main_loop = plain, waves_along_k = 2", "only an interleaved main loop has waves along k"),
    ],
)
def test_pins_that_rule_it_out_are_refused(chip, pins, message):
    kernel = ws.compile(linear_source("q4_0", "f16", schedule=pins), chip).linear
    with pytest.raises(ws.CompileError, match=rf"{message}(.|\n)* fits"):
        kernel.stages(M=128, N=256, K=256)


@pytest.mark.parametrize(
    ("chip", "weights", "tokens", "least"),
    [("gfx950", "q4_k", 4096, 0.75), ("gfx942", "q4_k", 128, 0.35), ("gfx1201", "q8_0", 4096, 0.85)],
)
def test_the_matrix_unit_is_kept_busy(chip, weights, tokens, least):
    assert ours(chip, Matmul(weights, "f16", tokens, 12288, 4096)).matrix_busy >= least
