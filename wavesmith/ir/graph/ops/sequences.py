"""What the ops with a state for each sequence share: packed sequences, and states in slots."""

from __future__ import annotations

from collections.abc import Iterator
from typing import ClassVar

from wavesmith.ir.graph.building import PARAMETER, Value
from wavesmith.ir.graph.definition import Op
from wavesmith.ir.graph.functions import Argument
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.lazy import np
from wavesmith.runtime.expression import Expression


class Stateful(Op):
    """With `ends`, sequences are packed along the tokens. With `slots`, each names its row of `state`."""

    updates = "state"
    token_axis: ClassVar[int]
    """The axis of the first operand that counts the tokens."""

    def check_sequences(self) -> None:
        first, types = self.operands[0], self.types
        ids = [name for name in ("ends", "slots") if name in types]
        for name in ids:
            if not types[name].holds_ids or len(types[name].shape) != 1:
                raise RuleError(f"{name} must be i32[B], not {types[name]}")
        if "ends" in ids and types[first].shape[0] != 1:
            raise RuleError(f"packed sequences lie along the tokens of {first}, so its first is 1, not {types[first]}")
        counted = [*[first] * ("ends" not in ids), *["state"] * ("slots" not in ids), *ids]
        if len({types[name].shape[0] for name in counted}) > 1:
            listed = ", ".join(f"{name} has {types[name].shape[0]}" for name in counted)
            raise RuleError(f"the operands of {self.kind} differ in their number of sequences: {listed}")

    def id_limits(self) -> Iterator[tuple[str, str, Expression]]:
        if "ends" in self.types:
            yield "ends", "end", self.types[self.operands[0]].shape[self.token_axis]
        if "slots" in self.types:
            yield "slots", "slot", self.types["state"].shape[0]

    def sequences(
        self, first: Array, state: Array, ends: Array | None = None, slots: Array | None = None
    ) -> Iterator[tuple[int, slice, int | None, Array]]:
        """Yields each sequence's place in the batch, its tokens, its slot if that exists, and the state before it."""
        bounds = None if ends is None else np.clip([0, *ends], 0, first.shape[self.token_axis])
        for number in range(len(first if ends is None else ends)):
            batch, tokens = (number, slice(None)) if bounds is None else (0, slice(*bounds[number : number + 2]))
            slot = number if slots is None else int(slots[number])
            exists = 0 <= slot < len(state)
            yield batch, tokens, slot if exists else None, state[slot] if exists else np.zeros(state.shape[1:])


def state_of(argument: Argument) -> Value:
    if (state := argument.value()).source.kind != PARAMETER:
        raise argument.span.error("the state is changed in place, so it must be a parameter, or a view of one")
    return state
