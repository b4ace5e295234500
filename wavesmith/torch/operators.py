"""Any kernel as a `torch.library` operator."""

from __future__ import annotations

import hashlib
import itertools
import threading
from collections.abc import Callable, Sequence
from numbers import Integral, Real
from typing import Any

import torch

from wavesmith.errors import ArgumentError
from wavesmith.runtime import signature
from wavesmith.runtime.function import Function
from wavesmith.runtime.manifest import Kernel, Tensor
from wavesmith.runtime.views import DTYPE_NAMES, View

_LIBRARY = torch.library.Library("wavesmith", "FRAGMENT")
_OPERATORS: dict[Function, Operator] = {}
_REGISTERING = threading.Lock()


def op(kernel: Function) -> Operator:
    """Wraps a kernel of a module as an operator, which `torch.compile` can trace. It is called as the kernel is."""
    if not isinstance(kernel, Function):
        types = ' or, if that is generic, module.linear["q4_k"]' * callable(kernel)
        raise ArgumentError(
            f"op takes one kernel of a module, such as module.linear{types}, not {type(kernel).__name__}"
        )
    with _REGISTERING:
        if kernel not in _OPERATORS:
            _OPERATORS[kernel] = Operator(kernel)
        return _OPERATORS[kernel]


class Operator:
    """Calls a kernel through `overload`, torch's operator, which takes a list of tensors and their keys for a dict."""

    def __init__(self, function: Function) -> None:
        self._function, self._kernel = function, function.signature
        arguments = self._kernel.arguments
        self._takes_dicts = any(argument.parts for argument in arguments)
        self._scalars = {index: argument for index, argument in enumerate(arguments) if not argument.shape}
        self._written = [index for index, argument in enumerate(arguments) if argument.written_if is not None]
        parameters = ", ".join(itertools.starmap(_parameter, enumerate(arguments)))
        results = ", ".join("Tensor" for _ in self._kernel.results)
        self.overload = define(_free_name(self._kernel), f"({parameters}) -> ({results})", self._run, self._infer)

    def __call__(self, /, *args: Any, **named: Any) -> Any:
        given = signature.in_order(self._kernel, args, named)
        if self._takes_dicts or self._scalars:
            pairs = zip(self._kernel.arguments, given, strict=True)
            given = [each for argument, value in pairs for each in _passed(argument, value)]
        else:
            for value in given:
                _tensor(value)
        return self.overload(*given)

    def _run(self, *given: Any) -> Any:
        values = self._values(given) if self._takes_dicts else given
        results = self._function(*values)
        for index in self._written:
            torch.autograd.graph.increment_version(values[index])
        # The results must be dense, as they were inferred.
        if isinstance(results, tuple):
            return tuple(result.contiguous() for result in results)
        return results if results is None else results.contiguous()

    def _infer(self, *given: Any) -> Any:
        check_one_device(given)
        return empty_results(self._kernel, self._values(given))

    def _values(self, given: Sequence[Any]) -> list[Any]:
        rest = iter(given)
        return [_joined(next(rest), next(rest)) if each.parts else next(rest) for each in self._kernel.arguments]


def define(name: str, schema: str, run: Callable[..., Any], infer: Callable[..., Any]) -> Any:
    """Registers `torch.ops.wavesmith.NAME`. `infer` gives results of the right shapes, and computes nothing."""
    overload = _define(name, schema, run, infer)
    if not overload._schema.is_mutable:
        torch.library.register_autograd(overload, _refuse_gradients, setup_context=_note_inputs, lib=_LIBRARY)
    return overload


def empty_results(kernel: Kernel, values: Sequence[Any]) -> Any:
    """Checks types and shapes as a call does, and reads no value. Token counts may be symbolic."""
    views = [view for argument, value in zip(kernel.arguments, values, strict=True) for view in _views(argument, value)]
    dims = signature.bind_dims(kernel.arguments, views)
    first = next(value for argument, value in zip(kernel.arguments, values, strict=True) if argument.shape)
    like = next(iter(first.values())) if isinstance(first, dict) else first
    storages = [signature.storage_of(result, dims) for result in kernel.results]
    results = tuple(like.new_empty(each.shape, dtype=getattr(torch, each.dtype)) for each in storages)
    return results[0] if len(results) == 1 else results or None


def shape_of(tensor: torch.Tensor) -> View:
    """Returns a view that has only a type and a shape, since the tensor may have no memory."""
    return View(str(tensor.dtype).removeprefix("torch."), tensor.element_size(), tuple(tensor.shape), (), 0)


def check_one_device(given: Sequence[Any]) -> None:
    """Refuses mixed devices. One meta tensor would make torch infer the results, and so leave them unwritten."""
    tensors = (each for value in given for each in (value if isinstance(value, list) else [value]))
    devices = {each.device for each in tensors if torch.is_tensor(each)}
    if len(devices) > 1:
        places = " and some on the ".join(sorted(map(str, devices)))
        raise ArgumentError(f"some tensors are on the {places} device; load the weights, and put all in one place")


def _parameter(index: int, argument: Tensor) -> str:
    """Spells a parameter of the schema. It is named by its index, since its own name may be a keyword of Python."""
    if not argument.shape:
        return f"{'SymInt' if argument.type == 'i32' else 'float'} t{index}"
    if argument.parts:
        return f"Tensor[] t{index}, str keys{index}"
    return f"Tensor t{index}" if argument.written_if is None else f"Tensor(a{index}!) t{index}"


def _passed(argument: Tensor, value: Any) -> Sequence[Any]:
    """Returns what torch's operator takes for one argument."""
    if argument.shape:
        return _parted(value) if argument.parts else [_tensor(value)]
    kinds = (Integral, torch.SymInt) if argument.type == "i32" else (Real, torch.SymInt, torch.SymFloat)
    if not isinstance(value, kinds):
        raise ArgumentError(f"'{argument.name}' is a scalar {argument.type}, so it cannot be {type(value).__name__}")
    return [value]


def _tensor(value: Any) -> torch.Tensor:
    if not isinstance(value, torch.Tensor):
        raise ArgumentError(f"an operator takes tensors, not {type(value).__name__}")
    return value


def _parted(value: Any) -> tuple[list[torch.Tensor], str]:
    if isinstance(value, dict) and value:
        return [_tensor(each) for each in value.values()], " ".join(value)
    return [_tensor(value)], ""


def _joined(tensors: Sequence[torch.Tensor], keys: str) -> Any:
    return dict(zip(keys.split(" "), tensors, strict=True)) if keys else tensors[0]


def _views(argument: Tensor, value: Any) -> list[View]:
    """Returns an argument's views. Sizes that count bytes or a format's entries are specialised, so become numbers."""
    if not argument.shape:
        return [View(DTYPE_NAMES[argument.type], 4, (1,), (), 0)]
    if not argument.parts:
        view = shape_of(value)
        is_bytes = view.dtype == "uint8" and view.shape
        return [view._replace(shape=(*view.shape[:-1], int(view.shape[-1]))) if is_bytes else view]
    if isinstance(value, dict) and (index := argument.parts.group_index):
        value = {key: each for key, each in value.items() if key != index.name}
    arrays = signature.flattened([argument], [value])
    return [shape_of(each)._replace(shape=tuple(map(int, each.shape))) for each in arrays]


def _define(name: str, schema: str, run: Callable[..., Any], infer: Callable[..., Any]) -> Any:
    _LIBRARY.define(name + schema, tags=(torch.Tag.pt2_compliant_tag,))
    _LIBRARY.impl(name, run, "CompositeExplicitAutograd")
    torch.library.register_fake(f"wavesmith::{name}", infer, lib=_LIBRARY)
    return getattr(torch.ops.wavesmith, name).default


def _free_name(kernel: Kernel) -> str:
    """Picks an operator's name. It must fix the shapes, since torch keeps compiled graphs on disk by such names."""
    digest = hashlib.sha256(repr(kernel.tensors).encode()).hexdigest()[:8]
    names = (f"{kernel.name.lstrip('_') or 'kernel'}_{digest}_{count}" for count in itertools.count())
    return next(name for name in names if not hasattr(torch.ops.wavesmith, name))


def _note_inputs(ctx: Any, inputs: Sequence[Any], output: Any) -> None:
    def form(value: Any) -> Any:
        if isinstance(value, list):
            return [form(each) for each in value]
        return (value.shape, value.dtype) if torch.is_tensor(value) and value.requires_grad else None

    ctx.forms = form(list(inputs))


def _refuse_gradients(ctx: Any, *gradients: torch.Tensor) -> tuple[Any, ...]:
    """`torch.compile` traces a backward pass that may never run, so the refusal is an operator too."""

    def refused(form: Any) -> Any:
        return (
            [refused(each) for each in form] if isinstance(form, list) else form and _NO_GRADIENT(gradients[0], *form)
        )

    return tuple(refused(ctx.forms))


def _no_gradient(*_: object) -> None:
    raise ArgumentError("Wavesmith's kernels are for inference, and no gradient passes through them")


_NO_GRADIENT = _define(
    "no_gradient",
    "(Tensor gradient, SymInt[] shape, ScalarType dtype) -> Tensor",
    _no_gradient,
    lambda gradient, shape, dtype: gradient.new_empty(shape, dtype=dtype),
)
