"""Times a step of `generate()` through three layers of DeepSeek V3's and V3.2's shape, on a GPU.

    python -m benchmarks.latent_attention [CONTEXT ...]

The layers are the dense ones, in q4_k and bfloat16, with random weights and a small vocabulary. Up to 4,096 tokens of
context, it also compares the logits after the first step with those of transformers' attention on the same weights.
"""

import itertools
import statistics
import time

import torch
from transformers import AutoConfig, AutoModelForCausalLM

import wavesmith.torch as wt
from benchmarks.harness import commands
from tests.torch.toolkit import error

LAYERS, WORDS, STEPS, POOL = 3, 1024, 200, 1021
# Beyond this, transformers' indexer needs tens of gigabytes for a prompt.
MOST_COMPARED = 4096


def model_of(family, **options):
    torch.manual_seed(0)
    config = AutoConfig.for_model(family, num_hidden_layers=LAYERS, vocab_size=WORDS, eos_token_id=None)
    with torch.device("meta"):
        model = wt.swap(AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16), "q4_k", **options)
    frequencies = model.model.rotary_emb.inv_freq
    model.to_empty(device="cuda").requires_grad_(False).model.rotary_emb.inv_freq.copy_(frequencies)
    for name, parameter in model.named_parameters():
        parameter.fill_(name.endswith("weight"))
    for weight in (each for each in model.modules() if isinstance(each, wt.Weight)):
        pool = wt.Weight.quantize(torch.randn(POOL, 256) * weight.columns**-0.5, "q4_k").data.cuda()
        weight.data.copy_(pool[torch.randint(POOL, (weight.rows, weight.columns // 256), device="cuda")].flatten(1))
    return model


def step_time(model, ids):
    """Returns the median time between two tokens, once the kernels are compiled."""
    times = []

    class Clock:
        def put(self, _):
            times.append(time.perf_counter())

        def end(self):
            pass

    model.generate(ids, max_new_tokens=STEPS, streamer=Clock())
    return statistics.median(after - before for before, after in itertools.pairwise(times))


def second_logits(model, ids):
    options = {"output_logits": True, "return_dict_in_generate": True, "prefix_allowed_tokens_fn": lambda *_: [7]}
    return model.generate(ids, max_new_tokens=2, **options).logits[1]


if __name__ == "__main__":
    parser = commands.parser_for(__doc__)
    parser.add_argument("contexts", nargs="*", type=int, default=[4096, 32768])
    contexts = parser.parse_args().contexts
    for family in ("deepseek_v3", "deepseek_v32"):
        ours, theirs = model_of(family), model_of(family, attention=False)
        for context in contexts:
            ids = torch.randint(2, WORDS, (1, context), device="cuda")
            line = f"{family:13} {context:6} tokens: {step_time(ours, ids) * 1e3:.2f} ms"
            if context <= MOST_COMPARED:
                difference = error(second_logits(ours, ids), second_logits(theirs, ids))
                line += f"; the logits differ by {difference:.1e}"
            print(line, flush=True)
