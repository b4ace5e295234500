"""Scores that rise along the keys, so that queries move their references at different tiles, or just fail to."""

import numpy as np
import pytest

import wavesmith as ws
from tests.attention_oracle import BOUNDS, FLOATS, Case, error


@pytest.mark.parametrize(
    ("chip", "type", "options"),
    [
        ("gfx950", "f16", {}),
        ("gfx942", "bf16", {"softcap": 400.0}),
        ("gfx1151", "f16", {"softcap": 400.0}),
        ("gfx1201", "bf16", {}),
    ],
)
def test_scores_that_rise_and_fall(chip, type, options):
    rng, keys, pins = np.random.default_rng(0), 330, "rescale = lazy, waves = 2, tile_n = 32, splits = 1"
    q, k, v = (rng.standard_normal((1, 1, count, 32)) / 4 for count in (37, keys, keys))
    q[..., 0], k[..., 0] = np.linspace(-4, 12, 37), np.arange(keys) / 32
    q, k, v = (each.astype(FLOATS[type]) for each in (q, k, v))
    scores = q.astype(np.float64) @ k.astype(np.float64).swapaxes(2, 3)
    scores = 400 * np.tanh(scores / 400) if options else scores
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    expected = weights @ v.astype(np.float64) / weights.sum(axis=-1, keepdims=True)

    kernel = ws.compile(Case(type, scale=1.0, schedule=pins, **options).source(), chip, device="emulator").attend
    actual = kernel(q, k, v)
    assert max(map(error, actual[0, 0], expected[0, 0])) < BOUNDS[type]
    # The queries whose scores rise do not change the bits of the others in their wave.
    calm = np.where(np.arange(37)[:, None] < 12, q, 0).astype(q.dtype)
    np.testing.assert_array_equal(kernel(calm, k, v)[:, :, :12], actual[:, :, :12])


def test_hopper_refuses_it():
    with pytest.raises(ws.CompileError, match=r"sm_90 rescales its sums only eagerly(.|\n)*rescale = eager fits"):
        ws.compile(Case(schedule="rescale = lazy").source(), "sm_90").attend.stages(B=1, H=1, G=1, S=64, T=64, D=64)
