"""Heads that waves take in slices, and latent attention, whose V is a view of K."""

import numpy as np
import pytest

import wavesmith as ws
from benchmarks.attention_options import LATENT, microseconds, reading
from benchmarks.attention_options import Case as Timed
from tests.attention_oracle import BOUNDS, Case, error
from tests.lowering.toolkit import spills


def checked(chip, case, source=None):
    kernel, (arguments, expected) = ws.compile(source or case.source(), chip, device="emulator").attend, case.call()
    assert error(kernel(**arguments), expected) < BOUNDS[case.type]
    assert spills(kernel) == 0
    return kernel, arguments


@pytest.mark.parametrize(("chip", "size", "queries"), [("gfx1151", 576, 11), ("gfx1201", 512, 1)])
def test_wide_heads_spill_nothing(chip, size, queries):
    checked(chip, Case(size=size, heads=2, queries=(queries,), keys=(37,), causal=True))


@pytest.mark.parametrize(("chip", "cache"), [("gfx942", "bf16"), ("gfx1151", "q8_0")])
def test_a_latent_cache_is_loaded_once(chip, cache):
    """Two lengths are compared, since a call also loads its queries and one tile too many."""
    sizes = {"type": "bf16", "size": 576, "value_size": 512, "heads": 3, "cache": (cache, cache), "latent": True}
    case = Case(**sizes, keys=(64,), schedule="splits = 1")
    kernel, arguments = checked(chip, case)
    (short,), k = kernel.last_launches, arguments["k"]
    kernel(arguments["q"], np.concatenate([k, k], axis=2))
    (long,) = kernel.last_launches
    # On RDNA 3 both halves of a wave load each operand, and a block's scale is loaded with each of its pieces.
    most = 1.4 if cache == "bf16" else 2 * 1.4
    assert long.counts.global_read_bytes - short.counts.global_read_bytes < most * k.nbytes


def test_values_may_be_the_last_columns_of_the_keys():
    case = Case(size=192, value_size=128, heads=4, keys=(50,), latent=True)
    arguments, expected = case.call()
    kernel = ws.compile(case.source().replace(":128]", "64:192]"), "gfx950", device="emulator").attend
    assert error(kernel(*(np.roll(arguments[name], 64, axis=-1) for name in "qk")), expected) < BOUNDS["f16"]


def test_an_infinity_in_one_slice_of_a_query_spoils_all_of_its_result():
    kernel, arguments = checked("gfx942", Case(size=320, heads=2, keys=(20,)))
    arguments["q"][0, 0, 0, 40], arguments["k"][..., 40] = np.inf, -1
    assert np.isnan(kernel(**arguments)).all(axis=-1).tolist() == [[[True], [False]]]


def test_latent_decode_is_nearly_as_fast_as_reading_its_cache():
    least = reading("gfx942", LATENT.batch * LATENT.keys * LATENT.size)
    assert least / microseconds("gfx942", Timed(LATENT, ("latent",))) > 0.7


def test_a_batch_invariant_wide_head_has_the_same_bits_in_decode_and_prefill():
    case = Case(
        size=320, heads=2, queries=(17,), keys=(40,), alibi=True, causal=True, schedule="batch_invariant = true"
    )
    kernel, arguments = checked("gfx950", case)
    last = kernel(**arguments | {"q": arguments["q"][:, :, -1:]})
    assert np.array_equal(last, kernel(**arguments)[:, :, -1:])
