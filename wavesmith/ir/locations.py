"""Converts between places in a source and MLIR locations, so that any pass can point at the user's text."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from mlir import ir

from wavesmith.errors import CompileError
from wavesmith.formats.parser.source import Source, Span

# A location holds only a file's name. This is the text that was last read under each name.
_SOURCES: dict[str, Source] = {}
_CALLER = "called from"


def remember(source: Source) -> str:
    """Keeps a source for later errors, and returns the name that locations know it by."""
    name = source.name.encode(errors="replace").decode()
    _SOURCES[name] = source
    return name


def location_of(span: Span, parts: Mapping[str, Span] | None = None) -> ir.Location:
    """Returns the location of a span, in the current context. It carries `parts` along, each under its name."""
    location = ir.Location.file(remember(span.source), span.line, span.column, span.end_line, span.end_column)
    parts = {**(parts or {}), **({_CALLER: span.caller} if span.caller else {})}
    if not parts:
        return location
    return ir.Location.fused([location, *(ir.Location.name(name, location_of(part)) for name, part in parts.items())])


def part_of(location: ir.Location, name: str) -> ir.Location:
    """Returns the part of a location that has a name, or the whole if it has no such part."""
    parts = location.locations if location.is_a_fused() else []
    return next((part.child_loc for part in parts if part.is_a_name() and part.name_str == name), location)


def span_at(location: ir.Location) -> Span | None:
    if location.is_a_fused():
        span, call = next(filter(None, map(span_at, location.locations)), None), part_of(location, _CALLER)
        return replace(span, caller=span_at(call)) if span and call != location else span
    if location.is_a_name():
        return span_at(location.child_loc)
    if not location.is_a_file():
        return None
    source = _SOURCES.get(location.filename, Source(location.filename, ""))
    return Span(source, location.start_line, location.start_col, location.end_line, location.end_col)


def error_at(where: Any, message: str, *notes: str) -> CompileError:
    """Makes an error that shows the source line of a location, or of a node, a pin or an op."""
    span = span_at(where if isinstance(where, ir.Location) else where.location)
    if span is None:
        return CompileError("\n".join([f"error: {message}", *(f"  = {note}" for note in notes)]))
    return span.error(message, *notes)
