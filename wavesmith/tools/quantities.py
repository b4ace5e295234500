"""Times, sizes and rates: how they are printed, and how they are read from a command line."""

from __future__ import annotations

import argparse
import math

_PREFIXES = ("n", "u", "m", "", "k", "M", "G", "T", "P", "E")
_NO_PREFIX = _PREFIXES.index("")
_LARGEST = 10**12


def scaled(value: float, unit: str = "") -> str:
    """Prints three digits and a decimal prefix, as in `28.3 MB`."""
    rounded = float(f"{value:.3g}")
    if not rounded:
        return f"0 {unit}".rstrip()
    step = min(max(math.floor(math.log10(abs(rounded)) / 3), -_NO_PREFIX), len(_PREFIXES) - 1 - _NO_PREFIX)
    shown = round(rounded / 1000**step, 6)
    return f"{shown:.{(abs(shown) < 100) + (abs(shown) < 10)}f} {_PREFIXES[_NO_PREFIX + step]}{unit}".rstrip()


def duration(seconds: float) -> str:
    return scaled(seconds, "s") if seconds < 1000 else f"{seconds:,.0f} s"


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def count(text: str) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) < 19 and 0 < int(text) <= _LARGEST):
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number from 1 to {_LARGEST:,}")
    return int(text)


def count_or_zero(text: str) -> int:
    return 0 if text == "0" else count(text)


def positive_number(text: str) -> float:
    try:
        if 1 / _LARGEST <= float(text) <= _LARGEST:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"'{text}' is not a number above 0")
