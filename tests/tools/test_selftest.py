"""`wavesmith selftest`. The GPU is the emulator with a fault planted in it."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from wavesmith import frontend, targets
from wavesmith.runtime import function
from wavesmith.runtime.emulated import EmulatedGpu
from wavesmith.tools import selftest
from wavesmith.tools.cli import main
from wavesmith.tools.selftest.cases import cases_for

NAMES = ["gather", "bf16-decode", "gptq_int4-decode", "quantize-q4_0"]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    assert main(["selftest", "--target", "gfx942", "--save", str(folder), *(f"--only={name}" for name in NAMES)]) == 0
    return folder


@pytest.fixture
def card(monkeypatch):
    class Card:
        runs = 0

        def fault(self, result):
            pass

        def run(self, call):
            reports = EmulatedGpu().run(call)
            self.runs += 1
            self.fault(call.memory[call.plan.kernel.results[0].name])
            return reports

        def __str__(self):
            return "the card"

    card = Card()
    for module in (function, selftest):
        monkeypatch.setattr(module, "find_gpu", lambda platform, chip: card)
    return card


def report():
    return json.loads(Path("wavesmith-selftest.json").read_text())


@pytest.mark.sweep
@pytest.mark.parametrize("target", targets.names())
def test_every_case_is_a_program_with_a_name_of_its_own(target):
    cases = cases_for(targets.load(target))
    assert len({case.name for case in cases}) == len(cases)
    for case in cases:
        (kernel,) = frontend.parse(case.source).kernels.values()
        assert set(case.dims) == set(kernel.dims), case.name


def test_a_sound_card_passes(wavesmith, saved, card):
    outcome = wavesmith("selftest --no-timing", saved)
    assert outcome.status == 0
    assert "4 of 4 cases passed on the card" in outcome.out
    assert {name: case["from_emulator"] for name, case in report()["cases"].items()} == dict.fromkeys(NAMES, 0)


@pytest.mark.parametrize("value", [np.nan, 100])
def test_a_wrong_element_is_named(wavesmith, saved, card, value):
    card.fault = lambda result: result.view(np.float32).put(78, value)
    assert wavesmith("selftest --no-timing --only bf16-*", saved).status == 1
    (case,) = report()["cases"].values()
    assert "matmul" in case["source"]
    for problem, other in zip(case["problems"], ["reference", "emulator"], strict=True):
        assert f"from the {other}'s" in problem
        assert f"1 of 154 elements differ; [1, 1] is {value}" in problem


def test_blocks_must_be_the_same_to_the_bit(wavesmith, saved, card):
    card.fault = lambda result: result.put(5, result[5] ^ 1)
    assert "1 of 990 elements differ; [0, 5]" in wavesmith("selftest --no-timing --only quantize-*", saved).out


def test_a_card_that_does_not_repeat_itself(wavesmith, saved, card):
    card.fault = lambda result: result.put(0, card.runs)
    assert wavesmith("selftest --no-timing --only bf16-*", saved).status == 1
    assert report()["cases"]["bf16-decode"]["problems"] == ["a second run gave other bits"]


def test_the_report_says_which_case_ended_the_process(wavesmith, saved, card):
    card.fault = lambda result: card.runs == 3 and sys.exit(134)
    assert wavesmith("selftest --no-timing", saved).status == 134
    assert [case["status"] for case in report()["cases"].values()] == ["passed", "started", "not run", "not run"]


def test_saved_cases_run_without_the_compiler(saved, tmp_path):
    script = """
import sys
sys.modules.update(dict.fromkeys(["mlir", "lark", "ziglang", "networkx", "gguf", "elftools", "msgpack"]))
from wavesmith.tools.cli import main
sys.exit(main(sys.argv[1:]))"""
    command = [sys.executable, "-c", script, "selftest", saved, "--device", "emulator", "-o", tmp_path / "r.json"]
    assert "4 of 4 cases passed" in subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_damaged_cases(wavesmith, saved):
    shutil.copytree(saved, "cases")
    Path("cases/gather/arrays.npz").write_bytes(b"PK")
    outcome = wavesmith("selftest cases --device emulator --quick")
    assert (outcome.status, "arrays.npz is truncated" in outcome.out) == (1, True)
    index = Path("cases/cases.json")
    index.write_text(index.read_text().replace('"gather"', '"../gather"'))
    assert "'../gather' cannot be the name of a case" in wavesmith("selftest cases").err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("", "there is no GPU to test: there is no HIP driver"),
        ("--target gfx942", "there is no HIP driver"),
        ("--target gfx94 --save x", "did you mean 'gfx942'"),
        ("--target sm_90 --device emulator", "the emulator runs AMD code only"),
        ("--target gfx942 --only gater", "did you mean 'gather'"),
        ("--target gfx942 --skip *", "leave no case"),
        (".", "is not a folder of cases"),
    ],
)
def test_mistakes(wavesmith, words, message):
    outcome = wavesmith(f"selftest {words}")
    assert (outcome.status, message in outcome.err) == (1, True), outcome.err
    assert not Path("wavesmith-selftest.json").exists()
