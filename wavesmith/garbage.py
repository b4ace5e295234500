"""Python's garbage collector, set for a process that compiles."""

from __future__ import annotations

import gc

_ALLOCATIONS = 100_000


def collect_seldom() -> None:
    """Raises the collector's threshold.

    The passes make many small objects and few cycles, so most searches are wasted.
    """
    gc.set_threshold(_ALLOCATIONS)
