"""Inputs of the kinds that broke other attention kernels. Outputs and scratch start as NaN."""

import functools

import numpy as np
import pytest

import wavesmith as ws
from tests.attention_oracle import Case
from tests.lowering.toolkit import CHIPS

pytestmark = pytest.mark.parametrize("chip", CHIPS)


@functools.cache
def kernel_for(chip, **options):
    return ws.compile(Case(**options).source(), chip, device="emulator").attend


def first_components(kernel, **arguments):
    out = np.full(arguments["q"].shape, np.nan, np.float32)
    kernel(**arguments, out=out, scratch=np.full(kernel.scratch_bytes(**arguments), 0xFF, np.uint8))
    assert (out == out[..., :1]).all()
    return out[0, 0, :, 0].tolist()


def rows(values, size=64):
    return np.repeat(np.array(values, np.float16)[None, None, :, None], size, axis=3)


def test_sums_beyond_f16(chip):
    kernel, zeros = kernel_for(chip, schedule="splits = 32"), rows([0] * 4096)
    assert first_components(kernel, q=rows([0]), k=zeros, v=zeros + 256) == [256]
    actual = first_components(kernel, q=rows([32], 128), k=rows([32, 0], 128), v=rows([1, 3], 128))
    assert actual == pytest.approx([1], rel=1e-3)


@pytest.mark.sweep
@pytest.mark.parametrize("splits", [1, 4])
def test_rows_and_splits_that_see_no_key(chip, splits):
    mask = np.full((32, 256), -np.inf, np.float32)
    mask[14:, 255] = 0
    kernel = kernel_for(chip, mask="f32", schedule=f"splits = {splits}")
    arguments = {"q": rows([0] * 32), "k": rows([1] * 256), "v": rows([7] * 256)}
    assert first_components(kernel, **arguments, mask=mask) == [0] * 14 + [7] * 18
    # As masks from PyTorch have it.
    assert first_components(kernel, **arguments, mask=np.nan_to_num(mask)) == [7] * 32


def test_the_corner_of_the_causal_mask(chip):
    kernel = kernel_for(chip, causal=True, schedule="splits = 1")
    for queries, keys, right in [(2, 5, [2.5, 3]), (5, 2, [0, 0, 0, 1, 1.5])]:
        actual = first_components(kernel, q=rows([0] * queries), k=rows([1] * keys), v=rows(range(1, keys + 1)))
        assert actual == pytest.approx(right, rel=1e-6)


@pytest.mark.sweep
@pytest.mark.parametrize("cache", ["f16", "q8_0"])
def test_unused_slots_that_hold_nan(chip, cache):
    page = rows([1, 2, 3, *[np.nan] * 13])
    if cache == "q8_0":
        page = np.concatenate([page[..., :1].view(np.uint8), np.ones((1, 1, 16, 32), np.uint8)] * 2, axis=3)
    kernel = kernel_for(chip, storage="paged", cache=(cache, cache), schedule="splits = 2")
    ids = {"block_table": np.zeros((1, 1), np.int32), "kv_lengths": np.array([3], np.int32)}
    assert first_components(kernel, q=rows([0]), k=page, v=page, **ids) == pytest.approx([2], rel=1e-6)


def test_an_empty_batch(chip):
    empty = np.zeros((0, 1, 5, 64), np.float16)
    assert kernel_for(chip)(empty, empty, empty).shape == empty.shape
