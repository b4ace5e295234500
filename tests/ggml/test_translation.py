"""Runs of ggml's nodes as text, and the sizes that each text serves. `make ggml` checks the numbers of real graphs."""

import json
import re
import struct
import subprocess

import numpy as np
import pytest

import wavesmith as ws
from wavesmith.ggml.jobs import TUNING_VARIABLE, compile_run
from wavesmith.ggml.runs import numbers_of, read_run
from wavesmith.ggml.saving import file_stem, saved_text
from wavesmith.ggml.translation import translate
from wavesmith.tools.cli import main

BLOCKS = {"f32": (1, 4), "f16": (1, 2), "i32": (1, 4), "q8_0": (32, 34)}


class Nodes(list):
    """Describes tensors as the backend does. Sizes are innermost first."""

    def add(self, op, sizes, *sources, type="f32", params=(), strides=None, offset=0, is_weight=False):
        sizes, (block, block_bytes) = [*sizes, 1, 1, 1][:4], BLOCKS[type]
        strides = strides or np.cumprod([block_bytes, sizes[0] // block, *sizes[1:3]]).tolist()
        words = [struct.unpack("i", struct.pack("f" if isinstance(each, float) else "i", each))[0] for each in params]
        for each in self:
            each["is_output"] = False
        tensor = {"op": op, "type": type, "block": block, "block_bytes": block_bytes, "offset": offset}
        tensor |= {"numbers": [*sizes, *strides, 0], "sources": [*sources, *[-1] * 10][:10]}
        tensor |= {"params": [*words, *[0] * 16][:16], "is_output": True, "is_plain": True, "is_weight": is_weight}
        self.append(tensor)
        return len(self) - 1


def rotated_heads(tokens):
    return read_run(rotating(tokens))


def rotating(tokens):
    nodes = Nodes()
    w, x = nodes.add("INPUT", [64, 128], type="q8_0", is_weight=True), nodes.add("INPUT", [64, tokens])
    heads = nodes.add("VIEW", [32, 4, tokens], nodes.add("MUL_MAT", [128, tokens], w, x))
    positions = nodes.add("INPUT", [tokens], type="i32")
    nodes.add("ROPE", [32, 4, tokens], heads, positions, params=[0, 32, 0, 0, 0, 1e4, 1.0, 0.0, 1.0])
    return nodes


def serves(translation, run):
    numbers = {**translation.sizes.numbers, **numbers_of(run)}
    return all(condition.holds(numbers) for condition in translation.sizes.conditions)


def evaluated(nodes, *arguments):
    translation = translate(read_run(nodes))
    return ws.compile(translation.text, device="reference").kernels[translation.name](*arguments)


@pytest.mark.parametrize("tokens", [4, 32, 128])
def test_a_token_count_stays_open_whatever_other_size_it_equals(tokens):
    translation = translate(rotated_heads(tokens))
    assert translation.text == translate(rotated_heads(7)).text
    assert translation.bindings == {"M": tokens}
    assert serves(translation, rotated_heads(7))
    assert not serves(translate(rotated_heads(1)), rotated_heads(7))


def test_a_norm_and_its_weights_move_into_the_matmul_of_one_token():
    nodes = Nodes()
    x, g = nodes.add("INPUT", [64, 1]), nodes.add("INPUT", [64], is_weight=True)
    w = nodes.add("INPUT", [64, 8], type="q8_0", is_weight=True)
    normed = nodes.add("MUL", [64, 1], nodes.add("RMS_NORM", [64, 1], x, params=[0.5]), g)
    x, g = np.random.default_rng(0).standard_normal((2, 64), np.float32)
    np.testing.assert_allclose(evaluated(nodes, x[None], g)[0], x / np.sqrt(np.mean(x * x) + 0.5) * g, rtol=1e-5)
    nodes.add("MUL_MAT", [8, 1], w, normed)
    translation = translate(read_run(nodes))
    kernel = ws.compile(translation.text, "gfx1201", device="emulator").kernels[translation.name]
    assert kernel.stages()["select-unpack"].count("ws.launch =") == 1


def test_a_view_with_any_strides():
    nodes, x = Nodes(), np.arange(72, dtype=np.float32).reshape(3, 24)
    negated = nodes.add("NEG", [24, 3], nodes.add("INPUT", [24, 3]))
    nodes.add("ABS", [2, 3, 3], nodes.add("VIEW", [2, 3, 3], negated, strides=[32, 4, 96, 288], offset=40))
    np.testing.assert_array_equal(
        evaluated(nodes, x), np.lib.stride_tricks.as_strided(x[:, 10:], (3, 3, 2), (96, 4, 32))
    )


@pytest.mark.parametrize("type", ["f32", "f16", "i32"])
def test_a_copy_between_permuted_tensors_of_two_shapes(type):
    nodes, size = Nodes(), BLOCKS[type][1]
    source = nodes.add("INPUT", [8, 3, 4, 2], type=type, strides=[size * each for each in (1, 16, 48, 8)])
    nodes.add("CPY", [8, 4, 3, 2], source, type=type, strides=[size * each for each in (1, 24, 8, 96)])
    assert isinstance(compile_run("gfx1201", nodes), bytes)
    x = np.arange(192, dtype={"f32": np.float32, "f16": np.float16, "i32": np.int32}[type]).reshape(2, 4, 3, 8)
    np.testing.assert_array_equal(evaluated(nodes, x), x.reshape(2, 3, 4, 8))


@pytest.mark.parametrize("type", ["q8_0", "f16"])
@pytest.mark.parametrize("tokens", [1, 9])
def test_activations_may_be_beyond_the_range_of_f16(type, tokens):
    nodes, rng = Nodes(), np.random.default_rng(0)
    nodes.add(
        "MUL_MAT", [8, tokens], nodes.add("INPUT", [64, 8], type=type, is_weight=True), nodes.add("INPUT", [64, tokens])
    )
    x, values = np.float32(rng.standard_normal((tokens, 64)) * 1e12), rng.standard_normal((8, 64))
    w = np.float16(values) if type == "f16" else ws.quantize(values, type)
    translation = translate(read_run(nodes))
    found = ws.compile(translation.text, "gfx1201", device="emulator").kernels[translation.name](w, x)
    assert np.linalg.norm(found - x @ values.T) < (1e-3 if type == "f16" else 1e-2) * np.linalg.norm(x @ values.T)


def test_an_op_with_no_translation_is_an_error_that_names_it():
    nodes = Nodes()
    nodes.add("POOL_1D", [4], nodes.add("INPUT", [8]))
    assert "POOL_1D has no translation" in compile_run("gfx1201", nodes)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("build --source {0} -o {0}/out", "is not llama.cpp's source: it has no include/llama.h"),
        ("build -o {0}", "build takes --source"),
        ("precompile m.gguf --backend {0}", "holds no backend"),
    ],
)
def test_the_command_refuses(words, message, tmp_path, capsys):
    assert main(["ggml", *words.format(tmp_path).split()]) == 1
    assert message in capsys.readouterr().err


def test_the_commands_of_a_saved_kernel_give_a_table_that_the_backend_follows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    nodes = Nodes()
    w, x = nodes.add("INPUT", [64, 128], type="q8_0", is_weight=True), nodes.add("INPUT", [64])
    nodes.add("MUL_MAT", [128], w, x)
    translation = translate(read_run(nodes))
    (tmp_path / f"{file_stem(translation)}.ws").write_text(text := saved_text(translation, "gfx1151"))
    explain, tune = map(str.split, re.findall(r"^# wavesmith (.*)", text, re.M))
    assert (main(explain), main([*tune, "--device", "simulator", "--candidates", "1"])) == (0, 0)
    table = json.loads((tmp_path / "tuned.json").read_text())
    monkeypatch.setenv(TUNING_VARIABLE, "tuned.json")
    for waves in (1, 2):
        table["entries"][0]["schedule"] = {"waves": waves}
        (tmp_path / "tuned.json").write_text(json.dumps(table))
        # An entry ends with its last launch's block, dynamic LDS and whether it starts early.
        assert struct.unpack("<5q", compile_run("gfx1151", nodes)[-40:])[0] == 32 * waves


def test_a_saved_kernel_says_what_its_dimensions_count():
    first, explain, tune = saved_text(translate(rotated_heads(7)), "gfx942").splitlines()[:3]
    assert first == "# M: tokens" and explain.endswith(".ws --target gfx942 M=7") and " M=4,8,16," in tune


def test_a_run_is_not_split_for_good_because_clang_was_killed(monkeypatch):
    monkeypatch.setattr(subprocess, "run", lambda command, **_: subprocess.CompletedProcess(command, -9, b"", b""))
    assert "clang was killed" in compile_run("gfx1151", rotating(3))
