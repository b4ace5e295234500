"""Packs a compiled variant for `c/entries.c`, which then needs to know nothing of manifests or of ggml's ops.

An entry is 64-bit words. A section is its length in bytes, and its bytes with at least one zero after them.
An expression is an operation and then its operands.

    sections: the name, the text, the conditions, the bytes of scratch, and each launch's grid and arguments
    whether the run is split; the count of launches
    for each: sections of its symbol and its code; its block, its dynamic LDS, and whether it starts early
"""

from __future__ import annotations

import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence

from wavesmith.errors import CompileError
from wavesmith.ggml.memory import Memory, row_bytes
from wavesmith.ggml.runs import Run
from wavesmith.ggml.saving import file_stem, saved_text
from wavesmith.ggml.sizes import Condition, multiple_of
from wavesmith.ggml.translation import Translation, name_of
from wavesmith.runtime import expression
from wavesmith.runtime.bundle import Bundle
from wavesmith.runtime.expression import Expression, Operation
from wavesmith.runtime.layout import Needs
from wavesmith.runtime.manifest import Launch, Parameter, Pointer, Scalar, Stride, TensorMap
from wavesmith.runtime.plan import MAX_GRID, MAX_I32, MAX_ROWS, select_variant

OPERATIONS = ("constant", "number", "add", "sub", "mul", "div", "ceildiv", "max", "min")
POINTER, I32, I64, TENSOR_MAP = range(4)
_IN_SCRATCH = -1
_MAP_AXES = 3


def entry_of(translation: Translation, bundle: Bundle) -> bytes:
    call = _Call(translation, bundle)
    conditions = list(dict.fromkeys(call.conditions()))
    if broken := [each for each in conditions if not each.holds(translation.sizes.numbers)]:
        relation = "equal" if broken[0].is_equation else "be at most"
        left, right = map(translation.sizes.peek, broken[0][:2])
        raise CompileError(
            f"{translation.name} cannot take this call: a size or a stride of {left} must {relation} {right}"
        )
    needed = [each for each in conditions if expression.dims_in(each.left) | expression.dims_in(each.right)]
    launches = [word for launch in call.variant.launches for word in call.launch(launch)]
    sections = _conditions(needed), _words(_expression(call.scratch_bytes)), _words(launches)
    text = saved_text(translation, bundle.manifest.target)
    head = _section(file_stem(translation).encode(), text.encode(), *sections)
    suffix = "hsaco" if bundle.manifest.platform == "hip" else "ptx"
    codes = (
        _section(each.symbol.encode(), bundle.files[f"{each.symbol}.{suffix}"])
        + _words([*each.block, each.dynamic_lds_bytes, each.starts_early])
        for each in call.variant.launches
    )
    return head + _words([False, len(call.variant.launches)]) + b"".join(codes)


def split_entry(run: Run, reason: str) -> bytes:
    """Returns an entry that has each node of runs with these rows compiled by itself."""
    conditions = _conditions([Condition(tensor.size_name(0), tensor.sizes[0]) for tensor in run])
    return _section(name_of(run).encode(), reason.encode(), conditions, b"", b"") + _words([True, 0])


class _Call:
    """A call of a kernel, in terms of the run's numbers."""

    def __init__(self, translation: Translation, bundle: Bundle) -> None:
        self.sizes, (self.kernel,) = translation.sizes, bundle.manifest.kernels
        variant = select_variant(self.kernel, translation.bindings)
        assert variant
        self.variant, self.names = variant, {**translation.dims, **self.sizes.definitions}
        results = zip((each.name for each in self.kernel.results), translation.results, strict=True)
        self.arrays: Mapping[str, Memory] = {**translation.arguments, **dict(results)}
        self.needs = {name: Needs.of(name, size, variant) for name, size in self.kernel.arrays.items()}
        self.scratch = {each.name: (each.offset, each.size) for each in variant.scratch}
        self.scratch_bytes = self._own(variant.scratch_bytes)

    def conditions(self) -> Iterator[Condition]:
        """Yields all that `runtime.plan` and `runtime.layout` check of a call."""
        for left, right, is_equation in (*self.sizes.conditions, *self._limits(), *self._layouts()):
            yield Condition(self._own(left), self._own(right), is_equation)

    def launch(self, launch: Launch) -> Iterator[int]:
        yield from self._values(launch.grid)
        yield len(launch.parameters)
        for parameter in launch.parameters:
            yield from self._argument(parameter)

    def _limits(self) -> Iterator[Condition]:
        yield from (Condition(each.least, each.most, False) for each in self.kernel.bounds)
        for guard in self.variant.guards:
            product = expression.mul(*guard.dims)
            yield Condition(guard.min, product, False)
            yield Condition(product, guard.max or 2**62, False)
        for memory in self.arrays.values():
            rows = memory.shape if memory.type == "i32" else memory.shape[:-1]
            yield Condition(expression.mul(*rows), MAX_ROWS, False)
        for launch in self.variant.launches:
            for groups, lanes, limit in zip(launch.grid, launch.block, MAX_GRID, strict=True):
                yield Condition(groups, min(limit, (2**32 - 1) // lanes), False)
            yield from (Condition(each.value, MAX_I32, False) for each in launch.parameters if isinstance(each, Scalar))

    def _layouts(self) -> Iterator[Condition]:
        for name, memory in self.arrays.items():
            needs = self.needs[name]
            yield multiple_of(expression.add(memory.tensor.address_name, memory.offset), needs.alignment)
            for axis, (stride, dense) in enumerate(self._strides(name)):
                if axis not in needs.strided_axes:
                    yield Condition(stride, dense)
                    continue
                yield multiple_of(stride, needs.alignment)
                if (most := needs.strided_axes[axis]) is not None:
                    yield Condition(stride, most, False)

    def _strides(self, name: str) -> list[tuple[Expression, Expression]]:
        """Returns the stride that code gets for each axis but the last, and the one that would be dense."""
        memory, needs = self.arrays[name], self.needs[name]
        dense, found = row_bytes(memory.type, memory.shape[-1]), []
        for axis in reversed(range(len(memory.shape) - 1)):
            stride = memory.strides[axis]
            if memory.shape[axis] == 1:
                # Nothing steps along it, so ggml's stride may be anything.
                stride = expression.round_up(dense, needs.alignment) if axis in needs.strided_axes else dense
            found.append((stride, dense))
            dense = expression.mul(stride, memory.shape[axis])
        return found[::-1]

    def _stride(self, stride: Stride) -> Expression:
        return self._strides(stride.tensor)[stride.axis][0]

    def _argument(self, parameter: Parameter) -> list[int]:
        match parameter:
            case Pointer(buffer):
                return [POINTER, *self._address(buffer)]
            case Scalar(value):
                return [I32, *self._values([value])]
            case Stride():
                return [I64, *self._values([self._stride(parameter)])]
            case TensorMap(buffer, _, length, box_rows, box_bytes, row_step, swizzled):
                unused = _MAP_AXES - len(parameter.sizes)
                distances = [self._stride(each) if each else -1 for each in parameter.strides]
                axes = len(parameter.sizes), *parameter.sizes, *[1] * unused, *distances, *[-1] * unused
                fields = length, *axes, box_rows, box_bytes, row_step, swizzled
                return [TENSOR_MAP, *self._address(buffer), *self._values(fields)]
        raise CompileError(f"the ggml backend cannot pass {parameter}")

    def _address(self, buffer: str) -> list[int]:
        if buffer in self.scratch:
            return [_IN_SCRATCH, *self._values(self.scratch[buffer])]
        memory = self.arrays[buffer]
        return [memory.tensor.index, *self._values([memory.offset])]

    def _values(self, values: Iterable[Expression]) -> list[int]:
        return [word for value in values for word in _expression(self._own(value))]

    def _own(self, value: Expression) -> Expression:
        """Replaces the kernel's dimensions, and those that are derived, by the run's numbers."""
        if isinstance(value, Operation):
            return Operation(value.op, self._own(value.left), self._own(value.right))
        return self._own(self.names[value]) if isinstance(value, str) and value in self.names else value


def _expression(value: Expression) -> list[int]:
    if isinstance(value, Operation):
        return [OPERATIONS.index(value.op), *_expression(value.left), *_expression(value.right)]
    if isinstance(value, str):
        return [OPERATIONS.index("number"), int(value.removeprefix("n"))]
    return [OPERATIONS.index("constant"), value]


def _conditions(conditions: Sequence[Condition]) -> bytes:
    each = ([is_equation, *_expression(left), *_expression(right)] for left, right, is_equation in conditions)
    return _words([len(conditions), *(word for words in each for word in words)])


def _words(words: Sequence[int]) -> bytes:
    return struct.pack(f"<{len(words)}q", *words)


def _section(*contents: bytes) -> bytes:
    return b"".join(_words([len(each)]) + each + bytes(8 - len(each) % 8) for each in contents)
