"""Whatever goes wrong, llama.cpp gets an error and a message. Its programs end with 1, and not by a signal."""

import shutil
import sys

import pytest

from tests.ggml.real.conftest import Build
from wavesmith.ggml.session import BACKEND
from wavesmith.tools.cli import main


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (None, "cannot start the compiler, /nowhere/python: No such file"),
        ("kill -9 $$", "the compiler ended without an answer"),
        ("exec sleep 100", "the compiler gave no answer in time"),
        ("yes >&0", "the compiler gave an answer that makes no sense"),
    ],
)
def test_a_compiler_that_fails(backend, python_whose_compiler, command, message):
    python = python_whose_compiler(command) if command else "/nowhere/python"
    done = backend.op(python=python, timeout=1 if command == "exec sleep 100" else "", WAVESMITH_CACHE_MB=0)
    assert (done.returncode, message in done.stderr) == (1, True), done.stderr


def test_the_cache_serves_a_later_start_unless_it_is_damaged(backend, python_whose_compiler, tmp_path):
    cache = {"WAVESMITH_CACHE_DIR": tmp_path / "the cache"}
    assert backend.op(**cache).returncode == 0
    assert backend.op(python=python_whose_compiler("exit 1"), **cache).returncode == 0
    assert backend.op(python=python_whose_compiler("exit 1"), tuning="none", **cache).returncode == 1
    (entry,) = tmp_path.glob("the cache/*/*.run")
    whole = entry.read_bytes()
    entry.write_bytes(whole[:-9] + b"\xff" + whole[-8:])
    done = backend.op(**cache)
    assert (done.returncode, "is damaged" in done.stderr, entry.read_bytes()) == (0, True, whole)


def test_a_cache_that_cannot_be_written_costs_only_a_compilation(backend):
    assert backend.op(WAVESMITH_CACHE_DIR=backend.folder / BACKEND / "cache").returncode == 0


def test_a_tuning_table_that_cannot_be_read(backend, tmp_path):
    done = backend.op(tuning=tmp_path / "tuned.json")
    assert (done.returncode, "tuned.json" in done.stderr) == (1, True)


LIST_BACKENDS = """
import ctypes, sys
ggml = ctypes.CDLL(sys.argv[1], ctypes.RTLD_GLOBAL)
ggml.ggml_backend_load.restype = ggml.ggml_backend_reg_get.restype = ctypes.c_void_p
loaded = {ggml.ggml_backend_load(path.encode()): number for number, path in enumerate(sys.argv[2:])}
print([loaded[ggml.ggml_backend_reg_get(index)] for index in range(ggml.ggml_backend_reg_count())])
print(ggml.ggml_backend_dev_count())
"""


def test_our_devices_come_before_those_of_the_build_s_own_gpu_backend(backend, tmp_path):
    """llama.cpp uses the first device that it finds for a GPU. A copy of the backend stands in for the other."""
    other = shutil.copy(backend.folder / BACKEND, tmp_path / "libggml-hip.so")
    libraries = backend.programs / "libggml.so", backend.programs / "libggml-cpu.so", other, backend.folder / BACKEND
    done = backend.run(sys.executable, "-c", LIST_BACKENDS, *libraries)
    assert done.stdout == "[0, 2, 1]\n3\n", done.stderr


def test_a_full_gpu(backend):
    with pytest.raises(AssertionError, match=r"(?s)llama.cpp cannot load.*Wavesmith0 has no room for a buffer"):
        backend.model("llama", emulate_mb=0)


def test_a_chip_with_no_target_is_left_out(backend):
    done = backend.op(emulate="gfx803")
    assert "there is no target 'gfx803'" in done.stderr and "Wavesmith0" not in done.stdout


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("include/ggml.h", "GGML_OP_SQR,", "GGML_OP_CUBE, GGML_OP_SQR,", "an op is SQR there, and not CUBE"),
        ("CMakeLists.txt", "GGML_VERSION_PATCH 0", "GGML_VERSION_PATCH 7", "built for ggml 1.0.7"),
    ],
)
def test_another_ggml_is_refused_by_name(backend, tmp_path, name, old, new, message):
    other = tmp_path / "llama.cpp"
    for part in ("include", "ggml"):
        shutil.copytree(backend.source / part, other / part, ignore=shutil.ignore_patterns("*.cpp", "*.cu", "*.comp"))
    path = other / "ggml" / name
    path.write_text(path.read_text().replace(old, new))
    built = Build(other, tmp_path / "backend")
    built.programs = backend.programs
    done = built.op()
    assert message in done.stderr and "Wavesmith0" not in done.stdout


def test_a_build_replaces_no_other_file(backend, tmp_path, capsys):
    (tmp_path / "libggml-wavesmith.so").write_text("mine")
    assert main(["ggml", "build", "--source", str(backend.source), "-o", str(tmp_path)]) == 1
    assert "belongs to no backend" in capsys.readouterr().err
