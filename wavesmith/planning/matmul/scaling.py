"""How a matmul of 8-bit codes by codes applies their scales, where those reach over many MMAs."""

from __future__ import annotations

import math
from dataclasses import dataclass

from wavesmith.formats.unpack.byte_codes import conversions
from wavesmith.formats.unpack.operands import INTEGERS
from wavesmith.formats.unpack.program import Program
from wavesmith.formats.unpack.scales import Scales, scales_of
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.formats.unpack.words import operations
from wavesmith.ir.graph.sharing import choice_sum
from wavesmith.planning.matmul.view import Matmul

LONG_GROUP = 128
"""The elements of the shortest scale group that counts as long."""
# The products of more int8 than this could overflow an i32.
_LONGEST_INTEGER_SUM = 2**17 - 1


@dataclass(frozen=True)
class Scaling:
    """A scale that changes along k multiplies the sums of its group, and any other the results."""

    activations: Scales
    weights: Scales
    conversion: Program
    """Makes operands of a word of the activations' codes."""

    @staticmethod
    def of(matmul: Matmul, operand: str) -> Scaling:
        """Raises IrregularError if the matmul cannot multiply its activations' codes in place, as this type."""
        format = matmul.x.format
        if not format or not (conversion := conversions(format, matmul.target.selector_bits).get(operand)):
            raise IrregularError(f"the activations are not rows of codes that {operand} holds")
        if choice_sum(matmul.launch.nodes):
            raise IrregularError("this launch sums over a token's experts")
        if matmul.is_batched and matmul.x.shape[:-1] != matmul.node.type.shape[:-1]:
            raise IrregularError("the activations are broadcast")
        sides = [scales_of(each).in_rows_of(matmul.k) for each in (format, matmul.format)]
        if any(side.group % LONG_GROUP for side in sides):
            raise IrregularError(f"a scale changes within {LONG_GROUP} elements")
        scaling = Scaling(sides[0], sides[1], conversion)
        if operand in INTEGERS and (scaling.group or matmul.k) > _LONGEST_INTEGER_SUM:
            raise IrregularError("the sums of so many integers could overflow")
        return scaling

    @property
    def group(self) -> int:
        """The power of two of elements over which neither scale changes, or 0 if neither does in a whole row."""
        common = math.gcd(self.activations.group, self.weights.group)
        return common & -common

    @property
    def converting(self) -> int:
        """The vector operations for a word of the activations."""
        return operations(self.conversion.operands.words)

    def is_shared_by(self, rows: int) -> bool:
        """Whether the sums of so many aligned rows of weights take one factor for each token and group."""
        return not self.weights.group or self.weights.rows % rows == 0
