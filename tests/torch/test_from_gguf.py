"""`from_gguf` on files that llama.cpp's converter wrote. tests/data/README.md says how."""

from pathlib import Path

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, trainers
from transformers import AutoModelForCausalLM

import wavesmith as ws
import wavesmith.torch as wt
from tests.torch.test_gguf import LLAMA3, SHAPE, divisors_of, far, rope, write
from tests.torch.toolkit import error, rounded, skeleton, tiny

MODELS = Path(__file__).parents[1] / "data/models"
IDS, POSITIONS = torch.tensor([[5, 9, 2, 41, 31, 40, 8]]), torch.arange(0, 140, 20)[None]
LOGITS = {name: torch.from_numpy(each) for name, each in np.load(MODELS / "logits.npz").items()}


def logits(model):
    return model(IDS, position_ids=POSITIONS, attention_mask=torch.ones_like(IDS)).logits


@pytest.mark.parametrize("name", LOGITS)
def test_a_file_gives_the_model_that_it_was_made_from(tmp_path, name):
    model, tokenizer = wt.from_gguf(MODELS / f"{name}.gguf", dtype=torch.float32)
    assert tokenizer is None
    assert not any(each.dim() == 3 and key.endswith("_proj") for key, each in model.named_parameters())
    model.save_pretrained(tmp_path)
    assert error(logits(AutoModelForCausalLM.from_pretrained(tmp_path)), LOGITS[name]) < 1e-5


def filled(name, **changes):
    config = wt.from_gguf(MODELS / f"{name}.gguf").model.config
    config.update(changes)
    with torch.device("meta"):
        model = AutoModelForCausalLM.from_config(config, dtype=torch.float32)
    return wt.swap(model, gguf=MODELS / f"{name}.gguf")


@pytest.mark.parametrize(("name", "changes"), [("qwen3_moe", {}), ("qwen3_5_text", {"linear_num_key_heads": 2})])
def test_swap_fills_a_model_of_any_of_these_families(name, changes):
    assert error(logits(filled(name, **changes)), LOGITS[name]) < 1e-5


def test_swap_refuses_a_configuration_that_contradicts_the_file():
    with pytest.raises(ws.FileError, match=r"has routed_scaling_factor = 1\.5, but the configuration has 2\.0"):
        filled("glm4_moe", routed_scaling_factor=2.0)
    with pytest.raises(ws.FileError, match="holds a glm4 model, not gemma3_text"):
        wt.swap(skeleton("gemma3_text"), gguf=MODELS / "glm4.gguf")


@pytest.mark.parametrize(
    ("family", "changes", "keys"),
    [
        ("llama", rope("llama3", **LLAMA3) | {"tie_word_embeddings": True}, {}),
        ("mistral", {"sliding_window": 3}, {"{}.attention.sliding_window": 3}),
        ("qwen2", {}, {}),
    ],
)
def test_the_dense_families(tmp_path, family, changes, keys):
    source = tiny(family, **changes)
    divisors = {"rope_freqs": divisors_of(changes)} if family == "llama" else {}
    model, _ = wt.from_gguf(write(tmp_path / "m.gguf", source, SHAPE | keys, **divisors), dtype=torch.float32)
    assert model.config.model_type == family
    assert error(far(model), far(rounded(source))) < 1e-3


def vocabulary(tokens, types, **keys):
    keys |= {"tokens": tokens, "token_type": types}
    return SHAPE | {f"tokenizer.ggml.{key}": value for key, value in keys.items()}


def test_a_byte_level_tokenizer(tmp_path):
    text, trained = "it's the theme of 12345 théâtres", Tokenizer(models.BPE())
    trained.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    trained.train_from_iterator([text], trainers.BpeTrainer(vocab_size=30, show_progress=False))
    vocab, merges = trained.get_vocab(), models.BPE.read_file(*trained.model.save(str(tmp_path)))[1]
    tokens = [*sorted(vocab, key=vocab.get), "<s>", "</s>", "<|eot_id|>"]
    keys = {
        "merges": [" ".join(each) for each in merges],
        "bos_token_id": 30,
        "eos_token_id": 31,
        "add_bos_token": True,
    }
    keys = vocabulary(tokens, [1] * 30 + [3] * 3, model="gpt2", pre="gpt-2", **keys)
    keys["tokenizer.chat_template"] = "{{ messages[0].content }}<|eot_id|>"
    model, tokenizer = wt.from_gguf(write(tmp_path / "m.gguf", tiny(), keys))
    assert tokenizer.encode(text) == [30, *trained.encode(text).ids]
    chat = tokenizer.apply_chat_template([{"role": "user", "content": text}])["input_ids"]
    assert (chat[-1], tokenizer.decode(chat, skip_special_tokens=True)) == (32, text)
    assert model.generation_config.eos_token_id == [31, 32]


def test_sentencepiece_joins_the_best_scoring_pair_first(tmp_path):
    tokens = ["<unk>", "<s>", "<0xC3>", "<0xA9>", "▁", "a", "b", "c", "ab", "bc", "▁a"]
    scores = [0.0] * 8 + [-2.0, -1.0, -3.0]
    keys = vocabulary(tokens, [2, 3, 6, 6] + [1] * 7, model="llama", scores=scores, bos_token_id=1)
    _, tokenizer = wt.from_gguf(write(tmp_path / "m.gguf", tiny(), keys))
    ids = tokenizer.encode("abc abé")
    assert [tokens[each] for each in ids] == ["<s>", "▁a", "bc", "▁", "ab", "<0xC3>", "<0xA9>"]
    assert tokenizer.decode(ids[1:]) == "abc abé"


@pytest.mark.parametrize(
    ("keys", "more", "message"),
    [
        (SHAPE, {"architecture": "granite"}, "the architecture granite; known are llama"),
        ({}, {}, "lacks the key llama.block_count"),
        (SHAPE | {"{}.attention.head_count": 0}, {}, "head_count = 0"),
        (SHAPE | {"{}.final_logit_softcapping": 30.0}, {}, "the key llama.final_logit_softcapping"),
        (SHAPE | {"{}.rope.dimension_count": 8}, {}, "turns all of its heads of 16"),
        (SHAPE | {"{}.block_count": 1}, {}, "no place for blk.1"),
        (
            vocabulary(["a"], [1], model="gpt2", pre="novel"),
            {},
            "'novel' does, which is not known; pass tokenizer=False",
        ),
        (vocabulary(["a"], [1], model="llama", eos_token_id=5), {}, "eos_token_id = 5, but only 1 tokens"),
    ],
)
def test_refusals(tmp_path, keys, more, message):
    with pytest.raises(ws.FileError, match=message):
        wt.from_gguf(write(tmp_path / "m.gguf", tiny(), keys, **more))
