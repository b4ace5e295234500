"""What the language and the schedules of attention refuse, and what a schedule leaves alone."""

import json
import re

import pytest

import wavesmith as ws
from tests.attention_oracle import Case
from tests.lowering.toolkit import ROOT
from wavesmith import compiler, frontend
from wavesmith.tools.cli import main

PLAIN = "q: f16[B, 4, S, 64], k: f16[B, 2, T, 64], v: f16[B, 2, T, 64]"


def source(parameters=PLAIN, options="", schedule=""):
    shape = re.search(r"\[.*?\]", parameters)[0]
    return f"kernel a({parameters}) -> f32{shape} {{ return attention(q, k, v, {options}) }}\n{schedule}"


def lowered(text, chip="gfx950", **dims):
    module = compiler.graph(frontend.parse(text), "a", chip, {"B": 1, "S": 512} | dims)
    compiler.run_passes(module)
    return module


@pytest.mark.parametrize(
    ("parameters", "options", "complaint"),
    [
        (PLAIN.replace("q: f16", "q: q8_0"), "", "queries of f16, bf16 or f32"),
        (PLAIN.replace("f16", "f32"), "", "k must be f16, bf16 or in a block format"),
        (PLAIN.replace("q: f16", "q: f32").replace("v: f16", "v: bf16"), "", "v must be f16, as k is"),
        (PLAIN.replace("v: f16", "v: bf16"), "", "v must be f16, as q is"),
        (PLAIN.replace("[B, 2", "[B, 3"), "", "4 query heads cannot share 3"),
        (PLAIN.replace("64", "60"), "", "a multiple of 8 up to 576, not 60"),
        (PLAIN.replace("64", "584"), "", "up to 576, not 584"),
        (PLAIN.replace("v: f16[B, 2, T", "v: f16[B, 2, U"), "", r"v \[B, G, T, DV\]"),
        (PLAIN, "casual = true", "no option 'casual'; did you mean 'causal'"),
        (PLAIN, "causal = 1", "causal is true or false"),
        (PLAIN, "window = 0", "window must be"),
        (PLAIN, "window = 4, causal = false", "needs causal = true"),
        (PLAIN, "chunk = 0", "chunk must be"),
        (PLAIN, "lse = 1", "lse is true or false"),
        (f"{PLAIN}, s: bf16[4]", "sinks = s", r"sinks must be f32\[4\](?s:.*)f32\(...\) converts"),
        (f"{PLAIN}, s: f32[2]", "alibi = s", r"alibi must be f32\[4\]"),
        (f"{PLAIN}, n: i32[B, 4, S, P]", "indices = n", r"indices must be i32\[B, S, P\]"),
        (PLAIN, "softcap = 0", "softcap must be above 0"),
        (PLAIN, "scale = q", "scale must be a number"),
        (f"{PLAIN}, m: f16[T, S]", "mask = m", r"mask must be \[S, T\]"),
        (f"{PLAIN}, n: i32[C]", "kv_lengths = n", "kv_lengths has C, q has B"),
        (f"{PLAIN}, n: f32[B]", "kv_lengths = n", r"kv_lengths must be i32\[B\]"),
        (f"{PLAIN}, n: i32[B]", "q_ends = n", "so its first is 1"),
        (f"{PLAIN}, n: i32[B]", "kv_ends = n, kv_lengths = n", "goes with neither"),
    ],
)
def test_a_wrong_call_is_refused_at_its_line(parameters, options, complaint):
    with pytest.raises(ws.CompileError, match=rf"<string>:1:\d+: error: (?s:.*){complaint}"):
        frontend.parse(source(parameters, options))


def test_sizes_are_checked_once_they_are_bound():
    with pytest.raises(ws.CompileError, match=r"cannot share 3 heads(?s:.*)G = 3"):
        lowered(source(PLAIN.replace("[B, 2", "[B, G")), G=3)


@pytest.mark.parametrize(
    ("chip", "pins", "complaint"),
    [
        ("gfx950", "interleave = iglp1, barriers = true", "iglp1 and scheduling barriers exclude each other"),
        ("gfx950", "interleave = iglp2", "interleave is one of"),
        ("sm_90", "interleave = iglp0", "sm_90 has no interleave named 'iglp0'"),
        ("gfx1201", "tile_n = 128, stages = 3", r"bytes of LDS; gfx1201 allows(?s:.*)keys 3 x(?s:.*)stages = 1 fits"),
        ("gfx942", "stages = 0, interleave = groups", "needs at least one stage of LDS"),
        ("gfx1201", "tile_n = 24", "tile_n must be a multiple of 16"),
        ("gfx1201", "splits = 1000", "splits must be from 1 to 256"),
        ("gfx942", "waves = 4, tile_m = 4096", "registers a lane"),
    ],
)
def test_a_schedule_that_cannot_be_built_is_refused(chip, pins, complaint):
    with pytest.raises(ws.CompileError, match=rf"<string>:2:\d+: error: (?s:.*){complaint}"):
        lowered(source(schedule=f"schedule a {{ {pins} }}"), chip)


def test_the_environment_changes_the_mode_and_no_bit(monkeypatch):
    case, results = Case(size=8, queries=(20,), keys=(300,), schedule="interleave = groups"), []
    for setting, mode in [("", "groups"), ("  Interleave = NONE ", "none"), ("", "groups")]:
        monkeypatch.setenv("WAVESMITH_SCHEDULE", setting)
        kernel = ws.compile(case.source(), "gfx942", device="emulator").attend
        results.append(kernel(**case.call()[0]).tobytes())
        assert kernel.last_launches[0].launch.symbol.endswith(f"_attention_{mode}")
    assert len(set(results)) == 1


def test_a_schedule_changes_only_the_shapes_that_it_names():
    schedule = "schedule a for gfx950 when B == 1 { waves = 4, interleave = iglp1 }"

    def files(chip, batch, schedule):
        return compiler.build(lowered(source(PLAIN.replace("64", "16"), schedule=schedule), chip, B=batch)).bundle.files

    assert files("gfx950", 2, schedule) == files("gfx950", 2, "")
    assert all("_iglp1." in name or "_combine." in name for name in files("gfx950", 1, schedule))


def test_explain_prints_the_key_loop(capsys):
    command = ["explain", str(ROOT / "examples" / "attention.ws"), "--target", "gfx950", "B=1", "S=8192"]
    assert main([*command, "--json"]) == 0
    loop = json.loads(capsys.readouterr().out)["launches"][0]["main_loop"]
    assert loop["strip"].count("M") == loop["mix"]["matrix"] > 0
    assert main(command) == 0
    printed = capsys.readouterr().out
    assert f"overlap {loop['overlap']:.0%}\n    {loop['strip'][:80]}" in printed
    assert "interleave = groups, with 8 waves a CU; the best tile with none has" in printed
