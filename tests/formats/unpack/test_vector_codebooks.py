"""Vector codebooks: what the analysis finds, each form of table, and kernels that keep one in LDS or registers."""

import gguf.quants
import numpy as np
import pytest

import wavesmith as ws
from benchmarks.counts import QUANTIZED_ONCE, count
from benchmarks.harness.building import variant
from benchmarks.harness.cases import Matmul
from benchmarks.harness.simulation import ours
from tests.lowering.toolkit import BOUNDS, error, random_activations, random_weights
from wavesmith import targets
from wavesmith.formats.builtins import builtin
from wavesmith.formats.parser.declarations import parse_format
from wavesmith.formats.unpack.check import disagreement
from wavesmith.formats.unpack.chunks import Chunking, sums
from wavesmith.formats.unpack.in_place import activation_order, strides_for
from wavesmith.formats.unpack.program import programs
from wavesmith.formats.unpack.structure import structure_of
from wavesmith.formats.unpack.symbolic import IrregularError

BOOK = np.random.default_rng(0).integers(-99, 99, (16, 4))
SMALL = f"""format small {{
  block 32; table book = {BOOK.ravel().tolist()}; qs: u8[4]
  value(i) = book[4 * bits(qs[i / 8], 4 * (i / 4 % 2), 4) + i % 4] / 64.0
}}"""


@pytest.mark.parametrize(("name", "sign_bits"), [("iq2_xs", 7), ("iq3_s", 8), ("iq1_s", 0)])
def test_the_analysis_finds_the_grid_of_the_gguf_package(name, sign_bits):
    (theirs := getattr(gguf.quants, name.upper())).init_grid()
    levels = structure_of(builtin(name)).levels
    np.testing.assert_array_equal(levels.entries, theirs.grid[0, 0])
    assert levels.sign_bits == sign_bits


def test_a_codebook_off_the_fast_path_is_told_why():
    spoiled = SMALL.replace("/ 64.0", "* (1 + i / 8)").replace("small", "spoiled")
    with pytest.raises(IrregularError, match="do not all come from one codebook"):
        structure_of(parse_format(spoiled))


@pytest.mark.parametrize(
    ("name", "strides", "selector_bits"),
    [
        ("iq2_xxs", (1, 2, 4), 8),
        ("iq2_s", (4, 1, 2, 8, 16), 4),
        ("iq3_s", (1, 2, 4, 32), 4),
        ("iq1_m", (1, 2, 4), 8),
    ],
)
def test_every_form_of_table_gives_the_declared_values(name, strides, selector_bits):
    made = programs(builtin(name), "vector_table", strides, selector_bits)
    assert {"i8", "f16"} <= {program.operands.type for program in made}
    assert not any(disagreement(builtin(name), program, selector_bits) for program in made)


def test_the_check_finds_one_wrong_entry_among_thousands():
    format = builtin("iq1_s")
    grid = format.declaration.replace("0x5555,", "0x5554,").replace("iq1_s", "altered")
    program = programs(parse_format(grid), "vector_table", (1, 2, 4), 8)[0]
    assert "comes out as" in disagreement(format, program, 8)


def test_a_ring_pairs_each_element_of_a_vector_with_its_own_activation():
    """Lane c of a quad gives an MMA the elements 2c, 2c + 1, 2c + 8 and 2c + 9 of each 16."""
    matrix = targets.load("sm_90").warpgroup_matrices[0]
    chunking = Chunking(256, 32, strides_for(matrix, builtin("iq2_xxs")))
    staged = sums(activation_order(matrix, chunking))
    for lane, first in enumerate(chunking.firsts):
        places = [16 * step + 2 * lane + each for step in range(16) for each in (0, 1, 8, 9)]
        met = [place - place % len(staged) + staged[place % len(staged)] for place in places]
        assert met == [first + element for element in chunking.elements]


@pytest.mark.parametrize(("chip", "tokens"), [("gfx1151", 1), ("gfx942", 40)])
def test_a_small_codebook_stays_in_registers(chip, tokens):
    source = SMALL + "kernel linear(x: f16[M, K], w: small[N, K]) -> f32[M, N] { return matmul(x, w) }"
    linear = ws.compile(source, chip, device="emulator").linear
    w, x = np.random.default_rng(1).integers(0, 256, (21, 52), np.uint8), random_activations("f16", tokens, 416)
    values = BOOK[np.stack([w & 15, w >> 4], axis=-1)].reshape(21, 416) / 64
    assert error(linear(x, w), x.astype(np.float64) @ values.T) < 1e-5
    files = variant(source, chip, {"M": tokens, "N": 21, "K": 416}).files
    assert any(b"ds_bpermute" in text for name, text in files.items() if name.endswith(".s"))


@pytest.mark.parametrize(
    ("chip", "name", "tokens", "schedule"),
    [
        ("gfx942", "iq2_xs", 40, "streamed = true"),
        ("gfx1201", "iq1_s", 20, "main_loop = plain, stages = 3"),
    ],
)
def test_two_matmuls_share_a_codebook_however_their_tiles_are_dealt(chip, name, tokens, schedule):
    source = f"""kernel k(x: bf16[M, K], a: {name}[N, K], b: {name}[N, K]) -> f32[M, N] {{
      return matmul(x, a) - matmul(x, b)
    }}
    schedule k {{ {schedule} }}"""
    (a, first), (b, second) = (random_weights(name, 77, 1280, seed) for seed in (0, 1))
    x = random_activations("bf16", tokens, 1280)
    y = ws.compile(source, chip, device="emulator").k(x, a, b)
    assert error(y, x.astype(np.float64) @ (first - second).T) < BOUNDS["bf16"]


@pytest.mark.parametrize(("chip", "name", "tokens"), [("gfx1201", "iq2_xxs", 1), ("gfx942", "iq3_s", 30)])
def test_experts_in_a_codebook(chip, name, tokens):
    source = f"""kernel k(x: f16[M, 2, K], w: {name}[E, N, K], ids: i32[M, 2]) -> f32[M, N] {{
      return sum(grouped_matmul(quantize(x, q8_1), w, ids), 1)
    }}"""
    w, values = (each.reshape(4, 21, -1) for each in random_weights(name, 84, 256))
    x, ids = random_activations("f16", tokens, 2, 256), np.random.default_rng(0).integers(0, 3, (tokens, 2), np.int32)
    y = ws.compile(source, chip, device="emulator").k(x, w, ids)
    assert error(y, np.einsum("mtk,mtnk->mn", x.astype(np.float64), values[ids])) < BOUNDS["q8_1"]


@pytest.mark.parametrize(("chip", "name"), [("gfx950", "iq2_s"), ("gfx1151", "iq3_s")])
def test_the_dearest_take_at_most_three_operations_a_weight(chip, name):
    counted = count(chip, name, "q8_1", 1, every=97, schedule=QUANTIZED_ONCE)
    assert counted.operations_per_weight <= 3
    assert counted.spills == 0


def test_prefill_keeps_up_with_q4_k():
    own, q4_k = (ours("gfx942", Matmul(name, "f16", 512, 8192, 2048)) for name in ("iq3_s", "q4_k"))
    assert own.cycles <= 1.3 * q4_k.cycles
