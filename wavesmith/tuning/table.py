"""A tuning table: for each op, shape and range of tokens, the schedule that a card ran fastest.

Released files must open for ever. A new field takes a default and raises FORMAT_VERSION.
"""

from __future__ import annotations

import functools
import json
import math
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from wavesmith.errors import ArgumentError, FileError
from wavesmith.runtime import records
from wavesmith.runtime.files import read_text, replace_files

FORMAT_VERSION = 1
OFF = "none"
"""In place of a file on the command line and in a gate: no table at all."""
NUMERICS = ("accumulate", "batch_invariant")
"""The fields of a schedule that make a promise about results, and so are for the source alone to set."""
_SHIPPED = Path(__file__).parents[1] / "targets" / "tuned"


@dataclass(frozen=True)
class Counts:
    """Both ends are included. None is no bound."""

    min: int
    max: int | None = None

    def __post_init__(self) -> None:
        if self.min < 1 or (self.max is not None and self.max < self.min):
            raise ValueError("a range needs a min of at least 1, and a max of at least its min")

    def holds_most_of(self, other: Counts) -> bool:
        """Code is made to be fastest at the most that it serves."""
        return self.min <= (other.max or math.inf) <= (self.max or math.inf)

    def __str__(self) -> str:
        return str(self.min) if self.min == self.max else f"{self.min}..{self.max or ''}"


@dataclass(frozen=True)
class Entry:
    target: str
    op: str
    """As `keys.key_of` spells it."""
    counts: Mapping[str, Counts]
    """The range of tokens, and for attention that of queries."""
    schedule: Mapping[str, int | str]
    """Empty if the cost model's own choice was the fastest."""
    note: str = ""
    """For people: the formats' names, the card and the times."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w+\([ -~]+\)( twice)?", self.op, re.ASCII):
            raise ValueError(f"{self.op!a} is not an op as `wavesmith tune` spells it")
        if promised := [field for field in NUMERICS if field in self.schedule]:
            raise ValueError(f"only the source can set {promised[0]}")

    def serves(self, op: str, counts: Mapping[str, Counts]) -> bool:
        is_alike = op == self.op and counts.keys() == self.counts.keys()
        return is_alike and all(self.counts[name].holds_most_of(counts[name]) for name in counts)

    @property
    def place(self) -> tuple[object, ...]:
        """Entries are sorted by this, and a new one replaces an old one in the same place."""
        ranges = sorted((name, each.min, each.max or math.inf) for name, each in self.counts.items())
        return self.target, self.op, ranges


@dataclass(frozen=True)
class _File:
    entries: tuple[Entry, ...]


@dataclass(frozen=True)
class Table:
    name: str
    entries: tuple[Entry, ...]

    @staticmethod
    def load(path: Path) -> Table:
        try:
            fields = json.loads(read_text(path))
            version = fields.pop("format_version", None) if isinstance(fields, dict) else None
            if type(version) is not int:
                raise ValueError("it is not a tuning table, which `wavesmith tune` writes")
            if version != FORMAT_VERSION:
                raise ValueError(f"its format version is {version}, and this Wavesmith reads {FORMAT_VERSION}")
            return Table(path.name, records.from_json(_File, fields, "table").entries)
        except json.JSONDecodeError as error:
            raise FileError(f"cannot use {path}: it is truncated or is not JSON ({error})") from None
        except (ValueError, RecursionError) as error:
            raise FileError(f"cannot use {path}: {error}") from None

    def updated(self, entries: Iterable[Entry]) -> Table:
        by_place = {repr(entry.place): entry for entry in (*self.entries, *entries)}
        return Table(self.name, tuple(sorted(by_place.values(), key=lambda entry: entry.place)))

    def save(self, path: Path) -> None:
        """An entry is a line, so that a diff shows which changed."""
        lines = ",\n".join(f"  {json.dumps(records.to_json(entry))}" for entry in self.entries)
        text, path = f'{{"format_version": {FORMAT_VERSION}, "entries": [\n{lines}\n]}}\n', path.resolve()
        replace_files(path.parent, {path.name: text.encode()})


@dataclass(frozen=True)
class Tuning:
    """The tables that a program is compiled with."""

    own: Table | None = None
    uses_shipped: bool = True

    @staticmethod
    def of(choice: str | os.PathLike[str] | bool) -> Tuning:
        """A table's path, or whether to use the shipped tables alone or none."""
        if isinstance(choice, bool) or choice == OFF:
            return Tuning(uses_shipped=choice is True)
        if not isinstance(choice, str | os.PathLike):
            raise ArgumentError(f"tuning takes the path of a table, or False, not {type(choice).__name__}")
        return Tuning(_checked(Table.load(Path(choice)), choice))

    def tables(self, target: str) -> list[Table]:
        """The first that has an entry for an op decides."""
        return [table for table in (self.own, shipped(target) if self.uses_shipped else None) if table]


@functools.cache
def shipped(target: str) -> Table | None:
    path = _SHIPPED / f"{target}.json"
    return Table(f"Wavesmith's own for {target}", Table.load(path).entries) if path.exists() else None


def _checked(table: Table, path: object) -> Table:
    """Only a machine that compiles knows the targets and the fields of a schedule."""
    from wavesmith import targets
    from wavesmith.ir.ops import SCHEDULE_FIELDS, check_pin
    from wavesmith.ir.rules import RuleError

    for number, entry in enumerate(table.entries):
        try:
            targets.load(entry.target)
            for name, value in entry.schedule.items():
                check_pin(SCHEDULE_FIELDS, name, value)
        except (RuleError, ArgumentError) as error:
            raise FileError(f"cannot use {path}: table.entries[{number}]: {error.args[0]}") from None
    return table
