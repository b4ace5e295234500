"""Every causal language model family of transformers, against itself before the swap. Kernels run on the reference."""

import copy

import pytest
import torch
import transformers

import wavesmith as ws
import wavesmith.torch as wt
from tests.torch.families import FAMILIES, PADDED, WHOLE, decoded, model_of
from tests.torch.toolkit import error, unchanged
from wavesmith.torch.families import NEEDS, OUR_ATTENTION

pytestmark = pytest.mark.filterwarnings("ignore:::transformers", "ignore:::torch")

NOT_RUN = {
    "gemma3n": "its vision tower needs timm and Pillow; gemma3n_text is its language model",
    "gemma4_assistant": "a drafter, which takes no tokens but another model's hidden states and cache",
    "gemma4_unified_assistant": "a drafter, which takes no tokens but another model's hidden states and cache",
}
# The linears that stay floats, since other code than their own reads them, on some path if not on this one.
READ = {
    **dict.fromkeys(["falcon_mamba", "mamba"], ("x_proj", "out_proj")),
    "bloom": ("self_attention.dense", "dense_4h_to_h"),
    "jamba": "router",
    "longcat_flash": "router.classifier",
    "reformer": ("1.attention.self_attention.query_key", "1.attention.self_attention.value"),
    "rwkv": ("key", "value", "receptance", "output"),
    "zamba2": "out_proj",
}


def is_float_matrix(module):
    return type(module) is torch.nn.Linear and module.in_features % 32 == 0


def logits(model, ids):
    """Those of the prompt's last token and of one step of decoding, whose token is fixed."""
    if not model.can_generate() or "musicgen" in model.config.model_type:
        return model(ids, attention_mask=(ids != 0).long()).logits[:, -1]
    return decoded(model, ids, 1)


@pytest.mark.sweep
@pytest.mark.parametrize("family", sorted(FAMILIES.keys() - NOT_RUN.keys()))
def test_a_family_is_right_and_comes_back_the_same(family, tmp_path):
    model = model_of(family)
    plain = copy.deepcopy(model)
    if model.config.model_type not in OUR_ATTENTION:
        with unchanged(model), pytest.raises(ws.ArgumentError, match="pass attention=False"):
            wt.swap(model, "q8_0", attention=True)
    wt.swap(model, ["q8_0", None])
    assert [name for name, module in model.named_modules() if is_float_matrix(module)] == [
        name
        for name, module in plain.named_modules()
        if is_float_matrix(module) and name.endswith(READ.get(family, ()))
    ]
    assert error(logits(model, PADDED), logits(plain, PADDED)) < 1e-4

    model.save_pretrained(tmp_path)
    has_ours = model.config.model_type in OUR_ATTENTION
    loaded = type(model).from_pretrained(tmp_path, **{} if has_ours else {"attn_implementation": "eager"})
    assert loaded.config._attn_implementation == ("wavesmith" if has_ours else "eager")
    saved, back = model.state_dict(), loaded.state_dict()
    assert saved.keys() == back.keys()
    assert all(torch.equal(saved[key], back[key]) for key in saved)
    found, expected = (each(WHOLE, output_attentions=has_ours) for each in (loaded, plain))
    assert error(found.logits, expected.logits) < 1e-4

    if has_ours:
        pairs = zip(found.attentions or (), expected.attentions or (), strict=True)
        assert all(error(*pair) < 1e-4 for pair in pairs)
        # Only 16-bit floats reach the kernel for attention.
        assert error(logits(model.half(), WHOLE), logits(plain, WHOLE)) < 1e-2


def test_the_tables_name_only_families_that_are_run():
    run = {
        getattr(transformers, FAMILIES[family]).config_class.model_type for family in FAMILIES.keys() - NOT_RUN.keys()
    }
    needy = {family for families in NEEDS.values() for family in families.split()}
    assert needy | OUR_ATTENTION <= run
    assert not needy & OUR_ATTENTION
