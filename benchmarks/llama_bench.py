"""llama-bench on the ggml backend and on llama.cpp's own, for models with random weights.

    GGML_BACKEND_PATH=backend/libggml-wavesmith.so python -m benchmarks.llama_bench llama.cpp/build/bin models

The programs must have the peer's backend. The first start has an empty cache, both ours and that of NVIDIA's driver.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks import random_models

OURS = "Wavesmith0"
TESTS = ("-p", "128,512", "-n", "128")


def bench(program, model, device, *options):
    """Returns the tokens a second of each test, and the seconds that the program took."""
    start = time.perf_counter()
    command = [program, "-m", model, "-dev", device, "-t", "2", "-o", "json", *options]
    rows = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    speeds = {f"pp{row['n_prompt']}" if row["n_prompt"] else f"tg{row['n_gen']}": row["avg_ts"] for row in rows}
    return speeds, time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("programs", type=Path, help="the folder of llama-bench")
    parser.add_argument("folder", type=Path, help="where the models are written")
    parser.add_argument("--models", nargs="+", choices=random_models.MODELS, default=["llama-3-8b", "qwen3-30b-a3b"])
    parser.add_argument("--peer", default="CUDA0", help="llama.cpp's own device")
    parser.add_argument("--peer-flash-attn", choices=["0", "1"], default="1", help="0 if it was built without that")
    given = parser.parse_args()
    program = given.programs / "llama-bench"
    tests = {OURS: (*TESTS, "-fa", "1"), given.peer: (*TESTS, "-fa", given.peer_flash_attn)}
    given.folder.mkdir(parents=True, exist_ok=True)
    for name in given.models:
        if not (model := given.folder / f"{name}.gguf").exists():
            random_models.write(random_models.MODELS[name], model.with_suffix(".part")).rename(model)
        with tempfile.TemporaryDirectory() as cache:
            os.environ.update(WAVESMITH_CACHE_DIR=f"{cache}/ours", CUDA_CACHE_PATH=f"{cache}/driver")
            starts = [
                bench(program, model, device, *tests[device], "-r", "1")[1] for device in (given.peer, OURS, OURS)
            ]
            print(
                f"{name}: one round takes {starts[0]:.1f} s on the peer; ours {starts[1]:.1f} s, then {starts[2]:.1f} s"
            )
            ours, theirs = (
                bench(program, model, device, *tests[device], "-r", "5")[0] for device in (OURS, given.peer)
            )
        for test, speed in ours.items():
            print(f"  {test}: {speed:,.0f} against {theirs[test]:,.0f} tokens/s, {speed / theirs[test]:.2f} times")


if __name__ == "__main__":
    main()
