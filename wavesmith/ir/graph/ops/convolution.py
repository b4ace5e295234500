"""The short depthwise convolution over tokens that Mamba and the gated delta net start with."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import Trait
from wavesmith.ir.graph.functions import Argument, function
from wavesmith.ir.graph.ops.constant import dtype_of
from wavesmith.ir.graph.ops.sequences import Stateful, state_of
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.types import Shape, TensorType, require_floats
from wavesmith.lazy import np

if TYPE_CHECKING:
    from wavesmith.ir.graph.stored import Stored

MOST_TAPS = 32


class CausalConvOp(Stateful):
    """Convolves each channel over the tokens. `state` holds the rows before x, and is left with the last rows."""

    operands = ("x", "weight", "state")
    optional_operands = ("ends", "slots")
    traits = Trait.READS_MEMORY | Trait.WALKS_TOKENS
    token_axis = 1

    @property
    def taps(self) -> int:
        return int(self.types["weight"].shape[1])

    def infer(self, x: TensorType, weight: TensorType, state: TensorType, **ids: TensorType) -> TensorType:
        require_floats([x, weight, state])
        ranks = [len(each.shape) for each in (x, weight, state)]
        if ranks != [3, 2, 3] or len({x.shape[2], weight.shape[0], state.shape[2]}) > 1:
            message = "causal_conv takes x [B, S, C], weight [C, W] and state [B, W - 1, C]"
            raise RuleError(f"{message}, not {x}, {weight} and {state}")
        taps, kept = weight.shape[1], state.shape[1]
        if isinstance(taps, int) and not 2 <= taps <= MOST_TAPS:
            raise RuleError(f"causal_conv takes from 2 to {MOST_TAPS} taps, not {taps}")
        if taps == kept or (isinstance(taps, int) and isinstance(kept, int) and kept != taps - 1):
            raise RuleError(f"the state holds one row fewer than the {taps} taps, so it cannot be {state}")
        self.check_sequences()
        return TensorType("f32", x.shape)

    def reference(self, x: Array, weight: Array, state: Array, **ids: Array) -> Array:
        result = np.zeros(x.shape)
        for place, _, rows in self._windows(x, state, **ids):
            count = len(rows) - self.taps + 1
            result[place] = sum(rows[tap : tap + count] * weight[:, tap] for tap in range(self.taps))
        return result

    def updated(self, x: Stored, weight: Stored, state: Stored, **ids: Stored) -> Array:
        new = np.array(state.values())
        for _, slot, rows in self._windows(x.values(), state.values(), **{name: ids[name].values() for name in ids}):
            if slot is not None:
                new[slot] = rows[1 - self.taps :]
        return new.astype(np.float32).astype(dtype_of(state.type.element))

    def specialised(self) -> Shape:
        return self.types["state"].shape[1:2]

    def _windows(self, x: Array, state: Array, **ids: Array) -> Iterator[tuple[tuple[int, slice], int | None, Array]]:
        """Yields each sequence's place in x, its slot, and its rows with those of the state before them."""
        for batch, tokens, slot, before in self.sequences(x, state, **ids):
            yield (batch, tokens), slot, np.concatenate([before, x[batch, tokens]])


@function
def causal_conv(
    builder: Builder,
    x: Argument,
    weight: Argument,
    state: Argument,
    *,
    ends: Argument | None = None,
    slots: Argument | None = None,
) -> Value:
    ids = (each.value() if each else None for each in (ends, slots))
    return builder.op(CausalConvOp, x.value(), weight.value(), state_of(state), *ids)
