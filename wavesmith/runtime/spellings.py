"""How a format with parameters is spelt in a string, and what such an instance is named."""

from __future__ import annotations

import re
from collections.abc import Mapping

from wavesmith.errors import ArgumentError

_CALL = re.compile(r"(\w+)\s*\((.*=.*)\)", re.ASCII | re.DOTALL)
_ARGUMENT = re.compile(r"\s*(\w+)\s*=\s*(?:(-?\d{1,18})|(\w+))\s*", re.ASCII)


def split_call(text: str) -> tuple[str, dict[str, int | str]]:
    """Splits `gptq(bits = 3)` into the name and the values, in lower case. Any other text is a name with no values."""
    if not (call := _CALL.fullmatch(text.strip().lower())):
        return text.lower(), {}
    given: dict[str, int | str] = {}
    for piece in call[2].strip().removesuffix(",").split(","):
        if not (argument := _ARGUMENT.fullmatch(piece)) or argument[1] in given:
            raise ArgumentError(f"in '{text}', give each parameter once and by name, as in gptq(bits = 3, group = 64)")
        given[argument[1]] = argument[3] or int(argument[2])
    return call[1], given


def instance_name(family: str, changed: Mapping[str, int | str]) -> str:
    """Appends each parameter that differs from its default, as in `fp8_group128_scale_bf16`."""
    return family + "".join(f"_{name}{'_' * isinstance(value, str)}{value}".lower() for name, value in changed.items())
