"""The attributes that record how a launch was planned. They follow it into lane IR, where no lowering reads them."""

from __future__ import annotations

from typing import Any

DECISIONS = {"select-unpack": "unpack", "legalize-tiles": "tile"}
"""The attribute in which each pass leaves its choice."""
CHECKSUM = "ws.checksum"
"""Holds a checksum of those attributes and the target, as they were lowered. A later edit to them changes no code."""
REPORTS = ("ws.reasons", CHECKSUM)
RECORDS = (*REPORTS, *DECISIONS.values())


def copy_records(source: Any, target: Any) -> None:
    for key in (key for key in RECORDS if key in source.attributes):
        target.attributes[key] = source.attributes[key]
