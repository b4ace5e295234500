"""`wavesmith tune` on a stand-in driver, which runs code on the emulator and whose clock the tests move."""

import json
import lzma
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import wavesmith as ws
from tests.runtime.conftest import stand_in_library  # noqa: F401
from tests.tools.conftest import LINEAR, wavesmith  # noqa: F401
from tests.tools.test_bench import card, only_hip  # noqa: F401
from wavesmith import compiler, frontend, targets
from wavesmith.ir.graph.module import Graph
from wavesmith.ir.graph.schedule import SCHEDULE_FIELDS
from wavesmith.runtime import signature
from wavesmith.targets import toolchain
from wavesmith.tools.cli import main
from wavesmith.tools.tune import samples
from wavesmith.tools.tune.calls import Calls
from wavesmith.tools.tune.candidates import candidates
from wavesmith.tools.tune.pack import Contents, Pack

# ruff: noqa: F811
SIZES = "--target gfx942 M=1 N=48 K=256"
TIMING = "-o t.json --cache-mib 0.002"
# A pack has only code objects, and the emulator runs text.
ASSEMBLY = {}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tune")
    (folder / "linear.ws").write_text(LINEAR)
    with pytest.MonkeyPatch.context() as patch:
        assemble = toolchain.assemble
        patch.setattr(
            toolchain, "assemble", lambda text, chip: ASSEMBLY.update({(code := assemble(text, chip)): text}) or code
        )
        assert main(f"tune {folder}/linear.ws {SIZES} --candidates 4 --save {folder}/a.tune".split()) == 0
    return folder / "a.tune"


def slow_down(card, model):
    """Graphs of the model's choice take so many times as long as the others."""
    card.assembly_of = lambda bundle, launch: ASSEMBLY[bundle.code(launch)]
    card.slowness = lambda launch: model if card.plan_of[card.replays[-1]] is card.plans[0] else 1


@only_hip
def test_the_fastest_goes_into_the_table_and_is_what_is_then_compiled(wavesmith, card, saved):
    slow_down(card, 1.5)
    other = {"target": "gfx942", "op": "attention(kept)", "counts": {}, "schedule": {}, "note": ""}
    Path("t.json").write_text(json.dumps({"format_version": 1, "entries": [other]}))
    status, out, _ = wavesmith(f"tune {saved} {TIMING}")
    assert status == 0
    assert "the cost model's choice takes 50.0% longer than the best" in out
    kept, entry = json.loads(Path("t.json").read_text())["entries"]
    pack = Pack.load(saved)
    winner = pack.races[0].runners[1]
    assert (entry["schedule"], kept) == (winner.schedule, other)
    assert wavesmith(f"compile linear.ws {SIZES} --tuning t.json -o bundle").status == 0
    assert {name: Path("bundle", name).read_bytes() for name in winner.code} == pack.bundle(winner).files


@only_hip
def test_a_gain_within_the_noise_leaves_the_choice_to_the_model(wavesmith, card, saved):
    slow_down(card, 1.005)
    assert wavesmith(f"tune {saved} {TIMING}").status == 0
    assert json.loads(Path("t.json").read_text())["entries"][0]["schedule"] == {}


@only_hip
def test_a_wrong_candidate_does_not_win(wavesmith, card, saved):
    slow_down(card, 1.5)
    card.is_idle = lambda plan: any(plan is each for each in card.plans[1:2])
    status, out, _ = wavesmith(f"tune {saved} {TIMING}")
    assert status == 1
    assert "FAILED: its error is nan, and the bound is 2e-03" in out
    schedule = json.loads(Path("t.json").read_text())["entries"][0]["schedule"]
    assert schedule == Pack.load(saved).races[0].runners[2].schedule


def test_a_pack_is_small_and_is_read_without_the_compiler(saved):
    assert saved.stat().st_size < 20_000
    script = f"""import sys
sys.modules.update(dict.fromkeys(["mlir", "lark", "networkx", "gguf", "msgpack", "elftools"]))
from wavesmith.tools.cli import main
main(["tune", "{saved}", "--gpu", "99"])"""
    assert (
        "no gfx942 GPU to time on"
        in subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    )


@pytest.mark.parametrize("regime", SCHEDULE_FIELDS["regime"].values.words)
def test_every_regime_gives_candidates_of_its_own(wavesmith, regime):
    Path("k.ws").write_text(f"{LINEAR} schedule linear {{ regime = {regime} }}")
    assert wavesmith("tune k.ws --target sm_90 M=4 N=64 K=256 --candidates 2 --save k.tune").status == 0
    model, other = Pack.load(Path("k.tune")).races[0].runners
    assert model.schedule["regime"] == other.schedule["regime"] == regime
    assert model.schedule != other.schedule


def test_weights_that_are_decoded_first_are_tuned_as_floats(wavesmith):
    kernel = "kernel k(x: bf16[M, 64], w: nf12[16, 64]) -> f32[M, 16] { return matmul(x, w) }"
    Path("k.ws").write_text(kernel + "schedule k { decode_first = true }")
    assert wavesmith("tune k.ws --target sm_90 M=1 --candidates 3 --save k.tune").status == 0
    (race,) = Pack.load(Path("k.tune")).races
    assert (race.entry.op, len(race.runners) > 1) == ("matmul(bf16[?, 64], bf16[16, 64])", True)


def test_the_candidates_differ_in_tile_regime_and_unpacking():
    source = "kernel k(x: f16[M, K], w: iq4_nl[N, K]) -> f32[M, N] { return matmul(quantize(x, q8_1), w) }"
    module = compiler.graph(frontend.parse(source), "k", "gfx1201", {"M": 8, "N": 4096, "K": 4096}, whole_variant=True)
    compiler.run_passes(module, ["fuse"])
    found = [each.schedule for each in candidates(Graph(module).functions[0].launches[-1], targets.load("gfx1201"), 12)]
    assert len({str(each) for each in found}) == 12
    assert {each["regime"] for each in found} == {"decode", "prefill"}
    assert len({each["waves"] for each in found if each["regime"] == found[0]["regime"]}) > 1


@pytest.mark.parametrize(
    ("source", "dims", "period"),
    [
        ("kernel k(x: f16[M, 256], w: gptq_int4[16, 256]) -> f16[M, 16] { return matmul(x, w) }", {"M": 30}, 13),
        ("kernel k(x: f16[M, 2, 32], w: q4_0[8, 32]) -> f32[2, 8] { return sum(matmul(x, w), 0) }", {"M": 30}, None),
        (
            "kernel k(x: f16[M, 32], w: q4_0[5, 8, 32], ids: i32[M, 2]) -> f32[M, 2, 8]"
            "{ return grouped_matmul(x, w, ids) }",
            {"M": 30},
            None,
        ),
        (
            "kernel k(q: f16[B, 2, S, 32], k: q8_0[P, 2, 16, 32], t: i32[B, L], n: i32[B]) -> f16[B, 2, S, 32]"
            "{ return attention(q, k, k, block_table = t, kv_lengths = n) }",
            {"B": 2, "S": 1, "P": 6, "L": 3},
            None,
        ),
    ],
)
def test_the_samples_are_of_the_whole_call_and_every_token_does_work(source, dims, period):
    program, contents = frontend.parse(source), Contents()
    call = Calls(program, program.kernel("k"), contents).at(dims)
    kernel = ws.compile(program.texts[0], device="reference").k
    arrays, (sample,) = ([each.made(contents[each.pool]) for each in own] for own in (call.arguments, call.samples))
    result = kernel(*signature.grouped(kernel.signature.arguments, arrays))
    assert call.period == period
    assert result.any(axis=-1).all()
    np.testing.assert_allclose(*samples.against_sample(result, sample, period), rtol=1e-3, atol=1e-6)


def test_damaged_and_newer_packs_are_refused(wavesmith, saved):
    content, pack = saved.read_bytes(), Pack.load(saved)
    Path("cut.tune").write_bytes(content[:-99])
    Path("new.tune").write_bytes(lzma.compress(lzma.decompress(content).replace(b'_version": 1', b'_version": 7', 1)))
    replace(pack, contents=Contents()).save(Path("bare.tune"))
    assert "cut.tune is damaged" in wavesmith("tune cut.tune").err
    assert "its format version is 7, and this Wavesmith reads 1" in wavesmith("tune new.tune").err
    assert "it lacks the part" in wavesmith("tune bare.tune").err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"linear.ws {SIZES}", "--save FILE.tune writes candidates to time elsewhere"),
        (f"linear.ws {SIZES} --save linear.ws", "a file whose name ends in .tune"),
        (f"linear.ws {SIZES} -o linear.ws", "cannot use linear.ws"),
        ("linear.ws --target gfx1201 M=1,x N=8 K=32 --save a.tune", "M=x is not a size"),
        ("linear.ws --target gfx1201 N=8 --save a.tune", "needs the size of K"),
        ("a.tune M=4", "fixed already"),
    ],
)
def test_a_command_that_is_refused(wavesmith, line, message):
    assert message in wavesmith(f"tune {line}").err
    assert Path("linear.ws").read_text() == LINEAR


@pytest.mark.parametrize("command", ["tune", "bench"])
def test_with_no_gpu_and_no_target_the_error_says_both(wavesmith, monkeypatch, command):
    monkeypatch.setattr("wavesmith.tools.bench.opening.gpus", lambda platform: [])
    assert (
        "no supported GPU was found, so name the chip: --target" in wavesmith(f"{command} linear.ws M=1 N=8 K=32").err
    )


@pytest.mark.parametrize("format", ["nf12", "bf16t"])
def test_weights_in_blocks_that_span_rows_are_made_whole_and_sound(format):
    signature_text = f"k(x: bf16[M, K], w: {format}[E, N, K], ids: i32[M, 2]) -> f32[M, 2, N]"
    program, contents = frontend.parse(f"kernel {signature_text} {{ return grouped_matmul(x, w, ids) }}"), Contents()
    call = Calls(program, program.kernel("k"), contents).at({"M": 3, "E": 3, "N": 64, "K": 512})
    _, *arrays, _ = (recipe.made(contents[recipe.pool]) for recipe in call.arguments)
    names = ["packed", "exp_base", "escapes", "escape_offsets"]
    values = ws.dequantize(dict(zip(names, arrays, strict=False)), format)
    assert values.shape == (3, 64, 512)
    assert 0.04 < values.std() < 0.06
