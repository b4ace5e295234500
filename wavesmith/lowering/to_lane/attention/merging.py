"""Split-KV within a workgroup: its waves take different keys of the same queries, and merge their sums through LDS."""

from __future__ import annotations

import functools
from collections.abc import Sequence

from wavesmith.ir.lane.value import F32, I32, Value
from wavesmith.lowering.to_lane.attention.softmax import larger, weight
from wavesmith.lowering.to_lane.attention.work import Work
from wavesmith.lowering.to_lane.memory import WIDEST, Address
from wavesmith.planning.attention.tile import Tile

_WORDS = WIDEST // 4


class Merging:
    """Each wave but the first leaves its state in LDS, and each lane of the first reads that of the lanes like it."""

    def __init__(self, work: Work, tile: Tile) -> None:
        self._work, self._lane, self._others = work, work.lane, tile.plan.key_groups - 1
        self._wave_bytes = tile.merged_bytes // self._others
        self._own = Address(work.lane, work.lane.shared(tile.merged_bytes, "merged"), WIDEST).at(work.lane.id, WIDEST)

    def hand_over(self, states: Sequence[Sequence[Value]]) -> None:
        """A query's state is its largest score, the sum of its weights, and its weighted sums."""
        lane, words = self._lane, [value.bitcast(I32) for state in states for value in state]
        words += words[: -len(words) % _WORDS]
        with lane.when(self._work.key_group > 0):
            own = self._own.at(self._work.key_group - 1, self._wave_bytes)
            for first in range(0, len(words), _WORDS):
                own.plus(4 * first * lane.wave_size).write(words[first : first + _WORDS])
        lane.barrier()

    def merged(self, states: Sequence[Sequence[Value]]) -> list[Sequence[Value]]:
        """Adds the other waves' states to the first's, in the order of their keys."""
        size, merged = len(states[0]), list(states)
        for other in range(self._others):
            values = self._read(other, size * len(states))
            merged = [self._sum(own, values[at * size : (at + 1) * size]) for at, own in enumerate(merged)]
        return merged

    def _read(self, other: int, count: int) -> list[Value]:
        start, step = self._own.plus(other * self._wave_bytes), 4 * self._lane.wave_size
        runs = (start.plus(first * step).read(WIDEST) for first in range(0, count, _WORDS))
        return [word.bitcast(F32) for run in runs for word in run]

    def _sum(self, *states: Sequence[Value]) -> list[Value]:
        top = functools.reduce(larger, (state[0] for state in states))
        first, second = (weight(self._lane, self._work.attention, state[0], top).named("share") for state in states)
        return [top, *(b.fma(second, a * first) for a, b in zip(states[0][1:], states[1][1:], strict=True))]
