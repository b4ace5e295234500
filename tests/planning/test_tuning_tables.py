"""What a tuning table does to a compilation."""

import json
from pathlib import Path

import numpy as np
import pytest

import wavesmith as ws
from tests.tools.conftest import wavesmith  # noqa: F401
from wavesmith import compiler, frontend, targets
from wavesmith.api.cache.store import FOLDER_VARIABLE, LIMIT_VARIABLE
from wavesmith.formats.builtins import builtin
from wavesmith.formats.prepacking.declaration import prepacked
from wavesmith.ir.graph.module import Graph
from wavesmith.planning.tuning import table
from wavesmith.planning.tuning.keys import fingerprint, launch_key

LINEAR = "kernel linear(x: f16[M, K], w: q8_0[N, K]) -> f32[M, N] { return matmul(x, w) }"
DIMS = {"M": 1, "N": 64, "K": 256}
# Tables are stored, so this spelling never changes.
KEY = "matmul(f16[?, 256], #b14cf401ce6b[64, 256])"
SCHEDULE = {"regime": "decode", "waves": 2, "tile_m": 1, "lanes_per_row": 4, "unroll": 1}


def write(path="t.json", version=1, **changes):
    entry = {"target": "sm_90", "op": KEY, "counts": {"tokens": {"min": 1, "max": 1}}, "schedule": SCHEDULE}
    Path(path).write_text(json.dumps({"format_version": version, "entries": [entry | changes]}))
    return Path(path)


def planned(source, tuning, dims=DIMS, override=""):
    """The tile of the last launch, and what it says of tables."""
    program = frontend.parse(source)
    module = compiler.graph(
        program, "linear", "sm_90", dims, override=override, whole_variant=True, options=compiler.Options.of(tuning)
    )
    compiler.run_passes(module, compiler.PASS_NAMES[:3])
    launch = Graph(module).functions[0].launches[-1]
    return launch.get("tile"), " ".join(launch.reasons.get("tuning", ()))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_order_of_precedence():
    source = LINEAR + "schedule linear { waves = 8, unroll = 2 }"
    assert planned(LINEAR, True)[0]["waves"] == 4
    tile, reason = planned(LINEAR, write())
    assert (tile["waves"], tile["lanes_per_row"], tile["unroll"]) == (2, 4, 1)
    assert reason == "the table (t.json) pins lanes_per_row = 4, regime = decode, tile_m = 1, unroll = 1, waves = 2"
    tile, _ = planned(source, write(), override="waves=1")
    assert (tile["waves"], tile["lanes_per_row"], tile["unroll"]) == (1, 4, 2)


@pytest.mark.parametrize(
    ("changes", "pins", "reason"),
    [
        ({"schedule": SCHEDULE | {"waves": 3}}, "", "set aside, since no tile fits"),
        ({"schedule": {"matrix": "gone"}}, "", "set aside, since no tile fits"),
        ({"schedule": {"interleave": "none"}}, "", "set aside, since no tile fits"),
        ({}, "splits = 2", "it was not timed with splits pinned"),
        ({}, "tile_m = 16", "it is for another regime"),
        ({"schedule": {}}, "", "found the cost model's choice to be the fastest"),
        ({"target": "gfx942"}, "", f"no table has an entry for {KEY}"),
        ({"counts": {"tokens": {"min": 2}}}, "", "no table has an entry"),
    ],
)
def test_an_entry_that_does_not_suit_changes_nothing(changes, pins, reason):
    source = f"{LINEAR} schedule linear {{ {pins} }}"
    tile, said = planned(source, write(**changes))
    assert reason in said
    assert tile == planned(source, False)[0]


def test_a_format_is_known_by_what_it_means():
    def with_format(name, body):
        return planned(f"format {name} {{ block 32; {body} }}" + LINEAR.replace("q8_0", name), write())[1]

    assert "pins" in with_format("mine", "scale: f16; codes: i8[32]; let c(j) = codes[j]; value(n) = scale * c(n)")
    assert "no table" in with_format("q8_0", "d: bf16; qs: i8[32]; value(i) = d * qs[i]")
    assert "no table" in with_format("q8_0", "d: f16; qs: i8[32]; value(i) = d * qs[31 - i]")
    formats = builtin("q4_k"), prepacked(builtin("q4_k")), builtin("gptq_int4")
    assert [fingerprint(each) for each in formats] == ["e608d8159212", "58236e4a5cb5", "fb48526ee9f2"]


@pytest.mark.parametrize(
    ("source", "dims", "key"),
    [
        (
            "kernel k(x: f16[B, S, 64], a: f16[32, 64], b: f16[32, 64]) -> f32[B, S, 32]"
            "{ return silu(matmul(x, a)) * matmul(x, b) }",
            {"B": 1, "S": 1},
            "matmul(f16[?, 64], f16[32, 64]) twice",
        ),
        (
            "kernel k(x: f16[M, 2, 64], w: f16[4, 32, 64], ids: i32[M, 2]) -> f32[M, 2, 32]"
            "{ return grouped_matmul(x, w, ids) }",
            {"M": 1},
            "grouped_matmul(f16[?, ?, 64], f16[4, 32, 64], i32[?, 2])",
        ),
        (
            "kernel k(q: f16[B, 4, S, 64], k: f16[B, 2, T, 64], n: i32[B]) -> f32[B, 4, S, 64]"
            "{ return attention(q, k, k, window = 9, scale = 2, kv_lengths = n) }",
            {"B": 1, "S": 1, "T": 1},
            "attention(q: f16[?, 4, ?, 64], k: f16[?, 2, ?, 64], v: f16[?, 2, ?, 64], kv_lengths: i32[?],"
            " causal = 1, window = 9)",
        ),
    ],
)
def test_keys_keep_their_spelling(source, dims, key):
    module = compiler.graph(frontend.parse(source), "k", "sm_90", dims, whole_variant=True)
    compiler.run_passes(module, ["fuse"])
    assert launch_key(Graph(module).functions[0].launches[0]) == key


def test_a_shipped_table_is_the_default_and_can_be_switched_off(monkeypatch, tmp_path, request):
    monkeypatch.setattr(table, "SHIPPED", tmp_path)
    table.shipped.cache_clear()
    request.addfinalizer(table.shipped.cache_clear)
    write("sm_90.json")
    assert "(Wavesmith's own for sm_90) pins" in planned(LINEAR, True)[1]
    assert planned(LINEAR, write(schedule={"waves": 1}))[0]["waves"] == 1
    assert planned(LINEAR, write(op="matmul(another)"))[0]["waves"] == 2
    assert planned(LINEAR, False) == planned(LINEAR, "none") != planned(LINEAR, True)


def test_the_shipped_tables_hold_only_known_fields_and_their_own_target():
    for path in table.SHIPPED.glob("*.json"):
        assert {entry.target for entry in table.Tuning.of(path).own.entries} <= {targets.load(path.stem).name}


def test_the_disk_cache_tells_tables_apart(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path / "cache"))
    monkeypatch.delenv(LIMIT_VARIABLE)
    x, w = np.ones((1, 256), np.float16), ws.quantize(np.full((64, 256), 127), "q8_0")
    for waves in (2, 1):
        path = write(target="gfx1201", schedule=SCHEDULE | {"waves": waves})
        kernel = ws.compile(LINEAR, "gfx1201", device="emulator", tuning=path).linear
        assert (kernel(x, w) == 127 * 256).all()
        assert kernel.last_launches[0].launch.block[0] == 32 * waves
    assert len(list((tmp_path / "cache").rglob("*"))) >= 2


def test_a_dump_and_a_gate_carry_the_table(wavesmith):  # noqa: F811
    write()
    assert wavesmith("opt linear.ws --target sm_90 M=1 N=64 K=256 --tuning t.json --dump ir").status == 0
    first = min(Path("ir").iterdir())
    assert "  tuning:\n    - the table (t.json) pins" in wavesmith("explain", first).out
    assert "past the point where a table is read" in wavesmith("explain --tuning t.json", first).err
    case = 'source = "linear.ws"\nkernels = ["linear"]\ntargets = ["sm_90"]\nshapes = ["M=1 N=64 K=256"]\n'
    Path("gate.toml").write_text(f'format_version = 1\n[[cases]]\n{case}tuning = "t.json"\n')
    assert (wavesmith("gate . --update").status, wavesmith("gate .").status) == (0, 0)
    write(schedule=SCHEDULE | {"waves": 1})
    assert wavesmith("gate .").status == 1


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 2}, "its format version is 2, and this Wavesmith reads 1"),
        ({"version": None}, "it is not a tuning table"),
        ({"schedule": {"wave": 2}}, r"entries\[0\]: unknown schedule field 'wave'; did you mean 'waves'"),
        ({"schedule": {"waves": 2.5}}, r"entries\[0\].schedule.waves must be an integer .* or a string, not 2.5"),
        ({"op": KEY.replace(" ", "\xa0")}, "is not an op"),
        ({"schedule": {"accumulate": "f16"}}, "only the source can set accumulate"),
        ({"target": "sm90"}, "did you mean 'sm_90'"),
        ({"counts": {"tokens": {"min": 4, "max": 2}}}, "a max of at least its min"),
    ],
)
def test_a_bad_table_is_refused(changes, message):
    with pytest.raises(ws.FileError, match=f"cannot use t.json: .*{message}"):
        ws.compile(LINEAR, "sm_90", tuning=write(**changes))
