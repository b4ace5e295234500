"""Python's garbage collector, set for a process that compiles."""

from __future__ import annotations

import gc

_ALLOCATIONS = 100_000


def collect_seldom() -> None:
    """The passes make many small objects and few cycles, so looking for those every 700 allocations is wasted."""
    gc.set_threshold(_ALLOCATIONS)
