import contextlib
import copy

import gguf
import torch
from transformers import AutoConfig, AutoModelForCausalLM

IDS = torch.tensor([[5, 9, 2, 77, 31], [0, 0, 40, 8, 63]])
TINY = {
    "hidden_size": 64,
    "intermediate_size": 96,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 16,
    "vocab_size": 80,
    "pad_token_id": 0,
    "bos_token_id": None,
    "eos_token_id": None,
}


def tiny(family="llama", **changes):
    """No parameter keeps its neutral first value, so that one left out shows."""
    torch.manual_seed(0)
    model = AutoModelForCausalLM.from_config(AutoConfig.for_model(family, **TINY | changes))
    for name, parameter in model.named_parameters():
        torch.nn.init.normal_(parameter, *((1, 0.3) if "norm" in name else (0, 0.1)))
    return model.eval().requires_grad_(False)


def through_gguf(matrix, type=gguf.GGMLQuantizationType.Q8_0):
    return torch.from_numpy(gguf.dequantize(gguf.quantize(matrix.detach().float().contiguous().numpy(), type), type))


def stacks_of(model):
    """Each stack of experts as [E, N, K]."""
    found = (each for name, each in model.named_parameters() if each.dim() == 3 and name.endswith("_proj"))
    return [each.mT if model.config.model_type in ("gpt_oss", "llama4", "llama4_text") else each for each in found]


def rounded(model):
    """Plain PyTorch, on weights that the gguf package has rounded to q8_0."""
    model = copy.deepcopy(model)
    for parameter in model.parameters():
        if parameter.dim() == 2:
            parameter.data = through_gguf(parameter)
    for stack in stacks_of(model):
        stack.data.copy_(through_gguf(stack))
    return model


def error(found, expected):
    assert found.shape == expected.shape
    return float((found.detach().double() - expected.detach()).norm() / expected.detach().double().norm())


def skeleton(*family, **changes):
    with torch.device("meta"):
        return tiny(*family, **changes)


@contextlib.contextmanager
def unchanged(model):
    """The model must keep its modules, their classes, attributes and hooks, its tensors' bits and its configuration."""

    def described():
        modules = [
            (
                name,
                id(module),
                type(module),
                module.training,
                {
                    key: repr(each)
                    for key, each in vars(module).items()
                    if isinstance(each, int | float | str) or "hooks" in key
                },
            )
            for name, module in model.named_modules()
        ]
        tensors = [
            (name, id(each), each.is_meta or each.detach().flatten().view(torch.uint8).numpy().tobytes())
            for name, each in (*model.named_parameters(), *model.named_buffers())
        ]
        return modules, tensors, copy.deepcopy(vars(model.config)) if hasattr(model, "config") else None

    before = described()
    yield
    assert described() == before
