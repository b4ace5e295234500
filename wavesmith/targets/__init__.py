"""The chips that Wavesmith compiles for. Each is a data file: in this folder, or a user's own."""

from __future__ import annotations

import functools
import hashlib
import json
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wavesmith.errors import ArgumentError, FileError, suggestion
from wavesmith.targets import shipped
from wavesmith.targets.target import Description, Target

if TYPE_CHECKING:
    from wavesmith.runtime.bundle import Bundle

BUNDLE_FILE = "chip.json"
"""In a bundle that was compiled for a user's chip, its description."""

# The users' chips that this process has met, by name, so that a name is enough to pass around.
_REGISTERED: dict[str, Target] = {}


def names() -> list[str]:
    return list(shipped.names())


def amd_names() -> list[str]:
    return [name for name in names() if load(name).platform == "hip"]


def is_file(target: object) -> bool:
    return isinstance(target, os.PathLike) or (isinstance(target, str) and target.lower().endswith(".toml"))


def load(target: str | os.PathLike[str]) -> Target:
    """Takes a chip's name, or the path of a .toml file. A file is read anew each time."""
    if not is_file(target):
        return own(str(target)) or _shipped(str(target))
    from wavesmith.targets.validation import read

    return _register(label_of(target), read(Path(target)))


def label_of(target: str | os.PathLike[str]) -> str:
    """Returns a shipped chip's name, or a file's name as an identifier."""
    return re.sub(r"\W|^(?=\d)", "_", Path(target).stem, flags=re.ASCII) if is_file(target) else str(target)


def described(label: str, data: Mapping[str, Any]) -> Target:
    """Returns the chip that a dump or a bundle carries. Raises ValueError if it is not valid."""
    text = json.dumps(data, sort_keys=True)
    if known := next((each for each in _REGISTERED.values() if each.description == Description(label, text)), None):
        return known
    from wavesmith.targets.validation import checked

    return _register(label, checked(label, json.loads(text)))


def of_bundle(bundle: Bundle) -> Target:
    if BUNDLE_FILE not in bundle.files:
        return load(bundle.manifest.target)
    try:
        fields = json.loads(bundle.files[BUNDLE_FILE])
        return described(fields["name"], fields["chip"])
    except (ValueError, KeyError, TypeError) as error:
        raise FileError(f"cannot use the bundle's {BUNDLE_FILE}: {error}") from None


def own(name: str) -> Target | None:
    """Returns the user's chip that has this name, if any."""
    return _REGISTERED.get(name)


def registered() -> list[Description]:
    """Lists what another process must `restore` to know the users' chips by the same names."""
    return [each.description for each in _REGISTERED.values() if each.description]


def restore(descriptions: Iterable[Description]) -> None:
    for each in descriptions:
        described(each.label, each.data)


@functools.cache
def _shipped(name: str) -> Target:
    if name not in names():
        hint = suggestion(name, names())
        known = f"there are {', '.join(names())}; a chip of your own is a .toml file"
        raise ArgumentError(f"unknown target '{name}' ({known}){hint}")
    return Target.from_data(name, shipped.data_of(name) | {"processor": name})


def _register(label: str, data: Mapping[str, Any]) -> Target:
    """A chip is named after its file. If another has that name, a hash of its data tells them apart."""
    description = Description(label, json.dumps(data, sort_keys=True))
    is_taken = label in names() or (label in _REGISTERED and _REGISTERED[label].description != description)
    name = f"{label}@{hashlib.sha256(description.text.encode()).hexdigest()[:12]}" if is_taken else label
    if name not in _REGISTERED:
        _REGISTERED[name] = Target.from_data(name, shipped.completed(description.data) | {"description": description})
    return _REGISTERED[name]
