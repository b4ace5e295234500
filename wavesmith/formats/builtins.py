"""The built-in formats: one declaration a file, parsed when first asked for."""

from __future__ import annotations

import functools
import re
from importlib import resources

from wavesmith.errors import ArgumentError
from wavesmith.formats.format import Format
from wavesmith.formats.ggml_types import unknown_format
from wavesmith.formats.parser.declarations import parse_format

_FOLDER = resources.files("wavesmith.formats") / "builtin"
_PLAIN_GGUF_TYPES = {"f32": 0, "f16": 1, "bf16": 30}


@functools.cache
def builtin_names() -> tuple[str, ...]:
    return tuple(sorted(file.name.removesuffix(".ws") for file in _FOLDER.iterdir() if file.name.endswith(".ws")))


@functools.cache
def builtin(name: str) -> Format:
    """Returns the built-in format that has this name, in upper or lower case."""
    if name.lower() not in builtin_names():
        raise ArgumentError(unknown_format(name, "format", builtin_names()))
    file = _FOLDER / f"{name.lower()}.ws"
    # The tests prove each of these.
    return parse_format(file.read_text(encoding="utf-8"), file.name, is_proven=True)


def builtins_of_type(type_id: int) -> list[Format]:
    """Returns the built-in formats that have a GGUF type id. It parses no others."""
    texts = {name: (_FOLDER / f"{name}.ws").read_text(encoding="utf-8") for name in builtin_names()}
    return [builtin(name) for name, text in texts.items() if re.search(rf"\bgguf_type {type_id}\b", text)]


def plain(element: str) -> Format:
    """Returns f16, bf16 or f32 as a format of one element a block, so that plain weights need no path of their own."""
    if element not in _PLAIN_GGUF_TYPES:
        raise ArgumentError(f"'{element}' is not one of {', '.join(_PLAIN_GGUF_TYPES)}")
    items = f"block 1; gguf_type {_PLAIN_GGUF_TYPES[element]}; v: {element}; value(i) = v; encode {{ v = x[0] }}"
    return parse_format(f"format {element} {{ {items} }}")
