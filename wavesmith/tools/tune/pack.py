"""A pack: the candidates of some launches, and what it takes to check them, in one compressed file.

It is a tar archive under xz, which stores once what the candidates' code has in common.
"""

from __future__ import annotations

import hashlib
import io
import json
import lzma
import tarfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from wavesmith.errors import FileError
from wavesmith.planning.tuning.table import Entry
from wavesmith.runtime import records
from wavesmith.runtime.bundle import Bundle
from wavesmith.runtime.files import read_bytes
from wavesmith.runtime.guard import Guard
from wavesmith.runtime.manifest import Manifest
from wavesmith.runtime.seals import Kind
from wavesmith.tools.tune.samples import Recipe

FORMAT_VERSION = 1
_INDEX = "index.json"


@dataclass(frozen=True)
class Runner:
    """A runner is the whole kernel, compiled with one schedule for the launch that is tuned."""

    schedule: Mapping[str, int | str]
    estimated_cycles: int
    manifest: str
    code: Mapping[str, str]
    """For each file of the bundle, the name of its content in the pack."""


@dataclass(frozen=True)
class Call:
    dims: Mapping[str, int]
    arguments: tuple[Recipe, ...]
    samples: tuple[Recipe, ...]
    """Samples of the reference's results, and then of the arguments that the kernel writes."""
    period: int | None
    """The results repeat after this many tokens."""


@dataclass(frozen=True)
class Race:
    entry: Entry
    """This is the launch's place in a table. It has no schedule yet."""
    calls: tuple[Call, ...]
    runners: tuple[Runner, ...]
    """The first is what the cost model chooses."""

    def __post_init__(self) -> None:
        if not self.calls or not self.runners:
            raise ValueError("it has nothing to time")


@dataclass(frozen=True)
class _Index:
    races: tuple[Race, ...]


class Contents(dict[str, bytes]):
    """Each content is stored under its hash, so that it is kept only once."""

    def add(self, content: bytes) -> str:
        self[name := hashlib.sha256(content).hexdigest()[:20]] = content
        return name


@dataclass(frozen=True)
class Pack:
    races: tuple[Race, ...]
    contents: Contents

    def bundle(self, runner: Runner) -> Bundle:
        manifest = Manifest.from_json(json.loads(self.contents[runner.manifest]))
        return Bundle(manifest, {name: self.contents[content] for name, content in runner.code.items()})

    def save(self, path: Path, guard: Guard | None = None) -> None:
        index = json.dumps({"format_version": FORMAT_VERSION, **records.to_json(_Index(self.races))}).encode()
        (guard or Guard()).write(path, PACK, lzma.compress(_archive({_INDEX: index, **self.contents})))

    @staticmethod
    def load(path: Path) -> Pack:
        try:
            contents = _members(lzma.decompress(read_bytes(path)))
            fields = json.loads(contents.pop(_INDEX))
            version = fields.pop("format_version")
        except (lzma.LZMAError, tarfile.TarError, KeyError, ValueError, AttributeError, TypeError):
            raise FileError(f"{path} is damaged, or is not a pack that `wavesmith tune --save` wrote") from None
        try:
            if version != FORMAT_VERSION:
                raise ValueError(f"its format version is {version}, and this Wavesmith reads {FORMAT_VERSION}")
            pack = Pack(records.from_json(_Index, fields, "pack").races, contents)
            for race in pack.races:
                pack._check(race)
        except KeyError as missing:
            raise FileError(f"cannot use {path}: it lacks the part {missing}") from None
        except ValueError as error:
            raise FileError(f"cannot use {path}: {error}") from None
        return pack

    def _check(self, race: Race) -> None:
        for runner in race.runners:
            self.bundle(runner)
        for recipe in (each for call in race.calls for each in (*call.arguments, *call.samples)):
            if recipe.pool not in self.contents:
                raise KeyError(recipe.pool)


def _archive(members: Mapping[str, bytes]) -> bytes:
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return archive.getvalue()


def _members(archive: bytes) -> Contents:
    with tarfile.open(fileobj=io.BytesIO(archive), mode="r:") as tar:
        return Contents({each.name: file.read() for each in tar if (file := tar.extractfile(each))})


def _is_pack(content: bytes) -> bool:
    """A pack needs no seal: xz has a checksum, and another tool leaves times and owners in the archive."""
    try:
        members = _members(archive := lzma.decompress(content))
    except (lzma.LZMAError, tarfile.TarError):
        return False
    return b'"races"' in members.get(_INDEX, b"") and _archive(members) == archive


PACK = Kind("pack", None, _is_pack, is_text=False)
