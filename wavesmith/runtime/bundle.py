"""A bundle: a manifest and, for each launch, its code and the text that the code was made from."""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wavesmith.errors import FileError
from wavesmith.runtime.files import read_bytes, replace_files
from wavesmith.runtime.manifest import CODE_SUFFIXES, Launch, Manifest

MANIFEST_NAME = "manifest.json"
_FILE_NAME = re.compile(r"\w+\.\w+", re.ASCII)


@dataclass(frozen=True)
class Bundle:
    """`files` holds `<symbol>.ll`, `.hip`, `.s` and `.hsaco` for an AMD launch, or `.ll` and `.ptx`."""

    manifest: Manifest
    files: Mapping[str, bytes] = field(repr=False)
    source_line: Callable[[Launch, int], str | None] | None = field(default=None, repr=False, compare=False)
    """Where a line of a launch's assembly came from. Only a module that has its source can tell."""

    def __post_init__(self) -> None:
        for name in self.files:
            if not _FILE_NAME.fullmatch(name) or name == MANIFEST_NAME:
                raise ValueError(f"'{name}' cannot be the name of a bundle's file")
        for launch in self.manifest.launches:
            if launch.symbol + CODE_SUFFIXES[self.manifest.platform] not in self.files:
                raise ValueError(f"there is no code for {launch.symbol}")

    def code(self, launch: Launch) -> bytes:
        """What the driver loads."""
        return self.files[launch.symbol + CODE_SUFFIXES[self.manifest.platform]]

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Writes the bundle in place of any that the folder holds. Other files are never touched."""
        folder = Path(folder)
        previous = _files_of_bundle_in(folder)
        for name in self.files:
            if name not in previous and (folder / name).exists():
                raise FileError(f"{folder / name} exists and belongs to no bundle; move it, or choose another folder")
        # A file that someone has edited is no longer ours to delete.
        stale = [name for name in previous if name not in self.files and _is_intact(folder / name, previous[name])]
        listing = {name: _describe(self.files[name]) for name in sorted(self.files)}
        text = json.dumps({**self.manifest.to_json(), "files": listing}, indent=1) + "\n"
        replace_files(folder, {**self.files, MANIFEST_NAME: text.encode()}, stale)

    @staticmethod
    def load(folder: str | os.PathLike[str]) -> Bundle:
        folder = Path(folder)
        path = folder / MANIFEST_NAME
        if not path.is_file():
            reason = f"it has no {MANIFEST_NAME}" if folder.is_dir() else "there is no such folder"
            raise FileError(f"{folder} is not a bundle: {reason}")
        try:
            fields = _read_object(path)
            listing = fields.pop("files", None)
            manifest = Manifest.from_json(fields)
            files = {name: _read_checked(folder / name, entry) for name, entry in _checked(listing).items()}
            return Bundle(manifest, files)
        except (ValueError, RecursionError) as error:
            raise FileError(f"cannot use {path}: {error}") from None


def _describe(content: bytes) -> dict[str, object]:
    return {"bytes": len(content), "sha256": hashlib.sha256(content).hexdigest()}


def _read_object(path: Path) -> dict[str, Any]:
    try:
        fields = json.loads(read_bytes(path))
    except ValueError as error:
        raise ValueError(f"it is truncated or is not JSON ({error})") from None
    if not isinstance(fields, dict):
        raise ValueError("it is not a JSON object")
    return fields


def _checked(listing: object) -> dict[str, dict[str, Any]]:
    if not isinstance(listing, dict):
        raise ValueError("it lists no files")
    for name, entry in listing.items():
        if not _FILE_NAME.fullmatch(name):
            raise ValueError(f"'{name}' cannot be the name of a bundle's file")
        if not isinstance(entry, dict) or set(entry) != {"bytes", "sha256"} or type(entry["bytes"]) is not int:
            raise ValueError(f"its entry for {name} is not a size and a hash")
    return listing


def _read_checked(path: Path, entry: Mapping[str, Any]) -> bytes:
    if not path.exists():
        raise FileError(f"{path} is missing from its bundle; copy or compile the bundle again")
    content = read_bytes(path)
    if len(content) < entry["bytes"]:
        raise FileError(f"{path} is truncated: it has {len(content):,} of {entry['bytes']:,} bytes")
    if _describe(content) != entry:
        raise FileError(f"{path} has changed since it was compiled: its SHA-256 is not the one in the manifest")
    return content


def _is_intact(path: Path, entry: Mapping[str, Any]) -> bool:
    return path.is_file() and _describe(read_bytes(path)) == entry


def _files_of_bundle_in(folder: Path) -> dict[str, dict[str, Any]]:
    path = folder / MANIFEST_NAME
    if not path.exists():
        return {}
    try:
        return _checked(_read_object(path).get("files"))
    except (ValueError, RecursionError):
        raise FileError(f"{path} is not a bundle's manifest; move it, or choose another folder") from None
