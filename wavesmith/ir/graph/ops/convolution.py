"""The short depthwise convolution over tokens that Mamba and the gated delta net start with."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from wavesmith.ir.graph.building import PARAMETER, Builder, Value
from wavesmith.ir.graph.definition import Op, Trait
from wavesmith.ir.graph.functions import Argument, function
from wavesmith.ir.graph.ops.constant import dtype_of
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.types import Shape, TensorType, require_floats
from wavesmith.lazy import np
from wavesmith.runtime.expression import Expression

if TYPE_CHECKING:
    from wavesmith.ir.graph.stored import Stored

MOST_TAPS = 32


class CausalConvOp(Op):
    """Convolves each channel over the tokens. `state` holds the rows before x, and is left with the last rows.

    With `ends`, sequences are packed along x's second axis. With `slots`, each names its row of the state.
    """

    operands = ("x", "weight", "state")
    optional_operands = ("ends", "slots")
    traits = Trait.READS_MEMORY | Trait.WALKS_TOKENS
    updates = "state"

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
        self._check_sequences(x, state, ids)
        return TensorType("f32", x.shape)

    def _check_sequences(self, x: TensorType, state: TensorType, ids: dict[str, TensorType]) -> None:
        for name, type in ids.items():
            if not type.holds_ids or len(type.shape) != 1:
                raise RuleError(f"{name} must be i32[B], not {type}")
        if "ends" in ids and x.shape[0] != 1:
            raise RuleError(f"packed sequences lie along the second dimension of x, so its first is 1, not {x}")
        counted = {**({} if "ends" in ids else {"x": x}), **({} if "slots" in ids else {"state": state}), **ids}
        if len({type.shape[0] for type in counted.values()}) > 1:
            listed = ", ".join(f"{name} has {type.shape[0]}" for name, type in counted.items())
            raise RuleError(f"the operands of causal_conv differ in their number of sequences: {listed}")

    def reference(self, x: Array, weight: Array, state: Array, **ids: Array) -> Array:
        result = np.zeros(x.shape)
        for place, _, rows in _sequences(x, state, **ids):
            count = len(rows) - self.taps + 1
            result[place] = sum(rows[tap : tap + count] * weight[:, tap] for tap in range(self.taps))
        return result

    def updated(self, x: Stored, weight: Stored, state: Stored, **ids: Stored) -> Array:
        new = np.array(state.values())
        for _, slot, rows in _sequences(x.values(), state.values(), **{name: ids[name].values() for name in ids}):
            if slot is not None:
                new[slot] = rows[1 - self.taps :]
        return new.astype(np.float32).astype(dtype_of(state.type.element))

    def specialised(self) -> Shape:
        return self.types["state"].shape[1:2]

    def id_limits(self) -> Iterator[tuple[str, str, Expression]]:
        if "ends" in self.types:
            yield "ends", "end", self.types["x"].shape[1]
        if "slots" in self.types:
            yield "slots", "slot", self.types["state"].shape[0]


def _sequences(
    x: Array, state: Array, ends: Array | None = None, slots: Array | None = None
) -> Iterator[tuple[tuple[int, slice], int | None, Array]]:
    """Yields each sequence's place in x, its slot if that exists, and its rows with those of the state before them."""
    bounds = None if ends is None else np.clip([0, *ends], 0, x.shape[1])
    for number in range(len(x if ends is None else ends)):
        place = (number, slice(None)) if bounds is None else (0, slice(bounds[number], bounds[number + 1]))
        slot = number if slots is None else int(slots[number])
        exists = 0 <= slot < len(state)
        before = state[slot] if exists else np.zeros(state.shape[1:])
        yield place, slot if exists else None, np.concatenate([before, x[place]])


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
    operands = [each.value() if each else None for each in (x, weight, state, ends, slots)]
    if (kept := operands[2]) and kept.source.kind != PARAMETER:
        raise state.span.error("the state is changed in place, so it must be a parameter, or a view of one")
    return builder.op(CausalConvOp, *operands)
