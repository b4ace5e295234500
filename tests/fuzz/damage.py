"""Damages each kind of file that a command reads. The command must then succeed, or fail with a message."""

import contextlib
import io
import re
import shutil
from pathlib import Path
from random import Random

import gguf
import numpy as np
from safetensors.numpy import save_file

from tests.formats.tensors.checkpoints import checkpoint, values_source
from wavesmith.tools.cli import main
from wavesmith.tools.emulate import hip

ROOT = Path(__file__).parents[2]
_TRANSPOSE = ROOT / "examples" / "transpose.hip"
_TOKEN = re.compile(rb"\d+\.\d+|\d+|[A-Za-z_]\w*|\s+|.", re.DOTALL)
_NUMBERS = [b"0", b"1", b"2", b"3", b"7", b"33", b"256", b"-1", b"65537", b"4294967296", b"9" * 30, b"0.5", b"1e99"]
_ODD = [b"", b"\0", b"\xff", "é".encode(), b'"', b"\\", b"[" * 2000, b"(" * 2000, b"null", b"true", b"[]", b"{}"]
_LINEAR = "kernel linear(x: f16[M, K], w: q8_0[N, K]) -> f32[M, N] { return matmul(x, w) }\n"
_SIZES = "--target gfx942 M=2 N=8 K=64"
_PLAN = "--passes fuse,select-unpack"

COMMANDS = {
    "ffn.ws": f"opt ffn.ws --target gfx942 M=2 D=256 F=256 {_PLAN}",
    "custom_format.ws": "run custom_format.ws --device reference M=2 N=3 K=256",
    "encoder.ws": "run encoder.ws --device reference M=2 K=64",
    "parts.ws": "run parts.ws --device reference N=8 K=128",
    "x.npy": "run linear.ws --device reference x=x.npy N=3",
    "m.gguf": "run linear.ws --device reference w=m.gguf:w M=1",
    "m.safetensors": "run gptq.ws --device reference w=m.safetensors:w",
    "bundle/manifest.json": "run bundle --device emulator x=x.npy",
    "cases/cases.json": "selftest cases --device emulator",
    "stages/0-input.mlir": f"opt stages/0-input.mlir {_PLAN}",
    "stages/3-legalize-tiles.mlir": "opt stages/3-legalize-tiles.mlir",
    "stages/4-lower.mlir": "compile stages/4-lower.mlir -o again",
    "k.s": "emulate k.s --block 32,8 --max-instructions 9999 zeros:f32:32x32 zeros:f32:32x32 i32:32",
}


def make_samples():
    """In the working folder."""
    builtins = ROOT / "wavesmith" / "formats" / "builtin"
    shutil.copy(ROOT / "examples" / "custom_format.ws", ".")
    texts = {
        "linear.ws": _LINEAR,
        "gptq.ws": values_source("gptq_int4"),
        "ffn.ws": (ROOT / "examples" / "ffn.ws").read_text() + "schedule ffn.h for gfx942 when M < 8 { waves = 4 }",
        "encoder.ws": (builtins / "q4_1.ws").read_text() + "kernel k(x: f32[M, K]) -> q4_1[M, K] { return x }",
        "parts.ws": (builtins / "awq.ws").read_text() + values_source("awq"),
        "k.s": hip.to_assembly(_TRANSPOSE, _TRANSPOSE.read_text(), "gfx1201", [], mend=True),
    }
    for name, text in texts.items():
        Path(name).write_text(re.sub(r"(?m)^\s*[#;].*\n|\s*\.section\s+\.debug(?s:.*?)(?=\s*\.ident)", "", text))
    np.save("x.npy", np.ones((2, 64), np.float16))
    save_file({f"w.{name}": array for name, array in checkpoint("gptq_int4", 8, 128).items()}, "m.safetensors")
    writer = gguf.GGUFWriter("m.gguf", "llama")
    writer.add_array("words", ["a", "b"])
    writer.add_tensor("w", np.zeros((1, 34), np.uint8), raw_dtype=gguf.GGMLQuantizationType.Q8_0)
    for step in (writer.write_header_to_file, writer.write_kv_data_to_file, writer.write_tensors_to_file, writer.close):
        step()
    for line in (
        f"compile linear.ws {_SIZES} -o bundle",
        f"opt linear.ws {_SIZES} --dump stages",
        "selftest --target gfx942 --only casts --save cases",
    ):
        assert _status(line) == 0, line


def check(seed):
    """Among the samples. It raises what the command does."""
    name = list(COMMANDS)[seed % len(COMMANDS)]
    sound = Path(name).read_bytes()
    data = _damaged(Random(seed), sound, is_text=name.split(".")[-1] not in ("npy", "gguf", "safetensors"))
    Path(name).write_bytes(data)
    try:
        return "accepted" if _status(COMMANDS[name]) == 0 else "refused"
    except Exception as error:
        error.add_note(f"wavesmith {COMMANDS[name]}, with {_change(sound, data)}")
        raise
    finally:
        Path(name).write_bytes(sound)


def _status(line):
    with contextlib.redirect_stdout(said := io.StringIO()), contextlib.redirect_stderr(said):
        status = main(line.split())
    assert status == 0 or (status == 1 and re.search("error: |FAILED", said.getvalue())), said.getvalue()
    return status


def _damaged(random, data, is_text):
    if random.random() < 0.05:
        return data[: random.randrange(len(data))]
    if not is_text:
        at = random.randrange(min(len(data), 256))
        piece = random.choice([random.randbytes(1), bytes([random.randrange(32, 127)]), b"9", b"\0", b"\xff" * 4])
        return data[:at] + piece + data[at + len(piece) :]
    tokens = _TOKEN.findall(data)
    numbers, words = (
        [n for n, token in enumerate(tokens) if is_kind(token[:1])] for is_kind in (bytes.isdigit, bytes.isalpha)
    )
    at = random.choice(numbers + words)
    if (kind := random.random()) < 0.4:
        tokens[random.choice(numbers)] = random.choice(_NUMBERS)
    elif kind < 0.7:
        tokens[random.choice(words)] = tokens[random.choice(words)]
    elif kind < 0.85:
        tokens[at : at + random.randint(0, 3)] = [random.choice(_ODD + tokens[:20])]
    else:
        lines = data.splitlines(keepends=True)
        lines[random.randrange(len(lines))] *= random.choice([0, 2])
        return b"".join(lines)
    return b"".join(tokens)


def _change(old, new):
    at = max(next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), len(new)) - 40, 0)
    return f"{old[at : at + 80]} changed to {new[at : at + 80]}"
