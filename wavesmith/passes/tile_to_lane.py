"""Replaces the graph and its tile IR by lane IR: a `gpu.func` for each launch, and a manifest to run them by."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from mlir import ir

from wavesmith import targets
from wavesmith.ir.graph.bounds import bounds_of
from wavesmith.ir.graph.error_bounds import error_bound
from wavesmith.ir.graph.id_uses import id_uses
from wavesmith.ir.graph.module import Function, Graph, Launch, Tensor, error_at, operations
from wavesmith.ir.graph.sizes import is_formula
from wavesmith.ir.tile.program import Program, all_programs, parts_of, programs
from wavesmith.lowering import reuse
from wavesmith.lowering.records import copy_records
from wavesmith.lowering.to_lane.formulas import expanded
from wavesmith.lowering.to_lane.kernel import Buffer, chief
from wavesmith.lowering.to_lane.launches import lower_launch
from wavesmith.lowering.to_lane.storage import buffers_of, plan_scratch
from wavesmith.passes.lower import has_true_record
from wavesmith.runtime import manifest
from wavesmith.targets.target import Target


@dataclass(frozen=True)
class TileToLane:
    name: ClassVar[str] = "tile-to-lane"

    def run(self, module: ir.Module) -> None:
        graph = Graph(module)
        target, old = targets.load(graph.target), operations(graph.op)
        own = dict(programs(graph))
        strays = (each for each in all_programs(graph) if each not in own.values())
        with_parts = [program for launch, program in own.items() if launch.is_recurrence]
        known = [part for program in with_parts for part in parts_of(program).values()]
        if (stray := next((each for each in strays if each not in known), None)) or not graph.functions:
            raise error_at(stray or graph, "tile IR cannot be lowered without the launch whose plan it follows")
        kernels: dict[str, manifest.Kernel] = {}
        with module.context, ir.Location.unknown():
            container = ir.Operation.parse("gpu.module @launches {}").operation
            for function in graph.functions:
                with ir.InsertionPoint(container.regions[0].blocks[0]):
                    kernel = _lower_variant(function, own, target)
                earlier = kernels.setdefault(kernel.name, dataclasses.replace(kernel, variants=()))
                if earlier.tensors != kernel.tensors:
                    raise error_at(function, f"the variants of '{kernel.name}' differ in their arguments or results")
                kernels[kernel.name] = dataclasses.replace(earlier, variants=earlier.variants + kernel.variants)
            module.body.append(container)
        for op in old:
            op.erase()
        graph.set(
            "ws.manifest", manifest.Manifest(target.processor, target.platform, tuple(kernels.values())).to_json()
        )


def _lower_variant(function: Function, own: Mapping[Launch, Program], target: Target) -> manifest.Kernel:
    buffers, launches = buffers_of(function), []
    touched: list[Sequence[Buffer]] = []
    for launch in function.launches:
        if not has_true_record(launch, target):
            raise error_at(
                launch, "this plan was edited after it was lowered", "edit the dump of legalize-tiles instead"
            )
        program = own.get(launch)
        tried = program and reuse.LOWERED.pop(reuse.launch_key(launch, program, target.name), None)
        with launch.location:
            pieces = reuse.copied(tried) if tried else lower_launch(launch, program, target, buffers)
        copy_records(launch.op, chief(pieces).function)
        for lowered in pieces:
            launches.append(lowered.launch)
            touched.append(lowered.buffers)
    outside = [array for buffer in buffers.values() if not buffer.is_scratch for array in buffer.arrays]
    scratch, scratch_bytes = plan_scratch(touched)
    variant = manifest.Variant(
        guards=tuple(manifest.Guard(guard.dims, guard.min, guard.max) for guard in function.guards),
        launches=tuple(launches),
        layouts=tuple(manifest.Layout(each.name, each.alignment) for each in outside),
        scratch=scratch,
        scratch_bytes=scratch_bytes,
    )
    dims = {name for tensor in function.arguments for name in tensor.type.dims}
    sized = (node for node in function.nodes if node.is_view or any(map(is_formula, node.type.shape)))
    return manifest.Kernel(
        name=function.kernel,
        arguments=tuple(expanded(_described(tensor, buffers[tensor])) for tensor in function.arguments),
        results=tuple(expanded(_described(tensor, buffers[tensor])) for tensor in function.results),
        variants=(expanded(variant),),
        fixed_dims=function.graph.get("ws.sizes", dict[str, int]) or {},
        error_bound=error_bound(
            ((node.kind, node.operand_types, node.type) for node in function.nodes),
            sums_in_f16=any(node.accumulate == "f16" for node in function.nodes),
        ),
        id_uses=expanded(id_uses(function)),
        fixed_types=dict(function.graph.get("ws.types", list[tuple[str, str]]) or []),
        bounds=bounds_of((node.definition for node in sized), dims),
    )


def _described(tensor: Tensor, buffer: Buffer) -> manifest.Tensor:
    type = tensor.type
    if (format := type.format) is None:
        return manifest.Tensor(buffer.name, type.element, type.shape, written_if=buffer.written_if)
    return manifest.Tensor(buffer.name, format.name, type.shape, format.storage, buffer.written_if)
