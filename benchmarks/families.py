"""Runs a tiny model of each of today's families on a chip's emulator, or on a GPU, against transformers.

    python -m benchmarks.families gfx1201 [FAMILY ...]
    python -m benchmarks.families gpu [FAMILY ...] --dtype bfloat16

Each is quantized to q8_0 by `from_pretrained`, saved, and loaded again. The errors are those of the logits against
transformers in float32 on the same values, for a prompt, a padded batch, and the steps of decoding after each. `theirs`
is the worst such error of transformers itself in the 16-bit type. It fails at an error over 1e-2, or if a tenth of the
matrices' bytes are left as floats. In bfloat16, transformers itself is further off than that.
"""

import contextlib
import sys
import tempfile

import torch
import transformers

import wavesmith.torch as wt
from benchmarks.harness import commands
from tests.torch.families import TODAYS, errors, float_share, model_of

BOUND, FLOATS = 1e-2, 0.1


def check(family, device, dtype):
    plain, load = model_of(family), transformers.AutoModelForCausalLM.from_pretrained
    with tempfile.TemporaryDirectory() as floats, tempfile.TemporaryDirectory() as saved:
        plain.save_pretrained(floats)
        theirs = max(errors(load(floats, dtype=dtype), plain).values())
        model = load(floats, dtype=dtype, quantization_config=wt.WavesmithConfig(["q8_0", None]))
        model.save_pretrained(saved)
        loaded = load(saved).to(device)
        found = [errors(each, plain) for each in (model.to(device), loaded)]
    share = max(float_share(each, plain) for each in (model, loaded))
    worst = {name: max(each[name] for each in found) for name in found[0]} | {"theirs": theirs}
    print(f"{family:18}", *(f"{name} {value:.1e} " for name, value in worst.items()), f"floats {share:.1%}", flush=True)
    return share < FLOATS and all(value < BOUND for each in found for value in each.values())


if __name__ == "__main__":
    parser = commands.parser_for(__doc__)
    parser.add_argument("target")
    parser.add_argument("families", nargs="*", default=TODAYS)
    parser.add_argument("--dtype", choices=["float16", "bfloat16"], default="float16")
    given = parser.parse_args()
    transformers.utils.logging.disable_progress_bar()
    # The floats run on the CPU, which the kernels of these packages cannot.
    sys.modules.update(dict.fromkeys(["fla", "mamba_ssm", "causal_conv1d"]))
    is_gpu, dtype = given.target == "gpu", getattr(torch, given.dtype)
    with contextlib.nullcontext() if is_gpu else wt.emulate(given.target):
        failed = [family for family in given.families if not check(family, "cuda" if is_gpu else "cpu", dtype)]
    sys.exit(f"failed: {' '.join(failed)}" if failed else 0)
