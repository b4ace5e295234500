"""Formats that take parameters."""

import re

import numpy as np
import pytest

import wavesmith as ws
from wavesmith.formats.builtins import builtin
from wavesmith.formats.parser.declarations import parse_format

MINE = """
format mine(size = 32, bytes = size, type = f16, biased = 0) {
  require size % 8 == 0
  block size
  d: type
  qs: i8[bytes]
  if biased { m: type  let offset = m } else { let offset = 0 }
  value(i) = d * qs[i] + offset
}
const wide = 16
"""


def test_every_spelling_gives_one_instance():
    source = "kernel k(w: mine(type = f32, size = wide, biased = 1)[N, K]) -> f32[N, K] { return dequantize(w) }"
    module = ws.compile(
        MINE + source + "kernel g<W>(w: W[N, K]) -> f32[N, K] { return dequantize(w) }", device="reference"
    )
    block = np.frombuffer(np.float32(0.5).tobytes() + bytes(range(16)) + np.float32(3).tobytes(), np.uint8)[None]
    format = module.formats["mine(size=16, type=F32, biased=1, bytes=16)"]
    assert format.name == "mine_size16_type_f32_biased1"
    assert module.formats[format.name] == format == parse_format(format.declaration)
    for decode in (module.k, module.g[format], module.g["mine(size = 16, type = f32, biased = 1)"]):
        assert decode(block).tolist() == ws.dequantize(block, format).tolist() == [[3 + i / 2 for i in range(16)]]
    assert module.formats["mine(size = 32)"] is module.formats["mine"]


def test_quantize_and_prepacked_take_instances():
    source = """kernel k(x: f32[M, K], w: prepacked(mine(size = 64))[N, K]) -> f32[M, K] {
      return dequantize(quantize(x, int8(group = 64))) + sum(dequantize(w), 0)
    }"""
    assert ws.compile(MINE + source, device="reference").k.signature.arguments[1].type == "prepacked1_mine_size64"


@pytest.mark.parametrize(
    ("type", "complaint"),
    [
        ("mine(size = 12)", "mine(size = 12): it requires size % 8 == 0, and size is 12"),
        ("mine(sise = 8)", "mine has no parameter 'sise'; did you mean 'size'?"),
        ("mine(type = 4)", "type is a field type, such as f16, not 4"),
        ("mine(size = f16)", "size is a whole number"),
        ("mine(bytes = 8)", "mine(bytes = 8): "),
        ("mine(size = 8, 8)", "given by name"),
        ("q4_0(size = 8)", "it has none"),
        ("f16(size = 8)", "takes no parameters"),
        ("gptq(group = -1)", "K for a whole row"),
    ],
)
def test_values_that_do_not_suit_are_refused_where_they_are_given(type, complaint):
    with pytest.raises(ws.CompileError, match=rf"<string>:11:\d+: error: .*{re.escape(complaint)}"):
        ws.compile(f"{MINE}kernel k(w: {type}[N, K]) -> f32[N, K] {{ return dequantize(w) }}", device="reference")


def test_the_new_words_stay_free_as_names():
    format = parse_format(
        "format f { block 8; if: u8[8]; else: f16; require: u8; columns: u8; value(i) = else * if[i] }"
    )
    assert [field.name for field in format.fields] == ["if", "else", "require", "columns"]


# The most relative error on normal values: that of rounding to steps of a range of about six deviations.
@pytest.mark.parametrize(
    ("name", "most"),
    [
        *(("gptq(bits = 2, group = 16)", 0.4), ("gptq(bits = 3, group = 64)", 0.23), ("gptq(group = K)", 0.14)),
        *(("awq(group = 256)", 0.14), ("packed_int(bits = 8, zeros = 1, sorted = 1)", 0.007), ("packed_int", 0.13)),
        *(("fp8(rows = N, code = e4m3fnuz)", 0.03), ("mxfp8", 0.03), ("int8", 0.009), ("nf4", 0.1)),
        *(("packed_nvfp4", 0.1), ("packed_mxfp4", 0.13)),
    ],
)
def test_the_published_formats_are_quantized_to(name, most):
    w = np.random.default_rng(0).normal(0, 0.02, (40, 512))
    assert np.linalg.norm(ws.dequantize(ws.quantize(w, name), name) - w) < most * np.linalg.norm(w)
    assert builtin(builtin(name).name) == builtin(name)
