"""The manual, the plans and the lowering agree with the definitions of ops and schedule fields."""

import dataclasses
import os
import re
import subprocess
import sys

import pytest

from tests.tools.test_manual import ROOT, blocks
from wavesmith.api.cache.store import LIMIT_VARIABLE
from wavesmith.ir.graph.definition import Op
from wavesmith.ir.graph.functions import function
from wavesmith.ir.graph.ops import FUNCTIONS, OPS
from wavesmith.ir.graph.schedule import REGIMES, TRUTH, Field, define, fields_of, tile_fields
from wavesmith.planning.attention.view import AttentionPlan
from wavesmith.planning.plans import DecodePlan, PrefillPlan, RingPlan


def table(page, heading):
    """The rows of the first table under a heading, without links and code marks."""
    section = (ROOT / "docs" / page).read_text().split(f"# {heading}\n")[1]
    _, _, *rows = re.search(r"(^\|.*\n)+", section, re.MULTILINE)[0].splitlines()
    return [re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", row).replace("`", "") for row in rows]


def test_the_table_of_a_matmuls_fields():
    def regimes(field):
        return "all" if field.is_general or field.regimes == REGIMES else ", ".join(field.regimes)

    rows = [f"| {name} | {f.values.text} | {regimes(f)} | {f.doc} |" for name, f in fields_of("matmul").items()]
    assert table("write/schedules.md", "Matmul fields") == rows


def test_the_table_of_attentions_fields():
    rows = [f"| {name} | {field.values.text} | {field.doc} |" for name, field in fields_of("attention").items()]
    assert table("write/schedules.md", "Attention fields") == rows


def test_the_table_of_ops():
    cells = (re.sub(r"\(.*?\)", "", row.split("|")[1]) for row in table("write/language.md", "Ops"))
    assert {name for cell in cells for name in map(str.strip, cell.split(",")) if name.isidentifier()} == set(FUNCTIONS)


@pytest.mark.parametrize(
    ("family", "regime", "plan"),
    [
        ("matmul", "decode", DecodePlan),
        ("matmul", "prefill", PrefillPlan),
        ("matmul", "ring", RingPlan),
        ("attention", "prefill", AttentionPlan),
    ],
)
def test_a_plan_has_the_fields_of_its_regime(family, regime, plan):
    fields, members = fields_of(family), {*dir(plan), *(field.name for field in dataclasses.fields(plan))}
    general = {name for name, field in fields.items() if field.is_general and regime not in field.regimes}
    assert set(tile_fields(fields, regime)) == members.intersection(fields) - general


def test_a_name_cannot_be_defined_twice():
    before = dict(OPS), dict(FUNCTIONS), dict(fields_of("matmul"))
    with pytest.raises(TypeError, match="'rms_norm' is defined twice"):
        type("RmsNormOp", (Op,), {})

    def relu(builder, x): ...

    with pytest.raises(TypeError, match="'relu' is defined twice"):
        function(relu)
    with pytest.raises(TypeError, match="'waves' is defined twice"):
        define("waves", matmul=Field(TRUTH, "again"))
    assert (OPS, FUNCTIONS, fields_of("matmul")) == before


CHECKS = """
def refusal(source):
    try:
        ws.compile(source, "gfx1201", device="emulator").k(x)
    except ws.CompileError as error:
        return str(error)

head = "kernel k(x: f32[M, 96]) -> f32[M, 96] { return "
assert "1:48: error: gain must be above 0, not -1" in refusal(head + "center(x, gain = -1) }")
assert "it is center(x), with the options gain" in refusal(head + "center(x, 2) }")
assert "activation is sigmoid or silu or gelu" in refusal(head + "glu(x, x, activation = relu) }")
assert "priority is one of low, high" in refusal(source.replace("high", "top"))
assert "the op 'bare' has no lane code" in refusal(head + "bare(x) }")
assert np.allclose(ws.compile(head + "x * softsign(-3) }", device="reference").k(x), x * -0.75)
"""
BARE = """
from wavesmith.ir.graph.definition import Op
from wavesmith.ir.graph.functions import function

@function
class BareOp(Op):
    def infer(self, x):
        return x
"""


def test_the_page_on_adding_an_op():
    """It runs in a process of its own, since the dialect is generated once."""
    script = BARE + "".join(blocks("extend/add-an-op.md", "python")) + CHECKS
    environment = os.environ | {"PYTHONPATH": str(ROOT), LIMIT_VARIABLE: "0"}
    ran = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stderr
