"""compile, explain and opt."""

import json
import re
from pathlib import Path

import pytest

from wavesmith.compiler import PASS_NAMES
from wavesmith.runtime.bundle import Bundle

SOURCE = "linear.ws --target gfx1201 M=1 N=48 K=256"
RESOURCES = {"vgprs", "agprs", "sgprs", "lds_bytes", "spills", "waves_per_simd"}
COUNTS = {"valu", "matrix", "salu", "lds", "lds_cycles", "lds_conflict_cycles"} | {
    "global_read_bytes",
    "global_write_bytes",
}


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


@pytest.mark.sweep
def test_every_dump_compiles_to_the_bytes_of_the_source(wavesmith):
    assert wavesmith(f"compile {SOURCE} -o direct").status == 0
    assert {Path(name).suffix for name in contents("direct")} == {".ll", ".hip", ".s", ".hsaco", ".json"}
    printed = wavesmith(f"opt {SOURCE} --dump stages").out
    dumps = sorted(Path("stages").iterdir(), key=lambda dump: int(dump.stem.partition("-")[0]))
    assert [dump.stem for dump in dumps] == [f"{index}-{name}" for index, name in enumerate(["input", *PASS_NAMES])]
    assert dumps[-1].read_text() == printed
    for dump in dumps:
        assert wavesmith(f"opt {dump}").out == printed
        assert wavesmith(f"compile {dump} -o {dump.stem}").status == 0
        assert contents(dump.stem) == contents("direct")
    wavesmith(f"opt {dumps[2]} --dump resumed")
    assert contents("resumed") == {dump.name: dump.read_bytes() for dump in dumps[3:]}
    assert "is for gfx1201, not gfx942" in wavesmith(f"opt {dumps[0]} --target gfx942").err
    assert "fixed already" in wavesmith(f"compile {dumps[0]} N=1 -o other").err
    assert json.loads(wavesmith(f"explain {dumps[-1]} --count --json").out)["launches"][-1]["counts"]["valu"] > 0


def test_a_diff_shows_what_the_chosen_passes_changed(wavesmith):
    out = wavesmith(f"opt {SOURCE} --passes fuse,select-unpack --diff").out
    assert re.findall(r"^\+\+\+ after (.*)", out, re.MULTILINE) == ["fuse", "select-unpack"]


def test_a_bundle_has_all_kernels_unless_one_is_named(wavesmith):
    Path("two.ws").write_text(
        "kernel twice(x: f32[M, K]) -> f32[M, K] { return 2 * x }\n"
        "kernel half(x: f32[M, D]) -> f32[M, D] { return x / 2 }"
    )
    for words, names in (("K=8 D=4", ["twice", "half"]), ("D=4 --kernel half", ["half"])):
        assert wavesmith(f"compile two.ws --target sm_90 {words} -o bundle").status == 0
        assert [kernel.name for kernel in Bundle.load("bundle").manifest.kernels] == names
    assert "choose one: --kernel twice | half" in wavesmith("opt two.ws --target sm_90").err


def test_explain_counts_one_call(wavesmith):
    report = json.loads(wavesmith(f"explain {SOURCE} --count --json").out)
    for launch in report["launches"]:
        assert all(type(launch[name]) is int for name in RESOURCES)
        assert set(launch["counts"]) == COUNTS
    counts = [launch["counts"] for launch in report["launches"]]
    assert counts[-1]["global_write_bytes"] == 48 * 4
    assert counts[-1]["global_read_bytes"] >= 48 * 256 // 32 * 34
    assert report["operations_per_weight"] == sum(each["valu"] for each in counts) * 32 / (48 * 256)


def test_explain_gives_reasons_and_labels_its_counts(wavesmith):
    out = wavesmith(f"explain {SOURCE} --count").out
    assert re.search(r"  legalize-tiles: .*waves = \d+.*\n    - \w", out)
    assert "Counted on the emulator" in out


def test_ptx_has_no_registers_without_ptxas(wavesmith, monkeypatch):
    monkeypatch.setenv("PATH", "")
    report = json.loads(wavesmith("explain linear.ws --target sm_90 M=1 N=48 K=256 --json").out)
    assert {launch["vgprs"] for launch in report["launches"]} == {None}
