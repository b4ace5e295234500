"""The ring runs only on a GPU, where `wavesmith selftest` checks its results. These check what needs none."""

import re
import subprocess
from collections import Counter
from pathlib import Path

import pytest
import triton
from hypothesis import given, settings
from hypothesis import strategies as st

import wavesmith as ws
from wavesmith import compiler, frontend
from wavesmith.formats.unpack.plan import UnpackPlan
from wavesmith.ir.graph.module import Graph
from wavesmith.ir.tile.program import all_programs, producer
from wavesmith.planning.matmul.ring_tile import StreamK

PTXAS = Path(triton.__file__).parent / "backends" / "nvidia" / "bin" / "ptxas"


def graph(weights, m, n=4096, k=4096, schedule="", x="f16[M, K]", result="matmul(x, w)", target="sm_90"):
    source = f"kernel k(x: {x}, w: {weights}[N, K], r: f16[M, N]) -> f16[M, N] {{ return {result} }}"
    program = frontend.parse(f"{source}\nschedule k {{ {schedule} }}")
    return compiler.graph(program, "k", target, {"M": m, "N": n, "K": k}, options=compiler.Options.of(False))


def planned(*arguments, **options):
    module = graph(*arguments, **options)
    compiler.run_passes(module, ["fuse", "select-unpack", "legalize-tiles"])
    (launch,) = (each for each in Graph(module).functions[0].launches if each.matmuls)
    return {"regime": launch.require("unpack", UnpackPlan).regime, **launch.require("tile", dict[str, object])}


@pytest.mark.parametrize(
    ("weights", "m", "options", "regime"),
    [
        ("q4_0", 1, {}, "ring"),
        ("q4_0", 1, {"x": "bf16[M, K]"}, "ring"),
        ("q4_0", 1, {"schedule": "fixed_point = true"}, "decode"),
        ("q4_0", 2, {"schedule": "fixed_point = true"}, "ring"),
        ("f8e4m3", 1, {"schedule": "fixed_point = true"}, "ring"),
        ("q4_0", 1, {"schedule": "fixed_point = true", "n": 8192, "k": 8192}, "ring"),
        ("q8_0", 1, {"x": "bf16[M, K]"}, "decode"),
        ("q4_0", 1, {"result": "matmul(quantize(x, q8_1), w)"}, "decode"),
        ("q4_0", 2, {"result": "matmul(quantize(x, q8_1), w)"}, "ring"),
        ("f16", 1, {}, "decode"),
        ("f16", 2, {}, "ring"),
        ("q4_0", 40, {"result": "matmul(quantize(x, q8_1), w)"}, "ring"),
        ("q4_0", 40, {"x": "f32[M, K]"}, "decode"),
        ("q4_0", 8, {"k": 96}, "decode"),
        ("q4_0", 40, {"k": 96}, "ring"),
        ("q4_0", 40, {"schedule": "waves = 2"}, "prefill"),
        ("q4_0", 40, {"schedule": "matrix = f16_16x8x16"}, "prefill"),
        ("fp8", 1, {"x": "fp8[M, K]"}, "ring"),
        ("q2_0_g128", 40, {"x": "int8[M, K]"}, "prefill"),
        ("gptq_int4", 8, {}, "decode"),
        ("gptq_int4", 40, {}, "ring"),
    ],
)
def test_a_ring_is_taken_where_there_can_be_one(weights, m, options, regime):
    assert planned(weights, m, **options)["regime"] == regime


@pytest.mark.parametrize(("k", "boxed"), [(2048, True), (1024, False), (512, False)])
def test_only_rows_of_whole_16_bytes_come_by_tma(k, boxed):
    assert planned("q6_k", 16, k=k)["boxed_weights"] == boxed == (k // 256 * 210 % 16 == 0)


@pytest.mark.parametrize(
    ("m", "schedule", "options", "complaint"),
    [
        (512, "tile_m = 256, tile_k = 128, stages = 4", {}, r"needs [\d,]+ bytes of LDS.*stages = 3 fits"),
        (512, "tile_m = 128, resident = 3", {}, "a wave starts with 80.*resident = 2 fits"),
        (512, "regime = ring, streamed = true, fixup = false", {}, "one tile to hold all tokens.*fixup = true fits"),
        (512, "regime = ring, fixup = true, splits = 33", {}, "with a fixup, splits must be from 2 to 32"),
        (512, "regime = ring, fixup = true, batch_invariant = true", {}, "a fixup needs stream-K, with no experts"),
        (16, "regime = ring, splits = 99", {}, "splits must be from 1 to 16"),
        (16, "regime = ring, waves = 6", {}, "waves must be a multiple of 4"),
        (16, "regime = ring", {"target": "gfx942"}, "gfx942 has no matrix instruction that reads"),
        (1, "prefetch = 256", {"target": "gfx942"}, "prefetch needs the instruction.*prefetch = 0 fits"),
    ],
)
def test_pins_that_cannot_be_built_are_refused(m, schedule, options, complaint):
    with pytest.raises(ws.CompileError, match=re.compile(complaint, re.DOTALL)):
        planned("q4_0", m, schedule=schedule, **options)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.integers(1, 60), st.integers(1, 40), st.integers(1, 90))
def test_stream_k_has_partials_for_the_parts_of_every_tile(tiles, iterations, per_workgroup):
    stream_k = StreamK(tiles, iterations, per_workgroup)
    owners = {(iteration // iterations, iteration // per_workgroup) for iteration in range(tiles * iterations)}
    parts = Counter(tile for tile, _ in owners)
    assert [StreamK.parts_of(tile, iterations, per_workgroup) for tile in range(tiles)] == [
        parts[tile] for tile in range(tiles)
    ]
    assert max(parts.values()) <= stream_k.most_parts
    assert len({workgroup for _, workgroup in owners}) == stream_k.workgroups


@pytest.mark.parametrize(
    ("weights", "m", "k", "result"),
    [
        ("q4_k", 16, 4096, "matmul(x, w)"),
        ("q6_k", 2048, 5120, "silu(matmul(x, w)) + r"),
        ("fp8", 4096, 4096, "matmul(quantize(x, fp8), w)"),
    ],
)
def test_the_assembler_neither_spills_nor_makes_steps_wait(weights, m, k, result, tmp_path):
    """A wave that starts with fewer registers than were reckoned would wait for ever for those that it claims."""
    bundle = compiler.build(graph(weights, m, k=k, result=result)).bundle
    launch = next(each for each in bundle.manifest.launches if each.symbol.endswith("matmul"))
    text = bundle.code(launch).decode()
    command = [PTXAS, "-v", "-arch=sm_90a", "-o", tmp_path / "code", "-"]
    report = subprocess.run(command, input=text, text=True, capture_output=True, check=True).stderr
    assert " 0 bytes spill stores" in report and "C75" not in report
    start, producer, consumer = (
        int(re.search(pattern, where)[1])
        for pattern, where in ((r"Used (\d+) registers", report), (r"dec\S+ (\d+);", text), (r"inc\S+ (\d+);", text))
    )
    groups = launch.block[0] // 128
    assert producer + (groups - 1) * consumer <= groups * start


@pytest.mark.parametrize(("x", "k"), [("f16[M, K]", 2880), ("f16[1, M, K]", 4096)])
def test_every_slice_gets_the_arrivals_that_its_mbarrier_counts(x, k):
    """Here one operand comes by TMA and the other by async copies, and only the first of four slices has weights."""
    source = f"kernel k(x: {x}, w: q4_0[N, K]) -> {x.replace('K', 'N')} {{ return matmul(x, w) }}"
    program = frontend.parse(source + "schedule k { tile_k = 64, unroll = 4 }")
    module = compiler.graph(program, "k", "sm_90", {"M": 70, "N": 256, "K": k})
    compiler.run_passes(module, through="insert-barriers")
    (tiles,) = all_programs(Graph(module))
    assert {copy.route for copy in tiles.walk("copy")} == {"tma", "async"}
    arrivals = Counter()
    for op in next(tiles.walk("scf.for")).walk("mbarrier_expect", "mbarrier_arrive"):
        arrivals[producer(op.operand("mbarrier")).number("offset")] += 128 if op.get("after") == "copies" else 1
    assert arrivals == dict.fromkeys(range(4), next(tiles.walk("mbarrier_init")).get("arrivals")[0])


def test_many_tokens_take_one_launch_however_their_tiles_divide():
    plan = planned("q4_k", 4096, 3584, 18944)
    assert (plan["fixup"], plan["tile_m"]) == (True, 256)
    assert len(compiler.build(graph("q4_0", 600, 256, 2048)).bundle.manifest.launches) == 1


def test_the_ring_of_attention_is_no_pin_of_a_matmul():
    assert planned("q4_0", 40, schedule="staging = ring") == planned("q4_0", 40)
