"""The examples of the manual run as written."""

import re
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[2]


def blocks(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    assert found
    return found


def test_the_commands(wavesmith):
    Path("examples").symlink_to(ROOT / "examples")
    for line in "".join(blocks("reference/command-line.md", "sh")).splitlines():
        outcome = wavesmith(line.removeprefix("wavesmith "))
        assert outcome.status == 0, (line, outcome.err)


def test_the_python_of_layers():
    exec("".join(blocks("write/layers.md", "python")), {})


def test_the_python_of_linear_attention():
    exec("".join(blocks("write/linear-attention.md", "python")), {})


def test_the_python(capsys):
    exec("".join(blocks("reference/runtime.md", "python")), {})
    assert "vgprs=" in capsys.readouterr().out


def test_the_emulate_command(wavesmith):
    Path("examples").symlink_to(ROOT / "examples")
    np.save("x.npy", np.ones((64, 64), np.float32))
    outcome = wavesmith(blocks("inspect/emulator.md", "sh")[0].removeprefix("wavesmith "))
    assert re.search(r"bank conflicts .*\n.*\n", outcome.out)[0] in (ROOT / "docs/inspect/emulator.md").read_text()


def test_the_python_of_prepack():
    exec("".join(blocks("write/prepack.md", "python")), {})


def test_the_python_of_lossless_formats():
    exec("".join(blocks("run/lossless.md", "python")), {})
