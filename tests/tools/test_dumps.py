"""MLIR's own passes at each level, and dumps that run."""

import re
from pathlib import Path

import pytest

from wavesmith.passes.order import PASS_NAMES

ATTENTION = "kernel k(q: f16[1, 1, S, 64], k: f16[1, 1, T, 64]) -> f32[1, 1, S, 64] { return attention(q, k, k) }"
SMALL = "--target gfx1201 M=1 N=8 K=32"


def dumped(wavesmith, line):
    outcome = wavesmith(f"opt {line}")
    assert outcome.status == 0, outcome.err
    Path("dump.mlir").write_text(outcome.out)
    return outcome.out


@pytest.mark.parametrize(
    ("source", "last", "backend"),
    [
        (f"linear.ws {SMALL}", "fuse", "llvm"),
        (f"linear.ws {SMALL}", "interleave", "hip"),
        ("linear.ws --target gfx942 M=20 N=24 K=96", "pipeline", "hip"),
        ("attention.ws --target gfx942 S=40 T=70", "tile-to-lane", "llvm"),
    ],
)
def test_a_dump_is_right_after_canonicalize_and_cse(wavesmith, source, last, backend):
    Path("attention.ws").write_text(ATTENTION)
    passes = [*PASS_NAMES[: PASS_NAMES.index(last) + 1], "canonicalize", "cse"]
    assert '"canonicalize", "cse"]' in dumped(wavesmith, f"{source} --passes {','.join(passes)}")
    outcome = wavesmith(f"run dump.mlir --check --backend {backend}")
    assert (outcome.status, outcome.out.split()[-1]) == (0, "ok"), outcome.err


def test_the_passes_on_tile_ir_run_when_a_later_one_is_named(wavesmith):
    short = dumped(wavesmith, f"linear.ws {SMALL} --passes fuse,select-unpack,legalize-tiles,lower,merge-launches")
    assert short == dumped(wavesmith, f"linear.ws {SMALL}")
    assert short.count("arith.") > dumped(wavesmith, "dump.mlir --passes canonicalize,cse").count("arith.")


def test_a_check_finds_an_edit_to_lane_ir_and_says_when_it_cannot(wavesmith):
    text = dumped(wavesmith, f"linear.ws {SMALL}")
    Path("dump.mlir").write_text(text.replace("arith.addf", "arith.subf"))
    outcome = wavesmith("run dump.mlir --check")
    assert (outcome.status, outcome.out.split()[-1]) == (1, "FAILED")
    Path("dump.mlir").write_text(re.sub(r'ws.reference = "[^"]*", ', "", text))
    assert "nothing says what it should compute" in wavesmith("run dump.mlir --check").err
    Path("dump.mlir").write_text(text.replace('ws.reference = "', 'ws.reference = "AAAA'))
    assert "ws.reference is damaged" in wavesmith("run dump.mlir --check").err
