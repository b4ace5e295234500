"""Writes GGUF files with random weights, in the shape of a real model or a tiny one, for llama.cpp to run."""

import math
from dataclasses import dataclass, field
from pathlib import Path

import gguf
import numpy as np

import wavesmith as ws

# A prime, so that no two rows of a matrix are the same.
POOL_BLOCKS = 1021


@dataclass(frozen=True)
class Model:
    architecture: str
    layers: int
    width: int
    hidden: int
    heads: int
    kv_heads: int
    head_size: int
    words: int
    experts: int = 0
    chosen: int = 0
    format: str = "q4_k"
    keys: dict = field(default_factory=dict)


DELTA_NET = {
    "ssm.conv_kernel": 4,
    "ssm.inner_size": 128,
    "ssm.state_size": 32,
    "ssm.time_step_rank": 4,
    "ssm.group_count": 2,
    "full_attention_interval": 2,
    "rope.dimension_count": 32,
    "rope.dimension_sections": [6, 5, 5, 0],
}
YARN = {"rope.scaling.type": "yarn", "rope.scaling.factor": 32.0, "rope.scaling.original_context_length": 128}
WINDOW = {"attention.sliding_window": 4}
MODELS = {
    "llama-3-8b": Model("llama", 32, 4096, 14336, 32, 8, 128, 128256),
    "qwen3-30b-a3b": Model("qwen3moe", 48, 2048, 768, 32, 4, 128, 151936, 128, 8),
    "llama": Model("llama", 2, 128, 96, 4, 2, 64, 48, format="q8_0"),
    "qwen3moe": Model("qwen3moe", 2, 128, 96, 4, 2, 64, 48, 4, 3, "q8_0"),
    "gpt-oss": Model("gpt-oss", 2, 128, 96, 4, 2, 64, 48, 4, 3, "q8_0", WINDOW | YARN),
    "gemma3": Model("gemma3", 2, 128, 96, 4, 2, 64, 48, format="q8_0", keys=WINDOW),
    "qwen35": Model("qwen35", 2, 128, 96, 4, 2, 64, 48, format="q8_0", keys=DELTA_NET),
}
FULL_SIZE = ["llama-3-8b", "qwen3-30b-a3b"]


def attention_shapes(model):
    kind, width = model.architecture, model.width
    queries, keys = model.heads * model.head_size, model.kv_heads * model.head_size
    shapes = {"attn_q": (queries * (2 if kind == "qwen35" else 1), width), "attn_k": (keys, width)}
    shapes |= {"attn_v": (keys, width), "attn_output": (width, queries)}
    if kind == "gpt-oss":
        shapes |= {f"{name}.bias": shape[:1] for name, shape in shapes.items()} | {"attn_sinks": (model.heads,)}
    elif kind != "llama":
        shapes |= dict.fromkeys(["attn_q_norm", "attn_k_norm"], (model.head_size,))
    return shapes


def delta_net_shapes(model):
    inner, size, heads = (model.keys[f"ssm.{key}"] for key in ("inner_size", "state_size", "time_step_rank"))
    channels, width = inner + 2 * size * model.keys["ssm.group_count"], model.width
    shapes = {"attn_qkv": (channels, width), "attn_gate": (inner, width), "ssm_out": (width, inner)}
    shapes |= {"ssm_conv1d": (channels, model.keys["ssm.conv_kernel"]), "ssm_norm": (size,)}
    return shapes | {
        "ssm_beta": (heads, width),
        "ssm_alpha": (heads, width),
        "ssm_dt.bias": (heads,),
        "ssm_a": (heads,),
    }


def feed_forward_shapes(model):
    width, hidden = model.width, model.hidden
    shapes = {"ffn_gate": (hidden, width), "ffn_up": (hidden, width), "ffn_down": (width, hidden)}
    if model.experts:
        shapes = {f"{name}_exps": (model.experts, *shape) for name, shape in shapes.items()}
        shapes["ffn_gate_inp"] = (model.experts, width)
    if model.architecture == "gpt-oss":
        shapes |= {f"{name}.bias": shape[:-1] for name, shape in shapes.items()}
    return shapes


def tensor_shapes(model):
    kind, table = model.architecture, (model.words, model.width)
    norms = ["attn_norm"] + ["ffn_norm"] * (kind not in ("gpt-oss", "qwen35")) + ["post_ffw_norm"] * (kind == "gemma3")
    norms += ["post_attention_norm"] * (kind in ("gpt-oss", "gemma3", "qwen35"))
    shapes = {"token_embd": table, "output_norm": (model.width,), "output": table}
    for layer in range(model.layers):
        mixer = delta_net_shapes if kind == "qwen35" and layer % 2 == 0 else attention_shapes
        own = dict.fromkeys(norms, (model.width,)) | mixer(model) | feed_forward_shapes(model)
        shapes |= {f"blk.{layer}.{name}": shape for name, shape in own.items()}
    return {name + ".weight" * (not name.endswith((".bias", "ssm_a"))): shape for name, shape in shapes.items()}


def metadata(model):
    keys = {"context_length": 8192, "block_count": model.layers, "vocab_size": model.words}
    keys |= {"embedding_length": model.width, "feed_forward_length": model.hidden, "rope.freq_base": 500000.0}
    keys |= {"attention.head_count": model.heads, "attention.head_count_kv": model.kv_heads}
    keys |= {"attention.key_length": model.head_size, "attention.value_length": model.head_size}
    keys |= {"attention.layer_norm_rms_epsilon": 1e-5}
    if model.experts:
        keys |= {"expert_count": model.experts, "expert_used_count": model.chosen}
        keys |= {"expert_feed_forward_length": model.hidden}
    return keys | model.keys


def write(model, path: Path, is_decoded=False) -> Path:
    """With `is_decoded` the file has the same weights, as f32."""
    rng, shapes, pools = np.random.default_rng(0), tensor_shapes(model), {}
    quantized = gguf.GGMLQuantizationType[model.format.upper()]
    block, block_bytes = gguf.GGML_QUANT_SIZES[quantized]

    def is_quantized(name):
        is_matrix = len(shapes[name]) > 1 and not any(word in name for word in (".bias", "gate_inp", "conv1d"))
        return is_matrix and model.format != "f32"

    def draw(name, shape):
        if not is_quantized(name):
            values = rng.standard_normal(shape, np.float32) * (0.3 if len(shape) == 1 else shape[-1] ** -0.5)
            return -np.abs(values) if name.endswith("ssm_a") else values + ("norm" in name)
        if (length := shape[-1]) not in pools:
            pools[length] = ws.quantize(rng.standard_normal((POOL_BLOCKS, block)) * length**-0.5, model.format)
        blocks = np.resize(rng.permutation(pools[length]), (*shape[:-1], length // block * block_bytes))
        return gguf.dequantize(blocks, quantized) if is_decoded else blocks

    writer = gguf.GGUFWriter(path, model.architecture)
    writer.add_tokenizer_model("no_vocab")
    adders = {int: writer.add_uint32, float: writer.add_float32, str: writer.add_string, list: writer.add_array}
    for key, value in metadata(model).items():
        adders[type(value)](f"{model.architecture}.{key}", value)
    for name, shape in shapes.items():
        stored = quantized if is_quantized(name) and not is_decoded else None
        size = math.prod(shape) // block * block_bytes if stored else 4 * math.prod(shape)
        writer.add_tensor_info(name, shape, np.dtype(np.float32), size, stored)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for name, shape in shapes.items():
        writer.write_tensor_data(draw(name, shape))
    writer.close()
    return path


def file_of(name, folder: Path) -> Path:
    """Returns the model's file in the folder, which it writes if it is not there yet."""
    if not (path := folder / f"{name}.gguf").exists():
        folder.mkdir(parents=True, exist_ok=True)
        write(MODELS[name], path.with_suffix(".part")).rename(path)
    return path


def write_adapter(model, path: Path, rank=8) -> Path:
    """Writes a LoRA adapter for each layer's query projection and last matrix."""
    rng, writer = np.random.default_rng(1), gguf.GGUFWriter(path, model.architecture)
    writer.add_type("adapter")
    writer.add_string("adapter.type", "lora")
    for name, shape in tensor_shapes(model).items():
        if name.endswith(("attn_q.weight", "ffn_down.weight")):
            for part, sizes in (("a", (rank, shape[1])), ("b", (shape[0], rank))):
                writer.add_tensor(f"{name}.lora_{part}", np.float16(rng.standard_normal(sizes) * sizes[1] ** -0.5))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path
