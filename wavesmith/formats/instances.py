"""Finds a format by a spelling that may give its parameters: `gptq(bits = 3)`, or the name of that, `gptq_bits3`."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping

from wavesmith.errors import ArgumentError, CompileError, suggestion
from wavesmith.formats.format import Format, Setting
from wavesmith.formats.parser.declarations import with_parameters
from wavesmith.runtime.spellings import split_call


def instance(format: Format, given: Mapping[str, Setting]) -> Format:
    """Returns a format with other values for some of its parameters. Raises ArgumentError if they do not suit it."""
    for name in (name for name in given if name not in format.parameters):
        known = f"; it has {', '.join(format.parameters)}" if format.parameters else "; it has none"
        raise ArgumentError(f"{format.name} has no parameter '{name}'{suggestion(name, format.parameters) or known}")
    try:
        return with_parameters(format.declaration, tuple(given.items())) if given else format
    except CompileError as error:
        spelling = f"{format.name}({', '.join(f'{name} = {value}' for name, value in given.items())})"
        raise ArgumentError(f"{spelling}: {str(error).splitlines()[0].partition(' error: ')[2]}") from None


def find(text: str, names: Collection[str], named: Callable[[str], Format]) -> Format | None:
    """Finds one of the formats that have these `names` in lower case, or an instance of one."""
    name, given = split_call(text)
    if name in names:
        return instance(format := named(name), _in_own_case(format, given))
    for family in sorted((each for each in names if name.startswith(f"{each}_") and not given), key=len, reverse=True):
        format = named(family)
        pattern = "".join(rf"(?:_{each.lower()}(\d{{1,10}}|_[a-z0-9]+))?" for each in format.parameters)
        if match := re.fullmatch(pattern, name.removeprefix(family)):
            found = ((each, value) for each, value in zip(format.parameters, match.groups(), strict=True) if value)
            return instance(format, {each: int(value) if value.isdigit() else value[1:] for each, value in found})
    return None


class Formats(dict[str, Format]):
    """Formats by name. Indexing also takes any spelling of an instance of one."""

    def __missing__(self, text: str) -> Format:
        lower = {name.lower(): format for name, format in self.items()}
        if not isinstance(text, str) or (found := find(text, lower, lower.__getitem__)) is None:
            raise KeyError(text)
        return found


def _in_own_case(format: Format, given: Mapping[str, Setting]) -> dict[str, Setting]:
    own = {name.lower(): name for name in format.parameters}
    return {own.get(name, name): value for name, value in given.items()}
