"""Chooses the algorithm of a top_k that has a launch of its own, and the passes of a merge sort."""

from __future__ import annotations

import itertools

from wavesmith.ir.graph.module import Launch
from wavesmith.ir.graph.ops.top_k import MOST_IN_LDS, most_shared_rows

# A lane searches the other runs of its merge at once, and keeps a position in each.
_MOST_MERGED = 16
_LONGEST_ROW = 2**31 - 1


def merge_sorts(launch: Launch) -> bool:
    """Whether workgroups share each row: because LDS cannot hold the result, or so that few rows fill the chip."""
    node = launch.nodes[0]
    k, rows = int(node.type.shape[-1]), launch.function.rows_range(node.type)[1]
    return k > MOST_IN_LDS or (rows is not None and rows <= most_shared_rows(node.operand_types[0], k))


def fan_ins(launch: Launch) -> list[int]:
    """Returns how many runs each pass merges into one. A run-time length gets the passes of the longest row."""
    length = launch.nodes[0].operand_types[0].shape[-1]
    runs = -(-(length if isinstance(length, int) else _LONGEST_ROW) // MOST_IN_LDS)
    passes, chosen = next(count for count in itertools.count(1) if _MOST_MERGED**count >= runs), []
    for left in range(passes, 0, -1):
        chosen.append(next(fan_in for fan_in in itertools.count(2) if fan_in**left >= runs))
        runs = -(-runs // chosen[-1])
    return chosen


def reason(launch: Launch) -> str:
    if not merge_sorts(launch):
        return "a workgroup for each row finds the least element to keep by a radix search, and sorts the kept in LDS"
    merges = ", then ".join(map(str, fan_ins(launch)))
    return f"a merge sort: each workgroup sorts {MOST_IN_LDS:,} elements in LDS, and later launches merge {merges} runs"
