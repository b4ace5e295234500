"""Generic kernels, whose type parameters stand for any float type or format."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from wavesmith.errors import ArgumentError, CompileError
from wavesmith.formats.builtins import builtin
from wavesmith.formats.parser.source import Span
from wavesmith.formats.parser.syntax import span_of
from wavesmith.formats.prepacking.names import stored_name
from wavesmith.frontend.declarations import Declarations, Declared
from wavesmith.frontend.diagnostics import Diagnostics
from wavesmith.frontend.kernels import Kernel, check_kernel
from wavesmith.frontend.schedules import Schedule, check_schedule
from wavesmith.frontend.signatures import declared_dims
from wavesmith.ir.graph.types import ELEMENTS, FLOATS, TensorType

MAX_TYPE_PARAMETERS = 8
# Before it has its types, a kernel is checked with these: between them they suit every op.
_SAMPLES = ("f16", "q8_0", "f32")
_MOST_TRIALS = 27


@dataclass(frozen=True)
class Generic:
    declared: Declared = field(repr=False)
    declarations: Declarations = field(repr=False)
    schedules: Sequence[Declared] = field(repr=False)

    @property
    def name(self) -> str:
        return str(self.declared.node.children[0])

    @property
    def span(self) -> Span:
        return span_of(self.declared.source, self.declared.node.children[0])

    @property
    def parameters(self) -> tuple[str, ...]:
        return tuple(map(str, self.declared.node.children[1].children))

    @property
    def dims(self) -> tuple[str, ...]:
        return tuple(declared_dims(self.declared.node, self.declarations.constants))

    @property
    def typed_arguments(self) -> dict[str, str]:
        """The arguments whose type is just a type parameter, with that parameter."""
        arguments = (each.children for each in self.declared.node.children[2].children)
        types = {str(name): type.children for name, type in arguments}
        return {
            name: str(word) for name, (word, options, *_) in types.items() if word in self.parameters and not options
        }

    def instance(self, types: Mapping[str, str]) -> tuple[Kernel, list[Schedule]]:
        """Checks the kernel and its schedules for the types of these names."""
        if unbound := [name for name in self.parameters if name not in types]:
            example = " ".join(f"{name}=q4_k" for name in unbound)
            message = f"kernel '{self.name}' needs a type for {', '.join(unbound)}"
            raise self.span.error(message, f"give a format or a float type, as in {example}")
        diagnostics, chosen = Diagnostics(), {name: self._type(name, types[name]) for name in self.parameters}
        found = self._checked(chosen, diagnostics)
        for place in diagnostics.errors:
            diagnostics.errors[place] += self._note(chosen)
        diagnostics.raise_errors()
        assert found is not None
        return found

    def check(self, diagnostics: Diagnostics) -> None:
        """Reports the errors that it has whatever its types are, which are those at the same place in every trial."""
        self._check_parameters()
        trials: list[tuple[Diagnostics, str]] = []
        for types in self._samples():
            trials.append((trial := Diagnostics(), self._note(types)))
            if self._checked(types, trial):
                diagnostics.warnings |= trial.warnings
                return
        fewest, note = min(trials, key=lambda each: len(each[0].errors))
        for place, text in fewest.errors.items():
            if None not in (texts := {trial.errors.get(place) for trial, _ in trials}):
                diagnostics.add(CompileError(text + note * (len(texts) > 1)))

    def sample(self) -> dict[str, str]:
        """Returns types that it can be checked with, in which formats go before floats."""
        for types in self._samples(("q8_0", "f16", "f32")):
            if self._checked(types, Diagnostics()):
                return {name: type.name for name, type in types.items()}
        return dict.fromkeys(self.parameters, "q8_0")

    def _samples(self, names: Sequence[str] = _SAMPLES) -> Iterator[dict[str, TensorType]]:
        """Yields first the choices in which all parameters are alike."""
        choices = itertools.product(names, repeat=len(self.parameters))
        for choice in sorted(choices, key=lambda choice: len(set(choice)))[:_MOST_TRIALS]:
            types = (
                TensorType(name, ()) if name in FLOATS else TensorType("f32", (), builtin(name)) for name in choice
            )
            yield dict(zip(self.parameters, types, strict=True))

    def _check_parameters(self) -> None:
        source, node = self.declared
        for position, name in enumerate(node.children[1].children):
            error = span_of(source, name).error
            if position == MAX_TYPE_PARAMETERS:
                raise error(f"a kernel may have at most {MAX_TYPE_PARAMETERS} type parameters")
            if name in self.parameters[:position]:
                raise error(f"'{name}' is already a type parameter")
            if name.lower() in ELEMENTS:
                raise error(f"'{name}' is an element type, so it cannot name a type parameter")
            if any(name == parameter.children[0] for parameter in node.children[2].children):
                raise error(f"'{name}' names a parameter too, so that {name}=... on a command line would mean either")

    def _checked(
        self, types: Mapping[str, TensorType], diagnostics: Diagnostics
    ) -> tuple[Kernel, list[Schedule]] | None:
        schedules = []
        with diagnostics.step():
            kernel = check_kernel(self.declared, self.declarations, diagnostics, types)
            for source, node in self.schedules:
                with diagnostics.step():
                    schedules.append(check_schedule(source, node, kernel))
        return None if diagnostics.failures else (kernel, schedules)

    def _note(self, types: Mapping[str, TensorType]) -> str:
        chosen = ", ".join(f"{name} = {type.name}" for name, type in types.items())
        return f"\n{self.span}: note: in '{self.name}' with {chosen}"

    def _type(self, parameter: str, text: str) -> TensorType:
        if text.lower() in FLOATS:
            return TensorType(text.lower(), ())
        call = re.fullmatch(r"prepacked\((.+)\)", text, re.IGNORECASE)
        stored = call[1] if call else stored_name(text)
        try:
            format = self.declarations.format(stored or text, "type", () if stored else FLOATS)
            if stored:
                from wavesmith.formats.prepacking.declaration import prepacked

                format = prepacked(format)
        except ArgumentError as error:
            raise ArgumentError(f"{parameter} of '{self.name}' is a format or a float type: {error}") from None
        return TensorType("f32", (), format)
