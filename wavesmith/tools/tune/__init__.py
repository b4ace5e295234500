"""Carries out `wavesmith tune`. Its help and its arguments are in tools/usage/tune.py."""

from __future__ import annotations

import argparse
import statistics
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from wavesmith.errors import ArgumentError, DeviceError
from wavesmith.planning.tuning.table import Entry, Table, shipped
from wavesmith.runtime.gpu import Gpu, find_gpu
from wavesmith.runtime.guard import Guard
from wavesmith.runtime.seals import Origin
from wavesmith.tools import options, terminal
from wavesmith.tools.bench.opening import chip_at_hand
from wavesmith.tools.bindings import Bindings, Size
from wavesmith.tools.quantities import counted
from wavesmith.tools.roofline import cards
from wavesmith.tools.tune import racing
from wavesmith.tools.tune.pack import PACK, Pack
from wavesmith.tools.tune.standings import Outcome, Standing
from wavesmith.tools.usage.tune import CANDIDATES, SUFFIX

if TYPE_CHECKING:
    from wavesmith.tools.tune.building import Contest


def main(given: argparse.Namespace) -> int:
    guard = Guard([given.source, *given.bindings])
    if given.device == "simulator":
        _check_simulator_options(given)
    if given.save:
        if given.source.suffix.lower() == SUFFIX or given.save.suffix.lower() != SUFFIX:
            raise ArgumentError(f"--save takes a .ws file, and writes a file whose name ends in {SUFFIX}")
        guard.check(given.save, PACK)
        (pack := _built(given)).save(given.save, guard)
        candidates = counted(sum(len(race.runners) for race in pack.races), "candidate")
        print(f"wrote {candidates} for {counted(len(pack.races), 'launch', 'launches')} to {given.save}")
        print(f"time them with `wavesmith tune {given.save} -o TABLE.json`")
        return 0
    if given.output:
        # A table is added to, so it is its entries that are guarded.
        guard.require(given.output, "table", lambda path: Origin.OURS, "name")
        Table.to_update(given.output)
    if given.device == "simulator":
        return _report(_simulated(given), given)
    if given.source.suffix.lower() == SUFFIX:
        packs = _saved(given)
    else:
        from wavesmith import targets

        target = targets.load(given.target or chip_at_hand(given))
        _gpu(target.platform, target.processor, given)
        packs = [_built(given)]
    if given.output:
        Table.to_update(given.output, (race.entry for pack in packs for race in pack.races))
    return _report(_raced(packs, given), given)


def _check_simulator_options(given: argparse.Namespace) -> None:
    if given.source.suffix.lower() == SUFFIX:
        raise ArgumentError(f"{given.source} is a pack, which is for a card; give the simulator the .ws file")
    for option, value in (("--save", given.save), ("--gpu", given.gpu), ("--cache-mib", given.cache_mib)):
        if value is not None:
            raise ArgumentError(f"{option} is for timing on a card, so it does not go with --device simulator")


def _saved(given: argparse.Namespace) -> list[Pack]:
    paths = [given.source, *map(Path, given.bindings)]
    options.refuse_plugins(given, given.source)
    if given.kernel or given.candidates or any(path.suffix.lower() != SUFFIX for path in paths):
        raise ArgumentError(f"{given.source} is a pack, whose kernel, sizes and candidates are fixed already")
    packs = [Pack.load(path) for path in paths]
    for race in (race for pack in packs for race in pack.races):
        options.check_target(given, race.entry.target)
    return packs


def _built(given: argparse.Namespace) -> Pack:
    from wavesmith.tools.tune.building import pack_of

    return pack_of(_contests(given))


def _contests(given: argparse.Namespace) -> list[Contest]:
    from wavesmith import targets
    from wavesmith.api.signatures import signature_of
    from wavesmith.api.variants import schedule_override
    from wavesmith.tools.tune.building import Subject, contests

    kernel = options.only_kernel([signature_of(each) for each in options.load_program(given).kernels.values()], given)
    sizes: dict[str, list[Size]] = {}
    for name, _, values in (word.partition("=") for word in given.bindings):
        for bindings in (Bindings.parse([f"{name}={value}"]) for value in values.split(",")):
            bindings.check_names(kernel.dims)
            sizes.setdefault(name, []).append(bindings.sizes[name])
    target = targets.load(given.target or chip_at_hand(given)).name
    types = tuple(kernel.fixed_types.items())
    subject = Subject(given.source, kernel.name, target, schedule_override(), tuple(given.plugin), types)
    distinct = {name: list(dict.fromkeys(values)) for name, values in sizes.items()}
    return contests(subject, distinct, given.candidates or CANDIDATES)


def _gpu(platform: str, target: str, given: argparse.Namespace) -> Gpu:
    try:
        return find_gpu(platform, target, given.gpu)
    except DeviceError as error:
        advice = f"--save FILE{SUFFIX} writes candidates to time elsewhere"
        advice += ", and --device simulator needs no card" * (platform == "hip")
        raise DeviceError(f"no {target} GPU to time on: {error}. {advice}") from None


def _raced(packs: Sequence[Pack], given: argparse.Namespace) -> Iterator[Outcome]:
    for pack, race in [(each, race) for each in packs for race in each.races]:
        gpu = _gpu(pack.bundle(race.runners[0]).manifest.platform, race.entry.target, given)
        cache_mib = given.cache_mib or (cards.reported(gpu.chip, gpu.product) or cards.typical(gpu.chip)).cache_mib
        yield racing.run(gpu, pack, race, cache_mib * 2**20)


def _simulated(given: argparse.Namespace) -> Iterator[Outcome]:
    from wavesmith import targets
    from wavesmith.api.hardware import hardware_for
    from wavesmith.tools.tune import simulating

    target = targets.load(given.target or chip_at_hand(given))
    if target.platform != "hip":
        raise ArgumentError(f"the simulator times AMD code only; tune {target.name} on a GPU")
    hardware, contests = hardware_for(target), _contests(given)
    tables = []
    if given.output:
        tables = [Table.to_update(given.output, (each.entry for each in contests)), shipped(target.processor)]
    print(f"times on {hardware.card} are {hardware.accuracy.label(target.processor)}")
    for contest in contests:
        if table := next((each for each in tables if each and _has_real_entry(each, contest.entry)), None):
            kept = f"{table.name} has an entry that was not simulated, which is kept"
            print(f"{_heading(contest.entry)}\n  skipped: {kept}")
        else:
            yield simulating.run(contest)


def _has_real_entry(table: Table, place: Entry) -> bool:
    """Whether a simulated entry in this place would replace or hide one from a card or from a person."""
    real = (each for each in table.entries if each.target == place.target and not each.is_simulated)
    return any(each.serves(place.op, place.counts) for each in real)


def _report(pending: Iterable[Outcome], given: argparse.Namespace) -> int:
    """Prints each outcome and stores its entry at once, since a candidate that faults can end the process."""
    outcomes, table = [], None
    for outcome in pending:
        outcomes.append(outcome)
        print("\n".join(_lines(outcome, every=given.all)), flush=True)
        if given.output and (entry := outcome.entry):
            (table := Table.to_update(given.output, [entry]).updated([entry])).save(given.output)
    pairs = ((each.standings[0], each.fastest) for each in outcomes)
    if losses := [model.seconds / best.seconds for model, best in pairs if best and not model.fault]:
        launches = counted(len(losses), "launch", "launches")
        print(
            f"the cost model's choice takes {statistics.geometric_mean(losses) - 1:.1%} longer than the best"
            f" as a geometric mean over {launches}, and {max(losses) - 1:.1%} at worst"
        )
    if table:
        entries = counted(len(table.entries), "entry", "entries")
        print(f"{given.output} has {entries}; compile with --tuning {given.output}")
    if wrong := sum(bool(standing.fault) for each in outcomes for standing in each.standings):
        culprit = "Wavesmith or the driver" if given.device == "gpu" else "Wavesmith"
        print(f"{counted(wrong, 'candidate')} failed the check and cannot win; that is a fault in {culprit}")
    return int(bool(wrong))


def _heading(place: Entry) -> str:
    return ", ".join([terminal.styled(place.note, "bold"), *(f"{each} {name}" for name, each in place.counts.items())])


def _lines(outcome: Outcome, *, every: bool) -> Iterator[str]:
    model, winner, verb = outcome.standings[0], outcome.winner, "simulated" if outcome.is_simulated else "timed"
    calls = "; ".join(" ".join(f"{name}={size}" for name, size in dims.items()) for dims in outcome.calls)
    yield _heading(outcome.place) + f", {verb} at {calls}" * bool(calls)
    for standing in outcome.standings:
        if every or standing.fault or any(standing is each for each in (model, winner, outcome.fastest)):
            role = "/".join(name for name, each in (("model", model), ("kept", winner)) if each is standing)
            yield f"  {role:10} {_time(standing, outcome.fastest)}  {_schedule(standing, model, every)}"
        if standing.fault:
            yield f"    {terminal.styled('FAILED', 'red')}: {standing.fault}"


def _time(standing: Standing, best: Standing | None) -> str:
    if standing.fault or best is None:
        return " " * 20
    return f"{1e6 * standing.seconds:9.1f} us {standing.seconds / best.seconds - 1:+7.1%}"


def _schedule(standing: Standing, model: Standing, with_estimate: bool) -> str:
    """Shows the whole of the model's schedule, and of another only the fields that differ."""
    own, base = standing.runner, {} if standing is model else model.runner.schedule
    text = ", ".join(f"{field} = {value}" for field, value in own.schedule.items() if base.get(field) != value)
    return f"{own.estimated_cycles:11,} cycles estimated  {text}" if with_estimate else text
