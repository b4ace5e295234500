"""Everything that a user can cause raises one of these."""

from __future__ import annotations

import difflib
from collections.abc import Iterable


class Error(Exception):
    """Base of every error that Wavesmith reports. Its text is complete and meant for people."""


class CompileError(Error):
    """A program, a schedule or an IR dump cannot be compiled."""


class ArgumentError(Error):
    """An argument's type, shape, stride, size or value does not fit the call."""


class FileError(Error):
    """A file is missing, damaged or of another kind than expected."""


class DeviceError(Error):
    """A GPU or its driver is missing, or refused a request."""


class EmulatorError(Error):
    """The emulator stopped: it met an unknown instruction, or the kernel misbehaved."""


class CompileWarning(UserWarning):
    """A program is valid, but is unlikely to say what was meant."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """The tail of a message about an unknown name: the nearest known one, or nothing."""
    by_folded = {candidate.casefold(): candidate for candidate in sorted(known)}
    nearest = difflib.get_close_matches(name.casefold(), by_folded, n=1)
    return f"; did you mean '{by_folded[nearest[0]]}'?" if nearest else ""
