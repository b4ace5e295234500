"""GGUF files with type ids that the gguf package rejects or gets wrong, from Python and the command line."""

import struct
from pathlib import Path

import gguf
import numpy as np
import pytest

import wavesmith as ws
from tests import oracle

RNG = np.random.default_rng(0)
X = RNG.integers(-9, 9, (3, 256)).astype(np.float32)
IDS = {"q2_0": 42, "q2_0_g128": 42, "f8e4m3": 43, "f8e5m2": 44, "pq2_0": 142, "q8_1": 9, "q1_0": 41, "q4_0": 2}
IDS |= {"f8_e4m3": 43, "q8_k": 15}
MINE = "format mine { block 16; gguf_type 900; d: f16; qs: i8[16]; value(i) = d * qs[i] }\n"


def text(string):
    return struct.pack("<Q", len(string)) + string.encode()


def write(tensors, alignment=32):
    """Each tensor is a name, a type id, and rows of 256 elements. Written by hand, from the specification."""
    keys = text("general.alignment") + struct.pack("<II", 4, alignment)
    keys += text("tokens") + struct.pack("<IIQ", 9, 8, 2) + text("a") + text("bc")
    header, body = struct.pack("<4sIQQ", b"GGUF", 3, len(tensors), 2) + keys, b""
    for name, type_id, rows in tensors:
        body += bytes(-len(body) % alignment)
        header += text(name) + struct.pack("<IQQIQ", 2, 256, len(rows), type_id, len(body))
        body += rows.tobytes()
    Path("m.gguf").write_bytes(header + bytes(-len(header) % alignment) + body)


def blocks(format, rows=21):
    return ws.quantize(RNG.standard_normal((rows, 256)), format)


def run(wavesmith, format, tensor, declaration=""):
    kernel = f"kernel linear(x: f32[M, K], w: {format}[N, K]) -> f32[M, N] {{ return matmul(x, w) }}"
    Path("k.ws").write_text(declaration + kernel)
    np.save("x.npy", X)
    return wavesmith(f"run k.ws --device reference -o y.npy x=x.npy w=m.gguf:{tensor}")


@pytest.mark.parametrize("format", IDS)
def test_a_built_in_format_opens_by_its_id(wavesmith, format):
    first, last = blocks(format), blocks(format, rows=1)
    write([("first", IDS[format], first), ("x", 0, X), ("last", IDS[format], last)], alignment=64)
    tensors = ws.read_gguf("m.gguf")
    assert {name: each.format for name, each in tensors.items()} == {"first": format, "x": "f32", "last": format}
    for name, stored in (("first", first), ("x", X), ("last", last)):
        np.testing.assert_array_equal(tensors[name].data, stored, strict=True)
    assert run(wavesmith, format, "first").status == 0
    np.testing.assert_allclose(np.load("y.npy"), X.astype(np.float64) @ oracle.decode(first, format).T, rtol=1e-6)


@pytest.mark.parametrize(
    ("stored", "declared"), [("q2_0", "q2_0_g128"), ("q2_0_g128", "q2_0"), ("f8e4m3", "f8_e4m3"), ("f8_e4m3", "f8e4m3")]
)
def test_the_other_layout_of_a_shared_id_is_refused(wavesmith, stored, declared):
    write([("w", IDS[stored], blocks(stored))])
    assert f"'w' is declared {declared}, but w in m.gguf is {stored};" in run(wavesmith, declared, "w").err


def test_a_tensor_too_small_to_tell_needs_its_format(wavesmith):
    write([("w", 42, blocks("q2_0", rows=1)), ("x", 0, X)])
    with pytest.raises(ws.FileError, match="suits q2_0 and q2_0_g128 alike"):
        ws.read_gguf("m.gguf")["w"]
    assert ws.read_gguf("m.gguf", formats=["q2_0"])["w"].data.shape == (1, 72)


def test_a_users_own_id(wavesmith):
    formats = ws.compile(MINE, device="reference").formats
    w = blocks(formats["mine"])
    write([("w", 900, w), ("other", 2, blocks("q4_0"))])
    np.testing.assert_array_equal(ws.read_gguf("m.gguf", formats)["w"].data, w)
    assert run(wavesmith, "mine", "w", MINE).status == 0
    assert run(wavesmith, "q4_0", "other").status == 0
    assert "is of type id 900, with 6,048 bytes for [21, 256]" in run(wavesmith, "q4_0", "w").err
    with pytest.raises(ws.FileError, match=r"id 900, which no format claims .* `gguf_type 900`"):
        ws.read_gguf("m.gguf")["w"]


def test_a_forks_id_in_another_layout_is_refused(wavesmith):
    write([("w", 43, blocks("q4_0"))])
    with pytest.raises(ws.FileError, match="in a layout other than that of f8_e4m3 or f8e4m3"):
        ws.read_gguf("m.gguf")["w"]
    assert run(wavesmith, "f8e4m3", "w").status == 1


def test_a_type_that_ggml_has_removed_is_named(wavesmith):
    write([("w", 31, blocks("q4_0"))])
    with pytest.raises(ws.FileError, match="that of q4_0_4_4, which ggml has removed"):
        ws.read_gguf("m.gguf")["w"]


def test_what_the_gguf_package_writes_reads_as_it_does(tmp_path):
    writer = gguf.GGUFWriter(tmp_path / "m.gguf", "llama")
    writer.add_array("nested", [[1, 2], [3]])
    writer.add_tensor("half", X.astype(np.float16))
    writer.add_tensor("ids", np.arange(5, dtype=np.int32))
    for name in ("q8_0", "bf16"):
        stored = gguf.quantize(np.stack([X, -X]), oracle.ggml_type(name))
        writer.add_tensor(name, stored, raw_dtype=oracle.ggml_type(name))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    ours = ws.read_gguf(tmp_path / "m.gguf")
    for theirs in gguf.GGUFReader(tmp_path / "m.gguf").tensors:
        assert ours[theirs.name].format == theirs.tensor_type.name.lower()
        np.testing.assert_array_equal(ours[theirs.name].data, theirs.data, strict=True)
    assert ours.get("halfe") is None
    with pytest.raises(ws.ArgumentError, match="no tensor 'halfe'; did you mean 'half'"):
        ours["halfe"]


def test_any_damage_to_a_header_is_an_error_of_ours_or_harmless(wavesmith):
    write([("w", 42, blocks("q2_0")), ("x", 0, X)])
    whole, refused = Path("m.gguf").read_bytes(), 0
    for position in range(200):
        for byte in (0, 9, 0x7F, 0xFF):
            Path("m.gguf").write_bytes(whole[:position] + bytes([byte]) + whole[position + 1 :])
            try:
                dict(ws.read_gguf("m.gguf"))
            except ws.FileError:
                refused += 1
    assert refused > 300
