"""Attention's ring runs only on a GPU, where `wavesmith selftest` checks its results. These check what needs none."""

import re
import subprocess

import pytest

import wavesmith as ws
from tests.planning.test_ring import PTXAS
from wavesmith import compiler, frontend
from wavesmith.ir.graph.module import Graph
from wavesmith.ir.tile.program import all_programs
from wavesmith.runtime.manifest import BatchedTensorMap, Stride


def graph(options="causal = true", schedule="", cache="bf16", size=128, queries=4096, target="sm_90"):
    source = f"""kernel k(q: bf16[B, 32, S, D], k: {cache}[B, 8, T, D], v: {cache}[B, 8, T, D], lengths: i32[B])
      -> bf16[B, 32, S, D] {{ return attention(q, k, v, {options}) }}
    schedule k {{ {schedule} }}"""
    return compiler.graph(frontend.parse(source), "k", target, {"B": 2, "S": queries, "T": 4096, "D": size})


@pytest.mark.parametrize(
    ("given", "route", "is_ring"),
    [
        ({}, "tma", True),
        ({"queries": 1}, "tma", True),
        # A slot that is past a length or before a window may hold a NaN, which a whole tile would bring along.
        ({"options": "kv_lengths = lengths"}, "async", True),
        ({"options": "window = 100"}, "async", True),
        ({"cache": "q8_0"}, "registers", False),
        ({"schedule": "batch_invariant = true"}, "async", False),
        ({"schedule": "staging = direct"}, "async", False),
        ({"schedule": "waves = 16"}, "async", False),
    ],
)
def test_a_ring_is_taken_where_there_can_be_one(given, route, is_ring):
    compiler.run_passes(module := graph(**given), through="lower")
    (program,) = all_programs(Graph(module))
    assert {copy.route for copy in next(program.walk("scf.for")).walk("copy")} == {route}
    assert ("tile.roles" in program.op.attributes) == is_ring


@pytest.mark.parametrize(
    ("given", "complaint"),
    [
        ({"schedule": "staging = ring", "cache": "q8_0"}, "cannot unpack a quantized cache.*staging = .* fits"),
        ({"schedule": "staging = ring", "target": "gfx1201"}, "gfx1201 has no matrix instruction that reads"),
        ({"schedule": "staging = ring, waves = 16"}, "waves must be a multiple of 4, from 4 to 12"),
        ({"schedule": "staging = ring, tile_n = 128, stages = 4"}, r"needs [\d,]+ bytes of LDS"),
    ],
)
def test_pins_that_cannot_be_built_are_refused(given, complaint):
    with pytest.raises(ws.CompileError, match=re.compile(complaint, re.DOTALL)):
        compiler.run_passes(graph(**given), through="legalize-tiles")


def test_the_assembler_neither_spills_nor_makes_the_matmuls_wait(tmp_path):
    bundle = compiler.build(graph(size=64)).bundle
    (launch,) = bundle.manifest.launches
    text, command = bundle.code(launch).decode(), [PTXAS, "-v", "-arch=sm_90a", "-o", tmp_path / "code", "-"]
    report = subprocess.run(command, input=text, text=True, capture_output=True, check=True).stderr
    assert " 0 bytes spill stores" in report and "C75" not in report
    start = int(re.search(r"Used (\d+) registers", report)[1])
    producer, consumer = (int(re.search(rf"{change}\S+ (\d+);", text)[1]) for change in ("dec", "inc"))
    assert producer + (launch.block[0] // 128 - 1) * consumer <= launch.block[0] // 128 * start
    maps = [each for each in launch.parameters if isinstance(each, BatchedTensorMap)]
    assert [(each.sizes, each.strides) for each in maps] == [
        (("T", 8, "B"), tuple(Stride(name, axis) for axis in (2, 1, 0))) for name in "kv"
    ]


def test_a_latent_cache_is_copied_once_and_released_by_the_second_matmul():
    source = """kernel k(q: bf16[B, 16, 1, 576], k: bf16[B, 1, T, 576]) -> bf16[B, 16, 1, 512] {
      return attention(q, k, k[:, :, :, :512])
    }"""
    module = compiler.graph(frontend.parse(source), "k", "sm_90", {"B": 32, "T": 4096})
    compiler.run_passes(module, through="insert-barriers")
    (program,) = all_programs(Graph(module))
    producing, consuming = program.walk("scf.for")
    assert [copy.route for copy in producing.walk("copy")] == ["tma"]
    steps = [op.kind for op in consuming.walk("await_mma", "mbarrier_arrive")]
    assert steps == ["await_mma", "await_mma", "mbarrier_arrive"]
