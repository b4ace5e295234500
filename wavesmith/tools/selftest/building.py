"""Builds a case: its code, its arguments, the reference's results and the simulator's figures."""

from __future__ import annotations

import copy
import functools
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from mlir import ir

from wavesmith import compiler, frontend
from wavesmith.api.reference import ReferenceFunction
from wavesmith.api.simulation import simulate_call
from wavesmith.api.steering import steering_values
from wavesmith.errors import EmulatorError
from wavesmith.ir.graph.module import Graph
from wavesmith.runtime import signature
from wavesmith.runtime.bundle import Bundle
from wavesmith.runtime.views import Argument, Array
from wavesmith.simulator import Simulation
from wavesmith.tools.random_inputs import random_argument
from wavesmith.tools.selftest.cases import Case
from wavesmith.tools.selftest.trials import Entry, Simulated, Trial, outputs

_TEXTS = (".ll", ".hip")


class Prepared:
    """A case's program and arguments, which are the same for every target."""

    def __init__(self, case: Case, options: compiler.Options | None = None) -> None:
        self.options = options
        self.case, self.dims = case, {**case.dims, **case.full_dims}
        self.program = frontend.parse(case.source, f"{case.name}.ws")
        (self.kernel,) = self.program.kernels.values()
        self.reference = ReferenceFunction(self.program, self.kernel)
        formats = {format.name: format for value in self.kernel.values if (format := value.type.format)}
        rng = np.random.default_rng(zlib.crc32(case.name.encode()))
        drawn = {
            each.name: random_argument(each, case.dims, formats, rng) for each in self.reference.signature.arguments
        }
        given: Mapping[str, Argument] = case.given
        self.arguments = list((drawn | dict(given)).values())

    def bundle(self, target: str, backend: str) -> Bundle:
        """Builds the variant that a call would use, for its whole range of token counts."""
        return compiler.build(self._graph(target), backend).bundle

    def trial(self, target: str, *, simulate: bool = False) -> Trial:
        case, declared, graph = self.case, self.reference.signature, self._graph(target)
        steering = self._steering(graph) if simulate else None
        bundle = compiler.build(graph, case.backend).bundle
        simulated = {} if steering is None else _simulated(bundle, self.dims, steering)
        code = {name: content for name, content in bundle.files.items() if not name.endswith(_TEXTS)}
        bound = declared.error_bound if case.bound is None else case.bound
        assert bound is not None
        arguments = copy.deepcopy(self.arguments)
        expected = outputs(declared, arguments, self.reference.unrounded(case.dims, arguments))
        return Trial(
            Entry(case.name, case.source, self.dims, case.backend, bound, case.is_quick, case.is_large, simulated),
            replace(bundle, files=code),
            signature.flattened(declared.arguments, self.arguments),
            [each.astype(np.float32) if each.dtype == np.float64 else each for each in expected],
        )

    def _graph(self, target: str) -> ir.Module:
        return compiler.graph(
            self.program, self.kernel.name, target, self.dims, whole_variant=True, options=self.options
        )

    def _steering(self, graph: ir.Module) -> dict[str, Array]:
        """Returns the case's own ids and lengths, and typical values for those that its launches compute."""
        compiler.run_passes(graph, through="legalize-tiles")
        arguments = zip(self.reference.signature.arguments, self.arguments, strict=True)
        own = {tensor.name: np.asarray(array) for tensor, array in arguments if tensor.type == "i32"}
        return steering_values(Graph(graph).functions[0], self.dims) | own


def _simulated(bundle: Bundle, dims: Mapping[str, int], steering: Mapping[str, Array]) -> dict[str, Simulated]:
    """Returns nothing where the simulator cannot time the code, since the case can still be checked."""
    call = functools.partial(simulate_call, bundle, bundle.manifest.kernels[0], dims, steering, timeline=0)
    try:
        return {caches: _total(list(call(warm=caches == "warm").values())) for caches in ("cold", "warm")}
    except EmulatorError:
        return {}


def _total(launches: Sequence[Simulation]) -> Simulated:
    cycles = sum(each.cycles for each in launches)
    return Simulated(
        card=launches[0].card,
        launches=len(launches),
        cycles=cycles,
        microseconds=round(float(sum(each.microseconds for each in launches)), 3),
        matrix_busy=round(float(sum(each.matrix_busy * each.cycles for each in launches)) / cycles, 3),
        memory_busy=round(float(sum(each.memory_busy * each.cycles for each in launches)) / cycles, 3),
        dram_bytes=sum(each.dram_bytes for each in launches),
    )
