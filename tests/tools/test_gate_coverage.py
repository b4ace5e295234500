"""The gate covers the code that runs: every variant, every launch and every kernel."""

import hashlib
import json
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import wavesmith as ws
from tests.tools.test_gate import edit
from wavesmith import compiler, frontend
from wavesmith.api.variants import Variants
from wavesmith.runtime.expression import Operation
from wavesmith.tools.gate import variants

SCALE = "kernel scale(x: f32[M, K]) -> f32[M, K] { return 3 * x }\n"
ATTEND = """kernel attend(q: f16[B, 2, S, 64], k: f16[B, 1, T, 64], v: f16[B, 1, T, 64]) -> f16[B, 2, S, 64] {
  return attention(q, k, v)
}
schedule attend when T > 1000 { waves = 2 }
"""


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda process: {0})


def append(path, text):
    Path(path).write_text(Path(path).read_text() + text)


def write_config(shape, source="linear", target="gfx1201", more=""):
    case = f'source = "../{source}.ws"\nkernels = ["{source}"]\ntargets = ["{target}"]\nshapes = ["{shape}"]\n{more}\n'
    Path("golden").mkdir(exist_ok=True)
    Path("golden/gate.toml").write_text(f"format_version = 1\n[[cases]]\n{case}")


def recorded_code(target="gfx1201", suffix=".hsaco"):
    cases = json.loads(Path(f"golden/recorded/{target}.json").read_text())["cases"].values()
    return {symbol: launch["files"][suffix] for case in cases for symbol, launch in case["launches"].items()}


def code_of(files, suffix=".hsaco"):
    return {Path(name).stem: hashlib.sha256(files[name]).hexdigest() for name in files if name.endswith(suffix)}


def code_in(folder, suffix=".hsaco"):
    return code_of({str(path): path.read_bytes() for path in Path(folder).rglob(f"*{suffix}")}, suffix)


def called(target, tokens, suffix=".hsaco", *, tuning=True, backend="llvm", **sizes):
    """What a module compiles for a call, whatever its device."""
    program = frontend.load("linear.ws")
    return code_of(
        Variants(program, program.kernel("linear"), target, backend, compiler.Options.of(tuning))
        .serving({"M": tokens, **sizes})
        .files,
        suffix,
    )


@pytest.mark.sweep
def test_by_default_all_counts_are_gated_as_calls_and_export_run_them(wavesmith):
    assert wavesmith("gate --init --target gfx1201 --shape", "N=16 K=32").status == 0
    assert wavesmith("gate --update").status == 0
    assert wavesmith("export linear.ws --target gfx1201 N=16 K=32 --gate golden -o lib").status == 0
    assert recorded_code() == code_in("lib")
    linear = ws.load("linear.ws", "gfx1201", device="emulator").linear
    linear(np.ones((3, 32), np.float16), ws.quantize(np.ones((16, 32)), "q8_0"))
    assert [each.launch.symbol for each in linear.last_launches] == ["linear_m2_4_matmul"]
    assert called("gfx1201", 3, N=16, K=32).items() <= recorded_code().items()
    assert {path.stem for path in Path("golden").rglob("*.s")} == {"linear_m1_matmul", "linear_m65_128_matmul"}

    append("linear.ws", "schedule linear when M >= 2 && M <= 96 { waves = 1 }")
    status, out, _ = wavesmith("gate")
    assert status == 1
    assert "the variants were for M = 65..128, and are now for M = 65..96; M = 97..128" in out
    assert "legalize-tiles: waves" in out


def test_a_count_stands_for_the_variant_that_calls_run_and_for_the_one_that_compile_cuts_to_it(wavesmith):
    write_config("M=3 N=16 K=32")
    wavesmith("gate --update")
    assert wavesmith("compile linear.ws --target gfx1201 M=3 N=16 K=32 -o bundle").status == 0
    assert wavesmith("export linear.ws --target gfx1201 M=3 N=16 K=32 --gate golden -o lib").status == 0
    assert recorded_code() == code_in("bundle") | code_in("lib") | called("gfx1201", 3, N=16, K=32)
    assert set(recorded_code()) == {"linear_m3_matmul", "linear_m2_4_matmul"}

    append("linear.ws", "schedule linear when M == 2 { waves = 1 }")
    status, out, _ = wavesmith("gate")
    assert status == 1
    assert "calls of this shape ran the variant for M = 2..4, and now run that for M = 3..4" in out
    assert "linear.linear.M=3,N=16,K=32: other variants, new code in 1 of 2 launches" in wavesmith("gate --update").out
    assert not list(Path("golden").rglob("*m2_4*"))


def test_the_tables_are_those_that_a_call_reads(wavesmith):
    sizes = {"N": 12288, "K": 4096}
    Path("linear.ws").write_text("kernel linear(x: f16[M, K], w: q4_0[N, K]) -> f16[M, N] { return matmul(x, w) }")
    seen = []
    for more, tuning in (("", True), ('tuning = "none"', False)):
        write_config("M=16 N=12288 K=4096", target="sm_90", more=more)
        wavesmith("gate --update")
        seen.append(called("sm_90", 16, ".ptx", tuning=tuning, **sizes))
        assert seen[-1].items() <= recorded_code("sm_90", ".ptx").items()
    assert seen[0] != seen[1]


def test_the_hip_backend_s_code_can_be_gated(wavesmith):
    write_config("M=1 N=16 K=32", more='backend = "hip"')
    wavesmith("gate --update")
    assert recorded_code() == called("gfx1201", 1, backend="hip", N=16, K=32)
    assert wavesmith("export linear.ws --target gfx1201 M=1 N=16 K=32 --backend hip --gate golden -o lib").status == 0


@pytest.mark.parametrize(
    "counts", [{"B": 2}, {"S": (3, 40)}, {"B": (1, 3), "S": 1, "T": 900}, {"S": 700, "T": (9, 2000)}]
)
def test_no_call_of_a_shape_gets_a_variant_that_is_not_gated(counts):
    program, rng = frontend.parse(ATTEND), np.random.default_rng(0)
    whole = variants.whole_variants(
        lambda sizes: compiler.graph(program, "attend", "gfx942", sizes), program.kernel("attend"), counts
    )
    graphs = [make() for make in whole.values()]
    graphs.append(compiler.graph(program, "attend", "gfx942", counts))
    gated = {str(op) for graph in graphs for op in graph.body.operations}
    for _ in range(30):
        ranges = {name: np.broadcast_to(counts.get(name, (1, 2 ** rng.integers(13))), 2) for name in "BST"}
        dims = {name: int(rng.integers(low, high + 1)) for name, (low, high) in ranges.items()}
        graph = compiler.graph(program, "attend", "gfx942", dims, whole_variant=True)
        assert str(graph.body.operations[0]) in gated


def test_a_shape_that_compiles_while_its_calls_are_refused_records_both(wavesmith):
    append("linear.ws", "schedule linear when M > 1 { batch_invariant = true }\n")
    append("linear.ws", "schedule linear when M > 9 { splits = 2 }")
    write_config("M=1 N=16 K=32")
    with pytest.raises(ws.CompileError, match="the same for every batch"):
        called("gfx1201", 1, N=16, K=32)
    assert "1 case (1 launch, 1 refusal)" in wavesmith("gate --update").out
    edit("linear.ws", "splits = 2", "batch_invariant = true")
    assert wavesmith("gate").status == 1


@pytest.mark.parametrize(
    ("launch_changes", "variant_changes", "shown"),
    [
        ({"grid": (Operation("mul", "M", 2), 1, 1)}, {}, "M * 2 x 1 x 1"),
        ({"block": (32, 1, 1)}, {}, "32 x 1 x 1"),
        ({"dynamic_lds_bytes": 512}, {}, "LDS bytes"),
        ({}, {"scratch_bytes": 256}, "scratch of the call"),
        ({}, {"layouts": ()}, "arguments or bounds"),
    ],
)
def test_a_change_of_the_manifest_alone_fails(wavesmith, monkeypatch, launch_changes, variant_changes, shown):
    def altered(*given):
        build = compile(*given)
        (kernel,) = build.bundle.manifest.kernels
        (variant,) = kernel.variants
        variant = replace(variant, launches=(replace(variant.launches[0], **launch_changes),), **variant_changes)
        manifest = replace(build.bundle.manifest, kernels=(replace(kernel, variants=(variant,)),))
        return replace(build, bundle=replace(build.bundle, manifest=manifest))

    Path("scale.ws").write_text(SCALE)
    write_config("K=8", "scale")
    wavesmith("gate --update")
    compile = compiler.build
    monkeypatch.setattr(compiler, "build", altered)
    status, out, _ = wavesmith("gate")
    assert status == 1
    assert "first difference: the manifest" in out and "not launched alike" in out and shown in out
    assert "the same code with another manifest" in wavesmith("gate --update").out


@pytest.mark.parametrize("whole_text", ["true", "false"])
@pytest.mark.parametrize(("added", "is_comment"), [("// A remark.\n", True), ("using other = int;\n", False)])
def test_a_change_of_the_hip_alone_says_that_the_machine_code_is_the_same(
    wavesmith, monkeypatch, whole_text, added, is_comment
):
    Path("scale.ws").write_text(SCALE)
    write_config("K=8", "scale", more=f"whole_text = {whole_text}")
    wavesmith("gate --update")
    to_hip = compiler.to_hip
    monkeypatch.setattr(compiler, "to_hip", lambda *given: added + to_hip(*given))
    status, out, _ = wavesmith("gate")
    assert status == 1
    assert "the machine code is the same, byte for byte" in out
    assert ("only comments of the HIP differ" in out) == is_comment
    assert "accepted: 1 changed by Wavesmith with the same machine code\n" in wavesmith("gate --update").out


@pytest.mark.parametrize("way", ["[[cases]]", "[[excluded]]"])
def test_a_new_kernel_fails_until_the_advice_is_followed(wavesmith, way):
    Path("scale.ws").write_text(SCALE)
    write_config("K=8", "scale")
    wavesmith("gate --update")
    append("scale.ws", SCALE.replace("scale", "other"))
    for line in ("gate --update", "gate --only gfx1201", "gate"):
        status, out, _ = wavesmith(line)
        assert status == 1
        assert "ungated: gate/scale.other\n" in out
    with pytest.raises(pytest.fail.Exception, match="which no case lists"):
        ws.gate_tests()("gate/scale.other")
    assert wavesmith("gate --only scale.scale").status == 0
    append("golden/gate.toml", way + out.partition(way)[2].partition("\n\n")[0])
    assert wavesmith("gate --update").status == wavesmith("gate").status == 0


@pytest.mark.parametrize(
    ("schedule", "files"), [("", ["linear"]), ("schedule linear { waves = 1 }", ["linear", "main"])]
)
def test_an_imported_kernel_is_gated_again_where_its_code_may_differ(wavesmith, schedule, files):
    def gated(folder):
        cases = tomllib.loads(Path(folder, "gate.toml").read_text())["cases"]
        return [Path(case["source"]).stem for case in cases if "linear" in case["kernels"]]

    Path("main.ws").write_text(f'import "linear.ws"\n{SCALE}{schedule}')
    wavesmith("gate all --init --target gfx1201")
    assert gated("all") == files
    wavesmith("gate one --init main.ws --target gfx1201")
    assert gated("one") == ["main"]

    write_config("M=1 N=16 K=32")
    append(
        "golden/gate.toml",
        '[[cases]]\nsource = "../main.ws"\nkernels = ["scale"]\ntargets = ["gfx1201"]\nshapes = ["K=8"]',
    )
    assert ("ungated: gate/main.linear" in wavesmith("gate --update").out) == bool(schedule)
