"""A plan that someone edits in a dump is built as it stands, or refused. It never gives a wrong number."""

import re

import numpy as np
import pytest

import wavesmith as ws
from tests.lowering.toolkit import error, linear_source, random_activations, random_weights
from wavesmith import compiler, frontend
from wavesmith.ir.context import parse_module, print_module


def planned(m, activations="q8_1", fuse_stage="false"):
    source = linear_source("q4_0", activations, schedule=f"expand_first = false, fuse_stage = {fuse_stage}")
    module = compiler.graph(frontend.parse(source), "linear", "gfx1201", {"M": m, "N": 9, "K": 96})
    compiler.run_passes(module, compiler.PASS_NAMES[: compiler.PASS_NAMES.index("lower")])
    return print_module(module)


def edited(text, field, value):
    changed, count = re.subn(rf'\b{field} = (\[[^\]]*\]|"[^"]*"|\w+)(?=[,\n}} ])', f"{field} = {value}", text)
    assert count
    return parse_module(changed)


@pytest.mark.parametrize(("m", "field", "value"), [(2, "unroll", 3), (20, "pitch", 304), (20, "spread", 2)])
def test_a_sound_edit_is_built(m, field, value, tmp_path):
    built = compiler.build(edited(planned(m, "f16"), field, value))
    (tile,) = (each for each in list(built.decisions.values())[-1] if each.pass_name == "legalize-tiles")
    assert tile.choice[field] == value
    built.bundle.save(tmp_path)
    x, (w, values) = random_activations("f16", m, 96), random_weights("q4_0", 9, 96)
    assert error(ws.load_bundle(tmp_path, device="emulator").linear(x, w), x.astype(np.float64) @ values.T) < 2e-3


@pytest.mark.parametrize(
    ("m", "field", "value", "complaint"),
    [
        (1, "strategy", '"byte_table"', "the levels need no table"),
        (1, "strategy", '"fastest"', "there is no strategy 'fastest'"),
        (1, "alternative", 7, "no alternative 7"),
        (1, "strides", "[1, 2, 3]", "do not make a chunk"),
        (1, "strides", "[2, 1, 4, 8, 16]", "wants its activations from a stage"),
        (1, "operand", '"f16"', "gives no f16 operands"),
        (1, "lanes_per_row", 64, "a wave of gfx1201 has 32 lanes"),
        (1, "width", 4, "be a multiple of 8"),
        (1, "type", '"i3"', "a stage holds one of"),
        (20, "strategy", '"shift_mask"', "gives no i8 operands for the regime 'prefill'"),
        (20, "matrix", '"f16_16x16x16"', "can use the matrix instruction i8_16x16x16"),
        (20, "pitch", 16, "holds tile_k elements"),
        (20, "direct", "true", "cannot load straight into LDS"),
    ],
)
def test_an_unsound_edit_is_refused(m, field, value, complaint):
    with pytest.raises(ws.CompileError, match=complaint):
        compiler.build(edited(planned(m), field, value))


@pytest.mark.parametrize(
    ("field", "value", "complaint"),
    [("quantizes", "false", "wants its activations from a stage"), ("unroll", 4096, "bytes of LDS")],
)
def test_an_unsound_edit_of_a_fused_stage_is_refused(field, value, complaint):
    with pytest.raises(ws.CompileError, match=complaint):
        compiler.build(edited(planned(1, fuse_stage="auto"), field, value))


def test_passes_run_in_their_order():
    module = compiler.graph(
        frontend.parse(linear_source("q4_0", "f16")), "linear", "gfx1201", {"M": 1, "N": 9, "K": 96}
    )
    with pytest.raises(ws.CompileError, match="cannot run 'lower' now"):
        compiler.run_passes(module, ["fuse", "lower"])
