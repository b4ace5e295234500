"""What every kernel of a program can name: its formats, constants and functions."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from wavesmith.errors import ArgumentError
from wavesmith.formats.builtins import builtin_names, find_builtin
from wavesmith.formats.format import Format
from wavesmith.formats.ggml_types import unknown_format
from wavesmith.formats.instances import find
from wavesmith.formats.parser.source import Source
from wavesmith.formats.parser.syntax import Syntax
from wavesmith.frontend.diagnostics import ReportedError


class Declared(NamedTuple):
    source: Source
    node: Syntax


@dataclass(frozen=True)
class Declarations:
    formats: Mapping[str, Format | None]
    """By their names in lower case. One that has an error is None."""
    constants: Mapping[str, Declared]
    functions: Mapping[str, Declared]
    called: set[str] = field(default_factory=set)
    """The functions that have been inlined, and so checked."""

    def format(self, name: str, what: str, others: tuple[str, ...] = ()) -> Format:
        """Finds a format, or raises an ArgumentError that calls it `what`. A declared one hides a built-in one."""
        is_listed = name.lower() in builtin_names() and name.lower() not in self.formats
        if found := (None if is_listed else find(name, self.formats, self._declared)) or find_builtin(name):
            return found
        known = [*others, *builtin_names(), *(each.name for each in self.formats.values() if each)]
        raise ArgumentError(unknown_format(name.partition("(")[0], what, known))

    def _declared(self, name: str) -> Format:
        if (declared := self.formats[name]) is None:
            raise ReportedError
        return declared
