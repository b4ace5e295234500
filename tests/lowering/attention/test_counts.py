"""What the final assembly of attention uses, and its simulated cycles."""

import functools

import pytest

from benchmarks.harness.building import variant
from benchmarks.harness.cases import Attention
from benchmarks.harness.simulation import total_of
from tests.lowering.toolkit import CHIPS, on_both_families
from wavesmith.api.simulation import simulate_call
from wavesmith.tools import counting
from wavesmith.tools.bindings import Bindings
from wavesmith.tools.strip import MainLoop, main_loop

LONG = Attention(32, 8, 8192, 8192, 128, causal=True)


@functools.cache
def built(chip, case):
    return variant(case.source(), chip, case.dims, case.schedule)


def simulated(chip, case):
    bundle = built(chip, case)
    return total_of(simulate_call(bundle, bundle.manifest.kernels[0], case.dims, {}, timeline=0).values())


def check_lean(chip, case):
    """A short call shows the bank conflicts, as all tiles are alike."""
    launch = (bundle := built(chip, case)).manifest.launches[0]
    sizes = Bindings.parse(["B=1", f"S={min(case.queries, 1025)}", "T=130"])
    counts = counting.count_call(bundle, sizes)[launch.symbol]
    assert (launch.resources.spills, launch.resources.scratch_bytes) == (0, 0)
    assert counts["lds_conflict_cycles"] <= 0.05 * counts["lds_cycles"]


@pytest.mark.sweep
@pytest.mark.parametrize(("size", "chip"), [*on_both_families((40, 64, 72, 128)), (128, "gfx942")])
def test_prefill(chip, size):
    check_lean(chip, Attention(32, 8, 8192, 8192, size, causal=True))


@pytest.mark.parametrize("chip", CHIPS)
def test_decode(chip):
    check_lean(chip, Attention(32, 8, 1, 8192, 128))


@pytest.mark.parametrize("chip", ["gfx942", "gfx950"])
def test_long_prefill_keeps_the_matrix_unit_busy(chip):
    assert simulated(chip, LONG).matrix_busy > 0.75


@pytest.mark.parametrize("chip", ["gfx942", "gfx950"])
def test_long_decode_keeps_memory_busy(chip):
    assert simulated(chip, Attention(32, 8, 1, 8192, 128, batch=32)).memory_busy > 0.7


@pytest.mark.sweep
def test_heads_and_sequences_cost_alike():
    batched, headed = (Attention(heads, heads, 512, 512, 32, True, batch=256 // heads) for heads in (1, 256))
    assert simulated("gfx942", batched).cycles == pytest.approx(simulated("gfx942", headed).cycles, rel=0.05)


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
