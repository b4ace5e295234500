"""llama-bench on the ggml backend and on ggml-cuda, with default settings, for models with random weights.

    GGML_BACKEND_PATH=backend/libggml-wavesmith.so python -m benchmarks.llama_bench llama.cpp/build/bin models

The programs must be built with CUDA, and nothing else may use the GPU. The first start has an empty cache, both ours
and that of NVIDIA's driver.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks import random_models

OURS, PEER = "Wavesmith0", "CUDA0"
WATCH_MEMORY = ("nvidia-smi", "--id=0", "--query-gpu=memory.used", "--format=csv,noheader,nounits", "--loop-ms=20")


def bench(program, model, device, repetitions, prompts="128,512"):
    """Returns the tokens a second of each test, and the seconds that the program took."""
    start = time.perf_counter()
    command = [program, "-m", model, "-dev", device, "-p", prompts, "-n", "128", "-r", str(repetitions), "-o", "json"]
    rows = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    speeds = {f"pp{row['n_prompt']}" if row["n_prompt"] else f"tg{row['n_gen']}": row["avg_ts"] for row in rows}
    return speeds, time.perf_counter() - start


def peak_memory(program, model, device):
    """In MiB. Watching slows the GPU, so this is a run of its own."""
    with subprocess.Popen(WATCH_MEMORY, stdout=subprocess.PIPE) as watcher:
        before = int(watcher.stdout.readline())
        try:
            bench(program, model, device, 2)
        finally:
            watcher.terminate()
        return max(map(int, watcher.stdout)) - before


def compare(program, model):
    starts = [bench(program, model, device, 1)[1] for device in (PEER, OURS, OURS, PEER)]
    print(f"  one round: ours {starts[1]:.1f} s at first, then {starts[2]:.1f} s; ggml-cuda {starts[3]:.1f} s")
    ours, theirs = (bench(program, model, device, 5)[0] for device in (OURS, PEER))
    for test, speed in ours.items():
        print(f"  {test}: {speed:,.0f} against {theirs[test]:,.0f} tokens/s, {speed / theirs[test]:.2f} times")
    ours, theirs = (peak_memory(program, model, device) for device in (OURS, PEER))
    print(f"  GPU memory: {ours:,} against {theirs:,} MiB, {ours / theirs:.3f} times", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("programs", type=Path, help="the folder of llama-bench")
    parser.add_argument("folder", type=Path, help="where the models are written")
    parser.add_argument("--models", nargs="+", choices=random_models.MODELS, default=random_models.FULL_SIZE)
    given = parser.parse_args()
    for name in given.models:
        model = random_models.file_of(name, given.folder)
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as cache:
            os.environ.update(WAVESMITH_CACHE_DIR=f"{cache}/ours", CUDA_CACHE_PATH=f"{cache}/driver")
            compare(given.programs / "llama-bench", model)


if __name__ == "__main__":
    main()
