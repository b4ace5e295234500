"""Runs tiny models on the backend and on llama.cpp's CPU, and prints how far their logits differ.

    python -m tests.ggml.compare_model LIBRARIES BACKEND llama gemma3,key_type=q8_0,sequences=2

It is a process of its own, since the backend reads its settings once.
"""

import contextlib
import json
import re
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import random_models
from wavesmith.ggml.session import Llama, Session, Settings

PROMPT, STEPS = 5, 4


def logits(llama, path, settings, is_on_cpu):
    """A prompt for each sequence, and then some steps of one token each."""
    rng, found, sequences = np.random.default_rng(0), [], range(settings.sequences)
    with contextlib.closing(Session(llama, path, settings, is_on_cpu=is_on_cpu)) as session:
        for tokens in [PROMPT] + [1] * STEPS:
            owners, is_last = np.repeat(sequences, tokens), np.tile(np.arange(tokens) == tokens - 1, len(sequences))
            session.decode(rng.integers(session.words, size=len(owners)), owners, is_last)
            found += [session.logits(int(at)) for at in np.flatnonzero(is_last)]
    return np.array(found, np.float64)


def compare(llama, case, folder):
    name, *options = case.split(",")
    given = {key: int(value) if value.isdigit() else value for key, value in (each.split("=") for each in options)}
    model = replace(random_models.MODELS[name], format=given.pop("format", "q8_0"))
    settings = Settings(**{"context": 512, "batch": 16, **given})
    path = random_models.write(model, folder / f"{name}.gguf")
    # With f32 weights the CPU does not quantize its activations, so what differs is the backend's error.
    expected = logits(llama, random_models.write(model, folder / "f32.gguf", is_decoded=True), settings, is_on_cpu=True)
    llama.log.clear()
    found = logits(llama, path, settings, is_on_cpu=False)
    log = "".join(text for _, text in llama.log)
    errors = np.linalg.norm(found - expected, axis=1) / np.linalg.norm(expected, axis=1)
    splits = max(
        int(count) for line in re.findall(r"graph.*splits.*", log) for count in re.findall(r"splits = (\d+)", line)
    )
    warnings = re.findall(r"wavesmith: the nodes.*|.*not supported, set to disabled", log)
    return {"case": case, "error": float(errors.max()), "splits": splits, "warnings": warnings}


def main(libraries, backend, *cases):
    llama = Llama(Path(libraries), Path(backend))
    with tempfile.TemporaryDirectory() as folder:
        for case in cases:
            print(json.dumps(compare(llama, case, Path(folder))), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
