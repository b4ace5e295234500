"""The built-in formats: one declaration a file, parsed when first asked for."""

from __future__ import annotations

import functools
import re
from importlib import resources

from wavesmith.errors import ArgumentError
from wavesmith.formats.format import Format, Setting
from wavesmith.formats.ggml_types import unknown_format
from wavesmith.formats.instances import find
from wavesmith.formats.parser.declarations import parse_format, with_parameters

_FOLDER = resources.files("wavesmith.formats") / "builtin"
_PLAIN_GGUF_TYPES = {"f32": 0, "f16": 1, "bf16": 30}
_NAMED_INSTANCES: dict[str, tuple[str, dict[str, Setting]]] = {
    "awq_int4": ("awq", {}),
    "gptq_int4": ("gptq", {}),
    "gptq_v2_int4": ("gptq", {"version": 2}),
    "mxfp8": ("fp8", {"group": 32, "scale": "e8m0"}),
}


@functools.cache
def builtin_names() -> tuple[str, ...]:
    declared = (file.name.removesuffix(".ws") for file in _FOLDER.iterdir() if file.name.endswith(".ws"))
    return tuple(sorted([*declared, *_NAMED_INSTANCES]))


@functools.cache
def builtin(name: str) -> Format:
    """Returns the built-in format that has this name in upper or lower case, or the instance that it spells."""
    if (found := find_builtin(name)) is None:
        raise ArgumentError(unknown_format(name.partition("(")[0], "format", builtin_names()))
    return found


def find_builtin(name: str) -> Format | None:
    return find(name, builtin_names(), _listed)


def is_builtin(format: Format) -> bool:
    """Whether its name alone tells it, because that is the name of a built-in format or of an instance of one."""
    try:
        return find_builtin(format.name) == format
    except ArgumentError:
        return False


def by_usual_name(format: Format) -> Format:
    """Returns an instance of a built-in format under the name of its own that it has, if it has one."""
    named = (_listed(name) for name, (family, _) in _NAMED_INSTANCES.items() if format.name.startswith(family))
    return next((each for each in named if each.parameters == format.parameters), format)


@functools.cache
def _listed(name: str) -> Format:
    # The tests prove each of these.
    if name in _NAMED_INSTANCES:
        family, given = _NAMED_INSTANCES[name]
        return with_parameters(_listed(family).declaration, tuple(given.items()), name, is_proven=True)
    file = _FOLDER / f"{name}.ws"
    return parse_format(file.read_text(encoding="utf-8"), file.name, is_proven=True)


def builtins_of_type(type_id: int) -> list[Format]:
    """Returns the built-in formats that have a GGUF type id. It parses no others."""
    declared = (name for name in builtin_names() if name not in _NAMED_INSTANCES)
    texts = {name: (_FOLDER / f"{name}.ws").read_text(encoding="utf-8") for name in declared}
    return [builtin(name) for name, text in texts.items() if re.search(rf"\bgguf_type {type_id}\b", text)]


def plain(element: str) -> Format:
    """Returns f16, bf16 or f32 as a format of one element a block, so that plain weights need no path of their own."""
    if element not in _PLAIN_GGUF_TYPES:
        raise ArgumentError(f"'{element}' is not one of {', '.join(_PLAIN_GGUF_TYPES)}")
    items = f"block 1; gguf_type {_PLAIN_GGUF_TYPES[element]}; v: {element}; value(i) = v; encode {{ v = x[0] }}"
    return parse_format(f"format {element} {{ {items} }}")
