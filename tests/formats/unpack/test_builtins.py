"""The kernels of the built-in formats on every target, against decoders and encoders that are not ours."""

import re

import gguf
import numpy as np
import pytest

import wavesmith as ws
from tests import oracle
from tests.formats.unpack.toolkit import CHIPS, awkward_values, emulated_map, rows_held
from tests.real_weights import q1_0_sample
from wavesmith import compiler, frontend
from wavesmith.formats.builtins import builtin, builtin_names

DEQUANTIZE = "kernel all({}) -> ({}) {{ return {} }}".format(
    ", ".join(f"w_{name}: {name}[N, K]" for name in oracle.FORMATS),
    ", ".join(["f32[N, K]"] * len(oracle.FORMATS)),
    ", ".join(f"dequantize(w_{name})" for name in oracle.FORMATS),
)
GATHER = re.sub(r"dequantize\((\w+)\)", r"gather(\1, ids)", DEQUANTIZE).replace("all(", "all(ids: i32[M], ")
GATHER = GATHER.replace("f32[N, K]", "f32[M, K]")


def random_bytes(name, rows, k):
    block, size = oracle.block_size(name)
    return np.random.default_rng(size).integers(0, 256, (rows, k // block * size), np.uint8)


def mismatches(results, expected):
    pairs = zip(oracle.FORMATS, results, expected, strict=True)
    return [name for name, actual, wanted in pairs if oracle.differing(actual, wanted).any()]


def test_the_oracle_knows_every_format_of_one_tensor():
    assert set(oracle.FORMATS) == set(builtin_names()) - {
        *oracle.TENSOR_FORMATS,
        *oracle.PUBLISHED_FORMATS,
        *oracle.LOSSLESS_FORMATS,
    }


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.sweep
def test_dequantize_on_random_bytes(chip):
    weights = [random_bytes(name, 67, 768) for name in oracle.FORMATS]
    results = ws.compile(DEQUANTIZE, chip, device="emulator").all(*weights)
    assert not mismatches(results, map(oracle.decode, weights, oracle.FORMATS))


@pytest.mark.parametrize("chip", CHIPS[1:3])
def test_gather_on_random_bytes(chip):
    """It decodes as dequantize does, so one chip of each family is enough."""
    weights = [random_bytes(name, 9, 768) for name in oracle.FORMATS]
    ids = np.int32([8, 0, 3, 3, 9, -1, 5])
    results = ws.compile(GATHER, chip, device="emulator").all(ids, *weights)
    exists = ((ids >= 0) & (ids < 9))[:, None]
    rows = map(oracle.decode, (w[ids % 9] for w in weights), oracle.FORMATS)
    assert not mismatches(results, (np.where(exists, each, np.float32(0)) for each in rows))


@pytest.mark.parametrize("source", [DEQUANTIZE, GATHER], ids=["dequantize", "gather"])
def test_all_compile_for_hopper(source):
    bundle = compiler.build(compiler.graph(frontend.parse(source), "all", "sm_90", {"N": 9, "K": 768})).bundle
    assert all(b".entry" in bundle.files[f"{launch.symbol}.ptx"] for launch in bundle.manifest.launches)


@pytest.mark.sweep
@pytest.mark.parametrize(
    ("index", "name"), [each for each in enumerate(oracle.FORMATS) if each[1] not in oracle.VECTOR_CODEBOOKS]
)
def test_the_quantize_op_gives_the_bytes_of_numpy_and_of_gguf(index, name):
    """Blocks of 256 take seconds to compile, so each of those meets one chip."""
    x = rows_held(awkward_values(2 * builtin(name).block), name)
    for chip in (
        CHIPS[index % 2 :: 2] if builtin(name).block == 32 and builtin(name).encode else [CHIPS[index % len(CHIPS)]]
    ):
        np.testing.assert_array_equal(emulated_map("f32", name, chip)(x), ws.quantize(x, name, search=False), chip)
    if name in oracle.GGUF_ENCODES:
        ordinary = x[:40]
        np.testing.assert_array_equal(ws.quantize(ordinary, name), gguf.quantize(ordinary, oracle.ggml_type(name)))


@pytest.mark.parametrize("chip", CHIPS)
def test_q1_0_both_ways_as_ggml_has_it(chip):
    with q1_0_sample() as sample:
        np.testing.assert_array_equal(emulated_map("f32", "q1_0", chip)(sample["source"]), sample["packed"])
        assert not oracle.differing(emulated_map("q1_0", "f32", chip)(sample["packed"]), sample["decoded"]).any()


@pytest.mark.sweep
@pytest.mark.parametrize("chip", CHIPS[:2])
@pytest.mark.parametrize("name", ["q8_0", "q8_1", "q4_0", "q4_1", "f8e4m3", "mxfp4", "mxfp6", "iq4_nl", "nvfp4"])
def test_the_reciprocal_of_a_tiny_scale_does_not_overflow(name, chip):
    x = np.float32([[1e-38], [0]]).repeat(2 * builtin(name).block, axis=1)
    assert np.abs(oracle.decode(emulated_map("f32", name, chip)(x), name) - x).max() <= np.float32(1e-38)


@pytest.mark.parametrize(("name", "tokens"), [("q4_k", 1), ("iq4_nl", 1), ("tq1_0", 1), ("q5_0", 64)])
def test_a_format_under_other_names_compiles_to_the_same_instructions(name, tokens):
    declared = builtin(name).declaration
    names = {name, "i", *re.findall(r"(\w+):", declared), *re.findall(r"(?:let|table) (\w+)", declared)} - {"0"}
    names = {each for each in names if each.isidentifier()}
    renamed = re.sub(r"\w+", lambda word: f"my_{word[0]}" if word[0] in names else word[0], declared)
    renamed = re.sub(r"gguf_type \d+; ", "", renamed)

    def instructions(prelude, format):
        body = "return matmul(quantize(x, q8_1), w)"
        program = frontend.parse(f"{prelude} kernel linear(x: f16[M, K], w: {format}[N, K]) -> f32[M, N] {{ {body} }}")
        module = compiler.graph(program, "linear", "gfx1201", {"M": tokens, "N": 512, "K": 1024})
        files = compiler.build(module).bundle.files
        texts = [text.decode() for file, text in sorted(files.items()) if file.endswith(".s")]
        return [re.findall(r"^\t([a-z]\w+ [^;\n]*)", text, re.MULTILINE) for text in texts]

    ours = instructions("", name)
    assert sum(map(len, ours)) > 100
    assert instructions(renamed, f"my_{name}") == ours
