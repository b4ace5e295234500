"""Converts the matrices of a safetensors checkpoint to a format, or back to plain numbers.

It holds one tensor at a time, copies those that do not fit, and reads back all that it wrote before DEST appears.
A layer that is quantized already, such as FP8 or GPTQ, is decoded as its configuration says, or else stays whole.

example:
  wavesmith convert model.safetensors nf12.safetensors --to nf12
  wavesmith convert nf12.safetensors back.safetensors --to bf16
  wavesmith convert model-folder q4-folder --to q4_0 --keep '*embed*'
  wavesmith convert gptq-folder plain-folder --to bf16
  wavesmith convert model-folder iq2-folder --to iq2_s --imatrix imatrix.gguf
"""

from __future__ import annotations

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="SOURCE", help="a .safetensors file, or a checkpoint's folder")
    parser.add_argument("destination", type=Path, metavar="DEST", help="a file, or for a folder a folder")
    parser.add_argument("--to", default="nf12", metavar="FORMAT", help="nf12 by default; bf16, f16 or f32 to go back")
    parser.add_argument("--formats", type=Path, metavar="FILE.ws", help="declares formats of your own")
    parser.add_argument("--keep", action="append", default=[], metavar="GLOB", help="leave these weights as they are")
    parser.add_argument("--imatrix", type=Path, metavar="FILE", help="llama.cpp's importance matrix for this model")
    parser.add_argument("--search", action="store_true", help="search for scales even if FORMAT has an encode clause")
    parser.add_argument("--force", action="store_true", help="replace the file DEST, whoever wrote or edited it")
