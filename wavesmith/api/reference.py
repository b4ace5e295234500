"""The reference evaluator as a device."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from wavesmith import frontend, targets
from wavesmith.api.signatures import signature_of
from wavesmith.api.variants import MLIR_LOCK
from wavesmith.frontend.build import build_variant
from wavesmith.ir.graph.module import Graph
from wavesmith.ir.reference import evaluator as reference
from wavesmith.runtime import signature
from wavesmith.runtime.empty import require_sizes
from wavesmith.runtime.function import Dims, Function
from wavesmith.runtime.manifest import Kernel
from wavesmith.runtime.views import Argument, Array, numpy_dtype


def unrounded_of_graph(graph: Graph, kernel: Kernel, dims: Dims, arguments: Sequence[Argument]) -> list[Array]:
    """Returns the float64 results of the graph's variant that serves a call. Stores change the arguments."""
    if signature.is_empty_call(kernel, dims):
        return [np.zeros(storage.shape) for storage in signature.result_storages(kernel, dims)]
    variants = [function for function in graph.functions if function.kernel == kernel.name]
    serving = (each for each in variants if all(guard.admits(dims) for guard in each.guards))
    typed = [
        np.ascontiguousarray(array).view(numpy_dtype("bfloat16")) if argument.type == "bf16" else array
        for argument, array in zip(kernel.arguments, arguments, strict=True)
    ]
    results = reference.evaluate(next(serving, variants[0]), typed)
    for argument, array, changed in zip(kernel.arguments, arguments, typed, strict=True):
        if argument in kernel.written and isinstance(array, np.ndarray) and isinstance(changed, np.ndarray):
            array[...] = changed.view(array.dtype)
    return results


class ReferenceFunction(Function):
    """Computes in float64 NumPy, and rounds only where the source does."""

    def __init__(self, program: frontend.Program, kernel: frontend.Kernel) -> None:
        super().__init__(signature_of(kernel))
        self._program = program

    def unrounded(self, dims: Dims, arguments: Sequence[Argument]) -> list[Array]:
        """Returns the results in float64, for arguments that passed a call's checks. Stores change the arguments."""
        kernel = self.signature
        if signature.is_empty_call(kernel, dims):
            return [np.zeros(storage.shape) for storage in signature.result_storages(kernel, dims)]
        require_sizes(kernel, {name: dims[name] for name in self._program.kernel(kernel.name).static_dims})
        signature.check_bounds(kernel, dims)
        with MLIR_LOCK:
            # What a graph means is the same for every target.
            graph = Graph(build_variant(self._program, kernel.name, targets.names()[0], dims))
            return unrounded_of_graph(graph, kernel, dims, arguments)

    def _scratch_bytes(self, dims: Dims) -> int:
        return 0

    def _compute(self, dims: Dims, arguments: list[Array], results: list[Array], scratch: Array | None) -> None:
        unrounded = self.unrounded(dims, signature.grouped(self.signature.arguments, arguments))
        declarations = self.signature.results
        for declared, result, exact in zip(
            declarations, signature.grouped(declarations, results), unrounded, strict=True
        ):
            if declared.parts:
                for array, own in zip(result.values(), signature.flattened([declared], [exact]), strict=True):
                    array[: len(own)] = own
                continue
            with np.errstate(over="ignore", invalid="ignore"):
                rounded = exact.astype(numpy_dtype(signature.storage_of(declared, dims).dtype))
            result[...] = rounded.view(result.dtype)
