"""The backend's numbers, against those of llama.cpp's CPU."""

import re
import shutil
import sys

import pytest

from benchmarks import random_models
from tests.ggml.real.conftest import Build
from wavesmith.tools.cli import main

# Of the logits, after two layers whose activations have 8 bits. A shift of the context quantizes q8_0 keys again, which
# gives 0.044. A wrong op gives 0.3 or more.
ERROR, ERROR_WITH_QUANTIZED_KEYS = 0.04, 0.06
OF_MODELS = "MUL_MAT,MUL_MAT_ID,FLASH_ATTN_EXT,ROPE,SET_ROWS,GET_ROWS,SOFT_MAX,RMS_NORM,CPY,CONCAT,GATED_DELTA_NET"


def is_whole_and_right(found):
    """llama.cpp always looks up the embeddings on the CPU, which makes one split."""
    assert (found["splits"], found["warnings"]) == (2, [])
    assert found["error"] < (ERROR_WITH_QUANTIZED_KEYS if "key_type=q8_0" in found["case"] else ERROR)
    return True


@pytest.mark.parametrize(("seed", "chip"), list(enumerate(["gfx1151", "gfx1201", "gfx942", "gfx950"])))
def test_a_sample_of_test_backend_ops(backend, seed, chip):
    # One chip has a small case of every op, and the others have larger ones of the models' ops.
    chosen = ["--ops", OF_MODELS, "--largest", 1e6] if seed else ["--largest", 3e4]
    program, options = backend.programs / "test-backend-ops", ["--count", 1, "--seed", seed, *chosen]
    done = backend.run(sys.executable, "-m", "tests.ggml.sample_ops", program, *options, emulate=chip)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    "case",
    [
        "CONCAT(type=f32,ne_a=[0,64,1,1],ne_b_d=33,dim=0,v=16)",
        # These two read nodes in the middle of a run.
        "MUL_MAT_ID_SHARED(type=q8_0,n=1)",
        "TOPK_MOE(ne=[32,8,1,1],n_expert_used=4,with_norm=0,norm_bias=0,bias_probs=0,gating_func=0,scale_w=0.000000,"
        "n_expert_groups=1)",
    ],
)
def test_a_case_of_test_backend_ops(backend, case):
    done = backend.run(backend.programs / "test-backend-ops", "-b", "Wavesmith0", "-o", case)
    assert done.returncode == 0 and "1/1 tests passed" in done.stdout, done.stdout + done.stderr


def test_pads_that_start_elsewhere_or_are_circular_do_not_share_a_kernel(backend):
    """The sizes of each of these would suit the kernel of the first."""
    counts = ["lp0=1,rp0=2,lp1=3,rp1=4,lp2=5,rp2=6,lp3=7,rp3=8", "lp0=0,rp0=2,lp1=0,rp1=4,lp2=0,rp2=6,lp3=0,rp3=8"]
    kinds = [(counts[0], 0), (counts[1], 0), (counts[0], 1)]
    done = backend.op(",".join(f"PAD(type=f32,ne_a=[11,22,33,44],{own},tfrm=1,circular={on})" for own, on in kinds))
    assert done.returncode == 0 and "3/3 tests passed" in done.stdout, done.stdout + done.stderr


@pytest.mark.parametrize("case", ["gpt-oss,is_unified=1,key_type=q8_0,value_type=q8_0", "qwen35,sequences=2"])
def test_a_model(backend, case):
    assert is_whole_and_right(backend.model(case))


def test_no_kernel_is_for_one_length_of_the_batch_or_the_context(backend, tmp_path):
    """The KV cache has one head, each sequence has its own, and embeddings are pooled over 5 and then 6 tokens."""
    settings = "flash_attention=off,sequences=2,traffic=embeddings,has_embeddings=1,pooling=mean"
    assert is_whole_and_right(backend.model(f"llama,layers=1,kv_heads=1,heads=3,{settings}", save=tmp_path))
    shapes = [shape for path in tmp_path.iterdir() for shape in re.findall(r": \w+\[(.*)\]", path.read_text())]
    assert shapes and not {"5", "6", "10", "12", "256"} & set(", ".join(shapes).split(", "))


def test_a_precompiled_model_needs_no_compiler(backend, python_whose_compiler, tmp_path):
    own = Build(backend.source, tmp_path / "built")
    model = random_models.write(random_models.MODELS["llama"], tmp_path / "model.gguf")
    options = ["--backend", own.folder, "--target", "gfx1151", "--ubatch-size", 5, "--parallel", 1]
    done = own.run(sys.executable, "-m", "wavesmith", "ggml", "precompile", model, *options)
    assert done.returncode == 0, done.stderr
    # Thousands of graphs, with every context up to 2,048 tokens, have come by.
    assert len(list(own.folder.glob("kernels/*/*.run"))) < 50
    own.folder, texts = shutil.move(own.folder, tmp_path / "elsewhere"), tmp_path / "texts"
    found = own.model("llama", python=python_whose_compiler("exit 1"), save=texts, WAVESMITH_CACHE_MB=0)
    assert is_whole_and_right(found)
    assert main(["check", *map(str, texts.iterdir())]) == 0
    # A run of several layers' shifts would copy all their keys to scratch.
    (shift,) = texts.glob("ggml_rope-*.ws")
    assert shift.read_text().count("= rope(") == 1
    # llama.cpp ignores a shift that fails.
    (entry,) = (path for path in own.folder.glob("kernels/*/*.run") if shift.stem.encode() in path.read_bytes())
    entry.unlink()
    with pytest.raises(AssertionError, match="could not update the cache that this graph reads"):
        own.model("llama", python=python_whose_compiler("exit 1"), WAVESMITH_CACHE_MB=0)


def test_two_hip_devices_share_a_model_and_replay_it(backend):
    found = backend.model("llama", "tests.ggml.on_hip", emulate="")
    assert (found["error"] < ERROR, found["splits"], found["devices"]) == (True, 3, [1, 2])
    assert found["replays"] > 0 and found["stream_waits"] > 0 and found["allocations"] == 0
