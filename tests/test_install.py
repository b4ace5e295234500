"""Wavesmith installed outside the checkout. Its dependencies are those of this environment, so nothing is fetched."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import numpy as np
import pytest

from tests.runtime import toy
from tests.runtime.card import build_stand_in

ROOT = Path(__file__).parents[1]
PACKAGES = Path(sysconfig.get_path("purelib"))
# The driver's library is found as on a user's machine. Each launch is only noted.
ON_A_CARD = """
import ctypes, numpy, wavesmith
shift = wavesmith.load_bundle("bundle").shift
note = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_char_p)(lambda symbol: print(symbol.decode()) or 0)
ctypes.c_void_p.in_dll(ctypes.CDLL("./driver.so"), "on_launch").value = ctypes.cast(note, ctypes.c_void_p).value
shift(numpy.load("x.npy"), numpy.load("w.npy"))
"""


def run(*command, cwd, **variables):
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHONPATH", "GIT_"))}
    done = subprocess.run(command, cwd=cwd, env=environment | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install(source, folder, *, has_dependencies):
    """In a new virtual environment, whose folder of programs it returns."""
    venv.create(folder / "venv", symlinks=True)
    (own,) = folder.glob("venv/lib/*/site-packages")
    if has_dependencies:
        (own / "dependencies.pth").write_text(str(PACKAGES))
    else:
        for path in PACKAGES.glob("numpy*"):
            (own / path.name).symlink_to(path)
    options = ("--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "--ignore-installed")
    run(sys.executable, "-m", "pip", "--python", "venv/bin/python", "install", *options, source, cwd=folder)
    return folder / "venv" / "bin"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder, cwd=ROOT)
    return next(folder.glob("*.whl"))


def test_the_wheel_has_every_file_of_the_package(wheel):
    files = (
        path for path in (ROOT / "wavesmith").rglob("[!.]*") if path.is_file() and path.parent.name != "__pycache__"
    )
    assert {path.relative_to(ROOT).as_posix() for path in files} <= set(zipfile.ZipFile(wheel).namelist())


@pytest.mark.sweep
def test_a_git_url_installs_the_same_files(wheel, tmp_path):
    repository = tmp_path / "repository"
    shutil.copytree(ROOT / "wavesmith", repository / "wavesmith")
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, repository)
    for words in ("init", "add .", "-c user.name=a -c user.email=a@example.org commit --no-gpg-sign -nm all"):
        run("git", *words.split(), cwd=repository)
    install(f"git+{repository.as_uri()}", tmp_path, has_dependencies=True)
    (installed,), archive = tmp_path.glob("venv/lib/*/site-packages"), zipfile.ZipFile(wheel)
    for name in archive.namelist():
        assert name.endswith("/RECORD") or (installed / name).read_bytes() == archive.read(name)


def test_the_readme_s_example_runs(wheel, tmp_path):
    programs = install(wheel, tmp_path, has_dependencies=True)
    assert str(tmp_path) in run(programs / "python", "-c", "import wavesmith; print(wavesmith)", cwd=tmp_path)
    # It declares a format of its own, and quantizes to a built-in one.
    (tmp_path / "example.ws").write_text(
        re.search(r"^format .*?(?=```)", (ROOT / "README.md").read_text(), re.S | re.M)[0]
    )
    command = "run example.ws --target gfx1201 --device emulator M=1 N=8 K=64 --check"
    assert run(programs / "wavesmith", *command.split(), cwd=tmp_path).endswith(" ok\n")


def test_the_runtime_alone_launches_and_exports_a_bundle(wheel, tmp_path):
    programs = install(wheel, tmp_path, has_dependencies=False)
    toy.bundle().save(tmp_path / "bundle")
    x, w = toy.inputs()
    for name, array in (("x", x), ("w", w), ("y", toy.expected(x, w))):
        np.save(tmp_path / name, array)
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "libamdhip64.so.7").symlink_to(build_stand_in("hip", tmp_path))

    def wavesmith(line):
        return run(programs / "wavesmith", *line.split(), cwd=tmp_path)

    assert wavesmith("run bundle --device emulator x=x.npy w=w.npy --expect y.npy").endswith(" ok\n")
    assert run(programs / "python", "-c", ON_A_CARD, cwd=tmp_path, ROCM_PATH=str(tmp_path)) == "twice\nadd\n"
    assert "kernels_shift" in wavesmith("export bundle -o kernels")
    assert "only the runtime is installed" in wavesmith("doctor")
    compiling = "import wavesmith as ws\ntry: ws.compile('', 'gfx942')\nexcept ws.Error as error: print(error)"
    assert "install Wavesmith with its dependencies" in run(programs / "python", "-c", compiling, cwd=tmp_path)
