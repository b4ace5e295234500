"""`explain --simulate`. The simulator's constants may move, so these check traffic, sums and links, and no time."""

import json
from pathlib import Path

import numpy as np
import pytest

from tests.tools.test_explain import EXPERTS, PACKED, PAGED, explained
from wavesmith import compiler, emulator, frontend
from wavesmith.api.simulation import simulate_call
from wavesmith.api.steering import route_of, steering_values
from wavesmith.ir.graph.module import Graph
from wavesmith.runtime.plan import plan_call

TWO_LAUNCHES = """kernel k(x: f16[M, 1024], w: q8_0[256, 1024]) -> f32[M, 256] {
  q = quantize(x, q8_1)
  return matmul(q, w)
}
schedule k { fuse_stage = false }"""


def planned(source, sizes):
    module = compiler.graph(frontend.parse(source), "k", "gfx942", sizes, whole_variant=True)
    compiler.run_passes(module, compiler.PASS_NAMES[: compiler.PASS_NAMES.index("lower")])
    return module, steering_values(Graph(module).functions[0], sizes)


def test_each_launch_has_its_time_and_its_stalls_by_cause_instruction_and_line(wavesmith):
    Path("k.ws").write_text(TWO_LAUNCHES)
    launches = explained(wavesmith, "k.ws --target gfx1201 M=1 --simulate")
    wavesmith("compile k.ws --target gfx1201 M=1 -o bundle")
    for launch, origin in zip(launches, ("k.ws:2", "k.ws:3"), strict=True):
        found, assembly = launch["simulated"], Path("bundle", f"{launch['name']}.s").read_text().split("\n")
        assert found["microseconds"] == pytest.approx(found["cycles"] / found["gigahertz"] / 1000, rel=0.01)
        assert found["matrix_busy"] == 0 < found["memory_busy"] < 1
        assert sum(found["stalls"].values()) == pytest.approx((1 - found["vector_busy"]) * found["cycles"], rel=0.02)
        assert all(each["text"].split()[0] in assembly[each["line"] - 1] for each in found["by_instruction"])
        assert found["by_source"][0]["origin"] == origin
        assert found["accuracy"].startswith("simulated")
    assert launches[1]["simulated"]["dram_bytes"] == pytest.approx(256 * 1024 * 34 / 32, rel=0.2)


def test_a_launch_that_the_call_skips_has_no_time(wavesmith):
    """So few keys are not split, and then there is nothing to combine."""
    Path("k.ws").write_text(
        "kernel k(q: f16[1, 1, 1, 32], k: f16[1, 1, T, 32]) -> f32[1, 1, 1, 32] { return attention(q, k, k) }"
    )
    launches = explained(wavesmith, "k.ws --target gfx942 T=16 --simulate")
    assert [(each["workgroups"] > 0, "simulated" in each) for each in launches] == [(True, True), (False, False)]


def test_a_trace_has_the_launches_one_after_another_and_replaces_only_a_trace(wavesmith):
    Path("k.ws").write_text(TWO_LAUNCHES)
    line = "explain k.ws --target gfx942 M=1 --trace"
    printed = wavesmith(line, "t.json").out
    assert "simulated" in printed and "the whole call" in printed and "k.ws:3" in printed
    spans = [each for each in json.loads(Path("t.json").read_text())["traceEvents"] if each["ph"] == "X"]
    first, second = ([each for each in spans if each["pid"] == pid] for pid in (1, 2))
    assert max(each["ts"] for each in first) < min(each["ts"] for each in second)
    assert "k.ws:3" in {each["args"]["source"] for each in second}
    Path("mine.json").write_text("{}")
    assert "is an input" in wavesmith(line, "k.ws").err and wavesmith(line, "mine.json").status == 1
    assert (Path("k.ws").read_text(), Path("mine.json").read_text()) == (TWO_LAUNCHES, "{}")


GATHER = "kernel k(t: f16[262144, 4096], ids: i32[M]) -> f16[M, 4096] { return gather(t, ids) }"
ROUTED = """kernel k(x: f16[M, 256], r: f32[M, 16], w: f16[16, 512, 256]) -> f32[M, 2, 512] {
  top, ids = top_k(r, 2)
  return grouped_matmul(x, w, ids)
}"""


@pytest.mark.parametrize(
    ("source", "words", "size"),
    [
        (PAGED, "B=8 S=1 P=512 W=64", 2 * 512 * 2 * 16 * 64 * 2),
        (PACKED, "B=4 S=4 T=8192", 2 * 2 * 8192 * 64 * 2),
        (GATHER, "M=512", 2 * 512 * 4096 * 2),
        (ROUTED, "M=64", 16 * 512 * 256 * 2),
    ],
    ids=["pages", "packed", "rows of a table of 2 GB", "experts chosen in the kernel"],
)
def test_ids_and_lengths_are_such_that_a_launch_moves_what_it_would_in_a_model(wavesmith, source, words, size):
    Path("k.ws").write_text(source)
    launches = explained(wavesmith, f"k.ws --target gfx942 {words} --simulate")
    # Traffic is sampled, and results come on top. With zeros for ids and lengths it would be under a tenth.
    assert size / 2 < max(each["simulated"]["dram_bytes"] for each in launches) < 2 * size


def test_a_made_up_route_is_the_one_that_its_launch_writes():
    module, values = planned(EXPERTS, sizes := {"M": 40})
    assert (values["ids"][:, 0] != values["ids"][:, 1]).all() and set(values["ids"].flat) == set(range(8))
    bundle = compiler.build(module).bundle
    step = plan_call(bundle, bundle.manifest.kernels[0], sizes).steps[0]
    memory = {"ids": values["ids"], "route": np.zeros_like(values["route"])}
    arguments = [memory[each] if isinstance(each, str) else each for each in step.bind({"ids": (8, 4)})]
    assembly = bundle.files[f"{step.launch.symbol}.s"].decode()
    emulator.run(assembly, step.launch.symbol, step.grid, step.launch.block, arguments)
    starts = memory["route"][:10]
    assert starts.tolist() == values["route"][:10].tolist()
    ours, theirs = (np.split(route[10:], starts) for route in (route_of(values["ids"], 8), memory["route"]))
    assert list(map(set, ours)) == list(map(set, theirs))


def test_new_rows_of_a_cache_go_to_the_end_of_their_sequence():
    source = "kernel k(c: f16[B, 2, T, 8], at: i32[B, S], v: f16[B, 2, S, 8]) { store(c, at[:, None], v) }"
    assert planned(source, {"B": 2, "S": 3, "T": 10})[1]["at"].tolist() == [[7, 8, 9]] * 2


def test_lossless_weights_seldom_escape():
    source = "kernel k(x: bf16[1, 1024], w: nf12[512, 1024]) -> f32[1, 512] { return matmul(x, w) }"
    module, values = planned(source, {})
    bundle = compiler.build(module).bundle
    launch, simulation = (
        bundle.manifest.launches[0],
        next(iter(simulate_call(bundle, bundle.manifest.kernels[0], {}, values).values())),
    )
    lines = bundle.files[f"{launch.symbol}.s"].decode().split("\n")
    loads = [simulation.executed.get(number, 0) for number, line in enumerate(lines, 1) if "global_load" in line]
    assert min(loads) < max(loads) / 2


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--target sm_90 --simulate", "the simulator times AMD code only"),
        ("--target sm_90 --simulate --html a.html", "the simulator times AMD code only"),
        ("--target gfx942 --trace t.json --html a.html", "choose one of --html and --trace"),
    ],
)
def test_mistakes_write_nothing(wavesmith, line, message):
    assert message in wavesmith(f"explain linear.ws M=1 N=8 K=32 {line}").err
    assert [path.name for path in Path().iterdir()] == ["linear.ws"]
