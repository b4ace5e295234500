"""`bench` on the stand-in drivers, whose clock the tests move by a model of a GPU."""

import ctypes
import json
import math
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import gguf
import numpy as np
import pytest

from tests.runtime import toy
from tests.runtime.conftest import StandIn, stand_in_library  # noqa: F401
from tests.tools.test_manual import ROOT, blocks
from wavesmith import emulator
from wavesmith.runtime import gpu, signature
from wavesmith.runtime.bundle import Bundle
from wavesmith.runtime.cuda import CudaDriver
from wavesmith.runtime.hip import HipDriver
from wavesmith.runtime.manifest import Pointer, Stride
from wavesmith.tools.bench import machine_info, noise, timing
from wavesmith.tools.bench.cases import Case

WARM_MS, COLD_MS = 0.25, 0.75
TOY = "x=x.npy w=w.npy --expect y.npy --cache-mib 0.002"
only_hip = pytest.mark.parametrize("stand_in_library", ["hip"], indirect=True)


class TimedStandIn(StandIn):
    """A launch is warm if the last one of its name had the same parameters. Graphs take their time when replayed."""

    def __init__(self, platform, path):
        super().__init__(platform, path)
        self.graphs, self.last, self.replays, self.plans, self.done = defaultdict(list), {}, [], [], set()
        self.slowness, self.plan_of = lambda launch: 1, {}
        self.skips_in_graphs = False
        self.assembly_of = lambda bundle, launch: bundle.files[f"{launch.symbol}.s"].decode()
        self.is_idle = lambda plan: False
        self.clock = ctypes.c_double.in_dll(self.library, "milliseconds")
        self._on_replay = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_int)(self._replay)
        ctypes.c_void_p.in_dll(self.library, "on_replay").value = ctypes.cast(self._on_replay, ctypes.c_void_p).value

    def _launch(self, name, device, geometry, stream, parameters):
        plan, step = next((p, s) for p in self.plans[::-1] for s in p.steps if self._is(s, name, geometry))
        values = tuple(ctypes.c_int64.from_address(parameters[at]).value for at in range(len(step.parameters)))
        graph = self.variable("capturing").value
        if graph:
            self.graphs[graph].append((name, geometry[1], values))
            self.plan_of[graph] = plan
        if self.is_idle(plan) or (graph and (self.skips_in_graphs or values in self.done)):
            return self.status
        self.done = self.done | {values} if graph else set()
        if plan.kernel.name == "shift":
            return super()._launch(name, device, geometry, stream, parameters)
        arguments = [self._argument(plan, *each) for each in zip(step.launch.parameters, values, strict=True)]
        emulator.run(
            self.assembly_of(plan.bundle, step.launch),
            name.decode(),
            step.grid,
            geometry[3],
            arguments,
            hazards=False,
        )
        return self.status

    @staticmethod
    def _is(step, name, geometry):
        return step.launch.symbol == name.decode() and [*step.grid, *step.launch.block] == geometry[:6]

    @staticmethod
    def _argument(plan, parameter, value):
        if not isinstance(parameter, Pointer):
            return np.int64(value) if isinstance(parameter, Stride) else np.int32(value)
        sizes = {name: extent.stop - extent.start for name, extent in plan.scratch.items()}
        storages = {tensor.name: signature.storage_of(tensor, {"M": 1}) for tensor in plan.kernel.tensors}
        sizes |= {name: each.itemsize * math.prod(each.shape) for name, each in storages.items()}
        return np.frombuffer((ctypes.c_char * sizes[parameter.buffer]).from_address(value), np.uint8)

    def _replay(self, graph):
        self.replays.append(graph)
        for launch in self.graphs[graph]:
            self.clock.value += (WARM_MS if self.last.get(launch[0]) == launch else COLD_MS) * self.slowness(launch)
            self.last[launch[0]] = launch
        return 0


@pytest.fixture
def card(wavesmith, stand_in_library, tmp_path, monkeypatch):  # noqa: F811
    platform, built = stand_in_library
    path = str(shutil.copy(built, tmp_path))
    card = TimedStandIn(platform, path)
    name, driver = ("HipDriver", HipDriver) if platform == "hip" else ("CudaDriver", CudaDriver)
    monkeypatch.setattr(gpu, name, lambda: driver([path]))
    launcher = gpu.Launcher.__init__
    monkeypatch.setattr(gpu.Launcher, "__init__", lambda *args: (card.plans.append(args[2]), launcher(*args))[1])
    monkeypatch.setattr(machine_info, "PCI_DEVICES", tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    Path("ffff:c3:00.0").mkdir()
    Path("ffff:c3:00.0/power_dpm_force_performance_level").write_text("profile_standard\n")
    Path("nvidia-smi").write_text('#!/bin/sh\n[ "$1" = --id=FFFF:C3:00.0 ] && echo "Not Active, 1980 MHz, 700.00 W"\n')
    Path("nvidia-smi").chmod(0o755)
    toy.bundle(platform).save("toy")
    for name, array in zip("xwy", (*toy.inputs(), toy.expected(*toy.inputs())), strict=True):
        np.save(f"{name}.npy", array)
    yield card
    assert (card.variable("allocations").value, card.variable("handles").value) == (0, 0)
    gpu.gpus.cache_clear()


def report(wavesmith, line):
    status, out, err = wavesmith(f"bench {line} --json")
    assert status == 0, err
    return json.loads(out)


def test_a_bundle_is_checked_and_timed_warm_and_cold(wavesmith, card):
    (result,) = report(wavesmith, f"toy {TOY} --rounds 7")["results"]
    assert (result["error"], result["dims"]) == (0, {"M": 3, "K": 72})
    assert result["times"] == {"warm": pytest.approx([2e-3 * WARM_MS] * 7), "cold": pytest.approx([2e-3 * COLD_MS] * 7)}
    copies = {values[1] for name, _, values in card.graphs[max(card.graphs)] if name == b"twice"}
    assert len(copies) * sum(np.load(f"{name}.npy").nbytes for name in "xwy") >= 4 * 0.002 * 2**20
    policy = {"hip": "profile_standard", "cuda": "auto up to 1980 MHz, within 700.00 W"}[card.platform]
    assert result["machine"]["clock_policy"] == policy
    assert result["machine"]["driver"] == f"{card.platform.upper()} 12345"


@only_hip
def test_a_wrong_kernel_is_not_timed(wavesmith, card):
    np.save("y.npy", np.load("y.npy") + 1)
    outcome = wavesmith(f"bench toy {TOY} -o r.json")
    assert outcome.status == 1 and "toy is not timed: on GPU 1" in outcome.err
    assert not card.replays and not Path("r.json").exists()
    assert "NOT CHECKED" in wavesmith("bench toy M=3 K=72 --unchecked").out


@only_hip
def test_a_graph_that_does_not_compute_is_caught(wavesmith, card):
    card.skips_in_graphs = True
    assert "gave other results while it was timed" in wavesmith(f"bench toy {TOY}").err


def test_a_launch_that_fails_in_capture_is_reported(wavesmith, card, monkeypatch):
    measure = timing.measure
    monkeypatch.setattr(timing, "measure", lambda *args: (setattr(card, "status", 700), measure(*args))[1])
    assert "LaunchKernel failed" in wavesmith(f"bench toy {TOY}").err
    assert card.variable("capturing").value == 0


@only_hip
@pytest.mark.parametrize(("option", "free_mib"), [("", 1024), ("--cache-mib 0.5", 1)])
def test_no_time_is_called_cold_unless_it_outruns_the_cache(wavesmith, card, option, free_mib):
    card.variable("free_mib").value = free_mib
    out = wavesmith(f"bench toy x=x.npy w=w.npy --expect y.npy {option}").out
    assert "toy   warm  500 us" in out and "toy   cold" not in out and "note: there is no cold time" in out


@only_hip
@pytest.mark.parametrize(("factor", "verdict"), [(1, "no difference shows"), (1.1, "faster"), (0.9, "slower")])
def test_alternation_sees_through_a_drifting_clock(wavesmith, card, factor, verdict):
    for name, m in (("a", 3), ("b", 2)):
        assert wavesmith(f"bench toy M={m} K=72 --unchecked --save {name}").status == 0
    card.slowness = lambda launch: (1 + len(card.replays) / 300) * (factor if launch[1] == 2 else 1)
    out = wavesmith("bench a --against b --cache-mib 0.002 -o r.json").out
    for state, difference in json.loads(Path("r.json").read_text())["differences"].items():
        assert difference["ratio"] == pytest.approx(1 / factor, rel=0.003) and difference["noise"] < 0.02
        assert next(line for line in out.splitlines() if line.startswith(f"{state}: a takes")).endswith(verdict)
    assert "note: the sizes differ" in out


@only_hip
def test_stored_results_say_what_else_differs(wavesmith, card):
    wavesmith(f"bench toy {TOY} -o pinned.json")
    Path("ffff:c3:00.0/power_dpm_force_performance_level").write_text("auto\n")
    card.slowness = lambda launch: 0.5
    wavesmith(f"bench toy {TOY} -o auto.json")
    out = wavesmith("bench auto.json --against pinned.json").out
    assert "auto.json takes 0.500 times as long as pinned.json" in out
    assert all(note in out for note in ("not alternated", "the clock policies differ", "the same code"))


def test_the_interval_holds_the_median_19_times_in_20():
    assert noise.median_interval(range(1, 21)) == (6, 15)
    draws = np.random.default_rng(0).standard_cauchy((1000, 9))
    assert 0.95 <= np.mean([low < 0 < high for low, high in map(noise.median_interval, draws)]) < 0.99


def test_what_placement_alone_changes_is_noise():
    assert noise.alternated([1.0] * 9, [1.02] * 9, [1.03] * 9).noise > 0.02


@only_hip
def test_the_manual(wavesmith, card, monkeypatch):
    monkeypatch.setattr(timing, "CACHES_ROTATED", 1e-5)
    for words in ("init -q", "add linear.ws x.npy", "-c user.name=a -c user.email=a@b commit -qm a"):
        subprocess.run(["git", *words.split()], check=True)
    Path("reads_counter_collection.csv").write_text("Kernel_Name,Counter_Name,Counter_Value\nk,GL2C_EA_RDREQ_sum,9\n")
    for line in "".join(blocks("inspect/bench.md", "sh")).splitlines():
        outcome = wavesmith(line.removeprefix("wavesmith "))
        assert outcome.status == 0, (line, outcome.err)
    assert "new ran once on GPU 1" in wavesmith("bench new --once").out

    (result,) = json.loads(Path("result.json").read_text())["results"]
    origin, head = result["origin"], subprocess.check_output(["git", "rev-parse", "HEAD"], text=True)
    assert 0 < result["error"] < 2e-3 and result["counted"]["operations"] == 2 * 48 * 256
    assert origin["commit"] == head[:12] and origin["toolchain"].startswith("clang 22")
    assert origin["schedule"]["linear_m1_matmul"]["regime"] == "decode"
    Path("x.npy").unlink()
    assert machine_info.commit_of(Path("linear.ws")) == f"{head[:12]}+changes"
    assert machine_info.commit_of(Path("w.npy")) is None


THIN = """
import sys
before = set(sys.modules)
from wavesmith.tools.cli import main
import wavesmith.runtime.gpu as gpu
def refuse():
    raise gpu.DeviceError("none here")
gpu.HipDriver = refuse
main(["bench", "case"]), main(["bench", "r.json"])
installed = [name for name in set(sys.modules) - before if "site-packages" in repr(sys.modules[name])]
print(sorted({name.partition(".")[0] for name in installed} - {"wavesmith"}))
"""


@only_hip
def test_a_case_needs_numpy_alone(wavesmith, card):
    wavesmith(f"bench toy {TOY} --save case")
    wavesmith("bench case -o r.json")
    done = subprocess.run([sys.executable, "-c", THIN], capture_output=True, text=True, env={"PYTHONPATH": str(ROOT)})
    assert "no gfx942 GPU to time on: none here" in done.stderr
    assert "warm" in done.stdout and done.stdout.endswith("['numpy']\n")


@only_hip
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "say what to time"),
        ("toy M=3 K=72", "toy has no reference"),
        ("toy x=x.npy w=w.npy --expect w.npy", "the expected result is [3, 36], and the kernel's is [3, 72]"),
        ("toy M=0 K=72 --unchecked", "nothing to time"),
        ("case --rounds 5", "--rounds is from 6"),
        ("case M=4", "case was saved for M = 3, not 4"),
        ("case x=x.npy", "it takes no files"),
        ("case --gpu 0", "cannot run on GPU 0"),
        ("case --against-schedule waves=2", "its schedule cannot change"),
        ("case --against other", "case is for gfx942 and other for sm_90"),
        ("case --save case", "it is an input of this command"),
        ("case --once --json", "no JSON to write"),
        ("linear.ws --expect y.npy", "a source has its own reference"),
        ("toy/manifest.json", "cannot use toy/manifest.json"),
        ("new.json", "its format version is 2"),
    ],
)
def test_mistakes_get_a_message(wavesmith, card, line, message):
    toy.bundle("cuda").save("for-cuda")
    for folder, saved in (("toy", "case"), ("for-cuda", "other")):
        wavesmith(f"bench {folder} {TOY} --save {saved}")
    Path("new.json").write_text('{"format_version": 2}')
    outcome = wavesmith(f"bench {line}")
    assert (outcome.status, outcome.out) == (1, "") and message in outcome.err


def test_a_prefill_case_opens_as_it_was_saved(wavesmith):
    assert wavesmith("bench linear.ws --target sm_90 M=9 N=16 K=64 --save case").status == 0
    case = Case.saved_in(Bundle.load("case"), Path("case"))
    x, w = case.arguments
    assert case.error([x.astype(np.float64) @ gguf.dequantize(w, gguf.GGMLQuantizationType.Q8_0).T], [x, w]) < 1e-6
    assert [choices["regime"] for choices in case.origin.schedule.values() if "regime" in choices] == ["ring"]


@pytest.mark.parametrize("type", ["f16", "q8_0"])
def test_one_wrong_row_of_a_large_cache_is_seen(wavesmith, type):
    Path("k.ws").write_text(f"kernel k(c: {type}[T, 32], at: i32[S], v: f32[S, 32]) {{ store(c, at, v) }}")
    np.save("at.npy", [3, 900])
    assert wavesmith("bench k.ws --target gfx1201 T=2000 at=at.npy --save case").status == 0
    case = Case.saved_in(Bundle.load("case"), Path("case"))
    cache, at, v = (array.copy() for array in case.arguments)
    assert case.error([], [cache, at, v]) > case.bound
    cache[at] = v if type == "f16" else gguf.quantize(v, gguf.GGMLQuantizationType.Q8_0)
    assert case.error([], [cache, at, v]) == 0
    cache[7] = cache[8]
    assert case.error([], [cache, at, v]) > case.bound


def test_random_ids_give_no_rates(wavesmith):
    Path("k.ws").write_text("kernel k(w: f16[N, 8], ids: i32[M]) -> f16[M, 8] { return gather(w, ids) }")
    assert "'ids' is random" in wavesmith("bench k.ws --target sm_90 M=2 N=4 --save case").err
    assert Case.saved_in(Bundle.load("case"), Path("case")).counted is None
