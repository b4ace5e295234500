"""The backend, built against a real llama.cpp, and ways to run that."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from wavesmith.ggml.session import BACKEND
from wavesmith.tools.cli import main


class Build:
    def __init__(self, source, folder):
        self.source, self.folder, self.programs = source, folder, source / "build" / "bin"
        assert main(["ggml", "build", "--source", str(source), "-o", str(folder)]) == 0

    def run(self, *command, **settings):
        """Settings are variables of the environment. Those of the backend go without their prefix."""
        settings = {"emulate": "gfx1151", **settings}
        own = {name if name.isupper() else f"GGML_WAVESMITH_{name.upper()}": str(settings[name]) for name in settings}
        environment = {**os.environ, "GGML_BACKEND_PATH": str(self.folder / BACKEND), **own}
        return subprocess.run(list(map(str, command)), env=environment, capture_output=True, text=True, timeout=900)

    def op(self, case="SQR(type=f32,ne=[10,5,4,3])", **settings):
        return self.run(self.programs / "test-backend-ops", "-b", "Wavesmith0", "-o", case, **settings)

    def model(self, case, module="tests.ggml.compare_model", **settings):
        done = self.run(sys.executable, "-m", module, self.programs, self.folder, case, **settings)
        assert done.returncode == 0, done.stderr
        return {key: value for line in done.stdout.splitlines() for key, value in json.loads(line).items()}


@pytest.fixture(scope="session")
def backend(tmp_path_factory):
    return Build(Path(os.environ["WAVESMITH_TEST_LLAMA_CPP"]).absolute(), tmp_path_factory.mktemp("backend") / "a b")


@pytest.fixture
def python_whose_compiler(tmp_path):
    """A Python that runs the emulator, and a shell command in place of the compiler."""

    def write(command):
        path = tmp_path / "python"
        path.write_text(f'#!/bin/sh\ncase "$3" in *service) {command};; *) exec "{sys.executable}" "$@";; esac\n')
        path.chmod(0o755)
        return path

    return write
