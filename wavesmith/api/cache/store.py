"""The cache's folder: `KEY/HASH.zip` for each variant, where HASH is of the file's own bytes. The
ggml backend keeps its `KEY/HASH.run` in the same way.

So a damaged entry shows by its name, and processes that race write the same file. None takes a lock: an entry
appears by one rename, and may vanish at any time. A cache that cannot be used only costs a compilation.
"""

from __future__ import annotations

import contextlib
import hashlib
import io
import json
import os
import re
import uuid
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from wavesmith.errors import ArgumentError
from wavesmith.runtime.bundle import MANIFEST_NAME, Bundle
from wavesmith.runtime.manifest import Manifest

FOLDER_VARIABLE, LIMIT_VARIABLE = "WAVESMITH_CACHE_DIR", "WAVESMITH_CACHE_MB"
DEFAULT_MEGABYTES = 500
# Users may point the cache at a folder that holds other things, so nothing of another name is ever deleted.
_KEY = re.compile(r"[0-9a-f]{64}")
_ENTRY = re.compile(r"[0-9a-f]{64}\.(?:zip|run)|[0-9a-f]{32}\.part")
# Listing a full cache takes longer than compiling. So after it has been listed, this process may add what then fitted
# before it looks again, but no more than this share of the limit, since other processes add too.
_UNCHECKED_SHARE = 1 / 50
_ROOM: dict[Store, float] = {}


class Entry(NamedTuple):
    last_used: int
    size: int
    path: Path


@dataclass(frozen=True)
class Store:
    folder: Path
    limit: int
    """The most bytes to keep. With 0, the cache is off."""

    @staticmethod
    def from_environment() -> Store:
        megabytes = os.environ.get(LIMIT_VARIABLE, "").strip() or str(DEFAULT_MEGABYTES)
        if not re.fullmatch(r"[0-9]{1,12}", megabytes):
            raise ArgumentError(f"{LIMIT_VARIABLE} must be a whole number of megabytes or 0, not '{megabytes}'")
        folder = os.environ.get(FOLDER_VARIABLE) or Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "wavesmith")
        try:
            return Store(Path(folder).expanduser().absolute(), int(megabytes) * 10**6)
        except (RuntimeError, OSError):
            # The user has no home, or the working folder is gone.
            return Store(Path(folder), 0)

    def find(self, key: str, is_wanted: Callable[[Bundle], bool]) -> Bundle | None:
        for path in _children(self.folder / key, _ENTRY):
            if path.suffix == ".zip" and (bundle := _read(path)) and is_wanted(bundle):
                with contextlib.suppress(OSError):
                    os.utime(path)
                return bundle
        return None

    def add(self, key: str, bundle: Bundle) -> None:
        self.add_file(key, _packed(bundle), ".zip")

    def add_file(self, key: str, content: bytes, suffix: str) -> None:
        with contextlib.suppress(OSError):
            # Whoever can write here can make this user run code on a GPU.
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            write_entry(self.folder, key, content, suffix)
        _ROOM[self] = _ROOM.get(self, 0) - len(content)
        if _ROOM[self] < 0:
            self.trim()

    def entries(self) -> list[Entry]:
        """Lists the entries, least recently used first, with any that a killed process left half written."""
        found = []
        for path in (path for folder in _children(self.folder, _KEY) for path in _children(folder, _ENTRY)):
            with contextlib.suppress(OSError):
                status = path.stat()
                found.append(Entry(status.st_mtime_ns, status.st_size, path))
        return sorted(found)

    def trim(self) -> None:
        """If the cache is too large, deletes entries until there is some room."""
        entries, unchecked = self.entries(), self.limit * _UNCHECKED_SHARE
        if (room := self.limit - sum(entry.size for entry in entries)) < 0:
            for entry in entries:
                if room >= unchecked:
                    break
                _remove(entry.path)
                room += entry.size
        _ROOM[self] = min(room, unchecked)


def write_entry(folder: Path, key: str, content: bytes, suffix: str) -> None:
    aside = folder / key / f"{uuid.uuid4().hex}.part"
    try:
        aside.parent.mkdir(parents=True, exist_ok=True)
        aside.write_bytes(content)
        aside.replace(aside.with_name(_name_of(content, suffix)))
    except OSError:
        _remove(aside)
        raise


def _children(folder: Path, names: re.Pattern[str]) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if names.fullmatch(path.name))
    except OSError:
        return []


def _remove(path: Path) -> None:
    """Deletes an entry, and its key's folder if that leaves it empty."""
    with contextlib.suppress(OSError):
        path.unlink(missing_ok=True)
        path.parent.rmdir()


def _name_of(content: bytes, suffix: str = ".zip") -> str:
    return hashlib.sha256(content).hexdigest() + suffix


def _packed(bundle: Bundle) -> bytes:
    files = {MANIFEST_NAME: json.dumps(bundle.manifest.to_json()).encode(), **bundle.files}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            # A bare name would be given the present time.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _read(path: Path) -> Bundle | None:
    try:
        content = path.read_bytes()
    except OSError:
        return None
    if path.name != _name_of(content):
        _remove(path)
        return None
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    return Bundle(Manifest.from_json(json.loads(files.pop(MANIFEST_NAME))), files)
