"""Reads the options that several commands take. usage/ declares them."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from wavesmith.errors import ArgumentError, suggestion
from wavesmith.runtime.manifest import Kernel

if TYPE_CHECKING:
    from wavesmith.frontend import Program
    from wavesmith.options import Options
    from wavesmith.runtime.bundle import Bundle


def load_program(given: argparse.Namespace) -> Program:
    """Returns the source's program, in which the generic kernels that are asked for have the given types.

    A type that is not given is that of the stored weight which an argument of that type names.
    The command line has checked it already if it is a plain .ws file.
    """
    from wavesmith import frontend

    program: Program = getattr(given, "programs", {}).get(given.source) or frontend.load(given.source)
    if (name := getattr(given, "kernel", None)) is not None and program.kernel_names:
        _require_kernel(name, program.kernel_names, given.source)
    types, generics = (
        getattr(given, "types", {}),
        (each for each in program.generics.values() if name in (None, each.name)),
    )
    untyped = {
        argument: word for each in generics for argument, word in each.typed_arguments.items() if word not in types
    }
    if untyped and any(":" in word for word in getattr(given, "bindings", ())):
        from wavesmith.tools.argument_files import stored_types

        types = given.types = stored_types(given.bindings, untyped) | types
    return program.instantiated(types, None if name is None else [name])


def for_compiler(given: argparse.Namespace) -> Options:
    from wavesmith.options import Options

    return Options.of(getattr(given, "tuning", None), plugins=given.plugin)


def files_read(given: argparse.Namespace) -> list[str | Path | None]:
    """Lists the source, and the files that it is compiled with."""
    return [given.source, given.tuning, *given.plugin, *filter(_is_toml, listed_targets([given.target or ""]))]


def refuse_plugins(given: argparse.Namespace, compiled: object) -> None:
    if given.plugin:
        raise ArgumentError(f"{compiled} is compiled already, so --plugin has no effect on it; give it with the source")


def listed_targets(values: Sequence[str]) -> list[str]:
    """Commas or spaces set names apart. A file's path may have spaces."""
    items = (item.strip() for value in values for item in value.split(","))
    return list(dict.fromkeys(name for item in items for name in ([item] if _is_toml(item) else item.split())))


def _is_toml(name: str) -> bool:
    return name.lower().endswith(".toml")


def required_target(given: argparse.Namespace) -> str:
    if given.target is None:
        from wavesmith import targets

        raise ArgumentError(f"say which chip to compile for: --target {' | '.join(targets.names())}")
    if "," in given.target:
        raise ArgumentError(f"give one target, not {given.target}; only `explain --html` takes several")
    return str(given.target)


def check_target(given: argparse.Namespace, actual: str) -> None:
    """Refuses options that contradict a bundle or a dump, which has its target and its schedules already."""
    if given.target not in (None, actual) and not _describes(given.target, actual):
        raise ArgumentError(f"{given.source} is for {actual}, not {given.target}")
    if getattr(given, "tuning", None) is not None:
        raise ArgumentError(f"{given.source} is past the point where a table is read; give --tuning with the source")


def check_bundle_target(given: argparse.Namespace, bundle: Bundle) -> None:
    from wavesmith import targets

    is_own = targets.is_file(given.target) and targets.BUNDLE_FILE in bundle.files
    check_target(given, targets.of_bundle(bundle).name if is_own else bundle.manifest.target)


def _describes(target: str, name: str) -> bool:
    from wavesmith import targets

    return targets.is_file(target) and targets.load(target).name == name


def chosen_kernels(kernels: Sequence[Kernel], given: argparse.Namespace) -> list[Kernel]:
    """Returns the kernel that `--kernel` names, or all of them."""
    name, source = given.kernel, given.source
    names = [kernel.name for kernel in kernels]
    if not names:
        raise ArgumentError(f"{source} has no kernel")
    if name is not None:
        _require_kernel(name, names, source)
    return [kernel for kernel in kernels if name in (None, kernel.name)]


def _require_kernel(name: str, names: Sequence[str], source: object) -> None:
    if name not in names:
        raise ArgumentError(f"{source} has no kernel '{name}' (it has {', '.join(names)}){suggestion(name, names)}")


def only_kernel(kernels: Sequence[Kernel], given: argparse.Namespace) -> Kernel:
    chosen = chosen_kernels(kernels, given)
    if len(chosen) > 1:
        names = " | ".join(kernel.name for kernel in chosen)
        raise ArgumentError(f"{given.source} has several kernels; choose one: --kernel {names}")
    return chosen[0]
