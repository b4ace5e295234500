"""Which tiles an additive mask has attention skip, and that no other is lost or taken twice."""

import numpy as np
import pytest

import wavesmith as ws
from tests.attention_oracle import BOUNDS, error


def attend(chip, mask, schedule, poisoned=slice(0), size=16):
    """Returns the count of MMAs, having checked the result. The poisoned keys and values are NaN."""
    shape = ", ".join([*map(str, mask.shape[:-2]), "S", "T"])
    source = f"""kernel attend(q: f16[1, 2, S, D], k: f16[1, 1, T, D], v: f16[1, 1, T, D], mask: f32[{shape}])
      -> f32[1, 2, S, D] {{ return attention(q, k, v, mask = mask) }}
    schedule attend {{ {schedule} }}"""
    rng, (queries, keys) = np.random.default_rng(0), mask.shape[-2:]
    q, k, v = (np.float16(rng.standard_normal((1, *rows, size))) for rows in ((2, queries), (1, keys), (1, keys)))
    scores = np.float64(q) @ np.float64(k[0, 0]).T / size**0.5 + mask
    weights = np.exp(scores - scores.max(axis=-1, keepdims=True))
    expected = weights / weights.sum(axis=-1, keepdims=True) @ np.float64(v[0, 0])
    k[:, :, poisoned] = v[:, :, poisoned] = np.nan
    kernel = ws.compile(source, chip, device="emulator").attend
    assert error(kernel(q, k, v, np.float32(mask)), expected) < BOUNDS["f16"]
    return sum(each.counts.matrix for each in kernel.last_launches)


def hiding(is_seen):
    return np.where(is_seen, 0, -np.inf)


@pytest.mark.parametrize(
    ("chip", "queries", "schedule"),
    [
        ("gfx950", 40, "waves = 2, tile_m = 64, tile_n = 32, interleave = groups, splits = 1"),
        ("gfx1201", 2, "waves = 1, tile_n = 32, splits = 2"),
    ],
)
def test_hidden_tiles_are_neither_multiplied_nor_read(chip, queries, schedule):
    keys = np.arange(501)
    is_hidden = (keys // 64 % 2 == 1) | (keys > 430)
    some = attend(chip, hiding(np.tile(~is_hidden, (queries, 1))), schedule, poisoned=keys // 64 % 2 == 1)
    assert some <= 0.5 * attend(chip, np.zeros((queries, 501)), schedule)


def test_a_mask_with_heads_keeps_what_any_of_them_sees():
    mask = hiding(np.arange(200) // 32 == np.reshape([1, 4], (2, 1, 1))).repeat(35, axis=1)
    mask[1, 33, 199] = 3
    attend("gfx1151", mask, "tile_n = 32", poisoned=slice(64, 128))


def test_tiles_past_a_full_list_are_all_taken():
    """Each of a wave's 32 slots takes 32 tiles here."""
    keys = np.arange(34 * 32 * 16 + 5)
    attend("gfx1201", hiding((keys % 512 == 7) | (keys > 17400))[None], "waves = 1, tile_n = 16, splits = 1", size=8)


def test_a_row_of_the_lowest_float_is_not_hidden():
    mask = np.zeros((20, 70))
    mask[3], mask[4, :64] = np.finfo(np.float32).min, np.finfo(np.float32).min
    attend("gfx942", mask, "interleave = none")
