"""Checks the candidates of a launch on a GPU, and times those that are right. Needs NumPy alone."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wavesmith.errors import DeviceError, Error
from wavesmith.runtime import signature
from wavesmith.runtime.gpu import Gpu, Launcher
from wavesmith.runtime.host import run_on_host
from wavesmith.runtime.plan import Plan, plan_call
from wavesmith.runtime.views import Array, numpy_dtype
from wavesmith.tools.bench.cases import error_of
from wavesmith.tools.bench.stopwatch import Stopwatch, stopwatch_on
from wavesmith.tools.bench.timing import Keeper, Placed, warm_up
from wavesmith.tools.tune import samples
from wavesmith.tools.tune.pack import Call, Pack, Race
from wavesmith.tools.tune.standings import Outcome, Standing

# All run a few rounds, and those that are then near the best run the rest.
_HEAT_ROUNDS, _FINAL_ROUNDS, _NEAR = 2, 13, 1.1


def run(gpu: Gpu, pack: Pack, race: Race, cache_bytes: float) -> Outcome:
    """Raises DeviceError only if a candidate leaves the GPU unusable."""
    standings = [Standing(runner) for runner in race.runners]
    for call in race.calls:
        with stopwatch_on(gpu) as stopwatch:
            track = _Track(stopwatch, pack, call, cache_bytes)
            entrants = [(each, graph) for each in standings if not each.fault and (graph := track.enter(each))]
            if entrants:
                _time(stopwatch, entrants, standings[0])
    return Outcome(race.entry, [call.dims for call in race.calls], standings, gpu.product)


def _time(stopwatch: Stopwatch, entrants: Sequence[tuple[Standing, tuple[int, int]]], model: Standing) -> None:
    warm_up(stopwatch, [graph for _, (graph, _) in entrants])
    for standing, _ in entrants:
        standing.times.append([])
    for number in range(_HEAT_ROUNDS + _FINAL_ROUNDS):
        if number == _HEAT_ROUNDS:
            best = min(min(standing.times[-1]) for standing, _ in entrants)
            entrants = [each for each in entrants if each[0] is model or min(each[0].times[-1]) <= _NEAR * best]
        # Every other round goes backwards, so that a drift favours none.
        for standing, (graph, calls) in entrants[:: -1 if number % 2 else 1]:
            standing.times[-1].append(stopwatch.seconds(graph) / calls)


class _Track:
    """A call's arguments on the GPU. Candidates that need the same layout share them."""

    def __init__(self, stopwatch: Stopwatch, pack: Pack, call: Call, cache_bytes: float) -> None:
        self._stopwatch, self._pack, self._call, self._cache_bytes = stopwatch, pack, call, cache_bytes
        self._arguments = [recipe.made(pack.contents[recipe.pool]) for recipe in call.arguments]
        self._samples = [recipe.made(pack.contents[recipe.pool]) for recipe in call.samples]
        self._placed: dict[object, Placed] = {}
        self._scratch = 0, 0
        self._first: list[Array] = []

    def enter(self, standing: Standing) -> tuple[int, int] | None:
        """Returns the graph to time and its number of calls, or records a fault and returns None."""
        try:
            bundle = self._pack.bundle(standing.runner)
            plan = plan_call(bundle, bundle.manifest.kernels[0], self._call.dims)
            placed = self._place(plan)
            launcher = Launcher(self._stopwatch.gpu, plan, placed.call.strides)
            scratch = self._scratch_for(plan)
            standing.fault = self._fault(plan, placed.outputs_of(launcher, scratch, self._call.dims))
            return None if standing.fault else placed.coldest_graph(launcher, scratch)
        except Error as error:
            standing.fault = str(error)
        with contextlib.suppress(DeviceError):
            self._stopwatch.gpu.driver.call("synchronize", 0)
            return None
        schedule = ", ".join(f"{name} = {value}" for name, value in standing.runner.schedule.items())
        raise DeviceError(f"the GPU cannot go on after the candidate {schedule}: {standing.fault}")

    def _place(self, plan: Plan) -> Placed:
        storages = [signature.storage_of(result, self._call.dims) for result in plan.kernel.results]
        shapes = [*(each.shape for each in self._arguments), *(each.shape for each in storages)]
        sizes = zip(plan.needs, shapes, plan.kernel.arrays.values(), strict=True)
        if (key := tuple(needs.tightest_strides(shape, size) for needs, shape, size in sizes)) not in self._placed:
            results = [np.empty(storage.shape, numpy_dtype(storage.dtype)) for storage in storages]
            run_on_host(keeper := Keeper(), replace(plan, scratch_bytes=0), self._arguments, results, scratch=None)
            room = self._stopwatch.free_bytes() // 2
            self._placed[key] = Placed(self._stopwatch, keeper.call, room, self._cache_bytes)
        return self._placed[key]

    def _scratch_for(self, plan: Plan) -> int:
        if plan.scratch_bytes > self._scratch[1]:
            self._scratch = self._stopwatch.allocate(plan.scratch_bytes), plan.scratch_bytes
        return self._scratch[0]

    def _fault(self, plan: Plan, outputs: Sequence[Array]) -> str | None:
        """Compares every token with the reference, and every tile with the first candidate that was right."""
        if fault := samples.fault_of(plan.kernel, outputs, self._samples, self._call.period):
            return fault
        spread, bound = samples.spread_over(outputs), samples.bound_of(plan.kernel)
        for own, first in zip(spread, self._first or spread, strict=True):
            if not (error := error_of(own, first)) <= 2 * bound:
                return f"it differs from another candidate by {error:.2e}, and the bound is {2 * bound:.0e}"
        self._first = self._first or spread
        return None
