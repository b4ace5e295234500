import gguf
import pytest
import torch

import wavesmith as ws
import wavesmith.torch as wt
from tests.pytorch.toolkit import IDS, TINY, error, rounded, tiny

Q8_0 = gguf.GGMLQuantizationType.Q8_0


def write(path, model, **more):
    """As llama.cpp's converter would, which interleaves the two halves of each head of Llama's queries and keys."""
    config, half = model.config, TINY["head_dim"] // 2
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH[config.model_type.upper()], config.num_hidden_layers)
    writer = gguf.GGUFWriter(path, config.model_type)
    for name, parameter in model.named_parameters():
        values = parameter.numpy()
        if config.model_type == "llama" and ("q_proj" in name or "k_proj" in name):
            values = values[
                [row // (2 * half) * 2 * half + row % 2 * half + row // 2 % half for row in range(len(values))]
            ]
        name = names.get_name(name, (".weight", ".bias"))
        if values.ndim == 2:
            writer.add_tensor(name, gguf.quantize(values, Q8_0), raw_dtype=Q8_0)
        else:
            writer.add_tensor(name, values)
    for name, values in more.items():
        writer.add_tensor(f"{name}.weight", values.numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return path


def skeleton(*family, **changes):
    with torch.device("meta"):
        return tiny(*family, **changes)


@pytest.mark.parametrize(
    ("family", "changes"),
    [("llama", {"attention_bias": True, "tie_word_embeddings": True}), ("qwen2", {}), ("qwen3", {})],
)
def test_a_file_fills_a_model_on_the_meta_device(tmp_path, family, changes):
    source = tiny(family, **changes)
    model = wt.swap(skeleton(family, **changes), gguf=write(tmp_path / "m.gguf", source))
    assert error(model(IDS).logits, rounded(source)(IDS).logits) < 2e-3
    assert (model.lm_head.weight is model.model.embed_tokens.weight) == bool(changes)


@pytest.mark.parametrize("is_configured", [False, True])
def test_the_scaling_of_llama_3_1_is_applied_once(tmp_path, is_configured):
    scaling = {"factor": 8.0, "low_freq_factor": 1.0, "high_freq_factor": 4.0, "original_max_position_embeddings": 8}
    changes = {"rope_parameters": {"rope_type": "llama3", "rope_theta": 10000.0, **scaling}}
    source = tiny(**changes)
    divisors = tiny().model.rotary_emb.inv_freq / source.model.rotary_emb.inv_freq
    path = write(tmp_path / "m.gguf", source, rope_freqs=divisors)
    model = wt.swap(skeleton(**changes if is_configured else {}), gguf=path)
    assert error(model(IDS).logits, rounded(source)(IDS).logits) < 2e-3


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"num_hidden_layers": 3}, "has no tensor blk.2.attn_q.weight"),
        ({"num_hidden_layers": 1}, "no place for blk.1.attn_q.weight"),
        ({"intermediate_size": 64}, r"blk.0.ffn_gate.weight of .* is \[96, 64\], but .* is \[64, 64\]"),
        ({"family": "qwen2"}, "has no tensor blk.0.attn_q.bias"),
        ({"family": "granite"}, "models, not granite"),
    ],
)
def test_a_file_of_another_model_is_refused(tmp_path, changes, message):
    model = tiny(**changes)
    expected = model(IDS).logits
    with pytest.raises(ws.Error, match=message):
        wt.swap(model, gguf=write(tmp_path / "m.gguf", tiny()))
    assert torch.equal(model(IDS).logits, expected)
