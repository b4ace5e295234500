"""The dump after any pass can be fed back, and the tile IR and HIP source in between can be read."""

import re

import numpy as np
import pytest

from tests.lowering.toolkit import error, linear_source, random_activations, random_weights
from wavesmith import compiler, frontend
from wavesmith.ir.context import parse_module, print_module
from wavesmith.runtime.module import module_of

PROGRAM = frontend.parse("""
kernel linear(x: f16[M, 512], w: q4_k[128, 512]) -> f32[M, 128] { return matmul(x, w) }
kernel attend(q: f16[1, 2, S, 64], k: f16[1, 1, T, 64], v: f16[1, 1, T, 64]) -> f16[1, 2, S, 64] {
  return attention(q, k, v, causal = true)
}
schedule attend { interleave = groups }
""")
CASES = {
    "decode": ("linear", "gfx1201", {"M": 1}),
    "prefill": ("linear", "gfx942", {"M": 64}),
    "ring": ("linear", "sm_90", {"M": 32}),
    "attention": ("attend", "gfx950", {"S": 128, "T": 128}),
}


@pytest.fixture(scope="module", params=CASES)
def dumps(request):
    texts = {}
    compiler.run_passes(
        compiler.graph(PROGRAM, *CASES[request.param]),
        after=lambda name, module: texts.update({name: print_module(module)}),
    )
    return texts


def test_every_dump_of_tile_ir_leads_to_the_same_lane_ir(dumps):
    names = list(dumps)
    for name in names[names.index("lower") : names.index("tile-to-lane")]:
        compiler.run_passes(module := parse_module(dumps[name]))
        assert print_module(module) == dumps[names[-1]], name


def test_tile_ir_fits_two_screens_and_its_passes_give_reasons(dumps):
    graph, _, tiles = dumps["insert-barriers"].partition("module @tiles")
    assert 15 < len(tiles.splitlines()) <= 100
    assert {"schedule-tiles", "pipeline"} <= set(re.findall(r'by = "([\w-]+)"', graph))


@pytest.mark.parametrize(
    ("case", "phases"),
    [
        ("prefill", ["Find the work", "Load weights", "Multiply weights by activations", "Apply the epilogue"]),
        ("attention", ["Load queries", "Multiply queries by keys", "Take a step of the online softmax", "Interleaved"]),
    ],
)
def test_hip_source_names_its_values_and_its_phases(case, phases):
    files = compiler.build(compiler.graph(PROGRAM, *CASES[case])).bundle.files
    source = max((text for name, text in files.items() if name.endswith(".hip")), key=len).decode()
    assert not re.findall(r"\bt\d+\b", source)
    places = [source.index(f"// {phase}") for phase in phases]
    assert places == sorted(places)


def test_canonical_lane_ir_prints_as_hip_with_the_same_results():
    program = frontend.parse(linear_source("q4_k", "f16"))
    x, (w, values) = random_activations("f16", 20, 256), random_weights("q4_k", 24, 256)
    module = compiler.graph(program, "linear", "gfx1201", {"M": 20, "N": 24, "K": 256})
    compiler.run_passes(module)
    compiler.run_passes(module, ["canonicalize", "cse"])
    assert "vector.broadcast" in print_module(module)
    result = module_of(compiler.build(module, "hip").bundle, "emulator").linear(x, w)
    assert error(result, x.astype(np.float64) @ values.T) < 2e-3
