"""llama.cpp's importance matrices, in the two layouts that its common/imatrix-loader.cpp reads."""

import struct
from pathlib import Path

import gguf
import numpy as np
import pytest
from safetensors.numpy import save_file

import wavesmith as ws

RNG = np.random.default_rng(0)
MEANS = {
    "blk.2.ffn_up.weight": RNG.lognormal(0, 2, (1, 64)).astype(np.float32),
    "blk.2.ffn_gate_exps.weight": RNG.lognormal(0, 2, (3, 64)).astype(np.float32),
}


def write_gguf(path):
    writer = gguf.GGUFWriter(path, "llama")
    for name, means in MEANS.items():
        counts = np.float32([[4], [16], [2]])[: len(means)]
        writer.add_tensor(f"{name}.in_sum2", means * counts)
        writer.add_tensor(f"{name}.counts", counts)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def write_dat(path):
    entries = (
        struct.pack(f"<i{len(name)}sii", len(name), name.encode(), 8, means.size) + (8 * means).tobytes()
        for name, means in MEANS.items()
    )
    Path(path).write_bytes(struct.pack("<i", len(MEANS)) + b"".join(entries) + struct.pack("<ii4s", 8, 4, b"wiki"))


@pytest.mark.parametrize("write", [write_gguf, write_dat])
def test_weights_find_their_importance_by_either_name(wavesmith, write):
    write("imatrix")
    imatrix, ((up,), experts) = ws.read_imatrix("imatrix"), MEANS.values()
    for name, shape, expected in (
        ("blk.2.ffn_up.weight", (8, 64), up),
        ("model.language_model.layers.2.mlp.up_proj.weight", (8, 64), up),
        ("model.layers.2.mlp.experts.gate_up_proj", (3, 8, 64), experts),
        ("model.layers.2.mlp.experts.1.gate_proj.weight", (8, 64), experts[1]),
        ("model.layers.3.mlp.up_proj.weight", (8, 64), None),
    ):
        assert np.array_equal(imatrix.of(name, shape), expected)
    with pytest.raises(ws.FileError, match="of another model"):
        imatrix.of("blk.2.ffn_up.weight", (8, 32))
    for size in (0, 3, 30, 400):
        Path("cut").write_bytes(Path("imatrix").read_bytes()[:size])
        with pytest.raises(ws.FileError, match="cut"):
            ws.read_imatrix("cut")


def test_convert_follows_an_importance_matrix(wavesmith):
    write_gguf("imatrix.gguf")
    w, name = RNG.standard_normal((16, 64), np.float32), "model.layers.2.mlp.up_proj.weight"
    save_file({name: w, "model.embed_tokens.weight": w}, "m.safetensors")
    out = wavesmith("convert m.safetensors q.safetensors --to q4_0 --imatrix imatrix.gguf").out
    assert "the importance matrix lacks model.embed_tokens.weight" in out
    weights, importance = ws.read_safetensors("q.safetensors"), MEANS["blk.2.ffn_up.weight"]
    guided, unguided = (
        (importance * (ws.dequantize(*each) - w) ** 2).sum()
        for each in map(weights.get, (name, "model.embed_tokens.weight"))
    )
    assert guided < 0.85 * unguided
    save_file({"w": w}, "other.safetensors")
    assert (
        "none of these weights"
        in wavesmith("convert other.safetensors o.safetensors --to q4_0 --imatrix imatrix.gguf").err
    )
    assert "no scales to search for" in wavesmith("convert q.safetensors n.safetensors --to f16 --search").err
