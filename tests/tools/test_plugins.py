"""Users' passes: in Python, on the command line, in dumps, in the cache and in the gate."""

import os
import re
from pathlib import Path

import numpy as np
import pytest

import wavesmith as ws
from tests.tools.conftest import LINEAR
from tests.tools.test_manual import ROOT, blocks
from wavesmith import compiler
from wavesmith.api.cache.store import FOLDER_VARIABLE, LIMIT_VARIABLE
from wavesmith.passes.order import PASS_NAMES
from wavesmith.tools import parallel

SMALL = "--target gfx1201 M=1 N=8 K=32"
POLICY, USE = blocks("extend/add-a-pass.md", "python")
SCALED = "kernel scaled(x: f32[M, K]) -> f32[M, K] { return x * 2 }"
SET_FACTOR = """
from mlir import ir
import wavesmith as ws

class SetFactor(ws.Pass):
    name, after = "set-factor", "input"
    def run(self, module):
        (function,) = module.body.operations
        constant = next(op for op in function.regions[0].blocks[0] if op.operation.name == "ws.constant")
        constant.attributes["value"] = ir.FloatAttr.get_f32(FACTOR)
"""


def plugin(body, after="fuse", head=""):
    """The body is at line 6."""
    lines = ["import wavesmith as ws", head, "class Mine(ws.Pass):", f'    name, after = "mine", "{after}"']
    Path("mine.py").write_text("\n".join([*lines, "    def run(self, module):", f"        {body}\n"]))


def test_the_manual(wavesmith):
    exec(POLICY + USE, {"__name__": __name__})
    Path("examples").symlink_to(ROOT / "examples")
    Path("policy.py").write_text(POLICY)
    changed, ran = (wavesmith(line[10:]) for line in blocks("extend/add-a-pass.md", "sh")[0].splitlines())
    assert re.search(r"\+\+\+ after pin-waves.*pinned = \{waves = 2", changed.out, re.DOTALL)
    assert ran.status == 0
    assert "'ws.matmul': 1" in ran.err


def test_the_names_are_those_of_the_pipeline():
    assert tuple(each.name for each in compiler.PIPELINE) == PASS_NAMES


def test_stages_are_what_opt_and_compile_write(wavesmith):
    stages = ws.compile(LINEAR, "gfx1201").linear.stages(M=1, N=8, K=32)
    assert list(stages) == [*PASS_NAMES, "llvm", "hip", "assembly"]
    wavesmith(f"opt linear.ws {SMALL} --dump stages")
    for place, name in enumerate(PASS_NAMES, 1):
        assert stages[name] in Path(f"stages/{place}-{name}.mlir").read_text()
    wavesmith(f"compile linear.ws {SMALL} -o bundle")
    assert [stages["assembly"]] == [path.read_text() for path in Path("bundle").glob("*.s")]
    with pytest.raises(ws.ArgumentError, match="no stages in a bundle"):
        ws.load_bundle("bundle").linear.stages(M=1)


@pytest.mark.parametrize(
    ("dims", "message"),
    [({"M": 1}, "needs the size of K, N"), ({"k": 1}, "did you mean 'K'"), ({"M": 1.5}, "a positive integer")],
)
def test_stages_checks_its_sizes(dims, message):
    with pytest.raises(ws.Error, match=message):
        ws.compile(LINEAR, "gfx1201").linear.stages(**dims)


def test_the_cache_follows_a_global_of_a_class_that_has_no_file(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    monkeypatch.delenv(LIMIT_VARIABLE)
    monkeypatch.setattr("wavesmith.api.variants.is_compiler_unchanged", lambda: True)
    builds, build, session = [], compiler.build, {}
    monkeypatch.setattr(compiler, "build", lambda *args, **named: builds.append(1) or build(*args, **named))
    exec(SET_FACTOR, session)
    x = np.ones((1, 32), np.float32)
    for factor, count in [(3.0, 1), (5.0, 2), (3.0, 2), (None, 3)]:
        session["FACTOR"] = factor
        module = ws.compile(SCALED, "gfx1201", device="emulator", passes=[session["SetFactor"]()] * bool(factor))
        assert (module.scaled(x) == (factor or 2)).all()
        assert len(builds) == count


@pytest.mark.parametrize(
    ("body", "after", "message"),
    [
        ("1 / 0", "fuse", "mine.py:6:9: error: the pass 'mine' failed: ZeroDivisionError"),
        ("raise SystemExit(0)", "input", "mine.py:6:9: error: the pass 'mine' failed: SystemExit"),
        ("1 +", "fuse", "mine.py:6:9: error: cannot load the plug-in: invalid syntax"),
        ("pass", "fuze", "mine.py:5:5: error: `after` of 'mine' must name the pass that it follows, not 'fuze'; did"),
        ("return type(module).create()", "fuse", "mine.py:5:5: error: the pass 'mine' returned another module"),
        ("module.body.operations[1].erase()", "fuse", "mine.py:5:5: error: the pass 'mine' left invalid IR"),
        ("module.body.operations[0].erase()", "interleave", "mine.py:5:5: error: the pass 'mine' left invalid IR"),
    ],
)
def test_a_fault_is_shown_in_the_plug_in(wavesmith, body, after, message):
    plugin(body, after)
    outcome = wavesmith(f"compile linear.ws {SMALL} --plugin mine.py -o bundle")
    assert outcome.status == 1
    assert outcome.err.startswith(message)
    assert not Path("bundle").exists()


def test_a_plug_in_may_canonicalize(wavesmith):
    plugin(
        "PassManager.parse('builtin.module(canonicalize)').run(module.operation)", head="from mlir.passmanager import *"
    )
    outcome = wavesmith(f"opt linear.ws {SMALL} --plugin mine.py --passes fuse")
    assert "scf.execute_region ->" in outcome.out
    assert "no_inline" not in outcome.out


def test_a_later_failure_names_the_plug_in(wavesmith):
    Path("policy.py").write_text(f"{POLICY}\nPASSES = [PinWaves(64)]")
    outcome = wavesmith(f"compile linear.ws {SMALL} --plugin policy.py -o bundle")
    assert re.search(r"policy\.py:\d+:5: (error: )?the pass 'pin-waves'", outcome.err)


@pytest.mark.parametrize(
    ("passes", "message"), [([ws.Pass], r"write Pass\(\)"), ("cse", "a list of passes"), (["cse"], "not str")]
)
def test_what_is_no_pass_is_refused(passes, message):
    with pytest.raises(ws.ArgumentError, match=message):
        ws.compile(LINEAR, "gfx1201", passes=passes)


def test_a_dump_knows_which_plug_ins_are_still_to_run(wavesmith, monkeypatch):
    plugin("print('ran')", "select-unpack")
    wavesmith(f"opt linear.ws {SMALL} --plugin mine.py --passes fuse,cse,select-unpack,legalize-tiles --dump stages")
    assert '["fuse", "cse", "select-unpack", "mine"]' in Path("stages/2.1-mine.mlir").read_text()
    monkeypatch.setattr("wavesmith.pipeline._ATTACHED", {})
    assert "give its file with --plugin" in wavesmith("opt stages/1.1-cse.mlir").err
    assert wavesmith("opt stages/1.1-cse.mlir --plugin mine.py --passes select-unpack").out.startswith("ran")
    for words in ("", "--plugin mine.py"):
        assert wavesmith(f"opt stages/2.1-mine.mlir --passes legalize-tiles {words}").out.startswith("module")
    Path("late.py").write_text(Path("mine.py").read_text().replace('"mine"', '"late"'))
    assert "has had legalize-tiles since" in wavesmith("opt stages/3-legalize-tiles.mlir --plugin late.py").err


@pytest.mark.parametrize(
    "line",
    [
        f"run linear.ws {SMALL}",
        f"explain linear.ws {SMALL}",
        f"explain linear.ws {SMALL} --html page.html",
        f"export linear.ws {SMALL} -o library",
        f"bench linear.ws {SMALL} --save case",
        f"tune linear.ws {SMALL} --save linear.tune",
        f"roofline linear.ws {SMALL}",
        "selftest --target gfx1201 --device emulator --quick",
    ],
)
def test_every_command_that_compiles_runs_it(wavesmith, line):
    plugin("raise KeyError('reached')")
    outcome = wavesmith(f"{line} --plugin mine.py")
    assert outcome.status == 1
    assert "reached" in outcome.out + outcome.err


def test_the_gate_names_the_plug_in_that_changed_the_code(wavesmith):
    Path("scaled.ws").write_text(SCALED)
    Path("factor.py").write_text(f"{SET_FACTOR}FACTOR = 3.0")
    wavesmith("gate --init scaled.ws --target gfx1201 --plugin factor.py --shape", "M=1 K=32")
    assert wavesmith("gate --update").status == 0
    Path("factor.py").write_text(f"# A comment.\n{SET_FACTOR}FACTOR = 3.0")
    assert wavesmith("gate").status == 0
    Path("factor.py").write_text(f"{SET_FACTOR}FACTOR = 5.0")
    assert "cause: a plug-in; its pass set-factor" in wavesmith("gate").out
    config = Path("golden/gate.toml")
    config.write_text(re.sub(r"plugins = .*", "", config.read_text()))
    assert "cause: a plug-in; its pass set-factor" in wavesmith("gate").out


def test_a_plug_in_and_a_chip_reach_other_processes(wavesmith, monkeypatch):
    compile_all = parallel.compile_all
    monkeypatch.setattr(parallel, "compile_all", lambda *given, per_process: compile_all(*given, per_process=1))
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {0, 1})
    plugin("open(f'{os.getpid()}.pid', 'w').close()", head="import os")
    Path("far.toml").write_text('extends = "gfx1201"\nrates.cu_count = 2\n')
    outcome = wavesmith("explain linear.ws --target far.toml M=1..2 N=8 K=32 --plugin mine.py --html page.html")
    assert outcome.status == 0, outcome.err
    assert {int(path.stem) for path in Path().glob("*.pid")} - {os.getpid()}
    assert "--plugin mine.py" in Path("page.html").read_text()
