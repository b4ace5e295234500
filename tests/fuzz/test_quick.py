"""A few seeds of each fuzzer. `python -m tests.fuzz` is the long run."""

from dataclasses import replace

import pytest

import wavesmith as ws
from tests.fuzz import damage, differential
from tests.fuzz.__main__ import main as fuzz
from tests.fuzz.draws import draw
from wavesmith.ir.lane.ops import Lane
from wavesmith.lowering.to_lane import numbers
from wavesmith.tools import cli
from wavesmith.tools.selftest.cases import Case


# Quick ones, which between them have pins, invented formats, attention, experts, states and the ops along an axis.
@pytest.mark.parametrize("seed", [3013, 3017, 3131, 3149, 3190, 3274, 3339])
def test_a_drawn_kernel_equals_the_reference(seed):
    differential.check(draw(seed))


@pytest.mark.parametrize(
    ("owner", "name", "fault", "caught"),
    [
        (Lane, "barrier", lambda lane: None, "race on LDS"),
        (numbers, "exp", lambda lane, x, right=numbers.exp: right(lane, x * 1.01), "the error is"),
    ],
)
def test_a_planted_fault_is_caught(monkeypatch, owner, name, fault, caught):
    source = "kernel drawn(x: f16[M, K], w: f16[N, K]) -> (f32[M, N]) { return sigmoid(matmul(x, w) - 2) }\n"
    case = Case("planted", source, {"M": 9, "N": 64, "K": 64})
    drawn = replace(draw(0, "gfx1201"), unscheduled=case, pins={"waves": 2}, exact_outputs=[False])
    monkeypatch.setattr(owner, name, fault)
    with pytest.raises((AssertionError, ws.EmulatorError), match=caught):
        differential.check(drawn)


def test_saved_draws_are_cases_that_selftest_runs(tmp_path, capsys):
    assert fuzz(["--target", "gfx1201", "--first", "3028", "--draws", "1", "--save", str(tmp_path / "drawn")]) == 0
    assert cli.main(["selftest", str(tmp_path / "drawn"), "--device", "emulator", "-o", str(tmp_path / "r.json")]) == 0
    assert "1 of 1 cases passed" in capsys.readouterr().out


@pytest.mark.sweep
def test_damaged_files_are_read_or_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    damage.make_samples()
    # Lowered IR takes a second each time it is read.
    seeds = [seed for seed in range(150) if "lower" not in list(damage.COMMANDS)[seed % len(damage.COMMANDS)]]
    assert set(map(damage.check, seeds)) == {"accepted", "refused"}
