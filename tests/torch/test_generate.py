"""`generate()` on a fixed cache, against transformers' own loop on a model of the same floats."""

import copy
import functools
import logging

import gguf
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map
from transformers import DynamicCache, StoppingCriteria

import wavesmith.torch as wt
from tests.torch.families import PADDED, WHOLE, decoded, model_of
from tests.torch.toolkit import error, rounded, through_gguf, tiny
from wavesmith.torch import library
from wavesmith.torch.generation import capture, steps

MASK = (PADDED != 0).long()


@functools.cache
def pair(family="llama"):
    plain = model_of(family)
    plain.generation_config.eos_token_id = None
    return wt.swap(copy.deepcopy(plain), ["q8_0", None]), plain


@pytest.fixture
def notes(caplog):
    """Gives the reasons that `generate()` has logged for taking a slower way."""
    caplog.set_level(logging.INFO, "wavesmith.torch")
    return lambda: [each.message for each in caplog.records if each.name == "wavesmith.torch"]


class Watcher(StoppingCriteria):
    """A streamer, a logits processor and a stopping criterion, which notes all that it is shown."""

    def __init__(self):
        self.seen = []

    def put(self, tokens):
        self.seen.append(tokens.tolist())

    def end(self):
        self.seen.append("end")

    def process(self, ids, scores):
        self.seen.append(ids.shape)
        return scores

    def __call__(self, ids, scores, **_):
        self.seen.append(ids.tolist())
        return torch.tensor([ids.shape[1] >= 9, ids.shape[1] >= 11]).repeat_interleave(len(ids) // 2)


@pytest.mark.parametrize(
    "options",
    [
        {"eos_token_id": 79, "repetition_penalty": 1.5},
        {"do_sample": True, "top_p": 0.8, "temperature": 0.7, "num_return_sequences": 2},
        {"max_new_tokens": 1},
    ],
)
def test_callers_see_what_they_saw_before(options, notes):
    def run(model):
        torch.manual_seed(1)
        watcher = Watcher()
        hooks = {"streamer": watcher, "stopping_criteria": [watcher], "logits_processor": [watcher.process]}
        ids = model.generate(PADDED, attention_mask=MASK, **{"max_new_tokens": 8} | options, **hooks)
        return ids.tolist(), watcher.seen, torch.rand(1).item()

    model, plain = pair()
    assert run(model) == run(plain)
    assert not notes()


@pytest.mark.parametrize("family", ["gemma3_text", "llama4_text", "qwen3_5_text"])
def test_a_callers_cache_goes_on_after_an_early_end(family, notes, monkeypatch):
    """These have windows, chunks and recurrent states. The fixed cache grows twice in each call."""
    monkeypatch.setattr(steps, "_MOST_ROOM", 2)
    monkeypatch.setattr(steps, "_ROOM_STEP", 1)

    def run(model):
        cache = DynamicCache(config=model.config)
        stop = [lambda ids, _: torch.full((2,), ids.shape[1] >= 12)]
        ids = model.generate(
            PADDED, attention_mask=MASK, past_key_values=cache, max_new_tokens=9, stopping_criteria=stop
        )
        assert cache.get_seq_length() == 11
        mask = torch.cat([MASK, torch.ones(2, 5, dtype=torch.long)], 1)
        return model(ids[:, -1:], attention_mask=mask, past_key_values=cache).logits

    model, plain = pair(family)
    assert error(run(model), run(plain)) < 1e-5
    assert not notes()


class Tape(TorchDispatchMode):
    """Stands for a graph: it runs the same ops again on the same tensors, and none of the Python."""

    def __init__(self, step):
        super().__init__()
        self.ops, self.replays = [], 0
        with self:
            self.results = step()

    def __torch_dispatch__(self, op, types, args=(), kwargs=None):
        self.ops.append((op, args, kwargs or {}, op(*args, **kwargs or {})))
        return self.ops[-1][-1]

    def replay(self):
        """Recording has run the ops, which a capture does not, so the first replay is left out."""
        self.replays += 1
        if self.replays == 1:
            return
        fresh = {}

        def current(value):
            return fresh.get(id(value), value) if torch.is_tensor(value) else value

        for op, *given, result in self.ops:
            args, kwargs = tree_map(current, given)
            fresh |= {
                id(old): new for old, new in zip(tree_leaves(result), tree_leaves(op(*args, **kwargs)), strict=True)
            }
        for result in tree_leaves(self.results):
            result.copy_(fresh[id(result)])


@pytest.fixture
def tapes(monkeypatch):
    """Has `generate()` capture on the CPU, and gives its graphs."""
    made = []

    def record(_, step):
        made.append(Tape(step))
        return made[-1], made[-1].results

    monkeypatch.setattr(capture, "has_graphs", lambda _: True)
    monkeypatch.setattr(capture.Recorder, "capture", record)
    return made


@pytest.mark.parametrize("family", ["qwen3_moe", "gpt_oss", "deepseek_v3", "gemma4_text", "nemotron_h"])
def test_a_step_can_be_replayed_in_this_call_and_the_next(family, notes, tapes):
    plain = model_of(family)
    model = wt.swap(copy.deepcopy(plain).half(), ["q8_0", None])
    for ids in (PADDED, PADDED[:, 2:].flip(0)):
        assert error(decoded(model, ids, 2), decoded(plain, ids, 2)) < 1e-2
    assert [tape.replays for tape in tapes] == [3]
    assert not notes()


@pytest.mark.parametrize("family", ["gemma3_text", pytest.param("llama4_text", marks=pytest.mark.sweep)])
def test_short_prompts_of_several_lengths_share_a_graph(family, tapes):
    """These have windows and chunks, which are shorter than the prompts."""
    model, plain = copy.deepcopy(pair(family)[0]), pair(family)[1]
    for ids in (WHOLE, WHOLE[:, 2:], WHOLE.flip(1)[:, 1:]):
        assert error(decoded(model, ids, 1), decoded(plain, ids, 1)) < 1e-5
    assert tapes[0].replays == 2
    assert tapes[0].results[1].shape[2] == 16


def test_a_prompt_is_not_padded_if_its_tokens_see_later_ones(tapes):
    plain = model_of("gemma3_text", use_bidirectional_attention=True)
    model = wt.swap(copy.deepcopy(plain), ["q8_0", None])
    assert error(decoded(model, WHOLE, 0), decoded(plain, WHOLE, 0)) < 1e-5


@pytest.mark.parametrize(
    ("family", "fused"),
    [
        ("gemma3_text", "mlp norm rope"),
        ("qwen3_5_text", "mlp norm rope"),
        ("gpt_oss", "mixture norm rope"),
        ("glm4", "norm"),
    ],
)
def test_a_step_fuses_just_the_modules_whose_code_it_knows(family, fused, monkeypatch):
    """GLM rotates neighbouring elements, and has its gate in one matrix with the up projection."""
    (model, plain), names, run = pair(family), set(), library.run
    monkeypatch.setattr(library, "run", lambda source, tensors: names.add(source.name) or run(source, tensors))
    assert error(decoded(model, WHOLE, 1), decoded(plain, WHOLE, 1)) < 1e-5
    assert names & {"mixture", "mlp", "norm", "rope"} == set(fused.split())


def test_a_fused_step_with_biases_scaled_positions_and_values_of_another_format():
    rope = {"rope_type": "yarn", "rope_theta": 100.0, "factor": 8.0, "original_max_position_embeddings": 256}
    plain = rounded(tiny(attention_bias=True, rope_parameters=rope, num_hidden_layers=1))
    values = plain.model.layers[0].self_attn.v_proj.weight
    values.data = through_gguf(values, gguf.GGMLQuantizationType.Q4_0)
    model = wt.swap(copy.deepcopy(plain).half(), lambda name: "q4_0" if "v_proj" in name else "q8_0")
    assert error(decoded(model, PADDED, 2), decoded(plain, PADDED, 2)) < 3e-3


def test_an_image_ends_with_the_prompt(notes):
    plain, ids = model_of("gemma3", image_token_index=9), torch.tensor([[5, 9, 9, 9, 9, 2]])
    inputs = {"pixel_values": torch.randn(1, 3, 32, 32), "token_type_ids": (ids == 9).long(), "max_new_tokens": 3}
    inputs |= {"output_logits": True, "return_dict_in_generate": True, "suppress_tokens": [1, 9]}
    model = wt.swap(copy.deepcopy(plain), ["q8_0", None])
    assert error(*(torch.stack(each.generate(ids, **inputs).logits) for each in (model, plain))) < 1e-5
    assert not notes()


def test_a_graph_is_kept_only_while_the_model_is_as_it_was():
    model = copy.deepcopy(pair()[0])

    def cache_after(change=lambda: None):
        change()
        model.generate(WHOLE, max_new_tokens=2)
        return steps._KEPT[model].cache

    first, norm = cache_after(), model.model.norm
    assert cache_after(lambda: norm.weight.mul_(2)) is first
    assert (second := cache_after(lambda: setattr(norm, "variance_epsilon", 0.5))) is not first
    assert cache_after(lambda: setattr(norm.weight, "data", norm.weight.clone())) is not second
    assert model.cpu() not in steps._KEPT


def test_hooks_run_at_every_step_and_holes_in_the_padding_are_followed(notes):
    model, plain = pair()
    holes = torch.tensor([[5, 0, 0, 7, 3], [4, 4, 9, 0, 2]])
    assert error(decoded(model, holes, 2), decoded(plain, holes, 2)) < 1e-5
    calls = []
    with model.model.norm.register_forward_hook(lambda *_: calls.append(None)):
        model.generate(WHOLE, max_new_tokens=3)
    assert len(calls) == 3
    assert len(notes()) == 2


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_a_step_that_asks_the_host_is_not_captured(mode, notes):
    rope = {"rope_type": "dynamic", "rope_theta": 100.0, "factor": 4.0}
    plain = rounded(tiny(rope_parameters=rope, max_position_embeddings=7, num_hidden_layers=1))
    model = wt.swap(copy.deepcopy(plain).half(), "q8_0")
    with mode():
        assert error(decoded(model, WHOLE, 3), decoded(plain, WHOLE, 3)) < 3e-3
    assert any("does not capture" in each for each in notes())
