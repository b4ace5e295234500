"""The Walsh-Hadamard transform, with which QuaRot and its kin spread outliers before quantizing."""

from __future__ import annotations

from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import Application, Op, Trait
from wavesmith.ir.graph.functions import Argument, function
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.sizes import Size
from wavesmith.ir.graph.types import Shape, TensorType, float_rows
from wavesmith.lazy import np
from wavesmith.waves import LEAST_WAVE_SIZE

LARGEST = 32768
# The longest block that one wave holds in registers, with 32 elements in each lane.
_MOST_IN_A_WAVE = 32 * LEAST_WAVE_SIZE


class HadamardOp(Op):
    """Multiplies each `size` consecutive elements of a row by Sylvester's matrix, over the root of `size`."""

    traits = Trait.ACROSS_LANES

    size: Size

    @classmethod
    def traits_of(cls, node: Application) -> Trait:
        """Where a wave cannot hold a block, it reads the parts that others have from memory."""
        is_long = isinstance(size := node.attributes["size"], int) and size > _MOST_IN_A_WAVE
        return cls.traits | Trait.READS_MEMORY if is_long else cls.traits

    def infer(self, x: TensorType) -> TensorType:
        length, size = float_rows("hadamard", x).shape[-1], self.size
        if isinstance(size, int) and (size & (size - 1) or not 1 <= size <= LARGEST):
            raise RuleError(
                f"size must be a power of two up to {LARGEST:,}, not {size}", "left out, it is a row's length"
            )
        if isinstance(size, int) and isinstance(length, int) and length % size:
            raise RuleError(f"the rows of {x} are not a whole number of blocks of {size}")
        return TensorType("f32", x.shape)

    def reference(self, x: Array) -> Array:
        result, size = x, int(self.size)
        for half in (1 << step for step in range(size.bit_length() - 1)):
            low, high = np.moveaxis(result.reshape(-1, 2, half), 1, 0)
            result = np.stack([low + high, low - high], axis=1)
        return np.asarray(result.reshape(x.shape) / np.sqrt(size))

    def specialised(self) -> Shape:
        return (self.size,)

    def lane_group(self) -> int:
        return min(int(self.size), _MOST_IN_A_WAVE)

    def lane_multiple(self, length: int) -> int:
        return max(1, self.lane_group() // LEAST_WAVE_SIZE)


@function
def hadamard(builder: Builder, x: Argument, size: Argument | None = None) -> Value:
    value = x.value()
    return builder.op(HadamardOp, value, size=size.size() if size else (1, *value.type.shape)[-1])
