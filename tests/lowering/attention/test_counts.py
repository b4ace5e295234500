"""What the final assembly of attention uses. These figures are exact, not timed."""

import pytest

from benchmarks.attention_counts import SIZES, count
from tests.lowering.toolkit import CHIPS, on_both_families
from wavesmith.tools.strip import MainLoop, main_loop


@pytest.mark.parametrize(("size", "chip"), [*on_both_families(SIZES), (128, "gfx942")])
def test_prefill(chip, size):
    counted = count(chip, size)
    assert (counted.resources.spills, counted.resources.scratch_bytes) == (0, 0)
    assert counted.conflict_share < 0.05
    if chip in ("gfx942", "gfx950") and size == 128:
        assert counted.resources.vgprs + counted.resources.agprs <= 256
        assert counted.waves_per_cu >= 8
        assert counted.overlap >= 0.85


@pytest.mark.parametrize("chip", CHIPS)
def test_decode(chip):
    counted = count(chip, 128, queries=1)
    assert (counted.resources.spills, counted.resources.scratch_bytes) == (0, 0)
    assert counted.conflict_share < 0.05


def test_the_loop_as_lowered_overlaps_little():
    assert count("gfx950", 128, "interleave = none").overlap < 0.7


def test_overlap_caps_each_run_at_twice_the_mean():
    step, add = "v_mfma_f32_16x16x32_bf16", "v_add_f32"
    assert MainLoop((step, add, "ds_read_b128", step, "v_exp_f32", "s_nop 0")).overlap == 1
    assert MainLoop((*[add] * 5, *[step] * 4, *[add] * 3)).overlap == 0.5
    assert MainLoop((add,)).overlap is None


def test_the_main_loop_is_the_one_without_masks():
    assembly = """
    .LBB0_1: ; edge tiles
        v_wmma_f32_16x16x16_f16 v[0:7], v[8:11], v[12:15], v[0:7]
        v_cmp_lt_i32 vcc_lo, v1, v2
        v_dual_cndmask_b32 v3, v3, v4 :: v_dual_mul_f32 v4, v5, v6
        s_cbranch_scc1 .LBB0_1
    .LBB0_2:
        v_wmma_f32_16x16x16_f16 v[0:7], v[8:11], v[12:15], v[0:7]
        v_dual_add_f32 v3, v3, v4 :: v_dual_mul_f32 v4, v5, v6
        s_cbranch_scc1 .LBB0_2
    """
    assert main_loop(assembly).strip == "Mvvs"


def test_a_block_that_was_moved_out_of_the_way_is_left_out():
    assembly = """
    .LBB0_1:
        s_cbranch_vccz .LBB0_3
    .LBB0_2:
        v_mfma_f32_16x16x16_f16 v[0:3], v[8:9], v[12:13], v[0:3]
        s_cbranch_scc1 .LBB0_1
        s_endpgm
    .LBB0_3:
        v_mul_f32 v0, v0, v4
        s_branch .LBB0_2
    """
    assert main_loop(assembly).strip == "sMs"
