"""The example's own program, on the real HIP headers and the emulator. It checks its results itself."""

import ctypes
import re
import subprocess
from pathlib import Path

from tests.runtime.card import HEADERS, Card
from tests.tools.export.toolkit import STRICT, Linked, compile_export, needs_cc
from wavesmith.runtime.bundle import Bundle
from wavesmith.tools.cli import main

EXAMPLE = Path(__file__).parents[3] / "examples" / "export"


@needs_cc
def test_an_exported_shape_and_two_others(stand_in, tmp_path, capfd):
    exported, shape = tmp_path / "kernels", ["M=3", "N=48", "K=256"]
    assert main(["export", str(EXAMPLE / "kernels.ws"), "--target", "gfx1201", *shape, "-o", str(exported)]) == 0
    includes = ["-I", exported / "include", "-isystem", HEADERS["hip"], "-D__HIP_PLATFORM_AMD__"]
    subprocess.run(["cc", *STRICT, *includes, "-fPIC", "-c", *EXAMPLE.glob("*.c")], cwd=tmp_path, check=True)
    card = Card(stand_in("hip"), tmp_path, map(Bundle.load, exported.glob("kernels/*/*")))
    card.set_chip(0, "gfx1201")
    program = Linked([*compile_export(exported), *tmp_path.glob("*.o")], card, tmp_path / "example.so")
    assert program.library.main(4, (ctypes.c_char_p * 4)(b"example", b"3x48x256", b"3x7x96", b"3x48x32")) == 0
    assert re.findall(r"by (\w+).*ok", capfd.readouterr().out) == ["linear", "any_linear", "any_linear"]
    assert card.variable("allocations").value == 0
