"""Which cases a run covers, and the verdict on each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from wavesmith import targets
from wavesmith.errors import ArgumentError, suggestion
from wavesmith.tools import terminal
from wavesmith.tools.gate import changes, config, coverage, starter
from wavesmith.tools.gate.capture import Outcome
from wavesmith.tools.gate.changes import Change
from wavesmith.tools.gate.config import Case
from wavesmith.tools.gate.own_compiler import OwnCompiler
from wavesmith.tools.gate.record import UNKNOWN, Record, case_of, digest, file_name
from wavesmith.tools.gate.recordings import Recordings


@dataclass(frozen=True)
class Verdict:
    name: str
    failure: str | None = None
    """One of `failed`, `ungated`, `changed`, `damaged`, `missing` or `extra`."""
    paragraphs: tuple[str, ...] = ()
    cause: str | None = None
    is_stale: bool = False
    """Whether the case's IR has changed while its code has not."""
    has_same_machine_code: bool = False
    """Whether the case has changed only in ways that do not reach the machine code."""

    def __str__(self) -> str:
        return terminal.styled(f"{self.failure}: {self.name}", "bold") + "\n" + "\n\n".join(self.paragraphs)


@dataclass(frozen=True)
class Scope:
    folder: Path
    patterns: Sequence[str] = ()
    own: OwnCompiler | None = None
    plugins: Sequence[Path] = ()
    """The plug-ins that every case has after those of the config."""

    @property
    def recordings(self) -> Recordings:
        return Recordings(self.folder / ("recorded-compiler" if self.own else "recorded"))

    def covers(self, name: str) -> bool:
        return not self.patterns or any(fnmatchcase(name, f"*{pattern}*") for pattern in self.patterns)

    def cases(self) -> list[Case]:
        cases = [replace(case, plugins=(*case.plugins, *self.plugins)) for case in config.read(self.folder)]
        if self.own:
            cases = [case for case in cases if targets.load(case.target).platform == "hip" and not case.refused]
            if not cases:
                raise ArgumentError(f"no case in {self.folder} has HIP to compile, so the gate compared nothing")
        for pattern in self.patterns:
            if not any(fnmatchcase(case.name, f"*{pattern}*") for case in cases):
                words = {word for case in cases for word in (case.name, case.target, case.kernel)}
                hint = suggestion(pattern, words) or f"; names are such as {cases[0].name}"
                raise ArgumentError(f"no case's name has '{pattern}' in it, so the gate compared nothing{hint}")
        return [case for case in cases if self.covers(case.name)]

    def ungated(self) -> list[Verdict]:
        """Gives a verdict on each kernel that the config forgets, if the patterns would choose a case of it."""
        verdicts = []
        for each in coverage.ungated(config.read(self.folder), config.exclusions(self.folder)):
            names = [Case(each.source, each.kernel, target, {}).name for target in each.targets]
            if any(self.covers(f"{name}.") for name in names):
                problem = f"{each.source} has the kernel '{each.kernel}', which no case lists"
                advice = starter.advice(self.folder, each)
                verdicts.append(Verdict(f"gate/{names[0].partition('/')[2]}", "ungated", (problem, *advice)))
        return verdicts


def by_case(recorded: Mapping[str, Record]) -> dict[str, dict[str, Record]]:
    cases: dict[str, dict[str, Record]] = defaultdict(dict)
    for name, record in recorded.items():
        cases[case_of(name)][name] = record
    return dict(cases)


def judge(name: str, old: Mapping[str, Record], outcome: Outcome | None) -> Verdict:
    """Judges a case. `old` has its records, and `outcome` is None if the config does not list it."""
    if outcome is None:
        if all(record.summary == UNKNOWN for record in old.values()):
            return Verdict(name, "extra", tuple(_damage(old, {})))
        return Verdict(name, "extra", ("it has a recording but is not in the config",))
    faults, new = ("\n".join(outcome.faults),) if outcome.faults else (), outcome.records
    if not new:
        return Verdict(name, "failed", faults)
    if not old:
        return Verdict(name, "failed" if faults else "missing", (*faults, "it is in the config but has no recording"))
    known = {key: record for key, record in old.items() if record.summary != UNKNOWN}
    compared = {key: Change(known[key], new[key]) for key in new if key in known}
    changed = {key: change for key, change in compared.items() if change.cause}
    gone, fresh = [old[key] for key in known if key not in new], [new[key] for key in new if key not in old]
    damage = tuple(_damage(old, new))
    paragraphs = (*faults, *damage, *_coverage(gone, fresh), *_changes(name, changed))
    cause = next((change.cause for change in changed.values()), changes.SOURCE if gone else None)
    failure = "failed" if faults else "changed" if cause else "damaged" if damage else "missing" if fresh else None
    is_stale = any(change.stage for change in compared.values())
    is_same = not gone and len(compared) == len(new) and all(each.has_same_machine_code for each in changed.values())
    return Verdict(name, failure, paragraphs, cause, is_stale, bool(changed) and is_same)


def _changes(name: str, changed: Mapping[str, Change]) -> Iterator[str]:
    for key, change in changed.items():
        first, *rest = change.paragraphs()
        yield first if key == name else f"in the variant that calls run, for {_served([change.new])}:\n{first}"
        yield from rest


def _coverage(gone: Sequence[Record], fresh: Sequence[Record]) -> Iterator[str]:
    if gone:
        now = f"that for {_served(fresh)}" if fresh else "another"
        yield f"calls of this shape ran the variant for {_served(gone)}, and now run {now}"
    elif fresh:
        yield (
            "the recording has what `compile` and `export` make of this very shape, and that was compared;"
            f" it does not cover the variant that calls run, for {_served(fresh)}"
        )


def _served(records: Sequence[Record]) -> str:
    return "; ".join(shapes for each in records for shapes in each.summary.variants or ["counts that are refused"])


def _damage(old: Mapping[str, Record], new: Mapping[str, Record]) -> Iterator[str]:
    """Holds each recorded file against its digest."""
    for name, record in old.items():
        index, kept = f"{name.partition('/')[0]}.json", record.summary.kept
        if record.is_edited:
            yield f"its summary in {index} was edited: it does not match its digest"
            continue
        for key in dict.fromkeys([*kept, *record.texts]):
            file, now = file_name(name, key), new[name].texts.get(key) if name in new else None
            if key not in kept:
                yield f"{file} lies among the recordings, but {index} does not list it"
            elif key not in record.texts:
                yield f"{file} is missing from the recordings"
            elif record.intact(key) is None:
                shown = f"\n{changes.diff(record.texts[key], now, file)}" if now and digest(now) == kept[key] else ""
                yield f"{file} was edited: it does not match its digest in {index}{shown}"
