"""The tables that ship, and the benchmark that makes the AMD ones."""

from dataclasses import replace

import pytest

from benchmarks import shipped_tables
from benchmarks.harness.cases import MAIN_CHIPS, MODEL_SHAPES, Matmul
from tests.tools.tune.test_simulator import one_process, slow_model  # noqa: F401
from wavesmith import compiler, frontend
from wavesmith.ir.graph.module import Graph
from wavesmith.planning.tuning.table import SHIPPED, Table, shipped

# ruff: noqa: F811
SMALL = Matmul("q8_0", "f16", 1, 256, 256)


def adoptions(target, cases, tuning=True):
    """What each case says of the tables, if one pins it."""
    for case in cases:
        program, options = frontend.parse(case.source()), compiler.Options.of(tuning)
        module = compiler.graph(program, "linear", target, case.dims, whole_variant=True, options=options)
        compiler.run_passes(module, through="select-unpack")
        reasons = (each.reasons.get("tuning", ()) for each in Graph(module).functions[0].launches)
        yield from (reason for own in reasons for reason in own if ", simulated) pins " in reason)


@pytest.mark.parametrize("target", MAIN_CHIPS)
def test_every_simulated_entry_is_taken_by_default(target):
    simulated = [each for each in shipped(target).entries if each.is_simulated]
    assert all(each.is_as_measured for each in simulated)
    assert len(list(adoptions(target, shipped_tables.CASES))) == len(simulated), "run benchmarks.shipped_tables"


def test_no_table_holds_a_shape_that_speed_is_measured_on():
    ops = [entry.op for path in SHIPPED.glob("*.json") for entry in Table.load(path).entries]
    assert ops
    assert not [op for op in ops for n, k in MODEL_SHAPES if f"[{n}, {k}]" in op]
    assert not set(shipped_tables.SHAPES) & set(MODEL_SHAPES)


def test_a_table_is_remade_of_wins_and_keeps_what_a_card_timed(tmp_path, slow_model):
    path = tmp_path / "gfx1201.json"
    (win,) = shipped_tables.remake(tmp_path, "gfx1201", [SMALL], candidates=3).entries
    assert len(list(adoptions("gfx1201", [SMALL], path))) == 1
    timed = replace(win, op="matmul(another)", note="on a card: 1.0 us, untuned 2.0 us")
    Table(path.name, (win, timed)).save(path)
    shipped_tables.remake(tmp_path, "gfx1201", [SMALL], candidates=1)
    assert Table.load(path).entries == (timed,)
