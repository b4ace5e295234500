"""Picks the schedules that are worth timing: those that the cost model likes, and some that it may misjudge."""

from __future__ import annotations

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

from wavesmith.formats.unpack.plan import UnpackPlan
from wavesmith.formats.unpack.strategies import STRATEGIES
from wavesmith.ir.graph.module import Launch
from wavesmith.ir.graph.ops import OPS
from wavesmith.passes.select_unpack import unpack_plan
from wavesmith.planning.problem import Pins
from wavesmith.planning.spaces import Space
from wavesmith.planning.tuning import adoption
from wavesmith.targets.target import Target

# The model is seldom out by more than the first factor. Another way within the second gets more than one try.
_HOPELESS, _CLOSE = 3.0, 1.3


@dataclass(frozen=True)
class Candidate:
    schedule: dict[str, int | str]
    cycles: float
    """This is the cost model's estimate."""
    kind: type
    """This is the class of the candidate's tile plan."""


def candidates(launch: Launch, target: Target, count: int) -> list[Candidate]:
    """Lists the model's choice, and then alternates its runners-up, one-field changes and other ways to unpack."""
    pins = adoption.pins_of(launch)
    if not (own := _ranked(launch, target, pins)):
        return []
    best = own[0]
    rivals = [
        own[1:],
        sorted(_neighbours(launch, target, pins, own), key=lambda each: each.cycles),
        _alternatives(launch, target, pins, best),
    ]
    chosen, waiting = [best], [iter(each) for each in rivals]
    for _, queue in itertools.product(range(count), waiting):
        is_new = (each for each in queue if all(each.schedule != other.schedule for other in chosen))
        chosen += itertools.islice((each for each in is_new if each.cycles <= _HOPELESS * best.cycles), 1)
    return chosen[:count]


def _ranked(launch: Launch, target: Target, pins: Pins) -> list[Candidate]:
    space, estimates = adoption.fitting(launch, target, unpack_plan, pins)
    if space is None:
        return []
    way, fields = _way(launch, space), _tunable(space)
    return [Candidate(way | _values(each.plan, fields), each.cycles, type(each.plan)) for each in estimates]


def schedule_of(launch: Launch, space: Space, plan: object) -> dict[str, int | str]:
    """Returns the schedule that pins the launch's unpack strategy and every field of this tile."""
    return _way(launch, space) | _values(plan, _tunable(space))


def _way(launch: Launch, space: Space) -> dict[str, int | str]:
    way: dict[str, int | str] = {"regime": space.regime}
    if launch.matmuls:
        way["unpack"] = launch.require("unpack", UnpackPlan).strategy
    return way


def _tunable(space: Space) -> list[str]:
    return [field for field in space.fields if space.schedule[field].is_tunable]


def _values(plan: object, fields: list[str]) -> dict[str, int | str]:
    return {field: _pin(getattr(plan, field)) for field in fields}


def _neighbours(launch: Launch, target: Target, pins: Pins, own: list[Candidate]) -> Iterator[Candidate]:
    """Yields the best tile for each value next to a field's chosen one, even values that the model skips."""
    best, fields = own[0].schedule, OPS[launch.contractions[0].kind].schedule
    way: Pins = {field: best[field] for field in ("regime", "unpack", "matrix") if field in best}
    for field, value in ((field, value) for field, value in best.items() if field not in pins):
        seen = sorted({each.schedule[field] for each in own} - {value})
        near = _near(value, fields[field].values.least or 0) if isinstance(value, int) else seen
        for other in dict.fromkeys(near):
            if other in seen:
                yield next(each for each in own if each.schedule[field] == other)
            elif isinstance(other, int) and (other.bit_count() <= 1 or not seen):
                yield from _ranked(launch, target, {**way, **pins, field: other})[:1]


def _near(value: int, least: int) -> list[int]:
    return [each for each in (value // 2, value - 1, value + 1, 2 * value) if each >= least and each != value]


def _alternatives(launch: Launch, target: Target, pins: Pins, best: Candidate) -> list[Candidate]:
    """Lists the best tile of each other regime and strategy, then the second best of each, and so on."""
    regimes = OPS[launch.contractions[0].kind].schedule["regime"].values.words
    ways = [{"regime": each} for each in regimes if each != best.schedule["regime"]]
    if launch.matmuls:
        regime = str(best.schedule["regime"])
        ways += [{"regime": regime, "unpack": each} for each in STRATEGIES if each != best.schedule["unpack"]]
    allowed = (way for way in ways if all(pins.get(field, value) == value for field, value in way.items()))
    rankings = sorted(filter(None, (_ranked(launch, target, {**pins, **way}) for way in allowed)), key=_least_cycles)
    close = ([first, *(each for each in rest if each.cycles <= _CLOSE * best.cycles)] for first, *rest in rankings)
    return [each for place in itertools.zip_longest(*close) for each in place if each]


def _least_cycles(ranking: list[Candidate]) -> float:
    return ranking[0].cycles


def _pin(value: int | str) -> int | str:
    return str(value).lower() if isinstance(value, bool) else value
