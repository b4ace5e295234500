"""Inputs of the kinds that broke other quantized kernels. The emulator checks every access against its buffer."""

import numpy as np
import pytest

from tests import oracle
from tests.lowering.toolkit import CHIPS, linear

pytestmark = pytest.mark.parametrize("chip", CHIPS)


def halves(*values):
    return np.array(values, np.float16).view(np.uint8)


def blocks_of(name, value):
    """One block, built by hand, whose every element is `value`."""
    parts = {
        "q4_0": [halves(value), [0x99] * 16],
        "q5_0": [halves(value), [0xFF] * 4, [0x11] * 16],
        "q8_0": [halves(value), [1] * 32],
        "q6_k": [[0x11] * 128, [0xAA] * 64, [1] * 16, halves(value)],
        # These have a minimum: 2 * value - value.
        "q4_1": [halves(value, -value), [0x22] * 16],
        "q5_1": [halves(value, -value), [0] * 4, [0x22] * 16],
        "q4_k": [halves(value, value), [1] * 8, [0x11] * 4, [0x22] * 128],
        "q5_k": [halves(value, value), [1] * 8, [0x11] * 4, [0] * 32, [0x22] * 128],
    }[name]
    block = np.concatenate(parts).astype(np.uint8)
    assert (oracle.decode(block, name) == value).all()
    return block


def weights(name, k, by_row):
    return np.stack([np.tile(blocks_of(name, value), k // oracle.block_size(name)[0]) for value in by_row])


@pytest.mark.sweep
@pytest.mark.parametrize("name", ["q4_k", "q5_k", "q4_1"])
def test_a_block_sum_of_activations_beyond_f16(name, chip):
    kernel = linear(chip, name, "q8_1")
    for m in (1, 20):
        assert (kernel(np.full((m, 256), 4064, np.float32), weights(name, 256, [1])) == 1040384).all()


def test_f32_activations_are_never_narrowed(chip):
    kernel = linear(chip, "q8_0", "f32")
    for m in (1, 63, 64, 65):
        assert (kernel(np.full((m, 32), 130048, np.float32), weights("q8_0", 32, [2**-7])) == 32512).all()


@pytest.mark.sweep
@pytest.mark.parametrize("k", [32, 96, 1664, 10944])
def test_k_of_whole_blocks_but_not_whole_tiles(k, chip):
    by_row = 1 + np.arange(6) % 4
    kinds = ("f16", np.float16, 0), ("q8_1", np.float32, 1e-3)
    for (activations, dtype, tolerance), m in zip(kinds, (1, 15) if CHIPS.index(chip) % 2 else (15, 1), strict=True):
        y = linear(chip, "q4_0", activations)(np.ones((m, k), dtype), weights("q4_0", k, by_row))
        np.testing.assert_allclose(y, np.tile(k * by_row, (m, 1)), rtol=tolerance)


@pytest.mark.parametrize(("name", "k"), [("q5_0", 32), ("q5_1", 32), ("q6_k", 256)])
def test_an_odd_n_under_several_rows_a_wave(name, k, chip):
    kernel = linear(chip, name, "f16", schedule="lanes_per_row = 32, tile_n = 32")
    guarded = np.full((4, 5), np.nan, np.float32)
    kernel(np.float16([[1] * k, [2] * k]), weights(name, k, [1, 2, 3]), out=guarded[1:3, 1:4])
    assert guarded[1:3, 1:4].tolist() == [[k, 2 * k, 3 * k], [2 * k, 4 * k, 6 * k]]
    assert np.isnan(guarded).sum() == guarded.size - 6


@pytest.mark.parametrize("m", [2, 20])
def test_strided_views(m, chip):
    x, w = np.full((m, 64), np.nan, np.float16), np.full((3, 68), 0xFF, np.uint8)
    x[:, :32], w[:, :34] = np.arange(1, m + 1)[:, None], blocks_of("q8_0", 1)
    y = linear(chip, "q8_0", "f16")(x[:, :32], w[:, :34])
    assert y.tolist() == [[32 * (row + 1)] * 3 for row in range(m)]


def test_an_empty_batch(chip):
    kernel = linear(chip, "q4_0", "q8_1")
    y = kernel(np.empty((0, 64), np.float32), weights("q4_0", 64, [1] * 16))
    assert (y.shape, y.dtype, kernel.last_launches) == ((0, 16), np.float32, ())
