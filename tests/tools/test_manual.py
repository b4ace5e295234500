"""The examples of the manual run as written."""

import re
from pathlib import Path

import numpy as np
import pytest

import wavesmith as ws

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


@pytest.mark.parametrize("page", ["layers", "attention", "linear-attention", "tensors", "prepack"])
def test_the_python_on_writing_kernels(page):
    exec("".join(blocks(f"write/{page}.md", "python")), {})


def test_the_python(capsys):
    exec("".join(blocks("reference/runtime.md", "python")), {})
    assert "vgprs=" in capsys.readouterr().out


def test_the_emulate_command(wavesmith):
    Path("examples").symlink_to(ROOT / "examples")
    np.save("x.npy", np.ones((64, 64), np.float32))
    outcome = wavesmith(blocks("inspect/emulator.md", "sh")[0].removeprefix("wavesmith "))
    assert re.search(r"bank conflicts .*\n.*\n", outcome.out)[0] in (ROOT / "docs/inspect/emulator.md").read_text()


def test_the_race(wavesmith):
    Path("examples").symlink_to(ROOT / "examples")
    np.save("x.npy", np.ones((64, 64), np.float32))
    outcome = wavesmith(blocks("inspect/hazards.md", "sh")[0].removeprefix("wavesmith "))
    assert (outcome.status, outcome.err) == (1, blocks("inspect/hazards.md", "text")[0])


def test_the_python_of_lossless_formats():
    exec("".join(blocks("run/lossless.md", "python")), {})


def test_the_python_of_published_checkpoints(wavesmith):
    Path("gptq-folder").symlink_to(ROOT / "tests/data/published/gptqmodel-3-gptq")
    exec("".join(blocks("run/checkpoints.md", "python")), names := {})
    values = ws.dequantize(names["w"], names["format_name"])
    assert np.allclose(names["y"], values.sum(axis=1), rtol=1e-2, atol=1e-2)
