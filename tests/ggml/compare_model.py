"""Runs tiny models on the backend and on llama.cpp's CPU, and prints how far their logits differ.

    python -m tests.ggml.compare_model LIBRARIES BACKEND llama gemma3,key_type=q8_0,sequences=2 qwen35,traffic=server

A case is a model, and fields of `Model` or `Settings`. It may also have `lora=1`, `prompt=TOKENS` and a `traffic`.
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


def decoded(session, rng, counts):
    """Gives each sequence its count of tokens, and returns the logits of the last ones."""
    owners = np.repeat(range(len(counts)), counts)
    is_last = np.diff(owners, append=-1) != 0
    session.decode(rng.integers(session.words, size=len(owners)), owners, is_last)
    return [session.logits(int(at)) for at in np.flatnonzero(is_last)]


def steps(session, rng, sequences, prompt):
    """A prompt for each sequence, and then some steps of one token each. The last follows a shift of the context."""
    for tokens in [prompt] + [1] * STEPS:
        yield from decoded(session, rng, [tokens] * sequences)
    session.reload(0)
    session.shift(0)
    yield from decoded(session, rng, [1] * sequences)


def server(session, rng, sequences, prompt):
    """As in llama-server, requests join others that are under way, are put aside, and outgrow their context."""
    others = [0] * (sequences - 2)
    yield from decoded(session, rng, [0, *others, prompt])
    yield from decoded(session, rng, [prompt, *others, 1])
    session.reload(sequences - 1)
    yield from decoded(session, rng, [1] * sequences)
    session.shift(0)
    yield from decoded(session, rng, [1])


def embeddings(session, rng, sequences, prompt):
    for tokens in (prompt, prompt + 1):
        session.forget()
        owners = np.repeat(range(sequences), tokens)
        session.decode(rng.integers(session.words, size=len(owners)), owners, [True] * len(owners))
        yield from map(session.embedding, range(sequences))


def compare(llama, case, folder):
    name, *options = case.split(",")
    given = {key: int(value) if value.isdigit() else value for key, value in (each.split("=") for each in options)}
    model = random_models.MODELS[name]
    model = replace(model, **{key: given.pop(key) for key in vars(model).keys() & given})
    traffic = {each.__name__: each for each in (steps, server, embeddings)}[given.pop("traffic", "steps")]
    prompt = given.pop("prompt", PROMPT)
    adapters = (random_models.write_adapter(model, folder / "lora.gguf"),) if given.pop("lora", 0) else ()
    settings = Settings(**{"context": 512, "batch": 16, "adapters": adapters, **given})

    def results(is_on_cpu):
        # With f32 weights the CPU does not quantize its activations, so what differs is the backend's error.
        path = random_models.write(model, folder / f"{name}.gguf", is_decoded=is_on_cpu)
        llama.log.clear()
        with contextlib.closing(Session(llama, path, settings, is_on_cpu=is_on_cpu)) as session:
            values = list(traffic(session, np.random.default_rng(0), settings.sequences, prompt))
        return np.array(values, np.float64), "".join(text for _, text in llama.log)

    (expected, cpu_log), (found, log) = results(is_on_cpu=True), results(is_on_cpu=False)
    errors = np.linalg.norm(found - expected, axis=1) / np.linalg.norm(expected, axis=1)
    splits = max(
        int(count) for line in re.findall(r"graph.*splits.*", log) for count in re.findall(r"splits = (\d+)", line)
    )
    warnings = re.findall(r"wavesmith: the nodes.*|.*not supported, set to disabled|.*fail.*K-shift", log)
    if log.count("graph reallocation") > cpu_log.count("graph reallocation"):
        warnings.append("llama.cpp planned its memory again")
    return {"case": case, "error": float(errors.max()), "splits": splits, "warnings": warnings}


def main(libraries, backend, *cases):
    llama = Llama(Path(libraries), Path(backend))
    with tempfile.TemporaryDirectory() as folder:
        for case in cases:
            print(json.dumps(compare(llama, case, Path(folder))), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
