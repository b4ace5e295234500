"""The data files of the chips and the families that come with Wavesmith, and how one file extends another."""

from __future__ import annotations

import functools
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent
# Processors that have no file, and the chip whose instructions and errata LLVM gives them.
_RELATIVES = {"gfx1152": "gfx1150", "gfx1153": "gfx1150"}


@functools.cache
def names() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in _FOLDER.glob("*.toml")))


def families() -> list[str]:
    return sorted(path.stem for path in (_FOLDER / "families").glob("*.toml"))


def processors() -> list[str]:
    """Lists what LLVM may be asked to compile for. The hazards of any other processor are not known."""
    return sorted([*names(), *_RELATIVES])


def nearest(processor: str) -> str:
    """Returns the shipped chip that has this processor's instruction set."""
    return _RELATIVES.get(processor, processor)


def lineage(name: str) -> list[str]:
    """Lists a chip or a family, and then all that it extends."""
    parent = _own(name).get("extends")
    return [name, *(lineage(parent) if parent else ())]


def has_own_instructions(name: str) -> bool:
    return bool(_own(name).keys() & {"instructions", "matrix"})


def data_of(name: str) -> dict[str, Any]:
    return _extended(_own(name))


def completed(own: Mapping[str, Any]) -> dict[str, Any]:
    """Returns all the data of a user's chip. It has its processor's errata, whatever it extends."""
    data, real = _extended(own), data_of(nearest(own["processor"]))
    # The planner prefers earlier MMAs, and a dump does not keep the order of keys.
    for table in data.keys() & {"matrix", "warpgroup_matrix"}:
        data[table] = {name: data[table][name] for name in (*real.get(table, ()), *data[table]) if name in data[table]}
    return data | {"errata": data.get("errata", {}) | real.get("errata", {})}


def _extended(own: Mapping[str, Any]) -> dict[str, Any]:
    """Lays a file's data over what it extends, table by table. An entry replaces the inherited one whole."""
    data = data_of(own["extends"]) if "extends" in own else {}
    for key, value in own.items():
        data[key] = data.get(key, {}) | value if isinstance(value, dict) else value
    data.pop("extends", None)
    return data


@functools.cache
def _own(name: str) -> Mapping[str, Any]:
    path = _FOLDER / f"{name}.toml" if name in names() else _FOLDER / "families" / f"{name}.toml"
    return tomllib.loads(path.read_text(encoding="utf-8"))
