"""The linear recurrence of Mamba-2, gated linear attention and the gated delta rule."""

from __future__ import annotations

from collections.abc import Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING

from wavesmith.ir.graph.building import Builder, Value
from wavesmith.ir.graph.definition import Trait
from wavesmith.ir.graph.functions import Argument, function
from wavesmith.ir.graph.ops.sequences import Stateful, state_of
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.schedule import fields_of
from wavesmith.ir.graph.types import Shape, TensorType, require_floats, shape_text
from wavesmith.lazy import np

if TYPE_CHECKING:
    from wavesmith.ir.graph.stored import Stored

MOST_KEY_SIZE = 256
LEAST_CHUNKED = 33
"""The fewest tokens for which a call uses the chunked form."""


class LinearAttentionOp(Stateful):
    """For each token: `state *= exp(log_decay)`, `state += k uᵀ`, and the result is `stateᵀ q`.

    `u` is `v`, or with `beta` it is `beta * (v - stateᵀ k)`.
    """

    operands = ("q", "k", "v", "state")
    optional_operands = ("log_decay", "beta", "ends", "slots")
    traits = Trait.READS_MEMORY | Trait.WALKS_TOKENS | Trait.RECURRENCE
    run_time_rows = ("log_decay", "beta")
    token_axis = 2
    schedule = MappingProxyType({"batch_invariant": fields_of("attention")["batch_invariant"]})

    def infer(self, q: TensorType, k: TensorType, v: TensorType, state: TensorType, **given: TensorType) -> TensorType:
        gates = {name: given[name] for name in self.run_time_rows if name in given}
        require_floats([q, k, v, state, *gates.values()])
        if len(q.shape) != 4 or len(v.shape) != 4 or k.shape != q.shape or q.shape[::2] != v.shape[::2]:
            raise RuleError(f"linear_attention takes q and k [B, G, S, DK] and v [B, H, S, DV], not {q}, {k} and {v}")
        (_, groups, _, key_size), (_, heads, _, value_size) = q.shape, v.shape
        if state.element != "f32" or state.shape[1:] != (heads, key_size, value_size):
            raise RuleError(f"the state must be f32[B, {heads}, {key_size}, {value_size}], not {state}")
        if isinstance(heads, int) and isinstance(groups, int) and heads % groups:
            raise RuleError(f"the {heads} heads of v must be a multiple of the {groups} of q and k")
        if isinstance(key_size, int) and key_size > MOST_KEY_SIZE:
            raise RuleError(f"linear_attention takes keys of up to {MOST_KEY_SIZE} elements, not {key_size}")
        for name, type in gates.items():
            shapes = [v.shape[:3], *[(*v.shape[:3], key_size)] * (name == "log_decay")]
            if type.shape not in shapes:
                raise RuleError(f"{name} must be {' or '.join(map(shape_text, shapes))}, not {type}")
        self.check_sequences()
        return TensorType("f32", v.shape)

    def reference(self, **operands: Array) -> Array:
        return self._run(**operands)[0]

    def updated(self, **operands: Stored) -> Array:
        return self._run(**{name: each.values() for name, each in operands.items()})[1].astype(np.float32)

    def _run(
        self,
        q: Array,
        k: Array,
        v: Array,
        state: Array,
        log_decay: Array | None = None,
        beta: Array | None = None,
        **ids: Array,
    ) -> tuple[Array, Array]:
        """Returns the result and the new state."""
        q, k = (np.repeat(each, v.shape[1] // each.shape[1], axis=1) for each in (q, k))
        decay = np.ones(v.shape[:3]) if log_decay is None else np.exp(log_decay)
        result, after = np.zeros(v.shape), np.array(state)
        for batch, tokens, slot, own in self.sequences(q, state, **ids):
            for token in range(v.shape[2])[tokens]:
                at = (batch, slice(None), token)
                own = own * decay[at].reshape(len(own), -1, 1)
                new = v[at] if beta is None else beta[at][:, None] * (v[at] - np.einsum("hk,hkv->hv", k[at], own))
                own = own + k[at][:, :, None] * new[:, None, :]
                result[at] = np.einsum("hk,hkv->hv", q[at], own)
            if slot is not None:
                after[slot] = own
        return result, after

    def variant_breaks(self, usual: Sequence[int]) -> list[tuple[Shape, Sequence[int]]]:
        return [(self.result.shape[2:3], [2, LEAST_CHUNKED])] if usual else []

    def specialised(self) -> Shape:
        return self.types["q"].shape[1], self.types["v"].shape[1]


@function
def linear_attention(
    builder: Builder,
    q: Argument,
    k: Argument,
    v: Argument,
    state: Argument,
    *,
    log_decay: Argument | None = None,
    beta: Argument | None = None,
    ends: Argument | None = None,
    slots: Argument | None = None,
) -> Value:
    options = (each.value() if each else None for each in (log_decay, beta, ends, slots))
    return builder.op(LinearAttentionOp, q.value(), k.value(), v.value(), state_of(state), *options)
