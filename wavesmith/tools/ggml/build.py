"""Builds the backend against the headers of the user's llama.cpp."""

from __future__ import annotations

import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from wavesmith import ggml, targets
from wavesmith.api.cache.keys import key_of
from wavesmith.errors import CompileError, FileError
from wavesmith.formats.builtins import builtin, builtin_names
from wavesmith.ggml.session import BACKEND, SESSION
from wavesmith.runtime.guard import Guard
from wavesmith.runtime.listing import Listing
from wavesmith.targets import toolchain
from wavesmith.tools.export.folder import LAUNCHER

RECORD = "backend.json"
_FORMAT_VERSION = 1
_LISTING = Listing("backend", RECORD, re.compile(r"[\w-]+\.so", re.ASCII), _FORMAT_VERSION)
_SOURCES = Path(ggml.__file__).with_name("c")
_HEADERS = ("include/ggml.h", "include/ggml-backend.h", "src/ggml-backend-impl.h", "src/ggml-impl.h")


def build(source: Path, folder: Path) -> Path:
    for name in ("include/llama.h", "ggml/CMakeLists.txt", *(f"ggml/{name}" for name in _HEADERS)):
        if not (source / name).is_file():
            raise FileError(f"{source} is not llama.cpp's source: it has no {name}")
    guard = Guard()
    _LISTING.check(folder, guard, (BACKEND, SESSION))
    version, commit = _version(source / "ggml"), _commit(source)
    with tempfile.TemporaryDirectory(prefix="wavesmith-") as generated:
        Path(generated, "built.h").write_text(_facts(source / "ggml", version, commit))
        headers = [Path(generated), LAUNCHER, *(source / name for name in ("include", "ggml/include", "ggml/src"))]
        session = _SOURCES / "session.c"
        try:
            backend = toolchain.host_library(sorted({*_SOURCES.glob("*.c")} - {session}), headers)
            files = {BACKEND: backend, SESSION: toolchain.host_library([session], headers)}
        except CompileError as error:
            raise CompileError(f"the backend does not build against ggml {version} ({commit}): {error}") from None
    record = {"format_version": _FORMAT_VERSION, "ggml": version, "commit": commit, "source": str(source.absolute())}
    _LISTING.save(folder, files, record, guard)
    return folder / BACKEND


def advice(source: Path, library: Path) -> str:
    """Tells how the programs that were built from a source can be made to use the backend."""
    cache = source / "build" / "CMakeCache.txt"
    options = dict(re.findall(r"^(\w+):BOOL=(\w+)", cache.read_text("latin-1"), re.M)) if cache.is_file() else {}
    enabled = {name for name, value in options.items() if value.upper() in ("ON", "1", "TRUE", "YES", "Y")}
    if options and "BUILD_SHARED_LIBS" not in enabled:
        return f"{cache.parent} is a static build, which cannot load it; build llama.cpp with -DBUILD_SHARED_LIBS=ON"
    command = f"GGML_BACKEND_PATH={shlex.quote(str(library.absolute()))} llama-server -m model.gguf"
    if "GGML_BACKEND_DL" in enabled:
        return f"run: {command}"
    reason = "without --device, llama.cpp loads the backend only if it was built with -DGGML_BACKEND_DL=ON"
    return f"run: {command} --device Wavesmith0\n{reason}"


def _facts(folder: Path, version: str, commit: str) -> str:
    """Returns the header that tells the C code what it is built for."""
    headers = [(folder / name).read_bytes() for name in _HEADERS]
    enum = re.sub(r"//.*", "", headers[0].decode()).partition("enum ggml_op {")[2].partition("}")[0]
    chips = {
        each: [name for name in targets.names() if targets.load(name).platform == each] for each in ("hip", "cuda")
    }
    formats = (each for each in map(builtin, builtin_names()) if each.gguf_type is not None and not each.tensors)
    facts = {
        "PYTHON": _strings([sys.executable]),
        "COMPILER": _strings([key_of()]),
        "GGML_VERSION": _strings([version]),
        "GGML_COMMIT": _strings([commit]),
        "GGML_HEADERS": _strings([hashlib.sha256(b"".join(headers)).hexdigest()]),
        "OPS": _strings(re.findall(r"GGML_OP_(\w+)", enum)),
        "HIP_CHIPS": _strings(chips["hip"]),
        "CUDA_CHIPS": _strings(chips["cuda"]),
        "FORMATS": ", ".join(f'{{"{f.name}", {f.block}, {f.block_bytes}, {int(bool(f.encode))}}}' for f in formats),
    }
    return "".join(f"#define BUILT_{name} {value}\n" for name, value in facts.items())


def _strings(texts: Iterable[str]) -> str:
    return ", ".join('"' + "".join(f"\\{byte:03o}" for byte in os.fsencode(text)) + '"' for text in texts)


def _version(folder: Path) -> str:
    parts = re.findall(
        r"set\(GGML_VERSION_(?:MAJOR|MINOR|PATCH) (\d+)\)", (folder / "CMakeLists.txt").read_text("utf-8")
    )
    if len(parts) != 3:
        raise FileError(f"{folder / 'CMakeLists.txt'} does not state ggml's version")
    return ".".join(parts)


def _commit(folder: Path) -> str:
    """A source that is no checkout has none, even if it lies in another project's."""
    if not (folder / ".git").exists() or not shutil.which("git"):
        return "unknown"
    command = ["git", "rev-parse", "--short", "HEAD"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    return "unknown" if done.returncode else done.stdout.strip()
