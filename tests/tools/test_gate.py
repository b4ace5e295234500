import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import wavesmith as ws
from wavesmith import compiler, frontend, targets
from wavesmith.ir.context import parse_module
from wavesmith.ir.graph.module import Graph
from wavesmith.passes.lower import Lower
from wavesmith.planning.matmul import decode
from wavesmith.targets import toolchain
from wavesmith.tools.cli import main
from wavesmith.tools.gate import accepted, capture, config, mix, tables
from wavesmith.tools.gate.record import LaunchSummary, Record, Summary
from wavesmith.tools.gate.verdicts import Scope

ROOT = Path(__file__).parents[2]
CLANG = shlex.join([str(toolchain._zig()), "clang"])
SOURCE = """
kernel scale(x: f32[M, K]) -> f32[M, K] { return 3 * x }
kernel linear(x: f16[M, K], w: q4_0[N, K]) -> f32[M, N] { return matmul(quantize(x, q8_1), w) }
"""
EXCLUDED = '[[excluded]]\nsource = "k.ws"\nkernels = ["linear"]\n'
CASES = """format_version = 1
[[cases]]
source = "k.ws"
kernels = ["scale"]
targets = ["gfx942"]
shapes = ["K=64"]
whole_text = true
[[cases]]
source = "k.ws"
kernels = ["scale"]
targets = ["sm_90"]
shapes = ["M=1..4 K=64"]
"""
CONFIG = CASES + EXCLUDED


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


def edit(path, old, new):
    assert old in Path(path).read_text()
    Path(path).write_text(Path(path).read_text().replace(old, new))


def write_gate(folder, config):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "k.ws").write_text(SOURCE)
    (folder / "gate.toml").write_text(config)
    return folder


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    folder = write_gate(tmp_path_factory.mktemp("gate"), CONFIG)
    assert main(["gate", str(folder), "--update"]) == 0
    return folder


@pytest.fixture(autouse=True)
def golden(recorded, wavesmith):
    shutil.copytree(recorded, "golden")


def add_case(kernel="linear", target="gfx1201", shape="M=1 N=4096 K=8192", more=""):
    case = f'[[cases]]\nsource = "k.ws"\nkernels = ["{kernel}"]\ntargets = ["{target}"]\nshapes = ["{shape}"]\n{more}\n'
    Path("golden/gate.toml").write_text((CASES if kernel == "linear" else CONFIG) + case)


def row(out, label):
    """The recorded and the present figure."""
    return [int(figure.replace(",", "")) for figure in re.search(rf"^ *{label} +(\S+) +(\S+)", out, re.M).groups()]


def test_unchanged_code_passes_whatever_the_schedule_variable_says(wavesmith, monkeypatch):
    monkeypatch.setenv("WAVESMITH_SCHEDULE", "waves=3000")
    assert wavesmith("gate")[:2] == (0, "gate passed: 2 cases (3 launches) identical to the recordings\n")


def test_a_change_of_the_source_shows_as_a_diff_until_it_is_recorded(wavesmith):
    edit("golden/k.ws", "3 * x", "5 * x")
    status, out, _ = wavesmith("gate")
    assert status == 1
    assert "changed: gfx942/k.scale.K=64\nfirst difference: the input, before any pass\ncause: the source" in out
    assert "changed: sm_90/k.scale.M=1..4,K=64" in out
    assert any(line.startswith("-") and "3.0" in line for line in out.splitlines())
    assert any(line.startswith("+") and "5.0" in line for line in out.splitlines())
    assert wavesmith("gate --update").status == wavesmith("gate").status == 0


def test_a_halved_unroll_changes_no_result_and_is_caught(wavesmith, monkeypatch):
    def result():
        rng = np.random.default_rng(0)
        x, w = rng.standard_normal((1, 8192), np.float32), rng.standard_normal((16, 8192), np.float32)
        module = ws.load("golden/k.ws", target="gfx1201", device="emulator")
        return module.linear(x.astype(np.float16), ws.quantize(w, "q4_0"))

    def prefer(unroll):
        monkeypatch.setattr(decode, "plans", lambda problem, pins: plans(problem, {**pins, "unroll": unroll}))

    plans = decode.plans
    pins = "waves = 1, tile_n = 2, lanes_per_row = 32, fuse_stage = false"
    edit("golden/k.ws", "kernel scale", f"schedule linear {{ {pins} }}\nkernel scale")
    add_case(shape="M=1 N=16 K=8192")
    prefer(4)
    wavesmith("gate --update --only linear")
    before = result()
    prefer(2)
    assert result().tobytes() == before.tobytes()

    status, out, _ = wavesmith("gate --only linear")
    assert status == 1
    assert "first difference: the output of the pass legalize-tiles\ncause: Wavesmith" in out
    assert re.search(r"^-.* unroll = 4 .*\n\+.* unroll = 2 ", out, re.M)
    assert row(out, "legalize-tiles: unroll") == [4, 2]
    # Two rows of 32 weights in each chunk, four weights to an instruction.
    assert row(out, "v_dot4_i32_iu8") == [4 * 2 * 32 // 4, 2 * 2 * 32 // 4]
    assert row(out, "VGPRs")[0] > row(out, "VGPRs")[1]
    assert row(out, "spills") == [0, 0]
    assert "occupancy" in out


def test_a_change_of_the_lowering_is_shown_as_hip(wavesmith, monkeypatch):
    def lower(self, module):
        run(self, module)
        parsed = parse_module(str(module).replace("3.000000e+00", "7.000000e+00"))
        module.body.operations[0].erase()
        module.body.append(parsed.body.operations[0])

    run = Lower.run
    monkeypatch.setattr(Lower, "run", lower)
    out = wavesmith("gate").out
    assert out.count("first difference: the output of the pass lower\ncause: Wavesmith") == 3
    assert re.search(r"^\+\+\+ now/\w+\.hip$.*^\+[^\n]*7\.0", out, re.M | re.S)
    assert "recorded as a digest alone" in out.partition("changed: sm_90")[2]


def test_a_change_of_the_toolchain_is_told_from_one_of_ours(wavesmith, monkeypatch):
    compile = toolchain.llvm_to_assembly
    monkeypatch.setattr(
        toolchain, "llvm_to_assembly", lambda *given: compile(*given).replace("\ts_endpgm", "\ts_nop 0\n\ts_endpgm")
    )
    monkeypatch.setattr(capture, "_toolchain", lambda: "clang 99")
    out = wavesmith("gate").out
    assert re.search(r"first difference: the assembly\ncause: the toolchain \(clang 22.* -> clang 99\)", out)
    assert "+\ts_nop 0" in out
    assert "1 of 2 cases: 1 changed by the toolchain" in out
    edit("golden/k.ws", "3 * x", "5 * x")
    assert "the toolchain has changed too" in wavesmith("gate --only gfx942").out


def test_ir_that_differs_on_the_way_to_the_same_code_passes(wavesmith, monkeypatch):
    def fuse(self, module):
        run(self, module)
        Graph(module).set("ws.remark", "new")

    run = type(compiler.PIPELINE[0]).run
    monkeypatch.setattr(type(compiler.PIPELINE[0]), "run", fuse)
    status, out, _ = wavesmith("gate")
    assert status == 0
    assert "In 2 of them the IR differs" in out


def test_a_launch_whose_symbol_names_a_decision_is_still_compared():
    def launch(mode, vgprs):
        return LaunchSummary("S = 64", "1", "64", {"tile: interleave": mode}, {"vgprs": vgprs}, {"v_exp_f32": 1}, {})

    old = {"heads_none": launch("none", 90), "heads_combine": launch("", 8)}
    (table,) = tables.of_launches(old, {"heads_groups": launch("groups", 120), "heads_combine": launch("", 8)})
    assert row(table, "VGPRs") == [90, 120]
    assert list(tables.of_launches(old, {"heads_none": old["heads_none"]})) == ["the launch heads_combine is gone"]


def test_the_summary_of_an_update_leaves_out_no_case_that_gains_a_spill():
    def records(name, code, spills):
        launch = LaunchSummary("M = 1", "1", "64", {}, {"spills": spills}, {}, {".hsaco": code})
        return {name: Record(Summary("1", "clang", launches={"f": launch}))}

    names = [f"gfx942/k.f.K={size}" for size in range(100, 130)]
    before = {name: records(name, "old", 2) for name in names}
    now = {name: capture.Outcome(records(name, "new", 5 if name == names[-1] else 1)) for name in names}
    tally, first, second, *_, last = accepted.lines(before, now)
    assert tally == "accepted: 30 changed by the toolchain"
    assert first == "  gfx942/k.f.K=129: new code in 1 of 1 launches, spills 2 -> 5"
    assert second.endswith("spills 2 -> 1")
    assert last == "  and 9 more, none of which gains a spill"


def test_the_main_loop_of_ptx_is_the_one_that_multiplies():
    ptx = """\tmov.u32 %r1, 0;
$L__BB0_1:
\tld.global.b32 %r2, [%rd1];
$L__BB0_2:
\tmma.sync.aligned %f1, %f2;
\t@%p1 bra $L__BB0_2;
\t@!%p2 bra.uni $L__BB0_1;
$L__BB0_3:
\tadd.s32 %r1, %r1, 1;
\tadd.s32 %r1, %r1, 1;
\t@%p3 bra $L__BB0_3;
"""
    assert mix.of_ptx(ptx) == {"mma.sync.aligned": 1, "bra": 1}
    assert mix.of_ptx(ptx.replace("mma.sync.aligned", "mul.f32")) == {"add.s32": 2, "bra": 1}


def test_budgets_hold_whatever_is_recorded(wavesmith):
    kept = 'budget = { max_spills = 0, min_waves_per_simd = 8, min_instructions = { "v_*mul_f32" = 1 } }'
    add_case("scale", "gfx942", "K=64", kept)
    assert wavesmith("gate --only gfx942").status == 0

    broken = """[cases.budget]
    min_waves_per_simd = 9
    max_vgprs = 1
    min_instructions = { "global_load_*" = 50, s_endpgn = 1 }
    max_instructions = { "global_store_*" = 0, v_mov_b32_e32 = 0 }"""
    add_case("scale", "gfx942", "K=64", broken)
    edit("golden/k.ws", "3 * x", "5 * x")
    before = contents("golden")
    for line in ("gate", "gate --update"):
        status, out, _ = wavesmith(line)
        assert status == 1
        assert "has waves_per_simd = 8, and the budget has min_waves_per_simd = 9" in out
        assert "the budget has max_vgprs = 1" in out
        assert "global_load_*, and the budget asks for at least 50" in out
        assert "did you mean 's_endpgm'" in out
        assert "v_mov_b32_e32, and the budget allows at most 0" in out
        assert "global_store_*, and the budget allows at most 0" in out
    assert contents("golden") == before


def test_a_budget_that_cannot_be_checked_fails(wavesmith, monkeypatch):
    monkeypatch.setenv("PATH", "")
    add_case("scale", "sm_90", "M=1..4 K=64", "budget = { max_spills = 0 }")
    status, out, _ = wavesmith("gate --only sm_90")
    assert status == 1
    assert "max_spills cannot be checked" in out


def test_pinned_refusals(wavesmith):
    edit("golden/k.ws", "kernel scale", "schedule linear { tile_m = 128, tile_k = 512, stages = 2 }\nkernel scale")
    add_case(shape="M=128 N=64 K=4096", more='refused = "bytes of LDS"')
    assert "3 cases (3 launches, 1 refusal)" in wavesmith("gate --update").out
    edit("golden/k.ws", "schedule", "# It moves down a line.\nschedule")
    assert wavesmith("gate --only linear").status == 0
    edit("golden/k.ws", "512", "1024")
    assert "it is refused in other words" in wavesmith("gate --only linear").out
    edit("golden/k.ws", "stages = 2", "stages = 0")
    assert "should be refused with 'bytes of LDS', but the error is" in wavesmith("gate --only linear").out
    add_case("scale", shape="K=8", more='refused = "bytes of LDS"')
    edit("golden/k.ws", "stages = 0", "stages = 1")
    assert "it compiles, but should be refused" in wavesmith("gate --update").out


def test_only(wavesmith):
    edit("golden/k.ws", "3 * x", "5 * x")
    assert "recorded 1 case" in wavesmith("gate --update --only sm_*.scale").out
    assert wavesmith("gate --only sm_90/k.scale.M=1..4,K=64").status == 0
    assert "1 of 2 cases: 1 changed by the source" in wavesmith("gate").out
    assert "compared nothing; did you mean 'gfx942'" in wavesmith("gate --only sm_90 --only gfx924").err


def test_junit(wavesmith):
    edit("golden/gate.toml", '["K=64"]', '["K=32"]')
    wavesmith("gate --junit reports/gate.xml")
    suite = ElementTree.parse("reports/gate.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("3", "2")
    found = {(case.get("classname"), case.get("name")): [each.get("type") for each in case] for case in suite}
    assert found == {
        ("gfx942", "k.scale.K=32"): ["missing"],
        ("gfx942", "k.scale.K=64"): ["extra"],
        ("sm_90", "k.scale.M=1..4,K=64"): [],
    }
    edit("golden/gate.toml", '"sm_90"', '"<\\u0001&"')
    wavesmith("gate --junit reports/gate.xml")
    assert "unknown target '<&'" in ElementTree.parse("reports/gate.xml").find(".//failure").text


def test_the_user_s_own_compiler(wavesmith):
    before = contents("golden/recorded")
    assert "1 missing" in wavesmith("gate --compiler", CLANG).out
    assert "recorded 1 case (1 launch) in golden/recorded-compiler" in wavesmith("gate --update --compiler", CLANG).out
    assert contents("golden/recorded") == before
    assert wavesmith("gate --compiler", f"{CLANG} -fno-ident").status == 0
    status, out, _ = wavesmith("gate --compiler", f"{CLANG} -O0")
    assert status == 1
    assert re.search(r"cause: the toolchain \(.*clang.* -O0\); it was given the same text", out)
    assert row(out, "scratch bytes")[0] == 0 < row(out, "scratch bytes")[1]
    assert "unknown argument" in wavesmith("gate --compiler", f"{CLANG} -fnonsense").out
    assert "it wrote no AMD assembly" in wavesmith("gate --compiler true").out
    assert "there is no program 'hipcx'" in wavesmith("gate --compiler hipcx").err


def test_code_of_the_user_s_compiler_that_has_an_erratum_is_not_recorded(wavesmith):
    add_case(target="gfx1151", shape="M=1 N=16 K=256")
    update = "gate --update --only linear --compiler"
    status, out, _ = wavesmith(update, f"{CLANG} -D{toolchain.ERRATA_HANDLED}")
    assert status == 1
    assert "gfx1151 could run the code" in out and "VOPD" in out
    assert wavesmith(update, f"{CLANG} -mllvm -amdgpu-enable-vopd=0").status == 0


def test_a_checkout_with_windows_line_ends_passes(wavesmith):
    for path in filter(Path.is_file, Path("golden").rglob("*")):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    edit("golden/gate.toml", "M=1..4 K=64", "M = 1..4, K = 64")
    Path("golden/gate.toml").write_text(Path("golden/gate.toml").read_text(), encoding="utf-16")
    assert wavesmith("gate").out.endswith("identical to the recordings\n")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (CONFIG, "format_version = 1", "compared nothing"),
        ('["sm_90"]', "[]", "would compare nothing"),
        ("= 1\n", "= 2\n", "format version 2"),
        ("whole_text", "wholetext", "did you mean 'whole_text'"),
        ("true", '["hip"]', "a list out of .hip, .ll"),
        ("whole_text = true", "budget = { max_spill = 0 }", "did you mean 'max_spills'"),
        ("whole_text = true", "budget = {}", "it sets no limit"),
        ("whole_text = true", 'whole_text_at = ["M=1"]', "narrows `whole_text`, which is not set"),
        ("= true", '= true\nwhole_text_at = ["K=64"]', "takes run-time dimensions (M), and not K"),
        ("= true", '= true\nwhole_text_at = ["M=0"]', "counts of at least 1"),
        ("whole_text = true", 'backend = "ptx"', "`backend` is llvm or hip"),
        ('["linear"]', '["linear", "scale"]', "both gates and excludes 'scale'"),
        ('["linear"]', '["linear", "liner"]', "cannot exclude 'liner'"),
        ("whole_text = true", 'refused = ""', "any error would do"),
        ('"sm_90"', '"sm90"', "did you mean 'sm_90'"),
        ("M=1..4", "M=few", "M=few is not a size"),
        ("M=1..4", "M=1,024", "M=1,024 is not a size"),
        ("[[cases]]", "[[cases]", "cannot use golden/gate.toml"),
        ("M=1..4", "Q=1", "failed: sm_90/k.scale.Q=1,K=64\nit does not compile"),
    ],
)
def test_a_bad_config_fails_and_an_update_then_changes_nothing(wavesmith, old, new, message):
    edit("golden/gate.toml", old, new)
    edit("golden/k.ws", "3 * x", "5 * x")
    before = contents("golden")
    for line in ("gate", "gate --update"):
        status, out, err = wavesmith(line)
        assert status == 1
        assert message in out + err
    assert contents("golden") == before


def test_init_finds_the_kernels_and_sizes_that_suit_them(wavesmith):
    shutil.copytree(ROOT / "examples", "my kernels")
    Path("linear.ws").unlink()
    assert "compared nothing; `wavesmith gate ci --init` writes one" in wavesmith("gate ci").err
    assert wavesmith("gate ci --init").status == 0
    cases = config.read(Path("ci"))
    assert {case.source.resolve() for case in cases} == {path.resolve() for path in Path().rglob("*.ws")}
    assert {case.target for case in cases} == {name for name in targets.names() if name.startswith("gfx")}
    (linear,) = (case for case in cases if case.name.startswith("gfx950/k.linear."))
    assert linear.sizes == {"K": 4096, "N": 4096}
    assert [each.counts for each in linear.kept] == [{"M": 1}, {"M": 128}]
    assert not Scope(Path("ci")).ungated()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("gate --init", "golden/gate.toml exists already"),
        ("gate --init ci", "write `gate ci --init`"),
        ("gate ci --init absent.ws", "cannot read absent.ws"),
        ("gate ci --init --shape k=64", "no kernel has a dimension 'k'"),
        ("gate ci --init --shape K=33", "K=33 N=4096 does not suit linear"),
        ("gate ci --init --update", "--init only writes the config"),
        ("gate --target gfx942", "use --only"),
    ],
)
def test_init_refuses(wavesmith, line, message):
    before = contents(".")
    assert message in wavesmith(line).err
    assert contents(".") == before


@pytest.mark.sweep
def test_the_manual(wavesmith, capsys):
    def block(language):
        return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs/inspect/gate.md").read_text(), re.S)[1]

    shutil.rmtree("golden")
    Path("examples").symlink_to(ROOT / "examples")
    lines = [*block("sh").splitlines(), *re.findall(r"run: (wavesmith .*)", block("yaml"))]
    for words in dict.fromkeys(tuple(shlex.split(line, comments=True)) for line in lines):
        assert wavesmith("", *words[1:]).status == 0

    Path("golden/gate.toml").write_text(block("toml"))
    assert wavesmith("gate --update --only M=16").status == 0
    Path("test_kernels.py").write_text(block("python"))
    pytest.main(["-q", "-k", "not 16", "--disable-plugin-autoload", "--import-mode=importlib", "--capture=sys"])
    out = capsys.readouterr().out
    assert "extra: gfx1201/linear.linear.K=256,N=512" in out
    assert "missing: gfx1201/linear.linear.M=1,N=512,K=100" in out
    assert "2 failed, 1 deselected" in out


def test_the_pytest_helper_passes_and_fails_as_the_command_does():
    test = ws.gate_tests()
    assert test.pytestmark[0].args[1] == ["gfx942/k.scale.K=64", "sm_90/k.scale.M=1..4,K=64"]
    test("gfx942/k.scale.K=64")
    edit("golden/k.ws", "3 * x", "5 * x")
    with pytest.raises(pytest.fail.Exception, match="cause: the source"):
        test("gfx942/k.scale.K=64")


@pytest.mark.sweep
def test_output_is_the_same_in_other_processes_hash_seeds_and_folders(tmp_path):
    text = CASES.replace('["scale"]', '["linear"]') + EXCLUDED.replace("linear", "scale")
    text = text.replace("K=64", "N=40 K=256").replace('["N=', '["M=40 N=')
    folders = [write_gate(tmp_path / name, text.replace("1..4", "1")) for name in ("first", "the second/deeper")]
    for seed, folder in enumerate(folders, 1):
        command = [sys.executable, "-m", "wavesmith", "gate", folder if seed == 1 else ".", "--update"]
        subprocess.run(command, cwd=folder, env=os.environ | {"PYTHONHASHSEED": str(seed)}, check=True)
    assert any(name.endswith(".hip") for name in contents(folders[0]))
    assert contents(folders[0]) == contents(folders[1])


def test_the_project_s_own_gate_covers_all_counts_of_every_kernel_and_keeps_whole_text_for_every_instruction_set():
    cases = config.read(ROOT / "golden")
    assert {case.target for case in cases} == set(targets.names())
    # These have the instructions of gfx1100 or gfx1151.
    distinct = set(targets.names()) - {"gfx1101", "gfx1102", "gfx1103", "gfx1150"}
    assert {case.target for case in cases if case.kept} == distinct
    kernels = {
        (source, each.name): each
        for source in ROOT.glob("golden/*.ws")
        for each in frontend.load(source).kernels.values()
    }
    own = [case for case in cases if (case.source, case.kernel) in kernels]
    others = {case.source.resolve() for case in cases if case not in own}
    assert others == set(ROOT.glob("examples/layers/*.ws"))
    whole = [case for case in own if not set(case.sizes) & set(kernels[case.source, case.kernel].runtime_dims)]
    assert {(case.source, case.kernel) for case in whole} == set(kernels)
    assert {case.target for case in whole} == distinct
