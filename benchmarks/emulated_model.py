"""Takes one decode step of a real model through every layer on the emulator, and compares it with PyTorch.

The reference is the same model in float32 on dequantized weights. It also fills the cache from the prompt.
"""

import argparse
import copy
import sys
import time

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, DynamicCache

import wavesmith.torch as wt

BOUND = 2e-2

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
parser.add_argument("--target", default="gfx1201")
parser.add_argument("--formats", nargs="+", default=["q4_k", "q5_0"])
parser.add_argument("--activations")
parser.add_argument("--dtype", choices=["float16", "bfloat16"], default="float16")
parser.add_argument("--prompt", default="The capital of France is")
given = parser.parse_args()
torch.set_grad_enabled(False)

tokenizer, dtype = AutoTokenizer.from_pretrained(given.model), getattr(torch, given.dtype)
reference = AutoModelForCausalLM.from_pretrained(given.model, dtype=torch.float32)
model = wt.swap(copy.deepcopy(reference), given.formats, activations=given.activations).to(dtype)
with torch.device("meta"):
    unfused = AutoModelForCausalLM.from_config(copy.deepcopy(reference.config))
for name, module in wt.swap(unfused, state=model.state_dict(), fuse=False).named_modules():
    if isinstance(module, wt.Weight):
        reference.get_parameter(name).copy_(module.dequantize())

ids = tokenizer(given.prompt, return_tensors="pt").input_ids
cache = reference(ids[:, :-1]).past_key_values
own_cache = DynamicCache([(layer.keys.to(dtype), layer.values.to(dtype)) for layer in cache.layers])
expected = reference(ids[:, -1:], past_key_values=cache).logits
rounded_cache = copy.deepcopy(own_cache)
start = time.perf_counter()
with wt.emulate(given.target):
    logits = model(ids[:, -1:], past_key_values=own_cache).logits.float()

error = float((logits - expected).norm() / expected.norm())
ours, theirs = (tokenizer.decode(each.argmax()) for each in (logits, expected))
print(f"{len(model.model.layers)} layers on the {given.target} emulator in {time.perf_counter() - start:.0f} s")
print(f"top token {ours!r}, PyTorch's {theirs!r}; relative error of the logits {error:.1e}")
rounded = reference.to(dtype)(ids[:, -1:], past_key_values=rounded_cache).logits.float()
print(f"PyTorch's own error in {given.dtype} is {(rounded - expected).norm() / expected.norm():.1e}")
sys.exit(not (logits.argmax() == expected.argmax() and error < BOUND))
