"""Carries out `wavesmith bench`. Its help and its arguments are in tools/usage/bench.py."""

from __future__ import annotations

import argparse
import dataclasses
import datetime
import json
from collections.abc import Sequence
from pathlib import Path

from wavesmith import targets
from wavesmith.errors import ArgumentError, DeviceError
from wavesmith.runtime.bundle import LISTING
from wavesmith.runtime.files import read_bytes
from wavesmith.runtime.gpu import Gpu, find_gpu
from wavesmith.runtime.guard import Guard
from wavesmith.tools import argument_files
from wavesmith.tools.bench import counters, machine_info, noise, records, text, timing
from wavesmith.tools.bench.cases import Case
from wavesmith.tools.bench.opening import open_case
from wavesmith.tools.bench.records import Report, Result
from wavesmith.tools.roofline import cards

_MOST_ROUNDS = 1000


def main(given: argparse.Namespace) -> int:
    if given.output:
        _guard(given).check(given.output, records.RECORD)
    if given.counters:
        return _read_counters(given)
    if given.source is None:
        raise ArgumentError("say what to time: a .ws file or a folder; or give --counters CSV")
    if not records.LEAST_ROUNDS <= given.rounds <= _MOST_ROUNDS:
        raise ArgumentError(f"--rounds is from {records.LEAST_ROUNDS} to {_MOST_ROUNDS:,}, not {given.rounds:,}")
    if given.expect and not any(path and path.is_dir() for path in (given.source, given.against)):
        raise ArgumentError("--expect is for a plain bundle; a source has its own reference")
    if given.save or given.once:
        return _without_timing(given)
    entrants = [_open(given.source, given)]
    if given.against:
        entrants.append(_open(given.against, given))
    elif given.against_schedule is not None:
        entrants.append(open_case(given.source, given, given.against_schedule))
    report = _report(entrants, given)
    return _finish(given, records.dumps(report), "\n".join(text.lines(report)))


def _guard(given: argparse.Namespace) -> Guard:
    named = [given.source, given.against, given.tuning, *given.plugin, *(given.expect or ()), *(given.counters or ())]
    return Guard(argument_files.files_read(named, given.bindings))


def _open(path: Path, given: argparse.Namespace) -> Case | Result:
    """If the baseline is an earlier report, its first result is used."""
    if path.suffix.lower() == ".json" and not path.is_dir():
        return dataclasses.replace(records.loads(Report, read_bytes(path), path).results[0], name=str(path))
    return open_case(path, given)


def _report(entrants: Sequence[Case | Result], given: argparse.Namespace) -> Report:
    cases = [each for each in entrants if isinstance(each, Case)]
    timed = _time(cases + cases[:1] if len(cases) == 2 else cases, given) if cases else []
    fresh = iter(timed)
    results = tuple(each if isinstance(each, Result) else next(fresh) for each in entrants)
    states = [state for state in results[0].times if len(results) == 2 and state in results[1].times]
    if len(cases) == 2:
        return Report(results, {state: noise.alternated(*(each.times[state] for each in timed)) for state in states})
    return Report(results, {state: noise.apart(*(each.times[state] for each in results)) for state in states})


def _time(cases: Sequence[Case], given: argparse.Namespace) -> list[Result]:
    gpu = _gpu_for(cases, given)
    checked = [timing.check(gpu, case) for case in cases]
    cache_mib = given.cache_mib or (cards.reported(gpu.chip, gpu.product) or cards.typical(gpu.chip)).cache_mib
    all_times = timing.measure(gpu, checked, given.rounds, cache_mib * 2**20)
    machine, date = machine_info.machine_of(gpu), datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
    results = []
    for case, run, times in zip(cases, checked, all_times, strict=True):
        dims = {**case.dims, **case.kernel.fixed_dims}
        results.append(
            Result(case.name, case.kernel.name, dims, case.origin, machine, date, run.error, case.counted, times)
        )
    return results


def _gpu_for(cases: Sequence[Case], given: argparse.Namespace) -> Gpu:
    manifest = cases[0].bundle.manifest
    for case in cases:
        if (other := case.bundle.manifest.target) != manifest.target:
            advice = "time each with -o, and compare those files"
            raise ArgumentError(f"{cases[0].name} is for {manifest.target} and {case.name} for {other}; {advice}")
    try:
        return find_gpu(manifest.platform, manifest.target, given.gpu)
    except DeviceError as error:
        advice = "--save DIR writes a case to time elsewhere, and `wavesmith roofline` gives an estimate"
        raise DeviceError(f"no {manifest.target} GPU to time on: {error}. {advice}") from None


def _without_timing(given: argparse.Namespace) -> int:
    if given.output or given.json:
        raise ArgumentError("--save and --once time nothing, so there is no JSON to write")
    if given.save:
        LISTING.check(given.save, _guard(given))
    case = open_case(given.source, given)
    if given.save:
        case.require_substance()
        case.save(given.save, _guard(given))
        print(f"wrote {given.save} for {case.bundle.manifest.target}; time it with `wavesmith bench {given.save}`")
        return 0
    gpu = _gpu_for([case], given)
    error = timing.check(gpu, case).error
    print(f"{case.name} ran once on {gpu}, {'not checked' if error is None else f'error {error:.1e}'}")
    return 0


def _read_counters(given: argparse.Namespace) -> int:
    if given.source:
        raise ArgumentError(f"--counters runs nothing, so it takes no {given.source}")
    if given.target is None:
        raise ArgumentError("a CSV does not say which chip its counters are from; give it, as in --target gfx1201")
    readings = counters.read(dict.fromkeys(given.counters), targets.load(given.target).name)
    found = {"format_version": records.FORMAT_VERSION, "readings": list(map(dataclasses.asdict, readings))}
    return _finish(given, json.dumps(found, indent=1) + "\n", "\n".join(counters.lines(readings, given.target)))


def _finish(given: argparse.Namespace, as_json: str, as_text: str) -> int:
    shown = records.RECORD.sealed(as_json.encode()).decode() if given.output else as_json
    print(shown.rstrip() if given.json else as_text)
    if given.output:
        _guard(given).write(given.output, records.RECORD, as_json.encode())
    return 0
