"""The calls that a command line asks about: for each, its sizes and the variant that it would run."""

from __future__ import annotations

import argparse
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from mlir import ir

from wavesmith.api.restate import restate
from wavesmith.errors import ArgumentError
from wavesmith.frontend.variants import split_bindings, within_margins
from wavesmith.ir.graph.module import Graph
from wavesmith.ir.graph.types import Guard, product_range
from wavesmith.ir.graph.verify import verify
from wavesmith.ir.lane.module import LaneModule
from wavesmith.passes.tile_to_lane import TileToLane
from wavesmith.planning.calls import CALL, sizes_of
from wavesmith.runtime.manifest import Variant
from wavesmith.tools import sources
from wavesmith.tools.bindings import Bindings, Size

_OPEN_SIZE = 4096
_NEAR = 64


@dataclass(frozen=True)
class Asked:
    """A kernel, and the run-time sizes that were asked of it."""

    module: ir.Module
    limits: Sequence[Guard]

    def call(self, guards: Sequence[Guard]) -> dict[str, int] | None:
        """Returns sizes that stand for a variant with these guards, or None if it serves nothing that was asked."""
        return sample_sizes([*guards, *self.limits])

    def is_given(self, name: str) -> bool:
        return any(limit.dims == (name,) and limit.min == limit.max for limit in self.limits)


def asked(given: argparse.Namespace, *, only_one: bool = False) -> list[Asked]:
    """Returns the kernels and sizes asked for. A variant is built for its whole range, as it is for a call."""
    kernels = [_of_dump(given)] if sources.is_dump(given) else list(_of_source(given, only_one))
    for kernel in kernels:
        for function in Graph(kernel.module).functions:
            if (sizes := kernel.call(function.guards)) is None:
                function.op.erase()
            elif sizes != sizes_of(function):
                function.set(CALL, sizes)
        if sources.is_dump(given):
            restate(kernel.module)
    return kernels


def is_lowered(module: ir.Module) -> bool:
    """Whether the module is lane IR, which has no graph."""
    return has_had(module, TileToLane.name)


def has_had(module: ir.Module, pass_name: str) -> bool:
    return pass_name in (Graph(module).get("ws.passes", list[str]) or [])


def guards_of(variant: Variant) -> list[Guard]:
    return [Guard(guard.dims, guard.min, guard.max) for guard in variant.guards]


def described(sizes: Mapping[str, int], assumed: Collection[str]) -> str:
    return " ".join(f"{name}={size}{' (assumed)' * (name in assumed)}" for name, size in sizes.items())


def _of_source(given: argparse.Namespace, only_one: bool) -> Iterator[Asked]:
    program, target, kernels = sources.chosen(given, only_one=only_one)
    for name, sizes in kernels.items():
        kernel = program.kernel(name)
        specialised, limits = split_bindings(kernel, sizes)
        module = sources.graph(given, program, name, target, specialised)
        limits = within_margins(kernel, kernel.check_sizes(specialised), specialised, limits, {})
        yield Asked(module, [limit for limit in limits if limit.dims[0] in sizes])


def _of_dump(given: argparse.Namespace) -> Asked:
    if given.kernel:
        raise ArgumentError(f"{given.source} is a dump, whose kernel is fixed already")
    module, bindings = sources.read_dump(given), Bindings.parse(given.bindings)
    if is_lowered(module):
        variants = (variant for kernel in LaneModule(module).manifest.kernels for variant in kernel.variants)
        served = list(map(guards_of, variants))
    else:
        verify(module)
        served = [function.guards for function in Graph(module).functions]
    fixed = Graph(module).get("ws.sizes", dict[str, int]) or {}
    open_dims = dict.fromkeys(name for guards in served for guard in guards for name in guard.dims)
    bindings.check_names([*open_dims, *fixed])
    for name, size in fixed.items():
        if bindings.sizes.get(name, size) != size:
            raise ArgumentError(f"{given.source} is a dump, in which {name} is fixed already at {size}")
    kernel = Asked(module, [_limit(name, size) for name, size in bindings.sizes.items() if name in open_dims])
    if all(kernel.call(guards) is None for guards in served):
        raise ArgumentError(f"{given.source} has no variant for {' '.join(given.bindings) or 'any size'}")
    return kernel


def _limit(name: str, size: Size) -> Guard:
    low, high = size if isinstance(size, tuple) else (size, size)
    if low < 1:
        raise ArgumentError(f"{name} must be at least 1")
    return Guard((name,), low, high)


def sample_sizes(guards: Sequence[Guard]) -> dict[str, int] | None:
    """Returns the sizes of a call that the guards admit, if there is one.

    Each range is taken at its end. One with no end is taken at 4,096, or at the largest size that the guards ask for,
    so that there are as many keys as queries. A dimension that only a product bounds is as small as it can be.
    """
    names = list(dict.fromkeys(name for guard in guards for name in guard.dims))
    ranges = {name: product_range([each for each in guards if each.dims == (name,)], (name,)) for name in names}
    has_own = {name: any(guard.dims == (name,) for guard in guards) for name in names}
    order = sorted(names, key=lambda name: ((ranges[name][1] or math.inf) - ranges[name][0], not has_own[name]))
    open_size = max([_OPEN_SIZE, *(low for low, _ in ranges.values())])

    def completed(known: Mapping[str, int]) -> Iterator[Mapping[str, int]]:
        if len(known) == len(order):
            yield from [known] * all(guard.admits(known) for guard in guards)
            return
        name = order[len(known)]
        low, high = _room(name, guards, known)
        top = max(low, ranges[name][1] or open_size)
        choices = range(low, min(high or top, top) + 1)
        if has_own[name]:
            choices = choices[::-1]
        for size in dict.fromkeys([*choices[:_NEAR], *choices[-1:]]):
            yield from completed({**known, name: size})

    found = next(completed({}), None)
    return None if found is None else {name: found[name] for name in names}


def _room(name: str, guards: Sequence[Guard], known: Mapping[str, int]) -> tuple[int, int | None]:
    """Returns the least and the most that a dimension can be, given the known ones. The most is at least 1."""
    fixed = [*guards, *(Guard((other,), size, size) for other, size in known.items())]
    low, high = product_range(fixed, (name,))
    for guard in (guard for guard in guards if guard.dims.count(name) == 1):
        least, most = product_range(fixed, tuple(other for other in guard.dims if other != name))
        low = max(low, -(-guard.min // most)) if most else low
        if guard.max:
            high = max(1, min(high or guard.max, guard.max // least))
    return low, high
