"""Compiles a model's kernels into the backend's folder.

llama.cpp itself builds the graphs, of every batch that the settings allow, for a device that runs nothing.
"""

from __future__ import annotations

import argparse
import contextlib
import itertools
import json
import os
import sys
from dataclasses import replace
from pathlib import Path

from wavesmith import targets
from wavesmith.errors import ArgumentError, DeviceError, FileError
from wavesmith.ggml.service import OUTPUT_VARIABLE
from wavesmith.ggml.session import BACKEND, Llama, Session, Settings
from wavesmith.runtime.gpu import gpus
from wavesmith.runtime.module import check_choice
from wavesmith.tools.ggml import batches
from wavesmith.tools.ggml.build import RECORD

# What llama.cpp keeps on the host when a model does not fit: whole layers, all experts, or a part of a layer's.
_HOST_TENSORS = (r"\.ffn_\w+_(ch)?exps", r"\.ffn_(gate|up|down)", r"\.ffn_(gate|down)", r"\.ffn_down")


def precompile(given: argparse.Namespace) -> None:
    backend = given.backend or Path(os.environ.get("GGML_BACKEND_PATH") or f"backend/{BACKEND}").parent
    if not (backend / RECORD).is_file():
        raise FileError(f"{backend} holds no backend; run `wavesmith ggml build`, or name its folder with --backend")
    for path in (given.model, *given.lora):
        if not path.is_file():
            raise FileError(f"there is no file {path}")
    if not 1 <= given.parallel <= given.ubatch_size:
        raise ArgumentError("--parallel must be at least 1, and at most --ubatch-size")
    chips = [each.strip() for each in given.target.lower().split(",")] if given.target else _own_chips()
    for chip in chips:
        check_choice("target", chip, targets.names())
    kernels = backend / "kernels"
    os.environ.update(GGML_WAVESMITH_PRECOMPILE=",".join(chips), GGML_WAVESMITH_PYTHON=sys.executable)
    os.environ[OUTPUT_VARIABLE] = str(kernels.absolute())
    llama = Llama(given.llama or _libraries_of(backend), backend)
    llama.idle_cpu()
    before = len(list(kernels.glob("*/*.run")))
    for settings in _all_settings(given):
        with contextlib.closing(Session(llama, given.model, settings)) as session:
            batches.decode_all(session, settings)
    count = len(list(kernels.glob("*/*.run")))
    print(f"{kernels} has {count} kernels, of which {count - before} are new")


def _all_settings(given: argparse.Namespace) -> list[Settings]:
    context = batches.context_for(given.ubatch_size, given.parallel, given.flash_attn)
    whole = Settings(
        context,
        given.ubatch_size,
        given.parallel,
        flash_attention=given.flash_attn,
        key_type=given.cache_type_k,
        value_type=given.cache_type_v,
        has_embeddings=given.embeddings or bool(given.pooling),
        pooling=given.pooling or "",
        adapters=tuple(given.lora),
    )
    placements = [whole]
    if given.partial_offload:
        placements += [replace(whole, gpu_layers=count) for count in range(3)]
        placements += [replace(whole, host_tensors=pattern) for pattern in _HOST_TENSORS]
    # Programs differ in whether their sequences share one KV cache.
    caches = (
        (replace(each, sequences=1), replace(each, is_unified=True), replace(each, context=context * given.parallel))
        for each in placements
    )
    return list(dict.fromkeys(itertools.chain.from_iterable(caches)))


def _own_chips() -> list[str]:
    for platform in ("hip", "cuda"):
        with contextlib.suppress(DeviceError):
            if chips := [gpu.chip for gpu in gpus(platform) if gpu.chip in targets.names()]:
                return chips
    raise ArgumentError("this machine has no GPU that has a target; name the chip with --target")


def _libraries_of(backend: Path) -> Path:
    try:
        return Path(json.loads((backend / RECORD).read_bytes())["source"], "build", "bin")
    except (ValueError, KeyError, TypeError):
        raise FileError(f"{backend / RECORD} is damaged; name the folder of libllama.so with --llama") from None
