"""Writes into a KV cache, plain or paged."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from wavesmith.ir.graph.building import PARAMETER, Builder, Value
from wavesmith.ir.graph.definition import Op, Trait
from wavesmith.ir.graph.functions import Argument, function
from wavesmith.ir.graph.ops.conversions import converted
from wavesmith.ir.graph.ops.views import ids_for_rows
from wavesmith.ir.graph.rules import Array, RuleError
from wavesmith.ir.graph.types import Shape, TensorType, require_row_ids, split_shape
from wavesmith.lazy import np
from wavesmith.runtime import expression
from wavesmith.runtime.expression import Expression

if TYPE_CHECKING:
    from wavesmith.ir.graph.stored import Stored


class StoreOp(Op):
    """Writes the rows of v into a cache, and yields v. Ops before it read the old rows, and ops after it the new."""

    operands = ("cache", "slots", "v")
    traits = Trait.ONCE_A_LAUNCH | Trait.EXACT
    updates = "cache"
    from_memory = ("slots",)

    paged: bool = False
    axis: int | None = None
    """The axis that slots index, if it is not the one before the last."""

    @property
    def indexed(self) -> int:
        return -2 if self.axis is None else self.axis

    def infer(self, cache: TensorType, slots: TensorType, v: TensorType) -> TensorType:
        rank = len(cache.shape)
        if self.axis is not None and (self.paged or not 0 <= self.axis < rank - 1):
            raise RuleError("axis must be one before the last, of a cache that is not paged")
        if rank < 2 + self.paged or len(v.shape) != rank or self._shared(v) != self._shared(cache):
            shapes = "[PAGES, G, PAGE, D] and v [B, G, S, D]" if self.paged else "[..., T, D] and v [..., S, D]"
            raise RuleError(f"store takes a cache {shapes}, not {cache} and {v}")
        if cache.holds_ids or (v.element, v.format) != (cache.element, cache.format):
            raise RuleError(f"{v} cannot be stored in {cache}", "a cache holds floats or blocks")
        require_row_ids("slots", slots, v)
        own = (1,) * (rank - 1 - len(slots.shape)) + slots.shape + (1,)
        if (self.paged and own[0] != v.shape[0]) or own[self.indexed] != v.shape[self.indexed]:
            raise RuleError(f"with slots of {slots}, several rows of {v} would go to one place")
        return v

    def _shared(self, type: TensorType) -> Shape:
        """Returns the dimensions that the cache and v must have alike: those that a slot does not index."""
        return (*type.shape[self.paged : self.indexed], *type.shape[self.indexed + 1 :])

    def evaluate(self, cache: Stored, slots: Stored, v: Stored) -> Array:
        return np.array(v.data)

    def updated(self, cache: Stored, slots: Stored, v: Stored) -> Array:
        new, rows = np.array(cache.data), v.data.shape[:-1]
        chosen, place = np.broadcast_to(slots.values(), rows), list(np.indices(rows))
        if self.paged:
            place[0], place[-1] = np.divmod(chosen, new.shape[-2])
        else:
            place[self.indexed % new.ndim] = chosen
        exists = (chosen >= 0) & np.all([at < size for at, size in zip(place, new.shape, strict=False)], axis=0)
        new[tuple(each[exists] for each in place)] = v.data[exists]
        return new

    def specialised(self) -> Shape:
        return self.types["cache"].shape[-2:-1] if self.paged else ()

    def id_limits(self) -> Iterator[tuple[str, str, Expression]]:
        cache = self.types["cache"].shape
        if self.paged:
            yield "slots", "paged slot", expression.mul(cache[0], cache[-2])
        else:
            yield "slots", "slot", cache[self.indexed]


@function
def store(
    builder: Builder,
    cache: Argument,
    slots: Argument,
    v: Argument,
    *,
    paged: Argument | None = None,
    axis: Argument | None = None,
) -> Value:
    """The call's value is the cache, which reads as changed from here on."""
    kept, rows = cache.value(), v.value()
    if kept.source.kind != PARAMETER:
        raise cache.span.error("a cache must be a parameter, or a view of one")
    if kept.type.holds_ids:
        raise cache.span.error(f"a cache holds floats or blocks, not {kept.type}")
    has_pages = not axis and len(kept.type.shape) == 4 and kept.type.shape[:1] != rows.type.shape[:1]
    operands = kept, ids_for_rows(builder, slots, rows), converted(builder.at(v.span), rows, kept.type)
    builder.op(StoreOp, *operands, paged=paged.truth() if paged else has_pages, axis=axis and axis.axis(kept))
    return kept


def stored_rows(stored: Sequence[TensorType]) -> Expression | None:
    """Returns a size that is 0 where stores of these types have no rows, or None if there are no stores."""
    named = ([size for size in split_shape(type.shape[:-1])[1] if size.isidentifier()] for type in stored)
    return expression.add(*(expression.mul(*dims) for dims in named)) if stored else None
