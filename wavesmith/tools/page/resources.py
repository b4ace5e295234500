"""Tables of what each launch uses, with the figures grouped by where they come from."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from xml.etree.ElementTree import Element

from wavesmith import targets
from wavesmith.targets.occupancy import Occupancy
from wavesmith.tools.page.facts import Facts, LaunchFacts
from wavesmith.tools.page.markup import (
    BINARY,
    COUNTED,
    ESTIMATED,
    SIMULATED,
    Content,
    badge,
    heading,
    launch_title,
    tag,
)
from wavesmith.tools.quantities import duration

Cell = Callable[[Facts, LaunchFacts], Content]
_MOST_COLUMNS, _NONE = 4, "\N{EN DASH}"
_COUNTS = {
    "valu": "vector",
    "matrix": "matrix",
    "salu": "scalar",
    "lds": "LDS",
    "lds_cycles": "LDS cycles",
    "lds_conflict_cycles": "in conflicts",
    "global_read_bytes": "bytes read",
    "global_write_bytes": "bytes written",
}


def section(columns: Sequence[Facts]) -> list[Content]:
    rates = [f"{facts.operations_per_weight:.3f} on {facts.target}" for facts in columns if facts.operations_per_weight]
    content: list[Content] = [heading("Resources", "What each launch uses, against what the chip has.")]
    content.append(tag("div.stack", _tables(columns)))
    if rates:
        content.append(tag("p.note", badge(COUNTED), f" Vector operations a weight, in all: {', '.join(rates)}."))
    if any(launch.resources is None for facts in columns for launch in facts.launches.values()):
        content.append(tag("p.note", "PTX has no registers until NVIDIA's assembler has seen it; put ptxas on PATH."))
    return content


def _tables(columns: Sequence[Facts]) -> Iterator[Element]:
    """Targets stand side by side or, if there is only one, its launches."""
    names = list(dict.fromkeys(name for facts in columns for name in facts.launches))
    if len(columns) > 1:
        yield from (_table(launch_title(name), [(facts.target, facts, name) for facts in columns]) for name in names)
        return
    across = math.ceil(len(names) / math.ceil(len(names) / _MOST_COLUMNS))
    for first in range(0, len(names), across):
        own = [(launch_title(name), columns[0], name) for name in names[first : first + across]]
        yield _table(columns[0].target, own)


def _table(title: Content, columns: Sequence[tuple[Content, Facts, str]]) -> Element:
    groups: dict[str | None, dict[str, Cell]] = {
        None: {"plan": _plan},
        BINARY: {"registers": _registers, "LDS bytes": _lds, "occupancy": _waves, "spills": _spills},
        COUNTED: {label: _count(name) for name, label in _COUNTS.items()},
        SIMULATED: {"time": _simulated_time},
        ESTIMATED: {"workgroups": _resident, "least time": _least_time},
    }
    bodies = []
    for origin, cells in groups.items():
        rows: list[Content] = []
        for label, cell in cells.items():
            filled = [
                cell(facts, facts.launches[name]) if name in facts.launches else None for _, facts, name in columns
            ]
            if any(each is not None for each in filled):
                rows.append(
                    [tag("th", label, scope="row"), [tag("td", _NONE if each is None else each) for each in filled]]
                )
        if rows:
            side = tag("td.origin", badge(origin) if origin else None, rowspan=len(rows))
            lines = (tag("tr", side if row is rows[0] else None, row) for row in rows)
            bodies.append(tag("tbody", lines, data_origin=origin))
    head = tag("tr", tag("th", title, colspan=2), (tag("th", header, scope="col") for header, _, _ in columns))
    widths = f"min-width:{230 + 190 * len(columns)}px;max-width:{230 + 560 * len(columns)}px"
    return tag("div.card", tag("table.resources", tag("thead", head), bodies, style=widths))


def _meter(used: int, limit: int, remark: str = "", *, more_is_better: bool = False) -> Element:
    bar = tag("span.bar.good" if more_is_better else "span.bar", tag("span", style=f"width:{min(used / limit, 1):.1%}"))
    return tag("div.meter", tag("span", tag("b", f"{used:,}"), tag("span.dim", f" of {limit:,}{remark}")), bar)


def _plan(facts: Facts, launch: LaunchFacts) -> Content:
    if members := dict.fromkeys(each.member for each in launch.decisions if each.member):
        return "merged: " + ", ".join(each.removeprefix(f"{facts.variant}_") for each in members)
    choice = {key: value for decision in launch.decisions for key, value in decision.choice.items()}
    waves = math.prod(launch.launch.block) // targets.load(facts.target).wave_size
    tile = (
        f"{choice['tile_m']} \N{MULTIPLICATION SIGN} {choice['tile_n']} tile"
        if {"tile_m", "tile_n"} <= set(choice)
        else None
    )
    how = [choice.get(key) for key in ("regime", "strategy", "matrix")]
    words = (str(each) for each in (*how, tile, f"{waves} wave{'s' * (waves > 1)}") if each)
    return ", ".join(each.replace(" ", "\N{NO-BREAK SPACE}") for each in words)


def _registers(facts: Facts, launch: LaunchFacts) -> Content:
    if (used := launch.resources) is None:
        return None
    others = "".join(
        f" \N{MIDDLE DOT} {count} {name}" for name, count in (("AGPRs", used.agprs), ("SGPRs", used.sgprs)) if count
    )
    return _meter(used.vgprs, targets.load(facts.target).registers.per_wave, others)


def _lds_bytes(launch: LaunchFacts) -> int:
    return launch.launch.dynamic_lds_bytes + (launch.resources.lds_bytes if launch.resources else 0)


def _lds(facts: Facts, launch: LaunchFacts) -> Content:
    return _meter(_lds_bytes(launch), targets.load(facts.target).lds.per_workgroup)


def _waves(facts: Facts, launch: LaunchFacts) -> Content:
    most = targets.load(facts.target).waves_per_simd
    return (
        _meter(launch.resources.waves_per_simd, most, " waves a SIMD", more_is_better=True)
        if launch.resources
        else None
    )


def _spills(facts: Facts, launch: LaunchFacts) -> Content:
    if (used := launch.resources) is None:
        return None
    scratch = f", {used.scratch_bytes:,} bytes of scratch" if used.scratch_bytes else ""
    return tag("b.warning" if used.spills or scratch else "b", f"{used.spills:,}{scratch}")


def _count(name: str) -> Cell:
    unit = "" if name.endswith(("cycles", "bytes")) else " instructions"
    return lambda _, launch: [f"{launch.counts[name]:,}", tag("span.dim", unit)] if launch.counts else None


def _simulated_time(facts: Facts, launch: LaunchFacts) -> Content:
    return tag("b", duration(launch.simulation.microseconds * 1e-6)) if launch.simulation else None


def _resident(facts: Facts, launch: LaunchFacts) -> Content:
    used = launch.resources
    return str(Occupancy.of(targets.load(facts.target), launch.launch, used)) if used else None


def _least_time(facts: Facts, launch: LaunchFacts) -> Content:
    card = facts.roofline.card
    parts = [part for part in facts.roofline.parts if part.name in launch.planned]
    work = sum(parts[1:], parts[0]) if parts else None
    return f"{duration(work.seconds(card))}, at the card's peak {work.bound(card)} rate" if work else None
