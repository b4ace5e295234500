"""The source beside each stage. page.js fills it in, from data that it reads only when a stage is opened."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from wavesmith.formats.parser.source import Source
from wavesmith.ir.tile.program import CONTAINER
from wavesmith.tools import code_diff
from wavesmith.tools.listings import Listing
from wavesmith.tools.page.facts import Facts
from wavesmith.tools.page.markup import Content, data, heading, tag

_CODE = {".hip": "HIP", ".ll": "LLVM IR", ".s": "assembly", ".ptx": "PTX"}
_LAUNCH = re.compile(r"^ {4}(gpu\.func |func\.func |(%\S+ = )?scf\.execute_region)")
_SYMBOL = re.compile(r'(?:\.func @|ws\.launch = ")(\w+)')


def section(source: Source, columns: Sequence[Facts]) -> list[Content]:
    lines = (
        tag("div.line", tag("span.number", str(number)), tag("span.text", text), tag("span.count"), data_line=number)
        for number, text in enumerate(source.text.rstrip("\n").split("\n"), 1)
    )
    controls = [
        tag("div.tabs", role="tablist"),
        tag("label.changes", tag("input", type="checkbox", checked="", autocomplete="off"), " changes only"),
        tag("select.launches", aria_label="Launch"),
    ]
    left = tag(
        "div.pane",
        tag("div.controls", tag("b.symbol", source.name)),
        tag("div.source.code", lines, role="group", aria_label="The source"),
    )
    right = tag("div.pane", tag("div.controls", controls), tag("div.listing.code", tabindex=0, role="tabpanel"))
    remark = "Choose a line of the source to mark what it became, and again to move on through the marks."
    stages = (each for facts in columns for each in _data(facts))
    return [heading("Passes and code", remark), tag("div.viewer.card", left, right, stages)]


def _data(facts: Facts) -> Iterator[Element]:
    before: Listing | None = None
    for stage, listing in facts.stages.items():
        changes = _changes(before, listing) if before else None
        # Lane IR is long, so a pass that leaves it alone does not repeat it.
        fields: dict[str, object] = (
            {"same": True}
            if changes == []
            else _fields(listing)
            | {"launches": _extents(listing, facts), "tiles": f"module @{CONTAINER}" in listing.text}
        )
        yield _script({**fields, "changes": changes}, facts.target, stage, None)
        before = before if changes == [] else listing
    for name in sorted(facts.launches, key=lambda name: -len(facts.launches[name].listings[".ll"].text)):
        listings = facts.launches[name].listings
        for suffix in filter(listings.__contains__, _CODE):
            yield _script(_fields(listings[suffix]), facts.target, _CODE[suffix], name)


def _fields(listing: Listing) -> dict[str, object]:
    return {"text": listing.text, "origins": listing.origins}


def _extents(listing: Listing, facts: Facts) -> dict[str, tuple[int, int]]:
    """The lines of a module that are each launch's, counted from 0: the first, and the one after the last.

    Where a launch has a tile program, they are those of that. Of a merged launch's members, the last counts.
    """
    lines = listing.text.split("\n")
    starts = [index for index, line in enumerate(lines) if _LAUNCH.search(line)]
    symbols = {launch.launch.symbol: name for name, launch in facts.launches.items()}
    planned = ((name, own) for name, launch in facts.launches.items() for own in (name, *launch.planned))
    names = symbols | {f"{facts.variant}_{own}": name for name, own in planned}
    extents = {}
    for start, end in itertools.pairwise([*starts, len(lines)]):
        if (found := _SYMBOL.search("\n".join(lines[start:end]))) and found[1] in names:
            extents[names[found[1]]] = start, end
    return extents


def _changes(old: Listing, new: Listing) -> list[tuple[int, int, int, int]]:
    """Each stretch of old lines, with the new lines that took its place. That a pass has run is no change."""
    matcher = code_diff.match_lines(*(re.sub(r"ws\.passes = \[.*?\], ", "", each.text, count=1) for each in (old, new)))
    return [opcode[1:] for opcode in matcher.get_opcodes() if opcode[0] != "equal"]


def _script(fields: object, target: str, stage: str, launch: str | None) -> Element:
    return data(fields, data_of=target, data_stage=stage, data_launch=launch)
