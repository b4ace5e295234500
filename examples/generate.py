"""Generates text with a model of transformers whose linears, embeddings and attention are Wavesmith's.

python examples/generate.py "Why is the sky blue?"
python examples/generate.py "Why is the sky blue?" --gguf model.gguf
"""

import argparse
import contextlib
import sys
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, TextStreamer

import wavesmith as ws
import wavesmith.torch as wt

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("prompt")
parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct", help="a name or folder to quantize")
parser.add_argument("--formats", nargs="+", default=["q6_k", "q8_0"], help="a matrix takes the first that fits it")
parser.add_argument("--gguf", type=Path, help="take the whole model from this file instead")
parser.add_argument("--tokens", type=int, default=32)
parser.add_argument("--emulate", metavar="TARGET", help="run this chip's code on the emulator, which is slow")
given = parser.parse_args()

try:
    if given.gguf:
        model, tokenizer = wt.from_gguf(given.gguf)
        if tokenizer is None:
            sys.exit(f"error: {given.gguf} has no tokenizer")
    else:
        tokenizer, config = AutoTokenizer.from_pretrained(given.model), wt.WavesmithConfig(given.formats)
        model = AutoModelForCausalLM.from_pretrained(given.model, dtype=torch.bfloat16, quantization_config=config)

    device = "cuda" if torch.cuda.is_available() and not given.emulate else "cpu"
    if tokenizer.chat_template:
        chat = [{"role": "user", "content": given.prompt}]
        inputs = tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_tensors="pt")
    else:
        inputs = tokenizer(given.prompt, return_tensors="pt")
    streamer = TextStreamer(tokenizer, skip_prompt=True, skip_special_tokens=True)
    with wt.emulate(given.emulate) if given.emulate else contextlib.nullcontext():
        model.to(device).generate(**inputs.to(device), max_new_tokens=given.tokens, do_sample=False, streamer=streamer)
except ws.Error as error:
    sys.exit(f"error: {error}")
