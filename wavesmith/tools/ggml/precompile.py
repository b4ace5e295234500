"""Compiles a model's kernels into the backend's folder.

llama.cpp itself builds the graphs, of every batch that the settings allow, for a device that runs nothing.
"""

from __future__ import annotations

import argparse
import contextlib
import json
import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from wavesmith import targets
from wavesmith.errors import ArgumentError, DeviceError, FileError
from wavesmith.ggml.service import OUTPUT_VARIABLE
from wavesmith.ggml.session import BACKEND, Llama, Session, Settings
from wavesmith.runtime.gpu import gpus
from wavesmith.runtime.module import check_choice
from wavesmith.tools import terminal
from wavesmith.tools.ggml.build import RECORD

# Beyond this, a longer context takes no other kernel.
_LONG_CONTEXT = 4096
_FEW_TOKENS = 8


def precompile(given: argparse.Namespace) -> None:
    backend = given.backend or Path(os.environ.get("GGML_BACKEND_PATH") or f"backend/{BACKEND}").parent
    if not (backend / RECORD).is_file():
        raise FileError(f"{backend} holds no backend; run `wavesmith ggml build`, or name its folder with --backend")
    if not given.model.is_file():
        raise FileError(f"there is no file {given.model}")
    if not 1 <= given.parallel <= given.ubatch_size:
        raise ArgumentError("--parallel must be at least 1, and at most --ubatch-size")
    chip = given.target.lower() if given.target else _own_chip()
    check_choice("target", chip, targets.names())
    kernels = backend / "kernels"
    os.environ.update(GGML_WAVESMITH_PRECOMPILE=chip, GGML_WAVESMITH_PYTHON=sys.executable)
    os.environ[OUTPUT_VARIABLE] = str(kernels.absolute())
    llama = Llama(given.llama or _libraries_of(backend), backend)
    before = len(list(kernels.glob("*/*.run")))
    context = _LONG_CONTEXT + given.ubatch_size
    settings = Settings(context, given.ubatch_size, given.parallel, False, given.flash_attn)
    settings = replace(settings, key_type=given.cache_type_k, value_type=given.cache_type_v)
    # Programs differ in whether their sequences share one KV cache.
    separate = replace(settings, context=context * given.parallel)
    for each in dict.fromkeys([replace(settings, sequences=1), replace(settings, is_unified=True), separate]):
        with contextlib.closing(Session(llama, given.model, each)) as session:
            _decode_all(session, each)
    count = len(list(kernels.glob("*/*.run")))
    print(f"{kernels} has {count} kernels, of which {count - before} are new")


def _own_chip() -> str:
    for platform in ("hip", "cuda"):
        with contextlib.suppress(DeviceError):
            return gpus(platform)[0].chip
    raise ArgumentError("this machine has no GPU; name the chip with --target")


def _libraries_of(backend: Path) -> Path:
    try:
        return Path(json.loads((backend / RECORD).read_bytes())["source"], "build", "bin")
    except (ValueError, KeyError, TypeError):
        raise FileError(f"{backend / RECORD} is damaged; name the folder of libllama.so with --llama") from None


def _decode_all(session: Session, settings: Settings) -> None:
    batches = list(_batches(settings.batch, settings.sequences))
    for sequences, outputs in terminal.progress(batches, len(batches), "tried", "batches"):
        session.forget()
        _decode(session, sequences, outputs)
    # These follow earlier tokens, and so find a state and a long KV cache.
    session.forget()
    for _ in range(_LONG_CONTEXT // 2 // settings.batch + 1):
        _decode(session, [0] * settings.batch, 0)
    for sequences, outputs in _batches(min(max(_FEW_TOKENS, settings.sequences), settings.batch), settings.sequences):
        _decode(session, sequences, outputs)


def _batches(most_tokens: int, most_sequences: int) -> Iterator[tuple[list[int], int]]:
    """Yields each token's sequence, and how many tokens have logits."""
    for sequences in range(1, most_sequences + 1):
        for tokens in range(1, most_tokens // sequences + 1):
            owners = [sequence for sequence in range(sequences) for _ in range(tokens)]
            yield from ((owners, outputs) for outputs in sorted({0, 1, min(2, len(owners)), len(owners)}))


def _decode(session: Session, sequences: list[int], outputs: int) -> None:
    session.decode([0] * len(sequences), sequences, [False] * (len(sequences) - outputs) + [True] * outputs)
