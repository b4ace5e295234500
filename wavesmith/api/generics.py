"""A generic kernel of a module."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn

from wavesmith import frontend
from wavesmith.errors import ArgumentError
from wavesmith.runtime.function import Function, type_names


class GenericFunction:
    """Index it with a type for each of its type parameters, as in `linear["q4_k"]`, to get a kernel to call."""

    def __init__(
        self, program: frontend.Program, name: str, function_of: Callable[[frontend.Program, frontend.Kernel], Function]
    ) -> None:
        self._program, self._generic, self._function_of = program, program.generics[name], function_of
        self._instances: dict[tuple[str, ...], Function] = {}

    def __repr__(self) -> str:
        return f"<generic kernel {self._generic.name}<{', '.join(self._generic.parameters)}>>"

    def __getitem__(self, types: Any) -> Function:
        names, generic = tuple(name.lower() for name in type_names(types)), self._generic
        if names not in self._instances:
            if len(names) != len(generic.parameters):
                raise self._usage(f"takes {len(generic.parameters)} type(s), not {len(names)}")
            program = self._program.instantiated(dict(zip(generic.parameters, names, strict=True)), [generic.name])
            # Of two threads that get here, both take the first's, and so share its code.
            self._instances.setdefault(names, self._function_of(program, program.kernel(generic.name)))
        return self._instances[names]

    def __call__(self, /, *args: Any, **named: Any) -> NoReturn:
        raise self._usage("is generic")

    def _usage(self, complaint: str) -> ArgumentError:
        name, parameters = self._generic.name, self._generic.parameters
        example = ", ".join('"q4_k"' for _ in parameters)
        return ArgumentError(f"{name} {complaint}; give a type for {', '.join(parameters)}, as in {name}[{example}]")
