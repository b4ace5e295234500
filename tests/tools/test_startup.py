"""What help and an error in a source import. benchmarks/startup.py times them."""

import subprocess
import sys

import ml_dtypes
import numpy as np

from wavesmith.formats.arithmetic import SMALL_FLOATS
from wavesmith.formats.parser import syntax
from wavesmith.formats.parser.source import Source

SCRIPT = """
import contextlib, io, sys
from wavesmith.tools.cli import COMMANDS, main
with contextlib.redirect_stdout(io.StringIO()):
    statuses = {{main(line.split()) for line in {lines}}}
print(*statuses, *sys.modules)
"""


def imported(lines, folder):
    command = [sys.executable, "-c", f"import sys; sys.path[:] = {sys.path}" + SCRIPT.format(lines=lines)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
    return done.stdout.split(), done.stderr


def test_help_imports_no_other_package(tmp_path):
    (status, *modules), _ = imported('["--help", *(f"{name} --help" for name in COMMANDS)]', tmp_path)
    assert status == "0"
    assert not {"numpy", "lark", "mlir", "wavesmith.targets", "wavesmith.formats"} & set(modules)


def test_an_error_in_a_source_imports_no_compiler(tmp_path):
    weights = ", ".join(f"w{at}: {name}[N, K]" for at, name in enumerate(["q4_k", "mxfp4", "nvfp4", "nf12", "bf16"]))
    body = "return matmul(quantize(x * 2, q8_1), v)"
    (tmp_path / "bad.ws").write_text(f"kernel k(x: bf16[M, K], {weights}) -> f32[M, N] {{ {body} }}")
    commands = ["run", "explain", "opt", "bench", "tune", "roofline", "compile -o out", "export -o out"]
    lines = [f"{command} bad.ws --target gfx1201" for command in commands]
    (status, *modules), errors = imported(lines, tmp_path)
    assert (status, errors.count("error: unknown value 'v'")) == ("1", len(commands))
    heavy = {"mlir", "ml_dtypes", "networkx", "elftools", "wavesmith.emulator", "wavesmith.planning"}
    assert not {*heavy, "wavesmith.formats.encoding"} & set(modules)


def test_an_error_beside_ggml_s_formats_imports_no_numpy(tmp_path):
    names = ["q4_0", "q5_1", "q8_0", "q2_k", "q3_k", "q4_k", "q5_k", "q6_k", "iq4_xs", "mxfp4"]
    weights = ", ".join(f"w{at}: {name}[N, K]" for at, name in enumerate(names))
    body = "return matmul(quantize(x * 0.5, q8_1), v)"
    (tmp_path / "bad.ws").write_text(f"kernel k(x: f16[M, K], {weights}) -> f32[M, N] {{ {body} }}")
    (status, *modules), errors = imported(["run bad.ws --target gfx1201"], tmp_path)
    assert (status, "unknown value 'v'" in errors) == ("1", True)
    assert "numpy" not in modules


def test_the_small_floats_that_need_no_ml_dtypes_are_the_same():
    for name, kind in {"e2m1": "float4_e2m1fn", "e2m3": "float6_e2m3fn", "e3m2": "float6_e3m2fn"}.items():
        codes = np.arange(len(SMALL_FLOATS[name]), dtype=np.uint8)
        assert SMALL_FLOATS[name].tobytes() == codes.view(getattr(ml_dtypes, kind)).astype(np.float32).tobytes()


def test_damaged_tables_of_the_parser_are_built_again(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "pycache_prefix", str(tmp_path))
    text = "kernel k(x: f32[M, K]) -> f32[M, K] { return x * 2 }"
    expected = syntax.parse_source(Source.of(text, "k.ws"))
    syntax._parser.__wrapped__()
    (kept,) = tmp_path.rglob("*.tables")
    whole = kept.read_bytes()
    assert syntax._parser.__wrapped__().parse(text) == expected
    kept.write_bytes(whole[:-100])
    assert syntax._parser.__wrapped__().parse(text) == expected
    assert kept.read_bytes() != whole[:-100]


def test_compiling_imports_no_ml_dtypes_unless_a_type_needs_it(tmp_path):
    (tmp_path / "k.ws").write_text("kernel k(x: f16[1, 256], w: q4_k[8, 256]) -> f16[1, 8] { return matmul(x, w) }")
    (status, *modules), _ = imported(["compile k.ws --target gfx1201 -o out"], tmp_path)
    assert status == "0"
    assert "ml_dtypes" not in modules
