import subprocess
import sys

import pytest
import torch

import wavesmith as ws
import wavesmith.torch as wt
from tests.torch.toolkit import IDS, error, skeleton, through_gguf, tiny
from wavesmith.torch import library

SCRIPT = """
import sys
sys.modules.update(dict.fromkeys(["mlir", "lark", "networkx", "gguf", "ziglang", "transformers"]))
import torch, wavesmith as ws, wavesmith.torch as wt
wt.load_precompiled("kernels")
state, x = torch.load("inputs.pt")
linear = wt.Linear(wt.Weight.empty(5, 64, "q8_0"))
linear.load_state_dict(state)
with wt.emulate("gfx1201"):
    torch.save(linear(x[:, 1:]), "y.pt")
    for action in (lambda: linear(x[:, 1:].float()), lambda: wt.Weight.quantize(x[:, 1:], "q8_0")):
        try:
            action()
        except ws.Error as error:
            print(error)
"""


def test_a_module_runs_from_bundles_with_no_compiler(tmp_path):
    plain, x = torch.nn.Linear(64, 5, bias=False), torch.randn(1, 65).half()
    with wt.precompile(tmp_path / "kernels", "gfx1201", most_tokens=1), torch.device("meta"):
        assert wt.Linear(wt.Weight.empty(5, 64, "q8_0"))(torch.empty(9, 64).half()).shape == (9, 5)
    (source,) = tmp_path.glob("kernels/gfx1201/*/*.ws")
    assert list(ws.load(source, device="reference").kernels) == ["linear"]
    torch.save((wt.Linear.quantize(plain, "q8_0").state_dict(), x), tmp_path / "inputs.pt")
    done = subprocess.run([sys.executable, "-c", SCRIPT], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert error(torch.load(tmp_path / "y.pt"), x[:, 1:].float() @ through_gguf(plain.weight).T) < 2e-3
    assert "not precompiled for gfx1201" in done.stdout
    assert "x: f32[M, 64]" in done.stdout
    assert "needs the compiler" in done.stdout


@pytest.mark.sweep
def test_a_saved_model_loads_with_no_compiler(tmp_path):
    model = wt.swap(tiny(num_hidden_layers=1).half(), "q8_0", activations="q8_1")
    model.save_pretrained(tmp_path)
    with wt.precompile(tmp_path / "kernels", "gfx1201", most_tokens=1):
        model.model.embed_tokens(IDS)
    script = SCRIPT[: SCRIPT.index("state, x")].replace('"transformers"', "")
    script += "import transformers; print(transformers.LlamaForCausalLM.from_pretrained('.').lm_head)"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert "q8_0[80, 64]" in done.stdout, done.stderr


def test_one_call_of_a_model_notes_the_step_of_generate_too(monkeypatch):
    noted, called = {}, {}
    monkeypatch.setattr(library._LIBRARY, "recorded", noted)
    wt.swap(skeleton(num_hidden_layers=1).half(), "q8_0")(IDS[:1].to("meta"))
    monkeypatch.setattr(library._LIBRARY, "recorded", called)
    wt.swap(tiny(num_hidden_layers=1).half(), "q8_0").generate(IDS[:1], max_new_tokens=2)
    assert "attend_step" in {source.name for source in called}
    assert called.keys() == noted.keys()


def test_refusals(tmp_path):
    with pytest.raises(ws.FileError, match="holds no precompiled kernels"):
        wt.load_precompiled(tmp_path)
    with pytest.raises(ws.ArgumentError, match="nothing to precompile"), wt.precompile(tmp_path, "sm_90"):
        pass
    with pytest.raises(ws.ArgumentError, match="did you mean 'gfx1201'"), wt.precompile(tmp_path, "gfx-1201"):
        pass
    assert not list(tmp_path.iterdir())
