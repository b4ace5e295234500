"""Carries out `wavesmith gate`. Its help and its arguments are in tools/usage/gate.py."""

from __future__ import annotations

import argparse
import contextlib
import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from wavesmith import targets
from wavesmith.errors import ArgumentError, FileError
from wavesmith.runtime.guard import Guard
from wavesmith.tools import options
from wavesmith.tools.gate import accepted, config, junit, starter
from wavesmith.tools.gate.capture import Outcome, capture_all
from wavesmith.tools.gate.own_compiler import OwnCompiler
from wavesmith.tools.gate.record import Record
from wavesmith.tools.gate.verdicts import Scope, Verdict, by_case, judge
from wavesmith.tools.quantities import counted

_MOST_IN_FULL = 5


def main(given: argparse.Namespace) -> int:
    if given.init is not None:
        return _init(given)
    if given.target or given.shape:
        raise ArgumentError("--target and --shape go with --init; to choose among the cases, use --only")
    own = None if given.compiler is None else OwnCompiler.parse(given.compiler)
    scope = Scope(given.folder, given.only, own, given.plugin)
    guard = Guard(_inputs(scope))
    if given.junit:
        guard.check(given.junit, junit.REPORT)
    try:
        verdicts = _update(scope, guard) if given.update else _check(scope, _update_command(given))
    except (ArgumentError, FileError) as error:
        # Otherwise CI would show the report of an earlier run.
        if given.junit:
            junit.write(given.junit, [Verdict(f"gate/{config.CONFIG_NAME}", "failed", (str(error),))], guard)
        raise
    if given.junit:
        junit.write(given.junit, verdicts, guard)
    return int(any(verdict.failure for verdict in verdicts))


def _inputs(scope: Scope) -> set[Path]:
    """Lists the files that the gate reads, as far as the config can be read. The run reports any fault in it."""
    inputs = {scope.folder / config.CONFIG_NAME, *scope.plugins}
    with contextlib.suppress(FileError):
        cases = config.read(scope.folder)
        inputs |= {
            path for case in cases for path in (case.source, case.tuning, *case.plugins) if isinstance(path, Path)
        }
        inputs |= {Path(case.target) for case in cases if targets.is_file(case.target)}
    return inputs


def _init(given: argparse.Namespace) -> int:
    if given.update or given.only or given.compiler or given.junit:
        raise ArgumentError("--init only writes the config; read it, and then run the gate with --update")
    folder, sources = given.folder, given.init
    if sources and sources[0].suffix.lower() != ".ws" and not sources[0].is_file():
        raise ArgumentError(f"{sources[0]} is not a .ws file; for the gate's folder, write `gate {sources[0]} --init`")
    starter.write(folder, sources, options.listed_targets(given.target), given.shape, given.plugin)
    print(f"wrote {folder / config.CONFIG_NAME} with {counted(len(config.read(folder)), 'case')}")
    print(f"Check its shapes, run `{_update_command(given)}`, and commit {folder}.")
    return 0


def _check(scope: Scope, update_command: str) -> list[Verdict]:
    cases, ungated = scope.cases(), scope.ungated()
    with scope.recordings.lock():
        recorded = _covered(scope, scope.recordings.read())
    outcomes = capture_all(cases, scope.own)
    names = sorted({*recorded, *outcomes})
    verdicts = [*ungated, *(judge(name, recorded.get(name, {}), outcomes.get(name)) for name in names)]
    if failures := [verdict for verdict in verdicts if verdict.failure]:
        _show(failures)
        print(f"\ngate failed: {len(failures)} of {counted(len(verdicts), 'case')}: {_tally(failures)}")
        if same := sum(verdict.has_same_machine_code for verdict in failures):
            print(f"In {same} of them the machine code is the same.")
        if all(verdict.failure not in ("failed", "ungated") for verdict in failures):
            print(f"If that is meant, run `{update_command}` and commit the result.")
    else:
        print(f"gate passed: {_extent(outcomes)} identical to the recordings")
        if stale := sum(verdict.is_stale for verdict in verdicts):
            print(f"In {stale} of them the IR differs on the way to the same code; `{update_command}` records that.")
    return verdicts


def _update(scope: Scope, guard: Guard) -> list[Verdict]:
    cases = scope.cases()
    if ungated := scope.ungated():
        _show(ungated)
        print(f"\nnothing was recorded: the config neither gates nor excludes {counted(len(ungated), 'kernel')}")
        return ungated
    outcomes = capture_all(cases, scope.own)
    verdicts = [
        Verdict(name, "failed" if each.faults else None, ("\n".join(each.faults),)) for name, each in outcomes.items()
    ]
    if failures := [verdict for verdict in verdicts if verdict.failure]:
        _show(failures)
        print(f"\nnothing was recorded: {len(failures)} of {counted(len(verdicts), 'case')} failed")
        return verdicts
    present = {name: record for outcome in outcomes.values() for name, record in outcome.records.items()}
    with scope.recordings.lock():
        update = scope.recordings.update(present, scope.covers if scope.patterns else None, guard)
    print(f"recorded {_extent(outcomes)} in {scope.recordings.folder}")
    print(*accepted.lines(_covered(scope, update.before), outcomes), sep="\n")
    if update.set_aside:
        print(f"These were not as the gate wrote them, and are kept in {update.place} until you delete it:")
        print(*(f"  {name}" for name in update.set_aside), sep="\n")
    for name in update.strangers:
        print(f"{scope.recordings.folder / name} is no recording and was left alone; the gate fails until you move it")
    return verdicts


def _covered(scope: Scope, recorded: Mapping[str, Record]) -> dict[str, dict[str, Record]]:
    return {name: records for name, records in by_case(recorded).items() if scope.covers(name)}


def _show(failures: Sequence[Verdict]) -> None:
    brief = [replace(verdict, paragraphs=verdict.paragraphs[:1]) for verdict in failures[_MOST_IN_FULL:]]
    print(*failures[:_MOST_IN_FULL], *brief, sep="\n\n")
    if brief != list(failures[_MOST_IN_FULL:]):
        print(f"\nThe first {_MOST_IN_FULL} are shown in full. For another, give its name to --only.")


def _update_command(given: argparse.Namespace) -> str:
    words = ["wavesmith", "gate", str(given.folder), *(word for pattern in given.only for word in ("--only", pattern))]
    words += [word for path in given.plugin for word in ("--plugin", str(path))]
    return shlex.join([*words, *(["--compiler", given.compiler] if given.compiler else []), "--update"])


def _tally(failures: Sequence[Verdict]) -> str:
    kinds = Counter(f"changed by {each.cause}" if each.failure == "changed" else each.failure for each in failures)
    return ", ".join(f"{count} {kind}" for kind, count in kinds.most_common())


def _extent(outcomes: Mapping[str, Outcome]) -> str:
    summaries = [record.summary for outcome in outcomes.values() for record in outcome.records.values()]
    parts = [counted(sum(len(summary.launches) for summary in summaries), "launch", "launches")]
    if refusals := sum(bool(summary.refusal) for summary in summaries):
        parts.append(counted(refusals, "refusal"))
    return f"{counted(len(outcomes), 'case')} ({', '.join(parts)})"
