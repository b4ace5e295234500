"""Reports every error and warning of source files. It compiles nothing and needs no target, so it suits an editor.

With sizes, it also finds what only they can show, such as a row that is not a whole number of blocks.
Whether a schedule fits a chip is left to `compile`. The exit status is 1 if there is an error.

example:
  wavesmith check examples/ffn.ws D=576 F=1536
"""

from __future__ import annotations

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = "a .ws file, a dimension's size (N=4096) or a type (W=q4_k)"
    parser.add_argument("items", nargs="+", metavar="FILE|NAME=VALUE", help=what)
    parser.add_argument("--strict", action="store_true", help="fail on a warning too")
