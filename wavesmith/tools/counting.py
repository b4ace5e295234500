"""What `explain --count` counts."""

from __future__ import annotations

import math
from collections.abc import Mapping
from fractions import Fraction

import numpy as np
from mlir import ir

from wavesmith import targets
from wavesmith.ir.graph.module import Graph
from wavesmith.runtime import signature
from wavesmith.runtime.bundle import Bundle
from wavesmith.runtime.emulated import EmulatedGpu
from wavesmith.runtime.host import run_on_host
from wavesmith.runtime.plan import plan_call
from wavesmith.runtime.views import numpy_dtype
from wavesmith.tools import inputs, random_inputs
from wavesmith.tools.bindings import Bindings

COUNTED = (
    "valu",
    "matrix",
    "salu",
    "lds",
    "lds_cycles",
    "lds_conflict_cycles",
    "global_read_bytes",
    "global_write_bytes",
)


def count_call(bundle: Bundle, bindings: Bindings, every: int = 1) -> dict[str, dict[str, int]]:
    """For each launch of one call of the bundle's kernel, on random bits and ids that are in range.

    Only one workgroup in `every` runs, and stands for the others. That suits launches of equal tiles.
    """
    kernel = bundle.manifest.kernels[0]
    bindings.check_names([*kernel.dims, *kernel.fixed_dims])
    dims = inputs.completed(kernel, inputs.open_sizes(kernel, bindings))
    plan = plan_call(bundle, kernel, dims)
    rng = np.random.default_rng(0)
    arguments = [random_inputs.random_bits(argument, dims, rng, kernel.id_uses) for argument in kernel.arguments]
    arrays = signature.flattened(kernel.arguments, arguments)
    storages = signature.result_storages(kernel, dims)
    results = [np.empty(storage.shape, numpy_dtype(storage.dtype)) for storage in storages]
    # Looking for hazards takes time and changes no count.
    reports = run_on_host(EmulatedGpu(hazards=False, every=every), plan, arrays, results, scratch=None)
    scales = (Fraction(groups, -(-groups // every)) for groups in (math.prod(each.grid) for each in reports))
    return {
        report.launch.symbol: {name: round(scale * getattr(report.counts, name)) for name in COUNTED}
        for report, scale in zip(reports, scales, strict=True)
    }


def weights_in(graph: ir.Module) -> int:
    """N times K, summed over the kernel's matmuls. IR that is lowered already has none to find."""
    matmuls = [node for function in Graph(graph).functions[:1] for node in function.nodes if node.kind == "matmul"]
    return sum(math.prod(map(int, node.operands[1].type.shape)) for node in matmuls)


def operations_per_weight(counts: Mapping[str, Mapping[str, int]], target: str, weights: int) -> float:
    return sum(launch["valu"] for launch in counts.values()) * targets.load(target).wave_size / weights
