"""`wavesmith tune --device simulator`."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from tests.tools.conftest import wavesmith  # noqa: F401
from wavesmith.planning.tuning.table import Counts, Table
from wavesmith.runtime.emulated import EmulatedGpu
from wavesmith.tools import parallel
from wavesmith.tools.tune import simulating

# ruff: noqa: F811
SIZES = "--target gfx942 M=16 N=1024 K=1024"
TUNE = f"tune linear.ws {SIZES} --device simulator -o t.json --candidates"


@pytest.fixture(autouse=True)
def one_process(monkeypatch):
    monkeypatch.setattr(parallel.os, "sched_getaffinity", lambda pid: {0})


@pytest.fixture
def slow_model(monkeypatch):
    """Makes the cost model's choice the slowest, and each later candidate slower than the one before."""
    simulated = simulating._simulated
    monkeypatch.setattr(simulating, "_simulated", lambda job: replace(simulated(job), times=[[job[1] or 9.0]]))


def entries():
    return Table.load(Path("t.json")).entries


def test_the_entry_has_the_time_that_explain_gives_for_what_the_table_compiles(wavesmith):
    outcome = wavesmith(f"{TUNE} 2")
    assert (outcome.status, "MI300X are simulated" in outcome.out) == (0, True), outcome
    (entry,) = entries()
    explained = wavesmith(f"explain linear.ws {SIZES} --tuning t.json --simulate --json").out
    microseconds = sum(launch["simulated"]["microseconds"] for launch in json.loads(explained)["launches"])
    assert "over 1 launch," in outcome.out and "t.json has 1 entry;" in outcome.out
    assert entry.note.startswith("simulated: ")
    assert f": {microseconds:.1f} us, untuned" in entry.note


def test_a_candidate_with_wrong_values_cannot_win(wavesmith, monkeypatch, slow_model):
    run, calls = EmulatedGpu.run, []

    def skipping_the_second(device, call):
        calls.append(call)
        return [] if len(calls) == 2 else run(device, call)

    monkeypatch.setattr(EmulatedGpu, "run", skipping_the_second)
    outcome = wavesmith(f"{TUNE} 3")
    assert (outcome.status, outcome.out.count("FAILED: its error is nan")) == (1, 1)
    assert re.search(r": [23]000000.0 us, untuned 9000000.0 us", entries()[0].note)
    assert [call.plan.kernel.fixed_dims for call in calls] == [{"N": 512, "K": 512}] * 3
    assert "the table (t.json, simulated) pins " in wavesmith(f"explain linear.ws {SIZES} --tuning t.json").out


def test_only_a_simulated_entry_is_replaced(wavesmith):
    assert wavesmith(f"{TUNE} 1").status == 0
    (simulated,) = entries()
    stale = replace(simulated, note="simulated: on a card: 1.0 us, untuned 2.0 us").sealed()
    Table("t.json", (stale,)).save(Path("t.json"))
    assert wavesmith(f"{TUNE} 1").status == 0
    assert entries() == (simulated,)
    timed = replace(simulated, note="on a card: 1.0 us, untuned 2.0 us")
    for real in (timed, timed.sealed(), replace(timed, counts={"tokens": Counts(1, 32)}, note="mine")):
        Table("t.json", (real,)).save(Path("t.json"))
        outcome = wavesmith(f"{TUNE} 1")
        assert (outcome.status, entries()) == (0, (real,))
        assert "skipped: t.json has an entry that was not simulated" in outcome.out
    Table("t.json", (simulated,)).save(Path("t.json"))
    assert Table.to_update(Path("t.json"), [timed]).updated([timed]).entries == (timed,)


def test_paged_attention_is_tuned(wavesmith):
    Path("k.ws").write_text(
        "kernel k(q: f16[B, 4, S, 64], k: f16[P, 1, 16, 64], t: i32[B, L], n: i32[B]) -> f16[B, 4, S, 64]"
        "{ return attention(q, k, k, block_table = t, kv_lengths = n) }"
    )
    line = "tune k.ws --target gfx1201 --device simulator B=2 S=1 P=600 L=32 --candidates 2 -o t.json"
    assert wavesmith(line).status == 0
    assert entries()[0].note.startswith("simulated: attention(")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("linear.ws --target sm_90 M=1 N=8 K=32", "the simulator times AMD code only"),
        ("linear.ws M=1 N=8 K=32", "--target"),
        (f"linear.ws {SIZES} --save a.tune", "--save is for timing on a card"),
        (f"linear.ws {SIZES} --gpu 0", "--gpu is for timing on a card"),
        ("a.tune", "give the simulator the .ws file"),
    ],
)
def test_a_command_that_is_refused(wavesmith, line, message):
    assert message in wavesmith(f"tune {line} --device simulator").err
