"""Runs llama.cpp's models on Wavesmith's kernels.

`build` writes a backend for the llama.cpp in --source, which a stock build of it loads. Kernels compile on first use.
llama-server also needs --device Wavesmith0, unless llama.cpp was built with -DGGML_BACKEND_DL=ON.
`precompile` compiles those of one model into the backend's folder, which then needs no Python. It needs no GPU.

example:
  wavesmith ggml build --source llama.cpp -o backend
  GGML_BACKEND_PATH=backend/libggml-wavesmith.so llama-server -m model.gguf
  wavesmith ggml precompile model.gguf --target gfx1151
"""

from __future__ import annotations

import argparse
from pathlib import Path

from wavesmith.tools import usage


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=["build", "precompile"])
    parser.add_argument("model", nargs="?", type=Path, metavar="MODEL.gguf", help="what to precompile")
    add = parser.add_argument_group("build").add_argument
    add("--source", type=Path, metavar="DIR", help="llama.cpp's source, at the commit that your programs are of")
    add("-o", dest="output", type=Path, metavar="DIR", help="the backend's folder")
    add = parser.add_argument_group("precompile").add_argument
    add("--backend", type=Path, metavar="DIR", help="its folder (default: that of GGML_BACKEND_PATH, or `backend`)")
    add("--llama", type=Path, metavar="DIR", help="the folder of libllama.so (default: build/bin in the source)")
    add("--target", metavar="T", help="the chip, or one for each GPU, as in gfx942,gfx942 (default: this machine's)")
    add("--partial-offload", action="store_true", help="also cover a model that does not fit in the GPU's memory")
    add = parser.add_argument_group("precompile, as in llama.cpp").add_argument
    add("--ubatch-size", type=usage.whole_number, default=512, metavar="N", help="tokens a pass (default: 512)")
    add("--parallel", type=usage.whole_number, default=4, metavar="N", help="the most sequences (default: 4)")
    add("--flash-attn", choices=["auto", "on", "off"], default="auto")
    add("--cache-type-k", default="f16", metavar="TYPE")
    add("--cache-type-v", default="f16", metavar="TYPE")
    add("--lora", type=Path, action="append", default=[], metavar="FILE.gguf", help="an adapter; repeatable")
    add("--embeddings", action="store_true", help="compute embeddings in place of text")
    add("--pooling", choices=["none", "mean", "cls", "last", "rank"], help="of embeddings (default: the model's)")
