"""`wavesmith ggml`, as far as it needs no llama.cpp."""

from pathlib import Path

import pytest

from wavesmith.tools.cli import main
from wavesmith.tools.ggml.build import advice

COMMAND = "run: GGML_BACKEND_PATH='/a b/x.so' llama-server -m model.gguf"


@pytest.mark.parametrize(
    ("cache", "start"),
    [
        (None, f"{COMMAND} --device Wavesmith0"),
        ("BUILD_SHARED_LIBS:BOOL=ON\nGGML_BACKEND_DL:BOOL=OFF\n", f"{COMMAND} --device Wavesmith0"),
        ("BUILD_SHARED_LIBS:BOOL=1\r\nGGML_BACKEND_DL:BOOL=true\r\n", COMMAND),
        ("BUILD_SHARED_LIBS:BOOL=OFF\n", "build is a static build, which cannot load it; build llama.cpp with -DBUILD"),
    ],
)
def test_build_advises_a_command_that_loads_the_backend(tmp_path, monkeypatch, cache, start):
    """llama-server reads GGML_BACKEND_PATH only if it has no backend built in, or is given --device."""
    monkeypatch.chdir(tmp_path)
    if cache:
        Path("build").mkdir()
        Path("build/CMakeCache.txt").write_text(cache)
    text = advice(Path(), Path("/a b/x.so"))
    assert text.startswith(start) and ("--device" in text) == ("--device" in start)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("build --source . -o backend", "is not llama.cpp's source: it has no include/llama.h"),
        ("build -o backend", "build takes --source"),
        ("precompile model.gguf --backend .", "holds no backend"),
    ],
)
def test_a_wrong_folder_is_named(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert main(["ggml", *arguments.split()]) == 1
    assert message in capsys.readouterr().err and not list(tmp_path.iterdir())
