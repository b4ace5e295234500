"""Lets a tuning table pin what a schedule leaves open. Its entries travel in the IR, so a dump needs no table."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from wavesmith import targets
from wavesmith.errors import CompileError
from wavesmith.ir.graph.module import Graph, Launch
from wavesmith.ir.graph.ops import OPS
from wavesmith.ir.graph.schedule import untunable
from wavesmith.ir.graph.sharing import choice_sum
from wavesmith.planning.problem import Pins
from wavesmith.planning.spaces import Space, space_of
from wavesmith.planning.tuning.keys import counts_of, keys_of, launch_key
from wavesmith.planning.tuning.table import Entry, Tuning
from wavesmith.planning.verdicts import Estimate, ranked
from wavesmith.targets.target import Target

HEADING = "tuning"
_OFFERS = "ws.tuning"
# These fields change the types of the operands, so the key already tells what they were.
_BEFORE_KEYS = ("decode_first", "expand_first")
Unpacker = Callable[[Launch, Target], object]
"""A function that returns the `unpack` of a launch under its pins."""


@dataclass(frozen=True)
class _Offer:
    table: str
    entry: Entry


def offer(graph: Graph, tuning: Tuning) -> None:
    """Leaves on each function the entries that may be for its launches, which do not exist yet."""
    processor = targets.load(graph.target).processor
    tables = tuning.tables(processor)
    for function in graph.functions if tables else ():
        wanted = [(key, counts_of(node)) for node in function.nodes if node.is_contraction for key in keys_of(node)]
        offers = [
            _Offer(table.name + ", simulated" * entry.is_simulated, replace(entry, note=""))
            for table in tables
            for entry in table.entries
            if entry.target == processor and any(entry.serves(*each) for each in wanted)
        ]
        function.set(_OFFERS, offers if offers or tuning.own else None)


def adopt(launch: Launch, target: Target, unpacker: Unpacker) -> None:
    """Adds an entry's schedule to the launch's pins, if they can be built together. A table never causes an error."""
    offers = launch.function.get(_OFFERS, list[_Offer])
    if offers is None or not is_tunable(launch):
        return
    key, counts = launch_key(launch), counts_of(launch.contractions[0])
    if (found := next((each for each in offers if each.entry.serves(key, counts)), None)) is None:
        launch.explain(HEADING, [f"no table has an entry for {key}, so the cost model decides"])
        return
    table, schedule, pins = f"the table ({found.table})", found.entry.schedule, pins_of(launch)
    added = {field: value for field, value in schedule.items() if field not in pins}
    if not schedule:
        reason = f"{table} found the cost model's choice to be the fastest"
    elif foreign := [field for field in pins if field not in (*schedule, *untunable(), *_BEFORE_KEYS)]:
        reason = f"{table} is set aside, since it was not timed with {foreign[0]} pinned"
    elif not added:
        reason = f"{table} is set aside, since the schedule pins all that it has"
    elif pins and _regime(launch, target, unpacker, pins) != schedule.get("regime"):
        reason = f"{table} is set aside, since it is for another regime than the schedule leads to"
    elif not fitting(launch, target, unpacker, {**pins, **added})[1]:
        reason = f"{table} is set aside, since no tile fits {settings({**pins, **added})}"
    else:
        _pin(launch, {**pins, **added})
        reason = f"{table} pins {settings(added)}"
    launch.explain(HEADING, [reason])


def has_entry(launch: Launch) -> bool:
    """Whether a table pins a schedule for the launch as it stands."""
    offers = launch.function.get(_OFFERS, list[_Offer]) if is_tunable(launch) else None
    key, counts = launch_key(launch), counts_of(launch.contractions[0])
    return any(each.entry.schedule and each.entry.serves(key, counts) for each in offers or ())


def restated(launch: Launch, target: Target) -> list[str]:
    """Returns the reasons that `adopt` gave, or says that the pins which it added were edited."""
    reasons = launch.reasons[HEADING]
    for reason in reasons:
        table, _, added = reason.partition(") pins ")
        if added and not {*added.split(", ")} <= {*settings(pins_of(launch)).split(", ")}:
            return [f"{table}) pinned {added}, and the pins were edited since"]
    return reasons


def is_tunable(launch: Launch) -> bool:
    """Whether a table may pin a launch. A sum over experts takes no pins, and batch-invariant variants must agree."""
    return (
        bool(launch.contractions) and not choice_sum(launch.nodes) and pins_of(launch).get("batch_invariant") != "true"
    )


def pins_of(launch: Launch) -> dict[str, int | str]:
    return {field: pin.value for field, pin in launch.contractions[0].pins.items()}


def fitting(launch: Launch, target: Target, unpacker: Unpacker, pins: Pins) -> tuple[Space | None, list[Estimate]]:
    """Returns the tiles that would fit under other pins, best first. The launch keeps its own pins."""
    if pins.keys() - OPS[launch.contractions[0].kind].schedule.keys():
        return None, []
    own = pins_of(launch)
    _pin(launch, pins)
    try:
        launch.set("unpack", unpacker(launch, target))
        space = space_of(launch, target)
        verdicts = space.verdicts({field: pins[field] for field in space.fields if field in pins})
        return space, ranked([each for each in verdicts if isinstance(each, Estimate)], space.tolerance)
    except CompileError:
        return None, []
    finally:
        _pin(launch, own)


def settings(pins: Pins) -> str:
    return ", ".join(f"{field} = {value}" for field, value in pins.items())


def _regime(launch: Launch, target: Target, unpacker: Unpacker, pins: Pins) -> str | None:
    space, _ = fitting(launch, target, unpacker, pins)
    return space.regime if space else None


def _pin(launch: Launch, pins: Pins) -> None:
    for contraction in launch.contractions:
        contraction.set("pinned", {**pins, **dict.fromkeys(contraction.permissions, "true")} or None)
