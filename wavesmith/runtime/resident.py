"""Calls on tensors that are on a GPU already: nothing is copied, and nothing waits."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

from wavesmith.errors import ArgumentError
from wavesmith.runtime import signature, tensors
from wavesmith.runtime.gpu import Gpu, Launcher
from wavesmith.runtime.layout import Needs
from wavesmith.runtime.manifest import SCRATCH_ALIGNMENT, Kernel
from wavesmith.runtime.plan import LaunchReport, Plan
from wavesmith.runtime.signature import Storage
from wavesmith.runtime.views import View, dense_strides, is_torch

_SCRATCH_NEEDS = Needs(SCRATCH_ALIGNMENT, {})


class ResidentCall:
    """A call that is checked once for given types, shapes and strides. With new addresses, only those are checked.

    Its operands are the arguments' arrays, the results and the scratch. One that is None is allocated on the device of
    `like`, the first tensor. With no plan, the results are empty and there is nothing to launch.
    """

    def __init__(
        self, gpu: Gpu, kernel: Kernel, dims: dict[str, int], plan: Plan | None, views: Sequence[View | None], like: Any
    ) -> None:
        self._torch_stream = tensors.torch_streams() if is_torch(like) else None
        self._ordinal = gpu.ordinal
        self._names = operand_names(kernel)
        self._arguments = len(kernel.arrays) - len(kernel.result_arrays)
        self._views, scalars = views, kernel.scalars
        self._first = first_tensor(kernel)
        self._needs = [*plan.needs, _SCRATCH_NEEDS] if plan else []
        for name, view, needs in zip(self._names, views, self._needs, strict=False):
            if view is not None and (misfit := needs.misfit(view)):
                raise ArgumentError(f"'{name}' {misfit}")

        storages = signature.result_storages(kernel, dims)
        if plan and plan.scratch_bytes:
            storages.append(Storage("uint8", 1, (plan.scratch_bytes,)))
        self._to_allocate = {
            index: (storage, self._strides_for(index, storage))
            for index, storage in enumerate(storages, self._arguments)
            if views[index] is None
        }
        if self._to_allocate and not is_torch(like):
            missing = self._names[next(iter(self._to_allocate))]
            raise ArgumentError(f"pass '{missing}': only torch tensors can be allocated for you")
        self._allocators = [(index, tensors.allocator(like, *layout)) for index, layout in self._to_allocate.items()]
        given = [(index, view.span) for index, view in enumerate(views) if view is not None and index not in scalars]
        self._alignments = [(index, self._needs[index].alignment) for index, _ in given] if plan else []
        written = written_operands(kernel)
        pairs = ((a, b) if b[0] in written else (b, a) for a, b in itertools.combinations(given, 2))
        self._conflicts = [(*a, *b) for a, b in pairs if b[0] in written]
        self._launcher = self._make_launcher(gpu, plan) if plan else None
        self.reports: Sequence[LaunchReport] = tuple(self._launcher.reports) if self._launcher else ()

    def __call__(self, operands: list[Any], addresses: list[int], stream: Any) -> list[Any]:
        """Starts the launches, and returns the results. A scalar has its bits among the `addresses`."""
        self._check(addresses)
        first = operands[self._first]
        current = self._torch_stream(self._ordinal) if self._torch_stream else tensors.current_stream(first)
        handle = current if stream is None else tensors.stream_handle(stream)
        if handle == current:
            self._allocate(operands, addresses)
        elif self._allocators:
            with tensors.allocating_on(handle, self._ordinal):
                self._allocate(operands, addresses)
        if self._launcher:
            self._launcher.launch(addresses, handle)
        return operands[self._arguments : -1]

    def _strides_for(self, index: int, storage: Storage) -> tuple[int, ...]:
        if not self._needs:
            return dense_strides(storage.shape, storage.itemsize)
        strides = self._needs[index].tightest_strides(storage.shape, storage.itemsize)
        if misfit := self._needs[index].misfit(View(*storage, strides, address=0)):
            raise ArgumentError(f"the result {misfit}")
        return strides

    def _make_launcher(self, gpu: Gpu, plan: Plan) -> Launcher:
        strides = {}
        for index, name in enumerate(plan.kernel.arrays):
            view = self._views[index]
            strides[name] = self._needs[index].kernel_strides(view) if view else self._to_allocate[index][1]
        return Launcher(gpu, plan, strides)

    def _check(self, addresses: Sequence[int]) -> None:
        for index, alignment in self._alignments:
            if addresses[index] % alignment:
                name, view = self._operand(index, addresses)
                raise ArgumentError(f"'{name}' {self._needs[index].misfit(view)}")
        for other, other_span, written, span in self._conflicts:
            if -span < addresses[written] - addresses[other] < other_span:
                signature.check_disjoint([self._operand(other, addresses)], [self._operand(written, addresses)])

    def _operand(self, index: int, addresses: Sequence[int]) -> tuple[str, View]:
        view = self._views[index]
        assert view is not None
        return self._names[index], view._replace(address=addresses[index])

    def _allocate(self, operands: list[Any], addresses: list[int]) -> None:
        for index, allocate in self._allocators:
            operands[index] = tensor = allocate()
            addresses[index] = tensor.data_ptr()


def first_tensor(kernel: Kernel) -> int:
    """Returns the place of the first operand that is no scalar. It says where a call runs, and on what stream."""
    return next(index for index in itertools.count() if index not in kernel.scalars)


def written_operands(kernel: Kernel) -> list[int]:
    """Returns the places of the operands that a call writes: some arguments, the results and the scratch."""
    arrays, first_result = list(kernel.arrays), len(kernel.arrays) - len(kernel.result_arrays)
    return [*(arrays.index(argument.name) for argument in kernel.written), *range(first_result, len(arrays) + 1)]


def operand_names(kernel: Kernel) -> list[str]:
    """Returns the operands' names as the caller knows them."""
    count = len(kernel.results)
    results = ["out"] if count == 1 else [f"out[{index}]" for index in range(count)]
    pairs = zip(results, kernel.results, strict=True)
    results = [label + name.removeprefix(result.name) for label, result in pairs for name in result.arrays]
    return [*(name for argument in kernel.arguments for name in argument.arrays), *results, "scratch"]
