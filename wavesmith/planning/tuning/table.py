"""A tuning table: for each op, shape and range of tokens, the schedule that a card ran fastest.

Released files must open for ever. A new field takes a default and raises FORMAT_VERSION.
"""

from __future__ import annotations

import functools
import hashlib
import json
import math
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from wavesmith.errors import ArgumentError, FileError
from wavesmith.ir.graph.rules import RuleError
from wavesmith.ir.graph.schedule import SCHEDULE_FIELDS, check_pin, untunable
from wavesmith.runtime import atomic, records
from wavesmith.runtime.files import read_text

FORMAT_VERSION = 1
OFF = "none"
"""The word that stands for no table at all, on the command line and in a gate."""
SIMULATED = "simulated: "
"""The note of an entry that was timed on the simulator starts with this."""
_NOTE = re.compile(r"(.* us, untuned (?:[\d.]+ us|is wrong))(?: \[([0-9a-f]{8})\])?", re.DOTALL)
SHIPPED = Path(__file__).parents[2] / "targets" / "tuned"


@dataclass(frozen=True)
class Counts:
    """A range of counts with both ends included. None is no bound."""

    min: int
    max: int | None = None

    def __post_init__(self) -> None:
        if self.min < 1 or (self.max is not None and self.max < self.min):
            raise ValueError("a range needs a min of at least 1, and a max of at least its min")

    def holds_most_of(self, other: Counts) -> bool:
        """Whether this range holds the other's upper end, which is where a variant is made to be fastest."""
        return self.min <= (other.max or math.inf) <= (self.max or math.inf)

    def __str__(self) -> str:
        return str(self.min) if self.min == self.max else f"{self.min}..{self.max or ''}"


@dataclass(frozen=True)
class Entry:
    target: str
    op: str
    """The op's key, as `keys.key_of` spells it."""
    counts: Mapping[str, Counts]
    """The range of tokens, and for attention that of queries."""
    schedule: Mapping[str, int | str]
    """The pins, which are empty if the cost model's own choice was the fastest."""
    note: str = ""
    """A note for people, with the formats' names, the card and the times."""

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w+\([ -~]+\)( twice)?", self.op, re.ASCII):
            raise ValueError(f"{self.op!a} is not an op as `wavesmith tune` spells it")
        if promised := [field for field in untunable() if field in self.schedule]:
            raise ValueError(f"only the source can set {promised[0]}")

    def serves(self, op: str, counts: Mapping[str, Counts]) -> bool:
        is_alike = op == self.op and counts.keys() == self.counts.keys()
        return is_alike and all(self.counts[name].holds_most_of(counts[name]) for name in counts)

    def sealed(self) -> Entry:
        """Ends the note with a digest of the entry. Tables are merged and edited by hand, so each entry has its own."""
        digest = hashlib.sha256(json.dumps(records.to_json(self), sort_keys=True).encode()).hexdigest()
        return replace(self, note=f"{self.note} [{digest[:8]}]")

    @property
    def is_simulated(self) -> bool:
        return self.note.startswith(SIMULATED)

    @property
    def is_as_measured(self) -> bool:
        """Whether `tune` wrote it and no one has edited it. Without a digest, only the note's form can tell."""
        note = _NOTE.fullmatch(self.note)
        return note is not None and (note[2] is None or replace(self, note=note[1]).sealed() == self)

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

    @staticmethod
    def to_update(path: Path, entries: Iterable[Entry] = ()) -> Table:
        """Loads a table or starts an empty one. Raises FileError if `entries` would replace an edited entry."""
        table = Table.load(path) if path.exists() and path.stat().st_size else Table(path.name, ())
        places = [entry.place for entry in entries]
        for number, entry in enumerate(table.entries):
            if entry.place in places and not entry.is_as_measured:
                raise FileError(
                    f"entries[{number}] of {path}, for {entry.op} on {entry.target}, was edited or written by hand,"
                    " and would be replaced; delete that entry, or choose another table"
                )
        return table

    def updated(self, entries: Iterable[Entry]) -> Table:
        new = {repr(entry.place): entry for entry in entries}
        kept = (entry for entry in self.entries if repr(entry.place) not in new)
        return Table(self.name, tuple(sorted((*kept, *new.values()), key=lambda entry: entry.place)))

    def save(self, path: Path) -> None:
        """Writes one entry on each line, so that a diff shows which changed."""
        lines = ",\n".join(f"  {json.dumps(records.to_json(entry))}" for entry in self.entries)
        atomic.replace_file(path, f'{{"format_version": {FORMAT_VERSION}, "entries": [\n{lines}\n]}}\n'.encode())


@dataclass(frozen=True)
class Tuning:
    """The tables that a program is compiled with."""

    own: Table | None = None
    uses_shipped: bool = True

    @staticmethod
    def of(choice: str | os.PathLike[str] | bool) -> Tuning:
        """Reads a user's choice: a table's path, True for the shipped tables alone, or False for none."""
        if isinstance(choice, bool) or choice == OFF:
            return Tuning(uses_shipped=choice is True)
        if not isinstance(choice, str | os.PathLike):
            raise ArgumentError(f"tuning takes the path of a table, or False, not {type(choice).__name__}")
        return Tuning(_checked(Table.load(Path(choice)), choice))

    def tables(self, target: str) -> list[Table]:
        """Returns a target's tables. The first that has an entry for an op decides."""
        return [table for table in (self.own, shipped(target) if self.uses_shipped else None) if table]


@functools.cache
def shipped(target: str) -> Table | None:
    path = SHIPPED / f"{target}.json"
    return Table(f"Wavesmith's own for {target}", Table.load(path).entries) if path.exists() else None


def _checked(table: Table, path: object) -> Table:
    """Checks each entry's target and pins. Only a machine that compiles has the targets."""
    from wavesmith import targets
    from wavesmith.targets.shipped import nearest

    for number, entry in enumerate(table.entries):
        try:
            targets.load(nearest(entry.target))
            for name, value in entry.schedule.items():
                check_pin(SCHEDULE_FIELDS, name, value)
        except (RuleError, ArgumentError) as error:
            raise FileError(f"cannot use {path}: table.entries[{number}]: {error.args[0]}") from None
    return table
