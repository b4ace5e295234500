"""What limits a CU's workgroups, as LLVM counts them and as a schedule caps them."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import wavesmith as ws
from benchmarks import limits
from tests.lowering import toolkit
from wavesmith import compiler, frontend, targets
from wavesmith.planning.matmul import prefill_plain
from wavesmith.targets.occupancy import Occupancy, lds_for_cap, least_cap
from wavesmith.tools.cli import main


@pytest.mark.parametrize(
    ("chip", "used", "summary"),
    [
        ("gfx950", (4, 64, 32768), "4 x 4 waves, 4 a SIMD, limited by LDS; 5 a SIMD would take 768 fewer bytes of LDS"),
        ("gfx1151", (4, 224, 0), r"limited by registers; 7 a SIMD would take 8 fewer registers \(224 to 216\)$"),
        ("gfx942", (4, 32, 0, 104), "7 a SIMD, limited by scalar registers; 8 a SIMD would take 4 fewer scalar"),
        ("gfx942", (1, 32, 0), "32 x 1 waves, 8 a SIMD, limited by wave slots and workgroup slots$"),
    ],
)
def test_the_limit_and_the_way_past_it(chip, used, summary):
    assert re.search(summary, str(Occupancy(targets.load(chip), *used)))


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.sampled_from(targets.names()), st.integers(1, 32))
def test_a_cap_takes_the_least_lds_that_enforces_it(name, cap):
    target = targets.load(name)
    size = lds_for_cap(target, cap := max(cap, least_cap(target))) + target.lds.reserved
    assert size - target.lds.reserved <= target.lds.per_workgroup
    assert target.lds.per_cu // size <= cap < target.lds.per_cu // (size - target.lds.granule)


def test_a_cap_holds_and_changes_no_result(tmp_path, capsys):
    (path := tmp_path / "k.ws").write_text(
        source := toolkit.linear_source("f16", "f16", schedule="resident = 2, waves = 4")
    )
    assert main(["explain", str(path), "--target", "gfx942", "M=1", "N=64", "K=256", "--json"]) == 0
    (launch,) = json.loads(capsys.readouterr().out)["launches"]
    assert (65536 // launch["lds_bytes"], launch["waves_per_simd"]) == (2, 2)
    assert (launch["occupancy"]["workgroups"], launch["occupancy"]["limited_by"]) == (2, ["LDS"])
    w, values = toolkit.random_weights("f16", 64, 256)
    toolkit.check(ws.compile(source, "gfx942", device="emulator").linear, "f16", w, values, [1])


def test_a_cap_on_hopper_leaves_room_for_the_driver():
    program = frontend.parse(toolkit.linear_source("f16", "f16", schedule="resident = 3"))
    (launch,) = compiler.build(
        compiler.graph(program, "linear", "sm_90", {"M": 1, "N": 64, "K": 256})
    ).bundle.manifest.launches
    assert 228 * 1024 // (launch.dynamic_lds_bytes + 1024) == 3


def test_a_tile_whose_grid_is_too_large_is_refused():
    program = frontend.parse(toolkit.linear_source("f16", "f16", schedule="waves = 2, tile_m = 16, tile_k = 32"))
    with pytest.raises(
        ws.CompileError, match=r"workgroups; with 2 waves a launch has 67,108,863(.|\n)*tile_m = \d+ fits"
    ):
        compiler.run_passes(compiler.graph(program, "linear", "gfx1201", {"M": 2**24, "N": 2**14, "K": 64}))


def test_lds_that_is_first_used_in_a_branch_is_asked_for_at_the_launch():
    """The launch that inverts each chunk's matrix for the delta rule does so in LDS, and only where it has work."""
    source = """kernel k(q: f16[1, 1, S, 32], state: f32[1, 1, 32, 32], b: f32[1, 1, S]) -> f32[1, 1, S, 32] {
      return linear_attention(q, q, q, state, beta = b)
    }"""
    bundle = compiler.build(compiler.graph(frontend.parse(source), "k", "sm_90", {"S": (100, 200)})).bundle
    asked = [
        each.dynamic_lds_bytes
        for each in bundle.manifest.launches
        if b"st.shared" in bundle.files[f"{each.symbol}.ptx"]
    ]
    assert asked and all(asked)


def test_a_wave_that_the_compiled_code_loses_is_won_back_by_another_tile(monkeypatch):
    """Our estimates of registers seldom fall short, so here they are made to, in a launch that waits on barriers."""
    monkeypatch.setattr(prefill_plain, "registers_of", lambda problem, tile: 24)
    monkeypatch.setattr(prefill_plain, "_BARRIER_CYCLES", 10_000)
    pins = "waves = 4, tile_n = 128, tile_k = 64, stages = 2, main_loop = plain"
    program = frontend.parse(toolkit.linear_source("q8_0", "f16", schedule=pins))
    build = compiler.build(compiler.graph(program, "linear", "gfx942", {"M": 16, "N": 128 * 304 * 8, "K": 256}))
    (launch,) = build.bundle.manifest.launches
    reasons = "\n".join(reason for decision in build.decisions[launch.symbol] for reason in decision.reasons)
    set_aside = re.findall(r"set aside, as it takes \d+ registers, so that a CU holds (\d)", reasons)
    assert set_aside and max(map(int, set_aside)) < launch.resources.waves_per_simd
    assert f"{launch.resources.vgprs} registers as compiled" in reasons


@pytest.mark.parametrize(
    "case",
    [
        limits.Case("q6_k", "gfx90a", 8, "q8_1", 12288, 4096),
        limits.Case("iq4_xs", "gfx1100", 16, "f16", 32, 4096),
        limits.Case("q5_0", "gfx950", 128, "f16", 4096, 12288),
    ],
)
def test_a_sample_of_the_sweep_keeps_within_the_limits(case):
    assert set(limits.verdicts(case)) in ({limits.EQUAL}, {limits.EQUAL, limits.EXPLAINED}, {limits.EXPLAINED})


def test_each_round_of_the_sweep_has_every_format_chip_and_regime():
    cases = list(limits.cases(["q4_0", "q6_k"], targets.amd_names()))
    assert len(set(cases)) == len(cases) == (each_round := 2 * len(targets.amd_names()) * 4) * 6
    assert len({case[:3] for case in cases[:each_round]}) == each_round
