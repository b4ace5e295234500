"""Manifests as C: for each build, a function that makes the choices and checks of `runtime.plan`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from wavesmith.errors import CompileError
from wavesmith.runtime import expression
from wavesmith.runtime.empty import launch_extents
from wavesmith.runtime.expression import Expression, Operation
from wavesmith.runtime.layout import Needs
from wavesmith.runtime.manifest import Guard, Launch, Number, Parameter, Pointer, Scalar, Stride, TensorMap, Variant
from wavesmith.runtime.parts import COLUMNS, ROWS
from wavesmith.runtime.plan import MAX_GRID, MAX_ROWS
from wavesmith.tools.export import header
from wavesmith.tools.export.embedding import image_name
from wavesmith.tools.export.header import wrapped
from wavesmith.tools.export.library import Build, Library

_OPERATORS = ("add", "sub", "mul", "ceildiv", "div", "max", "min")


def dispatch(library: Library) -> str:
    sections = [_preamble(library), _code_table(library), ['#include "launcher.h"']]
    sections += [_dispatcher(library, index) for index in range(len(library.builds))]
    sections += [_entry_points(library, builds) for builds in library.kernels.values()]
    sections += [[f"const char *{library.name}_error(void) {{ return ws_message; }}"]]
    sections += [[f"wavesmith_status {library.name}_load(void) {{ return ws_load_all(); }}"]]
    return "\n\n".join("\n".join(lines) for lines in sections) + "\n"


def _preamble(library: Library) -> Iterator[str]:
    yield header.banner(library)
    yield "#ifndef _GNU_SOURCE\n#define _GNU_SOURCE  // for dladdr\n#endif"
    yield f'#include "../include/{library.name}.h"\n'
    yield f"#define WS_MOST_ROWS {MAX_ROWS}"
    yield f"#define WS_MOST_GROUPS {_sizes(MAX_GRID)}\n"
    yield from (f'#include "{name}.h"' for name in ("call", "checks", f"{library.platform}_driver"))


def _code_table(library: Library) -> Iterator[str]:
    yield wrapped("static const char *const ws_chips[] = {", [f'"{each}"' for each in library.targets], "};")
    yield wrapped("extern const uint64_t ", [f"{image_name(library, n)}[]" for n in library.codes.values()], ";")
    yield "static const ws_code ws_codes[] = {"
    for (index, launch), number in library.codes.items():
        chip, block = library.targets.index(library.builds[index].target), ", ".join(map(str, launch.block))
        fields = f"{chip}, {{{block}}}, {launch.dynamic_lds_bytes}, {_truth(launch.starts_early)}"
        yield f'    [{number}] = {{"{launch.symbol}", {image_name(library, number)}, {fields}}},'
    yield "};"


def _dispatcher(library: Library, index: int) -> Iterator[str]:
    build = library.builds[index]
    kernel, arrays = build.kernel, build.arrays
    yield f"// {library.folders[index]}"
    yield f"static bool ws_dispatch_{index}(ws_call *call) {{"
    yield wrapped("enum { ", [array.identifier for array in arrays.values()], " };", 2)
    for dim in kernel.dims:
        yield f"  const int64_t dim_{dim} = {_binding(build, dim)};"
    yield from (f"  if ({misfit}) return false;" for misfit in _misfits(build))
    stores = [tensor.written_if or 0 for tensor in kernel.written]
    work = expression.add(*stores, *(expression.mul(*result.shape) for result in kernel.results))
    if expression.dims_in(work) or work == 0:
        yield f"  if ({_value(work)} == 0) return true;"
    yield from (f"  if ({_value(each.least)} > {_value(each.most)}) return false;" for each in kernel.bounds)
    for variant in kernel.variants:
        yield f"  if ({' && '.join(map(_condition, variant.guards)) or 'true'}) {{"
        extents = launch_extents(kernel, variant)
        for each in dict.fromkeys(each for each in extents if each.read):
            yield f"    if ({_none_empty(each.written)} && !({_none_empty(each.read)})) return false;"
        yield from _needs(build, variant)
        for launch, each in zip(variant.launches, extents, strict=True):
            yield from [f"    if ({_none_empty(each.written)})"] * bool(each.written)
            yield from (
                f"{'  ' * bool(each.written)}{line}"
                for line in _launch(build, variant, launch, library.codes[index, launch])
            )
        yield "    return true;\n  }"
    yield "  return false;\n}"


def _binding(build: Build, dim: str) -> str:
    """From the first tensor that has it. That all agree is checked after."""
    tensor = next(argument for argument in build.kernel.arguments if dim in argument.shape)
    axis = tensor.shape.index(dim)
    if tensor.parts is None:
        return f"ws_size(call, {build.arrays[tensor.name].identifier}, {axis})"
    experts = len(tensor.shape) - 2
    part, telling = tensor.parts.telling(ROWS if axis <= experts else COLUMNS)
    array = build.arrays[f"{tensor.name}.{part.name}"].identifier
    if axis < experts:
        return f"ws_size(call, {array}, {axis})"
    return f"ws_mul(ws_size(call, {array}, {experts + part.axes.index(telling)}) / {telling.entries}, {telling.per})"


def _misfits(build: Build) -> Iterator[str]:
    for array in build.arrays.values():
        name, axes = array.identifier, enumerate(array.shape)
        sizes = (f"ws_size(call, {name}, {axis})" if size is None else _value(size) for axis, size in axes)
        yield f"!ws_has_shape(call, {name}, WS_SIZES({', '.join(sizes)}))"
    for tensor in build.kernel.tensors:
        if format := tensor.parts:
            steps = zip(tensor.shape[-2:], (format.rows, format.block), strict=True)
            yield from (f"{_value(size)} % {step}" for size, step in steps if step > 1 and expression.dims_in(size))


def _none_empty(dims: frozenset[str]) -> str:
    return " && ".join(f"dim_{dim}" for dim in sorted(dims)) or "true"


def _condition(guard: Guard) -> str:
    most = "INT64_MAX" if guard.max is None else guard.max
    return f"ws_within({_value(expression.mul(*guard.dims))}, {guard.min}, {most})"


def _needs(build: Build, variant: Variant) -> Iterator[str]:
    for tensor in build.kernel.tensors:
        rows = expression.mul(*(tensor.shape if tensor.type == "i32" else tensor.shape[:-1]))
        if not isinstance(rows, int) or rows > MAX_ROWS:
            yield f"    ws_limit_rows(call, {build.arrays[next(iter(tensor.arrays))].identifier}, {_value(rows)});"
    for name, array in build.arrays.items():
        needs = Needs.of(name, build.kernel.arrays[name], variant)
        limits = {axis: "WS_ANY" if most is None else str(most) for axis, most in needs.strided_axes.items()}
        most = ", ".join(limits.get(axis, "WS_DENSE") for axis in range(len(array.shape) - 1))
        strides = f"WS_SIZES({most})" if most else "NULL"
        yield f"    ws_need_layout(call, {array.identifier}, {needs.alignment}, {strides});"
    yield f"    ws_need_scratch(call, {_value(variant.scratch_bytes)});"


def _launch(build: Build, variant: Variant, launch: Launch, number: int) -> Iterator[str]:
    yield f"    ws_launch(call, {number} /* {launch.symbol} */, {_sizes(launch.grid)},"
    parameters = [_parameter(build, variant, each) for each in launch.parameters]
    yield wrapped("WS_PARAMETERS(", parameters or ["NULL"], "));", 8)


def _parameter(build: Build, variant: Variant, parameter: Parameter) -> str:
    match parameter:
        case Pointer(buffer) if buffer in build.arrays:
            return f"WS_ADDRESS({build.arrays[buffer].identifier})"
        case Pointer(buffer):
            return f"WS_SCRATCH({_value(next(each.offset for each in variant.scratch if each.name == buffer))})"
        case Stride(tensor, axis):
            return f"WS_STRIDE({build.arrays[tensor].identifier}, {axis})"
        case Scalar(value):
            return f"WS_I32({_value(value)})"
        case Number(argument):
            return f"WS_NUMBER({build.scalars.index(argument)})"
        case TensorMap(buffer, _, row_bytes, box_rows, box_bytes, row_step, swizzled):
            address = _parameter(build, variant, Pointer(buffer))
            steps = ", ".join(f"*{_parameter(build, variant, each)}" if each else "-1" for each in parameter.strides)
            axes = f"{len(parameter.sizes)}, {_sizes(parameter.sizes)}, WS_SIZES({steps})"
            box = f"{box_rows}, {box_bytes}, {row_step}, {_truth(swizzled)}"
            return f"WS_TENSOR_MAP({address}, {row_bytes}, {axes}, {box})"
    raise CompileError(f"cannot export {build.kernel.name}: the C launcher cannot pass {parameter}")


def _entry_points(library: Library, builds: Sequence[Build]) -> Iterator[str]:
    first = builds[0]
    name, arrays = first.kernel.name, first.arrays.values()
    yield f"static const ws_array ws_arrays_of_{name}[] = {{"
    for each in arrays:
        yield f'    {{"{each.name}", {len(each.shape)}, {each.block}, {each.block_bytes}, {_truth(each.is_written)}}},'
    yield f"}};\nstatic const ws_build ws_builds_of_{name}[] = {{"
    for build in builds:
        chip, index = library.targets.index(build.target), library.builds.index(build)
        yield f'    {{{chip}, ws_dispatch_{index}, "{build.serves:.1000}"}},'
    tables = [f'"{name}"', f"ws_arrays_of_{name}", str(len(arrays)), f"ws_builds_of_{name}", str(len(builds))]
    yield "};\n" + wrapped(f"static const ws_kernel ws_kernel_for_{name} = {{", tables, "};")
    for suffix, rest, worker in (("", header.CALL, "ws_call_kernel"), ("_scratch", header.QUERY, "ws_query_scratch")):
        yield "\n" + header.prototype(f"{library.name}_{name}{suffix}", first, rest) + " {"
        yield wrapped("const wavesmith_tensor *tensors[] = {", [each.identifier for each in arrays], "};", 2)
        yield f"  ws_layout layouts[{len(arrays)}];"
        if numbers := [f"&{first.arguments[name].identifier}" for name in first.scalars]:
            yield wrapped("void *numbers[] = {", numbers, "};", 2)
        passed = ", ".join(["numbers" if numbers else "NULL", *(re.split(r"\W", parameter)[-1] for parameter in rest)])
        yield f"  return {worker}(&ws_kernel_for_{name}, tensors, layouts, {passed});\n}}"


def _sizes(sizes: Sequence[Expression]) -> str:
    return f"WS_SIZES({', '.join(map(_value, sizes))})"


def _value(size: Expression) -> str:
    if not isinstance(size, Operation):
        return f"dim_{size}" if isinstance(size, str) else str(size)
    if size.op not in _OPERATORS:
        raise CompileError(f"cannot export {size}: the C launcher has no operation '{size.op}'")
    return f"ws_{size.op}({_value(size.left)}, {_value(size.right)})"


def _truth(value: bool) -> str:
    return "true" if value else "false"
