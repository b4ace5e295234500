"""The recurrent form for long sequences: several tokens in each iteration, whose operands pass through LDS as f32.

Each lane adds the same terms in the same order as for a single token, so the bits are the same.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from wavesmith.ir.lane.value import F32, I32, Value
from wavesmith.ir.tile.program import TileOp
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.emitter import Iteration, Registers, Stage
from wavesmith.lowering.to_lane.memory import WIDEST, Address
from wavesmith.lowering.to_lane.recurrence.operands import Head, shares
from wavesmith.lowering.to_lane.recurrence.recurrent import Recurrent
from wavesmith.lowering.to_lane.sequences import Sequences
from wavesmith.planning.plans import RecurrencePlan
from wavesmith.planning.recurrence.view import OPERANDS


class _Part:
    """One operand's rows in a stage. A row is `length` elements from `first`, of which a lane reads `count`.

    The same piece of all the lanes lies side by side, so that a wave's reads fall in different banks.
    """

    def __init__(self, head: Head, name: str, tokens: int, offset: int, first: Value, length: int, count: int) -> None:
        self._head, self._name, self._offset, self._first, self._length = head, name, offset, first, length
        self._piece = math.gcd(count, WIDEST // 4)
        self._runs, self._pieces = length // count, count // self._piece
        self._cells = shares(head, tokens, length // self._piece)

    def load(self, start: Value) -> list[Value]:
        head = self._head
        return [
            word
            for row, number, _ in self._cells
            for word in head.fetch(
                OPERANDS[self._name], (start + row).at_most(head.span.end - 1), self._column(number), self._piece
            )
        ]

    def _column(self, number: Value) -> Value:
        return self._first + number * self._piece

    def write(self, words: Sequence[Value], start: Value, stage: Address) -> None:
        """Past the end of the sequence, a token is zeros, which leave the state as it is."""
        head, size, each = self._head, 4 * self._piece, len(words) // len(self._cells)
        for at, (row, number, exists) in enumerate(self._cells):
            values = head.floats(OPERANDS[self._name], words[at * each : (at + 1) * each], self._piece)
            if self._name in ("queries", "keys"):
                values = head.within_rows(values, self._column(number))
            values = [(start + row < head.span.end).select(value, 0) for value in values]
            if self._name == "decays":
                values = [numbers.exp(head.lane, value) for value in values]
            place = number % self._pieces * self._runs + number // self._pieces
            place = number if head.recurrence.is_transposed else place
            with head.lane.when(exists):
                to = stage.plus(self._offset).at(row, 4 * self._length).at(place, size)
                to.write([value.bitcast(I32) for value in values])

    def read(self, stage: Address, row: int, run: Value) -> list[Value]:
        size, start = 4 * self._piece, stage.plus(self._offset + 4 * self._length * row)
        own = start.at(run, size) if self._runs > 1 else start
        pieces = (own.plus(piece * self._runs * size).read(size) for piece in range(self._pieces))
        return [word.bitcast(F32) for piece in pieces for word in piece]


class Staged(Recurrent):
    """The lanes that share a column are neighbours here, where DPP reaches. The workgroup starts at column `first`."""

    def __init__(self, head: Head, sequences: Sequences, first: Value, plan: RecurrencePlan) -> None:
        super().__init__(head, sequences, first, plan)
        self._tokens, self._parts, offset = plan.staged_tokens, dict[str, _Part](), 0
        for name, length in head.recurrence.staged_lengths(plan).items():
            start, count = (first, plan.width) if name == "values" else (first.like(0), min(length, self._count))
            self._parts[name] = _Part(head, name, self._tokens, offset, start, length, count)
            offset += 4 * self._tokens * length
        self._counts, self._ahead = list[int](), int(head.recurrence.holds_two_tokens(plan))

    @property
    def iterations(self) -> Value:
        return (super().iterations + (self._tokens - 1)) // self._tokens

    def load(self, op: TileOp, source: str, index: Iteration | None = None) -> Registers:
        """What is loaded ends with its first token."""
        if index is None:
            return super().load(op, source)
        start = self._head.span.start + (index.number + op.number("ahead")).at_most(self.iterations - 1) * self._tokens
        loaded = [part.load(start) for part in self._parts.values()]
        self._counts = list(map(len, loaded))
        return Registers(source, [*(word for words in loaded for word in words), start])

    def write(self, op: TileOp, loaded: Registers, to: Stage) -> None:
        *words, start = loaded.values
        for part, count in zip(self._parts.values(), self._counts, strict=True):
            part.write(words[:count], start, to.address)
            words = words[count:]

    def scan(self, op: TileOp, state: Registers, tokens: Stage) -> tuple[Registers, Registers]:
        """The results of several tokens are summed together, and each lane of a column is left with one token's."""
        runs = {name: self._own if name == "values" else self._share for name in self._parts}

        def read(row: int) -> dict[str, list[Value]]:
            return {name: part.read(tokens.address, row, runs[name]) for name, part in self._parts.items()}

        coming, pending = list(map(read, range(self._ahead))), list[Sequence[Value]]()
        for row in range(self._tokens):
            self._lane.sched_barrier()
            coming += map(read, range(self._tokens)[row + self._ahead :][:1])
            self._lane.sched_barrier()
            state, sums = self._step(op, state, coming.pop(0))
            for distance in (each for each in self._distances if (row + 1) % (2 * each) == 0):
                sums = [self._merged(*pair, distance) for pair in zip(pending.pop(), sums, strict=True)]
            # LLVM would otherwise read the whole stage first.
            pending.append([self._lane.computed_here(each) for each in sums])
        rest = [each for each in self._distances if each >= self._tokens]
        return state, Registers("results", [self._lane.combine(v, rest, Value.__add__) for own in pending for v in own])

    def _merged(self, earlier: Value, later: Value, distance: int) -> Value:
        """Adds the sums of two lanes. One keeps those of the earlier tokens, and the other those of the later."""
        is_later = (self._share & distance).compare("!=", 0)
        return is_later.select(later, earlier) + self._lane.across(is_later.select(earlier, later), distance)

    def _step(self, op: TileOp, state: Registers, token: dict[str, list[Value]]) -> tuple[Registers, Sequence[Value]]:
        own = {name: Registers("floats", values) for name, values in token.items()}
        if decays := token.get("decays"):
            state = self._decayed(state, decays * (self._count // len(decays)))
        if "betas" in own:
            recalled = self.reduce(op, self.recall(op, state, own["keys"]))
            own["values"] = self.delta(op, own["values"], recalled, own["betas"])
        state = self.outer(op, own["keys"], own["values"], state)
        return state, self.recall(op, state, own["queries"]).values

    def emit(self, op: TileOp, results: Registers, index: Iteration) -> None:
        head = self._head
        for number, first in enumerate(range(0, self._tokens, self._sharers)):
            row = self._share + first
            token = (head.span.start + index.number * self._tokens + row).named("token")
            with self._lane.when((row < self._tokens) & (token < head.span.end) & head.has_column(self._column)):
                head.emit(token, self._column, results.values[number * self._width : (number + 1) * self._width])
