"""Where the source quantizes activations to match the weights, prefill runs on the narrow matrix instructions."""

import numpy as np
import pytest

import wavesmith as ws
from tests import oracle
from tests.lowering.toolkit import CHIPS, error, linear, ragged_k, random_activations, random_weights, spills

CASES = [
    ("gfx1201", "q4_0", "q4_0", "v_wmma_i32_16x16x32_iu4"),
    ("gfx1201", "q4_k", "q4_0", "v_wmma_i32_16x16x32_iu4"),
    ("gfx1151", "q4_1", "q4_0", "v_wmma_i32_16x16x16_iu4"),
    ("gfx1201", "f8e4m3", "f8e4m3", "v_wmma_f32_16x16x16_fp8_fp8"),
    ("gfx1201", "mxfp6", "f8e4m3", "v_wmma_f32_16x16x16_fp8_fp8"),
    ("gfx1201", "f8e5m2", "f8e5m2", "v_wmma_f32_16x16x16_bf8_bf8"),
    ("gfx942", "f8e4m3", "f8e4m3", "v_mfma_f32_16x16x32_fp8_fp8"),
    ("gfx942", "mxfp4", "f8e4m3", "v_mfma_f32_16x16x32_fp8_fp8"),
    ("gfx950", "f8e4m3", "f8e4m3", "v_mfma_f32_16x16x32_fp8_fp8"),
    ("gfx950", "mxfp4", "mxfp4", "v_mfma_scale_f32_16x16x128_f8f6f4"),
    ("gfx950", "mxfp6", "mxfp6", "v_mfma_scale_f32_16x16x128_f8f6f4"),
    # With no instruction for the type, the codes are widened exactly.
    ("gfx1151", "f8e4m3", "f8e4m3", "v_wmma_f32_16x16x16_f16"),
    ("gfx1201", "q4_k", "f8e5m2", "v_wmma_f32_16x16x16_f16"),
]
# HIP differs from LLVM IR by the instruction's builtin, so one case of each goes through it.
FIRST_CASES = {(chip, instruction): (w, x) for chip, w, x, instruction in reversed(CASES)}


@pytest.mark.sweep
@pytest.mark.parametrize(("chip", "weights", "activations", "instruction"), CASES)
def test_narrow_instructions(chip, weights, activations, instruction):
    k = ragged_k(weights)
    w, values = random_weights(weights, 37, k)
    kernel = linear(chip, weights, activations)
    for m in (2, 70):
        x = random_activations("f32", m, k)
        y = kernel(x, w)
        # The products are exact, so against the quantized activations only f32's rounding is left.
        assert error(y, oracle.decode(ws.quantize(x, activations, search=False), activations) @ values.T) < 1e-5
    assert instruction in kernel.last_launches[-1].counts.by_opcode
    assert spills(kernel) == 0
    if (weights, activations) == FIRST_CASES[chip, instruction]:
        assert np.array_equal(linear(chip, weights, activations, "hip")(x, w), y)


@pytest.mark.parametrize("chip", CHIPS)
def test_every_ocp_code_keeps_its_value(chip):
    """-0 is NaN to an FNUZ instruction, and NaN is 240."""
    w = np.zeros((256, 34), np.uint8)
    w[:, 1], w[:, 2] = 0x3C, np.arange(256)
    x = np.zeros((16, 32), np.float32)
    x[:, 0] = 448
    y = linear(chip, "f8e4m3", "f8e4m3")(x, w)
    np.testing.assert_array_equal(y, np.tile(448 * oracle.decode(w, "f8e4m3")[:, 0], (16, 1)))
