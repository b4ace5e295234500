"""What the run-time dimensions of a call must satisfy for every size to be positive, and every slice to fit."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

from wavesmith.ir.graph import sizes
from wavesmith.ir.graph.definition import Op
from wavesmith.ir.graph.sizes import Size
from wavesmith.runtime.manifest import Bound


def margins(ops: Iterable[Op]) -> list[Size]:
    """Returns sizes that must not be negative, and that some dimensions of at least 1 would make so."""
    found = (margin for op in ops for margin in (*op.margins(), *(sizes.subtract(size, 1) for size in _sums(op))))
    return sorted({margin for margin in found if isinstance(margin, str) and not _always_holds(margin)})


def bounds_of(ops: Iterable[Op], dims: Collection[str]) -> tuple[Bound, ...]:
    """Returns the bounds on the run-time `dims`. Those on specialised ones are checked when they are compiled.

    A launch is left out if a dimension of its result is 0, so none may be 0 that is only a term of a size.
    """
    ops = list(ops)
    terms = sorted({name for op in ops for size in _sums(op) for name in sizes.names_in(size) if name in dims})
    needed = (
        each for each in margins(ops) if sizes.is_whole(each) and any(name in dims for name in sizes.names_in(each))
    )
    limits = [Bound(*reversed(sizes.sides(margin))) for margin in needed]
    positive = {bound.most for bound in limits if isinstance(bound.least, int)}
    return (*limits, *(Bound(1, name) for name in terms if name not in positive))


def _sums(op: Op) -> Iterator[Size]:
    shapes = (type.shape for type in (*op.types.values(), op.result))
    return (size for shape in shapes for size in shape if sizes.is_formula(size) and len(sizes.terms_of(size)) > 1)


def _always_holds(margin: Size) -> bool:
    terms = sizes.terms_of(margin)
    return all(factor > 0 for powers, factor in terms.items() if powers) and sum(terms.values()) >= 0
