"""A folder of generated files, one of which lists the others with their sizes and hashes."""

from __future__ import annotations

import contextlib
import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wavesmith.errors import FileError
from wavesmith.runtime.files import read_bytes, replace_files


@dataclass(frozen=True)
class Listing:
    """`noun` is what such a folder is called, and `name` its JSON file, which has the list under `files`."""

    noun: str
    name: str
    file_names: re.Pattern[str]
    newest_version: int

    def text(self, files: Mapping[str, bytes], fields: Mapping[str, object]) -> bytes:
        listed = {name: describe(files[name]) for name in sorted(files)}
        return (json.dumps({**fields, "files": listed}, indent=1) + "\n").encode()

    def save(self, folder: Path, files: Mapping[str, bytes], fields: Mapping[str, object]) -> None:
        """Replaces the files that the folder lists now. Others are never touched."""
        previous = self._listed_in(folder)
        for name in files:
            if name not in previous and (folder / name).exists():
                raise FileError(
                    f"{folder / name} exists and belongs to no {self.noun}; move it, or choose another folder"
                )
        # A file that someone has edited is no longer ours to delete.
        stale = [name for name in previous if name not in files and _is_intact(folder / name, previous[name])]
        replace_files(folder, {**files, self.name: self.text(files, fields)}, stale)
        for emptied in (parent for name in stale for parent in Path(name).parents[:-1]):
            with contextlib.suppress(OSError):
                (folder / emptied).rmdir()

    def checked(self, listed: object) -> dict[str, dict[str, Any]]:
        if not isinstance(listed, dict):
            raise ValueError("it lists no files")
        for name, entry in listed.items():
            if not self.file_names.fullmatch(name):
                raise ValueError(f"'{name}' cannot be the name of a {self.noun}'s file")
            if not isinstance(entry, dict) or set(entry) != {"bytes", "sha256"} or type(entry["bytes"]) is not int:
                raise ValueError(f"its entry for {name} is not a size and a hash")
        return listed

    def _listed_in(self, folder: Path) -> dict[str, dict[str, Any]]:
        path = folder / self.name
        if not path.exists():
            return {}
        try:
            fields = read_object(path)
            if type(version := fields.get("format_version")) is int and version > self.newest_version:
                raise FileError(f"{path} is from a newer Wavesmith; upgrade, or choose another folder")
            return self.checked(fields.get("files"))
        except (ValueError, RecursionError):
            raise FileError(f"{path} is not a {self.noun}'s manifest; move it, or choose another folder") from None


def describe(content: bytes) -> dict[str, object]:
    return {"bytes": len(content), "sha256": hashlib.sha256(content).hexdigest()}


def read_object(path: Path) -> dict[str, Any]:
    try:
        fields = json.loads(read_bytes(path))
    except ValueError as error:
        raise ValueError(f"it is truncated or is not JSON ({error})") from None
    if not isinstance(fields, dict):
        raise ValueError("it is not a JSON object")
    return fields


def _is_intact(path: Path, entry: Mapping[str, Any]) -> bool:
    return path.is_file() and describe(read_bytes(path)) == entry
