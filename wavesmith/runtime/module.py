"""A set of kernels that can be called, and the way to get one from a bundle."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from wavesmith.errors import ArgumentError, suggestion
from wavesmith.runtime.bundle import Bundle
from wavesmith.runtime.function import CompiledFunction, Function


class UnknownKernelError(ArgumentError, AttributeError):
    """This is also an AttributeError, so that `hasattr` and `getattr` work on a module."""


class Module:
    """Each kernel is an attribute, and is in `kernels`. `formats` holds the source's formats, and none of a bundle."""

    def __init__(self, target: str | None, kernels: Mapping[str, Any], formats: Mapping[str, Any]) -> None:
        self.target = target
        self.kernels = kernels
        self.formats = formats
        for name, function in kernels.items():
            vars(self).setdefault(name, function)

    def __getattr__(self, name: str) -> Function:
        known = vars(self).get("kernels", {})
        raise UnknownKernelError(f"the module has no kernel '{name}'{suggestion(name, known)}")

    def __repr__(self) -> str:
        return f"<wavesmith module for {self.target or 'any target'}: {', '.join(self.kernels)}>"


def module_of(bundle: Bundle, device: str) -> Module:
    target, platform = bundle.manifest.target, bundle.manifest.platform
    functions = {
        kernel.name: CompiledFunction(
            kernel, lambda _: bundle, target=target, platform=platform, emulated=device == "emulator"
        )
        for kernel in bundle.manifest.kernels
    }
    return Module(target, functions, {})


def check_choice(option: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        listed = ", ".join(choices)
        raise ArgumentError(f"the {option} must be one of {listed}, not {value!r}{suggestion(str(value), choices)}")
