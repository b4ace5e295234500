"""Where each tensor of a variant lies: in an argument, in a result, or in scratch that is shared by lifetime."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from wavesmith.ir.graph import sizes
from wavesmith.ir.graph.module import Function, Tensor, TensorType
from wavesmith.ir.graph.ops.store import stored_rows
from wavesmith.ir.graph.placement import Placement, Step, placements
from wavesmith.ir.graph.sharing import argument_written
from wavesmith.lowering.scratch import place_scratch
from wavesmith.lowering.to_lane.kernel import Buffer, View
from wavesmith.planning.checks import stage_layout
from wavesmith.planning.plans import route_header_bytes
from wavesmith.runtime import expression
from wavesmith.runtime.expression import Expression
from wavesmith.runtime.manifest import ELEMENT_BYTES, ScratchBuffer
from wavesmith.runtime.parts import COLUMNS, OFFSET, ROWS, Part


def buffers_of(function: Function) -> dict[Tensor, Buffer]:
    """Returns buffers for the arguments, then the results, the other tensors that own memory, and the views."""
    names = dict(zip(function.arguments, function.argument_names, strict=True))
    results, placed = function.results, {tensor: each for tensor, each in placements(function).items() if each}
    made = [output for launch in function.launches for output in launch.outputs]
    made += [node.result for node in function.nodes if node.is_view]
    scratch = [tensor for tensor in made if tensor not in results and tensor not in placed]
    for tensor in (*results, *scratch):
        stem = "result" if tensor in results else tensor.name or (tensor.producer.kind if tensor.producer else "value")
        numbered = (f"{stem}{number if number > 1 else ''}" for number in range(1, len(names) + 2))
        names[tensor] = next(name for name in numbered if name not in names.values())
    buffers, stores = {}, function.stores
    for tensor, name in names.items():
        joined = frozenset(axis for each in placed.values() if each.owner == tensor for axis in each.joined)
        written_if = stored_rows([store.type for store in stores if argument_written(store) == tensor])
        buffers[tensor] = replace(
            _buffer(tensor, name, is_scratch=tensor in scratch), joined=joined, written_if=written_if
        )
    return buffers | {tensor: _view(each, buffers[each.owner]) for tensor, each in placed.items()}


def _buffer(tensor: Tensor, name: str, *, is_scratch: bool) -> Buffer:
    type = tensor.type
    if not type.shape:
        return Buffer(name, (), ELEMENT_BYTES[type.element], is_scratch, is_scalar=True)
    if type.lies_by_element:
        route = tensor.producer if tensor.producer and tensor.producer.kind == "route" else None
        header = route_header_bytes(route.require("experts", int)) if route else 0
        return Buffer(name, type.shape, ELEMENT_BYTES[type.element], is_scratch, of_elements=True, header_bytes=header)
    if type.format and type.format.tensors and not stage_layout(tensor):
        parts = [_part(name, part, type, is_scratch=is_scratch) for part in type.format.tensors.laid_out]
        if side := type.format.tensors.side:
            parts.append(Buffer(f"{name}.{side.name}", (), side.width * side.entry.size, is_scratch=False))
            parts += [Buffer(f"{name}.{side.offsets}", (), OFFSET.size, is_scratch=False)] * (len(type.shape) > 2)
        return Buffer(name, type.shape[:-1], 0, is_scratch, parts=tuple(parts))
    if type.format and isinstance(type.shape[-1], str):
        # Only an argument has blocks in rows of a run-time length. It has strides, so this gives just the alignment.
        return Buffer(name, type.shape[:-1], type.format.block_bytes, is_scratch)
    layout, k = stage_layout(tensor), int(type.shape[-1])
    return Buffer(name, type.shape[:-1], layout.row_bytes(k) if layout else type.bytes_of(k), is_scratch)


def _view(placement: Placement, owner: Buffer) -> Buffer:
    type = placement.type

    def in_bytes(step: Step) -> Step:
        return Step(step.axis, type.bytes_of(int(step.factor))) if step.axis == len(owner.leading) else step

    *leading, last = map(in_bytes, placement.steps)
    origin: list[tuple[Step, int | str]] = [
        (in_bytes(Step(step.axis, sizes.multiply(step.factor, count))), 1)
        if isinstance(count, int)
        else (in_bytes(step), count)
        for step, count in placement.origin
    ]
    if type.lies_by_element:
        view = View(owner, (*leading, last), None, tuple(origin), type.bytes_of(1))
        return Buffer(owner.name, type.shape, type.bytes_of(1), owner.is_scratch, of_elements=True, view=view)
    view = View(owner, tuple(leading), None if placement.has_dense_rows else last, tuple(origin), placement.alignment)
    return Buffer(owner.name, type.shape[:-1], type.bytes_of(int(type.shape[-1])), owner.is_scratch, view=view)


def _part(name: str, part: Part, type: TensorType, *, is_scratch: bool) -> Buffer:
    """Describes one tensor of a format. `row_bytes` only gives its alignment, and an unknown N counts as one row."""
    n, k = (size if isinstance(size, int) else 1 for size in type.shape[-2:])
    counts = {ROWS: type.shape[-2], COLUMNS: k, None: 1}
    lengths = (expression.mul(expression.ceildiv(counts[axis.dim], axis.per), axis.entries) for axis in part.axes)
    size = expression.mul(*type.shape[:-2], *lengths, part.entry.size) if is_scratch else None
    return Buffer(f"{name}.{part.name}", (), part.shape(n, k)[-1] * part.entry.size, is_scratch, size=size)


def plan_scratch(touched: Sequence[Sequence[Buffer]]) -> tuple[tuple[ScratchBuffer, ...], Expression]:
    """Places the scratch buffers that the launches touch, and returns them with their total size."""
    arrays = [[array for each in buffers for array in each.arrays if array.is_scratch] for buffers in touched]
    lengths = {
        each.name: each.size or expression.add(expression.mul(*each.leading, each.row_bytes), each.header_bytes)
        for own in arrays
        for each in own
    }
    return place_scratch(lengths, ([each.name for each in own] for own in arrays))
