"""Decode that turns 16-bit activations into integers. Only sm_90 does, so a changed AMD chip stands in for it."""

import numpy as np
import pytest

import wavesmith as ws
from tests.lowering.toolkit import FLOATS, error, linear, random_activations, random_weights

ALLOWED = "fixed_point = true"


@pytest.fixture(scope="module")
def chip(tmp_path_factory):
    path = tmp_path_factory.mktemp("chips") / "integers.toml"
    path.write_text('extends = "gfx1201"\nstages_fixed_point = true\n')
    return path


@pytest.mark.parametrize(
    ("name", "activations", "k"), [("q4_k", "bf16", 1280), pytest.param("q6_k", "f16", 768, marks=pytest.mark.sweep)]
)
def test_the_error_is_far_below_that_of_rounding_to_16_bits(chip, name, activations, k):
    kernel, (w, values) = linear(chip, name, activations, schedule=ALLOWED), random_weights(name, 37, k)
    x = random_activations(activations, 1, k)
    assert error(kernel(x, w), x.astype(np.float64) @ values.T) < 3e-5
    assert '"i16"' in kernel.stages(M=1, N=37, K=k)["lower"]


def test_each_expert_of_a_sum_stages_its_own_activations(chip):
    source = """kernel k(h: bf16[1, 3, 768], ids: i32[1, 3], w: q4_k[4, 37, 768]) -> f32[1, 37] {
      return sum(grouped_matmul(h, w, ids), 1)
    }
    schedule k { fixed_point = true }"""
    kernel, (w, values) = ws.compile(source, chip, device="emulator").k, random_weights("q4_k", 4 * 37, 768)
    h, ids = random_activations("bf16", 1, 3, 768), np.int32([[3, 0, 2]])
    expected = np.einsum("mek,menk->mn", h.astype(np.float64), values.reshape(4, 37, 768)[ids])
    assert error(kernel(h, ids, w.reshape(4, 37, -1)), expected) < 3e-5
    assert len(kernel.last_launches) == 1
    assert '"i16"' in kernel.stages()["lower"]


def identity():
    """With these weights of q8_0, the results are the activations as they were multiplied."""
    blocks = np.zeros((64, 2, 34), np.uint8)
    blocks[..., :2], rows = np.float16(1).reshape(1).view(np.uint8), np.arange(64)
    blocks[rows, rows // 32, 2 + rows % 32] = 1
    return blocks.reshape(64, -1)


@pytest.mark.parametrize("schedule", ["", "regime = decode"])
def test_activations_stay_floats_unless_the_source_allows_it(schedule):
    assert '"i16"' not in linear("sm_90", "q8_0", "bf16", schedule=schedule).stages(M=1, N=64, K=64)["lower"]


def test_an_outlier_zeroes_only_the_small_values_of_its_own_group(chip):
    x = np.float16([[1e4] + [1e-2] * 63])
    found = linear(chip, "q8_0", "f16", schedule=ALLOWED)(x, identity())
    np.testing.assert_array_equal(found[0], [1e4, *[0] * 31, *x[0, 32:]])


def test_allowing_it_changes_nothing_on_a_chip_that_has_no_use_for_it():
    """A pin would keep 5 tokens in the decode regime."""
    plain, allowed = (linear("gfx1201", "q8_0", "f16", schedule=each) for each in ("", ALLOWED))
    assert plain.stages(M=5, N=16, K=64)["assembly"] == allowed.stages(M=5, N=16, K=64)["assembly"]


def test_no_value_moves_by_more_than_its_share_of_the_largest(chip):
    rows = np.arange(64)
    kernel, w = linear(chip, "q8_0", "bf16", schedule=ALLOWED), identity()
    for peak in (1e-20, 255 / 256, -255 / 256, 127 / 128, 1, 3e38):
        x = (peak * np.geomspace(1, 1e-5, 32) * (-1) ** rows[:32] * [[1], [1e-3]]).astype(FLOATS["bf16"])
        exact, found = x.astype(np.float64), kernel(x.reshape(1, 64), w).reshape(2, 32)
        assert (abs(found - exact) <= 2.0**-15 * 1.01 * abs(exact[:, :1])).all()
        assert (found == exact)[:, :12].all()
    for bad in (np.nan, np.inf):
        assert np.isnan(kernel(np.where(rows == 40, bad, 1).astype(FLOATS["bf16"])[None], w)).all()
