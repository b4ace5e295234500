"""Builds the C core on first use, keeps it in the user's cache folder, and mirrors its structs and enums."""

from __future__ import annotations

import contextlib
import ctypes
import hashlib
import importlib.util
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from wavesmith.emulator.faults import Array
from wavesmith.errors import EmulatorError

_CORE = Path(__file__).with_name("core")
# Without fused multiply-adds, every machine rounds alike and counts the same cycles.
_OPTIONS = ("--target=x86_64-linux-gnu", "-std=c11", "-O2", "-ffp-contract=off", "-fPIC", "-ffreestanding")
_TYPES: dict[str, Any] = {"int32_t": ctypes.c_int32, "int64_t": ctypes.c_int64, "double": ctypes.c_double}
_POINTER, _NUMBER = ctypes.c_void_p, ctypes.c_int64
_FUNCTIONS: dict[str, tuple[Any, list[Any]]] = {
    "unit_bytes": (_NUMBER, []),
    "time_unit": (None, [_POINTER] * 4),
    "coalesce": (_NUMBER, [_POINTER] * 2 + [_NUMBER] * 4 + [_POINTER] * 2),
    "sharing_entry_bytes": (_NUMBER, []),
    "study_sharing": (None, [_POINTER]),
}


@cache
def _body(kind: str, name: str) -> str:
    header = re.sub(r"/\*.*?\*/", "", (_CORE / "interface.h").read_text(), flags=re.DOTALL)
    return header.partition(f"{kind} {name} {{")[2].partition("}")[0]


@cache
def enum(name: str) -> Mapping[str, int]:
    """The values of an enum of interface.h."""
    return {member: value for value, member in enumerate(re.findall(r"\w+", _body("enum", name)))}


@cache
def struct_type(name: str) -> Any:
    """The ctypes class for a struct of interface.h."""
    fields: list[tuple[str, Any]] = []
    for kind, pointer, field, length in re.findall(r"(\w+) (\*?)(\w+)(?:\[(\d+)\])?;", _body("struct", name)):
        item = _POINTER if pointer else _TYPES[kind]
        fields.append((field, item * int(length) if length else item))
    return type(name, (ctypes.Structure,), {"_fields_": fields})


def struct(name: str, **members: float | Array) -> Any:
    """A struct of interface.h. It points into the arrays that it is given, and keeps them alive."""
    values = {key: value.ctypes.data if isinstance(value, np.ndarray) else value for key, value in members.items()}
    made = struct_type(name)(**values)
    made.arrays_in_use = members
    return made


def table(name: str, *shape: int) -> Array:
    """An array of zeroed structs."""
    return np.zeros(shape, np.dtype(struct_type(name)))


@cache
def library() -> ctypes.CDLL:
    sources = sorted(_CORE.glob("*.[ch]"))
    digest = hashlib.sha256(repr(_OPTIONS).encode() + b"".join(path.read_bytes() for path in sources)).hexdigest()
    try:
        loaded = ctypes.CDLL(str(_cached(digest[:32])))
    except (OSError, RuntimeError):
        with tempfile.TemporaryDirectory(prefix="wavesmith-") as folder:
            built = _build([path for path in sources if path.suffix == ".c"], Path(folder, "core.so"))
            _keep(built, digest[:32])
            loaded = ctypes.CDLL(str(built))
    for function, (result, arguments) in _FUNCTIONS.items():
        getattr(loaded, function).restype, getattr(loaded, function).argtypes = result, arguments
    return loaded


def _cache_folder() -> Path:
    """Raises RuntimeError if the cache is off, or if the user has no home."""
    if os.environ.get("WAVESMITH_CACHE_MB", "").strip() == "0":
        raise RuntimeError("the cache is off")
    root = os.environ.get("WAVESMITH_CACHE_DIR") or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "wavesmith")
    return Path(root).expanduser().absolute() / "simulator"


def _name(key: str, library: Path) -> str:
    """Names a cached library, with a digest of its content, since loading a damaged one would crash the process."""
    return f"core-{key}-{hashlib.sha256(library.read_bytes()).hexdigest()[:32]}.so"


def _cached(key: str) -> Path:
    for path in _cache_folder().glob(f"core-{key}-*.so"):
        if path.name == _name(key, path):
            return path
    raise FileNotFoundError(key)


def _keep(built: Path, key: str) -> None:
    with contextlib.suppress(OSError, RuntimeError):
        folder = _cache_folder()
        # Whoever can write here can make this user run code.
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as aside:
            Path(shutil.copy(built, aside)).replace(folder / _name(key, built))


def _build(sources: list[Path], output: Path) -> Path:
    package = importlib.util.find_spec("ziglang")
    if package is None or package.origin is None:
        raise EmulatorError("simulating needs the ziglang package; install Wavesmith with its dependencies")
    zig = Path(package.origin).with_name("zig")
    # As one translation unit, so that the hot loop is inlined across files.
    whole = "".join(f'#include "{source.name}"\n' for source in sources)
    headers = ("-nostdinc", "-isystem", zig.with_name("lib") / "include", "-I", _CORE)
    compiled = output.with_suffix(".o")
    for command in (
        (zig, "clang", "--no-default-config", *_OPTIONS, *headers, "-c", "-o", compiled, "-x", "c", "-"),
        (zig, "ld.lld", "-shared", "-Bsymbolic", "-o", output, compiled),
    ):
        try:
            done = subprocess.run(command, input=whole, capture_output=True, text=True, env={}, check=False)
        except OSError as error:
            raise EmulatorError(f"cannot start {zig} to build the simulator: {error.strerror}") from None
        if done.returncode:
            raise EmulatorError(f"cannot build the simulator's core: {done.stderr.strip()}")
    return output
