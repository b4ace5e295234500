"""The chips that Wavesmith compiles for. Each is a data file in this folder."""

from __future__ import annotations

import functools
import tomllib
from pathlib import Path
from typing import Any

from wavesmith.errors import ArgumentError, suggestion
from wavesmith.targets.target import Target

_FOLDER = Path(__file__).parent


def names() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


def amd_names() -> list[str]:
    return [name for name in names() if load(name).platform == "hip"]


@functools.cache
def load(name: str) -> Target:
    if name not in names():
        raise ArgumentError(f"unknown target '{name}' (there are {', '.join(names())}){suggestion(name, names())}")
    return Target.from_data(name, _read(_FOLDER / f"{name}.toml"))


def _read(path: Path) -> dict[str, Any]:
    """A data file laid over the family that it extends, table by table."""
    own = tomllib.loads(path.read_text(encoding="utf-8"))
    if "extends" not in own:
        return own
    data = _read(_FOLDER / "families" / f"{own.pop('extends')}.toml")
    for key, value in own.items():
        data[key] = data.get(key, {}) | value if isinstance(value, dict) else value
    return data
