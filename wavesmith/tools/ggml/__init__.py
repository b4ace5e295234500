"""`wavesmith ggml`."""

from __future__ import annotations

import argparse

from wavesmith.errors import ArgumentError
from wavesmith.tools.ggml.build import advice, build
from wavesmith.tools.ggml.precompile import precompile


def main(given: argparse.Namespace) -> int:
    if given.action == "precompile":
        if not given.model or given.source or given.output:
            raise ArgumentError(
                "precompile takes a MODEL.gguf, and neither --source nor -o; --backend names its folder"
            )
        precompile(given)
    elif given.model or not given.source or not given.output:
        raise ArgumentError("build takes --source LLAMA_CPP_DIR and -o DIR, and no model")
    else:
        library = build(given.source, given.output)
        print(f"wrote {library}\n{advice(given.source, library)}")
    return 0
