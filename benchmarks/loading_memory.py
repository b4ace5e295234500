"""Measures how far loading a model raises a process's peak of host memory, for each way to load one.

    python -m benchmarks.loading_memory [--device cuda] [--layers 12]

It writes a dense model and two mixtures of experts with random weights, and loads each in a new process: from bfloat16
into q4_0, from a checkpoint in fp8, from a GGUF file, and from what `save_pretrained` wrote. It fails if the peak rises
by more than the quantized model and four of the largest tensors in the file. It needs Linux.
"""

import dataclasses
import multiprocessing
import re
import sys
import tempfile
from pathlib import Path

import gguf
import torch
import transformers
from safetensors.torch import load_file, save_file

import wavesmith.torch as wt
from benchmarks import random_models
from benchmarks.harness import commands

TENSORS, MB = 4, 2**20
SHAPES = {
    "llama": random_models.Model("llama", 1, 1024, 2048, 8, 8, 128, 4096, format="q4_0"),
    # transformers stores Qwen's experts apart, and gpt-oss's as one tensor.
    "qwen3_moe": random_models.Model("qwen3moe", 1, 1024, 256, 8, 2, 128, 4096, 12, 2, "q4_0"),
    "gpt_oss": random_models.Model("gpt-oss", 1, 1024, 256, 8, 2, 128, 4096, 12, 2, "q4_0", random_models.WINDOW),
}
FP8 = {"quant_method": "fp8", "activation_scheme": "dynamic", "weight_block_size": [128, 128]}


def write(shape, folder):
    """Writes one shape in all four ways."""
    transformers.utils.logging.disable_progress_bar()
    folder.mkdir()
    model = wt.from_gguf(random_models.write(shape, folder / "gguf")).model
    model.save_pretrained(folder / "saved")
    config = model.config
    del config.quantization_config, config.fusion_config
    with torch.device("meta"):
        plain = transformers.AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16)
    for each in plain.to_empty(device="cpu").requires_grad_(False).parameters():
        each.copy_(torch.randn(each.shape[-1]))
    plain.save_pretrained(folder / "floats")
    state = load_file(folder / "floats/model.safetensors")
    for key in [key for key in state if key.endswith("_proj.weight")]:
        state[f"{key}_scale_inv"] = torch.ones([size // 128 for size in state[key].shape])
        state[key] = state[key].to(torch.float8_e4m3fn)
    config.quantization_config = FP8
    config.save_pretrained(folder / "fp8")
    save_file(state, folder / "fp8/model.safetensors", {"format": "pt"})


def load(path, device):
    if path.name == "gguf":
        return wt.from_gguf(path, device=device).model
    options = {} if path.name == "saved" else {"quantization_config": wt.WavesmithConfig("q4_0")}
    return transformers.AutoModelForCausalLM.from_pretrained(
        path, device_map=None if device == "cpu" else device, **options
    )


def memory(field):
    return int(re.search(rf"{field}:\s+(\d+)", Path("/proc/self/status").read_text())[1]) * 1024


def measure(small, path, device):
    """Returns the rise of the peak and the model's size. Loading a small model first takes the imports out of it."""
    transformers.utils.logging.disable_progress_bar()
    load(small, device)
    before, model = memory("VmRSS"), load(path, device)
    tensors = [*model.parameters(), *model.buffers()]
    # Pages that are mapped from a file count only once they are read.
    for each in tensors:
        each.flatten()[::256].clone()
    return memory("VmHWM") - before, sum(each.nbytes for each in tensors)


def largest(path):
    if path.name == "gguf":
        return max(each.n_bytes for each in gguf.GGUFReader(path).tensors)
    return max(each.nbytes for each in load_file(path / "model.safetensors").values())


def in_a_new_process(function, *arguments):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(function, arguments)


def main():
    parser = commands.parser_for(__doc__)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--layers", type=int, default=12)
    given, failed = parser.parse_args(), []
    print(f"{'MB':18} {'model':>6} {'largest tensor':>15} {'peak rise':>10}")
    for family, shape in SHAPES.items():
        with tempfile.TemporaryDirectory() as folder:
            small, whole = Path(folder, "small"), Path(folder, "whole")
            in_a_new_process(write, dataclasses.replace(shape, width=128, hidden=128, words=128), small)
            in_a_new_process(write, dataclasses.replace(shape, layers=given.layers), whole)
            for way in ("floats", "fp8", "gguf", "saved"):
                (rise, size), tensor = (
                    in_a_new_process(measure, small / way, whole / way, given.device),
                    largest(whole / way),
                )
                print(f"{family:10} {way:7} {size / MB:6.0f} {tensor / MB:15.1f} {rise / MB:10.0f}", flush=True)
                failed += [f"{family} from {way}"] * (rise > size + TENSORS * tensor)
    sys.exit(f"failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
