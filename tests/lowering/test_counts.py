"""Counts are exact, so the limits that the kernels are held to are tests."""

import itertools

import pytest

from benchmarks.counts import count
from tests.lowering.toolkit import CHIPS
from wavesmith import compiler, frontend

OTHER_INTEGERS = ["q4_1", "q5_0", "q5_1", "q2_k", "q3_k", "q5_k", "iq4_nl", "iq4_xs", "mxfp4", "nvfp4"]
LIMITS = {
    **dict.fromkeys(["q4_0", "q8_0", "q8_1", "q1_0", "q2_0", "q2_0_g128", "tq2_0"], 1.25),
    "q4_k": 2.0,
    "q6_k": 2.5,
    **dict.fromkeys(OTHER_INTEGERS, 2.75),
}


@pytest.mark.sweep
@pytest.mark.parametrize(("name", "chip"), list(zip(LIMITS, itertools.cycle(CHIPS))))
def test_decode(name, chip):
    """The limits are on a call that quantizes the activations once, and not in each workgroup."""
    counted = count(chip, name, "q8_1", 1, schedule="fuse_stage = false")
    assert counted.operations_per_weight <= LIMITS[name]
    assert (counted.lds_instructions, counted.spills) == (0, 0)


@pytest.mark.parametrize(("name", "chip"), [("q4_0", "gfx1201"), ("q4_k", "gfx1151")])
def test_a_fused_stage_keeps_those_limits_where_workgroups_have_many_rows(name, chip):
    assert count(chip, name, "q8_1", 1).operations_per_weight <= LIMITS[name]


@pytest.mark.sweep
@pytest.mark.parametrize("chip", CHIPS)
def test_prefill(chip):
    counted = count(chip, "q4_k", "f16", 128)
    assert counted.operations_per_weight <= 3.5
    assert counted.conflict_share < 0.05
    assert counted.spills == 0


def test_a_sample_of_the_tiles_gives_the_counts_of_all():
    assert count("gfx1201", "q4_0", "q8_1", 1) == count("gfx1201", "q4_0", "q8_1", 1, every=1)


@pytest.mark.parametrize("main_loop", ["plain", "interleaved"])
def test_a_residual_is_loaded_for_many_tokens_before_any_is_waited_for(main_loop):
    source = "kernel k(x: f16[M, K], w: f16[N, K], r: f16[M, N]) -> f16[M, N] { return matmul(x, w) + r }"
    schedule = f"waves = 2, tile_m = 64, tile_n = 64, matrix = f16_16x16x16, main_loop = {main_loop}"
    graph = compiler.graph(frontend.parse(source), "k", "gfx942", {"M": (33, 64), "N": 64, "K": 64}, override=schedule)
    (assembly,) = (text.decode() for name, text in compiler.build(graph).bundle.files.items() if name.endswith(".s"))
    before, _, after = assembly.partition("global_store")
    assert before.count("global_load_dwordx2") + before.count("global_load_dword ") >= 8
    assert "global_load" not in after
