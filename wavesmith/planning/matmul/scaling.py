"""How a matmul that reads its activations' codes in place applies the scales of both sides."""

from __future__ import annotations

import math
from dataclasses import dataclass

from wavesmith.formats.unpack.chunks import Chunking
from wavesmith.formats.unpack.dense_codes import Conversion, conversions
from wavesmith.formats.unpack.operands import INTEGERS
from wavesmith.formats.unpack.program import Program
from wavesmith.formats.unpack.scales import Scales, scales_of
from wavesmith.formats.unpack.search import matrices_for
from wavesmith.formats.unpack.symbolic import IrregularError
from wavesmith.ir.graph.sharing import choice_sum
from wavesmith.planning.matmul.view import Matmul
from wavesmith.targets.instruction import Matrix
from wavesmith.targets.target import Target

LONG_GROUP = 128
"""The elements of the shortest scale group that counts as long."""
# The products of more int8 than this could overflow an i32.
_LONGEST_INTEGER_SUM = 2**17 - 1


@dataclass(frozen=True)
class Scaling:
    """A scale that changes along k multiplies the sums of its long group, and any other the results."""

    activations: Scales
    weights: Scales
    conversion: Conversion
    unit: float
    """What the product of two operands of 1 stands for, besides their scales."""
    by_mma: bool = False
    """Whether both sides store their scales as E8M0, a word of them for each LONG_GROUP, which the MMA applies."""

    @staticmethod
    def of(matmul: Matmul, program: Program) -> Scaling:
        """Raises IrregularError unless the activations' codes can meet this program's operands in place."""
        format, operand = matmul.x.format, program.operands.type
        if not format or not (conversion := conversions(format, matmul.target.selector_bits).get(operand)):
            raise IrregularError(f"the activations are not rows of codes that {operand} holds")
        if choice_sum(matmul.launch.nodes):
            raise IrregularError("this launch sums over a token's experts")
        if matmul.is_batched and matmul.x.shape[:-1] != matmul.node.type.shape[:-1]:
            raise IrregularError("the activations are broadcast")
        x, w = scales_of(format), scales_of(matmul.format)
        groups = {each.k_per_lane for each in matrices_for(matmul.target, operand, None) if each.scaled}
        has_exponents = {x.group} == {w.group} == groups and conversion.program.stores_exponents
        if (
            has_exponents
            and program.stores_exponents
            and x.lie_along_k
            and w.lie_along_k
            and matmul.k % LONG_GROUP == 0
        ):
            return Scaling(x, w, conversion, 1.0, by_mma=True)
        x, w = x.in_rows_of(matmul.k), w.in_rows_of(matmul.k)
        if x.group % LONG_GROUP or w.group % LONG_GROUP:
            raise IrregularError(f"a scale changes within {LONG_GROUP} elements")
        scaling = Scaling(x, w, conversion, program.operands.unit * conversion.program.operands.unit)
        if operand in INTEGERS and (scaling.group or matmul.k) > _LONGEST_INTEGER_SUM:
            raise IrregularError("the sums of so many integers could overflow")
        return scaling

    @property
    def group(self) -> int:
        """The power of two of elements after which the sums are rescaled, or 0 if they never are."""
        common = 0 if self.by_mma else math.gcd(self.activations.group, self.weights.group)
        return common & -common

    def matrices(self, target: Target, chunking: Chunking) -> list[Matrix]:
        """Lists the MMAs that suit. One that applies the scales needs each element in the lane that it expects."""
        found = matrices_for(target, self.conversion.program.operands.type, None)
        if not self.by_mma:
            return [each for each in found if not each.scaled]
        return [each for each in found if each.scaled and each.k_together == chunking.size]

    def is_shared_by(self, rows: int) -> bool:
        """Whether the sums of `rows` aligned rows of weights share one factor for each token and group."""
        return self.by_mma or not self.weights.group or self.weights.rows % rows == 0
