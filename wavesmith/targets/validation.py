"""Checks a user's description of a chip: its keys, their types and ranges, and that its processor can do as it says."""

from __future__ import annotations

import contextlib
import dataclasses
import re
import tomllib
import typing
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from wavesmith.errors import suggestion
from wavesmith.runtime.files import read_text
from wavesmith.targets import shipped, toml_places
from wavesmith.targets.instruction import Matrix
from wavesmith.targets.target import Erratum, Lds, MainLoop, Rates, Registers, Target

Keys = tuple[str, ...]
_RECORDS = {"registers": Registers, "lds": Lds, "rates": Rates, "main_loop": MainLoop}
_WORDS = {
    int: "a whole number",
    float: "a number",
    bool: "true or false",
    str: "a string",
    list: "a list",
    dict: "a table",
}
_INSTRUCTION = dict.fromkeys(["intrinsic", "builtin", "arguments", "register", "assembly", "constraints"], str) | {
    "returns_struct": bool,
    "flushes": bool,
    "builtin_takes": int,
}
_MATRIX = _INSTRUCTION | dict.fromkeys(["operand", "a", "b", "accumulator"], str)
_MATRIX |= {"cycles": float, "scaled": bool, "waves": int, "halves_per_sum": int, "truncates_sums": bool}
_LAYOUT = re.compile(r"(?:\s*(?:[ijk]\d+|-)\s)+\s*\|(?:\s+[ijk]\d+)*\s*")
_LARGEST, _SMALLEST = 2**32, 0.001
_SHARES = ("matrix_overlap", "tolerance")
_MAY_BE_ZERO = {*_SHARES, "cache_mib", "reserved", "scalars_per_simd", "rescaling_stalls", "halves_per_sum"}
_MAY_BE_ZERO |= {"transcendental_cycles", "matrix_issue_cycles", "launch_cycles"}
# What the instruction set fixes, and what it only bounds.
_FIXED = ("platform", "wave_size", "simds_per_cu", "selector_bits", "registers.readable")
_BOUNDED = ("workgroup_size", "grid_threads", "unaligned_loads", "registers.per_wave", "lds.per_workgroup")
_ORDERED = (
    ("lds.granule", "lds.per_workgroup"),
    ("lds.per_workgroup", "lds.per_cu"),
    ("registers.granule", "registers.per_wave"),
    ("registers.per_wave", "registers.per_simd"),
    ("wave_size", "workgroup_size"),
)


class _BadKeyError(ValueError):
    def __init__(self, keys: Keys, problem: str) -> None:
        super().__init__(f"{'.'.join(keys)} {problem}")
        self.keys = keys


def read(path: Path) -> dict[str, Any]:
    """Returns a file's own data, with its processor filled in."""
    text = read_text(path)
    try:
        return checked(path.stem, tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise toml_places.syntax_error(path, text, error) from None
    except _BadKeyError as error:
        raise toml_places.error_at_key(path, text, error.keys, str(error)) from None


def checked(label: str, own: dict[str, Any]) -> dict[str, Any]:
    """Returns the data with its processor filled in, or raises a ValueError that names the key."""
    tables = dict.fromkeys([*_RECORDS, "instructions", "matrix", "warpgroup_matrix", "errata"], dict)
    scalars = {name: kind for name, kind in _kinds(Target).items() if kind in (int, bool, str) and name != "name"}
    _check_table((), own, scalars | tables | {"extends": str})
    for name, record in _RECORDS.items():
        _check_table((name,), own.get(name, {}), _kinds(record))
    own = own | {"processor": _processor(label, own)}
    data = shipped.completed(own)
    _require(
        (), data, [*(name for name in _required(Target) if name in {*scalars, *_RECORDS}), "instructions", "matrix"]
    )
    for name in (name for name in _RECORDS if name in data):
        _require((name,), data[name], _required(_RECORDS[name]))
    _check_limits(own, data)
    _check_phases(data)
    _check_entries(own, data)
    return own


def _kinds(record: type) -> dict[str, type]:
    origins = {name: typing.get_origin(kind) or kind for name, kind in typing.get_type_hints(record).items()}
    return {name: dict if kind is Mapping else kind for name, kind in origins.items()}


def _required(record: type) -> list[str]:
    missing = dataclasses.MISSING
    return [each.name for each in dataclasses.fields(record) if each.default is each.default_factory is missing]


def _check_table(place: Keys, table: Mapping[str, Any], kinds: Mapping[str, type]) -> None:
    for key, value in table.items():
        if key not in kinds:
            homes = [f"; it belongs under [{name}]" for name, record in _RECORDS.items() if key in _kinds(record)]
            homes += ["; it belongs before the first table"] * (key in ("extends", *_kinds(Target)) and bool(place))
            hint = next(iter(homes), suggestion(key, kinds)) or f"; the keys here are {', '.join(kinds)}"
            raise _BadKeyError((*place, key), f"is not a key of a chip{hint}")
        _check_value((*place, key), value, kinds[key])


def _check_value(keys: Keys, value: Any, kind: type) -> None:
    if type(value) is not kind and (kind, type(value)) != (float, int):
        raise _BadKeyError(keys, f"must be {_WORDS[kind]}, not {value!r:.60}")
    least = 0 if keys[-1] in _MAY_BE_ZERO else 1 if kind is int else _SMALLEST
    most = 1 if keys[-1] in _SHARES else _LARGEST
    if kind in (int, float) and not least <= value <= most:
        raise _BadKeyError(keys, f"must be from {least} to {most:,}, not {value}")


def _check_choice(keys: Keys, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise _BadKeyError(keys, f"must be one of {', '.join(choices)}, not '{value}'{suggestion(value, choices)}")


def _require(place: Keys, table: Mapping[str, Any], needed: Collection[str]) -> None:
    if missing := [key for key in needed if key not in table]:
        others = f", as are {', '.join(missing[1:])}" * (len(missing) > 1)
        raise _BadKeyError((*place, missing[0]), f"is missing{others}; nothing that this file extends gives it")


def _processor(label: str, own: Mapping[str, Any]) -> str:
    """Chooses the processor given, or else the one that the file is named after, or else the chip that it extends."""
    parent, known = own.get("extends"), shipped.processors()
    if parent is not None:
        _check_choice(("extends",), parent, [*shipped.names(), *shipped.families()])
    processor: str | None = own.get("processor", next((name for name in (label, parent) if name in known), None))
    fitting = [name for name in known if _families(parent) <= _families(shipped.nearest(name))]
    if processor is None:
        problem = f'is missing; say what LLVM should compile for, as in processor = "{fitting[0]}"'
        raise _BadKeyError(("processor",), f"{problem} (one of {', '.join(fitting)}), or extend such a chip")
    _check_choice(("processor",), processor, known)
    if processor not in fitting:
        raise _BadKeyError(("extends",), f"names {parent}, whose instructions a {processor} does not have")
    return processor


def _families(name: str | None) -> set[str]:
    """A chip whose file has instructions counts as a family of its own."""
    lineage = shipped.lineage(name) if name else []
    return {each for each in lineage if each in shipped.families() or shipped.has_own_instructions(each)}


def _check_limits(own: Mapping[str, Any], data: Mapping[str, Any]) -> None:
    def at(table: Mapping[str, Any], key: str) -> Any:
        holder, _, last = key.rpartition(".")
        return (table.get(holder, {}) if holder else table).get(last)

    processor = data["processor"]
    real = shipped.data_of(shipped.nearest(processor))
    for key in (*_FIXED, *_BOUNDED):
        value, limit = at(data, key), at(real, key)
        if value != limit and (key in _FIXED or value > limit):
            allowed = f"{'at most ' * (key in _BOUNDED and type(limit) is int)}{limit}".lower()
            raise _BadKeyError(tuple(key.split(".")), f"must be {allowed} on a {processor}, not {str(value).lower()}")
    for small, large in _ORDERED:
        if at(data, small) > at(data, large):
            key, word, other = (small, "exceeds", large) if at(own, small) else (large, "is less than", small)
            raise _BadKeyError(tuple(key.split(".")), f"({at(data, key):,}) {word} {other} ({at(data, other):,})")


def _check_phases(data: Mapping[str, Any]) -> None:
    lds, lanes = data["lds"], data["wave_size"]
    _require(("lds", "read_phases"), lds["read_phases"], ("4", "8", "16"))
    _check_table(("lds", "write_banks"), lds.get("write_banks", {}), dict.fromkeys(("4", "8", "16"), int))
    for table in ("read_phases", "write_phases"):
        for size, rule in lds.get(table, {}).items():
            _check_choice(("lds", table), size, ("4", "8", "16"))
            served = []
            if type(rule) is int and 0 < rule <= lanes and lanes % rule == 0:
                continue
            with contextlib.suppress(TypeError, ValueError, AttributeError):
                spans = (map(int, span.split("-")) for phase in rule for span in phase.split())
                served = sorted(lane for first, last in spans for lane in range(first, min(last, lanes) + 1))
            if served != list(range(32)):
                problem = f'must divide {lanes} lanes, or list each of 32 lanes once, as in ["0-7 16-23", "8-15 24-31"]'
                raise _BadKeyError(("lds", table, size), problem)


def _check_entries(own: Mapping[str, Any], data: Mapping[str, Any]) -> None:
    chips = [shipped.data_of(name) for name in shipped.names()]
    schemas = {"instructions": _INSTRUCTION, "matrix": _MATRIX, "warpgroup_matrix": _MATRIX, "errata": _kinds(Erratum)}
    for table, kinds in schemas.items():
        known = sorted({name for chip in chips for name in chip.get(table, {})})
        for name, entry in own.get(table, {}).items():
            place = (table, name)
            if name not in known:
                raise _BadKeyError(place, f"is not one that Wavesmith can use{suggestion(name, known)}")
            _check_value(place, entry, dict)
            _check_table(place, entry, kinds)
            if table == "errata":
                _require(place, entry, _required(Erratum))
                if not entry["sources"] or not all(isinstance(each, str) for each in entry["sources"]):
                    raise _BadKeyError((*place, "sources"), "must list where the erratum is described")
            elif not entry.keys() & {"intrinsic", "assembly", "register"}:
                raise _BadKeyError(place, "needs an intrinsic, a register or assembly: it replaces the inherited entry")
            elif table != "instructions":
                _check_matrix(place, entry, data)


def _check_matrix(place: Keys, entry: dict[str, Any], data: Mapping[str, Any]) -> None:
    """The hardware fixes the layouts, and wrong ones would give wrong sums, so they are held to the processor's."""
    _require(place, entry, ("operand", "cycles", "a", "accumulator"))
    real = shipped.data_of(shipped.nearest(data["processor"])).get(place[0], {})
    if place[1] not in real:
        raise _BadKeyError(place, f"is not an instruction of a {data['processor']}")
    for key in ("a", "b", "accumulator"):
        if key in entry and not _LAYOUT.fullmatch(entry[key]):
            raise _BadKeyError((*place, key), 'must be a layout such as "i1 i2 i4 i8 - | k1 k2 k4 k8"')
    given, fixed = (Matrix.from_data(place[1], each) for each in (entry, real[place[1]]))
    for key in ("operand", "a", "b", "accumulator", "scaled", "waves", "flushes"):
        if getattr(given, key) != getattr(fixed, key):
            raise _BadKeyError((*place, key), f"differs from that of the {data['processor']}'s instruction")
