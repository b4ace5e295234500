"""Stages the scales of a slice's activations in LDS, after their codes. Each thread loads and writes a few entries."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from wavesmith.ir.lane.value import F32, I32, Value
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.matmul.code_scales import CodeScales
from wavesmith.lowering.to_lane.matmul.tile import MatmulWork
from wavesmith.lowering.to_lane.memory import Address
from wavesmith.lowering.to_lane.unpack.places import Place, Walk
from wavesmith.lowering.to_lane.unpack.scales import load_exponents, load_scale, scale_from
from wavesmith.planning.matmul.prefill_tile import PrefillTile
from wavesmith.planning.matmul.scaling import LONG_GROUP
from wavesmith.targets.instruction import ranks

Find = Callable[[Value, int, Value, int, Value], tuple[Place, Value]]
"""`ActivationStaging.find`, which locates a part of a slice in a staged row."""


class _Entry(NamedTuple):
    """A scale group within a lane's part of the slice, a token, and which of its row's lanes that is."""

    group: Value
    token: Value
    part: Value


def scale_staging(work: MatmulWork, tile: PrefillTile, walk: Walk, find: Find, firsts: tuple[Value, Value]) -> Staged:
    """`firsts` are the wave's first token and its first part of a row."""
    kind = Staged if not tile.scaling else _Exponents if tile.scaling.by_mma else _InPlace
    return kind(work, tile, walk, find, *firsts)


class Staged:
    """The scales of staged codes, and after them their scaled sums if the weights have an offset.

    They are ordered so that a lane finds those of its accumulators side by side. For an MMA that applies the scales
    itself, the lanes find those of their operands side by side instead.
    """

    def __init__(
        self, work: MatmulWork, tile: PrefillTile, walk: Walk, find: Find, first_token: Value, first_part: Value
    ) -> None:
        self.work, self.tile, self.walk, self.lane, self._find = work, tile, walk, work.lane, find
        self._count = tile.groups * tile.stage_tokens
        self._numbers = [self.lane.thread + first for first in range(0, self._count, tile.threads)]
        self._entries = [self._entry(number.at_most(self._count - 1)) for number in self._numbers]
        self._rows = [work.token(entry.token) for entry in self._entries]
        self._per_lane = len(set(tile.matrix.accumulator.by_element(tile.matrix.token_axis)))
        self._own = self._own_offset(first_token, first_part).named("scales_at")

    def _entry(self, number: Value) -> _Entry:
        tile, matrix = self.tile, self.tile.matrix
        if matrix.scaled:
            whole = number // tile.sharers
            return _Entry(whole // tile.stage_tokens, whole % tile.stage_tokens, number % tile.sharers)
        by_lane, by_element = (
            sorted(set(places(matrix.token_axis)))
            for places in (matrix.accumulator.by_lane, matrix.accumulator.by_element)
        )
        slot, tokens = number % tile.stage_tokens, [own + element for own in by_lane for element in by_element]
        token = slot // matrix.tokens * matrix.tokens + self.lane.lookup(tokens, slot % matrix.tokens)
        return _Entry(number // tile.stage_tokens, token, self.lane.constant(0))

    def _own_offset(self, first_token: Value, first_part: Value) -> Value:
        lane, matrix = self.lane, self.tile.matrix
        token, part = (lane.lookup(by_lane, lane.id) for by_lane in self.tile.readers)
        if matrix.scaled:
            return ((first_token + token) * self.tile.sharers + first_part + part) * 4
        rank = lane.lookup(ranks(matrix.accumulator.by_lane(matrix.token_axis)), lane.id)
        return (first_token + rank * self._per_lane) * 4

    def load(self, iteration: Value, index: int, first_token: int) -> list[Value]:
        """Where a lane's step has parts of several scale groups, a row's n-th lane gives the n-th one's scale."""
        size, words = self.tile.chunking.lane_group_size, list[Value]()
        count = self.tile.step // size
        for (step, _, part), row in zip(self._entries, self._rows, strict=True):
            words += self.work.activations.entry(
                row, *self._find(iteration, index, step * count + part % count, size, part)
            )
        return words

    def write(self, loaded: Iterator[Value], stage: Address) -> None:
        tile = self.tile
        for number, scale, total in zip(self._numbers, loaded, loaded, strict=True):
            with self._writing(number, stage) as place:
                place.write([numbers.exponent(scale) if tile.matrix.scaled else scale.bitcast(I32)])
                if tile.has_offset:
                    place.plus(tile.scales_bytes).write([(scale * total.to(F32, signed=True)).bitcast(I32)])

    @contextlib.contextmanager
    def _writing(self, number: Value, stage: Address) -> Iterator[Address]:
        """An interleaved loop has no branch, so there threads to spare write the last entry again."""
        tile, is_spare = self.tile, self._count % self.tile.threads != 0
        with (
            self.lane.when(number < self._count) if is_spare and not tile.plan.interleaved else contextlib.nullcontext()
        ):
            yield stage.plus(tile.codes_bytes).at(
                number.at_most(self._count - 1) if tile.plan.interleaved else number, 4
            )

    def of_sums(self, stage: Address, token_step: int, group: int, *, sums: bool = False) -> list[Value]:
        """Reads the scales, or the scaled sums, of the lane's tokens in one step of the accumulators."""
        tile, size = self.tile, 4 * self._per_lane
        slot = group * tile.stage_tokens + token_step * tile.matrix.tokens
        start = stage.plus(self._own, size).plus(tile.codes_bytes + sums * tile.scales_bytes + 4 * slot)
        return [word.bitcast(F32) for word in start.read(size)]

    def exponent(self, stage: Address, token_step: int, step: int) -> Value:
        """Reads the E8M0 scale that the lane gives to the MMA."""
        tile = self.tile
        slot = (step * tile.stage_tokens + token_step * tile.matrix.tokens) * tile.sharers
        return stage.plus(self._own, 4).plus(tile.codes_bytes + 4 * slot).read(4)[0]


class _InPlace(Staged):
    """The scales of long groups, from where the activations' format keeps them."""

    @property
    def _codes(self) -> CodeScales:
        assert self.work.scales is not None
        return self.work.scales

    def load(self, iteration: Value, index: int, first_token: int) -> list[Value]:
        scaling, words = self._codes.scaling, list[Value]()
        load, size = (load_exponents, LONG_GROUP) if scaling.by_mma else (load_scale, scaling.group)
        for group, token, _ in self._entries:
            # Slices within one group share the load.
            element = self.walk.element(iteration, group * size + index * self.tile.plan.tile_k // size * size)
            row = self._codes.token_row(self.work.existing(token + first_token))
            words += load(self.lane, scaling.activations, row, element)
        return words

    def write(self, loaded: Iterator[Value], stage: Address) -> None:
        for number in self._numbers:
            with self._writing(number, stage) as place:
                place.write([self._word(list(itertools.islice(loaded, len(self._codes.scaling.activations.sources))))])

    def _word(self, loaded: Sequence[Value]) -> Value:
        return scale_from(self.lane, self._codes.scaling.activations, loaded).bitcast(I32)


class _Exponents(_InPlace):
    """E8M0 scales as they are stored, in a word for each token and each LONG_GROUP."""

    def _entry(self, number: Value) -> _Entry:
        return _Entry(number // self.tile.stage_tokens, number % self.tile.stage_tokens, self.lane.constant(0))

    def _own_offset(self, first_token: Value, first_part: Value) -> Value:
        tile = self.tile
        token, part = (self.lane.lookup(by_lane, self.lane.id) for by_lane in tile.readers)
        element = tile.scaled_element(first_part + part)
        slot = element // LONG_GROUP * tile.stage_tokens + first_token + token
        return slot * 4 + element % LONG_GROUP // tile.matrix.k_per_lane

    def _word(self, loaded: Sequence[Value]) -> Value:
        return loaded[0]

    def exponent(self, stage: Address, token_step: int, step: int) -> Value:
        tile = self.tile
        word, within = divmod(step * tile.step * tile.sharers, LONG_GROUP)
        offset = 4 * (word * tile.stage_tokens + token_step * tile.matrix.tokens) + within // tile.matrix.k_per_lane
        return stage.plus(self._own).plus(tile.codes_bytes + offset).read(1)[0]
