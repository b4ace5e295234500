"""Lowers the operations of an unpack program on words."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from wavesmith.formats.unpack.convert import WIDENINGS
from wavesmith.formats.unpack.words import Apply, Constant, Entries, Word, in_row, reachable
from wavesmith.ir.lane.ops import Lane
from wavesmith.ir.lane.value import F16, F32, I32, Value
from wavesmith.lowering.to_lane.unpack.codebook import Codebook

_ARITH = {"and": "andi", "or": "ori", "xor": "xori", "add": "addi", "mul": "muli", "shl": "shli", "shr": "shrui"}


@dataclass(frozen=True)
class RowPhase:
    """A row's index modulo its format's period."""

    value: Value
    period: int

    def lookup(self, lane: Lane, values: Sequence[int], chunk: Value) -> Value:
        """Picks this row's value from a table by chunk. Most tables depend on the row or the chunk, but not both."""
        rows = [in_row(tuple(values), row, self.period) for row in range(self.period)]
        if self.value.constant is not None or len(set(rows)) == 1:
            return lane.lookup(rows[self.value.constant or 0], chunk)
        if all(len(own) == 1 for own in rows):
            return lane.lookup([own[0] for own in rows], self.value)
        return lane.lookup(values, self.value * (len(values) // self.period) + chunk)


class Words:
    """The words of a program for one chunk, each computed when it is first asked for."""

    def __init__(
        self,
        lane: Lane,
        phase: Value,
        fetched: Mapping[Word, Value],
        row: RowPhase | None = None,
        codebook: Codebook | None = None,
    ) -> None:
        self.lane, self.phase, self._values, self._codebook = lane, phase, dict(fetched), codebook
        self.row = row or RowPhase(lane.constant(0), 1)

    def __getitem__(self, word: Word) -> Value:
        for part in () if word in self._values else reachable([word]):
            if isinstance(part, Constant):
                self._values[part] = self.row.lookup(self.lane, part.values, self.phase)
            elif isinstance(part, Apply) and part not in self._values:
                if isinstance(table := part.operands[0], Entries):
                    self._read_entry(table, part.operands[1])
                    continue
                operands = [self._values[operand] for operand in part.operands]
                self._values[part] = self._masked_and_flipped(part) or self._apply(part.op, operands)
        return self._values[word]

    def _read_entry(self, table: Entries, address: Word) -> None:
        assert self._codebook is not None
        words = self._codebook.entry(table, self._values[address])
        self._values.update(zip(table.read(address), (word.named("entry") for word in words), strict=True))

    def _masked_and_flipped(self, word: Apply) -> Value | None:
        """Fuses an AND and an XOR by constants, since the assembler may not find the one instruction for both."""
        match word:
            case Apply("xor", (Apply("and", (source, Constant() as mask)), Constant() as flip)):
                if self.lane.target.has("mask_and_flip"):
                    return self.lane.pure("lane.mask_and_flip", I32, *(self[each] for each in (source, mask, flip)))
        return None

    def _apply(self, op: str, operands: list[Value]) -> Value:
        match op, operands:
            case "rotate", [word, amount]:
                return self.lane.rotate_right(word, amount)
            case "choose", [condition, then, otherwise]:
                return condition.compare("!=", 0).select(then, otherwise)
            case "permute", [low, high, selectors]:
                return self.lane.permute(low, high, selectors)
            case _, [word, pair] if op in WIDENINGS:
                form, one = f"{op.removeprefix('widen_')}_{pair.constant}", self.lane.constant(1, F32)
                return self.lane.pure("lane.widen", F16.times(2), word, one, form=form).bitcast(I32)
            case "sub", [left, right]:
                return left - right
            case "count_ones", [word]:
                return word.math("ctpop")
            case "average", _:
                return self.lane.pure("lane.average_bytes", I32, *operands)
            case "sub_f16", [left, right]:
                return (left.bitcast(F16.times(2)) - right.bitcast(F16.times(2))).bitcast(I32)
        return operands[0].apply(_ARITH[op], operands[1])
