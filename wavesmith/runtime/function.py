"""A kernel as a Python callable."""

from __future__ import annotations

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from numbers import Integral
from typing import Any

from wavesmith.errors import ArgumentError, DeviceError, suggestion
from wavesmith.runtime import dict_results, dlpack, scalars, signature, tensors
from wavesmith.runtime.bundle import Bundle
from wavesmith.runtime.emulated import EmulatedGpu
from wavesmith.runtime.gpu import Gpu, find_gpu, gpus
from wavesmith.runtime.host import HostDevice, aligned_bytes, run_on_host
from wavesmith.runtime.manifest import Kernel
from wavesmith.runtime.plan import LaunchReport, Plan, plan_call
from wavesmith.runtime.resident import ResidentCall, first_tensor, operand_names, written_operands
from wavesmith.runtime.spellings import instance_name, split_call
from wavesmith.runtime.views import Array, Borrowed, View, is_on_gpu, is_torch, numpy_dtype, view_of

Dims = Mapping[str, int]
Stager = Callable[[Dims], dict[str, str]]
_MAX_PREPARED_CALLS = 4096


def type_names(types: Any) -> list[str]:
    """Reads what stands between the brackets after a generic kernel: names or formats, with commas between."""
    names: list[Any] = [getattr(each, "name", each) for each in (types if isinstance(types, tuple) else (types,))]
    if not all(isinstance(name, str) for name in names):
        raise ArgumentError(f"a type is given by its name, such as 'q4_k' or 'f16', or as a format, not as {types!r}")
    return names


def are_same_types(given: Sequence[str], stored: Sequence[str]) -> bool:
    """Compares names of types in either case. A manifest spells `prepacked(q4_k)` with its layout's number."""
    spelt = [re.sub(r"^prepacked\d+_(\w+)$", r"prepacked(\1)", name.lower()) for name in (*given, *stored)]
    spelt = [
        re.sub(r"\w+\s*\([^()]*=[^()]*\)", lambda call: instance_name(*split_call(call[0])), each) for each in spelt
    ]
    return spelt[: len(given)] == spelt[len(given) :]


class Function(ABC):
    """Call it with the kernel's arguments, by position or by name. It returns the result, a tuple of them, or None.

    NumPy arrays give NumPy arrays, and tensors give tensors. `out` receives the results, `scratch` is a
    uint8 array of `scratch_bytes(...)`, and `stream` is where the launches of a call on GPU tensors go.
    """

    def __init__(self, kernel: Kernel, stages_for: Stager | None = None) -> None:
        self._stages_for = stages_for
        self.signature = kernel
        self.last_launches: Sequence[LaunchReport] = ()
        self._names = operand_names(kernel)
        self._inputs = len(kernel.arrays) - len(kernel.result_arrays)
        self._written = written_operands(kernel)
        self._scalars, self._first = kernel.scalars, first_tensor(kernel)
        self._takes_dicts = any(argument.parts for argument in kernel.arguments)
        self._gives_dicts = any(result.parts for result in kernel.results)
        self._prepared: dict[Hashable, ResidentCall] = {}

    def __repr__(self) -> str:
        arguments = ", ".join(f"{argument.name}: {argument}" for argument in self.signature.arguments)
        results = ", ".join(map(str, self.signature.results))
        return f"<kernel {self.signature.name}({arguments}){results and ' -> '}{results}>"

    def __call__(self, /, *args: Any, out: Any = None, scratch: Any = None, stream: Any = None, **named: Any) -> Any:
        outputs = signature.outputs_in_order(self.signature, out)
        arrays = dict_results.arrays_for(self.signature.results, outputs) if self._gives_dicts else outputs
        operands = [*self._arrays(args, named), *arrays, scratch]
        held = self._without_scalars(operands) if self._scalars else operands
        if call := self._prepared.get(tensors.torch_forms(held)):
            self.last_launches = call.reports
            addresses = [0 if each is None else each.data_ptr() for each in held]
            results = call(held, self._with_bits(addresses, operands) if self._scalars else addresses, stream)
        else:
            results = self._checked_call(operands, stream)
        if self._gives_dicts:
            results = dict_results.finished(self.signature.results, results, outputs, stream)
        return results[0] if len(results) == 1 else tuple(results) or None

    def __getitem__(self, types: Any) -> Function:
        """An instance of a generic kernel, as a bundle has it, answers to its own types as the generic one does."""
        own, name = self.signature.fixed_types, self.signature.name
        if not own:
            raise ArgumentError(f"{name} is not generic, so it takes no types")
        if not are_same_types(type_names(types), list(own.values())):
            raise ArgumentError(f"{name} was compiled for {', '.join(f'{key}={type}' for key, type in own.items())}")
        return self

    def scratch_bytes(self, /, *args: Any, **named: Any) -> int:
        """Returns how much scratch a call with these arguments uses."""
        values = self._borrowed(self._arrays(args, named), None)
        views = [view_of(value, name) for name, value in zip(self._names, values, strict=False)]
        dims = signature.bind_dims(self.signature.arguments, views)
        return 0 if signature.is_empty_call(self.signature, dims) else self._scratch_bytes(dims)

    def stages(self, /, **dims: int) -> dict[str, str]:
        """Returns the IR after each pass, then "llvm", "hip" and "assembly", for the variant of these sizes."""
        name, known = self.signature.name, self.signature.dims
        if self._stages_for is None:
            raise ArgumentError(f"{name} has no stages in a bundle or on the reference device; compile its source")
        for dim, size in dims.items():
            if dim not in known:
                raise ArgumentError(
                    f"{name} has no dimension '{dim}' (it has {', '.join(known)}){suggestion(dim, known)}"
                )
            if isinstance(size, bool) or not isinstance(size, Integral) or size < 1:
                raise ArgumentError(f"{dim} must be a positive integer, not {size!r}")
        return self._stages_for({dim: int(size) for dim, size in dims.items()})

    def _arrays(self, args: Sequence[Any], named: Mapping[str, Any]) -> Sequence[Any]:
        values = signature.in_order(self.signature, args, named)
        return signature.flattened(self.signature.arguments, values) if self._takes_dicts else values

    def _borrowed(self, values: Sequence[Any], stream: Any) -> list[Any]:
        values = [
            scalars.array_of(self._scalars[at], each) if at in self._scalars else each for at, each in enumerate(values)
        ]
        handle = tensors.current_stream(values[self._first]) if stream is None else tensors.stream_handle(stream)
        return [dlpack.borrowed(value, name, handle) for name, value in zip(self._names, values, strict=False)]

    def _without_scalars(self, operands: Sequence[Any]) -> list[Any]:
        return [None if index in self._scalars else each for index, each in enumerate(operands)]

    def _with_bits(self, addresses: list[int], operands: Sequence[Any]) -> list[int]:
        for index, argument in self._scalars.items():
            addresses[index] = scalars.bits_of(argument, operands[index])
        return addresses

    def _checked_call(self, given: Sequence[Any], stream: Any) -> list[Any]:
        operands = self._borrowed(given, stream)
        if is_on_gpu(operands[self._first]):
            results = self._call_on_gpu(operands, stream)
        elif stream is None:
            results = self._call_on_host(operands)
        else:
            raise ArgumentError("'stream' is for tensors on a GPU; a call on arrays in host memory waits for its end")
        return [made if out is None else out for made, out in zip(results, given[self._inputs :], strict=False)]

    @abstractmethod
    def _scratch_bytes(self, dims: Dims) -> int: ...

    @abstractmethod
    def _compute(self, dims: Dims, arguments: list[Array], results: list[Array], scratch: Array | None) -> None: ...

    def _call_on_gpu(self, operands: list[Any], stream: Any) -> list[Any]:
        raise ArgumentError(
            f"'{self._names[self._first]}' is on a GPU, but the kernel was not loaded with device=\"gpu\""
        )

    def _call_on_host(self, operands: list[Any]) -> list[Any]:
        kernel, count = self.signature, self._inputs
        self._check_placement(operands, on_gpu=False)
        arrays: list[Any] = [
            value if value is None else tensors.to_numpy(value, name)
            for name, value in zip(self._names, operands, strict=True)
        ]
        dims, views = self._check(arrays)
        given = {index: (self._names[index], view) for index, view in enumerate(views) if view is not None}
        written = [given.pop(index) for index in self._written if index in given]
        signature.check_disjoint(list(given.values()), written)

        for index, (dtype, itemsize, shape) in enumerate(signature.result_storages(kernel, dims), count):
            if arrays[index] is None:
                arrays[index] = aligned_bytes(math.prod(shape) * itemsize).view(numpy_dtype(dtype)).reshape(shape)
                operands[index] = tensors.to_torch(arrays[index]) if is_torch(operands[self._first]) else arrays[index]
        self.last_launches = ()
        if not signature.is_empty_call(kernel, dims):
            self._compute(dims, arrays[:count], arrays[count:-1], arrays[-1])
        return operands[count:-1]

    def _check_placement(self, operands: Sequence[Any], on_gpu: bool) -> None:
        for index, (name, value) in enumerate(zip(self._names, operands, strict=True)):
            if (value is None and index >= self._inputs) or index in self._scalars:
                continue
            view_of(value, name)
            if is_on_gpu(value) != on_gpu:
                first = self._names[self._first]
                here, there = (first, name) if on_gpu else (name, first)
                raise ArgumentError(f"'{here}' is on a GPU and '{there}' is not; put them in one place")

    def _check(self, operands: Sequence[Any]) -> tuple[dict[str, int], list[View | None]]:
        """Checks types, shapes and sizes."""
        kernel, count = self.signature, self._inputs
        views = [
            None if each is None else view_of(each, name) for name, each in zip(self._names, operands, strict=True)
        ]
        dims = signature.bind_dims(kernel.arguments, [view for view in views[:count] if view])
        for index in self._written:
            if index < count and (view := views[index]):
                signature.check_writable(view, self._names[index])
        signature.check_outputs(kernel.results, views[count:-1], dims)
        if views[-1] is not None:
            needed = 0 if signature.is_empty_call(kernel, dims) else self._scratch_bytes(dims)
            signature.check_scratch(views[-1], needed)
        return dims, views


class CompiledFunction(Function):
    """Runs on a GPU or on the emulator. `code_for` gives the bundle that has this kernel for some dimensions."""

    def __init__(
        self,
        kernel: Kernel,
        code_for: Callable[[Dims], Bundle],
        *,
        target: str,
        platform: str,
        emulated: bool,
        stages_for: Stager | None = None,
    ) -> None:
        super().__init__(kernel, stages_for)
        self._code_for = code_for
        self._target, self._platform, self._emulated = target, platform, emulated

    def _plan(self, dims: Dims) -> Plan:
        bundle = self._code_for(dims)
        kernel = next(each for each in bundle.manifest.kernels if each.name == self.signature.name)
        return plan_call(bundle, kernel, dims)

    def _scratch_bytes(self, dims: Dims) -> int:
        return self._plan(dims).scratch_bytes

    def _compute(self, dims: Dims, arguments: list[Array], results: list[Array], scratch: Array | None) -> None:
        device = self._host_device()
        self.last_launches = tuple(run_on_host(device, self._plan(dims), arguments, results, scratch))

    def _host_device(self) -> HostDevice:
        if self._emulated:
            return EmulatedGpu()
        try:
            return find_gpu(self._platform, self._target)
        except DeviceError as error:
            advice = '; device="emulator" runs without one' if self._platform == "hip" else ""
            raise DeviceError(f"no {self._target} GPU to run on: {error}{advice}") from None

    def _call_on_gpu(self, operands: list[Any], stream: Any) -> list[Any]:
        if self._emulated:
            return super()._call_on_gpu(operands, stream)
        self._check_placement(operands, on_gpu=True)
        gpu = self._gpu_holding(held := self._without_scalars(operands))
        forms, addresses = zip(*map(tensors.form_and_address, held), strict=True)
        # Other libraries do not say which GPU holds an array, so its form alone does not fix the call.
        key = tensors.torch_forms(held) or (forms, gpu.ordinal, is_torch(operands[self._first]))
        call = self._prepared.get(key)
        if call is None:
            if len(self._prepared) >= _MAX_PREPARED_CALLS:
                self._prepared.clear()
            call = self._prepared[key] = self._prepare(gpu, operands)
        self.last_launches = call.reports
        return call(operands, self._with_bits(list(addresses), operands), stream)

    def _prepare(self, gpu: Gpu, operands: Sequence[Any]) -> ResidentCall:
        dims, views = self._check(operands)
        plan = None if signature.is_empty_call(self.signature, dims) else self._plan(dims)
        return ResidentCall(gpu, self.signature, dims, plan, views, operands[self._first])

    def _gpu_holding(self, operands: Sequence[Any]) -> Gpu:
        holders: dict[int, str] = {}
        for name, value in zip(self._names, operands, strict=True):
            if is_torch(value):
                holders.setdefault(value.device.index, name)
            elif isinstance(value, Borrowed):
                if value.platform != self._platform:
                    raise ArgumentError(f"'{name}' is in {value.platform} memory, out of reach of {self._target}")
                holders.setdefault(value.ordinal, name)
            elif value is not None and (address := view_of(value, name).address):
                holders.setdefault(gpus(self._platform)[0].driver.device_holding(address), name)
        if len(holders) > 1:
            places = " and ".join(f"'{name}' is on GPU {ordinal}" for ordinal, name in holders.items())
            raise ArgumentError(f"{places}; put them on one")
        return find_gpu(self._platform, self._target, next(iter(holders), None))
