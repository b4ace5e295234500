"""Source text, places in it, and errors that show the place."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from wavesmith.errors import CompileError, FileError
from wavesmith.runtime.files import encoding_of

MAX_SOURCE_BYTES = 1 << 20
_SHOWN_COLUMNS = 160


@dataclass(frozen=True)
class Source:
    name: str
    text: str = field(repr=False)

    @staticmethod
    def of(text: str, name: str) -> Source:
        """Takes text as any editor may have saved it, drops its byte-order mark and makes its line ends plain."""
        return Source(name, re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff")))

    @staticmethod
    def read(path: Path) -> Source:
        try:
            with path.open("rb") as file:
                data = file.read(MAX_SOURCE_BYTES + 1)
        except (OSError, ValueError) as error:
            raise FileError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
        if len(data) > MAX_SOURCE_BYTES:
            raise FileError(f"{path} is too large for a source file; the limit is {MAX_SOURCE_BYTES:,} bytes")
        # Only comments may be other than ASCII, so a legacy encoding loses nothing that matters.
        text = data.decode(encoding_of(data), errors="replace")
        if "\0" in text:
            raise FileError(f"{path} is not a text file in UTF-8")
        return Source.of(text, str(path))


@dataclass(frozen=True)
class Span:
    """A range of a source. Lines and columns count from 1, and the end column is one past the range."""

    source: Source
    line: int
    column: int
    end_line: int
    end_column: int
    caller: Span | None = None
    """For a place inside a function, the call that it was reached through."""

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"

    def error(self, message: str, *notes: str) -> CompileError:
        lines, call = self._report("error", message, notes), self.caller
        while call:
            lines += call._report("note", "called from here")
            call = call.caller
        return CompileError("\n".join(lines))

    def warning(self, message: str, *notes: str) -> str:
        return "\n".join(self._report("warning", message, notes))

    def _report(self, severity: str, message: str, notes: Sequence[str] = ()) -> list[str]:
        margin = " " * (len(str(self.line)) + 2)
        lines = [f"{self}: {severity}: {message}"]
        if excerpt := self._excerpt():
            lines += [f" {self.line} | {excerpt[0]}", f"{margin}| {excerpt[1]}"]
        return [*lines, *(f"{margin}= {note}" for note in notes)]

    def _excerpt(self) -> tuple[str, str] | None:
        """Returns the span's first line and the carets under it, cut to a window if the line is very long."""
        lines = self.source.text.split("\n")
        if not self.source.text or not 1 <= self.line <= len(lines):
            return None
        line = lines[self.line - 1].rstrip()
        end = self.end_column - 1 if self.end_line == self.line else len(line)
        start, end = (len(line[:offset].expandtabs(4)) for offset in (max(self.column - 1, 0), end))
        shown = "".join(letter if letter.isprintable() else " " for letter in line.expandtabs(4))
        carets = " " * start + "^" * max(end - start, 1)
        skipped = start - _SHOWN_COLUMNS // 2 if start >= _SHOWN_COLUMNS else 0
        window = slice(skipped, skipped + _SHOWN_COLUMNS)
        return shown[window], carets[window]
