"""Splits the run-time shapes of a kernel into variants, each of which gets code of its own."""

from __future__ import annotations

import itertools
import math
import numbers
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from wavesmith.errors import suggestion
from wavesmith.frontend.conditions import comparisons
from wavesmith.frontend.kernels import Kernel
from wavesmith.frontend.schedules import Schedule
from wavesmith.ir.graph.bounds import margins
from wavesmith.ir.graph.definition import Op
from wavesmith.ir.graph.sizes import terms_of
from wavesmith.ir.graph.types import MAX_DIMENSION, Guard, intersection, positive_terms, product_range

Bindings: TypeAlias = Mapping[str, int | tuple[int, int]]
# For each product of run-time dimensions, the values at which a new variant starts.
Cuts: TypeAlias = dict[tuple[str, ...], set[int]]

MAX_VARIANTS = 1024


@dataclass(frozen=True)
class Variant:
    symbol: str
    guards: tuple[Guard, ...]
    schedules: tuple[Schedule, ...]
    """The schedules whose condition holds for all of its shapes."""


def split_bindings(kernel: Kernel, bindings: Bindings) -> tuple[dict[str, int], list[Guard]]:
    """Returns the size of each specialised dimension, and the range of each run-time one."""
    error = kernel.span.error
    for name in bindings:
        if name not in kernel.dims:
            message = f"kernel '{kernel.name}' has no dimension '{name}'{suggestion(name, kernel.dims)}"
            raise error(message, f"it has {', '.join(kernel.dims) or 'none'}")
    if unbound := [name for name in kernel.static_dims if name not in bindings]:
        example = " ".join(f"{name}=4096" for name in unbound)
        message = f"kernel '{kernel.name}' needs the size of {', '.join(unbound)}"
        raise error(message, f"code is specialised for all but token counts; give, for example, {example}")
    sizes, guards = {}, []
    for name in kernel.dims:
        if name not in bindings:
            guards.append(Guard((name,), 1))
            continue
        given = bindings[name]
        low, high = given if isinstance(given, tuple) else (given, given)
        shown = f"{name}={low}" if low == high else f"{name}={low}..{high}"
        if not all(isinstance(end, numbers.Integral) and 1 <= end <= MAX_DIMENSION for end in (low, high)):
            raise error(f"{shown}: a dimension is a whole number from 1 to {MAX_DIMENSION:,}")
        if low > high:
            raise error(f"{shown} is an empty range")
        if name in kernel.runtime_dims:
            guards.append(Guard((name,), int(low), int(high)))
        elif low == high:
            sizes[name] = int(low)
        else:
            raise error(f"{shown}: code is specialised for {name}, so it takes one size and not a range")
    return sizes, guards


def within_margins(
    kernel: Kernel, ops: Sequence[Op], sizes: Mapping[str, int], limits: Sequence[Guard], call: Mapping[str, int]
) -> list[Guard]:
    """Narrows each range to the sizes at which the kernel's slices fit, where one dimension alone decides that.

    `ops` are those that `Kernel.check_sizes` returns for `sizes`.
    """
    narrowed = {guard.dims[0]: guard for guard in limits}
    if needed := margins(ops):
        exact = {name: each.min for name, each in narrowed.items() if each.min == each.max}
        kernel.check_sizes({**sizes, **exact, **call})
    for margin in needed:
        terms = dict(terms_of(margin))
        constant = terms.pop((), 0)
        match [*terms.items()]:
            case [(((name, 1),), factor)]:
                end, own = -constant / factor, narrowed[name]
                low, high = intersection([(own.min, own.max), (math.ceil(end), None) if factor > 0 else (1, int(end))])
                if high is not None and low > high:
                    raise kernel.span.error(f"no size of {name} in its range keeps {margin} from being negative")
                narrowed[name] = Guard((name,), low, high)
    return list(narrowed.values())


def variants(
    kernel: Kernel,
    ops: Sequence[Op],
    schedules: Sequence[Schedule],
    sizes: Mapping[str, int],
    limits: Sequence[Guard],
    breaks: Sequence[int],
) -> list[Variant]:
    """Covers `limits`, with a new variant wherever a token count reaches a break or a schedule starts or stops."""
    required: Cuts = {guard.dims: set() for guard in limits}
    for shape, counts in (found for op in ops for found in op.variant_breaks(breaks)):
        for factor, dims in positive_terms(shape):
            required.setdefault(dims, set()).update(-(-tokens // factor) for tokens in counts)
    cuts = {dims: set(points) for dims, points in required.items()}
    for comparison in (found for schedule in schedules for found in comparisons(schedule.condition)):
        dims, points = comparison.turning_points(sizes)
        if points:
            cuts.setdefault(dims, set()).update(point for point in points if point <= MAX_DIMENSION**2)
    if math.prod(len(points) + 1 for points in cuts.values()) > MAX_VARIANTS:
        raise kernel.span.error(f"the schedules of '{kernel.name}' split it into over {MAX_VARIANTS:,} variants")

    def active(starts: Sequence[int]) -> tuple[Schedule, ...]:
        products = dict(zip(cuts, starts, strict=True))
        return tuple(schedule for schedule in schedules if schedule.condition.holds(sizes, products))

    ranges = [_ranges(dims, points, limits) for dims, points in cuts.items()]
    for axis, dims in enumerate(cuts):
        # A cut that no condition's truth depends on is taken out again.
        for guard in ranges[axis][:0:-1]:
            corners = [[other.min for other in choices] for choices in ranges]
            before, after = ([*corners[:axis], [start], *corners[axis + 1 :]] for start in (guard.min - 1, guard.min))
            is_idle = [*map(active, itertools.product(*before))] == [*map(active, itertools.product(*after))]
            if is_idle and guard.min not in required.get(dims, ()):
                cuts[dims].remove(guard.min)
                ranges[axis] = _ranges(dims, cuts[dims], limits)

    cells = [cell for cell in itertools.product(*ranges) if _is_possible(cell)]
    return [Variant(_symbol(kernel, cell), _needed(cell), active([guard.min for guard in cell])) for cell in cells]


def _ranges(dims: tuple[str, ...], points: set[int], limits: Sequence[Guard]) -> list[Guard]:
    low, high = product_range(limits, dims)
    starts = [low, *sorted(point for point in points if low < point and (high is None or point <= high))]
    ends = [*(start - 1 for start in starts[1:]), high]
    return [Guard(dims, start, end) for start, end in zip(starts, ends, strict=True)]


def _is_possible(guards: Sequence[Guard]) -> bool:
    ranges = (product_range(guards, guard.dims) for guard in guards)
    return all(high is None or low <= high for low, high in ranges)


def _needed(guards: Sequence[Guard]) -> tuple[Guard, ...]:
    """Leaves out each guard that bounds nothing, if another one names its dimensions."""
    in_products = {name for guard in guards if len(guard.dims) > 1 for name in guard.dims}
    return tuple(guard for guard in guards if not any(guard == Guard((name,), 1) for name in in_products))


def _symbol(kernel: Kernel, guards: Sequence[Guard]) -> str:
    parts = [kernel.name]
    for guard in _needed(guards):
        parts.append(f"{''.join(guard.dims).lower()}{guard.min}")
        if guard.max != guard.min:
            parts.append(str(guard.max or "up"))
    return "_".join(parts)
