"""Times `generate()` beside llama-bench on the same GGUF files, with default settings on both sides.

    python -m benchmarks.hopper_generate DIR [--llama-bench PATH] [--models llama-3-8b qwen3-30b-a3b]

It reads DIR/NAME.gguf for each model, and first writes a missing file, all q4_k and with random weights: 4.5 GB for
Llama-3-8B's shape, and 17 GB for Qwen3-30B-A3B's. Our rate is the new tokens over the time of the whole call, its
prompt included, as the median of five calls. Run it with WAVESMITH_CACHE_MB=0 and CUDA_CACHE_DISABLE=1 to see all of
the first call's work.
"""

import statistics
import time
from pathlib import Path

import torch

import wavesmith.torch as wt
from benchmarks import llama_bench, random_models
from benchmarks.harness import commands

PROMPT, TOKENS, CALLS = 16, 128, 5
CASES = {"greedy": {}, "sampling": {"do_sample": True, "top_p": 0.9}}


def seconds(model, tokens=TOKENS, **options):
    ids = torch.randint(model.config.vocab_size, (1, PROMPT), device=model.device)
    ids[0, 0].item()  # waits for the GPU
    start = time.perf_counter()
    result = model.generate(ids, max_new_tokens=tokens, **options).cpu()
    assert result.shape == (1, PROMPT + tokens)
    return time.perf_counter() - start


def run(path, given):
    peer = None
    if given.llama_bench:
        peer = llama_bench.bench(given.llama_bench, path, llama_bench.PEER, CALLS, prompts="0")[0][f"tg{TOKENS}"]
        print(f"  {'llama-bench':16}{peer:5.0f} tokens/s", flush=True)
    model, _ = wt.from_gguf(path, device=given.device, activations=given.activations)
    print(f"  {'the first call':16}{seconds(model, given.tokens):5.1f} s", flush=True)
    for name, options in CASES.items():
        rate = given.tokens / statistics.median(seconds(model, given.tokens, **options) for _ in range(CALLS))
        print(f"  {name:16}{rate:5.0f} tokens/s" + (f", {rate / peer:.2f} times" if peer else ""), flush=True)


def main():
    parser = commands.parser_for(__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--llama-bench", metavar="PATH")
    parser.add_argument("--models", nargs="+", choices=random_models.MODELS, default=random_models.FULL_SIZE)
    parser.add_argument("--activations", help="a format to quantize them to, such as q8_1")
    parser.add_argument("--tokens", type=int, default=TOKENS, help="the new tokens of our calls")
    parser.add_argument("--device", default="cuda", help="cpu runs the reference, which suits only the tiny models")
    given = parser.parse_args()
    for name in given.models:
        path = random_models.file_of(name, given.folder)
        print(f"{name} on {'the CPU' if given.device == 'cpu' else torch.cuda.get_device_name()}", flush=True)
        run(path, given)


if __name__ == "__main__":
    main()
