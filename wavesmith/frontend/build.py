"""Turns a checked kernel into graph IR, with one function for each variant."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from mlir import ir
from mlir.dialects import func

from wavesmith import targets
from wavesmith.frontend.kernels import Kernel
from wavesmith.frontend.program import Program
from wavesmith.frontend.schedules import Setting, check_invariance, parse_override, pinned
from wavesmith.frontend.variants import Bindings, Variant, split_bindings, variants, within_margins
from wavesmith.ir.attributes import to_attribute
from wavesmith.ir.context import new_context
from wavesmith.ir.graph.building import Value
from wavesmith.ir.graph.definition import SEGMENTS
from wavesmith.ir.graph.mlir_types import to_mlir
from wavesmith.ir.graph.ops import OPS
from wavesmith.ir.graph.ops.constant import ConstantOp
from wavesmith.ir.graph.types import NUMBER
from wavesmith.ir.locations import location_of


def build_module(
    program: Program,
    kernel_name: str,
    target_name: str,
    bindings: Bindings,
    breaks: Sequence[int] = (),
    override: str = "",
    *,
    holding: Mapping[str, int] | None = None,
) -> ir.Module:
    """Builds the graph of a kernel for all the shapes that `bindings` leave open.

    A new variant starts at each token count in `breaks`. `override` is a schedule that wins over the
    source's. If `holding` gives each run-time dimension a size, only the variant that admits them is built.
    """
    kernel = program.kernel(kernel_name)
    target = targets.load(target_name)
    sizes, limits = split_bindings(kernel, bindings)
    ops = kernel.check_sizes(sizes)
    limits = within_margins(kernel, ops, sizes, limits, holding or {})
    settings = parse_override(override)
    schedules = [schedule for schedule in program.schedules if schedule.applies_to(kernel.name, target.processor)]
    chosen = variants(kernel, ops, schedules, sizes, limits, breaks)
    for value in (value for value in kernel.ops if OPS[value.kind].schedule):
        check_invariance(value, (pinned(value, variant.schedules, settings) for variant in chosen))
    if holding is not None:
        chosen = [variant for variant in chosen if all(guard.admits(holding) for guard in variant.guards)]

    with new_context(), location_of(kernel.span):
        module = ir.Module.create()
        module.operation.attributes["ws.target"] = to_attribute(target.name)
        if kernel.types:
            module.operation.attributes["ws.types"] = to_attribute(list(kernel.types.items()))
        if own := target.description:
            module.operation.attributes["ws.target"] = to_attribute(own.label)
            module.operation.attributes["ws.chip"] = to_attribute(own.data)
        with ir.InsertionPoint(module.body):
            for format in dict.fromkeys(value.type.format for value in kernel.values if value.type.format):
                attributes = {"name": to_attribute(format.name), "declaration": to_attribute(format.declaration)}
                ir.Operation.create("ws.format", attributes=attributes)
            for variant in chosen:
                _build_function(kernel, variant, sizes, settings)
    return module


def build_variant(
    program: Program,
    kernel_name: str,
    target_name: str,
    dims: Mapping[str, int],
    breaks: Sequence[int] = (),
    override: str = "",
) -> ir.Module:
    """Builds, over its whole range, the one variant that serves a call with these dimensions. 0 tokens count as 1."""
    runtime_dims = program.kernel(kernel_name).runtime_dims
    bindings = {name: size for name, size in dims.items() if name not in runtime_dims}
    holding = {name: max(dims[name], 1) for name in runtime_dims}
    return build_module(program, kernel_name, target_name, bindings, breaks, override, holding=holding)


def _build_function(
    kernel: Kernel, variant: Variant, sizes: Mapping[str, int], override: Mapping[str, Setting]
) -> None:
    types = {value: to_mlir(value.type.bound(sizes)) for value in kernel.values}
    parameters = kernel.values[: len(kernel.parameters)]
    inputs = [types[value] for value in parameters]
    function = func.FuncOp(variant.symbol, (inputs, [types[value] for value in kernel.returned]))
    function.attributes["ws.kernel"] = to_attribute(kernel.name)
    function.attributes["ws.guards"] = to_attribute(variant.guards)
    function.attributes["arg_attrs"] = to_attribute([{"ws.name": name} for name in kernel.parameters])
    body = ir.Block.create_at_start(function.body, inputs, [location_of(value.span) for value in parameters])

    built: dict[Value, ir.Value] = dict(zip(parameters, body.arguments, strict=True))
    names = {value: name for name, value in reversed(list(kernel.names.items()))}
    with ir.InsertionPoint(body):
        for value in kernel.ops:
            pins = pinned(value, variant.schedules, override)
            kind, operands, data = value.kind, value.operands, value.bound_attributes(sizes)
            if _is_known(value, sizes):
                kind, operands, data = ConstantOp.kind, (), {"value": value.number(sizes)}
            data = {**data, "name": names.get(value)}
            attributes = {key: _attribute(key, item) for key, item in data.items() if item is not None}
            if pins:
                attributes["pinned"] = to_attribute({name: pin.value for name, pin in pins.items()})
            built[value] = ir.Operation.create(
                f"ws.{kind}",
                results=[types[value]],
                operands=[built[operand] for operand in operands],
                attributes=attributes,
                loc=location_of(value.span, {name: pin.span for name, pin in pins.items()}),
            ).result
        func.ReturnOp([built[value] for value in kernel.returned])


def _is_known(value: Value, sizes: Mapping[str, int]) -> bool:
    """Whether it is an f32 that is computed from specialised dimensions, as `sqrt(K)` is, and so a constant."""
    if value.type != NUMBER or value.kind == ConstantOp.kind:
        return False
    return value.is_fixed and all(name in sizes for step in value.history for name in step.dims)


def _attribute(key: str, data: object) -> ir.Attribute:
    if key == SEGMENTS:
        return ir.DenseI32ArrayAttr.get(data)
    return ir.FloatAttr.get_f32(data) if isinstance(data, float) else to_attribute(data)
