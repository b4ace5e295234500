"""Scales codes two at a time in bf16, with one subtraction and one FMA.

The subtraction is exact. Where there is an offset, it also centres the codes on zero, so that rounding the scale and
the offset to bf16 costs about as much as rounding the weight does.
"""

from __future__ import annotations

from dataclasses import dataclass

from wavesmith.formats.expr import Expr, Field
from wavesmith.formats.unpack.levels import Integers
from wavesmith.formats.unpack.program import Input
from wavesmith.ir.lane.value import BF16, F32, I32, Value
from wavesmith.lowering.to_lane import numbers
from wavesmith.lowering.to_lane.unpack.expressions import Expressions
from wavesmith.lowering.to_lane.unpack.weights import PackedChunk

_PAIR, _QUAD = BF16.times(2), 4


@dataclass(frozen=True)
class PairedChunk(PackedChunk):
    """The four lanes of a quad hold parts of the same row, and `words.phase` says which this is."""

    def values(self, first: int, count: int, type: str) -> list[Value]:
        program, lane = self.program, self.lane
        levels = [word.bitcast(_PAIR) for word in self.operands(first, count, type)]
        if added := program.operands.bias - self._centre:
            levels = [each + added for each in levels]
        if program.scale or program.offset:
            factors = self._factors(first // program.chunking.lane_group_size).bitcast(_PAIR).entries()
            scale, offset = (lane.vector([each] * 2) for each in factors)
            levels = [each.fma(scale, offset) if program.offset else each * scale for each in levels]
        return [each.bitcast(I32).named("weights") for each in levels]

    @property
    def _centre(self) -> int:
        structure, levels = self.program.structure, self.program.structure.levels
        if not (isinstance(levels, Integers) and self.program.offset):
            return 0
        return (1 << len(structure.codes[0]) + levels.shift - 1) - levels.zero

    def _factors(self, group: int) -> Value:
        """Returns a scale group's scale and offset in one word. A quad works out four groups' at once, if it can."""
        inputs, first = self.program.inputs, group - group % _QUAD
        four = inputs[first : first + _QUAD]
        # The lanes of a quad hold different scale groups where each takes whole vectors.
        is_shared = len(four) == _QUAD and self.program.chunking.lanes_per_group == _QUAD
        if is_shared and self.lane.target.has("exchange_quad_0") and self._can_share(four):
            return self.lane.exchange(self._computed(four), f"quad_{group % _QUAD}")
        return self._computed(inputs[group : group + 1])

    def _can_share(self, groups: tuple[tuple[Input, ...], ...]) -> bool:
        """Whether the groups' inputs differ, and only in being other bytes of one word."""
        columns = zip(self.program.structure.inputs, zip(*groups, strict=True), strict=True)
        differing = [(field, column) for field, column in columns if len(set(column)) > 1]
        return bool(differing) and all(
            field.size == 1 and len({each.word for each in column}) == 1 for field, column in differing
        )

    def _computed(self, groups: tuple[tuple[Input, ...], ...]) -> Value:
        """Each lane takes the group of its place in the quad."""
        lane, program = self.lane, self.program

        def read(field: Field, _: Value) -> Value:
            column = [group[program.structure.inputs.index(field)] for group in groups]
            word = self.words[column[0].word]
            if field.size > 1:
                return word.bits(column[0].position, 8 * field.size)
            choices = [lane.selectors([each.position // 8, 4, 4, 4]) for each in column]
            return lane.permute(word, lane.constant(0), lane.lookup(choices, self.words.phase))

        def evaluated(expr: Expr | None, otherwise: float) -> Value:
            return Expressions(lane, read).evaluate(expr) if expr else lane.constant(otherwise, F32)

        scale, offset = evaluated(program.scale, 1), evaluated(program.offset, 0)
        offset = scale.fma(scale.like(self._centre), offset) if self._centre else offset
        return numbers.narrow(lane, [scale, offset], "bf16")[0].named("factors")
