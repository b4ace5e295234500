"""Weights that mixed-precision FMAs scale, beside the MMAs."""

import numpy as np
import pytest

import wavesmith as ws
from tests.lowering.toolkit import FLOATS, check, linear, linear_source, ragged_k, random_weights

TOKENS = 40


def weights_as_multiplied(kernel, activations, w, k):
    """Rows of the identity bring each weight into the result as the MMA got it."""
    columns = np.linspace(0, k - 1, TOKENS).astype(int)
    return kernel(np.eye(k, dtype=FLOATS[activations])[columns], w).T, columns


@pytest.mark.parametrize(
    ("name", "activations", "chip", "last_places"),
    [
        ("q4_k", "f16", "gfx950", 0.51),
        ("mxfp4", "bf16", "gfx950", 0.51),
        ("q2_k", "f16", "gfx942", 0.51),
        ("q6_k", "bf16", "gfx950", 0.51),
        ("q4_0", "bf16", "gfx942", 0.72),
        ("iq4_xs", "bf16", "gfx1201", 0.72),
    ],
)
def test_each_weight_is_rounded_once_with_no_packed_instruction_and_no_reordering(name, activations, chip, last_places):
    k, kernel = ragged_k(name), linear(chip, name, activations, schedule="waves_along_k = 1, splits = 1")
    w, values = random_weights(name, 40, k)
    found, columns = weights_as_multiplied(kernel, activations, w, k)
    wanted, bits = values[:, columns], {"f16": 11, "bf16": 8}[activations]
    last_place = np.maximum(np.ldexp(1.0, np.frexp(wanted)[1] - bits), 2.0**-24)
    assert (np.abs(found - wanted) <= last_places * last_place).all()
    assert abs(np.sum(found * wanted) / np.sum(wanted * wanted) - 1) < 3e-4
    assert len(kernel.last_launches) == 1
    assert not [name for name in kernel.last_launches[0].counts.by_opcode if name.startswith("v_pk_")]


def test_scales_near_the_top_of_f32_take_another_way():
    declaration = "format wide { block 32; d: f32; qs: u8[32]; value(i) = d * (qs[i] & 15) }\n"
    kernel = ws.compile(declaration + linear_source("wide", "bf16"), "gfx942", device="emulator").linear
    codes = np.arange(32, dtype=np.uint8) % 16
    w = np.tile(np.concatenate([np.float32([2.0**120]).view(np.uint8), codes]), (8, 1))
    found, columns = weights_as_multiplied(kernel, "bf16", w, 32)
    assert (found == 2.0**120 * codes[columns].astype(np.float64)).all()


@pytest.mark.parametrize(("name", "backend", "tokens"), [("nvfp4", "llvm", 1), ("f8e4m3", "hip", 3)])
def test_small_floats_are_converted_two_at_a_time(name, backend, tokens):
    kernel = linear("gfx950", name, "bf16", backend, schedule="splits = 1")
    check(kernel, "bf16", *random_weights(name, 37, ragged_k(name)), [tokens])
    assert any(name.startswith("v_cvt_scalef32_pk_f16") for name in kernel.last_launches[0].counts.by_opcode)
