"""Times `generate()` beside llama-bench on one GGUF file, with default settings on both sides.

    python -m benchmarks.hopper_generate DIR [--llama-bench PATH] [--shapes llama qwen3moe]

It writes a file of each shape to DIR, all q4_k and with random weights: 4.5 GB for Llama-3-8B's shape, and 17 GB for
Qwen3-30B-A3B's. Our rate is the new tokens over the time of the whole call, its prompt included, as the median of five
calls. Run it with WAVESMITH_CACHE_MB=0 and CUDA_CACHE_DISABLE=1 to see all of the first call's work.
"""

import json
import math
import statistics
import subprocess
import time
from pathlib import Path

import gguf
import numpy as np
import torch

import wavesmith as ws
import wavesmith.torch as wt
from benchmarks.harness import commands

PROMPT, TOKENS, CALLS, HEAD, BLOCK, BLOCK_BYTES = 16, 128, 5, 128, 256, 144
SHAPES = {
    "llama": {
        "block_count": 32,
        "embedding_length": 4096,
        "feed_forward_length": 14336,
        "attention.head_count_kv": 8,
        "vocab_size": 128256,
    },
    "qwen3moe": {
        "block_count": 48,
        "embedding_length": 2048,
        "feed_forward_length": 6144,
        "attention.head_count_kv": 4,
        "vocab_size": 151936,
        "expert_count": 128,
        "expert_used_count": 8,
        "expert_feed_forward_length": 768,
    },
}
COMMON = {
    "context_length": 8192,
    "attention.head_count": 32,
    "attention.key_length": HEAD,
    "attention.value_length": HEAD,
    "attention.layer_norm_rms_epsilon": 1e-5,
    "rope.freq_base": 5e5,
}


def tensor_shapes(keys):
    width, queries, groups = keys["embedding_length"], keys["attention.head_count"], keys["attention.head_count_kv"]
    layer = {"attn_norm": (width,), "attn_q": (queries * HEAD, width), "attn_output": (width, queries * HEAD)}
    layer |= {"attn_k": (groups * HEAD, width), "attn_v": (groups * HEAD, width), "ffn_norm": (width,)}
    if experts := keys.get("expert_count"):
        units = keys["expert_feed_forward_length"]
        layer |= {"attn_q_norm": (HEAD,), "attn_k_norm": (HEAD,), "ffn_gate_inp": (experts, width)}
        layer |= {f"ffn_{each}_exps": (experts, units, width) for each in ("gate", "up")}
        layer["ffn_down_exps"] = (experts, width, units)
    else:
        units = keys["feed_forward_length"]
        layer |= {"ffn_gate": (units, width), "ffn_up": (units, width), "ffn_down": (width, units)}
    shapes = dict.fromkeys(("token_embd", "output"), (keys["vocab_size"], width)) | {"output_norm": (width,)}
    return shapes | {f"blk.{at}.{name}": shape for at in range(keys["block_count"]) for name, shape in layer.items()}


def write(path, architecture):
    """Each matrix is a stretch of one long row of blocks, which are drawn from a thousand."""
    keys, rng = COMMON | SHAPES[architecture], np.random.default_rng(0)
    shapes, pool = tensor_shapes(keys), ws.quantize(rng.normal(0, 0.02, (1024, BLOCK)), "q4_k")
    blocks = pool[rng.integers(len(pool), size=max(map(math.prod, shapes.values())) // BLOCK + len(shapes))]
    writer = gguf.GGUFWriter(path, architecture)
    for key, value in keys.items():
        (writer.add_uint32 if isinstance(value, int) else writer.add_float32)(f"{architecture}.{key}", value)
    writer.add_tokenizer_model("no_vocab")
    for at, (name, shape) in enumerate(shapes.items()):
        if len(shape) == 1 or name.endswith("ffn_gate_inp"):
            values = np.ones(shape) if len(shape) == 1 else rng.normal(0, 0.02, shape)
            writer.add_tensor(f"{name}.weight", values.astype(np.float32))
        else:
            data = blocks[at : at + math.prod(shape) // BLOCK].reshape(*shape[:-1], shape[-1] // BLOCK * BLOCK_BYTES)
            writer.add_tensor(f"{name}.weight", data, raw_dtype=gguf.GGMLQuantizationType.Q4_K)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def seconds(model, batch=1, prompt=PROMPT, tokens=TOKENS, **options):
    ids = torch.randint(1000, (batch, prompt), device=model.device)
    torch.cuda.synchronize()
    start = time.perf_counter()
    result = model.generate(ids, max_new_tokens=tokens, **options).cpu()
    assert result.shape == (batch, prompt + tokens)
    return time.perf_counter() - start


def rate(model, **options):
    return TOKENS / statistics.median(seconds(model, **options) for _ in range(CALLS))


def peer_rate(program, path):
    command = [program, "-m", path, "-p", "0", "-n", str(TOKENS), "-o", "json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True, text=True).stdout)[0]["avg_ts"]


def run(path, program):
    peer = program and peer_rate(program, path)
    if peer:
        print(f"  {'llama-bench':28}{peer:5.0f} tokens/s", flush=True)
    for activations in (None, "q8_1"):
        model, _ = wt.from_gguf(path, device="cuda", activations=activations)
        first = seconds(model)
        cases = {"greedy": {}, "sampling": {"do_sample": True, "top_p": 0.9}}
        for name, options in ({"with q8_1 activations": {}} if activations else cases).items():
            found = rate(model, **options)
            ratio = f"  {found / peer:.2f} x" if peer else ""
            print(f"  {name:28}{found:5.0f} tokens/s{ratio}", flush=True)
        print(f"  {'the first call':28}{first:5.1f} s", flush=True)


if __name__ == "__main__":
    parser = commands.parser_for(__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--llama-bench", metavar="PATH")
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    given = parser.parse_args()
    given.folder.mkdir(exist_ok=True)
    for architecture in given.shapes:
        print(f"{architecture} on {torch.cuda.get_device_name()}", flush=True)
        if not (file := given.folder / f"{architecture}.gguf").exists():
            write(file, architecture)
        run(file, given.llama_bench)
