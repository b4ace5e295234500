"""`explain` speaks of the call that was asked, and of a dump as it stands."""

import json
import math
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wavesmith import frontend
from wavesmith.api.variants import Variants
from wavesmith.compiler import PASS_NAMES
from wavesmith.ir.graph.types import Guard
from wavesmith.options import Options
from wavesmith.tools.calls import sample_sizes
from wavesmith.tools.strip import main_loop

ATTENTION = """kernel k(q: f16[B, 4, S, 64], k: f16[B, 2, T, 64], v: f16[B, 2, T, 64]) -> f16[B, 4, S, 64] {
  return attention(q, k, v, causal = true)
}"""
PAGED = """kernel k(q: f16[B, 4, S, 64], k: f16[P, 2, 16, 64], v: f16[P, 2, 16, 64], n: i32[B], t: i32[B, W])
    -> f16[B, 4, S, 64] { return attention(q, k, v, kv_lengths = n, block_table = t) }"""
PACKED = """kernel k(q: f16[1, 4, S, 64], k: f16[1, 2, T, 64], v: f16[1, 2, T, 64], a: i32[B], b: i32[B])
    -> f16[1, 4, S, 64] { return attention(q, k, v, q_ends = a, kv_ends = b) }"""
EXPERTS = """kernel k(x: f16[M, 64], w: q8_0[8, 64, 64], ids: i32[M, 2]) -> f32[M, 2, 64] {
  return grouped_matmul(x, w, ids)
}"""
BATCHED = "kernel k(x: f16[B, S, 256], w: q8_0[512, 256]) -> f32[B, S, 512] { return matmul(x, w) }"


def explained(wavesmith, line):
    outcome = wavesmith(f"explain {line} --json")
    assert outcome.status == 0, outcome.err
    return json.loads(outcome.out)["launches"]


def reasons(launch):
    return "\n".join(reason for decision in launch["decisions"] for reason in decision["reasons"])


def number(pattern, launch):
    return int(re.search(pattern, reasons(launch))[1].replace(",", ""))


def cycles(launch):
    return number(r"about ([\d,]+) cycles", launch)


@pytest.mark.parametrize(
    ("source", "words", "workload"),
    [
        (ATTENTION, "B=3 S=8192", "3 x 8,192 queries over 8,192 keys"),
        (ATTENTION, "B=40 S=2 T=777", "40 x 2 queries over 777 keys"),
        (PAGED, "B=5 S=1 P=100 W=20", "5 x 1 queries over 320 keys"),
        (PACKED, "B=4 S=1000 T=2000", "4 x 250 queries over 500 keys"),
        (EXPERTS, "M=5000", "10,000 choices"),
        (EXPERTS, "M=1", "2 choices"),
        (BATCHED, "B=7 S=3000", "a token count of 21,000"),
        (BATCHED, "B=1 S=3", "a token count of 3"),
    ],
)
def test_estimates_are_for_the_sizes_that_were_asked(wavesmith, source, words, workload):
    Path("k.ws").write_text(source)
    (launch,) = (each for each in explained(wavesmith, f"k.ws --target sm_90 {words}") if "best of" in reasons(each))
    assert f"at {workload}" in reasons(launch)
    assert number(r"([\d,]+) workgroups over", launch) == launch["workgroups"]


def test_the_variant_is_the_one_that_a_call_runs_and_its_estimate_grows_with_the_call(wavesmith):
    line = "linear.ws --target gfx942 N=4096 K=64"
    (small,), (large,) = (explained(wavesmith, f"{line} M={tokens}") for tokens in (8192, 65536))
    program = frontend.load("linear.ws")
    calls = Variants(program, program.kernel("linear"), "gfx942", "llvm", Options())
    (called,) = calls.serving({"M": 8192, "N": 4096, "K": 64}).manifest.launches
    assert (small["name"], small["vgprs"]) == (large["name"], large["vgprs"]) == (called.symbol, called.resources.vgprs)
    assert 6 < cycles(large) / cycles(small) <= 8.5
    assert number(r"([\d,]+) workgroups over", large) == large["workgroups"] == 8 * small["workgroups"]


def test_a_range_shows_each_variant_that_serves_it_at_the_largest_size_asked(wavesmith):
    launches = explained(wavesmith, "linear.ws --target sm_90 M=3..6 N=64 K=64")
    assert {each["shapes"]: each["sizes"]["M"] for each in launches} == {"M = 2..4": 4, "M = 5..8": 6}


def test_a_count_is_of_a_call_whose_ids_reach_experts(wavesmith):
    Path("k.ws").write_text(EXPERTS)
    launches = explained(wavesmith, "k.ws --target gfx942 M=64 --count")
    assert launches[-1]["counts"]["global_read_bytes"] >= 8 * 64 * 68 + 128 * 64 * 2


guards = st.builds(
    lambda dims, low, width: Guard(dims, low, low + width),
    st.sampled_from([("B",), ("S",), ("B", "S")]),
    st.integers(1, 30),
    st.integers(0, 30),
)


@settings(max_examples=100, derandomize=True)
@given(st.lists(guards, max_size=4))
def test_a_call_is_found_just_where_the_guards_admit_one(drawn):
    drawn = [*drawn, Guard(("B", "S"), 1, 60)]
    calls = [{"B": b, "S": s} for b in range(1, 61) for s in range(1, 60 // b + 1)]
    admitted = [
        call for call in calls if all(each.min <= math.prod(map(call.get, each.dims)) <= each.max for each in drawn)
    ]
    assert sample_sizes(drawn) in (admitted or [None])


DECODE = "linear.ws --target gfx1201 M=1 N=64 K=8192"


def edited_dump(wavesmith, passes, pattern, replacement, line=DECODE):
    text, count = re.subn(pattern, replacement, wavesmith(f"opt {line} --passes {passes}").out)
    assert count
    Path("edited.mlir").write_text(text)
    return explained(wavesmith, "edited.mlir")


def test_an_edited_tile_has_the_figures_of_the_same_tile_pinned(wavesmith, monkeypatch):
    monkeypatch.setenv("WAVESMITH_SCHEDULE", "waves=1,tile_n=2,lanes_per_row=32,splits=1,unroll=4")
    (edited,) = edited_dump(
        wavesmith, "fuse,select-unpack,legalize-tiles", r"unroll = 4 : i64,\n", "unroll = 1 : i64,\n"
    )
    (before,) = explained(wavesmith, DECODE)
    monkeypatch.setenv("WAVESMITH_SCHEDULE", "waves=1,tile_n=2,lanes_per_row=32,splits=1,unroll=1")
    (pinned,) = explained(wavesmith, DECODE)
    assert number(r"(\d+) registers as compiled", edited) == edited["vgprs"] == pinned["vgprs"] != before["vgprs"]
    assert cycles(edited) == cycles(pinned) != cycles(before)
    assert "edited to unroll = 1, where this pass chooses unroll = 4" in reasons(edited)
    assert "best of" not in reasons(edited)


def test_an_edited_unpacking_or_op_has_none_of_its_old_reasons(wavesmith):
    Path("k.ws").write_text("kernel k(x: f16[1, 64], w: q8_0[8, 64]) -> f32[1, 8] { return silu(matmul(x, w)) }")
    line = "k.ws --target gfx1201"
    (launch,) = edited_dump(wavesmith, "fuse,select-unpack", r'fn = "silu"', 'fn = "tanh"', line)
    assert "registers: tanh" in reasons(launch) and "silu" not in reasons(launch)
    general = (
        'unpack = {alternative = 0, operand = "f32", regime = "decode", strategy = "general", strides = [1, 2, 4]}'
    )
    (launch,) = edited_dump(wavesmith, "fuse,select-unpack", r"unpack = \{[^}]*\}", general, line)
    assert "strategy = general" in reasons(launch) and "chose " not in reasons(launch)


def test_an_unedited_dump_is_explained_as_its_source_is(wavesmith):
    line = "linear.ws --target gfx1201 M=2..4 N=64 K=256"
    Path("same.mlir").write_text(wavesmith(f"opt {line} --passes fuse,select-unpack,legalize-tiles").out)
    assert explained(wavesmith, "same.mlir M=3") == explained(wavesmith, line.replace("2..4", "3"))
    assert "no variant for M=9" in wavesmith("explain same.mlir M=9").err


def test_a_dump_of_tile_ir_is_estimated_simulated_and_drawn_at_the_sizes_asked(wavesmith):
    line, passes = "linear.ws --target gfx942 N=64 K=256", PASS_NAMES[: PASS_NAMES.index("tile-to-lane")]
    Path("tiles.mlir").write_text(wavesmith(f"opt {line} M=9..16 --passes {','.join(passes)}").out)
    (dumped,), (direct,) = (explained(wavesmith, f"{each} M=10 --simulate") for each in ("tiles.mlir", line))
    assert dumped["decisions"][:-1] == direct["decisions"] and "at a token count of 10" in reasons(dumped)
    assert dumped["simulated"]["cycles"] == direct["simulated"]["cycles"]
    assert wavesmith("explain tiles.mlir --html a.html").status == 0


def test_a_plan_edited_in_lane_ir_is_not_taken_for_the_code(wavesmith):
    (launch,) = edited_dump(wavesmith, ",".join(PASS_NAMES), r"unroll = \d : i64", "unroll = 7 : i64")
    assert not any(each["choice"] for each in launch["decisions"])
    assert "edited after lowering" in reasons(launch)


def test_registers_in_the_reasons_are_those_of_the_code_that_was_built(wavesmith):
    (launch,) = edited_dump(wavesmith, ",".join(PASS_NAMES), r"\d+ registers as", "1 registers as")
    assert number(r"(\d+) registers as compiled", launch) == launch["vgprs"]


@pytest.mark.parametrize(
    ("assembly", "lines"),
    [
        ("s_cbranch_scc0 .L2|.L1:|global_store_b32|s_endpgm|.L2:|v_add|s_branch .L1", None),
        ("s_branch .L2|.L1:|v_add|s_cbranch_scc0 .L3|.L2:|v_mul|s_branch .L1|.L3:|s_endpgm", (3, 4, 6, 7)),
        (".L1:|s_cbranch_vccz .L3|.L2:|s_cbranch_scc1 .L1|s_endpgm|.L3:|v_add|s_branch .L2", (2, 4)),
        (".L1:|v_add|v_add|.L2:|v_mul|s_cbranch_scc1 .L2|s_cbranch_scc1 .L1|s_endpgm", (5, 6)),
        (
            ".L1:|s_getpc_b64 s[0:1]|.Lpost_getpc0:|s_add_u32 s0, s0, (.L1-.Lpost_getpc0)&15|s_setpc_b64 s[0:1]",
            (2, 4, 5),
        ),
    ],
    ids=["a cold block that returns", "rotated", "a cold block inside is left out", "nested", "a long branch"],
)
def test_a_loop_is_a_cycle_and_not_any_branch_backwards(assembly, lines):
    loop = main_loop(assembly.replace("|", "\n"))
    assert (loop and loop.lines) == lines
