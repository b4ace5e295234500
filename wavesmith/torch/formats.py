"""A format as text, which an operator can take: the name of a built-in one, or else its declaration."""

from __future__ import annotations

import functools
import re
from typing import TYPE_CHECKING

from wavesmith.errors import ArgumentError, CompileError
from wavesmith.runtime.manifest import ELEMENT_BYTES, BlockFormat
from wavesmith.runtime.parts import PartsFormat
from wavesmith.runtime.spellings import instance_name, split_call
from wavesmith.torch.library import has_compiler, precompiled_storage

if TYPE_CHECKING:
    from wavesmith.formats.format import Format

_PREPACKED = re.compile(r"^prepacked\((\w+)\)$")


def text_of(format: str | Format) -> str:
    text = format if isinstance(format, str) else getattr(format, "declaration", None)
    if not isinstance(text, str):
        raise ArgumentError(f"a format is a name or an entry of a module's `formats`, not {format!r:.60}")
    if name_of(text).lower() in ELEMENT_BYTES:
        raise ArgumentError(f"{name_of(text)} is no quantized format; torch's own modules hold plain weights")
    if "=" in text and not _is_declaration(text):
        return parsed(text).name if has_compiler() else instance_name(*split_call(text))
    return text if _is_declaration(text) else text.lower()


def name_of(text: str) -> str:
    return re.split(r"[\s({]+", text)[1] if _is_declaration(text) else text


@functools.cache
def parsed(text: str) -> Format:
    if not has_compiler():
        raise CompileError(
            f"working on the values of {name_of(text)} needs the compiler; only the runtime is installed"
        )
    from wavesmith.api.codec import resolve_format
    from wavesmith.formats.parser.declarations import parse_format

    return parse_format(text) if _is_declaration(text) else resolve_format(text)


def storage_of(text: str) -> BlockFormat | PartsFormat:
    if has_compiler():
        return parsed(text).storage
    if storage := precompiled_storage(_PREPACKED.sub(r"prepacked1_\1", name_of(text))):
        return storage
    raise CompileError(f"no precompiled kernel takes {name_of(text)}, and there is no compiler; see load_precompiled")


def block_of_activations(text: str) -> int:
    """Returns the block size of an activation format, or 1 with no compiler, when only rows that fit have bundles."""
    return parsed(text).block if has_compiler() else 1


def period_of(text: str) -> int:
    """Returns after how many rows a format's meaning repeats, where the shapes of its tensors may not tell."""
    return parsed(text).period if _is_declaration(text) and re.search(r"\brow\b", text) else 1


def _is_declaration(text: str) -> bool:
    return text.startswith("format") and "{" in text
