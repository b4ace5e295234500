"""Where the weights lie in a stage of the ring, and how a consumer reads them from there."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence

from wavesmith.formats.unpack.words import Fetch, Window, Word, reachable
from wavesmith.ir.lane.value import Value
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.lowering.to_lane.unpack.codebook import Codebook
from wavesmith.lowering.to_lane.unpack.words import RowPhase, Words
from wavesmith.planning.matmul.ring_tile import RingTile


def weights_in(tile: RingTile, stage: Address, which: int) -> Address:
    """Returns the address of the first row of one of the launch's weights."""
    return stage.plus(which * tile.plan.tile_n * tile.pitch)


def skew(tile: RingTile, iteration_in_row: Value) -> Value:
    """Returns how far into a row's aligned copy the iteration's own bytes start."""
    return iteration_in_row * (tile.iteration_bytes % tile.weights.alignment) % tile.weights.alignment


class StagedWords(Words):
    """A chunk's words, whose bytes are read out of LDS when they are first needed, so that few wait in registers."""

    def __init__(
        self,
        windows: Sequence[Window],
        start: Address,
        first: int,
        part: Value,
        known: Mapping[Word, Value] | None = None,
        row: RowPhase | None = None,
        codebook: Codebook | None = None,
    ) -> None:
        """The windows' offsets count from `first` bytes after `start`."""
        super().__init__(start.lane, part, known or {}, row, codebook)
        self._windows, self._start, self._first = windows, start, first

    def __getitem__(self, word: Word) -> Value:
        for fetch in () if word in self._values else reachable([word]):
            if isinstance(fetch, Fetch) and fetch not in self._values:
                self._read(fetch)
        return super().__getitem__(word)

    def _read(self, fetch: Fetch) -> None:
        """Reads a fetch, with those of its neighbours that the same aligned load brings."""
        window = next(window for window in self._windows if fetch in window.fetches)
        least = min(fetch.offsets)
        moves = [offset - least for offset in fetch.offsets]
        own = self._start.plus(self.row.lookup(self.lane, moves, self.phase), math.gcd(*moves))
        width, start = max(own.alignment, fetch.size), self._first + least
        together = [each for each in window.fetches if (self._first + min(each.offsets)) // width == start // width]
        words = own.plus(self._first + min(together[0].offsets)).read(sum(each.size for each in together))
        self._values.update(zip(together, words, strict=True))
