"""Each command's help and arguments, one file a command, and here those that several commands take.

Nothing here imports NumPy or the compiler, so that `--help` and a mistyped option answer at once.
"""

from __future__ import annotations

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import Any

FOR_EACH_RESULT: Mapping[str, Any] = {"action": "append", "type": Path, "metavar": "Y.npy"}
_SOURCE_OR_DUMP = "a .ws file, or a .mlir dump from `wavesmith opt`"
_SIZES = "a dimension's size (N=4096) or range (M=1..512), or a type (W=q4_k); a token count left out means any"


class _Listed(argparse.Action):
    """Repeating the option is the same as a list with commas, so that no value is dropped in silence."""

    def __call__(self, parser: object, given: argparse.Namespace, value: object, option: str | None = None) -> None:
        earlier = getattr(given, self.dest)
        setattr(given, self.dest, value if earlier in (None, value) else f"{earlier},{value}")


def add_source(parser: argparse.ArgumentParser, source: str = _SOURCE_OR_DUMP, bindings: str = _SIZES) -> None:
    parser.add_argument("source", type=Path, metavar="FILE", help=source)
    parser.add_argument("bindings", nargs="*", default=[], metavar="NAME=VALUE", help=bindings)
    parser.add_argument("--target", action=_Listed, metavar="T", help="a chip such as gfx1201, or its .toml file")
    parser.add_argument("--kernel", metavar="K", help="which of the file's kernels")
    add_tuning(parser)
    add_plugin(parser)


def add_tuning(parser: argparse.ArgumentParser) -> None:
    table = "a table from `wavesmith tune`, which goes before the shipped one; `none` uses neither"
    parser.add_argument("--tuning", metavar="TABLE.json", help=table)


def add_backend(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--backend", choices=["llvm", "hip"], help="the text that becomes code (default: llvm)")


def whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"'{text}' is not a whole number")
    return int(text)


def add_plugin(parser: argparse.ArgumentParser) -> None:
    passes = "add the passes that this file defines; may be repeated"
    parser.add_argument("--plugin", action="append", type=Path, default=[], metavar="FILE.py", help=passes)
